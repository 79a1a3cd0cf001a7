"""Standing and getting about."""

from inkwalk.motion.notation import REST, Action, Footfalls, Hold, Keys, Layer, Wave, in_turn

_LOOK_LEFT = {"head.yaw": 16, "head.roll": -2, "spine.yaw": 4}
_LOOK_RIGHT = {"head.yaw": -12, "head.pitch": -3, "head.roll": 3, "spine.yaw": -3}
_ON_LEFT_LEG = {"body.x": 0.035, "hips.roll": 2.5, "spine.roll": -4.5, "hips.yaw": -3}
_ON_RIGHT_LEG = {control: -value for control, value in _ON_LEFT_LEG.items()}

_ALTERNATELY = {"left_foot": 0.0, "right_foot": 0.5}
_HEEL_TO_TOE = {0.0: {"pitch": -18}, 0.14: REST, 0.3: REST, 0.72: {"pitch": 55}, 1: {"pitch": -18}}
_TOES_FIRST = {0.0: {"pitch": 22}, 0.2: REST, 0.6: REST, 1.0: {"pitch": 22}}
_SWAYING = Wave({"body.x": 0.02, "hips.roll": 3, "spine.roll": -4}, peak=0.24)

WALKING: list[Layer] = [
    Footfalls(_ALTERNATELY, stride=1.35, duty=0.6, lift=0.045, through=_HEEL_TO_TOE),
    Hold({"foot.x": -0.03, "foot.z": -0.085, "spine.pitch": 3, "left_arm.elbow": 8}),
    Wave({"hips.yaw": -6, "spine.yaw": 12}),
    _SWAYING,
    Wave({"left_arm.swing": -22}, peak=0.02),
    Wave({"left_arm.elbow": -10}, peak=0.09),
    Wave({"head.pitch": 1.2, "spine.pitch": 1}, cycles=2, peak=0.12),
]
"""All but the right arm, which may be carrying something."""


def _turning(left: float) -> Action:
    """On the spot, with the head leading."""
    return Action(
        seconds=0.8,
        loop=True,
        contact=0.3,
        layers=[
            Footfalls(_ALTERNATELY, 0, duty=0.6, lift=0.07, through=_TOES_FIRST, turn=left * 60),
            Hold({"head.yaw": left * 35, "spine.yaw": left * 16, "hips.y": -0.015, "foot.x": 0.02}),
            _SWAYING,
            Wave(in_turn("arm", {"swing": -8}), peak=0.2),
        ],
    )


ACTIONS = {
    "idle": Action(
        seconds=7.0,
        loop=True,
        layers=[
            Wave({"spine.pitch": -1.8, "arm.spread": 1, "head.pitch": -0.8}, cycles=2),  # Breath.
            Keys(
                {
                    0.0: REST,
                    0.16: _ON_LEFT_LEG,
                    0.4: _ON_LEFT_LEG,
                    0.62: _ON_RIGHT_LEG,
                    0.82: _ON_RIGHT_LEG,
                    1.0: REST,
                }
            ),
            Keys(
                {
                    0.14: REST,
                    0.24: _LOOK_LEFT,
                    0.44: _LOOK_LEFT,
                    0.56: _LOOK_RIGHT,
                    0.76: _LOOK_RIGHT,
                    0.88: REST,
                }
            ),
            Wave({"left_arm.swing": 2, "right_arm.swing": -2, "arm.elbow": 2}, peak=0.3),
        ],
    ),
    "walk": Action(
        seconds=1.0,
        loop=True,
        contact=0.02,
        layers=[
            *WALKING,
            Hold({"right_arm.elbow": 8}),
            Wave({"right_arm.swing": 22}, peak=0.02),
            Wave({"right_arm.elbow": 10}, peak=0.09),
        ],
    ),
    "run": Action(
        seconds=0.68,
        loop=True,
        contact=0.4,
        layers=[
            Footfalls(
                _ALTERNATELY,
                stride=2.7,
                duty=0.32,
                lift=0.17,
                through={
                    0.0: {"pitch": -6},
                    0.1: REST,
                    0.44: {"pitch": 75},
                    0.54: {"pitch": 85, "y": 0.16},
                    0.92: {"pitch": -6},
                },
            ),
            Hold({"foot.x": -0.05, "foot.z": -0.15, "hips.y": -0.04, "hips.pitch": 8}),
            Hold(
                {
                    "spine.pitch": 6,
                    "head.pitch": 2,
                    "arm.elbow": 70,
                    "arm.spread": 4,
                    "arm.twist": -14,
                }
            ),
            Wave({"hips.rise": 0.045}, cycles=2, peak=0.41),
            Wave({"hips.yaw": -7, "spine.yaw": 20}, peak=0.92),
            Wave({"body.x": 0.012, "hips.roll": 3, "spine.roll": -4}, peak=0.16),
            Wave(in_turn("arm", {"swing": -42}), peak=0.92),
            Wave(in_turn("arm", {"elbow": -14}), peak=0.98),
        ],
    ),
    "turn_left": _turning(1),
    "turn_right": _turning(-1),
    "back_up": Action(
        seconds=1.1,
        loop=True,
        contact=0.02,
        layers=[
            Footfalls(_ALTERNATELY, stride=-0.8, duty=0.62, lift=0.05, through=_TOES_FIRST),
            Hold(
                {
                    "spine.pitch": -4,
                    "hips.y": -0.02,
                    "arm.elbow": 55,
                    "arm.wrist": 35,
                    "head.yaw": 12,
                }
            ),
            _SWAYING,
            Wave({"hips.yaw": 5, "spine.yaw": -8, **in_turn("arm", {"swing": 9})}),
        ],
    ),
}
