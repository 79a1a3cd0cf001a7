"""A skeleton being posed in every frame of a clip at once."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Vector
from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.controls import Controls
from inkwalk.motion.flesh import Points
from inkwalk.motion.joints import at_rest, height_rows, place
from inkwalk.motion.notation import Track
from inkwalk.motion.turns import STILL, Path, Rotations, X, Y, Z, about, rotate

SOFTENING_FRAMES = 4
"""A correction starts this many frames before it is needed, so that it comes without a jolt."""

TOUCHING = 0.004
"""In leg lengths. Flesh may press this far into the ground before anything is moved for it."""

LIFT_ANGLES = np.radians(np.linspace(0, 120, 41))


class Posing:
    """Starts at rest. Positions are in place: a gait's ground moves backwards."""

    def __init__(self, anatomy: Anatomy, controls: Controls, loop: bool, fps: float) -> None:
        self.anatomy, self.controls, self.loop, self.fps = anatomy, controls, loop, fps
        self.frames = len(controls.time)
        self.softening = SOFTENING_FRAMES
        self._joints = at_rest(anatomy.skeleton.parents, anatomy.rest, self.frames)
        self.local, self.root = self._joints.local, self._joints.offsets[0]
        self.shifts: dict[int, Path] = {}
        self._turns: dict[tuple[str, float], Rotations] = {}

    def set_local(self, joint: int, rotations: Rotations) -> None:
        self.local[joint] = rotations
        self._joints.stale[self.anatomy.moved_by[joint]] = True

    def shift(self, joint: int, steps: Path) -> None:
        """Moves a joint from its place on its parent, by steps in that parent's space."""
        self._joints.offsets[joint] += steps - self.shifts.get(joint, 0)
        self.shifts[joint] = steps
        self._joints.stale[self.anatomy.moved_by[joint]] = True

    def set_root(self, positions: Path) -> None:
        self.root[:] = positions
        self._joints.stale[:] = True

    def orient(self, joints: Iterable[int], rotations: Iterable[Rotations]) -> None:
        """Gives joints, parents first, rotations in the figure's space."""
        for joint, rotation in zip(joints, rotations, strict=True):
            self.set_local(joint, self.above(joint).mT @ rotation)

    def swing(self, joint: int, rotations: Rotations) -> None:
        """Turns a joint further, in the figure's space."""
        self.orient([joint], [rotations @ self.rotation(joint)])

    def rotation(self, joint: int) -> Rotations:
        return self._place(joint)[0].copy()

    def above(self, joint: int) -> Rotations:
        return self.rotation(self._joints.parents[joint])

    def position(self, joint: int) -> Path:
        return self._place(joint)[1].copy()

    def carried(self, joint: int, point: Vector) -> Path:
        """A rest point moved by a joint."""
        rotation, position = self._place(joint)
        return np.asarray(position + rotate(rotation, point - self.anatomy.rest[joint]))

    def lowest(self, joints: tuple[int, ...]) -> Track:
        """The height of the lowest flesh on these joints."""
        probes = self.anatomy.flesh.probes(joints)
        heights = height_rows(self._joints, probes.joints) @ probes.spread
        return np.asarray(heights.min(axis=1), np.float64)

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
        if (part, share) not in self._turns:
            turned = STILL
            for verb, axis in (("yaw", Y), ("pitch", X), ("roll", Z)):
                if (angles := self.controls.angle(part, verb)).any():
                    turned = turned @ about(axis, share * angles)
            self._turns[part, share] = np.broadcast_to(turned, (self.frames, 3, 3))
        return self._turns[part, share]

    def history(
        self, values: Array, before: int, after: int = 0
    ) -> Float[Array, "... frames around"]:
        """For each frame, the values in the frames around it. A path's axes come first."""
        return np.asarray(values.T.take(_around(self.frames, self.loop, before, after), axis=-1))

    def delayed(self, values: Array, seconds: float) -> Array:
        """A track or a path."""
        whole, share = divmod(seconds * self.fps, 1)
        frames = _around(self.frames, self.loop, int(whole) + 1, -int(whole))
        return np.asarray(share * values[frames[:, 0]] + (1 - share) * values[frames[:, 1]])

    def soften(self, needed: Track) -> Track:
        """A smooth track that is never less than `needed`, nor than zero."""
        reach = self.softening
        peaks = self.history(np.maximum(needed, 0), reach, reach).max(axis=-1)
        softened: Track = self.history(peaks, reach, reach) @ _window(reach)
        return softened

    def _place(self, joint: int) -> tuple[Rotations, Path]:
        """Views, which the next change of pose overwrites."""
        if self._joints.stale[joint]:
            place(self._joints, joint)
        return self._joints.rotations[joint], self._joints.positions[joint]


@lru_cache(maxsize=256)
def _around(frames: int, loop: bool, before: int, after: int) -> Int[Array, "frames around"]:
    around, last = np.arange(frames)[:, None] + np.arange(-before, after + 1), frames - 1
    return around % last if loop else around.clip(0, last)


@lru_cache
def _window(reach: int) -> Array:
    window = np.hanning(2 * reach + 3)[1:-1]
    return np.asarray(window / window.sum())
