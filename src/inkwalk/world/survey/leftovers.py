"""What the scene's cutouts missed: scraps of the hero and balloons, and things on the ground."""

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic.masks import filled
from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import (
    Plane,
    as_picture,
    blur,
    box_round,
    connected_to,
    grow,
    off_edge,
    resize,
    strongest,
    unlikeness,
)

MARK_CONTRAST = 0.13
CALM = 0.28
"""Where more than this share is marked, marks are texture and not scraps."""
SCRAP_REACH = 6.0
"""In halos: the length of a balloon's tail or a wisp of hair."""
LEAST_UPRIGHT = 12.0
"""In halos: about a tenth of the panel."""
MOST_LEAN = 0.25
"""A line that slants more than this runs along the ground, into the distance."""
LEAST_THING = 0.004
LEAST_DISTINCT = 0.3
"""A missed thing has at least this share of pixels unlike the ground beside it."""


def _off_fill(image: Rgb, window: int) -> Plane:
    """How far each pixel is from the commonest colour in a window about that wide."""
    step = max(1, window // 11)
    fills = cv2.medianBlur(np.ascontiguousarray(image[::step, ::step]), 11)
    return strongest(as_picture(image) - resize(as_picture(fills), image.shape[1::-1]))


def lone_marks(image: Rgb, known: Mask, halo: float) -> Mask:
    """Lines outside `known` that lie on a calm background."""
    marks = (_off_fill(image, round(10 * halo)) > MARK_CONTRAST) & ~known
    calm = blur(marks - np.float32(CALM) * ~known, 4 * halo) < -1e-6
    return np.asarray(marks & ~connected_to(marks, ~calm))


def short_ends(marks: Mask, erased: Mask, inside: Mask, halo: float) -> Mask:
    """The marks that stick a little way out of `erased`, and end before the frame."""
    at_frame = ~off_edge(inside, 2)
    going_on = connected_to(marks, at_frame | ~grow(erased, SCRAP_REACH * halo))
    return np.asarray(connected_to(marks, grow(erased, 2)) & ~going_on)


def missed_things(
    image: Rgb, likely: Mask, ground: Mask, erased: Mask, halo: float
) -> list[Cutout]:
    """Parts of `likely` that differ from the open `ground`. Left there, they would lie smeared."""
    labels, _ = ndimage.label(grow(likely | erased, 1.5 * halo))
    sizes, found = np.bincount(labels[likely]), []
    for label in np.flatnonzero(sizes >= LEAST_THING * likely.size):
        blob = (labels == label) & likely
        box = box_round(blob, round(6 * halo) + 2)
        picture, blob = as_picture(image[box]), blob[box]
        beside = grow(blob, 6 * halo) & ground[box]
        if beside.sum() < 0.05 * blob.sum():
            continue
        distance = unlikeness(picture, np.median(picture[beside], axis=0))
        unlike = distance > max(MARK_CONTRAST, float(np.quantile(distance[beside], 0.7)))
        if unlike[blob].mean() < LEAST_DISTINCT + 0.5 * unlike[beside].mean():
            continue
        rough, mask = unlike & grow(blob, halo) & ~erased[box], np.zeros_like(likely)
        mask[box] = blur(filled(blur(rough, 0.4 * halo) > 0.3), 0.3 * halo) > 0.55
        found.append(Cutout("thing", mask))
    return found


def upright_marks(image: Rgb, known: Mask, ground: Mask, halo: float) -> list[Cutout]:
    """Tall line drawings alone on bare ground, such as a stick figure or a post."""
    labels, _ = ndimage.label(grow(lone_marks(image, known, halo), 0.5 * halo))
    found = []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        tall, wide = rows.stop - rows.start, columns.stop - columns.start
        if tall > max(1.5 * wide, LEAST_UPRIGHT * halo) and wide > 3 * halo:
            shape = filled(labels[rows, columns] == label)
            y, x = np.nonzero(shape)
            lean = abs(np.polyfit(y, x, 1)[0])
            if ground[rows, columns][shape].mean() > 0.4 and lean < MOST_LEAN:
                mask = np.zeros_like(ground)
                mask[rows, columns] = shape
                found.append(Cutout("thing", mask))
    return found
