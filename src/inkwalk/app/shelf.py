"""The folder that keeps a person's books, and the comics and pages that wait to become books."""

import hashlib
import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo
from platformdirs import user_data_path

from inkwalk import disk
from inkwalk.app import comics
from inkwalk.app.hero_shelf import HeroShelf, NotOnShelfError, changed_at
from inkwalk.app.shipped import bring_up_to_date, copy_shipped
from inkwalk.app.wastebasket import Wastebasket, new_stamp
from inkwalk.arrays import Rgb
from inkwalk.book.packed import copy_book, is_packed
from inkwalk.book.store import INDEX, changing, is_book, load_book, title_of
from inkwalk.comic.files import open_comic
from inkwalk.errors import InkwalkError, NewerFormatError
from inkwalk.schema import Book

WAITING = ".waiting.png"  # Never a name that a person's own picture has: these get deleted.
ID_LENGTH = 12


def default_folder() -> Path:
    return Path(os.environ.get("INKWALK_SHELF") or user_data_path("inkwalk") / "shelf")


def id_of(name: str) -> str:
    """Of the book that a file or folder on the shelf belongs to."""
    return name.removesuffix(WAITING).removesuffix(comics.SUFFIX)


def waiting_title(page: Path) -> str:
    with Image.open(page, formats=["PNG"]) as picture:
        return str(picture.info.get("Title", id_of(page.name)))


def edition_of(folder: Path) -> tuple[int, int, int]:
    """Changes whenever the book does."""
    status = (folder / INDEX).stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


class Shelf:
    """A book is the folder `<id>`. Until it is made, a single page is `<id>.waiting.png`."""

    def __init__(self, folder: Path, shipped: Iterable[Path] = ()) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.root = folder.resolve()
        self.heroes = HeroShelf(self.root)
        self.comics = comics.ComicShelf(self.root)
        self._borrowed: dict[str, Path] = {}
        self._shipped = {book.name: book.resolve() for book in shipped}
        self.wastebasket = Wastebasket(self.root)
        self.returned: dict[str, tuple[str, Path]] = {}
        """Borrowed books that have been taken off the shelf, as the wastebasket lists them."""
        disk.sweep(self.root)
        for book_id, book in self._shipped.items():
            with suppress(InkwalkError, OSError):  # There is no copy, or the shelf lists its fault.
                bring_up_to_date(book, self.root / book_id)

    def ids(self) -> list[str]:
        """The shipped books, and then the most recently changed first."""
        names = {id_of(path.name) for path in self.root.iterdir()}
        own = filter(self.holds, (names | self._borrowed.keys()) - self._shipped.keys())
        return [*self._shipped, *sorted(own, key=lambda name: -changed_at(self._stored(name)))]

    def holds(self, book_id: str) -> bool:
        # A leading dot marks work in progress, and also rules out "..".
        if not re.fullmatch(r"[^./\\\0][^/\\\0]{0,200}", book_id):
            return False
        stored = self._stored(book_id)
        return stored.exists() and not stored.is_symlink()

    def is_shipped(self, book_id: str) -> bool:
        return book_id in self._shipped

    def is_in_package(self, book_id: str) -> bool:
        return self.folder(book_id) == self._shipped.get(book_id)

    def add(self, source: Path, is_upload: bool = False) -> str:
        """Shelves a comic, a page or a copy of a book. The same one always gives the same book."""
        if is_packed(source) or is_book(source):
            return self._add_book(source, is_upload)
        with open_comic(source) as comic:
            title = comic.title or title_of(source.absolute())
            if comic.page_count == 1:
                return self._add_page(comic.page(0), title)
            book_id = comic.fingerprint[:ID_LENGTH]
        self.comics.add(book_id, source, title, comic.page_count, is_upload)
        return book_id

    def borrow(self, folder: Path) -> str:
        """Shelves a book that lives elsewhere, in place, until the server stops."""
        folder = folder.resolve()
        if folder.parent == self.root or folder in self._shipped.values():
            return folder.name
        book_id = _id_for(bytes(folder))
        self._borrowed[book_id] = folder
        return book_id

    def remove(self, book_id: str) -> None:
        """Into the wastebasket. A borrowed book stays where it is; a shipped one starts afresh."""
        self._require(book_id)
        if borrowed := self._borrowed.pop(book_id, None):
            self.returned[new_stamp()] = (book_id, borrowed)
            return
        try:
            self.book(book_id)
        except NewerFormatError:
            raise
        except (InkwalkError, OSError):
            pass  # A damaged one can go.
        self.comics.put_down()
        book, comic = self.root / book_id, self.comics.index(book_id).parent
        parts = {book: is_book(book), comic: self.comics.holds(book_id)}
        self.wastebasket.put([*filter(parts.get, parts), self._waiting_page(book_id)])

    def drop_waiting_page(self, book_id: str) -> None:
        self._waiting_page(book_id).unlink(missing_ok=True)

    def folder(self, book_id: str) -> Path:
        """For reading only."""
        own = self._borrowed.get(book_id, self.root / book_id)
        return own if is_book(own) else self._shipped.get(book_id, own)

    def own_folder(self, book_id: str) -> Path:
        """Where the book may be changed."""
        if self.is_in_package(book_id):
            copy_shipped(self._shipped[book_id], self.root / book_id)
        return self.folder(book_id)

    def book(self, book_id: str) -> Book | None:
        """None while only its comic or its page is here. It is shared, so never change it."""
        self._require(book_id)
        folder = self.folder(book_id)
        return _recent_book(folder, edition_of(folder)) if is_book(folder) else None

    def title(self, book_id: str, book: Book | None) -> str:
        if book:
            return book.title
        if self.comics.holds(book_id):
            return self.comics.about(book_id).title
        return waiting_title(self._waiting_page(book_id))

    def page_count(self, book_id: str, book: Book | None) -> int:
        if book:
            return book.page_count
        return self.comics.about(book_id).page_count if self.comics.holds(book_id) else 1

    def source(self, book_id: str) -> Path | None:
        """What the pages that are not in the book are read from."""
        if self.comics.holds(book_id):
            return self.comics.source(book_id)
        return None if is_book(self.folder(book_id)) else self._waiting_page(book_id)

    def page_file(self, book_id: str, number: int, printed: bool = False) -> Path | None:
        """None for a page that only the comic has. `printed` leaves out any guest."""
        book = self.book(book_id)
        for page in book.pages if book else []:
            if page.number == number:
                return self.file(book_id, page.printed if printed else page.file)
        if self.comics.holds(book_id):
            return None
        if book or number > 0:
            raise InkwalkError(f"This book does not hold page {number + 1}. Drop its comic here.")
        return self._waiting_page(book_id)

    def file(self, book_id: str, name: str) -> Path:
        """A file of a book. No name or link leads out of the book's folder."""
        self._require(book_id)
        folder = self.folder(book_id)
        try:
            path = (folder / name).resolve(strict=True)
        except (OSError, ValueError, RuntimeError) as error:  # Missing, unspellable, or a loop.
            raise NotOnShelfError from error
        if not (path.is_relative_to(folder) and path.is_file()):
            raise NotOnShelfError
        return path

    def _add_page(self, page: Rgb, title: str) -> str:
        """Only the pixels are kept."""
        book_id = _id_for(page.tobytes())
        if not self.holds(book_id):
            info, encoded = PngInfo(), io.BytesIO()
            info.add_itxt("Title", title)
            Image.fromarray(page).save(encoded, "PNG", pnginfo=info, compress_level=1)
            disk.write_whole(self._waiting_page(book_id), encoded.getvalue())
        return book_id

    def _add_book(self, source: Path, is_upload: bool) -> str:
        """One that is here already keeps the endings that it has gained."""
        with disk.staging(self.root) as staged:
            try:
                copy_book(source, staged)
            except InkwalkError as error:
                name = source.name if is_upload else str(source)
                raise InkwalkError(str(error).replace(str(source), name)) from error
            book_id = _id_for(b"".join(map(_hashed, sorted(staged.iterdir()))))
            if not is_book(self.root / book_id):
                with changing(self.root / book_id):
                    if not is_book(self.root / book_id):
                        disk.put_in_place(staged, self.root / book_id)
        return book_id

    def _require(self, book_id: str) -> None:
        if not self.holds(book_id):
            raise NotOnShelfError

    def _stored(self, book_id: str) -> Path:
        if is_book(folder := self.folder(book_id)):
            return folder
        if self.comics.holds(book_id):
            return self.comics.index(book_id)
        return self._waiting_page(book_id)

    def _waiting_page(self, book_id: str) -> Path:
        return self.root / f"{book_id}{WAITING}"


@lru_cache(maxsize=4)
def _recent_book(folder: Path, _edition: object) -> Book:
    return load_book(folder)


def _hashed(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _id_for(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:ID_LENGTH]
