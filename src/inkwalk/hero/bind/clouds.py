"""The shape of a cloud of points, whatever its density and whatever floats around it."""

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.splats.gaussians import even_directions

Points = Float[Array, "points 3"]

FEWEST_POINTS, MOST_POINTS = 100, 20_000
NEIGHBOURS = 6
THINNING = 4
LONELY = 2.0
"""A floater's neighbours are this much further off than those of most points, once thinned."""
NEARBY = 0.25
"""How far beyond the largest clump's box another may lie and still be a part of the figure."""
CELLS_PER_RADIUS = 22
LOOKS = 20


def outer_shell(points: Points) -> Int[Array, " some"]:
    """Evenly spread points of the figure's outside: no floaters, and nothing from within."""
    chosen = np.random.default_rng(0).permutation(len(points))[:MOST_POINTS]
    chosen = chosen[np.sort(np.unique(points[chosen], axis=0, return_index=True)[1])]
    if len(chosen) < FEWEST_POINTS:
        return chosen
    chosen = chosen[_gathered(points[chosen])]
    # Twice, since crowded parts shrink the first measure of its size.
    for _ in range(2):
        cell = radius_of(points[chosen]) / CELLS_PER_RADIUS
        chosen = chosen[voxels(points[chosen], cell)[0]]
    return np.asarray(chosen[_outermost(points[chosen], 2 * cell)])


def radius_of(points: Points) -> float:
    """The root mean square distance from their middle."""
    return float(np.sqrt(points.var(axis=0, dtype=np.float64).sum()))


def voxels(points: Array, cell: float) -> tuple[Int[Array, " voxels"], Int[Array, " points"]]:
    """The first point in each occupied voxel, and the voxel of each point."""
    middle = np.median(points[:: len(points) // 100 + 1], axis=0).astype(np.float64)
    places = ((points - middle) / cell + 2**20).clip(0, 2**21 - 1).astype(np.int64)
    keys = places @ 2 ** (21 * np.arange(points.shape[1]))
    _, firsts, of_points = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, of_points


def clumps(points: Points, reach: float) -> Int[Array, " points"]:
    """A number for each point, shared by those that steps of about `reach` connect."""
    firsts, of_points = voxels(points, reach / 2)
    pairs = KDTree(points[firsts]).query_pairs(reach, output_type="ndarray")
    graph = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), (len(firsts),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1][of_points])


def elbow_room(points: Points, among: KDTree) -> Float[Array, " points"]:
    """The distance within which each has a few neighbours besides itself."""
    return np.asarray(among.query(points, [NEIGHBOURS + 1])[0][:, 0])


def quick_tree(points: Points) -> KDTree:
    return KDTree(points, balanced_tree=False, compact_nodes=False)


def _gathered(points: Points) -> Int[Array, " some"]:
    room = elbow_room(points, KDTree(points))
    # Thinned first, or the spacing of a finely made face would make floaters of the whole body.
    cell, even = float(np.median(room)), points
    while len(even) > len(points) / THINNING + NEIGHBOURS:
        even, cell = even[voxels(even, cell)[0]], 1.3 * cell
    reach = LONELY * float(np.quantile(elbow_room(even, KDTree(even)), 0.6))
    kept = np.flatnonzero(room <= reach)
    labels = clumps(points[kept], reach)
    largest = points[kept[labels == np.bincount(labels).argmax()]]
    margin = NEARBY * np.ptp(largest, axis=0).max()
    low, high = largest.min(axis=0) - margin, largest.max(axis=0) + margin
    inside = ((points[kept] >= low) & (points[kept] <= high)).all(axis=1)
    return np.asarray(kept[np.isin(labels, labels[inside])])


def _outermost(points: Points, cell: float) -> Bool[Array, " points"]:
    outer = np.zeros(len(points), bool)
    for direction in even_directions(LOOKS):
        local = points @ np.linalg.svd(direction[None])[2].T
        depths, (firsts, pixels) = points @ direction, voxels(local[:, 1:], cell)
        nearest = np.full(len(firsts), np.inf)
        np.minimum.at(nearest, pixels, depths)
        outer |= depths <= nearest[pixels] + cell
    return outer
