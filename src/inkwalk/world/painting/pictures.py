"""Pieces of the comic itself, to hang on a wall or lay on a floor."""

from itertools import product

import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import Picture, Points, Positions, as_picture, resize
from inkwalk.splats import Gaussians
from inkwalk.world.painting.dabs import Surface, paint
from inkwalk.world.survey.site import Site

PIXELS_PER_DAB = 5


def pictures_of(site: Site) -> list[Picture]:
    """Details of the other panels of the place, and of this one without its hero."""
    drawing = site.drawing
    panels = [(one.image, one.inside & (one.classes["balloon"] < 0.3)) for one in drawing.borrowed]
    details = [_details(*panel) for panel in (*panels, (drawing.image, drawing.shown))]
    return [as_picture(detail) for rank in zip(*details, strict=True) for detail in rank]


def _details(image: Rgb, clear: Mask) -> tuple[Rgb, Rgb]:
    """A large one and a small one, where most is drawn and least is lettered."""

    def best(side: int) -> Rgb:
        corners = product(*(range(0, length - side + 1, side // 5 + 1) for length in clear.shape))
        boxes = [np.s_[y : y + side, x : x + side] for y, x in corners]
        return image[
            max(boxes, key=lambda b: image[b][::7, ::7].std() * clear[b][::7, ::7].mean() ** 8)
        ]

    return best(min(clear.shape) * 2 // 3 + 1), best(min(clear.shape) * 2 // 5 + 1)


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
