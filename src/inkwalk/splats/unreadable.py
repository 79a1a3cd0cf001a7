"""What the readers share: how much a file may claim, and how its damage is put into words."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from zipfile import BadZipFile

import numpy as np
from PIL import Image

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError

MOST_GROWTH = 200
"""Memory over file size. Real captures reach about 25, in SOG; decompression bombs, thousands."""
SMALL_BYTES = 64 * 2**20
"""So little memory that any file may ask for it, however well it compresses."""
LARGEST = 1e12
"""Beyond any length in any unit, and the product of three such still fits single precision."""

DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError),
    *(OSError, EOFError, SyntaxError, TokenError, struct.error),
    *(BadZipFile, Image.DecompressionBombError, zlib.error),
)
"""What following a wrong index, length or type through a file can raise."""


class UnreadableError(ValueError):
    """Says what is wrong with a file's content, and what to do about it."""

    def __init__(self, cause: str, cure: str = "copy or export it again") -> None:
        super().__init__(f"{cause}; {cure}")


@contextmanager
def reading(path: Path, otherwise: str) -> Iterator[None]:
    """Makes one line of any damage. `otherwise` follows the path, where no cause is known."""
    try:
        with np.errstate(all="ignore"):
            yield
    except UnreadableError as error:
        raise InkwalkError(f"Cannot read {path}: {error}.") from error
    except DAMAGE as error:
        if isinstance(error, OSError) and error.filename is not None:
            raise InkwalkError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        raise InkwalkError(f"{path} {otherwise}") from error


def is_plausible(unpacked_bytes: int, file_bytes: int) -> bool:
    return unpacked_bytes <= max(SMALL_BYTES, MOST_GROWTH * file_bytes)


def is_sound(values: Array, largest: float = LARGEST) -> bool:
    """Whether no number is NaN, which fails every comparison, or absurdly large."""
    return bool(-largest < float(values.min(initial=0)) <= float(values.max(initial=0)) < largest)


def check_sound(*arrays: Array) -> None:
    if not all(map(is_sound, arrays)):
        raise UnreadableError("it holds a number that is not finite, or is far too large")


def check_indices(indices: Array, count: int, what: str) -> None:
    """Compiled kernels check no bounds, so every index from a file passes here first."""
    if not 0 <= indices.min(initial=0) <= indices.max(initial=0) < count:
        raise UnreadableError(f"{what} does not exist")
