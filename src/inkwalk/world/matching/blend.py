"""The share that each splat has in each pixel's colour, which recolouring does not change."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Picture
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import project_in_order
from inkwalk.splats.projection import ACROSS, DOWN, OPACITY, SHEAR, X, Y, lens_of

LEAST_WEIGHT = 0.006
"""A splat that gives a pixel less than this share of its colour is left out of the sums."""


@dataclass(frozen=True)
class Blend:
    """A sparse matrix from splats to pixels."""

    pixels: Array
    owners: Array
    weights: Array
    size: tuple[int, int]
    splats: int

    @classmethod
    def of(cls, splats: Gaussians, camera: Camera) -> "Blend":
        projected, _, order = project_in_order(splats, lens_of(camera))
        clear = np.ones(camera.size[::-1], np.float32)
        # A pixel's weights sum to one, and few pixels have more than a dozen worth keeping.
        pixels, owners = np.empty((2, 20 * clear.size), np.uint32)
        weights = np.empty(len(pixels), np.float32)
        count = _weigh(projected, order, clear, pixels, owners, weights)
        return cls(pixels[:count], owners[:count], weights[:count], camera.size, len(splats))

    def picture(self, colours: Array) -> Picture:
        seen = np.zeros((*self.size[::-1], 3), np.float32)
        _add(seen.reshape(-1, 3), self.pixels, colours, self.owners, self.weights)
        return seen

    def shares(self, picture: Picture) -> Array:
        """What each splat gathers of a picture's colours."""
        sums = np.zeros((self.splats, 3), np.float32)
        _add(sums, self.owners, picture.reshape(-1, 3), self.pixels, self.weights)
        return sums


@njit(cache=True, fastmath=True)
def _add(sums: Array, targets: Array, values: Array, sources: Array, weights: Array) -> None:
    for entry in range(len(weights)):
        target, source, weight = targets[entry], sources[entry], weights[entry]
        for channel in range(3):
            sums[target, channel] += weight * values[source, channel]


@njit(cache=True, fastmath=True)
def _weigh(
    projected: Array, order: Array, clear: Array, pixels: Array, owners: Array, weights: Array
) -> int:
    height, width = clear.shape
    limit = -np.log(LEAST_WEIGHT)
    count, unfinished = 0, np.full(height, width)
    for splat in order:
        x, y, opacity = projected[splat, X], projected[splat, Y], projected[splat, OPACITY]
        across, shear, down = (
            projected[splat, ACROSS],
            projected[splat, SHEAR],
            projected[splat, DOWN],
        )
        reach_y = np.sqrt(limit) / max(down, 1e-6)
        for row in range(max(0, int(y - reach_y + 1)), min(height, int(y + reach_y + 1))):
            if not unfinished[row]:
                continue
            dy = np.float32(row - y)
            middle = x - shear * dy / max(across, 1e-6)
            reach = np.sqrt(max(limit - (down * dy) ** 2, 0)) / max(across, 1e-6)
            first, end = max(0, int(middle - reach + 1)), min(width, int(middle + reach + 1))
            for column in range(first, end):
                if clear[row, column] < LEAST_WEIGHT:
                    continue
                falloff = (across * np.float32(column - middle)) ** 2 + (down * dy) ** 2
                weight = clear[row, column] * opacity * np.exp(-falloff)
                clear[row, column] -= weight
                unfinished[row] -= clear[row, column] < LEAST_WEIGHT
                if weight >= LEAST_WEIGHT and count < len(weights):
                    pixels[count], owners[count] = row * width + column, splat
                    weights[count] = weight
                    count += 1
    return count
