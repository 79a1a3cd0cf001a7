"""Marks on the drawn ground that stand up, as grass does. Laid flat, they would be streaks."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import (
    Picture,
    Points,
    as_picture,
    blur,
    grow,
    lightness,
    resize,
    strongest,
)

CONTRAST = 0.07
UPRIGHT = 0.55
"""A mark stands where the picture changes across by at least this much of its change downwards."""
RULED = 0.55
"""Lines that agree this well over a wide area are furrows, boards or a road's edge."""
TUFT = (0.06, 0.1)
"""Its width and height, in eye heights."""
STANDING = 0.8
"""From lying flat, at 0, to upright."""


def standing_strokes(picture: Picture, grass: Mask) -> tuple[Mask, Picture]:
    """The strokes within `grass` that stand, and the picture without them."""
    size = grass.shape[::-1]
    coarse = cv2.medianBlur((255 * picture[::3, ::3]).astype(np.uint8), 9)
    fills = resize(as_picture(coarse), size)
    grey = blur(lightness(picture), 0.8)
    dx, dy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    across, down, skew = (blur(energy, 4) for energy in (dx * dx, dy * dy, 2 * dx * dy))
    slant = np.abs(blur(skew, 14)) / (blur(across + down, 14) + 1e-6)
    marks = grass & (strongest(picture - fills) > CONTRAST) & (across > UPRIGHT * down)
    marks = grow(marks & (slant < RULED), 1) & grass
    if not marks.any():
        return marks, picture
    return marks, spread(picture, ~grow(marks, 1))


def rooted_rows(centres: Points, horizon: float, middle: float) -> Array:
    """For each dab, the row where the tuft that it belongs to has its root."""
    drops = np.maximum(centres[:, 1] - horizon, 1)
    tier = np.floor(np.log(drops) / (4 * TUFT[1]))
    lane = np.floor((centres[:, 0] - middle) / (TUFT[0] * np.exp(4 * TUFT[1] * (tier + 0.5))))
    phase = (0.618 * lane + 0.31 * np.sin(lane * lane) + 0.37 * tier) % 1
    return np.asarray(
        horizon + np.exp(TUFT[1] * (np.ceil(np.log(drops) / TUFT[1] + phase) - phase))
    )
