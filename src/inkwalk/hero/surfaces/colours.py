"""Comparing and mixing colours, which are sRGB from 0 to 1."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector

LUMA = np.array([0.3, 0.59, 0.11], np.float32)
SAME_COLOUR = 0.11
"""Colours closer than this are shades of one flat colour."""


def commonest_colour(colours: Float[Array, "points 3"], weights: Float[Array, " points"]) -> Vector:
    """The mode, by mean shift. Unlike a mean, it is not greyed by ink lines."""
    totals = np.cumsum(weights + 1e-9, dtype=np.float64)
    drawn = colours[np.searchsorted(totals, np.linspace(0.002, 0.998, 200) * totals[-1])]
    likeness = np.exp(-((drawn[:, None] - drawn) ** 2).sum(axis=2) / (2 * SAME_COLOUR**2))
    mode = drawn[likeness.sum(axis=1).argmax()]
    for _ in range(3):
        near = np.exp(-((drawn - mode) ** 2).sum(axis=1) / (2 * SAME_COLOUR**2))
        mode = near @ drawn / near.sum()
    return np.asarray(mode)


def colour_gap(a: Float[Array, "*#points 3"], b: Float[Array, "*#points 3"]) -> Array:
    difference = a - b
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", difference, difference)))


def darkened(colour: Vector, brightest: float) -> Vector:
    return np.asarray(colour * min(1.0, brightest / max(float(colour @ LUMA), 1e-6)))


def mix(
    under: Float[Array, "*#points 3"], over: Float[Array, "*#points 3"], cover: Array
) -> Float[Array, "*points 3"]:
    """Colours painted over others, as far as each point's `cover` says."""
    return np.asarray(under + (over - under) * cover[..., None], np.float32)
