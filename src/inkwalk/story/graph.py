"""Compiles a story into the graph of states that the player follows."""

from collections.abc import Collection, Mapping
from math import radians

from inkwalk.schema import (
    BodyKind,
    Cue,
    Edge,
    ExtraState,
    Graph,
    Line,
    Obstacle,
    Outcome,
    Place,
    Prop,
    PropState,
    Shot,
    Stance,
    State,
    Vec3,
)
from inkwalk.schema.source import HANDS, HERO, Key, Story, StoryShot, StoryStep
from inkwalk.story.acting import CLIPS, clip_for
from inkwalk.story.checks import check_names
from inkwalk.story.footing import Footing
from inkwalk.story.moods import moods_of
from inkwalk.story.naming import PLACEHOLDER, filled
from inkwalk.story.script import StoryError, did_you_mean
from inkwalk.story.situations import Situation, earned, explore, prove
from inkwalk.story.spots import barriers_in, prove_walkable, settle_spots

NAMELESS = "our hero"


def compile_story(
    story: Story,
    prop_files: Mapping[str, str],
    hero_actions: Collection[str],
    place: Place,
    hero_name: str | None = None,
    bodies: Mapping[int, BodyKind] | None = None,
) -> Graph:
    """Every state that can be reached. Raises `StoryError` unless all of them can be played.

    `hero_name` takes the place of the story's own, and `bodies` are the extras', by character.
    """
    check_names(story, hero_actions)
    compiler = _Compiler(story, hero_actions, place, hero_name, bodies or {})
    ways = explore(story)
    prove(story, ways)
    prove_walkable(story, ways, compiler.spots, place)
    names = {next(iter(ways)): "start"}
    for edges in ways.values():
        for step, result in edges.items():
            names.setdefault(result, f"{len(names)}-after-{step}")
    return Graph(
        title=compiler.words(("title",), story.title),
        opening=compiler.words(("opening",), story.opening),
        start="start",
        states={
            names[situation]: compiler.state(situation, {s: names[to] for s, to in edges.items()})
            for situation, edges in ways.items()
        },
        spots=compiler.spots,
        props={
            name: Prop(name=prop.name or _spoken(name), file=prop_files[name])
            for name, prop in story.props.items()
        },
        endings=compiler.outcomes,
        page=[compiler.shot(("page", index), shot) for index, shot in enumerate(story.page)],
    )


def _spoken(key: str) -> str:
    return key.replace("_", " ").replace("-", " ")


def _titled(name: str) -> str:
    """Such as "the Old Man". A name that has capitals of its own is left alone."""
    words = [word if word == "the" else word.capitalize() for word in name.split(" ")]
    return " ".join(words) if name.islower() else name


class _Compiler:
    def __init__(
        self,
        story: Story,
        clips: Collection[str],
        place: Place,
        hero_name: str | None,
        bodies: Mapping[int, BodyKind],
    ) -> None:
        self.story, self.clips, self.bodies = story, clips, bodies
        self.hero_name = hero_name or story.hero or None
        self.spots = settle_spots(story, place, Footing.of(place.walk_map))
        for name, spot in self.spots.items():
            spot.name = spot.name or f"the {_spoken(name)}"
        self.names = {name: prop.name or _spoken(name) for name, prop in story.props.items()}
        self.names |= {name: spot.name for name, spot in self.spots.items()} | story.names
        self.names[HERO] = self.hero_name or NAMELESS
        if HERO in self.spots:
            self.spots[HERO].name = self.names[HERO]
        self.moods = moods_of(story, self.spots)
        self.edges = {name: self._edge(name, step) for name, step in story.steps.items()}
        self.obstacles = {name: self._obstacle(name) for name in story.obstacles}
        self.outcomes = {name: self._outcome(name) for name in story.endings}

    def words(self, key: Key, text: str) -> str:
        # A story without endings may date from when braces meant nothing.
        for found in PLACEHOLDER.finditer(text) if self.story.endings else []:
            if found["key"] and found["key"] not in self.names:
                cure = did_you_mean(found["key"], self.names)
                raise StoryError(key, f"{found[0]} is no spot, prop or name; {cure}")
        titled = {name: _titled(said) for name, said in self.names.items() if key[-1] == "title"}
        return filled(text, self.names | titled, self.hero_name)

    def state(self, situation: Situation, leads: Mapping[str, str]) -> State:
        story, done = self.story, situation.done
        due = next((name for name in leads if not story.steps[name].optional), None)
        ending = earned(story, done)
        yaws = dict(situation.yaws)
        hints = story.steps[due].hints if due else []
        return State(
            goal=self._goal(due, ending),
            marker=story.steps[due].spot if due else None,
            props=[self._prop(name, where, yaws[name]) for name, where in situation.seen_props],
            edges=[self.edges[name].model_copy(update={"to": to}) for name, to in leads.items()],
            closing=self._closing(due, ending),
            ending=ending,
            hints=[self.words(("steps", str(due), "hints"), hint) for hint in hints],
            obstacles=[one for n, one in self.obstacles.items() if story.obstacles[n].holds(done)],
            extras=self._extras(situation),
            barriers=list(barriers_in(story, done).values()),
            mood=self.moods[situation.mood or "day"],
        )

    def shot(self, key: Key, shot: StoryShot) -> Shot:
        return Shot(
            after=shot.after,
            size=shot.size,
            action=clip_for(shot.action, self.clips),
            spot=shot.spot,
            caption=self.words((*key, "caption"), shot.caption),
            says=self._line(key, shot),
            sound=self.words((*key, "sound"), shot.sound),
            framing=shot.framing,
            hero=shot.hero and Stance(position=shot.hero.position, yaw=radians(shot.hero.yaw)),
            seconds=shot.seconds,
            mood=self.moods[shot.mood] if shot.mood else None,
            flash=shot.flash,
            effect=shot.effect,
        )

    def _goal(self, due: str | None, ending: str | None) -> str:
        if due:
            step = self.story.steps[due]
            return self.words(("steps", due, "goal"), step.goal or step.prompt)
        if ending and (goal := self.story.endings[ending].goal):
            return self.words(("endings", ending, "goal"), goal)
        return self.words(("finished_goal",), self.story.finished_goal)

    def _closing(self, due: str | None, ending: str | None) -> str:
        if ending:
            return self.outcomes[ending].shots[-1].caption
        field = "unfinished" if due else "finished"
        return self.words((field,), getattr(self.story, field))

    def _line(self, key: Key, part: StoryStep | StoryShot) -> Line | None:
        text = self.words((*key, "says"), part.says)
        return Line(spot=part.speaker, text=text) if text else None

    def _cue(self, key: Key, cue: Cue | None) -> Cue | None:
        return cue and cue.model_copy(update={"caption": self.words((*key, "cue"), cue.caption)})

    def _edge(self, name: str, step: StoryStep) -> Edge:
        key = ("steps", name)
        self.words((*key, "goal"), step.goal)
        self.words((*key, "hints"), " ".join(step.hints))
        for field in ("goes", "flees", "follows", "acts"):
            for who in getattr(step, field):
                if self.spots[who].character is None:
                    raise StoryError(
                        (*key, field),
                        f"{who!r} stands as it is drawn and cannot move; only an extra can.",
                    )
        return Edge(
            step=name,
            actor=step.actor,
            action=clip_for(step.action, self.clips) if step.actor == "hero" else step.action,
            spot=step.spot,
            prompt=self.words((*key, "prompt"), step.prompt),
            says=self._line(key, step),
            caption=self.words((*key, "caption"), step.caption),
            cue=self._cue(key, step.cue),
            to="",
        )

    def _obstacle(self, name: str) -> Obstacle:
        key, obstacle = ("obstacles", name), self.story.obstacles[name]
        return Obstacle(
            spot=obstacle.spot,
            action=obstacle.action,
            prompt=self.words((*key, "prompt"), obstacle.prompt),
            says=self.words((*key, "says"), obstacle.says),
            cue=self._cue(key, obstacle.cue),
        )

    def _outcome(self, name: str) -> Outcome:
        key, endings = ("endings", name), self.story.endings
        marked = any(ending.best for ending in endings.values())
        return Outcome(
            title=self.words((*key, "title"), endings[name].title),
            best=endings[name].best if marked else name == next(iter(endings)),
            shots=[self.shot((*key, "shots", i), one) for i, one in enumerate(endings[name].shots)],
        )

    def _prop(self, name: str, where: str | Vec3, yaw: float) -> PropState:
        if where in (HANDS, HERO):
            return PropState(
                prop=name, position=None, carrier="hero" if where == HERO else "reader"
            )
        position = self.spots[where].position if isinstance(where, str) else where
        return PropState(prop=name, position=position, yaw=radians(yaw))

    def _extras(self, situation: Situation) -> list[ExtraState]:
        errands, acts, extras = dict(situation.errands), dict(situation.acts), {}
        for name, spot in self.spots.items():
            if spot.character is not None and (spot.character not in extras or name in errands):
                mode, where = errands.get(name, ("stay", name))
                there = self.spots[where]
                clips = CLIPS[self.bodies.get(spot.character, "quadruped")]
                extras[spot.character] = ExtraState.model_validate(
                    {
                        "character": spot.character,
                        "mode": mode,
                        "position": there.stand if mode == "follow" else there.position,
                        "action": clip_for(acts[name], clips),
                    }
                )
        return list(extras.values())
