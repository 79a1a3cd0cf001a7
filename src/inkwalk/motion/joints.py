"""The compiled steps of posing: they place joints only when asked, as most steps read a few."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Bool, Float, Int
from numba import njit

from inkwalk.arrays import Array


class Joints(NamedTuple):
    """A skeleton in every frame. Parents come before their children."""

    parents: Int[Array, " joints"]
    local: Float[Array, "joints frames 3 3"]
    offsets: Float[Array, "joints frames 3"]
    """From each parent, in its space. The root's are its positions."""
    rotations: Float[Array, "joints frames 3 3"]
    positions: Float[Array, "joints frames 3"]
    stale: Bool[Array, " joints"]
    """Whose rotations and positions are out of date."""


def at_rest(parents: Array, rest: Float[Array, "joints 3"], frames: int) -> Joints:
    offsets = rest - rest[parents] * (parents >= 0)[:, None]
    local = np.tile(np.eye(3), (len(rest), frames, 1, 1))
    offsets = offsets[:, None].repeat(frames, axis=1)
    rotations, positions = np.empty_like(local), np.empty_like(offsets)
    stale = np.ones(len(rest), bool)
    return Joints(parents.astype(np.int64), local, offsets, rotations, positions, stale)


@njit(cache=True, fastmath=True)
def place(joints: Joints, wanted: int) -> None:
    """Brings a joint up to date, and those above it."""
    parents, local, offsets, rotations, positions, stale = joints
    while stale[wanted]:
        joint = wanted
        while joint and stale[parents[joint]]:
            joint = parents[joint]
        parent, stale[joint] = parents[joint], False
        for frame in range(local.shape[1]):
            for row in range(3):
                x, y, z, start = 1.0 * (row == 0), 1.0 * (row == 1), 1.0 * (row == 2), 0.0
                if joint:
                    x, y = rotations[parent, frame, row, 0], rotations[parent, frame, row, 1]
                    z, start = rotations[parent, frame, row, 2], positions[parent, frame, row]
                step, turn = offsets[joint, frame], local[joint, frame]
                positions[joint, frame, row] = start + x * step[0] + y * step[1] + z * step[2]
                for k in range(3):
                    rotations[joint, frame, row, k] = (
                        x * turn[0, k] + y * turn[1, k] + z * turn[2, k]
                    )


@njit(cache=True)
def height_rows(joints: Joints, chosen: Int[Array, " some"]) -> Float[Array, "frames some_by_4"]:
    """Of each chosen joint, the upward row of its rotation, and then its height."""
    rows = np.empty((joints.local.shape[1], 4 * len(chosen)), np.float32)
    for index, joint in enumerate(chosen):
        place(joints, joint)
        for frame in range(len(rows)):
            for k in range(3):
                rows[frame, 4 * index + k] = joints.rotations[joint, frame, 1, k]
            rows[frame, 4 * index + 3] = joints.positions[joint, frame, 1]
    return rows
