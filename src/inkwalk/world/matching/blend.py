"""The share that each splat has in each pixel's colour, which recolouring does not change."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Picture, Plane
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import project_in_order
from inkwalk.splats.projection import ACROSS, DOWN, OPACITY, SHEAR, X, Y, lens_of

LEAST_WEIGHT = np.float32(0.006)
"""A splat that gives a pixel less than this share of its colour is left out of the sums."""
MAIN_WEIGHT = 0.12
SAME_SURFACE = 0.03
"""Splats whose depths differ by less than this share belong to one surface."""


@dataclass(frozen=True)
class Blend:
    """A sparse matrix from splats to pixels, by rows."""

    order: Array
    """The splats in view, nearest first."""
    starts: Array
    """Where the entries of each of those begin, and where the last one's end."""
    pixels: Array
    weights: Array
    size: tuple[int, int]
    splats: int

    @classmethod
    def of(cls, splats: Gaussians, camera: Camera) -> "Blend":
        projected, _, order = project_in_order(splats, lens_of(camera))
        clear = np.ones(camera.size[::-1], np.float32)
        # A pixel's weights sum to one, and few pixels have more than a dozen worth keeping.
        pixels, weights = (np.empty(20 * clear.size, kind) for kind in (np.uint32, np.float32))
        starts = np.zeros(len(order) + 1, np.uint32)
        _weigh(projected.take(order, axis=0), clear, starts, pixels, weights)
        return cls(order, starts, pixels, weights, camera.size, len(splats))

    def picture(self, colours: Array) -> Picture:
        seen = np.zeros((*self.size[::-1], 3), np.float32)
        _scatter(*self._matrix, colours, seen.reshape(-1, 3))
        return seen

    def shares(self, picture: Picture) -> Array:
        """What each splat gathers of a picture's colours."""
        sums = np.zeros((self.splats, 3), np.float32)
        _gather(*self._matrix, picture.reshape(-1, 3), sums)
        return sums

    def fronts(self, depths: Array) -> Plane:
        """At each pixel, the depth of the front of the surface that mostly shows."""
        main, front = np.full((2, *self.size[::-1]), np.inf, np.float32)
        _fronts(*self._matrix, depths, main.reshape(-1), front.reshape(-1))
        return np.asarray(front)

    @property
    def _matrix(self) -> tuple[Array, Array, Array, Array]:
        return self.order, self.starts, self.pixels, self.weights


@njit(cache=True, fastmath=True, nogil=True)
def _scatter(
    order: Array, starts: Array, pixels: Array, weights: Array, colours: Array, seen: Array
) -> None:
    for rank, splat in enumerate(order):
        red, green, blue = colours[splat, 0], colours[splat, 1], colours[splat, 2]
        for entry in range(starts[rank], starts[rank + 1]):
            pixel, weight = pixels[entry], weights[entry]
            seen[pixel, 0] += weight * red
            seen[pixel, 1] += weight * green
            seen[pixel, 2] += weight * blue


@njit(cache=True, fastmath=True, nogil=True)
def _gather(
    order: Array, starts: Array, pixels: Array, weights: Array, picture: Array, sums: Array
) -> None:
    for rank, splat in enumerate(order):
        red = green = blue = np.float32(0)
        for entry in range(starts[rank], starts[rank + 1]):
            pixel, weight = pixels[entry], weights[entry]
            red += weight * picture[pixel, 0]
            green += weight * picture[pixel, 1]
            blue += weight * picture[pixel, 2]
        sums[splat, 0], sums[splat, 1], sums[splat, 2] = red, green, blue


@njit(cache=True, nogil=True)
def _fronts(
    order: Array,
    starts: Array,
    pixels: Array,
    weights: Array,
    depths: Array,
    main: Array,
    front: Array,
) -> None:
    for rank, splat in enumerate(order):
        for entry in range(starts[rank], starts[rank + 1]):
            if weights[entry] > MAIN_WEIGHT:
                main[pixels[entry]] = min(main[pixels[entry]], depths[splat])
    for rank, splat in enumerate(order):
        for entry in range(starts[rank], starts[rank + 1]):
            if depths[splat] > (1 - SAME_SURFACE) * main[pixels[entry]]:
                front[pixels[entry]] = min(front[pixels[entry]], depths[splat])


@njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _weigh(ellipses: Array, clear: Array, starts: Array, pixels: Array, weights: Array) -> None:
    """`ellipses` are nearest first, and `clear` is the light that each pixel still lets through."""
    height, width = clear.shape
    limit, tiny, one = -np.log(LEAST_WEIGHT), np.float32(1e-6), np.float32(1)
    count, last, unfinished = 0, len(weights) - 1, np.full(height, width)
    for rank in range(len(ellipses)):
        x, y, opacity = ellipses[rank, X], ellipses[rank, Y], ellipses[rank, OPACITY]
        across, down = max(ellipses[rank, ACROSS], tiny), max(ellipses[rank, DOWN], tiny)
        slant, reach_y = ellipses[rank, SHEAR] / across, np.sqrt(limit) / down
        for row in range(max(0, int(y - reach_y + one)), min(height, int(y + reach_y + one))):
            if not unfinished[row]:
                continue
            dy = np.float32(row) - y
            middle, fallen = x - slant * dy, np.square(down * dy)
            reach = np.sqrt(max(limit - fallen, tiny)) / across
            first, end = max(0, int(middle - reach + one)), min(width, int(middle + reach + one))
            for column in range(first, end):
                light = clear[row, np.uintp(column)]
                if light >= LEAST_WEIGHT:
                    falloff = np.square(across * (np.float32(column) - middle)) + fallen
                    weight = light * opacity * _fading(falloff)
                    clear[row, np.uintp(column)] = light - weight
                    unfinished[row] -= light - weight < LEAST_WEIGHT
                    pixels[np.uintp(count)], weights[np.uintp(count)] = row * width + column, weight
                    count = min(count + (weight >= LEAST_WEIGHT), last)
        starts[rank + 1] = count


@njit(cache=True, fastmath=True, inline="always")
def _fading(falloff: float) -> float:
    """exp(-falloff), to a thousandth, at a fraction of its cost."""
    eighth = falloff * np.float32(0.125)
    root = np.float32(1) - eighth * (
        np.float32(1) - eighth * (np.float32(0.495) - eighth * np.float32(0.136))
    )
    fading: float = np.square(np.square(np.square(root)))
    return fading
