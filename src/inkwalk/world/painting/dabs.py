"""A picture as dabs of paint: large where it is flat, long along lines, small in corners."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from itertools import chain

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
    lightness,
    resize,
    strongest,
)
from inkwalk.splats import Gaussians, patches

FINE_SIGMA = 0.58
"""Of a pixel: as sharp as splats can be and still close into a surface."""
COARSE_SIGMA = 0.7
"""Of a block. Gaps between large splats would show, so they overlap more."""
RUN = 3
"""Along a line, one dab stands for this many cells."""
RUN_LEVELS = 3
RUN_LENIENCY = 2.2
"""An error along a line reads as a brush stroke, so more of it is allowed."""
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
        return Dabs(*(getattr(self, part.name)[chosen] for part in fields(self)))

    def moved(self, offset: tuple[float, float]) -> "Dabs":
        return replace(self, centres=self.centres + np.array(offset, np.float32))

    def lay(self, surface: Surface, opacities: Array | float = 1.0) -> Gaussians:
        """Larger dabs lie further back, so that they never sort in front of fine lines."""
        behind = (self.cells - 1) * COARSE_SIGMA
        means = surface(self.centres, behind)
        along = surface(self.centres + self.along, behind) - means
        across = surface(self.centres + self.across, behind) - means
        return patches(means, along, across, self.colours, opacities)


@dataclass(frozen=True)
class _Level:
    cell: int
    colours: Picture
    covered: Plane
    error: Plane
    """What is lost by painting a cell with one dab."""
    run_error: Plane
    """What is lost by painting a tile of RUN x RUN cells with RUN long dabs."""
    heading: Plane
    """The direction of the lines at each cell."""
    upright: Mask
    """Whether a tile's lines run more down than across."""


def paint(
    picture: Picture, mask: Mask, budget: int, levels: int = 5, care: Plane | float = 1.0
) -> Dabs:
    """Dabs covering `mask`, about `budget` at most. Errors count for more where `care` is high.

    The largest dab spans 2 ** (levels - 1) pixels.
    """
    unit = RUN * 2 ** (levels - 1)
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    left, top, right, bottom = max(0, left - 4), max(0, top - 4), left + width, top + height
    box = np.s_[top : bottom + 4, left : right + 4]
    picture, care, mask = picture[box], np.broadcast_to(care, mask.shape)[box], mask[box]
    margin = ((0, -mask.shape[0] % unit), (0, -mask.shape[1] % unit))
    picture = np.pad(picture.astype(np.float32), (*margin, (0, 0)), "edge")
    care = np.pad(care.astype(np.float32), margin, "edge")
    cover = np.pad(mask, margin).astype(np.float32)
    pyramid = [_level(picture, cover, care, 2**level) for level in reversed(range(levels))]

    def fits(tolerance: float) -> bool:
        return sum(map(np.count_nonzero, chain(*_choose(pyramid, tolerance)))) <= budget

    step = 0 if fits(TOLERANCES[0]) else bisect_left(TOLERANCES[:-1], True, 1, key=fits)
    chosen = _choose(pyramid, TOLERANCES[step])
    parts = [_dabs(level, *masks) for level, masks in zip(pyramid, chosen, strict=True)][::-1]
    dabs = Dabs(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Dabs)))
    return dabs.moved((left, top))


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


def _heading(shape: Plane) -> tuple[Plane, Plane]:
    """The direction of the lines at each pixel, and by how much they are upright."""
    dx, dy = cv2.Sobel(shape, cv2.CV_32F, 1, 0), cv2.Sobel(shape, cv2.CV_32F, 0, 1)
    lean, skew = blur(dx * dx - dy * dy, 1.2), blur(2 * dx * dy, 1.2)
    return 0.5 * np.arctan2(skew, lean) + np.float32(np.pi / 2), lean


def _pool(values: Plane, cell: int) -> Plane:
    return cv2.dilate(values, np.ones((cell, cell), np.uint8), anchor=(0, 0))[::cell, ::cell]


def _level(picture: Picture, cover: Plane, care: Plane, cell: int) -> _Level:
    full = cover.shape[::-1]
    size = (full[0] // cell, full[1] // cell)
    colours, covered, error = picture, cover, np.zeros_like(cover)
    if cell > 1:
        colours, covered = resize(picture, size), resize(cover, size)
        error = _pool(strongest(picture - resize(colours, full)) * care * cover, cell)
        error = np.maximum(error, 0.5 * cv2.dilate(error, np.ones((3, 3))))
        # A large dab would spill over the mask's edge.
        reach = np.ones((3, 3) if cell > 2 else (1, 1))
        error[cv2.erode(covered, reach) < 0.99] = np.inf
    if cell >= 2**RUN_LEVELS:
        never = np.full((size[1] // RUN, size[0] // RUN), np.inf, np.float32)
        return _Level(cell, colours, covered, error, never, np.zeros_like(error), never < 0)
    heading, upright, change = _lines(colours, covered)
    run_error = _pool(change * resize(care, size), RUN) / RUN_LENIENCY
    return _Level(cell, colours, covered, error, run_error, heading, upright)


def _lines(colours: Picture, covered: Plane) -> tuple[Plane, Mask, Plane]:
    """The heading of lines, the tiles where they are upright, and how colour changes along them."""
    shape = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY) + covered
    heading, lean = _heading(shape)
    upright = resize(lean, (lean.shape[1] // RUN, lean.shape[0] // RUN)) > 0
    layers = cv2.merge([colours, covered])
    rows, columns = np.indices(shape.shape, np.float32)
    step_x, step_y = 1.6 * np.cos(heading), 1.6 * np.sin(heading)
    ends = [
        cv2.remap(layers, columns + way * step_x, rows + way * step_y, cv2.INTER_LINEAR)
        for way in (-1, 1)
    ]
    return heading, upright, strongest(cv2.max(*(cv2.absdiff(end, layers) for end in ends)))


def _enlarge(mask: Mask, times: int) -> Mask:
    return mask.repeat(times, axis=0).repeat(times, axis=1)


def _choose(pyramid: list[_Level], tolerance: float) -> list[tuple[Mask, Mask]]:
    """At each level, coarse to fine, the cells painted singly and the middles of runs."""
    chosen = []
    todo = np.ones(pyramid[0].error.shape, bool)
    for level in pyramid:
        here = todo & (level.error <= tolerance) & (level.covered > 0.5)
        in_run = _enlarge(level.run_error <= tolerance, RUN)
        upright = _enlarge(level.upright, RUN)
        runs = np.zeros_like(here)
        across = here[:, 0::RUN] & here[:, 1::RUN] & here[:, 2::RUN]
        across &= (in_run & ~upright)[:, 1::RUN]
        down = here[0::RUN] & here[1::RUN] & here[2::RUN] & (in_run & upright)[1::RUN]
        runs[:, 1::RUN] |= across
        runs[1::RUN] |= down
        chosen.append((here & ~across.repeat(RUN, axis=1) & ~down.repeat(RUN, axis=0), runs))
        if level.cell > 1:
            todo = _enlarge(todo & ~here, 2)
    return chosen


def _dabs(level: _Level, singles: Mask, runs: Mask) -> Dabs:
    rows, columns = np.nonzero(singles | runs)
    long = runs[rows, columns]
    heading = level.heading[rows, columns]
    tangent = np.column_stack([np.cos(heading), np.sin(heading)])
    normal = np.column_stack([-tangent[:, 1], tangent[:, 0]])
    sigma = level.cell * (FINE_SIGMA if level.cell <= 2 else COARSE_SIGMA)
    # Slanting runs are further apart along their line, and closer together across it.
    slant = np.abs(tangent).max(axis=1)
    length = np.where(long, RUN / slant, 1.15)[:, None]
    width = np.where(long, np.sqrt(slant), 0.95)[:, None]
    return Dabs(
        ((np.column_stack([columns, rows]) + 0.5) * level.cell).astype(np.float32),
        (sigma * length * tangent).astype(np.float32),
        (sigma * width * normal).astype(np.float32),
        level.colours[rows, columns],
        np.full(len(rows), level.cell, np.float32),
    )
