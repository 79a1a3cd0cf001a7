"""Bends a rig's surface towards an appearance that differs a little from it.

Each joint gets an affine map, blended by the skin. A leg therefore moves as a whole, and never
drags along the one beside it.
"""

import numpy as np
from jaxtyping import Float
from scipy import sparse
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.bind.clouds import Points, outer_shell, radius_of

STIFFNESSES = np.geomspace(60, 1, 14)
"""Step by step, the cost of neighbouring joints' disagreeing, against that of a gap."""
RIGIDITY = 0.002
"""The cost of a joint's stretching or turning, for each unit of stiffness."""
REACH = 0.1
"""In radii: what is further from any match, such as a hat, hardly pulls."""


def warped(surface: Points, weights: sparse.csr_array, appearance: Points) -> Points:
    """The surface's points, which have these skin weights, moved onto the appearance's."""
    radius = radius_of(surface)
    loads = weights.sum(axis=0)
    middles = (weights.T @ surface) / (loads[:, None] + 1e-9)
    shell = outer_shell(surface)
    points, basis = surface[shell], _basis(surface[shell], weights[shell], middles, radius)
    apart = _basis(points, weights[shell].sqrt(), middles, radius)
    own_joint = np.kron(np.eye(len(middles)), np.ones((4, 4)))
    disagreement = (apart.T @ apart).toarray() * own_joint - (basis.T @ basis).toarray()
    strain = np.diag(np.outer(weights[shell].sum(axis=0) + 1, [1e-2, 1, 1, 1]).ravel())

    targets, moved = KDTree(appearance), points
    for stiffness in STIFFNESSES:
        (there, ends), (back, starts) = targets.query(moved), KDTree(moved).query(appearance)
        starts = np.concatenate([np.arange(len(points)), starts])
        goals = np.vstack([appearance[ends], appearance]) - points[starts]
        trust = 1 / (1 + (np.concatenate([there, back]) / (REACH * radius)) ** 2) ** 2
        pulled = basis[starts].T * trust
        system = (pulled @ basis[starts]).toarray() + stiffness * (disagreement + RIGIDITY * strain)
        maps = np.linalg.solve(system, pulled @ goals)
        moved = points + basis @ maps
    return np.asarray(surface + _basis(surface, weights, middles, radius) @ maps)


def _basis(
    points: Points, weights: sparse.csr_array, middles: Float[Array, "joints 3"], radius: float
) -> sparse.csr_array:
    """Takes the joints' maps, four rows each, to the points' displacements."""
    entries = weights.tocoo()
    arms = (points[entries.row] - middles[entries.col]) / radius
    values = entries.data[:, None] * np.column_stack([np.ones(len(arms)), arms])
    places = entries.row.repeat(4), (4 * entries.col[:, None] + np.arange(4)).ravel()
    return sparse.csr_array((values.ravel(), places), (len(points), 4 * len(middles)))
