"""Contracts a scene of any extent into a ball, so that one grid holds it.

At r radii out, a point moves to 3 - 2/√r. That is gentler than Mip-NeRF 360's 2 - 1/r, whose far
voxels are too long to place a surface.
"""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector

HORIZON = 32.0
"""Radii. Nothing is laid further out, where parallax has all but gone."""

CONTRACTED_HORIZON = 3 - 2 * HORIZON**-0.5


@dataclass(frozen=True)
class Space:
    """Within `radius` of `centre`, lengths are only scaled."""

    centre: Vector
    radius: float

    @classmethod
    def around(cls, points: Float[Array, "points 3"], eyes: Float[Array, "cameras 3"]) -> "Space":
        """Wide enough to hold an object whole, or in a scene to reach the cameras."""
        centre = np.median(points, axis=0)
        nearest, middling = np.quantile(np.linalg.norm(points - centre, axis=1), [0.1, 0.5])
        to_cameras = np.median(np.linalg.norm(eyes - centre, axis=1))
        return cls(centre, float(np.clip(to_cameras, nearest, 2 * middling)))

    def radii(self, points: Float[Array, "points 3"]) -> Float[Array, " points"]:
        """How far out points are: at least one."""
        offsets = (points - self.centre) / self.radius
        return np.asarray(np.sqrt(np.einsum("pc,pc->p", offsets, offsets).clip(1)))

    def depth_per_unit(self, points: Float[Array, "points 3"]) -> Float[Array, " points"]:
        """The world's length of one contracted unit, outwards."""
        return np.asarray(self.radius * self.radii(points) ** 1.5)

    def contract(self, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        radii = self.radii(points)[:, None]
        shrink = (3 - 2 / np.sqrt(radii.clip(max=HORIZON))) / (radii * self.radius)
        return np.asarray((points - self.centre) * shrink)

    def expand(self, contracted: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        lengths = np.linalg.norm(contracted, axis=1, keepdims=True).clip(1)
        radii = (2 / (3 - lengths.clip(max=CONTRACTED_HORIZON))) ** 2
        return np.asarray(self.centre + contracted * (self.radius * radii / lengths))
