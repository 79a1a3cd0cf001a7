"""The lines that an artist would draw on any person: collar, cuffs, waist, shoes and fingers."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.body import Posed
from inkwalk.hero.coat import OTHER_COLOUR, Coat
from inkwalk.hero.drawing import colour_gap
from inkwalk.hero.regions import REGIONS, WAIST_HEIGHT
from inkwalk.hero.surface import BodySurface
from inkwalk.ink.rasters import ramp

SEAM_WIDTH = 0.0028
"""Half its width, in the template's units."""
SEAM_INK = 0.85


def seams(
    surface: BodySurface, built: Posed, shares: Float[Array, "fine regions"], coats: list[Coat]
) -> Float[Array, " fine"]:
    """How much ink lies on each fine point. `shares` and `coats` go by region."""
    index = {region.name: i for i, region in enumerate(REGIONS["biped"])}
    ends = shares[:, [index["neck"], index["foot"]]].sum(axis=1)
    lines = ramp(np.abs(ends - 0.5), 0.11, 0.05)
    lower = index["skirt" if shares[:, index["skirt"]].any() else "leg"]
    top, bottom = coats[index["torso"]].palette[0], coats[lower].palette[0]
    if lower == index["leg"] or colour_gap(top, bottom) > OTHER_COLOUR / 2:  # Else it is a dress.
        on_trunk = shares[:, index["torso"]] + shares[:, lower] > 0.5
        lines = np.maximum(lines, _line(surface.fine_points[:, 1] - WAIST_HEIGHT) * on_trunk)
    return np.asarray(SEAM_INK * lines)


def _line(offsets: Array) -> Array:
    return ramp(np.abs(offsets), 1.5 * SEAM_WIDTH, 0.5 * SEAM_WIDTH)
