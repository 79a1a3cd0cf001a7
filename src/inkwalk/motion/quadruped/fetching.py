"""Toys: taken, carried, let go and caught."""

from inkwalk.motion.anatomy import BITE
from inkwalk.motion.notation import REST, Action, Hold, Keys, Pose, Wave, held
from inkwalk.motion.quadruped.acrobatics import JUMPING
from inkwalk.motion.quadruped.gaits import WALKING

BITING: Pose = {"jaw.pitch": BITE}
"""The mouth around a toy."""

_GAPING = {"jaw.pitch": 38}
_WATCHING = {"hips.y": -0.28, "body.z": -0.12, "head.pitch": -28, "ear.back": -10}
_SNAPPING = {"head.pitch": -48, "neck.pitch": 10, "spine.pitch": -14}
_PROUD = {"head.pitch": -10, "tail.lift": 0.6}

ACTIONS = {
    "pick_up": Action(
        seconds=1.4,
        contact=0.5,
        grips=True,
        layers=[
            Keys({0.0: REST, 0.12: {"head.pitch": 14, "neck.pitch": -5}, 0.3: REST}),
            held({"body.stoop": 1}, 0.04, 0.42, 0.58, 0.94),
            Keys({0.14: REST, 0.34: _GAPING, 0.48: BITING}),
            held({"tail.lift": 0.6}, 0.0, 0.3, 0.7, 1.0),
            Wave({"tail.wag": 35}, cycles=3, during=(0.05, 0.95)),
        ],
    ),
    "carry": Action(
        seconds=0.7,
        loop=True,
        contact=0.08,
        grips=True,
        layers=[*WALKING, Hold({**BITING, **_PROUD, "neck.pitch": -4, "ear.back": 10})],
    ),
    "drop": Action(
        seconds=1.4,
        contact=0.42,
        grips=True,
        layers=[
            held({"body.stoop": 0.6}, 0.0, 0.36, 0.46, 0.76),
            Keys({0.3: BITING, 0.44: _GAPING, 0.7: {"jaw.pitch": 12}, 1.0: REST}),
            Keys({0.5: REST, 0.78: {**_PROUD, "body.z": -0.08, "head.roll": 10}, 1.0: REST}),
            Wave({"tail.wag": 55}, cycles=4, during=(0.3, 0.98)),
        ],
    ),
    "catch": Action(
        seconds=1.4,
        contact=0.48,
        grips=True,
        layers=[
            *JUMPING,
            Keys({0.2: REST, 0.46: {"body.upright": 0.5}, 0.64: REST}),
            Keys({0.0: REST, 0.2: _WATCHING, 0.46: _SNAPPING, 0.76: {"neck.pitch": 18}, 1.0: REST}),
            Keys({0.16: REST, 0.4: _GAPING, 0.5: BITING}),
        ],
    ),
}
