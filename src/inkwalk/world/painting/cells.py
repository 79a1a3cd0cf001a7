"""Which cells of a picture one dab can paint, at each size of dab."""

from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from inkwalk.arrays import Array, Mask
from inkwalk.ink.rasters import Picture, Plane, blur, resize
from inkwalk.splats.lanes import absolute, gather, greater, largest, spread

RUN = 3
"""Along a line, one dab stands for this many cells."""
RUN_LEVELS = 3
RUN_LENIENCY = 2.2
"""An error along a line reads as a brush stroke, so more of it is allowed."""
LOOK_ALONG = 1.6
"""Cells either way along a line, at which its colour is compared."""
BORDER = int(LOOK_ALONG) + 1

# What becomes of a cell. An open one is left to the next smaller size.
PAINTED, OPEN, SINGLE, RUN_MIDDLE = range(4)


@dataclass(frozen=True)
class Level:
    cell: int
    colours: Picture
    error: Plane
    """What is lost by painting a cell with one dab; endless where none may be."""
    run_error: Plane
    """What is lost by painting a tile of RUN x RUN cells with RUN long dabs."""
    upright: Mask
    """Whether a tile's lines run more down than across."""
    lean: Plane
    skew: Plane
    """The cosine and sine of twice the angle at which colour changes most, both scaled alike."""


def pyramid_of(picture: Picture, cover: Plane, care: Plane, levels: int) -> list[Level]:
    """Coarse to fine. The maps' sides are whole numbers of the largest tile."""
    full, counted = cover.shape[::-1], care * cover
    colours, covered = picture, cover
    pyramid: list[Level] = []
    for cell in (2**level for level in range(levels)):
        if cell == 1:
            error = np.where(cover > 0.5, np.float32(0), np.float32(np.inf))
        else:
            size = (full[0] // cell, full[1] // cell)
            colours, covered, care = (resize(part, size) for part in (colours, covered, care))
            error = _worst_in_cells(picture, resize(colours, full), counted, cell)
            error = np.maximum(error, 0.5 * cv2.dilate(error, np.ones((3, 3))))
            # A large dab would spill over the mask's edge.
            reach = np.ones((3, 3) if cell > 2 else (1, 1))
            error[cv2.erode(covered, reach) < 0.99] = np.inf
        pyramid.insert(0, _level(cell, colours, covered, care, error))
    return pyramid


def choose(pyramid: list[Level], tolerance: float) -> tuple[int, list[Array]]:
    """How many dabs it takes, and at each level what becomes of each cell."""
    count = 0
    fates: list[Array] = [np.full(pyramid[0].error.shape, OPEN, np.uint8)]
    for level in pyramid:
        fates.append(np.zeros(level.error.shape, np.uint8))
        count += _settle(
            fates[-2], fates[-1], level.error, level.run_error, level.upright, tolerance
        )
    return count, fates[1:]


def _level(cell: int, colours: Picture, covered: Plane, care: Plane, error: Plane) -> Level:
    tiles = (error.shape[1] // RUN, error.shape[0] // RUN)
    if cell >= 2**RUN_LEVELS:
        never, level = np.full(tiles[::-1], np.inf, np.float32), np.full_like(error, -1)
        return Level(cell, colours, error, never, never < 0, level, np.zeros_like(error))
    shape = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY) + covered
    dx, dy = cv2.Sobel(shape, cv2.CV_32F, 1, 0), cv2.Sobel(shape, cv2.CV_32F, 0, 1)
    lean, skew = blur(dx * dx - dy * dy, 1.2), blur(2 * dx * dy, 1.2)
    layers = cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA)
    layers[..., 3] = covered
    layers = cv2.copyMakeBorder(layers, BORDER, BORDER, BORDER, BORDER, cv2.BORDER_CONSTANT)
    run_error = _worst_along_lines(layers, lean, skew, care, error) / RUN_LENIENCY
    return Level(cell, colours, error, run_error, resize(lean, tiles) > 0, lean, skew)


@njit(cache=True, fastmath=True, nogil=True)
def _worst_in_cells(picture: Picture, smooth: Picture, care: Plane, cell: int) -> Plane:
    height, width = care.shape
    worst = np.zeros((height // cell, width // cell), np.float32)
    columns = np.zeros(width, np.float32)
    for y in range(height):
        for x in range(width):
            gap = np.float32(0)
            for channel in range(3):
                gap = max(gap, abs(picture[y, x, channel] - smooth[y, x, channel]))
            columns[x] = max(columns[x], gap * care[y, x])
        if (y + 1) % cell == 0:
            for x in range(width // cell):
                for column in range(x * cell, (x + 1) * cell):
                    worst[y // cell, x] = max(worst[y // cell, x], columns[column])
                    columns[column] = 0
    return worst


@njit(cache=True, nogil=True, error_model="numpy")
def _worst_along_lines(layers: Array, lean: Plane, skew: Plane, care: Plane, error: Plane) -> Plane:
    """In each tile, the most that `layers`, which have a border, change along a cell's line."""
    worst = np.zeros((len(lean) // RUN, lean.shape[1] // RUN), np.float32)
    one, squared, stride = np.float32(1), np.float32(LOOK_ALONG**2 / 2), 4 * layers.shape[1]
    for row, column in np.ndindex(worst.shape):
        # Every run crosses the tile's diagonal, so none is lost by passing over these.
        top, left = RUN * row, RUN * column
        if min(error[top, left], error[top + 1, left + 1], error[top + 2, left + 2]) == np.inf:
            continue
        changes = spread(0.0)
        for y in range(top, top + RUN):
            for x in range(left, left + RUN):
                strength = np.sqrt(lean[y, x] * lean[y, x] + skew[y, x] * skew[y, x])
                cosine = min(max(lean[y, x] / strength, -one), one) if strength > 0 else one
                across, down = np.sqrt(squared * (one - cosine)), np.sqrt(squared * (one + cosine))
                step, here = 4 if skew[y, x] < 0 else -4, (y + BORDER) * stride + 4 * (x + BORDER)
                near = int(down) * stride + int(across) * step
                # Half of the lanes look one way along the line, and half the other.
                upper = _between(layers, here, near, step, across - np.floor(across))
                lower = _between(layers, here, near + stride, step, across - np.floor(across))
                ends = upper + (lower - upper) * (down - np.floor(down))
                changes = greater(changes, absolute(ends - gather(layers, here, 0)) * care[y, x])
        worst[row, column] = largest(changes)
    return worst


@njit(cache=True, inline="always")
def _between(layers: Array, here: int, offset: int, step: int, share: float) -> Array:
    first = gather(layers, here + offset, -2 * offset)
    second = gather(layers, here + offset + step, -2 * (offset + step))
    blend: Array = first + (second - first) * share
    return blend


@njit(cache=True, nogil=True)
def _settle(
    coarser: Array, fates: Array, error: Plane, run_error: Plane, upright: Mask, tolerance: float
) -> int:
    """Fills in the `fates` of the cells that the `coarser` level left open, and counts the dabs."""
    count = 0
    for y in range(len(fates)):
        for x in range(fates.shape[1]):
            fate = SINGLE if error[y, x] <= tolerance else OPEN
            fate *= coarser[y >> 1, x >> 1] == OPEN
            fates[y, x], count = fate, count + (fate == SINGLE)
    for row, column in np.ndindex(run_error.shape):
        if run_error[row, column] <= tolerance:
            down = int(upright[row, column])
            across = 1 - down
            for lane in (-1, 0, 1):
                y, x = RUN * row + 1 + lane * across, RUN * column + 1 + lane * down
                if (
                    SINGLE
                    == fates[y, x]
                    == fates[y - down, x - across]
                    == fates[y + down, x + across]
                ):
                    fates[y - down, x - across] = fates[y + down, x + across] = PAINTED
                    fates[y, x], count = RUN_MIDDLE, count - 2
    return count
