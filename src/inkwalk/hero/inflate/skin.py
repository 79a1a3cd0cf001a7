"""Which joints each vertex of an inflated piece follows."""

from collections.abc import Mapping

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.inflate.parts import Chain, Parts, is_leg
from inkwalk.hero.inflate.pieces import Piece
from inkwalk.hero.inflate.silhouette import Branch, Path, Point
from inkwalk.hero.surfaces.mesh import Topology
from inkwalk.ink.rasters import ramp

Weights = Float[Array, "points joints"]

FACE_ON_TRUNK = {"spine": 0.45, "chest": 0.35, "head": 0.2}
"""The same for every vertex, so the face never bends, and yet the whole body nods a little."""
BENDING_BACK = ("hips", "spine", "chest")
LOBE_FOLLOWS = 0.4
"""A lobe goes only this far, and only with its first joint, or it would fold into the trunk."""
LOBE_WIDTH = (1.0, 2.2)
"""In the radii of its root, where a lobe's hold on the surface fades."""
SPARE_FOLLOWS = 0.45
"""How far the tip of a spare leg goes with its neighbour's hip. Further, it would be torn off."""
OFF_AXIS = (1.3, 2.0)
"""In the limb's radii."""
AXIS_PULL = 4.0
JOINT_SOFTNESS = 0.9
"""A bend spreads this many of the limb's radii either way."""


class Skinner:
    """Points are in map pixels."""

    def __init__(self, parts: Parts, joints: Mapping[str, Point]) -> None:
        self.parts, self.joints = parts, joints
        self._only = dict(zip(joints, np.eye(len(joints)), strict=True))

    def weights(self, piece: Piece, points: Path, topology: Topology, socket: float) -> Weights:
        """A limb's first `socket` pixels stretch between it and the trunk."""
        if piece.is_head:
            return np.tile(self._only["head"], (len(points), 1))
        branch, chain = piece.branch, piece.chain
        if branch is None:
            return self._with_lobes(points)
        root = self._carrier(branch.path[0])
        if not chain:
            return np.tile(root, (len(points), 1))
        places, nearest = _places_on(branch, points)
        if branch is self.parts.limbs[chain][0]:
            own = self._limb(branch, chain, places)
            free = ramp(places, -1.5 * branch.radius, max(socket - 3 * branch.radius, 0))
        else:
            own, free = self._only[chain[0]], SPARE_FOLLOWS * (places / branch.length).clip(0, 1)
        # What is far from the limb's axis, such as a thing in its hand, follows what it joins.
        aside = np.linalg.norm(points - nearest, axis=1) / branch.radius
        pulls = AXIS_PULL * ramp(aside, *OFF_AXIS[::-1])
        weights = topology.membrane(root + free[:, None] * (own - root), pulls).clip(0)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def _carrier(self, point: Point) -> Float[Array, " joints"]:
        spine, neck = self.parts.spine, self.parts.neck
        on_head = neck is not None and (point - spine[neck]) @ (spine[0] - spine[neck]) > 0
        return np.asarray(self._only["head"] if on_head else self._trunk(point[None])[0])

    def _trunk(self, points: Path) -> Weights:
        if self.parts.neck is None:
            rigid = sum(share * self._only[name] for name, share in FACE_ON_TRUNK.items())
            return np.tile(rigid, (len(points), 1))
        hips, chest = self.joints["hips"], self.joints["chest"]
        shares = (points - hips) @ (chest - hips) / ((chest - hips) @ (chest - hips) + 1e-9)
        hats = [np.interp(shares, (0, 0.55, 1.1), hat) for hat in np.eye(3)]
        return np.asarray(np.column_stack(hats) @ [self._only[name] for name in BENDING_BACK])

    def _with_lobes(self, points: Path) -> Weights:
        weights = self._trunk(points)
        for chain, group in self.parts.limbs.items():
            for lobe in (branch for branch in group if not branch.slender):
                places, nearest = _places_on(lobe, points)
                aside = np.linalg.norm(points - nearest, axis=1)
                hold = ramp(places, -0.25 * lobe.length, 0.35 * lobe.length)
                hold *= LOBE_FOLLOWS * ramp(aside / lobe.radius, *LOBE_WIDTH[::-1])
                weights += hold[:, None] * (self._only[chain[0]] - weights)
        return weights

    def _limb(self, branch: Branch, chain: Chain, places: Float[Array, " points"]) -> Weights:
        joints = [self.joints[name] for name in chain]
        weights = np.tile(self._only[chain[0]], (len(places), 1))
        soft = JOINT_SOFTNESS * branch.radius + 1
        starts = _places_on(branch, np.array(joints[1:]))[0]
        # A foot turns as a whole, so the twist is all above it.
        starts[-1] -= 1.5 * soft * is_leg(chain)
        for name, start in zip(chain[1:], starts, strict=True):
            weights += ramp(places, start - soft, start + soft)[:, None] * (
                self._only[name] - weights
            )
        return weights


def _places_on(branch: Branch, points: Path) -> tuple[Float[Array, " points"], Path]:
    """How far along the branch each point is, negative before its root, and the nearest point."""
    index = KDTree(branch.path).query(points)[1]
    way = branch.at(0.25) - branch.path[0]
    before = np.minimum((points - branch.path[0]) @ way / (np.linalg.norm(way) + 1e-9), 0)
    return branch.lengths[index] + before * (index == 0), branch.path[index]
