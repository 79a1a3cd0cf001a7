"""The HTTP API: the shelf, its books' files, and the jobs that change them."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from inkwalk.app.jobs import Jobs
from inkwalk.app.shelf import Shelf
from inkwalk.app.story_watch import pick_up_story
from inkwalk.errors import InkwalkError
from inkwalk.schema import Snapshot
from inkwalk.schema.api import Choices, Cover, Volume
from inkwalk.schema.corrections import Correction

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
async def upload_comic(name: str, request: Request, shelf: TheShelf, jobs: TheJobs) -> Volume:
    """Shelves the comic or picture in the request's body. It becomes a book on `make`."""
    async with uploaded(request, name, near=shelf.root) as path:
        book_id = await run_in_threadpool(shelf.add, path, is_upload=True)
    return jobs.volume(book_id)


@router.get("/{book_id}")
def get_book(book_id: str, jobs: TheJobs) -> Volume:
    return jobs.volume(book_id)


@router.delete("/{book_id}", status_code=204)
def remove_book(book_id: str, shelf: TheShelf, jobs: TheJobs) -> None:
    jobs.cancel(book_id)
    shelf.remove(book_id)


@router.post("/{book_id}/visit")
def visit_book(book_id: str, shelf: TheShelf, jobs: TheJobs) -> Volume:
    """The book, with whatever has been written in its story file since the last visit."""
    pick_up_story(book_id, shelf, jobs)
    return jobs.volume(book_id)


@router.post("/{book_id}/make")
def make_book(book_id: str, choices: Choices, jobs: TheJobs) -> Volume:
    return jobs.volume(book_id, jobs.make(book_id, choices))


@router.post("/{book_id}/corrections")
def correct_page(
    book_id: str, correction: Annotated[Correction, Body(discriminator="kind")], jobs: TheJobs
) -> Volume:
    return jobs.volume(book_id, jobs.correct(book_id, correction))


@router.post("/{book_id}/undo")
def undo_correction(book_id: str, jobs: TheJobs) -> Volume:
    return jobs.volume(book_id, jobs.correct(book_id, None))


@router.post("/{book_id}/endings")
def redraw_ending(book_id: str, snapshot: Snapshot, shelf: TheShelf, jobs: TheJobs) -> Volume:
    if shelf.book(book_id) is None:
        raise InkwalkError("This page is not a book yet. Wait until it has been made.")
    return jobs.volume(book_id, jobs.redraw(book_id, snapshot))


@router.get("/{book_id}/files/{name:path}")
def get_file(book_id: str, name: str, shelf: TheShelf) -> Response:
    return FileResponse(shelf.file(book_id, name), headers=INERT)


@asynccontextmanager
async def uploaded(request: Request, name: str, near: Path | None = None) -> AsyncIterator[Path]:
    """The request's body as a file of that name, alone in a folder that lasts for the block.

    One that is to be kept is written `near` its place, so that it need not be copied there.
    """
    with TemporaryDirectory(prefix=".", dir=near) as folder:
        path = Path(folder) / file_name(name)
        await write_body(request, path)
        yield path


async def write_body(request: Request, path: Path) -> None:
    with path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)


def file_name(given: str, longest: int = LONGEST_NAME) -> str:
    """The uploaded file's name, made safe for any file system; messages and titles quote it."""
    name = Path(re.sub(r'[\x00-\x1f/\\:*?"<>|]', " ", given).strip(". ") or "page")
    suffix = name.suffix[: len(".jpeg")]
    return name.stem[: longest - len(suffix)] + suffix


def _cover(book_id: str, shelf: Shelf, jobs: Jobs) -> Cover:
    job = jobs.latest(book_id)
    try:
        book = shelf.book(book_id)
        title, page_count = shelf.title(book_id, book), shelf.page_count(book_id, book)
    except (InkwalkError, OSError):
        return Cover(id=book_id, title=book_id, state="damaged", endings=0)
    endings = book.endings if book else []
    return Cover(
        id=book_id,
        title=title,
        state="busy" if job and job.active else "ready" if book else "unmade",
        endings=len({(one.page, one.panel, one.name or one.file, one.title) for one in endings}),
        page_count=page_count,
        shipped=shelf.is_shipped(book_id),
        removable=not shelf.is_in_package(book_id),
    )
