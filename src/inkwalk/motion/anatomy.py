"""What baking needs to know about one body: its limbs, its size and where it holds things."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.motion import roles
from inkwalk.motion.flesh import Flesh, Points
from inkwalk.motion.turns import LEVEL, X, Y, about, cross, direction, length
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import SIDES, Skeleton
from inkwalk.schema import BodyKind, Grip

BALL_RADIUS = 0.035
"""In metres: the height of the grip when it takes a toy from the ground."""

BITE = 22
"""In degrees: how far a jaw is open around a toy."""

LIPS = 0.12
"""The front share of a muzzle, in which a toy is taken."""

HOVERING = 0.05
"""In leg lengths. A sole that is modelled up to this far above the ground is put down on it."""

SPRING = 0.85
"""However short its legs, a figure leaps as if they were this share of the rest of it."""


@dataclass(frozen=True)
class Limb:
    part: str
    """Its name in actions."""
    joints: tuple[int, ...]
    outward: float
    girdle: str
    """The part of the trunk that it hangs from: `hips` or `chest`."""
    blade: int | None
    toes: int | None
    home: Vector
    """Where its last joint is when the figure stands."""


class Anatomy:
    """The skeleton's root is `hips`, and it has every joint in `roles.required`."""

    def __init__(self, skeleton: Skeleton, body: BodyKind, mesh: Mesh) -> None:
        self.skeleton, self.body = skeleton, body
        self.rest = skeleton.rest_positions.astype(np.float64)
        known = roles.ancestry(body)
        self.joint = {name: index for index, name in enumerate(skeleton.names) if name in known}
        self.below: list[list[int]] = [[] for _ in skeleton.names]
        """Each joint's descendants."""
        self._riders = [[index] for index in range(len(self.rest))]
        for index in range(len(self.rest) - 1, 0, -1):
            parent = skeleton.parents[index]
            self.below[parent] += [index, *self.below[index]]
            if skeleton.names[index] not in known:
                self._riders[parent] += self._riders[index]
        self.moved_by = [np.array([joint, *below]) for joint, below in enumerate(self.below)]
        self._tips: dict[int, Vector] = {}

        self.back, self.neck = self._present(roles.BACK[body]), self._present(roles.NECK)
        self.tail = self._present(roles.TAIL)
        self.ears = {side: ear for side in SIDES if (ear := self._present(roles.EARS[side]))}
        lower, upper = map(self._pair, roles.LIMBS[body], ("hips", "chest"))
        self.legs, self.arms = (lower + upper, []) if body == "quadruped" else (lower, upper)
        shins = [(leg.joints[1], leg.joints[2]) for leg in self.legs if body == "quadruped"]
        self.flesh = Flesh(skeleton, mesh, shins)
        for leg in self.legs:
            sole = self.flesh.of(self.moved_by[leg.joints[-1]])[:, 1].min()
            leg.home[1] -= np.clip(sole, 0, HOVERING * self.rest[leg.joints[0], 1])
        self.skull = self.riding(self._present(("head", "jaw")))
        self.girdles: dict[str, Vector] = {
            pair[0].girdle: self.rest[[limb.joints[0] for limb in pair]].mean(axis=0)
            for pair in (lower, upper)
            if pair is not self.arms
        }
        """Between the tops of the legs that carry each end of the trunk."""
        places = list(self.girdles.values())
        self.leg_length = float(np.mean(places, axis=0)[1])
        """Measured to the ground. Actions give distances in this unit."""
        back = places[-1] - places[0] if body == "quadruped" else self.tip(self.neck[0]) - places[0]
        self.spring = max(self.leg_length, SPRING * float(length(back)))
        self.trunk = self._trunk()
        """What meets the ground when each girdle comes down."""
        self.mouth = self._mouth()
        self.thickness = {joint: self._thickness(joint) for joint in self.joint.values()}
        """The radius of the flesh around each bone."""

    def riding(self, joints: Iterable[int]) -> tuple[int, ...]:
        """These joints, and those without a role that carry flesh along with them."""
        carriers = self.flesh.carriers
        return tuple(r for j in joints for r in self._riders[j] if r == j or r in carriers)

    def tip(self, joint: int) -> Vector:
        """The far end of what a joint and its descendants carry, at rest."""
        if joint not in self._tips:
            offsets = self.flesh.of(self.moved_by[joint]) - self.rest[joint]
            along = direction(offsets.mean(axis=0))
            self._tips[joint] = self.rest[joint] + along * (offsets @ along).max()
        return self._tips[joint]

    @property
    def grip(self) -> Grip:
        """In the mouth, or in the right hand."""
        joint = self.arms[-1].joints[-1] if self.arms else self.joint["head"]
        x, y, z = (
            (self.fingers(self.arms[-1]) if self.arms else self.opened(self.mouth, BITE / 2))
            .round(4)
            .tolist()
        )
        return Grip(joint=self.skeleton.names[joint], position=(x, y, z))

    def opened(self, points: Points, degrees: float) -> Points:
        """Where a jaw, if there is one, takes these points as it opens."""
        if "jaw" not in self.joint:
            return points
        hinge = self.rest[self.joint["jaw"]]
        return np.asarray(hinge + (points - hinge) @ about(X, np.radians(degrees)).T)

    def fingers(self, arm: Limb) -> Vector:
        """Near enough to the fingertips that they stay above the ground around a ball."""
        wrist = self.rest[arm.joints[-1]]
        hand = self.tip(arm.joints[-1]) - wrist
        # One hand may be modelled with something in it.
        size = min(length(self.tip(a.joints[-1]) - self.rest[a.joints[-1]]) for a in self.arms)
        held: Vector = wrist + direction(hand) * max(size - 0.8 * BALL_RADIUS, size / 2)
        return held

    def _trunk(self) -> dict[str, tuple[int, ...]]:
        if len(self.girdles) == 1:
            return {"hips": self.riding([0, *self.back])}
        middle = (self.girdles["hips"][2] + self.girdles["chest"][2]) / 2
        loins = [j for j in self.back[:-1] if self.flesh.of([j])[:, 2].mean() < middle]
        ribs = [joint for joint in self.back if joint not in loins]
        return {"hips": self.riding([0, *loins]), "chest": self.riding(ribs)}

    def _thickness(self, joint: int) -> float:
        offsets = self.flesh.of(self.riding([joint])) - self.rest[joint]
        beyond = [other for other in self.below[joint] if other in self.joint.values()]
        end = self.rest[min(beyond)] if beyond else self.tip(joint)
        return float(np.quantile(length(cross(offsets, direction(end - self.rest[joint]))), 0.8))

    def _mouth(self) -> Vector:
        head = self.flesh.of(self.skull)
        jaw = self.flesh.of(self.riding(self._present(["jaw"]) or self.skull[:1]))
        # A jaw that carries nothing says nothing about where the mouth is.
        flesh = jaw if len(jaw) > len(self.skull) else head
        lips = flesh[flesh[:, 2] >= flesh[:, 2].max() - LIPS * np.ptp(head[:, 2])]
        height = np.quantile(lips[:, 1], 0.8 if len(flesh) < len(head) else 0.2)
        mouth: Vector = lips.mean(axis=0) * LEVEL + height * Y
        return mouth

    def _present(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(self.joint[name] for name in names if name in self.joint)

    def _pair(self, part: str, girdle: str) -> list[Limb]:
        limbs = []
        for side in SIDES:
            joints = self._present(roles.LIMBS[self.body][part][side])
            blade, toes = (
                self.joint.get(table.get(part, "").format(side))
                for table in (roles.BLADES, roles.TOES)
            )
            outward, home = roles.OUTWARD[side], self.rest[joints[-1]].copy()
            if part == "foot":
                # People are often modelled astride, and do not stand so.
                top = self.rest[joints[0]]
                home[0] -= outward * max(outward * (home[0] - top[0]) - 0.03 * top[1], 0)
            limbs.append(Limb(f"{side}_{part}", joints, outward, girdle, blade, toes, home))
        return limbs
