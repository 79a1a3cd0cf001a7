"""Quick pictures to fill panels with, full of straight lines that are not borders."""

import cv2
import numpy as np
from numpy.random import Generator

from inkwalk.arrays import Array, Rgb

SIDE = 560
MANNERS = ("line", "line", "tone", "tone", "flat", "flat", "flat", "painted", "painted", "night")


class _Canvas:
    def __init__(self, rng: Generator) -> None:
        self.rng, self.manner = rng, rng.choice(MANNERS)
        self.tint, self.spread = rng.uniform(70, 220, 3), rng.uniform(20, 100)
        self.ink = (rng.uniform(0, 60),) * 3
        self.pixels = np.full((SIDE, SIDE, 3), self.colour(), np.uint8)

    def colour(self) -> list[float]:
        rng = self.rng
        if self.manner == "line":
            return [rng.choice([255, 20, 200], p=[0.84, 0.08, 0.08]).item()] * 3
        if self.manner == "tone":
            return [rng.choice([255, 255, 225, 190, 150, 90, 25]).item()] * 3
        colour = self.tint + rng.normal(0, self.spread, 3) / 2 + rng.normal(0, 45)
        if rng.random() < 0.12:
            colour[:] = rng.choice([250, 20])
        return (colour * (0.45 if self.manner == "night" else 1)).clip(0, 255).tolist()

    def shape(self, points: Array) -> None:
        outline = [points.astype(np.int32)]
        cv2.fillPoly(self.pixels, outline, self.colour())
        if self.manner != "painted" or self.rng.random() < 0.4:
            width = int(self.rng.choice([1, 1, 1, 2]))
            cv2.polylines(self.pixels, outline, True, self.ink, width, cv2.LINE_AA)

    def strokes(self, starts: Array, ends: Array) -> None:
        lines = list(np.stack([starts, ends], axis=1).astype(np.int32))
        cv2.polylines(self.pixels, lines, False, self.ink, 1, cv2.LINE_AA)


def draw_picture(rng: Generator) -> Rgb:
    canvas = _Canvas(rng)
    if rng.random() < 0.6:
        left, right = rng.uniform(0.3, 0.8) * SIDE + rng.normal(0, rng.choice([0, 40]), 2)
        canvas.shape(
            np.array([(-9, left), (SIDE + 9, right), (SIDE + 9, 2 * SIDE), (-9, 2 * SIDE)])
        )
    for _ in range(rng.choice([0, 1, 3, 6, 14])):
        _building(canvas)
    for _ in range(rng.choice([0, 0, 1, 3])):
        _parallels(canvas)
    for _ in range(rng.choice([0, 0, 30, 150])):
        canvas.shape(blob(rng, rng.uniform(0, SIDE, 2), rng.uniform(3, 16, 2)))
    for _ in range(rng.integers(2, 14)):
        _figure(canvas)
    for _ in range(rng.choice([0, 3, 12])):
        starts = rng.uniform(0, SIDE, 2) + rng.normal(0, rng.uniform(8, 50), (80, 2))
        canvas.strokes(starts, starts + rng.normal(0, 9, 2) + rng.normal(0, 2, (80, 2)))
    if canvas.manner in ("line", "flat"):
        return canvas.pixels
    cells = rng.choice([4, 12, 60, 200])
    shade = cv2.resize(rng.normal(1, 0.09, (cells, cells)).astype(np.float32), (SIDE, SIDE))
    return cv2.multiply(canvas.pixels, cv2.merge([shade] * 3), dtype=cv2.CV_8U)


def blob(rng: Generator, centre: Array, radii: Array, roughness: float = 0.14) -> Array:
    angles = np.linspace(0, 2 * np.pi, 36, endpoint=False)
    waves = np.sin(angles[:, None] * (2, 3, 5, 9) + rng.uniform(0, 7, 4))
    reach = 1 + waves @ rng.normal(0, roughness, 4) * 0.7
    return centre + np.c_[np.cos(angles), np.sin(angles)] * radii * reach[:, None]


def _building(canvas: _Canvas) -> None:
    """A wall, a door or a post, perhaps with windows, square on or in perspective."""
    rng = canvas.rng
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    size, start = SIDE * np.exp(rng.uniform(-3.2, 0, 2)), SIDE * rng.uniform(-0.2, 0.9, 2)
    shear = np.array([(1, rng.choice([0, rng.normal(0, 0.4)])), (rng.normal(0, 0.02), 1)])
    canvas.shape(square * size @ shear + start)
    counts = rng.integers(0, 5, 2)
    for cell in np.ndindex(*counts):
        canvas.shape((square * 0.7 + cell + 0.15) / counts * size @ shear + start)


def _parallels(canvas: _Canvas) -> None:
    """Planks, or lines of speed or of perspective."""
    rng = canvas.rng
    count = rng.integers(3, 30)
    if rng.random() < 0.5:
        angles = rng.uniform(0, 7) + rng.normal(0, 1, count)
        rays, centre = np.c_[np.cos(angles), np.sin(angles)], rng.uniform(0, SIDE, 2)
        canvas.strokes(centre + rays * rng.uniform(20, 150, (count, 1)), centre + rays * SIDE)
    else:
        step = rng.permutation(np.eye(2))
        starts = rng.uniform(-50, SIDE, 2) + np.arange(count)[:, None] * step[0] * rng.uniform(
            4, 30
        )
        canvas.strokes(starts, starts + step[1] * rng.uniform(40, SIDE))


def _figure(canvas: _Canvas) -> None:
    rng = canvas.rng
    centre, size = rng.uniform(0, SIDE, 2), np.exp(rng.uniform(2.6, 4.4))
    for share in (1, 0.8, 0.6, 0.5, 0.3, 0.3, 0.15, 0.1, 0.1):
        place = centre + rng.normal(0, size, 2) * (0.4, 0.8)
        canvas.shape(blob(rng, place, size * share * rng.uniform(0.5, 1.3, 2)))
