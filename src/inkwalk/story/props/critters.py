"""Small parts for a panel that shows no one but its hero. Each faces +Z."""

import numpy as np
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, dabs, leaves, line, paint, rule, sheet
from inkwalk.ink.shapes import Rng, curve, put
from inkwalk.splats import Gaussians, concatenate, unit

BLUE, BREAST, BEAK, FUR, PINK = paint("#4a86c0", "#f6b26b", "#ffb830", "#b08a68", "#f0a0a0")
WHITE, GLOOM, GLARE = paint("#fffaf0", "#2a2826", "#ffe65a")


def _ball(
    middle: ArrayLike, radii: ArrayLike, colour: Array, front: Array | None = None, rows: int = 22
) -> Gaussians:
    rise = np.linspace(-np.pi / 2, np.pi / 2, rows + 1)[:, None, None]
    ways = np.cos(rise) * around(np.linspace(0, -2 * np.pi, 2 * rows + 1)) + np.sin(rise) * UP
    bib = (ways[1:, 1:] @ np.array([0, -0.35, 0.94]) > 0.72)[..., None]
    return put(
        sheet(ways * radii, np.where(bib, colour if front is None else front, colour)), middle
    )


def _eyes(apart: float, height: float, ahead: float, size: float) -> Gaussians:
    middles = np.array([[-apart, height, ahead], [apart, height, ahead]])
    gleams = middles + size * np.array([0.3, 0.4, 1.1])
    balls = [_ball(middle, size, INK, rows=7) for middle in middles]
    return concatenate([*balls, dabs(gleams, 0, 0.22 * size, WHITE)])


def _bird(rng: Rng) -> Gaussians:
    roots = np.array([[-0.095, 0.19, 0.03], [0.095, 0.19, 0.03], [0, 0.15, -0.08], [0, 0.32, 0.05]])
    tips = np.array([[-0.13, 0.1, -0.12], [0.13, 0.1, -0.12], [0, 0.25, -0.25], [0.02, 0.39, 0.01]])
    facing = np.array([[-1.0, 0.3, 0], [1, 0.3, 0], [0, 1, 0.5], [0, 0.3, 1]])
    ankles = np.array([[-0.035, 0.008, 0.01], [0.035, 0.008, 0.01]])
    toes = [rule(ankles, ankles + 0.04 * around(turn), 0.003) for turn in (-0.6, 0, 0.6)]
    beak = line(
        np.linspace((0, 0.262, 0.12), (0, 0.252, 0.175), 7), np.linspace(0.012, 0.003, 6), BEAK
    )
    return concatenate(
        [
            _ball((0, 0.15, 0), (0.095, 0.095, 0.115), BLUE, BREAST),
            _ball((0, 0.265, 0.05), 0.07, BLUE),
            leaves(roots, tips, facing, 0.55, (0.75 * BLUE, 0.6 * BLUE), INK, stations=7),
            _eyes(0.036, 0.285, 0.108, 0.012),
            beak,
            rule(ankles, ankles + 0.07 * UP, 0.003),
            *toes,
        ]
    )


def _furball(rng: Rng) -> Gaussians:
    parts = [
        _ball((0, 0.1, 0), (0.1, 0.1, 0.11), FUR, WHITE),
        _ball((0, 0.235, 0.035), (0.085, 0.075, 0.078), FUR, WHITE),
        _eyes(0.036, 0.255, 0.103, 0.013),
        _ball((0, 0.226, 0.118), 0.011, 0.8 * PINK, rows=6),
        line(
            curve(
                [(0, 0.03, -0.1), (0.12, 0.03, -0.15), (0.17, 0.12, -0.1), (0.15, 0.2, -0.1)], 30
            ),
            0.008,
            0.8 * FUR,
        ),
    ]
    for side in (-1, 1):
        parts.append(_ball((side * 0.07, 0.315, 0.02), (0.04, 0.045, 0.014), FUR, PINK, 12))
        parts.append(_ball((side * 0.055, 0.018, 0.09), (0.028, 0.018, 0.04), WHITE, rows=9))
        cheeks = np.tile((side * 0.03, 0.22, 0.115), (2, 1))
        parts.append(
            rule(cheeks, cheeks + np.array([[side * 0.09, y, 0] for y in (-0.012, 0.015)]), 0.001)
        )
    return concatenate(parts)


def _shadow(rng: Rng) -> Gaussians:
    """Something shaggy, of which only the eyes and the teeth can be made out."""
    middle, radii = np.array([0, 0.52, 0]), np.array([0.42, 0.5, 0.38])
    ways = unit(rng.normal(size=(420, 3)))
    ways = ways[(ways @ np.array([0, 0.3, 0.95]) < 0.72) & (ways[:, 1] > -0.7)]
    roots = middle + 0.95 * ways * radii
    tips = roots + 0.17 * unit(ways - 0.4 * UP)
    ears = np.array([[-0.22, 0.88, 0.05], [0.22, 0.88, 0.05]])
    parts = [
        _ball(middle, radii, GLOOM, rows=30),
        leaves(
            roots,
            tips,
            np.cross(ways, rng.normal(size=ways.shape)),
            0.4,
            (GLOOM, 1.5 * GLOOM),
            None,
        ),
        leaves(ears, ears * (1.5, 1.45, 1), around([0, 0]), 0.55, (GLOOM, GLOOM), None, stations=8),
    ]
    inner = np.array([[-0.06, 0.68, 0.4], [0.06, 0.68, 0.4]])
    outer = inner * (4, 1.13, 0.85)
    parts.append(leaves(inner, outer, around([0, 0]), 0.42, (GLARE, GLARE), None, 0.05, 10))
    parts.append(dabs((inner + outer) / 2 + (0, 0, 0.04), (0, 0.02, 0), 0.007, INK))
    gums = middle + 0.41 * around(np.linspace(-0.4, 0.4, 6))
    parts.append(leaves(gums, gums - 0.08 * UP, around([0]), 0.6, (WHITE, WHITE), None, 0, 6))
    return concatenate(parts)


CRITTERS = {"bird": _bird, "furball": _furball, "shadow": _shadow}
