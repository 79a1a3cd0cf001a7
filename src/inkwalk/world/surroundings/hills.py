"""The far distance: ranges of hills with woods along them, paler as they recede."""

import numpy as np

from inkwalk.ink.rasters import Points, mix, mottle, ramp
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.drawn.background import SKY_TOLERANCE
from inkwalk.world.painting.sketch import Sketch, arc, rectangle, strokes
from inkwalk.world.surroundings.floor import LAKE_ARC, Floor
from inkwalk.world.surroundings.locales import OPEN_WATER, Outdoors
from inkwalk.world.survey.site import Outline, on_ground

RADII = (52.0, 44.0, 36.0)
HEIGHTS = ((4.5, 8.5), (2.6, 4.2), (1.2, 2.0))
HAZES = (0.68, 0.45, 0.22)
BARE_SKY = 0.9
PENCIL = 0.08
"""A share of the ink's strength: enough to see, too little to change the artist's picture."""
FOOT = 0.6
"""They start this far below the ground, which lies a little low so far off."""


def hills(floor: Floor, locale: Outdoors, rng: np.random.Generator) -> list[Gaussians]:
    alone = floor.materials.sparse or "houses" in locale.edges
    layers = range(1, 2) if alone else range(len(RADII))
    return [_range(floor, locale, layer, rng) for layer in layers]


def _range(floor: Floor, locale: Outdoors, layer: int, rng: np.random.Generator) -> Gaussians:
    """It sinks to the plain where the panel shows its own horizon, and over water."""
    site, materials, radius = floor.site, floor.materials, RADII[layer]
    style, view = site.style, site.view
    turns = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    ring = Outline(radius * np.column_stack([np.sin(turns), -np.cos(turns)]))
    along = np.linspace(0, ring.length, 500)
    spots, seed = ring.at(along), int(rng.integers(99))
    rolling = 0.33 * mottle(spots, rng.uniform(14, 26), seed) - 0.07 * locale.hills * np.abs(
        mottle(spots, 6, seed)
    )
    heights = locale.hills * rng.uniform(*HEIGHTS[layer]) * (1 + rolling).clip(0.25, 1.8)
    bearings = np.arctan2(spots[:, 0], -spots[:, 1])
    islands = ramp(mottle(spots, 20, seed + 2), 0.3, 1.3)
    shares = islands if locale is OPEN_WATER else np.ones(len(along))
    if floor.background.sky.any():
        half_view = np.arctan(view.size[0] / 2 / view.focal)
        shares *= ramp(np.abs(bearings), half_view, half_view + 0.5)
    if floor.lake is not None and layer:
        shares *= ramp(
            np.abs(np.angle(np.exp(1j * (bearings - floor.lake)))), 0.8 * LAKE_ARC, 1.5 * LAKE_ARC
        )
    crest = np.column_stack([along, (heights + FOOT) * shares])
    sketch = Sketch(
        (ring.length, float(heights.max()) + 3), 0.15 * materials.pen * radius, style, 0.26
    )
    land = mix(floor.far_colour, materials.foliage[30], 0.35 * bool(locale.copses > 5))
    colour = mix(land, style.sky, HAZES[layer])
    line = mix(materials.ink, colour, 0.1 if materials.line_art else 0.35 + 0.5 * HAZES[layer])
    sketch.fill(np.vstack([crest, rectangle(0, 0, ring.length, 0)[[1, 0]]]), colour)
    sketch.line(crest, 0.9, line)
    for start in np.flatnonzero((mottle(spots, 3, 8 + layer) > 0.7)[:-9] & (shares[:-9] > 0.5))[
        ::2
    ]:
        slope = crest[start : start + 8] * np.column_stack(
            [np.ones(8), np.linspace(0.9, rng.uniform(0.4, 0.8), 8)]
        )
        sketch.line(slope, 0.5, mix(line, colour, 0.3))
    if layer and "houses" in locale.edges:
        _roofs(sketch, crest[shares > 0.6][::3], floor, HAZES[layer] + 0.2, rng)
    elif layer and locale.lush:
        wooded = (mottle(spots, 9, seed + 1) > 1.25 - 0.1 * locale.copses) & (shares > 0.6)
        _woods(sketch, crest[wooded], floor, HAZES[layer] + 0.1, rng)
    return sketch.splats(lambda points, behind: ring.upright(points - [0, FOOT], behind))


def _roofs(
    sketch: Sketch, feet: Points, floor: Floor, haze: float, rng: np.random.Generator
) -> None:
    materials = floor.materials
    for x, y in rng.permutation(feet):
        half, eaves = rng.uniform(0.6, 1.1), y + rng.uniform(0.3, 1.9)
        colour = mix(mix(sketch.style.wall, materials.cloth(rng), 0.3), sketch.style.sky, haze)
        line = mix(materials.ink, colour, 0.3 if materials.line_art else 0.6)
        ridge = half * rng.choice((0.0, 0.7))
        edge = [
            (x - half, 0),
            (x - half, eaves),
            (x - ridge, eaves + 0.6),
            (x + ridge, eaves + 0.6),
            (x + half, eaves),
            (x + half, 0),
        ]
        sketch.fill(edge, colour)
        sketch.line([*edge, edge[4], edge[1]], 0.5, line)
        for across in (-0.4 * half, 0.4 * half):
            sketch.line([(x + across, eaves - 0.6), (x + across, eaves - 0.3)], 1.5, line)


def _woods(
    sketch: Sketch, feet: Points, floor: Floor, haze: float, rng: np.random.Generator
) -> None:
    materials = floor.materials
    for foot in rng.permutation(feet):
        size = rng.uniform(0.3, 0.62)
        colour = mix(rng.choice(materials.foliage[:32]), sketch.style.sky, haze)
        edge = arc(
            np.add(foot, (0, rng.uniform(-0.3, 0.2))),
            (size, size * rng.uniform(0.8, 1.5)),
            -0.5,
            np.pi + 0.5,
        )
        edge += rng.normal(0, 0.035, edge.shape)
        sketch.fill(edge, colour)
        sketch.line(
            edge[::3], 0.6, mix(materials.ink, colour, 0.15 if materials.line_art else 0.55)
        )


def is_bare_paper(floor: Floor) -> bool:
    """Whether nothing is drawn in the distance, and ground and sky are one colour."""
    site = floor.site
    if site.setting != "landscape" or not site.view.shows_floor:
        return False
    alike = np.abs(site.style.sky - site.style.ground).max() < SKY_TOLERANCE
    return bool(alike and floor.background.sky[~site.view.ground_mask()].mean() > BARE_SKY)


def pencilled_distance(floor: Floor, rng: np.random.Generator) -> Gaussians:
    """Hills and the yard's fence run faintly across a bare panel, so that ahead is not a void."""
    site, pencil = floor.site, mix(floor.site.style.sky, floor.materials.ink, PENCIL)[None]
    bearings = np.linspace(-1.0, 1.0, 240)
    spots = RADII[-1] * np.column_stack([np.sin(bearings), -np.cos(bearings)])
    crest = on_ground(spots, floor.height(spots) + 3 + mottle(spots, 16, int(rng.integers(99))))
    edge = site.yard.at(np.arange(0, site.yard.length, 0.1), 0.2)
    wire = on_ground(edge, 0.85 - 0.07 * np.abs(np.sin(np.arange(len(edge)) * np.pi / 17)))
    posts = np.linspace(on_ground(edge[::17]), np.add(wire[::17], [0, 0.15, 0]), 8)
    starts = np.vstack([wire[:-1], posts[:-1].reshape(-1, 3)])
    fence = strokes(starts, np.vstack([wire[1:], posts[1:].reshape(-1, 3)]), 0.012, pencil)
    skyline = strokes(crest[:-1], crest[1:], 0.08, pencil)
    return concatenate([skyline, fence[site.view.sees(fence.means, 0.25)]])
