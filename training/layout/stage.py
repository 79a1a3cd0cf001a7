"""A scene of boxes, ellipsoids and cones, and the ray caster that looks at it.

Here, unlike in the package, the camera looks along +Z.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.vision.classes import CLASSES, LayoutClass

BOX, ELLIPSOID, CONE = range(3)
FAR = 1e4
NEAR = 0.05
UPRIGHT = np.eye(3)
CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)


class Material(IntEnum):
    PLAIN = 0
    BRICK = 1
    PLANK = 2
    TILE = 3
    STRIPE = 4
    MOTTLE = 5
    LEAF = 6
    GRASS = 7
    CLOTH = 8
    HAIR = 9
    PIEBALD = 10
    STICK = 11


class Solid(NamedTuple):
    shape: int
    centre: Array
    axes: Array
    half_size: Array
    taper: float
    colour: Array
    label: int
    owner: int
    part: int
    material: int


class Figure(NamedTuple):
    """What tells how well a figure shows: points from its head to its feet, and its heading."""

    landmarks: list[Array]
    forward: Array


@dataclass(frozen=True)
class View:
    width: int
    height: int
    focal: float
    centre_y: float
    horizon_y: float
    eye: Array
    axes: Array

    def project(self, points: Array) -> tuple[Array, Array, Array]:
        """Columns, rows and depths."""
        x, y, z = np.moveaxis((points - self.eye) @ self.axes, -1, 0)
        scale = self.focal / np.maximum(z, NEAR)
        return self.width / 2 + x * scale, self.centre_y - y * scale, z


def turn(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Array:
    (cy, cp, cr), (sy, sp, sr) = np.cos([yaw, pitch, roll]), np.sin([yaw, pitch, roll])
    return (
        np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        @ np.array([[1, 0, 0], [0, cp, -sp], [0, sp, cp]])
        @ np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
    )


@dataclass
class Stage:
    """Collects solids. `begin` starts an object; ink outlines each part, unless it is `joined`."""

    solids: list[Solid] = field(default_factory=list)
    figures: dict[int, Figure] = field(default_factory=dict)
    owner: int = 0
    part: int = 0

    def begin(
        self, label: LayoutClass, x: float, z: float, yaw: float = 0, scale: float = 1
    ) -> None:
        self.label, self.scale = CLASSES.index(label), scale
        self.origin, self.axes = np.array([x, 0.0, z]), turn(yaw)
        self.owner += 1

    def place(self, point: ArrayLike) -> Array:
        return self.origin + self.axes @ np.asarray(point, float) * self.scale

    def mark_figure(self, *landmarks: ArrayLike) -> None:
        self.figures[self.owner] = Figure(
            [self.place(point) for point in landmarks], self.axes[:, 2]
        )

    def add(
        self,
        shape: int,
        centre: ArrayLike,
        half_size: ArrayLike,
        colour: Array,
        material: Material = Material.PLAIN,
        axes: Array = UPRIGHT,
        taper: float = 1,
        joined: bool = False,
    ) -> None:
        self.part += not joined
        size = np.ones(3) * half_size * self.scale
        pose = (self.place(centre), self.axes @ axes, size, float(taper))
        self.solids.append(Solid(shape, *pose, colour, self.label, self.owner, self.part, material))

    def box(self, *where, **options) -> None:
        self.add(BOX, *where, **options)

    def ball(self, *where, **options) -> None:
        self.add(ELLIPSOID, *where, **options)

    def cone(self, *where, **options) -> None:
        self.add(CONE, *where, **options)

    def rod(
        self,
        start: ArrayLike,
        end: ArrayLike,
        radius: float,
        colour: Array,
        material: Material = Material.PLAIN,
        taper: float = 0.8,
        joined: bool = False,
    ) -> None:
        along = np.subtract(end, start, dtype=float)
        length = np.linalg.norm(along)
        along /= length
        across = np.cross(along, [0.01, 0.02, 1])
        across /= np.linalg.norm(across)
        axes = np.stack([across, along, np.cross(across, along)], axis=1)
        middle = np.add(start, end) / 2
        self.cone(middle, [radius, length / 2, radius], colour, material, axes, taper, joined)

    def limb(
        self,
        start: ArrayLike,
        end: ArrayLike,
        radius: float,
        colour: Array,
        material: Material = Material.PLAIN,
        taper: float = 0.8,
        joined: bool = False,
    ) -> None:
        """A rod with round ends."""
        self.rod(start, end, radius, colour, material, taper, joined)
        self.ball(start, radius, colour, material, joined=True)
        self.ball(end, radius * taper, colour, material, joined=True)


def cast(solids: Solid, view: View) -> tuple[Array, Array, Array]:
    """Depth, solid index (-1 for none) and normal at each pixel. `solids` holds stacked fields."""
    corners = solids.centre[:, None] + np.einsum(
        "sij,sj,cj->sci", solids.axes, solids.half_size, CORNERS
    )
    columns, rows, depths = view.project(corners)
    bounds = np.stack([columns.min(1), rows.min(1), columns.max(1) + 1, rows.max(1) + 1], axis=1)
    whole = [0, 0, view.width, view.height]
    bounds[(depths < NEAR).any(1)] = whole
    bounds[(depths < NEAR).all(1)] = 0
    bounds = bounds.clip(0, whole[2:] * 2).astype(np.int64)
    to_unit = solids.axes.transpose(0, 2, 1) / solids.half_size[:, :, None]
    eyes = np.einsum("sij,sj->si", to_unit, view.eye - solids.centre)
    ray_from_pixel = (
        np.array([[1, 0, -view.width / 2], [0, -1, view.centre_y], [0, 0, view.focal]]) / view.focal
    )
    rays = to_unit @ view.axes @ ray_from_pixel
    depth, index, normal = _trace(
        solids.shape, solids.taper, bounds, eyes, rays, view.height, view.width
    )
    normal = np.einsum("yxij,yxi->yxj", to_unit.astype(np.float32)[index], normal)
    return depth, index, normal / (np.linalg.norm(normal, axis=2, keepdims=True) + 1e-12)


@numba.njit(cache=True, fastmath=True)
def _hit(shape, taper, x, y, z, dx, dy, dz):
    """Distance and normal where a ray meets a unit solid; a negative distance is a miss."""
    if shape == BOX:
        tx, ty, tz = -x / dx - 1 / abs(dx), -y / dy - 1 / abs(dy), -z / dz - 1 / abs(dz)
        t = max(tx, ty, tz)
        if t > min(tx + 2 / abs(dx), ty + 2 / abs(dy), tz + 2 / abs(dz)):
            return -1.0, 0.0, 0.0, 0.0
        return t, -np.sign(dx) * (t == tx), -np.sign(dy) * (t == ty), -np.sign(dz) * (t == tz)
    slope = (taper - 1) / 2
    a, b, c = dx * dx + dz * dz, x * dx + z * dz, x * x + z * z
    if shape == ELLIPSOID:
        a, b, c = a + dy * dy, b + y * dy, c + y * y - 1
    else:
        radius = 1 + slope + slope * y
        a, b, c = a - (slope * dy) ** 2, b - radius * slope * dy, c - radius * radius
    if b * b < a * c or a == 0:
        return -1.0, 0.0, 0.0, 0.0
    t = (-b - np.sqrt(b * b - a * c)) / a
    if shape == ELLIPSOID or abs(y + t * dy) <= 1:
        return t, x + t * dx, (y + t * dy) * (shape == ELLIPSOID), z + t * dz
    cap = -np.sign(dy)
    t = (cap - y) / dy
    on_cap = (x + t * dx) ** 2 + (z + t * dz) ** 2 <= (1 + slope + slope * cap) ** 2
    return (t if on_cap else -1.0), 0.0, cap, 0.0


@numba.njit(cache=True, fastmath=True)
def _trace(shapes, tapers, bounds, eyes, rays, height, width):
    depth = np.full((height, width), FAR, np.float32)
    index = np.full((height, width), -1, np.int32)
    normal = np.zeros((height, width, 3), np.float32)
    for solid in range(len(shapes)):
        x, y, z = eyes[solid, 0], eyes[solid, 1], eyes[solid, 2]
        ray = rays[solid]
        for row in range(bounds[solid, 1], bounds[solid, 3]):
            for column in range(bounds[solid, 0], bounds[solid, 2]):
                dx = ray[0, 0] * column + ray[0, 1] * row + ray[0, 2] + 1e-12
                dy = ray[1, 0] * column + ray[1, 1] * row + ray[1, 2] + 1e-12
                dz = ray[2, 0] * column + ray[2, 1] * row + ray[2, 2] + 1e-12
                t, nx, ny, nz = _hit(shapes[solid], tapers[solid], x, y, z, dx, dy, dz)
                if NEAR < t < depth[row, column]:
                    depth[row, column], index[row, column] = t, solid
                    normal[row, column, 0] = nx
                    normal[row, column, 1] = ny
                    normal[row, column, 2] = nz
    return depth, index, normal
