"""Simplifies a mesh to round triangles of like size, which still follow its creases.

Plain quadric simplification leaves long slivers and spans a wall with two triangles, though each
triangle starts with as many splats as any other. Here a vertex's quadric also measures how far
it is from the points that it stands for.
"""

import math

import numpy as np
from jaxtyping import Float
from numba import njit

from inkwalk.arrays import Array
from inkwalk.fit.proxy.mesh import MIN_LEAN, Mesh
from inkwalk.splats import unit
from inkwalk.splats.triples import Triple, cross, dot, plus, set_triple, times, triple_at

EVENNESS = 0.1
"""The cost of sliding along the surface, against that of leaving it."""

PASS_SHARE = 0.1
"""Collapses in one pass, for each face. More would reach edges that are not among the cheapest."""

FAIR_ROUNDNESS = 0.35
"""Below this, a collapse may at worst halve a roundness. Less leeway jams among thin faces."""

MAX_TURN = math.cos(math.radians(55))
"""Of a face in one collapse."""

FLIP_TURN = math.cos(math.radians(30))
"""An edge whose flip would turn a face by more is a crease."""

POLISHES = 3

# A quadric's columns: the error at p is p·Ap - 2 b·p + c.
MATRIX, VECTOR, CONSTANT = 0, 9, 12


def simplify(mesh: Mesh, coarseness: Float[Array, " vertices"], faces: int) -> Mesh:
    """Edges come out about as much longer as `coarseness` says."""
    centre = mesh.vertices.mean(axis=0)
    mesh = Mesh(mesh.vertices - centre, mesh.faces)
    quadrics = _quadrics(mesh, coarseness)
    while (excess := len(mesh.faces) - faces) > 1:
        edges = mesh.edges[mesh.twins.ravel() < np.arange(len(mesh.edges))]
        places, costs = np.empty((len(edges), 3)), np.empty(len(edges))
        _price(quadrics, edges, places, costs)
        vertices, triangles = mesh.vertices.copy(), mesh.faces.copy()
        stars = mesh.faces_at.indptr.astype(np.int64), mesh.faces_at.indices.astype(np.int64)
        quota = min(excess // 2, math.ceil(PASS_SHARE * len(triangles)))
        order = np.argsort(costs)
        points = vertices, unit(mesh.faces_at @ unit(mesh.area_vectors)), mesh.on_rim
        _collapse(points, triangles, stars, quadrics, edges, places, order, quota)
        alive = triangles[:, 0] >= 0
        if alive.all():
            break
        mesh = Mesh(vertices, triangles[alive])
    mesh = mesh.only(np.ones(len(mesh.faces), bool))
    for _ in range(POLISHES):
        mesh = _relaxed(_flipped(mesh))
    return Mesh(mesh.vertices + centre, mesh.faces)


def _quadrics(mesh: Mesh, coarseness: Float[Array, " vertices"]) -> Float[Array, "vertices 13"]:
    facing = unit(mesh.area_vectors)
    of_faces = facing[:, :, None] * facing[:, None, :] + EVENNESS * np.eye(3)
    weighted = of_faces.reshape(-1, 9) * mesh.areas[:, None].clip(1e-6 * mesh.areas.mean())
    matrices = mesh.faces_at @ weighted / coarseness[:, None] ** 4
    vectors = np.einsum("vij,vj->vi", matrices.reshape(-1, 3, 3), mesh.vertices)
    return np.column_stack([matrices, vectors, (vectors * mesh.vertices).sum(axis=1)])


@njit(cache=True)
def _summed(quadrics: Array, a: int, b: int, first: int) -> Triple:
    return plus(triple_at(quadrics, a, first), triple_at(quadrics, b, first), 1.0)


@njit(cache=True)
def _price(quadrics: Array, edges: Array, places: Array, costs: Array) -> None:
    """Fills in where each edge would best collapse to, and the error there."""
    for i in range(len(edges)):
        a, b = edges[i, 0], edges[i, 1]
        x, y = _summed(quadrics, a, b, MATRIX), _summed(quadrics, a, b, MATRIX + 3)
        z, vector = _summed(quadrics, a, b, MATRIX + 6), _summed(quadrics, a, b, VECTOR)
        cramer = dot(cross(y, z), vector), dot(cross(z, x), vector), dot(cross(x, y), vector)
        place = times(cramer, 1 / dot(cross(x, y), z))
        set_triple(places, i, 0, place)
        costs[i] = quadrics[a, CONSTANT] + quadrics[b, CONSTANT] - dot(vector, place)


@njit(cache=True)
def _collapse(
    points: tuple[Array, Array, Array],
    faces: Array,
    stars: tuple[Array, Array],
    quadrics: Array,
    edges: Array,
    places: Array,
    order: Array,
    quota: int,
) -> None:
    """Collapses edges in order, no two at one vertex. Faces that go get a first corner of -1."""
    (vertices, normals, on_rim), (starts, members) = points, stars
    moved, marks = np.zeros(len(vertices), np.bool_), np.full(len(vertices), -1)
    for edge in order:
        a, b = edges[edge, 0], edges[edge, 1]
        if moved[a] or moved[b] or not _keeps_topology(faces, stars, on_rim, a, b, marks, edge):
            continue
        place = triple_at(places, edge, 0)
        if not (
            _keeps_shape(vertices, normals, faces, stars, a, b, place)
            and _keeps_shape(vertices, normals, faces, stars, b, a, place)
        ):
            continue
        for i in range(starts[b], starts[b + 1]):
            face = members[i]
            if _has(faces, face, a):
                faces[face, 0] = -1
            for k in range(3):
                if faces[face, k] == b:
                    faces[face, k] = a
        set_triple(vertices, a, 0, place)
        for k in range(quadrics.shape[1]):
            quadrics[a, k] += quadrics[b, k]
        moved[a] = moved[b] = True
        quota -= 1
        if quota == 0:
            return


@njit(cache=True)
def _has(faces: Array, face: int, vertex: int) -> bool:
    return bool(faces[face, 0] == vertex or faces[face, 1] == vertex or faces[face, 2] == vertex)


@njit(cache=True)
def _keeps_topology(
    faces: Array, stars: tuple[Array, Array], on_rim: Array, a: int, b: int, marks: Array, mark: int
) -> bool:
    """Whether the ends share no neighbour but across the edge's own faces, and some faces stay."""
    starts, members = stars
    shared = common = staying = 0
    for end in (a, b):
        for i in range(starts[end], starts[end + 1]):
            face = members[i]
            if faces[face, 0] < 0:
                continue
            if not _has(faces, face, a + b - end):
                staying += 1
            elif end == a:
                shared += 1
            for k in range(3):
                vertex = faces[face, k]
                if end == a:
                    marks[vertex] = mark
                elif marks[vertex] == mark:
                    marks[vertex] = -1
                    common += 1
    pinches = shared == 2 and on_rim[a] and on_rim[b]
    return bool(common == shared + 2 and staying > shared and not pinches)


@njit(cache=True)
def _keeps_shape(
    vertices: Array,
    normals: Array,
    faces: Array,
    stars: tuple[Array, Array],
    end: int,
    other: int,
    place: Triple,
) -> bool:
    """Whether one end may move to `place` without making a fold, a fin or a sliver."""
    starts, members = stars
    for i in range(starts[end], starts[end + 1]):
        face = members[i]
        if faces[face, 0] < 0 or _has(faces, face, other):
            continue
        k = 0 if faces[face, 0] == end else 1 if faces[face, 1] == end else 2
        p = triple_at(vertices, faces[face, (k + 1) % 3], 0)
        q = triple_at(vertices, faces[face, (k + 2) % 3], 0)
        before, was = _shape(triple_at(vertices, end, 0), p, q)
        after, roundness = _shape(place, p, q)
        if dot(before, after) < MAX_TURN or roundness < min(was / 2, FAIR_ROUNDNESS):
            return False
        for corner in range(3):
            normal = triple_at(normals, faces[face, corner], 0)
            if dot(after, normal) < min(dot(before, normal), MIN_LEAN):
                return False
    return True


@njit(cache=True)
def _shape(a: Triple, b: Triple, c: Triple) -> tuple[Triple, float]:
    """A triangle's normal and roundness."""
    ab, ac, bc = plus(b, a, -1.0), plus(c, a, -1.0), plus(c, b, -1.0)
    normal = cross(ab, ac)
    length = math.sqrt(dot(normal, normal)) + 1e-300
    squares = dot(ab, ab) + dot(ac, ac) + dot(bc, bc) + 1e-200
    return times(normal, 1 / length), math.sqrt(12) * length / squares


def _flipped(mesh: Mesh) -> Mesh:
    """With the other diagonal in those nearly flat pairs of faces that it makes rounder."""
    edges = np.flatnonzero(mesh.twins.ravel() > np.arange(len(mesh.edges)))
    twins, apexes = mesh.twins.ravel()[edges], np.roll(mesh.faces, 1, axis=1).ravel()
    (a, b), c, d = mesh.edges[edges].T, apexes[edges], apexes[twins]
    pairs = np.column_stack([edges, twins]) // 3
    new = Mesh(mesh.vertices, np.column_stack([c, a, d, d, b, c]).reshape(-1, 3))
    gain = new.roundness().reshape(-1, 2).min(axis=1) - mesh.roundness()[pairs].min(axis=1)
    turns = unit(new.area_vectors).reshape(-1, 2, 3) @ unit(mesh.area_vectors)[pairs].mT
    count = len(mesh.vertices)
    known = np.sort(mesh.edges @ [[count, 1], [1, count]], axis=None)
    taken = known.take(np.searchsorted(known, c * count + d), mode="clip") == c * count + d
    wanted = np.flatnonzero((gain > 0) & (turns.min(axis=(1, 2)) > FLIP_TURN) & ~taken & (c != d))
    # Of flips that meet at a vertex, the best goes first, and the rest wait for the next round.
    wanted = wanted[np.argsort(gain[wanted])]
    quads, ranks = np.column_stack([a, b, c, d])[wanted], np.arange(len(wanted))[:, None]
    best = np.full(count, -1)
    np.maximum.at(best, quads, ranks)
    chosen = wanted[(best[quads] == ranks).all(axis=1)]
    faces = mesh.faces.copy()
    faces[pairs[chosen]] = new.faces.reshape(-1, 2, 3)[chosen]
    return Mesh(mesh.vertices, faces)


def _relaxed(mesh: Mesh) -> Mesh:
    """Vertices slide to the middle of their neighbours, the less the sharper the surface is."""
    summed = mesh.faces_at @ mesh.area_vectors
    flatness = np.linalg.norm(summed, axis=1) / (mesh.faces_at @ mesh.areas)
    normals, shifts = unit(summed), mesh.around(mesh.vertices) - mesh.vertices
    shifts -= normals * (shifts * normals).sum(axis=1, keepdims=True)
    return Mesh(mesh.vertices + shifts * (flatness**8 * ~mesh.on_rim)[:, None], mesh.faces)
