"""What the hero is told, by voice or by a typed line."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from inkwalk.schema.base import Model

MAX_CHARACTERS = 500
MAX_ORDERS = 20
MAX_TIMES = 20
MAX_SECONDS = 120
MAX_LISTED = 2000

Words = Annotated[str, Field(max_length=MAX_CHARACTERS)]
Speed = Literal["slow", "fast"]


class Order(Model):
    action: str
    """A clip, or come, go, stay, stand, follow, fetch, stop, again or praise."""
    target: str | None = None
    """A thing's key; or "there" (where the reader looks), "reader", "left", "right" or "away"."""
    times: Annotated[int, Field(ge=1, le=MAX_TIMES)] = 1
    seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)] | None = None
    speed: Speed | None = None


class Nameable(Model):
    """A place or thing that an order may speak of."""

    key: Words
    names: Annotated[list[Words], Field(max_length=MAX_LISTED)]
    portable: bool = False
    """Whether it could be carried, as a toy can."""


class Request(Model):
    """What the story asks of the hero just now, in the story's own words."""

    prompt: Words
    order: Order


class Surroundings(Model):
    """What an order is understood against."""

    hero: Words = ""
    """Its name."""
    clips: Annotated[list[Words], Field(max_length=MAX_LISTED)] | None = None
    """Those that it has; null for all the stock actions."""
    things: Annotated[list[Nameable], Field(max_length=MAX_LISTED)] | None = None
    """The most likely first. Null outside any world, where a target is the word that was said."""
    requests: Annotated[list[Request], Field(max_length=MAX_LISTED)] = []


class Understanding(Model):
    heard: str
    """Empty for silence and noise."""
    orders: list[Order]
    """Empty for what is not an order."""
    forbidden: list[str] = []
    """The actions that it was told not to do."""
    note: str = ""
    """What the reader should be told, such as that there is no such thing here."""


class TypedLine(Model):
    text: Words
    surroundings: Surroundings = Surroundings()


class Listening(Model):
    """An utterance that is under way."""

    id: str
    partial: str = ""
    """The words so far, where the recogniser streams them."""


class Stretch(Model):
    """A part of an utterance."""

    pcm: Base64Bytes
    """Mono, 16-bit little-endian, at 16 kHz."""
