"""A catalogue's folder: a book for each comic, and a list of which is which."""

import re
from itertools import count
from pathlib import Path

from pydantic import ValidationError

from inkwalk.book.store import book_to_replace, is_book
from inkwalk.comic.files import Comic
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.schema.catalogue import Catalogue

INDEX = "catalogue.json"
LONGEST_NAME = 60
"""In characters, which may take four bytes each of the 255 that a name can have."""


def is_catalogue(folder: Path) -> bool:
    return (folder / INDEX).is_file()


class CatalogueFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        if is_book(path):
            raise InkwalkError(f"{path} is one book; choose a folder to hold a book for each.")
        if not is_catalogue(path):
            book_to_replace(path / INDEX)  # Raises if nothing can be written there.
        try:
            stored = (path / INDEX).read_bytes() if is_catalogue(path) else "{}"
            self._index = Catalogue.model_validate_json(stored)
        except ValidationError as error:
            raise InkwalkError(
                f"{path / INDEX} is damaged, or from a newer Inkwalk; choose another folder."
            ) from error

    def book_of(self, comic: Comic) -> Path:
        """By content, so that a comic may move, and two of one name do not collide."""
        books = self._index.books
        if comic.fingerprint not in books:
            books[comic.fingerprint] = self._free_name(comic.path.resolve())
            write_whole(self.path / INDEX, self._index.model_dump_json(indent=1).encode())
        return self.path / books[comic.fingerprint]

    def _free_name(self, comic: Path) -> str:
        plain = (comic.name if comic.is_dir() else comic.stem).encode(errors="replace").decode()
        stem = re.sub(r"[\\:]", "-", plain)[:LONGEST_NAME].strip(". ") or "book"
        taken = {name.casefold() for name in (INDEX, *self._index.books.values())}
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(n for n in names if n.casefold() not in taken and not (self.path / n).exists())
