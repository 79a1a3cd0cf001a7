"""A world with a quarter of its splats, for slow machines."""

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.ink.rasters import lightness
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
CELL = 0.004

# The columns of the working table. The covariance is stored as xx, yy, zz, xy, xz, yz.
MEAN, SPREAD, COLOUR, OPACITY, CARE, AREA, COLUMNS = 0, 3, 9, 12, 13, 14, 15
FIRST, SECOND = (0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)


def lighter(splats: Gaussians, place: Place) -> Gaussians:
    """Merges neighbours in pairs, those first whose merging shows least from where one walks."""
    wanted = max(FEWEST, round(SHARE * len(splats)))
    if len(splats) <= wanted:
        return splats
    table = _table(splats.means, splats.axes, splats.colours, splats.opacities)
    table[:, CARE] = _care(splats.means, place)
    rng = np.random.default_rng(0)
    for _ in range(MOST_ROUNDS):
        if len(table) <= wanted:
            break
        tones = lightness(table[:, COLOUR:OPACITY]) * (TONES - 1) + rng.random()
        table = table[np.argsort(_keys(table, tones, rng.random(3)))]
        costs, partners = _best_partners(table)
        count = min(len(table) - wanted, int(MERGED_EACH_ROUND * len(table)))
        table = table[_merge_cheapest(table, np.argsort(costs), partners, count)]
    return Gaussians(table[:, :SPREAD], _axes(table), table[:, COLOUR:OPACITY], table[:, OPACITY])


def _care(means: Array, place: Place) -> Array:
    """How large a square metre at each splat can look."""
    camera = place.camera
    spots = np.vstack([free_spots(place.walk_map)[::7], [0, 0]])
    cells = np.rint(means[:, ::2].clip(-100, 100)).astype(np.intp) + 100
    grid = np.mgrid[-100:101, -100:101].transpose(1, 2, 0)
    level = KDTree(spots).query(grid)[0][cells[:, 0], cells[:, 1]]
    offsets = means - np.array([0, camera.eye_height, 0], np.float32)
    distances = np.hypot(level, offsets[:, 1]) + FROM_START * np.linalg.norm(offsets, axis=1)
    depths = np.maximum(-offsets[:, 2:], 1e-6)
    pixels = offsets[:, :2] * [camera.focal, -camera.focal] / depths + camera.principal
    drawn = ((pixels > 0) & (pixels < camera.size)).all(axis=1)
    return np.asarray(np.where(drawn, DRAWN_CARE, 1) / np.square(distances + NEAREST_VIEW))


@njit(cache=True, fastmath=True)
def _area(row: Array) -> float:
    """The root of the sum of its squared areas seen along each axis, whichever way it lies."""
    xx, yy, zz = float(row[SPREAD]), float(row[SPREAD + 1]), float(row[SPREAD + 2])
    xy, xz, yz = float(row[SPREAD + 3]), float(row[SPREAD + 4]), float(row[SPREAD + 5])
    return float(np.sqrt(max(xx * yy + xx * zz + yy * zz - xy * xy - xz * xz - yz * yz, 1e-18)))


@njit(cache=True, fastmath=True)
def _table(means: Array, axes: Array, colours: Array, opacities: Array) -> Array:
    table = np.zeros((len(means), COLUMNS), np.float32)
    for splat in range(len(means)):
        row = table[splat]
        for axis in range(3):
            row[MEAN + axis], row[COLOUR + axis] = means[splat, axis], colours[splat, axis]
            for k in range(6):
                row[SPREAD + k] += axes[splat, FIRST[k], axis] * axes[splat, SECOND[k], axis]
        row[OPACITY], row[AREA] = opacities[splat], _area(row)
    return table


@njit(cache=True)
def _keys(table: Array, tones: Array, shift: Array) -> Array:
    """Sorts by tone, then along a curve that fills space."""
    keys = np.empty(len(table), np.int64)
    for splat in range(len(table)):
        key = int(tones[splat]) << 57
        for axis in range(3):
            bits = (int((table[splat, axis] + shift[axis]) / CELL) + (1 << 18)) & 0x7FFFF
            bits = (bits | bits << 32) & 0x1F00000000FFFF
            bits = (bits | bits << 16) & 0x1F0000FF0000FF
            bits = (bits | bits << 8) & 0x100F00F00F00F00F
            bits = (bits | bits << 4) & 0x10C30C30C30C30C3
            key |= ((bits | bits << 2) & 0x1249249249249249) << axis
        keys[splat] = key
    return keys


@njit(cache=True, fastmath=True, inline="always")
def _merge(one: Array, other: Array, merged: Array) -> float:
    """Fills in `merged`, and returns how much the change would show."""
    first, second = one[AREA] * one[OPACITY] + 1e-12, other[AREA] * other[OPACITY] + 1e-12
    share = second / (first + second)
    for column in range(AREA):
        merged[column] = one[column] + share * (other[column] - one[column])
    mixed = share * (1 - share)
    for k in range(6):
        gaps = (other[FIRST[k]] - one[FIRST[k]]) * (other[SECOND[k]] - one[SECOND[k]])
        merged[SPREAD + k] += REACH * mixed * gaps
    merged[AREA] = _area(merged)
    merged[OPACITY] = min(max(one[OPACITY], other[OPACITY]), 1.3 * (first + second) / merged[AREA])
    clash = 0.0
    for channel in range(COLOUR, OPACITY):
        clash += (one[channel] - other[channel]) ** 2
    swell = max(merged[AREA] - one[AREA] - other[AREA], 0.0) + 0.15 * merged[AREA]
    swell += LENGTH_COST * (merged[SPREAD] + merged[SPREAD + 1] + merged[SPREAD + 2])
    return float(merged[CARE] * (clash * mixed * (first + second) + SWELL_COST * swell))


@njit(cache=True, fastmath=True)
def _best_partners(table: Array) -> tuple[Array, Array]:
    costs, partners = np.full(len(table), 1e30, np.float32), np.arange(len(table))
    merged = np.empty(COLUMNS, np.float32)
    for splat in range(len(table)):
        for other in range(splat + 1, min(splat + 1 + NEIGHBOURS, len(table))):
            cost = _merge(table[splat], table[other], merged)
            if cost < costs[splat]:
                costs[splat], partners[splat] = cost, other
    return costs, partners


@njit(cache=True, fastmath=True)
def _merge_cheapest(table: Array, order: Array, partners: Array, count: int) -> Array:
    """Merges up to `count` pairs in place, and returns which rows remain."""
    remains, chosen = np.ones(len(table), np.bool_), np.zeros(len(table), np.bool_)
    for splat in order[: len(order) * 3 // 5]:
        other = partners[splat]
        free = remains[splat] and remains[other] and not (chosen[splat] or chosen[other])
        if count > 0 and free and other != splat:
            chosen[splat], remains[other], count = True, False, count - 1
    merged = np.empty(COLUMNS, np.float32)
    for splat in np.flatnonzero(chosen):
        _merge(table[splat], table[partners[splat]], merged)
        table[splat] = merged
    return remains


def _axes(table: Array) -> Array:
    """Cholesky factors, a little thickened so that rounding leaves none flat."""
    spreads = table[:, SPREAD:COLOUR].astype(float)
    covariances = spreads[:, [[0, 3, 4], [3, 1, 5], [4, 5, 2]]]
    thickness = 1e-5 * spreads[:, :3].sum(axis=1) + 1e-12
    return np.linalg.cholesky(covariances + thickness[:, None, None] * np.eye(3))
