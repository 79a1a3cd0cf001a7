"""What the source picture shows of a hero's mesh."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.maps import sample
from inkwalk.rig.hero import Hero
from inkwalk.rig.mesh_picture import cast_rays
from inkwalk.rig.skinning import posed_vertices
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.triangles import vertex_normals

BEHIND = 0.012
"""In spans: a vertex this far behind the nearest surface is hidden."""
GRAZED = 0.01
"""The least cosine, for a vertex that shows at all."""


def facing_source(hero: Hero) -> Float[Array, " vertices"]:
    """The cosine at which the picture sees each vertex, or zero where it does not."""
    source, cutout = hero.picture
    camera, vertices = source.camera, posed_vertices(hero, AS_DRAWN, 0)
    hits = cast_rays(vertices, hero.mesh.faces, camera)
    places, depths = camera.project(vertices)
    nearest = np.full(camera.size[::-1], depths.max())
    nearest.flat[hits.pixels] = hits.depths
    columns, rows = places.astype(int).clip(0, np.array(camera.size) - 1).T
    shows = depths < nearest[rows, columns] + BEHIND * np.ptp(vertices, axis=0).max()
    shows &= sample(np.pad(cutout[..., 3].astype(np.float32), 1), places + 0.5) > 0
    cosines = vertex_normals(vertices, hero.mesh.faces) @ camera.world_from_camera[:3, 2]
    return np.asarray(shows * cosines.clip(GRAZED))
