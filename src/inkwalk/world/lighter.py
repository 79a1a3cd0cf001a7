"""A world with a quarter of its splats, for slow machines."""

from typing import Any

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.ink.rasters import LUMA
from inkwalk.schema import Place
from inkwalk.splats import Gaussians
from inkwalk.world.walking import free_spots

SHARE = 0.25
FEWEST = 100_000
"""Any machine draws this many."""
MOST_ROUNDS = 16
MERGED_EACH_ROUND = 0.24
"""Of all splats. Taking only the cheapest pairs leaves the others to find better partners."""
NEIGHBOURS = 3
TONES = 4
"""Splats are paired within bands of lightness, so that a line joins up with itself."""
REACH = 3.2
"""A pair's gap counts this many times in its spread, or merged surfaces would open up."""
SWELL_COST = 0.03
"""Covering new ground is as bad as this squared error of colour."""
LENGTH_COST = 0.08
"""A long splat overshoots the end of its line, however thin it is."""
NEAREST_VIEW = 1.5
FROM_START = 0.3
"""How much the distance from the start counts, beside that from the nearest place to stand."""
DRAWN_CARE = 3.0
CONTRACTION, AXIS_BITS = 16.0, 14
"""All space is drawn in to this many metres and cut into cells, of 2 mm near the start."""

# The columns of the working table. The covariance is stored as xx, yy, zz, xy, xz, yz.
MEAN, SPREAD, COLOUR, OPACITY, CARE, AREA, COLUMNS = 0, 3, 9, 12, 13, 14, 15
FIRST, SECOND = (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)

_f32: Any = np.float32
_unsigned: Any = np.uintp
"""Numba does not test such an index for counting from the end."""


def lighter(splats: Gaussians, place: Place) -> Gaussians:
    """Merges neighbours in pairs, those first whose merging shows least from where one walks."""
    wanted = max(FEWEST, round(SHARE * len(splats)))
    if len(splats) <= wanted:
        return splats
    table = _table(splats.means, splats.axes, splats.colours, splats.opacities)
    table[:, CARE] = _care(splats.means, place)
    rng, remaining = np.random.default_rng(0), np.arange(len(table))
    for _ in range(MOST_ROUNDS):
        if len(remaining) <= wanted:
            break
        keys = _keys(table, remaining, rng.random(), rng.random(3))
        # A key's last bits give way to its row: sorting values is thrice as fast as `argsort`.
        row_bits = np.uint64(2 ** len(table).bit_length() - 1)
        rows = np.sort(keys & ~row_bits | remaining.view(np.uint64)) & row_bits
        table = table.take(rows.view(np.int64), axis=0)
        costs, partners = _best_partners(table)
        count = min(len(table) - wanted, int(MERGED_EACH_ROUND * len(table)))
        # A float's leading bits rank it to within a hundredth, and sort in linear time.
        order = np.argsort((costs.view(np.uint32) >> 16).astype(np.uint16), kind="stable")
        remaining = np.flatnonzero(_merge_cheapest(table, order, partners, count))
    table = table.take(remaining, axis=0)
    return Gaussians(table[:, :SPREAD], _axes(table), table[:, COLOUR:OPACITY], table[:, OPACITY])


def _care(means: Array, place: Place) -> Array:
    """How large a square metre at each splat can look."""
    camera = place.camera
    spots = np.vstack([free_spots(place.walk_map)[::7], [0, 0]])
    x, y, z = means[:, 0], means[:, 1] - camera.eye_height, means[:, 2]
    across, along = (np.rint(axis.clip(-100, 100)).astype(np.intp) + 100 for axis in (x, z))
    cells, level = 201 * across + along, np.zeros(201**2, np.float32)
    used = np.flatnonzero(np.bincount(cells))
    level[used] = KDTree(spots).query(np.column_stack(np.divmod(used, 201)) - 100)[0]
    distances = np.sqrt(level[cells] ** 2 + y * y) + FROM_START * np.sqrt(x * x + y * y + z * z)
    zoom = camera.focal / np.maximum(-z, 1e-6)
    columns, rows = camera.principal[0] + x * zoom, camera.principal[1] - y * zoom
    drawn = (columns > 0) & (columns < camera.size[0]) & (rows > 0) & (rows < camera.size[1])
    return np.asarray(np.where(drawn, DRAWN_CARE, 1) / np.square(distances + NEAREST_VIEW))


@njit(cache=True, fastmath=True, inline="always")
def _area(xx: float, yy: float, zz: float, xy: float, xz: float, yz: float) -> float:
    """The root of the sum of its squared areas seen along each axis, whichever way it lies."""
    area: float = np.sqrt(
        max(xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz, _f32(1e-18))
    )
    return area


@njit(cache=True, fastmath=True, nogil=True)
def _table(means: Array, axes: Array, colours: Array, opacities: Array) -> Array:
    table = np.zeros((len(means), COLUMNS), np.float32)
    for splat in range(len(means)):
        row = table[splat]
        for axis in range(3):
            row[MEAN + axis], row[COLOUR + axis] = means[splat, axis], colours[splat, axis]
            for k in range(6):
                row[SPREAD + k] += axes[splat, FIRST[k], axis] * axes[splat, SECOND[k], axis]
        xx, yy, zz, xy, xz, yz = row[SPREAD:COLOUR]
        row[OPACITY], row[AREA] = opacities[splat], _area(xx, yy, zz, xy, xz, yz)
    return table


@njit(cache=True, nogil=True)
def _keys(table: Array, rows: Array, tone_shift: float, shift: Array) -> Array:
    """For those rows. They sort by tone, then along a curve that fills space."""
    keys = np.empty(len(rows), np.uint64)
    for index, splat in enumerate(rows):
        key, tone = 0, 0.0
        for axis in range(3):
            tone += table[splat, COLOUR + axis] * LUMA[axis]
            metres = table[splat, axis] + shift[axis]
            bits = int((1 + metres / (abs(metres) + CONTRACTION)) * 2 ** (AXIS_BITS - 1))
            bits = (bits | bits << 32) & 0x1F00000000FFFF
            bits = (bits | bits << 16) & 0x1F0000FF0000FF
            bits = (bits | bits << 8) & 0x100F00F00F00F00F
            bits = (bits | bits << 4) & 0x10C30C30C30C30C3
            key |= ((bits | bits << 2) & 0x1249249249249249) << axis
        band = min(max(int(tone * (TONES - 1) + tone_shift), 0), TONES - 1)
        keys[index] = band << 62 | key << (62 - 3 * AXIS_BITS)
    return keys


@njit(cache=True, fastmath=True, inline="always", error_model="numpy")
def _merge(table: Array, one: int, other: int, keep: bool) -> float:
    """How much the change would show. To `keep` it is to put the merged splat in row `one`."""
    first = table[one, AREA] * table[one, OPACITY] + _f32(1e-12)
    second = table[other, AREA] * table[other, OPACITY] + _f32(1e-12)
    share = second / (first + second)
    mixed = share * (_f32(1) - share)

    def gap(column: int) -> Any:
        return table[other, column] - table[one, column]

    def between(column: int) -> Any:
        return table[one, column] + share * gap(column)

    def spread(k: int) -> Any:
        return between(SPREAD + k) + _f32(REACH) * mixed * gap(FIRST[k]) * gap(SECOND[k])

    spreads = spread(0), spread(1), spread(2), spread(3), spread(4), spread(5)
    area = _area(spreads[0], spreads[1], spreads[2], spreads[3], spreads[4], spreads[5])
    clash = np.square(gap(COLOUR)) + np.square(gap(COLOUR + 1)) + np.square(gap(COLOUR + 2))
    swell = max(area - table[one, AREA] - table[other, AREA], _f32(0)) + _f32(0.15) * area
    swell += _f32(LENGTH_COST) * (spreads[0] + spreads[1] + spreads[2])
    cost: float = between(CARE) * (clash * mixed * (first + second) + _f32(SWELL_COST) * swell)
    if keep:
        densest = max(table[one, OPACITY], table[other, OPACITY])
        for column in range(AREA):
            table[one, column] = between(column)
        for k in range(6):
            table[one, SPREAD + k] = spreads[k]
        table[one, AREA], table[one, OPACITY] = area, min(densest, 1.3 * (first + second) / area)
    return cost


@njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _best_partners(table: Array) -> tuple[Array, Array]:
    costs, partners = np.empty(len(table), np.float32), np.empty(len(table), np.intp)
    for splat in range(len(table)):
        least, partner = _f32(1e30), splat
        for other in range(splat + 1, min(splat + 1 + NEIGHBOURS, len(table))):
            cost = _merge(table, _unsigned(splat), _unsigned(other), False)
            least, partner = min(cost, least), other if cost < least else partner
        costs[splat], partners[splat] = least, partner
    return costs, partners


@njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _merge_cheapest(table: Array, order: Array, partners: Array, count: int) -> Array:
    """Merges up to `count` pairs in place, and returns which rows remain."""
    remains, chosen = np.ones(len(table), np.bool_), np.zeros(len(table), np.bool_)
    for splat in order[: len(order) * 3 // 5]:
        other = partners[splat]
        free = remains[splat] and remains[other] and not (chosen[splat] or chosen[other])
        if count > 0 and free and other != splat:
            chosen[splat], remains[other], count = True, False, count - 1
    for splat in range(len(table)):
        if chosen[splat]:
            _merge(table, splat, partners[splat], True)
    return remains


def _axes(table: Array) -> Array:
    """Cholesky factors, a little thickened so that rounding leaves none flat."""
    spreads = table[:, SPREAD:COLOUR].astype(float)
    covariances = spreads[:, [[0, 3, 4], [3, 1, 5], [4, 5, 2]]]
    thickness = 1e-5 * spreads[:, :3].sum(axis=1) + 1e-12
    return np.linalg.cholesky(covariances + thickness[:, None, None] * np.eye(3))
