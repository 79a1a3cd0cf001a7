"""Skin weights for placed splats, within a budget."""

from dataclasses import replace

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.bind.accessories import FREE
from inkwalk.hero.bind.finish import FACE_ATTENTION, attention_of
from inkwalk.hero.bind.merge import merge
from inkwalk.hero.bind.placing import Placed
from inkwalk.hero.bind.standing import Standing
from inkwalk.rig.clip import Bones
from inkwalk.rig.hero import Skin
from inkwalk.rig.influences import skin_of
from inkwalk.rig.skinning import blend_bones
from inkwalk.splats import Gaussians, unit
from inkwalk.splats.harmonics import harmonic_basis

LOOSE = (0.008, 0.025)
"""Over these gaps, as shares of the figure's size, weights come ever more from neighbours."""
NEIGHBOURS, SMOOTHINGS = 8, 24
OPPOSED = -0.5
"""Splats whose surfaces face each other this squarely are on different limbs."""
HEMISPHERE = np.repeat([2 / 3, 1 / 4, 0], [3, 5, 7])
"""What is left of each harmonic when it is averaged over the views of one side of a surface."""


def attach(
    placed: Placed, standing: Standing, pinned: Int[Array, " splats"], count: int
) -> tuple[Gaussians, Skin]:
    """At rest. `pinned` has each splat's joint, or `FREE`."""
    splats, normals = placed.splats, placed.surface.normals[placed.spots]
    weights = _pinning(placed.surface.weights[placed.spots], pinned)
    gaps, rigid = placed.gaps, pinned != FREE
    if len(splats) > count:
        attention = np.where(rigid, FACE_ATTENTION, attention_of(standing, weights))
        pivots = weights @ standing.rig.skeleton.rest_positions
        # Off the surface, its normal says nothing of a splat's own.
        bends = normals * (gaps < LOOSE[0] * standing.size)[:, None]
        splats, merging = merge(splats, count, bends, pivots, attention)
        weights, normals, gaps = merging @ weights, unit(merging @ normals), merging @ gaps
        rigid = merging @ rigid.astype(np.float32) > 0.5
        weights = _pinning(weights, np.where(rigid, weights.argmax(axis=1), FREE))
    looseness = np.interp(gaps / standing.size, LOOSE, [0, 1]) * ~rigid
    skin = skin_of(_draped(weights, splats.means, normals, looseness, rigid))
    pose = placed.surface.pose
    return (splats if pose is None else at_rest(splats, skin, pose)), skin


def with_harmonics(placed: Placed, coefficients: int) -> Placed:
    """The harmonics beyond so many go into the base colour, as it looks from outside."""
    splats = placed.splats
    if (count := splats.harmonics.shape[1]) <= coefficients:
        return placed
    inwards = harmonic_basis(-placed.surface.normals, count) * HEMISPHERE[:count]
    basis = inwards.astype(np.float32)[placed.spots, coefficients:]
    colours = splats.colours + np.vecmat(basis, splats.harmonics[:, coefficients:])
    kept = splats.harmonics[:, :coefficients]
    return replace(placed, splats=replace(splats, colours=colours, harmonics=kept))


def at_rest(splats: Gaussians, skin: Skin, pose: Bones) -> Gaussians:
    """The splats that `pose` turns into these."""
    maps = blend_bones(pose.astype(np.float32), skin)
    back = np.linalg.inv(maps[..., :3] + 1e-5 * np.eye(3, dtype=np.float32))
    means = np.matvec(back, splats.means - maps[..., 3])
    return replace(splats, means=means, axes=back @ splats.axes)


def _pinning(weights: sparse.csr_array, pinned: Int[Array, " splats"]) -> sparse.csr_array:
    rows = np.flatnonzero(pinned != FREE)
    ones = sparse.csr_array((np.ones(len(rows), np.float32), (rows, pinned[rows])), weights.shape)
    return sparse.csr_array(weights * (pinned == FREE)[:, None] + ones)


def _draped(
    weights: sparse.csr_array,
    points: Array,
    normals: Array,
    looseness: Float[Array, " splats"],
    rigid: Bool[Array, " splats"],
) -> sparse.csr_array:
    """A coat or a skirt would tear where the nearest limb changes, so its weights are smoothed."""
    loose = np.flatnonzero(looseness)
    if len(loose) == 0 or len(points) <= NEIGHBOURS:
        return weights
    near = KDTree(points).query(points[loose], NEIGHBOURS)[1]
    joined = (np.vecdot(normals[near], normals[loose, None]) > OPPOSED) & ~rigid[near]
    shares = looseness[loose, None] * joined / NEIGHBOURS
    rows = np.arange(len(loose)).repeat(NEIGHBOURS)
    mixing = sparse.csr_array((shares.ravel(), (rows, near.ravel())), (len(loose), len(points)))
    smooth = weights.toarray()
    own = smooth[loose] * (1 - shares.sum(axis=1, keepdims=True))
    for _ in range(SMOOTHINGS):
        smooth[loose] = own + mixing @ smooth
    return sparse.csr_array(np.where(smooth > 1e-3, smooth, 0))
