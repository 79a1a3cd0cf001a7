"""Rotations, for every frame of a clip at once."""

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array
from inkwalk.splats import unit

Rotations = Float[Array, "frames 3 3"]
Path = Float[Array, "frames 3"]

STILL = np.eye(3)
X, Y, Z = STILL
LEVEL = X + Z
"""Multiplies a vector's height away."""

_CROSSES = np.cross(STILL, STILL[:, None]).reshape(3, 9)


def about(axis: Float[Array, "*#frames 3"], angles: Float[Array, "*#frames"] | float) -> Rotations:
    """Rotations about a unit axis."""
    skew = _skew(axis)
    angle = np.asarray(angles)[..., None, None]
    rotations: Rotations = STILL + np.sin(angle) * skew + (1 - np.cos(angle)) * (skew @ skew)
    return rotations


def between(start: Float[Array, "*#frames 3"], end: Float[Array, "*#frames 3"]) -> Rotations:
    """The least rotations that turn one direction into another."""
    axis = cross(start, end)
    return about(unit(axis), np.arctan2(length(axis), np.vecdot(start, end)))


def part_way(
    start: Rotations, end: Rotations, share: Float[Array, "*#frames"] | float
) -> Rotations:
    whole = Rotation.from_matrix(start.mT @ end, assume_valid=True).as_rotvec()
    return np.asarray(start @ about(unit(whole), share * length(whole)))


def frames_along(along: Path, side: Path) -> Rotations:
    """Right-handed frames whose first axis is `along`, and whose second is square to `side`."""
    first = unit(along)
    second = unit(cross(first, side))
    return np.stack([first, second, cross(first, second)], axis=-1)


def rotate(rotations: Rotations, vectors: Float[Array, "*#frames 3"]) -> Path:
    rotated: Path = np.matvec(rotations, vectors)
    return rotated


def cross(first: Float[Array, "*#frames 3"], second: Float[Array, "*#frames 3"]) -> Path:
    """On arrays as short as a clip, NumPy's own takes five times as long."""
    return rotate(_skew(first), second)


def pitch_of(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    """The turn about X from straight down: backwards is positive."""
    pitch: Array = np.arctan2(-vectors[..., 2], -vectors[..., 1])
    return pitch


def yaw_of(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    """The turn about Y from straight ahead."""
    yaw: Array = np.arctan2(vectors[..., 0], vectors[..., 2])
    return yaw


def length(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    lengths: Array = np.sqrt(np.vecdot(vectors, vectors))
    return lengths


def _skew(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames 3 3"]:
    skew: Array = (vectors @ _CROSSES).reshape(*vectors.shape, 3)
    return skew
