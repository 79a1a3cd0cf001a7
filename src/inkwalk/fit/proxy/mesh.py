"""A triangle mesh that may be open, and how it is joined up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from inkwalk.arrays import Array
from inkwalk.rig.triangles import area_vectors, edge_keys, relaxed
from inkwalk.splats import unit

TAUBIN_STEPS = (0.6, -0.6) * 3

MIN_LEAN = 0.3
"""The cosine between a vertex's normal and each of its faces' that is aimed at."""

FLAT_LEAN = 0.1
"""At a cosine under this, a face's shell is all but flat."""

SLIVER = 0.1
"""The roundness of a triangle whose smallest angle is about three degrees."""

LEAN_CORRECTIONS = 16
REPAIRS = 6


@dataclass(frozen=True)
class Mesh:
    vertices: Float[Array, "vertices 3"]
    faces: Int[Array, "faces 3"]

    @cached_property
    def twins(self) -> Int[Array, "faces 3"]:
        """Edge 3f + k leaves corner k of face f. This is the edge that runs back, or -1."""
        starts, ends = self.edges.T
        keys = edge_keys(self.faces, len(self.vertices))
        order = np.argsort(keys)
        equal = np.pad(np.diff(keys[order]) == 0, 1)
        pairs = np.flatnonzero(equal[1:-1] & ~equal[:-2] & ~equal[2:])
        first, second = order[pairs], order[pairs + 1]
        opposed = starts[first] == ends[second]
        twins = np.full(len(keys), -1)
        twins[first[opposed]], twins[second[opposed]] = second[opposed], first[opposed]
        return twins.reshape(-1, 3)

    @cached_property
    def edges(self) -> Int[Array, "edges 2"]:
        return self.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)

    @cached_property
    def on_rim(self) -> Bool[Array, " vertices"]:
        ends = self.edges[self.twins.ravel() < 0].ravel()
        return np.bincount(ends, minlength=len(self.vertices)) > 0

    @cached_property
    def faces_at(self) -> sparse.csr_array:
        """A row for each vertex, with a one for each of its faces."""
        count = len(self.faces)
        return sparse.csr_array(
            (np.ones(3 * count), self.faces.ravel(), np.arange(0, 3 * count + 1, 3)),
            shape=(count, len(self.vertices)),
        ).T.tocsr()

    @cached_property
    def area_vectors(self) -> Float[Array, "faces 3"]:
        return area_vectors(self.vertices[self.faces])

    @cached_property
    def areas(self) -> Float[Array, " faces"]:
        return np.asarray(np.linalg.norm(self.area_vectors, axis=1))

    def roundness(self) -> Float[Array, " faces"]:
        """One for an equilateral triangle, zero for a flat one."""
        sides = np.diff(self.vertices[self.edges], axis=1).reshape(-1, 9)
        return np.asarray(48**0.5 * self.areas / (sides**2).sum(axis=1).clip(1e-300))

    def only(self, chosen: Bool[Array, " faces"]) -> "Mesh":
        faces = self.faces[chosen]
        used = np.bincount(faces.ravel(), minlength=len(self.vertices)) > 0
        return Mesh(self.vertices[used], (np.cumsum(used) - 1)[faces])

    def pieces(self) -> Int[Array, " faces"]:
        """A number for each connected piece."""
        count = len(self.vertices)
        links = sparse.coo_array((np.ones(len(self.edges), bool), self.edges.T), (count, count))
        return np.asarray(connected_components(links, directed=False)[1][self.faces[:, 0]])

    def around(self, values: Float[Array, "vertices 3"]) -> Float[Array, "vertices 3"]:
        """At each vertex, the mean over the corners of its faces."""
        counts = 3 * np.diff(self.faces_at.indptr)[:, None]
        return np.asarray(self.faces_at @ (self.faces_at.T @ values) / counts)

    def smoothed(self) -> "Mesh":
        """Without the steps and slivers of marching cubes, and hardly shrunk."""
        return Mesh(relaxed(self.vertices, self.around, TAUBIN_STEPS), self.faces)

    def with_normals(self) -> tuple["Mesh", Float[Array, "vertices 3"]]:
        """Fins and slivers allow no shell. They are smoothed away, or failing that left out."""
        mesh = self
        normals, sound = mesh._shell_normals()
        for _ in range(REPAIRS):
            if sound.all():
                break
            vertices, faulty = mesh.vertices.copy(), mesh.faces[~sound]
            vertices[faulty] = (vertices[faulty] + mesh.around(vertices)[faulty]) / 2
            mesh = Mesh(vertices, mesh.faces)
            normals, sound = mesh._shell_normals()
        return mesh.only(sound), normals[np.unique(mesh.faces[sound])]

    def _shell_normals(self) -> tuple[Float[Array, "vertices 3"], Bool[Array, " faces"]]:
        """Smooth normals, bent to lean out of every face, and the faces for which that worked."""
        facing = unit(self.area_vectors)
        normals = unit(self.around(unit(self.faces_at @ self.area_vectors)))
        for _ in range(LEAN_CORRECTIONS):
            lean = np.einsum("fkc,fc->fk", normals[self.faces], facing)
            faces, corners = np.nonzero(lean < MIN_LEAN)
            bent, shortfall = self.faces[faces, corners], MIN_LEAN - lean[faces, corners, None]
            np.add.at(normals, bent, shortfall * facing[faces] / 2)
            normals[bent] = unit(normals[bent])
        lean = np.einsum("fkc,fc->fk", normals[self.faces], facing)
        return normals, (lean.min(axis=1) > FLAT_LEAN) & (self.roundness() > SLIVER)
