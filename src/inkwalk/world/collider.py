"""What a reader and a toy bump into, from the same footprints as the walk map."""

from typing import cast

import cv2
import numpy as np
import trimesh

from inkwalk.ink.rasters import Points
from inkwalk.world.survey.site import Outline, on_ground
from inkwalk.world.walking import Obstacle

BOUNDARY_HEIGHT = 4.0
BANK_HEIGHT = 0.7
"""Of the unseen rim that keeps feet and toys out of water."""


def collider(yard: Outline, obstacles: list[Obstacle]) -> trimesh.Trimesh:
    """The ground, a wall round the yard, and a prism for each obstacle."""
    solids = [_solid(obstacle) for obstacle in obstacles]
    return cast(trimesh.Trimesh, trimesh.util.concatenate([floor_and_edge(yard), *solids]))


def floor_and_edge(yard: Outline) -> trimesh.Trimesh:
    low, high = yard.corners.min(axis=0) - 1, yard.corners.max(axis=0) + 1
    square = np.array([low, [low[0], high[1]], high, [high[0], low[1]]])
    ground = trimesh.Trimesh(on_ground(square), [[0, 1, 2], [0, 2, 3]])
    edge = cv2.approxPolyDP(yard.corners.astype(np.float32), 0.03, True).reshape(-1, 2)
    return cast(trimesh.Trimesh, trimesh.util.concatenate([ground, _wall(edge, BOUNDARY_HEIGHT)]))


def _solid(obstacle: Obstacle) -> trimesh.Trimesh:
    """A lid fits only a convex outline, so any other is left open."""
    outline, thing = obstacle.footprint, obstacle.thing
    if thing.kind == "water":
        return _wall(outline, BANK_HEIGHT)
    corners = outline.astype(np.float32)
    if cv2.contourArea(corners) < 0.95 * cv2.contourArea(cv2.convexHull(corners)):
        return _wall(outline, thing.height)
    # Clockwise in x and z is anticlockwise from above, so that the faces look outwards.
    hull = cv2.convexHull(corners, clockwise=True).reshape(-1, 2)
    return _wall(hull, max(thing.height, 0.05), closed=True)


def _wall(edge: Points, height: float, closed: bool = False) -> trimesh.Trimesh:
    here = np.arange(len(edge))
    following, above = np.roll(here, -1), len(edge)
    faces = [[here, following, following + above], [here, following + above, here + above]]
    if closed:
        fan = np.array([0 * here[2:], here[1:-1], here[2:]])
        faces += [list(fan[::-1]), list(fan + above)]
    corners = np.vstack([on_ground(edge), on_ground(edge, height)])
    return trimesh.Trimesh(corners, np.concatenate([np.column_stack(face) for face in faces]))
