"""Where in a place the reader can really get to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Float
from scipy import ndimage
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.schema import Vec3, WalkMap


@dataclass(frozen=True)
class Footing:
    """The free cells that are joined to the reader's start."""

    cells_xz: Float[Array, "cells 2"]
    room: Float[Array, " cells"]
    """Metres to the nearest blocked cell."""

    @classmethod
    def of(cls, walk_map: WalkMap) -> "Footing":
        free = np.array([list(row) for row in walk_map.rows]) == "."
        room = ndimage.distance_transform_edt(np.pad(free, 1))[1:-1, 1:-1] * walk_map.cell
        regions = ndimage.label(free)[0][free]
        cells_xz = (np.argwhere(free)[:, ::-1] + 0.5) * walk_map.cell + walk_map.origin_xz
        joined = regions == regions[np.linalg.norm(cells_xz, axis=1).argmin()]
        return cls(cells_xz[joined], room[free][joined])

    def distances(self, point: Vec3) -> Float[Array, " cells"]:
        distances: Array = np.linalg.norm(self.cells_xz - (point[0], point[2]), axis=1)
        return distances

    def beyond(self, points_xz: Float[Array, "points 2"]) -> Float[Array, " points"]:
        """How far each point is from anywhere that can be walked to."""
        distances: Array = self._tree.query(points_xz)[0]
        return distances

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.cells_xz)

    def cheapest(self, cost: Float[Array, " cells"], room: float) -> Vec3:
        """The cell of least cost that has `room` metres around it, or the most there is."""
        cramped = self.room < min(room, self.room.max())
        x, z = self.cells_xz[np.where(cramped, np.inf, cost).argmin()]
        return round(float(x), 2), 0.0, round(float(z), 2)

    def nearest(self, point: Vec3, room: float) -> Vec3:
        return self.cheapest(self.distances(point), room)


def apart(a: Vec3, b: Vec3) -> float:
    """The distance along the ground."""
    return float(np.hypot(a[0] - b[0], a[2] - b[2]))
