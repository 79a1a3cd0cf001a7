"""The folder that keeps a person's books, and the pages that wait to become books."""

import hashlib
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from PIL.PngImagePlugin import PngInfo
from platformdirs import user_data_path

from inkwalk.app.hero_shelf import HeroShelf, NotOnShelfError
from inkwalk.book.store import is_book, load_book, title_of
from inkwalk.comic.load import load_page
from inkwalk.schema import Book

WAITING = ".waiting.png"  # Never a name that a person's own picture has: these get deleted.


def default_folder() -> Path:
    return Path(os.environ.get("INKWALK_SHELF") or user_data_path("inkwalk") / "shelf")


class Shelf:
    """A book is the folder `<id>`. Until it is made, its page is `<id>.waiting.png`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._root = folder.resolve()
        self._borrowed: dict[str, Path] = {}
        self.heroes = HeroShelf(self._root)

    def ids(self) -> list[str]:
        """Most recently changed first."""
        names = {path.name.removesuffix(WAITING) for path in self._root.iterdir()}
        held = [name for name in names | self._borrowed.keys() if self.holds(name)]
        return sorted(held, key=lambda name: self._stored(name).stat().st_mtime, reverse=True)

    def holds(self, book_id: str) -> bool:
        # A leading dot marks work in progress, and also rules out "..".
        if not re.fullmatch(r"[^./\\\0][^/\\\0]{0,200}", book_id):
            return False
        stored = self._stored(book_id)
        return stored.exists() and not stored.is_symlink()

    def add_page(self, picture: Path) -> str:
        """Shelves a copy of a page. The same pixels always give the same book."""
        page = load_page(picture)
        book_id = _id_for(page.tobytes())
        if not self.holds(book_id):
            info = PngInfo()
            info.add_itxt("Title", title_of(picture))
            with TemporaryDirectory(prefix=".", dir=self._root) as staging:
                copy = Path(staging) / "page.png"
                Image.fromarray(page).save(copy, pnginfo=info, compress_level=1)
                copy.replace(self._waiting_page(book_id))
        return book_id

    def borrow(self, folder: Path) -> str:
        """Shelves a book that lives elsewhere, in place, until the server stops."""
        load_book(folder)
        folder = folder.resolve()
        if folder.parent == self._root:
            return folder.name
        book_id = _id_for(bytes(folder))
        self._borrowed[book_id] = folder
        return book_id

    def remove(self, book_id: str) -> None:
        """Deletes a book. A borrowed one is only taken off the shelf."""
        self._require(book_id)
        if self._borrowed.pop(book_id, None) is None:
            self.drop_waiting_page(book_id)
            if is_book(self.folder(book_id)):
                shutil.rmtree(self.folder(book_id))

    def drop_waiting_page(self, book_id: str) -> None:
        self._waiting_page(book_id).unlink(missing_ok=True)

    def folder(self, book_id: str) -> Path:
        return self._borrowed.get(book_id, self._root / book_id)

    def book(self, book_id: str) -> Book | None:
        """None while only its page is here."""
        self._require(book_id)
        return load_book(self.folder(book_id)) if is_book(self.folder(book_id)) else None

    def title(self, book_id: str) -> str:
        if book := self.book(book_id):
            return book.title
        with Image.open(self._waiting_page(book_id)) as page:
            return str(page.info.get("Title", book_id))

    def page(self, book_id: str) -> Path:
        if book := self.book(book_id):
            return self.file(book_id, book.pages[book.adventure.page].file)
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

    def _require(self, book_id: str) -> None:
        if not self.holds(book_id):
            raise NotOnShelfError

    def _stored(self, book_id: str) -> Path:
        folder = self.folder(book_id)
        return folder if is_book(folder) else self._waiting_page(book_id)

    def _waiting_page(self, book_id: str) -> Path:
        return self._root / f"{book_id}{WAITING}"


def _id_for(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
