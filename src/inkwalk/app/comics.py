"""The comics of many pages on the shelf. Each is a folder `<id>.comic`, beside its book."""

import os
import shutil
import threading
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from pydantic import ValidationError

from inkwalk.arrays import Rgb
from inkwalk.book.store import is_book
from inkwalk.comic.files import Comic, open_comic
from inkwalk.disk import locked, put_in_place, staging
from inkwalk.errors import InkwalkError
from inkwalk.schema import Model

SUFFIX, INDEX, UPLOAD = ".comic", "comic.json", "upload"


class ShelvedComic(Model):
    title: str
    page_count: int
    source: str
    """Percent-encoded. An upload lies in this folder; what `play` was given stays where it is."""


def read_entry(folder: Path) -> ShelvedComic:
    try:
        return ShelvedComic.model_validate_json((folder / INDEX).read_bytes())
    except ValidationError as error:
        raise InkwalkError("This comic's entry is damaged. Take it off the shelf.") from error


class ComicShelf:
    def __init__(self, folder: Path) -> None:
        self._root = folder
        self._open: Comic | None = None
        self._lock = threading.Lock()

    def index(self, book_id: str) -> Path:
        return self._root / f"{book_id}{SUFFIX}" / INDEX

    def holds(self, book_id: str) -> bool:
        index = self.index(book_id)
        # A stranger's book may pose as an entry, to name a file outside itself.
        return index.is_file() and not index.parent.is_symlink() and not is_book(index.parent)

    def add(self, book_id: str, source: Path, title: str, pages: int, is_upload: bool) -> None:
        """An upload is moved in, and then serves for as long as the book is on the shelf."""
        entry = self.index(book_id).parent
        place = Path(UPLOAD, source.name) if is_upload else source.resolve()
        about = ShelvedComic(title=title, page_count=pages, source=quote(os.fsencode(place)))
        with locked(self._root, book_id), staging(self._root) as folder:
            if self.holds(book_id) and (entry / UPLOAD).exists():
                return
            if is_upload:
                (folder / UPLOAD).mkdir()
                shutil.move(source, folder / UPLOAD)
            (folder / INDEX).write_text(about.model_dump_json(), encoding="utf-8")
            if self.holds(book_id):  # All that it holds is a path.
                shutil.rmtree(entry)
            put_in_place(folder, entry)

    def put_down(self) -> None:
        """Closes the open comic: some systems cannot move a file that is open."""
        with self._lock:
            self._close()

    def about(self, book_id: str) -> ShelvedComic:
        return read_entry(self.index(book_id).parent)

    def source(self, book_id: str) -> Path:
        path = self.index(book_id).parent / os.fsdecode(
            unquote_to_bytes(self.about(book_id).source)
        )
        if not path.exists():
            raise InkwalkError(f"The comic is no longer at {path}. Drop it on the shelf again.")
        return path

    def page(self, book_id: str, number: int, side: int | None = None) -> Rgb:
        """With `side`, a thumbnail. The last comic stays open, so that it is listed only once."""
        source = self.source(book_id)
        with self._lock:
            if self._open is None or self._open.path != source:
                self._close()
                self._open = open_comic(source)
            return self._open.page(number) if side is None else self._open.thumbnail(number, side)

    def _close(self) -> None:
        if self._open is not None:
            self._open.close()
        self._open = None
