"""Posing: a clip at a time, forward kinematics, and linear blend skinning."""

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Transform, Vector
from inkwalk.errors import InkwalkError
from inkwalk.rig.hero import OUTLINE_DEPTH, Clip, Hero, Skin
from inkwalk.rig.skeleton import Skeleton
from inkwalk.splats import Gaussians, unit

Bones = Float[Array, "*frames joints 3 4"]
"""For each joint, the map from the rest pose to a pose."""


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
    return forward_kinematics(hero.skeleton, *sample_clip(hero.clips[action], seconds))


def skin_hero(hero: Hero, bones: Bones, eye: Vector) -> Gaussians:
    """The hero's splats moved by `bones`, less the outline splats that do not show from `eye`."""
    maps = blend_bones(bones.astype(np.float32), hero.skin)
    means = move_points(maps, hero.splats.means)
    normals = unit(np.einsum("sij,sj->si", maps[..., :3], hero.outline_normals))
    facing = np.einsum("si,si->s", normals, unit(eye - means))
    shows = ~hero.outline_normals.any(axis=1) | ((facing > -OUTLINE_DEPTH) & (facing < 0))
    axes = maps[..., :3] @ hero.splats.axes
    return Gaussians(means, axes, hero.splats.colours, hero.splats.opacities)[shows]


def sample_clip(clip: Clip, seconds: float) -> tuple[Float[Array, "joints 3 3"], Vector]:
    """Joint rotations and the root's position, in place. Loops repeat; other clips hold."""
    last = len(clip.root_positions) - 1
    frame = seconds * clip.fps
    frame = frame % last if clip.loop and last else min(max(frame, 0.0), last)
    before = int(frame)
    after, share = min(before + 1, last), frame - before
    start, end = (Rotation.from_quat(clip.rotations_xyzw[i]) for i in (before, after))
    rotations = start * Rotation.from_rotvec(share * (start.inv() * end).as_rotvec())
    root = (1 - share) * clip.root_positions[before] + share * clip.root_positions[after]
    return rotations.as_matrix(), root - [0, 0, clip.speed * frame / clip.fps]


def forward_kinematics(
    skeleton: Skeleton,
    rotations: Float[Array, "*frames joints 3 3"],
    root_positions: Float[Array, "*frames 3"],
) -> Bones:
    """Bones from each joint's rotation relative to its parent."""
    bones = np.empty((*rotations.shape[:-1], 4))
    for joint, parent in enumerate(skeleton.parents):
        rest, rotation = skeleton.rest_positions[joint], rotations[..., joint, :, :]
        position = root_positions
        if parent >= 0:
            position = move_points(bones[..., parent, :, :], rest)
            rotation = bones[..., parent, :, :3] @ rotation
        bones[..., joint, :, :3] = rotation
        bones[..., joint, :, 3] = position - rotation @ rest
    return bones


def blend_bones(bones: Bones, skin: Skin) -> Float[Array, "*frames points 3 4"]:
    """Each point's map from rest to posed."""
    weights = skin.shares.astype(bones.dtype)
    maps: Array = np.einsum("pk,...pkij->...pij", weights, bones[..., skin.joints, :, :])
    return maps


def move_points(
    maps: Float[Array, "*batch 3 4"], points: Float[Array, "*#batch 3"]
) -> Float[Array, "*batch 3"]:
    """Each point under its own map. Bones and rest positions give the posed joints."""
    moved: Array = np.einsum("...ij,...j->...i", maps[..., :3], points) + maps[..., 3]
    return moved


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
