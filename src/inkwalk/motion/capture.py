"""A recorded motion from any file, stood upright and told in our joints."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path as File

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.motion.actions import ACTIONS
from inkwalk.motion.adopting import adopt
from inkwalk.motion.anatomy import Anatomy, Limb
from inkwalk.motion.contacts import Contacts, Feet, find_contacts, treadmill
from inkwalk.motion.graft import Graft
from inkwalk.motion.mapping import identify, is_off_its_legs
from inkwalk.motion.notation import Track
from inkwalk.motion.turns import LEVEL, Path, Rotations, X, Y, about, cross, length, rotate, yaw_of
from inkwalk.rig.asset import load_asset
from inkwalk.rig.asset_motion import snake_case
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
from inkwalk.splats import unit
from inkwalk.splats.gltf_json import GLB_MAGIC

MOST_FPS = 61
LONGEST = 600
"""In seconds."""

UPRIGHT = 0.88
"""Of its greatest usual height. In the frames where it is this tall, a figure is on its feet."""
STOOD_ON = 0.3
"""The share of the frames, those in which it is lowest, that a foot is surely down."""
LEVEL_ENOUGH = 0.005
"""In leg lengths: lest rounding choose among the frames of a foot that is perfectly still."""
ON_THE_SPOT = 0.4
"""In leg lengths: how far a body sways that goes nowhere."""
ROLLED = np.radians(10)
"""A foot that is tipped this far stands on its toes alone."""


@dataclass(frozen=True)
class Capture:
    """In the file's own units. At rest the figure stands on y = 0 and faces +Z."""

    anatomy: Anatomy
    bones: Bones
    fps: float
    loop: bool

    def position(self, joint: int) -> Path:
        return move_points(self.bones[:, joint], self.anatomy.rest[joint])

    def rotation(self, joint: int) -> Rotations:
        """Without any scale."""
        turned = self.bones[:, joint, :, :3]
        return np.asarray(turned / length(turned[:, 0])[:, None, None])

    def girdle(self, name: str) -> Path:
        """Carried by the trunk, whatever the shoulder blades do."""
        return move_points(self.bones[:, self.anatomy.joint[name]], self.anatomy.girdles[name])

    @cached_property
    def centre(self) -> Path:
        """On the ground, between the legs."""
        centre: Path = np.mean([self.girdle(name) for name in self.anatomy.girdles], axis=0) * LEVEL
        return centre

    @cached_property
    def heading(self) -> Track:
        legs = self.anatomy.legs
        left = unit(np.sum([leg.outward * self.position(leg.joints[0]) for leg in legs], axis=0))
        if self.anatomy.arms:
            ahead = unit(cross(left, self.position(self.anatomy.neck[0]) - self.girdle("hips")))
        else:
            ahead = unit(self.girdle("chest") - self.girdle("hips"))
        # A figure that faces the sky or the ground still has a left.
        heading: Track = np.unwrap(yaw_of(ahead + ahead[:, 1:2] ** 2 * cross(left, Y)))
        return heading

    @cached_property
    def feet(self) -> Feet:
        """Where each ankle would be with its foot flat, so that a rolling foot holds still."""
        return np.stack([self._flat_footed(leg) for leg in self.anatomy.legs], axis=1)

    @cached_property
    def contacts(self) -> Contacts:
        return find_contacts(self.feet, self.centre, self.fps, self.anatomy.leg_length)

    def foot_pitch(self, leg: Limb) -> Track:
        left = rotate(about(Y, self.heading), X)
        up = self.rotation(leg.joints[-1])[..., 1]
        pitch: Track = np.unwrap(np.arctan2(np.vecdot(up, cross(left, Y)), up[:, 1]))
        return pitch

    def _flat_footed(self, leg: Limb) -> Path:
        anatomy, ankle = self.anatomy, leg.joints[-1]
        beyond = anatomy.below[ankle]
        if not anatomy.arms or not beyond:
            return self.position(ankle)
        toes = leg.toes or beyond[0]
        arch = rotate(about(Y, self.heading), anatomy.rest[ankle] - anatomy.rest[toes])
        share = np.clip(self.foot_pitch(leg) / ROLLED, 0, 1)[:, None]
        return np.asarray((1 - share) * self.position(ankle) + share * (self.position(toes) + arch))


def open_captures(path: File) -> dict[str, Capture]:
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
        if take.seconds > LONGEST:
            raise InkwalkError(f"{path} lasts {take.seconds:,.0f} s. Cut it to {LONGEST} or fewer.")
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
