"""A world that was made elsewhere, in place of the one that the panel would give."""

from dataclasses import replace
from typing import cast

import numpy as np
import trimesh

from inkwalk.comic.scene_types import Scene
from inkwalk.splats import Camera, Gaussians, render
from inkwalk.world.collider import collider, floor_and_edge
from inkwalk.world.foreign.ground_plan import (
    STEP,
    Surfaces,
    ground_plan,
    open_ground,
    roof_over,
    starting_spot,
)
from inkwalk.world.foreign.lining_up import line_up
from inkwalk.world.lighter import lighter
from inkwalk.world.survey.drawing import prepare_drawing
from inkwalk.world.survey.perspective import find_perspective
from inkwalk.world.survey.site import lay_out
from inkwalk.world.things import drawn_spot, place_of
from inkwalk.world.types import MOST_SPLATS, World

FARTHEST = 1000.0
"""Metres. SPZ would lose the precision of what is near to hold what lies beyond."""
MOST_WITH_HARMONICS = 200_000
"""More splats than this keep only their plain colours, or the file would be too large."""


def adopt_world(scene: Scene, splats: Gaussians, mesh: trimesh.Trimesh | None) -> World:
    """Lined up with the panel. `mesh` is a collider in the splats' own space."""
    if len(splats) > MOST_WITH_HARMONICS:
        splats = Gaussians(splats.means, splats.axes, splats.colours, splats.opacities)
    drawing = prepare_drawing(replace(scene, borrowed=[]))
    view = guess = find_perspective(drawing)
    lineup = line_up(splats, drawing, guess)
    if lineup.score:
        view = find_perspective(replace(drawing, horizon_y=lineup.horizon, horizon_is_given=True))
        foot = view.wall_foot + np.array([0, lineup.horizon - view.horizon])
        view = replace(view, focal=lineup.focal, horizon=lineup.horizon, wall_foot=foot)
    placing = np.diag([*[view.eye_height / guess.eye_height] * 3, 1]) @ lineup.world_from_file
    splats = splats.transformed(placing)
    splats = splats[np.abs(splats.means).max(axis=1) < FARTHEST]
    mesh = None if mesh is None else mesh.copy().apply_transform(placing)

    seen = Surfaces.of_splats(splats)
    solid = seen if mesh is None else Surfaces.of_mesh(mesh)
    clear = open_ground(seen, solid)
    start = starting_spot(clear)
    walkable, yard, obstacles = ground_plan(clear, start, solid)
    shift = np.array([start[0], 0, start[1]])
    splats = replace(splats, means=splats.means - shift)
    if mesh is None:
        solids = collider(yard, obstacles)
    else:
        # Heroes walk at y = 0, so the mesh's own uneven floor gives way to a level one.
        mesh.update_faces(mesh.triangles[..., 1].max(axis=1) > STEP)
        mesh.remove_unreferenced_vertices()
        parts = [floor_and_edge(yard), mesh.apply_translation(-shift)]
        solids = cast(trimesh.Trimesh, trimesh.util.concatenate(parts))

    shelters = roof_over(yard, walkable, seen)
    site = replace(lay_out(drawing, view), setting="room" if shelters else "landscape")
    below, above = (_colour_towards(splats, view.eye_height, way) for way in (-1, 1))
    site = replace(site, style=replace(site.style, ground=below, sky=above))
    spots = [drawn_spot(site, figure, []) for figure in drawing.actors]
    camera = view.on_page((scene.image.shape[1], scene.image.shape[0]))
    place = place_of(site, camera, spots, [one.thing for one in obstacles], walkable, shelters)
    while len(splats) > MOST_SPLATS:
        splats = lighter(splats, place)
    return World(splats, solids, place)


def _colour_towards(splats: Gaussians, eye_height: float, way: int) -> np.ndarray:
    camera = Camera.looking_at((0, eye_height, 0), (0, eye_height + way, -1), (32, 32))
    return np.asarray(np.median(render(splats, camera).over((255,) * 3), axis=(0, 1)) / 255)
