"""Reads the captures in a BVH or a glTF, and stands them upright on the ground."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.motion.actions import ACTIONS
from inkwalk.motion.adopting import adopt
from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.capture import Capture
from inkwalk.motion.contacts import treadmill
from inkwalk.motion.graft import Graft
from inkwalk.motion.mapping import identify, is_off_its_legs
from inkwalk.motion.turns import Y, about, rotate
from inkwalk.rig.asset import load_asset
from inkwalk.rig.asset_motion import LONGEST_CLIP, snake_case
from inkwalk.rig.bvh import load_bvh
from inkwalk.rig.clip import (
    Bones,
    Clip,
    clip_from_bones,
    composed,
    forward_kinematics,
    frame_bones,
    move_points,
)
from inkwalk.rig.glb_parts import read_file
from inkwalk.rig.hero import Mesh, Skin
from inkwalk.rig.skeleton import Skeleton
from inkwalk.splats.gltf_json import GLB_MAGIC

MOST_FPS = 61

UPRIGHT = 0.88
"""Of its greatest usual height. In the frames where it is this tall, a figure is on its feet."""
STOOD_ON = 0.3
"""The share of the frames, those in which it is lowest, that a foot is surely down."""
LEVEL_ENOUGH = 0.005
"""In leg lengths: lest rounding choose among the frames of a foot that is perfectly still."""
ON_THE_SPOT = 0.4
"""In leg lengths: how far a body sways that goes nowhere."""


def open_captures(path: Path) -> dict[str, Capture]:
    """A BVH file's one take, or each clip of a glTF, by name."""
    is_gltf = read_file(path).startswith(GLB_MAGIC) or path.suffix.lower() in (".glb", ".gltf")
    if is_gltf:
        asset = load_asset(path)
        if asset.rig is None or not asset.rig.clips:
            raise InkwalkError(f"{path} has no clips on a skeleton. Export it with its animations.")
        skeleton, clips = asset.rig.skeleton, asset.rig.clips
        mesh = Mesh(asset.vertices, asset.faces, asset.vertices, asset.rig.skin)
    else:
        skeleton, take = load_bvh(path)
        if take.seconds > LONGEST_CLIP:
            raise InkwalkError(
                f"{path} lasts {take.seconds:,.0f} s. Cut it to {LONGEST_CLIP:g} or fewer."
            )
        skeleton, take = _resting_as_usual(skeleton, take)
        clips, mesh = {snake_case(path.stem) or "capture": take}, _bare(skeleton)
        if is_off_its_legs(skeleton, mesh):
            raise InkwalkError(
                f"The figure in {path} sits or lies for most of the take, and its build is read"
                " from how it stands. Use a take in which it is mostly on its feet."
            )
    try:
        identity = identify(skeleton, mesh)
    except InkwalkError as error:
        raise InkwalkError(f"Cannot use the motion in {path}. {error}") from error
    graft = Graft(replace(skeleton, names=identity.names), identity.body, mesh)
    mesh = graft.mesh(mesh)
    floor = (mesh.vertices @ identity.turn[1]).min()
    placing = np.column_stack([identity.turn, -floor * Y])
    back = np.column_stack([identity.turn.T, floor * identity.turn[1]])
    stood = replace(
        graft.skeleton, rest_positions=move_points(placing, graft.skeleton.rest_positions)
    )
    anatomy = Anatomy(
        stood, identity.body, replace(mesh, vertices=move_points(placing, mesh.vertices))
    )
    captures = {}
    for name, clip in clips.items():
        every = 1 if clip.loop else int(np.ceil(clip.fps / MOST_FPS))
        bones = frame_bones(skeleton, clip)[
            :: min(every, len(clip.root_positions) - 1), graft.follows
        ]
        bones = composed(placing, composed(bones, back))
        if is_gltf:
            own = adopt(
                clip_from_bones(stood, bones, clip.fps / every, clip.loop),
                anatomy,
                ACTIONS[anatomy.body].get(name),
            )
            captures[name] = _grounded(Capture(anatomy, frame_bones(stood, own), own.fps, own.loop))
        else:
            captures[name] = _standing_as_usual(Capture(anatomy, bones, clip.fps / every, False))
    return {name: _off_the_treadmill(capture) for name, capture in captures.items()}


def _bare(skeleton: Skeleton) -> Mesh:
    """Stands in for a mesh: each joint carries one vertex, its own."""
    points = skeleton.rest_positions
    joints, weights = np.zeros((2, len(points), 4), np.uint16)
    joints[:, 0], weights[:, 0] = np.arange(len(points)), np.iinfo(np.uint16).max
    return Mesh(points, np.zeros((0, 3), np.uint32), points, Skin(joints, weights))


def _resting_as_usual(skeleton: Skeleton, take: Clip) -> tuple[Skeleton, Clip]:
    """A BVH's rest pose may be no pose at all, with every bone along X. Its mean pose is one."""
    quats = take.rotations_xyzw
    means = np.stack([Rotation.from_quat(track).mean().as_quat() for track in quats.swapaxes(0, 1)])
    typical = np.abs(np.vecdot(quats[:, 1:], means[1:])).sum(axis=1).argmax()
    means[0] = quats[typical, 0]
    shifts = None if take.shifts is None else take.shifts.mean(axis=0)
    turns = Rotation.from_quat(means).as_matrix()
    usual = forward_kinematics(skeleton, turns, take.root_positions[typical], shifts)
    posed = replace(skeleton, rest_positions=move_points(usual, skeleton.rest_positions))
    bones = _rebased(frame_bones(skeleton, take), skeleton, usual[..., :3], posed)
    return posed, clip_from_bones(posed, bones, take.fps, loop=False)


def _standing_as_usual(capture: Capture) -> Capture:
    """With the mean of its upright frames, headings aside, as its rest pose."""
    anatomy, skeleton = capture.anatomy, capture.anatomy.skeleton
    joints = move_points(capture.bones, anatomy.rest)
    floor = np.quantile(joints[..., 1].min(axis=1), 0.2)
    heights = np.min([capture.girdle(name)[:, 1] for name in anatomy.girdles], axis=0) - floor
    upright = heights >= UPRIGHT * np.quantile(heights, 0.8)
    facing = about(Y, -capture.heading[upright])[:, None]
    own = rotate(facing, joints[upright] - capture.centre[upright, None] - floor * Y)
    rest = own.mean(axis=0)
    turns = facing @ capture.bones[upright, :, :, :3]
    for leg in anatomy.legs:
        # A leg rests as it does when it is stood on.
        lower = anatomy.below[leg.joints[0]]
        raised = own[:, [leg.joints[-1], *anatomy.below[leg.joints[-1]]], 1].mean(axis=1)
        down = raised <= np.quantile(raised, STOOD_ON) + LEVEL_ENOUGH * anatomy.leg_length
        rest[lower] = own[down][:, lower].mean(axis=0)
        turns[np.ix_(~down, lower)] = 0
    left, _, right = np.linalg.svd(turns.sum(axis=0))
    stood = replace(skeleton, rest_positions=rest)
    bones = _rebased(capture.bones, skeleton, left @ right, stood)
    bones[..., 1, 3] -= floor
    return replace(capture, anatomy=Anatomy(stood, anatomy.body, _bare(stood)), bones=bones)


def _off_the_treadmill(capture: Capture) -> Capture:
    """With the travel that its steps call for, if it takes them on the spot."""
    leg_length, facing = capture.anatomy.leg_length, about(Y, capture.heading.mean())
    if np.ptp(capture.centre, axis=0).max() > ON_THE_SPOT * leg_length:
        return capture
    velocity = facing @ treadmill(capture.feet @ facing, capture.fps, leg_length)
    bones = capture.bones.copy()
    bones[..., 3] += np.outer(np.arange(len(bones)) / capture.fps, velocity)[:, None]
    return replace(capture, bones=bones)


def _grounded(capture: Capture) -> Capture:
    """A bind pose need not stand on the ground that its clips walk on."""
    ankles = [leg.joints[-1] for leg in capture.anatomy.legs]
    heights = (capture.feet[..., 1] - capture.anatomy.rest[ankles, 1]).min(axis=1)
    bones = capture.bones.copy()
    bones[..., 1, 3] -= np.quantile(heights, 0.1)
    return replace(capture, bones=bones)


def _rebased(
    bones: Bones, old: Skeleton, turns: Float[Array, "joints 3 3"], new: Skeleton
) -> Bones:
    """The same motion for a rest pose in which the joints lie as in `new`, turned by `turns`."""
    back = old.rest_positions - np.vecmat(new.rest_positions, turns)
    return composed(bones, np.concatenate([turns.mT, back[..., None]], axis=-1))
