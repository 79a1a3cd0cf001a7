"""Firs and broadleaf trees."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import (
    LIGHT,
    UP,
    around,
    between,
    blend,
    cells,
    dabs,
    leaves,
    line,
    paint,
    sheet,
)
from inkwalk.ink.rasters import mix, ramp
from inkwalk.ink.shapes import Rng, bark, curve, limb, put, rings
from inkwalk.splats import Gaussians, concatenate, unit
from inkwalk.splats.gaussians import even_directions

NEEDLES = paint("#0f2a3c", "#174852", "#24705e", "#489a68", "#8cc478")
GREEN = paint("#163c44", "#24644c", "#4c9448", "#93c254", "#d3e07a")
GOLD = paint("#5a3042", "#a84c3a", "#e08434", "#f7b844", "#ffe488")
LEAF_INK, BARK, BIRCH = paint("#0c1a28", "#7c5440", "#e8dcd0")
NEAR_TOOTH = 0.5
"""A fir with larger points than this stands too far off for its needles to show."""
SKIRT_SWEEP = 2.0
"""Radians to each side of its front that a fir is drawn."""


def fir(rng: Rng, height: float, tooth: float, seen_from: Array) -> Gaussians:
    """Skirts with pointed hems, one over another. The side that is never seen is left out."""
    tiers = round(np.interp(tooth, (0.35, 1.1), (10, 7)))
    hems = height * (0.13 + 0.76 * np.linspace(0, 1, tiers) ** 0.9)
    trunk = np.linspace((0, 0, 0), (0, 0.25 * height, 0), 7)
    girth = 0.022 * height * np.linspace(1.2, 0.8, 7)
    parts = [limb(trunk, girth, 0.7 * BARK, rng, 0.04 * tooth)]
    tint = rng.uniform(0.9, 1.12) * (1 + rng.normal(0, 0.07) * np.array([1, 0, -1]))
    front = np.arctan2(seen_from[0], seen_from[2])
    for hem in hems:
        reach = 0.26 * (height - hem) * rng.uniform(0.9, 1.1) + 0.012 * height
        drop = min(2.1 * height / tiers, height - hem)
        skirt = _skirt(rng, reach, drop, min(tooth, 0.6 * reach), tint)
        parts.append(put(skirt, hem * UP, (rng.normal(0, 0.04), front, rng.normal(0, 0.04))))
    return concatenate(parts)


def _skirt(rng: Rng, reach: float, drop: float, tooth: float, tint: Array) -> Gaussians:
    """A flared cone, open towards -Z, whose hem swells into boughs and breaks into points."""
    teeth = round(2 * SKIRT_SWEEP * reach / tooth)
    steps = np.cumsum(np.repeat(rng.uniform(0.6, 1.4, teeth), 4))
    turns = SKIRT_SWEEP * (1 - 2 * np.append(0, steps) / steps[-1])
    points = np.append(0, np.outer(rng.uniform(0.55, 1.25, teeth), (0.5, 1, 0.5, 0)))
    boughs = np.abs(np.sin(turns * (1.6 + 1.1 * reach) + rng.uniform(0, 7)))
    slant = np.hypot(reach, drop)
    down = np.array([1, 1, 0.97, 0.88, 0.7, 0.47, 0.25, 0.1, 0.02])[:, None]
    jag = np.array([1, 0.72, 0.45, 0.2, 0, 0, 0, 0, 0])[:, None] * points * tooth / slant
    down = down * (0.82 + 0.16 * boughs) + jag
    grid = around(turns) * (reach * down**1.3)[..., None] + UP * (drop * (1 - down))[..., None]
    light = np.array([0.86, 0.76, 0.64, 0.46, 0.24, 0.12, 0.2, 0.3])[:, None]
    light = light * (0.72 + 0.3 * boughs[1:]) + np.repeat(rng.normal(0, 0.05, teeth), 4)
    proud = 0.16 * tooth * around(turns, 0.5)
    parts = [
        sheet(grid[:5], tint * blend(NEEDLES, light[:4]), shade=False),
        sheet(grid[4:, ::4], tint * blend(NEEDLES, light[4:, ::4]), shade=False),
        line(grid[0] + proud, 0.011 * np.sqrt(tooth / 0.4), LEAF_INK),
    ]
    if tooth < NEAR_TOOTH:
        notches = grid[1:4, ::4].swapaxes(0, 1) + proud[::4, None]
        spots, lie, _ = (part[0] for part in cells(grid[3:5, ::2]))
        needles = dabs(spots + proud[1::2], 0.22 * lie, 0.02 * tooth, blend(NEEDLES, light[1, ::2]))
        parts += [line(notches, 0.018 * tooth, NEEDLES[0]), needles]
    return concatenate(parts)


def foliage(rng: Rng, middle: Array, radius: float, leaf: float, tones: Array) -> Gaussians:
    """A clump of leaves, light above and dark beneath. Each lies on a shadow of its own."""
    squash = np.array([1, 0.72, 1])
    inner = even_directions(26)
    depths = blend(tones, 0.2 + 0.1 * inner[:, 1])
    core = dabs(middle + 0.48 * radius * inner * squash, 0, 0.17 * radius, depths)
    ways = even_directions(round(23 * (radius / leaf) ** 2))
    ways = unit(ways + rng.normal(0, 0.2 * leaf / radius, ways.shape))
    ways = ways[rng.random(len(ways)) < 0.9 + 0.4 * ways[:, 1]]
    lobes = np.sin(ways @ rng.normal(0, 4, (3, 3))).mean(axis=1)
    out = 0.88 + 0.2 * lobes + rng.normal(0, 0.04, len(ways))
    stems = middle + radius * ways * squash * out[:, None]
    hang = unit(0.7 * ways - 0.8 * UP + rng.normal(0, 0.35, ways.shape))
    light = 0.56 + 0.3 * ways @ LIGHT + 0.22 * lobes + rng.normal(0, 0.06, len(ways))
    blades = dabs(stems, 0.25 * leaf * hang, 0.135 * leaf, blend(tones, light))
    under = stems + leaf * (0.2 * hang - 0.1 * UP - 0.3 * ways)
    shadows = dabs(under, 0.26 * leaf * hang, 0.1 * leaf, 0.62 * blend(tones, light - 0.55))
    return concatenate([core, blades, shadows])


def fringe(rng: Rng, middle: Array, radius: float, tones: Array, directions: Array) -> Gaussians:
    """A few whole, inked leaves on a clump, which tell the eye what its dabs are."""
    ways = unit(directions + rng.normal(0, 0.1, directions.shape))
    stems = middle + radius * ways * (1, 0.72, 1)
    tips = stems + 0.2 * unit(ways - 0.7 * UP + rng.normal(0, 0.4, ways.shape))
    light = 0.62 + 0.25 * ways @ LIGHT
    colours = (blend(tones, light - 0.15), blend(tones, light + 0.1))
    return leaves(stems, tips, ways + 0.5 * UP, 0.55, colours, 0.7 * tones[0], 0.08, 3, 0.022)


def birch(rng: Rng, height: float, tones: Array) -> Gaussians:
    sway = rng.normal(0, 0.22, (4, 3)) * (1, 0, 1) * np.arange(4)[:, None] ** 0.5
    trunk = curve(sway + np.linspace(0, 0.85 * height, 4)[:, None] * UP, 30)
    parts = [limb(trunk, np.linspace(0.17, 0.05, 30), BIRCH, rng, 0.009, 0.2)]
    turns, spots = rng.uniform(0, 7, 60), rng.integers(1, 20, 60)
    scars = trunk[spots] + around(turns, rng.uniform(-0.6, 0.6, 60)) * (
        0.19 - 0.004 * spots[:, None]
    )
    parts.append(dabs(scars, 0.045 * around(turns + np.pi / 2), 0.013, LEAF_INK))
    for index, share in enumerate(np.linspace(0.45, 1, 13)):
        fork = trunk[round(share * 29) - 4]
        reach = 0.26 * height * np.sqrt(1.02 - share)
        end = fork + around(2.4 * index) * reach + 0.14 * height * UP
        branch = curve([fork, mix(fork, end, 0.55) - 0.15 * UP, end], 6)
        parts.append(limb(branch, np.linspace(0.045, 0.02, 6), 0.7 * BIRCH, rng, 0.009))
        parts.append(foliage(rng, end, rng.uniform(0.7, 1.0), 0.28, tones))
    return concatenate(parts)


def oak(rng: Rng) -> Gaussians:
    """The old tree that the key is buried under. Its lowest bough reaches along +X."""
    trunk = curve([(0, -0.05, 0), (0.06, 1, 0), (-0.12, 2.2, 0.05), (0.15, 3.6, 0)], 40)
    turns, heights = np.linspace(0, 2 * np.pi, 65), trunk[:, 1:2].clip(0)
    roots = 0.62 * np.exp(-heights / 0.33) * (0.55 + 0.45 * np.cos(5 * turns + 1))
    ridges = np.sin(9 * turns + 2.2 * heights + np.sin(3 * turns))
    grid = rings(trunk, 0.52 - 0.05 * heights + roots + 0.03 * ridges, 64)
    tones = BARK * (1.25 + 0.2 * ridges[1:, 1:, None])
    tones = mix(tones, GREEN[2], 0.8 * ramp(roots + 0.06 * ridges, 0.2, 0.42)[1:, 1:, None])
    parts = [bark(grid, tones, rng, 0.36, 0.0075), _ivy(rng, grid)]
    for index in range(8):
        turn, high = np.pi / 2 + 2.4 * index, index / 7
        fork = trunk[round(25 + 13 * high)]
        end = fork + around(turn) * (3.1 - 2.2 * high**2) + UP * (1.5 + 2.1 * high)
        kinks = np.array([[0, 0.28, 0.1], [0, -0.02, -0.1]]) + (index > 0) * rng.normal(
            0, 0.16, (2, 3)
        )
        bough = curve([fork, *(between(fork, end, np.array([0.33, 0.68])) + kinks), end], 26)
        parts.append(limb(bough, np.geomspace(0.27, 0.07, 26), 1.25 * BARK, rng, 0.0075))
        for twig in range(5):
            tip = end + around(turn + 1.6 * twig, rng.uniform(-0.1, 0.7)) * (twig > 0) * 1.15
            parts.append(limb(np.linspace(bough[17], tip, 6), 0.04, BARK, rng, 0.008))
            radius = rng.uniform(0.6, 0.95)
            parts += [
                foliage(rng, tip, radius, 0.21, GREEN),
                fringe(rng, tip, radius, GREEN, even_directions(84)[:56]),
            ]
    return concatenate(parts)


def _ivy(rng: Rng, trunk: Array) -> Gaussians:
    """It winds up the grid of a trunk."""
    rows = rng.integers(2, len(trunk) - 10, 130)
    columns = (28 + 1.3 * rows + rng.normal(0, 2.2, len(rows))).astype(int) % (trunk.shape[1] - 1)
    spots = trunk[rows, columns]
    out = unit(spots - trunk[rows].mean(axis=1))
    stems = spots + out * rng.uniform(0.06, 0.11, (len(rows), 1))
    tips = stems + 0.13 * unit(rng.normal(0, 0.6, stems.shape) * (1 - out**2) - UP + 0.3 * out)
    tones = (GREEN[2], blend(GREEN, rng.uniform(0.55, 0.9, len(rows))))
    return leaves(stems, tips, out, 0.7, tones, LEAF_INK, 0.05, 4, 0.022)
