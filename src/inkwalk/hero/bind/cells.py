"""Divides points into cells, always cutting the cell that would look worst as one splat."""

import heapq

import numpy as np
from jaxtyping import Float, Int
from numba import njit

from inkwalk.arrays import Array

MASS, METRIC, PLACE, TRAITS = 0, 1, 10, 13
"""The columns of a row."""
POWER_STEPS = 6


def divide(
    points: Float[Array, "points 3"],
    masses: Float[Array, " points"],
    metrics: Float[Array, "#points 3 3"],
    traits: Float[Array, "points traits"],
    count: int,
) -> Int[Array, " points"]:
    """The cell of each point. There are `count` at most, numbered so that near ones are together.

    A cell costs the sum, by mass, of its points' squared distances from their mean: in space by
    their mean metric, and in their traits as they are.
    """
    flat = np.broadcast_to(metrics, (len(points), 3, 3)).reshape(-1, 9)
    rows = np.concatenate([masses[:, None], flat, points, traits], axis=1, dtype=np.float32)
    order, opens = np.arange(len(rows)), np.zeros(len(rows), np.intp)
    _divide(rows, order, opens, count)
    cells = np.empty_like(order)
    cells[order] = np.cumsum(opens)
    return cells


@njit(cache=True)
def _divide(rows: Array, order: Array, opens: Array, count: int) -> None:
    cuts = np.zeros((2 * count + 1, rows.shape[1]))
    sums = np.empty((3, rows.shape[1] + 9))
    waiting = [(-_plan(rows, cuts[0], sums), 0, len(rows), 0)]
    made = 1
    while made < count and waiting:
        _, start, end, plan = heapq.heappop(waiting)
        middle = start + _part(rows[start:end], order[start:end], cuts[plan])
        if start < middle < end:
            opens[middle] = 1
            for low, high, slot in ((start, middle, 2 * made - 1), (middle, end, 2 * made)):
                if high - low > 1:
                    cost = _plan(rows[low:high], cuts[slot], sums)
                    heapq.heappush(waiting, (-cost, low, high, slot))
            made += 1


@njit(cache=True, fastmath=True)
def _plan(rows: Array, cut: Array, sums: Array) -> float:
    """Returns the cell's cost, and sets `cut` to a plane: its offset, then its normal by column."""
    width, mass = rows.shape[1], 0.0
    sums[:] = 0
    mean, variance, spread = sums[0], sums[1], sums[2]
    for i in range(len(rows)):
        mass += rows[i, MASS]
        for k in range(METRIC, width):
            mean[k] += rows[i, MASS] * rows[i, k]
    for k in range(width):
        mean[k] /= mass
    for i in range(len(rows)):
        share = rows[i, MASS] / mass
        for a in range(3):
            offset = share * (rows[i, PLACE + a] - mean[PLACE + a])
            for b in range(3):
                spread[3 * a + b] += offset * (rows[i, PLACE + b] - mean[PLACE + b])
        for k in range(TRAITS, width):
            variance[k] += share * (rows[i, k] - mean[k]) ** 2
    in_space, widest = _widest_way(mean[METRIC:PLACE], spread, cut[PLACE:TRAITS])
    trait = variance.argmax()
    if variance[trait] > widest:
        cut[:] = 0
        cut[trait] = 1
    for k in range(PLACE, width):
        cut[0] += cut[k] * mean[k]
    return float(mass * (in_space + variance.sum()))


@njit(cache=True, fastmath=True)
def _widest_way(metric: Array, spread: Array, way: Array) -> tuple[float, float]:
    """The trace and largest eigenvalue of metric times spread. `way` gets its eigenvector."""
    both = spread[9:18]
    for a in range(3):
        for b in range(3):
            for k in range(3):
                both[3 * a + b] += metric[3 * a + k] * spread[3 * k + b]
    first = 0 if both[0] >= max(both[4], both[8]) else 1 if both[4] >= both[8] else 2
    way[first], length = 1, 0.0
    for _ in range(POWER_STEPS):
        x, y, z = way[0], way[1], way[2]
        for a in range(3):
            way[a] = both[3 * a] * x + both[3 * a + 1] * y + both[3 * a + 2] * z
        length = np.sqrt(way[0] ** 2 + way[1] ** 2 + way[2] ** 2)
        for a in range(3):
            way[a] /= max(length, 1e-100)
    return both[0] + both[4] + both[8], length


@njit(cache=True, fastmath=True)
def _part(rows: Array, order: Array, cut: Array) -> int:
    """Moves the rows that lie under the plane to the front, and returns their number."""
    under = 0
    for i in range(len(rows)):
        height = 0.0
        for k in range(PLACE, rows.shape[1]):
            height += cut[k] * rows[i, k]
        if height < cut[0]:
            for k in range(rows.shape[1]):
                rows[i, k], rows[under, k] = rows[under, k], rows[i, k]
            order[i], order[under] = order[under], order[i]
            under += 1
    return under
