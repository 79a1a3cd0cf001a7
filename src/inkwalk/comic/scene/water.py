"""Streams, ponds and the sea."""

import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.comic import masks
from inkwalk.comic.scene.noun_map import NounMap
from inkwalk.comic.scene_types import Cutout
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import connected_to, depth_inside, grow, shrink, union
from inkwalk.vision import nouns, sam
from inkwalk.vision.layout import stretch
from inkwalk.vision.siglip import gist_of

WATERS = nouns.of("water") - {"puddle"}  # A puddle is walked through, and is often only a shine.
VESSELS = {"boat", "ship"}
LIKELY = 0.4
SMALLEST = 0.008  # Share of the panel.
MOST_STRETCHES = 3
LEAST_PURITY = 0.3  # Mean chance over a mask of SAM's. Plain water says less than its ripples.
LEAST_QUALITY = 0.5
AFLOAT = 12  # Pixels under a hull in which its water is looked for.


def find_water(
    survey: Survey, seen: NounMap, cutouts: list[Cutout], setting: str
) -> tuple[Mask | None, str]:
    """Where there is water, also behind whoever wades in it, and what it is called."""
    covered = union([one.mask for one in cutouts], ~survey.free)
    level = stretch(survey.layout.chance_of("ground"), covered.shape) > 0.3
    chance = seen.chance_of(WATERS)
    water = np.zeros_like(covered)
    for area in masks.pieces_of((chance > LIKELY) & ~covered, SMALLEST)[:MOST_STRETCHES]:
        if masks.share_in(area, level) > LIKELY:
            water |= _traced(area, chance, survey, covered)
    if setting == "sea":
        # Flat tone could be anything, but what a boat stands on at sea is water.
        hulls = union([one.mask for one in cutouts if one.label in VESSELS], np.zeros_like(water))
        water |= connected_to(level & ~covered, np.roll(hulls, AFLOAT, axis=0))
    if water.mean() < SMALLEST:
        return None, ""
    chances = nouns.chances(gist_of(survey.window.image).of(water), "water")
    name = "sea" if setting == "sea" else nouns.likeliest(chances * (nouns.NOUNS != "puddle"))[0]
    water = shrink(grow(water, 4), 4)
    hidden = grow(covered, 3)
    nearer_water = depth_inside(~water) < depth_inside(water | hidden)
    return water | (hidden & nearer_water), name


def _traced(area: Mask, chance: Array, survey: Survey, covered: Mask) -> Mask:
    """The area with the banks that SAM gives it, or as it is if SAM sees none."""
    points = masks.inner_points(area, 3)
    prompts = [sam.Prompt(inside=points), sam.Prompt(masks.corners_of(grow(area, 10)), points)]
    readings = [
        masks.without_pinholes(masks.without_specks(logits > 0)) & ~covered
        for logits, _ in sam.readings(survey.embedding, prompts, LEAST_QUALITY)
    ]
    wet = [
        one
        for one in readings
        if masks.share_in(area, one) > 0.5 and chance[one].mean() > LEAST_PURITY
    ]
    return max(wet, key=lambda one: (chance[one] - LEAST_PURITY / 2).sum(), default=area)
