"""Loads and saves splat files."""

import gzip
import struct
import zlib
from pathlib import Path

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.ply import decode_ply, encode_ply
from inkwalk.splats.spz import decode_spz, encode_spz

ENCODERS = {".ply": encode_ply, ".spz": encode_spz}
DAMAGE = (EOFError, IndexError, KeyError, gzip.BadGzipFile, struct.error, zlib.error)


def load_splats(path: Path) -> Gaussians:
    """Reads a PLY or an SPZ, whatever it is called, leaving out splats that are not finite."""
    content = path.read_bytes()
    try:
        with np.errstate(all="ignore"):
            splats = decode_ply(content) if content.startswith(b"ply") else decode_spz(content)
    except ValueError as error:
        raise InkwalkError(f"Cannot read the splats in {path}: {error}.") from error
    except DAMAGE as error:
        raise InkwalkError(f"{path} is not a whole PLY or SPZ file; save it again.") from error
    finite = np.isfinite(splats.means.sum(1) + splats.axes.sum((1, 2)) + splats.colours.sum(1))
    return splats if finite.all() else splats[finite]


def save_splats(splats: Gaussians, path: Path) -> None:
    """Writes the format that the name ends in."""
    if path.suffix.lower() not in ENCODERS:
        raise InkwalkError(f"Cannot write splats to {path}: end its name in .ply or .spz.")
    path.write_bytes(ENCODERS[path.suffix.lower()](splats))
