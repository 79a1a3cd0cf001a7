"""Opening a comic by its content, and handing out its pages one at a time."""

import hashlib
import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.comic.files.contents import MAX_PAGES, Contents, too_many_pages
from inkwalk.comic.files.photo import flatten_photo
from inkwalk.comic.load import SIGNATURES, count_pages, decode_page, open_file
from inkwalk.errors import InkwalkError
from inkwalk.schema import Direction, Point
from inkwalk.schema.book import MAX_TITLE

HEAD_BYTES = 1024  # A PDF's signature may lie anywhere in so many.
TAR_SIGNATURE = slice(257, 262)
THUMBNAIL_ASPECT = 3
SAMPLES, SAMPLE_BYTES = 64, 2**18  # A file no longer than these together is hashed whole.

_CURE = "Use a picture, a CBZ, CBR, PDF or EPUB, or a folder of pictures"


@dataclass(frozen=True)
class Page:
    pixels: Rgb
    photo_corners: list[Point] | None
    """Where the page lay in a photograph, clockwise from its top left, if it was straightened."""


class Comic:
    """An open comic. Close it, or use it in a `with` block."""

    def __init__(self, path: Path, contents: Contents, resources: ExitStack) -> None:
        self.path = path
        self.page_count = len(contents.pages)
        self.title = " ".join(contents.title.split())[:MAX_TITLE]
        """The one that the file states, or empty."""
        self.direction: Direction | None = contents.direction
        self._contents, self._resources, self._reading = contents, resources, threading.Lock()

    def page(self, number: int) -> Rgb:
        """Counting from 0. An `InkwalkError` concerns this page alone."""
        return self.load(number).pixels

    def load(self, number: int) -> Page:
        return Page(*flatten_photo(self._decode(number, None)))

    def thumbnail(self, number: int, side: int = 256) -> Rgb:
        """At most `side` pixels each way, and quicker than the page. A strip shows its start."""
        picture = self._decode(number, side)
        longest = THUMBNAIL_ASPECT * min(picture.shape[:2])
        image = Image.fromarray(picture[:longest, :longest])
        image.thumbnail((side, side))
        return np.array(image)

    @cached_property
    def fingerprint(self) -> str:
        """The same for a renamed or moved copy. Large files are sampled."""
        if not self.path.is_dir():
            return hashlib.sha256(_sample(self.path, SAMPLES, SAMPLE_BYTES)).hexdigest()
        from inkwalk.comic.files.archives import list_folder

        digest = hashlib.sha256()
        for path in sorted(member.path for member in list_folder(self.path)):
            if os.access(self.path / path, os.R_OK):
                digest.update(os.fsencode(path) + _sample(self.path / path, 3, HEAD_BYTES))
        return digest.hexdigest()

    def _decode(self, number: int, side: int | None) -> Rgb:
        name, count = _name(self.path), self.page_count
        if not 0 <= number < count:
            choices = f"choose from 1 to {count}" if count > 1 else "it has only one"
            raise InkwalkError(f"{name} has no page {number + 1}; {choices}.")
        with self._reading:
            label = f"Page {number + 1} of {name}" if count > 1 else name
            return self._contents.pages[number](label, side)

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_comic(path: str | PathLike[str]) -> Comic:
    """Lists the pages without decoding any."""
    path = Path(path)
    with ExitStack() as resources:
        contents = _contents(path, resources)
        if len(contents.pages) > MAX_PAGES:
            raise too_many_pages(_name(path))
        return Comic(path, contents, resources.pop_all())


def _contents(path: Path, resources: ExitStack) -> Contents:
    name = _name(path)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where permission is lacking.
        return _packed(path, None, b"")
    file = resources.enter_context(open_file(path))
    head = file.read(HEAD_BYTES)
    if SIGNATURES.match(head):
        with file:
            count = count_pages(file, name, MAX_PAGES + 1)
        return Contents([partial(_decode_frame, path, frame) for frame in range(count)])
    if head.startswith((b"PK", b"Rar!")) or head[TAR_SIGNATURE] == b"ustar":
        return _packed(path, file, head)
    if b"%PDF-" in head:
        from inkwalk.comic.files.pdf import pdf_contents  # Loading PDFium takes a moment.

        return resources.enter_context(pdf_contents(path))
    if head.startswith(b"7z\xbc\xaf"):
        raise InkwalkError(f"{name} is a 7z archive, which cannot be read. Unpack it to a folder.")
    raise InkwalkError(f"{name} is not an image or a comic, or is damaged. {_CURE}.")


def _packed(path: Path, file: BinaryIO | None, head: bytes) -> Contents:
    # A single picture does not wait for these to be imported.
    from inkwalk.comic.files import archives
    from inkwalk.comic.files.epub import epub_contents, is_epub
    from inkwalk.comic.files.pictures import picture_contents

    name = _name(path)
    if file is None:
        members = archives.list_folder(path)
    elif head.startswith(b"Rar!"):
        members = archives.list_rar(path)
    else:
        members = (archives.list_zip if head.startswith(b"PK") else archives.list_tar)(file, name)
    if any(member.path == "book.json" for member in members) and any(
        fnmatch(member.path, "world-*.spz") for member in members
    ):
        raise InkwalkError(f"{name} is a book already, not a comic. Open it with `inkwalk play`.")
    return epub_contents(members, name) if is_epub(members) else picture_contents(members, name)


def _decode_frame(path: Path, frame: int, name: str, side: int | None) -> Rgb:
    with open_file(path) as file:
        return decode_page(file, name, side, frame)


def _name(path: Path) -> str:
    return path.name or path.resolve().name


def _sample(path: Path, count: int, length: int) -> bytes:
    """The size, and evenly spaced stretches that take in both ends."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if size <= count * length:
            return file.read()
        stretches = [str(size).encode()]
        for index in range(count):
            file.seek((size - length) * index // (count - 1))
            stretches.append(file.read(length))
    return b"".join(stretches)
