"""Shaping a body's surface to its picture, and painting it from there."""

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.body import Posed
from inkwalk.hero.drawing import LUMA, Drawing, commonest_colour
from inkwalk.hero.fitted import Fit
from inkwalk.hero.outline import meet_outline
from inkwalk.hero.paint import paint_body
from inkwalk.hero.regions import region_shares
from inkwalk.hero.sight import Sight, look_at
from inkwalk.hero.surface import BodySurface, bones_between
from inkwalk.rig.clip import Bones

FACE_ATTENTION = 3.0


def shape_and_paint(
    surface: BodySurface, built: Posed, drawing: Drawing, stock: dict[str, Vector]
) -> tuple[BodySurface, Float[Array, "fine 3"], Sight, Bones]:
    to_drawn = bones_between(built, drawing.fit.posed())
    shown = _shown(surface, drawing.fit)
    surface, to_drawn = meet_outline(surface, to_drawn, drawing, shown)
    figure = commonest_colour(drawing.flat[drawing.mask], drawing.odds("torso")[drawing.mask])
    # Invented trousers take a hint of the figure's hue, and a tone that tells them from its top.
    tone = figure @ LUMA
    trousers = (0.25 if tone > 0.33 else 0.45) + 0.2 * (figure - tone)
    stock = {"figure": figure, "trousers": trousers, "shoes": drawing.ink + 0.04, **stock}
    shares = region_shares(surface, built)
    sight = look_at(surface, shares, to_drawn, drawing, shown)
    return surface, paint_body(surface, built, shares, sight, drawing, stock), sight, to_drawn


def _shown(surface: BodySurface, fit: Fit) -> Bool[Array, " vertices"]:
    """False on limbs that the picture lacks, whose place in it is only a guess."""
    missing = {"tail", "arm", "hand", "leg", "foot"} - fit.seen
    return np.asarray(surface.share(*missing) < 0.5)
