"""Where a body's surface ends: a few of its vertices, which stand in for all of it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import Skeleton

Points = Float[Array, "points 3"]

DIRECTIONS = np.array(
    [
        (sideways, np.cos(pitch), np.sin(pitch))
        for out, step in ((0, 10), (0.4, 20), (1.2, 30), (4, 60))
        for sideways in {-out, out}
        for pitch in np.radians(np.arange(0, 360, step))
    ]
)
"""Closest together in the plane in which limbs bend."""

OWNED = 0.8
"""A vertex with less of its weight on one joint lies in a bend, and is probed separately."""


@dataclass(frozen=True)
class Probes:
    """Skinned points, laid out so that one product gives all their heights."""

    joints: Int[Array, " joints"]
    spread: Float[Array, "joints_by_4 points"]
    """For each joint, a point's weight times its offset from the joint, and then its weight."""


class Flesh:
    def __init__(self, skeleton: Skeleton, mesh: Mesh, shins: Iterable[tuple[int, int]]) -> None:
        """The lower half of each shin, given by its two joints, is probed with the lower one."""
        self._rest = skeleton.rest_positions.astype(np.float64)
        self._vertices = mesh.vertices.astype(np.float64)
        self._joints, self._shares = mesh.skin.joints.astype(np.intp), mesh.skin.shares
        ranked = np.take_along_axis(self._joints, np.argsort(-self._shares, axis=1), axis=1)
        self._owners = ranked[:, 0]
        partners = np.where(self._shares.max(axis=1) < OWNED, ranked[:, 1], self._owners)
        self.carriers = set(np.unique(self._owners).tolist())
        self._groups = self._owners.copy()
        for upper, lower in shins:
            start, end = self._rest[[upper, lower]]
            beyond = (self._vertices - (start + end) / 2) @ (end - start) > 0
            self._groups[beyond & (self._owners == upper)] = lower
        patches = self._groups * len(self._rest) + partners
        self._outermost = np.concatenate(
            [self._extremes(np.flatnonzero(patches == patch)) for patch in np.unique(patches)]
        )
        self._outlines: dict[tuple[int, ...], Points] = {}
        self._probes: dict[tuple[int, ...], Probes] = {}

    def of(self, joints: Collection[int]) -> Points:
        """Every vertex that mainly follows these joints, and the joints themselves."""
        owned = self._vertices[np.isin(self._owners, list(joints))]
        return np.vstack([owned, self._rest[list(joints)]])

    def outline(self, joints: Collection[int]) -> Points:
        """The outermost of them."""
        if (key := tuple(joints)) not in self._outlines:
            self._outlines[key] = np.vstack(
                [self._vertices[self._chosen(key)], self._rest[list(key)]]
            )
        return self._outlines[key]

    def probes(self, joints: tuple[int, ...]) -> Probes:
        if joints not in self._probes:
            chosen = self._chosen(joints)
            weights = np.zeros((len(self._rest), len(chosen) + len(joints)))
            columns = np.arange(weights.shape[1])
            bound = (self._joints[chosen], columns[: len(chosen), None])
            np.add.at(weights, bound, self._shares[chosen])
            weights[joints, columns[len(chosen) :]] = 1
            used = np.flatnonzero(weights.any(axis=1))
            offsets = self.outline(joints).T - self._rest[used, :, None]
            spread = np.pad(offsets, ((0, 0), (0, 1), (0, 0)), constant_values=1)
            spread *= weights[used, None]
            self._probes[joints] = Probes(used, spread.reshape(-1, len(columns)).astype(np.float32))
        return self._probes[joints]

    def _chosen(self, joints: Collection[int]) -> Int[Array, " points"]:
        chosen: Array = self._outermost[np.isin(self._groups[self._outermost], list(joints))]
        return chosen

    def _extremes(self, indices: Int[Array, " vertices"]) -> Int[Array, " points"]:
        extremes: Array = indices[
            np.unique((DIRECTIONS @ self._vertices[indices].T).argmax(axis=1))
        ]
        return extremes
