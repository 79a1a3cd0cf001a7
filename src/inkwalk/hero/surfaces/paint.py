"""Colour on every side of a body, from the one side that is drawn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.bodies.body import Posed
from inkwalk.hero.surfaces.coat import (
    OTHER_COLOUR,
    Coat,
    bands,
    find_swatch,
    flat_colours,
    flatness,
    fur_area,
    patterned_area,
    vividness,
)
from inkwalk.hero.surfaces.colours import LUMA, SAME_COLOUR, colour_gap, commonest_colour
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import sample
from inkwalk.hero.surfaces.regions import REGIONS, Region
from inkwalk.hero.surfaces.seams import with_seams
from inkwalk.hero.surfaces.sight import Sight, exposed_alike, preferences
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp

LEAST_SEEN = 0.015
"""A region with less of its surface in sight than this borrows its colour."""
LEAST_TRUNK = 0.08
"""A smaller glimpse of a person's trunk is a collar or a shirt front."""
PATTERNED, PATTERNED_SLEEVE = 0.48, 0.25
"""The share that must show a pattern: of a garment, and of the sleeve of a patterned top."""
GARMENT = 0.2
"""The usual share of a figure that one garment covers."""
TRUSTED = {"quadruped": (0.25, 0.7), "biped": (0.48, 0.62)}
"""Fur may fade into its fill, but on flat cloth a fade looks like a smudge."""
FACE_FUR = 0.35
"""The body's marks are this faint on the head, where they would be taken for features."""
BAND_DOUBT = {"quadruped": 0.0, "biped": 0.15}
"""A glimpse of belly colours all the belly, but a glimpse of strap is not a belt."""
JACKET_BIAS = 3.0
"""A colour on the trunk that the sleeves share is likelier to be on the back too."""
STRAY_ON_SLEEVE = (0.7, 0.45)
"""How common a colour is on the arms, beside their commonest."""
SHADOW = (0.15, 0.25)
BAND_PULL = 0.04
"""A seen colour runs on for about five edges before the region's own takes over."""


def paint_body(
    surface: BodySurface,
    built: Posed,
    shares: Float[Array, "vertices regions"],
    sights: Sequence[Sight],
    stock: dict[str, Vector],
) -> Float[Array, "fine 3"]:
    """Seen colour over mirrored colour over a fill. `stock` has colours for unseen regions."""
    topology, twins = surface.topology, surface.twins
    sights = exposed_alike(surface, sights)
    chosen = preferences(sights)
    # The picture that shows most of the body tells what the rest of it wears.
    fullest = max(sights, key=lambda sight: float(sight.glimpsed.sum()))
    drawing = fullest.drawing
    coats, expected = _coats(surface, built, shares, fullest, drawing, stock)
    sights = [_without_strays(surface, shares, sight, coats, expected) for sight in sights]
    trusts = chosen * [s.front * sample(s.drawing.within_outline, s.places) for s in sights]
    trust = trusts.sum(axis=0)
    seen = np.einsum("pv,pvc->vc", trusts, [sample(s.drawing.flat, s.places) for s in sights])
    pulls = trust + trust[twins] + BAND_PULL
    targets = (seen + seen[twins] + BAND_PULL * expected) / pulls[:, None]
    colours = topology.refine(topology.membrane(targets, pulls))

    fine_shares = topology.refine(topology.blur(shares, 2))
    owners, points = fine_shares.argmax(axis=1), surface.fine_points * drawing.pixels_per_unit
    for index, coat in enumerate(coats):
        its = owners == index
        colours[its] = coat.over(colours[its], drawing, points[its], surface.fine_normals[its])
    if surface.body.kind == "biped":
        colours = with_seams(colours, surface, built, fine_shares, coats, drawing)

    own = [
        (sight.drawing.colour_at(places), sample(sight.drawing.within_outline, places))
        for sight in sights
        for places in [topology.refine(sight.places)]
    ]
    mirrored = [
        (sight.drawing.colour_at(places), sample(sight.drawing.within_outline, places))
        for sight in sights
        for places in [topology.refine(sight.places[twins])]
    ]
    front, back = (np.array([getattr(s, side) for s in sights]) for side in ("front", "back"))
    # A lapel or a row of buttons belongs on one side only.
    across = front[:, twins] * _typical(surface, shares, 0.6)
    for trusts, shares_of_pictures, layers in (
        (back[:, twins], chosen[:, twins], mirrored),
        (back, chosen, own),
        (across, chosen[:, twins], mirrored),
        (front, chosen, own),
    ):
        under = colours
        for trust, share, (drawn, clear) in zip(trusts, shares_of_pictures, layers, strict=True):
            cover = ramp(topology.refine(topology.blur(trust, 2)), *TRUSTED[surface.body.kind])
            colours = colours + (drawn - under) * (cover * clear * topology.refine(share))[:, None]
    return np.asarray(colours, np.float32)


def _without_strays(
    surface: BodySurface, shares: Array, sight: Sight, coats: list[Coat], expected: Array
) -> Sight:
    """Blind to shadows on a person's limbs, and on folded limbs to all that is not their cloth."""
    flat, belongs = sample(sight.drawing.flat, sight.places), np.ones(len(expected))
    for index, (region, coat) in enumerate(zip(REGIONS[surface.body.kind], coats, strict=True)):
        if surface.body.kind == "biped" and region.two_faced:
            its = shares.argmax(axis=1) == index
            belongs[its] = coat.wears(flat[its], expected[its])
    if sight.drawing.fit.posture == "stand":
        belongs = np.maximum.reduce([belongs, ramp(flat @ LUMA, *SHADOW), surface.share("foot")])
    return replace(sight, front=sight.front * belongs, back=sight.back * belongs)


def _coats(
    surface: BodySurface,
    built: Posed,
    shares: Float[Array, "vertices regions"],
    sight: Sight,
    drawing: Drawing,
    stock: dict[str, Vector],
) -> tuple[list[Coat], Float[Array, "vertices 3"]]:
    """Each region's coat, and each vertex's flat colour."""
    regions = REGIONS[surface.body.kind]
    colours, flat = drawing.colour_at(sight.places), sample(drawing.flat, sight.places)
    trust = sight.front * sample(drawing.within_outline, sight.places)
    evidence = (trust + 0.05) * sight.glimpsed * _typical(surface, shares, 0.75)
    evidence *= 1 + JACKET_BIAS * shares[:, 0] * _like_sleeves(drawing, flat)
    if surface.body.kind == "biped":  # Close hatching is more ink than cloth.
        evidence *= (1 - 0.8 * sample(drawing.lines, sight.places)) * vividness(flat)
    evidence *= _usual_on_sleeves(drawing, flat, surface.share("arm"))
    coats = {name: Coat(colour[None]) for name, colour in stock.items()}
    expected = np.zeros_like(colours)
    for index, region in enumerate(regions):
        its = shares.argmax(axis=1) == index
        coat = coats[region.like].plain()
        trunk = surface.body.kind == "biped" and region.name == "torso"
        if sight.glimpsed[its].sum() > (LEAST_TRUNK if trunk else LEAST_SEEN) * its.sum():
            coat = _coat_of(region, coat, colours[its], flat[its], evidence[its], drawing)
        coats[region.name] = coat
        expected[its] = coat.palette[0]
        if region.banded and len(coat.palette) > 1:
            along = _along(surface, built, region)[its]
            doubt = BAND_DOUBT[surface.body.kind]
            expected[its] = bands(coat.palette, flat[its], evidence[its], along, doubt)
    return [coats[region.name] for region in regions], expected


def _coat_of(
    region: Region, like: Coat, colours: Array, flat: Array, evidence: Array, drawing: Drawing
) -> Coat:
    palette = flat_colours(colours, flat, evidence)
    if drawing.fit.body.kind == "quadruped":
        fur = fur_area(drawing, region.name, palette[0])
        swatch = find_swatch(drawing, fur, palette[0]) if region.marked else None
        if swatch is None and like.swatch is not None:
            swatch = like.swatch if region.marked else replace(like.swatch, boldness=FACE_FUR)
        return Coat(palette, flatness(palette, flat, evidence), swatch)
    swatch = None
    if region.marked:
        area = patterned_area(drawing, region.name, PATTERNED, GARMENT * drawing.mask.sum())
        swatch = find_swatch(drawing, area, palette[0])
    elif region.name == "arm" and patterned_area(drawing, "arm", PATTERNED_SLEEVE).any():
        swatch = like.swatch  # A sleeve is too narrow to tell a pattern of its own from creases.
    if swatch is not None:
        return Coat(swatch.ground[None], swatch=swatch)
    strays = np.average(colour_gap(flat[:, None], palette).min(axis=1), weights=evidence + 1e-9)
    return Coat(palette, tolerance=0.07 + 2 * float(strays))


def _like_sleeves(drawing: Drawing, colours: Float[Array, "points 3"]) -> Float[Array, " points"]:
    sleeves = drawing.mask & (drawing.odds("arm") > 0.5)
    if not sleeves.any():
        return np.zeros(len(colours))
    cloth = commonest_colour(drawing.flat[sleeves], drawing.within_outline[sleeves])
    return ramp(colour_gap(colours, cloth), 1.5 * OTHER_COLOUR, OTHER_COLOUR)


def _usual_on_sleeves(drawing: Drawing, colours: Array, on_arm: Array) -> Float[Array, " points"]:
    """Low where a folded arm lies on a colour that the drawn arms have little of, as a pack's."""
    sleeves = drawing.flat[drawing.mask & (drawing.odds("arm") > 0.5)]
    if drawing.fit.posture == "stand" or not len(sleeves):
        return np.ones(len(colours))
    some = sleeves[:: len(sleeves) // 100 + 1]
    shares = (colour_gap(colours[:, None], some) < SAME_COLOUR).mean(axis=1)
    return np.asarray(1 - 0.99 * on_arm * ramp(shares / (shares.max() + 1e-9), *STRAY_ON_SLEEVE))


def _typical(surface: BodySurface, shares: Array, frontal: float) -> Float[Array, " vertices"]:
    """Low where a person's trunk faces ahead: a shirt shows there, but the back is all jacket."""
    if surface.body.kind != "biped":
        return np.ones(len(shares))
    return np.asarray(1 - 0.95 * shares[:, 0] * ramp(surface.normals[:, 2], frontal, frontal + 0.2))


def _along(surface: BodySurface, built: Posed, region: Region) -> Float[Array, " vertices"]:
    """The measure that a region's bands follow."""
    if surface.body.kind == "quadruped" and region.name == "torso":
        # Backs are one colour, and bellies and chests another.
        return np.asarray(surface.normals[:, 1] - surface.normals[:, 2].clip(0))
    if region.name == "torso":
        # One band from the waist up, so that a shirt front does not run round the back.
        waist = built.joint_positions[surface.body.joint_names.index("spine"), 1]
        return np.asarray(np.minimum(surface.vertices[:, 1], waist))
    if region.name != "arm":
        return surface.vertices[:, 1]
    down = built.joint_rotations[surface.body.joint_names.index("leftUpperArm"), :, 1]
    return np.asarray(np.abs(surface.vertices[:, 0]) * down[0] + surface.vertices[:, 1] * down[1])
