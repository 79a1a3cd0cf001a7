"""The comics of many pages on the shelf. Each is a folder `<id>.comic`, beside its book."""

import os
import shutil
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote_to_bytes

from pydantic import ValidationError

from inkwalk.arrays import Rgb
from inkwalk.comic.files import Comic, open_comic
from inkwalk.errors import InkwalkError
from inkwalk.schema import Model

SUFFIX, INDEX, UPLOAD = ".comic", "comic.json", "upload"


class ShelvedComic(Model):
    title: str
    page_count: int
    source: str
    """Percent-encoded. An upload lies in this folder; what `play` was given stays where it is."""


class ComicShelf:
    def __init__(self, folder: Path) -> None:
        self._root = folder
        self._open: Comic | None = None
        self._lock = threading.Lock()

    def index(self, book_id: str) -> Path:
        return self._root / f"{book_id}{SUFFIX}" / INDEX

    def holds(self, book_id: str) -> bool:
        index = self.index(book_id)
        return index.is_file() and not index.parent.is_symlink()

    def add(self, book_id: str, source: Path, title: str, pages: int, is_upload: bool) -> None:
        """An upload is moved in, and then serves for as long as the book is on the shelf."""
        if self.holds(book_id) and (self.index(book_id).parent / UPLOAD).exists():
            return
        with TemporaryDirectory(prefix=".", dir=self._root) as staging:
            folder = Path(staging) / book_id
            folder.mkdir()
            if is_upload:
                (folder / UPLOAD).mkdir()
                shutil.move(source, folder / UPLOAD)
            place = Path(UPLOAD, source.name) if is_upload else source.resolve()
            about = ShelvedComic(title=title, page_count=pages, source=quote(os.fsencode(place)))
            (folder / INDEX).write_text(about.model_dump_json(), encoding="utf-8")
            self.remove(book_id)
            folder.rename(self.index(book_id).parent)

    def remove(self, book_id: str) -> None:
        with self._lock:
            self._close()
            if self.holds(book_id):
                shutil.rmtree(self.index(book_id).parent)

    def about(self, book_id: str) -> ShelvedComic:
        try:
            return ShelvedComic.model_validate_json(self.index(book_id).read_bytes())
        except ValidationError as error:
            raise InkwalkError("This comic's entry is damaged. Take it off the shelf.") from error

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
