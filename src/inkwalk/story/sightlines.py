"""What stands between a camera and its subject."""

from functools import cached_property

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Vector
from inkwalk.splats import Gaussians

CELL = 0.15
LOWEST, HIGHEST = 0.12, 7.5
"""Metres. Below is the ground with its grass, and no camera goes above."""
FARTHEST = 40.0
SOLID = 0.5
SHAPE = tuple(int(metres / CELL) + 4 for metres in (2 * FARTHEST, HIGHEST, 2 * FARTHEST))


class Sightlines:
    """The cells of space that hold an opaque splat."""

    def __init__(self, world: Gaussians) -> None:
        self._world, self._corner = world, np.array([-FARTHEST, 0, -FARTHEST]) - CELL

    @cached_property
    def _filled(self) -> Bool[Array, "x y z"]:
        """Made when first needed: a shot that its author framed never looks."""
        x, y, z = self._world.means.T
        near = (np.abs(x) < FARTHEST) & (np.abs(z) < FARTHEST)
        solid = near & (y > LOWEST) & (y < HIGHEST) & (self._world.opacities > SOLID)
        filled = np.zeros(SHAPE, bool)
        filled[self._cells(self._world.means.compress(solid, axis=0))] = True
        return filled

    def clear_distance(self, start: Vector, way: Vector, nearest: float, farthest: float) -> float:
        """How far one can go along the unit vector `way`. What is within `nearest` is let pass."""
        distances = np.arange(nearest, farthest, CELL / 2)
        blocked = self._hit(start + distances[:, None] * way)
        return float(distances[blocked][0]) - CELL if blocked.any() else farthest

    def hidden_share(self, points: Float[Array, "points 3"], eye: Vector) -> float:
        sample = points[:: max(1, len(points) // 24)]
        distance = float(np.linalg.norm(sample[0] - eye))
        shares = np.arange(1.5 * CELL, distance, CELL / 2)[:, None, None] / distance
        return float(self._hit(sample + shares * (eye - sample)).any(axis=0).mean())

    def _hit(self, points: Float[Array, "*batch 3"]) -> Bool[Array, "*batch"]:
        return np.asarray(self._filled[self._cells(points)] & (points[..., 1] > LOWEST))

    def _cells(self, points: Float[Array, "*batch 3"]) -> tuple[Array, ...]:
        return tuple(
            ((points[..., axis] - self._corner[axis]) / CELL).astype(np.intp).clip(0, side - 1)
            for axis, side in enumerate(SHAPE)
        )
