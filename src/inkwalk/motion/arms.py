"""Arms: they swing by angles, and reach for places on the body or the ground."""

from collections.abc import Callable

import numpy as np

from inkwalk.motion.anatomy import BALL_RADIUS, Anatomy, Limb
from inkwalk.motion.hinge import Hinge
from inkwalk.motion.notation import Track
from inkwalk.motion.posing import Posing
from inkwalk.motion.turns import Path, X, Y, Z, about, between, length, part_way, rotate

HANG_RANGE = np.radians([6, 40])
"""How far from the body a resting arm hangs: never glued to it, never held out like a wing."""

RELAXED_ELBOW = np.radians(14)

KNEE_THICKNESS = 0.09
"""In leg lengths: how far above the joint a wrist rests."""

TOY_AHEAD = 0.4
"""In leg lengths: where a toy is picked up."""

ROUNDS = 6
"""Fingers are brought to a place by moving the wrist, which turns the hand a little."""


class Arm:
    """One arm through one action. Its angles count from hanging, whatever the rest pose."""

    def __init__(self, posing: Posing, limb: Limb) -> None:
        self.posing, self.limb = posing, limb
        anatomy = posing.anatomy
        self.rest = anatomy.rest[list(limb.joints)]
        upper, lower = np.diff(self.rest, axis=0)
        self.hinge = Hinge(-Y * length(upper), -Y * length(lower), bend=-1)
        self.straighten = between(np.array([upper, lower]), -Y)
        self.hang = hang(anatomy, limb)
        self.wrist = (
            about(Y, limb.outward * self._angle("palm"))
            @ about(X, -self._angle("wrist"))
            @ about(Z, limb.outward * self._angle("cock"))
            @ self.straighten[1]
        )
        self.hand = anatomy.fingers(limb) - self.rest[-1]
        if (shrug := self._amount("shrug")).any():
            posing.shift(limb.joints[0], np.outer(shrug * self.hinge.reach, Y))

    def shortfall(self) -> Track:
        """How far the body must sink for the hand to get to the ground."""
        weight = self._amount("reach")
        span = self._toy() - self.posing.position(self.limb.joints[0])
        # Counting on less than the whole hand leaves the elbow a little bent.
        span *= 1 - 0.8 * length(self.hand) / length(span)[:, None]
        gradually: Track = max(self.hinge.shortfall(span)[weight.argmax()], 0.0) * weight
        return gradually

    def pose(self) -> None:
        """The legs and head come first, since a hand may rest on them."""
        posing, limb = self.posing, self.limb
        upper = (
            posing.above(limb.joints[0])
            @ about(X, -self._angle("swing"))
            @ about(Z, limb.outward * (self.hang + self._angle("spread")))
            @ about(Y, limb.outward * self._angle("twist"))
        )
        forearm = rotate(about(X, -RELAXED_ELBOW - self._angle("elbow")), self.hinge.lower)
        wrist = posing.position(limb.joints[0]) + rotate(upper, self.hinge.upper + forearm)
        axis = rotate(upper, X)
        wrist = self._towards(wrist, {"to": self._before_chest, "knee": self._knee})
        self._bend(wrist, axis)
        touched = {"reach": self._toy, "mouth": self._mouth, "temple": self._temple}
        aimed = wrist
        for _ in range(ROUNDS if any(self._amount(verb).any() for verb in touched) else 0):
            hand = rotate(posing.rotation(limb.joints[-1]), self.hand)
            aimed = aimed + 0.75 * (self._towards(wrist + hand, touched) - hand - aimed)
            self._bend(aimed, axis)
        for _ in range(ROUNDS):
            if not (depth := posing.depth(posing.anatomy.riding(limb.joints[1:]))).any():
                break
            aimed = aimed + np.outer(posing.soften(depth), Y)
            self._bend(aimed, axis)

    def _bend(self, wrist: Path, axis: Path) -> None:
        posing, limb = self.posing, self.limb
        upper, lower = self.hinge.solve(wrist - posing.position(limb.joints[0]), axis)
        first, second = self.straighten
        hand = lower @ self.wrist
        if (reach := self._amount("reach")).any():
            # Fingertips first, so that the side of the hand does not meet the ground.
            hand = part_way(hand, between(rotate(hand, self.hand), -Y) @ hand, 0.8 * reach)
        posing.orient(limb.joints, [upper @ first, lower @ second, hand])

    def _towards(self, start: Path, places: dict[str, Callable[[], Path]]) -> Path:
        moved = start.copy()
        for verb, place in places.items():
            if (weight := self._amount(verb)).any():
                moved += weight[:, None] * (place() - start)
        return moved

    def _toy(self) -> Path:
        anatomy = self.posing.anatomy
        across = (anatomy.rest[0, 0] + self.rest[0, 0]) / 2
        return np.array([across, BALL_RADIUS, anatomy.rest[0, 2] + TOY_AHEAD * anatomy.leg_length])

    def _before_chest(self) -> Path:
        """`in` is a share of the way to where the hands meet; `up` and `ahead` are arm lengths."""
        anatomy, limb = self.posing.anatomy, self.limb
        meeting = anatomy.rest[0, 0] + limb.outward * anatomy.thickness[limb.joints[-1]]
        sizes = [meeting - self.rest[0, 0], self.hinge.reach, self.hinge.reach]
        offset = np.column_stack([self._amount(verb) for verb in ("in", "up", "ahead")]) * sizes
        return self.posing.carried(anatomy.back[-1], self.rest[0] + offset)

    def _knee(self) -> Path:
        anatomy = self.posing.anatomy
        leg = next(leg for leg in anatomy.legs if leg.outward == self.limb.outward)
        above: Path = self.posing.position(leg.joints[1]) + Y * KNEE_THICKNESS * anatomy.leg_length
        return above

    def _mouth(self) -> Path:
        anatomy = self.posing.anatomy
        return self.posing.carried(
            anatomy.joint["head"], anatomy.mouth + (Z - Y) * length(self.hand) / 3
        )

    def _temple(self) -> Path:
        anatomy = self.posing.anatomy
        head = anatomy.flesh.outline(anatomy.skull)
        outermost = head[(head @ [self.limb.outward, 0.7, 0]).argmax()]
        return self.posing.carried(anatomy.joint["head"], outermost)

    def _amount(self, verb: str) -> Track:
        return self.posing.controls.amount(self.limb.part, verb)

    def _angle(self, verb: str) -> Track:
        return self.posing.controls.angle(self.limb.part, verb)


def hang(anatomy: Anatomy, limb: Limb) -> float:
    """The least angle from upright at which the forearm clears the belly, hips and skirt."""
    shoulder, elbow, wrist = anatomy.rest[list(limb.joints)]
    reach = length(elbow - shoulder) + length(wrist - elbow)
    beside = [0, anatomy.joint["spine"], *(leg.joints[0] for leg in anatomy.legs)]
    body = anatomy.flesh.outline(anatomy.riding(beside))
    out = limb.outward * (body[:, 0] - shoulder[0]) + anatomy.thickness[limb.joints[1]]
    down = shoulder[1] - body[:, 1]
    passed = (down > reach / 2) & (np.hypot(out, down) < 1.2 * reach)
    return float(np.arctan2(out, down)[passed].max(initial=0).clip(*HANG_RANGE))
