"""A request's body as a file on the disk."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import Request

from inkwalk.book.packed import SUFFIX
from inkwalk.disk import staging

LONGEST_NAME = 60  # Characters; at four bytes each they still fit in a file's name.


@asynccontextmanager
async def uploaded(request: Request, name: str, near: Path | None = None) -> AsyncIterator[Path]:
    """The request's body as a file of that name, alone in a folder that lasts for the block.

    One that is to be kept is written `near` its place, so that it need not be copied there.
    """
    with staging(near) if near else TemporaryDirectory() as folder:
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
    suffix = name.suffix[: len(SUFFIX)]
    return name.stem[: longest - len(suffix)] + suffix
