"""Drawing new things as the artist might: flat washes under a wobbling ink line."""

import cv2
import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, Positions, Tint, mottle
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.painting.dabs import Surface, paint
from inkwalk.world.survey.style import Style

STROKE_LENGTH = 3.0
"""One splat of a line is this many pen widths long."""
FILL_BUDGET = 55_000
SUBPIXEL_BITS = 4


def strokes(
    starts: Positions, ends: Positions, widths: Array | float, colours: Array, opacity: float = 1.0
) -> Gaussians:
    """Short pieces of line, round in section so that they show from every side."""
    along = (ends - starts).T
    lengths = np.sqrt(np.square(along + 1e-7).sum(axis=0))
    x, y, z = way = (along + 1e-7) / lengths
    # Two directions square to `way`, as in Duff et al., "Building an Orthonormal Basis, Revisited".
    sign = np.copysign(1, z)
    lean, radii = -1 / (sign + z), np.multiply(widths, 0.36)
    axes = np.empty((len(starts), 3, 3), np.float32)
    axes.T[0] = radii * np.array([1 + sign * x * x * lean, sign * x * y * lean, -sign * x])
    axes.T[1] = radii * np.array([x * y * lean, sign + y * y * lean, -y])
    axes.T[2] = 0.62 * along + 1e-5 * way
    painted = np.array(np.broadcast_to(colours, starts.shape))
    return Gaussians((starts + ends) / 2, axes, painted, np.full(len(starts), opacity))


def resample(path: Array, step: float) -> Array:
    """Points evenly along a path, no more than `step` apart."""
    marks = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))])
    along = np.linspace(0, marks[-1], int(marks[-1] / step) + 2)
    return np.column_stack([np.interp(along, marks, axis) for axis in path.T])


def rectangle(left: float, bottom: float, right: float, top: float) -> Points:
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


def arc(centre: ArrayLike, radii: ArrayLike, start: float = 0, end: float = 2 * np.pi) -> Points:
    angles = np.linspace(start, end, 24)
    return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * radii + centre)


class Sketch:
    """A sheet measured in metres from its bottom left corner. Later shapes cover earlier ones."""

    def __init__(self, size: tuple[float, float], pen: float, style: Style, cell: float) -> None:
        self.size, self.pen, self.style, self.cell = size, pen, style, cell
        shape = (int(size[1] / cell) + 1, int(size[0] / cell) + 1)
        self._colours = np.zeros((*shape, 3), np.float32)
        self._layers = np.zeros(shape, np.float32)
        self._layer = 0
        self._lines: list[Float[Array, "pieces 9"]] = []

    def fill(self, polygon: ArrayLike, colour: Tint) -> None:
        corners = np.asarray(polygon) / self.cell - 0.5
        fixed = [np.rint(corners * 2**SUBPIXEL_BITS).astype(np.int32)]
        self._layer += 1
        cv2.fillPoly(self._colours, fixed, colour.tolist(), shift=SUBPIXEL_BITS)
        cv2.fillPoly(self._layers, fixed, (self._layer,), shift=SUBPIXEL_BITS)

    def line(self, path: ArrayLike, weight: float = 1.0, colour: Tint | None = None) -> None:
        points = resample(np.asarray(path, float), STROKE_LENGTH * self.pen)
        pieces = np.empty((len(points) - 1, 9))
        pieces[:, :2], pieces[:, 2:4] = points[:-1], points[1:]
        pieces[:, 4], pieces[:, 5] = weight * self.pen, self._layer
        pieces[:, 6:] = self.style.ink if colour is None else colour
        pieces[[0, -1], 4] *= 0.75
        self._lines.append(pieces)

    def shape(self, polygon: ArrayLike, colour: Tint, weight: float = 1.0) -> None:
        corners = np.asarray(polygon)
        self.fill(corners, colour)
        self.line(np.vstack([corners, corners[:1]]), weight, self.style.line_on(colour))

    def splats(self, surface: Surface) -> Gaussians:
        """`surface` maps the sheet's metres, and metres behind it, into the world."""
        dabs = paint(self._colours, self._layers > 0, FILL_BUDGET, levels=4)
        parts = [dabs.lay(lambda points, behind: surface(points * self.cell, behind * self.cell))]
        if self._lines:
            parts.append(self._ink(surface))
        return concatenate(parts)

    def _ink(self, surface: Surface) -> Gaussians:
        pieces = np.concatenate(self._lines)
        middles = (pieces[:, :2] + pieces[:, 2:4]) / 2
        columns, rows = (middles / self.cell).astype(int).clip(0, None).T
        # The lowest layer nearby, so that a line survives along the edge of a later shape.
        layers = cv2.erode(self._layers, np.ones((2, 2)))
        above = layers[rows.clip(None, len(layers) - 1), columns.clip(None, layers.shape[1] - 1)]
        shown = above <= pieces[:, 5]
        pieces, middles = pieces[shown], middles[shown]
        lift = np.full(len(pieces), -1.2 * self.cell)
        starts, ends = (surface(self._wobbled(pieces[:, at : at + 2]), lift) for at in (0, 2))
        pressure = 1 + 0.18 * mottle(middles, 25 * self.pen, 3).clip(-2, 2)
        return strokes(starts, ends, pieces[:, 4] * pressure, pieces[:, 6:])

    def _wobbled(self, points: Points) -> Points:
        drift = np.column_stack([mottle(points, 45 * self.pen, seed) for seed in (1, 2)])
        return np.asarray(points + 0.28 * self.pen * drift)
