"""The regions of a body that are each one garment or one stretch of coat."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import Posed
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp


@dataclass(frozen=True)
class Region:
    name: str
    takes: dict[str, float]
    """The classes of pixel that it may take colour from, and how readily."""
    like: str
    """Where its colour comes from if the picture does not show it."""
    two_faced: bool = False
    """Whether its hidden side looks like the side that is seen, as a limb's does."""
    banded: bool = False
    """Whether colours run round it in rings, as cuffs, belts and socks do."""
    marked: bool = True
    """Whether its marks are a pattern that can be repeated. An eye is not."""


# A region comes after the one that it is like.
REGIONS = {
    "quadruped": (
        Region(
            "torso",
            {"torso": 1, "foreleg": 0.8, "hind_leg": 0.8, "head": 0.3},
            "figure",
            banded=True,
        ),
        Region("head", {"head": 1, "ear": 0.4, "torso": 0.6}, "torso", marked=False),
        Region("ear", {"ear": 1, "head": 0.7}, "head", True, marked=False),
        Region("foreleg", {"foreleg": 1, "torso": 0.7, "hind_leg": 0.3}, "torso", True, True),
        Region("hind_leg", {"hind_leg": 1, "torso": 0.7, "foreleg": 0.3}, "foreleg", True, True),
        Region("tail", {"tail": 1, "torso": 0.6, "hind_leg": 0.4}, "torso", two_faced=True),
    ),
    "biped": (
        Region("torso", {"torso": 1, "skirt": 0.8, "leg": 0.4, "arm": 0.35}, "figure", banded=True),
        Region("neck", {}, "skin"),
        Region("arm", {"arm": 1, "torso": 0.35, "hand": 0.3}, "torso", True, True, False),
        Region("skirt", {"skirt": 1, "torso": 0.8, "leg": 0.35}, "torso", True, True),
        Region("leg", {"leg": 1, "torso": 0.6, "foot": 0.6, "skirt": 0.3}, "trousers", True, True),
        Region("foot", {"foot": 1, "leg": 0.5}, "shoes", True, marked=False),
    ),
}
WAIST_HEIGHT = 0.03
"""Above the hip joint. Trousers end at a level line, not where the thighs meet the trunk."""


def region_shares(surface: BodySurface, built: Posed) -> Float[Array, "vertices regions"]:
    """How much of each vertex lies in each of the body's regions."""
    shares = {region.name: surface.share(region.name) for region in REGIONS[surface.body.kind]}
    if surface.body.kind == "biped":
        collar = built.joint_positions[surface.body.joint_names.index("neck"), 1]
        heights = surface.vertices[:, 1]
        shares["neck"] *= ramp(heights, collar, collar + 0.02)
        trunk = shares["torso"] - shares["neck"] + shares["leg"] + shares["skirt"]
        above = ramp(heights, WAIST_HEIGHT - 0.02, WAIST_HEIGHT + 0.02)
        if shares["skirt"].any():
            shares["leg"] *= ramp(heights, -0.08, -0.12)
            shares["skirt"] = (trunk - shares["leg"]) * (1 - above)
        else:
            shares["leg"] = trunk * (1 - above)
        shares["torso"] = trunk * above
    return np.column_stack(list(shares.values()))
