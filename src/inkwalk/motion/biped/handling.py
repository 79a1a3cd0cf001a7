"""Taking, carrying, throwing and moving things. The right hand holds a toy."""

from inkwalk.motion.biped.gaits import WALKING
from inkwalk.motion.biped.greetings import stepping_up
from inkwalk.motion.notation import REST, Action, Hold, Keys, Step, Wave, held, in_turn, of

_HOLDING = of("right_arm", {"swing": 14, "elbow": 72, "twist": -12, "palm": 60})

_STOOPED = {
    "hips.y": -0.42,
    "body.z": -0.16,
    "hips.pitch": 42,
    "spine.pitch": 30,
    "foot.splay": 8,
    "head.pitch": 45,
}
_REACHING = {"right_arm.reach": 1, "right_arm.swing": 60, "spine.yaw": 16}
_LEANING_ON_KNEE = {"left_arm.knee": 1, "left_arm.twist": -30}
_LETTING_GO = {
    **of("right_arm", {"swing": 58, "elbow": 10, "palm": -80}),
    "spine.pitch": 14,
    "head.pitch": 28,
}

_WATCHING = {**of("arm", {"swing": 30, "elbow": 70}), "hips.y": -0.08, "head.pitch": -18}
_HANDS_OUT = of("arm", {"to": 1, "in": 0.8, "up": 0.3, "ahead": 0.8, "swing": 60, "wrist": -15})
_GATHERED_IN = {
    **of("arm", {"to": 1, "in": 0.85, "up": -0.3, "ahead": 0.45, "twist": -30}),
    **{"hips.y": -0.1, "body.z": -0.06, "spine.pitch": 12, "head.pitch": 18},
}

_WOUND_UP = {
    **of("right_arm", {"spread": 78, "swing": -30, "twist": 115, "elbow": 75}),
    **{"left_arm.swing": 70, "left_arm.spread": 25, "spine.yaw": -36, "hips.yaw": -18},
    **{"spine.pitch": -10, "body.z": -0.14, "hips.y": -0.04},
}
_RELEASED = {
    **of("right_arm", {"spread": 22, "swing": 125, "elbow": 15}),
    **{"left_arm.swing": -10, "left_arm.elbow": 50, "spine.yaw": 14, "spine.pitch": 10},
}
_FOLLOWED_THROUGH = {
    **of("right_arm", {"spread": -22, "swing": 62, "elbow": 10}),
    **{"left_arm.swing": -35, "spine.yaw": 28, "hips.yaw": 10, "spine.pitch": 26},
    **{"body.z": 0.08, "hips.y": -0.06, "right_foot.pitch": 35},
}

_CUPPED = of("arm", {"to": 1, "in": 0.75, "up": -0.45, "ahead": 0.42, "palm": 70})
_OFFERED = {**_CUPPED, "arm.up": -0.18, "arm.ahead": 0.92, "spine.pitch": 14, "head.pitch": 8}

_ON_THE_HANDLE = {
    **of("right_arm", {"to": 1, "in": 0.7, "up": -0.42, "ahead": 0.86, "swing": 30}),
    **{"spine.pitch": 10, "spine.yaw": 14, "head.pitch": 14},
}
_HANDLE_TURNED = {**_ON_THE_HANDLE, "right_arm.palm": 70}
_PULLED_OPEN = {
    **of("right_arm", {"to": 1, "in": -2.2, "up": -0.45, "ahead": 0.35, "palm": 40, "twist": 30}),
    **{"spine.yaw": -26, "body.z": -0.14, "head.yaw": 8, "head.roll": -8},
}

_BRACED = {
    **of(
        "arm", {"to": 1, "in": -0.1, "up": 0.2, "ahead": 0.5, "swing": 60, "palm": -80, "cock": 65}
    ),
    **{"hips.pitch": 22, "spine.pitch": 6, "hips.y": -0.12, "head.pitch": 8},
}
_HEAVING = {
    **_BRACED,
    "arm.ahead": 0.78,
    "arm.up": 0.5,
    "hips.pitch": 32,
    "body.z": 0.14,
    "right_foot.pitch": 38,
}

_SCOOPING = of("arm", {"reach": 0.85, "swing": 60})
_AT_THE_MOUTH = of("right_arm", {"mouth": 1, "swing": 45, "elbow": 110, "twist": -35})
_PLATE = of("left_arm", {"swing": 14, "elbow": 72, "twist": -35, "palm": 80})

ACTIONS = {
    "pick_up": Action(
        seconds=2.2,
        contact=0.44,
        grips=True,
        layers=[
            Step("left_foot", 0.02, 0.2, {"z": 0.22}, {"y": 0.05, "pitch": -8}),
            Step("left_foot", 0.74, 0.94, {"z": -0.22}, {"y": 0.05, "pitch": 12}),
            held({**_STOOPED, **_LEANING_ON_KNEE}, 0.04, 0.39, 0.48, 0.8),
            Keys({0.1: REST, 0.4: _REACHING, 0.48: _REACHING, 0.84: _HOLDING}),
            Keys({0.6: REST, 0.8: {"head.pitch": 14, "head.yaw": -10}, 1.0: REST}),
        ],
    ),
    "carry": Action(1.0, [*WALKING, Hold(_HOLDING)], contact=0.02, loop=True, grips=True),
    "drop": Action(
        seconds=1.4,
        contact=0.45,
        grips=True,
        layers=[
            Keys({0.0: _HOLDING, 0.38: _LETTING_GO, 0.58: _LETTING_GO, 1.0: REST}),
            Keys({0.38: REST, 0.5: {"right_arm.cock": 35}, 0.8: REST}),
            held({"body.z": -0.04, "hips.y": -0.03}, 0.0, 0.38, 0.58, 1.0),
        ],
    ),
    "catch": Action(
        seconds=1.6,
        contact=0.42,
        grips=True,
        layers=[
            Keys({0.0: REST, 0.2: _WATCHING, 0.42: _HANDS_OUT, 0.64: _GATHERED_IN, 1.0: _HOLDING}),
            Keys(
                {0.2: REST, 0.42: {"foot.pitch": 22, "hips.y": 0.05, "head.pitch": -18}, 0.6: REST}
            ),
        ],
    ),
    "throw": Action(
        seconds=1.7,
        contact=0.5,
        grips=True,
        layers=[
            *stepping_up("left_foot", 0.2, 0.98, by=0.36),
            Keys(
                {
                    0.0: _HOLDING,
                    0.36: _WOUND_UP,
                    0.51: _RELEASED,
                    0.66: _FOLLOWED_THROUGH,
                    1.0: REST,
                }
            ),
        ],
    ),
    "give": Action(
        seconds=2.2,
        contact=0.55,
        grips=True,
        layers=[
            *stepping_up("left_foot", 0.18, 0.98),
            Keys({0.0: REST, 0.22: _CUPPED, 0.5: _OFFERED, 0.7: _OFFERED, 1.0: REST}),
        ],
    ),
    "open": Action(
        seconds=2.4,
        contact=0.42,
        layers=[
            *stepping_up("left_foot", 0.02, 0.98, by=0.18),
            Keys(
                {0.02: REST, 0.28: _ON_THE_HANDLE, 0.42: _HANDLE_TURNED, 0.68: _PULLED_OPEN}
                | {0.76: _PULLED_OPEN, 1.0: REST}
            ),
        ],
    ),
    "push": Action(
        seconds=2.6,
        contact=0.58,
        layers=[
            *stepping_up("left_foot", 0.02, 0.98, by=0.3),
            Step("right_foot", 0.18, 0.32, {"z": -0.24}, {"y": 0.04}),
            Step("right_foot", 0.7, 0.8, {"z": 0.24}, {"y": 0.04}),
            Keys({0.02: REST, 0.32: _BRACED, 0.56: _HEAVING, 0.66: _HEAVING, 0.96: REST}),
        ],
    ),
    "dig": Action(
        seconds=2.8,
        contact=0.5,
        layers=[
            held(
                {**_STOOPED, "hips.y": -0.55, "foot.splay": 30, **_SCOOPING}, 0.0, 0.22, 0.78, 1.0
            ),
            Wave(in_turn("arm", {"reach": 0.15, "wrist": -25}), 6, 0.5, during=(0.16, 0.84)),
            Wave({"spine.yaw": -12}, 6, 0.5, during=(0.16, 0.84)),
        ],
    ),
    "eat": Action(
        seconds=2.8,
        contact=0.32,
        layers=[
            held(_PLATE, 0.0, 0.16, 0.84, 1.0),
            Keys(
                {0.0: REST, 0.15: _HOLDING, 0.3: _AT_THE_MOUTH, 0.38: _AT_THE_MOUTH, 0.53: _HOLDING}
                | {0.68: _AT_THE_MOUTH, 0.76: _AT_THE_MOUTH, 1.0: REST}
            ),
            held({"head.pitch": 10, "spine.pitch": 6, "jaw.pitch": 7}, 0.05, 0.25, 0.8, 1.0),
            Wave({"jaw.pitch": 7, "head.pitch": -2}, cycles=8, during=(0.2, 0.95)),
        ],
    ),
}
