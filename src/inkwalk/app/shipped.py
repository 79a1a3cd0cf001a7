"""A reader's own copy of a book that came with Inkwalk, whose package is never written to."""

import hashlib
from pathlib import Path

from inkwalk.book.packed import copy_book
from inkwalk.book.store import INDEX, Draft, changing, is_as_written, is_book, load_book
from inkwalk.disk import put_in_place, staging, write_whole
from inkwalk.schema import Book

EDITION = "edition.txt"
"""In the copy: a digest of the book as it was shipped."""
READERS_OWN = {"endings", "credits"}


def copy_shipped(shipped: Path, copy: Path) -> None:
    with changing(copy):
        if is_book(copy):
            return
        with staging(copy.parent) as folder:
            copy_book(shipped, folder)
            (folder / EDITION).write_text(_edition(load_book(shipped)))
            put_in_place(folder, copy)


def bring_up_to_date(shipped: Path, copy: Path) -> None:
    """Moves a copy's endings into a newer edition. A copy with other changes stays as it is."""
    edition, new = (copy / EDITION).read_text(), load_book(shipped)
    if edition == _edition(new):
        return
    with changing(copy, patience=0):
        old = load_book(copy)
        # It is the new edition already where this was cut short before.
        if _edition(old) not in (edition, _edition(new)) or not all(
            is_as_written(copy, old, adventure.story) for adventure in old.adventures
        ):
            return
        for name in new.files:
            write_whole(copy / name, (shipped / name).read_bytes())
        own = {field: value for field, value in old if field in READERS_OWN and value}
        both = new.model_copy(update=own | {"files": old.files | new.files})
        write_whole(copy / INDEX, both.model_dump_json().encode())
        Draft(copy).commit(both)  # Clears away the old edition's files.
        write_whole(copy / EDITION, _edition(new).encode())


def _edition(book: Book) -> str:
    contents = book.model_dump_json(exclude={*READERS_OWN, "files"}, exclude_defaults=True)
    return hashlib.sha256(contents.encode()).hexdigest()
