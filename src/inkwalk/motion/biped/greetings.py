"""What one person does on meeting another."""

from inkwalk.motion.notation import REST, Action, Keys, Layer, Step, Wave, held, of


def stepping_up(foot: str, start: float, end: float, by: float = 0.24) -> list[Layer]:
    """One foot goes forward and takes half the weight, and later comes back."""
    return [
        Step(foot, start, start + 0.2, {"z": by}, {"y": 0.05, "pitch": -8}),
        held({"body.z": by / 2}, start, start + 0.28, end - 0.28, end),
        Step(foot, end - 0.2, end, {"z": -by}, {"y": 0.05, "pitch": 12}),
    ]


_HAND_UP = of("right_arm", {"spread": 84, "swing": 12, "twist": 82, "elbow": 62, "palm": -80})
_FRIENDLY = {"head.roll": -7, "body.x": 0.03, "spine.roll": -5}
_HAND_OUT = of("right_arm", {"to": 1, "in": 0.6, "up": -0.5, "ahead": 0.7, "swing": 30})
_COCKED = of("right_arm", {"swing": 105, "spread": 22, "elbow": 100, "palm": -80})
_SLAP = of("right_arm", {"swing": 116, "spread": 24, "elbow": 26, "palm": -80})
_OPEN_ARMS = of("arm", {"to": 1, "in": -4.0, "up": -0.08, "ahead": 0.5, "spread": 50, "swing": 30})
_EMBRACE = {
    **of("arm", {"to": 1, "in": 0.8, "up": -0.1, "ahead": 0.62, "spread": 65, "twist": -85}),
    **{"arm.wrist": 45, "right_arm.up": -0.16, "spine.pitch": 12, "head.roll": 16, "head.yaw": 18},
}
_BOWED = {
    "hips.pitch": 38,
    "spine.pitch": 22,
    "head.pitch": 62,
    "body.z": -0.12,
    **of("right_arm", {"swing": 22, "twist": -80, "elbow": 85}),
    **of("left_arm", {"swing": -35, "spread": 25}),
}

ACTIONS = {
    "wave": Action(
        seconds=2.0,
        contact=0.5,
        layers=[
            held(_HAND_UP, 0.0, 0.24, 0.76, 1.0),
            held(_FRIENDLY, 0.0, 0.3, 0.7, 1.0),
            Wave({"right_arm.elbow": -26, "right_arm.spread": 6}, 4.5, 0.5, during=(0.18, 0.84)),
            Wave({"right_arm.cock": 16}, 4.5, 0.54, during=(0.18, 0.84)),
        ],
    ),
    "shake_hands": Action(
        seconds=2.2,
        contact=0.45,
        layers=[
            *stepping_up("right_foot", 0.02, 0.98),
            held({**_HAND_OUT, "spine.pitch": 10, "spine.yaw": 14}, 0.05, 0.3, 0.72, 0.96),
            Wave({"right_arm.up": 0.1, "head.pitch": -3}, cycles=6, during=(0.28, 0.76)),
        ],
    ),
    "high_five": Action(
        seconds=1.6,
        contact=0.48,
        layers=[
            *stepping_up("left_foot", 0.14, 0.98),
            Keys({0.0: REST, 0.32: _COCKED, 0.46: _SLAP, 0.58: _SLAP, 0.98: REST}),
            Keys(
                {0.0: REST, 0.3: {"spine.yaw": -16, "hips.y": -0.05}}
                | {0.48: {"spine.yaw": 14, "head.pitch": -14, "right_foot.pitch": 25}, 0.9: REST}
            ),
        ],
    ),
    "hug": Action(
        seconds=3.0,
        contact=0.55,
        layers=[
            *stepping_up("left_foot", 0.14, 0.98),
            Keys(
                {
                    0.0: REST,
                    0.2: _OPEN_ARMS,
                    0.28: _OPEN_ARMS,
                    0.48: _EMBRACE,
                    0.78: _EMBRACE,
                    1: REST,
                }
            ),
            Wave({"spine.yaw": 9, "body.x": 0.02}, cycles=3.5, during=(0.44, 0.84)),
        ],
    ),
    "bow": Action(
        seconds=2.2,
        contact=0.5,
        layers=[
            Keys({0.0: REST, 0.14: {"spine.pitch": -6}, 0.44: _BOWED, 0.62: _BOWED, 0.96: REST}),
        ],
    ),
}
