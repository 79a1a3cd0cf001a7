"""Mip-NeRF 360's contraction, which fits a scene of any extent into a ball of radius two."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector

HORIZON = 16.0
"""Radii. Nothing is laid further out, where parallax has all but gone."""


@dataclass(frozen=True)
class Space:
    """Within `radius` of `centre`, lengths are only scaled."""

    centre: Vector
    radius: float

    @classmethod
    def around(cls, points: Float[Array, "points 3"]) -> "Space":
        """Twice as wide as the nearer half of the points, which holds an object whole."""
        centre = np.median(points, axis=0)
        return cls(centre, 2 * float(np.median(np.linalg.norm(points - centre, axis=1))))

    def coarseness(self, points: Float[Array, "points 3"]) -> Float[Array, " points"]:
        """How much larger than at the centre something must be, to look as large."""
        return np.asarray(np.linalg.norm(points - self.centre, axis=1) / self.radius).clip(1)

    def contract(self, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        radii = self.coarseness(points)[:, None]
        shrink = (2 - 1 / radii.clip(max=HORIZON)) / (radii * self.radius)
        return np.asarray((points - self.centre) * shrink)

    def expand(self, contracted: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        lengths = np.linalg.norm(contracted, axis=1, keepdims=True).clip(1)
        radii = 1 / (2 - lengths).clip(1 / HORIZON)
        return np.asarray(self.centre + contracted * (self.radius * radii / lengths))
