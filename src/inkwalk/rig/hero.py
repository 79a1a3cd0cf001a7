"""A rigged splat figure with its clips."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, UInt, UInt8, UInt16, UInt32

from inkwalk.arrays import Array, Rgba
from inkwalk.rig.clip import Clip
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.source import Source
from inkwalk.schema import BodyKind
from inkwalk.splats import Gaussians

OUTLINE_DEPTH = 0.75
"""An outline splat shows where -OUTLINE_DEPTH < normal · direction to the eye < 0."""

Tether = UInt16[Array, "splats 10"]
"""For each splat, the faces that it follows, nearest first."""


@dataclass(frozen=True)
class Skin:
    joints: UInt8[Array, "points 4"]
    weights: UInt[Array, "points 4"]
    """Summing to the largest value of their type, so that every reader gets the same pose."""

    @property
    def shares(self) -> Float[Array, "points 4"]:
        """The weights, summing to one."""
        return np.asarray(self.weights / np.iinfo(self.weights.dtype).max)


@dataclass(frozen=True)
class Mesh:
    """A light stand-in for viewers that do not draw splats."""

    vertices: Float[Array, "vertices 3"]
    faces: UInt32[Array, "faces 3"]
    colours: Float[Array, "vertices 3"]
    """sRGB, from 0 to 1."""
    skin: Skin


@dataclass(frozen=True)
class Hero:
    """In metres, standing on y = 0 and facing +Z."""

    body: BodyKind
    skeleton: Skeleton
    splats: Gaussians
    skin: Skin
    outline_normals: Float[Array, "splats 3"]
    """Unit normals for the splats of the ink outline, and zero for all the others."""
    mesh: Mesh
    clips: dict[str, Clip]
    cutout: Rgba | None = None
    """The drawing that it was lifted from, transparent outside the figure."""
    source: Source | None = None
    name: str | None = None
    tether: Tether | None = None
    """With one, the splats follow the skinned mesh, and `skin` is only for other readers."""

    @property
    def ties(self) -> Tether:
        """The tether of a hero that is known to have one."""
        if self.tether is None:
            raise ValueError("the hero is not tethered")
        return self.tether

    @property
    def picture(self) -> tuple[Source, Rgba]:
        """The source and the cut-out of a hero that is known to have been lifted from them."""
        if self.source is None or self.cutout is None:
            raise ValueError("the hero has no picture")
        return self.source, self.cutout
