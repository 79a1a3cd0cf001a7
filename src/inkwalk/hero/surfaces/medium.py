"""Whether a picture is a photograph or a drawing."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgba
from inkwalk.ink.rasters import blur, lightness, resize, shrink

SIDE = 320
"""Every length in pixels here is at this longer side."""
STROKE = np.ones((7, 7), np.uint8)
FAINTEST_LINE = ((0.0, 0.06), (0.125, 0.28))
"""By the depth of the shading, how dark thin marks must be to be lines, and not hair or folds."""
FAINTEST_OUTLINE = ((0.004, 0.014), (0.125, 0.45))
"""Likewise for its rim, which in a photograph may be a fringe of dark background."""
FLAT, BLACK = 0.01, 0.2


def is_photo(cutout: Rgba) -> bool:
    """True for a photograph or a shaded render. A drawing has lines where those have shading."""
    scale = SIDE / max(cutout.shape[:2])
    size = (max(1, round(cutout.shape[1] * scale)), max(1, round(cutout.shape[0] * scale)))
    small = resize(cutout, size) / 255
    inside = small[..., 3] > 0.5
    core = shrink(inside, 2)
    if not core.any():
        return False
    grey = lightness(small[..., :3]) * inside
    unlined = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, STROKE)
    lines = np.percentile((unlined - grey)[inside], 95)
    shading = np.median(
        np.abs(blur_within(unlined, core, 3) - blur_within(unlined, core, 10))[core]
    )
    if _is_boldly_inked(grey, inside & ~core, core):
        return False
    rim = (cv2.dilate(grey, STROKE) - grey)[inside & ~core]
    outlined = rim.size and np.median(rim) > np.interp(shading, *FAINTEST_OUTLINE)
    return bool(lines < np.interp(shading, *FAINTEST_LINE) and not outlined)


def _is_boldly_inked(grey: Array, rim: Mask, core: Mask) -> bool:
    """Flat colour inside a black line too wide to be found as a stroke."""
    flat = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, STROKE)[core] < FLAT
    return bool(rim.any() and np.percentile(grey[rim], 80) < BLACK and flat.mean() > 0.4)


def blur_within(values: Array, known: Mask | Array, sigma: float) -> Array:
    """A blur that takes nothing from where `known` is zero."""
    weights = known.reshape(known.shape + (1,) * (values.ndim - 2))
    return np.asarray(
        blur(values * weights, sigma) / (blur(known, sigma) + 1e-6).reshape(weights.shape)
    )
