"""Skies and the marks of materials, added in place to a picture's colour and ink."""

import cv2
import numpy as np

from inkwalk.arrays import Array
from inkwalk.vision.classes import CLASSES
from training.layout.buffers import GROUND, Buffers, edges_of
from training.layout.dice import BLACK, WHITE, Dice
from training.layout.shots import Shot
from training.layout.stage import Material

ENDLESS = 1e5
COURSES = {  # A cell's width and height in metres.
    Material.BRICK: (0.42, 0.18),
    Material.PLANK: (0.22, ENDLESS),
    Material.TILE: (0.55, 0.55),
    Material.STRIPE: (ENDLESS, 0.2),
}
STROKE_COUNTS = {
    Material.GRASS: (60, 300, 1500),
    Material.LEAF: (500, 2500, 4000),
    Material.CLOTH: (200, 700, 1500),
    Material.MOTTLE: (50, 300, 900),
    Material.HAIR: (300, 2000),
    Material.PIEBALD: (100, 1200),
    Material.PLAIN: (0, 40, 150),
}


def paint_backdrop(colour: Array, ink: Array, shot: Shot, empty: Array, dice: Dice) -> None:
    """Sky with clouds or stars, or a flat tone with speed lines."""
    rows, columns = np.indices(ink.shape)
    night = dice.colour((0.55, 0.7), (0, 0.6), (0.1, 0.35))
    day = (
        dice.colour((0.5, 0.62), (0.1, 0.6), (0.75, 1)),
        dice.colour((0, 1), (0, 0.15), (0.55, 0.9)),
    )
    tone = dice.pick(
        *((WHITE, WHITE, BLACK) if shot.blank else (night, *day)), dice.pale(), dice.colour()
    )
    haze = (rows / max(shot.view.horizon_y, shot.view.height * 0.3)).clip(0, 1)[empty, None] * dice(
        0, 0.8
    )
    colour[empty] = tone + (0.95 - tone) * haze
    if shot.blank and dice.chance(0.25):
        across, down = columns - shot.view.width / 2, rows - shot.view.height / 2
        angle = np.arctan2(down, across)
        ink[
            empty
            & (np.sin(angle * 90 + 3 * np.sin(angle * 37)) > 0.85)
            & (np.hypot(across, down) > 150)
        ] = 1
    elif tone is night:
        colour[empty & (dice.noise(ink.shape, 3) > 2.6)] = 0.95
    elif not shot.blank and dice.chance(0.4):
        clouds = empty & (
            dice.noise(ink.shape, 110, 45) + 0.25 * dice.noise(ink.shape, 18) > dice(0.4, 1)
        )
        colour[clouds] = 0.98
        ink[edges_of(clouds) & empty] = dice.pick(0, 0.6)


def lay_courses(colour: Array, ink: Array, seen: Buffers, dice: Dice) -> None:
    """Bricks, planks, tiles and stripes, laid in each solid's own frame."""
    sizes = dice.random.uniform(0.5, 1.6, seen.part.max() + 1)
    drawn, strength = dice.noise(ink.shape, 30) > dice.pick(-9, -9, -0.6, 0.2), dice(0.3, 1)
    for material, (width, height) in COURSES.items():
        where = seen.material == material
        axes = seen.solid_axes[seen.solid[where]]
        size = sizes[seen.part[where]] * np.where(
            seen.label[where] == CLASSES.index("person"), 0.2, 1
        )
        x, y, z = np.einsum("ni,nij->jn", seen.position[where], axes) / size
        sideways, upward, _ = np.abs(np.einsum("ni,nij->jn", seen.normal[where], axes)) > 0.7
        row = np.round(np.where(upward, z, y) / height)
        column = np.round(
            np.where(sideways, z, x) / width + row * 0.5 * (material == Material.BRICK)
        )
        cells = np.zeros(ink.shape, np.float32)
        cells[where] = column * 57 + row * 131
        joints = edges_of(cells) & where
        ink[joints & drawn & (cv2.blur(joints.astype(np.float32), (7, 7)) < 0.45)] = strength
        colour[where] *= 1 + dice(0, 0.12) * np.sin(cells[where] * 12.9)[:, None]


def mottle(colour: Array, seen: Buffers, dice: Dice) -> None:
    shape = seen.depth.shape
    blotches = dice.noise(shape, dice(8, 25), dice(5, 12)) + 0.6 * dice.noise(shape, 3.5)
    strands = dice.noise(shape, 2.5, 25)
    colour[
        (seen.material == Material.PIEBALD)
        & (dice.noise(shape, dice(20, 60)) + 0.15 * blotches > 0.4)
    ] = dice.pick(BLACK, dice.brown(), dice.brown())
    for material, texture, most in (
        (Material.MOTTLE, blotches, 0.15),
        (Material.LEAF, blotches, 0.25),
        (Material.GRASS, blotches, 0.14),
        (Material.HAIR, strands, 0.28),
    ):
        where = seen.material == material
        colour[where] *= 1 + most * dice(0.2, 1) * texture[where][:, None]


def add_strokes(ink: Array, seen: Buffers, focal: float, dice: Dice) -> None:
    """Short pen marks: blades, leaves, folds and fur."""
    for material, counts in STROKE_COUNTS.items():
        layer, where = np.zeros(ink.shape, np.uint8), seen.material == material
        points = dice.random.integers(0, ink.shape[::-1], (dice.pick(*counts), 2))
        for point in points[where[points[:, 1], points[:, 0]]]:
            length = min(focal / seen.depth[point[1], point[0]] * 0.1, 22)
            if material == Material.GRASS:
                marks = [
                    [[blade * 0.2, 0], [blade * 0.4 + dice(-0.4, 0.4), -dice(0.4, 1.2)]]
                    for blade in (-1, 0, 1)
                ]
            elif material == Material.LEAF:
                marks = [dice.random.uniform(-0.7, 0.7, (4, 2)).cumsum(0) * max(1, 5 / length)]
            elif seen.label[point[1], point[0]] == GROUND:
                marks = [[[0, 0], [dice(0.5, 3), dice.normal(0.05)]]]
            else:
                step = np.array([dice.normal(0.6), 1]) * dice(0.3, 1.2)
                marks = [[step * 0, step + dice.normal(0.2), step * 2]]
            cv2.polylines(
                layer,
                list((point + np.array(marks) * length).astype(np.int32)),
                False,
                dice(128, 255),
            )
        np.maximum(ink, layer * where / np.float32(255), out=ink)
