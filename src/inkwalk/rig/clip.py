"""Clips: evenly spaced poses of a skeleton, and the bones that they give."""

from dataclasses import dataclass, field

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Vector
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import Grip, Posture

Bones = Float[Array, "*frames joints 3 4"]
"""For each joint, the map from the rest pose to a pose."""

AT_REST = 1e-5
"""Shifts, in metres, and changes of scale below this are rounding."""


@dataclass(frozen=True)
class Clip:
    """Evenly spaced poses. A looping clip's last frame repeats its first, but for travel."""

    fps: float
    rotations_xyzw: Float[Array, "frames joints 4"]
    """Each joint relative to its parent."""
    root_positions: Float[Array, "frames 3"]
    """Where the root joint is, travel included."""
    loop: bool
    speed: float = 0.0
    """A gait's travel along +Z, in metres a second."""
    contact: float = 0.0
    """The second that best shows the action, and at which it takes effect."""
    shifts: Float[Array, "frames joints 3"] | None = None
    """How far each joint is from its resting place on its parent. The root's is unused."""
    scales: Float[Array, "frames joints"] | None = None
    """Each joint's size relative to its parent's."""
    turn: float = 0.0
    """A gait's turn about +Y through the figure's origin, in radians a second."""
    starts: Posture = "stand"
    ends: Posture = "stand"
    planted: dict[str, list[tuple[float, float]]] = field(default_factory=dict)
    """For each foot joint, the spans of seconds in which it keeps its place on the ground."""
    grip: Grip | None = None

    @property
    def seconds(self) -> float:
        return (len(self.root_positions) - 1) / self.fps


def clip_bones(skeleton: Skeleton, clip: Clip, seconds: float) -> Bones:
    """The bones at a moment of a clip, without a gait's travel."""
    return forward_kinematics(skeleton, *sample_clip(clip, seconds))


def frame_bones(skeleton: Skeleton, clip: Clip) -> Float[Array, "frames joints 3 4"]:
    """The bones in every frame of a clip, travel included."""
    turns = Rotation.from_quat(clip.rotations_xyzw.reshape(-1, 4)).as_matrix()
    turns = turns.reshape(*clip.rotations_xyzw.shape[:2], 3, 3)
    if clip.scales is not None:
        turns *= clip.scales[..., None, None]
    return forward_kinematics(skeleton, turns, clip.root_positions, clip.shifts)


def sample_clip(
    clip: Clip, seconds: float
) -> tuple[Float[Array, "joints 3 3"], Vector, Float[Array, "joints 3"] | None]:
    """Scaled rotations, the root's position in place, and shifts. Loops repeat; others hold."""
    last = len(clip.root_positions) - 1
    frame = seconds * clip.fps
    frame = frame % last if clip.loop and last else min(max(frame, 0.0), last)
    before = int(frame)
    after, share = min(before + 1, last), frame - before

    def between(track: Array) -> Array:
        return np.asarray((1 - share) * track[before] + share * track[after])

    start, end = (Rotation.from_quat(clip.rotations_xyzw[i]) for i in (before, after))
    turns = (start * Rotation.from_rotvec(share * (start.inv() * end).as_rotvec())).as_matrix()
    if clip.scales is not None:
        turns *= between(clip.scales)[:, None, None]
    root = between(clip.root_positions) - [0, 0, clip.speed * frame / clip.fps]
    return turns, root, None if clip.shifts is None else between(clip.shifts)


def forward_kinematics(
    skeleton: Skeleton,
    rotations: Float[Array, "*frames joints 3 3"],
    root_positions: Float[Array, "*frames 3"],
    shifts: Float[Array, "*frames joints 3"] | None = None,
) -> Bones:
    """Bones from each joint's rotation, perhaps scaled, relative to its parent."""
    bones = np.empty((*rotations.shape[:-1], 4))
    for joint, parent in enumerate(skeleton.parents):
        rest, rotation = skeleton.rest_positions[joint], rotations[..., joint, :, :]
        position = root_positions
        if parent >= 0:
            place = rest if shifts is None else rest + shifts[..., joint, :]
            position = move_points(bones[..., parent, :, :], place)
            rotation = bones[..., parent, :, :3] @ rotation
        bones[..., joint, :, :3] = rotation
        bones[..., joint, :, 3] = position - rotation @ rest
    return bones


def clip_from_bones(
    skeleton: Skeleton, bones: Float[Array, "frames joints 3 4"], fps: float, loop: bool
) -> Clip:
    """The clip that gives these bones. Joints land exactly; of a stretch, the mean scale stays."""
    rest, parents = skeleton.rest_positions, skeleton.parents[1:]
    left, stretches, right = np.linalg.svd(bones[..., :3])
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    turns, sizes = left @ right, np.maximum(stretches.mean(axis=-1), AT_REST)
    positions = move_points(bones, rest)
    local, scales, shifts = turns.copy(), sizes.copy(), np.zeros_like(positions)
    local[:, 1:] = turns[:, parents].mT @ turns[:, 1:]
    scales[:, 1:] /= sizes[:, parents]
    arms = (positions[:, 1:] - positions[:, parents]) / sizes[:, parents, None]
    shifts[:, 1:] = np.vecmat(arms, turns[:, parents]) - (rest[1:] - rest[parents])
    return Clip(
        fps,
        quaternions(local),
        positions[:, 0].astype(np.float32),
        loop,
        shifts=shifts.astype(np.float32) if np.abs(shifts).max() > AT_REST else None,
        scales=scales.astype(np.float32) if np.abs(scales - 1).max() > AT_REST else None,
    )


def quaternions(rotations: Float[Array, "frames joints 3 3"]) -> Float[Array, "frames joints 4"]:
    """Each on the same side as the one before, for viewers that do not take the short way."""
    quats = Rotation.from_matrix(rotations.reshape(-1, 3, 3), assume_valid=True).as_quat()
    quats = quats.reshape(*rotations.shape[:2], 4)
    flips = np.where((quats[1:] * quats[:-1]).sum(axis=-1, keepdims=True) < 0, -1, 1)
    quats[1:] *= np.cumprod(flips, axis=0)
    return np.asarray(quats, dtype=np.float32)


def composed(second: Bones, first: Bones) -> Bones:
    """The bones that do `first` and then `second`."""
    moved = move_points(second, first[..., 3])
    return np.concatenate([second[..., :3] @ first[..., :3], moved[..., None]], axis=-1)


def move_points(
    maps: Float[Array, "*batch 3 4"], points: Float[Array, "*#batch 3"]
) -> Float[Array, "*batch 3"]:
    """Each point under its own map. Bones and rest positions give the posed joints."""
    moved: Array = np.einsum("...ij,...j->...i", maps[..., :3], points) + maps[..., 3]
    return moved
