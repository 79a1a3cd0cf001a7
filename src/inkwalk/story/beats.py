"""Tells a playthrough in as many pictures as there is room for."""

from dataclasses import dataclass, replace
from itertools import cycle, islice

from inkwalk.schema import (
    Adventure,
    Edge,
    Framing,
    Line,
    Mood,
    Shot,
    Snapshot,
    Spot,
    Stance,
    State,
    Vec3,
)
from inkwalk.schema.stagecraft import Effect
from inkwalk.story import fillers
from inkwalk.story.fillers import Size
from inkwalk.story.naming import by_name
from inkwalk.story.playthrough import Moment, best_playthrough, replay
from inkwalk.story.whereabouts import Mark, marks_after, marks_at_start, marks_when_left

# Where there is not room for all, the beats of lowest rank are drawn.
LAST, DECISIVE, FIRST_TRICK, WRITTEN, OTHER_TRICKS, UNWRITTEN, PADDING = range(0, 70, 10)


@dataclass(frozen=True)
class Beat:
    """One picture."""

    state: State
    """Says where the props are."""
    mood: Mood
    marks: dict[int, Mark]
    """Where the extras are."""
    hero_at: Vec3
    action: str = "idle"
    size: Size = "wide"
    rank: float = PADDING
    spot: Spot | None = None
    """What the hero is attending to; it shares the frame."""
    heading: Vec3 | None = None
    """Where the hero is going."""
    toy: Vec3 | None = None
    caption: str = ""
    line: Line | None = None
    sound: str = ""
    effect: Effect | None = None
    flash: float = 0.0
    seconds: float | None = None
    framing: Framing | None = None
    stance: Stance | None = None
    """These three are an author's own."""

    @property
    def words(self) -> str:
        """What the picture says, as prose and for those who cannot see it."""
        if self.line is None:
            return self.caption
        said = f"“{self.line.text}”" if self.line.spot else self.line.text
        return f"{self.caption} {said}".strip()


class Telling:
    """A playthrough's moments, from which its beats are drawn."""

    def __init__(self, adventure: Adventure, snapshot: Snapshot) -> None:
        self.adventure, self.graph, self.snapshot = adventure, adventure.graph, snapshot
        start, last = (self.graph.states[name] for name in (self.graph.start, snapshot.state))
        marks = marks_at_start(adventure.extras)
        self.opening = Beat(start, start.mood, marks, adventure.hero.start.position)
        self.moments: list[tuple[Moment, Beat]] = []
        for moment in replay(self.graph, snapshot):
            at = moment.deed.hero.position
            during, marks = marks_after(marks, moment.before, moment.after, at)
            self.moments.append((moment, Beat(moment.after, moment.after.mood, during, at)))
        left = marks_when_left(marks, snapshot.extras)
        self.closing = Beat(last, last.mood, left, snapshot.hero.position, toy=snapshot.toy)

    def beats(self, count: int) -> list[Beat]:
        outcome = self.graph.endings.get(self.closing.state.ending or "")
        shots = outcome.shots if outcome else []
        told = [replace(self.opening, rank=UNWRITTEN + 3, caption=self.graph.opening)]
        tricks: set[str] = set()
        for number, (moment, plain) in enumerate(self.moments):
            if moment.edge:
                written = [shot for shot in shots if shot.after == moment.edge.step]
                told += self._step(moment, moment.edge, plain, written, told[-1].hero_at, number)
            elif moment.deed.name not in tricks:
                rank = OTHER_TRICKS + len(tricks) / 100 if tricks else FIRST_TRICK
                tricks.add(moment.deed.name)
                told.append(_trick(replace(plain, rank=rank), moment.deed.name))
        if written_at := [index for index, beat in enumerate(told) if beat.rank == WRITTEN]:
            told[written_at[-1]] = replace(told[written_at[-1]], rank=DECISIVE)
        ending = [self.of_shot(shot) for shot in shots if shot.after is None]
        if not ending and not (shots and written_at):
            ending = [self._finale()]
        told += self._lulls(count - len(told) - len(ending)) if ending else []
        told += ending
        last = len(told) - 1 if ending else written_at[-1]
        told = told[:last] + self._lulls(count - last - 1) + [replace(told[last], rank=LAST)]
        # Of equals, the first and the last go before the middle ones.
        order = sorted(range(len(told)), key=lambda i: (told[i].rank, min(i, len(told) - i)))
        return [self._named(told[index]) for index in sorted(order[:count])]

    def of_shot(self, shot: Shot, unless_done: Beat | None = None) -> Beat:
        """A shot of no step that was done is set in `unless_done`, or as things were left."""
        done = ((m.edge, b) for m, b in self.moments if m.edge and m.edge.step == shot.after)
        edge, plain = next(done, (None, unless_done or self.closing))
        spot = shot.spot or (shot.says.spot if shot.says else None)
        acts = edge and edge.cue and (edge.actor == "reader" or edge.action == shot.action)
        return replace(
            plain,
            rank=WRITTEN,
            mood=shot.mood or plain.mood,
            action=shot.action,
            size=shot.size,
            spot=self._spot(spot),
            caption=shot.caption,
            line=shot.says,
            sound=shot.sound,
            effect=shot.effect or (edge.cue.effect if edge and edge.cue and acts else None),
            flash=shot.flash,
            seconds=shot.seconds,
            framing=shot.framing,
            stance=shot.hero,
        )

    def _step(
        self, moment: Moment, edge: Edge, plain: Beat, written: list[Shot], came: Vec3, number: int
    ) -> list[Beat]:
        """The way there, the deed, and the hero's face afterwards."""
        spot, (x, _, z) = self._spot(edge.spot), plain.hero_at
        body = self.adventure.hero.body
        way = replace(
            plain,
            state=moment.before,
            mood=moment.before.mood,
            marks=self.moments[number - 1][1].marks if number else self.opening.marks,
            hero_at=((came[0] + x) / 2, 0.0, (came[2] + z) / 2),
            action="run",
            size="low",
            rank=UNWRITTEN + 4 + number / 10,
            heading=spot.position if spot else None,
            caption=fillers.HURRYING[number % len(fillers.HURRYING)] if number else "",
        )
        wonder = fillers.WONDERING[number % len(fillers.WONDERING)]
        after = replace(plain, size="close", rank=way.rank + 0.05, caption=wonder)
        deed = replace(
            plain,
            action=edge.action if edge.actor == "hero" else fillers.ATTENDING[body],
            size="medium",
            rank=UNWRITTEN + (edge.actor != "hero") + 5 * (not edge.caption),
            spot=spot,
            caption=edge.caption,
            line=edge.says if edge.says and edge.says.spot else None,
            sound=fillers.SOUNDS.get(edge.action, ""),
            effect=edge.cue.effect if edge.cue else None,
        )
        if edge.action == "take":
            deed = replace(deed, size="detail", state=moment.before)
        deeds = [self.of_shot(shot) for shot in written] or [deed]
        return [way, *deeds, after] if moment.after.marker else [way, *deeds]

    def _finale(self) -> Beat:
        """For a story that writes no last shot."""
        state, edges = self.closing.state, [m.edge for m, _ in self.moments if m.edge]
        finale = replace(self.closing, action=self.snapshot.hero_action, caption=state.closing)
        if state.marker or not edges:
            return finale
        joy = fillers.JOY[self.adventure.hero.body]
        return replace(finale, action=joy, spot=self._spot(edges[-1].spot))

    def _lulls(self, count: int) -> list[Beat]:
        lulls = islice(cycle(fillers.LULLS), max(0, count))
        is_open = self.closing.state.marker is not None
        return [
            replace(self.closing, action=action, size=size, caption=caption if is_open else "")
            for action, size, caption in lulls
        ]

    def _spot(self, name: str | None) -> Spot | None:
        """The hero is a spot too, for petting, but cannot stand beside itself."""
        return None if name in (None, "hero") else self.graph.spots.get(name or "")

    def _named(self, beat: Beat) -> Beat:
        return replace(beat, caption=by_name(beat.caption, self.adventure.hero.name))


def page_beats(adventure: Adventure) -> list[Beat]:
    """The page as its author wrote it, before anyone stepped in."""
    telling = Telling(adventure, best_playthrough(adventure.graph))
    return [telling.of_shot(shot, telling.opening) for shot in adventure.graph.page]


def _trick(plain: Beat, name: str) -> Beat:
    return replace(
        plain,
        action=name,
        size="low",
        caption=fillers.TRICK_CAPTIONS.get(name, fillers.ANY_TRICK),
        sound=fillers.SOUNDS.get(name, ""),
        effect="earth" if name == "dig" else None,
    )
