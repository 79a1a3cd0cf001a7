"""Cuts a mesh into flat charts. Each triangle is checked for stretch and overlap as it is laid."""

import math

import numpy as np
from jaxtyping import Float, Int
from numba import njit

from inkwalk.arrays import Array, Vector
from inkwalk.fit.proxy.mesh import Mesh
from inkwalk.splats import unit
from inkwalk.splats.triples import dot, plus, triple_at

MAX_STRETCH = 2.2
"""No length is laid out longer or shorter by more. A slope of 63° is still projected."""

MIN_PROJECTED_FACES = 40
"""A smaller patch is better unfolded together with what surrounds it."""

SKIRT_RINGS, UNFOLDED_RINGS = 6, 16
"""How far unfolding goes from a projected chart and from one face. Further, it straggles."""

SEED_BLURS = 4
NO_CHART = -1
UNFOLD = np.empty((0, 2))

Point = tuple[float, float]
Triangle = tuple[Point, Point, Point]


def lay_charts(mesh: Mesh) -> tuple[Int[Array, " faces"], Float[Array, "faces 3 2"]]:
    """Each face's chart, and its corners there: anticlockwise, and in the world's units.

    The broadest sides come first, projected upright so that a picture painted on them is whole.
    What is too steep for them is unfolded, onto their edges or into charts of its own.
    """
    count = len(mesh.faces)
    charts, corners = np.full(count, NO_CHART), np.zeros((count, 3, 2))
    owners, spots = np.full(len(mesh.vertices), NO_CHART), np.zeros((len(mesh.vertices), 2))
    surface, layout = (mesh.vertices, mesh.faces, mesh.twins), (charts, corners, owners, spots)
    facing = unit(mesh.area_vectors)

    def start(seed: int, normal: Vector, rings: int, project: bool) -> Array:
        plane = _upright_plane(normal)
        charts[seed], corners[seed] = seed, mesh.vertices[mesh.faces[seed]] @ plane
        return _grow(surface, layout, np.array([seed]), plane if project else UNFOLD, rings)

    def undo(members: Array) -> None:
        charts[members], owners[mesh.faces[members]] = NO_CHART, NO_CHART

    broad = unit(mesh.faces_at @ mesh.area_vectors)
    for _ in range(SEED_BLURS):
        broad = mesh.around(broad)
    broad = broad[mesh.faces].mean(axis=1)
    seeds = np.argsort(-(broad * facing).sum(axis=1), kind="stable").tolist()

    projected, tried = [], np.zeros(count, bool)
    for seed in seeds:
        if tried[seed]:
            continue
        members = start(seed, facing[seed], count, project=True)
        tried[members] = True
        mean = unit(facing[members].sum(axis=0))
        if len(members) >= MIN_PROJECTED_FACES and mean @ facing[seed] > 1 / MAX_STRETCH:
            undo(members)
            members = start(seed, mean, count, project=True)
            tried[members] = True
        if len(members) >= MIN_PROJECTED_FACES:
            projected.append(members)
        else:
            undo(members)
    for members in projected:
        _grow(surface, layout, members, UNFOLD, SKIRT_RINGS)
    for seed in seeds:
        if charts[seed] == NO_CHART:
            start(seed, facing[seed], UNFOLDED_RINGS, project=False)
    return np.unique(charts, return_inverse=True)[1], corners


def _upright_plane(normal: Vector) -> Float[Array, "3 2"]:
    """Right and up for someone who faces the surface. On a floor, up is towards -Z."""
    x, y, z = normal.tolist()
    right = np.array([z, 0, -x] if abs(y) < 0.9 else [y, -x, 0])
    right /= math.hypot(*right)
    return np.column_stack([right, np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]) @ right])


@njit(cache=True)
def _grow(
    surface: tuple[Array, Array, Array],
    layout: tuple[Array, Array, Array, Array],
    laid: Array,
    plane: Array,
    rings: int,
) -> Array:
    """Adds rings of free faces to the chart of `laid`, and returns all of its faces."""
    vertices, faces, twins = surface
    charts, corners, owners, spots = layout
    chart = charts[laid[0]]
    members = [face for face in laid]  # noqa: C416 (Numba has no list() of an array)
    outline = members.copy()
    for face in members:
        for k in range(3):
            _note(owners, spots, faces[face, k], chart, _corner(corners, face, k))
    done = 0
    for _ in range(rings):
        ring = range(done, len(members))
        done = len(members)
        if len(ring) == 0:
            break
        outline = [face for face in outline if _is_exposed(twins, charts, corners, face)]
        for edge in range(3 * ring.start, 3 * ring.stop):
            parent, side = members[edge // 3], edge % 3
            face, k = divmod(twins[parent, side], 3)
            if face < 0 or charts[face] != NO_CHART:
                continue
            a, b = _corner(corners, parent, (side + 1) % 3), _corner(corners, parent, side)
            apex = faces[face, (k + 2) % 3]
            shape = _true_shape(vertices, faces[face, k], faces[face, (k + 1) % 3], apex)
            # Where the chart has the vertex already, using it again avoids a cut.
            c = spots[apex, 0], spots[apex, 1]
            if owners[apex] != chart or not _fits((a, b, c), shape, corners, outline):
                c = _projected(vertices, apex, plane) if len(plane) else _unfolded(a, b, shape)
                if not _fits((a, b, c), shape, corners, outline):
                    continue
            for step, point in enumerate((a, b, c)):
                corners[face, (k + step) % 3, 0], corners[face, (k + step) % 3, 1] = point
            charts[face] = chart
            _note(owners, spots, apex, chart, c)
            members.append(face)
            outline.append(face)
    return np.array(members)


@njit(cache=True)
def _note(owners: Array, spots: Array, vertex: int, chart: int, spot: Point) -> None:
    owners[vertex] = chart
    spots[vertex, 0], spots[vertex, 1] = spot


@njit(cache=True)
def _corner(corners: Array, face: int, k: int) -> Point:
    return corners[face, k, 0], corners[face, k, 1]


@njit(cache=True)
def _is_exposed(twins: Array, charts: Array, corners: Array, face: int) -> bool:
    """Whether a face is on its chart's outline, which whatever overlaps the chart must cross."""
    for side in range(3):
        other, k = divmod(twins[face, side], 3)
        if (
            other < 0
            or charts[other] != charts[face]
            or _corner(corners, face, side) != _corner(corners, other, (k + 1) % 3)
            or _corner(corners, face, (side + 1) % 3) != _corner(corners, other, k)
        ):
            return True
    return False


@njit(cache=True)
def _true_shape(vertices: Array, a: int, b: int, c: int) -> tuple[float, float, float]:
    """The length of the base ab, and how far c is along it and above it."""
    start = triple_at(vertices, a, 0)
    ab, ac = (
        plus(triple_at(vertices, b, 0), start, -1.0),
        plus(triple_at(vertices, c, 0), start, -1.0),
    )
    base = math.sqrt(dot(ab, ab))
    along = dot(ab, ac) / base
    return base, along, math.sqrt(dot(ac, ac) - along * along)


@njit(cache=True)
def _projected(vertices: Array, vertex: int, plane: Array) -> Point:
    point = triple_at(vertices, vertex, 0)
    return (
        dot(point, (plane[0, 0], plane[1, 0], plane[2, 0])),
        dot(point, (plane[0, 1], plane[1, 1], plane[2, 1])),
    )


@njit(cache=True)
def _unfolded(a: Point, b: Point, shape: tuple[float, float, float]) -> Point:
    """The apex at its true height, over a base that may have been stretched."""
    x, y = b[0] - a[0], b[1] - a[1]
    along, above = shape[1] / shape[0], shape[2] / math.hypot(x, y)
    return a[0] + along * x - above * y, a[1] + along * y + above * x


@njit(cache=True)
def _fits(
    triangle: Triangle, shape: tuple[float, float, float], corners: Array, outline: list[int]
) -> bool:
    a, b, c = triangle
    base, along, above = shape
    xx, xy = (b[0] - a[0]) / base, (b[1] - a[1]) / base
    yx, yy = (c[0] - a[0] - along * xx) / above, (c[1] - a[1] - along * xy) / above
    # The Jacobian's singular values are the sum and difference of these; a flip makes one negative.
    turning, mirroring = math.hypot(xx + yy, xy - yx) / 2, math.hypot(xx - yy, xy + yx) / 2
    longest, shortest = turning + mirroring, turning - mirroring
    if max(longest, 1.0) > MAX_STRETCH * min(shortest, 1.0):
        return False
    for face in outline:
        other = _corner(corners, face, 0), _corner(corners, face, 1), _corner(corners, face, 2)
        if not (_parts(triangle, other) or _parts(other, triangle)):
            return False
    return True


@njit(cache=True)
def _parts(triangle: Triangle, other: Triangle) -> bool:
    """Whether `other` lies wholly beyond an edge of `triangle`, or only touches it."""
    a, b, c = triangle
    return _is_beyond(a, b, other) or _is_beyond(b, c, other) or _is_beyond(c, a, other)


@njit(cache=True)
def _is_beyond(a: Point, b: Point, triangle: Triangle) -> bool:
    x, y = b[0] - a[0], b[1] - a[1]
    p, q, r = triangle
    return (
        x * (p[1] - a[1]) <= y * (p[0] - a[0])
        and x * (q[1] - a[1]) <= y * (q[0] - a[0])
        and x * (r[1] - a[1]) <= y * (r[0] - a[0])
    )
