"""Where a foot is on the ground, and how it rolls there."""

import numpy as np
from jaxtyping import Bool, Int

from inkwalk.arrays import Array
from inkwalk.motion.anatomy import Limb
from inkwalk.motion.notation import Track, ease
from inkwalk.motion.posing import TOUCHING, Posing
from inkwalk.motion.turns import LEVEL, Path, X, Y, about, direction, length, rotate

ROLL_ANGLES = np.radians(np.linspace(-120, 120, 121))
_ROLLED_UP = about(X, ROLL_ANGLES)[:, 1]

SCUFF_ROOM = 0.08
"""In leg lengths. A foot on its way to or from being free is lifted this far, so never dragged."""

ROOM = 0.04
"""In leg lengths: the least between a moving foot and the ground."""
LONGEST_REACH = 0.36
"""In leg lengths: how far a turning body may leave a foot behind."""

KNEE_UP, STEEPEST_SHIN = 0.25, 0.8
"""The sines of the slopes of a seated animal's thigh and shin."""

TOES_LET_GO = 0.06
"""In leg lengths: the height by which toes that lay flat have come into line with the foot."""


class Foot:
    """One foot through one action, were it never free."""

    def __init__(self, posing: Posing, limb: Limb) -> None:
        self.posing, self.limb = posing, limb
        controls, anatomy = posing.controls, posing.anatomy
        self.pitch = controls.angle(limb.part, "pitch")
        self.free = controls.amount(limb.part, "free").clip(0, 1)
        outward, up, forward = (controls.amount(limb.part, axis) for axis in "xyz")
        up = np.maximum(up, 0) + SCUFF_ROOM * np.sqrt(4 * self.free * (1 - self.free))
        self.planted = (up < 1e-6) & (self.free < 1e-6)
        home, heading, hurried = self._home()
        up += hurried
        self.planted &= hurried == 0
        self.room = np.minimum(up + self.free, ROOM) + TOUCHING * ~self.planted
        """In leg lengths: what must be left beneath it, however it is turned."""
        self.toes_flat = (1 - ease(up / TOES_LET_GO)) * (1 - self.free) * np.maximum(self.pitch, 0)
        """How far the toes are bent back."""

        around = controls.angle(limb.part, "around")
        offset = np.column_stack([limb.outward * outward, up, forward]) * anatomy.leg_length
        self.heading = about(Y, heading + around + controls.angle(limb.part, "yaw"))
        stood = rotate(about(Y, around), home + rotate(about(Y, heading), offset))
        self.place = stood + rotate(self.heading, self._roll())

    def _home(self) -> tuple[Path, Track, Track]:
        """Follows `under`: each step lands where the foot would stand beneath the body.

        Gives the place, the heading, and the lift of a foot that must hurry to keep up.
        """
        posing, limb = self.posing, self.limb
        under = posing.controls.amount(limb.part, "under")
        if not under.any():
            return limb.home, under, under
        girdle = posing.anatomy.girdles[limb.girdle]
        heading = posing.controls.angle("body", "yaw")
        if len(posing.anatomy.girdles) > 1:
            heading += posing.controls.angle("spine", "yaw") / (2 if limb.girdle == "chest" else -2)
        beneath = posing.carried(posing.anatomy.joint[limb.girdle], girdle)
        offset = np.tile(limb.home - girdle, (posing.frames, 1))
        if len(limb.joints) == 4 and (flat := posing.controls.amount(limb.part, "flat")).any():
            offset[:, 2] += flat * (self._folded(beneath[:, 1]) - offset[:, 2])
        beneath = beneath + rotate(about(Y, heading), offset)
        moved = np.column_stack([(beneath - limb.home) * LEVEL, heading])
        stood = under[:, None] * (
            moved[1:].mean(axis=0) if posing.loop else _stepwise(moved, self.planted)
        )
        # A long body on short legs turns further in one step than they can reach.
        behind = (moved - stood)[:, :3] * posing.controls.angle("body", "yaw").any()
        over = np.maximum(length(behind) / posing.anatomy.leg_length - LONGEST_REACH, 0)
        lift = SCUFF_ROOM * np.tanh(over / ROOM) + ROOM / 2 * ~self.planted * behind.any()
        caught_up = (
            np.maximum(over - ROOM, 0)[:, None] * posing.anatomy.leg_length * direction(behind)
        )
        return limb.home + stood[:, :3] + caught_up, stood[:, 3], lift

    def _folded(self, height: Track) -> Track:
        """How far ahead of its top, at this height, the paw of a folded leg lies."""
        anatomy, joints = self.posing.anatomy, self.limb.joints
        upper, lower, pastern = length(np.diff(anatomy.rest[list(joints)], axis=0)[:, 1:])
        thickness, resting = anatomy.thickness[joints[1]], anatomy.thickness[joints[2]]
        if self.limb.girdle == "hips":
            # The thigh points forwards, and the shin goes back from the knee to the ground.
            middle = np.minimum(
                np.maximum(height, thickness) + KNEE_UP * upper, resting + STEEPEST_SHIN * lower
            )
            sense = 1
        else:
            # The elbow is on the ground, behind the shoulder.
            middle = np.maximum(thickness, height - upper)
            sense = -1
        first, second = (
            np.sqrt(np.maximum(bone**2 - drop**2, 0))
            for bone, drop in ((upper, height - middle), (lower, middle - resting))
        )
        ahead: Track = sense * (first - second) + pastern
        return ahead

    def _roll(self) -> Path:
        """How a pitched foot's joint moves, on its toes or as its sole rolls without slipping."""
        anatomy, limb = self.posing.anatomy, self.limb
        ankle = limb.joints[-1]
        if not self.pitch.any():
            return np.zeros(3)
        sole = anatomy.flesh.outline(anatomy.moved_by[ankle]) - anatomy.rest[ankle]
        heights = -(_ROLLED_UP @ sole.T).min(axis=1)
        # A wheel advances by its radius for each radian.
        advances = (np.cumsum(heights) - heights / 2) * (ROLL_ANGLES[1] - ROLL_ANGLES[0])
        rolled = self.pitch if limb.toes is None else np.minimum(self.pitch, 0)
        level = len(ROLL_ANGLES) // 2
        up, forward = (np.interp(rolled, ROLL_ANGLES, t - t[level]) for t in (heights, advances))
        moved = np.column_stack([np.zeros_like(up), up, forward])
        if limb.toes is not None:
            arch = anatomy.rest[ankle] - anatomy.rest[limb.toes]
            moved += rotate(about(X, self.pitch - rolled), arch) - arch
        return moved


def spans(chosen: Bool[Array, " frames"]) -> Int[Array, "spans 2"]:
    """The first and last frame of each run of chosen frames."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    firsts_and_lasts: Array = edges.reshape(-1, 2) - [0, 1]
    return firsts_and_lasts


def _stepwise(values: Array, planted: Bool[Array, " frames"]) -> Array:
    """Holds one value through each stance, and eases to the next in between."""
    stances = spans(planted)
    if not len(stances):
        return values
    # The first and last stances are those of the postures at the clip's ends.
    chosen = stances.sum(axis=1) // 2
    chosen[stances[:, 1] == len(values) - 1] = -1
    chosen[stances[:, 0] == 0] = 0
    swings = stances.ravel()[1:-1].reshape(-1, 2)
    # A foot is off the ground before it sets off.
    spare = np.minimum(np.diff(swings)[:, 0] / 5, 1)
    gone = np.arange(len(values))[:, None] - swings[:, 0] - spare
    shares = ease(gone / (np.diff(swings)[:, 0] - 2 * spare))
    stepped: Array = values[chosen[0]] + shares @ np.diff(values[chosen], axis=0)
    return stepped
