"""A picture as dabs of paint: large where it is flat, long along lines, small in corners."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, fields, replace

import cv2
import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Mask
from inkwalk.ink.rasters import (
    Picture,
    Plane,
    Points,
    Positions,
    blur,
    box_round,
    lightness,
    resize,
)
from inkwalk.splats import Gaussians, patches
from inkwalk.world.painting.cells import RUN, RUN_MIDDLE, SINGLE, Level, choose, pyramid_of

FINE_SIGMA = 0.58
"""Of a pixel: as sharp as splats can be and still close into a surface."""
COARSE_SIGMA = 0.7
"""Of a block. Gaps between large splats would show, so they overlap more."""
TOLERANCES = 0.022 * 1.2 ** np.arange(24)
"""Colour errors to try in turn until the budget is met. The first is invisible."""

Surface = Callable[[Points, Float[Array, " points"]], Positions]
"""Maps points of a picture, and how many pixels behind it to lie, into the world."""


@dataclass(frozen=True)
class Dabs:
    """Ellipses in a picture's pixels, reaching one standard deviation along and across."""

    centres: Points
    along: Points
    across: Points
    colours: Float[Array, "points 3"]
    cells: Float[Array, " points"]
    """The side of the cell that each was made from."""

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, chosen: Bool[Array, " points"]) -> "Dabs":
        return Dabs(*(getattr(self, part.name).compress(chosen, 0) for part in fields(self)))

    def moved(self, offset: tuple[float, float]) -> "Dabs":
        return replace(self, centres=self.centres + np.array(offset, np.float32))

    def lay(self, surface: Surface, opacities: Array | float = 1.0) -> Gaussians:
        """Larger dabs lie further back, so that they never sort in front of fine lines."""
        behind = (self.cells - 1) * COARSE_SIGMA
        means = surface(self.centres, behind)
        along = surface(self.centres + self.along, behind) - means
        across = surface(self.centres + self.across, behind) - means
        return patches(means, along, across, self.colours, opacities)


def paint(
    picture: Picture, mask: Mask, budget: int, levels: int = 5, care: Plane | float = 1.0
) -> Dabs:
    """Dabs covering `mask`, about `budget` at most. Errors count for more where `care` is high.

    The largest dab spans 2 ** (levels - 1) pixels.
    """
    unit = RUN * 2 ** (levels - 1)
    box = box_round(mask, 4)
    picture, care, mask = picture[box], np.broadcast_to(care, mask.shape)[box], mask[box]
    margin = (0, -mask.shape[0] % unit, 0, -mask.shape[1] % unit)
    picture, care = (
        cv2.copyMakeBorder(part.astype(np.float32, copy=False), *margin, cv2.BORDER_REPLICATE)
        for part in (picture, care)
    )
    cover = cv2.copyMakeBorder(mask.astype(np.float32), *margin, cv2.BORDER_CONSTANT)
    pyramid = pyramid_of(picture, cover, care, levels)

    def fits(tolerance: float) -> bool:
        return choose(pyramid, tolerance)[0] <= budget

    step = 0 if fits(TOLERANCES[0]) else bisect_left(TOLERANCES[:-1], True, 1, key=fits)
    parts = list(map(_dabs, pyramid, choose(pyramid, TOLERANCES[step])[1]))[::-1]
    dabs = Dabs(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Dabs)))
    return dabs.moved((box[1].start, box[0].start))


def care_for(picture: Picture) -> Plane:
    """A faint line shows on a plain fill, and is lost among strong ones."""
    grey = lightness(picture)
    contrast = np.sqrt((blur(np.square(grey), 4) - np.square(blur(grey, 4))).clip(0))
    return np.asarray(np.sqrt(0.05 / (contrast + 0.02)))


def paint_halved(picture: Picture, mask: Mask, budget: int) -> Dabs:
    """Like `paint`, for what is seldom seen: the smallest dabs span two pixels."""
    half = (max(1, mask.shape[1] // 2), max(1, mask.shape[0] // 2))
    even = np.s_[: 2 * half[1], : 2 * half[0]]
    dabs = paint(resize(picture[even], half), resize(mask[even], half) > 0.9, budget, levels=3)
    return Dabs(2 * dabs.centres, 2 * dabs.along, 2 * dabs.across, dabs.colours, 2 * dabs.cells - 1)


def wash(picture: Picture, mask: Mask, cell: int) -> Dabs:
    """Even, blurred dabs over the cells that lie wholly in `mask`: a backing for finer ones."""
    size = (max(1, mask.shape[1] // cell), max(1, mask.shape[0] // cell))
    rows, columns = np.nonzero(resize(mask, size) > 0.99)
    pitch = np.array(mask.shape[::-1], np.float32) / size
    along, across = (np.tile(axis, (len(rows), 1)) for axis in np.diag(pitch * COARSE_SIGMA))
    centres = (np.column_stack([columns, rows]) + 0.5) * pitch
    colours = resize(picture, size)[rows, columns]
    return Dabs(centres, along, across, colours, np.full(len(rows), 2.5 * cell))


def _dabs(level: Level, fates: Array) -> Dabs:
    at = np.flatnonzero(fates >= SINGLE)
    long = fates.take(at) == RUN_MIDDLE
    heading = 0.5 * np.arctan2(level.skew.take(at), level.lean.take(at)) + np.float32(np.pi / 2)
    x, y = np.cos(heading), np.sin(heading)
    sigma = level.cell * (FINE_SIGMA if level.cell <= 2 else COARSE_SIGMA)
    # Slanting runs are further apart along their line, and closer together across it.
    slant = np.maximum(np.abs(x), np.abs(y))
    length = sigma * np.where(long, RUN / slant, 1.15)
    width = sigma * np.where(long, np.sqrt(slant), 0.95)
    cells = np.stack(np.divmod(at, fates.shape[1])[::-1], axis=1, dtype=np.float32)
    return Dabs(
        (cells + 0.5) * level.cell,
        np.column_stack([length * x, length * y]),
        np.column_stack([-width * y, width * x]),
        level.colours.reshape(-1, 3).take(at, axis=0),
        np.full(len(at), level.cell, np.float32),
    )
