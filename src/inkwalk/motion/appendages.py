"""Ears and tail: posed, left to trail behind the body, and kept out of the ground."""

from dataclasses import dataclass

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.motion.notation import ease
from inkwalk.motion.posing import Posing
from inkwalk.motion.roles import OUTWARD
from inkwalk.motion.turns import (
    LEVEL,
    Path,
    X,
    Y,
    Z,
    about,
    cross,
    direction,
    length,
    part_way,
    pitch_of,
    rotate,
)
from inkwalk.rig.skeleton import SIDES


@dataclass(frozen=True)
class Spring:
    hertz: float
    damping: float
    most: float
    """The furthest it bends, in radians."""
    droop: float = 0.0
    """How far it goes on hanging as it did when what carries it is tipped."""


TAIL_SPRING = Spring(hertz=4.0, damping=0.5, most=0.9)
HANGING_EAR_SPRING = Spring(hertz=4.0, damping=0.35, most=1.1, droop=0.6)
PRICKED_EAR_SPRING = Spring(hertz=7.0, damping=0.45, most=0.35)
SPRING_MEMORY = 0.6
"""Seconds after which these springs have stopped ringing."""
SETTLING = 0.15
"""Seconds at the end of a clip in which they are stilled, so that it ends on its posture."""

WHIP = 0.07
"""Seconds that a bend takes to travel from root to tip."""

FUR = 0.02
"""In leg lengths: left beneath them, for their fur and for how they swing between frames."""

HIGHEST_TAIL = np.radians(160)
"""From straight down. `tail.lift` takes a tail no nearer to the back than this."""


def pose_ears(posing: Posing) -> None:
    anatomy = posing.anatomy
    for side in SIDES:
        back, out = (posing.controls.angle(f"{side}_ear", verb) for verb in ("back", "out"))
        if not (ear := anatomy.ears.get(side)):
            continue
        tip = anatomy.tip(ear[0])
        hangs = tip[1] < anatomy.rest[ear[0], 1]
        sense = 1 if hangs else -1
        for joint, share in zip(ear, (1, 0.4), strict=False):
            turned = about(X, sense * share * back) @ about(Z, sense * share * OUTWARD[side] * out)
            posing.set_local(joint, turned)
        _trail(posing, ear, tip, HANGING_EAR_SPRING if hangs else PRICKED_EAR_SPRING)
        _in_pairs(posing, ear)
        # Backwards serves a head on its side, where outwards is into the ground.
        _lay_on_ground(posing, ear, rotate(posing.above(ear[0]), OUTWARD[side] * X - 0.6 * Z))


def pose_tail(posing: Posing) -> None:
    anatomy, controls = posing.anatomy, posing.controls
    lift, wag = controls.amount("tail", "lift"), controls.angle("tail", "wag")
    curl = controls.angle("tail", "curl")
    if not (tail := anatomy.tail):
        return
    tip = anatomy.tip(tail[-1])
    bones = np.diff([*anatomy.rest[list(tail)], tip], axis=0)
    pitch = (pitch_of(bones[: (len(tail) + 1) // 2].sum(axis=0)) + np.pi / 2) % (2 * np.pi)
    pitch -= np.pi / 2
    raised = lift * np.where(lift > 0, max(HIGHEST_TAIL - pitch, 0), max(pitch, 0))
    # The root of a tail is its strongest part.
    shares = 0.55 ** (np.arange(len(tail)) * 6 / len(tail))
    shares /= shares.sum()
    for place, (joint, bone) in enumerate(zip(tail, bones, strict=True)):
        swung = posing.delayed(wag, WHIP * place / len(tail)) * (shares[place] + 1 / len(tail)) / 2
        # Sideways is about the axis across the tail, whether that hangs, trails or stands up.
        sideways = about(direction(cross(bone, X)), swung)
        posing.set_local(joint, about(X, raised * shares[place] + curl / len(tail)) @ sideways)
    _trail(posing, tail, tip, TAIL_SPRING)
    _in_pairs(posing, tail[2:])
    behind = rotate(about(Y, controls.angle("body", "yaw")), -Z)
    _lay_on_ground(posing, tail, behind)


def _trail(posing: Posing, chain: tuple[int, ...], tip: Vector, spring: Spring) -> None:
    """Follow-through: bends a chain toward where its tip would be, were that on a spring."""
    anatomy = posing.anatomy
    carrier = int(anatomy.skeleton.parents[chain[0]])
    path = posing.carried(carrier, tip)
    ages = np.arange(round(SPRING_MEMORY * posing.fps), -1, -1) / posing.fps
    rate = 2 * np.pi * spring.hertz
    ringing = np.exp(-spring.damping * rate * ages) * np.sin(
        rate * np.sqrt(1 - spring.damping**2) * ages
    )
    lag = (posing.history(path, len(ages) - 1) @ ringing).T / ringing.sum() - path
    if not posing.loop:
        lag *= ease(np.arange(posing.frames)[::-1] / posing.fps / SETTLING)[:, None]
    lever = posing.carried(chain[-1], tip) - posing.position(chain[0])
    size = np.maximum(length(lever), 1e-6)[:, None]
    fallen = rotate(posing.rotation(carrier), Y) - Y
    bend = cross(lever / size, lag / size + spring.droop * fallen)
    bend = direction(bend) * spring.most * np.tanh(length(bend) / spring.most)[:, None]
    for place, joint in enumerate(chain):
        late = posing.delayed(bend, WHIP * place / len(chain))
        posing.swing(joint, about(direction(late), length(late) * 2 / (len(chain) + 1)))


def _in_pairs(posing: Posing, chain: tuple[int, ...]) -> None:
    """Joints that turn alike share their keys in the file."""
    for first, second in zip(chain[::2], chain[1::2], strict=False):
        both = part_way(posing.local[first], posing.local[second], 0.5)
        posing.set_local(first, both)
        posing.set_local(second, both)


def _lay_on_ground(posing: Posing, chain: tuple[int, ...], away: Path) -> None:
    """Turns each joint up by the least that brings its far end above the ground."""
    anatomy = posing.anatomy
    if not posing.depth(anatomy.riding(chain), FUR).any():
        return
    away = direction(away * LEVEL)
    for joint, following in zip(chain, [*chain[1:], None], strict=True):
        end = anatomy.tip(joint) if following is None else anatomy.rest[following]
        bone = end - anatomy.rest[joint]
        flesh = anatomy.flesh.outline(anatomy.riding([joint]))
        # Turning a joint cannot raise the flesh right beside it.
        far = flesh[(flesh - anatomy.rest[joint]) @ bone >= bone @ bone / 2]
        if following is not None:
            room = anatomy.thickness[following] * np.vstack([np.eye(3), -np.eye(3)])
            far = np.vstack([far, end + room])
        onward = direction(away + direction(rotate(posing.rotation(joint), bone)) * LEVEL * 0.95)
        # A way that changed much from frame to frame would pass through the ground in between.
        onward = direction(posing.history(onward, 2, 2).sum(axis=-1).T)
        if (
            lift := posing.lift_for(joint, np.vstack([far, end]), onward, FUR * anatomy.leg_length)
        ) is not None:
            posing.swing(joint, about(cross(onward, Y), lift))
    # Thick flesh beside a joint is raised by the root.
    tip = anatomy.tip(chain[-1])
    for _ in range(2):
        if (depth := posing.depth(anatomy.riding(chain), FUR)).any():
            lever = posing.carried(chain[-1], tip) - posing.position(chain[0])
            angles = np.minimum(
                posing.soften(depth) * 2 / length(tip - anatomy.rest[chain[0]]), 0.5
            )
            posing.swing(
                chain[0], about(cross(direction(away / 4 + direction(lever) * LEVEL), Y), angles)
            )
