"""The parameters of a hero's body: shape, limb lengths, per-vertex offsets, and a stance."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Transform, Vector
from inkwalk.hero.full.proportions import Proportions, twin_joints
from inkwalk.hero.surfaces.surface import MIRROR
from inkwalk.rig.clip import Bones, Clip, forward_kinematics, move_points, sample_clip
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import blend_bones

# A joint's columns in a change of stance. Each carries all the joints below it along.
TURN, SHIFT, SIZE, JOINT_COLUMNS = slice(0, 3), slice(3, 6), 6, 7


@dataclass(frozen=True)
class Stance:
    """Each joint relative to its parent. The root's row places and scales the whole."""

    turns: Float[Array, "joints 3 3"]
    shifts: Float[Array, "joints 3"]
    sizes: Float[Array, " joints"]

    @classmethod
    def at_rest(cls, skeleton: Skeleton) -> "Stance":
        count = len(skeleton.names)
        return cls(np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3)), np.ones(count))

    @classmethod
    def of(cls, skeleton: Skeleton, clip: Clip) -> "Stance":
        """At the clip's telling moment."""
        scaled, root, shifts = sample_clip(clip, clip.contact)
        shifts = np.zeros((len(scaled), 3)) if shifts is None else shifts.astype(np.float64)
        shifts[0] = root - skeleton.rest_positions[0]
        sizes = np.linalg.norm(scaled[..., 0], axis=1)
        return cls(scaled / sizes[:, None, None], shifts, sizes)

    def bones(self, skeleton: Skeleton) -> Bones:
        root = skeleton.rest_positions[0] + self.shifts[0]
        return forward_kinematics(
            skeleton, self.turns * self.sizes[:, None, None], root, self.shifts
        )

    def changed(self, change: Float[Array, "joints 7"]) -> "Stance":
        turns = Rotation.from_rotvec(change[:, TURN]).as_matrix() @ self.turns
        return Stance(turns, self.shifts + change[:, SHIFT], self.sizes * np.exp(change[:, SIZE]))

    def beyond(self, other: "Stance") -> Float[Array, "joints 7"]:
        """The change that leads from `other` to this."""
        turns = Rotation.from_matrix(self.turns @ other.turns.mT, assume_valid=True).as_rotvec()
        return np.column_stack(
            [turns, self.shifts - other.shifts, np.log(self.sizes / other.sizes)]
        )

    def jointed(self) -> "Stance":
        """With every bone at its own length and size."""
        is_root = np.arange(len(self.sizes)) == 0
        return Stance(self.turns, self.shifts * is_root[:, None], self.sizes**is_root)

    def evened(self, skeleton: Skeleton) -> "Stance":
        """Half way to its own mirror image, but for the root."""
        mirrored = self.turns[twin_joints(skeleton)] * np.outer(MIRROR, MIRROR)
        mirrored[0] = self.turns[0]
        return self.changed(replace(self, turns=mirrored).beyond(self) / 2)

    def placed(self, similarity: Transform, root: Vector) -> "Stance":
        """`root` is where the root rests."""
        turns, shifts, sizes = self.turns.copy(), self.shifts.copy(), self.sizes.copy()
        size = np.linalg.norm(similarity[:3, 0])
        turns[0], sizes[0] = similarity[:3, :3] / size @ turns[0], size * sizes[0]
        shifts[0] = move_points(similarity[:3], root + shifts[0]) - root
        return Stance(turns, shifts, sizes)


@dataclass(frozen=True)
class Form:
    """A body at rest."""

    proportions: Proportions
    shape: Float[Array, " coefficients"]
    offsets: Float[Array, "vertices 3"]

    @classmethod
    def of(cls, skeleton: Skeleton, mesh: Mesh) -> "Form":
        proportions = Proportions(skeleton, mesh)
        return cls(proportions, np.zeros(proportions.count), np.zeros(mesh.vertices.shape))

    @cached_property
    def skeleton(self) -> Skeleton:
        first = self.proportions.skeleton
        moves = self.proportions.of_joints @ self.shape
        return replace(first, rest_positions=first.rest_positions + moves)

    @cached_property
    def mesh(self) -> Mesh:
        first, basis = self.proportions.mesh, self.proportions.of_vertices
        moves = basis.reshape(-1, len(self.shape)) @ self.shape.astype(np.float32)
        vertices = first.vertices + moves.reshape(-1, 3) + self.offsets
        return replace(first, vertices=vertices.astype(np.float32))


class Standing:
    """A form in a stance."""

    def __init__(self, form: Form, stance: Stance) -> None:
        self.form, self.stance = form, stance
        self.bones = stance.bones(form.skeleton)
        self.maps = blend_bones(self.bones.astype(np.float32), form.mesh.skin)
        self.vertices = move_points(self.maps, form.mesh.vertices)

    def slopes(
        self, vertices: Int[Array, " rows"], directions: Float[Array, "rows 3"]
    ) -> Float[Array, "rows parameters"]:
        """How far each vertex goes along its direction, by stance and then by shape."""
        form, bones = self.form, self.bones.astype(np.float32)
        proportions, parents = form.proportions, form.skeleton.parents
        weights, below = proportions.weights[vertices], proportions.below
        directions = directions.astype(np.float32)
        frames = np.concatenate([np.eye(3, dtype=np.float32)[None], bones[parents[1:], :, :3]])
        pivots = move_points(bones, form.skeleton.rest_positions).astype(np.float32)

        # Joints come first, so that each product is one matrix for each joint.
        places = form.mesh.vertices[vertices] @ bones[..., :3].mT + bones[:, None, :, 3]
        carried = (below @ weights.T)[..., None]
        levers = np.tensordot(below, weights.T[..., None] * places, 1) - carried * pivots[:, None]
        by_stance = np.concatenate(
            [
                np.cross(levers, directions) @ (frames / np.linalg.norm(frames, axis=1)[:, None]),
                carried * (directions @ frames),
                np.einsum("jrc,rc->jr", levers, directions)[..., None],
            ],
            axis=2,
        )

        arms = proportions.of_joints.copy()
        arms[1:] -= proportions.of_joints[parents[1:]]
        drifts = np.tensordot(below.T, frames @ arms, 1) - bones[..., :3] @ proportions.of_joints
        spread = (weights[..., None] * directions[:, None]).reshape(len(vertices), -1)
        at_rest = np.vecmat(directions, self.maps[vertices, :, :3])
        by_shape = (at_rest[:, None] @ proportions.of_vertices[vertices])[:, 0]
        by_shape += spread @ drifts.reshape(spread.shape[1], -1)
        return np.hstack([by_stance.transpose(1, 0, 2).reshape(len(vertices), -1), by_shape])

    def changed(self, change: Float[Array, " parameters"]) -> "Standing":
        of_stance, of_shape = np.split(change, [JOINT_COLUMNS * len(self.bones)])
        form = replace(self.form, shape=self.form.shape + of_shape) if of_shape.any() else self.form
        return Standing(form, self.stance.changed(of_stance.reshape(-1, JOINT_COLUMNS)))

    def departure(self, home: Stance) -> Float[Array, " parameters"]:
        """From `home` and from the first shape."""
        return np.concatenate([self.stance.beyond(home).ravel(), self.form.shape])
