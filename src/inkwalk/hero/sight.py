"""Which parts of a fitted surface the picture shows."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array
from inkwalk.hero.drawing import Drawing, disc, nearest_depths, sample
from inkwalk.hero.outline import places_in_drawing
from inkwalk.hero.regions import REGIONS
from inkwalk.hero.surface import BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.rig.skinning import Bones

FACING = {"quadruped": (0.15, 0.4), "biped": (0.3, 0.55)}
"""Where the surface turns further from the viewer than this, the drawing would be smeared."""
AGREEMENT = (0.3, 0.5)
"""How likely a pixel must be to show the right part."""
TURNED_HEAD = 0.3
"""The sine of the angle beyond which a head's near half stands for both."""


@dataclass(frozen=True)
class Sight:
    """What the picture says about each vertex."""

    places: Float[Array, "vertices 3"]
    front: Float[Array, " vertices"]
    """How far it is in plain view."""
    back: Float[Array, " vertices"]
    """How far it lies right behind a part of its own limb that is in plain view."""
    glimpsed: Float[Array, " vertices"]
    """Weaker than `front`: in view at all, even if only as a stroke of outline."""


def look_at(
    surface: BodySurface,
    shares: Float[Array, "vertices regions"],
    to_drawn: Bones,
    drawing: Drawing,
    shown: Bool[Array, " vertices"],
) -> Sight:
    drawn = surface.moved(to_drawn)
    places = places_in_drawing(drawn, drawing, shown)
    step = surface.spacing * drawing.pixels_per_unit
    cloud = surface.topology.refine(places)[surface.topology.refine(shown) > 0.5]
    depths = nearest_depths(cloud, drawing.mask.shape, step / 3)
    behind = sample(cv2.dilate(depths, disc(1)), places) - places[:, 2]
    # Whatever stands in front has its own outline, which must not be printed on what is behind.
    overshadowed = sample(cv2.dilate(depths, disc(4)), places) - places[:, 2]
    kind = surface.body.kind
    regions = REGIONS[kind]
    agreement = sum(
        share * readiness * sample(drawing.odds(part), places)
        for share, region in zip(shares.T, regions, strict=True)
        for part, readiness in region.takes.items()
    )
    right = ramp(agreement, *AGREEMENT) * shown * (sample(drawing.mask, places) > 0.5)
    right *= 1 - surface.share("skirt") * ramp(surface.normals[:, 1], -0.4, -0.6)  # Its inside.
    in_view = right * ramp(behind, 6 + step, 3 + step / 2)
    facing = drawn.normals[:, 2]
    width = 2 * surface.thickness * drawing.pixels_per_unit
    two_faced = shares @ [region.two_faced for region in regions]
    return Sight(
        places,
        front=in_view
        * ramp(facing, *FACING[kind])
        * ramp(overshadowed, 24, 14)
        * _near_half_of_head(surface, to_drawn),
        back=right
        * two_faced
        * ramp(-facing, *FACING[kind])
        * ramp(behind, 1.5 * width + 6, 1.2 * width),
        glimpsed=in_view * facing.clip(0),
    )


def _near_half_of_head(surface: BodySurface, to_drawn: Bones) -> Float[Array, " vertices"]:
    """Zero on the far half of a turned head, whose foreshortened eye would not match the other."""
    left_is_near = to_drawn[surface.body.joint_names.index("head"), 2, 0]
    if abs(left_is_near) < TURNED_HEAD:
        return np.ones(surface.topology.size)
    far = ramp(surface.vertices[:, 0] * np.sign(left_is_near), 0, -1.5 * surface.spacing)
    return np.asarray(1 - far * surface.share("head"))
