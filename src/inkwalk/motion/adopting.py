"""Works out what the player must know about a clip that another program made."""

from dataclasses import replace

import numpy as np

from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.contacts import SLOWEST_GAIT, Feet, find_contacts, treadmill
from inkwalk.motion.feet import spans
from inkwalk.motion.notation import Action
from inkwalk.motion.turns import Z, length
from inkwalk.rig.clip import Clip, frame_bones, move_points
from inkwalk.schema import Posture

ONE_STEP = 1.6
"""A last frame this many usual steps from the first, or fewer, leads back into it."""

DOWN = 0.62
"""Of its standing height. A girdle that is lower than this is off its legs."""


def adopt(clip: Clip, anatomy: Anatomy, namesake: Action | None = None) -> Clip:
    """The clip, closed if it loops, with root motion if it steps on the spot, and with contacts.

    `namesake` is our action of the same name, which it stands in for.
    """
    if clip.planted or len(clip.root_positions) <= 2:
        return clip
    if not clip.loop and _leads_back(clip, anatomy, sure=bool(namesake and namesake.loop)):
        clip = _closed(clip)
    if clip.loop and not clip.speed:
        clip = _travelling(clip, anatomy)
    joints = _joints(clip, anatomy)
    ankles = [leg.joints[-1] for leg in anatomy.legs]
    contacts = find_contacts(joints[:, ankles], joints[:, 0], clip.fps, anatomy.leg_length)
    planted = {
        anatomy.skeleton.names[ankle]: [(a, b) for a, b in (spans(down) / clip.fps).tolist()]
        for ankle, down in zip(ankles, contacts.T, strict=True)
    }
    furthest = length(joints - joints[0] - np.outer(_times(clip) * clip.speed, Z)[:, None])
    contact = clip.contact or float(furthest.mean(axis=1).argmax() / clip.fps)
    clip = replace(clip, planted=planted, contact=contact)
    if namesake is None:
        return clip
    # Only these may be chosen to get from one posture to another: a fall is no way to lie down.
    starts, ends = (_posture(pose, anatomy, namesake) for pose in joints[[0, -1]])
    return replace(clip, starts=starts, ends=ends, grip=anatomy.grip if namesake.grips else None)


def _joints(clip: Clip, anatomy: Anatomy) -> Feet:
    return move_points(frame_bones(anatomy.skeleton, clip), anatomy.rest)


def _times(clip: Clip) -> np.ndarray:
    return np.arange(len(clip.root_positions)) / clip.fps


def _leads_back(clip: Clip, anatomy: Anatomy, sure: bool) -> bool:
    """Exporters often leave out a loop's last frame, as it is the same as the first."""
    joints = _joints(clip, anatomy)[:, list(anatomy.joint.values())]
    poses = joints - joints[:, :1] * Z
    steps = length(np.diff(poses, axis=0)).mean(axis=1)
    gap = length(poses[-1] - poses[0]).mean()
    return bool(gap < ONE_STEP * (2 * steps.max() if sure else min(steps[0], steps[-1])))


def _closed(clip: Clip) -> Clip:
    frames = len(clip.root_positions)
    again = np.append(np.arange(frames), 0)
    root, turns = clip.root_positions[again], clip.rotations_xyzw[again]
    root[-1, 2] += (root[-2, 2] - root[0, 2]) * frames / (frames - 1)
    turns[-1] *= np.where(np.vecdot(turns[-1], turns[-2]) < 0, -1, 1)[:, None]
    shifts, scales = (None if each is None else each[again] for each in (clip.shifts, clip.scales))
    return replace(
        clip, rotations_xyzw=turns, root_positions=root, shifts=shifts, scales=scales, loop=True
    )


def _travelling(clip: Clip, anatomy: Anatomy) -> Clip:
    own = (clip.root_positions[-1, 2] - clip.root_positions[0, 2]) / clip.seconds
    if abs(own) > SLOWEST_GAIT * anatomy.leg_length:
        return replace(clip, speed=float(own))
    feet = _joints(clip, anatomy)[:, [leg.joints[-1] for leg in anatomy.legs]]
    velocity = treadmill(feet, clip.fps, anatomy.leg_length)
    root = clip.root_positions + np.outer(_times(clip), velocity - own * Z)
    return replace(clip, root_positions=root.astype(np.float32), speed=float(velocity[2]))


def _posture(joints: np.ndarray, anatomy: Anatomy, namesake: Action) -> Posture:
    """The one of its namesake's postures that a pose is in, where that is not standing."""
    top = anatomy.legs[0].joints[0]
    if joints[top, 1] > DOWN * anatomy.rest[top, 1]:
        return "stand"
    return namesake.starts if namesake.ends == "stand" else namesake.ends
