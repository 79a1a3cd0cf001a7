"""What baking needs to know about one body: its limbs, its size and where its flesh ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.rig import skeleton as names
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import SIDES, Skeleton
from inkwalk.schema import BodyKind

Points = Float[Array, "points 3"]

OUTWARD = {"left": 1.0, "right": -1.0}
"""Along X."""

SEAT_DEPTH = 0.3
"""In leg lengths below the hip joints. What hangs lower is a skirt, and is not sat on."""

PROBES = np.array(
    [
        (sideways, np.cos(pitch), np.sin(pitch))
        for sideways in (-2, -0.5, 0, 0.5, 2)
        for pitch in np.radians(np.arange(0, 360, 10))
    ]
)
"""A part's outermost vertices in these directions stand in for all of it."""


@dataclass(frozen=True)
class Limb:
    part: str
    """Its name in actions."""
    joints: tuple[int, ...]
    outward: float
    girdle: str
    """The part of the trunk that it hangs from: `hips` or `chest`."""


class Anatomy:
    def __init__(self, skeleton: Skeleton, body: BodyKind, mesh: Mesh) -> None:
        self.skeleton = skeleton
        self.body = body
        self.rest = skeleton.rest_positions.astype(np.float64)
        self.joint = {name: index for index, name in enumerate(skeleton.names)}
        self._vertices = mesh.vertices.astype(np.float64)
        strongest = mesh.skin.weights.argmax(axis=1, keepdims=True)
        self._owners = np.take_along_axis(mesh.skin.joints, strongest, axis=1)[:, 0]
        if body == "quadruped":
            self.legs = self._pair("hind", names.QUADRUPED_HIND_LEGS, "hips")
            self.legs += self._pair("fore", names.QUADRUPED_FORELEGS, "chest")
            self.arms = []
        else:
            self.legs = self._pair("foot", names.BIPED_LEGS, "hips")
            self.arms = self._pair("arm", names.BIPED_ARMS, "chest")
        self.tail = [index for name, index in self.joint.items() if name.startswith("tail_")]
        self.ears = {s: self.joint[n] for s, n in names.QUADRUPED_EARS.items() if n in self.joint}
        self.girdles = {
            leg.girdle: [other.joints[0] for other in self.legs if other.girdle == leg.girdle]
            for leg in self.legs
        }
        """The tops of the legs that carry each end of the trunk."""
        self.leg_length = float(np.mean([self.rest[leg.joints[0], 1] for leg in self.legs]))
        """Measured to the ground. Actions give distances in this unit."""
        self.flesh = [self._outermost(joint) for joint in range(len(self.rest))]
        """For each joint, a few rest vertices that bound what it carries."""

    def tip(self, joint: int) -> Vector:
        """The far end of what a joint carries, at rest."""
        children = np.flatnonzero(self.skeleton.parents == joint)
        beyond_middle = 2 * self.flesh[joint].mean(axis=0) - self.rest[joint]
        tip: Vector = self.rest[children[0]] if len(children) else beyond_middle
        return tip

    def _pair(self, part: str, joints: Mapping[str, Sequence[str]], girdle: str) -> list[Limb]:
        return [
            Limb(
                f"{side}_{part}", tuple(self.joint[n] for n in joints[side]), OUTWARD[side], girdle
            )
            for side in SIDES
        ]

    def _outermost(self, joint: int) -> Points:
        points = self._vertices[self._owners == joint]
        if self.skeleton.names[joint] in ("hips", "spine"):
            hip_height = self.rest[self.girdles["hips"][0], 1]
            depth = SEAT_DEPTH * self.leg_length if self.body == "biped" else hip_height
            points = points[points[:, 1] > hip_height - depth]
        points = np.vstack([points, self.rest[joint]])
        outermost: Points = points[np.unique((PROBES @ points.T).argmax(axis=1))]
        return outermost
