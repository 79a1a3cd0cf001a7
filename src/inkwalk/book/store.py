"""Reads and writes a book's folder.

Files are named after their content and never change, so replacing `book.json` switches from one
whole book to the next, and files that are not ours are never touched.
"""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from inkwalk.errors import InkwalkError
from inkwalk.schema import Adventure, Book

INDEX = "book.json"
FORMAT_VERSION: int = Book.model_fields["format_version"].default


def title_of(comic: Path) -> str:
    name = comic.stem.encode(errors="replace").decode()
    return " ".join(word[:1].upper() + word[1:] for word in name.replace("_", " ").split())


def is_book(folder: Path) -> bool:
    return (folder / INDEX).is_file()


def load_book(folder: Path) -> Book:
    if not is_book(folder):
        raise InkwalkError(
            f"{folder} is not a book: it has no {INDEX}. Make one with `inkwalk make`."
        )
    try:
        stored = json.loads((folder / INDEX).read_bytes())
        if stored["format_version"] > FORMAT_VERSION:
            raise InkwalkError(f"{folder} was made by a newer Inkwalk; upgrade to open it.")
        book = Book.model_validate(stored)
    except (ValueError, KeyError, TypeError, ValidationError) as error:
        raise InkwalkError(
            f"{folder / INDEX} is damaged, or is not Inkwalk's; choose another folder."
        ) from error
    for name in [*_files_of(book), *book.files]:
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise InkwalkError(
                f"{folder} points outside itself, at {name}; make the book again in a new folder."
            )
    return book


def book_to_replace(folder: Path) -> Book | None:
    """The book in `folder`, or None if it is free. Refuses a folder that holds anything else."""
    if is_book(folder):
        return load_book(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InkwalkError(f"{folder} exists and is not a book; choose a new or empty folder.")
    ancestor = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (ancestor.is_dir() and os.access(ancestor, os.W_OK)):
        raise InkwalkError(f"Cannot write a book in {ancestor}; choose another place.")
    return None


def is_as_written(folder: Path, book: Book, name: str) -> bool:
    """Whether a file is still there, and no one has edited it."""
    return (folder / name).is_file() and _digest((folder / name).read_bytes()) == book.files.get(
        name
    )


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

    def has(self, *names: str) -> bool:
        """Whether the folder still holds these files."""
        return all((self.folder / name).is_file() for name in names)

    def add(self, kind: str, suffix: str, content: bytes) -> str:
        """Returns the name that the book knows this file by."""
        name = f"{kind}-{_digest(content)[:10]}{suffix}"
        while (self.folder / name).exists() and (self.folder / name).read_bytes() != content:
            name = f"{Path(name).stem}-new{suffix}"
        self._contents[name] = content
        return name

    def commit(self, book: Book) -> Book:
        """Makes `book` the folder's book, and clears away what only the former one used."""
        former = book_to_replace(self.folder)
        digests = (former.files if former else {}) | {
            n: _digest(c) for n, c in self._contents.items()
        }
        book = book.model_copy(
            update={"files": {n: digests[n] for n in _files_of(book) if n in digests}}
        )
        with self._staging() as staging:
            for name, content in self._contents.items():
                (staging / name).write_bytes(content)
            (staging / INDEX).write_text(book.model_dump_json(), encoding="utf-8")
            if not self.folder.exists():
                staging.rename(self.folder)
            else:
                for name in [*self._contents, INDEX]:
                    (staging / name).replace(self.folder / name)
        if former:
            for name in former.files.keys() - book.files.keys():
                if is_as_written(self.folder, former, name):
                    (self.folder / name).unlink()
        return book

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        # An existing folder may be a mount point, or in one that cannot be written to.
        parent = self.folder if self.folder.exists() else self.folder.parent
        staging = parent / f".inkwalk-{secrets.token_hex(6)}"
        staging.mkdir(parents=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _files_of(book: Book) -> list[str]:
    names = [
        *(name for page in book.pages for name in (page.file, page.original)),
        *(name for adventure in book.adventures for name in _files_of_adventure(adventure)),
        *(ending.file for ending in book.endings),
        *(page.file for ending in book.endings for page in ending.more_pages),
    ]
    return [name for name in names if name]


def _files_of_adventure(adventure: Adventure) -> list[str | None]:
    world, figures = adventure.world, [adventure.hero, adventure.own_hero, *adventure.extras]
    return [
        *(figure.file for figure in figures if figure),
        world.splats,
        world.lighter,
        world.collider,
        adventure.story,
        *adventure.between,
        *adventure.premise.kept,
        *(prop.file for prop in adventure.graph.props.values()),
    ]
