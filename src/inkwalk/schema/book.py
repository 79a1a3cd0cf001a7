"""`book.json`. Paths are relative to the book's folder."""

from typing import Literal, Self

from pydantic import model_validator

from inkwalk.schema.base import Box, Model, Stance
from inkwalk.schema.place import Place
from inkwalk.schema.reading import BodyKind, PageReading
from inkwalk.schema.story import Graph, Snapshot


class Page(Model):
    file: str
    reading: PageReading


class CastHero(Model):
    file: str
    body: BodyKind
    character: int | None
    """An index into the page's characters; null for the supplied companion."""
    source_panel: int | None
    """The panel that it was lifted from."""
    start: Stance
    scale: float
    """From the hero file's size to its size in this world."""
    as_drawn: bool
    """Whether the clip `as_drawn`, at `start`, lines up with the played panel."""
    guest: bool = False
    """Whether it was cast from a hero file, in place of `character`."""
    name: str | None = None


class World(Model):
    splats: str
    collider: str
    place: Place


class Adventure(Model):
    """A way into the book: one panel's world, hero and quest."""

    page: int
    panel: int
    hero: CastHero
    world: World
    story: str
    """The editable source of `graph`."""
    graph: Graph


class Ending(Model):
    """A redrawn page. It is the original's size, or taller where a strip was added below."""

    file: str
    page: int
    panel: int
    """The panel that was played."""
    size: tuple[int, int]
    redrawn: list[Box]
    """The new panels, in reading order."""
    captions: list[str]
    finished: bool
    snapshot: Snapshot


class Book(Model):
    format_version: Literal[1] = 1
    title: str
    pages: list[Page]
    adventure: Adventure
    endings: list[Ending] = []
    notes: list[str] = []
    """What the reader should be told, such as that the companion was supplied."""
    files: dict[str, str] = {}
    """The SHA-256 of every file that Inkwalk wrote, so that it replaces no others."""

    @model_validator(mode="after")
    def _enters_one_of_its_panels(self) -> Self:
        page, panel = self.adventure.page, self.adventure.panel
        if not (0 <= page < len(self.pages) and 0 <= panel < len(self.pages[page].reading.panels)):
            raise ValueError("the adventure's panel is not in the book")
        return self
