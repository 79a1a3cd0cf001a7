"""A catalogue's folder: a book for each comic, and a list of which is which."""

import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from natsort import natsorted
from pydantic import ValidationError

from inkwalk.book.store import book_to_replace, is_book
from inkwalk.comic.files import Comic, open_comic
from inkwalk.comic.files.pictures import BOOK_NAME
from inkwalk.disk import locked, write_whole
from inkwalk.errors import InkwalkError
from inkwalk.schema.catalogue import Catalogue

INDEX, LOCK = "catalogue.json", "00000000ca7a"
LONGEST_NAME = 60
"""In characters, which may take four bytes each of the 255 that a name can have."""


def is_catalogue(folder: Path) -> bool:
    return (folder / INDEX).is_file()


def comics_in(folder: Path) -> list[Path]:
    """The archives and PDFs of a folder that is not itself a comic of loose pages."""
    if not folder.is_dir():
        return []
    with suppress(InkwalkError), open_comic(folder):
        return []
    return natsorted(path for path in folder.rglob("[!.]*") if BOOK_NAME.search(path.name))


class CatalogueFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        if is_book(path):
            raise InkwalkError(f"{path} is one book; choose a folder to hold a book for each.")
        if not is_catalogue(path):
            book_to_replace(path / INDEX)  # Raises if nothing can be written there.
        self._index = self._read()

    def book_of(self, comic: Comic) -> Path:
        """By content, so that a comic may move, and two of one name do not collide."""
        if comic.fingerprint not in self._index.books:
            self.path.mkdir(parents=True, exist_ok=True)
            with locked(self.path, LOCK):
                self._index = self._read()  # Another run may have added to it.
                self._index.books.setdefault(
                    comic.fingerprint, self._free_name(comic.path.resolve())
                )
                write_whole(self.path / INDEX, self._index.model_dump_json(indent=1).encode())
        return self.path / self._index.books[comic.fingerprint]

    def _read(self) -> Catalogue:
        file = self.path / INDEX
        try:
            return Catalogue.model_validate_json(file.read_bytes() if file.exists() else "{}")
        except ValidationError as error:
            raise InkwalkError(
                f"{file} is damaged, or from a newer Inkwalk; choose another folder."
            ) from error

    def _free_name(self, comic: Path) -> str:
        plain = (comic.name if comic.is_dir() else comic.stem).encode(errors="replace").decode()
        stem = re.sub(r"[\\:]", "-", plain)[:LONGEST_NAME].strip(". ") or "book"
        taken = {name.casefold() for name in (INDEX, *self._index.books.values())}
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(n for n in names if n.casefold() not in taken and not (self.path / n).exists())
