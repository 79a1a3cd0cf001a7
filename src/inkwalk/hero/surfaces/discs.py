"""Flat splats that close over a mesh, one at each vertex."""

import numpy as np
from jaxtyping import Float, Int
from numba import njit

from inkwalk.arrays import Array
from inkwalk.splats.triples import dot, plus, triple_at

OVERLAP = 0.72
"""A splat's variance over that of the edges around it: closed even where a joint stretches."""
THICKNESS = 0.005
"""Its variance out of the surface, as a share of the whole."""
LONGER, NARROWER = 1.35, 0.68
"""How a splat changes on a drawn line."""
FAINTEST_STROKE, CLEAR_STROKE = 0.02, 0.08
"""Changes of colour along an edge of the mesh."""

Points = Float[Array, "points 3"]
Maps = Float[Array, "points 3 3"]


def covering_axes(points: Points, faces: Int[Array, "faces 3"]) -> Maps:
    """Each point's splat takes the shape of the edges that leave it."""
    spreads = OVERLAP * _edge_spreads(points.astype(np.float64), faces, None)
    thickness = THICKNESS * np.einsum("pii->p", spreads) + 1e-12
    return np.linalg.cholesky(spreads + thickness[:, None, None] * np.eye(3))


def along_strokes(points: Points, faces: Int[Array, "faces 3"], colours: Points) -> Maps:
    """Maps that draw splats out along a line or an edge, which round ones would make beaded."""
    slopes = _edge_spreads(points.astype(np.float64), faces, colours.astype(np.float64))
    return _stretches(slopes, faces)


@njit(cache=True, fastmath=True, nogil=True)
def _edge_spreads(points: Points, faces: Array, colours: Points | None) -> Maps:
    """The mean outer product of the edges that leave each point, or of their changes of colour."""
    spreads, counts = np.zeros((len(points), 3, 3)), np.zeros((len(points), 1, 1))
    for face, corner in np.ndindex(faces.shape):
        start, end = int(faces[face, corner]), int(faces[face, (corner + 1) % 3])
        edge, weight = plus(triple_at(points, end, 0), triple_at(points, start, 0), -1.0), 1.0
        if colours is not None:
            r, g, b = plus(triple_at(colours, end, 0), triple_at(colours, start, 0), -1.0)
            weight = max(r * r, g * g, b * b) / (dot(edge, edge) + 1e-40)
        counts[start, 0, 0] += 1
        for i in range(3):
            for j in range(3):
                spreads[start, i, j] += weight * edge[i] * edge[j]
    for point, i, j in np.ndindex(spreads.shape):
        spreads[point, i, j] /= max(counts[point, 0, 0], 1)
    return spreads


@njit(cache=True, fastmath=True, nogil=True)
def _stretches(slopes: Maps, faces: Array) -> Maps:
    smooth, counts = np.zeros_like(slopes), np.zeros(len(slopes))
    for face in range(len(faces)):
        a, b, c = triple_at(faces, face, 0)
        for corner in (a, b, c):
            counts[corner] += 3
            for i in range(3):
                for j in range(3):
                    smooth[corner, i, j] += slopes[a, i, j] + slopes[b, i, j] + slopes[c, i, j]
    across = np.empty((3, 3))
    for point in range(len(slopes)):
        own = smooth[point]
        total = own[0, 0] + own[1, 1] + own[2, 2] + 1e-9
        # Cubed, so that only the direction of the steepest change is left.
        for i in range(3):
            row = triple_at(own, i, 0)
            squared = (
                dot(row, triple_at(own, 0, 0)),
                dot(row, triple_at(own, 1, 0)),
                dot(row, triple_at(own, 2, 0)),
            )
            for j in range(3):
                across[i, j] = dot(squared, triple_at(own, j, 0)) / total**3
        narrowing = (NARROWER - LONGER) / (across[0, 0] + across[1, 1] + across[2, 2] + 1e-9)
        contrast = np.sqrt(total / max(counts[point], 1))
        share = min(max((contrast - FAINTEST_STROKE) / (CLEAR_STROKE - FAINTEST_STROKE), 0), 1)
        share = share * share * (3 - 2 * share)
        for i in range(3):
            for j in range(3):
                own[i, j] = (i == j) * (1 + share * (LONGER - 1)) + share * narrowing * across[i, j]
    return smooth
