"""A batch of guesses at shape, pose and view, and how each point of the body moves with them.

A guess is one row of numbers: the pose, the shape, then the six of `VIEW`.
"""

from functools import cache, cached_property

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.body import Body, Pose, Shape, rotation_matrices

VIEW = 6
YAW, ELEVATION, ROLL, SHIFT_X, SHIFT_Y, LOG_SCALE = range(-VIEW, 0)

Rows = Float[Array, "guesses numbers"]
Slopes = Float[Array, "guesses probes numbers"]


def pack(
    pose: Pose, shape: Shape, view: Float[Array, "*batch 6"]
) -> Float[Array, "*batch numbers"]:
    return np.concatenate([pose.reshape(*pose.shape[:-2], -1), shape, view], axis=-1)


def unpack(body: Body, rows: Float[Array, "*batch numbers"]) -> tuple[Pose, Shape]:
    """Views of `rows`: writing to them changes it."""
    angles = body.rest_pose.size
    return rows[..., :angles].reshape(*rows.shape[:-1], -1, 3), rows[..., angles:-VIEW]


class Guesses:
    """Posed bodies in the picture. Points are in camera space, in figure units."""

    def __init__(self, body: Body, rows: Rows) -> None:
        self.body, self.rows = body, rows
        self.pose, self.shape = unpack(body, rows)
        # The body turns on the ground, and then the camera tilts and rolls.
        tilt = rotation_matrices(rows[:, [ELEVATION, YAW, ROLL]] * [1, 0, 1])
        self.turn = tilt @ rotation_matrices(rows[:, [ELEVATION, YAW, ROLL]] * [0, 1, 0])
        self._tilt_axis = tilt[..., 0]
        posed = body.pose(self.shape, self.pose, self.turn)
        self.scale = np.exp(rows[:, LOG_SCALE, None, None])
        self.shift = (rows[:, [SHIFT_X, SHIFT_Y, LOG_SCALE]] * [1, 1, 0])[:, None]
        self.joint_rotations = posed.joint_rotations
        self.joints = posed.joint_positions * self.scale + self.shift
        self.centres = posed.centres * self.scale + self.shift
        self.landmarks = posed.landmarks * self.scale + self.shift
        self.bead_rotations = posed.rotations
        self.radii = posed.radii * self.scale
        self.each = np.arange(len(rows))[:, None]

    @cached_property
    def spreads(self) -> Float[Array, "guesses beads 3 2"]:
        """The first two columns of each ellipsoid's covariance. The top rows are its ellipse."""
        axes = self.bead_rotations * self.radii[..., None, :]
        spreads: Array = axes @ axes[..., :2, :].swapaxes(-1, -2)
        return spreads

    def rim(self, beads: Int[Array, "..."], normals: Array) -> Float[Array, "guesses probes 3"]:
        """From the centres of `beads` to where their outlines have `normals`."""
        towards = np.einsum("gpij,gpj->gpi", self.spreads[self.each, beads], normals)
        reach = np.sqrt(np.einsum("gpi,gpi->gp", towards[..., :2], normals))
        rims: Array = towards / np.maximum(reach, 1e-9)[..., None]
        return rims

    def bead_slopes(self, beads: Int[Array, "..."], rims: Array, directions: Array) -> Slopes:
        """How the points `rims` from the centres of `beads` move along `directions`."""
        model, each = self.body.beads, self.each
        axes = self.bead_rotations[each, beads]
        local = np.einsum("gpi,gpij->gpj", directions, axes)
        offsets = (model.centres.at(self.shape) * self.scale)[each, beads]
        swell = local * np.einsum("gpi,gpij->gpj", rims, axes)
        slopes = self.joint_slopes(
            model.joints[beads], self.centres[each, beads] + rims, directions
        )
        unpack(self.body, slopes)[1][:] += _grow(local * offsets, model.centres.growth[beads])
        unpack(self.body, slopes)[1][:] += _grow(swell, model.radii.growth[beads])
        return slopes

    def landmark_slopes(self, marks: Int[Array, "guesses probes"], directions: Array) -> Slopes:
        body, each = self.body, self.each
        joints = body.landmark_joints[marks]
        local = np.einsum("gpi,gpij->gpj", directions, self.joint_rotations[each, joints])
        offsets = (body.landmark_offsets.at(self.shape) * self.scale)[each, marks]
        slopes = self.joint_slopes(joints, self.landmarks[each, marks], directions)
        unpack(body, slopes)[1][:] += _grow(local * offsets, body.landmark_offsets.growth[marks])
        return slopes

    def joint_slopes(self, joints: Int[Array, "..."], points: Array, directions: Array) -> Slopes:
        """How `points`, fixed to `joints`, move along `directions` with each number."""
        slopes = self.turning_slopes(joints, np.cross(points, directions), directions)
        unpack(self.body, slopes)[1][:] = _grow(directions, self._joint_growth[self.each, joints])
        slopes[..., [SHIFT_X, SHIFT_Y]] = directions[..., :2]
        slopes[..., LOG_SCALE] = np.einsum("gpi,gpi->gp", points - self.shift, directions)
        return slopes

    def turning_slopes(self, joints: Int[Array, "..."], torques: Array, forces: Array) -> Slopes:
        """The work that these loads on `joints` do as each angle turns."""
        loads = np.concatenate([torques, forces], axis=-1, dtype=np.float32)
        slopes: Array = loads @ self._twists
        slopes *= _moved_by(self.body)[joints]
        return slopes

    @cached_property
    def _parent_rotations(self) -> Float[Array, "guesses joints 3 3"]:
        above = self.joint_rotations[:, self.body.parents[1:]]
        return np.concatenate([self.turn[:, None], above], axis=1)

    @cached_property
    def _twists(self) -> Float[Array, "guesses 6 numbers"]:
        """For each angle, its axis and the velocity that it gives the origin."""
        above, yaw = self._parent_rotations, self.pose[..., 1, None]
        roll_axes = above[..., 0] * np.sin(yaw) + above[..., 2] * np.cos(yaw)
        axes = np.zeros((*self.rows.shape, 3))
        pivots = np.zeros_like(axes) + self.shift
        angles = self.body.rest_pose.size
        joint_axes = np.stack([self.joint_rotations[..., 0], above[..., 1], roll_axes], axis=2)
        axes[:, :angles] = joint_axes.reshape(len(axes), angles, 3)
        axes[:, YAW], axes[:, ELEVATION], axes[:, ROLL, 2] = self.turn[..., 1], self._tilt_axis, 1
        pivots[:, :angles] = np.repeat(self.joints, 3, axis=1)
        return np.concatenate([axes, np.cross(pivots, axes)], -1, dtype=np.float32).swapaxes(1, 2)

    @cached_property
    def _joint_growth(self) -> Float[Array, "guesses joints 3 shape"]:
        offsets = self.body.offsets
        steps = (offsets.at(self.shape) * self.scale)[..., None] * offsets.growth
        links = (self._parent_rotations @ steps).astype(np.float32)
        growth: Array = _lineage(self.body) @ links.reshape(*links.shape[:2], -1)
        return growth.reshape(links.shape)


def _grow(amounts: Float[Array, "*probes 3"], growth: Float[Array, "*probes 3 shape"]) -> Array:
    grown: Array = np.einsum("...i,...is->...s", amounts.astype(growth.dtype), growth)
    return grown


@cache
def _lineage(body: Body) -> Float[Array, "joints joints"]:
    """One where the column is the row's joint or one above it."""
    lineage = np.eye(len(body.joints), dtype=np.float32)
    for joint, parent in enumerate(body.parents[1:], start=1):
        lineage[joint] += lineage[parent]
    return lineage


@cache
def _moved_by(body: Body) -> Float[Array, "joints numbers"]:
    others = len(body.shape_names) + VIEW
    return np.pad(np.repeat(_lineage(body), 3, axis=1), ((0, 0), (0, others)), constant_values=1)
