"""Loads and saves splat files. In memory, splats are always upright."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.splats import dot_splat, glb, ply, ply_elements, sog, spz, spz_streams
from inkwalk.splats.axes import HALF_TURN_ABOUT_X, world_from_axes
from inkwalk.splats.capture import Capture
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.gltf_json import GLB_MAGIC
from inkwalk.splats.stored import Stored, in_blocks
from inkwalk.splats.unreadable import UnreadableError, is_sound, reading

__all__ = [
    "Capture",
    "InvalidSplatsError",
    "check_format",
    "load_capture",
    "load_splats",
    "losses_in",
    "save_capture",
    "save_splats",
]

UPRIGHT = np.eye(3)
LARGEST = 1e18
"""The square of anything larger is infinite in single precision."""
CLAMP_TOLERANCE = 0.05
"""A colour clamped by less than this looks the same."""


@dataclass(frozen=True)
class Writer:
    encode: Callable[[Gaussians, Array | None], bytes]
    world_from_file: Float[Array, "3 3"]


WRITERS = {
    ".ply": Writer(ply.encode_ply, HALF_TURN_ABOUT_X),
    ".splat": Writer(lambda splats, _: dot_splat.encode_dot_splat(splats), HALF_TURN_ABOUT_X),
    ".spz": Writer(spz.encode_spz, UPRIGHT),
    ".glb": Writer(glb.encode_glb, UPRIGHT),
}


class InvalidSplatsError(InkwalkError):
    """Some of a file's splats are not finite. `rest` holds the others."""

    def __init__(self, path: Path, rest: Capture, total: int) -> None:
        self.rest, self.count = rest, total - len(rest.splats)
        super().__init__(
            f"{path} has NaN or infinite numbers in {self.count:,} of its {total:,} splats;"
            " `inkwalk convert --drop-invalid` makes a copy without them."
        )


def load_capture(path: Path, axes: str | None = None) -> Capture:
    """Reads any splat file, known by its content. `axes` overrides the format's usual way up."""
    given = None if axes is None else world_from_axes(axes)
    with reading(path, "is cut short or damaged; copy or export it again."):
        stored, usual = _open(path)
        splats = stored.turned(usual if given is None else given)

    source = stored.world_from_source
    if given is not None:
        source = given if source is None else given @ usual.T @ source
    valid = _is_finite(splats)
    if not valid.any():
        raise InkwalkError(f"Every splat in {path} has NaN or infinite numbers; train it again.")
    if not valid.all():
        raise InvalidSplatsError(path, Capture(splats[valid], source), len(splats))
    return Capture(splats, source)


def load_splats(path: Path) -> Gaussians:
    return load_capture(path).splats


def save_capture(capture: Capture, path: Path) -> None:
    """Writes the format that the name ends in, the way up that its viewers expect."""
    check_format(path)
    splats, suffix = capture.splats, path.suffix.lower()
    if not len(splats) or not _is_finite(splats).all():
        raise InkwalkError(
            f"Cannot write {path}: there are no splats, or some are NaN or infinite."
        )
    if suffix == ".spz" and (reason := spz.beyond_spz(splats)):
        raise InkwalkError(f"Cannot write {path}: {reason}; write a .ply or a .glb instead.")
    writer = WRITERS[suffix]
    if writer.world_from_file is not UPRIGHT:
        splats = Stored.of(splats).turned(writer.world_from_file.T)
    write_whole(path, writer.encode(splats, capture.world_from_source))


def save_splats(splats: Gaussians, path: Path) -> None:
    save_capture(Capture(splats), path)


def check_format(path: Path) -> None:
    """Raises unless splats can be written under this name."""
    if path.suffix.lower() not in WRITERS or path.name.lower().endswith(".compressed.ply"):
        raise InkwalkError(
            f"Cannot write splats to {path}: end its name in a plain .ply, .splat, .spz or .glb."
        )


def losses_in(capture: Capture, path: Path) -> list[str]:
    """What the format of `path` does not keep, beyond rounding, a sentence each."""
    splats, suffix, losses = capture.splats, path.suffix.lower(), []
    if suffix not in (".splat", ".spz"):
        return []
    reach = spz.COLOUR_REACH if suffix == ".spz" else 0.5
    clamped = (np.abs(splats.colours - 0.5) > reach + CLAMP_TOLERANCE).any(axis=1)
    if suffix == ".spz":
        clamped |= (np.abs(splats.harmonics) > 1 + CLAMP_TOLERANCE).any(axis=(1, 2))
    elif splats.harmonics.any():
        losses.append("A .splat file has no harmonics, so colours no longer change with the view.")
    if suffix == ".splat" and capture.world_from_source is not None:
        losses.append(
            "A .splat file cannot record the frame of its cameras for `render --cameras`."
        )
    if count := np.count_nonzero(clamped):
        losses.append(f"The colours of {count:,} splats were clamped to what {suffix} can hold.")
    return losses


def _open(path: Path) -> tuple[Stored, Float[Array, "3 3"]]:
    """A file's splats, and the rotation that stands its format's usual frame upright."""
    if path.is_dir():
        if not (path / sog.INDEX).is_file():
            raise UnreadableError(f"it is a folder with no {sog.INDEX}", "name a splat file")
        return sog.decode_loose_sog(path / sog.INDEX), HALF_TURN_ABOUT_X
    with path.open("rb") as file:
        start = file.read(64)
    suffix = path.suffix.lower()
    if not start:
        raise UnreadableError("it is empty")
    if ply_elements.START.match(start):
        return ply.decode_ply(path.read_bytes()), HALF_TURN_ABOUT_X
    if start.startswith((spz.MAGIC, spz_streams.GZIP_MAGIC)):
        return spz.decode_spz(path.read_bytes()), UPRIGHT
    if start.startswith(GLB_MAGIC):
        return glb.decode_glb(path.read_bytes()), UPRIGHT
    if start.startswith(sog.ZIP_MAGIC):
        return sog.decode_zipped_sog(path.read_bytes()), HALF_TURN_ABOUT_X
    if start.startswith(b"version https://git-lfs"):
        raise UnreadableError("it is only a Git LFS pointer", "run `git lfs pull`")
    if suffix == ".json":
        return sog.decode_loose_sog(path), HALF_TURN_ABOUT_X
    if suffix == ".splat":
        return dot_splat.decode_dot_splat(path.read_bytes()), HALF_TURN_ABOUT_X
    raise UnreadableError("it is not PLY, .splat, SPZ, SOG or GLB", "export it as one of those")


def _is_finite(splats: Gaussians) -> Bool[Array, " splats"]:
    valid = np.ones(len(splats), bool)

    def check(rows: slice) -> None:
        for part in fields(splats):
            values = getattr(splats, part.name)[rows]
            if not is_sound(values, LARGEST):
                valid[rows] &= (np.abs(values) < LARGEST).reshape(len(values), -1).all(axis=1)

    in_blocks(check, len(splats))
    return valid
