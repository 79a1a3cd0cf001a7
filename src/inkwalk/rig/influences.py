"""Skins from any number of weighted joints to a point."""

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from inkwalk.arrays import Array
from inkwalk.rig.hero import Skin
from inkwalk.rig.skinning import quantise_skin


def strongest(joints: Int[Array, "points some"], weights: Float[Array, "points some"]) -> Skin:
    """The four joints of each point that weigh most. A joint may be named more than once."""
    order = np.argsort(joints, axis=1, kind="stable")
    joints = np.take_along_axis(joints, order, axis=1)
    weights = np.take_along_axis(weights, order, axis=1).astype(np.float32)
    for column in range(1, joints.shape[1]):
        repeated = weights[:, column - 1] * (joints[:, column] == joints[:, column - 1])
        weights[:, column] += repeated
        weights[:, column - 1] -= repeated
    columns = quantise_skin(weights)
    chosen = np.take_along_axis(joints, columns.joints.astype(np.intp), axis=1)
    return Skin(np.where(columns.weights > 0, chosen, 0).astype(np.uint8), columns.weights)


def weight_matrix(skin: Skin, joints: int) -> sparse.csr_array:
    """A row for each point and a column for each joint, to be mixed by other matrices."""
    rows, columns = np.nonzero(skin.weights)
    entries = skin.shares[rows, columns].astype(np.float32), (rows, skin.joints[rows, columns])
    return sparse.csr_array(entries, (len(skin.joints), joints))


def skin_of(weights: sparse.csr_array) -> Skin:
    """The way back from `weight_matrix`."""
    counts = np.diff(weights.indptr)
    filled = np.arange(counts.max()) < counts[:, None]
    joints, shares = np.zeros(filled.shape, np.intp), np.zeros(filled.shape, np.float32)
    joints[filled], shares[filled] = weights.indices, weights.data
    return strongest(joints, shares)
