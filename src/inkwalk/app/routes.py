"""The HTTP API: the shelf, its books' files, and the jobs that change them."""

import io
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from PIL import Image, ImageOps

from inkwalk.app.jobs import Jobs
from inkwalk.app.shelf import Shelf
from inkwalk.errors import InkwalkError
from inkwalk.schema import Book, Snapshot
from inkwalk.schema.api import Choices, Cover, Job, Volume

COVER_SIZE = (360, 480)  # Twice the size it is shown at.
LONGEST_NAME = 60  # Characters; at four bytes each they still fit in a file's name.
INERT = {"Content-Security-Policy": "sandbox"}  # A stranger's book must not run scripts here.

router = APIRouter(prefix="/api/books")


def _shelf(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


TheShelf = Annotated[Shelf, Depends(_shelf)]
TheJobs = Annotated[Jobs, Depends(_jobs)]


@router.get("")
def list_books(shelf: TheShelf, jobs: TheJobs) -> list[Cover]:
    return [_cover(book_id, shelf, jobs) for book_id in shelf.ids()]


@router.post("")
async def upload_page(name: str, request: Request, shelf: TheShelf, jobs: TheJobs) -> Volume:
    """Shelves the picture in the request's body. It becomes a book on `make`."""
    async with uploaded(request, name) as picture:
        book_id = await run_in_threadpool(shelf.add_page, picture)
    return get_book(book_id, shelf, jobs)


@router.get("/{book_id}")
def get_book(book_id: str, shelf: TheShelf, jobs: TheJobs) -> Volume:
    return _volume(book_id, shelf, jobs.latest(book_id))


@router.delete("/{book_id}", status_code=204)
def remove_book(book_id: str, shelf: TheShelf, jobs: TheJobs) -> None:
    jobs.cancel(book_id)
    shelf.remove(book_id)


@router.post("/{book_id}/make")
def make_book(book_id: str, choices: Choices, shelf: TheShelf, jobs: TheJobs) -> Volume:
    shelf.book(book_id)  # Refuses what is missing or damaged.
    return _volume(book_id, shelf, jobs.make(book_id, choices))


@router.post("/{book_id}/endings")
def redraw_ending(book_id: str, snapshot: Snapshot, shelf: TheShelf, jobs: TheJobs) -> Volume:
    if shelf.book(book_id) is None:
        raise InkwalkError("This page is not a book yet. Wait until it has been made.")
    return _volume(book_id, shelf, jobs.redraw(book_id, snapshot))


@router.get("/{book_id}/page")
def get_page(book_id: str, shelf: TheShelf) -> Response:
    return FileResponse(shelf.page(book_id), headers=INERT)


@router.get("/{book_id}/cover")
def get_cover(book_id: str, shelf: TheShelf) -> Response:
    book = shelf.book(book_id)
    picture = _cover_picture(shelf.page(book_id), _cover_middle(book) if book else 0)
    return Response(picture, media_type="image/jpeg")


@router.get("/{book_id}/files/{name:path}")
def get_file(book_id: str, name: str, shelf: TheShelf) -> Response:
    return FileResponse(shelf.file(book_id, name), headers=INERT)


@asynccontextmanager
async def uploaded(request: Request, name: str) -> AsyncIterator[Path]:
    """The request's body as a file of that name, alone in a folder that lasts for the block."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / file_name(name)
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        yield path


def _volume(book_id: str, shelf: Shelf, job: Job | None) -> Volume:
    """The book is read after its job, so a job that is done always comes with its result."""
    return Volume(id=book_id, title=shelf.title(book_id), book=shelf.book(book_id), job=job)


def _cover(book_id: str, shelf: Shelf, jobs: Jobs) -> Cover:
    job = jobs.latest(book_id)
    try:
        book = shelf.book(book_id)
        title = book.title if book else shelf.title(book_id)
    except (InkwalkError, OSError):
        return Cover(id=book_id, title=book_id, state="damaged", endings=0)
    return Cover(
        id=book_id,
        title=title,
        state="busy" if job and job.active else "ready" if book else "unmade",
        endings=len(book.endings) if book else 0,
    )


def _cover_middle(book: Book) -> float:
    """A page too wide for its cover is cropped around the played panel, or the hero in it."""
    reading, panel = book.pages[book.adventure.page].reading, book.adventure.panel
    seen = [] if reading.hero is None else reading.characters[reading.hero].appearances
    x, _, width, _ = next((a.box for a in seen if a.panel == panel), reading.panels[panel].box)
    return x + width / 2


@lru_cache(maxsize=256)
def _cover_picture(page: Path, middle: float) -> bytes:
    """Cached by path, as pages are named after their content."""
    encoded = io.BytesIO()
    with Image.open(page) as image:
        width = image.height * COVER_SIZE[0] / COVER_SIZE[1]
        across = min(max((middle - width / 2) / max(image.width - width, 1), 0), 1)
        cover = ImageOps.fit(image.convert("RGB"), COVER_SIZE, centering=(across, 0))
    cover.save(encoded, "JPEG", quality=88)
    return encoded.getvalue()


def file_name(given: str) -> str:
    """The uploaded file's name, made safe for any file system; messages and titles quote it."""
    name = Path(re.sub(r'[\x00-\x1f/\\:*?"<>|]', " ", given).strip(". ") or "page")
    suffix = name.suffix[: len(".jpeg")]
    return name.stem[: LONGEST_NAME - len(suffix)] + suffix
