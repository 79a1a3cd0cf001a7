"""A linear model of any skinned figure's limb lengths and girths, alike on its two sides."""

from functools import cached_property

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.mesh import Topology
from inkwalk.hero.surfaces.surface import MIRROR
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import SIDES, Skeleton
from inkwalk.rig.triangles import vertex_normals
from inkwalk.splats import unit

LENGTH_SPREAD, GIRTH_SPREAD = 0.25, 0.25
"""The shares by which a bone and the flesh round it change for a coefficient of one."""
LEEWAY, BRANCH_LEEWAY = 0.006, 0.02
"""Of the figure's span: how far a joint slides sideways, in a limb or where one begins."""
FACING_WEIGHT = 0.02
"""Of the span, for a radian between normals: it tells the two sides of a thin part apart."""


class Proportions:
    def __init__(self, skeleton: Skeleton, mesh: Mesh) -> None:
        self.skeleton, self.mesh = skeleton, mesh
        self.span = float(np.ptp(mesh.vertices, axis=0).max())
        self.topology = Topology(mesh.faces.astype(np.int64), len(mesh.vertices))
        joints = len(skeleton.names)
        self.weights = np.zeros((len(mesh.vertices), joints), np.float32)
        np.add.at(
            self.weights,
            (np.arange(len(mesh.vertices))[:, None], mesh.skin.joints),
            mesh.skin.shares,
        )
        self.below = np.eye(joints, dtype=np.float32)
        """A row for each joint, with a one for itself and for each joint that it carries."""
        for joint in range(joints - 1, 0, -1):
            self.below[skeleton.parents[joint]] += self.below[joint]

        self._nexts = [self._next_in_limb(joint) for joint in range(joints)]
        arms, girths = self._coefficients()
        self.count = arms.shape[2]
        self.of_joints: Float[Array, "joints 3 count"] = np.tensordot(self.below.T, arms, 1)
        self.of_vertices: Float[Array, "vertices 3 count"] = self._vertex_basis(arms, girths)

    @cached_property
    def twins(self) -> Int[Array, " vertices"]:
        """The vertex nearest to each one's mirror image."""
        facing = FACING_WEIGHT * self.span * vertex_normals(self.mesh.vertices, self.mesh.faces)
        places = np.hstack([self.mesh.vertices, facing])
        return np.asarray(KDTree(places).query(places * np.tile(MIRROR, 2))[1])

    @cached_property
    def head(self) -> Float[Array, " vertices"]:
        """How much of each vertex belongs to the head, with its jaw and ears."""
        return np.asarray(self.weights @ self.below[self.skeleton.names.index("head")])

    @cached_property
    def feet(self) -> list[Int[Array, " vertices"]]:
        names = self.skeleton.names
        ankles = [j for j, name in enumerate(names) if name.endswith(("paw", "Foot"))]
        feet = [np.flatnonzero(self.weights @ self.below[joint] > 0.5) for joint in ankles]
        return [foot for foot in feet if len(foot)]

    def _next_in_limb(self, joint: int) -> int | None:
        """The child that a joint's flesh stretches towards. A head's jaw and ears are not."""
        names = self.skeleton.names
        for child in np.flatnonzero(self.skeleton.parents == joint):
            branches = is_sided(names[child]) != is_sided(names[joint])
            if not branches and names[child] not in ("jaw", "tail_1"):
                return int(child)
        return None

    def _coefficients(self) -> tuple[Float[Array, "joints 3 count"], Array]:
        """What each does to the arm from a joint's parent to it, and to the girth on each axis."""
        rest, parents = self.skeleton.rest_positions, self.skeleton.parents
        twins = twin_joints(self.skeleton)
        arms, girths = np.zeros((2, len(rest), 3, 6 * len(rest)), np.float32)
        for joint, name in enumerate(self.skeleton.names):
            twin = twins[joint] if name.startswith("right") else joint
            arm = rest[twin] - (rest[parents[twin]] if twin else 0)
            leeway = self.span * (LEEWAY if twin in self._nexts else BRANCH_LEEWAY)
            moves = leeway * np.eye(3) + LENGTH_SPREAD * np.outer(arm, unit(arm))
            moves[0] *= -1 if twin != joint else is_sided(name)
            arms[joint, :, 6 * twin : 6 * twin + 3] = moves
            girths[joint, :, 6 * twin + 3 : 6 * twin + 6] = GIRTH_SPREAD * np.eye(3)
        used = (arms + girths).any(axis=(0, 1))
        return arms[..., used], girths[..., used]

    def _vertex_basis(self, arms: Array, girths: Array) -> Array:
        rest = self.skeleton.rest_positions
        basis = np.tensordot(self.weights, self.of_joints, 1)
        for joint, child in enumerate(self._nexts):
            own = np.flatnonzero(self.weights[:, joint])
            weights, out = self.weights[own, joint, None], self.mesh.vertices[own] - rest[joint]
            if child is not None:
                bone = rest[child] - rest[joint]
                along = (out @ bone / max(bone @ bone, 1e-12)).clip(0, 1)[:, None]
                basis[own] += (weights * along)[..., None] * arms[child]
                out = out - along * bone
            basis[own] += (weights * out)[..., None] * girths[joint]
        return basis


def twin_joints(skeleton: Skeleton) -> Int[Array, " joints"]:
    """Each joint's like on the other side, or itself."""
    names = skeleton.names
    others = [n.replace(*(SIDES if n.startswith("left") else SIDES[::-1])) for n in names]
    return np.array([names.index(o) if o in names else j for j, o in enumerate(others)])


def is_sided(joint_name: str) -> bool:
    return joint_name.startswith(SIDES)
