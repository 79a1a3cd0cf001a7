"""Reads posed pictures from a NeRF, nerfstudio or COLMAP folder."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from inkwalk.arrays import Array, Rgba, Transform
from inkwalk.errors import InkwalkError
from inkwalk.fit import colmap, transforms
from inkwalk.fit.finder import is_picture, require_files
from inkwalk.fit.lens import Lens, pinhole_within, source_pixels
from inkwalk.fit.pictures import read_header, read_picture, resample
from inkwalk.fit.survey import Shot
from inkwalk.fit.upright import world_from_source
from inkwalk.fit.views import View, Views
from inkwalk.splats import Camera
from inkwalk.splats.unreadable import LARGEST

MAX_SIDE = 1600
"""As in other trainers: poses are seldom exact enough for more pixels to add detail."""

MAX_BYTES = 600_000_000
"""For all the pictures together, which leaves a laptop room to train."""

ROUNDING = 1.5
"""Pixels by which a side of a smaller copy may miss its share of the stated size."""

MAX_DECODERS = 4
"""Each holds a whole picture at its full size."""


def load_views(path: Path | str) -> Views:
    """From a folder or a JSON file. With no stated split, every frame is for training."""
    path = Path(path)
    with _reading(path):
        source = _camera_source(path)
        survey = (
            colmap.read_survey(path, source) if source.is_dir() else transforms.read_survey(source)
        )
        if not survey.train:
            raise InkwalkError(
                f"Every frame of {path} is a test frame, and those are never trained on. "
                "Leave some out of the test split."
                if survey.test
                else f"{path} has no frames to train on. Export the cameras again."
            )
        shots = survey.train + survey.test
        require_files(
            [shot.picture for shot in shots] + [shot.mask for shot in shots if shot.mask],
            f"Restore them, or take their frames out of {source}",
        )
    headers = [read_header(shot.picture) for shot in shots]
    shots = _fitted_to(shots, [header.size for header in headers])
    count = len(survey.train)
    world_from = np.eye(4)
    world_from[:3, :3] = rotation = world_from_source(
        np.array([shot.source_from_camera for shot in survey.train]),
        np.array([header.quarter_turns for header in headers[:count]]),
        survey.claims_z_up,
    )
    views = _develop(shots, _names(survey.train) + _names(survey.test), world_from)
    finite = (np.abs(np.hstack([survey.points.positions, survey.points.colours])) < LARGEST).all(
        axis=1
    )
    return Views(
        views[:count],
        views[count:],
        (survey.points.positions[finite] @ rotation.T).astype(np.float32),
        survey.points.colours[finite].clip(0, 1).astype(np.float32),
        rotation,
    )


def load_cameras(path: Path | str) -> list[tuple[str, Camera]]:
    """Every frame of a JSON file, or of a folder's main one, in the source's own frame.

    Cameras keep their stated size and principal point, and lose any distortion. Names are
    distinct, and fit to be file names.
    """
    path = Path(path)
    with _reading(path):
        source = _camera_source(path)
        shots = (
            colmap.read_shots(path, source) if source.is_dir() else transforms.read_shots(source)
        )
    if not shots:
        raise InkwalkError(f"{path} has no frames. Export the cameras again.")
    cameras = [shot.lens.camera(shot.source_from_camera) for shot in shots]
    return list(zip(_names(shots), cameras, strict=True))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except ValueError as error:
        raise InkwalkError(
            f"The cameras in {path} name a file that no system could hold. Export them again."
        ) from error
    except OSError as error:
        raise InkwalkError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path and its permissions."
        ) from error


def _camera_source(path: Path) -> Path:
    """A JSON file, or the folder of a COLMAP model."""
    if not path.exists():
        raise InkwalkError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        source = transforms.find_file(path) or colmap.find_model(path)
    else:
        source = path if path.suffix.lower() == ".json" else None
    if not source:
        raise InkwalkError(
            f"Found no cameras in {path}. Name a folder that holds transforms.json, "
            "transforms_train.json or COLMAP's sparse/0; plain photos need COLMAP first."
        )
    return source


def _names(shots: list[Shot]) -> list[str]:
    """Each picture's name without its suffix; with its folder's, then a number, if shared."""
    stems = [s.picture.stem if is_picture(s.picture) else s.picture.name for s in shots]
    uses, copies = Counter(stems), Counter[str]()
    names: dict[str, str] = {}
    for shot, stem in zip(shots, stems, strict=True):
        name = base = stem if uses[stem] == 1 else f"{shot.picture.parent.name}_{stem}"
        while name.casefold() in names:
            copies[base] += 1
            name = f"{base}_{copies[base] + 1}"
        names[name.casefold()] = name
    return list(names.values())


def _fitted_to(shots: list[Shot], sizes: list[tuple[int, int]]) -> list[Shot]:
    """With lenses for the pictures as found, which may all be smaller by one factor."""
    factors = sorted(max(size) / max(s.lens.size) for s, size in zip(shots, sizes, strict=True))
    factor = min(1.0, factors[len(factors) // 2])
    for shot, size in zip(shots, sizes, strict=True):
        expected = np.multiply(shot.lens.size, factor)
        if np.abs(expected - size).max() > (ROUNDING if factor < 1 else 0):
            turned = np.abs(expected[::-1] - size).max() <= ROUNDING
            raise InkwalkError(
                f"{shot.picture} is {size[0]} x {size[1]} pixels, but its camera's picture size "
                f"is {expected[0]:.0f} x {expected[1]:.0f}. "
                + ("Use the pictures unrotated" if turned else "Use pictures of one size")
                + ", as they were when the cameras were found."
            )
        if shot.mask:
            width, height = read_header(shot.mask).size
            if abs(width * size[1] - height * size[0]) > ROUNDING * max(width, height, *size):
                raise InkwalkError(
                    f"The mask {shot.mask} is {width} x {height} pixels, but its picture is "
                    f"{size[0]} x {size[1]}. Save it at the picture's size."
                )
    return [replace(s, lens=s.lens.stretched(size)) for s, size in zip(shots, sizes, strict=True)]


def _reductions(shots: list[Shot]) -> Array:
    sizes = np.array([pinhole_within(shot.lens).size for shot in shots], np.float64)
    factors: Array = np.minimum(1, MAX_SIDE / sizes.max(axis=1))
    bytes_per_pixel = np.array([5 if shot.mask else 4 for shot in shots])
    needed = (sizes.prod(axis=1) * factors**2 * bytes_per_pixel).sum()
    return np.asarray(factors * min(1, math.sqrt(MAX_BYTES / needed)))


def _develop(shots: list[Shot], names: list[str], world_from: Transform) -> list[View]:
    sources: Callable[[Lens], tuple[Array, Array]] = lru_cache(MAX_DECODERS)(source_pixels)

    def develop(shot: Shot, name: str, factor: float) -> View:
        lens = shot.lens.reduced(factor)
        across, down = np.divide(lens.size, shot.lens.size) / factor

        def read(path: Path) -> Rgba:
            picture = read_picture(path, lens.size, (across, down))
            return picture if lens.is_pinhole else resample(picture, *sources(lens))

        camera = pinhole_within(lens).camera(world_from @ shot.source_from_camera)
        if not shot.mask:
            return View(name, camera, read(shot.picture))
        # Black is ignored, whether the rest is saved as 1 or as 255.
        levels = read(shot.mask)[..., 0]
        return View(name, camera, read(shot.picture), levels <= levels.max() // 2)

    with ThreadPoolExecutor(min(MAX_DECODERS, os.cpu_count() or 1)) as pool:
        return list(pool.map(develop, shots, names, _reductions(shots).tolist()))
