"""Opening a comic by its content, and handing out its pages one at a time."""

import hashlib
import os
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.comic.files import archives
from inkwalk.comic.files.contents import MAX_PAGES, Contents, Decoder, too_many_pages
from inkwalk.comic.files.epub import epub_contents, is_epub
from inkwalk.comic.files.photo import flatten_photo
from inkwalk.comic.files.pictures import natural_order, picture_contents
from inkwalk.comic.load import SIGNATURES, count_pages, decode_page, open_file
from inkwalk.errors import InkwalkError
from inkwalk.schema import Direction, Point

HEAD_BYTES = 1024  # A PDF's signature may lie anywhere in so many.
TAR_SIGNATURE = slice(257, 262)
MAX_TITLE = 200
THUMBNAIL_ASPECT = 3
SAMPLES, SAMPLE_BYTES = 64, 2**18  # A file no longer than these together is hashed whole.
SEVERAL = "This comic"

Source = str | PathLike[str] | Sequence[str | PathLike[str]]

_CURE = "Use a picture, a CBZ, CBR, PDF or EPUB, or a folder of pictures"


@dataclass(frozen=True)
class Page:
    pixels: Rgb
    photo_corners: list[Point] | None
    """Where the page lay in a photograph, clockwise from its top left, if it was straightened."""


class Comic:
    """An open comic. Close it, or use it in a `with` block."""

    def __init__(self, paths: list[Path], contents: Contents, resources: ExitStack) -> None:
        self.path, self._paths = paths[0], paths
        self.page_count = len(contents.pages)
        self.title = " ".join(contents.title.split())[:MAX_TITLE]
        """The one that the file states, or empty."""
        self.direction: Direction | None = contents.direction
        self._name = _name(self.path) if len(paths) == 1 else SEVERAL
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
        digest = hashlib.sha256()
        for path in self._paths:
            if path.is_dir():
                for inner in sorted(member.path for member in archives.list_folder(path)):
                    if os.access(path / inner, os.R_OK):
                        digest.update(os.fsencode(inner) + _sample(path / inner, 3, HEAD_BYTES))
            elif os.access(path, os.R_OK):
                digest.update(_sample(path, SAMPLES, SAMPLE_BYTES))
        return digest.hexdigest()

    def _decode(self, number: int, side: int | None) -> Rgb:
        name, count = self._name, self.page_count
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


def open_comic(source: Source) -> Comic:
    """Lists the pages without decoding any. Several files are the pages of one comic."""
    paths = [Path(source)] if isinstance(source, str | PathLike) else [*map(Path, source)]
    if not paths:
        raise InkwalkError(f"No comic was named. {_CURE}.")
    with ExitStack() as resources:
        several = len(paths) > 1
        contents = _joined(paths, resources) if several else _contents(paths[0], resources)
        if len(contents.pages) > MAX_PAGES:
            raise too_many_pages(_name(paths[0]))
        return Comic(paths, contents, resources.pop_all())


def _joined(paths: list[Path], resources: ExitStack) -> Contents:
    """In the order given, unless that is a shell's, which puts page10 before page2."""
    if len(paths) > MAX_PAGES:
        raise too_many_pages("The list of files")
    names = [str(path) for path in paths]
    if names == sorted(names):
        paths = sorted(paths, key=natural_order)
    parts = []
    for path in paths:
        try:
            parts.append(_contents(path, resources))
        except InkwalkError as error:
            if not os.path.lexists(path):  # A slip of the hand, and not a bad page.
                raise
            parts.append(Contents([partial(_refuse, error)]))
    return Contents(
        [
            partial(_decode_part, page, _name(path))
            for path, part in zip(paths, parts, strict=True)
            for page in part.pages
        ],
        next((part.title for part in parts if part.title), ""),
        next((part.direction for part in parts if part.direction), None),
    )


def _decode_part(page: Decoder, file_name: str, name: str, side: int | None) -> Rgb:
    return page(name.replace(f"of {SEVERAL}", f"({file_name})"), side)


def _refuse(error: InkwalkError, _name: str, _side: int | None) -> Rgb:
    raise error


def _contents(path: Path, resources: ExitStack) -> Contents:
    name = _name(path)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where permission is lacking.
        return _packed(archives.list_folder(path), name)
    file = resources.enter_context(open_file(path))
    head = file.read(HEAD_BYTES)
    if SIGNATURES.match(head):
        with file:  # Not kept open: a comic may be thousands of pictures.
            count = count_pages(file, name, MAX_PAGES + 1)
        return Contents([partial(_decode_frame, path, frame) for frame in range(count)])
    if head.startswith(b"PK"):
        return _packed(archives.list_zip(file, name), name)
    if head.startswith(b"Rar!"):
        return _packed(archives.list_rar(path), name)
    if head[TAR_SIGNATURE] == b"ustar":
        return _packed(archives.list_tar(file, name), name)
    if b"%PDF-" in head:
        from inkwalk.comic.files.pdf import pdf_contents  # Loading PDFium takes a moment.

        return resources.enter_context(pdf_contents(path))
    if head.startswith(b"7z\xbc\xaf"):
        raise InkwalkError(f"{name} is a 7z archive, which cannot be read. Unpack it to a folder.")
    raise InkwalkError(f"{name} is not an image or a comic, or is damaged. {_CURE}.")


def _packed(members: list[archives.Member], name: str) -> Contents:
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
