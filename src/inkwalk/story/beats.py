"""Tells a playthrough in as many pictures as the page has room for."""

from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Literal

from inkwalk.schema import Adventure, Edge, Graph, Line, Snapshot, Spot, State, Vec3
from inkwalk.story.naming import by_name
from inkwalk.story.playthrough import Moment, replay

Framing = Literal["wide", "medium", "low", "face", "detail"]

SOUNDS = {"dig": "SCRITCH!", "pick_up": "RUSTLE!", "jump": "HUP!", "take": "AHA!"}
JOY = {"quadruped": "wag", "biped": "cheer"}
TRICK_CAPTIONS = {
    "sit": "There was time for a little rest.",
    "jump": "Our hero leapt for the fun of it!",
    "dig": "There was nothing here but a good hole.",
    "pick_up": "Nothing here. But it was worth a look.",
    "carry": "Fetch! And back it came, every time.",
    "catch": "Fetch! What a catch!",
    "run": "Fetch! Our hero was off like a shot.",
}
HURRYING = ("There was no time to lose.", "Off they went!", "Back they raced!", "And on they went.")
WONDERING = (
    "What was to be done?",
    "Could it be?",
    "Our hero was rather proud.",
    "It felt good to help.",
)
LULLS: tuple[tuple[str, Framing], ...] = (
    ("walk", "wide"),
    ("sit", "low"),
    ("idle", "face"),
    ("jump", "medium"),
)


@dataclass(frozen=True)
class Beat:
    """One picture. Where there is not room for all, those of lowest `rank` are drawn."""

    rank: float
    framing: Framing
    hero_at: Vec3
    action: str
    state: State
    """Says where the props are."""
    spot: Spot | None = None
    """What the hero is attending to; it shares the frame."""
    heading: Vec3 | None = None
    """Where the hero is going."""
    caption: str = ""
    line: Line | None = None
    sound: str = ""

    @property
    def words(self) -> str:
        """What the picture says, for those who cannot see it."""
        return f"{self.caption} “{self.line.text}”".strip() if self.line else self.caption


def plan_beats(adventure: Adventure, snapshot: Snapshot, count: int) -> list[Beat]:
    graph, start = adventure.graph, adventure.hero.start.position
    moments = replay(graph, snapshot)
    steps = [moment for moment in moments if moment.edge]
    joy = JOY[adventure.hero.body]
    beats = [Beat(6, "wide", start, "idle", graph.states[graph.start], caption=graph.opening)]
    tricks: set[str] = set()
    for moment in moments:
        if moment.edge:
            number = steps.index(moment)
            beats += _step_beats(graph, moment, moment.edge, number, beats[-1].hero_at, joy)
        elif moment.deed.name not in tricks:
            tricks.add(moment.deed.name)
            beats.append(_trick_beat(moment, rank=1.5 + 3 * (len(tricks) - 1)))

    last = graph.states[snapshot.state]
    finale = Beat(
        0, "wide", snapshot.hero.position, snapshot.hero_action, last, caption=last.closing
    )
    if steps and steps[-1].edge and not last.edges:
        finale = replace(finale, action=joy, spot=graph.spots[steps[-1].edge.spot])
    lulls = islice(cycle(LULLS), max(0, count - len(beats) - 1))
    beats += [Beat(99, framing, snapshot.hero.position, action, last) for action, framing in lulls]
    beats.append(finale)
    drawn = sorted(sorted(range(len(beats)), key=lambda index: beats[index].rank)[:count])
    told = [beats[index] for index in drawn]
    # The last words are always heard, if need be in the last picture.
    last_words = next((beat for beat in reversed(beats) if beat.line), None)
    if last_words and last_words not in told and last_words.spot == finale.spot:
        told[-1] = replace(finale, framing="medium", line=last_words.line)
    return [replace(beat, caption=by_name(beat.caption, adventure.hero.name)) for beat in told]


def _step_beats(
    graph: Graph, moment: Moment, edge: Edge, number: int, came_from: Vec3, joy: str
) -> list[Beat]:
    """The way there, the deed, and the hero's face afterwards."""
    spot, at = graph.spots[edge.spot], moment.deed.hero.position
    spoken = edge.says if edge.says and edge.says.spot else None
    deed = Beat(
        4 + number / 100 if number else 2,
        "medium",
        at,
        "idle",
        moment.after,
        spot,
        caption=edge.caption,
        line=spoken,
        sound=SOUNDS.get(edge.action, ""),
    )
    if edge.actor == "hero":
        deed = replace(deed, rank=1, action=edge.action)
    elif edge.action == "take":
        deed = replace(deed, rank=5, framing="detail", state=moment.before, action="sit")
    elif edge.action == "give":
        deed = replace(deed, rank=3, action="sit")
    halfway = ((came_from[0] + at[0]) / 2, 0.0, (came_from[2] + at[2]) / 2)
    way = Beat(
        7 + number,
        "low",
        halfway,
        "run",
        moment.before,
        heading=spot.position,
        caption=HURRYING[(number - 1) % len(HURRYING)],
    )
    after = Beat(
        7.5 + number,
        "face",
        at,
        "idle",
        moment.after,
        caption=WONDERING[number % len(WONDERING)],
    )
    if edge.action in ("take", "give"):
        after = replace(after, framing="low", action=joy if edge.action == "take" else "jump")
    return [way, deed, after] if number and edge.action != "take" else [deed, after]


def _trick_beat(moment: Moment, rank: float) -> Beat:
    name = moment.deed.name
    caption = TRICK_CAPTIONS.get(name, "Our hero could not resist showing off.")
    return Beat(
        rank,
        "low",
        moment.deed.hero.position,
        name,
        moment.after,
        caption=caption,
        sound=SOUNDS.get(name, ""),
    )
