"""The order in which panels are read."""

from itertools import pairwise

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.schema import Box, Direction

# Shares of a panel's size that are ignored at each of its sides, tried in turn, so that
# slanted and overlapping panels still fall into rows.
OVERLAPS = (0.08, 0.2, 0.35, 0.5)
INSET_SHARE = 0.85  # Of an inset's box, that lies on its host.
SPINE_RATIO = 2.0  # A gap this many times wider than those between rows parts two pages or strips.
LEAST_GAP = 0.008  # Of the width: rows that touch count as this far apart.
OFF_CENTRE = 0.08  # Of the width, by which a spine may miss the middle.
SPREAD_ASPECT = (1.15, 1.75)  # Width over height, of two pages together.
SPREAD_PANELS = 5
MISALIGNED = 0.015  # Of the height. The rows of two pages do not line up; those of one do.

Corners = Float[Array, "panels 2 2"]
"""Each panel's least and greatest x and y."""

X, Y = 0, 1


def reading_order(boxes: list[Box], direction: Direction, by_columns: bool = False) -> list[int]:
    """Indexes into `boxes`: row by row, or column by column, and an inset after its host."""
    corners = np.array([[(x, y), (x + w, y + h)] for x, y, w, h in boxes], float)
    if direction == "rtl":
        corners[:, :, X] = -corners[:, ::-1, X]
    hosts = [_host(index, corners) for index in range(len(boxes))]

    def lying_on(host: int | None) -> list[int]:
        members = [index for index, own in enumerate(hosts) if own == host]
        ordered = _order(members, corners, by_columns)
        return [index for member in ordered for index in (member, *lying_on(member))]

    return lying_on(None)


def _host(index: int, corners: Corners) -> int | None:
    """The smallest larger panel that this one lies on."""
    areas = np.prod(corners[:, 1] - corners[:, 0], axis=1)
    low, high = corners[index]
    shared = (np.minimum(corners[:, 1], high) - np.maximum(corners[:, 0], low)).clip(0).prod(axis=1)
    hosts = np.flatnonzero((shared >= INSET_SHARE * areas[index]) & (areas > areas[index]))
    return int(hosts[areas[hosts].argmin()]) if len(hosts) else None


def _order(members: list[int], corners: Corners, by_columns: bool) -> list[int]:
    if len(members) < 2:
        return members
    for overlap in OVERLAPS:
        rows, columns = (_bands(members, corners, axis, overlap) for axis in (Y, X))
        if by_columns and len(columns) == 1 and len(rows) > 1:
            rows = _under_banners(rows, corners, overlap)
        if len(columns) == 1:
            bands = rows
        elif by_columns or len(rows) == 1:
            bands = columns
        else:
            bands = _halves(rows, columns, corners) or rows
        if len(bands) > 1:
            return [index for band in bands for index in _order(band, corners, by_columns)]
    return members


def _under_banners(rows: list[list[int]], corners: Corners, overlap: float) -> list[list[int]]:
    """Joins rows for as long as columns run through them, so that a title does not stop those."""
    joined = [rows[0]]
    for row in rows[1:]:
        if len(_bands(joined[-1] + row, corners, X, overlap)) > 1:
            joined[-1] = joined[-1] + row
        else:
            joined.append(row)
    return joined


def _bands(members: list[int], corners: Corners, axis: int, overlap: float) -> list[list[int]]:
    """Groups of panels that lines across `axis` separate."""
    low, high = corners[:, 0, axis], corners[:, 1, axis]
    slack = overlap * (high - low)
    bands: list[list[int]] = []
    reached = -np.inf
    for index in sorted(members, key=lambda index: low[index] + slack[index]):
        if low[index] + slack[index] > reached:
            bands.append([])
        bands[-1].append(index)
        reached = max(reached, high[index] - slack[index])
    return bands


def _halves(rows: list[list[int]], columns: list[list[int]], corners: Corners) -> list[list[int]]:
    """The two halves of a double page, or two strips side by side, or else nothing."""
    members = [index for column in columns for index in column]
    low, high = corners[members, 0].min(axis=0), corners[members, 1].max(axis=0)
    width, height = high - low
    is_spread = (
        SPREAD_ASPECT[0] < width / height < SPREAD_ASPECT[1] and len(members) >= SPREAD_PANELS
    )
    if not (is_spread or (len(columns) == 2 and len(rows) > 2)):
        return []
    row_gap = min(_gap(above, below, corners, Y) for above, below in pairwise(rows))
    for count in range(1, len(columns)):
        halves = [
            [i for column in part for i in column] for part in (columns[:count], columns[count:])
        ]
        spine = _gap(halves[0], halves[1], corners, X)
        if (
            abs(corners[halves[1], 0, X].min() - spine / 2 - low[X] - width / 2)
            < OFF_CENTRE * width
        ):
            one, other = (corners[half, 0, Y] for half in halves)
            misses = np.abs(one[:, None] - other)
            is_unaligned = min(misses.min(0).max(), misses.min(1).max()) > MISALIGNED * height
            is_wide = spine > SPINE_RATIO * max(row_gap, LEAST_GAP * width)
            if is_wide or (is_spread and is_unaligned):
                return halves
    return []


def _gap(first: list[int], second: list[int], corners: Corners, axis: int) -> float:
    return float(corners[second, 0, axis].min() - corners[first, 1, axis].max())
