"""What holds the splats in training: nothing, or the triangles of a proxy."""

from typing import Any

import numpy as np
from numba import njit, prange
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.fit.cloud import Cloud
from inkwalk.rig.shell import LIFT_U, LIFT_V, Proxy, Shell, shell_frame
from inkwalk.rig.triangles import side_lines
from inkwalk.splats import Gaussians, unit
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.drawing import Gradients
from inkwalk.splats.projection import D_AXES, D_MEAN
from inkwalk.splats.triples import column_at, dot, dots, set_triple, triple_at

HOME_WEIGHT, SURFACE_WEIGHT = 0.03, 0.002
"""Of the mean squared distance, in edges, outside the home triangle and off the surface."""
BOUND = 3.0
"""The first splats end, at this many standard deviations, on their corner and the centroid."""
FIRST_OPACITY = 0.5
FLAT = 1e-3
"""The thickness of a splat that lies in its face, in edges."""
ACROSS_FACE = [D_MEAN + 2, D_AXES + 2, *range(D_AXES + 5, D_AXES + 9)]
"""The columns of a gradient that would take such a splat out of its face."""


class Free:
    unit = 1.0
    """The length in the world of one unit of the splats' own space."""

    def in_world(self, cloud: Cloud) -> Gaussians:
        """Any splats that follow the cloud's own are drawn, but not trained."""
        return cloud.splats

    def pull_back(self, cloud: Cloud, gradients: Gradients) -> None:
        """Turns gradients in the world into gradients in the splats' own space, in place."""

    def confine(self, cloud: Cloud) -> None:
        """Puts back any splat that has gone where it may not be."""


class InShell(Free):
    """3DGM: splats in a proxy's texture space, drawn back to their triangles by two penalties."""

    def __init__(self, proxy: Proxy) -> None:
        self.proxy, self.unit = proxy, proxy.height
        corners = proxy.uvs[proxy.faces].astype(np.float64)
        sides = np.roll(corners, -1, axis=1) - corners
        self._centroids = corners.mean(axis=1)
        self._edges = np.linalg.norm(sides, axis=2).mean(axis=1)
        self._fences = (side_lines(corners) / self._edges[:, None, None]).astype(np.float32)

    def start(self, guide: Gaussians, random: np.random.Generator) -> Cloud:
        """Three splats a triangle, each from a corner to the centroid, coloured like `guide`."""
        corners = np.pad(self.proxy.uvs[self.proxy.faces], ((0, 0), (0, 0), (0, 1)))
        centroids = corners.mean(axis=1, keepdims=True)
        along = ((centroids - corners) / 2).reshape(-1, 3)
        means, homes = corners.reshape(-1, 3) + along, np.arange(len(along)) // 3
        level, up = np.cross([0, 0, 1], unit(along)), np.array([0, 0, 1.0])
        angles, scales = self._first_section(len(homes), random)
        cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
        others = np.stack([cos * level + sin * up, cos * up - sin * level], axis=2)
        axes = np.dstack([along, others * (self._edges[homes, None, None] * scales)]) / BOUND
        splats = Gaussians(means, axes, np.zeros_like(means), np.full(len(homes), FIRST_OPACITY))
        cloud = Cloud.fresh(splats, homes)
        solid = guide[guide.opacities >= np.median(guide.opacities)]
        nearest = KDTree(solid.means).query(self.in_world(cloud).means, workers=-1)[1]
        splats.colours[:] = solid.colours[nearest]
        return cloud

    def _first_section(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        """The angles of the other two axes, and their lengths in edges."""
        return random.uniform(0, np.pi, count), np.array([1.0, 1.0])

    def in_world(self, cloud: Cloud) -> Gaussians:
        return Shell(self.proxy, cloud.homes, cloud.splats).in_world()

    def pull_back(self, cloud: Cloud, gradients: Gradients) -> None:
        weights = np.array([HOME_WEIGHT, SURFACE_WEIGHT], np.float32) / len(cloud)
        places = cloud.homes, cloud.splats.means, cloud.splats.axes
        _pull_back(
            gradients.shown, self.proxy.prisms, self._fences, weights, *places, gradients.rows
        )


class OnFaces(InShell):
    """Flat splats that stay in their triangles."""

    def _first_section(self, count: int, random: np.random.Generator) -> tuple[Array, Array]:
        return np.zeros(count), np.array([1.0, FLAT])

    def pull_back(self, cloud: Cloud, gradients: Gradients) -> None:
        super().pull_back(cloud, gradients)
        gradients.rows[:, ACROSS_FACE] = 0

    def confine(self, cloud: Cloud) -> None:
        hold_in_triangles(self._fences, self._centroids, cloud.homes, cloud.splats.means)


@njit(cache=True, fastmath=True, forceinline=True)
def _beyond(fences: Array, home: int, side: int, u: Any, v: Any) -> Any:
    return fences[home, side, 0] * u + fences[home, side, 1] * v + fences[home, side, 2]


@parallel_kernel(fastmath=True)
def _pull_back(
    shown: Array,
    prisms: Array,
    fences: Array,
    weights: Array,
    homes: Array,
    uvws: Array,
    axes: Array,
    rows: Array,
) -> None:
    for row in prange(len(shown)):
        i = shown[row]
        home, (u, v, w) = homes[i], triple_at(uvws, i, 0)
        _, jacobian = shell_frame(prisms, home, (u, v, w))
        d_u, d_v, d_w = dots(jacobian, triple_at(rows, row, D_MEAN))
        lift_u, lift_v = triple_at(prisms, home, LIFT_U), triple_at(prisms, home, LIFT_V)
        for k in range(3):
            axis, d_axis = column_at(axes, i, k), triple_at(rows, row, D_AXES + 3 * k)
            set_triple(rows, row, D_AXES + 3 * k, dots(jacobian, d_axis))
            # The Jacobian itself changes from place to place, where the normals fan out.
            fan_u, fan_v = dot(lift_u, d_axis), dot(lift_v, d_axis)
            d_u, d_v = d_u + fan_u * axis[2], d_v + fan_v * axis[2]
            d_w += fan_u * axis[0] + fan_v * axis[1]
        for side in range(3):
            push = (weights[0] + weights[0]) * max(_beyond(fences, home, side, u, v), np.float32(0))
            d_u, d_v = d_u + push * fences[home, side, 0], d_v + push * fences[home, side, 1]
        d_w += (weights[1] + weights[1]) * w * (fences[home, 0, 0] ** 2 + fences[home, 0, 1] ** 2)
        set_triple(rows, row, D_MEAN, (d_u, d_v, d_w))


@njit(cache=True, fastmath=True)
def hold_in_triangles(fences: Array, centroids: Array, homes: Array, uvws: Array) -> None:
    """Draws each stray towards its triangle's centroid, as far as the edge."""
    for i in range(len(homes)):
        u, v = centroids[homes[i], 0], centroids[homes[i], 1]
        for side in range(3):
            beyond = _beyond(fences, homes[i], side, uvws[i, 0], uvws[i, 1])
            if beyond > 0:
                share = beyond / (beyond - _beyond(fences, homes[i], side, u, v))
                uvws[i, 0] += share * (u - uvws[i, 0])
                uvws[i, 1] += share * (v - uvws[i, 1])
