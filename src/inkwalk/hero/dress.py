"""From painted, skinned surfaces to a hero: splats, ink outline, stand-in mesh and clips."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Vector
from inkwalk.hero.figurine import Figurine, Painted
from inkwalk.hero.placing import on_the_ground, with_sitting
from inkwalk.hero.stand_in import stand_in
from inkwalk.hero.surfaces.discs import along_strokes, covering_axes
from inkwalk.hero.surfaces.surface import Surface
from inkwalk.motion.actions import bake_actions
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import quantise_skin
from inkwalk.rig.stretch import cover_stretch
from inkwalk.splats import Gaussians, concatenate

SPLAT_BUDGET = 59_000
"""Outline included. With the mesh, the clips and the cut-out, that fills a file of 5 MB."""
SPLATS_PER_SPLIT = 1.8
"""Cutting a face in four adds 1.5 vertices inside a detailed patch, and more along its edge."""
INVISIBLE_CONTRAST = 0.012
"""Faces whose colours differ by less than this gain nothing from smaller splats."""
OUTLINE_WIDTH = 0.0032
"""As a share of the figure's longest side."""
SHADE = 0.12
"""How much darker an underside is. It makes flat colour read as solid from any direction."""

_Coat = tuple[Gaussians, Float[Array, "splats joints"], Float[Array, " splats"]]
"""Splats, their skin weights, and how firm their paint is."""


def dress(figurine: Figurine) -> Hero:
    return animated(as_splats(figurine, SPLAT_BUDGET)[0])


def animated(hero: Hero) -> Hero:
    """With every action of its body."""
    actions = bake_actions(hero.skeleton, hero.body, hero.mesh)
    return replace(cover_stretch(replace(hero, clips=actions)), clips=actions | hero.clips)


def as_splats(figurine: Figurine, budget: int) -> tuple[Hero, Float[Array, " splats"]]:
    """A hero of about so many splats, with no clip but `as_drawn`, and how firm each splat is."""
    figurine = on_the_ground(figurine)
    pieces, ink, tufts = figurine.pieces, figurine.ink, figurine.tufts
    mesh = stand_in(pieces)
    loose = [] if tufts is None else [(tufts.splats, tufts.weights)]
    outlines, normals = [], np.zeros((0, 3))
    if ink is not None:
        width = OUTLINE_WIDTH * float(np.ptp(mesh.vertices, axis=0).max())
        outlines = [(_outline(each.surface, width, ink), each.surface.weights) for each in pieces]
        normals = np.concatenate([piece.surface.normals for piece in pieces])
    coats = _coats(pieces, budget - sum(len(cloud) for cloud, _ in loose + outlines))
    clouds, weights = zip(*(coat[:2] for coat in coats), *loose, *outlines, strict=True)
    splats, skin = concatenate(clouds), quantise_skin(np.concatenate(weights))
    normals = np.pad(normals.astype(np.float32), ((len(splats) - len(normals), 0), (0, 0)))
    hero = Hero(figurine.body, figurine.skeleton, splats, skin, normals, mesh, clips={})
    firm = np.concatenate([firm for _, _, firm in coats])
    if figurine.sitting:
        hero = with_sitting(hero, figurine.sitting)
    return hero, np.pad(firm, (0, len(splats) - len(firm)))


def _coats(pieces: Sequence[Painted], budget: int) -> list[_Coat]:
    """Splats for each piece, smallest where colour changes most."""
    corners = sum(piece.surface.topology.size for piece in pieces)
    splits = max(0, int((budget - corners) / SPLATS_PER_SPLIT))
    urges = [_urges_to_split(piece) for piece in pieces]
    ranked = np.sort(np.concatenate([urge for pair in urges for urge in pair]))[::-1]
    threshold = ranked[min(splits, len(ranked) - 1)]
    return [
        _coat(piece, _leaves(piece.surface, first > threshold, second > threshold))
        for piece, (first, second) in zip(pieces, urges, strict=True)
    ]


def _urges_to_split(piece: Painted) -> tuple[Float[Array, " faces"], Float[Array, " halved"]]:
    """What cutting each face gains, and then what cutting each of its quarters does."""
    topology = piece.surface.topology
    halved = topology.split[0]
    fine_faces = halved.split[0].faces
    a, b, c = (piece.colours[corner] for corner in fine_faces[3::4].T)
    mean = (a + b + c) / 3
    contrast = np.maximum.reduce([np.abs(piece.colours[k] - mean) for k in halved.faces.T])
    contrast = np.maximum(contrast, np.abs(a - mean)).max(axis=1)
    # A large splat beside small ones would cover them, so detail spreads to its neighbours.
    around = np.zeros(halved.size, np.float32)
    np.maximum.at(around, halved.faces.ravel(), np.repeat(contrast, 3))
    contrast = np.maximum(around[halved.faces].mean(axis=1) - INVISIBLE_CONTRAST, 0)
    attention = np.broadcast_to(piece.attention, topology.size)[topology.faces[:, 0]]
    second = contrast.reshape(-1, 4) * (attention * piece.surface.spacing)[:, None]
    return 4 * second.max(axis=1), second.ravel()


def _leaves(surface: Surface, split_once: Array, split_twice: Array) -> Int[Array, "leaves 3"]:
    halved = surface.topology.split[0]
    return np.concatenate(
        [
            surface.topology.faces[~split_once],
            halved.faces[np.repeat(split_once, 4) & ~split_twice],
            halved.split[0].faces[np.repeat(split_twice, 4)],
        ]
    )


def _coat(piece: Painted, leaves: Int[Array, "leaves 3"]) -> _Coat:
    """One splat at each corner of the leaves."""
    surface = piece.surface
    is_used = np.bincount(leaves.ravel()) > 0
    used, faces = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[leaves]
    means = surface.fine_points[used]
    light = 1 - SHADE * np.clip(0.25 - surface.fine_normals[used, 1], 0, 1)
    colours = piece.colours[used]
    splats = Gaussians(
        means,
        along_strokes(means, faces, colours) @ covering_axes(means, faces),
        np.clip(colours * light[:, None], 0, 1),
        np.ones(len(used)),
    )
    firm = np.broadcast_to(piece.firm, len(piece.colours))[used]
    return splats, surface.topology.refine_at(surface.weights, used), firm


def _outline(surface: Surface, width: float, ink: Vector) -> Gaussians:
    """A slightly larger shell, of which only the rim that faces away is ever drawn."""
    means = surface.vertices + width * surface.normals
    shell = covering_axes(means, surface.topology.faces)
    return Gaussians(means, shell, np.tile(ink, (len(means), 1)), np.ones(len(means)))
