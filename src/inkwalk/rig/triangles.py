"""Measures of a proxy's triangles, and points within them."""

from collections.abc import Callable, Sequence

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.rig.shell import Proxy
from inkwalk.splats import unit


def area_vectors(corners: Float[Array, "faces 3 3"]) -> Float[Array, "faces 3"]:
    """Along each triangle's normal, and as long as its area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def vertex_normals(
    vertices: Float[Array, "vertices 3"], faces: Int[Array, "faces 3"]
) -> Float[Array, "vertices 3"]:
    """Of unit length, even where there is no surface to take one from."""
    of_faces, corners = area_vectors(vertices.take(faces, axis=0)), faces.ravel().astype(np.intp)
    sums = np.column_stack([np.bincount(corners, n.repeat(3), len(vertices)) for n in of_faces.T])
    sums[~sums.any(axis=1), 1] = 1
    return unit(sums)


def edge_keys(faces: Int[Array, "faces 3"], vertices: int) -> Int[Array, " edges"]:
    """A number for the edge that leaves each corner, the same whichever way it runs."""
    starts, ends = faces.astype(np.int64), np.roll(faces, -1, axis=1)
    return np.ravel(np.minimum(starts, ends) * vertices + np.maximum(starts, ends))


def relaxed(vertices: Array, around: Callable[[Array], Array], steps: Sequence[float]) -> Array:
    """Taubin's smoothing: steps towards and away from the neighbours, which hardly shrink."""
    for step in steps:
        vertices = vertices + step * (around(vertices) - vertices)
    return vertices


def world_areas(proxy: Proxy) -> Float[Array, " faces"]:
    return np.asarray(np.linalg.norm(area_vectors(proxy.vertices[proxy.faces]), axis=1))


def uv_areas(corners: Float[Array, "faces 3 2"]) -> Float[Array, " faces"]:
    """Signed: a mirrored piece of the layout has the other sign."""
    return np.asarray(np.linalg.det((corners[:, 1:] - corners[:, :1]).astype(np.float64)) / 2)


def side_lines(corners: Float[Array, "faces 3 2"]) -> Float[Array, "faces 3 3"]:
    """For each side, a line whose value at (u, v, 1) is the distance beyond it."""
    sides = np.roll(corners, -1, axis=1) - corners
    outwards = sides[..., ::-1] * [1, -1] / np.linalg.norm(sides, axis=2, keepdims=True)
    outwards *= np.sign(uv_areas(corners))[:, None, None]
    return np.dstack([outwards, -np.vecdot(outwards, corners)])


def barycentrics(
    proxy: Proxy, faces: Int[Array, " points"], uvs: Float[Array, "points 2"]
) -> Float[Array, "points 3"]:
    """Of each point in its own triangle. They are negative beyond its edges."""
    firsts = proxy.uvs[proxy.faces[faces, 0]].astype(np.float64)
    later = np.einsum("pi,pij->pj", uvs - firsts, proxy.edges_from_uv[faces])
    return np.column_stack([1 - later.sum(axis=1), later])


def held_inside(shares: Float[Array, "points 3"], margin: float = 0.0) -> Float[Array, "points 3"]:
    """Barycentric coordinates, drawn into their triangle."""
    shares = shares.clip(margin)
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def interpolate(
    values: Float[Array, "vertices columns"],
    corners: Int[Array, "points 3"],
    shares: Float[Array, "points 3"],
) -> Float[Array, "points columns"]:
    return np.asarray(np.einsum("pk,pkc->pc", shares, values[corners]))


def sum_at_places(
    vertices: Float[Array, "vertices 3"],
    indices: Int[Array, " values"],
    values: Float[Array, "values columns"],
) -> Float[Array, "vertices columns"]:
    """Adds each value to a vertex, and to its repeats along seams."""
    distinct, places = np.unique(vertices, axis=0, return_inverse=True)
    targets = places[indices]
    return np.column_stack([np.bincount(targets, c, len(distinct)) for c in values.T])[places]


def spread_points(proxy: Proxy, count: int) -> tuple[Float[Array, "points 3"], Array]:
    """About `count` points spread evenly over the proxy, and the triangle of each."""
    areas = world_areas(proxy)
    faces = np.repeat(np.arange(len(areas)), np.ceil(count * areas / areas.sum()).astype(np.intp))
    shares = np.random.default_rng(0).dirichlet(np.ones(3), len(faces))
    shares[np.diff(faces, prepend=-1) > 0] = 1 / 3
    return interpolate(proxy.vertices, proxy.faces[faces], shares), faces
