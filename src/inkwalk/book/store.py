"""Reads and writes a book's folder.

Files are named after their content and never change, so replacing `book.json` switches from one
whole book to the next, and files that are not ours are never touched.
"""

import hashlib
import os
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path

from filelock import Timeout

from inkwalk import disk
from inkwalk.book.contents import check_files, check_links, check_pages
from inkwalk.book.index import INDEX, MAX_INDEX_MB, files_of, parse_index, pointing_outside
from inkwalk.book.zipped import is_packed, packed_book
from inkwalk.errors import InkwalkError
from inkwalk.schema import Adventure, Book

__all__ = [
    "INDEX",
    "Draft",
    "authors_files",
    "book_to_replace",
    "changing",
    "files_of",
    "holds_work",
    "is_as_written",
    "is_book",
    "load_book",
    "load_whole",
    "title_of",
]

NAMED_BY_CONTENT = re.compile(r".+-([0-9a-f]{10})\.\w+")

_held: set[tuple[int, Path]] = set()
"""The books that are being changed, each with the thread that holds its lock."""


def title_of(comic: Path) -> str:
    name = comic.stem.encode(errors="replace").decode()
    return " ".join(word[:1].upper() + word[1:] for word in name.replace("_", " ").split())


def is_book(folder: Path) -> bool:
    return (folder / INDEX).is_file()


def load_book(folder: str | PathLike[str]) -> Book:
    """The `book.json` of a book's folder, or of a book that is packed as one file."""
    folder = Path(folder)
    if is_packed(folder):
        with packed_book(folder) as (_, book):
            return book
    if not is_book(folder):
        raise InkwalkError(
            f"{folder} is not a book: it has no {INDEX}. Make one with `inkwalk make`."
        )
    if not (folder / INDEX).resolve().is_relative_to(folder.resolve()):
        raise pointing_outside(folder, INDEX)
    with (folder / INDEX).open("rb") as file:
        size = min(os.fstat(file.fileno()).st_size, MAX_INDEX_MB * 2**20)
        book = parse_index(file.read(size + 1), folder)
    check_links(folder, book)
    check_pages(folder, book, {book.adventure.page, *book.adventure.ending_pages})
    return book


def load_whole(folder: Path) -> Book:
    """For a book that is to change hands: every file must be there, and be what its name says."""
    book = load_book(folder)
    check_pages(folder, book, range(len(book.pages)))
    check_files(folder, book)
    return book


def book_to_replace(folder: Path) -> Book | None:
    """The book in `folder`, or None if it is free. Refuses a folder that holds anything else."""
    if is_book(folder):
        return load_book(folder)
    _check_free(folder)
    return None


@contextmanager
def changing(folder: Path, patience: float = -1) -> Iterator[None]:
    """Keeps every other writer from a book, or from the place of a new one, during the block.

    Read the book within it, so that no change is lost. It nests within one thread. It waits for
    another writer, and gives up only after `patience` seconds, if that is not negative.
    """
    place = folder.resolve()
    holder = (threading.get_ident(), place)
    if holder in _held:
        yield
        return
    if not is_book(folder):
        with suppress(FileNotFoundError):  # Another writer is moving its files.
            _check_free(folder)
    # Beside the book, so that it serves before there is one and leaves the book untouched.
    beside = _nearest(place.parent)
    home = beside if os.access(beside, os.W_OK) else place
    with ExitStack() as held:
        with disk.explaining(folder):
            try:
                held.enter_context(disk.locked(home, _digest(bytes(place))[:12], patience))
            except Timeout:
                raise InkwalkError(
                    "Another Inkwalk is changing this book. Try again when it is done."
                ) from None
        _held.add(holder)
        held.callback(_held.discard, holder)
        yield


def is_as_written(folder: Path, book: Book, name: str) -> bool:
    """Whether a file is still there, and no one has edited it."""
    return (folder / name).is_file() and _file_digest(folder / name) == book.files.get(name)


def authors_files(folder: Path, book: Book, adventure: Adventure) -> list[str]:
    """Those of a way in that someone wrote or edited, and that Inkwalk could not make again."""
    is_own = adventure.premise.authored or not is_as_written(folder, book, adventure.story)
    names = [*([adventure.story] if is_own else []), *adventure.premise.kept]
    return [name for name in names if (folder / name).is_file()]


def holds_work(folder: Path, book: Book) -> bool:
    """Whether a reader or an author would lose anything if the book were replaced."""
    return bool(book.endings) or any(authors_files(folder, book, way) for way in book.adventures)


class Draft:
    """The new files of a book, held in memory until all of them are ready."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._contents: dict[str, bytes] = {}
        self._was_book = is_book(folder)

    def has(self, *names: str) -> bool:
        """Whether the folder still holds these files."""
        return all((self.folder / name).is_file() for name in names)

    def add(self, kind: str, suffix: str, content: bytes) -> str:
        """Returns the name that the book knows this file by."""
        digest = _digest(content)
        name = f"{kind}-{digest[:10]}{suffix}"
        while os.path.lexists(path := self.folder / name) and _file_digest(path) != digest:
            name = f"{path.stem}-new{suffix}"
        self._contents[name] = content
        return name

    def commit(self, book: Book) -> Book:
        """Makes `book` the folder's book, and clears away what only the former one used."""
        with changing(self.folder), disk.explaining(self.folder):
            former = book_to_replace(self.folder)
            if self._was_book and former is None:
                raise InkwalkError(f"{self.folder} was moved or deleted, so nothing was saved.")
            names = files_of(book)
            new = {name: self._contents[name] for name in names if name in self._contents}
            digests = (former.files if former else {}) | {n: _digest(c) for n, c in new.items()}
            book = book.model_copy(update={"files": {n: digests[n] for n in names if n in digests}})
            index = book.model_dump_json().encode()
            parse_index(index, self.folder)  # What would not open again is never saved.
            self._write(new, index)
            if former:
                for name in former.files.keys() - book.files.keys():
                    if is_as_written(self.folder, former, name):
                        (self.folder / name).unlink()
        return book

    def _write(self, files: dict[str, bytes], index: bytes) -> None:
        is_new = not self.folder.exists()
        # An existing folder may be a mount point, or in one that cannot be written to.
        with disk.staging(self.folder.parent if is_new else self.folder) as staged:
            for name, content in (files | {INDEX: index}).items():
                (staged / name).write_bytes(content)
            if is_new:
                disk.put_in_place(staged, self.folder)
                return
            for name in [*files, INDEX]:
                disk.put_in_place(staged / name, self.folder / name)


def _check_free(folder: Path) -> None:
    if is_packed(folder):
        raise InkwalkError(
            f"{folder} is a packed book, which is only read. `inkwalk play` puts a copy that can"
            " be changed in a folder on the shelf."
        )
    if folder.exists() and not (folder.is_dir() and all(map(_is_leftover, folder.iterdir()))):
        if is_book(folder):  # Another writer has just finished it.
            return
        raise InkwalkError(f"{folder} exists and is not a book; choose a new or empty folder.")
    ancestor = _nearest(folder)
    if not (ancestor.is_dir() and os.access(ancestor, os.W_OK)):
        raise InkwalkError(f"Cannot write a book in {ancestor}; choose another place.")


def _is_leftover(path: Path) -> bool:
    """Whether it is from a first save, into an empty folder, that was cut short."""
    if named := NAMED_BY_CONTENT.fullmatch(path.name):
        return _file_digest(path).startswith(named[1])
    return disk.TRANSIENT.fullmatch(path.name) is not None


def _nearest(path: Path) -> Path:
    return next(place for place in (path, *path.absolute().parents) if place.exists())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _file_digest(path: Path) -> str:
    """Empty for a link, a pipe or whatever else is no plain file."""
    if path.is_symlink() or not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
