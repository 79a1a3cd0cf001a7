"""What a depth map adds: the backdrop's shape, and things that stand before it."""

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import Plane, blur, grow, mix, ramp
from inkwalk.world.survey.drawing import HALO
from inkwalk.world.survey.site import Site

FARTHEST = 40.0
RELIEF_RANGE = (0.85, 4.0)
"""Times the wall's depth. What is nearer stands free."""
JOIN = 0.06
"""Over this share of the panel the relief flattens at either side, to meet the walls there."""
CLIFF = 0.03
"""A change of depth from pixel to pixel, as a share, that parts one thing from another."""
SMALLEST = 0.004


def measured_depths(site: Site) -> Plane | None:
    """In metres, at every pixel."""
    view, feet = site.view, site.drawing.feet
    if feet is None:
        return None
    if view.shows_floor:
        return np.asarray(np.minimum(view.ground_depth(feet), FARTHEST))
    drops = (feet - min(site.drawing.horizon_y, feet.min() - 0.1 * np.ptp(feet))).clip(1e-3)
    behind = site.drawing.classes["sky"] < 0.5
    usual = np.median(drops[behind]) if behind.any() else drops.max()
    return np.asarray(np.minimum(view.wall_depth(0.0) * usual / drops, FARTHEST))


def relief_depths(site: Site) -> Plane:
    """The backdrop's, which are the plain wall's where there is no depth map."""
    drawing, flat = site.drawing, site.view.depths()
    if (measured := measured_depths(site)) is None:
        return flat
    ratios, halo = measured / flat, HALO * drawing.span
    known = ~grow(drawing.covered() | ~drawing.shown | (ratios < RELIEF_RANGE[0]), halo)
    known &= drawing.classes["sky"] < 0.5
    if not known.any():
        return flat
    inverse = blur(spread(1 / ratios.clip(*RELIEF_RANGE)[..., None], known)[..., 0], 0.5 * halo)
    columns = np.linspace(0, 1, drawing.size[0])
    inverse = mix(np.ones(1), inverse, ramp(np.minimum(columns, 1 - columns), 0, JOIN))
    ground = site.view.ground_depth(np.arange(drawing.size[1]) + 0.5)[:, None]
    return np.asarray(np.minimum(np.minimum(flat / inverse, FARTHEST), ground))


def raised_cutouts(site: Site) -> list[Cutout]:
    """What the depth map shows well before the ground and the wall, and no cutout covers."""
    drawing = site.drawing
    if (measured := measured_depths(site)) is None:
        return []
    halo, logs = HALO * drawing.span, np.log(measured).astype(np.float32)
    cliffs = cv2.morphologyEx(logs, cv2.MORPH_GRADIENT, np.ones((3, 3))) > 2 * CLIFF
    free = drawing.shown & ~drawing.covered()
    before = (measured < RELIEF_RANGE[0] * site.view.depths()) & free
    before &= drawing.share("ceiling", "sky") < 0.5
    labels, count = ndimage.label(ndimage.binary_opening(before & ~cliffs, iterations=2))
    found = []
    for label in np.flatnonzero(
        np.bincount(labels.ravel(), minlength=count) > SMALLEST * free.size
    ):
        core = labels == label
        if label and drawing.share("wall", "ground")[core].mean() < 0.6:
            alike = np.abs(logs - np.median(logs[core])) < 4 * CLIFF
            mask = core | (grow(core, 4 * halo) & alike & free & drawing.raised())
            found.append(
                Cutout("plant" if drawing.classes["plant"][core].mean() > 0.5 else "thing", mask)
            )
            free &= ~mask
    return found
