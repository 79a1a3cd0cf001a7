"""Arms: they swing by angles, and reach for the ground or a knee."""

import numpy as np

from inkwalk.motion.anatomy import Anatomy, Limb
from inkwalk.motion.hinge import Hinge
from inkwalk.motion.notation import Track
from inkwalk.motion.posing import Path, Posing, X, Y, Z, about, between, length, rotate

HANG_RANGE = np.radians([6, 40])
"""How far from the body a resting arm hangs: never glued to it, never held out like a wing."""

RELAXED_ELBOW = np.radians(14)

KNEE_THICKNESS = 0.09
"""In leg lengths: how far above the joint a wrist rests."""


class Arm:
    """One arm through one action. Its angles count from hanging, whatever the rest pose."""

    def __init__(self, posing: Posing, limb: Limb) -> None:
        self.posing, self.limb = posing, limb
        anatomy = posing.anatomy
        self.rest = anatomy.rest[list(limb.joints)]
        upper, lower = np.diff(self.rest, axis=0)
        self.hinge = Hinge(-Y * length(upper), -Y * length(lower), bend=-1)
        self.straighten = [between(upper, -Y), between(lower, -Y)]
        self.hang = _hang(anatomy, limb, self.hinge.reach)
        outward, up, forward = (posing.controls.amount(limb.part, axis) for axis in "xyz")
        hand_length = length(anatomy.flesh[limb.joints[-1]] - self.rest[-1]).max()
        self.spot = np.column_stack([limb.outward * outward, up, forward]) * anatomy.leg_length
        self.spot += [self.rest[0, 0], hand_length, 0]
        self.to_spot = posing.controls.amount(limb.part, "reach")

    def shortfall(self) -> Track:
        """How far the body must sink for the hand to get where it is reaching."""
        span = self.spot - self.posing.position(self.limb.joints[0])
        shortfall = self.hinge.shortfall(span)[self.to_spot.argmax()]
        gradually: Track = max(float(shortfall), 0.0) * self.to_spot
        return gradually

    def pose(self) -> None:
        """The legs come first, since a hand may rest on a knee."""
        posing, limb = self.posing, self.limb
        swing, spread, twist, elbow, wrist = (
            posing.controls.angle(limb.part, verb)
            for verb in ("swing", "spread", "twist", "elbow", "wrist")
        )
        upper = (
            posing.rotation(posing.anatomy.joint["chest"])
            @ about(X, -swing)
            @ about(Z, limb.outward * (self.hang + spread))
            @ about(Y, limb.outward * twist)
        )
        forearm = rotate(about(X, -RELAXED_ELBOW - elbow), self.hinge.lower)
        span = rotate(upper, self.hinge.upper + forearm)
        shoulder = posing.position(limb.joints[0])
        to_knee = posing.controls.amount(limb.part, "knee")
        for weight, target in ((self.to_spot, self.spot), (to_knee, self._knee())):
            span += weight[:, None] * (target - shoulder - span)
        upper, lower = self.hinge.solve(span, rotate(upper, X))
        hand = lower @ about(X, -wrist)
        first, second = self.straighten
        posing.orient(limb.joints, [upper @ first, lower @ second, hand @ second])

    def _knee(self) -> Path:
        anatomy = self.posing.anatomy
        leg = next(leg for leg in anatomy.legs if leg.outward == self.limb.outward)
        above: Path = self.posing.position(leg.joints[1]) + Y * KNEE_THICKNESS * anatomy.leg_length
        return above


def _hang(anatomy: Anatomy, limb: Limb, reach: float) -> float:
    """The least angle from upright at which the forearm clears the belly, hips and skirt."""
    shoulder, elbow, wrist = anatomy.rest[list(limb.joints)]
    beside = [anatomy.joint["hips"], anatomy.joint["spine"], *anatomy.girdles["hips"]]
    body = np.vstack([anatomy.flesh[joint] for joint in beside])
    from_bone = np.cross(anatomy.flesh[limb.joints[1]] - elbow, wrist - elbow)
    thickness = np.median(length(from_bone)) / length(wrist - elbow)
    out = limb.outward * (body[:, 0] - shoulder[0]) + thickness
    down = shoulder[1] - body[:, 1]
    passed = (down > reach / 2) & (np.hypot(out, down) < 1.2 * reach)
    return float(np.arctan2(out, down)[passed].max(initial=0).clip(*HANG_RANGE))
