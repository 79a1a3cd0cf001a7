"""The HTTP API for a comic that comes as many files: several pictures, or a folder."""

import secrets
import shutil
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Request
from fastapi import Path as InPath

from inkwalk.app.guard import MAX_COMIC_BYTES
from inkwalk.app.hero_shelf import NotOnShelfError, changed_at
from inkwalk.app.routes import TheJobs, TheShelf
from inkwalk.app.shelf import Shelf
from inkwalk.app.uploads import file_name, write_body
from inkwalk.book.store import INDEX
from inkwalk.comic.files.archives import STRAY
from inkwalk.comic.files.contents import MAX_FILES, MAX_UNPACKED_GB, too_many_files
from inkwalk.errors import InkwalkError
from inkwalk.schema.api import Parcel, Volume

PREFIX = ".parcel-"
LONGEST_PART = 250  # Bytes. Long names differ at their ends, so as little as possible is cut.
DEEPEST = 12
ABANDONED_SECONDS = 24 * 3600

ParcelId = Annotated[str, InPath(pattern=r"^[0-9a-f]{16}$")]

router = APIRouter(prefix="/api/parcels")
_files: Counter[str] = Counter()
_bytes: Counter[str] = Counter()


@router.post("")
def begin_parcel(name: str, shelf: TheShelf) -> Parcel:
    for old in shelf.root.glob(f"{PREFIX}*"):
        if time.time() - changed_at(old) > ABANDONED_SECONDS:
            shutil.rmtree(old, ignore_errors=True)
    parcel = Parcel(id=secrets.token_hex(8))
    (shelf.root / f"{PREFIX}{parcel.id}" / file_name(name)).mkdir(parents=True)
    return parcel


@router.post("/{parcel_id}/files", status_code=204)
async def add_file(parcel_id: ParcelId, name: str, request: Request, shelf: TheShelf) -> None:
    """`name` is the file's path in the comic's folder."""
    folder = _folder(shelf, parcel_id)
    _files[parcel_id] += 1
    _bytes[parcel_id] += int(request.headers.get("content-length", 0))
    if _files[parcel_id] > MAX_FILES:
        raise too_many_files(folder.name)
    if _bytes[parcel_id] > MAX_COMIC_BYTES:
        raise InkwalkError(
            f"{folder.name} is past the limit of {MAX_UNPACKED_GB} GB. Choose a single book."
        )
    if not STRAY.search(name):
        path = folder.joinpath(*map(_part, name.split("/")[-DEEPEST:]))
        path.parent.mkdir(parents=True, exist_ok=True)
        await write_body(request, path)


@router.post("/{parcel_id}/shelve")
def shelve_parcel(parcel_id: ParcelId, shelf: TheShelf, jobs: TheJobs) -> Volume:
    try:
        return jobs.volume(shelf.add(_book_or_comic(_folder(shelf, parcel_id)), is_upload=True))
    finally:
        drop_parcel(parcel_id, shelf)


@router.delete("/{parcel_id}", status_code=204)
def drop_parcel(parcel_id: ParcelId, shelf: TheShelf) -> None:
    del _files[parcel_id], _bytes[parcel_id]
    shutil.rmtree(shelf.root / f"{PREFIX}{parcel_id}", ignore_errors=True)


def _folder(shelf: Shelf, parcel_id: str) -> Path:
    for folder in shelf.root.glob(f"{PREFIX}{parcel_id}/*"):
        return folder
    raise NotOnShelfError


def _book_or_comic(folder: Path) -> Path:
    """A dropped folder lies inside the parcel's. Some comics have a book.json of their own."""
    for index in [*folder.glob(INDEX), *folder.glob(f"*/{INDEX}")]:
        with index.open("rb") as file:
            if b'"format_version"' in file.read(100):
                return index.parent
        index.unlink()
    return folder


def _part(name: str) -> str:
    safe = file_name(name, LONGEST_PART).encode(errors="replace")
    return safe[-LONGEST_PART:].decode(errors="ignore")
