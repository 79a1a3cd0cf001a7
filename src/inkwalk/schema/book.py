"""`book.json`. Paths are relative to the book's folder."""

from typing import Literal, Self

from pydantic import model_validator

from inkwalk.schema.base import Box, Model, Stance
from inkwalk.schema.place import Place
from inkwalk.schema.reading import BodyKind, PageReading
from inkwalk.schema.story import Graph, Premise, Snapshot

MAX_TITLE = 200


class Page(Model):
    file: str
    reading: PageReading
    number: int = 0
    """Its place in the comic, from 0."""
    original: str | None = None
    """The page as it was printed, while `file` is the page redrawn with a guest."""
    skimmed: bool = False
    """Whether only its panels and words were read, as an ending needs no more."""

    @property
    def printed(self) -> str:
        return self.original or self.file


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
    made_from: str = ""
    """A digest of the drawing that it was lifted from, by which it is reused."""


class World(Model):
    splats: str
    collider: str
    place: Place
    lighter: str | None = None
    """The same world in fewer splats, for a slow machine."""
    made_from: str = ""
    """A digest of all that it depends on, by which it is reused."""


class Adventure(Model):
    """A way into the book: one panel's world, hero and quest."""

    page: int
    """An index into the book's pages."""
    panel: int
    hero: CastHero
    own_hero: CastHero | None = None
    """Kept while a guest plays its part."""
    extras: list[CastHero] = []
    """The other characters that can move."""
    world: World
    story: str
    """The editable source of `graph`."""
    graph: Graph
    premise: Premise = Premise()
    ending_pages: list[int] = []
    """In a picture book, the later pages that redraw, as indexes into the book's pages."""
    between: list[str] = []
    """Pictures of the panel's box, by which it turns into the live view on the way in."""
    asked: str = ""
    """A digest of the choices of the catalogue run that made it, which a rerun skips it by."""


class RedrawnPage(Model):
    file: str
    page: int
    size: tuple[int, int]
    redrawn: list[Box]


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
    name: str | None = None
    """Which of its story's endings it is."""
    title: str = ""
    more_pages: list[RedrawnPage] = []
    """Those after the first, where an ending takes several."""
    played_page: int | None = None
    """The page that `panel` is on, where that is not the redrawn one."""


class Book(Model):
    format_version: Literal[1] = 1
    title: str
    pages: list[Page]
    """Those that have been read, in the order in which they were."""
    page_count: int = 1
    """Of the whole comic."""
    adventure: Adventure
    """The way in that was made or chosen last."""
    other_adventures: list[Adventure] = []
    endings: list[Ending] = []
    notes: list[str] = []
    """What the reader should be told, such as that the companion was supplied."""
    credits: str = ""
    """As the author typed them. Sites and exports carry them."""
    files: dict[str, str] = {}
    """The SHA-256 of every file that Inkwalk wrote, so that it replaces no others."""

    @property
    def adventures(self) -> list[Adventure]:
        return [self.adventure, *self.other_adventures]

    @model_validator(mode="after")
    def _enters_its_own_panels(self) -> Self:
        for adventure in self.adventures:
            pages = [adventure.page, *adventure.ending_pages]
            if not all(0 <= page < len(self.pages) for page in pages):
                raise ValueError("an adventure's page is not in the book")
            if not 0 <= adventure.panel < len(self.pages[adventure.page].reading.panels):
                raise ValueError("an adventure's panel is not in the book")
        return self
