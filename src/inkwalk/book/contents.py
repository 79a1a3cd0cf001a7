"""Checks a book's files against its index."""

import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PIL import Image

from inkwalk.book.index import MESH, PICTURE, SPLATS, files_of, pointing_outside
from inkwalk.book.soundness import MAX_PAGE_PIXELS
from inkwalk.errors import InkwalkError
from inkwalk.schema import Book

PICTURE_FORMATS = ["PNG", "WEBP"]  # Pillow hands some others to outside programs.
MOST_ENDING_PIXELS = 1.7 * MAX_PAGE_PIXELS  # It may have a strip added; Pillow refuses more.
SPZ_STARTS = (b"\x1f\x8b", b"NGSP")


def check_links(folder: Path, book: Book) -> None:
    """Each name must be that of a plain file in the folder, or of nothing."""
    for name in {*files_of(book), *book.files}:
        with suppress(OSError):
            mode = (folder / name).lstat().st_mode
            if not stat.S_ISREG(mode) and not _leads_to_a_file_within(folder, name):
                raise pointing_outside(folder, name)


def check_pages(folder: Path, book: Book, indexes: Iterable[int]) -> None:
    """A page that is redrawn must have the size that its reading was made for."""
    for index in indexes:
        page = book.pages[index]
        for name in {page.file, page.printed}:
            # One that is lost or unreadable can be made again from its comic.
            if _picture_size(folder / name) not in (None, page.reading.size):
                raise InkwalkError(
                    f"{folder / name} is not the page that was read; delete it and make the book"
                    " again."
                )


def check_files(folder: Path, book: Book) -> None:
    sources = {name for way in book.adventures for name in way.premise.kept}
    for name in files_of(book):
        if name in sources and not name.endswith(PICTURE + SPLATS + MESH):
            continue
        if not (folder / name).is_file():
            raise InkwalkError(f"{folder} has lost its file {name}; make the book again.")
        if not _is_as_named(folder / name):
            raise InkwalkError(
                f"{name} in {folder} is damaged, or links to a file elsewhere. Get another copy"
                " of the book, or make it again."
            )


def _leads_to_a_file_within(folder: Path, name: str) -> bool:
    path = folder / name
    return path.is_file() and path.resolve().is_relative_to(folder.resolve())


def _picture_size(path: Path) -> tuple[int, int] | None:
    try:
        with Image.open(path, formats=PICTURE_FORMATS) as picture:
            return picture.size
    except Image.DecompressionBombError:
        return (2**31, 2**31)
    except (OSError, ValueError, SyntaxError):
        return None


def _is_as_named(path: Path) -> bool:
    if path.name.endswith(PICTURE):
        size = _picture_size(path)
        return size is not None and size[0] * size[1] <= MOST_ENDING_PIXELS
    if path.name.endswith(MESH):
        return _is_sealed(path)
    with path.open("rb") as file:
        return file.read(4).startswith(SPZ_STARTS) or not path.name.endswith(SPLATS)


def _is_sealed(glb: Path) -> bool:
    from inkwalk.splats.gltf_json import open_glb  # Slow to import, and `load_book` does without.
    from inkwalk.splats.unreadable import DAMAGE, UnreadableError

    with suppress(UnreadableError, *DAMAGE):
        open_glb(glb.read_bytes(), sealed=True)
        return True
    return False
