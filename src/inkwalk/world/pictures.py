"""Pieces of the comic itself, to hang on a wall or lay on a floor."""

from itertools import product

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Picture, Points, Positions, as_picture, resize
from inkwalk.splats import Gaussians
from inkwalk.world.dabs import Surface, paint
from inkwalk.world.site import Site

PIXELS_PER_DAB = 5


def pictures_of(site: Site) -> list[Picture]:
    """Other panels of the place, then two details of this one that keep clear of its hero."""
    drawing = site.drawing
    height, width = drawing.inside.shape
    side = min(height, width) // 2
    corners = product(*(range(0, length - side, side // 3 + 1) for length in (height, width)))
    boxes = [np.s_[y : y + side, x : x + side] for y, x in corners]
    boxes.sort(key=lambda box: -drawing.image[box][::9, ::9].std() * drawing.shown[box].mean() ** 4)
    details = [drawing.image[box] for box in boxes[:6:5]]
    return [as_picture(image) for image in (*(s.image for s in drawing.borrowed), *details)]


def printed(art: Picture, size: Points, budget: int, surface: Surface) -> Gaussians:
    """The middle of `art`, `size` metres large. `surface` takes metres from its top left."""
    shape = np.array(art.shape[1::-1])
    kept = np.maximum(size * (shape / size).min(), 1).astype(int)
    left, top = (shape - kept) // 2
    pixel = float(np.sqrt(size.prod() / (PIXELS_PER_DAB * budget)))
    width, height = np.ceil(size / pixel).astype(int)
    picture = resize(art[top : top + kept[1], left : left + kept[0]], (width, height))

    def in_metres(points: Points, behind: Array) -> Positions:
        return surface(points * pixel, behind * pixel)

    return paint(picture, np.ones((height, width), bool), budget, 4).lay(in_metres)
