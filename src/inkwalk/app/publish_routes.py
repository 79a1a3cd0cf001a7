"""The Share dialog's API: what would be shared, and a site or an export as one download."""

import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from inkwalk.app.publish_api import export, publish
from inkwalk.app.routes import TheJobs, TheShelf
from inkwalk.app.shelf import Shelf
from inkwalk.app.uploads import file_name
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.sharing.contents import ending_choices, listed_pages
from inkwalk.schema import Book
from inkwalk.schema.site import ShareRequest, Sharing

router = APIRouter(prefix="/api/books/{book_id}/share")


@router.get("")
def get_sharing(book_id: str, shelf: TheShelf) -> Sharing:
    book = _book(shelf, book_id)
    pages, endings = listed_pages(book), ending_choices(book)
    return Sharing(title=book.title, pages=pages, endings=endings, credits=book.credits)


@router.post("/{kind}")
def share(
    book_id: str,
    kind: Literal["site", "inkwalk", "png", "pdf", "cbz"],
    request: ShareRequest,
    shelf: TheShelf,
    jobs: TheJobs,
) -> Response:
    """A site, or several pictures, come as a zip."""
    book = _book(shelf, book_id)
    credits = None if request.credits == book.credits else request.credits
    title = None if request.title in ("", book.title) else request.title
    stem = Path(file_name(f"{title or book.title}.zip")).stem

    def write(scratch: Path) -> Path:
        folder = shelf.folder(book_id) if credits is title is None else shelf.own_folder(book_id)
        if kind == "site":
            publish(folder, scratch / stem, title=title, credits=credits)
            return _zipped(scratch / stem)
        files = export(
            folder,
            scratch / stem / f"{stem}.{kind}",
            ending=None if kind == "inkwalk" else request.ending,
            comic=shelf.source(book_id) if kind in ("pdf", "cbz") else None,
            title=title,
            credits=credits,
        )
        return files[0] if len(files) == 1 else _zipped(scratch / stem)

    return jobs.call(lambda: _download(write))


def _book(shelf: Shelf, book_id: str) -> Book:
    if book := shelf.book(book_id):
        return book
    raise InkwalkError("This page is not a book yet. Wait until it has been made.")


def _download(write: Callable[[Path], Path]) -> Response:
    scratch = Path(mkdtemp(prefix="inkwalk-"))
    try:
        file = write(scratch)
    except BaseException:
        shutil.rmtree(scratch)
        raise
    media_type = "application/zip" if file.suffix == ".zip" else "application/octet-stream"
    tidy = BackgroundTask(shutil.rmtree, scratch)
    return FileResponse(file, filename=file.name, media_type=media_type, background=tidy)


def _zipped(folder: Path) -> Path:
    """With the files at its top, as hosts that take a zip expect. They are compressed already."""
    file = folder.with_name(f"{folder.name}.zip")
    with zipfile.ZipFile(file, "w") as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder))
    return file
