"""Inked solids for props and sets: boards, logs, stones and turned things. All in metres."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, between, cells, graded, line, paint, shaded, sheet
from inkwalk.ink.rasters import mix
from inkwalk.splats import Gaussians, concatenate, patches, unit

Rng = np.random.Generator
PEN = 0.0042
"""The sigma of an outline on something of the size of furniture."""
CUT_WOOD = paint("#f0c98a")


def put(
    splats: Gaussians,
    position: ArrayLike = (0, 0, 0),
    turn: ArrayLike = (0, 0, 0),
    scale: float = 1,
) -> Gaussians:
    """Scaled, turned about x, then y, then z, and moved."""
    transform = np.eye(4)
    transform[:3, :3] = scale * Rotation.from_euler("xyz", turn).as_matrix()
    transform[:3, 3] = position
    return splats.transformed(transform)


def curve(knots: ArrayLike, count: int) -> Array:
    """So many points on a smooth line through the knots."""
    points = np.asarray(knots, float)
    along = np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())
    return np.asarray(PchipInterpolator(along, points)(np.linspace(0, along[-1], count)))


def board(
    corner: ArrayLike,
    along: ArrayLike,
    across: ArrayLike,
    colour: ArrayLike,
    rng: Rng,
    grain: float = 1.0,
    pen: float = PEN,
    step: float = 0.13,
) -> Gaussians:
    """One outlined face, whose grain runs `along`. It faces towards the cross product."""
    start, u, v = (np.asarray(vector, float) for vector in (corner, along, across))
    length, width = float(np.linalg.norm(u)), float(np.linalg.norm(v))
    finest = min(0.024, 7 * pen)
    rows, columns = graded(length, finest, step), graded(width, finest, 0.7 * step)
    grid = start + rows[:, None, None] * u + columns[:, None] * v
    streaks = 1 + grain * 0.035 * rng.normal(size=(len(columns) - 1, 1))
    proud = 2 * pen * unit(np.cross(u, v))
    sides = [grid[:, [0, -1]].swapaxes(0, 1), grid[[0, -1]]]
    parts = [sheet(grid, streaks * np.asarray(colour))]
    parts += [line(side + proud, pen * _pressure(side, rng)) for side in sides]
    for _ in range(round(grain * width / 0.06) if len(rows) > 5 else 0):
        first = rng.integers(1, len(rows) - 3)
        run = rows[first : min(first + rng.integers(3, 8), len(rows) - 1)]
        offset = rng.uniform(0.15, 0.85) + 0.006 / width * np.sin(9 * length * run + first)
        points = start + run[:, None] * u + offset[:, None] * v + proud
        parts.append(line(points, 0.5 * pen, mix(np.asarray(colour), INK, 0.55), 0.8))
    return concatenate(parts)


def block(
    middle: ArrayLike,
    size: ArrayLike,
    colour: ArrayLike,
    rng: Rng,
    faces: str = "xXYzZ",
    grain: float = 1.0,
    pen: float = PEN,
) -> Gaussians:
    """A box of boards. `faces` names those that can be seen: "x" looks along -X, "X" along +X."""
    edges, parts = np.diag(np.asarray(size, float)), []
    for face in faces:
        axis, sign = "xyz".index(face.lower()), 1 if face.isupper() else -1
        u, v = sorted(np.delete(edges, axis, axis=0), key=lambda edge: -edge.max())
        v = v * np.sign(sign * np.cross(u, v)[axis])
        corner = np.add(middle, (sign * edges[axis] - u - v) / 2)
        parts.append(board(corner, u, v, colour, rng, grain, pen))
    return concatenate(parts)


def rings(path: Float[Array, "stations 3"], radii: ArrayLike, sides: int) -> Array:
    """The grid of a tube round a path, facing outwards."""
    ahead = unit(np.gradient(path, axis=0))
    whole = unit(path[-1] - path[0])
    side = unit(np.cross(ahead, UP if abs(whole[1]) < 0.7 else np.array([1.0, 0, 0])))
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    spokes = side[:, None] * np.cos(angles) - np.cross(ahead, side)[:, None] * np.sin(angles)
    return np.asarray(path[:, None] + spokes * np.reshape(radii, (len(path), -1, 1)))


def bark(grid: Array, colour: ArrayLike, rng: Rng, share: float, pen: float = PEN) -> Gaussians:
    """Paints a tube, with strokes along `share` of it.

    The strokes stand out like fins: hairlines from the front, and a bold contour at the rim.
    """
    means, along, across = cells(grid)
    normals = unit(np.cross(along, across))
    wander = rng.normal(size=means.shape[:2]).cumsum(axis=0)
    inked = np.sin(0.7 * wander + rng.uniform(0, 7, means.shape[1])) > np.cos(np.pi * share)
    tones = 1 + 0.04 * np.sin(0.4 * wander[..., None]) + 0.03 * rng.normal(size=(len(means[0]), 1))
    places = (
        means
        + (1.6 * pen + 0.22 * np.linalg.norm(across, axis=-1, keepdims=True)) * normals
        + 0.3 * np.sin(0.3 * wander)[..., None] * across
    )
    fins = patches(
        places[inked],
        0.6 * along[inked],
        1.5 * pen * normals[inked],
        mix(np.broadcast_to(colour, means.shape)[inked], INK, 0.8),
    )
    fins.axes[:, :, 2] = 0.45 * pen * unit(across[inked])
    return concatenate([sheet(grid, tones * colour), fins])


def limb(
    path: Array, radii: ArrayLike, colour: ArrayLike, rng: Rng, pen: float = PEN, share: float = 0.4
) -> Gaussians:
    """A trunk, a branch or a pole."""
    widths = np.broadcast_to(radii, len(path))
    sides = int(np.clip(6 + widths.max() / pen * 0.42, 8, 26))
    return bark(rings(path, widths, sides), colour, rng, share, pen)


def log(
    start: ArrayLike,
    end: ArrayLike,
    radius: float,
    colour: ArrayLike,
    rng: Rng,
    pen: float = PEN,
    ends: Sequence[int] = (0, 1),
    step: float = 0.15,
) -> Gaussians:
    """A length of wood, with rings on those of its `ends` that show."""
    run = np.subtract(end, start, dtype=float)
    path = between(start, end, graded(float(np.linalg.norm(run)), 6 * pen, step))
    radii = radius * (1 + 0.035 * np.sin(np.linspace(0, 7, len(path)) + rng.uniform(0, 7)))
    cuts = [cut_end(path[-end], run * (2 * end - 1), radii[-end], pen) for end in ends]
    return concatenate([limb(path, radii, colour, rng, pen, 0.3 if radius > 0.1 else 0.42), *cuts])


def cut_end(middle: Array, normal: Array, radius: float, pen: float = PEN) -> Gaussians:
    shares = np.array([1.0, 0.84, 0.6, 0.32, 0.02])
    path = middle + np.linspace(0, 1e-3, len(shares))[:, None] * unit(normal)
    grid = rings(path, radius * shares, 18)
    proud = grid + 2.5 * pen * unit(normal)
    return concatenate(
        [
            sheet(grid, CUT_WOOD * np.array([0.8, 1.0, 0.95, 0.9])[:, None, None]),
            line(proud[0], pen),
            line(proud[2, :16], 0.55 * pen, 0.5 * CUT_WOOD),
            line(proud[3, 3:], 0.55 * pen, 0.5 * CUT_WOOD),
        ]
    )


def turned(
    profile: ArrayLike,
    colours: ArrayLike,
    hoops: Sequence[int] = (),
    stations: int = 10,
    sides: int = 16,
    pen: float = PEN,
) -> Gaussians:
    """A curve of (radius, height), listed upwards, spun about +Y and inked at some stations."""
    radii, heights = curve(profile, stations + 1).T
    angles = np.linspace(0, -2 * np.pi, sides + 1)
    spokes = np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])
    grid = radii[:, None, None] * spokes + heights[:, None, None] * UP
    inked = [line(grid[hoop] + 1.5 * pen * spokes, pen) for hoop in hoops]
    return concatenate([sheet(grid, colours), *inked])


def stone(
    size: ArrayLike,
    colour: ArrayLike,
    rng: Rng,
    squareness: float = 0.6,
    pen: float = PEN,
    most: int = 12,
) -> Gaussians:
    """An outlined dome on y = 0, of this width, height and depth, at `most` so many splats across.

    It is round at a `squareness` of 1, and squarer towards 0.
    """
    width, height, depth = np.asarray(size, float)
    counts = (np.array([depth, width]) / pen / 6).clip(4, most).astype(int)
    z, x = np.meshgrid(
        *(np.sin(np.linspace(-np.pi / 2, np.pi / 2, n + 1)) for n in counts), indexing="ij"
    )
    out, power, turn = np.maximum(np.abs(x), np.abs(z)), 2 / squareness, np.arctan2(x, z)
    lumps = 1 + sum(0.035 * np.sin(k * turn + rng.uniform(0, 7)) for k in (2, 3, 5))
    level = lumps * out / ((np.abs(x) ** power + np.abs(z) ** power) ** (1 / power) + 1e-9) / 2
    grid = np.stack([width * x * level, height * np.sqrt(1 - out**2.4), depth * z * level], axis=-1)
    means, along, across = cells(grid)
    tones = shaded(colour, unit(np.cross(along, across)))
    tones *= (
        0.78
        + 0.26 * means[..., 1:2] / height
        + 0.04 * np.sin(means @ rng.normal(0, 7 / width, (3, 1)))
    )
    rim = np.vstack([grid[0], grid[1:, -1], grid[-1, -2::-1], grid[-2::-1, 0]])
    rim = (
        rim * (1 + 4 * pen / np.array([width, 1, depth]))
        + (2 * pen + 0.5 * min(height, 8 * pen)) * UP
    )
    return concatenate([sheet(grid, tones, shade=False), line(rim, pen * _pressure(rim, rng))])


def _pressure(points: Array, rng: Rng) -> Array:
    """A hand does not press evenly."""
    return np.asarray(1 + 0.2 * np.sin(0.8 * np.arange(points.shape[-2] - 1) + rng.uniform(0, 7)))
