"""Views of a hero from every side, to judge it by eye."""

import math

import cv2
import numpy as np
from PIL import Image, ImageOps

from inkwalk.arrays import Array, Rgb, Rgba
from inkwalk.rig.clip import Bones
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import bones_at, skin_hero, skin_mesh
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.source_picture import draw_cutout
from inkwalk.splats import Camera, render

VIEW_SIZE = (320, 400)
LARGE_VIEW = (470, 440)
PAPER = (222, 230, 238)
"""Neither white nor any skin colour, so that holes show."""
FOV_DEGREES = 18.0
MARGIN = 1.15
OVERSAMPLING = 2
"""Splats are smaller than these views' pixels."""
SIDES = {"front": (0, 6), "side": (-90, 6), "back": (180, 12), "above": (-90, 80)}
"""Yaw and pitch, in degrees."""
STRIDING_SIDES = {"front": (20, 6), "side": (90, 6), "back": (-155, 12), "above": (60, 60)}


def hero_views(hero: Hero) -> list[tuple[str, Rgb]]:
    """A few labelled pictures of one size."""
    views = [("as drawn", hero_view(hero, AS_DRAWN, 0, 0))] if AS_DRAWN in hero.clips else []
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


def hero_inspection(hero: Hero) -> list[tuple[str, Rgb]]:
    """Larger pictures, in fours: the likeness, then every side standing and in mid-stride."""

    def view(action: str, yaw: float, pitch: float, close_up: bool = False) -> Rgb:
        return hero_view(hero, action, yaw, pitch, close_up, LARGE_VIEW)

    views = [("three-quarter", view("idle", 40, 10)), ("face", view("idle", 10, 3, True))]
    if hero.source and hero.cutout is not None:
        drawn = draw_cutout(hero, hero.source, hero.source.drawing_camera.size)
        views[:0] = [("picture", _on_paper(hero.cutout)), ("fitted pose", _on_paper(drawn))]
    else:
        views += [("profile", view("idle", -60, 3, True)), ("sit", view("sit", -40, 12))]
    views += [(name, view("idle", *angles)) for name, angles in SIDES.items()]
    if "walk" in hero.clips:
        views += [(f"mid-stride, {name}", view("walk", *at)) for name, at in STRIDING_SIDES.items()]
    return views


def hero_view(
    hero: Hero,
    action: str,
    yaw_degrees: float,
    pitch_degrees: float = 6,
    close_up: bool = False,
    size: tuple[int, int] = VIEW_SIZE,
) -> Rgb:
    """The hero, or only its head, filling the frame at the action's telling moment."""
    bones = _telling_pose(hero, action)
    points = skin_mesh(hero.mesh, bones)
    if close_up and "head" in hero.skeleton.names:
        carried = np.arange(len(bones)) == hero.skeleton.names.index("head")
        for joint, parent in enumerate(hero.skeleton.parents[1:], start=1):
            carried[joint] |= carried[parent]
        on_head = carried[hero.mesh.skin.joints[:, 0]]
        points = points[on_head] if on_head.any() else points
    camera = _framing(points, math.radians(yaw_degrees), math.radians(pitch_degrees), size)
    frame = render(skin_hero(hero, bones, camera.eye), camera.scaled(OVERSAMPLING))
    return cv2.resize(frame.over(PAPER), size, interpolation=cv2.INTER_AREA)


def _telling_pose(hero: Hero, action: str) -> Bones:
    """A rig that could not be given our actions is shown at rest."""
    if action not in hero.clips:
        return np.tile(np.eye(3, 4), (len(hero.skeleton.names), 1, 1))
    return bones_at(hero, action, hero.clips[action].contact)


def _on_paper(cutout: Rgba) -> Rgb:
    figure = Image.fromarray(cutout)
    paper = Image.new("RGB", figure.size, PAPER)
    paper.paste(figure, mask=figure)
    return np.array(ImageOps.pad(paper, LARGE_VIEW, color=PAPER))


def _framing(points: Array, yaw: float, pitch: float, size: tuple[int, int]) -> Camera:
    back = [math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)]
    axes = Camera.looking_at(back, (0, 0, 0), size).world_from_camera[:3, :3]
    local = points @ axes
    centre = axes @ (local.min(axis=0) + local.max(axis=0)) / 2
    width, height, depth = np.ptp(local, axis=0)
    span = MARGIN * max(height, width * size[1] / size[0])
    distance = span / 2 / math.tan(math.radians(FOV_DEGREES) / 2) + depth / 4
    return Camera.looking_at(centre + distance * axes[:, 2], centre, size, FOV_DEGREES)
