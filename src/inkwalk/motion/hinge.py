"""Inverse kinematics for two bones joined by a hinge."""

from dataclasses import dataclass

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.motion.notation import Track
from inkwalk.motion.turns import Path, Rotations, X, about, frames_along, length, pitch_of, rotate

STRAIGHTEST = 0.996
"""Of a limb's full length. Nearer to straight, a knee snaps at the least change of reach."""

TIGHTEST = np.radians(160)
"""Flesh stops a joint from folding further."""


@dataclass(frozen=True)
class Hinge:
    """Two bones at rest, bending about X."""

    upper: Vector
    lower: Vector
    bend: float
    """1 for a knee, which folds the lower bone backwards; -1 for an elbow."""

    @property
    def reach(self) -> float:
        straight = np.hypot(*self.upper[1:]) + np.hypot(*self.lower[1:])
        return STRAIGHTEST * float(np.hypot(straight, self.upper[0] + self.lower[0]))

    def solve(self, span: Path, axis: Path) -> list[Rotations]:
        """Both bones' rotations, so that together they cover `span` with the hinge near `axis`."""
        upper, lower = self.upper, self.lower
        distance = np.minimum(length(span), self.reach)
        in_plane = (distance**2 - upper @ upper - lower @ lower) / 2 - upper[0] * lower[0]
        cosine = in_plane / (np.hypot(*upper[1:]) * np.hypot(*lower[1:]))
        angle = self.bend * np.arccos(cosine.clip(np.cos(TIGHTEST), 1))
        fold = about(X, angle - (pitch_of(lower) - pitch_of(upper)))
        swing = frames_along(span, axis) @ frames_along(upper + rotate(fold, lower), X).mT
        return [swing, swing @ fold]

    def crowding(self, span: Path) -> Track:
        """How far the top must go up before the limb can fold into `span`."""
        upper, lower = length(self.upper), length(self.lower)
        shortest = upper**2 + lower**2 + 2 * upper * lower * np.cos(TIGHTEST)
        level = span[:, 0] ** 2 + span[:, 2] ** 2
        crowding: Track = np.sqrt(np.maximum(shortest - level, 0)) - np.abs(span[:, 1])
        return crowding

    def shortfall(self, span: Path) -> Track:
        """How far the top must come down before the limb can cover `span`."""
        level = span[:, 0] ** 2 + span[:, 2] ** 2
        shortfall: Track = -span[:, 1] - np.sqrt(np.maximum(self.reach**2 - level, 0))
        return shortfall
