"""Telling two halves of one figure, as above and below a belt, from two figures that touch."""

import numpy as np

from inkwalk.arrays import Mask
from inkwalk.comic import masks
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import grow
from inkwalk.vision import sam
from inkwalk.vision.layout import mean_under

SEAM = 8  # Pixels: the ink line between two masks belongs to neither.
SAME_TAG = 0.7  # The layout head's chance that they are one. Alone, it would fuse twins.
MOST = 0.7


def are_halves(first: Mask, second: Mask, survey: Survey) -> bool:
    """Whether the layout head takes them for one, and so does SAM when clicked on one."""
    if not (grow(first, SEAM) & second).any():
        return False
    apart = mean_under(first, survey.layout.tags) - mean_under(second, survey.layout.tags)
    if np.exp(-np.square(apart).sum()) < SAME_TAG:
        return False
    # A box round two neighbours would get both from SAM. A click on one of them does not.
    clicks = [sam.Prompt(inside=masks.inner_points(half, 1)) for half in (first, second)]
    seen = ((logits > 0) & survey.free for logits, _ in sam.readings(survey.embedding, clicks))
    return any(
        min(masks.share_in(first, one), masks.share_in(second, one)) > MOST
        and masks.share_in(one, first | second) > MOST
        for one in seen
    )
