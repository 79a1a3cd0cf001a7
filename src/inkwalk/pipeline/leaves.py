"""The pages that a book holds of its comic, and the letting in of more."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft, book_to_replace, holds_work, title_of
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.opened import encode_png, read_picture
from inkwalk.pipeline.read import skim
from inkwalk.schema import Book, Direction, Page, PageReading


class Source(Protocol):
    """What a book is made of: an open comic, or a page on its behalf."""

    path: Path
    title: str
    direction: Direction | None
    page_count: int

    def page(self, number: int) -> Rgb: ...


@dataclass(frozen=True)
class Leaf:
    number: int
    pixels: Rgb
    file: str
    stored: Page | None


class Leaves:
    """`former` is the folder's book, if it is of this comic."""

    def __init__(self, comic: Source | None, draft: Draft) -> None:
        self._comic, self._draft = comic, draft
        self.former = book_to_replace(draft.folder)
        if self.former and comic and not self._is_of(comic, self.former):
            if holds_work(draft.folder, self.former):
                raise InkwalkError(
                    f"{draft.folder} holds another page's endings or edited story;"
                    " choose a new folder."
                )
            self.former = None
        self.pages = list(self.former.pages) if self.former else []
        self.direction = comic.direction if comic else None
        self.usual_number = self.pages[self.former.adventure.page].number if self.former else 0
        if comic:
            self.count, self.title = (
                comic.page_count,
                comic.title or title_of(comic.path.absolute()),
            )
        elif self.former:
            self.count, self.title = self.former.page_count, self.former.title
        else:
            raise InkwalkError(f"{draft.folder} is not a book yet; name the comic to make it of.")

    def open(self, number: int) -> Leaf:
        if not 0 <= number < self.count:
            choices = f"choose from 1 to {self.count}" if self.count > 1 else "it has only one"
            raise InkwalkError(f"This comic has no page {number + 1}; {choices}.")
        stored = next((page for page in self.pages if page.number == number), None)
        if stored and self._draft.has(stored.printed):
            pixels = read_picture(self._draft.folder, stored.printed)
            return Leaf(number, pixels, stored.printed, stored)
        if self._comic is None:
            raise InkwalkError(f"The book does not hold page {number + 1}; name its comic too.")
        pixels = self._comic.page(number)
        webp = _plain_webp(self._comic.path, pixels)
        suffix, content = (".webp", webp) if webp else (".png", encode_png(pixels))
        return Leaf(number, pixels, self._draft.add("page", suffix, content), stored)

    def index_of(self, leaf: Leaf) -> int:
        """Pages are only ever added, so an index holds for good."""
        numbers = [page.number for page in self.pages]
        return numbers.index(leaf.number) if leaf.number in numbers else len(numbers)

    def keep(self, leaf: Leaf, reading: PageReading, skimmed: bool = False) -> int:
        index, reading.number = self.index_of(leaf), leaf.number
        page = Page(file=leaf.file, reading=reading, number=leaf.number, skimmed=skimmed)
        if leaf.stored and leaf.stored.original and self._draft.has(leaf.stored.file):
            page.file, page.original = leaf.stored.file, leaf.file
        self.pages[index : index + 1] = [page]
        return index

    def skim(self, leaf: Leaf) -> int:
        """Keeps a page that is only redrawn."""
        if leaf.stored:
            return self.keep(leaf, leaf.stored.reading, leaf.stored.skimmed)
        return self.keep(leaf, skim(leaf.pixels, self.direction), skimmed=True)

    def _is_of(self, comic: Source, book: Book) -> bool:
        """By pixels, so that a comic may be renamed, repacked or saved in another format."""

        def matches(page: Page) -> bool:
            pixels = comic.page(page.number)
            if not self._draft.has(page.printed):
                return pixels.shape[1::-1] == page.reading.size
            return np.array_equal(pixels, read_picture(self._draft.folder, page.printed))

        return all(page.number < comic.page_count and matches(page) for page in book.pages)


def _plain_webp(path: Path, pixels: Rgb) -> bytes | None:
    """The file itself, if it is just these pixels in the kind of WebP that holds no metadata."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(20)
        if head[:4] + head[8:16] != b"RIFFWEBPVP8 ":
            return None
        picture = head + file.read(int.from_bytes(head[16:], "little"))
    if len(picture) != path.stat().st_size:
        return None
    return picture if np.array_equal(np.array(Image.open(io.BytesIO(picture))), pixels) else None
