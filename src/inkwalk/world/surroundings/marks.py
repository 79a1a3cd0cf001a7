"""What is drawn on the invented ground: the artist's own marks, and shadows."""

from dataclasses import replace

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array
from inkwalk.comic.masks import filled
from inkwalk.ink.brush import UP
from inkwalk.ink.rasters import (
    Points,
    as_picture,
    grow,
    mix,
    mottle,
    off_edge,
    ramp,
    resize,
    shrink,
    strongest,
)
from inkwalk.splats import Gaussians, concatenate, discs, patches, unit
from inkwalk.world.modelling.surfaces import laid
from inkwalk.world.painting.dabs import paint
from inkwalk.world.painting.grain import ACROSS, ALONG, CENTRE, SOFT, Grain, ruled_grain, runs
from inkwalk.world.surroundings.floor import Floor
from inkwalk.world.survey.site import Site, on_ground

MARK_CONTRAST = 0.075
STAMP_BUDGET = 20_000
STAMP_METRES = (0.03, 0.45)
MOST_STAMPS = 30
FORESHORTENING = 1.5
"""The drawn ground is seen at a slant, so from above its marks lie this much further apart."""
DRIFT = 1.2
"""Marks gather in drifts, where they are as dense as drawn, rather than thinning evenly."""
NEAR = 5.0
"""Marks thin out beyond this many metres from the start, or they would close into a dark band."""
ZONES = ((1.4, 0.0, 10.0), (4.0, 10.0, 26.0))
"""The scale of the marks, and the metres from the yard's middle between which they lie."""
USUAL_FOCAL = 700
FAINTEST = 0.5
SHADOW_SPACING = 0.1


def ground_marks(floor: Floor, budget: int, rng: np.random.Generator) -> Gaussians:
    site, materials = floor.site, floor.materials
    parts = []
    if site.setting == "landscape":
        parts += _lone_marks(floor, rng)
    dashes = ruled_grain(
        0.45, 0.16, 0.0, 0.8 * materials.pen, 0.35 if materials.line_art else 0.7, 2
    )
    grain = materials.grain("ground")
    if grain and site.setting == "room":
        grain, budget = grain.upright().softened(0.12), budget // 2
    if grain:
        parts.append(_textured(floor, grain, budget - sum(map(len, parts)), rng))
    if site.setting != "room" and not (grain and grain.density > 300):
        parts.append(_textured(floor, dashes, 500 if materials.sparse else 3500, rng))
    return site.unseen(concatenate(parts)) if parts else floor.underpainting()[:0]


def scatter(site: Site, count: int, rng: np.random.Generator, clump: float = 1.4) -> Points:
    """Points within the walls and a little beyond: in drifts, and thickest near the start."""
    low, high = site.walls.corners.min(axis=0), site.walls.corners.max(axis=0)
    points = rng.uniform(low - 2.5, high + 2.5, (10 * count, 2))
    weights = np.exp(1.1 * mottle(points, clump, 7)) / (1 + np.square(points / 5).sum(1))
    return np.asarray(points[rng.choice(len(points), count, False, weights / weights.sum())])


def _textured(floor: Floor, grain: Grain, budget: int, rng: np.random.Generator) -> Gaussians:
    site, parts = floor.site, []
    for (scale, inner, outer), share in zip(ZONES, (0.93, 0.07), strict=True):
        step = grain.spacing * scale * 1.15
        spots = np.mgrid[-outer:outer:step, -outer:outer:step].reshape(2, -1).T
        spots += rng.uniform(-0.25, 0.25, spots.shape) * step
        radii = np.linalg.norm(spots, axis=1)
        spots = spots[(radii >= inner) & (radii < outer)] + site.middle
        if site.setting == "room":
            walls = site.walls.corners
            spots = spots[((spots > walls.min(axis=0)) & (spots < walls.max(axis=0))).all(axis=1)]
        weights = np.exp(DRIFT * mottle(spots, 0.8 * scale, 7).clip(-2, 1)) / (
            1 + np.square(spots / NEAR).sum(1)
        )
        weights *= np.where(floor.trodden(spots), 0.25, 1) * ~floor.wet(spots)
        for _ in range(3):
            weights *= share * budget / (weights.sum() + 1e-9) / grain.spacing**2
            weights = weights.clip(None, 1.5 * grain.density)
        owners, marks = grain.stamped(weights, rng)
        # Artists hatch the ground level with their own eye, so out of doors marks circle the start.
        ahead = (
            np.array([[0.0, 0, -1]]) if site.setting == "room" else unit(on_ground(spots[owners]))
        )
        aside = np.cross(ahead, UP)
        marks[:, : ACROSS.stop] *= scale
        marks[:, 1 : ALONG.stop : 2] *= FORESHORTENING
        # Enlarged or not, a pen stroke is no broader than the pen.
        broad = np.linalg.norm(marks[:, ACROSS], axis=1) / (0.2 * scale * floor.materials.pen)
        marks[:, ACROSS] /= mix(broad.clip(1), np.ones(1), marks[:, SOFT])[:, None]
        means = (
            on_ground(spots[owners], -0.012)
            + aside * marks[:, CENTRE][:, :1]
            + ahead * marks[:, CENTRE][:, 1:]
        )
        texture = laid(marks, means, aside, ahead, floor.colours(spots)[owners])
        parts.append(faded(texture, np.linalg.norm(marks[:, ACROSS], axis=1)))
    return concatenate(parts)


def faded(marks: Gaussians, sigmas: Array) -> Gaussians:
    """Renderers draw nothing thinner than a pixel, so fine marks far off would be far too dark."""
    pixels = USUAL_FOCAL * sigmas * 1.5 / (np.square(marks.means).sum(axis=1) + 2)
    strength = (pixels / np.hypot(pixels, 0.55)).clip(FAINTEST, 1)
    return replace(marks, opacities=marks.opacities * strength)


def _lone_marks(floor: Floor, rng: np.random.Generator) -> list[Gaussians]:
    """Copies of marks that lie alone on the drawn ground, such as leaves and pebbles."""
    site, background, view = floor.site, floor.background, floor.site.view
    picture = as_picture(background.ground)
    fills = cv2.medianBlur(np.ascontiguousarray(background.ground[::4, ::4]), 13)
    ground = shrink(view.ground_mask(), 6) & background.plain
    marked = ground & (strongest(picture - resize(as_picture(fills), view.size)) > MARK_CONTRAST)
    labels, _ = ndimage.label(filled(grow(marked, 1.5)))
    interior = off_edge(ground, 2)
    stamps = []
    for index, box in enumerate(ndimage.find_objects(labels), 1):
        mask = labels[box] == index
        pixel = float(view.ground_depth(box[0].stop)) / view.focal
        fits = STAMP_METRES[0] < max(mask.shape) * pixel < STAMP_METRES[1]
        if fits and mask.sum() > 120 and interior[box][mask].all():
            stamps.append((float(picture[box][mask].std(0).sum()), box, mask, pixel))
    copies = []
    stamps = sorted(stamps, key=lambda stamp: -stamp[0])[:MOST_STAMPS]
    for _, box, mask, pixel in stamps:
        resizing = np.diag([pixel, pixel, 1.6 * pixel, 1])
        dabs = paint(picture[box], off_edge(mask, 1), 160, levels=3)
        dabs = dabs.moved((-mask.shape[1] / 2, -mask.shape[0] / 2))
        stamp = dabs.lay(lambda points, _: on_ground(points)).transformed(resizing)
        for x, z in scatter(site, min(90, STAMP_BUDGET // len(stamps) // (len(dabs) + 1) + 1), rng):
            turn, size = np.arctan2(x, -z) + rng.normal(0, 0.5), rng.uniform(0.7, 1.2)
            cos, sin = size * np.cos(turn), size * np.sin(turn)
            placing = np.array(
                [[cos, 0, -sin, x], [0, 1, 0, 0.006], [sin, 0, cos, z], [0, 0, 0, 1]]
            )
            copies.append(stamp.transformed(placing))
    return copies


def shadows(
    floor: Floor, outlines: list[tuple[Points, float]], rng: np.random.Generator
) -> Gaussians:
    """Under each outline a wash, with the pen's hatching where it is darkest."""
    site, materials = floor.site, floor.materials
    centres = np.array([outline.mean(axis=0) for outline, _ in outlines])
    spreads = np.array(
        [
            np.linalg.cholesky(np.cov(outline.T, bias=True) + 0.006 * np.eye(2))
            for outline, _ in outlines
        ]
    )
    steps = SHADOW_SPACING * (1 + np.linalg.norm(centres - site.middle, axis=1).clip(6) / 3 - 2)
    counts = np.ceil(9 * np.linalg.det(spreads) / steps**2).astype(np.intp) + 6
    owners, places = runs(counts)
    out = np.sqrt((places + 0.5) / counts[owners])
    offsets = 1.6 * out[:, None] * np.column_stack([np.cos(2.4 * places), np.sin(2.4 * places)])
    spots = centres[owners] + np.einsum("sij,sj->si", spreads[owners], offsets)
    darkness = np.array([depth for _, depth in outlines])[owners] * ramp(out, 1.25, 0.6)
    under, sizes = floor.colours(spots), steps[owners]
    wash = discs(
        on_ground(spots, 0.004),
        UP,
        0.75 * sizes,
        materials.shaded(under, np.array(0.7)),
        0.2 * darkness,
    )
    inked = rng.random(len(spots)) < darkness * (0.15 if materials.sparse else 0.4)
    ways = np.cross(unit(on_ground(spots)), UP) * sizes[:, None] * 0.7
    inks = mix(under, materials.ink, 1.0 if materials.line_art else 0.5)
    across = np.cross(unit(ways), UP) * 0.25 * materials.pen * sizes[:, None] / SHADOW_SPACING
    hatching = patches(
        on_ground(spots + rng.normal(0, 0.03, spots.shape), 0.012), ways, across, inks
    )[inked]
    return site.unseen(concatenate([wash, faded(hatching, np.full(len(hatching), materials.pen))]))
