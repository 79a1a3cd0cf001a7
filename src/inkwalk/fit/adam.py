"""Adam, for the splats that showed, applied straight to their axes.

A step turns and stretches a splat's axes and moves its opacity's logit, so there are no
quaternions, logarithms or activations to evaluate. Harmonics share one running square a splat
and have no momentum: their gradient from one view is the colour's times the basis.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, prange

from inkwalk.arrays import Array
from inkwalk.fit.cloud import MOMENTS, Cloud
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.drawing import Gradients
from inkwalk.splats.lanes import LANES, load, root, store
from inkwalk.splats.projection import (
    D_AXES,
    D_COLOUR,
    D_MEAN,
    D_OPACITY,
    GRADIENT,
    MAX_OPACITY,
    MIN_ALPHA,
    PULL,
)
from inkwalk.splats.shading import add_along
from inkwalk.splats.triples import (
    Triple,
    column_at,
    cross,
    dot,
    heading,
    plus,
    set_column,
    set_triple,
    times,
    triple_at,
)

_f32 = np.float32

MEMORY, SQUARES_MEMORY = _f32(0.9), _f32(0.99)
THINNEST = _f32(0.02)
"""In pixels. The blur hides an axis this short, and it could never grow back from zero."""

# The columns of a step. A gradient that is always 1 gives each splat its own bias correction.
_MOVE, _STRETCH, _TURN, _COLOUR, _OPACITY, _SHEEN, _ONE, _SPARE = 0, 3, 6, 9, 12, 13, 14, 15
_SQUARES = MOMENTS // 2
_0, _HALF, _1, _2, _TINY = np.array([0, 0.5, 1, 2, 1e-30], _f32)


class Rates(NamedTuple):
    move: float
    """In pixels, so that it suits any unit and any distance."""
    stretch: float
    turn: float
    colour: float
    opacity: float
    harmonics: float
    fading: float
    """Taken from the logit of opacity at each showing, so that what is not needed goes."""


def descend(
    cloud: Cloud,
    in_world: Gaussians,
    gradients: Gradients,
    rates: Rates,
    camera: Camera,
    pixel: float,
) -> None:
    """One step, which uses up `gradients`. `pixel` is a pixel's size in `cloud`, a unit away."""
    by_column = np.repeat(np.array([*rates[:5], 0], _f32), (3, 3, 3, 3, 1, 3))
    splats = cloud.splats
    _descend(
        gradients.shown,
        gradients.rows,
        by_column,
        np.array([camera.eye, (pixel, rates.harmonics, rates.fading)], _f32),
        in_world.means,
        splats.means,
        splats.axes,
        splats.colours,
        splats.opacities,
        splats.harmonics,
        cloud.moments,
        cloud.record,
    )


@njit(cache=True, fastmath=True, forceinline=True, error_model="numpy")
def _growth(change: Any) -> Any:
    """exp(change), for small changes."""
    return (_2 + change) / (_2 - change)


@njit(cache=True, fastmath=True, forceinline=True, error_model="numpy")
def _changed(axis: Triple, stretch: Any, half_turn: Triple, thinnest: Any) -> Triple:
    """Cayley's formula turns the axis exactly, without a sine."""
    swing = cross(half_turn, axis)
    swing = plus(swing, cross(half_turn, swing), _1)
    turned = plus(axis, swing, _2 / (_1 + dot(half_turn, half_turn)))
    return times(
        turned, _growth(stretch if dot(axis, axis) > thinnest * thinnest else max(stretch, _0))
    )


@parallel_kernel(fastmath=True, error_model="numpy")
def _descend(
    shown: Array,
    rows: Array,
    rates: Array,
    setting: Array,
    world_means: Array,
    means: Array,
    axes: Array,
    colours: Array,
    opacities: Array,
    harmonics: Array,
    moments: Array,
    record: Array,
) -> None:
    for row in prange(len(shown)):
        i = shown[row]
        direction, distance = heading(triple_at(setting, 0, 0), triple_at(world_means, i, 0))
        pixel = distance * setting[1, 0]
        set_triple(record, i, 0, (record[i, 0] + rows[row, PULL], record[i, 1] + _1, pixel))

        a, b, c = column_at(axes, i, 0), column_at(axes, i, 1), column_at(axes, i, 2)
        d_a, d_b = triple_at(rows, row, D_AXES), triple_at(rows, row, D_AXES + 3)
        d_c, d_colour = triple_at(rows, row, D_AXES + 6), triple_at(rows, row, D_COLOUR)
        opacity = opacities[i]
        d_logit = rows[row, D_OPACITY] * opacity * (_1 - opacity)
        set_triple(rows, row, _MOVE, triple_at(rows, row, D_MEAN))
        set_triple(rows, row, _STRETCH, (dot(a, d_a), dot(b, d_b), dot(c, d_c)))
        set_triple(
            rows, row, _TURN, plus(plus(cross(a, d_a), cross(b, d_b), _1), cross(c, d_c), _1)
        )
        set_triple(rows, row, _COLOUR, d_colour)
        set_triple(rows, row, _OPACITY, (d_logit, np.sqrt(dot(d_colour, d_colour)), _1))
        rows[row, _SPARE] = 0

        settled = MEMORY * moments[i, _ONE] + (_1 - MEMORY)
        squares_settled = SQUARES_MEMORY * moments[i, _SQUARES + _ONE] + (_1 - SQUARES_MEMORY)
        correction = -np.sqrt(squares_settled) / settled
        for first in range(0, _SQUARES, LANES):
            at, slope = i * MOMENTS + first, load(rows, row * GRADIENT + first)
            mean = load(moments, at) * MEMORY + slope * (_1 - MEMORY)
            square = load(moments, at + _SQUARES) * SQUARES_MEMORY + (slope * slope + _TINY) * (
                _1 - SQUARES_MEMORY
            )
            store(moments, at, mean)
            store(moments, at + _SQUARES, square)
            store(
                rows, row * GRADIENT + first, mean * load(rates, first) * correction / root(square)
            )

        set_triple(means, i, 0, plus(triple_at(means, i, 0), triple_at(rows, row, _MOVE), pixel))
        half_turn, thinnest = times(triple_at(rows, row, _TURN), _HALF), THINNEST * pixel
        set_column(axes, i, 0, _changed(a, rows[row, _STRETCH], half_turn, thinnest))
        set_column(axes, i, 1, _changed(b, rows[row, _STRETCH + 1], half_turn, thinnest))
        set_column(axes, i, 2, _changed(c, rows[row, _STRETCH + 2], half_turn, thinnest))
        for channel in range(3):
            # Black has no gradient, so a colour that went below it would stay there.
            colours[i, channel] = max(
                colours[i, channel] + rows[row, _COLOUR + channel], MIN_ALPHA / _2
            )
        odds = opacity * _growth(rows[row, _OPACITY] - setting[1, 2])
        opacities[i] = min(odds / (odds + _1 - opacity), MAX_OPACITY)
        if harmonics.shape[1]:
            size = -setting[1, 1] * np.sqrt(squares_settled / moments[i, _SQUARES + _SHEEN])
            add_along(harmonics, i, direction, times(d_colour, size))
