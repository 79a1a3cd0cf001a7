"""Bushes, ferns, flowers, toadstools and boulders."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.ink.brush import UP, around, between, blend, dabs, leaves, line, paint
from inkwalk.ink.rasters import Points, mottle
from inkwalk.ink.shapes import Rng, put, stone, turned
from inkwalk.showcase.scenery import plan
from inkwalk.showcase.scenery.trees import GOLD, GREEN, LEAF_INK, foliage, fringe
from inkwalk.splats import Gaussians, concatenate, patches, unit
from inkwalk.splats.gaussians import even_directions

PETALS = paint("#fffaf0", "#ffd84a", "#ff8fb0", "#fffaf0", "#ff6a50")
SPIRES = (paint("#5a4ac8", "#c4a8ff"), paint("#c8408c", "#ffb8d8"), paint("#3a6ad8", "#a8d0ff"))
POLLEN, CAP, CREAM, ROCK = paint("#f59a20", "#e8402f", "#fff2d8", "#b0a8b8")
MOSSY = (0.72, 0.95, 0.52)
BEDS = (
    (-2.3, -3.3),
    (2.0, -2.9),
    (3.5, -3.9),
    (-6.0, -5.2),
    (4.6, -6.4),
    (-0.9, -10.6),
    (-1.4, 1.6),
    (2.1, 1.7),
    (-2.9, -8.0),
)
"""Where lupins and ferns grow together."""
BOULDERS = (
    (-3.3, -3.9, 0.7),
    (6.3, -4.0, 1.2),
    (-6.9, -10.2, 1.3),
    (-4.9, -0.6, 1.0),
    (5.2, 0.0, 0.8),
)
"""Each one's x, z and width."""


def undergrowth(rng: Rng) -> Gaussians:
    parts = [_hedge(rng), _meadow_flowers(rng)]
    for index, bed in enumerate(BEDS):
        for spot in plan.on_ground(rng.normal(bed, 0.26, (6, 2))):
            tones = SPIRES[(index + (rng.random() < 0.3)) % 3]
            parts.append(put(_lupin(rng, tones), spot))
        parts.append(put(_rosette(rng, 0.42), plan.on_ground(rng.normal(bed, 0.2))))
        parts.append(put(_fern(rng), plan.on_ground(rng.normal(bed, 0.4))))
    for spot in plan.scattered(rng, 26, 8.3, 9.3):
        if plan.open_ground(spot[None])[0] > 0.5:
            plant = _fern(rng) if rng.random() < 0.4 else _rosette(rng, 0.55)
            parts.append(put(plant, plan.on_ground(spot)))
    for x, z, width in BOULDERS:
        parts.append(put(_boulder(rng, width), (x, 0, z)))
        parts.append(
            put(
                stone(width * np.array([0.4, 0.2, 0.35]), ROCK, rng),
                (x + 0.5 * width, 0, z + 0.3 * width),
            )
        )
    ring = plan.on_ground(plan.BURIED_KEY) + 0.8 * around(np.linspace(2.2, 5.9, 8))
    for spot in [*ring, (-2.2, 0, -2.75), (-2.02, 0, -2.7), (1.45, 0, -2.7)]:
        toadstool = _toadstool(rng)
        parts.append(put(toadstool, spot, rng.normal(0, 0.12, 3), rng.uniform(0.8, 1.3)))
    return concatenate(parts)


def _hedge(rng: Rng) -> Gaussians:
    """Bushes just beyond the fence."""
    turns = np.linspace(0, 2 * np.pi, 52, endpoint=False)
    spots = plan.on_ground(plan.YARD_MIDDLE) + around(turns) * rng.normal(10.5, 0.2, (52, 1))
    bushes = []
    for spot in spots[plan.off_path(spots[:, ::2]) > 0.7]:
        radius = rng.uniform(0.6, 1.0)
        tones = GOLD if rng.random() < 0.12 else GREEN * rng.uniform(0.7, 0.95) * (0.85, 1, 1.15)
        middle, ways = spot + 0.45 * radius * UP, even_directions(round(210 * radius**2))
        whole = fringe(rng, middle, radius, tones, ways[ways[:, 1] > -0.2])
        bush = concatenate([foliage(rng, middle, radius, 0.25, 0.85 * tones), whole])
        outwards = (bush.means - spot) @ unit(spot - plan.on_ground(plan.YARD_MIDDLE))
        bushes.append(bush[(bush.means[:, 1] > 0) & (outwards < 0.3 * radius)])
    return concatenate(bushes)


def blossoms(rng: Rng, heads: Array, radius: float, colours: Array) -> Gaussians:
    """Five petals round an eye, each flower nodding its own way."""
    facing = unit(rng.normal(0, 0.35, heads.shape) + np.array([0, 0.8, 0.55]))[:, None]
    side = unit(np.cross(facing, (1, 0, 0)))
    turns = (np.arange(5) * 2 * np.pi / 5 + rng.uniform(0, 7, (len(heads), 1)))[..., None]
    spokes = side * np.cos(turns) + np.cross(facing, side) * np.sin(turns)
    spokes *= radius * rng.uniform(0.75, 1.2, (len(heads), 1, 1))
    petals = patches(
        (heads[:, None] + 0.62 * spokes).reshape(-1, 3),
        0.3 * spokes.reshape(-1, 3),
        0.22 * np.cross(facing, spokes).reshape(-1, 3),
        np.repeat(colours, 5, axis=0),
    )
    return concatenate([petals, dabs(heads + 0.4 * radius * facing[:, 0], 0, 0.2 * radius, POLLEN)])


def _meadow_flowers(rng: Rng) -> Gaussians:
    """Drifts of one colour each."""
    spots: Points = np.vstack(
        [plan.scattered(rng, 3600, 0, 9.4), rng.normal((0, -3), 2, (1100, 2))]
    )
    spots = spots[(plan.open_ground(spots) > 0.08) & (mottle(spots, 1.5, 6) > 0.65)]
    kinds = (
        (2.5 + 1.3 * mottle(spots, 4, 7) + rng.normal(0, 0.4, len(spots))).clip(0, 4).astype(int)
    )
    roots = plan.on_ground(spots)
    heads = roots + rng.normal((0.02, 0.15, 0), (0.02, 0.035, 0.02), roots.shape)
    stalks = dabs((roots + heads) / 2, 0.28 * (heads - roots), 0.0028, GREEN[1])
    return concatenate([stalks, blossoms(rng, heads, 0.034, PETALS[kinds])])


def _lupin(rng: Rng, tones: Array) -> Gaussians:
    top = rng.normal((0.04, 0.62, 0), (0.06, 0.11, 0.06))
    shares = np.linspace(0, 1, 64)
    spokes = around(2.4 * np.arange(64), 0.3)
    florets = between(0.48 * top, top, shares) + spokes * (0.04 * (1.12 - shares))[:, None]
    colours = blend(tones, 0.8 * shares + rng.uniform(-0.2, 0.3, 64))
    stalk = line(between((0, 0, 0), 0.9 * top, np.linspace(0, 1, 6)), 0.0045, GREEN[1])
    return concatenate([stalk, dabs(florets, 0.011 * spokes, 0.009 - 0.004 * shares, colours)])


def _rosette(rng: Rng, size: float) -> Gaussians:
    """Broad leaves from one root."""
    rise = np.linspace(0.2, 1.5, 15)
    ways = unit(around(2.4 * np.arange(15) + rng.uniform(0, 7), rise))
    tips = size * ways * rng.uniform(0.8, 1.1, (15, 1))
    tones = (GREEN[1], blend(GREEN, 0.5 + 0.2 * rise))
    return leaves(0.15 * tips, tips, UP, 0.36, tones, LEAF_INK, 0.16, 6, 0.008)


def _fern(rng: Rng) -> Gaussians:
    shares, parts = np.linspace(0, 1, 15)[:, None], []
    for index in range(7):
        way, length = around(2.4 * index + rng.normal(0, 0.2)), rng.uniform(0.5, 0.75)
        reach = 1 - 0.08 * index
        rib = length * (reach * shares**1.3 * way + np.sin(2 * shares) * (1.35 - reach) * UP)
        spans = 0.19 * length * np.sin(np.pi * (0.15 + 0.8 * shares[2:]))
        tones = blend(GREEN, 0.55 + 0.03 * index + 0.25 * shares[2:, 0])
        for side in (-1, 1):
            out = spans * (side * np.cross(way, UP) + 0.4 * way - 0.2 * UP)
            parts.append(dabs(rib[2:] + 0.5 * out, 0.26 * out, 0.011 * length, tones))
            parts.append(
                dabs(rib[2:] + 0.55 * out - 0.016 * UP, 0.26 * out, 0.008 * length, GREEN[0])
            )
        parts.append(line(rib + 0.008 * UP, 0.002, GREEN[1]))
    return concatenate(parts)


def _toadstool(rng: Rng) -> Gaussians:
    stalk = turned([(0.03, 0), (0.022, 0.06), (0.018, 0.13)], CREAM, stations=7, sides=12)
    cap = [(0.09, 0.11), (0.075, 0.155), (0.04, 0.185), (0, 0.193)]
    slant = rng.uniform(0.3, 1.35, 10)
    spots = (
        around(2.4 * np.arange(10)) * 0.097 * np.sin(slant)[:, None]
        + UP * (0.11 + 0.095 * np.cos(slant))[:, None]
    )
    return concatenate([stalk, turned(cap, CAP, [0], 9, 26, 0.0022), dabs(spots, 0, 0.0075, CREAM)])


def _boulder(rng: Rng, width: float) -> Gaussians:
    """Broken into facets, the highest of them mossy, with a crack between each two."""
    rock = stone(width * np.array([1, 0.55, 0.8]), ROCK, rng, 0.7, 0.004, 34)
    seeds = rock.means[rng.integers(len(rock), size=11)]
    gaps, nearest = KDTree(seeds).query(rock.means, 2)
    tones = rng.uniform(0.8, 1.1, (11, 1)) * np.where(seeds[:, 1:2] > 0.5 * width, MOSSY, 1)
    edge = gaps[:, 1] - gaps[:, 0] < 0.035 * width
    spots, (first, second) = rock.means[edge], seeds[nearest[edge].T]
    apart = unit(second - first)
    spots = spots - apart * np.sum((spots - (first + second) / 2) * apart, axis=1, keepdims=True)
    cracks = dabs(1.05 * spots, 0.025 * width * unit(np.cross(apart, spots)), 0.0032, 0.3 * ROCK)
    return concatenate([replace(rock, colours=rock.colours * tones[nearest[:, 0]]), cracks])
