"""Which splats each tile of the picture holds, nearest first."""

import numpy as np
from numba import njit

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.splats.projection import DEPTH

MOST_MEMBERS = 200_000_000
"""Over all tiles, at 12 bytes each. Millions of real splats in a 4K picture make a tenth of it."""
_TOO_MANY = "Too many splats each cover the whole picture to draw them; crop or thin them out."

_DIGIT_BITS = 11
_DIGITS = 1 << _DIGIT_BITS


@njit(cache=True, nogil=True)
def nearest_first(ellipses: Array, tile_boxes: Array) -> Array:
    """The splats in view, in the stable order of their depths: a radix sort."""
    # Positive floats sort as their bits do. Each entry is a depth's bits above a splat's index.
    bits = ellipses.view(np.uint32)
    entries, spare = np.empty(len(bits) + 1, np.int64), np.empty(len(bits), np.int64)
    count = 0
    for i in range(len(bits)):
        entries[count] = np.int64(bits[i, DEPTH]) << 32 | i
        count += tile_boxes[i, 2] != 0
    for shift in range(32, 64, _DIGIT_BITS):
        starts = np.zeros(_DIGITS + 1, np.uint32)
        for entry in entries[:count]:
            starts[(entry >> shift & _DIGITS - 1) + 1] += 1
        for digit in range(_DIGITS):
            starts[digit + 1] += starts[digit]
        for entry in entries[:count]:
            digit = entry >> shift & _DIGITS - 1
            spare[starts[digit]] = entry
            starts[digit] += 1
        entries, spare = spare, entries
    return entries[:count].astype(np.uint32)


@njit(cache=True, nogil=True)
def bin_into_tiles(order: Array, tile_boxes: Array, columns: int, rows: int) -> tuple[Array, Array]:
    """Tile t holds the splats `members[starts[t]:starts[t + 1]]`, in the given order."""
    # Marking each box's corners, then summing, counts without a loop over its tiles.
    counts = np.zeros((rows + 1, columns + 1), np.int64)
    for i in range(len(tile_boxes)):
        left, top, right, bottom = _box(tile_boxes, i)
        counts[top, left] += 1
        counts[top, right] -= 1
        counts[bottom, left] -= 1
        counts[bottom, right] += 1
    starts = np.zeros(rows * columns + 2, np.int64)
    for row in range(rows):
        counts[row + 1] += counts[row]
        held = 0
        for column in range(columns):
            held += counts[row, column]
            starts[row * columns + column + 2] = starts[row * columns + column + 1] + held

    if starts[-1] > MOST_MEMBERS:
        raise InkwalkError(_TOO_MANY)
    members = np.empty(starts[-1], np.uint32)
    boxes = np.empty((len(order), 4), np.uint16)
    # Gathered apart, so that cache misses overlap instead of waiting behind the branches below.
    for rank in range(len(order)):
        for side in range(4):
            boxes[rank, side] = tile_boxes[order[rank], side]
    for rank in range(len(order)):
        left, top, right, bottom = _box(boxes, rank)
        for row in range(top, bottom):
            for tile in range(row * columns + left + 1, row * columns + right + 1):
                members[starts[tile]] = order[rank]
                starts[tile] += 1
    return starts[:-1], members


@njit(cache=True, forceinline=True)
def _box(boxes: Array, i: int) -> tuple[int, int, int, int]:
    return boxes[i, 0], boxes[i, 1], boxes[i, 2], boxes[i, 3]
