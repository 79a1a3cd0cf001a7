"""A proxy's UV layout: which triangle a point lies in, and which piece a pixel belongs to."""

import math

import cv2
import numpy as np
from jaxtyping import Float, Int
from numba import njit
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from inkwalk.arrays import Array, Rgba
from inkwalk.rig.shell import Proxy
from inkwalk.rig.triangles import side_lines

SUBPIXEL_BITS = 4


def locate(proxy: Proxy, uvs: Float[Array, "points 2"]) -> tuple[Array, Float[Array, " points"]]:
    """The triangle under each point or a near one, and how far outside that it lies."""
    corners = proxy.uvs[proxy.faces].astype(np.float64)
    side = math.isqrt(len(corners)) + 1
    cells = (uvs * side).clip(0, side - 1).astype(np.intp) @ [1, side]
    order = np.argsort(cells, kind="stable")
    starts = np.searchsorted(cells[order], np.arange(side * side + 1))
    # One more cell all round finds the points that lie just outside.
    lows = (corners.min(axis=1) * side - 1).clip(0, side - 1).astype(np.intp)
    highs = (corners.max(axis=1) * side + 1).clip(0, side - 1).astype(np.intp)
    lines = side_lines(corners)
    faces, gaps = np.zeros(len(uvs), np.int32), np.full(len(uvs), np.inf)
    _claim(lines, lows, highs, side, starts, order, uvs.astype(np.float64), faces, gaps)
    if len(lost := np.flatnonzero(np.isinf(gaps))):
        faces[lost] = KDTree(corners.mean(axis=1)).query(uvs[lost])[1]
    return faces, gaps


@njit(cache=True)
def _claim(
    lines: Array,
    lows: Array,
    highs: Array,
    side: int,
    starts: Array,
    order: Array,
    uvs: Array,
    faces: Array,
    gaps: Array,
) -> None:
    """Each triangle takes the points in its cells that lie deeper in it than in any other."""
    for face in range(len(lines)):
        for row in range(lows[face, 1], highs[face, 1] + 1):
            first, end = starts[row * side + lows[face, 0]], starts[row * side + highs[face, 0] + 1]
            for i in order[first:end]:
                gap = -np.inf
                for k in range(3):
                    beyond = lines[face, k, 0] * uvs[i, 0] + lines[face, k, 1] * uvs[i, 1]
                    gap = max(gap, beyond + lines[face, k, 2])
                if gap < gaps[i]:
                    faces[i], gaps[i] = face, gap


def pieces(proxy: Proxy) -> Int[Array, " faces"]:
    """Which connected piece of the layout each triangle is in, counting from 1."""
    distinct, places = np.unique(proxy.uvs, axis=0, return_inverse=True)
    corners = places[proxy.faces]
    ends = corners[:, :2].ravel(), corners[:, 1:].ravel()
    links = coo_array((np.ones(len(ends[0])), ends), shape=(len(distinct),) * 2)
    return np.asarray(connected_components(links, directed=False)[1][corners[:, 0]] + 1)


def piece_map(proxy: Proxy, size: tuple[int, int]) -> Int[Array, "height width"]:
    """The piece at each pixel, or 0 between pieces."""
    picture = np.zeros(size[::-1], np.int32)
    for corners, piece in zip(_pixel_corners(proxy, size), pieces(proxy).tolist(), strict=True):
        cv2.fillConvexPoly(picture, corners, piece, shift=SUBPIXEL_BITS)
    return picture


def draw_edges(proxy: Proxy, size: tuple[int, int]) -> Rgba:
    """The triangles' edges in black, on nothing."""
    ink = np.zeros(size[::-1], np.uint8)
    cv2.polylines(ink, list(_pixel_corners(proxy, size)), True, 255, 1, cv2.LINE_AA, SUBPIXEL_BITS)
    return np.pad(ink[..., None], ((0, 0), (0, 0), (3, 0)))


def _pixel_corners(proxy: Proxy, size: tuple[int, int]) -> Int[Array, "faces 3 2"]:
    """As OpenCV takes them: in fixed point, with pixel centres at whole numbers."""
    pixels = proxy.uvs[proxy.faces] * size - 0.5
    return np.asarray(np.rint(pixels * 2**SUBPIXEL_BITS), np.int32)
