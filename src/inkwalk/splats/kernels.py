"""The rasteriser's compiled stages: project, sort, bin into tiles, blend."""

import math

import numpy as np
from numba import njit, prange

from inkwalk.arrays import Array

TILE = 8
NEAR = 0.05
BLUR = 0.3
"""Variance, in square pixels, added to every splat so that none falls between pixels."""
CUTOFF = 3.33
"""How many standard deviations of a splat are drawn."""
MAX_ALPHA = 0.999
GUARD_BAND = 0.15
"""Perspective is linearised no further outside the picture than this share of its size."""
SPENT = 2e-3
"""A tile is finished once no pixel lets more than this through: half a grey level."""

# The columns of a projected splat. A, B and C give its exponent, A dx² + B dx dy + C dy².
X, Y, A, B, C, OPACITY, RED, GREEN, BLUE, DEPTH = range(10)

_f32 = np.float32
_MAX_EXPONENT = CUTOFF**2 / 2
_PIXELS = TILE * TILE
_DIGIT_BITS = 11


@njit(cache=True, parallel=True, fastmath=True)
def project(
    means: Array,
    axes: Array,
    colours: Array,
    opacities: Array,
    view: Array,
    lens: tuple[float, float, float, float, float],
    projected: Array,
    tile_boxes: Array,
) -> None:
    """Fills a row of `projected` and of `tile_boxes` (x0, y0, x1, y1) for each splat.

    `view` maps the world to right, down and forward. A splat that is not seen has x1 = 0.
    """
    width, height, focal, centre_x, centre_y = lens
    for i in prange(len(means)):
        tile_boxes[i, 2] = 0
        mx, my, mz = means[i, 0], means[i, 1], means[i, 2]
        depth = view[2, 0] * mx + view[2, 1] * my + view[2, 2] * mz + view[2, 3]
        if depth < NEAR or opacities[i] <= 0:
            continue
        zoom = focal / depth
        x = (view[0, 0] * mx + view[0, 1] * my + view[0, 2] * mz + view[0, 3]) * zoom + centre_x
        y = (view[1, 0] * mx + view[1, 1] * my + view[1, 2] * mz + view[1, 3]) * zoom + centre_y
        slope_x = (min(max(x, -GUARD_BAND * width), (1 + GUARD_BAND) * width) - centre_x) / focal
        slope_y = (min(max(y, -GUARD_BAND * height), (1 + GUARD_BAND) * height) - centre_y) / focal
        xx, xy, yy = BLUR, 0.0, BLUR
        for k in range(3):
            ax, ay, az = axes[i, 0, k], axes[i, 1, k], axes[i, 2, k]
            forward = view[2, 0] * ax + view[2, 1] * ay + view[2, 2] * az
            dx = zoom * (view[0, 0] * ax + view[0, 1] * ay + view[0, 2] * az - slope_x * forward)
            dy = zoom * (view[1, 0] * ax + view[1, 1] * ay + view[1, 2] * az - slope_y * forward)
            xx, xy, yy = xx + dx * dx, xy + dx * dy, yy + dy * dy
        reach_x, reach_y = CUTOFF * math.sqrt(xx), CUTOFF * math.sqrt(yy)
        left, right = max(x - reach_x + 0.5, 0.0), min(x + reach_x - 0.5, width - 1)
        top, bottom = max(y - reach_y + 0.5, 0.0), min(y + reach_y - 0.5, height - 1)
        if left >= right + 1 or top >= bottom + 1 or right < 0 or bottom < 0:
            continue
        tile_boxes[i, 0], tile_boxes[i, 1] = int(left) // TILE, int(top) // TILE
        tile_boxes[i, 2], tile_boxes[i, 3] = int(right) // TILE + 1, int(bottom) // TILE + 1
        half_inverse = 0.5 / (xx * yy - xy * xy)
        projected[i, X], projected[i, Y], projected[i, DEPTH] = x, y, depth
        projected[i, A] = yy * half_inverse
        projected[i, B] = -2 * xy * half_inverse
        projected[i, C] = xx * half_inverse
        projected[i, OPACITY] = opacities[i]
        for channel in range(3):
            projected[i, RED + channel] = colours[i, channel]


@njit(cache=True)
def radix_sort(keys: Array, values: Array) -> Array:
    """`values` in the stable order of their 32-bit `keys`. Both are used as scratch space."""
    spare_keys, spare_values = np.empty_like(keys), np.empty_like(values)
    mask = (1 << _DIGIT_BITS) - 1
    for shift in range(0, 32, _DIGIT_BITS):
        starts = np.zeros(mask + 2, np.int64)
        for key in keys:
            starts[((key >> shift) & mask) + 1] += 1
        for digit in range(mask):
            starts[digit + 1] += starts[digit]
        for i in range(len(keys)):
            digit = (keys[i] >> shift) & mask
            spare_keys[starts[digit]], spare_values[starts[digit]] = keys[i], values[i]
            starts[digit] += 1
        keys, spare_keys, values, spare_values = spare_keys, keys, spare_values, values
    return values


@njit(cache=True)
def bin_into_tiles(tile_boxes: Array, columns: int, rows: int) -> tuple[Array, Array]:
    """Tile t holds the boxes `members[starts[t]:starts[t + 1]]`, in their given order."""
    starts = np.zeros(columns * rows + 2, np.int64)
    for i in range(len(tile_boxes)):
        for row in range(tile_boxes[i, 1], tile_boxes[i, 3]):
            for column in range(tile_boxes[i, 0], tile_boxes[i, 2]):
                starts[row * columns + column + 2] += 1
    for tile in range(1, len(starts)):
        starts[tile] += starts[tile - 1]
    members = np.empty(starts[-1], np.int32)
    for i in range(len(tile_boxes)):
        for row in range(tile_boxes[i, 1], tile_boxes[i, 3]):
            for column in range(tile_boxes[i, 0], tile_boxes[i, 2]):
                members[starts[row * columns + column + 1]] = i
                starts[row * columns + column + 1] += 1
    return starts, members


@njit(cache=True, fastmath=True, inline="always")
def _falloff(exponent: np.float32) -> np.float32:
    """exp(-exponent) as a polynomial to the 8th power: unlike `exp`, it vectorises."""
    t = exponent * _f32(-1 / 8)
    value = _f32(1) + t * (_f32(1) + t * (_f32(1 / 2) + t * (_f32(1 / 6) + t * _f32(1 / 26))))
    value *= value
    value *= value
    return value * value


@njit(cache=True, fastmath=True)
def _blend_tile(projected: Array, members: Array, left: int, top: int, picture: Array) -> None:
    # One buffer with constant offsets, so that the compiler sees that its planes are disjoint.
    planes = np.zeros(7 * _PIXELS, np.float32)
    clear, column, row = 4 * _PIXELS, 5 * _PIXELS, 6 * _PIXELS
    for p in range(_PIXELS):
        planes[clear + p], planes[column + p], planes[row + p] = 1, p % TILE, p // TILE
    for done in range(len(members)):
        i = members[done]
        x, y = projected[i, X] - _f32(left + 0.5), projected[i, Y] - _f32(top + 0.5)
        a, b, c, opacity = projected[i, A], projected[i, B], projected[i, C], projected[i, OPACITY]
        red, green, blue = projected[i, RED], projected[i, GREEN], projected[i, BLUE]
        depth = projected[i, DEPTH]
        for p in range(_PIXELS):
            dx, dy = planes[column + p] - x, planes[row + p] - y
            exponent = dx * (a * dx + b * dy) + c * dy * dy
            alpha = min(opacity * _falloff(min(exponent, _f32(_MAX_EXPONENT))), _f32(MAX_ALPHA))
            weight = (alpha if exponent < _f32(_MAX_EXPONENT) else _f32(0)) * planes[clear + p]
            planes[p] += weight * red
            planes[_PIXELS + p] += weight * green
            planes[2 * _PIXELS + p] += weight * blue
            planes[3 * _PIXELS + p] += weight * depth
            planes[clear + p] -= weight
        if done % 8 == 7:
            unfinished = 0
            for p in range(_PIXELS):
                unfinished += planes[clear + p] > _f32(SPENT)
            if unfinished == 0:
                break
    for p in range(_PIXELS):
        for plane in range(5):
            picture[top + p // TILE, left + p % TILE, plane] = planes[plane * _PIXELS + p]


@njit(cache=True, parallel=True)
def blend(projected: Array, starts: Array, members: Array, tiles: Array, picture: Array) -> None:
    """Fills whole tiles of `picture` with red, green, blue, weighted depth and transmittance."""
    columns = picture.shape[1] // TILE
    for turn in prange(len(tiles)):
        tile = tiles[turn]
        left, top = tile % columns * TILE, tile // columns * TILE
        _blend_tile(projected, members[starts[tile] : starts[tile + 1]], left, top, picture)
