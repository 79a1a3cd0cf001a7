"""Drawing in space with splats: flat paint, pen lines and inked leaves.

Splats are sorted by their centres, so a line stays crisp only if it stands a little proud of its
paint and is cut at the same stations.
"""

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike
from PIL import ImageColor

from inkwalk.arrays import Array
from inkwalk.ink.rasters import mix, ramp
from inkwalk.splats import Gaussians, concatenate, patches, unit

UP = np.array([0.0, 1.0, 0.0])
LIGHT = unit(np.array([-0.45, 0.75, 0.5]))
LIT, SHADED = np.array([1.08, 1.04, 0.95]), np.array([0.6, 0.58, 0.74])
"""What colours are multiplied by: light is warm, and shade is violet."""
COVER = 0.68
"""A splat's sigma, as a share of its cell, at which a sheet is opaque."""
JOIN = 0.58
"""The same for a line, at which it is unbroken."""


def paint(*codes: str) -> Float[Array, "... 3"]:
    """The colour of one code such as "#c84a32", or a row for each of several."""
    return np.asarray(np.squeeze([ImageColor.getrgb(code) for code in codes]) / 255)


INK = paint("#241621")


def blend(stops: Float[Array, "stops 3"], shares: ArrayLike) -> Float[Array, "... 3"]:
    """Colours along a gradient, from its first stop at 0 to its last at 1."""
    marks = np.linspace(0, 1, len(stops))
    return np.stack([np.interp(np.asarray(shares, float), marks, c) for c in stops.T], axis=-1)


def shaded(colours: ArrayLike, normals: Float[Array, "... 3"]) -> Float[Array, "... 3"]:
    facing = normals @ LIGHT
    light = 0.6 * ramp(facing, -0.35, 0.1) + 0.4 * ramp(facing, 0.45, 0.75)
    return np.asarray(np.asarray(colours) * mix(SHADED, LIT, light[..., None]))


def graded(length: float, finest: float, coarsest: float) -> Float[Array, " stations"]:
    """Shares from 0 to 1, close together at both ends, where paint must stop crisply."""
    steps = [finest]
    while 2 * sum(steps) < length:
        steps.append(min(1.9 * steps[-1], coarsest))
    odd = 2 * sum(steps) - steps[-1] >= length
    marks = np.cumsum([0, *steps, *steps[::-1][odd:]])
    return np.asarray(marks / marks[-1])


def between(start: ArrayLike, end: ArrayLike, shares: Array) -> Float[Array, "... stations 3"]:
    first, last = (np.asarray(point, float)[..., None, :] for point in (start, end))
    return mix(first, last, shares[:, None])


def dabs(
    means: Float[Array, "... 3"],
    along: ArrayLike,
    widths: ArrayLike,
    colours: ArrayLike,
    opacities: ArrayLike = 1.0,
) -> Gaussians:
    """Touches of a round brush, `widths` in sigma, each drawn out to the sigma `along`."""
    drawn = np.broadcast_to(np.asarray(along, float), means.shape).reshape(-1, 3)
    width = np.broadcast_to(widths, means.shape[:-1]).reshape(-1, 1, 1)
    way = unit(drawn)[:, None]
    return Gaussians(
        means.reshape(-1, 3),
        width * np.eye(3) + (drawn[:, :, None] - width * way.swapaxes(1, 2)) * way,
        np.broadcast_to(colours, means.shape).reshape(-1, 3).clip(0, 1),
        np.array(np.broadcast_to(opacities, means.shape[:-1])).ravel(),
    )


def line(
    points: Float[Array, "... points 3"],
    widths: ArrayLike,
    colours: ArrayLike = INK,
    opacities: ArrayLike = 1.0,
) -> Gaussians:
    """Pen lines, a splat to each stretch between two points."""
    steps = np.diff(points, axis=-2)
    return dabs(points[..., 1:, :] - steps / 2, JOIN * steps, widths, colours, opacities)


def rule(start: ArrayLike, end: ArrayLike, width: float, colour: ArrayLike = INK) -> Gaussians:
    """Straight lines with neat ends."""
    length = float(np.linalg.norm(np.subtract(end, start), axis=-1).max())
    return line(between(start, end, graded(length, 5 * width, 24 * width)), width, colour)


def cells(grid: Float[Array, "... rows columns 3"]) -> tuple[Array, Array, Array]:
    """The middle of each cell of a grid, and its sides down the rows and along the columns."""
    a, b = grid[..., :-1, :-1, :], grid[..., 1:, :-1, :]
    c, d = grid[..., :-1, 1:, :], grid[..., 1:, 1:, :]
    return (a + b + c + d) / 4, (b + d - a - c) / 2, (c + d - a - b) / 2


def sheet(
    grid: Float[Array, "... rows columns 3"],
    colours: ArrayLike,
    shade: bool = True,
    opacities: ArrayLike = 1.0,
) -> Gaussians:
    """Opaque paint, a splat to a cell. It faces along rows × columns."""  # noqa: RUF002
    means, along, across = cells(grid)
    if shade:
        colours = shaded(colours, unit(np.cross(along, across)))
    return patches(
        means.reshape(-1, 3),
        COVER * along.reshape(-1, 3),
        COVER * across.reshape(-1, 3),
        np.broadcast_to(colours, means.shape).reshape(-1, 3).clip(0, 1),
        np.broadcast_to(opacities, means.shape[:-1]).ravel(),
    )


def leaves(
    stems: Float[Array, "leaves 3"],
    tips: Float[Array, "leaves 3"],
    normals: Float[Array, "#leaves 3"],
    width: float,
    colours: tuple[ArrayLike, ArrayLike],
    ink: ArrayLike | None,
    arch: float = 0.12,
    stations: int = 3,
    pen: float = 0.014,
) -> Gaussians:
    """Pointed leaves that run from one colour at the stem to another at the tip.

    `width`, `arch` and `pen` are shares of each one's length. One half is darker, as if folded.
    """
    lengths = np.linalg.norm(tips - stems, axis=1)[:, None, None]
    sideways = unit(np.cross(normals, tips - stems))[:, None]
    facing = unit(np.cross((tips - stems)[:, None], sideways))
    shares = 1 - np.linspace(1, 0, stations + 1) ** 1.3
    ribs = (
        between(stems, tips, shares)
        + facing * lengths * (4 * arch * shares * (1 - shares))[:, None]
    )
    bulge = np.sin(np.pi * (0.1 + 0.9 * shares))[:, None] ** 0.9
    halves = sideways * lengths * bulge * width / 2
    stem, tip = (np.broadcast_to(colour, stems.shape) for colour in colours)
    tones = between(stem, tip, (shares[1:] + shares[:-1]) / 2)[:, :, None] * [[0.86], [1.04]]
    fill = sheet(np.stack([ribs - 0.8 * halves, ribs, ribs + 0.8 * halves], 2), tones, shade=False)
    if ink is None:
        return fill
    edges = np.stack([ribs - halves, ribs + halves]) + 0.02 * lengths * facing
    return concatenate([fill, line(edges, pen * lengths[:, 0], ink)])


def around(angles: ArrayLike, rise: ArrayLike = 0.0) -> Float[Array, "... 3"]:
    """Level unit vectors, from +Z towards +X, plus `rise` upwards."""
    turn, up = np.broadcast_arrays(np.asarray(angles, float), np.asarray(rise, float))
    return np.stack([np.sin(turn), up, np.cos(turn)], axis=-1)
