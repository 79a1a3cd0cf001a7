"""What the web page and the server say to each other."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from inkwalk.schema.base import Model, Vec3
from inkwalk.schema.book import Book
from inkwalk.schema.corrections import ClickFigure
from inkwalk.schema.progress import HeroProgress, Progress
from inkwalk.schema.reading import PageReading
from inkwalk.schema.studio import HeroProject

Words = Annotated[str, Field(max_length=2000)]
Shelved = Literal["unmade", "busy", "ready", "damaged", "newer"]


class Choices(Model):
    """A reader's choices, as `make` takes them. What is left null stays as it was."""

    page: NonNegativeInt | None = None
    """Its place in the comic, from 0."""
    panel: NonNegativeInt | None = None
    hero_at: tuple[NonNegativeInt, NonNegativeInt] | None = None
    """A pixel of the page that lies on the hero."""
    guest: str | None = None
    """The id of a hero on the shelf, to play the drawn one's part; or "drawn", to undo that."""
    wish: Words | None = None
    names: dict[Words, Words] | None = None
    trouble: Words | None = None
    plot: Words | None = None
    ending_at: NonNegativeInt | None = None


class PageProof(Model):
    """A page's reading that is not in its book yet, and what the models still have to do to it."""

    reading: PageReading
    panel: int | None = None
    """The way in, which follows its panel through the corrections."""
    unseen: list[int] = []
    """Panels whose figures have to be found again."""
    clicks: list[ClickFigure] = []
    reworded: bool = False
    """Whether balloons, speakers and the alt text have to be worked out again."""


class Job(Model):
    kind: Literal["make", "redraw", "hero", "refine"]
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    choices: Choices = Choices()
    progress: Progress | None = None
    hero_progress: HeroProgress | None = None
    error: str | None = None
    """Why it failed; or, in a job that is done, a correction that came to nothing."""
    ahead: int = 0
    """While it waits, how many jobs go before it."""

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class Cover(Model):
    """A book as the shelf lists it."""

    id: str
    title: str
    state: Shelved
    endings: int
    page_count: int = 1
    shipped: bool = False
    """Whether it came with Inkwalk."""
    removable: bool = True
    """A shipped book is not, until the reader has a copy of their own."""
    job: Job | None = None
    """The latest, without the page's reading."""


class Removed(Model):
    """Something in the wastebasket."""

    id: str
    of: str
    """Its id on the shelf."""
    kind: str
    """A book, a hero, or a comic that was not made into a book."""
    title: str
    at: float
    """When it was removed, in seconds since 1970."""


class Volume(Model):
    """A book taken off the shelf. `book` is null until its page has first been made."""

    id: str
    title: str
    book: Book | None
    job: Job | None
    """The latest since the server started."""
    page_count: int = 1
    has_comic: bool = False
    """Whether pages that the book does not hold can be opened too."""
    page: int | None = 0
    """The one that lies open, by its place in the comic; null until one is chosen."""
    proof: PageProof | None = None
    can_undo: bool = False
    story_problem: str | None = None
    """Why the story file, as it has been edited, is not the one that plays."""


class Parcel(Model):
    """A comic that is being uploaded file by file."""

    id: str


class HeroCover(Model):
    """A hero as the shelf lists it. Its files are under `api/heroes/{id}/files/`."""

    id: str
    state: Shelved
    name: str | None = None
    portrait: str | None = None
    file: str | None = None


class Studio(Model):
    """A hero taken off the shelf."""

    id: str
    project: HeroProject
    job: Job | None


class Exhibit(Model):
    """The file that the server was started with, as the orbit view needs to know it."""

    name: str
    kind: Literal["hero", "model", "capture"]
    splats: PositiveInt
    middle: Vec3
    radius: PositiveFloat
    """Of the ball around `middle` that holds the bulk of the splats."""
    outline: list[Vec3]
    """The outermost points of that bulk, for the first view to take in."""


class Refusal(Model):
    """The body of every error response."""

    detail: str
