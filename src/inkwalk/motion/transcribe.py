"""Writes a capture down in the controls that actions use, which fit any body of its kind."""

import warnings

import numpy as np
from scipy.spatial.transform import Rotation

from inkwalk.motion.anatomy import Limb
from inkwalk.motion.arms import HANG_RANGE, RELAXED_ELBOW
from inkwalk.motion.capture import Capture
from inkwalk.motion.notation import Track, ease
from inkwalk.motion.pastern import HOCK_GIVE
from inkwalk.motion.turns import (
    Rotations,
    X,
    Y,
    about,
    between,
    cross,
    length,
    pitch_of,
    rotate,
    yaw_of,
)
from inkwalk.splats import unit

Tracks = dict[str, Track]

TIPPED = np.radians([35, 60])
"""Rolled over between these angles, a body's legs go from standing to being carried by it."""
BENT_BACK = np.radians(-30)
"""The most that a wrist gives under weight."""
BENT_TAIL = 1.6
"""A tail that curves evenly must bend this much further for its tip to point the same way."""
STRAIGHT_ARM = 0.15
"""An elbow bent by less than this does not show which way it bends."""


def transcribe(capture: Capture) -> Tracks:
    """Everything but where the body and the feet are on the ground."""
    anatomy = capture.anatomy
    facing = about(Y, -capture.heading)
    hips, chest, head = map(capture.rotation, (0, anatomy.back[-1], anatomy.joint["head"]))
    tracks = _turns("hips", facing @ hips) | _turns("spine", hips.mT @ chest)
    tracks |= _turns("head", facing @ head) | {"neck.pitch": _neck(capture, chest, head)}
    for girdle, at_rest in anatomy.girdles.items():
        tracks[f"{girdle}.rise"] = (capture.girdle(girdle)[:, 1] - at_rest[1]) / anatomy.leg_length
    if "jaw" in anatomy.joint:
        tracks |= _turns("jaw", head.mT @ capture.rotation(anatomy.joint["jaw"]))
    if anatomy.tail:
        tracks |= _tail(capture, hips)
    tipped = np.arcsin(np.abs(hips[:, 1, 0]).clip(max=1)) + np.pi / 2 * (-hips[:, 1, 1]).clip(0)
    free = ease((tipped - TIPPED[0]) / np.ptp(TIPPED))
    for limb in anatomy.legs + anatomy.arms:
        verbs = _arm(capture, limb) if limb.part.endswith("arm") else _leg(capture, limb, free)
        tracks |= {f"{limb.part}.{verb}": track for verb, track in verbs.items()}
    return tracks


def _angles(rotations: Rotations, order: str) -> list[Track]:
    # Each frame's angles give its rotation back, even where they are not the only ones that do.
    with warnings.catch_warnings(action="ignore"):
        angles = Rotation.from_matrix(rotations).as_euler(order)
    return list(np.degrees(np.unwrap(angles, axis=0)).T)


def _turns(part: str, rotations: Rotations) -> Tracks:
    verbs = (f"{part}.{verb}" for verb in ("yaw", "pitch", "roll"))
    return dict(zip(verbs, _angles(rotations, "YXZ"), strict=True))


def _neck(capture: Capture, chest: Rotations, head: Rotations) -> Track:
    """How much lower the neck is held than half way between the chest and the head."""
    anatomy = capture.anatomy
    root, end = anatomy.neck[0], anatomy.joint["head"]
    along, at_rest = (
        capture.position(end) - capture.position(root),
        anatomy.rest[end] - anatomy.rest[root],
    )
    halfway = rotate(chest + head, at_rest)
    turned = np.vecdot(cross(halfway, along), chest[..., 0])
    pitch: Track = np.degrees(np.arctan2(turned, np.vecdot(halfway, along)))
    return pitch


def _tail(capture: Capture, hips: Rotations) -> Tracks:
    anatomy = capture.anatomy
    root, end = anatomy.tail[0], anatomy.tail[-1]
    at_rest = unit(anatomy.rest[end] - anatomy.rest[root])
    along = unit(np.vecmat(capture.position(end) - capture.position(root), hips))
    raised = np.arctan2(cross(at_rest, along)[:, 0], along[:, 1:] @ at_rest[1:])
    aside = np.arcsin(along[:, 0].clip(-1, 1)) - np.arcsin(at_rest[0].clip(-1, 1))
    return {"tail.curl": BENT_TAIL * np.degrees(raised), "tail.wag": np.degrees(aside) * BENT_TAIL}


def _leg(capture: Capture, leg: Limb, free: Track) -> Tracks:
    anatomy = capture.anatomy
    rest, joints = anatomy.rest[list(leg.joints)], [capture.position(j) for j in leg.joints]
    whole, at_rest = joints[-1] - joints[0], rest[-1] - rest[0]
    held = np.vecmat(whole, capture.rotation(anatomy.joint[leg.girdle]))
    tuck = 1 - length(whole) / length(at_rest)
    verbs = {
        "free": free,
        "tuck": tuck,
        "swing": np.degrees(np.unwrap(pitch_of(at_rest) - pitch_of(held))),
    }
    verbs["spread"] = leg.outward * np.degrees(
        np.arcsin(unit(held)[:, 0]) - np.arcsin(unit(at_rest)[0])
    )
    verbs["pitch"] = np.degrees(capture.foot_pitch(leg)) * (1 - free)
    facing = about(Y, -capture.heading)
    if len(joints) == 4:
        pastern = pitch_of(rotate(facing, joints[3] - joints[2])) - pitch_of(rest[3] - rest[2])
        fold = pastern - pitch_of(rotate(facing, whole)) + pitch_of(at_rest)
        fold = (fold + np.pi) % (2 * np.pi) - np.pi + HOCK_GIVE * tuck * (leg.girdle == "hips")
        lowest = -np.pi if leg.girdle == "hips" else BENT_BACK
        verbs["fold"] = np.degrees(np.maximum(fold, lowest)) * (1 - free)
    else:
        across = (facing @ capture.rotation(leg.joints[0]))[..., 0]
        verbs["splay"] = (
            leg.outward * np.degrees(yaw_of(cross(across, Y))).clip(-60, 60) * (1 - free)
        )
    return verbs


def _arm(capture: Capture, arm: Limb) -> Tracks:
    chest = capture.rotation(capture.anatomy.back[-1])
    joints = np.array([capture.position(joint) for joint in arm.joints])
    upper, lower = unit(np.vecmat(np.diff(joints, axis=0), chest))
    hinge = cross(lower, upper) + STRAIGHT_ARM * rotate(between(-Y, upper), X)
    hinge = unit(hinge - np.vecdot(hinge, upper)[:, None] * upper)
    back, out, twist = _angles(np.stack([hinge, -upper, cross(upper, hinge)], axis=-1), "XZY")
    return {
        "swing": -back,
        # A stouter hero's arms keep the room that they need.
        "spread": arm.outward * out - np.degrees(HANG_RANGE[0]),
        "twist": arm.outward * twist,
        "elbow": np.degrees(np.arccos(np.vecdot(upper, lower).clip(-1, 1)) - RELAXED_ELBOW),
    }
