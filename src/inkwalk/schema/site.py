"""A published site. Paths are relative to its `index.html`, which holds the `Site`."""

from pydantic import Field

from inkwalk.schema.base import Box, Model
from inkwalk.schema.book import MAX_TITLE, Adventure, Ending, Page
from inkwalk.schema.reading import Direction

MAX_CREDITS = 4000
"""Characters."""


class Download(Model):
    file: str
    size: int
    """In bytes."""


class WayFile(Model):
    """What playing one way in needs of the book."""

    adventure: Adventure
    pages: dict[int, Page]
    """By their indexes in the site's pages."""
    endings: list[Ending]
    """One for each of the story's, drawn in advance."""
    phrases: str
    first: list[Download]
    """All that must arrive before play starts."""


class SiteWay(Model):
    panel: int
    title: str
    opening: str
    goal: str
    """The first."""
    file: str
    """Its `WayFile`, gzipped."""


class SitePage(Model):
    number: int
    file: str
    size: tuple[int, int]
    alt_text: str
    panels: list[Box]
    ways: list[SiteWay]


class Site(Model):
    title: str
    direction: Direction
    pages: list[SitePage]
    engine: Download
    """The game, as one gzipped module."""
    engine_style: str
    engine_parts: list[Download]


class ListedPage(Model):
    number: int
    file: str
    """In the book."""
    is_played: bool
    """False for a page that is there only to be redrawn."""


class EndingChoice(Model):
    name: str
    """What `export` takes as its `ending`."""
    title: str
    is_played: bool


class Sharing(Model):
    """What the Share dialog shows before anything is made."""

    title: str
    pages: list[ListedPage]
    """The original pages that a site includes."""
    endings: list[EndingChoice]
    """The usual choice comes first."""
    credits: str


class ShareRequest(Model):
    title: str = Field("", max_length=MAX_TITLE)
    """Empty to keep the book's own."""
    credits: str = Field("", max_length=MAX_CREDITS)
    ending: str | None = None
