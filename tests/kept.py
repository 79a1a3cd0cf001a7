"""A small book and hero as format 1 was first released. Never write them again: add new ones."""

import shutil
from pathlib import Path

from inkwalk.book.store import is_as_written, load_whole

KEPT = Path(__file__).parent / "data" / "format-1"
BOOK, HERO_ID = KEPT / "book", "fd4306f40612"


def kept_shelf(folder):
    """A shelf with the book, as `book`, and the hero."""
    return shutil.copytree(KEPT, folder, ignore=shutil.ignore_patterns(".*"))


def whole(folder):
    """The book, once every file but its story has been found as it was written."""
    book = load_whole(folder)
    for name in book.files.keys() - {book.adventure.story}:
        assert is_as_written(folder, book, name), name
    return book


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
