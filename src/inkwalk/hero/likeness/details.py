"""More splats, where a hero still lacks something that its picture has."""

from dataclasses import replace

import numpy as np
from jaxtyping import Int
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.likeness.errors import Errors
from inkwalk.hero.likeness.sitter import Sitter
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.splats import Camera, concatenate, unit
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.gaussians import patches

SMALLEST = 0.8
"""In pixels: a splat any shorter is not cut in two."""
APART, HALF_LENGTH = 0.6, 0.68
"""Of a cut splat's length: how far each half moves, and how long it is."""
FURTHEST_OUT = 0.008
"""As a share of the picture. A stroke further from the body would be seen to float."""
STROKE, STROKE_OPACITY = (1.8, 0.7), 0.8
"""Along and across the rim, in pixels."""
STROKE_SHARE = 0.4
RIM_LEAN = -0.2
AROUND = 6
"""A stroke lies just before the foremost of so many splats around it."""


def with_details(sitter: Sitter, camera: Camera, errors: Errors, most: int) -> Sitter:
    width, height = camera.size
    planes = Drawing(sitter.splats, camera).planes
    excess, places = (
        errors.excess(planes, errors.slopes(planes)),
        camera.project(sitter.splats.means)[0] - 0.5,
    )
    count = len(sitter.splats)
    if sitter.rims.any():
        cover = 1 - planes[4, :height, :width]
        sitter = _with_strokes(sitter, camera, errors, excess, cover, int(STROKE_SHARE * most))
    lengths = np.linalg.norm(sitter.splats.axes[:count, :2], axis=1) * camera.focal / camera.eye[2]
    longest = lengths.max(axis=1)
    urges = sample(excess, places) * (longest - SMALLEST).clip(0) * sitter.movable[:count]
    urges *= ~sitter.rims[:count].any(axis=1)
    chosen = np.argsort(-urges)[: most - len(sitter.splats) + count]
    chosen = chosen[urges[chosen] > 0]
    return _halved(sitter, chosen, lengths[chosen].argmax(axis=1))


def _halved(sitter: Sitter, chosen: Int[Array, " some"], along: Int[Array, " some"]) -> Sitter:
    count = len(sitter.splats)
    sitter = sitter.with_copies(chosen)
    copies = np.arange(count, len(sitter.splats))
    step = APART * sitter.splats.axes[chosen, :, along]
    for splats in (sitter.splats, sitter.first):
        for halves, way in ((chosen, 1), (copies, -1)):
            splats.means[halves] += way * step
            splats.axes[halves, :, along] *= HALF_LENGTH
    return sitter


def _with_strokes(
    sitter: Sitter, camera: Camera, errors: Errors, excess: Array, cover: Array, most: int
) -> Sitter:
    """The artist's own outline, as outline splats: they show only while they are on the rim."""
    goal, per_metre = errors.goal, camera.focal / camera.eye[2]
    near = distance_inside(cover < 0.5) <= FURTHEST_OUT * max(camera.size)
    rows, columns = np.nonzero((excess > 0) & (goal[..., 3] > 0.5) & near & (errors.weights > 0))
    pixels = np.column_stack([columns, rows]) + 0.5
    places, depths = camera.project(sitter.splats.means)
    _, around = KDTree(places, balanced_tree=False, compact_nodes=False).query(pixels, AROUND)
    nearest = around[np.arange(len(around)), depths[around].argmin(axis=1)]
    on_rim = np.flatnonzero(~sitter.movable[nearest] | sitter.rims[nearest].any(axis=1))
    # Drawn by lot, since the worst pixels lie side by side.
    lots = np.random.default_rng(0).exponential(size=len(on_rim)) / excess[rows, columns][on_rim]
    chosen = on_rim[np.argsort(lots)[: min(most, len(on_rim) // 3)]]
    nearest, count = nearest[chosen], len(sitter.splats)
    means = camera.eye + camera.rays(pixels[chosen]) * (depths[nearest, None] - 1.5 / per_metre)
    towards = np.array([0, 0, 1.0])
    colours = goal[rows[chosen], columns[chosen], :3]
    outwards = unit(sitter.normals[nearest] * [1, 1, 0])
    along, across = np.cross(towards, outwards) * STROKE[0], outwards * STROKE[1]
    strokes = patches(means, along / per_metre, across / per_metre, colours, STROKE_OPACITY)
    grown = sitter.with_copies(nearest)
    grown.rims[count:] = unit(outwards + RIM_LEAN * towards)
    grown.normals[count:], grown.leeway[count:], grown.movable[count:] = towards, 1, True
    splats, first = (concatenate([each, strokes]) for each in (sitter.splats, sitter.first))
    return replace(grown, splats=splats, first=first)
