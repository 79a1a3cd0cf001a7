"""The HTTP API: the shelf, its books' files, and the jobs that change them."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from inkwalk.app.jobs import Jobs
from inkwalk.app.shelf import Shelf, edition_of
from inkwalk.app.story_watch import pick_up_story
from inkwalk.app.uploads import file_name, uploaded
from inkwalk.book.packed import SUFFIX, pack_book
from inkwalk.book.store import is_book, load_book
from inkwalk.errors import InkwalkError, NewerFormatError
from inkwalk.schema import Snapshot
from inkwalk.schema.api import Choices, Cover, Shelved, Volume
from inkwalk.schema.corrections import Correction

INERT = {"Content-Security-Policy": "sandbox"}  # A stranger's book must not run scripts here.
BYTES = "application/octet-stream"
SHOWN_AS = {".png": "image/png", ".webp": "image/webp", ".json": "application/json"}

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
    jobs.resume()  # A second server on this shelf may have stopped.
    return [_cover(book_id, shelf, jobs) for book_id in shelf.ids()]


@router.post("")
async def upload_comic(name: str, request: Request, shelf: TheShelf, jobs: TheJobs) -> Volume:
    """Shelves the request's body: a packed book, or a comic that becomes a book on `make`."""
    async with uploaded(request, name, near=shelf.root) as path:
        book_id = await run_in_threadpool(shelf.add, path, is_upload=True)
    return await run_in_threadpool(jobs.volume, book_id)


@router.get("/{book_id}")
def get_book(book_id: str, jobs: TheJobs, wait: bool = False) -> Volume:
    """`wait` is for polling. It answers as soon as the job ends, and until then omits the book."""
    volume = jobs.volume(book_id, jobs.latest(book_id, wait))
    if wait and volume.job and volume.job.active:
        volume.book = None
    return volume


@router.delete("/{book_id}", status_code=204)
def remove_book(book_id: str, shelf: TheShelf, jobs: TheJobs) -> None:
    jobs.cancel(book_id)
    shelf.remove(book_id)


@router.delete("/{book_id}/job", status_code=204)
def cancel_job(book_id: str, jobs: TheJobs) -> None:
    """The book stays as it was, or its page stays unread."""
    jobs.cancel(book_id)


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
def redraw_ending(book_id: str, snapshot: Snapshot, jobs: TheJobs) -> Volume:
    return jobs.volume(book_id, jobs.redraw(book_id, snapshot))


@router.get("/{book_id}/files/{name:path}")
def get_file(book_id: str, name: str, shelf: TheShelf) -> Response:
    return inert_file(shelf.file(book_id, name))


@router.get("/{book_id}/book" + SUFFIX)
def download_book(book_id: str, shelf: TheShelf) -> Response:
    if (book := shelf.book(book_id)) is None:
        raise InkwalkError("This page is not a book yet. Wait until it has been made.")
    scratch = TemporaryDirectory()
    pack_book(shelf.folder(book_id), file := Path(scratch.name, "book"))
    name, clear_away = file_name(book.title + SUFFIX), BackgroundTask(scratch.cleanup)
    return FileResponse(file, 200, INERT, BYTES, clear_away, name)


def inert_file(path: Path) -> Response:
    """Whatever its name, a browser takes it for a picture or for data."""
    return FileResponse(path, headers=INERT, media_type=SHOWN_AS.get(path.suffix, BYTES))


def state_of_fault(fault: Exception) -> Shelved:
    return "newer" if isinstance(fault, NewerFormatError) else "damaged"


def _cover(book_id: str, shelf: Shelf, jobs: Jobs) -> Cover:
    job, folder = jobs.latest(book_id), shelf.folder(book_id)
    try:
        is_made = is_book(folder)
        if is_made:
            title, page_count, endings = _printed_on_cover(folder, edition_of(folder))
        else:
            title, page_count = shelf.title(book_id, None), shelf.page_count(book_id, None)
    except (InkwalkError, OSError) as fault:
        state = state_of_fault(fault)
        return Cover(id=book_id, title=book_id, state=state, endings=0, removable=state != "newer")
    if job and job.progress:
        job.progress = job.progress.model_copy(update={"reading": None})
    return Cover(
        id=book_id,
        title=title,
        state="busy" if job and job.active else "ready" if is_made else "unmade",
        endings=endings if is_made else 0,
        page_count=page_count,
        shipped=shelf.is_shipped(book_id),
        removable=not shelf.is_in_package(book_id),
        job=job,
    )


@lru_cache(maxsize=10_000)
def _printed_on_cover(folder: Path, _edition: object) -> tuple[str, int, int]:
    """The title, and how many pages and different endings there are."""
    book = load_book(folder)
    endings = {(one.page, one.panel, one.name or one.file, one.title) for one in book.endings}
    return book.title, book.page_count, len(endings)
