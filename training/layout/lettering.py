"""Balloons, caption boxes and bare lettering, across or down the page."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkwalk.arrays import Array, Mask
from training.layout.dice import BLACK, WHITE, Dice

LETTERS = "EEEETTTAAAOOOIIINNNSSHHRRDDLLUUCMWFGYPBVK"


def letter(picture: Array, paper: Array, bare: bool, dice: Dice) -> list[Mask]:
    """Draw up to four balloons on the picture and return where each lies."""
    height, width = picture.shape[:2]
    vertical, size = dice.chance(0.35), dice.count(10, 24)
    masks: list[Mask] = []
    for _ in range(dice.count(1, 3) if bare else dice.pick(0, 0, 1, 1, 2, 2, 3, 4)):
        form = dice.pick("round", "round", "round", "boxy", "caption", "caption", "burst")
        form = "none" if dice.chance(0.6 if bare else 0.04) else form
        if vertical:
            half = np.array([dice.count(1, 4) * 0.62, dice.count(3, 9) * 0.55]) * size
        else:
            half = np.array(
                [
                    dice(0.08, 0.44 if form == "caption" else 0.3) * width,
                    dice.count(1, 6) * 0.58 * size,
                ]
            )
        half = np.minimum(half, [width * 0.45, height * 0.35])
        top = half[1] * 1.1 + dice(0, 25)
        y = dice.pick(top, top, top, height - top, dice(half[1], height - half[1]))
        centre = np.array(
            [dice.pick(half[0] * 1.1, width - half[0] * 1.1, dice(half[0], width - half[0])), y]
        )
        shape = _shape(picture.shape[:2], centre, half, form, dice)
        if any((mask & (shape > 0)).sum() > 0.08 * shape.sum() for mask in masks):
            continue
        outlined = cv2.dilate(shape, np.ones((dice.pick(3, 3, 5),) * 2)) > 0
        if form != "none":
            tinted = dice.chance(0.5 if form == "caption" else 0.08)
            picture[outlined] = BLACK
            picture[shape > 0] = (
                dice.colour((0.06, 0.2), (0.2, 0.8), (0.75, 1))
                if tinted
                else dice.pick(paper, WHITE)
            )
        text = (_columns if vertical else _lines)(picture.shape[:2], centre, half, size, dice)
        picture += (BLACK - picture) * (text * shape)[..., None]
        masks = [mask & ~outlined for mask in masks] + [outlined]
    return masks


def paint_signs(picture: Array, parts: Array, surfaces: Mask, dice: Dice) -> None:
    """Words on walls and things, which are not balloons."""
    places = np.argwhere(surfaces)
    for row, column in dice.random.permutation(places)[:2]:
        size = dice.count(12, 30)
        text = _lines(
            parts.shape,
            np.array([column, row]),
            np.array([3, dice.pick(0.6, 1.2)]) * size,
            size,
            dice,
        )
        picture[(text > 0.4) & (parts == parts[row, column])] = dice.pick(BLACK, dice.colour())


def _shape(size: tuple[int, int], centre: Array, half: Array, form: str, dice: Dice) -> Array:
    angles = np.linspace(0, 2 * np.pi, 120)
    power = {"round": dice(0.65, 1), "burst": 0.9, "boxy": dice(0.3, 0.55)}.get(form, 0.03)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    ripple = dice(0.1, 0.3) if form == "burst" else dice.pick(0, 0, 0.08) * (form == "round")
    reach = (1.02 + 0.33 * power) * (1 + ripple * np.abs(np.sin(angles * dice.count(5, 11))))
    outline = centre + (half + 5) * reach[:, None] * np.sign(circle) * np.abs(circle) ** power
    shape = np.zeros(size, np.uint8)
    cv2.fillPoly(shape, [outline.astype(np.int32)], 1)
    if form in ("round", "boxy") and dice.chance(0.8):
        root = dice(6, 16)
        tail = centre + np.array(
            [[-root, half[1]], [root, half[1]], [dice(-50, 50), half[1] * 1.4 + dice(15, 55)]]
        )
        cv2.fillPoly(shape, [tail.astype(np.int32)], 1)
    return shape


def _lines(shape: tuple[int, int], centre: Array, half: Array, size: int, dice: Dice) -> Array:
    layer = Image.new("L", shape[::-1])
    pen, font = ImageDraw.Draw(layer), ImageFont.load_default(size)
    capitals, weight = dice.chance(0.8), dice.pick(0, 0.3, 0.6)
    for y in np.arange(centre[1] - half[1] + size * 0.58, centre[1] + half[1], size * 1.16):
        count = max(2, int(half[0] * dice(2.4, 3.2) / size))
        line = "".join(" " if dice.chance(0.17) else dice.pick(*LETTERS) for _ in range(count))
        pen.text(
            (centre[0], y), line if capitals else line.lower(), 255, font, "mm", stroke_width=weight
        )
    shake = dice(0, 0.9)
    rows, columns = (axis + dice.noise(shape, 7) * shake for axis in np.indices(shape, np.float32))
    return cv2.remap(np.asarray(layer, np.float32) / 255, columns, rows, cv2.INTER_LINEAR)


def _columns(shape: tuple[int, int], centre: Array, half: Array, size: int, dice: Dice) -> Array:
    """Made-up glyphs of a few strokes, in columns as in manga."""
    layer = np.zeros(shape, np.uint8)
    left, top = centre - half
    for x in np.arange(left, centre[0] + half[0] - size * 0.8, size * 1.22):
        for y in np.arange(top, centre[1] + half[1] * dice(0.2, 1) - size * 0.8, size * 1.08):
            for _ in range(dice.count(2, 6)):
                a, b, c, d = dice.random.uniform(0, 0.9, 4)
                stroke = dice.pick(
                    [[0, a], [0.85, a]], [[a, 0], [a, 0.85]], [[a, b], [c, d], [b, a]]
                )
                points = (np.array(stroke) * size + [x, y]).astype(np.int32)
                cv2.polylines(layer, [points], False, 255, 1 + (size > 19), cv2.LINE_AA)
    return layer / np.float32(255)
