"""Closed triangle meshes, and the few operators that shaping and painting need."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.sparse.linalg import splu
from skimage.measure import marching_cubes

from inkwalk.arrays import Array, Vector
from inkwalk.rig.triangles import edge_keys, relaxed, vertex_normals

RELAXATIONS = 6
"""Enough Taubin passes to even out the slivers and steps that marching cubes leaves."""


@dataclass(frozen=True)
class Topology:
    """How a mesh is joined up, whatever its pose."""

    faces: Int[Array, "faces 3"]
    size: int
    """The number of vertices."""

    @cached_property
    def _edges(self) -> tuple[Int[Array, "edges 2"], Int[Array, "faces 3"]]:
        """The distinct edges, and which of them follows each corner of each face."""
        distinct, index = np.unique(edge_keys(self.faces, self.size), return_inverse=True)
        return np.column_stack(np.divmod(distinct, self.size)), index.reshape(-1, 3)

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        edges = self._edges[0]
        one_way = sparse.csr_array((np.ones(len(edges)), edges.T), shape=(self.size, self.size))
        return one_way + one_way.T

    @cached_property
    def _degrees(self) -> Float[Array, " vertices"]:
        return np.asarray(self.neighbours.sum(axis=1))

    @cached_property
    def _averaging(self) -> sparse.csr_array:
        return sparse.diags_array(1 / (self._degrees + 1)) @ (
            self.neighbours + sparse.eye_array(self.size)
        )

    def blur(self, values: Float[Array, "vertices ..."], passes: int) -> Array:
        for _ in range(passes):
            values = self._averaging @ values
        return values

    def relax(self, vertices: Float[Array, "vertices 3"]) -> Float[Array, "vertices 3"]:
        """Smoother and more evenly spaced, without shrinking."""
        return relaxed(vertices, self._averaging.dot, (0.9, -0.85) * RELAXATIONS)

    def membrane(
        self, targets: Float[Array, "vertices ..."], pulls: Float[Array, " vertices"]
    ) -> Array:
        """Smooth values, drawn to `targets`. A pull of p reaches about 1/√p edges."""
        pulls = pulls + 1e-7
        system = (sparse.diags_array(pulls + self._degrees) - self.neighbours).tocsc()
        # A surface's factors are too sparse to gain from being worked in blocks.
        factors = splu(
            system,
            "MMD_AT_PLUS_A",
            diag_pivot_thresh=0,
            relax=1,
            panel_size=1,
            options={"SymmetricMode": True},
        )
        return np.asarray(factors.solve((targets.T * pulls).T))

    def spread(
        self, values: Float[Array, "vertices ..."], known: Float[Array, " vertices"], passes: int
    ) -> Array:
        """A blur that takes nothing from where `known` is zero."""
        total = self.blur((values.T * known).T, passes)
        return np.asarray((total.T / (self.blur(known, passes) + 1e-9)).T)

    def normals(self, vertices: Float[Array, "vertices 3"]) -> Float[Array, "vertices 3"]:
        return vertex_normals(vertices, self.faces)

    @cached_property
    def split(self) -> tuple["Topology", sparse.csr_array]:
        """Each face cut in four, and the matrix that carries vertex values there.

        Old vertices keep their numbers, and face f becomes faces 4f to 4f + 3.
        """
        edges, edge_of_corner = self._edges
        count = len(edges)
        midpoints = sparse.csr_array(
            (np.full(2 * count, 0.5), edges.ravel(), np.arange(0, 2 * count + 1, 2)),
            shape=(count, self.size),
        )
        corners = np.hstack([self.faces, edge_of_corner + self.size])
        faces = corners[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3)
        spread = sparse.vstack([sparse.eye_array(self.size), midpoints], format="csr")
        return Topology(faces, self.size + count), spread.astype(np.float32)

    def refine(self, values: Float[Array, "vertices ..."]) -> Float[Array, "fine ..."]:
        """Vertex values at the points that carry paint: those of the mesh split twice."""
        halved, to_halved = self.split
        return np.asarray(halved.split[1] @ (to_halved @ values.astype(np.float32)))

    def refine_at(self, values: Float[Array, "vertices ..."], fine: Int[Array, " some"]) -> Array:
        """As `refine`, at only some of its points."""
        halved, to_halved = self.split
        return np.asarray(halved.split[1][fine] @ (to_halved @ values.astype(np.float32)))


@dataclass(frozen=True)
class Lens:
    """Enlarges a ball of space, so that a mesh made through it is finer there."""

    centre: Vector
    radius: float = 1.0
    power: float = 1.0

    def enlarged(self, points: Float[Array, "*points 3"]) -> Float[Array, "*points 3"]:
        return self._stretched(points, self.radius, self.power)

    def restored(self, points: Float[Array, "*points 3"]) -> Float[Array, "*points 3"]:
        return self._stretched(points, self.radius * self.power, 1 / self.power)

    def power_at(self, points: Float[Array, "*points 3"]) -> Float[Array, "*points"]:
        within = np.linalg.norm(points - self.centre, axis=-1) < self.radius
        return np.where(within, self.power, 1.0)

    def _stretched(self, points: Array, radius: float, power: float) -> Array:
        offsets = points - self.centre.astype(points.dtype)
        lengths = np.sqrt(np.einsum("...k,...k->...", offsets, offsets))[..., None] + 1e-9
        return np.asarray(points + offsets * (power - 1) * np.minimum(radius / lengths, 1))


def joined(meshes: Sequence[tuple[Array, Topology]]) -> tuple[Float[Array, "vertices 3"], Topology]:
    """Several meshes as one, their vertices in the same order."""
    starts = np.cumsum([0] + [topology.size for _, topology in meshes])
    faces = [topology.faces + start for (_, topology), start in zip(meshes, starts, strict=False)]
    vertices = np.concatenate([vertices for vertices, _ in meshes])
    return vertices, Topology(np.concatenate(faces), len(vertices))


def contour(
    distances: Float[Array, "x y z"], origin: Vector, voxel: float
) -> tuple[Float[Array, "vertices 3"], Topology]:
    """The closed, outward-facing mesh round the negative part of a grid of distances."""
    padded = np.pad(np.where(distances == 0, 1e-9, distances), 1, constant_values=voxel)
    corners, faces, _, _ = marching_cubes(padded, 0)
    vertices = (corners.astype(np.float64) - 1) * voxel + origin
    return vertices, Topology(faces.astype(np.int64), len(corners))
