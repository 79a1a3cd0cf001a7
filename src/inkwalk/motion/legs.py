"""Legs: where each foot is, and the joint angles that put it there."""

import numpy as np

from inkwalk.motion.anatomy import Limb
from inkwalk.motion.hinge import Hinge
from inkwalk.motion.notation import Track
from inkwalk.motion.posing import Path, Posing, Rotations, X, Y, about, length, pitch_of, rotate

HOCK_GIVE = np.radians(95)
"""A hock closes with its knee: this far, were the leg squashed to nothing."""

FLAT_HOCK = np.radians(-84)
"""The pitch of a hind foot that lies along the ground, its hock just clear."""

ROLL_ANGLES = np.radians(np.linspace(-120, 120, 121))


class Leg:
    """One leg through one action."""

    def __init__(self, posing: Posing, limb: Limb) -> None:
        self.posing, self.limb = posing, limb
        self.rest = posing.anatomy.rest[list(limb.joints)]
        upper, lower = np.diff(self.rest[:3], axis=0)
        self.hinge = Hinge(upper, lower, 1 if limb.girdle == "hips" else -1)
        self.pitch = posing.controls.angle(limb.part, "pitch")
        outward, up, forward = (posing.controls.amount(limb.part, axis) for axis in "xyz")
        offset = np.column_stack([limb.outward * outward, np.maximum(up, 0), forward])
        self.planted = up < 1e-6
        self.foot = self.rest[-1] + offset * posing.anatomy.leg_length + self._roll()

    def step_under(self, frame: int) -> None:
        """Follows `under`, which moves a foot as far as the top of its leg has moved by `frame`."""
        moved = self.posing.position(self.limb.joints[0])[frame, 2] - self.rest[0, 2]
        self.foot[:, 2] += moved * self.posing.controls.amount(self.limb.part, "under")

    def shortfall(self) -> Track:
        """How far the body must sink for this foot to stay planted."""
        shortfall: Track = self.hinge.shortfall(self._span()[0]) * self.planted
        return shortfall

    def pose(self) -> None:
        span, pastern = self._span()
        splay = self.limb.outward * self.posing.controls.angle(self.limb.part, "splay")
        bones = self.hinge.solve(span, rotate(about(Y, splay), X))
        self.posing.orient(self.limb.joints, [*bones, *pastern, about(X, self.pitch)])

    def _span(self) -> tuple[Path, list[Rotations]]:
        """From the top of the leg to the end of its hinge, and the rotation of any bone below."""
        whole = self.foot - self.posing.position(self.limb.joints[0])
        if len(self.rest) == 3:
            return whole, []
        pastern = about(X, self._pastern_pitch(whole))
        return whole - rotate(pastern, self.rest[3] - self.rest[2]), [pastern]

    def _pastern_pitch(self, whole: Path) -> Track:
        """The bone between wrist or hock and paw swings with the leg, unless told otherwise."""
        controls, at_rest = self.posing.controls, self.rest[3] - self.rest[0]
        pitch: Track = pitch_of(whole) - pitch_of(at_rest) + controls.angle(self.limb.part, "fold")
        if self.limb.girdle == "hips":
            pitch -= HOCK_GIVE * (1 - length(whole) / length(at_rest))
        flat = FLAT_HOCK - pitch_of(self.rest[3] - self.rest[2])
        pitch += controls.amount(self.limb.part, "flat") * (flat - pitch)
        above_ground: Track = np.maximum(pitch, flat)
        return above_ground

    def _roll(self) -> Path:
        """How a pitched foot's joint moves as the sole rolls on the ground without slipping."""
        sole = self.posing.anatomy.flesh[self.limb.joints[-1]] - self.rest[-1]
        heights = -(about(X, ROLL_ANGLES)[:, 1] @ sole.T).min(axis=1)
        # A wheel advances by its radius for each radian.
        advances = (np.cumsum(heights) - heights / 2) * (ROLL_ANGLES[1] - ROLL_ANGLES[0])
        level = len(ROLL_ANGLES) // 2
        up, forward = (
            np.interp(self.pitch, ROLL_ANGLES, table - table[level])
            for table in (heights, advances)
        )
        return np.column_stack([np.zeros_like(up), up, forward])
