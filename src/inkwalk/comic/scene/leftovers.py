"""A last look at what the layout head sees and no cutout covers, lest it become wallpaper."""

from dataclasses import replace

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.comic import masks
from inkwalk.comic.objects import FIGURES, SMALLEST, THINGS, chance_within, figure_kind
from inkwalk.comic.scene_types import Cutout
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import connected_to, grow, shrink, union
from inkwalk.vision import sam
from inkwalk.vision.layout import stretch

LIKELY = 0.5
MOST_AREAS = 5
MOST_POINTS = 7
POINT_AREA = 0.004  # An area gets a point for each such share of the panel.
SITTER_PIXELS = 151  # The two ends of a bench are one thing, though someone sits between them.
PART_QUALITY = 0.6
PART_PURITY = 0.6
LIMB = 0.3  # A leftover below this share of a figure it touches is that figure's limb.
WHEEL = 0.1  # The same for things.
FIGURE_PURITY = 0.68  # A doubtful figure becomes a thing, so that nobody talks to a weed.
GROUND_BELOW = 0.25
KNEE = 0.7  # Of a person's height, from the top.
TOUCHING = 5  # Pixels: the ink line between two masks belongs to neither.


def with_leftovers(cutouts: list[Cutout], survey: Survey) -> list[Cutout]:
    """The cutouts in their order, some with a missed limb added, and then new ones."""
    cutouts = list(cutouts)
    free = ~union([cutout.mask for cutout in cutouts], ~survey.free)
    for family in (FIGURES, THINGS):
        chance = chance_within(survey, family, free)
        for area in _likely_areas(chance, bridged=family == THINGS):
            mask = _assembled(area, chance, survey, free)
            if mask.mean() < SMALLEST:
                continue
            free &= ~mask
            if (owner := _owner(mask, cutouts, is_thing=family == THINGS)) is not None:
                body = cutouts[owner].mask
                # Pieces that do not reach the body are scenery, and would be painted out with it.
                limb = mask & connected_to(grow(mask, TOUCHING), body)
                cutouts[owner] = replace(cutouts[owner], mask=body | limb)
            elif family == FIGURES and chance[mask].mean() > FIGURE_PURITY:
                cutouts.append(Cutout(figure_kind(mask, survey.layout), mask))
            elif _stands(mask, survey):
                cutouts.append(Cutout("thing", mask))
    return cutouts


def without_stray_legs(cutouts: list[Cutout], hero: Cutout) -> list[Cutout]:
    """A "person" that hangs from the hero's knees is a shoe or a broom: nobody to talk to."""
    if hero.kind != "person" or not hero.mask.any():
        return cutouts
    _, top, _, height = masks.box_of(hero.mask)
    around, knees = grow(hero.mask, TOUCHING), round(top + KNEE * height)
    return [
        Cutout("thing", cutout.mask)
        if cutout.kind == "person" and cutout.mask[around].any() and not cutout.mask[:knees].any()
        else cutout
        for cutout in cutouts
    ]


def _likely_areas(chance: Array, bridged: bool) -> list[Mask]:
    likely = grow(shrink(chance > LIKELY, 3), 3)
    row = np.ones((1, SITTER_PIXELS if bridged else 1), np.uint8)
    between = cv2.morphologyEx(likely.astype(np.uint8), cv2.MORPH_CLOSE, row, borderValue=(0,)) > 0
    pieces, sizes = masks.label(likely | (between & (chance == 0)))
    areas = [(pieces == index) & likely for index in np.argsort(-sizes)[:MOST_AREAS] if index]
    return [area for area in areas if area.mean() > SMALLEST]


def _assembled(area: Mask, chance: Array, survey: Survey, free: Mask) -> Mask:
    """All the parts that SAM sees in the area. Slats and legs seldom come as one mask."""
    points = masks.inner_points(area, min(MOST_POINTS, 1 + int(area.mean() / POINT_AREA)))
    prompts = [
        sam.Prompt(masks.corners_of(grow(area, 6))),
        *(sam.Prompt(inside=[point]) for point in points),
    ]
    near, whole = grow(area, 25), np.zeros_like(area)
    for logits, _ in sam.readings(survey.embedding, prompts, PART_QUALITY):
        part = (logits > 0) & free
        if masks.share_in(part, near) > 0.85 and chance[part].mean() > PART_PURITY:
            whole |= part
    return masks.without_specks(grow(shrink(grow(whole, 2), 4), 2) & free)


def _stands(mask: Mask, survey: Survey) -> bool:
    """Whether there is ground just below it, as there is not below a stone in a wall."""
    left, _, right, bottom = map(int, masks.corners_of(mask))
    ground = stretch(survey.layout.chance_of("ground"), mask.shape)
    return bool(ground[bottom - 1 : bottom + 25, left:right].mean() > GROUND_BELOW)


def _owner(limb: Mask, cutouts: list[Cutout], is_thing: bool) -> int | None:
    around = grow(limb, TOUCHING)
    contacts = [
        (around & cutout.mask).sum()
        * (
            (cutout.kind == "thing") == is_thing
            and limb.sum() < (WHEEL if is_thing else LIMB) * cutout.mask.sum()
        )
        for cutout in cutouts
    ]
    return int(np.argmax(contacts)) if any(contacts) else None
