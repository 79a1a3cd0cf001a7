"""Between a splat's axes and the scales and quaternion that files store."""

import math

import numpy as np
from jaxtyping import Float
from numba import njit, prange

from inkwalk.arrays import Array
from inkwalk.splats.triples import Triple, cross, dot, mix

SWEEPS = 6
"""Jacobi's method converges quadratically; three vectors need four sweeps at worst."""


def axes_from(
    scales: Float[Array, "splats 3"], quats_wxyz: Float[Array, "splats 4"]
) -> Float[Array, "splats 3 3"]:
    """Quaternions need not have unit length."""
    w, x, y, z = quats_wxyz.T
    s = 2 / np.maximum(w * w + x * x + y * y + z * z, 1e-20)
    rows = [
        [1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)],
        [s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)],
        [s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)],
    ]
    axes: Array = np.array(rows).transpose(2, 0, 1) * scales[:, None, :]
    return axes


def scales_and_quats(
    axes: Float[Array, "splats 3 3"],
) -> tuple[Float[Array, "splats 3"], Float[Array, "splats 4"]]:
    """Scales and `quats_wxyz` with the covariance of `axes`. Orthogonal axes keep their order."""
    scales = np.empty((len(axes), 3), np.float32)
    quats_wxyz = np.empty((len(axes), 4), np.float32)
    _decompose(np.ascontiguousarray(axes, np.float32), scales, quats_wxyz)
    return scales, quats_wxyz


@njit(cache=True)
def _orthogonalise(a: Triple, b: Triple) -> tuple[Triple, Triple]:
    """Turns two axes within their plane, which leaves the covariance as it is."""
    aa, bb, ab = dot(a, a), dot(b, b), dot(a, b)
    if ab * ab <= 1e-11 * aa * bb:
        return a, b
    ratio = (bb - aa) / (2 * ab)
    tan = math.copysign(1.0, ratio) / (abs(ratio) + math.sqrt(1 + ratio * ratio))
    cos = 1 / math.sqrt(1 + tan * tan)
    return mix(a, cos, b, -cos * tan), mix(a, cos * tan, b, cos)


@njit(cache=True)
def _direction(wanted: Triple, normal: Triple) -> Triple:
    """`wanted` as a unit vector square to `normal`, or any such vector where it has no length."""
    along = mix(wanted, 1.0, normal, -dot(wanted, normal))
    if dot(along, along) < 1e-36:
        spare = (1.0, 0.0, 0.0) if abs(normal[0]) < 0.7 else (0.0, 1.0, 0.0)
        along = mix(spare, 1.0, normal, -dot(spare, normal))
    return mix(along, 1 / math.sqrt(dot(along, along)), along, 0.0)


@njit(cache=True)
def _frame(longest: Triple, second: Triple) -> tuple[Triple, Triple, Triple]:
    first = _direction(longest, (0.0, 0.0, 0.0))
    other = _direction(second, first)
    return first, other, cross(first, other)


@njit(cache=True)
def _swapped(frame: tuple[Triple, Triple, Triple]) -> tuple[Triple, Triple, Triple]:
    return frame[1], frame[0], cross(frame[1], frame[0])


@njit(cache=True)
def _columns(axes: Array) -> tuple[Triple, Triple, Triple]:
    """In double precision: a flat splat's squared lengths span more than single can hold."""
    return (
        (np.float64(axes[0, 0]), np.float64(axes[1, 0]), np.float64(axes[2, 0])),
        (np.float64(axes[0, 1]), np.float64(axes[1, 1]), np.float64(axes[2, 1])),
        (np.float64(axes[0, 2]), np.float64(axes[1, 2]), np.float64(axes[2, 2])),
    )


@njit(cache=True)
def _quaternion(x: Triple, y: Triple, z: Triple) -> tuple[float, float, float, float]:
    """Of the rotation with these columns, not yet normalised; from its largest component."""
    if x[0] + y[1] + z[2] > 0:
        return 1 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]
    if x[0] >= y[1] and x[0] >= z[2]:
        return y[2] - z[1], 1 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2]
    if y[1] >= z[2]:
        return z[0] - x[2], y[0] + x[1], 1 - x[0] + y[1] - z[2], z[1] + y[2]
    return x[1] - y[0], z[0] + x[2], z[1] + y[2], 1 - x[0] - y[1] + z[2]


@njit(cache=True, parallel=True)
def _decompose(axes: Array, scales: Array, quats_wxyz: Array) -> None:
    for i in prange(len(axes)):
        x, y, z = _columns(axes[i])
        for _ in range(SWEEPS):
            x, y = _orthogonalise(x, y)
            y, z = _orthogonalise(y, z)
            z, x = _orthogonalise(z, x)
        xx, yy, zz = dot(x, x), dot(y, y), dot(z, z)
        scales[i, 0], scales[i, 1], scales[i, 2] = math.sqrt(xx), math.sqrt(yy), math.sqrt(zz)
        # The shortest axis may be pure rounding, so the other two set the frame.
        if zz <= xx and zz <= yy:
            x, y, z = _frame(x, y) if xx >= yy else _swapped(_frame(y, x))
        elif xx <= yy:
            y, z, x = _frame(y, z) if yy >= zz else _swapped(_frame(z, y))
        else:
            z, x, y = _frame(z, x) if zz >= xx else _swapped(_frame(x, z))
        quat = _quaternion(x, y, z)
        length = math.sqrt(quat[0] ** 2 + quat[1] ** 2 + quat[2] ** 2 + quat[3] ** 2)
        for k in range(4):
            quats_wxyz[i, k] = quat[k] / length
