"""Finds the book that is to be shared, and readies it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from inkwalk.book.index import INDEX
from inkwalk.book.packed import copy_book, is_packed
from inkwalk.book.store import Draft, changing, is_as_written, load_book, load_whole
from inkwalk.errors import InkwalkError
from inkwalk.schema import Book
from inkwalk.schema.site import MAX_CREDITS
from inkwalk.showcase import shipped_books


def find_book(book: str | PathLike[str]) -> Path:
    """A book's folder or file, or else the book of that title on the shelf."""
    if Path(book).exists():
        return Path(book)
    from inkwalk.app.shelf import Shelf, default_folder

    shelf, found = Shelf(default_folder(), shipped_books()), []
    for book_id in shelf.ids():
        with suppress(InkwalkError):  # A damaged book has no title.
            if (held := shelf.book(book_id)) and _words(os.fspath(book)) == _words(held.title):
                found.append(shelf.folder(book_id))
    if len(found) > 1:
        choices = ", ".join(map(str, found))
        raise InkwalkError(f"The shelf has several books called {book}; name one of {choices}.")
    if not found:
        raise InkwalkError(
            f"There is no book at {book}, nor one of that title on the shelf; name a book's folder."
        )
    return found[0]


@contextmanager
def readied(source: Path, credits: str | None) -> Iterator[tuple[Path, Book]]:
    """The book with these credits, and with its story as its author last saved it.

    A book that must not or cannot be written to is copied for as long as the block lasts.
    """
    credits = None if credits is None else _plain(credits)
    is_shipped = source.resolve() in [folder.resolve() for folder in shipped_books()]
    is_fixed = is_shipped or not os.access(source, os.W_OK)
    with TemporaryDirectory(prefix="inkwalk-") as scratch:
        folder = source
        if is_packed(source) or (is_fixed and credits is not None):
            copy_book(source, folder := Path(scratch))
        book = load_whole(folder)
        if not is_fixed and _is_story_newer(folder, book):
            from inkwalk.pipeline.story_files import retell

            book = retell(folder)
        if credits not in (None, book.credits):
            with changing(folder):
                credited = load_book(folder).model_copy(update={"credits": credits})
                book = Draft(folder).commit(credited)
        yield folder, book


def _is_story_newer(folder: Path, book: Book) -> bool:
    story = folder / book.adventure.story
    is_edited = story.is_file() and not is_as_written(folder, book, story.name)
    return is_edited and story.stat().st_mtime > (folder / INDEX).stat().st_mtime


def _plain(credits: str) -> str:
    """Without control characters, which XML cannot hold."""
    if len(credits) > MAX_CREDITS:
        raise InkwalkError(f"The credits are over {MAX_CREDITS} characters long; shorten them.")
    lines = credits.expandtabs(1).strip().splitlines()
    return "\n".join(
        "".join(letter for letter in line if unicodedata.category(letter) not in ("Cc", "Cs"))
        for line in lines
    )


def _words(title: str) -> list[str]:
    return re.split(r"[\s_-]+", title.strip().casefold())
