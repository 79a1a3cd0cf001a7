"""The builder's trades: shingles, masonry, planking and lanterns."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, blend, dabs, line, paint, rule, sheet
from inkwalk.ink.rasters import mix, mottle, ramp
from inkwalk.ink.shapes import Rng, board, stone, turned
from inkwalk.splats import Gaussians, concatenate, unit

TILES = paint("#9c3a3e", "#c9523e", "#e2764a")
STONES = paint("#9490a8", "#bdb0b0", "#dcc0a0")
MOSS, RAFTER, IRON, FLAME = paint("#7c9c44", "#5c382c", "#2c2438", "#fff4c0")
TIMBER, TRIM, AMBER = paint("#d08c4c", "#ffeac4", "#ffb038")

Slope = Callable[[Array, Array], Array]
"""From shares down a roof and along it, to points. Down × along faces the sky."""  # noqa: RUF001


def shingles(rng: Rng, slope: Slope, rows: int, columns: int) -> Gaussians:
    """Rows of scalloped tiles, mossy in patches, over dark boards."""
    row, column = (index.reshape(-1, 1, 1) for index in np.mgrid[:rows, : columns + 1])
    across, down = np.array([0, 0.14, 0.5, 0.86, 1]), np.array([0, 0.42, 0.78, 1])[:, None]
    scallop = 1.25 - 0.42 * np.abs(2 * across - 1) ** 2.5 + rng.normal(0, 0.05, row.shape)
    u = (row + down * scallop) / rows
    v = ((column - 0.5 * (row % 2) + across) / columns).clip(0, 1) + 0 * u
    whole = np.ptp(v, axis=(1, 2)) > 0
    u, v = u[whole], v[whole]
    points = slope(u, v)
    normals = unit(np.cross(slope(u + 0.01, v) - points, slope(u, v + 0.01) - points))
    grid = points + normals * (0.02 + 0.07 * down[..., None])
    mossy = ramp(mottle(points[:, 0, 0, ::2], 1.2, 8) + rng.normal(0, 0.3, len(u)), 0.9, 1.5)
    colours = mix(blend(TILES, rng.beta(2, 2, len(u))), MOSS, 0.8 * mossy[:, None])
    tones = colours[:, None, None] * np.array([0.62, 0.95, 1.15])[:, None, None]
    edges = np.concatenate([grid[:, 1:-1, 0], grid[:, -1], grid[:, -2:-1, -1]], axis=1)
    under = slope(
        *np.meshgrid(
            np.linspace(0, 1, 2 * rows), np.linspace(0.02, 0.98, 2 * columns), indexing="ij"
        )
    )
    return concatenate(
        [
            sheet(grid, tones, shade=False),
            line(edges + 0.03 * normals[:, :1, 0], 0.0075),
            sheet(
                under - 0.07 * UP,
                RAFTER * (1 + 0.15 * (np.arange(2 * columns - 1) % 2))[:, None],
                shade=False,
            ),
        ]
    )


def masonry(
    rng: Rng,
    corner: ArrayLike,
    along: ArrayLike,
    up: ArrayLike,
    course: float = 0.26,
    pen: float = 0.007,
    tones: Array = STONES,
) -> Gaussians:
    """A face of rounded stones that looks along the cross product of its sides."""
    u, v = np.asarray(along, float), np.asarray(up, float)
    length, height = np.linalg.norm(u), np.linalg.norm(v)
    frame = np.eye(4)
    frame[:3, :3] = np.column_stack([unit(u), unit(np.cross(u, v)), -unit(v)])
    parts = [board(corner, u, v, 0.55 * tones[0], rng, 0, pen, 0.2)]
    rows = max(1, round(height / course))
    for row in range(rows):
        count = max(1, round(length / course / 1.45 + rng.uniform(-0.4, 0.4)))
        widths = rng.uniform(0.6, 1.4, count)
        widths /= widths.sum()
        for width, end in zip(widths, widths.cumsum(), strict=True):
            size = np.array([width * length - 5 * pen, 0.13 * course, height / rows - 6 * pen])
            middle = np.add(corner, (end - width / 2) * u + (row + 0.5) / rows * v)
            frame[:3, 3] = middle + 0.03 * frame[:3, 1]
            parts.append(_dressed(rng, size, blend(tones, rng.random()), pen).transformed(frame))
    return concatenate(parts)


def planking(
    rng: Rng,
    corner: ArrayLike,
    along: ArrayLike,
    across: ArrayLike,
    colour: Array,
    step: float = 0.2,
) -> Gaussians:
    """Boards side by side, that look towards along × across."""  # noqa: RUF002
    count = round(float(np.linalg.norm(across)) / 0.27)
    one = np.divide(across, count)
    return concatenate(
        [
            board(
                corner + index * one,
                along,
                one,
                colour * rng.uniform(0.88, 1.1),
                rng,
                step=step,
                pen=0.0036,
            )
            for index in range(count)
        ]
    )


def lantern() -> Gaussians:
    """Lit, and hanging from the origin."""
    glass = turned([(0.055, -0.36), (0.085, -0.25), (0.09, -0.15)], FLAME, stations=5, sides=10)
    glass.colours[:] = blend(np.array([AMBER, FLAME, AMBER]), (glass.means[:, 1] + 0.38) / 0.25)
    hood = turned([(0.14, -0.15), (0.06, -0.09), (0.012, -0.04)], IRON, [0], 5, 12)
    foot = turned([(0, -0.41), (0.06, -0.385), (0.07, -0.355)], IRON, (), 3, 10)
    ways = around(np.pi / 2 * np.arange(4) + 0.6)
    bars = rule(0.075 * ways - 0.36 * UP, 0.115 * ways - 0.15 * UP, 0.006, IRON)
    halo = dabs(np.tile(-0.25 * UP, (2, 1)), 0, [0.16, 0.34], mix(FLAME, AMBER, 0.6), [0.55, 0.22])
    return concatenate([glass, hood, foot, bars, rule((0, 0, 0), -0.06 * UP, 0.006, INK), halo])


def _dressed(rng: Rng, size: Array, colour: Array, pen: float) -> Gaussians:
    """A stone with hatching in its lower corner, pits, and a gleam along its top."""
    marks = np.arange(4)[:, None]
    hatching = size * (np.array([0.32, 1.3, 0.24]) - marks * (0.075, 0, -0.015))
    slant = size[2] * np.array([0.035, 0, -0.055]) * (1 - 0.17 * marks)
    pits = size * rng.uniform((-0.35, 1.4, -0.25), (0.3, 1.4, 0.3), (4, 3))
    gleam = size * np.array(
        [[-0.34, 1.3, -0.16], [-0.28, 1.4, -0.28], [-0.15, 1.4, -0.32], [0, 1.4, -0.32]]
    )
    return concatenate(
        [
            stone(size, colour, rng, 0.5, pen),
            dabs(hatching, slant, 0.5 * pen, 0.4 * colour),
            dabs(pits, 0, pen * rng.uniform(0.5, 1, 4), 0.5 * colour),
            line(gleam, 0.8 * pen, 1.25 * colour, 0.8),
        ]
    )
