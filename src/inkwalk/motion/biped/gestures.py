"""What is said with the hands and the head."""

from inkwalk.motion.notation import REST, Action, Keys, Wave, held, of

_EXPLAINING = {"swing": 22, "elbow": 68, "twist": 28, "palm": 55, "spread": 8}
_FIRST_POINT = {
    **of("right_arm", _EXPLAINING),
    "left_arm.elbow": 30,
    "head.roll": 5,
    "body.x": -0.03,
}
_SECOND_POINT = {**of("arm", _EXPLAINING), "arm.twist": 14, "head.roll": -5, "body.x": 0.03}

_DRAWN_IN = {**of("right_arm", {"swing": 35, "elbow": 110}), "spine.yaw": -8}
_POINTING = {
    **of("right_arm", {"swing": 92, "spread": 14, "elbow": -10, "palm": -80}),
    **{"spine.yaw": 10, "spine.pitch": 5, "body.z": 0.04, "left_arm.swing": -14},
}
_HANDS_READY = of(
    "arm", {"to": 1, "in": 0.3, "up": -0.25, "ahead": 0.56, "twist": -25, "wrist": 12}
)
_WHO_KNOWS = {
    **of("arm", {"shrug": 0.11, "elbow": 82, "twist": 55, "spread": 10, "palm": 80, "cock": 25}),
    **{"head.roll": 13, "head.pitch": -4, "spine.pitch": -4},
}
_HUGGING_ITSELF = {
    **of("arm", {"to": 1, "in": 1.45, "up": -0.28, "ahead": 0.36, "twist": -70, "shrug": 0.07}),
    **{"right_arm.up": -0.1, "arm.wrist": 35, "spine.pitch": 18, "head.pitch": 14},
    **{"hips.y": -0.06, "foot.splay": -18},
}
_PUZZLED = {
    **of("arm", {"spread": 34, "swing": -12, "twist": -85, "elbow": 72}),
    **{"head.roll": -32, "head.yaw": 10, "spine.roll": -9, "body.x": -0.04},
}
_SCRATCHING = of("right_arm", {"temple": 1, "spread": 95, "twist": 80, "elbow": 90, "wrist": 30})

ACTIONS = {
    "talk": Action(
        seconds=3.2,
        contact=0.3,
        layers=[
            Keys(
                {0.0: REST, 0.2: _FIRST_POINT, 0.42: _FIRST_POINT, 0.6: _SECOND_POINT}
                | {0.8: _SECOND_POINT, 1.0: REST}
            ),
            Wave({"arm.elbow": 12, "head.pitch": -4}, cycles=5, peak=0.3, during=(0.1, 0.9)),
            held({"jaw.pitch": 7}, 0.02, 0.14, 0.84, 0.96),
            Wave({"jaw.pitch": 7}, cycles=12, during=(0.02, 0.96)),
        ],
    ),
    "point": Action(
        seconds=1.9,
        contact=0.5,
        layers=[
            Keys({0.0: REST, 0.22: _DRAWN_IN, 0.4: _POINTING, 0.74: _POINTING, 1.0: REST}),
            held({"head.yaw": -10, "head.pitch": -5}, 0.0, 0.16, 0.8, 1.0),
        ],
    ),
    "clap": Action(
        seconds=2.2,
        contact=0.5,
        layers=[
            held({**_HANDS_READY, "head.pitch": -5, "head.roll": 4}, 0.0, 0.18, 0.82, 1.0),
            Wave({"arm.in": 0.7, "spine.pitch": 1.5}, cycles=7, peak=0.5, during=(0.12, 0.88)),
            Wave({"hips.rise": 0.01, "body.x": 0.015}, cycles=3.5, during=(0.1, 0.9)),
        ],
    ),
    "shrug": Action(
        seconds=1.7,
        contact=0.5,
        layers=[
            Keys({0.0: REST, 0.12: {"hips.y": -0.02}, 0.36: _WHO_KNOWS, 0.64: _WHO_KNOWS, 1: REST})
        ],
    ),
    "nod": Action(
        seconds=1.3,
        contact=0.35,
        layers=[
            held({"head.pitch": 9, "spine.pitch": 3}, 0.05, 0.3, 0.7, 1.0),
            Wave({"head.pitch": 21, "spine.pitch": 4}, cycles=3, peak=0.35, during=(0.05, 0.92)),
        ],
    ),
    "shake_head": Action(
        seconds=1.4,
        contact=0.35,
        layers=[
            held({"head.pitch": 6, "body.z": -0.03}, 0.0, 0.2, 0.8, 1.0),
            Wave({"head.yaw": 38, "spine.yaw": 7}, cycles=3, peak=0.35, during=(0.04, 0.94)),
        ],
    ),
    "head_tilt": Action(1.8, [held(_PUZZLED, 0.0, 0.28, 0.7, 1.0)], contact=0.5),
    "scratch": Action(
        seconds=2.4,
        contact=0.5,
        layers=[
            held({**_SCRATCHING, "head.roll": 10, "head.pitch": 10}, 0.0, 0.28, 0.74, 1.0),
            Wave({"right_arm.temple": 0.025, "right_arm.wrist": 16}, 9, during=(0.24, 0.78)),
            held({"body.x": 0.03, "hips.roll": 2}, 0.0, 0.35, 0.7, 1.0),
        ],
    ),
    "shiver": Action(
        seconds=2.2,
        contact=0.5,
        layers=[
            held(_HUGGING_ITSELF, 0.0, 0.2, 0.8, 1.0),
            Wave({"spine.yaw": 3, "head.yaw": 2.5, "foot.splay": 5}, 16.5, during=(0.1, 0.9)),
        ],
    ),
}
