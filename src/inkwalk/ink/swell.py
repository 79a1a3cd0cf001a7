"""How high a flat shape stands when blown up, as in Monster Mash: √h, with Δh = -2."""

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import spsolve

from inkwalk.ink.rasters import Plane


def squared_heights(depth: Plane) -> Plane:
    """`depth` is the signed distance inside the outline, in cells.

    The result is zero on the outline itself, which runs between cells, and negative beyond it.
    """
    depth = np.pad(depth, 1, constant_values=-1)
    inside = depth > 0.02
    index = np.cumsum(inside).reshape(inside.shape) - 1
    count, own = int(inside.sum()), depth[inside]
    diagonal, links = np.zeros(count), []
    for axis, step in ((0, 1), (0, -1), (1, 1), (1, -1)):
        joined, next_depth, others = (
            np.roll(a, step, axis)[inside] for a in (inside, depth, index)
        )
        diagonal += np.where(joined, 1, 1 - np.minimum(next_depth, 0) / own)
        links.append(np.stack([np.flatnonzero(joined), others[joined]]))
    pairs = np.hstack(links)
    neighbours = sparse.csc_array((np.ones(pairs.shape[1]), pairs), shape=(count, count))
    slopes = np.zeros(depth.shape)
    system = (sparse.diags_array(diagonal) - neighbours).tocsc()
    slopes[inside] = spsolve(system, np.full(count, 2.0)) / own
    nearest = ndimage.distance_transform_edt(~inside, return_distances=False, return_indices=True)
    squares = slopes[*nearest] * np.where(inside, depth, np.minimum(depth, -1e-3))
    return np.asarray(squares[1:-1, 1:-1])
