"""Every way in which a story's steps can be played, and the proof that none goes wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from inkwalk.schema import Vec3
from inkwalk.schema.source import GONE, Story, StoryStep, alternatives
from inkwalk.story.script import StoryError

MAX_STATES = 4096
"""Twelve steps that can be done in any order."""

Value = TypeVar("Value")


@dataclass(frozen=True)
class Situation:
    done: frozenset[str]
    props: frozenset[tuple[str, str | Vec3]]
    yaws: frozenset[tuple[str, float]]
    errands: frozenset[tuple[str, tuple[str, str]]]
    """For each extra that has been sent somewhere: how, and to which spot."""
    acts: frozenset[tuple[str, str]]
    mood: str | None

    @classmethod
    def opening(cls, story: Story) -> "Situation":
        return cls(
            frozenset(),
            frozenset((name, prop.starts) for name, prop in story.props.items()),
            frozenset((name, prop.yaw) for name, prop in story.props.items()),
            frozenset(),
            frozenset((name, spot.action) for name, spot in story.spots.items()),
            story.mood,
        )

    def after(self, name: str, step: StoryStep) -> "Situation":
        errands = {who: ("follow", step.spot) for who, how in self.errands if how[0] == "follow"}
        sent = dict.fromkeys(step.follows, ("follow", step.spot))
        sent |= {who: ("go", where) for who, where in step.goes.items()}
        sent |= {who: ("flee", where) for who, where in step.flees.items()}
        for who, (_, where) in errands.items():
            # A step that is done to a follower is done wherever it already was.
            errands[who] = dict(self.errands)[who] if where == who else errands[who]
        return Situation(
            self.done | {name},
            _changed(self.props, step.moves),
            _changed(self.yaws, step.turns),
            _changed(self.errands, errands | sent),
            _changed(self.acts, dict.fromkeys(sent, "idle") | step.acts),
            step.mood or self.mood,
        )

    @property
    def seen_props(self) -> list[tuple[str, str | Vec3]]:
        return sorted((pair for pair in self.props if pair[1] != GONE), key=lambda pair: pair[0])


Ways = dict[Situation, dict[str, Situation]]
"""From each situation, where each step leads. The opening comes first, as does the goal's step."""


def _changed(
    pairs: frozenset[tuple[str, Value]], changes: Mapping[str, Value]
) -> frozenset[tuple[str, Value]]:
    return frozenset({**dict(pairs), **changes}.items()) if changes else pairs


def explore(story: Story) -> Ways:
    steps = sorted(story.steps.items(), key=lambda pair: pair[1].optional)
    waiting = [Situation.opening(story)]
    ways: Ways = {waiting[0]: {}}
    for situation in waiting:
        for name, step in steps:
            if name in situation.done or not step.holds(situation.done):
                continue
            ways[situation][name] = result = situation.after(name, step)
            if result not in ways:
                ways[result] = {}
                waiting.append(result)
        if len(ways) > MAX_STATES:
            raise StoryError(
                ("steps",), f"the story has over {MAX_STATES} states; give more steps `needs`."
            )
    return ways


def earned(story: Story, done: frozenset[str]) -> str | None:
    return next((name for name, ending in story.endings.items() if ending.holds(done)), None)


def prove(story: Story, ways: Ways) -> None:
    """Every step can be done, every ending earned, and no one is left stuck."""
    doable = {name for edges in ways.values() for name in edges}
    if stuck := [name for name in story.steps if name not in doable]:
        raise _never_done(story, stuck)
    pasts: dict[str | None, list[frozenset[str]]] = {}
    for situation in ways:
        pasts.setdefault(earned(story, situation.done), []).append(situation.done)
    for name, ending in story.endings.items():
        if name not in pasts:
            raise StoryError(("endings", name), _never_earned(story, name, ways))
        for index, shot in enumerate(ending.shots):
            if shot.after and not any(shot.after in done for done in pasts[name]):
                raise StoryError(
                    ("endings", name, "shots", index, "after"),
                    f"no one who earns {name!r} has done {shot.after!r}; show another step.",
                )
    for situation, edges in ways.items():
        finished = all(story.steps[name].optional for name in edges)
        ending_name = earned(story, situation.done)
        if finished and story.endings and (not ending_name or story.endings[ending_name].early):
            raise _dead_end(story, situation.done)


def _dead_end(story: Story, done: frozenset[str]) -> StoryError:
    past = [name for name in story.steps if name in done]
    return StoryError(
        ("steps", *past[-1:]),
        f"there is a dead end after {', '.join(past) or 'no steps'}: nothing is left to do, and no "
        "ending is earned that is not `early`. Add a step or an ending for it.",
    )


def _never_done(story: Story, stuck: list[str]) -> StoryError:
    waits = {
        name: [s for need in story.steps[name].needs for s in alternatives(need) if s in stuck]
        for name in stuck
    }
    try:
        first = next(iter(TopologicalSorter(waits).static_order()))
    except CycleError as error:
        cycle = error.args[1][::-1]
        return StoryError(
            ("steps", cycle[0], "needs"),
            f"steps wait on one another in a cycle ({' needs '.join(cycle)}); remove one need.",
        )
    return StoryError(
        ("steps", first, "needs"),
        f"the step {first!r} can never be done, as an `unless` rules out what it needs.",
    )


def _never_earned(story: Story, name: str, ways: Ways) -> str:
    fitting = next((one.done for one in ways if story.endings[name].holds(one.done)), None)
    if fitting is None:
        return (
            f"the ending {name!r} cannot be reached, as no playthrough does all that it `needs` "
            "and none of its `unless`."
        )
    return (
        f"the ending {name!r} cannot be reached, as {earned(story, fitting)!r} comes first and "
        "fits whenever it does; move it above that one."
    )
