"""The compiled loops of `inpaint`. A level holds colour and grain, five values to a pixel."""

import numpy as np
from numba import njit

from inkwalk.arrays import Array
from inkwalk.splats.lanes import LANES, load, total

RADIUS = 3
"""Patches are seven pixels across."""
CHANNELS = 5
ROW = (2 * RADIUS + 1) * CHANNELS
UNMATCHED = 1e30


@njit(cache=True, fastmath=True, inline="always")
def _difference(values: Array, here: int, there: int, stride: int, room: float) -> float:
    """Squared, between the patches that start at two flat indices. It stops once past `room`."""
    found = np.float32(0)
    for _ in range(2 * RADIUS + 1):
        if found >= room:
            break
        gaps = load(values, here) - load(values, there)
        squares = gaps * gaps
        for step in range(LANES, ROW - ROW % LANES, LANES):
            gaps = load(values, here + step) - load(values, there + step)
            squares += gaps * gaps
        found += total(squares)
        for step in range(ROW - ROW % LANES, ROW):
            found += np.square(values[np.uintp(here + step)] - values[np.uintp(there + step)])
        here, there = here + stride, there + stride
    return float(found)


@njit(cache=True, fastmath=True, nogil=True)
def search(
    level: Array,
    hole: Array,
    busy: Array,
    sources: Array,
    targets: Array,
    offsets: Array,
    fresh: bool,
    row_cost: float,
) -> None:
    """Improves `offsets` and repaints the hole in `level`, by turns. Unusable `busy` is < 0."""
    np.random.seed(0)  # Numba keeps a generator for each thread.
    (height, width), values = hole.shape, level.reshape(-1)
    for turn in range(4 if fresh else 3):
        back = 1 if turn % 2 else -1
        for index in range(len(targets)):
            target = index if back == 1 else len(targets) - 1 - index
            y, x = targets[target, 0], targets[target, 1]
            best, reach = UNMATCHED, 16
            here = ((y - RADIUS) * width + x - RADIUS) * CHANNELS
            # A finer level first repaints from the coarser matches, mending only those unusable.
            for attempt in range(8):
                if attempt == 1 and turn == 0 and not fresh and best < UNMATCHED:
                    break
                near_y, near_x = y - back * (attempt == 1), x - back * (attempt == 2)
                v, u = y + offsets[near_y, near_x, 0], x + offsets[near_y, near_x, 1]
                if attempt == 3:
                    source = np.random.randint(len(sources))
                    v, u = sources[source, 0], sources[source, 1]
                elif attempt > 3:
                    v += np.random.randint(-reach, reach + 1)
                    u += np.random.randint(-reach, reach + 1)
                    reach //= 2
                is_tried = attempt > 0 and v - y == offsets[y, x, 0] and u - x == offsets[y, x, 1]
                if is_tried or not (0 <= v < height and 0 <= u < width) or busy[v, u] < 0:
                    continue
                # Jumps must be clearly better, which keeps copied pieces large.
                bar = best * (0.6 if attempt > 2 else 0.9 if attempt else 1.0)
                cost = busy[v, u] + row_cost * (v - y) ** 2
                there = here + ((v - y) * width + u - x) * CHANNELS
                cost += _difference(values, here, there, width * CHANNELS, bar - cost)
                if cost < bar:
                    best, offsets[y, x, 0], offsets[y, x, 1] = cost, v - y, u - x
        _repaint(level, hole, targets, offsets)


@njit(cache=True, fastmath=True)
def _repaint(level: Array, hole: Array, targets: Array, offsets: Array) -> None:
    """Each pixel of the hole becomes the mean of what its nine nearest patches put there."""
    for target in range(len(targets)):
        y, x = targets[target, 0], targets[target, 1]
        if hole[y, x]:
            for channel in range(CHANNELS):
                level[y, x, channel] = 0
            for near_y in range(y - 1, y + 2):
                for near_x in range(x - 1, x + 2):
                    v, u = y + offsets[near_y, near_x, 0], x + offsets[near_y, near_x, 1]
                    for channel in range(CHANNELS):
                        level[y, x, channel] += level[v, u, channel] * np.float32(1 / 9)


@njit(cache=True, fastmath=True, nogil=True)
def slid_sums(plane: Array, pixels: Array) -> Array:
    """For each sideways shift, from 1 - width up: the sum of `plane` under the shifted pixels."""
    width = plane.shape[1]
    sums = np.zeros(2 * width - 1, np.float32)
    for pixel in range(len(pixels)):
        row, shifted = plane[pixels[pixel, 0]], sums[width - 1 - pixels[pixel, 1] :]
        for column in range(width):
            shifted[column] += row[column]
    return sums


@njit(cache=True, fastmath=True, nogil=True)
def slid_errors(planes: Array, source: Array, pixels: Array) -> Array:
    """For each such shift: how much the pixels differ from those of `source` that they land on.

    `planes` is a level with its channels first.
    """
    width = source.shape[1]
    errors = np.zeros(2 * width - 1, np.float32)
    for pixel in range(len(pixels)):
        y, x = pixels[pixel, 0], pixels[pixel, 1]
        shifted, counted = errors[width - 1 - x :], source[y]
        for channel in range(CHANNELS):
            row, own = planes[channel, y], planes[channel, y, x]
            for column in range(width):
                shifted[column] += np.square(row[column] - own) * counted[column]
    return errors
