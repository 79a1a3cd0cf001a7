"""Firs and broadleaf trees, and the forest that they make round the clearing."""

from dataclasses import replace

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import LIGHT, UP, around, blend, dabs, leaves, paint, sheet
from inkwalk.ink.rasters import mix, ramp
from inkwalk.ink.shapes import Rng, bark, curve, limb, put, rings
from inkwalk.showcase.scenery import plan
from inkwalk.splats import Gaussians, concatenate, unit
from inkwalk.splats.gaussians import even_directions

NEEDLES = paint("#12303e", "#1a5054", "#2b7a62", "#62a86c")
GREEN = paint("#163c44", "#24644c", "#4c9448", "#93c254", "#d3e07a")
GOLD = paint("#5a3042", "#a84c3a", "#e08434", "#f7b844", "#ffe488")
LEAF_INK, BARK, BIRCH, MIST = paint("#0c1a28", "#7c5440", "#e8dcd0", "#47628f")
RANKS = ((11.9, 25, 0.62), (15.5, 27, 1.05), (20.5, 32, 1.7))
"""Each ring of trees: its radius, how many it has, and the length of a fir's sprays."""
GAP = 0.27
"""Radians to each side of the sunset, as seen from the start, that stay free of tall trees."""


def forest(rng: Rng) -> Gaussians:
    trees = []
    for rank, (radius, count, spray) in enumerate(RANKS):
        for index in range(count):
            bearing = 2 * np.pi * (index + 0.5 * rank + rng.uniform(-0.2, 0.2)) / count
            spot = plan.on_ground(plan.YARD_MIDDLE) + (radius + rng.uniform(-0.5, 0.9)) * around(
                bearing
            )
            from_sunset = abs(np.arctan2(spot[0], spot[2]) % (2 * np.pi) - plan.SUNSET)
            height = rng.uniform(6.5, 9.5) + 2.2 * rank
            if plan.off_path(spot[None, ::2])[0] < 1.2 or (from_sunset < GAP and rank < 2):
                continue
            height *= np.interp(from_sunset, (0.1, 0.5), (0.25, 1))
            if rank == 0 and index % 4 == 2:
                tree = birch(rng, 0.8 * height, GOLD if index % 8 == 2 else GREEN)
            else:
                tree = fir(rng, height, spray, -around(bearing))
            mist = 0.2 * rank + 0.04 * rank * (1 - ramp(tree.means[:, 1:2], 0, 5))
            trees.append(put(replace(tree, colours=mix(tree.colours, MIST, mist)), spot))
    return concatenate(trees)


def fir(rng: Rng, height: float, spray: float, seen_from: Array | None = None) -> Gaussians:
    """Skirts of drooping sprays. One that is only `seen_from` one side has none on the other."""
    tiers = round(np.clip(height / spray / 1.15, 5, 9))
    hems = height * (0.13 + 0.78 * np.linspace(0, 1, tiers) ** 0.92)
    trunk = np.linspace((0, 0, 0), (0, 0.3 * height, 0), 7)
    parts = [limb(trunk, 0.022 * height * np.linspace(1.2, 0.8, 7), 0.7 * BARK, rng, 0.02 * spray)]
    tint = rng.uniform(0.9, 1.12) * (1 + rng.normal(0, 0.06) * np.array([1, 0, -1]))
    for hem in hems:
        reach = 0.27 * (height - hem) * rng.uniform(0.92, 1.08) + 0.08
        drop = min(2.0 * height / tiers, height - hem)
        core = np.linspace((0, hem + 0.22 * drop, 0), (0, hem + drop, 0), 5)
        grid = rings(core, 0.7 * reach * np.array([1, 0.68, 0.42, 0.2, 0.02]), 14)
        parts.append(sheet(grid, NEEDLES[0], shade=False))
        length = min(spray * (1 + hem / 9), 0.8 * drop)
        for row in (0, 1, 2)[: 2 + (length < 0.45 * drop)]:
            out = reach * (1 - 0.42 * row * length / max(reach, 0.8 * drop))
            count = max(6, round(2 * np.pi * out / (0.27 * length)))
            turns = 2 * np.pi * (np.arange(count) + rng.uniform(0, 0.6, count)) / count
            if seen_from is not None:
                turns = turns[around(turns) @ seen_from > -0.45]
            bough = np.sin(turns * round(3 + 2.2 * reach) + hem * 5)[:, None]
            ways = around(turns)
            tips = ways * out * (1 + 0.1 * bough) + UP * (hem + length * (0.4 * row - 0.16 * bough))
            tips += rng.normal(0, 0.05 * length, tips.shape)
            fall = unit(around(turns + rng.normal(0, 0.2, len(turns))) * reach - UP * 0.75 * drop)
            stems = tips - length * fall * rng.uniform(0.9, 1.2, (len(turns), 1))
            light = 0.72 + 0.2 * ways @ LIGHT + 0.1 * bough[:, 0] - 0.16 * row
            light += rng.normal(0, 0.07, len(turns))
            tones = (tint * blend(NEEDLES, light - 0.5), tint * blend(NEEDLES, light + 0.15))
            parts.append(leaves(stems, tips, ways + UP, 0.36, tones, LEAF_INK, -0.09, 2, 0.011))
    crown = np.array([0, 0.98 * height, 0])
    return concatenate([*parts, dabs(crown, 0.035 * height * UP, 0.005 * height, NEEDLES[1])])


def foliage(rng: Rng, middle: Array, radius: float, leaf: float, tones: Array) -> Gaussians:
    """A clump of leaves, light above and dark beneath, with a stroke of ink under many."""
    squash = np.array([1, 0.72, 1])
    inner = even_directions(22)
    core = dabs(
        middle + 0.5 * radius * inner * squash,
        0,
        0.2 * radius,
        blend(tones, 0.12 + 0.16 * inner[:, 1]),
    )
    ways = even_directions(round(26 * (radius / leaf) ** 2))
    ways = unit(ways + rng.normal(0, 0.3 * leaf / radius, ways.shape))
    ways = ways[rng.random(len(ways)) < 0.85 + 0.45 * ways[:, 1]]
    stems = middle + radius * ways * squash * rng.uniform(0.78, 1.02, (len(ways), 1))
    hang = unit(0.8 * ways - 0.6 * UP + rng.normal(0, 0.45, ways.shape))
    light = 0.5 + 0.36 * ways @ LIGHT + rng.normal(0, 0.08, len(ways))
    colours = blend(tones, np.round(light * 7) / 7)
    facing = ways + 0.4 * UP + rng.normal(0, 0.25, ways.shape)
    sideways = unit(np.cross(facing, hang))
    blades = dabs(stems, 0.3 * leaf * hang, 0.15 * leaf, colours)
    inked = rng.random(len(ways)) < 0.55
    edges = stems + leaf * (0.24 * sideways * np.sign(-sideways[:, 1:2]) + 0.1 * ways)
    strokes = dabs(edges[inked], 0.27 * leaf * hang[inked], 0.035 * leaf, 0.55 * tones[0])
    return concatenate([core, blades, strokes])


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
        parts.append(foliage(rng, end, rng.uniform(0.7, 1.0), 0.26, tones))
    return concatenate(parts)


def oak(rng: Rng) -> Gaussians:
    """The old tree that the key is buried under. Its lowest bough reaches along +X."""
    trunk = curve([(0, -0.05, 0), (0.05, 1, 0), (-0.1, 2.2, 0.05), (0.15, 3.6, 0)], 30)
    turns, heights = np.linspace(0, 2 * np.pi, 41), trunk[:, 1:2].clip(0)
    buttresses = 0.62 * np.exp(-heights / 0.33) * (0.55 + 0.45 * np.cos(5 * turns + 1))
    radii = 0.5 - 0.045 * heights + buttresses + 0.035 * np.sin(7 * turns + 2 * heights)
    parts = [bark(rings(trunk, radii, 40), BARK, rng, 0.42, 0.008)]
    for index in range(8):
        turn, high = np.pi / 2 + 2.4 * index, index / 7
        fork = trunk[round(19 + 9 * high)]
        end = fork + around(turn) * (3.1 - 2.2 * high**2) + UP * (1.5 + 2.1 * high)
        bend = mix(fork, end, 0.5) + rng.normal(0, 0.2, 3) - 0.25 * UP
        bough = curve([fork, bend, end], 18)
        parts.append(limb(bough, np.linspace(0.25, 0.06, 18), BARK, rng, 0.009))
        for twig in range(4):
            tip = end + around(turn + 1.7 * twig, rng.uniform(-0.1, 0.6)) * (twig > 0) * 1.15
            parts.append(limb(np.linspace(bough[12], tip, 6), 0.04, BARK, rng, 0.008))
            parts.append(foliage(rng, tip, rng.uniform(0.75, 1.05), 0.21, GREEN))
    return concatenate(parts)
