"""The loss, 0.8 L1 + 0.2 (1 - SSIM), and its gradient.

Each thread streams a strip of the picture through a ring of rows that stays in its cache. Blank
margins are skipped: where both pictures are the same, the loss is zero and so is its gradient.
"""

from typing import Any

import numba
import numpy as np
from jaxtyping import Float
from numba import njit, prange

from inkwalk.arrays import Array
from inkwalk.fit.views import View
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.drawing import Planes
from inkwalk.splats.lanes import LANES, absolute, load, spread, store, total, where_less

_f32 = np.float32

SSIM_SHARE = 0.2
REACH = 5
"""SSIM's usual window: 11 pixels with a sigma of 1.5, and zeros beyond the picture."""
_BELL = np.exp(-(np.arange(REACH + 1) ** 2) / (2 * 1.5**2))
_TAPS = tuple((_BELL / (2 * _BELL.sum() - 1)).astype(_f32))
_C1, _C2 = _f32(0.01**2), _f32(0.03**2)

_ONE_BITS = _f32(1).view(np.uint32)

_RING = 16
# The planes of a row in the ring: x is drawn, y is wanted, and _COUNTS is 1 where they count.
# _MEANS begins x, y, x² + y² and x y, blurred across; SSIM needs only the variances' sum.
# _SLOPES begins SSIM's slopes by the means of x, x² and x y, blurred across.
_X, _Y, _COUNTS, _MEANS, _SLOPES, _SPARE, _PLANES = 0, 1, 2, 3, 7, 10, 14


def compare(
    planes: Planes, view: View, background: Float[Array, "3"]
) -> tuple[float, float, Planes]:
    """The loss, the mean squared error and the loss's gradient, with both over `background`."""
    pixels = view.picture.view(np.uint32)[..., 0]
    top, bottom, left, right = _busy_box(planes, pixels)
    strips = np.linspace(top, bottom, numba.get_num_threads() + 1).astype(np.int64)
    sums, gradient = np.zeros((len(strips) - 1, 3)), np.zeros(planes.shape, _f32)
    box = np.array([top, bottom, left, right])
    _compare(planes, pixels, view.ignored, background.astype(_f32), box, strips, sums, gradient)
    distance, squares, unlikeness = sums.sum(0) / (3 * pixels.size)
    return (1 - SSIM_SHARE) * distance + SSIM_SHARE * unlikeness, squares, gradient


@njit(cache=True)
def _busy_box(planes: Array, pixels: Array) -> tuple[int, int, int, int]:
    """The rows and columns within two windows' reach of anything drawn or wanted."""
    height, width = pixels.shape
    busy_rows, busy_columns = np.zeros(height, np.uint32), np.zeros(width, np.uint32)
    for row in range(height):
        clear, rgba, any_busy = planes[4][row].view(np.uint32), pixels[row], np.uint32(0)
        for x in range(width):
            busy = np.uint32(clear[x] ^ _ONE_BITS | rgba[x] >> 24)
            busy_columns[x] |= busy
            any_busy = np.uint32(any_busy | busy)
        busy_rows[row] = any_busy
    rows, columns = np.flatnonzero(busy_rows), np.flatnonzero(busy_columns)
    if not len(rows):
        return 0, 0, 0, 0
    margin = 2 * REACH
    left = max(columns[0] - margin, 0) // LANES * LANES
    return (
        max(rows[0] - margin, 0),
        min(rows[-1] + margin + 1, height),
        left,
        min(columns[-1] + margin + 1, width),
    )


@parallel_kernel()
def _compare(
    planes: Array,
    pixels: Array,
    ignored: Array | None,
    background: Array,
    box: Array,
    strips: Array,
    sums: Array,
    gradient: Array,
) -> None:
    for strip in prange(len(sums)):
        _compare_strip(
            planes,
            pixels,
            ignored,
            background,
            box,
            strips[strip : strip + 2],
            sums[strip],
            gradient,
        )


@njit(cache=True)
def _compare_strip(
    planes: Array,
    pixels: Array,
    ignored: Array | None,
    background: Array,
    box: Array,
    strip: Array,
    sums: Array,
    gradient: Array,
) -> None:
    (top, bottom, left, right), (first, end) = box, strip
    ring = np.zeros((_RING, _PLANES, -((left - right) // LANES) * LANES + 2 * LANES), _f32)
    inside = np.zeros(ring.shape[2], _f32)
    inside[LANES : LANES + right - left] = 1
    for channel in range(3):
        behind = background[channel]
        for row in range(first - 2 * REACH, end + 2 * REACH):
            if top <= row < bottom:
                _lay_out(
                    planes, pixels, ignored, channel, behind, row, left, right, ring[row % _RING]
                )
                _blur_means(ring, row)
            else:
                ring[row % _RING, _MEANS:_SLOPES] = 0
            middle, last = row - REACH, row - 2 * REACH
            if max(top, first - REACH) <= middle < bottom:
                unlikeness = _blur_slopes(ring, middle, inside)
                sums[2] += unlikeness * (first <= middle < end)
            else:
                ring[middle % _RING, _SLOPES:_SPARE] = 0
            if last >= first:
                slopes, by_clear = gradient[channel][last][left:], gradient[4][last][left:]
                _gradient(ring, last, behind, 3 * pixels.size, sums, slopes, by_clear)


@njit(cache=True, fastmath=True)
def _lay_out(
    planes: Array,
    pixels: Array,
    ignored: Array | None,
    channel: int,
    behind: Any,
    row: int,
    left: int,
    right: int,
    slot: Array,
) -> None:
    colour, clear, rgba = (
        planes[channel][row][left:],
        planes[4][row][left:],
        pixels[row][left:right],
    )
    drawn, wanted, counts = slot[_X][LANES:], slot[_Y][LANES:], slot[_COUNTS][LANES:]
    mask, level_scale = 255 << 8 * channel, _f32(1 / (255 << 8 * channel))
    for x in range(len(rgba)):
        drawn[x], counts[x] = colour[x] + clear[x] * behind, 1
    for x in range(len(rgba)):
        level, alpha = _f32(np.uint32(rgba[x] & mask)), _f32(np.uint32(rgba[x] >> 24))
        wanted[x] = behind + (level * level_scale - behind) * alpha * _f32(1 / 255)
    if ignored is not None:
        for x in range(len(rgba)):
            if ignored[row, left + x]:
                drawn[x], counts[x] = wanted[x], 0


@njit(cache=True, forceinline=True)
def _at(ring: Array, row: int, plane: int) -> int:
    return ((row & _RING - 1) * _PLANES + plane) * int(ring.shape[2])


@njit(cache=True, forceinline=True)
def _columns(ring: Array) -> range:
    return range(LANES, ring.shape[2] - LANES, LANES)


@njit(cache=True)
def _blur_across(ring: Array, source: int, target: int) -> None:
    for column in _columns(ring):
        result = load(ring, source + column) * _TAPS[0]
        for k in range(1, REACH + 1):
            result += (load(ring, source + column - k) + load(ring, source + column + k)) * _TAPS[k]
        store(ring, target + column, result)


@njit(cache=True)
def _blur_down(ring: Array, row: int, plane: int, target: int) -> None:
    for column in _columns(ring):
        result = load(ring, _at(ring, row, plane) + column) * _TAPS[0]
        for k in range(1, REACH + 1):
            above, below = _at(ring, row - k, plane), _at(ring, row + k, plane)
            result += (load(ring, above + column) + load(ring, below + column)) * _TAPS[k]
        store(ring, target + column, result)


@njit(cache=True)
def _blur_means(ring: Array, row: int) -> None:
    drawn, wanted = _at(ring, row, _X), _at(ring, row, _Y)
    squares, product = _at(ring, 0, _SPARE), _at(ring, 0, _SPARE + 1)
    for column in _columns(ring):
        x, y = load(ring, drawn + column), load(ring, wanted + column)
        store(ring, squares + column, x * x + y * y)
        store(ring, product + column, x * y)
    for k, source in enumerate((drawn, wanted, squares, product)):
        _blur_across(ring, source, _at(ring, row, _MEANS + k))


@njit(cache=True, forceinline=True)
def _blur_all_down(ring: Array, row: int, first_plane: int, count: int) -> tuple[int, ...]:
    """Into the spare planes, whose places it returns."""
    spare = _at(ring, 0, _SPARE)
    for k in range(count):
        _blur_down(ring, row, first_plane + k, _at(ring, 0, _SPARE + k))
    return spare, spare + ring.shape[2], spare + 2 * ring.shape[2], spare + 3 * ring.shape[2]


@njit(cache=True)
def _blur_slopes(ring: Array, row: int, inside: Array) -> Any:
    """Returns the row's sum of 1 - SSIM."""
    a, b, c, d = _blur_all_down(ring, row, _MEANS, 4)
    unlikeness = spread(0)
    for column in _columns(ring):
        x, y, counted = load(ring, a + column), load(ring, b + column), load(inside, column)
        agreement, energy = 2 * x * y + _C1, x * x + y * y + _C1
        variance = load(ring, c + column) - energy + (_C1 + _C2)
        covariance = 2 * load(ring, d + column) - agreement + (_C1 + _C2)
        scale = counted / (energy * variance)
        ssim = agreement * covariance * scale
        unlikeness += counted - ssim
        store(
            ring,
            a + column,
            2 * scale * (y * (covariance - agreement) + x * ssim * (energy - variance)),
        )
        store(ring, b + column, -2 * ssim * energy * scale)
        store(ring, c + column, 2 * agreement * scale)
    for k, source in enumerate((a, b, c)):
        _blur_across(ring, source, _at(ring, row, _SLOPES + k))
    return total(unlikeness)


@njit(cache=True)
def _gradient(
    ring: Array, row: int, behind: Any, values: int, sums: Array, slopes: Array, by_clear: Array
) -> None:
    a, b, c, _ = _blur_all_down(ring, row, _SLOPES, 3)
    drawn, wanted, counts = _at(ring, row, _X), _at(ring, row, _Y), _at(ring, row, _COUNTS)
    by_distance, by_likeness = _f32((1 - SSIM_SHARE) / values), _f32(SSIM_SHARE / values)
    distance = squares = spread(0)
    for column in _columns(ring):
        x, y = load(ring, drawn + column), load(ring, wanted + column)
        distance, squares = distance + absolute(x - y), squares + (x - y) * (x - y)
        likeness = load(ring, a + column) + x * load(ring, b + column) + y * load(ring, c + column)
        sign = where_less(y, x, by_distance) - where_less(x, y, by_distance)
        slope = (sign - likeness * by_likeness) * load(ring, counts + column)
        store(slopes, column - LANES, slope)
        store(by_clear, column - LANES, load(by_clear, column - LANES) + slope * behind)
    sums[0] += total(distance)
    sums[1] += total(squares)
