"""The light mesh that stands in for a hero's splats."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.fit.proxy.mesh import Mesh as Triangles
from inkwalk.fit.proxy.simplify import simplify
from inkwalk.hero.figurine import Painted
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skinning import quantise_skin
from inkwalk.rig.triangles import vertex_normals

FACES = 12_000
"""Enough to show a face in a viewer that draws no splats, in about 0.3 MB."""
FACING_WEIGHT = 0.015
"""As a share of the figure's size: what a radian between two normals counts for."""


def stand_in(pieces: Sequence[Painted]) -> Mesh:
    surfaces = [piece.surface for piece in pieces]
    sizes = [surface.topology.size for surface in surfaces]
    starts = np.cumsum([0, *sizes[:-1]])
    vertices = np.concatenate([surface.vertices for surface in surfaces])
    faces = np.concatenate([s.topology.faces + at for s, at in zip(surfaces, starts, strict=True)])
    attention = np.concatenate(
        [np.broadcast_to(piece.attention, size) for piece, size in zip(pieces, sizes, strict=True)]
    )
    light, nearest = lightened(vertices, faces, attention)
    colours = np.concatenate([p.colours[:size] for p, size in zip(pieces, sizes, strict=True)])
    return Mesh(
        np.maximum(light.vertices, [-np.inf, 0, -np.inf]).astype(np.float32),
        light.faces.astype(np.uint32),
        colours[nearest].clip(0, 1).astype(np.float32),
        quantise_skin(np.concatenate([surface.weights for surface in surfaces])[nearest]),
    )


def lightened(
    vertices: Float[Array, "vertices 3"],
    faces: Int[Array, "faces 3"],
    attention: Float[Array, " vertices"],
) -> tuple[Triangles, Int[Array, " fewer"]]:
    """A mesh of `FACES`, and the old vertex from which each new one takes its paint and weights."""
    light = simplify(Triangles(vertices, faces), attention**-0.5, FACES)
    # A sleeve that touches the body faces the other way, and must not take its weights.
    lean = FACING_WEIGHT * np.ptp(vertices, axis=0).max()
    ours, theirs = (
        np.hstack([points, lean * vertex_normals(points, triangles)])
        for points, triangles in ((light.vertices, light.faces), (vertices, faces))
    )
    return light, KDTree(theirs).query(ours)[1]
