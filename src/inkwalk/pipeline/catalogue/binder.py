"""Binds pages that were made apart into their book."""

from pathlib import Path

from inkwalk.book.store import Draft, book_to_replace, changing
from inkwalk.pipeline.catalogue.loose import MadePage
from inkwalk.schema import Book


def bind_in(folder: Path, made: list[MadePage], opens_at_first: bool) -> None:
    """`opens_at_first` makes the earliest page the book's way in, whichever was finished first."""
    draft = Draft(folder)
    with changing(folder):
        book = book_to_replace(folder)
        for one in made:
            alone = _added(one, draft)
            book = _joined(book, alone, opens_at_first) if book else alone
        if book:
            draft.commit(book)


def _added(made: MadePage, draft: Draft) -> Book:
    """A file gets another name where the folder has an edited one of its own name."""
    index = made.book.model_dump_json()
    for name, content in made.files.items():
        kind = name.rpartition("-")[0]
        index = index.replace(f'"{name}"', f'"{draft.add(kind, Path(name).suffix, content)}"')
    return Book.model_validate_json(index)


def _joined(book: Book, alone: Book, opens_at_first: bool) -> Book:
    [page] = alone.pages
    if any(held.number == page.number for held in book.pages):
        return book  # Another process made it in the meantime.
    pages = [*book.pages, page]
    current, new = book.adventure, alone.adventure.model_copy(update={"page": len(book.pages)})
    notes = book.notes
    if opens_at_first and page.number < pages[current.page].number:
        current, new, notes = new, current, alone.notes
    others = sorted([*book.other_adventures, new], key=lambda way: pages[way.page].number)
    return book.model_copy(
        update={"pages": pages, "adventure": current, "other_adventures": others, "notes": notes}
    )
