"""Draws a triangle mesh with a z-buffer: unlit, from both sides, and antialiased."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from numba import njit

from inkwalk.arrays import Array, Rgba
from inkwalk.splats import Camera, Frame
from inkwalk.splats.projection import NEAR

SAMPLES = 3
"""Each way, in one pixel."""

Paint = Callable[[Int[Array, " points"], Float[Array, "points 3"]], Float[Array, "points 3"]]
"""From faces and barycentric coordinates to sRGB."""


@dataclass(frozen=True)
class Hits:
    """What the ray through each covered pixel's centre meets first."""

    pixels: Int[Array, " hits"]
    """Counted along the rows."""
    faces: Int[Array, " hits"]
    shares: Float[Array, "hits 3"]
    """Barycentric coordinates."""
    depths: Float[Array, " hits"]


def draw_mesh(
    vertices: Float[Array, "vertices 3"],
    faces: Int[Array, "faces 3"],
    paint: Paint,
    camera: Camera,
    samples: int = SAMPLES,
) -> Rgba:
    width, height = camera.size
    hits = cast_rays(vertices, faces, camera.scaled(samples))
    rows, columns = np.divmod(hits.pixels, width * samples)
    covered, owners = _covered(rows // samples * width + columns // samples, width * height)
    colours = paint(hits.faces, hits.shares)
    sums = [np.bincount(owners, channel, len(covered)) for channel in (*colours.T, None)]
    means = np.column_stack(sums)[None] / samples**2
    picture = np.zeros((height * width, 4), np.uint8)
    picture[covered] = Frame(means[..., :3], means[..., 3], means[..., 3]).rgba()[0]
    return picture.reshape(height, width, 4)


def cast_rays(
    vertices: Float[Array, "vertices 3"], faces: Int[Array, "faces 3"], camera: Camera
) -> Hits:
    """Faces that reach nearer than the near plane are left out."""
    places, depths = camera.project(vertices.astype(np.float64))
    return Hits(*_cast(places - 0.5, depths, faces.astype(np.int64), *camera.size))


def _covered(pixels: Array, count: int) -> tuple[Array, Array]:
    """As `np.unique` with its inverse, but without sorting."""
    used = np.bincount(pixels, minlength=count) > 0
    return np.flatnonzero(used), (np.cumsum(used) - 1)[pixels]


@njit(cache=True, forceinline=True, error_model="numpy")
def _weights(
    places: Array, depths: Array, a: int, b: int, c: int, x: int, y: int
) -> tuple[float, float, float]:
    """Barycentric coordinates over depth, which sum to one over the depth at the pixel."""
    ax, ay, bx, by = places[a, 0] - x, places[a, 1] - y, places[b, 0] - x, places[b, 1] - y
    cx, cy = places[c, 0] - x, places[c, 1] - y
    u, v, w = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
    area = u + v + w
    return u / (area * depths[a]), v / (area * depths[b]), w / (area * depths[c])


@njit(cache=True, nogil=True, error_model="numpy")
def _cast(
    places: Array, depths: Array, faces: Array, width: int, height: int
) -> tuple[Array, Array, Array, Array]:
    nearness, owners = np.zeros(height * width, np.float32), np.empty(height * width, np.int32)
    for face in range(len(faces)):
        a, b, c = faces[face]
        if min(depths[a], depths[b], depths[c]) < NEAR:
            continue
        xs = places[a, 0], places[b, 0], places[c, 0]
        ys = places[a, 1], places[b, 1], places[c, 1]
        for y in range(int(np.ceil(max(min(ys), 0))), int(min(max(ys) + 1, height))):
            for x in range(int(np.ceil(max(min(xs), 0))), int(min(max(xs) + 1, width))):
                u, v, w = _weights(places, depths, a, b, c, x, y)
                if u >= 0 and v >= 0 and w >= 0 and np.inf > u + v + w > nearness[y * width + x]:
                    nearness[y * width + x], owners[y * width + x] = u + v + w, face
    pixels = np.flatnonzero(nearness)
    shares = np.empty((len(pixels), 3), np.float32)
    for i, pixel in enumerate(pixels):
        a, b, c = faces[owners[pixel]]
        u, v, w = _weights(places, depths, a, b, c, int(pixel % width), int(pixel // width))
        shares[i, 0], shares[i, 1], shares[i, 2] = u / (u + v + w), v / (u + v + w), w / (u + v + w)
    return pixels, owners[pixels], shares, 1 / nearness[pixels]
