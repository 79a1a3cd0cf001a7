"""A batch of guesses at shape, pose and view, and how each point of the body moves with them.

A guess is one row of numbers: the pose, the shape, then the six of `VIEW`. Slopes leave out
the angles that have no freedom.
"""

from functools import cache, cached_property

import numba
import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import Body, Pose, Shape, Vectors, rotation_matrices

VIEW = 6
YAW, ELEVATION, ROLL, SHIFT_X, SHIFT_Y, LOG_SCALE = range(-VIEW, 0)

Rows = Float[Array, "guesses numbers"]
Slopes = Float[Array, "guesses probes free"]


def pack(
    pose: Pose, shape: Shape, view: Float[Array, "*batch 6"]
) -> Float[Array, "*batch numbers"]:
    return np.concatenate([pose.reshape(*pose.shape[:-2], -1), shape, view], axis=-1)


def unpack(body: Body, rows: Float[Array, "*batch numbers"]) -> tuple[Pose, Shape]:
    """Views of `rows`: writing to them changes it."""
    angles = body.rest_pose.size
    return rows[..., :angles].reshape(*rows.shape[:-1], -1, 3), shape_of(body, rows)


def shape_of(body: Body, rows: Array) -> Shape:
    """A view of the shape in rows or slopes."""
    return rows[..., -len(body.shape_names) - VIEW : -VIEW]


@cache
def free_numbers(body: Body) -> Int[Array, " free"]:
    return np.flatnonzero(pack(body.freedom, body.shape_spread, np.ones(VIEW)))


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
        model = self.body.beads
        return self._slopes(model.joints, model.centres, model.radii, beads, rims, directions)

    def landmark_slopes(self, marks: Int[Array, "..."], directions: Array) -> Slopes:
        joints, offsets = self.body.landmark_joints, self.body.landmark_offsets
        return self._slopes(joints, offsets, offsets, marks, 0 * directions, directions)

    def joint_slopes(self, joints: Int[Array, "..."], arms: Array, directions: Array) -> Slopes:
        """How the ends of rigid `arms` on `joints` move along `directions`."""
        offsets = self.body.offsets
        nothing = Vectors(0 * offsets.base, 0 * offsets.growth)
        return self._slopes(
            np.arange(len(offsets.base)), nothing, nothing, joints, arms, directions
        )

    def _slopes(
        self,
        carriers: Int[Array, " anchors"],
        offsets: Vectors,
        radii: Vectors,
        anchors: Int[Array, "..."],
        arms: Array,
        directions: Array,
    ) -> Slopes:
        slopes: Array = _slopes(
            (self.joints, self.joint_rotations, self._twists, self._joint_growth, self.shift[:, 0]),
            (carriers, offsets.at(self.shape) * self.scale, offsets.growth, radii.growth),
            _moved_by(self.body),
            np.array(np.broadcast_to(anchors, directions.shape[:2]), np.int64, order="C"),
            np.array(arms, np.float64, order="C"),
            np.array(directions, np.float64, order="C"),
        )
        return slopes

    @cached_property
    def _parent_rotations(self) -> Float[Array, "guesses joints 3 3"]:
        above = self.joint_rotations[:, self.body.parents[1:]]
        return np.concatenate([self.turn[:, None], above], axis=1)

    @cached_property
    def _twists(self) -> Float[Array, "guesses free 6"]:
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
        twists = np.concatenate([axes, np.cross(pivots, axes)], -1)
        return np.ascontiguousarray(twists[:, free_numbers(self.body)])

    @cached_property
    def _joint_growth(self) -> Float[Array, "guesses joints 3 shape"]:
        offsets = self.body.offsets
        steps = (offsets.at(self.shape) * self.scale)[..., None] * offsets.growth
        links = self._parent_rotations @ steps
        growth: Array = self.body.lineage.astype(float) @ links.reshape(*links.shape[:2], -1)
        return growth.reshape(links.shape)


@cache
def _moved_by(body: Body) -> Int[Array, "joints most"]:
    """For each joint, the slopes' columns of the angles that move it, and then -1."""
    turns_view = np.arange(-len(body.shape_names) - VIEW, 0)
    viewed = np.tile(np.isin(turns_view, (YAW, ELEVATION, ROLL)), (len(body.joints), 1))
    moves = np.hstack([np.repeat(body.lineage, 3, axis=1), viewed])[:, free_numbers(body)]
    return -np.sort(-np.where(moves, np.arange(moves.shape[1]), -1), axis=1)


@numba.njit(cache=True, fastmath=True)
def _slopes(
    posed: tuple[Array, Array, Array, Array, Array],
    anchored: tuple[Array, Array, Array, Array],
    moved_by: Array,
    anchors: Array,
    arms: Array,
    directions: Array,
) -> Array:
    positions, rotations, twists, joint_growth, shifts = posed
    carriers, offsets, offset_growth, arm_growth = anchored
    free, shapes = twists.shape[1], joint_growth.shape[3]
    slopes = np.zeros((*anchors.shape, free), np.float32)
    point, load = np.empty(3), np.empty(6)
    for g, p in np.ndindex(anchors.shape):
        way, arm, anchor, row = directions[g, p], arms[g, p], anchors[g, p], slopes[g, p]
        if way[0] == 0 and way[1] == 0 and way[2] == 0:
            continue
        joint = carriers[anchor]
        axes, offset = rotations[g, joint], offsets[g, anchor]
        for i in range(3):
            point[i] = positions[g, joint, i] + arm[i]
            along = reach = 0.0
            for k in range(3):
                point[i] += axes[i, k] * offset[k]
                along += axes[k, i] * way[k]
                reach += axes[k, i] * arm[k]
            for s in range(shapes):
                own = offset[i] * offset_growth[anchor, i, s] + reach * arm_growth[anchor, i, s]
                row[free - VIEW - shapes + s] += way[i] * joint_growth[g, joint, i, s] + along * own
            row[LOG_SCALE] += (point[i] - shifts[g, i]) * way[i]
        for i in range(3):
            j, k = (i + 1) % 3, (i + 2) % 3
            load[i], load[3 + i] = point[j] * way[k] - point[k] * way[j], way[i]
        for column in moved_by[joint]:
            if column < 0:
                break
            work = 0.0
            for i in range(6):
                work += load[i] * twists[g, column, i]
            row[column] = work
        row[SHIFT_X], row[SHIFT_Y] = way[0], way[1]
    return slopes
