"""What is drawn on the invented ground: the artist's own marks, hatching, grass and boards."""

from dataclasses import replace

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array
from inkwalk.ink.rasters import (
    Points,
    as_picture,
    blur,
    grow,
    lightness,
    mix,
    mottle,
    resize,
    sample,
    shrink,
    strongest,
)
from inkwalk.splats import Gaussians, concatenate, patches, unit
from inkwalk.world.background import Background
from inkwalk.world.dabs import paint
from inkwalk.world.ground import ground_colours
from inkwalk.world.site import Site, on_ground
from inkwalk.world.sketch import strokes
from inkwalk.world.style import Tints
from inkwalk.world.town import is_town

MARK_CONTRAST = 0.075
STAMP_BUDGET = 35_000
STAMP_METRES = (0.03, 0.45)
MOST_STAMPS = 30
HATCH_RANGE = (1500, 10_000)
TOUCHES = 18_000
TOUCH_RANGE = (0.015, 0.14)
"""Fainter changes of colour do not show, and stronger ones are things, not texture."""
TUFTS = 2000
MEADOW = ((0.2, 0.55), (TUFTS, 3400))
"""How much of the drawn ground is marked, and the tufts that match it."""
BLADES = 5
BLADE_PIECES = 3


def ground_marks(site: Site, background: Background, rng: np.random.Generator) -> Gaussians:
    picture = as_picture(background.ground)
    fills = cv2.medianBlur(np.ascontiguousarray(background.ground[::4, ::4]), 13)
    difference = picture - resize(as_picture(fills), site.view.size)
    ground = shrink(site.view.ground_mask(), 6) & background.plain
    marked = ground & (strongest(difference) > MARK_CONTRAST)
    busy = marked.sum() / max(ground.sum(), 1)
    tones = (
        difference[marked]
        if marked.sum() > 50
        else 0.6 * (site.style.ink - site.style.ground)[None]
    )
    # Mostly light and shade: a stray hue from some small thing would scatter as confetti.
    tones = mix(tones, lightness(tones)[:, None], 0.6)
    count = int(np.interp(busy, (0.05, 0.4), HATCH_RANGE))
    hatching = _hatching(site, background, tones, count // (1 + 3 * (site.setting == "room")), rng)
    flat = [hatching]
    if site.setting == "landscape":
        flat += _stamps(site, picture, marked, ground, rng)
    if ground.any():
        flat.append(_brushwork(site, background, blur(difference, 3)[ground], rng))
    parts = [site.unseen(concatenate(flat))]
    if site.setting == "landscape" and not is_town(site):
        parts.append(_grass(site, background, tones, marked, busy, rng))
    return concatenate(parts)


def scatter(site: Site, count: int, rng: np.random.Generator, clump: float = 1.4) -> Points:
    """Points within the walls and a little beyond: in drifts, and thickest near the start."""
    low, high = site.walls.corners.min(axis=0), site.walls.corners.max(axis=0)
    spill = 0.0 if site.setting == "room" else 2.5
    points = rng.uniform(low - spill, high + spill, (10 * count, 2))
    weights = np.exp(0.9 * mottle(points, clump, 7)) / (1 + np.square(points / 4.5).sum(1))
    return np.asarray(points[rng.choice(len(points), count, False, weights / weights.sum())])


def _hatching(
    site: Site, background: Background, tones: Tints, count: int, rng: np.random.Generator
) -> Gaussians:
    """Little groups of dashes, as much darker or lighter than the ground as the drawn ones."""
    groups = scatter(site, count // 3, rng)
    points = (groups[:, None] + rng.normal(0, 0.045, (len(groups), 3, 2))).reshape(-1, 2)
    # Artists hatch the ground level with their own eye, so dashes circle the start.
    angles = np.arctan2(points[:, 0], -points[:, 1]) + rng.normal(0, 0.2, len(points))
    half = np.column_stack([np.cos(angles), np.sin(angles)])
    half *= rng.uniform(0.012, 0.05, (len(points), 1))
    bend = half[:, ::-1] * [1, -1] * rng.normal(0, 0.3, (len(points), 1))
    colours = ground_colours(site, background, points) + rng.choice(tones, len(points))
    widths = rng.uniform(0.004, 0.008, len(points))
    middles = on_ground(points, 0.004)
    return concatenate(
        [
            strokes(middles, on_ground(points + end + bend, 0.004), widths, colours.clip(0, 1), 0.9)
            for end in (half, -half)
        ]
    )


def _brushwork(
    site: Site, background: Background, tones: Tints, rng: np.random.Generator
) -> Gaussians:
    """Soft touches that make the underpainting as uneven as the drawn ground is."""
    points = scatter(site, TOUCHES, rng, 3.0)
    changes = rng.choice(tones, TOUCHES)
    sizes = np.abs(changes).max(axis=1)
    shows = (sizes > TOUCH_RANGE[0]) & (sizes < min(TOUCH_RANGE[1], 3 * np.median(sizes)))
    shows &= not site.style.monochrome
    points, changes = points[shows], changes[shows]
    outwards = unit(on_ground(points + rng.normal(0, 0.4, points.shape)))
    sizes = rng.uniform(0.004, 0.012, (len(points), 1))
    colours = (ground_colours(site, background, points) + 1.2 * changes).clip(0, 1)
    along = np.cross(outwards, [0, 1, 0]) * sizes * 4.5
    return patches(on_ground(points, -0.02), along, outwards * sizes, colours, 0.85)


def _stamps(
    site: Site, picture: Array, marked: Array, ground: Array, rng: np.random.Generator
) -> list[Gaussians]:
    """Copies of marks that lie alone on the drawn ground, such as leaves and pebbles."""
    view = site.view
    labels, _ = ndimage.label(ndimage.binary_fill_holes(grow(marked, 1.5)))
    interior = shrink(np.pad(ground, 1), 2)[1:-1, 1:-1]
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
        dabs = paint(picture[box], shrink(np.pad(mask, 1), 1)[1:-1, 1:-1], 160, levels=3)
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


def _grass(
    site: Site,
    background: Background,
    tones: Tints,
    marked: Array,
    busy: float,
    rng: np.random.Generator,
) -> Gaussians:
    """Tufts: a meadow on green ground, a few on any other, and tall ones along the yard's edge."""
    style = site.style
    edge = site.yard.at(
        rng.uniform(0, site.yard.length, TUFTS // 5), rng.uniform(0, 0.5, TUFTS // 5)
    )
    roots = scatter(
        site, round(np.interp(busy, *MEADOW)) if style.grassy else TUFTS // 16, rng, 0.9
    )
    roots = np.vstack([roots, edge if style.grassy else edge[::4]])
    heights = rng.uniform(0.05, 0.13, len(roots))
    heights[len(heights) - (len(edge) if style.grassy else len(edge[::4])) :] *= 2.2
    under = ground_colours(site, background, roots).repeat(BLADES, axis=0)
    roots, heights = roots.repeat(BLADES, axis=0), heights.repeat(BLADES)
    heights *= rng.uniform(0.55, 1.2, len(heights))
    lean = rng.normal(0, 0.42, roots.shape) * heights[:, None]
    darks = tones[lightness(tones) <= np.quantile(lightness(tones), 0.6)]
    colours = (under + 1.15 * rng.choice(darks, len(roots))).clip(0, 1)
    if style.grassy:
        leafy = rng.random(len(roots)) < 0.4
        colours[leafy] = rng.choice(style.leaves, np.count_nonzero(leafy))
    steps = np.linspace(0, 1, BLADE_PIECES + 1)
    joints = [
        on_ground(roots + lean * (0.35 + 0.3 * at + 0.7 * at**2), heights * at) for at in steps
    ]
    blades = concatenate(
        [
            strokes(joints[at], joints[at + 1], (0.003 + 0.03 * heights) * (1 - 0.27 * at), colours)
            for at in range(BLADE_PIECES)
        ]
    )
    seen = site.view.sees(blades.means)
    # Blades that the panel's camera sees wear the colours that they cover.
    covered = sample(as_picture(background.ground), site.view.project(blades.means))
    colours = np.where(seen[:, None], mix(covered, blades.colours, 0.15), blades.colours)
    unseen = ~site.view.sees(blades.means, 0.03)
    in_meadow = style.grassy & _over_drawn_grass(site, marked, blades)
    return replace(blades, colours=colours)[unseen | in_meadow]


def _over_drawn_grass(site: Site, marked: Array, blades: Gaussians) -> Array:
    drawn = shrink(blur(marked, 8) > 0.3, 8).astype(np.float32)
    thinned = mottle(blades.means[:, ::2], 0.5, 9) > 0.3
    return np.asarray((sample(drawn, site.view.project(blades.means)) > 0.5) & thinned)
