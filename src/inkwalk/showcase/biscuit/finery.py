"""What Biscuit wears. Each piece is a solid that follows one joint rigidly."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Vector
from inkwalk.hero.figurine import Painted
from inkwalk.hero.surfaces.colours import mix
from inkwalk.hero.surfaces.mesh import contour
from inkwalk.hero.surfaces.surface import BodySurface, Surface, grid_points
from inkwalk.ink.brush import blend, paint
from inkwalk.ink.rasters import ramp
from inkwalk.ink.shapes import curve
from inkwalk.rig.skeleton import Skeleton
from inkwalk.showcase.biscuit.face import INK, Head
from inkwalk.splats import unit

WHITE = np.ones(3)
FRAME, POLLEN, LEAF = paint("#20182c", "#ffc933", "#58a848")
LENS = paint("#7a4a9c", "#3a2a60", "#1c1630")
BLUE = paint("#1745a8", "#2670e0", "#62a8ff")
FLOWERS = (
    (paint("#f0508c", "#ffa8c8"), (0.05, 0.95, 0.42), 0.4),
    (paint("#ff9a28", "#ffe060"), (-0.55, 0.82, 0.3), 0.32),
    (paint("#f04c44", "#ff9478"), (0.62, 0.78, 0.25), 0.32),
    (paint("#9868e0", "#d4b8ff"), (-0.32, 0.92, -0.28), 0.3),
    (paint("#ff9a28", "#ffe060"), (0.34, 0.92, -0.3), 0.3),
)
"""Each one's colours from the middle outwards, its direction from the skull's centre, and size."""
LENS_MIDDLE, LENS_SIZE, WRAP = (0.45, 0.3), (0.4, 0.33), 0.3

Field = Callable[[Array], Array]


def finery(skin: BodySurface, head: Head, skeleton: Skeleton) -> list[Painted]:
    """Sunglasses, a nose, a crown of flowers, and a bow at his throat."""
    skull = head.local(skin.vertices[skin.share("head") > 0.9])

    def pinned(
        joint: str,
        piece: tuple[Field, Field],
        at: ArrayLike,
        reach: ArrayLike,
        turn: Array | None = None,
        voxel: float = 0.04,
    ) -> Painted:
        """`piece` is its signed distance and its colour, in skull radii about its own origin."""
        distances, colours = piece
        grid = grid_points(-np.asarray(reach), np.asarray(reach), voxel)
        vertices, topology = contour(distances(grid), grid[0, 0, 0], voxel)
        vertices = topology.relax(vertices)
        placed = head.centre + head.radius * (
            vertices @ (np.eye(3) if turn is None else turn.T) + at
        )
        weights = np.tile(np.equal(skeleton.names, joint), (len(vertices), 1)).astype(float)
        return Painted(Surface(placed, topology, weights), colours(topology.refine(vertices)), 2.0)

    def on_skull(way: Vector) -> Vector:
        return np.asarray(skull[(unit(skull) @ way).argmax()])

    brow = on_skull(unit(np.array([0.3, 0.32, 0.9])))[2] + 0.17
    nose = head.tip(skin.vertices) - (0, 0.01, 0.06)
    pieces = [
        pinned("head", (_glasses, _glasses_colours), (0, 0, brow), (1.15, 0.75, 1.3), voxel=0.036),
        pinned("head", (_nose, _nose_colours), nose, (0.35, 0.3, 0.3)),
    ]
    for tones, direction, size in FLOWERS:
        way = unit(np.array(direction))
        facing = unit(way + np.array([0, -0.1, 0.9 * np.sign(way[2])]))
        turn = Rotation.align_vectors(facing, [0, 0, 1])[0].as_matrix()
        at = on_skull(way) + 0.2 * way
        pieces.append(pinned("head", _flower(tones, size), at, (0.55, 0.55, 0.3), turn, 0.052))
    body = head.local(skin.vertices)
    throat = body[(np.abs(body[:, 0]) < 0.2) & (np.abs(body[:, 1] + 1.32) < 0.1), 2].max()
    pieces.append(
        pinned(
            "neck", (_bow, _bow_colours), (0, -1.38, throat + 0.42), (1.05, 0.95, 0.4), voxel=0.054
        )
    )
    return pieces


def _blob(points: Array, middle: ArrayLike, radii: ArrayLike) -> Array:
    return np.asarray((np.linalg.norm((points - middle) / radii, axis=-1) - 1) * np.min(radii))


def _wire(points: Array, knots: ArrayLike, radius: float) -> Array:
    return np.asarray(
        KDTree(curve(knots, 60)).query(points, distance_upper_bound=0.3)[0].clip(0, 1) - radius
    )


def _folded(points: Array) -> Array:
    return np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)


def _in_lens(points: Array) -> tuple[Array, Array]:
    """How far out in its lens a point is, with 1 at the rim, and how far up."""
    x, y = np.moveaxis((_folded(points)[..., :2] - LENS_MIDDLE) / LENS_SIZE, -1, 0)
    squareness = 2.25 + 0.9 * ramp(y, -0.2, 0.4)
    return (np.abs(x - 0.08 * y) ** squareness + np.abs(y) ** squareness) ** (1 / squareness), y


def _glasses(points: Array) -> Array:
    out, _ = _in_lens(points)
    depth = np.abs(points[..., 2] + WRAP * points[..., 0] ** 2) - 0.04
    lenses = np.maximum((out - 1) * LENS_SIZE[1], depth)
    bridge = _wire(_folded(points), [(0, 0.45, 0), (0.14, 0.42, 0)], 0.048)
    arms = _wire(
        _folded(points), [(0.8, 0.46, -0.2), (0.97, 0.45, -0.55), (1.0, 0.42, -1.05)], 0.042
    )
    return np.asarray(np.minimum.reduce([lenses, bridge, arms]))


def _glasses_colours(points: Array) -> Array:
    out, up = _in_lens(points)
    slant = (
        points[:, 0]
        - np.sign(points[:, 0]) * LENS_MIDDLE[0]
        - 0.6 * (points[:, 1] - LENS_MIDDLE[1])
    )
    glints = ramp(np.abs(slant + 0.13), 0.05, 0.035) + 0.7 * ramp(
        np.abs(slant + 0.01), 0.024, 0.012
    )
    glass = mix(blend(LENS, 0.5 + 0.6 * up), WHITE, 0.85 * glints * ramp(out, 0.72, 0.66))
    return mix(FRAME, glass, ramp(out, 0.82, 0.78) * (points[:, 2] > -0.3))


def _nose(points: Array) -> Array:
    narrowed = points / np.stack(
        [(1 + 1.7 * points[..., 1]).clip(0.3), *np.ones((2, *points.shape[:-1]))], -1
    )
    return _blob(narrowed, (0, 0, 0), (0.21, 0.15, 0.16))


def _nose_colours(points: Array) -> Array:
    return mix(
        INK,
        WHITE,
        0.8 * ramp(_blob(points, (-0.04, 0.09, 0.12), (0.09, 0.035, 0.08)), 0.008, -0.008),
    )


def _flower(tones: Array, size: float) -> tuple[Field, Field]:
    """Five round petals and an eye, facing +Z."""

    def sector(points: Array) -> Array:
        x, y, z = np.moveaxis(points / size, -1, 0)
        turn = (np.arctan2(x, y) + np.pi / 5) % (2 * np.pi / 5) - np.pi / 5
        out = np.hypot(x, y)
        return np.stack([out * np.sin(turn), out * np.cos(turn), z - 0.18 * out**2], axis=-1)

    def distances(points: Array) -> Array:
        petals = _blob(sector(points), (0, 0.58, 0), (0.36, 0.45, 0.17))
        return np.asarray(
            size * np.minimum(petals, _blob(points / size, (0, 0, 0.08), (0.32, 0.32, 0.24)))
        )

    def colours(points: Array) -> Array:
        across, along, _ = sector(points).T
        out = np.hypot(across, along)
        seam = ramp(out * (np.pi / 5 - np.abs(np.arctan2(across, along))), 0.04, 0.015)
        petals = mix(
            blend(tones, 1.5 * out - 0.4), 0.5 * tones[0], np.maximum(seam, ramp(out, 0.4, 0.35))
        )
        return mix(petals, POLLEN if tones[1, 1] < 0.85 else 0.75 * tones[0], ramp(out, 0.32, 0.28))

    return distances, colours


def _bow(points: Array) -> Array:
    x, y, z = np.moveaxis(_folded(points), -1, 0)
    flared = np.stack([x, (y - 0.1 * x) / (0.3 + 1.05 * x), z + 0.22 * x**2], axis=-1)
    loops = _blob(flared, (0.46, 0, 0), (0.44, 0.42, 0.17))
    tails = _blob(np.stack([x + 0.55 * y, y, z], axis=-1), (0.04, -0.42, -0.02), (0.16, 0.4, 0.07))
    return np.asarray(
        np.minimum.reduce([loops, tails, _blob(points, (0, 0, 0.05), (0.17, 0.19, 0.18))])
    )


def _bow_colours(points: Array) -> Array:
    x, y, _ = _folded(points).T
    silk = blend(BLUE, 0.52 + 0.9 * y.clip(-0.3) + 0.1 * x)
    knot = np.hypot(x / 0.17, y / 0.19)
    creases = (
        ramp(np.abs(np.abs(y - 0.1 * x) - 0.26 * x), 0.022, 0.008) * ramp(x, 0.55, 0.4) * (knot > 1)
    )
    return mix(silk, 0.45 * BLUE[0], np.maximum(creases, ramp(np.abs(knot - 1), 0.14, 0.06)))
