"""Real spherical harmonics to degree 3, in the order and signs of 3D Gaussian Splatting."""

from typing import Any

import numpy as np
from jaxtyping import Float
from numba import njit

from inkwalk.arrays import Array
from inkwalk.splats.triples import Triple, dot, plus, times

DEGREE_0 = 0.28209479177387814
"""Files store a base colour as (colour - 0.5) / DEGREE_0."""

COEFFICIENTS_BY_DEGREE = (0, 3, 8, 15)


_C = tuple(
    np.float32(factor)
    for factor in (
        0.4886025,
        1.0925484,
        0.3153916,
        0.5462742,
        0.5900436,
        2.8906114,
        0.4570458,
        0.3731763,
    )
)
# Plain numbers would widen float32 arithmetic in the kernels.
_0, _2, _3, _4 = np.array([0, 2, 3, 4], np.float32)


def harmonic_basis(directions: Float[Array, "rays 3"], count: int) -> Float[Array, "rays count"]:
    """The first `count` functions above degree 0. Directions need not have unit length."""
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-20)
    return np.stack(basis_along.py_func(units.T)[:count], axis=1)


@njit(cache=True, fastmath=True, forceinline=True)
def basis_along(direction: Triple) -> tuple[Any, ...]:
    """The fifteen functions above degree 0, along a unit vector."""
    x, y, z = direction
    xx, yy, zz = x * x, y * y, z * z
    return (
        -_C[0] * y,
        _C[0] * z,
        -_C[0] * x,
        _C[1] * x * y,
        -_C[1] * y * z,
        _C[2] * (_2 * zz - xx - yy),
        -_C[1] * x * z,
        _C[3] * (xx - yy),
        -_C[4] * y * (_3 * xx - yy),
        _C[5] * x * y * z,
        -_C[6] * y * (_4 * zz - xx - yy),
        _C[7] * z * (_2 * zz - _3 * (xx + yy)),
        -_C[6] * x * (_4 * zz - xx - yy),
        _C[5] / _2 * z * (xx - yy),
        -_C[4] * x * (xx - _3 * yy),
    )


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


def turn_harmonics(
    harmonics: Float[Array, "splats count 3"], linear: Float[Array, "3 3"]
) -> Float[Array, "splats count 3"]:
    """Coefficients that give along `linear @ ray` the colour that these give along `ray`."""
    count = harmonics.shape[1]
    if count == 0:
        return harmonics
    rays = np.random.default_rng(0).normal(size=(4 * count, 3))
    mixing = np.linalg.lstsq(harmonic_basis(rays @ linear.T, count), harmonic_basis(rays, count))[0]
    turned: Array = mixing.astype(np.float32) @ harmonics
    return turned
