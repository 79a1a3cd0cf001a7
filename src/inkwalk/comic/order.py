"""The order in which panels are read."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.schema import Box, Direction

# Shares of a panel's size that are ignored at each of its sides, tried in turn, so that
# slanted and overlapping panels still fall into rows.
OVERLAPS = (0.08, 0.2, 0.35, 0.5)
INSET_SHARE = 0.85  # Of an inset's box, that lies on its host.
SPINE_RATIO = 2.0  # A gap this many times wider than those between rows parts two pages or strips.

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
        is_downwards = by_columns or len(rows) == 1 or _has_spine(rows, columns, corners)
        bands = columns if is_downwards and len(columns) > 1 else rows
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


def _has_spine(rows: list[list[int]], columns: list[list[int]], corners: Corners) -> bool:
    """Whether this is a double page, or two strips side by side, and so read half by half."""
    if len(columns) != 2 or len(rows) < 3:
        return False
    spine = corners[columns[1], 0, X].min() - corners[columns[0], 1, X].max()
    row_gap = corners[rows[1], 0, Y].min() - corners[rows[0], 1, Y].max()
    return bool(spine > SPINE_RATIO * row_gap > 0)
