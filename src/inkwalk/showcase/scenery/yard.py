"""What people have put in the clearing: the fence and gate, the woodshed, a lamp and a swing."""

from itertools import pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import UP, around, line, paint
from inkwalk.ink.shapes import Rng, block, curve, cut_end, limb, log, put, turned
from inkwalk.showcase.scenery import plan
from inkwalk.showcase.scenery.building import TIMBER, TRIM, planking, shingles
from inkwalk.splats import Gaussians, concatenate, world_from_stance

WEATHERED, BARK, ROPE, STEEL = paint("#a58468", "#80523a", "#e0c088", "#b8c0d8")
SHED_SIZE = (2.2, 1.9, 1.0)
STUMP = (1.75, 0, 0.7)
"""In the woodshed's space."""
LAMP_POLE = [
    (0, 0, 0),
    (0.04, 0.9, 0),
    (0.02, 1.8, 0),
    (-0.14, 2.3, 0),
    (-0.45, 2.4, 0),
    (-0.62, 2.28, 0),
]
FENCE_POSTS = 30


def yard(rng: Rng) -> Gaussians:
    return concatenate(
        [
            _fence(rng),
            _woodshed(rng).transformed(world_from_stance(plan.WOODSHED)),
            put(_lamp_post(rng), plan.on_ground(plan.LAMP_POST)),
        ]
    )


def _fence(rng: Rng) -> Gaussians:
    """Split rails all the way round, and a shut gate across the path."""
    turns = np.linspace(0.06, 2 * np.pi - 0.1, FENCE_POSTS)
    feet = plan.on_ground(plan.YARD_MIDDLE) + (plan.YARD_RADIUS + 0.1) * around(turns)
    tops = feet + rng.normal((0, 1.05, 0), 0.04, feet.shape)
    parts = [
        log(foot, top, 0.065, WEATHERED, rng, 0.006, [1], 0.25)
        for foot, top in zip(feet, tops, strict=True)
    ]
    for first, second in pairwise(feet):
        for height in (0.42, 0.82):
            ends = [foot + (height + rng.normal(0, 0.04)) * UP for foot in (first, second)]
            colour = WEATHERED * rng.uniform(0.85, 1.1)
            parts.append(limb(np.linspace(ends[0], ends[1], 11), 0.042, colour, rng, 0.0045, 0.5))
    for share in np.linspace(0.12, 0.88, 7):
        x, _, z = feet[0] + share * (feet[-1] - feet[0])
        height = 0.9 + 0.25 * np.sin(np.pi * share)
        parts.append(block((x, height / 2 + 0.08, z - 0.04), (0.12, height, 0.03), TRIM, rng, "z"))
    parts += [
        limb(np.linspace(feet[0], feet[-1], 9) + y * UP + (0, 0, 0.05), 0.035, TRIM, rng)
        for y in (0.3, 0.8)
    ]
    return concatenate(parts)


def _woodshed(rng: Rng) -> Gaussians:
    """Open towards +Z, with a chopping block beside it."""
    width, height, depth = SHED_SIZE

    def slope(down: Array, along: Array) -> Array:
        return np.stack(
            [
                (width + 0.5) * (along - 0.5),
                height + 0.55 - 0.65 * down,
                (depth + 0.6) * (down - 0.45),
            ],
            -1,
        )

    back = planking(
        rng, (-width / 2, 0, -depth / 2), (0, height + 0.4, 0), (width, 0, 0), 0.6 * TIMBER, 0.3
    )
    parts = [shingles(rng, slope, 5, 9), back]
    for x in (-width / 2, width / 2):
        for z, top in ((depth / 2, height), (-depth / 2, height + 0.4)):
            parts.append(log((x, 0, z), (x, top, z), 0.06, TIMBER, rng, 0.005, ()))
    for row in range(6):
        across = np.arange(-0.92 + 0.11 * (row % 2), 0.95 - 0.22 * max(0, row - 3), 0.225)
        for index, x in enumerate(across):
            end = np.array([x, 0.11 + 0.195 * row, rng.normal(0.36, 0.035)])
            radius = rng.uniform(0.092, 0.115)
            shows = row > 3 or index in (0, len(across) - 1)
            path = np.linspace(end - (0, 0, 0.75 if shows else 0.15), end, 6 if shows else 2)
            parts += [
                limb(path, radius, BARK, rng, 0.006),
                cut_end(end, np.array([0, 0, 1.0]), radius),
            ]
    stump = log((0, 0, 0), (0, 0.45, 0), 0.24, BARK, rng, ends=[1], step=0.08)
    haft = limb(np.linspace((0, 0.56, 0), (0.42, 0.95, 0.1), 9), 0.02, ROPE, rng, 0.003)
    head = put(
        block((0, 0, 0), (0.11, 0.2, 0.03), STEEL, rng, grain=0, pen=0.003),
        (0.03, 0.53, 0),
        (0, 0, 0.7),
    )
    return concatenate([*parts, put(concatenate([stump, haft, head]), STUMP)])


def _lamp_post(rng: Rng) -> Gaussians:
    """A crooked pole for a lantern."""
    pole = curve(LAMP_POLE, 40)
    collar = turned([(0.11, 0), (0.08, 0.1), (0.06, 0.2)], BARK, stations=3)
    return concatenate(
        [
            limb(pole, np.linspace(0.06, 0.022, 40), BARK, rng, 0.0035),
            collar,
        ]
    )


def swing(rng: Rng, bough: Array) -> Gaussians:
    """Hanging from a point on a bough that runs along X."""
    seat = np.array([bough[0], 0.5, bough[2]])
    ropes = [
        np.linspace(np.add(seat, (x, 0, 0)), np.add(bough, (x, 0, 0)), 24) for x in (-0.24, 0.24)
    ]
    return concatenate(
        [
            line(np.array(ropes), 0.008, ROPE),
            block(seat, (0.62, 0.045, 0.22), paint("#d2483e"), rng),
        ]
    )
