"""The picture that a hero should match, at the size at which the two are compared."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgba
from inkwalk.hero.surfaces.maps import distance_inside
from inkwalk.ink.rasters import ramp
from inkwalk.ink.restore import restore

CORRECTIONS = 3
FRINGE = (0.8, 2.2)
"""Pixels from the edge of a photograph's figure, within which the background shines through."""


def goal_of(cutout: Rgba, size: tuple[int, int], inked: bool) -> Float[Array, "height width 4"]:
    """Straight RGBA from 0 to 1. Enlarged lines are redrawn crisply, yet shrink to the original."""
    own = cutout.astype(np.float32) / 255
    own[..., :3] = _spread_outwards(own, inked)
    if size[0] <= own.shape[1]:
        return cv2.resize(own, size, interpolation=cv2.INTER_AREA)
    goal = cv2.resize(own, size, interpolation=cv2.INTER_CUBIC)
    if inked:
        crisp = restore((own[..., :3] * 255).round().astype(np.uint8), size[0] / own.shape[1])
        goal[..., :3] = cv2.resize(crisp, size) / 255
    for _ in range(CORRECTIONS):
        missing = own - cv2.resize(goal, own.shape[1::-1], interpolation=cv2.INTER_AREA)
        goal = (goal + cv2.resize(missing, size, interpolation=cv2.INTER_CUBIC)).clip(0, 1)
    return goal


def _spread_outwards(own: Float[Array, "height width 4"], inked: bool) -> Array:
    """The figure's colours, run on past its edge in place of the background's."""
    depth = distance_inside(np.pad(own[..., 3] > 0.5, 4, "edge"))[4:-4, 4:-4]
    pure = (depth > 0).astype(np.float32) if inked else ramp(depth, *FRINGE)
    weights = pure[..., None] + 1e-6 * own[..., 3:] + 1e-12
    near = cv2.GaussianBlur(np.dstack([own[..., :3] * weights, weights]), (0, 0), 1.5)
    filled = near[..., :3] / near[..., 3:]
    return np.asarray(filled + pure[..., None] * (own[..., :3] - filled))
