"""What every kind of file is reduced to, and how much of it there may be."""

from collections.abc import Callable
from dataclasses import dataclass

from inkwalk.arrays import Rgb
from inkwalk.errors import InkwalkError
from inkwalk.schema import Direction

MAX_PAGES = 10_000
MAX_FILES = 50_000  # An EPUB has two or three for each page.
MAX_UNPACKED_GB = 8
MAX_PAGE_MB = 256

Decoder = Callable[[str, int | None], Rgb]
"""Decodes one page, given what to call it in a message and, for a thumbnail, a least side."""


@dataclass(frozen=True)
class Contents:
    pages: list[Decoder]
    title: str = ""
    direction: Direction | None = None


def too_many_pages(name: str) -> InkwalkError:
    return InkwalkError(
        f"{name} is past the limit of {MAX_PAGES:,} pages. Split it into smaller books."
    )


def too_many_files(name: str) -> InkwalkError:
    return InkwalkError(
        f"{name} is past the limit of {MAX_FILES:,} files ({MAX_PAGES:,} pages). "
        "Choose a single book."
    )


def encrypted(name: str) -> InkwalkError:
    return InkwalkError(f"{name} is encrypted. Save a copy without its password or DRM.")


def damaged(name: str) -> InkwalkError:
    return InkwalkError(f"{name} is truncated or damaged. Download or save it again.")
