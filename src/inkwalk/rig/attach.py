"""Binds loose splats to a proxy by inverting the shell map, which leaves them as they look."""

import math
from dataclasses import replace

import numpy as np
from numba import njit, prange
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.shell import CORNER, LIFT_U, LIFT_V, POINT_U, POINT_V, Proxy, Shell, shell_frame
from inkwalk.rig.triangles import barycentrics, spread_points
from inkwalk.splats import Gaussians
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.triples import (
    Triple,
    column_at,
    cross,
    dot,
    dots,
    plus,
    set_column,
    set_triple,
    times,
    triple_at,
)

SEARCHES = (2, 12, 96)
"""How many near triangles each round tries, for the splats that have no good home yet."""
POINTS_A_FACE = 2
"""Triangles are found by points on them, so that a long one is found from its ends too."""
CANDIDATES_AT_ONCE = 2_000_000
NEWTON_STEPS = 16
TOLERANCE = 1e-7
"""In texture space, where float32 holds no more."""
HARMLESS_SQUEEZE = 2.0
"""Where normals converge, the map squeezes space, and magnifies a bend's strain as much."""
GOOD_ENOUGH = 0.15
"""Of `_flaw`: about this share of a triangle outside it."""


def attach(splats: Gaussians, proxy: Proxy) -> Shell:
    """Each splat goes to a near triangle that it lies over, and whose map does not fold there."""
    count, prisms = len(splats), proxy.prisms.astype(np.float64)
    edges_from_uv = proxy.edges_from_uv
    points, faces = spread_points(proxy, POINTS_A_FACE * len(proxy.faces))
    tree = KDTree(points)
    homes, uvws, flaws = np.zeros(count, np.int32), np.zeros((count, 3)), np.full(count, np.inf)
    means = splats.means.astype(np.float64)
    for reach in (*SEARCHES, len(points)):
        # The last round tries every triangle, for a splat that no near map reaches at all.
        waiting = np.flatnonzero(flaws > GOOD_ENOUGH if reach in SEARCHES else np.isinf(flaws))
        reach = min(reach, len(points))
        step = max(1, CANDIDATES_AT_ONCE // reach)
        for start in range(0, len(waiting), step):
            some = waiting[start : start + step]
            nearest = tree.query(means[some], reach, workers=-1)[1].reshape(len(some), reach)
            _choose(prisms, edges_from_uv, means, some, faces[nearest], homes, uvws, flaws)
    if np.isinf(flaws).any():
        raise InkwalkError("The proxy is too crumpled to carry these splats. Make another.")
    axes = np.empty_like(splats.axes)
    _unmap_axes(prisms, homes, uvws, splats.axes, axes)
    return Shell(proxy, homes, replace(splats, means=uvws, axes=axes))


def rehome_strays(shell: Shell) -> Shell:
    """The same picture, with each splat that training let stray bound to the triangle under it."""
    splats = shell.splats
    shares = barycentrics(shell.proxy, shell.homes, splats.means[:, :2])
    strays = np.flatnonzero(shares.min(axis=1) < -GOOD_ENOUGH)
    found = attach(Shell(shell.proxy, shell.homes[strays], splats[strays]).in_world(), shell.proxy)
    homes, means, axes = shell.homes.copy(), splats.means.copy(), splats.axes.copy()
    homes[strays], means[strays], axes[strays] = found.homes, found.splats.means, found.splats.axes
    return Shell(shell.proxy, homes, replace(splats, means=means, axes=axes))


@njit(cache=True, error_model="numpy")
def _inverse_rows(columns: tuple[Triple, Triple, Triple]) -> tuple[Triple, Triple, Triple]:
    a, b, c = columns
    scale = 1 / dot(a, cross(b, c))
    return times(cross(b, c), scale), times(cross(c, a), scale), times(cross(a, b), scale)


@njit(cache=True, error_model="numpy")
def _unmap(prisms: Array, home: int, point: Triple) -> tuple[Triple, bool]:
    """The point in texture space, by Newton's method, and whether that settled."""
    uvw = (prisms[home, CORNER], prisms[home, CORNER + 1], 0.0)
    for _ in range(NEWTON_STEPS):
        reached, jacobian = shell_frame(prisms, home, uvw)
        step = dots(_inverse_rows(jacobian), plus(point, reached, -1.0))
        uvw = plus(uvw, step, 1.0)
        if dot(step, step) < TOLERANCE**2:
            return uvw, True
    return uvw, False


@njit(cache=True, error_model="numpy")
def _flaw(prisms: Array, edges_from_uv: Array, home: int, uvw: Triple) -> float:
    """How badly a splat here would follow a bend: by lying outside its home, or near a fold."""
    u, v = uvw[0] - prisms[home, CORNER], uvw[1] - prisms[home, CORNER + 1]
    second = u * edges_from_uv[home, 0, 0] + v * edges_from_uv[home, 1, 0]
    third = u * edges_from_uv[home, 0, 1] + v * edges_from_uv[home, 1, 1]
    outside = (abs(second) + abs(third) + abs(1 - second - third) - 1) / 2

    # The slopes that a bend strains, over those that are left once they have partly cancelled.
    jacobian = shell_frame(prisms, home, uvw)[1]
    rows = _inverse_rows(jacobian)
    squeeze = dot(jacobian[2], jacobian[2]) * dot(rows[2], rows[2])
    for row, point, lift in ((0, POINT_U, LIFT_U), (1, POINT_V, LIFT_V)):
        along, spread = triple_at(prisms, home, point), triple_at(prisms, home, lift)
        strained = dot(along, along) + uvw[2] ** 2 * dot(spread, spread)
        squeeze += strained * dot(rows[row], rows[row])
    return float(outside + max(math.sqrt(squeeze / 3) / HARMLESS_SQUEEZE - 1, 0.0))


@parallel_kernel(error_model="numpy")
def _choose(
    prisms: Array,
    edges_from_uv: Array,
    means: Array,
    some: Array,
    candidates: Array,
    homes: Array,
    uvws: Array,
    flaws: Array,
) -> None:
    """Gives `some` splats the first good home among their candidates, or else the best."""
    for row in prange(len(some)):
        i = some[row]
        for home in candidates[row]:
            uvw, settled = _unmap(prisms, home, triple_at(means, i, 0))
            flaw = _flaw(prisms, edges_from_uv, home, uvw) if settled else np.inf
            if flaw < flaws[i]:
                homes[i], flaws[i] = home, flaw
                set_triple(uvws, i, 0, uvw)
                if flaw <= GOOD_ENOUGH:
                    break


@parallel_kernel()
def _unmap_axes(prisms: Array, homes: Array, uvws: Array, axes: Array, uvw_axes: Array) -> None:
    for i in prange(len(homes)):
        rows = _inverse_rows(shell_frame(prisms, homes[i], triple_at(uvws, i, 0))[1])
        for k in range(3):
            set_column(uvw_axes, i, k, dots(rows, column_at(axes, i, k)))
