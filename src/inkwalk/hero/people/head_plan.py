"""A drawn head, stood upright and parted into skin, hair and hat."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.hero.people.complexion import LEAST_HAIR, LEAST_HAT_ODDS, is_same_hide
from inkwalk.hero.people.head_view import PLAN, PLAN_STEP, HeadView
from inkwalk.hero.surfaces.coat import OTHER_COLOUR
from inkwalk.hero.surfaces.colours import colour_gap
from inkwalk.hero.surfaces.maps import disc
from inkwalk.ink.rasters import blur, connected_to, grow, ramp

LEAST_HAT = 0.15
"""Of the head's area."""
BRIM = 0.3
SURE_HAT = 0.65
"""On a head too small to read, wild hair is often taken for a hat."""
COLOUR_SAY = 0.35
"""How far a pixel's colour outweighs the network, whose parts have no sharp edges."""


@dataclass(frozen=True)
class HeadPlan:
    """Masks at the points of `PLAN`. Skin, hair and hat together fill the outline."""

    outline: Mask
    skin: Mask
    hair: Mask
    hat: Mask
    figure: Mask
    """The whole figure, of which the outline is part."""


def plan_head(view: HeadView) -> HeadPlan:
    drawing, (_, up) = view.drawing, PLAN.transpose(2, 0, 1)
    middle = np.linalg.norm(PLAN, axis=2) < 0.5
    outline = (view.plan(blur(view.mask, 0.04 * view.radius)) > 0.45) | middle
    hat = outline & (view.plan(drawing.odds("hat")) > LEAST_HAT_ODDS) & (up > 0)
    hat &= hat.sum() > LEAST_HAT * outline.sum()
    if hat.any() and not view.legible:
        hat &= view.plan(drawing.odds("hat"))[hat].mean() > SURE_HAT
    # A dark brim is taken for hair, but hair under a hat does not stand out so far.
    brim = (np.abs(PLAN[..., 0]) > 0.9) & (up > -0.2) & grow(hat, BRIM / PLAN_STEP)
    hat |= outline & brim & (view.plan(drawing.odds("face")) < 0.5)
    bare = outline & ~hat
    hair = bare & (_hairiness(view) > 0.5) & ~_among_features(view)
    if view.blank or is_same_hide(view.hair, view.skin) or hair.sum() < LEAST_HAIR * bare.sum():
        hair[:] = False
    skin = bare & ~hair
    if hair.any():  # A glint in the hair is not skin.
        skin = bare & grow(connected_to(opened(skin, 0.08), _lower_face(view)), 0.08 / PLAN_STEP)
    # What is neither, below the skull, is a collar.
    hair = bare & ~skin & (hair | (up > -0.5))
    outline = skin | hair | hat | middle
    return HeadPlan(outline, skin, hair, hat, outline | (view.plan(drawing.mask) > 0.5))


def opened(mask: Mask, radius: float) -> Mask:
    """A plan's mask less whatever is narrower than a disc of this many head radii."""
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, disc(radius / PLAN_STEP)) > 0


def _hairiness(view: HeadView) -> Array:
    hair, face = (view.plan(view.drawing.odds(*parts)) for parts in (("hair", "hat"), ("face",)))
    odds = hair / (hair + face + 0.1)
    if not view.shows_face:
        return np.asarray(1 - face)
    contrast = float(colour_gap(view.hair, view.skin))
    towards_hair = (view.plan(view.drawing.flat) - view.skin) @ (view.hair - view.skin)
    by_colour = ramp(towards_hair / (contrast**2 + 1e-6), 0.25, 0.75) - 0.5
    by_colour = np.minimum(by_colour, ramp(hair, 0.1, 0.4) / 2)
    return blur(odds + 2 * COLOUR_SAY * by_colour * ramp(contrast, 0.5 * OTHER_COLOUR, 0.3), 1.5)


def _among_features(view: HeadView) -> Mask:
    """Dark eyes and a beard are easily taken for hair, but the face's shape runs under them."""
    marks = np.vstack([view.eyes, view.noses, view.chins + np.array([0, 0.15])])
    among = np.zeros(PLAN.shape[:2], np.uint8)
    if len(marks):
        corners = np.rint((marks - PLAN[0, 0]) / PLAN_STEP).astype(np.int32)
        cv2.fillConvexPoly(among, cv2.convexHull(corners), (1,))
    return grow(among > 0, 0.16 / PLAN_STEP)


def _lower_face(view: HeadView) -> Mask:
    return np.asarray((view.plan(view.drawing.odds("face")) > 0.5) | _among_features(view))
