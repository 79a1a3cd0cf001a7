"""Simple marks, from which the features of a face are drawn."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import ramp

WHITE = np.array([0.97, 0.96, 0.93])


def oval(x: Array, y: Array, across: float, up: float) -> Array:
    softness = 0.014 / min(across, up)
    return ramp(np.hypot(x / across, y / up), 1 + softness, 1 - softness)


def stroke(offsets: Array, half_width: float) -> Array:
    return ramp(np.abs(offsets), 1.6 * half_width, 0.6 * half_width)
