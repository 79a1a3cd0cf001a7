"""A reader's own copy of a book that came with Inkwalk, whose package is never written to."""

import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from inkwalk.book.store import INDEX, Draft, is_as_written, load_book
from inkwalk.schema import Book
from inkwalk.splats.files import write_whole

EDITION = "edition.txt"
"""In the copy: a digest of the book as it was shipped."""


def copy_shipped(shipped: Path, copy: Path) -> None:
    book = load_book(shipped)
    with TemporaryDirectory(prefix=".", dir=copy.parent) as staging:
        folder = Path(staging) / copy.name
        folder.mkdir()
        for name in [*book.files, INDEX]:
            shutil.copyfile(shipped / name, folder / name)
        (folder / EDITION).write_text(_edition(book))
        folder.rename(copy)


def bring_up_to_date(shipped: Path, copy: Path) -> None:
    """Moves a copy's endings into a newer edition. A copy with other changes stays as it is."""
    new, old = load_book(shipped), load_book(copy)
    edition = (copy / EDITION).read_text()
    is_untouched = edition == _edition(old) and all(
        is_as_written(copy, old, adventure.story) for adventure in old.adventures
    )
    if edition == _edition(new) or not is_untouched:
        return
    for name in new.files:
        write_whole(copy / name, (shipped / name).read_bytes())
    both = new.model_copy(update={"endings": old.endings, "files": old.files | new.files})
    write_whole(copy / INDEX, both.model_dump_json().encode())
    write_whole(copy / EDITION, _edition(new).encode())
    Draft(copy).commit(both)  # Clears away the old edition's files.


def _edition(book: Book) -> str:
    contents = book.model_dump_json(exclude={"endings", "files"}, exclude_defaults=True)
    return hashlib.sha256(contents.encode()).hexdigest()
