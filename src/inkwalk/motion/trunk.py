"""The trunk: at the height that the action asks for, where legs can carry it, above the ground."""

from collections.abc import Sequence

import numpy as np

from inkwalk.motion.arms import Arm
from inkwalk.motion.legs import Leg
from inkwalk.motion.notation import Track
from inkwalk.motion.posing import Posing
from inkwalk.motion.turns import LEVEL, Path, X, Y, Z, about, length, rotate, yaw_of

STEEPEST_BACK = np.radians(58)
"""A short, long-legged animal sits perched on its hind legs rather than lean further."""

DEEPEST = 0.012
"""In leg lengths. From deeper in the ground, it rises even beyond the reach of planted feet."""

ROUNDS = 3
"""Height, tilt and clearance depend on one another, but weakly."""


class Trunk:
    """Starts as the action asks. With two girdles, it tilts to bring each to its height."""

    def __init__(self, posing: Posing) -> None:
        self.posing = posing
        anatomy, controls = posing.anatomy, posing.controls
        self.flesh = anatomy.trunk
        self._bend()
        self.rises = {girdle: np.zeros(posing.frames) for girdle in anatomy.girdles}
        """How far each girdle is above its rest height, in metres."""
        middle = np.mean(list(anatomy.girdles.values()), axis=0) * LEVEL
        shift = np.column_stack([controls.amount("body", axis) for axis in "xz"])
        self._middle = rotate(self._heading, middle) + anatomy.leg_length * shift @ [X, Z]
        self._place()
        wanted = {girdle: controls.amount(girdle, "y") for girdle in self.rises}
        for _ in range(ROUNDS if min(y.min() for y in wanted.values()) < -0.2 else 1):
            for girdle, y in wanted.items():
                # Downwards, `y` is a share of the way to the ground.
                room = posing.lowest(self.flesh[girdle]) - self.rises[girdle]
                self.rises[girdle] = y * np.where(y > 0, anatomy.spring, room)
                self.rises[girdle] += controls.amount(girdle, "rise") * anatomy.leg_length
            self._place()

    def sink(self, legs: Sequence[Leg], arms: Sequence[Arm]) -> None:
        """Lowers each girdle until planted feet and reaching hands get to the ground."""
        needs = {
            girdle: np.max([self._shortfall(legs, girdle), *(a.shortfall() for a in arms)], axis=0)
            for girdle in self.rises
        }
        if max(need.max() for need in needs.values()) > 0:
            for girdle, need in needs.items():
                room = np.maximum(self.posing.lowest(self.flesh[girdle]), 0)
                self.rises[girdle] -= np.minimum(self.posing.soften(need), room)
            self._place()

    def rise_clear(self, legs: Sequence[Leg]) -> bool:
        """Lifts each girdle, as far as planted feet allow, off whatever is folded beneath it."""
        posing, anatomy = self.posing, self.posing.anatomy
        depths = {}
        for girdle, own in self.flesh.items():
            limbs = [leg.limb for leg in legs if leg.limb.girdle == girdle]
            folded = [j for limb in limbs for j in (limb.blade, *limb.joints[:2]) if j is not None]
            folded += anatomy.tail[:1] if girdle == "hips" else ()
            crowded = [leg.crowding() for leg in legs if leg.limb.girdle == girdle]
            depths[girdle] = np.max([posing.depth(own + anatomy.riding(folded)), *crowded], axis=0)
            for leg in (leg for leg in legs if leg.limb.girdle == girdle and leg.is_ever_free):
                trapped = np.maximum(
                    posing.depth(leg.sole, leg.foot.room / 2), posing.depth(leg.sole + leg.heel)
                )
                depths[girdle] = np.maximum(depths[girdle], trapped * (leg.foot.free > 0))
        head = posing.depth(anatomy.skull + anatomy.riding(anatomy.neck))
        front = list(depths)[-1]
        depths[front] = np.maximum(depths[front], head)
        if not any(depth.any() for depth in depths.values()):
            return False
        for girdle, depth in depths.items():
            slack = np.maximum(-self._shortfall(legs, girdle), 0)
            forced = posing.soften(depth - DEEPEST * anatomy.leg_length)
            self.rises[girdle] += np.minimum(posing.soften(depth), np.maximum(slack, forced))
        self._place()
        return True

    def _shortfall(self, legs: Sequence[Leg], girdle: str) -> Track:
        most: Track = np.max([leg.shortfall() for leg in legs if leg.limb.girdle == girdle], axis=0)
        return most

    def _bend(self) -> None:
        """Curves the back, and finds the turn that then lays it level and straight ahead."""
        posing, anatomy = self.posing, self.posing.anatomy
        bend = posing.turn("spine", 1 / len(anatomy.back))
        for joint in anatomy.back:
            posing.set_local(joint, bend)
        self._level = posing.turn("hips")
        posing.set_local(0, self._level)
        if "chest" in anatomy.girdles:
            chord = self._girdle("chest") - self._girdle("hips")
            askew = yaw_of(chord) - yaw_of(anatomy.girdles["chest"] - anatomy.girdles["hips"])
            self._length = length(chord)
            slope = np.arcsin(chord[:, 1] / self._length)
            self._level = about(X, slope) @ about(Y, -askew) @ self._level
        self._level = about(Z, posing.controls.angle("body", "roll")) @ self._level
        self._heading = about(Y, posing.controls.angle("body", "yaw"))

    def _place(self) -> None:
        posing, anatomy = self.posing, self.posing.anatomy
        controls, girdles = posing.controls, anatomy.girdles
        pitch = controls.angle("body", "pitch")
        hips = self._middle.copy()
        if "chest" in girdles:
            slope = self._slope()
            half = self._length[:, None] / 2 * Z
            # A flip turns about the middle of the back; rearing turns about the hips.
            hips += np.outer(self._length / 2 * np.sin(slope), Y)
            hips -= rotate(self._heading @ about(X, pitch - slope), half)
            pitch = pitch - slope - controls.amount("body", "upright") * (np.pi / 2 - slope)
        hips[:, 1] += girdles["hips"][1] + self.rises["hips"]
        turned = self._heading @ about(X, pitch) @ self._level
        posing.set_local(0, turned)
        posing.set_root(hips - rotate(turned, girdles["hips"] - anatomy.rest[0]))

    def _slope(self) -> Track:
        """Of the back. Where that would be too steep, the lower end gives back some of its drop."""
        girdles, rises = self.posing.anatomy.girdles, self.rises
        steepest = np.sin(STEEPEST_BACK) * self._length
        climb = girdles["chest"][1] - girdles["hips"][1] + rises["chest"] - rises["hips"]
        rises["hips"] = rises["hips"] + np.clip(climb - steepest, 0, np.maximum(-rises["hips"], 0))
        rises["chest"] = rises["chest"] + np.clip(
            -climb - steepest, 0, np.maximum(-rises["chest"], 0)
        )
        slope: Track = np.arcsin(np.clip(climb, -steepest, steepest) / self._length)
        return slope

    def _girdle(self, name: str) -> Path:
        anatomy = self.posing.anatomy
        return self.posing.carried(anatomy.joint[name], anatomy.girdles[name])
