"""The sRGB curve. Values run from 0 to 1."""

import numpy as np

from inkwalk.arrays import Array


def linear_from_srgb(colours: Array) -> Array:
    curved: Array = ((colours + 0.055) / 1.055) ** 2.4
    linear: Array = np.where(colours <= 0.04045, colours / 12.92, curved)
    return linear


def srgb_from_linear(colours: Array) -> Array:
    curved: Array = 1.055 * colours ** (1 / 2.4) - 0.055
    srgb: Array = np.where(colours <= 0.0031308, colours * 12.92, curved)
    return srgb
