"""Gaussians as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np
from jaxtyping import Bool, Float, Int

from inkwalk.arrays import Array, Transform
from inkwalk.splats.harmonics import turn_harmonics

FLATNESS = 0.05
"""A surface splat's thickness as a share of its width: flat, yet with a well-defined rotation."""


@dataclass(frozen=True)
class Gaussians:
    """A cloud of splats, in float32.

    The columns of `axes` span each splat at one standard deviation, so its covariance is
    `axes @ axes.T`. They need not be orthogonal: any affine map just multiplies them.
    """

    means: Float[Array, "splats 3"]
    axes: Float[Array, "splats 3 3"]
    colours: Float[Array, "splats 3"]
    """sRGB, from 0 to 1."""
    opacities: Float[Array, " splats"]
    harmonics: Float[Array, "splats coefficients 3"] = field(
        default_factory=lambda: np.empty((0, 0, 3))
    )
    """Spherical harmonics above degree 0, which make colour depend on the view. Often none."""

    def __post_init__(self) -> None:
        count, coefficients = len(self.means), self.harmonics.shape[1]
        if coefficients == 0:
            object.__setattr__(self, "harmonics", np.empty((count, 0, 3)))
        for part, shape in zip(
            fields(self), ((3,), (3, 3), (3,), (), (coefficients, 3)), strict=True
        ):
            values = np.ascontiguousarray(getattr(self, part.name), dtype=np.float32)
            if values.shape != (count, *shape):
                raise ValueError(f"{part.name} has shape {values.shape}, not {(count, *shape)}")
            object.__setattr__(self, part.name, values)

    def __len__(self) -> int:
        return len(self.means)

    def __getitem__(
        self, chosen: Bool[Array, " splats"] | Int[Array, " some"] | slice
    ) -> "Gaussians":
        parts = [getattr(self, part.name) for part in fields(self)]
        if isinstance(chosen, slice):
            return Gaussians(*(values[chosen] for values in parts))
        # Taking whole rows is three times as fast as indexing.
        rows = np.arange(len(self))[chosen]
        return Gaussians(*(values.take(rows, axis=0) for values in parts))

    def transformed(self, new_from_old: Transform) -> "Gaussians":
        linear = new_from_old[:3, :3].astype(np.float32)
        return replace(
            self,
            means=self.means @ linear.T + new_from_old[:3, 3],
            axes=linear @ self.axes,
            harmonics=turn_harmonics(self.harmonics, linear),
        )


def concatenate(clouds: Sequence[Gaussians]) -> Gaussians:
    most = max(cloud.harmonics.shape[1] for cloud in clouds)
    padded = [_with_coefficients(cloud, most) for cloud in clouds]
    return Gaussians(
        *(np.concatenate([getattr(c, part.name) for c in padded]) for part in fields(Gaussians))
    )


def _with_coefficients(splats: Gaussians, count: int) -> Gaussians:
    if not (more := count - splats.harmonics.shape[1]):
        return splats
    return replace(splats, harmonics=np.pad(splats.harmonics, ((0, 0), (0, more), (0, 0))))


def patches(
    means: Float[Array, "splats 3"],
    along: Float[Array, "#splats 3"],
    across: Float[Array, "#splats 3"],
    colours: Float[Array, "#splats 3"],
    opacities: Float[Array, " #splats"] | float = 1.0,
) -> Gaussians:
    """Flat splats that reach one standard deviation at `along` and at `across`."""
    along, across = np.broadcast_to(along, means.shape), np.broadcast_to(across, means.shape)
    width = np.minimum(_lengths(along), _lengths(across))
    depth = unit(np.cross(along, across)) * (FLATNESS * width)[:, None]
    return Gaussians(
        means,
        np.stack([along, across, depth], axis=2),
        np.array(np.broadcast_to(colours, means.shape)),
        np.array(np.broadcast_to(opacities, len(means))),
    )


def discs(
    means: Float[Array, "splats 3"],
    normals: Float[Array, "#splats 3"],
    sigmas: Float[Array, " #splats"] | float,
    colours: Float[Array, "#splats 3"],
    opacities: Float[Array, " #splats"] | float = 1.0,
) -> Gaussians:
    """Round, flat splats. They close into a surface at a sigma of about 0.6 of their spacing."""
    normals = unit(np.broadcast_to(normals, means.shape))
    least_aligned = np.eye(3)[np.abs(normals).argmin(axis=1)]
    along = unit(np.cross(normals, least_aligned)) * np.reshape(sigmas, (-1, 1))
    return patches(means, along, np.cross(normals, along), colours, opacities)


def even_directions(count: int) -> Float[Array, "count 3"]:
    """A spiral from straight down to straight up that turns by the golden angle."""
    rise = np.linspace(-1, 1, count)
    angles, level = np.arange(count) * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - rise**2)
    return np.column_stack([level * np.sin(angles), rise, -level * np.cos(angles)])


def unit(vectors: Float[Array, "*batch 3"]) -> Float[Array, "*batch 3"]:
    """Vectors scaled to length one; zero vectors stay zero."""
    scaled: Array = vectors / np.maximum(_lengths(vectors), 1e-20)[..., None]
    return scaled


def _lengths(vectors: Float[Array, "*batch 3"]) -> Float[Array, "*batch"]:
    """Several times as fast as `np.linalg.norm` along a short axis."""
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))
