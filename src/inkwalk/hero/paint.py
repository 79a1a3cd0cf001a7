"""Colour on every side of a body, from the one side that is drawn."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.body import Posed
from inkwalk.hero.coat import Coat, bands, find_swatch, flat_colours, flatness
from inkwalk.hero.drawing import Drawing, sample
from inkwalk.hero.mesh import mix, ramp
from inkwalk.hero.regions import REGIONS, Region
from inkwalk.hero.sight import Sight
from inkwalk.hero.surface import BodySurface

LEAST_SEEN = 0.015
"""A region with less of its surface in sight than this borrows its colour."""
BAND_PULL = 0.04
"""A seen colour runs on for about five edges before the region's own takes over."""


def paint_body(
    surface: BodySurface,
    built: Posed,
    shares: Float[Array, "vertices regions"],
    sight: Sight,
    drawing: Drawing,
    stock: dict[str, Vector],
) -> Float[Array, "fine 3"]:
    """Seen colour over mirrored colour over a fill. `stock` has colours for unseen regions."""
    topology, twins = surface.topology, surface.twins
    colours = _fill(surface, built, shares, sight, drawing, stock)
    if surface.body.kind == "biped":
        colours = mix(colours, drawing.ink, _seams(surface, shares))
    own, mirrored = (
        (drawing.colour_at(places), sample(drawing.within_outline, places))
        for places in (topology.refine(sight.places), topology.refine(sight.places[twins]))
    )
    for trust, (seen, clear) in (
        (sight.back[twins], mirrored),
        (sight.back, own),
        (sight.front[twins], mirrored),
        (sight.front, own),
    ):
        cover = ramp(topology.refine(topology.blur(trust, 1)), 0.25, 0.75) * clear
        colours = mix(colours, seen, cover)
    return colours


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
    coats = {name: Coat(colour[None]) for name, colour in stock.items()}
    expected = np.zeros_like(colours)
    for index, region in enumerate(regions):
        members = owners == index
        coat = coats[region.like].plain()
        if sight.glimpsed[members].sum() > LEAST_SEEN * members.sum():
            palette = flat_colours(colours[members], flat[members], evidence[members])
            swatch = find_swatch(drawing, region.name, palette[0]) if region.marked else None
            crispness = flatness(palette, flat[members], evidence[members])
            coat = Coat(palette, crispness, swatch or coat.swatch)
        coats[region.name] = coat
        expected[members] = coat.palette[0]
        if region.banded and len(coat.palette) > 1:
            along = _along(surface, built, region)[members]
            expected[members] = bands(coat.palette, flat[members], evidence[members], along)

    seen = flat * trust[:, None]
    targets = seen + seen[surface.twins] + BAND_PULL * expected
    pulls = trust + trust[surface.twins] + BAND_PULL
    fill = topology.refine(topology.membrane(targets / pulls[:, None], pulls))
    fine_owners = topology.refine(shares).argmax(axis=1)
    points = surface.fine_points * drawing.pixels_per_unit
    for index, region in enumerate(regions):
        members = fine_owners == index
        normals = surface.fine_normals[members]
        fill[members] = coats[region.name].over(fill[members], drawing, points[members], normals)
    return fill


def _typical(surface: BodySurface, shares: Array) -> Float[Array, " vertices"]:
    """Low down the front of a person's trunk: a shirt shows there, but the back is all jacket."""
    if surface.body.kind != "biped":
        return np.ones(len(shares))
    return np.asarray(1 - 0.95 * shares[:, 0] * ramp(surface.normals[:, 2], 0.75, 0.95))


def _along(surface: BodySurface, built: Posed, region: Region) -> Float[Array, " vertices"]:
    """The measure that a region's bands follow."""
    if surface.body.kind == "quadruped" and region.name == "torso":
        return surface.normals[:, 1]  # Backs are one colour and undersides another.
    if region.name != "arm":
        return surface.vertices[:, 1]
    down = built.joint_rotations[surface.body.joint_names.index("leftUpperArm"), :, 1]
    return np.asarray(np.abs(surface.vertices[:, 0]) * down[0] + surface.vertices[:, 1] * down[1])


def _seams(surface: BodySurface, shares: Array) -> Float[Array, " fine"]:
    """Ink at collar, cuffs, hem and shoes, where an artist always draws a line."""
    names = [region.name for region in REGIONS["biped"]]
    ends = shares[:, [names.index(name) for name in ("neck", "hand", "foot")]].sum(axis=1)
    level = surface.topology.refine(surface.topology.blur(ends, 3))
    return 0.85 * ramp(np.abs(level - 0.5), 0.09, 0.04)
