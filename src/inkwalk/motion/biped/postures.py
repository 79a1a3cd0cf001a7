"""Sitting, kneeling and lying on the ground, and getting up again."""

from inkwalk.motion.notation import (
    REST,
    Action,
    Hold,
    Keys,
    Layer,
    Step,
    Wave,
    Within,
    change,
    held,
    of,
)

# The legs end stretched out and together, which suits a skirt as well as trousers.
_FOLDED = {"hips.pitch": 22, "spine.pitch": 30}
_ROCKED_BACK = {"hips.pitch": -24, "spine.pitch": 18}
_UPRIGHT = {"hips.pitch": -16, "spine.pitch": 28}
_BALANCING = {"arm.swing": 95, "arm.elbow": 15}
_HANDS_ON_KNEES = {"arm.swing": 25, "arm.knee": 0.85, "arm.twist": -30, "arm.wrist": 15}
_SITTING_DOWN: list[Layer] = [
    Step("left_foot", 0.0, 0.16, {"z": 0.2}, {"y": 0.05}),
    Keys({0.07: REST, 0.42: _FOLDED, 0.7: _ROCKED_BACK, 1.0: _UPRIGHT}),
    Keys({0.07: REST, 0.64: {"hips.y": -1, "body.z": -0.4}}),
    Step("right_foot", 0.58, 0.84, {"z": 0.5, "pitch": -42}, {"y": 0.06}),
    Step("left_foot", 0.72, 0.94, {"z": 0.27, "pitch": -36}, {"y": 0.04}),
    Keys({0.08: REST, 0.42: _BALANCING, 0.54: _BALANCING, 0.96: _HANDS_ON_KNEES}),
    Keys({0.0: REST, 0.4: {"head.pitch": 24}, 0.95: {"head.pitch": -4}}),
]

_FLAT = {"body.pitch": -88, "arm.spread": 10, "arm.swing": 4, "head.pitch": 6}
_LYING_BACK: list[Layer] = [
    Keys({0.0: REST, 0.9: change({**_UPRIGHT, **_HANDS_ON_KNEES}, _FLAT)}),
    Keys({0.0: REST, 0.45: {"spine.pitch": 18, "head.pitch": 25}, 1.0: REST}),
]
_LYING_DOWN = [Within(0.0, 0.62, _SITTING_DOWN), Within(0.56, 1.0, _LYING_BACK)]

_ON_ONE_KNEE = {"hips.y": -0.62, "body.z": -0.08, "spine.pitch": 8, "head.pitch": 10}
_HAND_ON_KNEE = of("left_arm", {"knee": 1, "swing": 25, "twist": -40, "wrist": 20})
_KNEELING: list[Layer] = [
    Step("left_foot", 0.0, 0.26, {"z": 0.36}, {"y": 0.06, "pitch": -10}),
    Step("right_foot", 0.24, 0.52, {"z": -0.6, "pitch": 62}, {"y": 0.06}),
    Keys({0.1: REST, 0.92: _ON_ONE_KNEE}),
    Keys({0.2: REST, 0.6: {"hips.pitch": 14, "head.pitch": 12}, 1.0: REST}),
    Keys({0.3: REST, 0.9: _HAND_ON_KNEE}),
]

_HANDS_ON_CHEST = of("arm", {"to": 1, "in": 0.7, "up": -0.5, "ahead": 0.36, "twist": -70})
_ARMS_BENT = {"arm.elbow": 125, "arm.spread": 25, "arm.swing": 20, "spine.pitch": 10}
_REACHING_UP = {
    **of("arm", {"spread": 138, "swing": -8, "twist": 80, "wrist": 30, "shrug": 0.06}),
    "spine.pitch": -18,
    "head.pitch": -24,
    "jaw.pitch": 22,
    "foot.pitch": 24,
    "hips.y": 0.06,
}

ACTIONS = {
    "sit": Action(2.0, _SITTING_DOWN, contact=1.0, ends="sit"),
    "rise_from_sit": Action(1.4, [Within(1, 0, _SITTING_DOWN)], contact=0.5, starts="sit"),
    "kneel": Action(1.6, _KNEELING, contact=1.0, ends="kneel"),
    "rise_from_kneel": Action(1.1, [Within(1, 0, _KNEELING)], contact=0.5, starts="kneel"),
    "lie_down": Action(3.0, _LYING_DOWN, contact=1.0, ends="lie"),
    "rise_from_lie": Action(2.0, [Within(1, 0, _LYING_DOWN)], contact=0.5, starts="lie"),
    "sleep": Action(
        seconds=4.0,
        loop=True,
        starts="lie",
        ends="lie",
        layers=[
            # Long after it began: the pose in which lying down ends.
            Within(-2, -1, _LYING_DOWN),
            Hold({**_HANDS_ON_CHEST, "head.yaw": 32, "jaw.pitch": 5}),
            Wave({"spine.pitch": 2, "arm.ahead": 0.02, "jaw.pitch": 4}),
        ],
    ),
    "stretch": Action(
        seconds=3.2,
        contact=0.42,
        layers=[
            Keys({0.0: REST, 0.16: _ARMS_BENT, 0.38: _REACHING_UP, 0.74: _REACHING_UP, 1.0: REST}),
            held({"spine.roll": 18, "head.roll": 18, "body.x": 0.04}, 0.42, 0.52, 0.53, 0.62),
            held({"spine.roll": -18, "head.roll": -18, "body.x": -0.04}, 0.56, 0.67, 0.69, 0.82),
        ],
    ),
}
