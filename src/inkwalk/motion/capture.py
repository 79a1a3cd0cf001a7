"""A recorded motion, told in our joints: where its figure heads, and when its feet are down."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inkwalk.motion.anatomy import Anatomy, Limb
from inkwalk.motion.contacts import Contacts, Feet, find_contacts
from inkwalk.motion.notation import Track
from inkwalk.motion.turns import LEVEL, Path, Rotations, X, Y, about, cross, length, rotate, yaw_of
from inkwalk.rig.clip import Bones, move_points
from inkwalk.splats import unit

ROLLED = np.radians(10)
"""A foot that is tipped this far stands on its toes alone."""


@dataclass(frozen=True)
class Capture:
    """In the file's own units. At rest the figure stands on y = 0 and faces +Z."""

    anatomy: Anatomy
    bones: Bones
    fps: float
    loop: bool

    def position(self, joint: int) -> Path:
        return move_points(self.bones[:, joint], self.anatomy.rest[joint])

    def rotation(self, joint: int) -> Rotations:
        """Without any scale."""
        turned = self.bones[:, joint, :, :3]
        return np.asarray(turned / length(turned[:, 0])[:, None, None])

    def girdle(self, name: str) -> Path:
        """Carried by the trunk, whatever the shoulder blades do."""
        return move_points(self.bones[:, self.anatomy.joint[name]], self.anatomy.girdles[name])

    @cached_property
    def centre(self) -> Path:
        """On the ground, between the legs."""
        centre: Path = np.mean([self.girdle(name) for name in self.anatomy.girdles], axis=0) * LEVEL
        return centre

    @cached_property
    def heading(self) -> Track:
        legs = self.anatomy.legs
        left = unit(np.sum([leg.outward * self.position(leg.joints[0]) for leg in legs], axis=0))
        if self.anatomy.arms:
            ahead = unit(cross(left, self.position(self.anatomy.neck[0]) - self.girdle("hips")))
        else:
            ahead = unit(self.girdle("chest") - self.girdle("hips"))
        # A figure that faces the sky or the ground still has a left.
        heading: Track = np.unwrap(yaw_of(ahead + ahead[:, 1:2] ** 2 * cross(left, Y)))
        return heading

    @cached_property
    def feet(self) -> Feet:
        """Where each ankle would be with its foot flat, so that a rolling foot holds still."""
        return np.stack([self._flat_footed(leg) for leg in self.anatomy.legs], axis=1)

    @cached_property
    def contacts(self) -> Contacts:
        return find_contacts(self.feet, self.centre, self.fps, self.anatomy.leg_length)

    def foot_pitch(self, leg: Limb) -> Track:
        left = rotate(about(Y, self.heading), X)
        up = self.rotation(leg.joints[-1])[..., 1]
        pitch: Track = np.unwrap(np.arctan2(np.vecdot(up, cross(left, Y)), up[:, 1]))
        return pitch

    def _flat_footed(self, leg: Limb) -> Path:
        anatomy, ankle = self.anatomy, leg.joints[-1]
        beyond = anatomy.below[ankle]
        if not anatomy.arms or not beyond:
            return self.position(ankle)
        toes = leg.toes or beyond[0]
        arch = rotate(about(Y, self.heading), anatomy.rest[ankle] - anatomy.rest[toes])
        share = np.clip(self.foot_pitch(leg) / ROLLED, 0, 1)[:, None]
        return np.asarray((1 - share) * self.position(ankle) + share * (self.position(toes) + arch))
