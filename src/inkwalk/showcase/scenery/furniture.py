"""The furniture and ornaments of the room, each standing at the origin."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, blend, dabs, graded, line, paint, rule, sheet
from inkwalk.ink.shapes import Rng, block, board, limb, log, put, stone, turned
from inkwalk.showcase.scenery.building import TRIM
from inkwalk.showcase.scenery.cabin import CLAY
from inkwalk.showcase.scenery.trees import GREEN
from inkwalk.showcase.scenery.undergrowth import PETALS, blossoms
from inkwalk.splats import Gaussians, concatenate

CLOTHS = paint("#d2483e", "#f4b642", "#2f9a98", "#f7e8c8", "#4a64b0", "#e8845a")
WALNUT, VELVET, CHINA = paint("#7a4630", "#3d8a68", "#7ab4e8")
FINE = 0.0028
"""The pen for small things."""


def picture(rng: Rng) -> Gaussians:
    """A bone, in a gilt frame."""
    frame = board((-0.33, 0, 0), (0.66, 0, 0), (0, 0.48, 0), CLOTHS[1], rng, 0, FINE, 0.06)
    canvas = board((-0.26, 0.07, 0.025), (0.52, 0, 0), (0, 0.34, 0), CLOTHS[4], rng, 0, FINE, 0.05)
    knobs = np.array(
        [[x, 0.24 + y + 0.25 * x, 0.06] for x in (-0.13, 0.13) for y in (-0.032, 0.032)]
    )
    shaft = rule((-0.13, 0.208, 0.06), (0.13, 0.272, 0.06), 0.019, TRIM)
    return concatenate([frame, canvas, shaft, dabs(knobs.repeat(3, axis=0), 0, 0.02, TRIM)])


def vase(rng: Rng) -> Gaussians:
    pot = turned([(0.04, 0), (0.075, 0.08), (0.035, 0.17), (0.05, 0.2)], CHINA, [0, 10], pen=FINE)
    heads = rng.normal((0, 0.34, 0), (0.06, 0.035, 0.04), (8, 3))
    return concatenate(
        [
            pot,
            rule(0.18 * UP, heads, FINE, GREEN[1]),
            blossoms(rng, heads, 0.04, PETALS[np.arange(8) % 5]),
        ]
    )


def rug(rng: Rng) -> Gaussians:
    """Braided in rings."""
    parts = []
    for index, radius in enumerate(np.arange(0.03, 1.0, 0.055)):
        turns = np.linspace(0, 2 * np.pi, round(2 * np.pi * radius / 0.055) + 3)
        ring = around(turns) * (0.92, 1, 1.12)
        colour = CLOTHS[[1, 1, 1, 3, 0, 0, 0, 3, 2, 2, 3, 0, 0, 0, 0, 3, 2, 2][index]]
        tones = colour * (0.92 + 0.12 * (np.arange(len(turns) - 1) % 2))[:, None]
        parts.append(
            sheet(
                np.array([radius - 0.027, radius + 0.027])[:, None, None] * ring, tones, shade=False
            )
        )
        parts.append(line((radius + 0.027) * ring + 0.014 * UP, FINE, 0.35 * colour, 0.8))
    return concatenate(parts)


def _cushion(rng: Rng, size: tuple[float, float, float], colour: Array) -> Gaussians:
    """Plump on both sides, and piped round the middle."""
    half = stone(size, colour, rng, 0.45, 0.0036, 20)
    return concatenate([half, put(half, turn=(np.pi, 0, 0))])


def armchair(rng: Rng) -> Gaussians:
    parts = [
        block((0, 0.24, 0), (0.8, 0.26, 0.72), 0.85 * VELVET, rng, "xXzZ", 0),
        put(_cushion(rng, (0.64, 0.1, 0.72), VELVET), (0, 0.42, 0.04)),
        put(_cushion(rng, (0.82, 0.13, 0.85), VELVET), (0, 0.78, -0.34), (1.4, 0, 0)),
        put(_cushion(rng, (0.36, 0.08, 0.34), CLOTHS[1]), (0.06, 0.68, -0.1), (1.2, 0, 0.2)),
    ]
    for side in (-1, 1):
        parts.append(
            put(_cushion(rng, (0.4, 0.1, 0.78), VELVET), (side * 0.4, 0.5, 0), (0, 0, side * -1.45))
        )
        parts += [
            log((side * 0.34, 0, z), (side * 0.34, 0.13, z), 0.035, WALNUT, rng, FINE, ())
            for z in (-0.3, 0.3)
        ]
    return concatenate(parts)


def bed(rng: Rng) -> Gaussians:
    """Its head is at -Z, and its quilt is patchwork."""
    parts = [put(_cushion(rng, (0.7, 0.09, 0.4), TRIM), (0, 0.62, -0.72), (0.3, 0, 0))]
    shares = graded(0.24, 0.025, 0.08)
    for row, column in np.ndindex(8, 7):
        across, along = np.meshgrid(
            (column + shares) / 3.5 - 1, (row + shares) / 4 - 1, indexing="xy"
        )
        puff = 0.025 * np.outer(np.sin(np.pi * shares), np.sin(np.pi * shares))
        x = 0.58 * np.tanh(1.7 * across) / np.tanh(1.7)
        grid = np.stack([x, 0.54 - 0.4 * np.abs(across) ** 3.5 + puff, 0.95 * along], axis=-1)
        parts.append(sheet(grid, CLOTHS[3 if (row + column) % 2 else rng.choice([0, 1, 2, 4, 5])]))
        parts.append(line(np.stack([grid[0], grid[:, -1]]) * (1.02, 1.03, 1), FINE))
    for z, height in ((-0.98, 1.05), (0.98, 0.72)):
        parts.append(
            block((0, height / 2 + 0.03, z), (1.05, height - 0.26, 0.05), WALNUT, rng, "zZY")
        )
        parts += [
            log((x, 0, z), (x, height, z), 0.05, WALNUT, rng, ends=[1]) for x in (-0.55, 0.55)
        ]
    return concatenate(parts)


def table(rng: Rng) -> Gaussians:
    top = [(0.47, 0.58), (0.45, 0.73), (0.41, 0.76), (0.2, 0.762), (0, 0.763)]
    checks = (np.indices((24, 72)) // 3 % 2).sum(axis=0)[..., None] / 2
    cloth = turned(top, blend(CLOTHS[[3, 0]], 0.9 * checks[..., 0]), [0], 24, 72, FINE)
    legs = [
        log(0.36 * way, 0.25 * way + 0.7 * UP, 0.03, WALNUT, rng, ends=())
        for way in around([0.5, 2.6, 4.7])
    ]
    pot = turned(
        [(0.06, 0), (0.11, 0.07), (0.06, 0.15), (0.015, 0.165), (0.02, 0.19), (0, 0.2)],
        CHINA,
        [0, 7],
        12,
        18,
        FINE,
    )
    spout = limb(
        np.linspace((0.09, 0.06, 0), (0.19, 0.16, 0), 6),
        np.linspace(0.024, 0.011, 6),
        CHINA,
        rng,
        0.002,
        0.1,
    )
    turns = np.linspace(0.3, np.pi - 0.3, 9)
    handle = line(
        np.column_stack([-0.08 - 0.08 * np.sin(turns), 0.085 + 0.055 * np.cos(turns), 0 * turns]),
        0.008,
        CHINA,
    )
    cup = turned([(0.028, 0), (0.045, 0.04), (0.048, 0.08)], CLOTHS[1], [0, 5], 5, 12, 0.002)
    tea = [
        put(concatenate([pot, spout, handle]), (0, 0.78, -0.05), (0, -1.2, 0)),
        put(cup, (0.22, 0.78, 0.15)),
    ]
    return concatenate([cloth, *legs, *tea])


def shelf(rng: Rng, length: float) -> Gaussians:
    """Books and jars, facing +Z."""
    parts = [block((0, 0, 0), (length, 0.045, 0.26), WALNUT, rng, "xXyYZ", 0)]
    x = 0.06 - length / 2
    while x < 0.05:
        width, height = rng.uniform(0.05, 0.085), rng.uniform(0.2, 0.3)
        colour = CLOTHS[rng.integers(6)]
        parts.append(board((x, 0.03, 0.09), (width, 0, 0), (0, height, 0), colour, rng, 0, FINE))
        parts.append(
            rule((x + 0.01, 0.8 * height, 0.11), (x + width - 0.01, 0.8 * height, 0.11), 0.005, INK)
        )
        x += width
    for place, colour in zip(
        np.linspace(x + 0.13, length / 2 - 0.1, 3), (CLAY, CLOTHS[1], CHINA), strict=True
    ):
        jar = turned(
            [(0.05, 0), (0.065, 0.1), (0.04, 0.16), (0.048, 0.19)], colour, [0, 6, 8], 8, 12, FINE
        )
        parts.append(put(jar, (place, 0.03, 0.02), scale=rng.uniform(0.8, 1.2)))
    return concatenate(parts)


def basket(rng: Rng) -> Gaussians:
    """The dog's, with his bowl."""
    weave = CLOTHS[1] * (0.62 + 0.2 * (np.indices((6, 44)).sum(axis=0) % 2))[..., None]
    wicker = turned([(0.36, 0), (0.42, 0.1), (0.44, 0.2)], weave, [0, 2, 4, 6], 6, 44, FINE)
    bowl = turned([(0.13, 0), (0.1, 0.08), (0.08, 0.03), (0, 0.025)], CLOTHS[0], [0, 4], pen=FINE)
    bedding = stone((0.66, 0.17, 0.66), CLOTHS[0], rng, 1.0)
    return concatenate([wicker, put(bedding, (0, 0.06, 0)), put(bowl, (-0.7, 0.01, 0.3))])
