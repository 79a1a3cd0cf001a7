"""Legs: the joint angles that put a foot on its place, or hold it free beside the body."""

import numpy as np

from inkwalk.motion.anatomy import Limb
from inkwalk.motion.feet import ROOM, Foot
from inkwalk.motion.hinge import Hinge
from inkwalk.motion.notation import Track
from inkwalk.motion.pastern import Pastern
from inkwalk.motion.posing import Posing
from inkwalk.motion.turns import (
    Path,
    Rotations,
    X,
    Y,
    Z,
    about,
    length,
    part_way,
    pitch_of,
    rotate,
)

BLADE_SHARE = 0.5
"""A shoulder blade swings with its leg, by this share of the angle."""
BLADE_SLIDE = 0.09
"""In leg lengths: the furthest that it moves the shoulder."""

ROUNDS = 2
NEGLIGIBLE = 0.003
"""In leg lengths: a depth that is not worth solving the leg again for."""

ASTRAY = 0.01
"""In leg lengths: a planted foot that is further from its place would be seen to slide."""

FAR = 1e3
"""In metres: the slack of a leg that is not planted."""


class Leg:
    """One leg through one action. The trunk is roughly in place already."""

    def __init__(self, posing: Posing, limb: Limb) -> None:
        self.posing, self.limb, self.foot = posing, limb, Foot(posing, limb)
        anatomy = posing.anatomy
        self.rest = anatomy.rest[list(limb.joints)]
        upper, lower = np.diff(self.rest[:3], axis=0)
        self.hinge = Hinge(upper, lower, 1 if limb.girdle == "hips" else -1)
        self.girdle = anatomy.joint[limb.girdle]
        self.sole = anatomy.riding([limb.joints[-1], *([limb.toes] if limb.toes else [])])
        self.heel = anatomy.riding(limb.joints[2:-1])
        self.lifted, self.propped = np.zeros((2, posing.frames))
        """What keeps the sole out of the ground, in metres, and the hock or wrist, in radians."""
        self.is_ever_free = bool(self.foot.free.any())
        self.held = rotate(
            about(X, -self._angle("swing")) @ about(Z, limb.outward * self._angle("spread")),
            (limb.home - self.rest[0]) * (1 - self._amount("tuck"))[:, None],
        )
        """From the top of the leg to a free foot, in the girdle's space."""
        self.frame = self.foot.heading
        """Whose Y and Z the leg bends in."""
        if self.is_ever_free:
            self.frame = part_way(self.frame, posing.rotation(self.girdle), self.foot.free)
        splay = about(Y, limb.outward * self._angle("splay"))
        self.hinge_axis = rotate(self.frame, splay[..., 0])
        self.pastern = Pastern(posing, limb, self.foot.free) if len(self.rest) == 4 else None
        self._slide_blade()

    def shortfall(self) -> Track:
        """How far the body must sink for this foot to stay planted."""
        return np.where(self.foot.planted, self.hinge.shortfall(self._span()[0]), -FAR)

    def crowding(self) -> Track:
        """How far it must rise for that, where a thigh is much shorter than its shin."""
        grounded = self.foot.planted | (self.lifted > 0)
        return np.where(grounded, self.hinge.crowding(self._span()[0]), 0)

    def make_up(self) -> None:
        """Where the trunk can do no more for a planted foot, the leg's top slides in its flesh."""
        posing, (top, *_, ankle) = self.posing, self.limb.joints
        miss = self._whole() - (posing.position(ankle) - posing.position(top))
        astray = self.foot.planted & (length(miss) > ASTRAY * posing.anatomy.leg_length)
        if astray.any():
            steps = posing.soften(astray.astype(float))[:, None] * miss
            posing.shift(top, np.vecmat(steps, posing.above(top)))

    def pose(self) -> None:
        posing, foot = self.posing, self.foot
        self.lifted[:], self.propped[:] = 0, 0
        for _ in range(ROUNDS):
            self._bend()
            sole = posing.depth(self.sole, foot.room)
            heel = posing.depth(self.heel) if self.heel else np.zeros_like(sole)
            if max(sole.max(), heel.max()) < NEGLIGIBLE * posing.anatomy.leg_length:
                return
            self.lifted += np.maximum(sole, heel * np.minimum(foot.room / ROOM, 1))
            if self.heel:
                self.propped += posing.soften(heel) / length(self.rest[3] - self.rest[2])
        self._bend()

    def _bend(self) -> None:
        foot = self.foot
        span, pastern, carried = self._span()
        bones = self.hinge.solve(span, self.hinge_axis)
        if not pastern:
            carried = pitch_of(np.vecmat(rotate(bones[1], self.hinge.lower), self.frame))
            carried = np.unwrap(carried) - pitch_of(self.hinge.lower)
        sole = self.frame @ about(X, foot.pitch + foot.free * carried)
        self.posing.orient(self.limb.joints, [*bones, *pastern, sole])
        bent = self._angle("curl") - foot.toes_flat
        if self.limb.toes is not None:
            self.posing.set_local(self.limb.toes, about(X, bent))

    def _whole(self) -> Path:
        """From the top of the leg to the foot."""
        posing = self.posing
        top = posing.position(self.limb.joints[0])
        whole = self.foot.place - top
        if self.is_ever_free:
            # From the air, a leg stretches for the ground gradually however far off that is.
            longest = length(self.rest[-1] - self.rest[0])
            spare = np.maximum(1 - longest / length(whole), 0) * np.minimum(8 * self.foot.free, 1)
            whole *= 1 - spare[:, None]
            held = rotate(posing.rotation(self.girdle), self.held)
            if (to_neck := self._amount("neck")).any():
                held += to_neck[:, None] * (self._beside_neck() - top - held)
            whole += self.foot.free[:, None] * (held - whole)
        whole[:, 1] += self.lifted
        return np.asarray(whole)

    def _span(self) -> tuple[Path, list[Rotations], Track]:
        """From the top of the leg to the end of its hinge, and any bone below with its pitch."""
        whole = self._whole()
        if self.pastern is None:
            return whole, [], np.zeros(len(whole))
        turned, pitch = self.pastern.posed(np.vecmat(whole, self.frame), self.propped)
        pastern = self.frame @ turned
        return whole - rotate(pastern, self.pastern.bone), [pastern], pitch

    def _slide_blade(self) -> None:
        posing, blade = self.posing, self.limb.blade
        if blade is None:
            return
        own = np.vecmat(self._whole(), posing.rotation(self.girdle))
        swung = own[:, 2] - (self.limb.home - self.rest[0])[2]
        size = max(float(length(self.rest[0] - posing.anatomy.rest[blade])), 1e-6)
        most = min(BLADE_SLIDE * posing.anatomy.leg_length / size, 0.45)
        wanted = -BLADE_SHARE * swung / posing.anatomy.leg_length
        posing.set_local(blade, about(X, most * np.tanh(wanted / most)))

    def _beside_neck(self) -> Path:
        anatomy = self.posing.anatomy
        neck = anatomy.neck[0]
        side = self.limb.outward * 1.3 * anatomy.thickness[neck] * X
        return self.posing.carried(neck, anatomy.rest[neck] + side)

    def _amount(self, verb: str) -> Track:
        return self.posing.controls.amount(self.limb.part, verb)

    def _angle(self, verb: str) -> Track:
        return self.posing.controls.angle(self.limb.part, verb)
