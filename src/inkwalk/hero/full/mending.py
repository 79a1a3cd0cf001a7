"""Improves a quick hero before it serves as its own reference.

A quick hero meets its picture by stretching bones in that one pose, and is polished only where
the picture shows it. Here both go into the body at rest, on its two sides alike.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.full.form import Form, Stance, Standing
from inkwalk.hero.full.picture_pose import REACHES, in_place, on_picture
from inkwalk.hero.full.proportions import Proportions
from inkwalk.hero.full.reshape import (
    drawn_in,
    is_outline,
    repainted,
    reshaped,
    turned_over,
    wearing,
)
from inkwalk.hero.full.settle import Pulls, moulded, spreads
from inkwalk.hero.full.sight import facing_source
from inkwalk.hero.surfaces.surface import MIRROR
from inkwalk.ink.rasters import ramp
from inkwalk.rig.hero import Hero, Tether
from inkwalk.rig.skinning import posed_vertices
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.triangles import vertex_normals
from inkwalk.splats import Gaussians, concatenate, unit

SHAPE_SPREAD, TURNS = 0.15, 0.3
"""One picture is weak evidence, so shape stays near the fit's, and the pose near symmetry."""
STIFFNESS = 1.0
LOPSIDED = (0.012, 0.006)
"""In spans: a part further than this from its mirror image is meant to be, like a parting."""
SQUARELY = (0.2, 0.5)
"""Between these cosines the picture goes from smearing a surface to showing it."""
OWN_MARKING = 0.1
"""A side whose broad colours differ more from its twin's has another picture's, or no shadow."""
FITTING = 0.003
"""In spans: mirrored splats must land this near the surface."""
STRAY_COLOUR = 0.1
"""A colour this far from all that the picture shows squarely came from its edge."""
AROUND, MOSTLY = 48, 0.6
"""A smear is a stray colour with this share of sound ones among so many splats around it."""


def mended(hero: Hero) -> Hero:
    if hero.source is None or hero.cutout is None:
        return hero
    proportions = Proportions(hero.skeleton, hero.mesh)
    hero = _refitted(hero, proportions)
    facing = facing_source(hero)
    return _mirrored_across(_without_smears(hero, proportions, facing), proportions, facing)


def _refitted(hero: Hero, proportions: Proportions) -> Hero:
    """With the limbs that put its rim on the picture's outline when no bone is stretched."""
    form = Form(proportions, np.zeros(proportions.count), _evening_out(proportions))
    places, drawn = (
        posed_vertices(hero, AS_DRAWN, 0),
        Stance.of(hero.skeleton, hero.clips[AS_DRAWN]),
    )
    free = spreads(form, shape=SHAPE_SPREAD, turns=TURNS)
    standing = Standing(form, drawn.jointed())
    standing = in_place(hero, standing, places, free, 6, standing.stance.evened(hero.skeleton))
    standing = on_picture(hero, standing, free, REACHES[-2:])
    loose = 5 * spreads(form, loose=True)
    standing = in_place(hero, standing, places, loose, steps=3)
    # The paint came from the picture, and would blur in training if it now lay beside it.
    for _ in range(2):
        standing = moulded(standing, _back_to(hero, standing, places), STIFFNESS)
    return drawn_in(reshaped(hero, standing.form), standing.stance)


def _back_to(hero: Hero, standing: Standing, places: Array) -> Pulls:
    """For the vertices that the picture shows, within its plane."""
    source, _ = hero.picture
    seen, plane = np.flatnonzero(facing_source(hero)), source.camera.world_from_camera[:3, :2]
    gaps = (places - standing.vertices)[seen] @ plane @ plane.T
    return Pulls(seen, unit(gaps), np.linalg.norm(gaps, axis=1), np.ones(len(seen)))


def _evening_out(proportions: Proportions) -> Float[Array, "vertices 3"]:
    """Offsets that take each side half way to the other."""
    mesh = proportions.mesh
    normals = vertex_normals(mesh.vertices, mesh.faces)
    gaps = _to_mirror_image(mesh.vertices, normals, proportions)
    gaps *= ramp(np.abs(gaps) / proportions.span, *LOPSIDED) * (1 - proportions.head)
    return proportions.topology.blur(normals * gaps[:, None] / 2, 2)


def _to_mirror_image(vertices: Array, normals: Array, proportions: Proportions) -> Array:
    return np.asarray(np.vecdot(vertices[proportions.twins] * MIRROR - vertices, normals))


def _without_smears(
    hero: Hero, proportions: Proportions, facing: Float[Array, " vertices"]
) -> Hero:
    """Where the picture only grazes the body, ink and background give way to the coat around."""
    splats, coat = hero.splats, ~is_outline(hero)
    corners = hero.mesh.faces[hero.ties[:, 0], 0]
    seen = facing[corners]
    on_head = proportions.head[corners] > 0.5
    shown = splats.colours[coat & (seen > SQUARELY[1])]
    grazed = np.flatnonzero(coat & ~on_head & (seen > 0) & (seen < SQUARELY[0]))
    if not len(shown) or not len(grazed):
        return hero
    palette, is_stray = KDTree(shown[:: 1 + len(shown) // 3000]), np.zeros(len(splats), bool)
    is_stray[coat] = np.isinf(palette.query(splats.colours[coat], 1, 0, 2, STRAY_COLOUR)[0])
    strays, others = grazed[is_stray[grazed]], np.flatnonzero(coat)
    around = others[KDTree(splats.means[others]).query(splats.means[strays], AROUND)[1]]
    sound = ~is_stray[around]
    lone = sound.mean(axis=1) > MOSTLY
    colours = splats.colours.copy()
    weights = sound[lone] / sound[lone].sum(axis=1, keepdims=True)
    colours[strays[lone]] = np.vecmat(weights, splats.colours[around[lone]])
    return replace(hero, splats=replace(splats, colours=colours))


def _mirrored_across(hero: Hero, proportions: Proportions, facing: Array) -> Hero:
    """The side that the picture shows squarely takes the place of the one that it does not."""
    mesh, twins, blur = hero.mesh, proportions.twins, proportions.topology.blur
    broad = blur(repainted(hero).mesh.colours, 6)
    gaps = _to_mirror_image(mesh.vertices, vertex_normals(mesh.vertices, mesh.faces), proportions)
    wanted = (facing[twins] > SQUARELY[1]) & (facing < SQUARELY[0])
    wanted &= np.abs(broad - broad[twins]).max(axis=1) < OWN_MARKING
    wanted &= np.abs(gaps) < FITTING * proportions.span
    # Where a picture put the two eyes a little unevenly, a mirrored cheek could cover one.
    wanted &= proportions.head < 0.5
    taken = blur(wanted.astype(np.float32), 2)

    def part(figure: Hero, chosen: Callable[[Array], Array]) -> tuple[Gaussians, Tether]:
        wanted = chosen(taken[mesh.faces[figure.ties[:, 0]]].mean(axis=1)) & ~is_outline(figure)
        return figure.splats[wanted], figure.ties[wanted]

    # The two overlap a little, so that no crack opens between them.
    own, own_tether = part(hero, lambda share: share < 0.7)
    twin, twin_tether = part(turned_over(hero), lambda share: share > 0.5)
    return wearing(hero, concatenate([own, twin]), np.vstack([own_tether, twin_tether]))
