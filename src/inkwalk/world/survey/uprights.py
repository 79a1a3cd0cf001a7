"""Bushes and poles on the drawn ground that have no cutout. Left there, they would lie smeared."""

from itertools import combinations

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array, Mask
from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import (
    blur,
    connected_to,
    grow,
    resize,
    shrink,
    unlikeness,
)
from inkwalk.world.survey.outlines import row_range
from inkwalk.world.survey.site import Site

BUSH_SHARES = (0.012, 0.25)
"""Of the panel."""
ON_GROUND = 0.45
"""A plant with less of itself before the ground than this is part of the backdrop."""
LOWEST_BUSH = 0.3
"""Height over width. What is lower is a strip of lawn or a hedge."""
CUT_PIXELS = 40_000
PLUMB = 0.08
SHORTEST_POLE = 0.1
"""Of the panel's height, and all before the ground."""
POLE_WIDTHS = (0.008, 0.12)
POLE_CONTRAST = 0.15


def bushes(site: Site, free: Mask) -> list[Cutout]:
    drawing, ground = site.drawing, site.view.ground_mask()
    chance = drawing.classes["plant"] * free
    labels, count = ndimage.label(chance > 0.5)
    found = []
    for label in np.flatnonzero(
        np.bincount(labels.ravel(), minlength=count) > BUSH_SHARES[0] * free.size
    ):
        blob = labels == label
        tall, wide = np.ptp(row_range(blob)), np.ptp(row_range(blob.T))
        is_bush = blob.mean() < BUSH_SHARES[1] and tall > LOWEST_BUSH * wide
        if label and is_bush and ground[blob].mean() > ON_GROUND:
            found.append(Cutout("plant", _cut_round(drawing.image, blob) & free, "bush"))
    return [bush for bush in found if bush.mask.mean() > BUSH_SHARES[0] / 2]


def _cut_round(image: Array, blob: Mask) -> Mask:
    """A rough mask, drawn in or out to where the colours change."""
    zoom = min(1.0, np.sqrt(CUT_PIXELS / blob.size))
    size = (max(4, round(zoom * blob.shape[1])), max(4, round(zoom * blob.shape[0])))
    rough, reach = resize(blob, size) > 0.5, 0.025 * np.sqrt(size[0] * size[1])
    sure = [shrink(rough, reach), rough, grow(rough, reach)]
    marks = np.select(sure, [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD], cv2.GC_BGD).astype(np.uint8)
    if min(rough.sum(), (~rough).sum()) < 20:
        return blob
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    small = resize(image, size).astype(np.uint8)
    cv2.grabCut(small, marks, (0, 0, 0, 0), *models, 1, cv2.GC_INIT_WITH_MASK)
    return np.asarray(blur(resize(marks % 2, blob.shape[::-1]), 0.6 / zoom) > 0.5)


def poles(site: Site, free: Mask) -> list[Cutout]:
    """Plumb bands of one colour that rise from the ground and cross its far edge."""
    drawing, view = site.drawing, site.view
    grey = cv2.cvtColor(drawing.image, cv2.COLOR_RGB2GRAY)[::2, ::2]
    lines = cv2.createLineSegmentDetector().detect(np.ascontiguousarray(grey))[0]
    edges = []
    for x0, y0, x1, y1 in [] if lines is None else 2 * lines.reshape(-1, 4):
        top, bottom = max(min(y0, y1), float(view.foot_row(x0))), max(y0, y1)
        if abs(x1 - x0) < PLUMB * abs(y1 - y0) and bottom - top > SHORTEST_POLE * view.size[1]:
            edges.append(((x0 + x1) / 2, top, bottom))
    if len(edges) < 2:
        return []
    picture, found = blur(drawing.picture, 1.5), []
    for (left, *one), (right, *other) in combinations(sorted(edges), 2):
        rows = slice(round(max(one[0], other[0])), round(min(one[1], other[1])))
        width = right - left
        if rows.stop <= rows.start or not POLE_WIDTHS[0] < width / drawing.span < POLE_WIDTHS[1]:
            continue
        columns = np.clip([left - 6, left + width / 2, right + 6], 0, view.size[0] - 1).astype(int)
        before, colour, after = np.median(picture[rows, columns], axis=0)
        if min(np.abs(colour - side).max() for side in (before, after)) < POLE_CONTRAST:
            continue
        seeds = np.zeros_like(free)
        seeds[rows, columns[1]] = True
        alike = (unlikeness(picture, colour) < POLE_CONTRAST) & free
        alike[:, np.abs(np.arange(view.size[0]) - columns[1]) > 0.5 * width + 4] = False
        mask = grow(connected_to(alike, seeds), 2) & free
        if mask.any() and row_range(mask)[0] < view.foot_row(left) - 0.05 * view.size[1]:
            found.append(Cutout("thing", mask, "pole"))
            free = free & ~mask
    return found
