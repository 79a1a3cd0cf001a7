"""A hero in the making, as the shelf keeps it and the web page edits it.

Points and boxes are in the pixels of the stored picture, and files are in the hero's folder.
"""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from inkwalk.options import Quality as Quality
from inkwalk.schema.base import Box, Model, Point
from inkwalk.schema.reading import BodyKind


class Cut(Model):
    file: str
    box: Box


class Likeness(Model):
    """One picture of the hero."""

    file: str
    size: tuple[int, int]
    original_size: tuple[int, int]
    step: int
    """How many of the original's pixels one of the stored picture's spans."""
    at: Point | None = None
    """Where the figure was pointed at."""
    cut: Cut | None = None
    rivals: list[Point] = []
    """A point on each other figure that might have been meant."""
    problem: str | None = None
    """Why it has no `cut`. Null until the figure has been looked for."""


class PlacedJoint(Model):
    name: str
    parent: int
    """An index into the same list, or -1."""
    at: Point


class Take(Model):
    """What has been chosen, and then what has been made of it. The first picture leads."""

    pictures: Annotated[list[Likeness], Field(min_length=1)]
    body: BodyKind | None = None
    pins: dict[str, Point] = {}
    joints: list[PlacedJoint] = []
    file: str | None = None
    quality: Quality = "quick"


class HeroProject(Model):
    """`hero.json`."""

    format_version: Literal[1] = 1
    name: str | None = None
    take: Take
    earlier: list[Take] = []
    """What each undo goes back to, the latest last."""


class Pointing(Model):
    """A click that adds to a cut-out, takes from it, or chooses another figure."""

    kind: Literal["add", "remove", "choose"]
    picture: NonNegativeInt
    at: Point


class Pinning(Model):
    kind: Literal["pin"]
    joint: str
    at: Point


class BodyChange(Model):
    kind: Literal["body"]
    body: BodyKind


class Naming(Model):
    kind: Literal["name"]
    name: str


class Discarding(Model):
    kind: Literal["discard"]
    picture: NonNegativeInt


class Undoing(Model):
    kind: Literal["undo"]


Edit = Pointing | Pinning | BodyChange | Naming | Discarding | Undoing
