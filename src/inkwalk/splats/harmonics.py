"""Real spherical harmonics to degree 3, in the order and signs of 3D Gaussian Splatting."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array

DEGREE_0 = 0.28209479177387814
"""Files store a base colour as (colour - 0.5) / DEGREE_0."""

COEFFICIENTS_BY_DEGREE = (0, 3, 8, 15)


def harmonic_basis(directions: Float[Array, "rays 3"], count: int) -> Float[Array, "rays count"]:
    """The first `count` functions above degree 0. Directions need not have unit length."""
    x, y, z = (directions / np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-20)).T
    xx, yy, zz = x * x, y * y, z * z
    functions = [
        -0.4886025 * y,
        0.4886025 * z,
        -0.4886025 * x,
        1.0925484 * x * y,
        -1.0925484 * y * z,
        0.3153916 * (2 * zz - xx - yy),
        -1.0925484 * x * z,
        0.5462742 * (xx - yy),
        -0.5900436 * y * (3 * xx - yy),
        2.8906114 * x * y * z,
        -0.4570458 * y * (4 * zz - xx - yy),
        0.3731763 * z * (2 * zz - 3 * xx - 3 * yy),
        -0.4570458 * x * (4 * zz - xx - yy),
        1.4453057 * z * (xx - yy),
        -0.5900436 * x * (xx - 3 * yy),
    ]
    return np.stack(functions[:count], axis=1)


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
