"""A book as one file, which another Inkwalk opens."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from inkwalk import disk
from inkwalk.book.index import INDEX, PICTURE, SPLATS, files_of
from inkwalk.book.store import load_book, load_whole
from inkwalk.book.zipped import SUFFIX, is_packed, packed_book
from inkwalk.errors import InkwalkError

__all__ = ["SUFFIX", "book_folder", "copy_book", "is_packed", "pack_book"]


def pack_book(folder: Path, file: Path) -> None:
    """Only what the book names goes in. The same book always gives the same bytes."""
    book = load_whole(folder)
    if is_packed(file):
        load_book(file)  # Refuses a newer Inkwalk's, and whatever only has the name of a book.
    elif file.exists():
        raise InkwalkError(f"{file} exists and is not a packed book; choose another name.")
    sources = {name for way in book.adventures for name in way.premise.kept}
    names = [name for name in files_of(book) if name not in sources or (folder / name).is_file()]
    with disk.explaining(file), disk.staging(file.parent) as staged:
        with zipfile.ZipFile(staged / "book", "w") as archive:
            # As it was read: the folder's may have been replaced since.
            archive.writestr(zipfile.ZipInfo(INDEX), book.model_dump_json(), zipfile.ZIP_DEFLATED)
            for name in names:
                is_dense = name.endswith(PICTURE + SPLATS)
                method = zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED
                archive.writestr(zipfile.ZipInfo(name), (folder / name).read_bytes(), method)
        disk.put_in_place(staged / "book", file)


def copy_book(source: Path, folder: Path) -> None:
    """Fills an empty folder from a packed book or a book's folder, and checks the result.

    Only plain files are written, under the names that the index gives, so no name or link in an
    archive leads anywhere. The index comes last, so that no story seems to have been edited since.
    """
    if is_packed(source):
        with packed_book(source) as (archive, book):
            held = set(archive.namelist())
            for name in filter(held.__contains__, [*files_of(book), INDEX]):
                with archive.open(name) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    else:
        for name in [*files_of(load_book(source)), INDEX]:
            if (source / name).is_file():
                shutil.copyfile(source / name, folder / name)
    try:
        load_whole(folder)
    except InkwalkError as error:
        raise InkwalkError(str(error).replace(str(folder), str(source))) from error


@contextmanager
def book_folder(book: Path) -> Iterator[Path]:
    """For reading: a book's own folder, or a packed book unpacked while the block lasts."""
    if not is_packed(book):
        yield book
        return
    with TemporaryDirectory(prefix="inkwalk-") as unpacked:
        copy_book(book, Path(unpacked))
        yield Path(unpacked)
