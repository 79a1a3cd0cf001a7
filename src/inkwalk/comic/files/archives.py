"""The files in a folder, ZIP, RAR or TAR, listed without unpacking any. Nothing is written."""

import lzma
import os
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import rars

from inkwalk.comic.files.contents import (
    MAX_FILES,
    MAX_UNPACKED_GB,
    damaged,
    encrypted,
    too_many_files,
)
from inkwalk.errors import InkwalkError

# Hidden files, and what macOS, Windows and network drives leave behind.
STRAY = re.compile(r"(^|/)(\.[^./]|__MACOSX/|@eaDir/|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
ZIP_TAIL = 66_000  # Bytes from the end within which a ZIP's last records lie.
MAX_INDEX_BYTES = 200 * MAX_FILES
ZIP_ENCRYPTED = 1  # A bit of a member's flags.
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
ZIP_STEP = 4096  # Unpacking so little at a time bounds a member that lies about its size.
RAR_WORKSPACE_BYTES = 2**30
SOLID_READ_AHEAD_BYTES = 2**26

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, tarfile.TarError, rars.Error),
    *(OSError, EOFError, ValueError, NotImplementedError, struct.error),
    MemoryError,  # `tarfile` asks for as much as a header claims.
)


@dataclass(frozen=True)
class Member:
    path: str
    """With forward slashes."""
    size: int
    unpack: Callable[[int], bytes]
    is_slow: bool = False
    """Whether a look at its start means unpacking all that comes before it."""

    def read(self, name: str, most: int | None = None) -> bytes:
        with _explaining(name):
            return self.unpack(self.size if most is None else most)


def list_folder(folder: Path) -> list[Member]:
    def unpack(path: Path, most: int) -> bytes:
        with path.open("rb") as file:
            return file.read(most)

    def walk(prefix: str) -> Iterator[Member]:
        for entry in os.scandir(folder / prefix):
            if entry.is_dir(follow_symlinks=False):
                if not STRAY.search(f"{entry.name}/") and os.access(entry, os.R_OK | os.X_OK):
                    yield from walk(f"{prefix}{entry.name}/")
            elif entry.is_file():
                yield Member(
                    prefix + entry.name, entry.stat().st_size, partial(unpack, Path(entry))
                )

    with _explaining(folder.name):
        return _checked(walk(""), folder.name)


def list_zip(file: BinaryIO, name: str) -> list[Member]:
    def unpack(info: zipfile.ZipInfo, most: int) -> bytes:
        if info.compress_type not in ZIP_METHODS:
            raise InkwalkError(f"{name} has an unusual compression. Pack it as an ordinary ZIP.")
        with archive.open(info) as member:
            steps = iter(partial(member.read, ZIP_STEP), b"")
            return b"".join(islice(steps, most // ZIP_STEP + 1))

    with _explaining(name):
        if _zip_index_bytes(file) > MAX_INDEX_BYTES:
            raise too_many_files(name)
        archive = zipfile.ZipFile(file)
    infos = [info for info in archive.infolist() if info.filename and not info.is_dir()]
    if any(info.flag_bits & ZIP_ENCRYPTED for info in infos):
        raise encrypted(name)
    return _checked(
        (Member(_tidy(i.filename), i.file_size, partial(unpack, i)) for i in infos), name
    )


def list_rar(path: Path) -> list[Member]:
    options = rars.ReadOptions(
        max_header_count=2 * MAX_FILES,
        max_total_output_bytes=MAX_UNPACKED_GB * 2**30,
        max_reader_workspace_bytes=RAR_WORKSPACE_BYTES,
    )
    with _explaining(path.name):
        archive = rars.RarFile(str(path), options=options)
    infos = [info for info in archive.infolist() if not info.is_dir()]
    if archive.needs_password:
        raise encrypted(path.name)
    if any(info.is_split_before or info.is_split_after for info in infos):
        raise InkwalkError(f"{path.name} is one part of a split archive. Unpack it to a folder.")
    is_solid = any(info.is_solid for info in infos)
    ahead: dict[int, bytes] = {}

    def unpack(index: int, _most: int) -> bytes:
        # A solid archive is unpacked from its start each time, so later files are kept in batches.
        if index not in ahead:
            ahead.clear()
            batch = infos[index : index + 1 + (_read_ahead(infos, index) if is_solid else 0)]
            try:
                unpacked = archive.read_many(batch, options=options)
            except rars.Error:  # The damage may lie in a later file.
                unpacked = [archive.read(infos[index], options=options)]
            ahead.update(enumerate(unpacked, index))
        return ahead[index]

    members = (
        Member(_tidy(info.filename), info.file_size, partial(unpack, index), is_solid)
        for index, info in enumerate(infos)
    )
    return _checked(members, path.name)


def list_tar(file: BinaryIO, name: str) -> list[Member]:
    def unpack(info: tarfile.TarInfo, most: int) -> bytes:
        member = archive.extractfile(info)
        return member.read(most) if member else b""

    with _explaining(name):
        file.seek(0)
        archive = tarfile.TarFile(fileobj=file)
        infos = (info for info in archive if info.isfile())
        return _checked((Member(_tidy(i.name), i.size, partial(unpack, i)) for i in infos), name)


def _checked(found: Iterator[Member], name: str) -> list[Member]:
    members = list(islice(found, MAX_FILES + 1))
    if len(members) > MAX_FILES:
        raise too_many_files(name)
    if sum(member.size for member in members) > MAX_UNPACKED_GB * 2**30:
        raise InkwalkError(
            f"{name} is past the limit of {MAX_UNPACKED_GB} GB unpacked. Choose a smaller book."
        )
    return [member for member in members if not STRAY.search(member.path)]


def _tidy(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")


def _read_ahead(infos: list[rars.RarInfo], index: int) -> int:
    """As many files as had to be unpacked to get here, so that the cost at most doubles."""
    room = SOLID_READ_AHEAD_BYTES
    for count, info in enumerate(infos[index + 1 : 2 * index + 1]):
        if (room := room - info.file_size) < 0:
            return count
    return index


def _zip_index_bytes(file: BinaryIO) -> int:
    """The size of the list of files, which `zipfile` would read whole however large."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - ZIP_TAIL))
    tail = file.read()
    size: int = struct.unpack_from("<I", tail, tail.rindex(b"PK\x05\x06") + 12)[0]
    if size == 0xFFFFFFFF:
        size = struct.unpack_from("<Q", tail, tail.rindex(b"PK\x06\x06") + 40)[0]
    return size


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except rars.PasswordRequired as error:
        raise encrypted(name) from error
    except PermissionError as error:
        raise InkwalkError(f"{name} may not be read. Check its permissions.") from error
    except _DAMAGE as error:
        raise damaged(name) from error
