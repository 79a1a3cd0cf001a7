"""Keeps a splat surface closed where joints bend.

Skinning moves each splat by one affine map. Where weights change along the surface, neighbours
part further than their own maps stretch them, and the figure turns see-through.
"""

from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.rig.clip import move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import blend_bones, bones_at
from inkwalk.splats import unit

TOLERATED = 1.2
"""Splats overlap enough to part by this factor unseen."""

WIDEST = 3.5
"""Any wider, and the markings on a knee would smear while it stands."""

USUAL = ("walk", "run", "sit", "lie_down", "jump", "pick_up", "cheer", "kneel", "dig", "beg")
"""A rare contortion is not worth a smear at all other times."""


def cover_stretch(hero: Hero) -> Hero:
    """The hero with its splats lengthened the way that its clips pull them apart."""
    mesh = hero.mesh
    actions = [action for action in hero.clips if action in USUAL] or hero.clips
    edges = np.column_stack([mesh.faces.ravel(), np.roll(mesh.faces, -1, axis=1).ravel()])
    partings = np.max([_partings(hero, action, edges) for action in actions], axis=0)
    # Each vertex takes its most stretched edge: the last one written.
    order = np.argsort(partings)
    worst = np.zeros(len(mesh.vertices), np.intp)
    worst[edges[order, 0]] = order
    edge = worst[KDTree(mesh.vertices).query(hero.splats.means)[1]]
    along = unit(mesh.vertices[edges[edge, 1]] - mesh.vertices[edges[edge, 0]])[:, :, None]
    growth = np.clip(partings[edge] / TOLERATED, 1, WIDEST)[:, None, None] - 1
    # A gap in the ink outline is hardly seen, but a lengthened outline splat is a blot.
    growth[hero.outline_normals.any(axis=1)] = 0
    axes = hero.splats.axes + growth * along * (along.mT @ hero.splats.axes)
    return replace(hero, splats=replace(hero.splats, axes=axes))


def _partings(hero: Hero, action: str, edges: Int[Array, "edges 2"]) -> Float[Array, " edges"]:
    """How much longer each edge is, at the action's key moment, than a splat on it has grown."""
    vertices, (start, end) = hero.mesh.vertices, edges.T
    bones = bones_at(hero, action, hero.clips[action].contact).astype(np.float32)
    maps = blend_bones(bones, hero.mesh.skin)
    posed = move_points(maps, vertices)
    parted = np.linalg.norm(posed[end] - posed[start], axis=1)
    grown = np.linalg.norm(move_points(maps[start], vertices[end]) - posed[start], axis=1)
    partings: Array = parted / np.maximum(grown, 1e-9)
    return partings
