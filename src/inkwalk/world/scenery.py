"""What lies round an outdoor world: houses or a fence, bushes, trees, hills and clouds."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, mix, mottle, ramp
from inkwalk.schema import Stance
from inkwalk.splats import Gaussians, concatenate, world_from_stance
from inkwalk.world import sprites
from inkwalk.world.fences import fence
from inkwalk.world.props import card
from inkwalk.world.site import Outline, Site, on_ground
from inkwalk.world.sketch import Sketch, arc, rectangle, strokes
from inkwalk.world.town import house_fronts, is_town

HILL_RADII = (44.0, 36.0, 29.0)
HILL_HEIGHTS = ((4.0, 9.0), (2.5, 4.5), (1.2, 2.4))
CLOUD_RADIUS = 55.0
CLOUDS = 16
TREES = 15
TREE_HEIGHT = 5.5
PENCIL_RADIUS = 42.0
PENCIL_WASH = 0.024
PENCIL_LINE = 0.07
"""Shares of the ink's strength: enough to see, too little to change the artist's picture."""
DASHES = 6
LOW_WALL = 3.2
"""Trees and hills show over a ring lower than this."""


def outdoor_scenery(
    site: Site, walled: float, open_sky: bool, rng: np.random.Generator
) -> Gaussians:
    """`walled` is the height of a ring of drawn wall, or zero where the world is open."""
    style = site.style
    if not walled and is_town(site):
        return concatenate([house_fronts(site, rng), *_clouds(site, open_sky, rng)])
    parts = []
    roomy = [site.walls.clearance(point) > 1.5 for point in site.yard.corners]
    if not walled or np.mean(roomy) > 0.6:
        parts.append(fence(site, rng))
    if style.grassy or not walled:
        bushes = [card(sprites.bush(style, 0.9, 0.012, rng)) for _ in range(4)]
        weeds = [card(sprites.leafy_plant(style, 0.55, 0.007, rng)) for _ in range(2)]
        edge = site.yard.at(np.arange(0, site.yard.length, 1.7), 0.2)
        parts += _planted(site, bushes + weeds, edge[rng.random(len(edge)) < 0.6], rng)
    if walled < LOW_WALL:
        other = (sprites.tree, sprites.poplar, sprites.fir)[rng.integers(3)]
        kinds = (sprites.tree, other, other, other if rng.random() < 0.5 else sprites.tree)
        trees = [card(kind(style, TREE_HEIGHT, 0.026, rng)) for kind in kinds]
        along = (np.arange(TREES) + rng.random(TREES)) * site.walls.length / TREES
        parts += _planted(site, trees, site.walls.at(along, 2 + rng.exponential(5, TREES)), rng)
        if not walled:
            parts += _flanking(site, trees, rng)
        parts += [_hills(site, layer, open_sky, rng) for layer in range(len(HILL_RADII))]
    if open_sky:
        parts = [site.unseen(site.downhill(part)) for part in parts]
    return concatenate([*parts, *_clouds(site, open_sky, rng)])


def facing(splats: Gaussians, position: Array, target: Array, scale: float = 1.0) -> Gaussians:
    """Moved from the origin to `position`, and turned to the x and z of `target`."""
    x, y, z = (float(value) for value in position)
    stance = Stance(position=(x, y, z), yaw=float(np.arctan2(target[0] - x, target[1] - z)))
    return splats.transformed(world_from_stance(stance, scale))


def _planted(
    site: Site, kinds: list[Gaussians], spots: Points, rng: np.random.Generator
) -> list[Gaussians]:
    plants = []
    for spot in on_ground(spots):
        plant = facing(kinds[rng.integers(len(kinds))], spot, site.middle, rng.uniform(0.7, 1.25))
        screened = site.setting == "stage" and -spot[2] > site.view.wall_depth(0.0) + 1
        if screened or not site.view.sees(plant.means[::5], 0.1).any():
            plants.append(plant)
    return plants


def _flanking(site: Site, trees: list[Gaussians], rng: np.random.Generator) -> list[Gaussians]:
    """Trees as close to either end of the drawn wall as the panel's view allows, to frame it."""
    scale = float(np.clip(1.25 * site.drawn_height / TREE_HEIGHT, 0.5, 1.4))
    framing = []
    for side, (x, z) in (
        (-1, site.walls.corners[0]),
        (1, site.walls.at(np.array([site.drawn_length]))[0]),
    ):
        tree = trees[rng.integers(len(trees))]
        for gap in np.arange(0.3, 4, 0.15):
            spot = np.array([x + side * gap, 0, z + 0.25])
            placed = facing(tree, spot, np.array([spot[0], 0]), scale)
            if not site.view.sees(placed.means[::5], 0.03).any():
                framing.append(placed)
                break
    return framing


def _hills(site: Site, layer: int, open_sky: bool, rng: np.random.Generator) -> Gaussians:
    """One range, furthest first. It sinks to the plain where the panel shows its own horizon."""
    style, radius = site.style, HILL_RADII[layer]
    ring = Outline(arc((0, 0), radius, np.pi / 2, 5 * np.pi / 2)[:-1])
    along = np.linspace(0, ring.length, 400)
    spots = ring.at(along)
    heights = rng.uniform(*HILL_HEIGHTS[layer]) * (
        1 + 0.3 * mottle(spots, rng.uniform(9, 22), int(rng.integers(99)))
    ).clip(0.3, 1.8)
    if open_sky:
        half_view = np.arctan(site.view.size[0] / 2 / site.view.focal)
        off_axis = np.abs(np.arctan2(spots[:, 0], -spots[:, 1]))
        heights = mix(
            np.full_like(heights, -0.4), heights, ramp(off_axis, half_view, half_view + 0.7)
        )
    sketch = Sketch((ring.length, float(heights.max()) + 1.5), 0.0024 * radius, style, 0.16)
    colour = mix(mix(style.ground, style.leaves[1], 0.5), style.sky, (0.6, 0.35, 0.1)[layer])
    line = mix(style.line_on(colour), colour, (0.55, 0.4, 0.2)[layer])
    crest = np.column_stack([along, heights + 0.5])
    sketch.fill(np.vstack([crest, rectangle(0, 0, ring.length, 0)[[1, 0]]]), colour)
    sketch.line(crest, 1.0, line)
    for start in np.flatnonzero(mottle(spots, 3, 8 + layer)[:-4] > 0.6):
        drop = 1 - 0.12 * (1 + start % 4)
        sketch.line(crest[start : start + 3] * [1, drop], 0.55, mix(line, colour, 0.35))
    return sketch.splats(lambda points, behind: ring.upright(points - [0, 0.5], behind))


def pencilled_distance(site: Site, rng: np.random.Generator) -> Gaussians:
    """For a panel of bare paper: pale hills and a few dashes, so that ahead is not a void."""
    style, view = site.style, site.view
    ring = Outline(arc((0, 0), PENCIL_RADIUS, np.pi / 2, 5 * np.pi / 2)[:-1])
    along = np.linspace(0, ring.length, 400)
    heights = 4.5 * (1 + 0.35 * mottle(ring.at(along), 16, int(rng.integers(99)))).clip(0.4, 1.8)
    sketch = Sketch((ring.length, float(heights.max()) + 1), 0.0024 * PENCIL_RADIUS, style, 0.1)
    crest = np.column_stack([along, heights])
    land = np.vstack([crest, rectangle(0, 0, ring.length, 0)[[1, 0]]])
    sketch.fill(land, mix(style.sky, style.ink, PENCIL_WASH))
    sketch.line(crest, 0.6, mix(style.sky, style.ink, PENCIL_LINE))
    hills = site.downhill(sketch.splats(ring.upright))

    columns = rng.uniform(0, view.size[0], DASHES)
    rows = mix(view.foot_row(columns), np.array(view.size[1]), rng.random(DASHES) ** 1.5)
    starts = view.unproject(np.column_stack([columns, rows]), 0.99 * view.ground_depth(rows))
    ends = starts + rng.uniform(0.1, 0.3, (DASHES, 1)) * [1, 0, 0]
    dashes = strokes(starts, ends, 0.008, style.ink[None], PENCIL_LINE)
    return concatenate([hills[hills.means[:, 2] < 0], dashes])


def _clouds(site: Site, open_sky: bool, rng: np.random.Generator) -> list[Gaussians]:
    kinds = [card(sprites.cloud(site.style, site.style.sky, 15, 0.13, rng)) for _ in range(4)]
    clouds = []
    for index in range(CLOUDS):
        around, up = 2.4 * index, rng.uniform(0.14, 0.5) + 0.5 * (index % 4 == 0)
        ray = np.array([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)])
        tilt = np.eye(4)
        tilt[1:3, 1:3] = [[np.cos(up), -np.sin(up)], [np.sin(up), np.cos(up)]]
        tilted = kinds[index % len(kinds)].transformed(tilt)
        cloud = facing(tilted, CLOUD_RADIUS * ray, np.zeros(2), rng.uniform(0.7, 1.3))
        if not (open_sky and site.view.sees(cloud.means, 1.0).any()):
            clouds.append(cloud)
    return clouds
