"""Posing a hero by linear blend skinning."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Transform, Vector
from inkwalk.errors import InkwalkError
from inkwalk.rig.clip import Bones, clip_bones, move_points
from inkwalk.rig.hero import OUTLINE_DEPTH, Hero, Skin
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
    splats = hero.splats
    if action is not None:
        maps = blend_bones(bones_at(hero, action, seconds), hero.skin)
        means, axes = move_points(maps, splats.means), maps[..., :3] @ splats.axes
        splats = Gaussians(means, axes, splats.colours, splats.opacities)
    return splats[np.flatnonzero(~hero.outline_normals.any(axis=1))]


def posed_vertices(hero: Hero, action: str, seconds: float) -> Float[Array, "vertices 3"]:
    """The hero's light mesh at a moment of an action, in place."""
    maps = blend_bones(bones_at(hero, action, seconds), hero.mesh.skin)
    return move_points(maps, hero.mesh.vertices)


def bones_at(hero: Hero, action: str, seconds: float) -> Bones:
    """The hero's bones at a moment of an action, without a gait's travel."""
    if action not in hero.clips:
        known = ", ".join(hero.clips)
        raise InkwalkError(f"This hero has no action '{action}'. Choose one of: {known}.")
    return clip_bones(hero.skeleton, hero.clips[action], seconds)


def skin_hero(hero: Hero, bones: Bones, eye: Vector) -> Gaussians:
    """The hero's splats moved by `bones`, less the outline splats that do not show from `eye`."""
    maps = blend_bones(bones.astype(np.float32), hero.skin)
    means = move_points(maps, hero.splats.means)
    normals = unit(np.einsum("sij,sj->si", maps[..., :3], hero.outline_normals))
    facing = np.einsum("si,si->s", normals, unit(eye - means))
    shows = ~hero.outline_normals.any(axis=1) | ((facing > -OUTLINE_DEPTH) & (facing < 0))
    axes = maps[..., :3] @ hero.splats.axes
    return Gaussians(means, axes, hero.splats.colours, hero.splats.opacities)[shows]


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
