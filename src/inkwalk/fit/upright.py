"""Finds which way is up from how cameras were held."""

import math

import cv2
import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Vector
from inkwalk.splats import unit

Y_UP_FROM_Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
CUSTOMARY_TURNS = (np.eye(3), Y_UP_FROM_Z_UP, np.diag([1.0, -1, -1]))

AGREEMENT = math.cos(math.radians(20))
"""Hand-held cameras give the vertical to about this; within it, a file that claims z is right."""

PULL_TO_TOPS = 0.01
"""Settles the tilt when all cameras face one way, so that their right vectors span no plane."""

LOOKING_DOWN = 0.25
"""The weight of the guess that cameras look down, which decides when they look straight down."""

MIN_CONSENSUS = 0.1
"""Cameras whose tops average to less than this were rolled at random, and say nothing."""

ONE_SIDED = 0.6
"""The mean of the cameras' level headings is this long when they span about half a circle."""


def world_from_source(
    source_from_cameras: Float[Array, "cameras 4 4"],
    quarter_turns: Int[Array, " cameras"],
    claims_z_up: bool,
) -> Float[Array, "3 3"]:
    """`quarter_turns` says how each picture is turned clockwise to be looked at."""
    x, y, backs = source_from_cameras[:, :3, :3].transpose(2, 0, 1)
    cos, sin = (wave(quarter_turns * np.pi / 2)[:, None] for wave in (np.cos, np.sin))
    rights, tops = cos * x + sin * y, cos * y - sin * x
    rough_up = (tops + LOOKING_DOWN * backs).mean(axis=0)
    up = _square_to(rights, unit(rough_up))
    if claims_z_up and (up[2] > AGREEMENT or np.linalg.norm(rough_up) < MIN_CONSENSUS):
        return _facing_front(Y_UP_FROM_Z_UP, backs)
    nearest = max(CUSTOMARY_TURNS, key=lambda turn: float(turn[1] @ up))
    leaning = nearest @ up
    axis = unit(np.cross(leaning, [0, 1, 0]))
    return _facing_front(cv2.Rodrigues(axis * math.acos(min(1, leaning[1])))[0] @ nearest, backs)


def _facing_front(upright: Float[Array, "3 3"], backs: Array) -> Float[Array, "3 3"]:
    """Turned about the vertical so that a subject seen from one side faces +Z."""
    x, _, z = upright @ backs.mean(axis=0)
    yaw = math.atan2(x, z) if math.hypot(x, z) > ONE_SIDED else 0.0
    return np.asarray(cv2.Rodrigues(np.array([0, -yaw, 0]))[0] @ upright)


def _square_to(rights: Float[Array, "cameras 3"], rough_up: Vector) -> Vector:
    spread = rights.T @ rights / len(rights) - PULL_TO_TOPS * np.outer(rough_up, rough_up)
    up: Vector = np.linalg.eigh(spread)[1][:, 0]
    return up if up @ rough_up >= 0 else -up
