"""Where the ellipses of posed beads lie against a picture's points and regions.

`spreads` are the first two columns of each ellipsoid's covariance. The top rows are its ellipse.
"""

from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float
from numba import njit

from inkwalk.arrays import Array
from inkwalk.splats.triples import Triple

FIELD_MARGIN = 40  # Cells, so that a limb far astray still feels the way back.
RIM_DIRECTIONS = 12
_COSINES, _SINES = (
    f(np.arange(RIM_DIRECTIONS) * 2 * np.pi / RIM_DIRECTIONS) for f in (np.cos, np.sin)
)


class Fields(NamedTuple):
    cells: Float[Array, "regions rows columns 3"]
    """The signed distance to each region in cells, and its slope across and down."""
    cells_per_unit: float


@njit(cache=True, fastmath=True, nogil=True)
def spreads_of(rotations: Array, radii: Array) -> Float[Array, "guesses beads 3 2"]:
    spreads = np.zeros((*radii.shape, 2))
    for g, e in np.ndindex(radii.shape[:2]):
        for k in range(3):
            for i in range(3):
                along = rotations[g, e, i, k] * radii[g, e, k] ** 2
                spreads[g, e, i, 0] += along * rotations[g, e, 0, k]
                spreads[g, e, i, 1] += along * rotations[g, e, 1, k]
    return spreads


@njit(cache=True, fastmath=True, forceinline=True, error_model="numpy")
def _rim(spreads: Array, g: int, e: int, nx: float, ny: float) -> Triple:
    """From a bead's centre to where its outline has this normal."""
    x = spreads[g, e, 0, 0] * nx + spreads[g, e, 0, 1] * ny
    y = spreads[g, e, 1, 0] * nx + spreads[g, e, 1, 1] * ny
    z = spreads[g, e, 2, 0] * nx + spreads[g, e, 2, 1] * ny
    shrink = 1 / np.sqrt(max(x * nx + y * ny, 1e-18))
    return x * shrink, y * shrink, z * shrink


@njit(cache=True, fastmath=True, forceinline=True, error_model="numpy")
def _outside(cells: Array, per_unit: float, region: int, x: float, y: float) -> tuple[Any, ...]:
    """The signed distance from a region, and the way in which it grows."""
    across, down = FIELD_MARGIN + x * per_unit, FIELD_MARGIN - y * per_unit
    column = min(max(int(across + 0.5), 0), cells.shape[2] - 1)
    row = min(max(int(down + 0.5), 0), cells.shape[1] - 1)
    dx, dy = cells[region, row, column, 1], cells[region, row, column, 2]
    distance = cells[region, row, column, 0] + (across - column) * dx + (down - row) * dy
    return distance / per_unit, dx, -dy


@njit(cache=True, fastmath=True, nogil=True)
def outside(fields: Fields, regions: Array, centres: Array) -> tuple[Array, Array]:
    """The signed distance of each centre from its own region, and the way in which that grows."""
    distances, ways = np.empty(centres.shape[:2]), np.zeros(centres.shape)
    cells, per_unit = fields
    for g, e in np.ndindex(distances.shape):
        found = _outside(cells, per_unit, regions[e], centres[g, e, 0], centres[g, e, 1])
        distances[g, e], ways[g, e, 0], ways[g, e, 1] = found
    return distances, ways


@njit(cache=True, fastmath=True, nogil=True)
def furthest_out(fields: Fields, centres: Array, spreads: Array, beads: Array) -> tuple[Array, ...]:
    """Distances from the last region, rims and ways out: at each bead's worst, then opposite."""
    distances, (cells, per_unit) = np.empty((len(centres), 2 * len(beads))), fields
    rims, ways = np.empty((*distances.shape, 3)), np.zeros((*distances.shape, 3))
    for g, index in np.ndindex(len(centres), len(beads)):
        e, most, worst = beads[index], -1e9, 0
        for side in range(RIM_DIRECTIONS):
            x, y, _ = _rim(spreads, g, e, _COSINES[side], _SINES[side])
            distance = _outside(cells, per_unit, -1, centres[g, e, 0] + x, centres[g, e, 1] + y)[0]
            if distance > most:
                most, worst = distance, side
        for p, sense in ((index, 1), (index + len(beads), -1)):
            x, y, z = _rim(spreads, g, e, sense * _COSINES[worst], sense * _SINES[worst])
            rims[g, p, 0], rims[g, p, 1], rims[g, p, 2] = x, y, z
            found = _outside(cells, per_unit, -1, centres[g, e, 0] + x, centres[g, e, 1] + y)
            distances[g, p], ways[g, p, 0], ways[g, p, 1] = found
    return distances, rims, ways


@njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def nearest(centres: Array, spreads: Array, points: Array, allowed: Array) -> tuple[Array, ...]:
    """For each guess and point, the nearest allowed bead: its number, distance, rim and normal."""
    beads, count = np.zeros((len(centres), len(points)), np.int64), centres.shape[1]
    distances = np.empty(beads.shape)
    rims, normals = np.empty((*beads.shape, 3)), np.zeros((*beads.shape, 3))
    x, y, a, b, c, gaps = [np.empty(count, np.float32) for _ in range(6)]
    for g in range(len(centres)):
        for e in range(count):
            xx, yy, xy = spreads[g, e, 0, 0], spreads[g, e, 1, 1], spreads[g, e, 0, 1]
            area = max(xx * yy - xy * xy, 1e-14)
            x[e], y[e] = centres[g, e, 0], centres[g, e, 1]
            a[e], b[e], c[e] = yy / area, -xy / area, xx / area
        for p in range(len(points)):
            px, py = np.float32(points[p, 0]), np.float32(points[p, 1])
            # In single precision and without branches, so that several beads are measured at once.
            for e in range(count):
                dx, dy = px - x[e], py - y[e]
                level = (a[e] * dx + b[e] * dy) * dx + (b[e] * dx + c[e] * dy) * dy
                square = dx * dx + dy * dy
                gaps[e] = np.sqrt(square) - np.sqrt(square / (abs(level) + np.float32(1e-12)))
            least, best = np.float32(1e9), 0
            for e in range(count):
                if allowed[p, e] and gaps[e] < least:
                    least, best = gaps[e], e
            across, up = points[p, 0] - centres[g, best, 0], points[p, 1] - centres[g, best, 1]
            nx, ny = a[best] * across + b[best] * up, b[best] * across + c[best] * up
            size = np.sqrt(nx * nx + ny * ny) + 1e-12
            nx, ny = nx / size, ny / size
            rim = _rim(spreads, g, best, nx, ny)
            beads[g, p], distances[g, p] = best, (across - rim[0]) * nx + (up - rim[1]) * ny
            rims[g, p, 0], rims[g, p, 1], rims[g, p, 2] = rim
            normals[g, p, 0], normals[g, p, 1] = nx, ny
    return beads, distances, rims, normals
