"""Where one can walk: the map of cells that no footprint covers."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Array, Mask
from inkwalk.ink.rasters import Points, grow, shrink
from inkwalk.schema import Thing, WalkMap
from inkwalk.splats import Gaussians
from inkwalk.world.survey.site import Outline

CELL = 0.2
ELBOW_ROOM = 0.3
"""A free cell's middle is about this far from anything solid."""
HEADROOM = 1.7
SQUEEZE = 0.7
"""Within this many metres of a figure that is drawn close to things, there is less elbow room."""


@dataclass(frozen=True)
class Obstacle:
    thing: Thing
    footprint: Points
    """As x and z."""


def footprint_of(splats: Gaussians) -> Points:
    """The outline, from above, of the parts that someone could walk into."""
    heights = splats.means[:, 1]
    low = splats.means[heights <= max(HEADROOM, heights.min() + 0.3)][:, ::2]
    hull = cv2.convexHull(np.ascontiguousarray(low))
    corners = cv2.approxPolyDP(hull, 0.03, True).reshape(-1, 1, 2)
    # Widened a little, so that even a flat thing has an inside.
    widened = corners + np.float32(0.02) * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], np.float32)
    return cv2.convexHull(widened.reshape(-1, 2)).reshape(-1, 2).astype(float)


def walk_map(yard: Outline, obstacles: list[Obstacle], figures: Sequence[Points] = ()) -> WalkMap:
    origin = CELL * (np.floor(yard.corners.min(axis=0) / CELL) - 2.5)
    columns, rows = np.ceil((yard.corners.max(axis=0) - origin) / CELL).astype(int) + 2

    def covered(polygons: list[Points]) -> Array:
        cells = np.zeros((rows, columns), np.uint8)
        for polygon in polygons:
            corners = np.rint(((polygon - origin) / CELL - 0.5) * 16).astype(np.int32)
            cv2.fillPoly(cells, [corners], (1,), shift=4)
        return cells > 0

    free = shrink(covered([yard.corners]), ELBOW_ROOM / CELL)
    solid = covered([obstacle.footprint for obstacle in obstacles])
    tight = grow(covered([np.array([spot] * 3) for spot in figures]), SQUEEZE / CELL)
    free &= ~np.where(tight, grow(solid, 1), grow(solid, ELBOW_ROOM / CELL))
    return reached_from_start(free, origin)


def reached_from_start(free: Mask, origin: Points) -> WalkMap:
    """The `free` cells that can be walked to. `origin` is the first cell's corner."""
    start = np.zeros_like(free)
    start[int(-origin[1] / CELL), int(-origin[0] / CELL)] = True
    labels = ndimage.label(free)[0]
    free = free & (labels == labels[start])
    return WalkMap(
        origin_xz=(float(origin[0]), float(origin[1])),
        cell=CELL,
        rows=["".join(row) for row in np.where(free, ".", "#")],
    )


def free_cells(walkable: WalkMap) -> Mask:
    marks = np.frombuffer("".join(walkable.rows).encode(), np.uint8)
    return np.asarray(marks.reshape(len(walkable.rows), -1) == ord("."))


def free_spots(walkable: WalkMap) -> Points:
    """The x and z of every free cell's middle."""
    cells = np.argwhere(free_cells(walkable))
    return np.asarray((cells[:, ::-1] + 0.5) * walkable.cell + walkable.origin_xz)
