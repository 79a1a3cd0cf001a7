"""The floor of the clearing: lawn, paths, puddles and grass."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, blend, dabs, leaves, line, paint, sheet
from inkwalk.ink.rasters import Points, mix, mottle, ramp
from inkwalk.ink.shapes import Rng, put, stone
from inkwalk.showcase.scenery import plan
from inkwalk.showcase.scenery.trees import GOLD
from inkwalk.splats import Gaussians, concatenate, discs

LAWN = paint("#2c6656", "#45884e", "#6aa64c", "#9cc257")
FOREST_FLOOR, HAZE = paint("#1f4a4c", "#3c5c86")
EARTH = paint("#94644c", "#c08e5e", "#dcb078")
PEBBLES = paint("#a89aa8", "#c9b5a5", "#8f8ba6")
WATER = paint("#4c4f94", "#8a74b8", "#f2a898", "#ffe0a8")
BUSIEST = ((0, -2.8), (-3.3, -5.2), (-1.0, -8.0))
"""Where readers look at the ground most."""
SUNK = -0.03
"""The paint lies under all that stands on it, so that it is always drawn first."""
RINGS = ((0.0, 10.4, 0.125), (10.2, 20, 0.5), (19, 80, 3.0))
"""From what distance to what distance the paint has which spacing."""


def ground(rng: Rng) -> Gaussians:
    paints = [_paint(rng, *ring) for ring in RINGS]
    puddles = [_puddle(rng, *puddle) for puddle in plan.PUDDLES]
    return concatenate(
        [*paints, _wear(rng), *puddles, _grass(rng), _clover(rng), _fallen_leaves(rng)]
    )


def lawn_colours(points: Points, lift: Array | float = 0.0) -> Array:
    patchy = 0.55 + 0.17 * mottle(points, 3.5, 1) + 0.08 * mottle(points, 0.8, 2)
    out = plan.from_middle(points)[:, None]
    wooded = mix(blend(LAWN, patchy + lift), FOREST_FLOOR, 0.85 * ramp(out, 7.5, 13))
    return mix(wooded, HAZE, ramp(out, 14, 45))


def _paint(rng: Rng, inner: float, outer: float, spacing: float) -> Gaussians:
    steps = np.arange(-outer, outer, spacing)
    points = np.stack(np.meshgrid(steps, steps), axis=-1)
    points[::2, :, 0] += spacing / 2
    points = points.reshape(-1, 2) + plan.YARD_MIDDLE
    out = plan.from_middle(points)
    points = points[(inner <= out) & (out < outer) & (plan.off_cabin(points) > -0.04)]
    edge = plan.off_path(points) + 0.05 * mottle(points, 0.6, 3)
    earth = blend(EARTH, ramp(edge, 0.05, -0.45) * 0.75 + 0.14 * mottle(points, 0.7, 4))
    colours = mix(lawn_colours(points), earth, ramp(edge, 0.05, -0.03)[:, None])
    colours *= rng.uniform(0.97, 1.03, (len(points), 1))
    height = SUNK * spacing / RINGS[0][2]
    return discs(plan.on_ground(points, height), UP, 0.7 * spacing, colours)


def _on_paths(rng: Rng, count: int, deepest: float, shallowest: float) -> Points:
    points = plan.scattered(rng, 60 * count, 0, 11)
    edge = plan.off_path(points)
    dry = np.all([np.linalg.norm(points - (x, z), axis=1) > r for x, z, r in plan.PUDDLES], axis=0)
    chosen = (deepest < edge) & (edge < shallowest) & dry & (plan.off_cabin(points) > 0.1)
    return np.asarray(points[chosen][:count])


def _wear(rng: Rng) -> Gaussians:
    """Pebbles, grit and the pen's scuffs."""
    parts = []
    for spot in _on_paths(rng, 130, -0.5, 0.05):
        size = 0.05 + 0.2 * rng.random() ** 3
        colour = blend(PEBBLES, rng.random())
        pebble = stone(size * np.array([1, 0.35, 0.75]), colour, rng, 0.85, 0.0026)
        parts.append(put(pebble, plan.on_ground(spot, 0.005), (0, rng.normal(0, 0.5), 0)))
    grit = plan.on_ground(_on_paths(rng, 4200, -1, 0), 0.008)
    tones = blend(np.array([0.6 * EARTH[0], EARTH[1], 1.12 * EARTH[2]]), rng.random(len(grit)))
    lie = around(rng.normal(np.pi / 2, 0.35, len(grit))) * rng.uniform(0.008, 0.05, (len(grit), 1))
    return concatenate([*parts, dabs(grit, lie, 0.0042, tones, 0.9)])


def _puddle(rng: Rng, x: float, z: float, radius: float) -> Gaussians:
    """It mirrors the sunset, as seen from the gate."""
    turns = np.linspace(0, 2 * np.pi, 57)
    lobes = 0.85 + 0.09 * np.sin(np.outer(turns, (2, 3, 5)) + rng.uniform(0, 7, 3)).sum(axis=1)
    rim = around(turns) * (radius * lobes)[:, None] * (1, 1, 0.85)
    grid = np.array([1.0, 0.96, 0.88, 0.76, 0.6, 0.44, 0.28, 0.12, 0])[:, None, None] * rim
    far = 0.5 - grid[1:, 1:, 2] / radius * 0.7 + 0.07 * np.sin(38 * grid[1:, 1:, 2])
    parts = [
        sheet(grid + 0.005 * UP, blend(WATER, far), shade=False),
        sheet(np.array([1.22, 1.0])[:, None, None] * rim - 0.01 * UP, 0.72 * EARTH[0], shade=False),
        line(1.02 * rim + 0.018 * UP, 0.0042, mix(INK, EARTH[0], 0.25)),
    ]
    for middle in 0.4 * radius * around(rng.uniform(0, 7) + 2.2 * np.arange(3)) * (1, 0, 0.8):
        sizes = rng.uniform(0.07, 0.2) * radius * np.array([1, 0.5])[:, None, None]
        parts.append(
            line(middle + sizes * around(turns[::3]) + 0.025 * UP, 0.0022, (1, 0.96, 0.92), 0.8)
        )
    return put(concatenate(parts), (x, 0, z))


def _grass(rng: Rng) -> Gaussians:
    """Short blades all over, thickest where readers look, and tall tufts along every edge."""
    roots = np.vstack(
        [plan.scattered(rng, 5600, 0, 9.6), *(rng.normal(at, 1.6, (1300, 2)) for at in BUSIEST)]
    )
    roots = roots[plan.open_ground(roots) > 0.02]
    verges = plan.scattered(rng, 16000, 0, 10.3)
    gaps = plan.open_ground(verges)
    wild = ramp(plan.from_middle(verges), 8, 9.6) * 0.1 + 0.05 * ramp(
        mottle(verges, 1.6, 5), 0.7, 1.4
    )
    verges = verges[(gaps > -0.02) & ((gaps < 0.1) | (rng.random(len(gaps)) < wild))]
    return concatenate([_tufts(rng, roots, 0.085, 4, 1), _tufts(rng, verges, 0.19, 6, 2)])


def _tufts(rng: Rng, roots: Points, height: float, blades: int, joints: int) -> Gaussians:
    shape = (len(roots), blades, 1)
    lengths = height * rng.uniform(0.6, 1.3, (len(roots), 1, 1)) * rng.uniform(0.6, 1.2, shape)
    lean = around(rng.uniform(0, 7, shape[:2])) * rng.uniform(0.1, 0.6, shape) + (0.18, 0, 0)
    shares = np.linspace(0, 1, joints + 1)[:, None]
    feet = plan.on_ground(roots)[:, None] + lean * 0.07
    points = feet[:, :, None] + lengths[..., None] * (shares * UP + shares**2 * lean[:, :, None])
    lift = rng.normal(0.1, 0.2, len(roots))
    colours = lawn_colours(roots, lift)[:, None] * rng.uniform(0.9, 1.2, shape)
    colours = np.where(rng.random(shape) < 0.24, colours * (0.3, 0.42, 0.55), colours)
    tones = colours[:, :, None] * np.linspace(1.12, 0.85, joints)[::-1, None]
    blade = line(points, 0.0042 * np.linspace(1, 1.35, joints)[::-1], tones)
    blade.axes[:] *= 0.75
    return blade


def _fallen_leaves(rng: Rng) -> Gaussians:
    spots = np.vstack([rng.normal(plan.OAK, 2.0, (130, 2)), plan.scattered(rng, 130, 0, 9)])
    stems = plan.on_ground(spots[plan.off_cabin(spots) > 0], 0.03)
    tips = stems + 0.12 * around(rng.uniform(0, 7, len(stems)), 0.15)
    tones = blend(GOLD, rng.uniform(0.35, 0.9, len(stems)))
    return leaves(stems, tips, UP, 0.55, (0.85 * tones, tones), GOLD[0], 0.1, 4, 0.016)


def _clover(rng: Rng) -> Gaussians:
    """Patches of it, for a reader who looks straight down."""
    spots = np.vstack(
        [plan.scattered(rng, 6500, 0, 9.0), *(rng.normal(at, 1.5, (2600, 2)) for at in BUSIEST)]
    )
    spots = spots[(plan.open_ground(spots) > 0.05) & (mottle(spots, 0.7, 11) > 0.5)]
    lobes = around(rng.uniform(0, 7, (len(spots), 1)) + np.arange(3) * 2 * np.pi / 3)
    middles = plan.on_ground(spots, rng.uniform(0.02, 0.05, len(spots)))[:, None] + 0.017 * lobes
    tones = lawn_colours(spots) * rng.choice([0.6, 1.3, 1.45], (len(spots), 1)) * (0.9, 1, 1.1)
    return discs(middles.reshape(-1, 3), UP, 0.0085, tones.clip(0, 1).repeat(3, axis=0))
