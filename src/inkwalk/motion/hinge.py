"""Inverse kinematics for two bones joined by a hinge."""

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.motion.notation import Track
from inkwalk.motion.turns import Path, Rotations, X, about, frames_along, length, pitch_of, rotate

STRAIGHTEST = 0.996
"""Of a limb's full length. Nearer to straight, a knee snaps at the least change of reach."""

TIGHTEST = np.radians(160)
"""Flesh stops a joint from folding further."""


class Hinge:
    """Two bones at rest, bending about X."""

    def __init__(self, upper: Vector, lower: Vector, bend: float) -> None:
        """`bend` is 1 for a knee, which folds the lower bone backwards, and -1 for an elbow."""
        self.upper, self.lower, self.bend = upper, lower, bend
        above, below = np.hypot(*upper[1:]), np.hypot(*lower[1:])
        self.reach = STRAIGHTEST * float(np.hypot(above + below, upper[0] + lower[0]))
        self._square_at_right_angle = upper @ upper + lower @ lower + 2 * upper[0] * lower[0]
        self._square_by_cosine = 2 * above * below
        self._angle_at_rest = pitch_of(lower) - pitch_of(upper)

    def solve(self, span: Path, axis: Path) -> list[Rotations]:
        """Both bones' rotations, so that together they cover `span` with the hinge near `axis`."""
        distance = np.minimum(length(span), self.reach)
        cosine = (distance**2 - self._square_at_right_angle) / self._square_by_cosine
        angle = self.bend * np.arccos(cosine.clip(np.cos(TIGHTEST), 1))
        fold = about(X, angle - self._angle_at_rest)
        folded = frames_along(self.upper + rotate(fold, self.lower), X)
        swing = frames_along(span, axis) @ folded.mT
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
