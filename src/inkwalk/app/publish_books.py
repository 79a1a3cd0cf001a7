"""Finds the book that is to be shared, and readies it."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from inkwalk.book.packed import copy_book, is_packed
from inkwalk.book.store import Draft, changing, is_as_written, load_book, load_whole
from inkwalk.errors import InkwalkError
from inkwalk.schema import Book
from inkwalk.schema.book import MAX_TITLE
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
def readied(source: Path, credits: str | None, title: str | None) -> Iterator[tuple[Path, Book]]:
    """The book with these credits and this title, and with its stories as they were last saved.

    A book that must not or cannot be written to is copied for as long as the block lasts.
    """
    typed = {} if credits is None else {"credits": _plain(credits, "credits", MAX_CREDITS)}
    if title := " ".join(_plain(title or "", "title", MAX_TITLE).split()):
        typed["title"] = title
    is_shipped = source.resolve() in [folder.resolve() for folder in shipped_books()]
    is_fixed = is_shipped or not os.access(source, os.W_OK)
    with TemporaryDirectory(prefix="inkwalk-") as scratch:
        folder, book = source, load_book(source)
        edited = [] if is_packed(source) else _edited_ways(source, book)
        if is_packed(source) or (is_fixed and (typed or edited)):
            copy_book(source, folder := Path(scratch))
        book = load_whole(folder)
        for index in edited:
            from inkwalk.pipeline.story_files import retell

            book = retell(folder, index=index)
        if any(getattr(book, field) != text for field, text in typed.items()):
            with changing(folder):
                book = Draft(folder).commit(load_book(folder).model_copy(update=typed))
        yield folder, book


def _edited_ways(folder: Path, book: Book) -> list[int]:
    return [
        index
        for index, way in enumerate(book.adventures)
        if (folder / way.story).is_file() and not is_as_written(folder, book, way.story)
    ]


def _plain(text: str, what: str, longest: int) -> str:
    """Without control characters, which XML cannot hold."""
    if len(text) > longest:
        raise InkwalkError(f"Shorten the {what} to {longest} characters.")
    lines = text.expandtabs(1).strip().splitlines()
    return "\n".join(
        "".join(letter for letter in line if unicodedata.category(letter) not in ("Cc", "Cs"))
        for line in lines
    )


def _words(title: str) -> list[str]:
    return re.split(r"[\s_-]+", title.strip().casefold())
