"""Colour on every side of a body, from the one side that is drawn."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.body import Posed
from inkwalk.hero.coat import OTHER_COLOUR, bands, find_swatch, flat_colours, snapped
from inkwalk.hero.drawing import Drawing, colour_gap, disc, nearest_depths, sample
from inkwalk.hero.mesh import mix, ramp
from inkwalk.hero.outline import places_in_drawing
from inkwalk.hero.regions import REGIONS, Region, region_shares
from inkwalk.hero.surface import BodySurface
from inkwalk.rig.skinning import Bones

FACING = (0.2, 0.45)
"""Where the surface turns further from the viewer than this, the drawing would be smeared."""
AGREEMENT = (0.3, 0.5)
"""How likely a pixel must be to show the right part."""
LEAST_SEEN = 0.015
"""A region with less of its surface in sight than this borrows its colour."""
BAND_PULL = 0.04
"""A seen colour runs on for about five edges before the region's own takes over."""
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
    regions = REGIONS[surface.body.kind]
    agreement = sum(
        share * readiness * sample(drawing.odds(part), places)
        for share, region in zip(shares.T, regions, strict=True)
        for part, readiness in region.takes.items()
    )
    right = ramp(agreement, *AGREEMENT) * shown * (sample(drawing.mask, places) > 0.5)
    in_view = right * ramp(behind, 6 + step, 3 + step / 2)
    facing = drawn.normals[:, 2]
    width = 2 * surface.thickness * drawing.pixels_per_unit
    two_faced = shares @ [region.two_faced for region in regions]
    return Sight(
        places,
        front=in_view * ramp(facing, *FACING) * ramp(overshadowed, 24, 14),
        back=right
        * two_faced
        * ramp(-facing, *FACING)
        * ramp(behind, 1.5 * width + 6, 1.2 * width),
        glimpsed=in_view * facing.clip(0),
    )


def paint_body(
    surface: BodySurface,
    built: Posed,
    to_drawn: Bones,
    drawing: Drawing,
    shown: Bool[Array, " vertices"],
    stock: dict[str, Vector],
) -> tuple[Float[Array, "fine 3"], Sight]:
    """Seen colour over mirrored colour over a fill. `stock` has colours for unseen regions."""
    topology, twins = surface.topology, surface.twins
    shares = region_shares(surface, built)
    sight = look_at(surface, shares, to_drawn, drawing, shown)
    front = sight.front * _near_half_of_head(surface, to_drawn)
    colours = _fill(surface, built, shares, sight, drawing, stock)

    own, mirrored = topology.refine(sight.places), topology.refine(sight.places[twins])
    sources = [
        (drawing.colour_at(places), sample(drawing.within_outline, places))
        for places in (own, mirrored)
    ]
    for trust, (seen, clear) in (
        (sight.back[twins], sources[1]),
        (sight.back, sources[0]),
        (front[twins], sources[1]),
        (front, sources[0]),
    ):
        cover = ramp(topology.refine(topology.blur(trust, 1)), 0.25, 0.75) * clear
        colours = mix(colours, seen, cover)
    if surface.body.kind == "biped":
        colours = mix(colours, drawing.ink, _seams(surface, shares, colours))
    return colours, sight


def _near_half_of_head(surface: BodySurface, to_drawn: Bones) -> Float[Array, " vertices"]:
    """Zero on the far half of a turned head, whose foreshortened eye would not match the other."""
    left_is_near = to_drawn[surface.body.joint_names.index("head"), 2, 0]
    if abs(left_is_near) < TURNED_HEAD:
        return np.ones(surface.topology.size)
    far = ramp(surface.vertices[:, 0] * np.sign(left_is_near), 0, -1.5 * surface.spacing)
    return np.asarray(1 - far * surface.share("head"))


def _fill(
    surface: BodySurface,
    built: Posed,
    shares: Float[Array, "vertices regions"],
    sight: Sight,
    drawing: Drawing,
    stock: dict[str, Vector],
) -> Float[Array, "fine 3"]:
    """Seen colours run on into each region's own flat colours, marked as its cloth or coat is."""
    topology, regions = surface.topology, REGIONS[surface.body.kind]
    colours, flat = drawing.colour_at(sight.places), sample(drawing.flat, sight.places)
    trust = sight.front * sample(drawing.within_outline, sight.places)
    evidence = (trust + 0.05) * sight.glimpsed * _typical(surface, shares)
    owners = shares.argmax(axis=1)
    palettes = {name: colour[None] for name, colour in stock.items()}
    expected = np.zeros_like(colours)
    for index, region in enumerate(regions):
        members = owners == index
        if sight.glimpsed[members].sum() > LEAST_SEEN * members.sum():
            palette = flat_colours(colours[members], flat[members], evidence[members])
        else:
            palette = palettes[region.like][:1]
        palettes[region.name] = palette
        expected[members] = palette[0]
        if region.banded and len(palette) > 1:
            along = _along(surface, built, region)[members]
            expected[members] = bands(palette, flat[members], evidence[members], along)

    both = trust + trust[surface.twins]
    seen = flat * trust[:, None] + (flat * trust[:, None])[surface.twins]
    pulls = both + BAND_PULL
    smooth = topology.refine(
        topology.membrane((seen + BAND_PULL * expected) / pulls[:, None], pulls)
    )

    fill = np.zeros_like(smooth)
    fine_shares = topology.refine(shares)
    fine_owners = fine_shares.argmax(axis=1)
    points = surface.fine_points * drawing.pixels_per_unit
    swatches = {}
    for index, region in enumerate(regions):
        members, palette = fine_owners == index, palettes[region.name]
        area = drawing.mask & (drawing.odds(region.name) > 0.5)
        swatch = find_swatch(drawing, area, palette[0]) or swatches.get(region.like)
        swatches[region.name] = swatch
        ground = smooth[members]
        if surface.body.kind == "biped":
            ground = snapped(ground, palette)
        if swatch is not None and region.name != "head":
            marks = swatch.marks(drawing, points[members], surface.fine_normals[members])
            alike = ramp(colour_gap(ground, swatch.ground), 2.5 * OTHER_COLOUR, OTHER_COLOUR)
            ground = ground + marks * alike[:, None]
        fill[members] = ground
    return fill.clip(0, 1)


def _typical(surface: BodySurface, shares: Array) -> Float[Array, " vertices"]:
    """Low down the front of a person's trunk: a shirt shows there, but the back is all jacket."""
    if surface.body.kind != "biped":
        return np.ones(len(shares))
    return np.asarray(1 - 0.95 * shares[:, 0] * ramp(surface.normals[:, 2], 0.75, 0.95))


def _along(surface: BodySurface, built: Posed, region: Region) -> Float[Array, " vertices"]:
    if region.name != "arm":
        return surface.vertices[:, 1]
    down = built.joint_rotations[surface.body.joint_names.index("leftUpperArm"), :, 1]
    return np.asarray(np.abs(surface.vertices[:, 0]) * down[0] + surface.vertices[:, 1] * down[1])


def _seams(surface: BodySurface, shares: Array, colours: Array) -> Float[Array, " fine"]:
    """Ink at collar, cuffs, hem and shoes, where an artist always draws a line."""
    names = [region.name for region in REGIONS["biped"]]
    ends = shares[:, [names.index(name) for name in ("neck", "hand", "foot")]].sum(axis=1)
    level = surface.topology.refine(surface.topology.blur(ends, 3))
    return 0.85 * ramp(np.abs(level - 0.5), 0.09, 0.04)
