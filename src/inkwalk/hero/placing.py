"""Puts a figurine into the hero's space, and its picture's camera there with it."""

import re
from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from inkwalk.hero.figurine import Figurine, Sitting
from inkwalk.hero.surfaces.surface import Surface
from inkwalk.rig.clip import Bones, clip_from_bones, composed, move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import skin_mesh
from inkwalk.rig.source import AS_DRAWN, EVEN_LIGHT, Source
from inkwalk.splats import Camera

FOOT = re.compile("paw|foot|toes", re.IGNORECASE)
FAR = 1000.0
"""In metres. From here a pinhole camera sees what the fit's orthographic one does."""
MOST_PIXELS = 170_000
"""Of the figure in its stored cut-out. More would not show, and would swell the file."""


def on_the_ground(figurine: Figurine) -> Figurine:
    """In metres, with its soles on y = 0 and its feet around z = 0."""
    names, rest = figurine.skeleton.names, figurine.skeleton.rest_positions
    surfaces = [piece.surface for piece in figurine.pieces]
    corners = np.concatenate([surface.vertices for surface in surfaces])
    joints = np.concatenate([surface.weights.argmax(axis=1) for surface in surfaces])
    feet = [joint for joint, name in enumerate(names) if FOOT.search(name)]
    # A long tail or hem may hang lower than the soles.
    soles = corners[np.isin(joints, feet), 1].min(initial=rest[feet, 1].min())
    head = names.index("head")
    crown = corners[joints == head, 1].max(initial=rest[head, 1])
    origin = np.array([0, soles, rest[feet, 2].mean()])
    scale = figurine.height / (crown - soles)

    def placed(surface: Surface) -> Surface:
        vertices = np.maximum((surface.vertices - origin) * scale, [-np.inf, 0, -np.inf])
        return replace(surface, vertices=vertices)

    sitting, tufts = figurine.sitting, figurine.tufts
    if sitting:
        moved = scale * move_points(sitting.bones, origin)
        sitting = Sitting(
            sitting.cutout,
            replace(sitting.view, pixels_per_unit=sitting.view.pixels_per_unit / scale),
            np.concatenate([sitting.bones[..., :3], moved[..., None]], axis=-1),
        )
    if tufts:
        in_metres = np.column_stack([np.eye(3), -origin]) * scale
        tufts = replace(tufts, splats=tufts.splats.transformed(in_metres))
    return replace(
        figurine,
        skeleton=replace(figurine.skeleton, rest_positions=(rest - origin) * scale),
        pieces=[replace(piece, surface=placed(piece.surface)) for piece in figurine.pieces],
        sitting=sitting,
        tufts=tufts,
    )


def with_sitting(hero: Hero, sitting: Sitting) -> Hero:
    """Adds the cut-out, the clip `as_drawn`, and the camera that sees one as the other.

    The clip is level, so that a world's camera can look down on it anew.
    """
    view, (height, width) = sitting.view, sitting.cutout.shape[:2]
    up = view.camera_from_body[:, 1]
    level = Rotation.align_vectors([up[0], up[1] + 1e-6, 0], up)[0].as_matrix()
    world_from_camera = np.eye(4)
    world_from_camera[:3] = np.column_stack([level, FAR * level[:, 2]])
    x, y = (view.root_xy + 0.5).tolist()
    camera = Camera((width, height), view.pixels_per_unit * FAR, (x, y), world_from_camera)
    cutout = sitting.cutout
    if (area := np.count_nonzero(cutout[..., 3])) > MOST_PIXELS:
        camera = camera.scaled((MOST_PIXELS / area) ** 0.5)
        cutout = cv2.resize(cutout, camera.size, interpolation=cv2.INTER_AREA)
    source = Source(camera, (width, height), (0, 0, width, height), EVEN_LIGHT)
    return with_drawn_pose(replace(hero, cutout=cutout), level @ sitting.bones, source)


def with_drawn_pose(hero: Hero, bones: Bones, source: Source) -> Hero:
    """Makes `bones` the clip `as_drawn`, moved with its camera to stand at the origin."""
    points = skin_mesh(hero.mesh, bones)
    shift = np.eye(4)
    shift[:3, 3] = -(points.min(axis=0) + points.max(axis=0)) / 2
    shift[1, 3] = -points[:, 1].min()
    clip = clip_from_bones(hero.skeleton, composed(shift[:3], bones)[None], fps=1.0, loop=False)
    camera = replace(source.camera, world_from_camera=shift @ source.camera.world_from_camera)
    return replace(
        hero, clips={**hero.clips, AS_DRAWN: clip}, source=replace(source, camera=camera)
    )
