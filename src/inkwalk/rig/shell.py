"""Splats in the texture space of a proxy mesh, and the shell map that takes them to the world.

This is 3DGM (Wang and Sin, arXiv 2402.19441). A point (u, v, w) whose barycentric coordinates
in its home triangle are b lies at Σ b (vertex + w · height · normal).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from jaxtyping import Float, Int
from numba import njit, prange

from inkwalk.arrays import Array
from inkwalk.splats import Gaussians
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.triples import (
    Triple,
    column_at,
    combine,
    plus,
    set_column,
    set_triple,
    triple_at,
)

# The columns of a prism: a corner's uv, then the point on the proxy and the step along its normal
# there, each followed by its slopes in u and in v.
CORNER, POINT, POINT_U, POINT_V, LIFT, LIFT_U, LIFT_V = 0, 2, 5, 8, 11, 14, 17


@dataclass(frozen=True)
class Proxy:
    """A rough, unwrapped mesh. Vertices repeat along seams, with one position and one normal."""

    vertices: Float[Array, "vertices 3"]
    normals: Float[Array, "vertices 3"]
    uvs: Float[Array, "vertices 2"]
    """In the unit square, with v running down the picture, as in glTF. No triangle is flat."""
    faces: Int[Array, "faces 3"]
    height: float
    """The length in the world of one unit of w: about that of one unit of u or v."""

    @cached_property
    def edges_from_uv(self) -> Float[Array, "faces 2 2"]:
        """Takes a row (u, v) from a triangle's first corner to the shares of its other two."""
        uvs = self.uvs[self.faces].astype(np.float64)
        return np.linalg.inv(uvs[:, 1:] - uvs[:, :1])

    @cached_property
    def prisms(self) -> Float[Array, "faces 20"]:
        """The shell map over each triangle, in the columns named above."""
        parts = [self.uvs[self.faces[:, 0]]]
        for values in (self.vertices, self.normals * self.height):
            corners = values[self.faces]
            slopes = self.edges_from_uv @ (corners[:, 1:] - corners[:, :1])
            parts += [corners[:, 0], slopes.reshape(-1, 6)]
        return np.hstack(parts).astype(np.float32)


@dataclass(frozen=True)
class Shell:
    proxy: Proxy
    homes: Int[Array, " splats"]
    """The triangle whose map each splat follows, even where it reaches past its edges."""
    splats: Gaussians
    """Means and axes in (u, v, w). Harmonics are in the world's directions, with `proxy` as is."""

    def in_world(self) -> Gaussians:
        means, axes = np.empty_like(self.splats.means), np.empty_like(self.splats.axes)
        shell_map(self.proxy.prisms, self.homes, self.splats.means, self.splats.axes, means, axes)
        return replace(self.splats, means=means, axes=axes)


@njit(cache=True, fastmath=True, forceinline=True)
def shell_frame(
    prisms: Array, home: int, uvw: Triple
) -> tuple[Triple, tuple[Triple, Triple, Triple]]:
    """Where a point of texture space lies in the world, and the columns of the Jacobian there."""
    u, v, w = uvw[0] - prisms[home, CORNER], uvw[1] - prisms[home, CORNER + 1], uvw[2]
    point_u, point_v = triple_at(prisms, home, POINT_U), triple_at(prisms, home, POINT_V)
    lift_u, lift_v = triple_at(prisms, home, LIFT_U), triple_at(prisms, home, LIFT_V)
    lift = plus(plus(triple_at(prisms, home, LIFT), lift_u, u), lift_v, v)
    foot = plus(plus(triple_at(prisms, home, POINT), point_u, u), point_v, v)
    return plus(foot, lift, w), (plus(point_u, lift_u, w), plus(point_v, lift_v, w), lift)


@parallel_kernel(fastmath=True)
def shell_map(
    prisms: Array, homes: Array, uvws: Array, uvw_axes: Array, means: Array, axes: Array
) -> None:
    """Fills `means` and `axes`, shear included.

    A world axis is half the difference of two opposite bounding points, once mapped. The map is
    quadratic, so that is exactly its Jacobian at the centre times the axis.
    """
    for i in prange(len(homes)):
        mean, jacobian = shell_frame(prisms, homes[i], triple_at(uvws, i, 0))
        set_triple(means, i, 0, mean)
        for k in range(3):
            set_column(axes, i, k, combine(jacobian, column_at(uvw_axes, i, k)))
