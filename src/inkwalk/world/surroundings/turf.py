"""What the pen adds to open ground: grass, pebbles, the edges of paths, and ripples."""

import numpy as np

from inkwalk.ink.brush import UP
from inkwalk.ink.rasters import Points, mix, mottle
from inkwalk.splats import Gaussians, concatenate, discs, patches, unit
from inkwalk.world.painting.sketch import strokes
from inkwalk.world.surroundings.floor import Floor
from inkwalk.world.surroundings.marks import faded, scatter
from inkwalk.world.surroundings.ribbons import Ribbon
from inkwalk.world.survey.site import on_ground

BARE_TUFTS = 300
MEADOW_TUFTS = ((320_000, 480_000), (1900, 4500))
"""Splats for all the surroundings, and the tufts that they afford."""
BLADES = 5
PEBBLES = 700
WAVES = 650
PAINTED = 70
"""Points of a ribbon that are near enough to need a sharper edge than the underpainting's."""


def grass(floor: Floor, budget: int, rng: np.random.Generator) -> Gaussians:
    """Tufts and pebbles: a meadow on green ground, a few on any other, and more along edges."""
    site, materials = floor.site, floor.materials
    meadow = site.style.grassy and floor.lush
    count = (
        round(np.interp(budget, *MEADOW_TUFTS))
        if meadow
        else BARE_TUFTS // (1 + 2 * materials.sparse)
    )
    edge = site.yard.at(
        rng.uniform(0, site.yard.length, count // 7), rng.normal(0, 0.25, count // 7)
    )
    verges = [_banks(ribbon, count // 10, rng) for ribbon in floor.ribbons]
    roots = np.vstack([edge, *verges, scatter(site, count, rng, 1.1)])
    heights = rng.uniform(0.05, 0.13, len(roots)) * np.where(
        np.arange(len(roots)) < len(edge), 2.2, 1
    )
    kept = ~floor.trodden(roots) & ~floor.wet(roots)
    kept &= ~site.view.sees(on_ground(roots), 0.1) & ~site.view.sees(on_ground(roots, heights), 0.1)
    under = floor.colours(roots[kept]).repeat(BLADES, axis=0)
    roots, heights = roots[kept].repeat(BLADES, axis=0), heights[kept].repeat(BLADES)
    heights *= rng.uniform(0.55, 1.2, len(heights))
    lean = rng.normal(0, 0.45, roots.shape) * heights[:, None]
    colours = mix(
        under,
        materials.ink,
        1.0 if materials.line_art else rng.uniform(0.25, 0.75, (len(roots), 1)),
    )
    if meadow:
        painted = rng.random(len(roots)) < 0.4
        colours[painted] = mix(under[painted], rng.choice(materials.foliage, painted.sum()), 0.7)
    joints = [
        on_ground(roots + lean * (0.35 + 0.3 * at + 0.7 * at**2), heights * at)
        for at in (0, 0.5, 0.9)
    ]
    pen = min(materials.pen, 0.011)
    blades = concatenate(
        [strokes(joints[at], joints[at + 1], (0.55 - 0.15 * at) * pen, colours) for at in (0, 1)]
    )
    pebbles = _pebbles(
        floor,
        PEBBLES // (4 if meadow or materials.line_art else 1) // (1 + 3 * materials.sparse),
        rng,
    )
    return concatenate([faded(blades, np.full(len(blades), 2.5 * pen)), site.unseen(pebbles)])


def ways_and_water(floor: Floor, rng: np.random.Generator) -> list[Gaussians]:
    parts = [part for ribbon in floor.ribbons for part in _ribbon(floor, ribbon, rng)]
    if floor.lake is not None:
        spots = unit(rng.normal(size=(5000, 2))) * rng.lognormal(2.5, 0.45, (5000, 1))
        parts.append(_ripples(floor, spots + floor.site.middle, rng))
    return [floor.site.unseen(part) for part in parts]


def waves(floor: Floor, rng: np.random.Generator) -> Gaussians:
    """Peaked crests with foam on them, larger the further off they are."""
    materials = floor.materials
    spots = unit(rng.normal(size=(WAVES, 2))) * rng.lognormal(1.9, 0.7, (WAVES, 1)).clip(1, 32)
    sizes = rng.uniform(0.6, 1.4, (WAVES, 1)) * (
        0.2 + np.linalg.norm(spots, axis=1, keepdims=True) / 22
    )
    aside = np.cross(unit(on_ground(spots + rng.normal(0, 0.4, spots.shape))), UP)
    lean = 0.6 * (UP + unit(on_ground(spots)))
    along = np.linspace(-1, 1, 13)
    rises = 0.25 * (1 - np.abs(np.sin(1.5 * np.pi * along))) * (1 - 0.6 * along**2)
    crest = on_ground(spots) + sizes * (along[:, None, None] * aside + rises[:, None, None] * lean)
    starts, ends = crest[:-1].reshape(-1, 3), crest[1:].reshape(-1, 3)
    pens = materials.pen * np.tile(np.sqrt(2 * sizes[:, 0]), len(along) - 1)
    ink = mix(floor.site.style.ground, materials.ink, 0.8)[None]
    under = 1.8 * pens[:, None] * np.tile(-lean, (len(along) - 1, 1))
    foam = strokes(starts + under, ends + under, 1.6 * pens, floor.site.style.paper[None])
    return floor.site.unseen(concatenate([foam, strokes(starts, ends, 0.75 * pens, ink)]))


def _pebbles(floor: Floor, count: int, rng: np.random.Generator) -> Gaussians:
    """A touch of paint, with the pen round most of it."""
    materials, spots = floor.materials, scatter(floor.site, count, rng, 0.7)
    spots = spots[~floor.wet(spots)]
    sizes = rng.lognormal(-3.7, 0.4, (len(spots), 1))
    along = unit(on_ground(rng.normal(size=spots.shape))) * sizes
    across, middles = 0.7 * np.cross(along, UP), on_ground(spots, 0.008)
    colours = mix(
        floor.colours(spots), materials.paint("stone"), rng.uniform(0.3, 0.9, sizes.shape)
    )
    rim = np.array(
        [middles + along * np.cos(at) + across * np.sin(at) for at in np.arange(6) * 1.05]
    )
    inks = np.tile(mix(colours, materials.ink, 0.8), (5, 1))
    lines = strokes(rim[:-1].reshape(-1, 3), rim[1:].reshape(-1, 3), 0.45 * materials.pen, inks)
    paint = patches(middles - 0.004 * UP, 0.6 * along, 0.6 * across, colours)
    return concatenate([paint, faded(lines, np.full(len(lines), materials.pen))])


def _banks(ribbon: Ribbon, count: int, rng: np.random.Generator) -> Points:
    at = rng.integers(PAINTED, size=count)
    shares = rng.choice((-1, 1), (count, 1)) * (1 + rng.exponential(0.1, (count, 1)))
    return np.asarray(
        ribbon.spine[at] + shares * ribbon.sides[at] + rng.normal(0, 0.05, (count, 2))
    )


def _ribbon(floor: Floor, ribbon: Ribbon, rng: np.random.Generator) -> list[Gaussians]:
    """Paint along either edge, a broken line on it, and ripples or scuffs between."""
    materials, spine, sides = floor.materials, ribbon.spine, ribbon.sides
    ahead, inwards = unit(on_ground(np.gradient(spine, axis=0))), 1 - 0.08 / ribbon.halves[:, None]
    parts = []
    for side in (-1, 1):
        rim = (spine + side * sides * inwards)[:PAINTED]
        parts.append(
            patches(
                on_ground(rim, -0.05),
                0.12 * ahead[:PAINTED],
                0.06 * np.cross(ahead[:PAINTED], UP),
                ribbon.colour[None],
                0.8,
            )
        )
        spots = spine + side * sides + rng.normal(0, 0.015, spine.shape)
        ways = (ahead + rng.normal(0, 0.1, ahead.shape) * [1, 0, 1]) * rng.uniform(
            0.03, 0.09, (len(spine), 1)
        )
        ink = mix(ribbon.colour, materials.ink, 0.9 if materials.line_art else 0.7)[None]
        line = strokes(on_ground(spots) - ways, on_ground(spots) + ways, 0.6 * materials.pen, ink)
        parts.append(
            faded(line, np.full(len(line), 2 * materials.pen))[mottle(spots, 0.7, 2) < 0.6]
        )
    at = rng.integers(len(spine), size=round(900 * ribbon.halves.mean()))
    spots = (
        spine[at]
        + sides[at] * rng.uniform(-0.9, 0.9, (len(at), 1))
        + rng.normal(0, 0.06, (len(at), 2))
    )
    if ribbon.wet:
        return [*parts, _ripples(floor, spots, rng)]
    scuff = mix(ribbon.colour, materials.ink, 0.45)[None]
    return [
        *parts,
        faded(
            discs(on_ground(spots), UP, 0.4 * materials.pen, scuff), np.full(len(at), materials.pen)
        ),
    ]


def _ripples(floor: Floor, spots: Points, rng: np.random.Generator) -> Gaussians:
    materials = floor.materials
    spots = spots[floor.wet(spots) & (mottle(spots, 1.5, 3) > -0.3)]
    sizes = (np.linalg.norm(spots, axis=1, keepdims=True) / 10).clip(0.5)
    ways = np.cross(unit(on_ground(spots)), UP) * sizes * rng.uniform(0.08, 0.3, sizes.shape)
    pale = (rng.random(sizes.shape) < 0.5) & (not materials.line_art)
    inks = mix(floor.colours(spots), np.where(pale, floor.site.style.paper, materials.ink), 0.55)
    return strokes(
        on_ground(spots) - ways, on_ground(spots) + ways, materials.pen * sizes[:, 0], inks
    )
