"""Where in a place the reader can really get to."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Float
from scipy import ndimage
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.schema import Block, Vec3, WalkMap

START: Vec3 = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Footing:
    """The free cells that are joined to the reader's start."""

    cells_xz: Float[Array, "cells 2"]
    room: Float[Array, " cells"]
    """Metres to the nearest blocked cell."""
    cell: float

    @classmethod
    def of(
        cls, walk_map: WalkMap, barriers: Iterable[Block] = (), start: Vec3 = START
    ) -> "Footing":
        free = np.array([list(row) for row in walk_map.rows]) == "."
        rows, columns = np.indices(free.shape)
        middles = (np.dstack([columns, rows]) + 0.5) * walk_map.cell + walk_map.origin_xz
        for block in barriers:
            free &= ~_within(middles, block, walk_map.cell / 2)
        room = ndimage.distance_transform_edt(np.pad(free, 1))[1:-1, 1:-1] * walk_map.cell
        regions, cells_xz = ndimage.label(free)[0][free], middles[free]
        first = np.linalg.norm(cells_xz - (start[0], start[2]), axis=1).argsort()[:1]
        joined = np.isin(regions, regions[first])
        return cls(cells_xz[joined], room[free][joined], walk_map.cell)

    def holds(self, point: Vec3) -> bool:
        offsets = np.abs(self.cells_xz - (point[0], point[2]))
        return bool((offsets.max(axis=1) <= self.cell / 2 + 1e-6).any())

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


def _within(points_xz: Array, block: Block, margin: float) -> Array:
    x, z = np.moveaxis(points_xz - (block.middle[0], block.middle[2]), -1, 0)
    cos, sin = np.cos(block.yaw), np.sin(block.yaw)
    inside: Array = (np.abs(cos * x - sin * z) <= block.size[0] / 2 + margin) & (
        np.abs(sin * x + cos * z) <= block.size[2] / 2 + margin
    )
    return inside
