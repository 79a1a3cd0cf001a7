"""The log cabin from outside, in its own space: the doorway at the origin, facing +Z."""

from itertools import pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, dabs, graded, line, paint, rule, sheet
from inkwalk.ink.shapes import Rng, block, board, curve, limb, log, put, turned
from inkwalk.showcase.scenery.building import (
    FLAME,
    TIMBER,
    TRIM,
    masonry,
    planking,
    shingles,
)
from inkwalk.showcase.scenery.plan import CEILING, DEPTH, HALF_WIDTH, PORCH_DEPTH, PORCH_HALF_WIDTH
from inkwalk.showcase.scenery.trees import GREEN, foliage
from inkwalk.showcase.scenery.undergrowth import PETALS, blossoms
from inkwalk.splats import Gaussians, concatenate
from inkwalk.story.props.furnishings import DOOR_HEIGHT, DOOR_PAINT, DOOR_WIDTH, heart

COURSE = 0.25
RIDGE, EAVES, OVERHANG = 5.15, 2.25, 0.6
SILL, LINTEL, WINDOW_WIDTH = 1.0, 1.85, 0.76
HEARTH_Z = -2.3
GLASS, CURTAIN, CLAY = paint("#ffe2b0", "#d84c48", "#c8683e")
WALLS = (
    ((0, 0, 0), 0.0, HALF_WIDTH, (-1.55, 1.55)),
    ((0, 0, -DEPTH), np.pi, HALF_WIDTH, (0.2,)),
    ((-HALF_WIDTH, 0, -DEPTH / 2), -np.pi / 2, DEPTH / 2, (0.7,)),
    ((HALF_WIDTH, 0, -DEPTH / 2), np.pi / 2, DEPTH / 2, ()),
)
"""Each one's middle, the way that it faces, half its length, and where its windows are."""


def walls(rng: Rng) -> Gaussians:
    parts = [_door_frame(rng)]
    for index, (middle, yaw, half, windows) in enumerate(WALLS):
        openings = [(x, WINDOW_WIDTH + 0.14, SILL, LINTEL) for x in windows]
        openings += [(0.0, DOOR_WIDTH + 0.3, 0.0, DOOR_HEIGHT)] * (index == 0)
        wall = [_logs(rng, half, sorted(openings), is_gable=index < 2)]
        wall += [put(_window(rng), (x, SILL, 0)) for x in windows]
        parts.append(put(concatenate(wall), middle, (0, yaw, 0)))
    return concatenate(parts)


def roof(rng: Rng) -> Gaussians:
    """With the chimney and the attic's window."""
    half = shingles(rng, _roof_slope, 12, 18)
    parts = [put(half, (0, 0, -DEPTH / 2), (0, turn, 0)) for turn in (0, np.pi)]
    for side in (-1, 1):
        middle = (side * (HALF_WIDTH + 0.9), EAVES - 0.1, -DEPTH / 2)
        parts.append(block(middle, (0.03, 0.2, DEPTH + 2 * OVERHANG), TRIM, rng, "xX", 0, 0.005))
    down = 1.02 * graded(4.6, 0.025, 0.14)
    for side in (-1, 1):
        for z in (OVERHANG + 0.06, -DEPTH - OVERHANG - 0.06):
            edge = _roof_slope(down, 0 * down) * (side, 1, 0) + (0, 0.1, z)
            grid = edge[:, None] - np.array([0, 0.04, 0.13, 0.22, 0.26])[:, None] * UP
            proud = np.array([0, 0, 0.03 * np.sign(z)])
            parts += [
                sheet(grid, TRIM, shade=False),
                line(grid[:, [0, -1]].swapaxes(0, 1) + proud, 0.008),
            ]
    along = 1.04 * graded(6, 0.03, 0.25) - 0.02
    parts.append(
        limb(
            np.add(_roof_slope(0 * along, along), (0, 0.1, -DEPTH / 2)),
            0.11,
            0.7 * TIMBER,
            rng,
            0.008,
        )
    )
    return concatenate([*parts, _chimney(rng), put(_attic_window(), (0, 3.85, 0.2))])


def porch(rng: Rng) -> Gaussians:
    half, depth = PORCH_HALF_WIDTH, PORCH_DEPTH

    def slope(down: Array, along: Array) -> Array:
        height = 3.15 - 1.1 * down + 0.28 * down**2
        return np.stack([(half + 0.2) * (2 * along - 1), height, 0.12 + (depth + 0.05) * down], -1)

    parts = [
        shingles(rng, slope, 6, 14),
        planking(
            rng, (-half, -0.025, 0), (0, 0, depth), (2 * half, 0, 0), TIMBER * (0.95, 1, 1.15), 0.11
        ),
        log((-half - 0.2, 2.2, depth - 0.12), (half + 0.2, 2.2, depth - 0.12), 0.085, TIMBER, rng),
        block((0, 2.27, depth + 0.2), (2 * half + 0.45, 0.13, 0.03), TRIM, rng, "zZ", 0, 0.005),
    ]
    for side in (-1, 1):
        x, z = side * (half - 0.12), depth - 0.12
        parts.append(log((x, 0, z), (x, 2.15, z), 0.085, TIMBER, rng, 0.005, ()))
        parts.append(log((x, 1.65, z), (x - side * 0.5, 2.15, z), 0.045, TIMBER, rng, 0.005, ()))
        parts.append(log((x, 0.8, 0.1), (x, 0.8, z), 0.05, TIMBER, rng, 0.005, ()))
        rails = np.linspace(0.4, z - 0.3, 4)
        parts += [log((x, 0, at), (x, 0.78, at), 0.028, TRIM, rng, 0.003, ()) for at in rails]
        pot = turned([(0.12, 0), (0.19, 0.22), (0.2, 0.32)], CLAY, [0, 6, 8], 8)
        parts.append(
            put(
                concatenate([pot, _posy(rng, np.array([0, 0.45, 0]), 0.24)]),
                (side * 1.45, 0, z - 0.1),
            )
        )
    return concatenate(parts)


def _roof_slope(down: Array, along: Array) -> Array:
    """The +X half, about the cabin's middle: steep, sway-backed, and flared at the eaves."""
    sag = 0.2 * np.sin(np.pi * along) * (1 - 0.8 * down)
    height = RIDGE - (RIDGE - EAVES) * (1.3 * down - 0.3 * down**2) - sag
    length = DEPTH + 2 * OVERHANG
    return np.stack([(HALF_WIDTH + 0.85) * down, height, length * (0.5 - along)], axis=-1)


def _logs(
    rng: Rng, half: float, openings: list[tuple[float, float, float, float]], is_gable: bool
) -> Gaussians:
    """A wall along X. The courses of neighbouring walls interlock."""
    down = np.linspace(1, 0, 20)
    reach, under_roof, _ = _roof_slope(down, 0.1 + 0 * down).T
    heights = (
        np.arange(COURSE / 2, RIDGE - 0.4, COURSE)
        if is_gable
        else np.arange(0, CEILING + 0.1, COURSE)
    )
    parts = []
    for y in heights:
        end = min(half + rng.uniform(0.3, 0.42), float(np.interp(y + 0.16, under_roof, reach)))
        cuts = [
            x + side * w / 2 for x, w, low, top in openings if low <= y < top for side in (-1, 1)
        ]
        colour = TIMBER * rng.uniform(0.86, 1.1) * (1, rng.uniform(0.95, 1.03), 1)
        for first, last in list(pairwise([-end, *cuts, end]))[::2]:
            shown = [i for i, x in enumerate((first, last)) if abs(x) > half]
            length = log(
                (first, y, 0),
                (last, y, 0),
                0.14,
                colour,
                rng,
                0.0052,
                shown,
                0.17 if y < CEILING else 0.25,
            )
            outer = length[length.means[:, 2] > -0.01]
            # Mirrored, the half that is indoors catches the light as well.
            parts += [outer, outer.transformed(np.diag([1.0, 1, -1, 1]))][: 1 + (y < CEILING + 0.1)]
            seams = np.array([[0, y - COURSE / 2, z] for z in (0.15, -0.15)[: 1 + (y < CEILING)]])
            parts.append(rule(np.add(seams, (first, 0, 0)), np.add(seams, (last, 0, 0)), 0.008))
    return concatenate(parts)


def _door_frame(rng: Rng) -> Gaussians:
    x, top = DOOR_WIDTH / 2 + 0.07, DOOR_HEIGHT
    jambs = [
        block((side * x, top / 2, 0), (0.14, top, 0.44), 1.1 * TRIM, rng, "xXzZ", 1.4)
        for side in (-1, 1)
    ]
    return concatenate(
        [*jambs, block((0, top + 0.08, 0), (2 * x + 0.3, 0.16, 0.42), TRIM, rng, "xXyzZ", 0.5)]
    )


def _window(rng: Rng) -> Gaussians:
    """From the middle of its sill: frame, panes, shutters, curtains and a box of flowers."""
    half, tall = WINDOW_WIDTH / 2, LINTEL - SILL
    parts = [
        block((0, y, 0), (2 * half + 0.2, 0.09, 0.42), TRIM, rng, "yYzZ", 0) for y in (0, tall)
    ]
    for size, z in (((0.045, tall, 0.03), 0.1), ((2 * half, 0.045, 0.03), 0.08)):
        parts.append(block((0, tall / 2, z), size, TRIM, rng, "zZ", 0, 0.003))
    panes = np.stack(np.meshgrid(np.linspace(-half, half, 7), np.linspace(0, tall, 7), -0.07), -1)
    parts.append(sheet(panes[:, :, 0], GLASS, shade=False, opacities=0.16))
    for side in (-1, 1):
        parts.append(block((side * half, tall / 2, 0), (0.08, tall, 0.38), TRIM, rng, "xXzZ", 0))
        corner = (side * (half + 0.21) - 0.15, 0, 0.25)
        parts.append(
            board(np.add(corner, (0.3, 0, 0)), (0, tall, 0), (-0.3, 0, 0), DOOR_PAINT, rng)
        )
        parts.append(put(heart(), np.add(corner, (0.15, 0.58, 0.04)), scale=0.0042))
        parts.append(dabs(np.array([side * (half + 0.17), tall + 0.09, -0.34]), 0, 0.018, INK))
        hem = curve([(0.02, tall + 0.06), (0.12, 0.6), (0.33, 0.3), (0.28, -0.05)], 12)
        folds = np.linspace(0, 1, 8)
        x = side * (hem[:, :1] + (half + 0.08 - hem[:, :1]) * folds)
        drape = np.stack([x, hem[:, 1:] + 0 * x, -0.32 + 0 * x], axis=-1)
        parts.append(
            sheet(drape, CURTAIN * (0.8 + 0.25 * (np.arange(7) % 2))[:, None], shade=False)
        )
        parts.append(line(drape[:, [0, 3, 7]].swapaxes(0, 1) - (0, 0, 0.02), 0.0035))
    rod = np.array([half + 0.17, tall + 0.09, -0.36])
    parts.append(rule(rod * (-1, 1, 1), rod, 0.01))
    parts.append(block((0, -0.15, 0.3), (2 * half + 0.1, 0.18, 0.2), 0.7 * TIMBER, rng, "xXZ"))
    parts += [_posy(rng, np.array([x, -0.02, 0.32]), 0.15) for x in (-0.27, 0, 0.27)]
    return concatenate(parts)


def _posy(rng: Rng, middle: Array, radius: float) -> Gaussians:
    heads = middle + radius * around(rng.uniform(-2, 2, 9), rng.uniform(0.2, 1, 9)) * 0.95
    flowers = blossoms(rng, heads, 0.048, PETALS[rng.choice([1, 2, 4, 4], 9)])
    return concatenate([foliage(rng, middle, radius, 0.085, GREEN), flowers])


def _attic_window() -> Gaussians:
    turns = np.linspace(0, 2 * np.pi, 29)
    rim = np.column_stack([np.sin(turns), np.cos(turns), 0 * turns])
    radii = np.array([0, 0.1, 0.2, 0.28, 0.32, 0.37, 0.41])[:, None, None]
    colours = np.array(
        [*(FLAME * (0.5, 0.5, 0.9) * tone for tone in (1, 0.9, 0.7)), 0.4 * TRIM, TRIM, TRIM]
    )
    proud = np.array([0, 0, 0.04])
    bars = rule(0.3 * rim[[0, 7]] + proud, proud - 0.3 * rim[[0, 7]], 0.015, TRIM)
    return concatenate(
        [
            sheet(radii * rim, colours[:, None], shade=False),
            line(radii[[4, 6]] * rim + proud, 0.007),
            bars,
        ]
    )


def _chimney(rng: Rng) -> Gaussians:
    parts = []
    near = HALF_WIDTH + 0.08
    for low, high, out, half in (
        (0, 1.7, 0.8, 0.75),
        (1.7, 5.05, 0.66, 0.4),
        (5.05, 5.3, 0.76, 0.48),
    ):
        up, x = (0, high - low, 0), near + out
        parts += [
            masonry(rng, (near, low, HEARTH_Z + half), (out, 0, 0), up),
            masonry(rng, (x, low, HEARTH_Z + half), (0, 0, -2 * half), up),
            masonry(rng, (x, low, HEARTH_Z - half), (-out, 0, 0), up),
        ]
        if high > CEILING:
            start = max(low, CEILING + 0.15)
            parts.append(
                masonry(rng, (near, start, HEARTH_Z - half), (0, 0, 2 * half), (0, high - start, 0))
            )
    parts.append(masonry(rng, (near, 1.7, HEARTH_Z + 0.75), (0.8, 0, 0), (0, 0, -1.5)))
    pot = turned([(0.2, 0), (0.15, 0.3), (0.19, 0.42)], CLAY, [4, 6], 6, 12, 0.007)
    return concatenate([*parts, put(pot, (near + 0.36, 5.3, HEARTH_Z))])
