"""Posing a hero by linear blend skinning, of its splats or of the mesh that they follow."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Transform, Vector
from inkwalk.errors import InkwalkError
from inkwalk.rig.clip import Bones, clip_bones, move_points
from inkwalk.rig.hero import OUTLINE_DEPTH, Hero, Mesh, Skin, Tether
from inkwalk.rig.tether import Maps, follow_faces
from inkwalk.splats import Gaussians, unit


def pose_hero(
    hero: Hero, action: str, seconds: float, world_from_hero: Transform, eye: Vector
) -> Gaussians:
    """The hero's splats in the world, in place, with the ink outline that shows from `eye`."""
    bones = world_from_hero[:3, :3] @ bones_at(hero, action, seconds)
    bones[..., 3] += world_from_hero[:3, 3]
    return skin_hero(hero, bones, eye)


def pose_body(hero: Hero, action: str | None, seconds: float) -> Gaussians:
    """The hero's splats without the outline, at a moment of an action or at rest."""
    splats = (
        hero.splats if action is None else move_splats(hero, bones_at(hero, action, seconds))[0]
    )
    return splats[np.flatnonzero(~hero.outline_normals.any(axis=1))]


def posed_vertices(hero: Hero, action: str, seconds: float) -> Float[Array, "vertices 3"]:
    """The hero's light mesh at a moment of an action, in place."""
    return skin_mesh(hero.mesh, bones_at(hero, action, seconds))


def skin_mesh(mesh: Mesh, bones: Bones) -> Float[Array, "vertices 3"]:
    return move_points(blend_bones(bones, mesh.skin), mesh.vertices)


def bones_at(hero: Hero, action: str, seconds: float) -> Bones:
    """The hero's bones at a moment of an action, without a gait's travel."""
    if action not in hero.clips:
        known = ", ".join(hero.clips)
        raise InkwalkError(f"This hero has no action '{action}'. Choose one of: {known}.")
    return clip_bones(hero.skeleton, hero.clips[action], seconds)


def skin_hero(hero: Hero, bones: Bones, eye: Vector) -> Gaussians:
    """The hero's splats moved by `bones`, less the outline splats that do not show from `eye`."""
    splats, normals = move_splats(hero, bones)
    facing = np.einsum("si,si->s", normals, unit(eye - splats.means))
    return splats[~hero.outline_normals.any(axis=1) | ((facing > -OUTLINE_DEPTH) & (facing < 0))]


def move_splats(hero: Hero, bones: Bones) -> tuple[Gaussians, Float[Array, "splats 3"]]:
    """All of the hero's splats moved by `bones`, and their outline normals."""
    splats = hero.splats
    if hero.tether is None:
        of_centres = blend_bones(bones.astype(np.float32), hero.skin)
        of_axes = of_centres[..., :3]
    else:
        of_centres, of_axes = tether_maps(splats.means, hero.tether, hero.mesh, bones)
    means = move_points(of_centres, splats.means)
    normals = unit(np.einsum("sij,sj->si", of_axes, hero.outline_normals))
    return Gaussians(means, of_axes @ splats.axes, splats.colours, splats.opacities), normals


def tether_maps(points: Float[Array, "splats 3"], tether: Tether, mesh: Mesh, bones: Bones) -> Maps:
    """The root's scale is taken for that of the whole."""
    size = float(np.linalg.norm(bones[0, :, 0]))
    return follow_faces(points, tether, mesh.faces, mesh.vertices, skin_mesh(mesh, bones), size)


def blend_bones(bones: Bones, skin: Skin) -> Float[Array, "*frames points 3 4"]:
    """Each point's map from rest to posed."""
    weights = skin.shares.astype(bones.dtype)
    maps: Array = np.einsum("pk,...pkij->...pij", weights, bones[..., skin.joints, :, :])
    return maps


def quantise_skin(
    weights: Float[Array, "points joints"], dtype: type[np.uint8 | np.uint16] = np.uint8
) -> Skin:
    """The four strongest joints of each point. Rows need a positive sum, not a sum of one."""
    weights = np.pad(weights, ((0, 0), (0, max(0, 4 - weights.shape[1]))))
    joints = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    strongest = np.take_along_axis(weights, joints, axis=1).astype(np.float64)
    # Rounding the running total keeps the sum exact.
    totals = np.cumsum(strongest, axis=1)
    shares = np.diff(np.rint(np.iinfo(dtype).max * totals / totals[:, -1:]), axis=1, prepend=0)
    return Skin(np.where(shares > 0, joints, 0).astype(np.uint8), shares.astype(dtype))
