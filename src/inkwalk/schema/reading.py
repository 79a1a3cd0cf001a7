"""What was found on a page. Everything is in the page's pixels."""

from typing import Literal

from inkwalk.options import BodyKind as BodyKind
from inkwalk.options import Direction as Direction
from inkwalk.schema.base import Box, Model, Point
from inkwalk.schema.place import SceneKind


class Hints(Model):
    """A reader's corrections to how a panel becomes a world."""

    kind: SceneKind | None = None
    horizon_y: float | None = None
    ground_y: float | None = None
    """Where the ground ends, and the back wall or the distance begins."""
    things: list[Box] = []
    """Things that were missed."""
    not_characters: list[Box] = []
    """Figures that the reader took out of the cast."""


class Panel(Model):
    box: Box
    polygon: list[Point]
    appeal: float = 0.0
    """How good a place it is to step into, from 0 to 1."""
    scene: int | None = None
    """Panels that show the same place share a number."""
    setting: str = ""
    """The sort of place, such as "street" or "bedroom"; "blank" if none is drawn."""
    hints: Hints = Hints()


class Balloon(Model):
    panel: int
    box: Box
    outline: list[Point]
    kind: Literal["speech", "caption", "prose"] = "speech"
    """Prose is a picture book's running text."""
    text: str = ""
    letter_height: float | None = None
    """Of its capitals."""
    speaker: int | None = None
    """An index into the page's characters, where the tail shows it."""


class Appearance(Model):
    panel: int
    box: Box
    outline: list[Point]
    wholeness: float = 0.0
    """How much of the body shows, and how clearly, from 0 to 1."""


class Character(Model):
    body: BodyKind
    appearances: list[Appearance]
    label: str = ""
    """A plain noun such as "wolf", or empty where unknown."""


class PageReading(Model):
    size: tuple[int, int]
    """Width and height."""
    direction: Direction
    by_columns: bool = False
    """Whether it is read down each column in turn, and not along the rows."""
    panels: list[Panel]
    """In reading order."""
    balloons: list[Balloon] = []
    characters: list[Character] = []
    hero: int | None = None
    """An index into `characters`."""
    best_panel: int | None = None
    """The panel that is suggested for stepping into."""
    alt_text: str = ""
    number: int = 0
    """The page's place in its comic, from 0."""
    photo_corners: list[Point] | None = None
    """For a page straightened from a photograph: its corners there, clockwise from top left."""


class UnreadPage(Model):
    number: int
    reason: str


class Reading(Model):
    pages: list[PageReading]
    unread: list[UnreadPage] = []
    """Pages that are damaged, blank or past a limit."""
    page_count: int = 1
    """Of the whole comic."""
    title: str = ""
