"""The HTTP API for undoing a removal from the shelf."""

from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter

from inkwalk.app import comics, hero_shelf
from inkwalk.app.routes import TheShelf
from inkwalk.app.shelf import WAITING, id_of, waiting_title
from inkwalk.book.store import load_book
from inkwalk.errors import InkwalkError
from inkwalk.schema.api import Removed

NANOSECONDS = 1e9

router = APIRouter(prefix="/api/wastebasket")


@router.get("")
def list_removed(shelf: TheShelf) -> list[Removed]:
    """The latest first."""
    lent = {stamp: {book_id: folder} for stamp, (book_id, folder) in shelf.returned.items()}
    removals = shelf.wastebasket.contents() | lent
    return [_described(stamp, removals[stamp]) for stamp in sorted(removals, key=int, reverse=True)]


@router.post("/{stamp}/restore", status_code=204)
def restore(stamp: str, shelf: TheShelf) -> None:
    if lent := shelf.returned.pop(stamp, None):
        shelf.borrow(lent[1])
    else:
        shelf.wastebasket.restore(stamp, _former_id(shelf.wastebasket.parts(stamp)))


@router.delete("/{stamp}", status_code=204)
def throw_out(stamp: str, shelf: TheShelf) -> None:
    """A book that lives elsewhere is only forgotten."""
    if shelf.returned.pop(stamp, None) is None:
        shelf.wastebasket.throw_out(stamp)


def _former_id(parts: dict[str, Path]) -> str:
    return id_of(min(parts)).removesuffix(hero_shelf.SUFFIX)


def _described(stamp: str, parts: dict[str, Path]) -> Removed:
    former = _former_id(parts)
    hero = parts.get(former + hero_shelf.SUFFIX)
    kind = "hero" if hero else "book" if former in parts else "comic"
    removed = Removed(id=stamp, of=former, kind=kind, title=former, at=int(stamp) / NANOSECONDS)
    with suppress(InkwalkError, OSError):  # What is damaged goes by its id.
        if hero:
            removed.title = hero_shelf.read_project(hero).name or "Your hero"
        elif former in parts:
            removed.title = load_book(parts[former]).title
        elif comic := parts.get(former + comics.SUFFIX):
            removed.title = comics.read_entry(comic).title
        else:
            removed.title = waiting_title(parts[former + WAITING])
    return removed
