"""A hero's splats on a body that has changed."""

from dataclasses import replace

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.full.form import Form, Stance
from inkwalk.hero.full.proportions import twin_joints
from inkwalk.hero.surfaces.surface import MIRROR
from inkwalk.rig.clip import clip_from_bones, move_points
from inkwalk.rig.hero import Hero, Mesh, Skin, Tether
from inkwalk.rig.skinning import quantise_skin
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.tether import face_weights, follow_faces, tie, tie_shares
from inkwalk.splats import Gaussians, concatenate, unit


def is_outline(hero: Hero) -> Bool[Array, " splats"]:
    return np.asarray(hero.outline_normals.any(axis=1))


def tethered(hero: Hero) -> Hero:
    return replace(hero, tether=tie(hero.splats.means, hero.mesh, hero.skin))


def only(hero: Hero, chosen: Bool[Array, " splats"]) -> Hero:
    return replace(
        hero,
        splats=hero.splats[chosen],
        skin=Skin(hero.skin.joints[chosen], hero.skin.weights[chosen]),
        outline_normals=hero.outline_normals[chosen],
        tether=None if hero.tether is None else hero.tether[chosen],
    )


def reshaped(hero: Hero, form: Form) -> Hero:
    """The tethered hero with this form, which has the same faces, and its splats moved along."""
    splats, mesh = hero.splats, hero.mesh
    of_centres, of_axes = follow_faces(
        splats.means, hero.ties, mesh.faces, mesh.vertices, form.mesh.vertices
    )
    means = move_points(of_centres, splats.means)
    return replace(
        hero,
        skeleton=form.skeleton,
        mesh=form.mesh,
        splats=replace(splats, means=means, axes=of_axes @ splats.axes),
        outline_normals=unit(np.matvec(of_axes, hero.outline_normals)),
    )


def drawn_in(hero: Hero, stance: Stance) -> Hero:
    clip = clip_from_bones(hero.skeleton, stance.bones(hero.skeleton)[None], fps=1.0, loop=False)
    return replace(hero, clips={**hero.clips, AS_DRAWN: clip})


def tied_like(points: Float[Array, "points 3"], homes: Int[Array, " points"], mesh: Mesh) -> Tether:
    """To the nearest faces that move with each point's home face."""
    skin = quantise_skin(face_weights(mesh))
    return tie(points, mesh, Skin(skin.joints[homes], skin.weights[homes]))


def wearing(hero: Hero, splats: Gaussians, tether: Tether) -> Hero:
    """The tethered hero with these splats, and of its own only the outline."""
    outline = only(hero, is_outline(hero))
    skin = quantise_skin(tie_shares(splats.means, tether, hero.mesh) @ face_weights(hero.mesh))
    return replace(
        hero,
        splats=concatenate([splats, outline.splats]),
        skin=Skin(
            np.vstack([skin.joints, outline.skin.joints]),
            np.vstack([skin.weights, outline.skin.weights]),
        ),
        outline_normals=np.pad(outline.outline_normals, ((len(splats), 0), (0, 0))),
        tether=np.vstack([tether, outline.ties]),
    )


def turned_over(hero: Hero) -> Hero:
    """The mirror image of the hero's coat, on the same body."""
    coat = only(hero, ~is_outline(hero))
    twins = twin_joints(hero.skeleton).astype(np.uint8)
    splats = coat.splats.transformed(np.diag([*MIRROR, 1]))
    skin = Skin(twins[coat.skin.joints], coat.skin.weights)
    return wearing(hero, splats, tie(splats.means, hero.mesh, skin))


def repainted(hero: Hero) -> Hero:
    """With the colours of its splats on its mesh."""
    splats = hero.splats[~is_outline(hero)]
    gaps, near = KDTree(splats.means).query(hero.mesh.vertices, 6)
    weights = splats.opacities[near] / (gaps + gaps[:, -1:] / 2 + 1e-9) ** 2
    colours = np.vecmat(weights / weights.sum(axis=1, keepdims=True), splats.colours[near])
    return replace(hero, mesh=replace(hero.mesh, colours=colours.clip(0, 1).astype(np.float32)))
