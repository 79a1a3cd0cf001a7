"""Leaving the ground, and dancing."""

from inkwalk.motion.notation import (
    REST,
    Action,
    Flight,
    Glide,
    Hold,
    Keys,
    Layer,
    Step,
    Wave,
    held,
    in_turn,
    of,
    paces,
)

_CROUCHED = {"hips.y": -0.12, "body.z": -0.1, "hips.pitch": 24, "spine.pitch": 14, "head.pitch": 10}
_LANDED = {"hips.y": -0.06, "body.z": -0.08, "hips.pitch": 18, "spine.pitch": 12, "head.pitch": 12}
_EXTENDED = {"spine.pitch": -6, "head.pitch": -12}
_ARMS_BACK = {"arm.swing": -50}
_ARMS_THROWN_UP = {"arm.swing": 145, "arm.spread": 48, "arm.elbow": 10}
_ARMS_STEADYING = {"arm.swing": 35, "arm.spread": 18, "arm.elbow": 25}

_SPLIT = {
    **of("left_foot", {"free": 1, "swing": 62, "tuck": 0.08, "pitch": 25}),
    **of("right_foot", {"free": 1, "swing": -42, "tuck": 0.1, "pitch": 35}),
}
_TUCKED = {**of("foot", {"free": 1, "swing": 45, "tuck": 0.55, "pitch": 25}), "spine.pitch": 30}
_ARMS_OUT = {"arm.spread": 68, "arm.elbow": 8, "head.pitch": -8}

_WOUND_UP = {"arm.swing": 20, "arm.elbow": 105, "spine.pitch": 14, "head.pitch": 10}
_HOORAY = {
    "arm.spread": 122,
    "arm.swing": -14,
    "arm.twist": 80,
    "arm.elbow": 6,
    "spine.pitch": -9,
    "head.pitch": -14,
    "jaw.pitch": 14,
}
_HOP = {"y": 0.22, "z": -0.08, "pitch": 30}

_UP = {
    "right_arm.spread": 125,
    "right_arm.swing": -15,
    "body.x": 0.08,
    "hips.roll": 7,
    "head.pitch": -14,
    "head.yaw": -22,
}
_DOWN = {
    "right_arm.spread": -35,
    "right_arm.swing": 38,
    "body.x": -0.07,
    "hips.roll": -6,
    "head.pitch": 14,
    "spine.yaw": 18,
}
_HAND_ON_HIP = of("left_arm", {"spread": 34, "swing": -12, "twist": -85, "elbow": 72})

_ASTRIDE = {"hips.y": -0.13, "foot.splay": 26, "spine.pitch": 4, "arm.twist": -35, "arm.spread": 20}
_REINS = of("arm", {"to": 1, "in": 1.15, "up": -0.2, "ahead": 0.76, "wrist": -30})
_CROSSED = {**_REINS, "right_arm.up": 0.09}
_LASSO = {
    **_REINS,
    **of("right_arm", {"in": -2.0, "up": 0.88, "ahead": -0.6, "spread": 70, "twist": 110}),
}
# Right, left, right, right; left, right, left, left.
_HOOFBEATS = ("right", "left", "right", "right", "left", "right", "left", "left")
_BEAT = 0.09


def _feet_apart(by: float, start: float, end: float) -> list[Layer]:
    return [
        Step(f"{side}_foot", at, at + 0.06, {"x": sense * by}, {"y": 0.05})
        for sense, first in ((1, start), (-1, end - 0.12))
        for side, at in (("left", first), ("right", first + 0.06))
    ]


ACTIONS = {
    "jump": Action(
        seconds=1.5,
        contact=0.48,
        layers=[
            Flight({"hips.y": 0.48}, take_off=0.33, landing=0.67, give=0.33),
            Keys({0.0: REST, 0.2: _CROUCHED, 0.4: _EXTENDED, 0.76: _LANDED, 1.0: REST}),
            Step("foot", 0.34, 0.66, REST, {"y": 0.62, "z": -0.12, "x": 0.04, "splay": 12}),
            Keys({0.24: REST, 0.37: {"foot.pitch": 42}, 0.6: {"foot.pitch": 30}, 0.73: REST}),
            Keys(
                {0.0: REST, 0.19: _ARMS_BACK, 0.42: _ARMS_THROWN_UP, 0.76: _ARMS_STEADYING, 1: REST}
            ),
        ],
    ),
    "leap": Action(
        seconds=1.5,
        contact=0.5,
        travels=True,
        layers=[
            Hold({"foot.under": 1}),
            Glide({"body.z": 1.9}, 0.24, 0.76, ramp=0.25),
            Flight({"hips.y": 0.34}, take_off=0.33, landing=0.68, give=0.3),
            Keys({0.0: REST, 0.2: _CROUCHED, 0.44: _EXTENDED, 0.78: _LANDED, 1.0: REST}),
            held(_SPLIT, 0.32, 0.46, 0.52, 0.69),
            Keys(
                {
                    0.0: REST,
                    0.19: _ARMS_BACK,
                    0.48: in_turn("arm", {"swing": -75}),
                    0.78: _ARMS_STEADYING,
                    1.0: REST,
                }
            ),
        ],
    ),
    "backflip": Action(
        seconds=1.9,
        contact=0.52,
        layers=[
            Flight({"hips.y": 0.85}, take_off=0.3, landing=0.74, give=0.24),
            Glide({"body.pitch": -360}, 0.28, 0.75, ramp=0.2),
            Keys({0.0: REST, 0.18: _CROUCHED, 0.34: _EXTENDED, 0.82: _LANDED, 1.0: REST}),
            held(_TUCKED, 0.29, 0.45, 0.58, 0.75),
            Keys(
                {
                    0.0: REST,
                    0.17: _ARMS_BACK,
                    0.33: _ARMS_THROWN_UP,
                    0.5: {"arm.swing": 50, "arm.elbow": 50},
                }
                | {0.82: _ARMS_STEADYING, 1.0: REST}
            ),
        ],
    ),
    "spin": Action(
        seconds=1.9,
        contact=0.4,
        layers=[
            Hold({"foot.under": 1}),
            Glide({"body.yaw": 360}, 0.17, 0.87, ramp=0.25),
            Keys(
                {
                    0.0: REST,
                    0.13: {"spine.yaw": -25, "hips.y": -0.05},
                    0.34: {"spine.yaw": 12, "head.yaw": 30},
                    0.9: REST,
                }
            ),
            held(_ARMS_OUT, 0.08, 0.32, 0.7, 0.98),
            *paces("left_foot", 0.14, 0.86, 4, {"y": 0.07, "pitch": 25}),
            *paces("right_foot", 0.23, 0.95, 4, {"y": 0.07, "pitch": 25}),
        ],
    ),
    "cheer": Action(
        seconds=2.2,
        contact=0.36,
        layers=[
            Keys({0.0: REST, 0.15: _WOUND_UP, 0.33: _HOORAY, 0.76: _HOORAY, 1.0: REST}),
            Wave({"arm.elbow": -20, "arm.spread": 12}, cycles=3.7, peak=0.36, during=(0.26, 0.82)),
            Wave({"spine.roll": 7, "head.roll": 7}, cycles=1.85, peak=0.36, during=(0.22, 0.85)),
            Flight({"hips.y": 0.2}, take_off=0.28, landing=0.43, give=0.2),
            Step("foot", 0.28, 0.43, REST, _HOP),
            Flight({"hips.y": 0.2}, take_off=0.55, landing=0.7, give=0.2),
            Step("foot", 0.55, 0.7, REST, _HOP),
        ],
    ),
    # Disco: one hand on a hip, the other pointing up and across.
    "dance": Action(
        seconds=3.8,
        contact=0.26,
        layers=[
            *_feet_apart(0.12, 0.01, 0.99),
            held({**_HAND_ON_HIP, "hips.y": -0.06, "foot.splay": 10}, 0.0, 0.14, 0.86, 1.0),
            Keys(
                {0.04: REST, 0.14: _DOWN, 0.26: _UP, 0.38: _DOWN, 0.5: _UP, 0.62: _DOWN, 0.74: _UP}
                | {0.8: _UP, 0.96: REST}
            ),
            Wave(
                {"hips.rise": 0.035, "spine.pitch": -3},
                cycles=1 / 0.12,
                peak=0.26,
                during=(0.08, 0.86),
            ),
            Wave({"right_foot.pitch": 14}, cycles=1 / 0.24, peak=0.26, during=(0.14, 0.84)),
        ],
    ),
    # The horse-riding dance: wrists crossed on the reins, then one hand swings the lasso.
    "gangnam": Action(
        seconds=4.4,
        contact=0.3,
        layers=[
            *_feet_apart(0.16, 0.01, 0.99),
            held(_ASTRIDE, 0.0, 0.13, 0.87, 1.0),
            Keys(
                {0.0: REST, 0.13: _CROSSED, 0.47: _CROSSED, 0.55: _LASSO, 0.85: _LASSO, 1.0: REST}
            ),
            *(
                Step(
                    f"{side}_foot",
                    start,
                    start + 0.8 * _BEAT,
                    REST,
                    {"y": 0.2, "x": 0.04, "pitch": 15},
                )
                for beat, side in enumerate(_HOOFBEATS)
                for start in [0.14 + beat * _BEAT]
            ),
            Wave({"hips.rise": 0.045, "head.pitch": -5}, 1 / _BEAT, 0.176, during=(0.06, 0.92)),
            Wave({"arm.up": 0.07, "arm.wrist": 20}, 1 / _BEAT, 0.19, during=(0.06, 0.92)),
            Wave({"right_arm.ahead": 0.2}, 1 / _BEAT, 0.19, during=(0.48, 0.9)),
            Wave({"right_arm.in": 0.5}, 1 / _BEAT, 0.21, during=(0.48, 0.9)),
        ],
    ),
}
