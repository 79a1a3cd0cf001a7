"""A splat's six bounding points as 3DGM stores them: two opposite ones, an angle and two scales."""

from typing import NamedTuple

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.splats.rotations import axes_from, scales_and_quats


class Bounds(NamedTuple):
    """In float32. The formulas are in docs/formats.md."""

    plus: Float[Array, "splats 3"]
    minus: Float[Array, "splats 3"]
    angle_scales: Float[Array, "splats 3"]


def bounds_from(means: Float[Array, "splats 3"], axes: Float[Array, "splats 3 3"]) -> Bounds:
    """Bounds with the covariance of `axes`, which need not be orthogonal."""
    scales, quats_wxyz = scales_and_quats(axes)
    # The points span the longest axis, because rounding them turns that one least.
    order = np.argsort(-scales, axis=1, kind="stable")
    directions = np.take_along_axis(axes_from(np.ones_like(scales), quats_wxyz), order[:, None], 2)
    scales = np.take_along_axis(scales, order, axis=1)
    longest = directions[..., 0] * np.copysign(scales[:, :1], directions[:, 2:, 0])
    plus, minus = (means + longest).astype(np.float32), (means - longest).astype(np.float32)
    # Measured from the rounded points, as a reader will.
    first, second = _reference(plus - minus)
    middle = directions[..., 1]
    angles = np.arctan2(np.vecdot(middle, second), np.vecdot(middle, first))
    return Bounds(plus, minus, np.column_stack([angles, scales[:, 1:]]).astype(np.float32))


def means_and_axes(bounds: Bounds) -> tuple[Float[Array, "splats 3"], Float[Array, "splats 3 3"]]:
    half = (bounds.plus - bounds.minus) / 2
    first, second = _reference(half)
    angles, middle, least = bounds.angle_scales.T[..., None]
    cos, sin = np.cos(angles), np.sin(angles)
    axes = [half, middle * (cos * first + sin * second), least * (cos * second - sin * first)]
    return (bounds.plus + bounds.minus) / 2, np.stack(axes, axis=2)


def _reference(axes: Float[Array, "splats 3"]) -> tuple[Array, Array]:
    """The u and v axes, turned the short way that takes w to an axis. It must not point down."""
    lengths = np.linalg.norm(axes, axis=1, keepdims=True)
    x, y, z = np.where(lengths > 0, axes / lengths.clip(1e-30), np.array([0, 0, 1], np.float32)).T
    shear = -x * y / (1 + z)
    first = np.column_stack([1 - x * x / (1 + z), shear, -x])
    return first, np.column_stack([shear, 1 - y * y / (1 + z), -y])
