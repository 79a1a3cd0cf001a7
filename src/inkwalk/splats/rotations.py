"""Between a splat's axes and the scales and quaternion that files store."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array

SWEEPS = 6
"""Jacobi's method converges quadratically; three vectors need four sweeps at worst."""
SQUARE_ENOUGH = 3e-6
"""The cosine between two axes that single precision can hardly tell from a right angle."""
TINY = 1e-36
"""A squared length below this is none."""
BLOCK = 8192
"""Splats decomposed at a time: few enough to stay in the processor's cache."""

Vectors = Float[Array, "3 splats"]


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
    for start in range(0, len(axes), BLOCK):
        rows = slice(start, start + BLOCK)
        columns = np.array(axes[rows].T, np.float32, order="C")
        _orthogonalise(columns)
        lengths = np.sqrt(np.einsum("kis,kis->ks", columns, columns))
        scales[rows], quats_wxyz[rows] = lengths.T, _quaternions(_frames(columns, lengths)).T
    return scales, quats_wxyz


def _orthogonalise(columns: Float[Array, "3 3 splats"]) -> None:
    """Turns pairs of axes within their planes, in place, which leaves the covariance as it is."""
    for _ in range(SWEEPS):
        settled = True
        for a, b in ((columns[i], columns[j]) for i, j in ((0, 1), (1, 2), (2, 0))):
            aa, bb, ab = _dot(a, a), _dot(b, b), _dot(a, b)
            if not (askew := np.abs(ab) > SQUARE_ENOUGH * np.sqrt(aa) * np.sqrt(bb) + TINY).any():
                continue
            settled, half_gap = False, (bb - aa) / 2
            tan = (
                askew * ab / np.copysign(np.abs(half_gap) + np.hypot(half_gap, ab) + TINY, half_gap)
            )
            cos = 1 / np.sqrt(1 + tan * tan)
            a[:], b[:] = cos * (a - tan * b), cos * (b + tan * a)
        if settled:
            return


def _frames(columns: Float[Array, "3 3 splats"], lengths: Vectors) -> Float[Array, "3 3 splats"]:
    """The columns of rotations. The shortest axis may be pure rounding, so the others set it."""
    x, y, z = lengths
    z_is_least = (z <= x) & (z <= y)
    x_is_least = ~z_is_least & (x <= y)

    def by_least(if_x: Array, if_y: Array, if_z: Array) -> Array:
        return np.where(z_is_least, if_z, np.where(x_is_least, if_x, if_y))

    a, b = by_least(columns[1], columns[2], columns[0]), by_least(columns[2], *columns[:2])
    a_is_longer = by_least(y >= z, z >= x, x >= y)
    longest = _direction(np.where(a_is_longer, a, b), np.zeros_like(a))
    other = _direction(np.where(a_is_longer, b, a), longest)
    a, b = np.where(a_is_longer, longest, other), np.where(a_is_longer, other, longest)
    c = np.cross(a, b, axis=0)
    return np.array([by_least(c, b, a), by_least(a, c, b), by_least(b, a, c)])


def _direction(wanted: Vectors, normal: Vectors) -> Vectors:
    """`wanted` as a unit vector square to `normal`, or any such vector where it has no length."""
    along = wanted - normal * _dot(wanted, normal)
    if (lost := _dot(along, along) < TINY).any():
        spare = np.eye(3, dtype=np.float32)[:, (np.abs(normal[0]) >= 0.7).astype(np.intp)]
        along = np.where(lost, spare - normal * _dot(spare, normal), along)
    return np.asarray(along / np.sqrt(_dot(along, along)))


def _quaternions(frames: Float[Array, "3 3 splats"]) -> Float[Array, "4 splats"]:
    """Each from its largest component, where rounding matters least."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = frames
    candidates = [
        [1 + xx + yy + zz, yz - zy, zx - xz, xy - yx],
        [yz - zy, 1 + xx - yy - zz, yx + xy, zx + xz],
        [zx - xz, yx + xy, 1 - xx + yy - zz, zy + yz],
        [xy - yx, zx + xz, zy + yz, 1 - xx - yy + zz],
    ]
    best = np.select([xx + yy + zz > 0, (xx >= yy) & (xx >= zz), yy >= zz], [0, 1, 2], 3)
    quats = np.take_along_axis(np.array(candidates), best[None, None], axis=0)[0]
    return np.asarray(quats / np.sqrt(_dot(quats, quats)))


def _dot(a: Array, b: Array) -> Float[Array, " splats"]:
    return np.asarray(np.einsum("is,is->s", a, b))
