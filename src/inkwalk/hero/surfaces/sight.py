"""Which parts of a fitted surface the picture shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.colours import mix
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import disc, nearest_depths, sample
from inkwalk.hero.surfaces.outline import places_in_drawing
from inkwalk.hero.surfaces.regions import REGIONS
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.rig.clip import Bones

FACING = {"quadruped": (0.15, 0.4), "biped": (0.3, 0.55)}
"""Where the surface turns further from the viewer than this, the drawing would be smeared."""
AGREEMENT = (0.3, 0.5)
"""How likely a pixel must be to show the right part."""
TURNED_HEAD = 0.3
"""The sine of the angle beyond which a head's near half stands for both."""
FINEST = 700.0
"""Pixels to the template's unit beyond which a picture has more detail than splats can hold."""
FIRST_PICTURE = 1.3
"""Another picture must be this much better: the hero is compared with its first."""
DECISIVENESS = 12
"""Two pictures never agree exactly, so they are blended only along a narrow seam."""
LEAST_OVERLAP = 40
"""Vertices. Fewer say nothing about exposure."""
EXPOSURES = (0.55, 1.8)


@dataclass(frozen=True)
class Sight:
    """What the picture says about each vertex."""

    drawing: Drawing
    places: Float[Array, "vertices 3"]
    normals: Float[Array, "vertices 3"]
    """In the picture's camera."""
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
    registered: Float[Array, " vertices"] | float = 0.0,
) -> Sight:
    """Where the surface is `registered` on the picture, the picture does not slide over it."""
    drawn = surface.moved(to_drawn)
    places = places_in_drawing(drawn, drawing, shown)
    places = mix(places, drawing.pixels(drawn.vertices), np.asarray(registered))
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
        drawing,
        places,
        drawn.normals,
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


def preferences(sights: Sequence[Sight]) -> Float[Array, "pictures vertices"]:
    """How far each picture is the one to paint each vertex from. The first wins a tie."""
    merits = np.array(
        [
            (sight.front + 0.05 * sight.back + 1e-3)
            * (np.abs(sight.normals[:, 2]) + 0.3)
            * min(sight.drawing.fit.view.pixels_per_unit, FINEST)
            for sight in sights
        ]
    )
    merits[0] *= FIRST_PICTURE
    claims = (merits / merits.max(axis=0)) ** DECISIVENESS
    return np.asarray(claims / claims.sum(axis=0))


def exposed_alike(surface: BodySurface, sights: Sequence[Sight]) -> list[Sight]:
    """Later pictures made as light and as warm as the first, where both show the same places."""
    first, matched = sights[0], [sights[0]]
    wanted = sample(first.drawing.flat, first.places)
    for sight in sights[1:]:
        colours = sample(sight.drawing.flat, sight.places)
        ratios = np.concatenate(
            [
                ((wanted + 0.05) / (colours[same] + 0.05))[first.front * sight.front[same] > 0.5]
                for same in (slice(None), surface.twins)
            ]
        )
        gain = np.median(ratios, axis=0) if len(ratios) > LEAST_OVERLAP else np.ones(3)
        matched.append(replace(sight, drawing=sight.drawing.exposed(gain.clip(*EXPOSURES))))
    return matched


def _near_half_of_head(surface: BodySurface, to_drawn: Bones) -> Float[Array, " vertices"]:
    """Zero on the far half of a turned head, whose foreshortened eye would not match the other."""
    left_is_near = to_drawn[surface.body.joint_names.index("head"), 2, 0]
    if abs(left_is_near) < TURNED_HEAD:
        return np.ones(surface.topology.size)
    far = ramp(surface.vertices[:, 0] * np.sign(left_is_near), 0, -1.5 * surface.spacing)
    return np.asarray(1 - far * surface.share("head"))
