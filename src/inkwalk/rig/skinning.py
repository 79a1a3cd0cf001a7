"""Posing a hero by linear blend skinning, of its splats or of the mesh that they follow."""

import numpy as np
from jaxtyping import Float
from numba import njit
from scipy import sparse

from inkwalk.arrays import Array, Transform, Vector
from inkwalk.errors import InkwalkError
from inkwalk.rig.clip import Bones, clip_bones, move_points
from inkwalk.rig.hero import OUTLINE_DEPTH, Hero, Mesh, Skin, Tether
from inkwalk.rig.tether import Maps, follow_faces
from inkwalk.splats import Gaussians, unit
from inkwalk.splats.triples import (
    Triple,
    column_at,
    combine,
    dot,
    plus,
    set_column,
    set_triple,
    times,
    triple_at,
)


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
    outline = np.flatnonzero(np.einsum("si,si->s", normals, normals))
    facing = np.einsum("si,si->s", normals[outline], unit(eye - splats.means[outline]))
    hidden = outline[(facing <= -OUTLINE_DEPTH) | (facing >= 0)]
    return splats[np.delete(np.arange(len(splats)), hidden)]


def move_splats(hero: Hero, bones: Bones) -> tuple[Gaussians, Float[Array, "splats 3"]]:
    """All of the hero's splats moved by `bones`, and their outline normals."""
    splats = hero.splats
    if hero.tether is None:
        of_centres = blend_bones(bones.astype(np.float32), hero.skin)
        of_axes = of_centres[..., :3]
    else:
        of_centres, of_axes = tether_maps(splats.means, hero.tether, hero.mesh, bones)
    parts = (of_centres, of_axes, splats.means, splats.axes, hero.outline_normals)
    means, axes, normals = _moved(*(np.require(part, np.float32, ("C", "W")) for part in parts))
    return Gaussians(means, axes, splats.colours, splats.opacities), normals


@njit(cache=True, fastmath=True, nogil=True)
def _moved(
    of_centres: Array, of_axes: Array, means: Array, axes: Array, normals: Array
) -> tuple[Array, Array, Array]:
    new_means, new_axes, new_normals = (
        np.empty_like(means),
        np.empty_like(axes),
        np.empty_like(means),
    )
    for i in range(len(means)):
        mean = combine(columns_at(of_centres, i), triple_at(means, i, 0))
        set_triple(new_means, i, 0, plus(mean, column_at(of_centres, i, 3), np.float32(1)))
        for k in range(3):
            set_column(new_axes, i, k, combine(columns_at(of_axes, i), column_at(axes, i, k)))
        normal = combine(columns_at(of_axes, i), triple_at(normals, i, 0))
        set_triple(new_normals, i, 0, times(normal, 1 / max(np.sqrt(dot(normal, normal)), 1e-20)))
    return new_means, new_axes, new_normals


@njit(cache=True, forceinline=True)
def columns_at(maps: Array, i: int) -> tuple[Triple, Triple, Triple]:
    return column_at(maps, i, 0), column_at(maps, i, 1), column_at(maps, i, 2)


def tether_maps(points: Float[Array, "splats 3"], tether: Tether, mesh: Mesh, bones: Bones) -> Maps:
    """The root's scale is taken for that of the whole."""
    size = float(np.linalg.norm(bones[0, :, 0]))
    return follow_faces(points, tether, mesh.faces, mesh.vertices, skin_mesh(mesh, bones), size)


def blend_bones(bones: Bones, skin: Skin) -> Float[Array, "*frames points 3 4"]:
    """Each point's map from rest to posed."""
    count, joints = len(skin.joints), bones.shape[-3]
    starts = np.arange(0, 4 * count + 1, 4)
    shares = (skin.shares.astype(bones.dtype).ravel(), skin.joints.ravel(), starts)
    maps = sparse.csr_array(shares, (count, joints)) @ np.moveaxis(bones, -3, 0).reshape(joints, -1)
    return np.moveaxis(np.asarray(maps).reshape(count, *bones.shape[:-3], 3, 4), 0, -3)


def quantise_skin(
    weights: Float[Array, "points joints"], dtype: type[np.uint8 | np.uint16] = np.uint8
) -> Skin:
    """The four strongest joints of each point. Rows need a positive sum, not a sum of one."""
    left = np.pad(weights, ((0, 0), (0, max(0, 4 - weights.shape[1]))))
    points, joints = np.arange(len(left)), np.empty((len(left), 4), np.intp)
    strongest = np.empty(joints.shape)
    for rank in range(4):
        joints[:, rank] = best = left.argmax(axis=1)
        strongest[:, rank], left[points, best] = left[points, best], -1
    # Rounding the running total keeps the sum exact.
    totals = np.cumsum(strongest, axis=1)
    shares = np.diff(np.rint(np.iinfo(dtype).max * totals / totals[:, -1:]), axis=1, prepend=0)
    return Skin(np.where(shares > 0, joints, 0).astype(np.uint8), shares.astype(dtype))
