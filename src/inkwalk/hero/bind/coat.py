"""Splats that show a rig's own painted surface."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.clouds import radius_of
from inkwalk.hero.bind.finish import attention_of
from inkwalk.hero.bind.merge import TILING, merge
from inkwalk.hero.bind.samples import sample_surface
from inkwalk.hero.bind.standing import Standing
from inkwalk.rig.hero import Skin
from inkwalk.rig.influences import skin_of
from inkwalk.rig.triangles import vertex_normals
from inkwalk.splats import Gaussians, patches, unit

OVERSAMPLING = 8
"""Samples for each splat. The finest splats, along edges in the face, are single samples."""
CLOSED = 0.65
"""A splat's standard deviation over the spacing at which it closes a surface."""
TO_THE_LIGHT = unit(np.array([0.25, 0.85, 0.45]))
SHADE, PLAIN_SHADE = 0.2, 0.55
"""How much darker an underside is. A figure of one colour has nothing else to show its form."""
COLOURFUL = 0.15


def coat(standing: Standing, count: int) -> tuple[Gaussians, Skin]:
    asset = standing.asset
    samples = sample_surface(asset.vertices, asset.faces, OVERSAMPLING * count)
    paint = asset.paint_at(samples.faces, samples.barycentrics)
    shows = np.flatnonzero(paint[:, 3] > 0.02)
    if len(shows) == 0:
        raise InkwalkError("The rig's materials are all transparent. Export it with opaque ones.")
    of_vertices, paint, steps = samples.of_vertices[shows], paint[shows], samples.steps[shows]
    normals = unit(of_vertices @ vertex_normals(asset.vertices, asset.faces))
    colours = paint[:, :3] * _light(paint[:, :3], normals)[:, None]
    along, across = CLOSED * steps.swapaxes(0, 1)
    fine = patches(of_vertices @ asset.vertices, along, across, colours, paint[:, 3])
    weights = of_vertices @ standing.weights
    pivots = weights @ standing.rig.skeleton.rest_positions
    splats, merging = merge(fine, count, normals, pivots, attention_of(standing, weights), [TILING])
    return splats, skin_of(merging @ weights)


def _light(colours: Float[Array, "points 3"], normals: Array) -> Float[Array, " points"]:
    shade = np.interp(radius_of(colours), [0, COLOURFUL], [PLAIN_SHADE, SHADE])
    return np.asarray(1 - shade * (1 - normals @ TO_THE_LIGHT) / 2)
