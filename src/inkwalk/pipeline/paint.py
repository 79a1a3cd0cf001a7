"""Paints a picture onto a model."""

import math
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from inkwalk.arrays import Rgba
from inkwalk.errors import InkwalkError
from inkwalk.fit.pictures import read_header, read_picture
from inkwalk.pipeline.figures import model_output
from inkwalk.rig.model import Model
from inkwalk.rig.model_file import load_model, save_model
from inkwalk.rig.paint import RIGHT_AND_UP, paint_decal, paint_layout, without_unchanged

SMALLEST_SIDE = 1024
"""A smaller picture is enlarged, so that each piece of the layout has pixels of its own."""
LARGEST_SIDE = 2048
"""Pixels finer than this are far smaller than any splat."""


def paint(
    source: str | PathLike[str],
    picture: str | PathLike[str],
    output: str | PathLike[str],
    *,
    side: str | None = None,
    at: tuple[float, float] | None = None,
    scale: float | None = None,
) -> Model:
    """Writes the model with `picture`, which is in its UV layout, painted on.

    With a `side`, the picture is instead a decal, thrown on what shows from there. At `scale` 1 it
    just fits the model, and `at` places its middle, in shares of the model from the top left.
    """
    path = model_output(output)
    if side is None and (at is not None or scale is not None):
        raise InkwalkError("--at and --scale place a decal, so they need --side too.")
    if side is not None and side.lower() not in RIGHT_AND_UP:
        raise InkwalkError(f"There is no side {side!r}. Choose one of: {', '.join(RIGHT_AND_UP)}.")
    at, scale = at or (0.5, 0.5), 1.0 if scale is None else scale
    if not (0 < scale < math.inf and np.isfinite(at).all()):
        raise InkwalkError("A decal needs a scale above 0 and a finite place.")
    pixels, model = _read(Path(picture)), load_model(Path(source))
    if side is None:
        shell = paint_layout(model.shell, without_unchanged(model.shell, pixels))
    else:
        shell = paint_decal(model.shell, pixels, side.lower(), at, scale)
    if np.array_equal(shell.splats.colours, model.shell.splats.colours):
        raise InkwalkError(f"No paint in {picture} lands on the model. Check where it is opaque.")
    model = replace(model, shell=shell)
    save_model(model, path)
    return model


def _read(path: Path) -> Rgba:
    if not path.is_file():
        raise InkwalkError(f"There is no picture at {path}. Check the path.")
    header = read_header(path)
    zoom = min(max(*header.size, SMALLEST_SIDE), LARGEST_SIDE) / max(header.size)
    width, height = (max(1, round(length * zoom)) for length in header.size)
    pixels = read_picture(path, (width, height), (1, 1))
    return np.ascontiguousarray(np.rot90(pixels, -header.quarter_turns))
