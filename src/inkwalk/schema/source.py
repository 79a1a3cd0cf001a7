"""A story as an author writes it. docs/authoring.md describes each field. Angles are in degrees."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NonNegativeFloat, PositiveFloat

from inkwalk.schema.base import Model, Vec3
from inkwalk.schema.stagecraft import Cue, Effect, Share, Tint, Weather
from inkwalk.schema.story import Framing

HANDS, HERO, READER, GONE = "hands", "hero", "reader", "gone"
LONGEST_LINE = 400
"""Characters: more than a balloon can hold."""

Key = tuple[str | int, ...]
"""Where something is in a story, such as ("steps", "dig", "needs")."""


def _on_the_ground(value: object) -> object:
    return (value[0], 0.0, value[1]) if isinstance(value, list) and len(value) == 2 else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Position = Annotated[Vec3, BeforeValidator(_on_the_ground)]
Words = Annotated[str, Field(max_length=LONGEST_LINE)]
Names = Annotated[list[str], BeforeValidator(_listed)]


class Conditional(Model):
    needs: Names = []
    """Steps that must all be done. "a | b" is met by either."""
    unless: Names = []
    """Steps of which none may be done."""

    def holds(self, done: frozenset[str]) -> bool:
        return done.isdisjoint(self.unless) and all(
            not done.isdisjoint(alternatives(need)) for need in self.needs
        )


def alternatives(need: str) -> list[str]:
    return [name.strip() for name in need.split("|")]


class StorySpot(Model):
    name: Words = ""
    thing: int | None = None
    """One of the place's things, which gives whatever is left out here."""
    position: Position | None = None
    height: NonNegativeFloat | None = None
    stand: Position | None = None
    reach: PositiveFloat | None = None
    character: int | None = None
    action: str = "idle"
    """What an extra does at first."""


class StoryProp(Model):
    name: Words = ""
    model: str | None = None
    """A stock prop."""
    file: str | None = None
    """Splats beside the story."""
    size: Annotated[float, Field(ge=0.05, le=20)] = 1.0
    starts: str | Position = GONE
    yaw: float = 0.0


class StoryStep(Conditional):
    actor: Literal["reader", "hero"] = "reader"
    action: str
    spot: str
    optional: bool = False
    """Whether it is never the goal."""
    goal: Words = ""
    prompt: Words
    hints: Annotated[list[Words], BeforeValidator(_listed)] = []
    says: Words = ""
    speaker: str | None = None
    caption: Words = ""
    cue: Cue | None = None
    moves: dict[str, str | Position] = {}
    turns: dict[str, float] = {}
    goes: dict[str, str] = {}
    flees: dict[str, str] = {}
    follows: Names = []
    acts: dict[str, str] = {}
    mood: str | None = None


class StoryObstacle(Conditional):
    action: str
    spot: str
    prompt: Words
    says: Words
    cue: Cue | None = None


class StoryBarrier(Conditional):
    middle: Position
    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    yaw: float = 0.0


class StoryLight(Model):
    at: str | Position
    above: float = 0.0
    tint: Tint
    reach: PositiveFloat
    flicker: Share = 0.0
    indoors: bool = False


class StoryEmitter(Model):
    effect: Literal["fire", "smoke", "sparkle"]
    at: str | Position
    above: float = 0.0
    size: PositiveFloat = 0.4


class StoryMood(Model):
    like: str | None = None
    """A stock mood, or one above this one, which gives whatever is left out here."""
    outside: Tint | None = None
    inside: Tint | None = None
    weather: Weather | None = None
    lights: list[StoryLight] | None = None
    emitters: list[StoryEmitter] | None = None


class StoryStance(Model):
    position: Position
    yaw: float = 0.0


class StoryShot(Model):
    after: str | None = None
    size: Literal["wide", "medium", "close"] = "medium"
    action: str = "idle"
    spot: str | None = None
    caption: Words = ""
    says: Words = ""
    speaker: str | None = None
    sound: Words = ""
    framing: Framing | None = None
    hero: StoryStance | None = None
    seconds: NonNegativeFloat | None = None
    mood: str | None = None
    flash: Share = 0.0
    effect: Effect | None = None


class StoryEnding(Conditional):
    title: Words
    best: bool = False
    early: bool = False
    """Whether it is for leaving with things still to do."""
    goal: Words = ""
    """Shown once it is earned and nothing more need be done."""
    shots: Annotated[list[StoryShot], Field(min_length=1)]


class Story(Model):
    title: Annotated[Words, Field(min_length=1)]
    hero: Words = ""
    opening: Words = ""
    mood: str | None = None
    finished_goal: Words = "All is well. Go back to the page and see!"
    finished: Words = ""
    """The last caption of a story without endings, once every step is done."""
    unfinished: Words = ""
    """The last caption where no ending is earned."""
    names: dict[str, Words] = {}
    spots: dict[str, StorySpot]
    props: dict[str, StoryProp] = {}
    moods: dict[str, StoryMood] = {}
    barriers: dict[str, StoryBarrier] = {}
    steps: dict[str, StoryStep]
    obstacles: dict[str, StoryObstacle] = {}
    endings: dict[str, StoryEnding] = {}
    """The first whose conditions hold is the one that is earned."""
    page: list[StoryShot] = []

    def shots(self) -> list[tuple[Key, StoryShot]]:
        shots: list[tuple[Key, StoryShot]] = [(("page", i), s) for i, s in enumerate(self.page)]
        for name, ending in self.endings.items():
            shots += [(("endings", name, "shots", i), s) for i, s in enumerate(ending.shots)]
        return shots
