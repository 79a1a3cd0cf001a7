"""From Gaussians in the world to ellipses in the picture, and gradients back again."""

from typing import Any

import numpy as np
from numba import njit, prange

from inkwalk.arrays import Array
from inkwalk.splats.camera import Camera
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.shading import colour_along, slope_along
from inkwalk.splats.triples import (
    Triple,
    column_at,
    combine,
    cross,
    dot,
    dots,
    mix,
    plus,
    set_triple,
    times,
    triple_at,
)

_f32 = np.float32

TILE = 32
NEAR = _f32(0.05)
BLUR = _f32(0.3)
"""Variance, in square pixels, added to every splat so that none falls between pixels."""
MIN_ALPHA = _f32(1 / 255)
"""A splat ends where it is fainter than this: at 3.33 standard deviations when it is opaque."""
MAX_OPACITY = _f32(0.999)
GUARD_BAND = 0.15
"""Perspective is linearised no further outside the picture than this share of its size."""

# The columns of an ellipse. At (dx, dy) from its centre, with p = ACROSS dx + SHEAR dy and
# q = DOWN dy, its alpha is OPACITY exp(-p² - q²), as long as p² + q² < LIMIT.
X, Y, ACROSS, SHEAR, DOWN, LIMIT, OPACITY, RED, GREEN, BLUE, DEPTH = range(11)
ELLIPSE = 11

# The columns of an ellipse's gradient, beside OPACITY to DEPTH. With g the gradient of log alpha
# at a pixel, they sum g p, g q, g p p, g p q, g q q and |g|. OPACITY sums g itself.
P, Q, PP, PQ, QQ, UNREST = range(6)

# The columns of a splat's gradient; D_AXES holds one axis after another. PULL is how hard the
# pixels drag its centre, in loss a pixel, without letting opposite directions cancel.
D_MEAN, D_AXES, D_COLOUR, D_OPACITY, PULL, GRADIENT = 0, 3, 12, 15, 16, 17

_0, _HALF, _1, _2, _4 = np.array([0, 0.5, 1, 2, 4], np.float32)


# The rows of a lens: the eye; the camera's three axes; then pairs for x and y.
_EYE, _RIGHT, _DOWN, _FORWARD, _FOCAL, _CENTRE, _LAST_PIXEL, _LEAST_SLOPE, _MOST_SLOPE = range(9)


def lens_of(camera: Camera) -> Array:
    """A camera as the kernels take it, with pixel centres at whole numbers."""
    size, principal = np.array(camera.size), np.array(camera.principal)
    lens = np.zeros((9, 3), _f32)
    lens[_EYE] = camera.eye
    lens[_RIGHT:_FOCAL] = np.linalg.inv(camera.world_from_camera[:3, :3]) * [[1], [-1], [-1]]
    lens[_FOCAL], lens[_CENTRE, :2], lens[_LAST_PIXEL, :2] = camera.focal, principal - 0.5, size - 1
    guards = np.outer([-GUARD_BAND, 1 + GUARD_BAND], size)
    lens[_LEAST_SLOPE:, :2] = (guards - principal) / camera.focal
    return lens


@njit(cache=True, fastmath=True, forceinline=True)
def _perspective(lens: Array, offset: Triple, nearness: Any, axis: int) -> tuple[Any, bool, Triple]:
    """For x or y: the ray's slope, whether it is within the guard band, and the Jacobian's row."""
    sideways = triple_at(lens, _RIGHT + axis, 0)
    slope = dot(sideways, offset) * nearness
    guarded = min(max(slope, lens[_LEAST_SLOPE, axis]), lens[_MOST_SLOPE, axis])
    row = times(plus(sideways, triple_at(lens, _FORWARD, 0), -guarded), lens[_FOCAL, 0] * nearness)
    return slope, slope == guarded, row


@parallel_kernel(fastmath=True, error_model="numpy")
def project(
    means: Array,
    axes: Array,
    colours: Array,
    opacities: Array,
    harmonics: Array,
    lens: Array,
    ellipses: Array,
    tile_boxes: Array,
) -> None:
    """Fills a row of `ellipses` and of `tile_boxes` (x0, y0, x1, y1) for each splat.

    A splat that is not seen has an empty box.
    """
    for i in prange(len(means)):
        tile_boxes[i, 0] = tile_boxes[i, 1] = tile_boxes[i, 2] = tile_boxes[i, 3] = 0
        offset = plus(triple_at(means, i, 0), triple_at(lens, _EYE, 0), -_1)
        depth = dot(triple_at(lens, _FORWARD, 0), offset)
        if depth < NEAR or opacities[i] <= MIN_ALPHA:
            continue
        slope_x, _, to_x = _perspective(lens, offset, _1 / depth, 0)
        slope_y, _, to_y = _perspective(lens, offset, _1 / depth, 1)
        columns = column_at(axes, i, 0), column_at(axes, i, 1), column_at(axes, i, 2)
        in_x, in_y = dots(columns, to_x), dots(columns, to_y)
        xx, xy, yy = dot(in_x, in_x) + BLUR, dot(in_x, in_y), dot(in_y, in_y) + BLUR
        opacity = min(opacities[i], MAX_OPACITY)
        limit = np.log(opacity / MIN_ALPHA)
        x = slope_x * lens[_FOCAL, 0] + lens[_CENTRE, 0]
        y = slope_y * lens[_FOCAL, 0] + lens[_CENTRE, 1]
        reach_x, reach_y = np.sqrt(_2 * limit * xx), np.sqrt(_2 * limit * yy)
        left, right = max(np.ceil(x - reach_x), _0), min(x + reach_x, lens[_LAST_PIXEL, 0])
        top, bottom = max(np.ceil(y - reach_y), _0), min(y + reach_y, lens[_LAST_PIXEL, 1])
        if left > right or top > bottom:
            continue
        tile_boxes[i, 0], tile_boxes[i, 1] = int(left) // TILE, int(top) // TILE
        tile_boxes[i, 2], tile_boxes[i, 3] = int(right) // TILE + 1, int(bottom) // TILE + 1

        # xx yy - xy xy would cancel to nothing for a long, thin splat.
        area = cross(in_x, in_y)
        across = np.sqrt(_HALF * yy / (dot(area, area) + BLUR * (xx + yy - BLUR)))
        ellipses[i, X], ellipses[i, Y], ellipses[i, DEPTH] = x, y, depth
        set_triple(ellipses, i, ACROSS, (across, -across * xy / yy, np.sqrt(_HALF / yy)))
        ellipses[i, LIMIT], ellipses[i, OPACITY] = limit, opacity
        colour = triple_at(colours, i, 0)
        if harmonics.shape[1]:
            direction = times(offset, _1 / np.sqrt(dot(offset, offset)))
            colour = plus(colour, colour_along(harmonics, i, direction), _1)
        set_triple(ellipses, i, RED, (max(colour[0], _0), max(colour[1], _0), max(colour[2], _0)))


@parallel_kernel(fastmath=True, error_model="numpy")
def project_backward(
    shown: Array,
    means: Array,
    axes: Array,
    harmonics: Array,
    lens: Array,
    ellipses: Array,
    sums: Array,
    gradients: Array,
) -> None:
    """Fills a row of `gradients` for each splat in `shown`, from the `sums` over its pixels."""
    for row in prange(len(shown)):
        i = shown[row]
        forward = triple_at(lens, _FORWARD, 0)
        offset = plus(triple_at(means, i, 0), triple_at(lens, _EYE, 0), -_1)
        nearness = _1 / ellipses[i, DEPTH]
        slope_x, free_x, to_x = _perspective(lens, offset, nearness, 0)
        slope_y, free_y, to_y = _perspective(lens, offset, nearness, 1)
        columns = column_at(axes, i, 0), column_at(axes, i, 1), column_at(axes, i, 2)
        in_x, in_y = dots(columns, to_x), dots(columns, to_y)

        # Through p and q rather than the covariance, whose inverse would lose thin splats.
        across, shear, down = triple_at(ellipses, i, ACROSS)
        in_p, in_q = mix(in_x, across, in_y, shear), times(in_y, down)
        d_p = mix(in_p, _4 * sums[i, PP], in_q, _4 * sums[i, PQ])
        d_q = mix(in_p, _4 * sums[i, PQ], in_q, _4 * sums[i, QQ])
        d_in_x, d_in_y = times(d_p, across), mix(d_p, shear, d_q, down)
        set_triple(gradients, row, D_AXES, mix(to_x, d_in_x[0], to_y, d_in_y[0]))
        set_triple(gradients, row, D_AXES + 3, mix(to_x, d_in_x[1], to_y, d_in_y[1]))
        set_triple(gradients, row, D_AXES + 6, mix(to_x, d_in_x[2], to_y, d_in_y[2]))

        d_to_x, d_to_y = combine(columns, d_in_x), combine(columns, d_in_y)
        zoom = lens[_FOCAL, 0] * nearness
        d_x = _2 * across * sums[i, P] - (dot(d_to_x, forward) * nearness if free_x else _0)
        d_y = _2 * (shear * sums[i, P] + down * sums[i, Q])
        d_y -= dot(d_to_y, forward) * nearness if free_y else _0
        d_depth = sums[i, DEPTH] - (dot(d_to_x, to_x) + dot(d_to_y, to_y)) * nearness
        d_depth -= (d_x * slope_x + d_y * slope_y) * zoom
        d_mean = mix(triple_at(lens, _RIGHT, 0), d_x * zoom, triple_at(lens, _DOWN, 0), d_y * zoom)
        d_mean = plus(d_mean, forward, d_depth)

        d_colour = (
            sums[i, RED] if ellipses[i, RED] > 0 else _0,
            sums[i, GREEN] if ellipses[i, GREEN] > 0 else _0,
            sums[i, BLUE] if ellipses[i, BLUE] > 0 else _0,
        )
        if harmonics.shape[1]:
            closeness = _1 / np.sqrt(dot(offset, offset))
            direction = times(offset, closeness)
            slope = slope_along(harmonics, i, direction, d_colour)
            d_mean = plus(d_mean, plus(slope, direction, -dot(slope, direction)), closeness)
        set_triple(gradients, row, D_MEAN, d_mean)
        set_triple(gradients, row, D_COLOUR, d_colour)
        gradients[row, D_OPACITY] = sums[i, OPACITY] / ellipses[i, OPACITY]
        gradients[row, PULL] = sums[i, UNREST] * np.sqrt(across**2 + shear**2 + down**2)
