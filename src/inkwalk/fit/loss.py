"""The loss, 0.8 L1 + 0.2 (1 - SSIM), and its gradient, in three sweeps over each channel."""

from typing import Any

import numpy as np
from jaxtyping import Float
from numba import njit, prange

from inkwalk.arrays import Array
from inkwalk.fit.views import View
from inkwalk.splats.drawing import Planes
from inkwalk.splats.lanes import LANES, Lanes, absolute, load, spread, store, total, where_less

_f32 = np.float32

SSIM_SHARE = 0.2
REACH = 5
"""SSIM's usual window: 11 pixels with a sigma of 1.5, and zeros beyond the picture."""
_BELL = np.exp(-(np.arange(REACH + 1) ** 2) / (2 * 1.5**2))
_TAPS = tuple((_BELL / (2 * _BELL.sum() - 1)).astype(_f32))
_C1, _C2 = _f32(0.01**2), _f32(0.03**2)
_BAND = 16
"""Rows that one thread takes at a time."""


class Loss:
    """Keeps its working planes from one picture to the next, while their size holds."""

    def __init__(self) -> None:
        self._size = (0, 0)

    def __call__(
        self, planes: Planes, view: View, background: Float[Array, "3"]
    ) -> tuple[float, float, Planes]:
        """The loss, the mean squared error and the loss's gradient, with both over `background`."""
        if self._size != view.camera.size:
            self._size = width, height = view.camera.size
            self._gradient = np.zeros_like(planes)
            self._inside = (np.arange(planes.shape[2]) < width).astype(_f32)
            self._pair = np.zeros((height, 3, planes.shape[2] + 2 * LANES), _f32)
            self._blurred = np.zeros((height + 2 * REACH, 7, planes.shape[2]), _f32)
        width, height = self._size
        sums = np.zeros((height, 3))
        pixels = view.picture.view(np.uint32)[..., 0]
        working = self._inside, self._pair, self._blurred, sums
        _compare(planes, pixels, view.ignored, background.astype(_f32), *working, self._gradient)
        distance, squares, likeness = sums.sum(0) / (3 * width * height)
        return (1 - SSIM_SHARE) * distance + SSIM_SHARE * (1 - likeness), squares, self._gradient


@njit(cache=True, parallel=True)
def _compare(
    planes: Array,
    pixels: Array,
    ignored: Array | None,
    background: Array,
    inside: Array,
    pair: Array,
    blurred: Array,
    sums: Array,
    gradient: Array,
) -> None:
    height = len(pixels)
    for channel in range(3):
        for row in prange(height):
            _lay_out(planes, pixels, ignored, channel, background[channel], row, pair)
            _blur_across(pair, row, blurred)
        for band in prange(-(-height // _BAND)):
            slopes = np.zeros((3, pair.shape[2]), _f32)
            for row in range(band * _BAND, min(height, (band + 1) * _BAND)):
                _likeness(blurred, row, inside, slopes, sums)
        for row in prange(height):
            _gradient(
                pair, blurred, row, channel, background[channel], 3 * pixels.size, sums, gradient
            )


@njit(cache=True, fastmath=True)
def _lay_out(
    planes: Array,
    pixels: Array,
    ignored: Array | None,
    channel: int,
    behind: Any,
    row: int,
    pair: Array,
) -> None:
    """A row of `pair`: what was drawn, what is wanted, and 1 where that counts."""
    colour, clear, rgba = planes[channel, row], planes[4, row], pixels[row]
    drawn, wanted, counts = pair[row, 0, LANES:], pair[row, 1, LANES:], pair[row, 2, LANES:]
    shift = np.uint32(8 * channel)
    for x in range(len(rgba)):
        drawn[x], counts[x] = colour[x] + clear[x] * behind, 1
    for x in range(len(rgba)):
        level, alpha = _f32(np.int32(rgba[x] >> shift & 255)), _f32(np.int32(rgba[x] >> 24))
        wanted[x] = behind + (level * _f32(1 / 255) - behind) * alpha * _f32(1 / 255)
    if ignored is not None:
        for x in range(len(rgba)):
            if ignored[row, x]:
                drawn[x], counts[x] = wanted[x], 0


@njit(cache=True, forceinline=True)
def _blur(values: Array, at: int, stride: int) -> Lanes:
    result = load(values, at) * _TAPS[0]
    for k in range(1, REACH + 1):
        result += (load(values, at - k * stride) + load(values, at + k * stride)) * _TAPS[k]
    return result


@njit(cache=True)
def _blur_across(pair: Array, row: int, blurred: Array) -> None:
    """Planes 0 to 3 of `blurred`: x, y, x² + y² and x y, as SSIM needs only the variances' sum."""
    padded, width = pair.shape[2], blurred.shape[2]
    for column in range(0, width, LANES):
        at = 3 * row * padded + LANES + column
        mean_x = mean_y = squares = product = spread(0)
        for k in range(-REACH, REACH + 1):
            x, y, tap = load(pair, at + k), load(pair, at + padded + k), _TAPS[abs(k)]
            part_x, part_y = x * tap, y * tap
            mean_x, mean_y = mean_x + part_x, mean_y + part_y
            squares, product = squares + part_x * x + part_y * y, product + part_x * y
        at = 7 * (row + REACH) * width + column
        store(blurred, at, mean_x)
        store(blurred, at + width, mean_y)
        store(blurred, at + 2 * width, squares)
        store(blurred, at + 3 * width, product)


@njit(cache=True)
def _likeness(blurred: Array, row: int, inside: Array, slopes: Array, sums: Array) -> None:
    """Planes 4 to 6 of `blurred`: SSIM's slopes by the means of x, x² and x y, blurred across."""
    padded, width = slopes.shape[1], blurred.shape[2]
    first, likeness = 7 * (row + REACH) * width, spread(0)
    for column in range(0, width, LANES):
        at = first + column
        x, y = _blur(blurred, at, 7 * width), _blur(blurred, at + width, 7 * width)
        agreement, energy = 2 * x * y + _C1, x * x + y * y + _C1
        variance = _blur(blurred, at + 2 * width, 7 * width) - energy + (_C1 + _C2)
        covariance = 2 * _blur(blurred, at + 3 * width, 7 * width) - agreement + (_C1 + _C2)
        scale = load(inside, column) / (energy * variance)
        ssim = agreement * covariance * scale
        likeness += ssim
        by_mean = 2 * scale * (y * (covariance - agreement) + x * ssim * (energy - variance))
        store(slopes, LANES + column, by_mean)
        store(slopes, padded + LANES + column, -2 * ssim * energy * scale)
        store(slopes, 2 * padded + LANES + column, 2 * agreement * scale)
    sums[row, 2] += total(likeness)
    for k in range(3):
        for column in range(0, width, LANES):
            store(
                blurred,
                first + (4 + k) * width + column,
                _blur(slopes, k * padded + LANES + column, 1),
            )


@njit(cache=True)
def _gradient(
    pair: Array,
    blurred: Array,
    row: int,
    channel: int,
    behind: Any,
    values: int,
    sums: Array,
    gradient: Array,
) -> None:
    padded, (_, height, width) = pair.shape[2], gradient.shape
    by_distance, by_likeness = _f32((1 - SSIM_SHARE) / values), _f32(SSIM_SHARE / values)
    distance = squares = spread(0)
    for column in range(0, width, LANES):
        at = 3 * row * padded + LANES + column
        x, y, counts = load(pair, at), load(pair, at + padded), load(pair, at + 2 * padded)
        distance, squares = distance + absolute(x - y), squares + (x - y) * (x - y)
        at = (7 * (row + REACH) + 4) * width + column
        slope = _blur(blurred, at, 7 * width) + x * _blur(blurred, at + width, 7 * width)
        slope += y * _blur(blurred, at + 2 * width, 7 * width)
        sign = where_less(y, x, by_distance) - where_less(x, y, by_distance)
        slope = (sign - slope * by_likeness) * counts
        store(gradient, (channel * height + row) * width + column, slope)
        at = (4 * height + row) * width + column
        store(gradient, at, load(gradient, at) + slope * behind if channel else slope * behind)
    sums[row, 0] += total(distance)
    sums[row, 1] += total(squares)
