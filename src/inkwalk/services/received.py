"""A file that a service sent, put where the readers of files can open it."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from inkwalk.errors import InkwalkError

Read = TypeVar("Read")


def read_received(content: bytes, name: str, read: Callable[[Path], Read]) -> Read:
    """It lies alone in its folder, under a name of ours, so it can refer to no other file."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(content)
        try:
            return read(path)
        except InkwalkError as error:
            if str(path) not in str(error):
                raise
            # The cure is left out: it is for someone who made the file.
            cause = str(error).replace(str(path), f"its {name}").split(";")[0].split(". ")[0]
            raise InkwalkError(cause) from None
