"""Where one can walk in a world that was made elsewhere, going by points on its surfaces."""

from dataclasses import dataclass

import cv2
import numpy as np
import trimesh
from scipy import ndimage

from inkwalk.arrays import Array, Mask
from inkwalk.errors import InkwalkError
from inkwalk.ink.rasters import Points, Positions, grow, shrink
from inkwalk.schema import Block, Thing, WalkMap
from inkwalk.splats import Gaussians
from inkwalk.world.survey.site import Outline
from inkwalk.world.walking import (
    CELL,
    ELBOW_ROOM,
    HEADROOM,
    Obstacle,
    free_cells,
    reached_from_start,
)

REACH = 14.0
"""Metres from the start, beyond which a generated world is only a backdrop."""
SIDE = 2 * round(REACH / CELL) + 1
ORIGIN = np.full(2, -SIDE / 2 * CELL)
STEP = 0.3
"""What lies within this of y = 0 is ground."""
SOLID_AREA = 0.012
"""Square metres of surface in a cell that stop someone; less is a stray splat or a stalk."""
LARGEST_SPLAT = 0.04
WIDEST_GAP = 0.7
"""Half the width of a hole in the ground that is only a lack of splats."""
UNDERFOOT = 2.0
"""A camera does not see the ground this near it, so a generator may leave that out."""
LEAST_AREA = 4.0
ROOMY = 10.0
"""Square metres. The start leaves a smaller nook for a larger part of the world."""
ROOF_HEIGHTS = (2.0, 6.0)
ROOFED = 0.7
MESH_POINTS = 400_000


@dataclass(frozen=True)
class Surfaces:
    points: Positions
    areas: Array

    @classmethod
    def of_splats(cls, splats: Gaussians) -> "Surfaces":
        _, middle, longest = np.sort(np.linalg.norm(splats.axes, axis=1), axis=1).T
        areas = np.minimum(2 * np.pi * middle * longest, LARGEST_SPLAT) * splats.opacities**2
        return cls(splats.means, areas)

    @classmethod
    def of_mesh(cls, mesh: trimesh.Trimesh) -> "Surfaces":
        low, high = mesh.triangles.min(axis=1), mesh.triangles.max(axis=1)
        weights = mesh.area_faces * ((low < REACH) & (high > -REACH)).all(axis=1)
        if not weights.any():
            raise InkwalkError("That collider lies nowhere near its world; export them together.")
        points = trimesh.sample.sample_surface(mesh, MESH_POINTS, weights, seed=0)[0]
        return cls(points, np.full(MESH_POINTS, weights.sum() / MESH_POINTS))

    def area_between(self, low: float, high: float) -> Array:
        """In each cell, at those heights."""
        x, y, z = self.points.T
        edges = ORIGIN[0] + CELL * np.arange(SIDE + 1)
        return np.histogram2d(z, x, (edges, edges), weights=self.areas * ((y > low) & (y < high)))[
            0
        ]

    def top_over(self, cells: Mask) -> float:
        column, row = ((self.points[:, ::2] - ORIGIN) / CELL).clip(0, SIDE - 1).astype(int).T
        heights = self.points[cells[row, column], 1]
        return float(np.quantile(heights, 0.95).clip(STEP, REACH)) if len(heights) else STEP


def open_ground(seen: Surfaces, solid: Surfaces) -> Mask:
    """The cells that have ground to be seen, and nothing solid on it."""
    away = CELL * np.hypot(*(np.indices((SIDE, SIDE)) - SIDE // 2))
    ground = (seen.area_between(-STEP, STEP) > 0) | (away < UNDERFOOT)
    ground = shrink(grow(ground, WIDEST_GAP / CELL), WIDEST_GAP / CELL) & (away < REACH - CELL)
    return np.asarray(ground & (solid.area_between(STEP, HEADROOM) < SOLID_AREA))


def starting_spot(clear: Mask) -> Points:
    """The x and z nearest the origin, in a part that is large enough to play in."""
    labels = ndimage.label(shrink(clear, ELBOW_ROOM / CELL))[0]
    areas = np.bincount(labels.ravel()) * CELL**2
    areas[0] = 0
    if areas.max() < LEAST_AREA:
        raise InkwalkError(
            f"That world has under {LEAST_AREA:.0f} m² of open, level ground; give a roomier one."
        )
    spots = CELL * (np.argwhere((areas >= min(areas.max(), ROOMY))[labels])[:, ::-1] - SIDE // 2)
    return np.asarray(spots[np.linalg.norm(spots, axis=1).argmin()])


def ground_plan(
    clear: Mask, start: Points, solid: Surfaces
) -> tuple[WalkMap, Outline, list[Obstacle]]:
    """The map, its edge and what stands within, measured from `start`."""
    walkable = reached_from_start(shrink(clear, ELBOW_ROOM / CELL), ORIGIN - start)
    free = free_cells(walkable)
    within = ndimage.binary_fill_holes(grow(free, ELBOW_ROOM / CELL))
    labels, count = ndimage.label(ndimage.binary_fill_holes(within & ~clear), np.ones((3, 3)))
    obstacles = []
    for label in range(1, count + 1):
        footprint = _outline(labels == label) - start
        (x, z), radius = cv2.minEnclosingCircle(footprint.astype(np.float32))
        height = solid.top_over(labels == label)
        thing = Thing(kind="thing", position=(x, 0, z), radius=radius, height=height, drawn=False)
        obstacles.append(Obstacle(thing, footprint))
    return walkable, Outline(_outline(within) - start), obstacles


def roof_over(yard: Outline, walkable: WalkMap, seen: Surfaces) -> list[Block]:
    clear = free_cells(walkable)
    roofed = grow(seen.area_between(*ROOF_HEIGHTS) > 0, WIDEST_GAP / CELL)
    if roofed[clear].mean() < ROOFED:
        return []
    (left, far), (right, near) = yard.corners.min(axis=0) - 0.5, yard.corners.max(axis=0) + 0.5
    top = seen.top_over(clear)
    middle = ((left + right) / 2, top / 2, (far + near) / 2)
    return [Block(middle=middle, size=(right - left, top, near - far))]


def _outline(cells: Mask) -> Points:
    """Round the cells' edges rather than their middles, so that one cell has an inside."""
    fine = cells.repeat(4, axis=0).repeat(4, axis=1).astype(np.uint8)
    contour = max(cv2.findContours(fine, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)
    return np.asarray(ORIGIN + CELL / 4 * (cv2.approxPolyDP(contour, 1.5, True)[:, 0] + 0.5))
