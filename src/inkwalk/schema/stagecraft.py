"""Weather, lights and effects: data that the player and the redrawn panels both draw."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat

from inkwalk.schema.base import Model, Point, Vec3

Share = Annotated[float, Field(ge=0, le=1)]
Tint = tuple[NonNegativeFloat, NonNegativeFloat, NonNegativeFloat]
"""What sRGB colours are multiplied by."""

Effect = Literal["earth", "droplets", "sparks", "hearts", "dust", "leaves"]
Sound = Literal[
    "dig", "shake", "bark", "rattle", "unlock", "creak", "match", "whoosh", "thud", "splash",
    "pick_up", "chime", "growl", "cry", "thunder",
]  # fmt: skip


class Block(Model):
    """An upright box, turned by `yaw` about its middle."""

    middle: Vec3
    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    yaw: float = 0.0


class Light(Model):
    """Adds `tint` times (1 - distance / reach) squared to the light on each splat in reach."""

    position: Vec3
    tint: Tint
    reach: PositiveFloat
    flicker: Share = 0.0
    indoors: bool = False
    """Whether it lights only what is sheltered."""


class Weather(Model):
    """Nothing falls into a place's shelters."""

    rain: Share = 0.0
    snow: Share = 0.0
    wind: Point = (0.0, 0.0)
    """Metres a second along x and z."""
    lightning: NonNegativeFloat = 0.0
    """Flashes a minute."""


class Emitter(Model):
    effect: Literal["fire", "smoke", "sparkle"]
    position: Vec3
    size: PositiveFloat = 0.4


class Mood(Model):
    """A splat's colour is multiplied by the light where it is, plus that of each `Light`."""

    outside: Tint = (1.0, 1.0, 1.0)
    inside: Tint = (1.0, 1.0, 1.0)
    """The light within the place's shelters."""
    weather: Weather = Weather()
    lights: list[Light] = []
    emitters: list[Emitter] = []


class Cue(Model):
    """What is seen and heard while something is done."""

    effect: Effect | None = None
    sound: Sound | None = None
    caption: str = ""
    """The sound in words, such as "The lock clicks"; a stock one if empty."""
