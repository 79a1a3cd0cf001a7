"""An object on one flat colour, such as white, in pictures that have no transparency.

Splats that imitate such a backdrop hang all round the object and spoil every other view. So the
object is trained over the colour, and the colour is put back afterwards as a dome.
"""

import numpy as np
from jaxtyping import UInt8
from scipy import ndimage

from inkwalk.arrays import Array, Rgba
from inkwalk.fit.views import View

TOLERANCE = 3
"""Levels in each channel, for a JPEG's noise."""
BORDER_SHARE = 2 / 3
"""An object may touch the picture's edge, and a blank sky holds at most half of it."""

Backdrop = UInt8[Array, "4"]


def plain_backdrop(views: list[View]) -> Backdrop | None:
    """The opaque colour that most of the pictures' borders have, if there is one."""
    border = np.vstack([_border(view.picture) for view in views])
    colour = np.median(border, axis=0).astype(np.uint8)
    return colour if colour[3] == 255 and _matches(border, colour).mean() > BORDER_SHARE else None


def keyed_out(picture: Rgba, backdrop: Backdrop) -> Rgba:
    """Clear where the backdrop reaches from the border. The object may have that colour too."""
    regions = ndimage.label(np.pad(_matches(picture, backdrop), 1, constant_values=True))[0]
    return np.where(regions[1:-1, 1:-1, None] == regions[0, 0], np.uint8(0), picture)


def _border(picture: Rgba) -> UInt8[Array, "pixels 4"]:
    return np.vstack([picture[0], picture[-1], picture[:, 0], picture[:, -1]])


def _matches(pixels: UInt8[Array, "*pixels 4"], colour: Backdrop) -> Array:
    return np.asarray((np.abs(pixels.astype(np.int16) - colour) <= TOLERANCE).all(axis=-1))
