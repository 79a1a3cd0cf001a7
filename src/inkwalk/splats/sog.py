"""PlayCanvas's SOG, version 2: meta.json and WebP pictures, loose or zipped. Read only."""

import io
import json
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Annotated

import numpy as np
from jaxtyping import Float, UInt8
from PIL import Image
from pydantic import BaseModel, Field, ValidationError

from inkwalk.arrays import Array
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import COEFFICIENTS_BY_DEGREE, DEGREE_0
from inkwalk.splats.rotations import axes_from
from inkwalk.splats.stored import Stored, check_claim, overclaimed, thread_pool, with_largest
from inkwalk.splats.unreadable import UnreadableError, is_plausible

INDEX = "meta.json"
ZIP_MAGIC = b"PK\x03\x04"
CENTROIDS_PER_ROW = 64
Triple = tuple[float, float, float]


class Pictures(BaseModel):
    files: list[str]


class Bounded(Pictures):
    mins: Triple
    maxs: Triple


class Coded(Pictures):
    codebook: list[float | None]
    """Writers leave null where fewer than 256 values occur."""

    def values(self) -> Float[Array, " codes"]:
        return np.array(self.codebook, np.float32)


class Palette(Coded):
    bands: Annotated[int, Field(ge=0, le=3)] = 3


class Meta(BaseModel):
    count: int
    means: Bounded
    scales: Coded
    quats: Pictures
    sh0: Coded
    palette: Annotated[Palette | None, Field(alias="shN")] = None


def decode_loose_sog(index: Path) -> Stored:
    """From the path of its meta.json."""

    def read(name: str) -> bytes:
        if not (index.parent / name).is_file():
            raise _missing(name)
        return (index.parent / name).read_bytes()

    return _decode(index.read_bytes(), read)


def decode_zipped_sog(content: bytes) -> Stored:
    archive = zipfile.ZipFile(io.BytesIO(content))
    # Zipping a folder by hand puts everything a level down.
    members = {_base_name(member.filename): member for member in archive.infolist()}
    if not is_plausible(sum(member.file_size for member in members.values()), len(content)):
        raise UnreadableError("it unpacks to far more than any SOG of its size")

    def read(name: str) -> bytes:
        if name not in members:
            raise _missing(name)
        member = members[name]
        # Only these methods can be stopped at the size that the archive declares.
        plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not plain or member.flag_bits & 1:
            raise UnreadableError("it is zipped with a password or a rare method", "unzip it first")
        with archive.open(member) as file:
            return file.read(member.file_size)

    return _decode(read(INDEX), read)


def _decode(index: bytes, read: Callable[[str], bytes]) -> Stored:
    meta = _parse(index)
    parts = [(meta.means, 2), (meta.quats, 1), (meta.scales, 1), (meta.sh0, 1)]
    coefficients = COEFFICIENTS_BY_DEGREE[meta.palette.bands] if meta.palette else 0
    if meta.palette and coefficients:
        parts.append((meta.palette, 2))
    files = [read(_base_name(part.files[i])) for part, count in parts for i in range(count)]
    file_bytes = len(index) + sum(map(len, files))
    check_claim(meta.count, coefficients, file_bytes)
    with warnings.catch_warnings(action="ignore"):
        pictures = [Image.open(io.BytesIO(file), formats=["WEBP", "PNG"]) for file in files]
    if not is_plausible(sum(4 * p.width * p.height for p in pictures), file_bytes):
        raise UnreadableError("its pictures are far larger than those of any SOG of its size")
    with thread_pool() as pool:
        low, high, quats, scales, base, *rest = pool.map(_pixels, pictures)
    if any(len(pixels) < meta.count for pixels in (low, high, quats, scales, base, *rest[1:])):
        raise overclaimed(meta.count, file_bytes)

    palette, labels = np.empty((1, 0, 3), np.float32), np.zeros(meta.count, np.uint16)
    if meta.palette and coefficients:
        # Early writers did not record the degree, which the picture's width also gives.
        coefficients = pictures[-2].width // CENTROIDS_PER_ROW
        if coefficients not in COEFFICIENTS_BY_DEGREE[1 : meta.palette.bands + 1]:
            raise UnreadableError("its palette of harmonics has the wrong width")
        palette = meta.palette.values()[rest[0][:, :3]].reshape(-1, coefficients, 3)
        labels = rest[1].view("<u2")[:, 0]
    lowest = np.array(meta.means.mins)
    step = (meta.means.maxs - lowest) / 65535
    scale_of, colour_of = np.exp(meta.scales.values()), 0.5 + DEGREE_0 * meta.sh0.values()

    def decode(rows: slice) -> Gaussians:
        logs = lowest + step * (low[rows, :3] + 256.0 * high[rows, :3])
        others = (quats[rows, :3] / np.float32(127.5) - 1) * 0.5**0.5
        return Gaussians(
            np.copysign(np.expm1(np.abs(logs)), logs),
            axes_from(scale_of[scales[rows, :3]], with_largest(others, quats[rows, 3] & 3)),
            colour_of[base[rows, :3]],
            base[rows, 3] / np.float32(255),
            palette.take(labels[rows], axis=0),
        )

    return Stored(meta.count, decode)


def _parse(index: bytes) -> Meta:
    found = json.loads(index)
    if not isinstance(found, dict) or "means" not in found:
        raise UnreadableError(f"it is JSON, but not the {INDEX} of a SOG", "choose a splat file")
    if (version := found.get("version", 1)) != 2:
        raise UnreadableError(f"it is SOG version {version!r}", "export it as version 2, or as PLY")
    try:
        return Meta.model_validate(found)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise UnreadableError(f"{place} is missing or wrong in its {INDEX}") from error


def _base_name(name: str) -> str:
    """So that no name reaches outside the SOG's own folder."""
    return PurePosixPath(name.replace("\\", "/")).name


def _missing(name: str) -> UnreadableError:
    return UnreadableError(f"it has no {name!r}", "keep all the files of a SOG together")


def _pixels(picture: Image.Image) -> UInt8[Array, "pixels 4"]:
    return np.asarray(picture.convert("RGBA")).reshape(-1, 4)
