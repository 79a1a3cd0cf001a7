"""The bone between an animal's wrist or hock and its paw."""

import numpy as np

from inkwalk.motion.anatomy import Limb
from inkwalk.motion.notation import Track
from inkwalk.motion.posing import Posing
from inkwalk.motion.turns import Path, Rotations, X, Z, about, length, pitch_of

HOCK_GIVE = np.radians(95)
"""A hock closes with its knee: this far, were the leg squashed to nothing."""


class Pastern:
    """It swings with its leg, unless the action folds it or lays it flat."""

    def __init__(self, posing: Posing, limb: Limb, free: Track) -> None:
        top, _, upper, paw = posing.anatomy.rest[list(limb.joints)]
        self.bone, leg = paw - upper, paw - top
        self._leg_length, self._leg_pitch = length(leg), pitch_of(leg)
        self._leg_lean = np.arcsin(leg[0] / self._leg_length)
        self._give = HOCK_GIVE * (limb.girdle == "hips")
        self._fold = posing.controls.angle(limb.part, "fold")
        self._flatness = posing.controls.amount(limb.part, "flat")
        self._upright = -pitch_of(self.bone)
        # Lying along the ground, its upper end rests on its own thickness.
        rise = (posing.anatomy.thickness[limb.joints[2]] - paw[1]) / length(self.bone)
        self._flat = self._upright - np.arccos(np.clip(rise, 0.05, 0.7))
        self._least = self._flat - np.pi * free

    def posed(self, leg: Path, propped: Track) -> tuple[Rotations, Track]:
        """Its rotation and pitch, in the space of `leg`. It stands up by as much as `propped`."""
        reach, swung = length(leg), pitch_of(leg) - self._leg_pitch
        pitch = swung + self._fold - self._give * np.maximum(1 - reach / self._leg_length, -0.2)
        pitch = np.maximum(pitch + self._flatness * (self._flat - pitch), self._least)
        pitch += np.minimum(propped, np.maximum(self._upright - pitch, 0))
        lean = (np.arcsin(leg[:, 0] / reach) - self._leg_lean) * (1 - self._flatness)
        return about(X, swung) @ about(Z, lean) @ about(X, pitch - swung), pitch
