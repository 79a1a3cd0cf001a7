"""Checks that every name in a story stands for something."""

from collections.abc import Collection, Iterable
from typing import get_args

from inkwalk.schema.source import (
    GONE,
    HANDS,
    HERO,
    READER,
    Conditional,
    Key,
    Story,
    StoryStep,
    alternatives,
)
from inkwalk.schema.story import ReaderAction
from inkwalk.story.acting import ANY_CLIP
from inkwalk.story.moods import STOCK_MOODS
from inkwalk.story.props import STOCK_PROPS
from inkwalk.story.script import StoryError, did_you_mean, dotted

READER_ACTIONS = get_args(ReaderAction)
MOST_STEPS = 200
MOST_PROPS = 64


def check_names(story: Story, hero_actions: Collection[str]) -> None:
    clips = [*hero_actions, *(name for name in ANY_CLIP if name not in hero_actions)]
    _check_sizes(story)
    _check_things(story, clips)
    _check_moods(story)
    conditional: list[tuple[str, Iterable[tuple[str, Conditional]]]] = [
        ("steps", story.steps.items()),
        ("obstacles", story.obstacles.items()),
        ("barriers", story.barriers.items()),
        ("endings", story.endings.items()),
    ]
    for section, parts in conditional:
        for name, part in parts:
            needed = [step for need in part.needs for step in alternatives(need)]
            _require((section, name, "needs"), "step", needed, story.steps)
            _require((section, name, "unless"), "step", part.unless, story.steps)
    for name, step in story.steps.items():
        _check_step(story, ("steps", name), step, clips)
    for name, obstacle in story.obstacles.items():
        _require(("obstacles", name, "spot"), "spot", [obstacle.spot], [*story.spots, HERO])
        actions = [*READER_ACTIONS, *clips]
        _require(("obstacles", name, "action"), "action", [obstacle.action], actions)
    for key, shot in story.shots():
        _require((*key, "after"), "step", [shot.after], story.steps)
        _require((*key, "spot"), "spot", [shot.spot], story.spots)
        _require((*key, "speaker"), "speaker", [shot.speaker], [*story.spots, HERO, READER])
        _require((*key, "action"), "action", alternatives(shot.action), clips)
        _require((*key, "mood"), "mood", [shot.mood], [*story.moods, *STOCK_MOODS])


def _check_sizes(story: Story) -> None:
    if not story.steps:
        raise StoryError(("steps",), "there are no steps; add one, such as [steps.talk].")
    for section, most in (("steps", MOST_STEPS), ("spots", MOST_STEPS), ("props", MOST_PROPS)):
        if len(getattr(story, section)) > most:
            raise StoryError((section,), f"there are over {most} {section}; remove some.")


def _check_things(story: Story, clips: Collection[str]) -> None:
    for name, spot in story.spots.items():
        if name in (HANDS, HERO, READER, GONE):
            raise StoryError(("spots", name), f"{name!r} is taken; call this spot something else.")
        _require(("spots", name, "action"), "action", alternatives(spot.action), clips)
    for name, prop in story.props.items():
        if (prop.model is None) == (prop.file is None):
            raise StoryError(("props", name), f"[props.{name}] needs a `model` or a `file`.")
        _require(("props", name, "model"), "stock prop", [prop.model], STOCK_PROPS)
        _require(("props", name, "starts"), "place", [prop.starts], _places(story))


def _check_moods(story: Story) -> None:
    known = list(STOCK_MOODS)
    for name, mood in story.moods.items():
        _require(("moods", name, "like"), "earlier mood", [mood.like], known)
        _require(("moods", name, "lights"), "spot", [x.at for x in mood.lights or []], story.spots)
        burning = [emitter.at for emitter in mood.emitters or []]
        _require(("moods", name, "emitters"), "spot", burning, story.spots)
        known.append(name)
    _require(("mood",), "mood", [story.mood], known)


def _check_step(story: Story, key: Key, step: StoryStep, clips: Collection[str]) -> None:
    _require((*key, "spot"), "spot", [step.spot], [*story.spots, HERO])
    _require((*key, "speaker"), "speaker", [step.speaker], [*story.spots, HERO, READER])
    if step.actor == "hero":
        _require((*key, "action"), "action", alternatives(step.action), clips)
    else:
        _require((*key, "action"), "reader's action", [step.action], READER_ACTIONS)
    _require((*key, "moves"), "prop", step.moves, story.props)
    _require((*key, "moves"), "place", step.moves.values(), _places(story))
    _require((*key, "turns"), "prop", step.turns, story.props)
    _require((*key, "goes"), "spot", [*step.goes, *step.goes.values()], story.spots)
    _require((*key, "flees"), "spot", [*step.flees, *step.flees.values()], story.spots)
    _require((*key, "follows"), "spot", step.follows, story.spots)
    _require((*key, "acts"), "spot", step.acts, story.spots)
    acted = [clip for action in step.acts.values() for clip in alternatives(action)]
    _require((*key, "acts"), "action", acted, clips)
    _require((*key, "mood"), "mood", [step.mood], [*story.moods, *STOCK_MOODS])


def _places(story: Story) -> list[str]:
    return [*story.spots, HANDS, HERO, GONE]


def _require(key: Key, kind: str, used: Iterable[object], known: Collection[str]) -> None:
    for name in used:
        if isinstance(name, str) and name not in known:
            cure = did_you_mean(name, known)
            raise StoryError(key, f"{dotted(key)} names the unknown {kind} {name!r}; {cure}")
