"""Head, ears and tail: posed, left to trail behind the body, and kept out of the ground."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.motion.anatomy import OUTWARD
from inkwalk.motion.posing import (
    Posing,
    Rotations,
    X,
    Y,
    Z,
    about,
    between,
    length,
    pitch_of,
    rotate,
)
from inkwalk.rig.clip import move_points
from inkwalk.splats import unit


@dataclass(frozen=True)
class Spring:
    hertz: float
    damping: float
    most: float
    """The furthest it bends, in radians."""


TAIL_SPRING = Spring(hertz=5.0, damping=0.55, most=0.4)
HANGING_EAR_SPRING = Spring(hertz=4.0, damping=0.35, most=0.7)
PRICKED_EAR_SPRING = Spring(hertz=7.0, damping=0.45, most=0.22)
SPRING_MEMORY = 0.6
"""Seconds after which these springs have stopped ringing."""

HIGHEST_TAIL = np.radians(160)
"""From straight down. `tail.lift` takes a tail no nearer to the back than this."""

NOSE_ROOM = 0.15
"""In leg lengths above the ground, so that a big head does not hide the paws at work."""

LIFT_ANGLES = np.radians(np.linspace(0, 130, 53))


def pose_head(posing: Posing) -> None:
    """The head keeps its own bearing whatever the trunk does, and the neck goes half way."""
    anatomy = posing.anatomy
    chest, neck, head = (anatomy.joint[name] for name in ("chest", "neck", "head"))
    facing, bearing = rotate(posing.rotation(chest), Z), posing.turn("head")
    half_way = between(facing, facing + rotate(bearing, Z)) @ posing.rotation(chest)
    posing.orient((neck, head), [half_way @ posing.turn("neck"), bearing])
    jaw = posing.turn("jaw")
    if "jaw" in anatomy.joint:
        posing.local[:, anatomy.joint["jaw"]] = jaw
    posing.update()
    room = NOSE_ROOM * anatomy.leg_length * Y
    _lift_clear(posing, neck, posing.carried(head, anatomy.flesh[head]) - room, -1)


def pose_ears(posing: Posing) -> None:
    anatomy = posing.anatomy
    for side, ear in anatomy.ears.items():
        hangs = anatomy.tip(ear)[1] < anatomy.rest[ear, 1]
        back, out = (posing.controls.angle(f"{side}_ear", verb) for verb in ("back", "out"))
        sense = 1 if hangs else -1
        posing.local[:, ear] = about(X, sense * back) @ about(Z, sense * OUTWARD[side] * out)
        posing.update()
        _trail(posing, ear, HANGING_EAR_SPRING if hangs else PRICKED_EAR_SPRING)


def pose_tail(posing: Posing) -> None:
    anatomy = posing.anatomy
    lift, wag = posing.controls.amount("tail", "lift"), posing.controls.angle("tail", "wag")
    for joint in anatomy.tail:
        along = anatomy.tip(joint) - anatomy.rest[joint]
        # Sideways is about the axis across the tail, whether that hangs, trails or stands up.
        posing.local[:, joint] = about(unit(np.cross(along, X)), wag / len(anatomy.tail))
        if joint == anatomy.tail[0]:
            pitch = (pitch_of(along) + np.pi / 2) % (2 * np.pi) - np.pi / 2
            room = np.where(lift > 0, max(HIGHEST_TAIL - pitch, 0), max(pitch, 0))
            posing.local[:, joint] = about(X, lift * room) @ posing.local[:, joint]
        posing.update()
        _trail(posing, joint, TAIL_SPRING)
        # Turning a joint cannot raise the flesh right beside it.
        flesh = anatomy.flesh[joint]
        ahead = (flesh - anatomy.rest[joint]) @ along >= along @ along / 2
        far_end = np.vstack([flesh[ahead], anatomy.tip(joint)])
        _lift_clear(posing, joint, posing.carried(joint, far_end), 1)


def _trail(posing: Posing, joint: int, spring: Spring) -> None:
    """Follow-through: turns a joint toward where its tip would be, were that on a spring."""
    tip = move_points(posing.bones[:, joint], posing.anatomy.tip(joint))
    ages = np.arange(round(SPRING_MEMORY * posing.fps), -1, -1) / posing.fps
    rate = 2 * np.pi * spring.hertz
    ringing = np.exp(-spring.damping * rate * ages) * np.sin(
        rate * np.sqrt(1 - spring.damping**2) * ages
    )
    lag = posing.history(tip, len(ages) - 1) @ ringing / ringing.sum() - tip
    lever = tip - posing.position(joint)
    bend = np.cross(lever, lag) / np.maximum(length(lever)[:, None] ** 2, 1e-12)
    _turn(posing, joint, about(unit(bend), spring.most * np.tanh(length(bend) / spring.most)))


def _lift_clear(
    posing: Posing, joint: int, flesh: Float[Array, "frames points 3"], sense: float
) -> None:
    """Pitches `joint` by the least that brings `flesh` above the ground."""
    if flesh[..., 1].min() >= 0:
        return
    pivot = posing.position(joint)
    lowest = ((flesh - pivot[:, None]) @ about(X, sense * LIFT_ANGLES)[:, 1].T).min(axis=1)
    # Where nothing clears, the best angle will have to do.
    enough = np.minimum(-pivot[:, 1], lowest.max(axis=1))
    needed = LIFT_ANGLES[(lowest >= enough[:, None]).argmax(axis=1)]
    _turn(posing, joint, about(X, sense * posing.soften(needed)))


def _turn(posing: Posing, joint: int, rotations: Rotations) -> None:
    posing.orient((joint,), [rotations @ posing.rotation(joint)])
    posing.update()
