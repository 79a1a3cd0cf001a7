"""Bakes one written action into a clip for one body."""

from dataclasses import replace

import numpy as np

from inkwalk.motion.anatomy import BALL_RADIUS, BITE, Anatomy
from inkwalk.motion.appendages import pose_ears, pose_tail
from inkwalk.motion.arms import Arm
from inkwalk.motion.controls import Controls
from inkwalk.motion.feet import spans
from inkwalk.motion.head import pose_head
from inkwalk.motion.legs import Leg
from inkwalk.motion.notation import REST, Action, Hold, Pose, Recorded
from inkwalk.motion.posing import Posing
from inkwalk.motion.quadruped.fetching import BITING
from inkwalk.motion.trunk import Trunk
from inkwalk.motion.turns import X, Y, Z, about, rotate
from inkwalk.rig.clip import Clip, quaternions

USUAL_LEG = {"quadruped": 0.5, "biped": 0.8}
"""In metres, for the bodies that the actions are timed for: a retriever and an adult."""

QUICKEST = 0.72
"""Of the written time. A true-to-life mouse would be a blur."""

FRAMES_A_SECOND = 30
GAIT_FRAMES = 40
"""In one cycle, so that a foot stays still between frames as well as on them."""

RISES = 3
"""Lifting the trunk unfolds the legs, which may leave them in the ground still."""

BITE_PITCHES = np.arange(62, 106, 4)
"""In degrees below level: how a muzzle may point as it takes a toy."""


def bake(action: Action, anatomy: Anatomy, stoop: Pose = REST) -> Clip:
    """`stoop` is the pose that `body.stoop` stands for; see `stoop_of`."""
    seconds, gait = action.seconds * pace(anatomy), action.gait
    steps = max(round(action.seconds * FRAMES_A_SECOND), GAIT_FRAMES if gait else 1)
    if isinstance(gait, Recorded):
        steps = len(next(iter(gait.tracks.values()))) - 1
    controls = Controls(action, np.linspace(0, 1, steps + 1))
    if (stooped := controls.amount("body", "stoop")).any():
        controls.add(stoop, stooped)
    posing = Posing(anatomy, controls, action.loop, steps / seconds)
    legs = _pose_body(posing)
    pose_ears(posing)
    pose_tail(posing)
    if controls.unread:
        raise ValueError(f"A {anatomy.body} has no control {', '.join(sorted(controls.unread))}")

    travel, turn = (gait.stride * anatomy.leg_length, np.radians(gait.turn)) if gait else (0.0, 0.0)
    turned = about(Y, turn * controls.time)
    posing.set_local(0, turned @ posing.local[0])
    root = rotate(turned, posing.root) + np.outer(travel * controls.time, Z)
    if action.travels:
        travel = root[-1, 2] - root[0, 2]
    clip = Clip(
        fps=posing.fps,
        rotations_xyzw=quaternions(posing.local.swapaxes(0, 1)),
        root_positions=root.astype(np.float32),
        loop=action.loop,
        speed=float(travel / seconds),
        contact=round(action.contact * steps) / posing.fps,
        turn=float(turn / seconds),
        starts=action.starts,
        ends=action.ends,
        planted={
            anatomy.skeleton.names[leg.limb.joints[-1]]: [
                (first, last) for first, last in (spans(leg.foot.planted) / posing.fps).tolist()
            ]
            for leg in legs
        },
        grip=anatomy.grip if action.grips else None,
    )
    if posing.shifts:
        shifts = np.zeros((posing.frames, *anatomy.rest.shape), np.float32)
        for joint, shift in posing.shifts.items():
            shifts[:, joint] = shift
        clip = replace(clip, shifts=shifts)
    return clip


def pace(anatomy: Anatomy) -> float:
    """Like pendulums, bodies take times that go with the square root of their size."""
    return max(float(np.sqrt(anatomy.leg_length / USUAL_LEG[anatomy.body])), QUICKEST)


def stoop_of(anatomy: Anatomy) -> Pose:
    """The least lowering of an animal's neck, then its chest, that brings its mouth to a ball."""
    if anatomy.arms:
        return REST
    effort = np.linspace(0, 1, 81)
    tracks = {
        "neck.pitch": np.interp(effort, [0, 0.45, 1], [-25, 50, 62]),
        "chest.y": np.interp(effort, [0, 0.45, 0.9], [-0.04, -0.16, -0.95]),
        "hips.y": np.interp(effort, [0, 0.6, 1], [0, -0.06, -0.5]),
        "head.pitch": np.full(len(effort), _bite_pitch(anatomy)),
    }
    tried = Action(1.0, [Recorded(tracks), Hold(BITING)])
    posing = Posing(anatomy, Controls(tried, effort), loop=False, fps=1.0)
    posing.softening = 0
    _pose_body(posing)
    heights = np.minimum.accumulate(
        posing.carried(anatomy.joint["head"], np.array(anatomy.grip.position))[:, 1]
    )
    # A mouth that cannot get there stops where more effort gains next to nothing.
    goal = max(BALL_RADIUS, heights[-1] + 0.002 * anatomy.leg_length)
    enough = np.interp(-goal, -heights, effort)
    return {control: float(np.interp(enough, effort, track)) for control, track in tracks.items()}


def _bite_pitch(anatomy: Anatomy) -> float:
    """The least tilt of the head at which neither nose nor chin meets the ground first."""
    grip, head = np.array(anatomy.grip.position), anatomy.riding([anatomy.joint["head"]])
    jaw = anatomy.flesh.outline([joint for joint in anatomy.skull if joint not in head])
    around = np.vstack([anatomy.flesh.outline(head), anatomy.opened(jaw, BITE)]) - grip
    _, up, ahead = grip - anatomy.rest[anatomy.joint["head"]]
    pitches = BITE_PITCHES + np.degrees(np.arctan2(up, ahead))
    below = -(about(X, np.radians(pitches))[:, 1] @ around.T).min(axis=1)
    return float(pitches[(below <= max(0.8 * BALL_RADIUS, below.min())).argmax()])


def _pose_body(posing: Posing) -> list[Leg]:
    arms = [Arm(posing, limb) for limb in posing.anatomy.arms]
    trunk = Trunk(posing)
    legs = [Leg(posing, limb) for limb in posing.anatomy.legs]
    trunk.sink(legs, arms)
    # Sinking tilts the trunk, which moves the tops of the legs a little.
    trunk.sink(legs, arms=())
    for attempt in range(RISES + 1):
        for leg in legs:
            leg.pose()
        pose_head(posing)
        if attempt == RISES or not trunk.rise_clear(legs):
            break
    for leg in legs:
        leg.make_up()
    for arm in arms:
        arm.pose()
    return legs
