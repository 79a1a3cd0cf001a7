"""Bakes the written actions into clips for one body."""

import numpy as np

from inkwalk.motion.anatomy import Anatomy
from inkwalk.motion.arms import Arm
from inkwalk.motion.biped import BIPED_ACTIONS
from inkwalk.motion.extremities import pose_ears, pose_head, pose_tail
from inkwalk.motion.legs import Leg
from inkwalk.motion.notation import Action, Controls
from inkwalk.motion.posing import Posing, Z
from inkwalk.motion.quadruped import QUADRUPED_ACTIONS
from inkwalk.motion.trunk import pose_trunk_and_legs
from inkwalk.rig.clip import Clip, quaternions
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind

ACTIONS = {"quadruped": QUADRUPED_ACTIONS, "biped": BIPED_ACTIONS}

USUAL_LEG = {"quadruped": 0.5, "biped": 0.8}
"""In metres, for the bodies that the actions are timed for: a retriever and an adult."""

QUICKEST = 0.72
"""Of the written time. A true-to-life mouse would be a blur."""

FRAMES_A_SECOND = 30
GAIT_FRAMES = 48
"""In one cycle, so that a foot stays still between frames as well as on them."""


def bake_actions(skeleton: Skeleton, body: BodyKind, mesh: Mesh) -> dict[str, Clip]:
    """Every action for this kind of body. `mesh` shows where its soles, seat and tail end."""
    anatomy = Anatomy(skeleton, body, mesh)
    return {name: bake(action, anatomy) for name, action in ACTIONS[body].items()}


def bake(action: Action, anatomy: Anatomy) -> Clip:
    """One action as a clip."""
    # Like pendulums, bodies take times that go with the square root of their size.
    seconds = action.seconds * max((anatomy.leg_length / USUAL_LEG[anatomy.body]) ** 0.5, QUICKEST)
    steps = GAIT_FRAMES if action.stride else round(action.seconds * FRAMES_A_SECOND)
    controls = Controls(action, np.linspace(0, 1, steps + 1))
    posing = Posing(anatomy, controls, action.loop, steps / seconds)
    _pose(posing, key_frame=round(action.contact * steps))
    if controls.unread:
        raise ValueError(f"A {anatomy.body} has no control {', '.join(sorted(controls.unread))}")
    travel = action.stride * anatomy.leg_length
    return Clip(
        fps=posing.fps,
        rotations_xyzw=quaternions(posing.local),
        root_positions=(posing.root + travel * controls.time[:, None] * Z).astype(np.float32),
        loop=action.loop,
        speed=travel / seconds,
        contact=action.contact * seconds,
    )


def _pose(posing: Posing, key_frame: int) -> None:
    legs = [Leg(posing, limb) for limb in posing.anatomy.legs]
    arms = [Arm(posing, limb) for limb in posing.anatomy.arms]
    pose_trunk_and_legs(posing, legs, arms, key_frame)
    pose_head(posing)
    for arm in arms:
        arm.pose()
    pose_ears(posing)
    pose_tail(posing)
