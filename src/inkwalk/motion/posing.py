"""A skeleton being posed in every frame of a clip at once, and the rotations to do it with."""

from collections.abc import Iterable

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.motion.anatomy import Anatomy, Points
from inkwalk.motion.notation import Controls, Track
from inkwalk.rig.clip import forward_kinematics, move_points
from inkwalk.splats import unit

Rotations = Float[Array, "frames 3 3"]
Path = Float[Array, "frames 3"]

X, Y, Z = np.eye(3)

SOFTENING_FRAMES = 4
"""A correction starts this many frames before it is needed, so that it comes without a jolt."""


class Posing:
    """Starts at rest. Positions are in place: a gait's ground moves backwards."""

    def __init__(self, anatomy: Anatomy, controls: Controls, loop: bool, fps: float) -> None:
        self.anatomy, self.controls, self.loop, self.fps = anatomy, controls, loop, fps
        self.frames = len(controls.time)
        self.local = np.tile(np.eye(3), (self.frames, len(anatomy.rest), 1, 1))
        self.root = np.tile(anatomy.rest[0], (self.frames, 1))
        self.update()

    def update(self) -> None:
        """Brings `bones` in line with `local` and `root`."""
        self.bones = forward_kinematics(self.anatomy.skeleton, self.local, self.root)

    def position(self, joint: int) -> Path:
        return move_points(self.bones[:, joint], self.anatomy.rest[joint])

    def rotation(self, joint: int) -> Rotations:
        return self.bones[:, joint, :, :3]

    def carried(self, joint: int, points: Points) -> Float[Array, "frames points 3"]:
        """Rest points moved by a joint."""
        moved: Array = points @ self.rotation(joint).mT + self.bones[:, joint, None, :, 3]
        return moved

    def lowest(self, joints: Iterable[int]) -> Track:
        """The height of the lowest flesh on these joints."""
        flesh = np.hstack([self.carried(joint, self.anatomy.flesh[joint]) for joint in joints])
        heights: Track = flesh[..., 1].min(axis=1)
        return heights

    def orient(self, chain: tuple[int, ...], rotations: list[Rotations]) -> None:
        """Sets a chain of joints to rotations given in the figure's space. `update` comes after."""
        above = self.rotation(self.anatomy.skeleton.parents[chain[0]])
        for joint, rotation in zip(chain, rotations, strict=True):
            self.local[:, joint] = above.mT @ rotation
            above = rotation

    def turn(self, part: str, share: float = 1.0) -> Rotations:
        """A share of the pitch, roll and yaw that the action gives a part."""
        pitch, roll, yaw = (share * self.controls.angle(part, v) for v in ("pitch", "roll", "yaw"))
        around: Array = about(Y, yaw) @ about(X, pitch) @ about(Z, roll)
        return around

    def history(self, values: Array, before: int, after: int = 0) -> Array:
        """For each frame, the values in the frames around it, along a new last axis."""
        frames = np.arange(self.frames)[:, None] + np.arange(-before, after + 1)
        last = self.frames - 1
        return np.moveaxis(values[frames % last if self.loop else frames.clip(0, last)], 1, -1)

    def soften(self, needed: Track) -> Track:
        """A smooth track that is never less than `needed`, nor than zero."""
        reach = SOFTENING_FRAMES
        peaks = self.history(np.maximum(needed, 0), reach, reach).max(axis=-1)
        window = np.hanning(2 * reach + 3)[1:-1]
        softened: Track = self.history(peaks, reach, reach) @ window / window.sum()
        return softened


def about(axis: Float[Array, "*#frames 3"], angles: Float[Array, "*#frames"] | float) -> Rotations:
    """Rotations about a unit axis."""
    cross = np.cross(np.eye(3), axis[..., None, :])
    angle = np.asarray(angles)[..., None, None]
    rotations: Rotations = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return rotations


def between(start: Float[Array, "*#frames 3"], end: Float[Array, "*#frames 3"]) -> Rotations:
    """The least rotations that turn one direction into another."""
    axis = np.cross(start, end)
    return about(unit(axis), np.arctan2(length(axis), (start * end).sum(axis=-1)))


def rotate(rotations: Rotations, vectors: Float[Array, "*#frames 3"]) -> Path:
    rotated: Path = np.einsum("...ij,...j->...i", rotations, vectors)
    return rotated


def pitch_of(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    """The turn about X from straight down: backwards is positive."""
    pitch: Array = np.arctan2(-vectors[..., 2], -vectors[..., 1])
    return pitch


def length(vectors: Float[Array, "*frames 3"]) -> Float[Array, "*frames"]:
    lengths: Array = np.linalg.norm(vectors, axis=-1)
    return lengths
