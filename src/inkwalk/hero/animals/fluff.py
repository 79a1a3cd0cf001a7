"""How long an animal's coat is."""

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array
from inkwalk.hero.animals.pigment import dyed_pixels
from inkwalk.hero.surfaces.colours import LUMA
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.medium import blur_within
from inkwalk.ink.rasters import ramp

# Each pair runs from a sleek coat to a fluffy one. Lengths are in the template's units.
RAGGED = (0.0017, 0.003)
BULKY = (0.2, 0.8)
SHINY = (0.04, 0.018)
"""Contrast in log lightness: long fur scatters the light that short fur mirrors."""
TEXTURED = (0.002, 0.005)
"""Likewise, at the size of a lock of hair. A smooth model has none."""
WOOLLY = (0.65, 1.1)
COATS = {"hoofed": 0.0, "pig": 0.0, "cat": 0.6}
FLUFFY = (0.25, 0.85)
"""The mean of the three signs, none of which is sure alone."""


def fluffiness(drawing: Drawing) -> float:
    """From zero for a short, smooth coat to one for a long one."""
    fit, (fine, sheen, _) = drawing.fit, _contrasts(drawing)
    shape = dict(zip(fit.body.shape_names, fit.shape, strict=True))
    signs = (
        ramp(_raggedness(drawing), *RAGGED),
        ramp(shape["leg_width"] + shape["neck_width"] + 0.5 * shape["tail_bush"], *BULKY),
        ramp(sheen, *SHINY),
    )
    textured = ramp(fine, *TEXTURED)
    furry = COATS.get(fit.species, 1.0)
    return float(ramp(np.mean(signs), *FLUFFY) * textured * furry)


def curliness(drawing: Drawing) -> float:
    """One for wool, whose contrast is all in small curls, and zero for hair that lies flat."""
    fine, _, broad = _contrasts(drawing)
    return float(ramp(fine / (broad + 1e-6), *WOOLLY))


def _contrasts(drawing: Drawing) -> Float[Array, "3"]:
    """On the body's fur, at the size of a lock, of a gleam and of a muscle."""
    unit = drawing.pixels_per_unit
    fur = (drawing.depth_inside > 0.03 * unit) & (drawing.odds("head", "ear") < 0.4)
    fur &= dyed_pixels(drawing) < 0.3
    if not fur.any():
        return np.zeros(3)
    tones = np.log(drawing.small @ LUMA + 0.1)
    blurs = [blur_within(tones, drawing.mask, 0.004 * 2**step * unit)[fur] for step in range(4)]
    return np.asarray(np.median(np.abs(np.diff(blurs, axis=0)), axis=1))


def _raggedness(drawing: Drawing) -> float:
    """How far the outline usually strays from a smoother one."""
    unit = drawing.pixels_per_unit
    outlines = cv2.findContours(
        drawing.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    outline = max(outlines[0], key=len, default=np.zeros((1, 1, 2)))[:, 0].astype(float)
    close, smooth = (
        ndimage.gaussian_filter1d(outline, reach * unit, axis=0, mode="wrap")
        for reach in (0.012, 0.035)
    )
    return float(np.median(np.linalg.norm(close - smooth, axis=1)) / unit)
