"""Skeletons, and the joint names that bodies and actions share.

A figure faces +Z, so its left is +X.
"""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array

SIDES = ("left", "right")

QUADRUPED_FORELEGS = {
    s: (f"{s}_shoulder", f"{s}_elbow", f"{s}_wrist", f"{s}_front_paw") for s in SIDES
}
QUADRUPED_HIND_LEGS = {s: (f"{s}_hip", f"{s}_knee", f"{s}_hock", f"{s}_hind_paw") for s in SIDES}
QUADRUPED_EARS = {s: f"{s}_ear" for s in SIDES}

# The VRM humanoid names.
BIPED_ARMS = {s: (f"{s}UpperArm", f"{s}LowerArm", f"{s}Hand") for s in SIDES}
BIPED_LEGS = {s: (f"{s}UpperLeg", f"{s}LowerLeg", f"{s}Foot") for s in SIDES}


@dataclass(frozen=True)
class Skeleton:
    """Joints in the standing rest pose, where every rotation is the identity.

    Joint 0 is the root, `hips`, with parent -1. Parents come before their children.
    """

    names: tuple[str, ...]
    parents: Int[Array, " joints"]
    rest_positions: Float[Array, "joints 3"]
    """In the figure's own space, not relative to the parent."""

    @property
    def offsets(self) -> Float[Array, "joints 3"]:
        """Each joint from its parent, and the root from the origin."""
        rest = self.rest_positions
        return np.vstack([rest[0], rest[1:] - rest[self.parents[1:]]])
