"""Things that the reader has drawn a box round."""

from dataclasses import replace

import numpy as np

from inkwalk.arrays import Mask
from inkwalk.comic import masks
from inkwalk.comic.naming import name_thing
from inkwalk.comic.scene_types import Cutout
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import grow, union
from inkwalk.schema import Box
from inkwalk.vision import sam
from inkwalk.vision.layout import stretch
from inkwalk.vision.siglip import gist_of

SLACK = 6  # Pixels by which a box drawn by hand may cut its thing.
LEAST_FILL = 0.03  # Of the box. Where SAM finds less, the box itself is the thing.
ABSORBED = 0.6  # A thing with this share in the boxed one was only a piece of it.


def with_boxed(cutouts: list[Cutout], box: Box, survey: Survey) -> list[Cutout]:
    """The cutouts and, last, the thing in this box of the page. Characters keep their pixels."""
    boxed = survey.window.mask_of(masks.outline_of_box(box))
    figures = [one.mask for one in cutouts if one.character is not None]
    free = ~union(figures, ~survey.free)
    if not (boxed & free).any():
        return cutouts
    mask = _filling(boxed, survey) & free
    if mask.sum() < LEAST_FILL * boxed.sum():
        mask = boxed & free
    pieces = [
        one.character is None and masks.share_in(one.mask, mask) > ABSORBED for one in cutouts
    ]
    mask = union([one.mask for one, piece in zip(cutouts, pieces, strict=True) if piece], mask)
    is_plant = stretch(survey.layout.chance_of("plant"), mask.shape)[mask].mean() > 0.5
    label = name_thing(gist_of(survey.window.image).of(mask))
    kept = [replace(one, mask=one.mask & ~mask) for one in cutouts]
    return [*kept, Cutout("plant" if is_plant else "thing", mask, label)]


def _filling(boxed: Mask, survey: Survey) -> Mask:
    corners, reach = masks.corners_of(boxed), grow(boxed, SLACK)
    [proposal] = sam.segment(survey.embedding, [sam.Prompt(corners)])
    readings = [masks.solid(proposal.logits(index), survey.window.image) for index in range(4)]
    fills = masks.box_overlap(np.array([masks.corners_of(one) for one in readings]), corners)
    return np.asarray(readings[int(np.argmax(fills + proposal.quality))] & reach)
