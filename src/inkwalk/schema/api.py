"""What the web page and the server say to each other."""

from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from inkwalk.schema.base import Model, Vec3
from inkwalk.schema.book import Book
from inkwalk.schema.progress import HeroProgress, Progress
from inkwalk.schema.studio import HeroProject


class Choices(Model):
    """A reader's corrections. What is left null stays as it was."""

    panel: NonNegativeInt | None = None
    hero_at: tuple[NonNegativeInt, NonNegativeInt] | None = None
    """A pixel of the page that lies on the hero."""
    guest: str | None = None
    """The id of a hero on the shelf, to play the drawn one's part; or "drawn", to undo that."""


class Job(Model):
    kind: Literal["make", "redraw", "hero", "refine"]
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    choices: Choices = Choices()
    progress: Progress | None = None
    hero_progress: HeroProgress | None = None
    error: str | None = None

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


class Cover(Model):
    """A book as the shelf lists it."""

    id: str
    title: str
    state: Literal["unmade", "busy", "ready", "damaged"]
    endings: int


class Volume(Model):
    """A book taken off the shelf. `book` is null until its page has first been made."""

    id: str
    title: str
    book: Book | None
    job: Job | None
    """The latest since the server started."""


class HeroCover(Model):
    """A hero as the shelf lists it. Its files are under `api/heroes/{id}/files/`."""

    id: str
    state: Literal["unmade", "busy", "ready", "damaged"]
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
