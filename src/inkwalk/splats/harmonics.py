"""Real spherical harmonics to degree 3, in the order and signs of 3D Gaussian Splatting."""

from typing import Any

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array

DEGREE_0 = 0.28209479177387814
"""Files store a base colour as (colour - 0.5) / DEGREE_0."""

COEFFICIENTS_BY_DEGREE = (0, 3, 8, 15)


FACTORS = tuple(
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
_C = FACTORS
# Plain numbers would widen float32 arithmetic in the kernels.
_2, _3, _4 = np.array([2, 3, 4], np.float32)


def harmonic_basis(directions: Float[Array, "rays 3"], count: int) -> Float[Array, "rays count"]:
    """The first `count` functions above degree 0. Directions need not have unit length."""
    units = directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-20)
    return np.stack(basis_along(units.T)[:count], axis=1)


def basis_along(direction: Any) -> tuple[Any, ...]:
    """The fifteen functions above degree 0, along a unit vector. `shading` compiles it too."""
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
