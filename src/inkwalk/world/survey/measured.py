"""A depth map in unknown units, read as the row where each pixel's plumb line meets the ground."""

import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.errors import InkwalkError
from inkwalk.ink.rasters import Plane

NEAR_PLANES = np.geomspace(1e-5, 100, 57)
"""In spans of the map. The smallest suit a map of distances, the largest one of their inverses."""
LEAST_GROUND = 0.04
SAMPLES = 4000
LEAST_FIT = 0.6
"""Where the map follows the ground less closely than this, the guess sets its scale instead."""


def feet_from(depth: Plane, guessed: Plane, ground: Mask, inside: Mask) -> Plane:
    """`guessed` are such rows as the layout head sees them; they tell whether near is bright.

    Level ground has an inverse depth that grows evenly with the row, which gives the map's scale.
    """
    rng = np.random.default_rng(0)
    everywhere = rng.choice(np.flatnonzero(inside), SAMPLES)
    low, high = np.quantile(depth[inside], (0.002, 0.998))
    if high <= low:
        raise InkwalkError("The depth map is blank over this panel; give one that shows it.")
    far = ((depth - low) / (high - low)).clip(0, 1)
    if rank_correlation(far.flat[everywhere], guessed.flat[everywhere]) > 0:
        far = 1 - far
    fit = 0.0
    if ground.mean() > LEAST_GROUND:
        chosen = rng.choice(np.flatnonzero(ground), SAMPLES)
        fit, plane, line = _best_curve(far.flat[chosen], chosen // depth.shape[1] + 0.5)
    if fit < LEAST_FIT:
        _, plane, line = _best_curve(far.flat[everywhere], guessed.flat[everywhere])
    return np.asarray(np.polyval(line, 1 / (far + plane)), np.float32)


def rank_correlation(first: Array, second: Array) -> float:
    ranks = np.array([values.ravel().argsort().argsort() for values in (first, second)], float)
    return float(np.corrcoef(ranks)[0, 1])


def _best_curve(far: Array, rows: Array) -> tuple[float, float, Array]:
    """How well `rows` can follow 1 / (far + plane), that plane, and the line from one to other."""
    fits = []
    for plane in NEAR_PLANES:
        inverse, kept = 1 / (far + plane) + 1e-9 * np.arange(len(far)) / len(far), rows == rows
        for _ in range(2):
            line: Array = (
                np.polynomial.Polynomial.fit(inverse[kept], rows[kept], 1).convert().coef[::-1]
            )
            misses = np.abs(np.polyval(line, inverse) - rows)
            kept = misses <= np.quantile(misses, 0.8)
        fit = 1 - misses[kept].mean() / (np.abs(rows - np.median(rows)).mean() + 1e-6)
        fits.append((float(fit) * (line[0] > 0), float(plane), line))
    return max(fits, key=lambda one: one[0])
