"""Harmonics inside compiled kernels: a splat's colour along a ray, and its gradients."""

from typing import Any

import numpy as np
from numba import njit

from inkwalk.arrays import Array
from inkwalk.splats import harmonics as plain
from inkwalk.splats.triples import Triple, dot, plus, times

_C = plain.FACTORS
# Plain numbers would widen float32 arithmetic.
_0, _2, _3, _4 = np.array([0, 2, 3, 4], np.float32)

basis_along = njit(cache=True, fastmath=True, forceinline=True)(plain.basis_along)


@njit(cache=True, fastmath=True, forceinline=True)
def colour_along(harmonics: Array, i: int, direction: Triple) -> Triple:
    """What the harmonics of splat i add to its colour, along a unit vector."""
    basis, colour = basis_along(direction), (_0, _0, _0)
    for k in range(len(basis)):
        if k < harmonics.shape[1]:
            colour = plus(colour, _coefficient(harmonics, i, k), basis[k])
    return colour


@njit(cache=True, forceinline=True)
def _coefficient(harmonics: Array, i: int, k: int) -> Triple:
    return harmonics[i, k, 0], harmonics[i, k, 1], harmonics[i, k, 2]


@njit(cache=True, fastmath=True, forceinline=True)
def slope_along(harmonics: Array, i: int, direction: Triple, colour: Triple) -> Triple:
    """The gradient of `colour` · `colour_along` by direction, off the unit sphere as well."""
    x, y, z = direction
    xx, yy, zz, xy, yz, xz = x * x, y * y, z * z, x * y, y * z, x * z

    def weight(k: int) -> Any:
        return dot(_coefficient(harmonics, i, k), colour) if k < harmonics.shape[1] else _0

    slope = times((-weight(2), -weight(0), weight(1)), _C[0])
    slope = plus(slope, (y, x, _0), _C[1] * weight(3))
    slope = plus(slope, (_0, z, y), -_C[1] * weight(4))
    slope = plus(slope, (-x, -y, _2 * z), _2 * _C[2] * weight(5))
    slope = plus(slope, (z, _0, x), -_C[1] * weight(6))
    slope = plus(slope, (x, -y, _0), _2 * _C[3] * weight(7))
    slope = plus(slope, (_2 * xy, xx - yy, _0), -_3 * _C[4] * weight(8))
    slope = plus(slope, (yz, xz, xy), _C[5] * weight(9))
    slope = plus(slope, (-_2 * xy, _4 * zz - xx - _3 * yy, _2 * _4 * yz), -_C[6] * weight(10))
    slope = plus(slope, (-_2 * xz, -_2 * yz, _2 * zz - xx - yy), _3 * _C[7] * weight(11))
    slope = plus(slope, (_4 * zz - _3 * xx - yy, -_2 * xy, _2 * _4 * xz), -_C[6] * weight(12))
    slope = plus(slope, (xz, -yz, (xx - yy) / _2), _C[5] * weight(13))
    return plus(slope, (xx - yy, -_2 * xy, _0), -_3 * _C[4] * weight(14))


@njit(cache=True, fastmath=True, forceinline=True)
def add_along(harmonics: Array, i: int, direction: Triple, colour: Triple) -> None:
    """Adds the basis times `colour` to splat i: the form that its gradient from one view takes."""
    basis = basis_along(direction)
    for k in range(len(basis)):
        if k < harmonics.shape[1]:
            for channel in range(3):
                harmonics[i, k, channel] += basis[k] * colour[channel]
