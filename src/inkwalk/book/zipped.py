"""Opens a book that is packed as one file: a zip of its `book.json` and the files that it names."""

import errno
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inkwalk.book.index import INDEX, MAX_INDEX_MB, files_of, parse_index
from inkwalk.errors import InkwalkError
from inkwalk.schema import Book

SUFFIX = ".inkwalk"
MAX_UNPACKED_GB = 8
MOST_SWELLING = 20  # A book's files are packed already, and hardly shrink by half.
SMALL = 2**24  # Bytes that anything may unpack to.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # The others unpack without bound.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


def is_packed(path: Path) -> bool:
    """By its name, or by its content where it has been renamed."""
    if not path.is_file():
        return False
    if path.suffix.lower() == SUFFIX:
        return True
    with path.open("rb") as file:
        head = file.read(512)
    name = INDEX.encode()
    if head[:4] != b"PK\3\4" or head[30 : 30 + len(name)] != name:
        return False
    # Some comic archives have a book.json of their own.
    with suppress(OSError, *DAMAGE), zipfile.ZipFile(path) as archive:
        if archive.getinfo(INDEX).compress_type in METHODS:
            with archive.open(INDEX) as index:
                return b'"format_version"' in index.read(100)
    return False


@contextmanager
def packed_book(file: Path) -> Iterator[tuple[zipfile.ZipFile, Book]]:
    """The open archive, within its limits, and its index. Damage met in the block is explained."""
    damaged = InkwalkError(f"{file} is cut short or damaged, or is not a book; get another copy.")
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if any(member.compress_type not in METHODS for member in members):
                raise damaged
            size = sum(member.file_size for member in members)
            if size > min(MAX_UNPACKED_GB * 2**30, SMALL + MOST_SWELLING * file.stat().st_size):
                raise InkwalkError(
                    f"{file} would unpack to {size / 2**20:,.0f} MB, which no book of its size"
                    " does; ask its maker for another copy."
                )
            with archive.open(INDEX) as index:
                book = parse_index(index.read(MAX_INDEX_MB * 2**20 + 1), file)
            sources = {name for way in book.adventures for name in way.premise.kept}
            if not set(files_of(book)) - sources <= set(archive.namelist()):
                raise damaged
            yield archive, book
    except DAMAGE as error:
        raise damaged from error
    except OSError as error:
        if error.errno == errno.EINVAL:  # An offset that lies before the start of the file.
            raise damaged from error
        raise
