"""What a hero's clips do wrong, measured on its whole mesh, between frames as well as on them."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array
from inkwalk.motion.anatomy import Anatomy, Limb
from inkwalk.motion.contacts import Contacts
from inkwalk.motion.feet import spans
from inkwalk.motion.turns import LEVEL, length
from inkwalk.rig.clip import Bones, Clip, frame_bones, move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.influences import weight_matrix
from inkwalk.splats import unit

TOUCHING = 0.001
"""Of the body's length. A foot this near to the ground is on it, whatever its clip says."""


@dataclass(frozen=True)
class Footfall:
    phase: float
    """When it lands, as a share of the cycle after the first foot."""
    duty: float


class Gauge:
    """Lengths are shares of the body's: from nose to rump, or a person's height."""

    def __init__(self, hero: Hero) -> None:
        self.hero, self.anatomy = hero, Anatomy(hero.skeleton, hero.body, hero.mesh)
        mesh, joints = hero.mesh, len(hero.skeleton.names)
        weights = weight_matrix(mesh.skin, joints).toarray()
        self._owners = weights.argmax(axis=1)
        points = np.column_stack([mesh.vertices, np.ones(len(weights))]).astype(np.float32)
        self._spread = (weights[:, :, None] * points[:, None]).reshape(len(weights), -1)
        body = mesh.vertices[~np.isin(self._owners, self.anatomy.riding(self.anatomy.tail))]
        self.length = float(np.ptp(body[:, 2 if hero.body == "quadruped" else 1]))

    def bones(self, action: str) -> Bones:
        """On each frame and half way to the next."""
        return frame_bones(self.hero.skeleton, _doubled(self.hero.clips[action]))

    def depth(self, bones: Bones) -> float:
        """How far anything goes below the ground."""
        rows = bones[:, :, 1].reshape(len(bones), -1).astype(np.float32)
        return max(-float((rows @ self._spread.T).min()), 0.0) / self.length

    def drift(self, action: str, bones: Bones) -> float:
        """The furthest that any foot slips in one contact, be that declared or only seen."""
        clip, drifts = self.hero.clips[action], [0.0]
        times = np.arange(len(bones)) / (2 * clip.fps)
        for leg in self.anatomy.legs:
            sole = self.sole(leg, bones)
            down = self.is_down(sole)
            for start, end in clip.planted.get(self.hero.skeleton.names[leg.joints[-1]], []):
                down |= (start <= times) & (times <= end)
            # A rolling foot does not slip if its lowest point, at each moment, is still.
            lowest = (sole[1:] + sole[:-1])[..., 1].argmin(axis=1)
            slips = np.diff(sole, axis=0)[np.arange(len(lowest)), lowest] * LEVEL
            drifts += [length(slips[a:b].cumsum(axis=0)).max() for a, b in spans(down) if b > a]
        return float(max(drifts)) / self.length

    def sole(self, leg: Limb, bones: Bones) -> Float[Array, "frames points 3"]:
        ankle = leg.joints[-1]
        spread = self._spread[np.isin(self._owners, [ankle, *self.anatomy.below[ankle]])]
        rows = bones.swapaxes(1, 2).reshape(len(bones), 3, -1).astype(np.float32)
        posed: Array = (rows @ spread.T).mT
        return posed

    def is_down(self, sole: Float[Array, "frames points 3"]) -> Bool[Array, " frames"]:
        down: Array = sole[..., 1].min(axis=1) < TOUCHING * self.length
        return down

    def grip_height(self, action: str) -> float:
        """In metres, at the moment of contact."""
        clip, grip = self.hero.clips[action], self.anatomy.grip
        bones = self.bones(action)[round(2 * clip.contact * clip.fps)]
        joint = self.hero.skeleton.names.index(grip.joint)
        return float(move_points(bones[joint], np.array(grip.position))[1])


def footfalls(contacts: Contacts) -> list[Footfall]:
    """Each foot's usual part in the cycles of the first, over several strides."""
    whole = [
        each[(each[:, 0] > 0) & (each[:, 1] < len(contacts) - 1)] for each in map(spans, contacts.T)
    ]
    landings = whole[0][:, 0]
    period = np.median(np.diff(landings))
    falls = []
    for each in whole:
        nearest = landings[np.abs(each[:, :1] - landings).argmin(axis=1)]
        mean = np.exp(2j * np.pi * (each[:, 0] - nearest) / period).mean()
        duty = np.median(each[:, 1] - each[:, 0] + 1) / period
        falls.append(Footfall(float(np.angle(mean) / (2 * np.pi) % 1), float(duty)))
    return falls


def _doubled(clip: Clip) -> Clip:
    def with_middles(track: Array) -> Array:
        twice = np.repeat(track, 2, axis=0)
        return np.asarray((twice[1:] + twice[:-1]) / 2)

    return replace(
        clip,
        fps=2 * clip.fps,
        rotations_xyzw=unit(with_middles(clip.rotations_xyzw)),
        root_positions=with_middles(clip.root_positions),
        shifts=None if clip.shifts is None else with_middles(clip.shifts),
        scales=None if clip.scales is None else with_middles(clip.scales),
    )
