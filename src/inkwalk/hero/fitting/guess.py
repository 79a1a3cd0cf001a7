"""A batch of guesses at shape, pose and view, and how each point of the body moves with them.

A guess is one row of numbers: the pose, the shape, then the six of `VIEW`. Slopes leave out
the angles that have no freedom.
"""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import Body, Pose, Shape
from inkwalk.hero.bodies.kinematics import rotation_matrices
from inkwalk.hero.fitting.ellipses import spreads_of
from inkwalk.hero.fitting.slopes import (
    ELEVATION,
    LOG_SCALE,
    ROLL,
    SHIFT_X,
    SHIFT_Y,
    VIEW,
    YAW,
    Anchors,
    Linkage,
    slopes_of,
    twists_and_growth,
)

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


class Probes(NamedTuple):
    """Points at the ends of `arms` from a body's anchors, each watched along one direction."""

    anchors: Int[Array, "guesses probes"]
    arms: Float[Array, "guesses probes 3"]
    directions: Float[Array, "guesses probes 3"]


class Guesses:
    """Posed bodies in the picture. Points are in camera space, in figure units."""

    def __init__(self, body: Body, rows: Rows) -> None:
        self.body, self.rows = body, rows
        self.pose, self.shape = unpack(body, rows)
        # The body turns on the ground, and then the camera tilts and rolls.
        self._tilt = rotation_matrices(rows[:, [ELEVATION, YAW, ROLL]] * [1, 0, 1])
        self.turn = self._tilt @ rotation_matrices(rows[:, [ELEVATION, YAW, ROLL]] * [0, 1, 0])
        posed = body.pose(self.shape, self.pose, self.turn)
        self.scale = np.exp(rows[:, LOG_SCALE, None, None])
        self.shift = (rows[:, [SHIFT_X, SHIFT_Y, LOG_SCALE]] * [1, 1, 0])[:, None]
        self.joint_rotations = posed.joint_rotations
        self.joints = posed.joint_positions * self.scale + self.shift
        self.centres = posed.centres * self.scale + self.shift
        self.landmarks = posed.landmarks * self.scale + self.shift
        self.radii = posed.radii * self.scale
        self.spreads = spreads_of(posed.rotations, self.radii)
        self.each = np.arange(len(rows))[:, None]

    def on_beads(self, beads: Int[Array, "..."], rims: Array, directions: Array) -> Probes:
        """The points `rims` from the centres of `beads`, which grow with those."""
        return Probes(beads + 0 * self.each, rims, directions)

    def on_landmarks(self, marks: Int[Array, "..."], directions: Array) -> Probes:
        return self.on_beads(marks + self.centres.shape[1], 0 * directions, directions)

    def on_joints(self, joints: Int[Array, "..."], arms: Array, directions: Array) -> Probes:
        """The ends of rigid `arms` on `joints`."""
        first = self.centres.shape[1] + self.landmarks.shape[1]
        return self.on_beads(joints + first, arms, directions)

    def slopes(self, probes: Probes) -> Slopes:
        shape = probes.anchors.shape
        return self.scaled_slopes(probes, np.ones(shape)).reshape(*shape, -1)

    def scaled_slopes(
        self, probes: Probes, scales: Float[Array, "guesses probes"]
    ) -> Float[Array, "chosen free"]:
        """Only of the probes whose scale is not zero."""
        anchors, arms, directions = (np.ascontiguousarray(each) for each in probes)
        return slopes_of(self._linkage, _anchors(self.body), (anchors, arms, directions), scales)

    @cached_property
    def _linkage(self) -> Linkage:
        body, shifts = self.body, self.shift[:, 0].copy()
        posed = self.joints, self.joint_rotations, self.turn, self._tilt, shifts
        growth = body.offsets.growth.astype(np.float32)
        moves = twists_and_growth(self.rows, free_numbers(body), body.parents, growth, posed)
        places = np.concatenate([self.centres, self.landmarks, self.joints], axis=1)
        return Linkage(self.joints, self.joint_rotations, places, *moves, shifts)


@cache
def _anchors(body: Body) -> Anchors:
    beads, marks, rigid = body.beads, body.landmark_offsets.growth, 0 * body.offsets.growth
    turns_view = np.arange(-len(body.shape_names) - VIEW, 0)
    viewed = np.tile(np.isin(turns_view, (YAW, ELEVATION, ROLL)), (len(body.joints), 1))
    moves = np.hstack([np.repeat(body.lineage, 3, axis=1), viewed])[:, free_numbers(body)]
    return Anchors(
        np.r_[beads.joints, body.landmark_joints, np.arange(len(body.joints))],
        np.concatenate([beads.centres.growth, marks, rigid], dtype=np.float32),
        np.concatenate([beads.radii.growth, marks, rigid], dtype=np.float32),
        -np.sort(-np.where(moves, np.arange(moves.shape[1]), -1), axis=1).copy("C"),
    )
