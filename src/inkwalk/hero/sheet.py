"""Views of a hero from every side, to judge it by eye."""

import math

import cv2
import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.rig.clip import move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import blend_bones, bones_at, skin_hero
from inkwalk.splats import Camera, render

VIEW_SIZE = (320, 400)
PAPER = (222, 230, 238)
"""Neither white nor any skin colour, so that holes show."""
FOV_DEGREES = 18.0
MARGIN = 1.1
OVERSAMPLING = 2
"""Splats are smaller than these views' pixels."""


def hero_views(hero: Hero) -> list[tuple[str, Rgb]]:
    """Labelled pictures of one size."""
    views = [("as drawn", hero_view(hero, "as_drawn", 0, 0))] if "as_drawn" in hero.clips else []
    return [
        *views,
        ("front", hero_view(hero, "idle", 0)),
        ("three-quarter", hero_view(hero, "idle", 40)),
        ("side", hero_view(hero, "idle", -90)),
        ("back", hero_view(hero, "idle", 160, 15)),
        ("mid-stride", hero_view(hero, "walk", 65)),
        ("sit", hero_view(hero, "sit", -40, 12)),
        ("face", hero_view(hero, "idle", 12, 3, close_up=True)),
    ]


def hero_view(
    hero: Hero, action: str, yaw_degrees: float, pitch_degrees: float = 6, close_up: bool = False
) -> Rgb:
    """The hero, or only its head, filling the frame at the action's telling moment."""
    bones = bones_at(hero, action, hero.clips[action].contact)
    points = move_points(blend_bones(bones, hero.mesh.skin), hero.mesh.vertices)
    if close_up:
        head = hero.skeleton.names.index("head")
        carriers = hero.mesh.skin.joints[:, 0]
        points = points[(carriers == head) | (hero.skeleton.parents[carriers] == head)]
    camera = _framing(points, math.radians(yaw_degrees), math.radians(pitch_degrees))
    frame = render(skin_hero(hero, bones, camera.eye), camera.scaled(OVERSAMPLING))
    return cv2.resize(frame.over(PAPER), VIEW_SIZE, interpolation=cv2.INTER_AREA)


def _framing(points: Array, yaw: float, pitch: float) -> Camera:
    back = [math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)]
    axes = Camera.looking_at(back, (0, 0, 0), VIEW_SIZE).world_from_camera[:3, :3]
    local = points @ axes
    centre = axes @ (local.min(axis=0) + local.max(axis=0)) / 2
    width, height, depth = np.ptp(local, axis=0)
    span = MARGIN * max(height, width * VIEW_SIZE[1] / VIEW_SIZE[0])
    distance = span / 2 / math.tan(math.radians(FOV_DEGREES) / 2) + depth / 4
    return Camera.looking_at(centre + distance * axes[:, 2], centre, VIEW_SIZE, FOV_DEGREES)
