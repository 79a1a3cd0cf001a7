"""Standing and getting about."""

from inkwalk.motion.notation import REST, Action, Footfalls, Hold, Keys, Layer, Wave
from inkwalk.motion.quadruped.poses import LIE

_HIND_STEP = {
    0.34: REST,
    0.52: {"fold": 12, "pitch": 14},
    0.7: {"pitch": 50, "fold": 8, "curl": 15},
    1.0: REST,
}
_FORE_STEP = {
    0.38: REST,
    0.52: {"fold": 10, "pitch": 14},
    0.72: {"fold": 68, "pitch": 80, "curl": 20},
    1.0: REST,
}
_HIND_SPRING = {0.22: REST, 0.38: {"fold": 14, "pitch": 16}, 0.58: {"pitch": 70}, 0.96: REST}
_FORE_SPRING = {
    0.26: REST,
    0.38: {"fold": 8, "pitch": 14},
    0.62: {"fold": 88, "pitch": 100, "curl": 20},
    0.96: REST,
}
_HIND_DRIVE = {
    0.1: REST,
    0.22: {"fold": 16, "pitch": 18},
    0.45: {"pitch": 100, "fold": 25, "curl": 20},
    0.9: REST,
}
_FORE_DRIVE = {
    0.14: REST,
    0.25: {"fold": 4, "pitch": 12},
    0.52: {"fold": 95, "pitch": 115, "curl": 25},
    0.92: REST,
}


def _steps(
    stride: float, fore_after: float, duty: float, lift: float, turn: float = 0
) -> list[Layer]:
    """A gait whose two sides alternate. Each forepaw lands `fore_after` the hind paw behind it."""
    hind, fore = (_HIND_STEP, _FORE_STEP) if duty > 0.5 else (_HIND_SPRING, _FORE_SPRING)
    fores = {"left_fore": fore_after, "right_fore": fore_after + 0.5}
    return [
        Footfalls({"left_hind": 0.0, "right_hind": 0.5}, stride, duty, 0.8 * lift, hind, turn),
        Footfalls(fores, stride, duty, lift, fore, turn),
    ]


def _turning(left: float) -> Action:
    """On the spot, with the head leading and the back bent into the turn."""
    return Action(
        seconds=0.62,
        loop=True,
        contact=0.3,
        layers=[
            *_steps(0, fore_after=0.4, duty=0.55, lift=0.1, turn=left * 45),
            Hold({"spine.yaw": left * 26, "head.yaw": left * 48, "head.roll": left * -6}),
            Hold({"hips.y": -0.05, "chest.y": -0.04, "neck.pitch": 8, "tail.wag": left * -35}),
            Hold({"fore.x": 0.03, "hind.x": 0.03}),
            Wave({"body.x": 0.02, "hips.roll": 3, "spine.roll": -5, "tail.wag": 14}, peak=0.3),
        ],
    )


# The lateral sequence: left hind, left fore, right hind, right fore.
WALKING: list[Layer] = [
    *_steps(1.42, fore_after=0.13, duty=0.52, lift=0.1),
    Hold({"hind.z": 0.05, "fore.z": -0.03, "fore.x": -0.02, "hind.x": -0.02}),
    Wave({"spine.yaw": 10, "tail.wag": 26}),
    Wave({"hips.roll": 3, "spine.roll": -5, "body.x": 0.012}, peak=0.3),
    Wave({"neck.pitch": 3, "head.pitch": 1.5}, cycles=2, peak=0.34),
]

_LOOK_LEFT = {"head.yaw": 22, "head.roll": -4, "left_ear.back": -8}
_LOOK_RIGHT = {"head.yaw": -16, "head.roll": 9, "head.pitch": -5, "ear.out": 5}

ACTIONS = {
    "idle": Action(
        seconds=6.0,
        loop=True,
        layers=[
            Hold({"hips.y": -0.015, "chest.y": -0.012, "tail.lift": 0.1}),
            Wave(
                {"chest.rise": 0.005, "spine.pitch": 1.8, "neck.pitch": -1.5}, cycles=3
            ),  # Breath.
            Wave({"body.x": 0.02, "hips.roll": 1.5, "body.z": 0.008}, peak=0.3),
            Wave({"tail.wag": 22}, cycles=3),
            Keys(
                {0.12: REST, 0.22: _LOOK_LEFT, 0.42: _LOOK_LEFT}
                | {0.55: _LOOK_RIGHT, 0.78: _LOOK_RIGHT, 0.9: REST}
            ),
            Keys({0.33: REST, 0.35: {"right_ear.out": 22, "right_ear.back": 14}, 0.39: REST}),
        ],
    ),
    "walk": Action(
        seconds=0.7,
        loop=True,
        contact=0.08,
        layers=[*WALKING, Hold({"neck.pitch": 12, "head.pitch": 2, "tail.lift": 0.2})],
    ),
    # Diagonal pairs, with a moment in the air between them.
    "trot": Action(
        seconds=0.52,
        loop=True,
        contact=0.42,
        layers=[
            *_steps(2.05, fore_after=0.48, duty=0.38, lift=0.19),
            Hold({"hips.y": -0.06, "chest.y": -0.05, "hind.z": 0.03, "fore.z": 0.02}),
            Hold({"fore.x": -0.04, "hind.x": -0.01, "neck.pitch": 5, "tail.lift": 0.5}),
            Hold({"jaw.pitch": 8, "ear.back": 10}),
            Wave({"hips.rise": 0.028, "chest.rise": 0.025, "neck.pitch": -3}, cycles=2, peak=0.44),
            Wave({"spine.yaw": 7, "hips.roll": 2, "spine.roll": -4, "tail.wag": 22}),
        ],
    ),
    # The rotary gallop: left hind, right hind, right fore, left fore, and a gathered flight.
    "run": Action(
        seconds=0.46,
        loop=True,
        contact=0.36,
        layers=[
            Footfalls({"left_hind": 0.0, "right_hind": 0.15}, 3.5, 0.22, 0.3, _HIND_DRIVE),
            Footfalls({"right_fore": 0.38, "left_fore": 0.55}, 3.5, 0.24, 0.38, _FORE_DRIVE),
            Hold({"hips.y": -0.08, "chest.y": -0.08, "hind.z": 0.06, "hind.x": 0.03}),
            Hold({"fore.x": -0.04, "neck.pitch": 22, "head.pitch": 3, "jaw.pitch": 16}),
            Hold({"tail.lift": 0.2, "ear.back": 35, "ear.out": 14}),
            Wave({"hips.rise": 0.06}, peak=0.68),
            Wave({"chest.rise": 0.07}, peak=0.08),
            Wave({"spine.pitch": 28}, peak=0.88),
            Wave({"neck.pitch": 5, "head.pitch": 4}, peak=0.68),
        ],
    ),
    "turn_left": _turning(1),
    "turn_right": _turning(-1),
    # Animals reverse on diagonal pairs, with the weight behind and the chin tucked in.
    "back_up": Action(
        seconds=0.8,
        loop=True,
        contact=0.3,
        layers=[
            *_steps(-0.7, fore_after=0.45, duty=0.6, lift=0.09),
            Hold({"hips.y": -0.12, "chest.y": -0.05, "body.z": -0.1, "spine.pitch": 10}),
            Hold({"neck.pitch": -6, "head.pitch": 16, "tail.lift": -0.5, "ear.back": 25}),
            Wave({"spine.yaw": 8, "hips.roll": 3, "spine.roll": -4, "tail.wag": 12}, peak=0.3),
        ],
    ),
    "crawl": Action(
        seconds=1.1,
        loop=True,
        contact=0.1,
        starts="lie",
        ends="lie",
        layers=[
            Footfalls({"left_hind": 0.0, "right_hind": 0.5}, 0.6, 0.62, 0.05, {0.0: REST}),
            Footfalls({"left_fore": 0.42, "right_fore": 0.92}, 0.6, 0.62, 0.08, {0.0: REST}),
            Hold(LIE),
            Hold({"hips.y": 0.25, "chest.y": 0.1, "fore.z": -0.04}),
            Hold({"neck.pitch": 44, "head.pitch": -4, "ear.back": 20, "tail.wag": -50}),
            Wave({"spine.yaw": -20, "hips.roll": -6, "spine.roll": 10, "tail.wag": 30}),
        ],
    ),
}
