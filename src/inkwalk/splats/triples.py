"""Three-vectors as tuples, which compiled kernels keep in registers."""

from typing import Any

import numpy as np
from numba import njit

from inkwalk.arrays import Array

Triple = tuple[Any, Any, Any]
"""Floats of either width: the arithmetic keeps the width that it is given."""


@njit(cache=True, fastmath={"contract"})
def dot(a: Triple, b: Triple) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit(cache=True)
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@njit(cache=True)
def times(a: Triple, p: Any) -> Triple:
    return a[0] * p, a[1] * p, a[2] * p


@njit(cache=True, fastmath={"contract"})
def plus(a: Triple, b: Triple, q: Any) -> Triple:
    """a + q b"""
    return a[0] + b[0] * q, a[1] + b[1] * q, a[2] + b[2] * q


@njit(cache=True)
def mix(a: Triple, p: Any, b: Triple, q: Any) -> Triple:
    return plus(times(a, p), b, q)


@njit(cache=True)
def combine(columns: tuple[Triple, Triple, Triple], weights: Triple) -> Triple:
    """A matrix times a vector."""
    return plus(mix(columns[0], weights[0], columns[1], weights[1]), columns[2], weights[2])


@njit(cache=True)
def dots(columns: tuple[Triple, Triple, Triple], b: Triple) -> Triple:
    """A matrix's transpose times a vector."""
    return dot(columns[0], b), dot(columns[1], b), dot(columns[2], b)


@njit(cache=True, forceinline=True)
def triple_at(rows: Array, i: int, first: int) -> Triple:
    return rows[i, first], rows[i, first + 1], rows[i, first + 2]


@njit(cache=True, forceinline=True)
def set_triple(rows: Array, i: int, first: int, value: Triple) -> None:
    rows[i, first], rows[i, first + 1], rows[i, first + 2] = value


@njit(cache=True, forceinline=True)
def column_at(matrices: Array, i: int, k: int) -> Triple:
    return matrices[i, 0, k], matrices[i, 1, k], matrices[i, 2, k]


@njit(cache=True, forceinline=True)
def set_column(matrices: Array, i: int, k: int, value: Triple) -> None:
    matrices[i, 0, k], matrices[i, 1, k], matrices[i, 2, k] = value


@njit(cache=True, fastmath=True)
def heading(start: Triple, end: Triple) -> tuple[Triple, Any]:
    """The unit vector from one point to another, and their distance."""
    offset = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    distance = np.sqrt(dot(offset, offset))
    return times(offset, np.float32(1) / distance), distance
