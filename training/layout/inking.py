"""Draws a ray-cast shot with outlines and shade, in one of several print styles."""

import cv2
import numpy as np

from inkwalk.arrays import Array
from training.layout.buffers import GROUND, OBJECTS, Buffers, edges_of
from training.layout.dice import BLACK, WHITE, Dice
from training.layout.shots import Shot
from training.layout.stage import Material
from training.layout.textures import add_strokes, lay_courses, mottle, paint_backdrop

LUMA = np.array([0.3, 0.55, 0.15], np.float32)
STYLES = (
    "flat",
    "flat",
    "paint",
    "paint",
    "paint",
    "line",
    "line",
    "hatch",
    "tone",
    "tone",
    "halftone",
    "tint",
)


def draw(shot: Shot, seen: Buffers, dice: Dice) -> tuple[Array, Array]:
    """The picture, from 0 to 1, and the colour of its paper."""
    colour, ink = seen.colour.copy(), np.zeros(seen.depth.shape, np.float32)
    paint_backdrop(colour, ink, shot, seen.solid < 0, dice)
    lay_courses(colour, ink, seen, dice)
    mottle(colour, seen, dice)
    add_strokes(ink, seen, shot.view.focal, dice)
    shade = _shade(seen, dice)
    style = "line" if shot.doodle else dice.pick(*STYLES)
    ink = np.maximum(
        ink * (not shot.doodle),
        _outlines(seen, shot.blank and (shot.doodle or dice.chance(0.6)), dice),
    )
    ink_colour, paper = BLACK, WHITE
    if style in ("line", "hatch", "tone"):
        colour = np.dstack([_monochrome(style, colour @ LUMA, shade, seen, dice)] * 3)
    else:
        colour = _coloured(style, colour, shade, dice)
    if style == "paint":
        hatched = (shade + dice.noise(ink.shape, 10) * 0.15 > 0.55) & (
            _hatching(ink.shape, dice) > 0.5
        )
        ink, ink_colour = np.maximum(ink * dice(0.5, 1), hatched * dice(0, 0.5)), dice.brown() * 0.4
    if style == "halftone":
        ink = np.maximum(
            ink,
            (shade + dice.noise(ink.shape, 6, 20) * 0.12 > dice(0.6, 0.8)) & (seen.label != GROUND),
        )
    if style == "halftone" or dice.chance(0.25):
        paper, fade = dice.colour((0.09, 0.14), (0.1, 0.35), (0.82, 0.98)), dice(0, 0.35)
        colour = (colour * (1 - fade) + fade * (colour @ LUMA)[..., None]) * paper
    return (colour + (ink_colour - colour) * ink[..., None]).astype(np.float32), paper


def _shade(seen: Buffers, dice: Dice) -> Array:
    light = np.array([dice(-1, 1), dice(0.4, 1), -dice(0.2, 1)], np.float32)
    shade = (0.5 - 0.6 * seen.normal @ (light / np.linalg.norm(light))).clip(0, 1) * (
        seen.solid >= 0
    )
    on_ground, shadows = seen.label == GROUND, np.zeros(shade.shape, np.uint8)
    shade[on_ground] *= 0.4
    for owner in np.unique(seen.owner[np.isin(seen.label, OBJECTS)]) if dice.chance(0.6) else ():
        x, y, width, height = cv2.boundingRect((seen.owner == owner).astype(np.uint8))
        centre = (int(x + width * (0.5 - light[0] * 0.3)), y + height - 3)
        cv2.ellipse(shadows, centre, (int(width * 0.65), width // 10 + 2), 0, 0, 360, 1, -1)
    shade[on_ground & (shadows > 0) & (seen.material.max() != Material.STICK)] = 0.9
    return shade


def _outlines(seen: Buffers, objects_only: bool, dice: Dice) -> Array:
    is_object = np.isin(seen.label, OBJECTS)
    creases = sum(
        np.abs(seen.normal - np.roll(seen.normal, 1, axis)).sum(2) > 0.8 for axis in (0, 1)
    )
    lines = (edges_of(seen.part) | (creases > 0)) & (
        dice.noise(is_object.shape, 12) > dice.pick(-9, -9, -1.2)
    )
    lines = (lines & (is_object | (not objects_only))).astype(np.float32)
    bold = cv2.dilate(lines, np.ones((dice.pick(1, 2, 2, 3),) * 2))
    contours = cv2.dilate(
        edges_of(seen.owner * is_object).astype(np.float32), np.ones((dice.count(1, 3),) * 2)
    )
    return np.maximum(np.where(seen.depth < 12, bold, lines), contours)


def _hatching(shape: tuple[int, ...], dice: Dice) -> Array:
    rows, columns = np.indices(shape, np.float32)
    angle = dice(0.4, 2.7)
    across = columns * np.cos(angle) + rows * np.sin(angle) + dice.noise(shape, 20) * 0.8
    return np.sin(across * 2 * np.pi / dice(3.5, 7))


def _dots(shape: tuple[int, ...], dice: Dice) -> Array:
    rows, columns = np.indices(shape, np.float32) * dice(1.1, 1.7)
    return np.sin(columns) * np.sin(rows)


def _monochrome(style: str, light: Array, shade: Array, seen: Buffers, dice: Dice) -> Array:
    grey = np.ones_like(light)
    if style == "hatch":
        darkness = ((1 - light) * 0.6 + shade * 0.7 + dice.noise(light.shape, 25) * 0.08) * (
            seen.solid >= 0
        )
        for level in (0.5, 0.75):
            grey[(darkness > level) & (_hatching(light.shape, dice) > 0.4)] = 0.2
    if style == "tone":
        grey = (light * dice(1.1, 1.7) - 0.25 * (shade > 0.5)).clip(0, 1)
        grey = np.round(grey * 4) / 4 if dice.chance(0.5) else grey
        grey = grey + (grey < 0.95) * dice(0, 0.2) * _dots(light.shape, dice)
    grey[(light < dice(0.15, 0.42)) & (np.isin(seen.label, OBJECTS) | dice.chance(0.25))] = 0.08
    return grey


def _coloured(style: str, colour: Array, shade: Array, dice: Dice) -> Array:
    colour = colour * (1 - dice(0.1, 0.55) * (shade if style == "paint" else shade > 0.5))[
        ..., None
    ].astype(np.float32)
    if style == "paint":
        wash = np.dstack([dice.noise(shade.shape, 30) for _ in range(3)]) * dice(0.005, 0.035)
        grain = dice.noise(shade.shape, dice(3, 12))[..., None] * dice(0.02, 0.1)
        return cv2.GaussianBlur(colour, (0, 0), dice(0.5, 1.3)) * (1 + wash + grain)
    if style == "halftone":
        misprinted = np.roll(colour, (dice.count(-2, 2), dice.count(-2, 2)), (0, 1))
        return misprinted + dice(0.08, 0.2) * _dots(shade.shape, dice)[..., None] * (
            1.1 - misprinted
        )
    if style == "tint":
        tint = dice.colour((0, 1), (0.4, 0.8), (0.7, 1))
        return colour * 0.25 + 0.75 * tint * (0.35 + 0.8 * colour @ LUMA)[..., None]
    return colour
