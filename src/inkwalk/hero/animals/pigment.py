"""The colours that fur can have: black, grey, white, and every brown from red to cream."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.surfaces.colours import LUMA, mix
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.ink.rasters import ramp

UNLIKE_FUR = (0.05, 0.11)
"""How far outside the browns a colour lies: from a tint of sky or grass to a dye."""
REDDEST = 0.36
"""Red fur leads green by no more than this, and less if it has any blue in it."""
STRONGEST_CAST = 0.25
"""A coat that is further from any fur than this share of its lightness is really that colour."""
WHITE_COAT = 0.86
"""Cameras make a white animal grey."""
BRIGHTEST_GAIN = 1.3
FANCIFUL = (0.3, 0.5)
"""With this much of its head and legs in other colours, an animal is not in fur at all."""


def dyed(colours: Float[Array, "*points 3"]) -> Float[Array, "*points"]:
    """How surely these colours are cloth, plastic, tongue or grass."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    beyond = [
        1.2 * (green - red),
        0.8 * (blue - green),
        0.6 * (red - green + 1.5 * (blue - green) - REDDEST) + UNLIKE_FUR[0],
        # A yellow without any orange in it, as a tennis ball has.
        0.4 * (green - blue - 0.1 - 3 * (red - green).clip(0)),
    ]
    return ramp(np.maximum.reduce(beyond), *UNLIKE_FUR)


def dyed_pixels(drawing: Drawing) -> Float[Array, "height width"]:
    dye = dyed(cv2.GaussianBlur(drawing.small, (0, 0), 1.0))
    bare = _bare(drawing) + 1e-9
    return np.asarray(dye * ramp(float(np.average(dye, weights=bare)), *FANCIFUL[::-1]), np.float32)


def untinted(colours: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
    """Without the faint green and blue that lawn and sky throw on fur. Dyes stay."""
    red, green, blue = colours.T
    warm = np.minimum(green, red - 0.35 * (red - blue).clip(0))
    fur = np.column_stack([red, warm, np.minimum(blue, warm)])
    fur += ((colours - fur) @ LUMA)[:, None]
    return mix(colours, fur, 0.8 * (1 - dyed(colours)))


def white_balance(drawing: Drawing) -> Vector:
    """The gains that take the blue of shade or the green of a lawn out of a coat."""
    colours = drawing.flat[_bare(drawing) > 0.5]
    if not len(colours):
        return np.ones(3)
    tones = colours @ LUMA
    light = np.median(colours[tones >= np.percentile(tones, 70)], axis=0) + 0.02
    red, green, blue = light
    warm = max(red, green + 0.3 * max(green - blue, 0))
    fur = np.array([warm, green, min(blue, green)])
    fur *= (light @ LUMA) / (fur @ LUMA)
    gains = (fur / light) ** ramp(np.ptp(fur / light), 2 * STRONGEST_CAST, 1.5 * STRONGEST_CAST)
    white = ramp(np.ptp(fur) / fur.max(), 0.2, 0.1) * ramp(fur.max(), 0.45, 0.58)
    exposure = np.clip(WHITE_COAT / (np.percentile(tones, 90) + 1e-3), 1, BRIGHTEST_GAIN)
    return np.asarray(gains * exposure**white)


def _bare(drawing: Drawing) -> Float[Array, "height width"]:
    """The parts that are seldom clothed."""
    return np.where(drawing.depth_inside > 3, drawing.odds("head", "ear", "foreleg", "hind_leg"), 0)
