"""A skeleton being posed in every frame of a clip at once."""

from collections.abc import Iterable

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.controls import Controls
from inkwalk.motion.flesh import Points
from inkwalk.motion.notation import Track
from inkwalk.motion.turns import STILL, Path, Rotations, X, Y, Z, about, rotate

SOFTENING_FRAMES = 4
"""A correction starts this many frames before it is needed, so that it comes without a jolt."""

TOUCHING = 0.004
"""In leg lengths. Flesh may press this far into the ground before anything is moved for it."""

LIFT_ANGLES = np.radians(np.linspace(0, 120, 41))


class Posing:
    """Starts at rest. Positions are in place: a gait's ground moves backwards.

    Joints are placed only when asked for, since most steps of baking move and read a few.
    """

    def __init__(self, anatomy: Anatomy, controls: Controls, loop: bool, fps: float) -> None:
        self.anatomy, self.controls, self.loop, self.fps = anatomy, controls, loop, fps
        self.frames = len(controls.time)
        self.softening = SOFTENING_FRAMES
        self.local = np.tile(STILL, (len(anatomy.rest), self.frames, 1, 1))
        self.root = np.tile(anatomy.rest[0], (self.frames, 1))
        self.shifts: dict[int, Path] = {}
        self._placed: dict[int, tuple[Rotations, Path]] = {}

    def set_local(self, joint: int, rotations: Rotations) -> None:
        self.local[joint] = rotations
        for moved in (joint, *self.anatomy.below[joint]):
            self._placed.pop(moved, None)

    def shift(self, joint: int, steps: Path) -> None:
        """Moves a joint from its place on its parent, by steps in the figure's space."""
        self.shifts[joint] = np.vecmat(steps, self.above(joint))
        self._placed.clear()

    def set_root(self, positions: Path) -> None:
        self.root = positions
        self._placed.clear()

    def orient(self, joints: Iterable[int], rotations: Iterable[Rotations]) -> None:
        """Gives joints, parents first, rotations in the figure's space."""
        for joint, rotation in zip(joints, rotations, strict=True):
            self.set_local(joint, self.above(joint).mT @ rotation)

    def swing(self, joint: int, rotations: Rotations) -> None:
        """Turns a joint further, in the figure's space."""
        self.orient([joint], [rotations @ self.rotation(joint)])

    def rotation(self, joint: int) -> Rotations:
        return self._place(joint)[0]

    def above(self, joint: int) -> Rotations:
        return self.rotation(int(self.anatomy.skeleton.parents[joint]))

    def position(self, joint: int) -> Path:
        return self._place(joint)[1]

    def carried(self, joint: int, point: Vector) -> Path:
        """A rest point moved by a joint."""
        rotation, position = self._place(joint)
        return np.asarray(position + rotate(rotation, point - self.anatomy.rest[joint]))

    def lowest(self, joints: tuple[int, ...]) -> Track:
        """The height of the lowest flesh on these joints."""
        probes = self.anatomy.flesh.probes(joints)
        rows = [part for r, p in map(self._place, probes.joints) for part in (r[:, 1], p[:, 1:2])]
        heights: Track = (np.concatenate(rows, axis=1) @ probes.spread).min(axis=1)
        return heights

    def depth(self, joints: tuple[int, ...], room: Track | float = 0.0) -> Track:
        """How far this flesh presses into the ground, or into the leg lengths of `room` above."""
        floor = (room - TOUCHING) * self.anatomy.leg_length
        depth: Track = np.maximum(floor - self.lowest(joints), 0)
        return depth

    def lift_for(
        self, joint: int, points: Points, away: Path, floor: Track | float = 0.0
    ) -> Track | None:
        """The least turn of a joint, from `away` upwards, that brings its points above `floor`."""
        rotation, pivot = self._place(joint)
        offsets = (points - self.anatomy.rest[joint]).T
        heights, needed = rotation[:, 1] @ offsets, floor - pivot[:, 1]
        low = heights.min(axis=1) < needed
        if not low.any():
            return None
        reaches = np.vecmat(away[low], rotation[low]) @ offsets
        turned = np.column_stack([np.cos(LIFT_ANGLES), np.sin(LIFT_ANGLES)])
        lowest = (turned @ np.stack([heights[low], reaches], axis=1)).min(axis=2)
        # Where nothing clears, the best angle will have to do.
        enough = np.minimum(needed[low], lowest.max(axis=1))
        after = (lowest >= enough[:, None]).argmax(axis=1)
        short, clear = (lowest[np.arange(len(after)), i] for i in (np.maximum(after - 1, 0), after))
        spare = (clear - enough) / np.maximum(clear - short, 1e-12)
        angles = np.zeros(self.frames)
        angles[low] = LIFT_ANGLES[after] - spare * LIFT_ANGLES[1]
        return self.soften(angles)

    def turn(self, part: str, share: float = 1.0) -> Rotations:
        """A share of the roll, pitch and yaw that the action gives a part, in that order."""
        turned = STILL
        for verb, axis in (("yaw", Y), ("pitch", X), ("roll", Z)):
            if (angles := self.controls.angle(part, verb)).any():
                turned = turned @ about(axis, share * angles)
        return np.broadcast_to(turned, (self.frames, 3, 3))

    def history(self, values: Array, before: int, after: int = 0) -> Float[Array, "frames ..."]:
        """For each frame, the values in the frames around it, along a new last axis."""
        frames = np.arange(self.frames)[:, None] + np.arange(-before, after + 1)
        last = self.frames - 1
        return np.moveaxis(values[frames % last if self.loop else frames.clip(0, last)], 1, -1)

    def delayed(self, values: Track, seconds: float) -> Track:
        frames = np.arange(self.frames)
        period = self.frames - 1 if self.loop else None
        return np.asarray(np.interp(frames - seconds * self.fps, frames, values, period=period))

    def soften(self, needed: Track) -> Track:
        """A smooth track that is never less than `needed`, nor than zero."""
        reach = self.softening
        peaks = self.history(np.maximum(needed, 0), reach, reach).max(axis=-1)
        window = np.hanning(2 * reach + 3)[1:-1]
        softened: Track = self.history(peaks, reach, reach) @ window / window.sum()
        return softened

    def _place(self, joint: int) -> tuple[Rotations, Path]:
        if joint not in self._placed:
            rotation, position = self.local[joint], self.root
            if joint:
                parent = int(self.anatomy.skeleton.parents[joint])
                position = self.carried(
                    parent, self.anatomy.rest[joint] + self.shifts.get(joint, 0)
                )
                rotation = self.rotation(parent) @ rotation
            self._placed[joint] = rotation, position
        return self._placed[joint]
