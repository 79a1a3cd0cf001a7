"""Draws one beat of an ending: rendered, inked and lettered."""

import math

import numpy as np
from jaxtyping import Float
from PIL import Image

from inkwalk.arrays import Array
from inkwalk.ink.layout import PageLayout
from inkwalk.ink.lettering import Bounds, Letterer
from inkwalk.ink.panel import ink_render
from inkwalk.pipeline.opened import OpenBook
from inkwalk.rig.skinning import pose_hero
from inkwalk.schema import Stance
from inkwalk.splats import Camera, Gaussians, concatenate, discs, render, world_from_stance
from inkwalk.story.beats import Beat
from inkwalk.story.staging import Shot, Stage

SUPERSAMPLING = 2.0
MOST_PIXELS = 1_500_000
"""A larger panel is drawn at this size and enlarged: the world holds no more detail."""
LETTER_SIZE = 15.5
SMALLEST_LETTER = 9.0
PEN_WIDTH = 1.5
"""These three are in the pixels of an ordinary page; the smallest letter is in real ones."""


def draw_panel(
    opened: OpenBook, stage: Stage, layout: PageLayout, index: int, beat: Beat
) -> Image.Image:
    _, _, width, height = layout.panels[index].box
    zoom = min(SUPERSAMPLING, math.sqrt(MOST_PIXELS / (width * height)))
    size = (round(width * zoom), round(height * zoom))
    left, top, right, bottom = (edge * zoom for edge in layout.visible_area(index))
    letter = max(LETTER_SIZE * layout.unit, SMALLEST_LETTER) * zoom
    headroom = min(_lettering_height(beat, letter, right - left), 0.42 * (bottom - top))
    clear = (
        round(left),
        round(top + headroom),
        round(right - left),
        round(bottom - top - headroom),
    )
    shot = stage.shoot(beat, size, clear, index)

    actors = _actors(opened, beat, shot)
    scenery = _without_obstructions(opened.world, shot)
    scene = render(concatenate([scenery, _shadow(shot, stage), actors]), shot.camera)
    pen = max(1.0, PEN_WIDTH * layout.unit) * zoom
    drawing = Image.fromarray(
        ink_render(scene, render(actors, shot.camera), stage.place.palette, pen)
    )

    area = (left, top, right, bottom)
    _letter(Letterer(drawing, area, stage.place.palette, round(letter)), beat, shot)
    return drawing


def _letter(letterer: Letterer, beat: Beat, shot: Shot) -> None:
    head = _bounds(shot.camera, shot.head)
    letterer.keep_clear(head, _bounds(shot.camera, shot.hero_points))
    speaker = head
    if beat.spot:
        # The top third of a figure holds its face.
        crown = np.add(beat.spot.position, (0, beat.spot.height, 0))
        corners = np.array([[-1, 0, 1], [1, 0, -1], [1, -2, 1], [-1, -2, -1]])
        speaker = _bounds(shot.camera, crown + corners * max(beat.spot.height / 6, 0.2))
        letterer.keep_clear(speaker)
    if beat.caption:
        letterer.caption(beat.caption)
    if beat.line:
        letterer.balloon(beat.line.text, ((speaker[0] + speaker[2]) / 2, speaker[1]))
    if beat.sound:
        letterer.sound(beat.sound, head[:2])


def _lettering_height(beat: Beat, letter: float, width: float) -> float:
    """Roughly how much of the panel's top the words will take."""
    per_line = max(1.0, width / (0.62 * letter) - 2)
    caption = math.ceil(len(beat.caption) / per_line) + 0.6 if beat.caption else 0
    balloon = (
        math.ceil(len(beat.line.text) / min(0.66 * per_line, 19)) * 1.2 + 2 if beat.line else 0
    )
    return (caption + balloon) * letter * 1.1


def _actors(opened: OpenBook, beat: Beat, shot: Shot) -> Gaussians:
    placing = world_from_stance(shot.hero, opened.book.adventure.hero.scale)
    props = [
        opened.props[state.prop].transformed(world_from_stance(Stance(position=state.position)))
        for state in beat.state.props
        if state.position
    ]
    return concatenate(
        [pose_hero(opened.hero, beat.action, shot.seconds, placing, shot.camera.eye), *props]
    )


def _without_obstructions(world: Gaussians, shot: Shot) -> Gaussians:
    """Leaves out what stands right before the lens, where it would only be a blur."""
    camera = shot.camera
    depths = (camera.eye - world.means).astype(np.float32) @ camera.world_from_camera[:3, 2].astype(
        np.float32
    )
    nearest = camera.project(shot.hero_points)[1].min()
    return world[(depths > 0.55 * nearest) | ((world.means[:, 1] < 0.02) & (depths > 0))]


def _shadow(shot: Shot, stage: Stage) -> Gaussians:
    under = shot.hero_points[:: max(1, len(shot.hero_points) // 150)] * (1, 0, 1) + (0, 0.02, 0)
    ink = np.array(stage.place.palette.ink) / 255
    return discs(under, np.array([0, 1.0, 0]), 0.09 * max(stage.reach, 0.6), ink, 0.025)


def _bounds(camera: Camera, points: Float[Array, "points 3"]) -> Bounds:
    pixels = camera.project(points)[0]
    (left, top), (right, bottom) = pixels.min(axis=0), pixels.max(axis=0)
    return left, top, right, bottom
