"""Writes that survive a killed process, a power cut, a full disk and a second Inkwalk.

Work is written in a staging folder and renamed into place. Each staging folder has a lock, which
the system frees when its process dies, so the next writer can tell that it is abandoned.
"""

import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from inkwalk.errors import InkwalkError

TRANSIENT = re.compile(r"\.inkwalk-([0-9a-f]{12})(\.lock)?")
"""The names of staging folders and locks."""
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def write_whole(path: Path, content: bytes) -> None:
    """Leaves either the whole new file or what was there before."""
    with explaining(path), staging(path.parent) as folder:
        (folder / "part").write_bytes(content)
        put_in_place(folder / "part", path)


def put_in_place(staged: Path, target: Path) -> None:
    """Renames a file or a folder once all of it is on the disk, and sees the new name there too."""
    for path in [*staged.rglob("*"), staged]:
        sync(path)
    staged.replace(target)
    sync(target.parent)


def sync(path: Path) -> None:
    if os.name == "nt" and path.is_dir():  # Windows cannot open a folder, and journals its names.
        return
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def staging(parent: Path) -> Iterator[Path]:
    """A new hidden folder that lasts for the block. Abandoned ones beside it are cleared away."""
    parent.mkdir(parents=True, exist_ok=True)
    sweep(parent)
    token = new_token()
    with locked(parent, token):
        folder = parent / f".inkwalk-{token}"
        folder.mkdir()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def sweep(parent: Path) -> None:
    """Clears away the staging folders and locks of processes that have died."""
    tokens = {found[1] for path in parent.iterdir() if (found := TRANSIENT.fullmatch(path.name))}
    for token in tokens:
        with suppress(OSError), locked(parent, token, patience=0):  # A Timeout is an OSError.
            shutil.rmtree(parent / f".inkwalk-{token}", ignore_errors=True)


def new_token() -> str:
    return secrets.token_hex(6)


@contextmanager
def locked(folder: Path, token: str, patience: float = -1) -> Iterator[None]:
    """Keeps out whoever else asks for this token. Raises Timeout after `patience` seconds."""
    path = folder / f".inkwalk-{token}.lock"
    with FileLock(path, patience, thread_local=False):
        try:
            yield
        finally:
            # filelock starts again if the file it waited on has gone. Windows deletes it later.
            with suppress(OSError):
                path.unlink()


def is_held(folder: Path, token: str) -> bool:
    with suppress(Timeout), locked(folder, token, patience=0):
        return False
    return True


def explained(error: OSError, path: Path | None = None) -> str:
    """One line for a person. `path` is what was being written, if that is known."""
    cause = error.strerror or error
    if error.errno in NO_ROOM:
        where = f", with no room for {path}" if path else ""
        return f"The disk is full{where}. What was saved is safe; free some space and try again."
    if path:
        return f"Cannot write {path}: {cause}. Check the place."
    return f"Cannot use {error.filename or 'the disk'}: {cause}. Check the path."


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Turns a failure to write `path` into an InkwalkError."""
    try:
        yield
    except OSError as error:
        raise InkwalkError(explained(error, path)) from error
