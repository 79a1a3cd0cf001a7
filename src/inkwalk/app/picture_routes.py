"""The HTTP API for pictures of a book: its pages, their thumbnails, its cover and its world."""

import io
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from fastapi import APIRouter, Response
from PIL import Image, ImageOps
from pydantic import NonNegativeInt

from inkwalk.app.routes import TheJobs, TheShelf, inert_file
from inkwalk.app.shelf import Shelf
from inkwalk.errors import InkwalkError
from inkwalk.schema import Book

COVER_SIZE = (360, 480)  # Twice the size it is shown at.
TALLEST = 3  # A long strip's thumbnail shows its top, this many times as tall as wide.
COVER_TRIES = 4  # A comic's first pages may be blank.

router = APIRouter(prefix="/api/books/{book_id}")


@router.get("/page")
def get_open_page(book_id: str, shelf: TheShelf, jobs: TheJobs) -> Response:
    return get_page(book_id, jobs.volume(book_id).page or 0, shelf)


@router.get("/pages/{number}")
def get_page(book_id: str, number: NonNegativeInt, shelf: TheShelf) -> Response:
    if file := shelf.page_file(book_id, number):
        return inert_file(file)
    encoded = io.BytesIO()
    Image.fromarray(shelf.comics.page(book_id, number)).save(encoded, "PNG", compress_level=1)
    return Response(encoded.getvalue(), media_type="image/png")


@router.get("/pages/{number}/thumbnail")
def get_thumbnail(book_id: str, number: NonNegativeInt, shelf: TheShelf) -> Response:
    return _jpeg(_small(shelf, book_id, number, shelf.page_file(book_id, number), None))


@router.get("/cover")
def get_cover(book_id: str, shelf: TheShelf) -> Response:
    book = shelf.book(book_id)
    if shelf.comics.holds(book_id):
        for number in range(COVER_TRIES):
            with suppress(InkwalkError):
                return _jpeg(_small(shelf, book_id, number, None, 0))
    number = book.pages[book.adventure.page].number if book else 0
    middle = _cover_middle(book) if book else 0
    return _jpeg(_small(shelf, book_id, number, shelf.page_file(book_id, number), middle))


@router.get("/glimpse")
def get_glimpse(book_id: str, shelf: TheShelf, jobs: TheJobs) -> Response:
    """A look into the world of the present way in."""
    from inkwalk.pipeline.glimpse import glimpse

    shelf.book(book_id)  # Refuses what is not on the shelf.
    picture = jobs.call(partial(glimpse, shelf.folder(book_id)))
    return _jpeg(_encoded(Image.fromarray(picture)))


def _cover_middle(book: Book) -> float:
    """A page too wide for its cover is cropped around the played panel, or the hero in it."""
    reading, panel = book.pages[book.adventure.page].reading, book.adventure.panel
    seen = [] if reading.hero is None else reading.characters[reading.hero].appearances
    x, _, width, _ = next((a.box for a in seen if a.panel == panel), reading.panels[panel].box)
    return x + width / 2


@lru_cache(maxsize=1024)
def _small(
    shelf: Shelf, book_id: str, number: int, file: Path | None, middle: float | None
) -> bytes:
    """A thumbnail, or a cover cropped about `middle`. Ids and files are named by their content."""
    if file:
        from inkwalk.pipeline.opened import read_picture

        image = Image.fromarray(read_picture(file.parent, file.name))
    else:
        image = Image.fromarray(shelf.comics.page(book_id, number, max(COVER_SIZE)))
    if middle is None:
        image = image.crop((0, 0, image.width, min(image.height, TALLEST * image.width)))
        image.thumbnail(COVER_SIZE)
        return _encoded(image)
    width = image.height * COVER_SIZE[0] / COVER_SIZE[1]
    across = min(max((middle - width / 2) / max(image.width - width, 1), 0), 1)
    return _encoded(ImageOps.fit(image, COVER_SIZE, centering=(across, 0)))


def _encoded(image: Image.Image) -> bytes:
    encoded = io.BytesIO()
    image.save(encoded, "JPEG", quality=88)
    return encoded.getvalue()


def _jpeg(content: bytes) -> Response:
    return Response(content, media_type="image/jpeg")
