"""What four-legged heroes can do. docs/motion.md explains the controls."""

from inkwalk.motion.notation import REST, Action, Flight, Footfalls, Hold, Keys, Step, Wave, in_turn

_PAW_UP = {"y": 0.11, "fold": 45, "pitch": 40}
_HIND_PAW_UP = {"y": 0.07, "pitch": 20}

_LOOK_LEFT = {"head.yaw": 22, "head.roll": -4, "left_ear.back": -8}
_LOOK_RIGHT = {"head.yaw": -16, "head.roll": 9, "head.pitch": -5, "ear.out": 5}

IDLE = Action(
    seconds=6.0,
    loop=True,
    layers=[
        Hold({"hips.y": -0.015, "chest.y": -0.012, "tail.lift": 0.1}),
        Wave({"chest.y": 0.007, "spine.pitch": 1.8, "neck.pitch": -1.5}, cycles=3),  # Breath.
        Wave({"body.x": 0.02, "hips.roll": 1.5, "body.z": 0.008}, peak=0.3),
        Wave({"tail.wag": 22}, cycles=4),
        Keys(
            {
                0.12: REST,
                0.22: _LOOK_LEFT,
                0.42: _LOOK_LEFT,
                0.55: _LOOK_RIGHT,
                0.78: _LOOK_RIGHT,
                0.9: REST,
            }
        ),
        Keys({0.33: REST, 0.35: {"right_ear.out": 22, "right_ear.back": 14}, 0.39: REST}),
    ],
)

# The lateral sequence: left hind, left fore, right hind, right fore.
_WALK_STRIDE = 1.2
WALK = Action(
    seconds=0.72,
    loop=True,
    contact=0.08,
    layers=[
        Footfalls(
            {"left_hind": 0.0, "right_hind": 0.5},
            _WALK_STRIDE,
            duty=0.6,
            lift=0.08,
            through={0.4: REST, 0.6: {"fold": 10}, 0.74: {"pitch": 45, "fold": 8}, 1.0: REST},
        ),
        Footfalls(
            {"left_fore": 0.18, "right_fore": 0.68},
            _WALK_STRIDE,
            duty=0.6,
            lift=0.1,
            through={0.45: REST, 0.6: {"fold": 12}, 0.76: {"fold": 68, "pitch": 75}, 1.0: REST},
        ),
        Hold({"hind.z": 0.07, "fore.z": -0.02, "fore.x": -0.02, "hind.x": -0.02}),
        Hold({"neck.pitch": 10, "head.pitch": 2, "tail.lift": 0.2}),
        Wave({"hips.yaw": -5, "spine.yaw": 9, "tail.wag": 20}),
        Wave({"hips.roll": 3, "spine.roll": -5, "body.x": 0.012}, peak=0.3),
        Wave({"neck.pitch": 3, "head.pitch": 1.5}, cycles=2, peak=0.36),
    ],
)

# The rotary gallop: left hind, right hind, right fore, left fore, and a flight with legs gathered.
_RUN_STRIDE = 3.3
RUN = Action(
    seconds=0.48,
    loop=True,
    contact=0.4,
    layers=[
        Footfalls(
            {"left_hind": 0.0, "right_hind": 0.11},
            _RUN_STRIDE,
            duty=0.25,
            lift=0.3,
            through={0.12: REST, 0.25: {"fold": 14}, 0.45: {"pitch": 100, "fold": 25}, 0.9: REST},
        ),
        Footfalls(
            {"right_fore": 0.44, "left_fore": 0.56},
            _RUN_STRIDE,
            duty=0.25,
            lift=0.38,
            through={0.2: REST, 0.25: {"fold": 4}, 0.52: {"fold": 95, "pitch": 115}, 0.92: REST},
        ),
        Hold({"hips.y": -0.07, "chest.y": -0.07, "hind.z": 0.08, "hind.x": 0.03, "fore.x": -0.04}),
        Hold({"neck.pitch": 22, "head.pitch": 3, "tail.lift": 0.2, "ear.back": 35, "ear.out": 14}),
        Hold({"jaw.pitch": 14}),
        Wave({"hips.y": 0.07}, peak=0.66),
        Wave({"chest.y": 0.08}, peak=0.16),
        Wave({"spine.pitch": 24}, peak=0.9),
        Wave({"neck.pitch": 5, "head.pitch": 4}, peak=0.7),
    ],
)

_SEATED = {"hips.y": -1, "spine.pitch": 8, "body.z": -0.03, "hind.flat": 1, "hind.splay": 24}
_TUCKED_IN = {"under": 1, "z": 0.36, "x": 0.13}
SIT = Action(
    seconds=1.3,
    contact=1.0,
    layers=[
        Keys({0.0: REST, 0.16: {"hips.y": -0.04, "body.z": 0.03}, 0.76: _SEATED}),
        Keys(
            {
                0.0: REST,
                0.35: {"neck.pitch": 14, "head.pitch": 12},
                0.85: {"head.pitch": -8, "neck.pitch": 4},
            }
        ),
        Keys({0.6: REST, 1.0: {"head.roll": 7}}),
        Keys({0.2: REST, 0.7: {"tail.lift": 0.4, "tail.wag": 30}}),
        Step("left_hind", 0.08, 0.32, _TUCKED_IN, _HIND_PAW_UP),
        Step("right_hind", 0.28, 0.52, _TUCKED_IN, _HIND_PAW_UP),
        Step("left_fore", 0.44, 0.66, {"under": 1, "z": 0.1}, _PAW_UP),
        Step("right_fore", 0.64, 0.86, {"under": 1, "z": 0.1}, _PAW_UP),
    ],
)

# The front paws leave first and land first, and for a while all four are in the air.
JUMP = Action(
    seconds=1.5,
    contact=0.46,
    layers=[
        Flight({"chest.y": 0.8}, take_off=0.28, landing=0.64, give=0.28),
        Flight({"hips.y": 0.55}, take_off=0.39, landing=0.71, give=0.29),
        Keys({0.0: REST, 0.22: {"hips.y": -0.25, "body.z": -0.12}, 0.4: REST}),
        Step("fore", 0.28, 0.64, REST, {"y": 1.15, "z": 0.25, "fold": 90, "pitch": 80}),
        Step("hind", 0.39, 0.71, REST, {"y": 0.72, "z": -0.2, "pitch": 60}),
        Keys({0.25: REST, 0.42: {"spine.pitch": -14}, 0.7: {"spine.pitch": 14}, 0.92: REST}),
        Keys(
            {
                0.0: REST,
                0.18: {"neck.pitch": 18, "head.pitch": -6},
                0.4: {"neck.pitch": -6, "head.pitch": -24, "jaw.pitch": 18, "tail.lift": 0.2},
                0.72: {"neck.pitch": 14, "head.pitch": 12, "tail.lift": 0.6},
                0.95: REST,
            }
        ),
    ],
)

_NOSE_DOWN = {"neck.pitch": 30, "head.pitch": 38, "tail.lift": 0.7}
_BOWED = {"chest.y": -0.42, "hips.y": -0.03, "body.z": -0.06, "spine.pitch": 8}
_SCOOPING = {"fore.y": 0.15, "fore.z": 0.06, "fore.fold": 35, "fore.pitch": 45}
_SCOOPS, _SCOOP = 9, (0.16, 0.84)
DIG = Action(
    seconds=2.8,
    contact=0.6,
    layers=[
        Keys({0.0: REST, 0.14: _NOSE_DOWN, 0.84: _NOSE_DOWN, 0.97: REST}),
        Keys({0.03: REST, 0.2: _BOWED, 0.8: _BOWED, 0.96: REST}),
        Keys({0.16: REST, 0.28: _SCOOPING, 0.72: _SCOOPING, 0.84: REST}),
        Wave(in_turn("fore", {"z": 0.3, "fold": -20, "pitch": -30}), _SCOOPS, 0.6, _SCOOP),
        Wave(in_turn("fore", {"y": 0.12}), _SCOOPS, 0.6 - 0.2 / _SCOOPS, _SCOOP),
        Wave({"spine.roll": 7, "spine.yaw": -4, "head.roll": 2}, _SCOOPS, 0.6, _SCOOP),
        Wave({"tail.wag": 45}, cycles=7, during=(0.05, 0.92)),
    ],
)

_EAGER = {"tail.lift": 0.65, "head.pitch": -14, "jaw.pitch": 16, "ear.out": 10}
_BOW = {"chest.y": -0.6, "body.z": -0.2, "spine.pitch": -12, "neck.pitch": 8}
WAG = Action(
    seconds=2.4,
    contact=0.68,
    layers=[
        Keys({0.0: REST, 0.14: _EAGER, 0.82: _EAGER, 0.96: REST}),
        Keys({0.02: REST, 0.2: _BOW, 0.36: _BOW, 0.54: REST}),
        Keys({0.42: REST, 0.58: {"head.roll": 16}, 0.76: {"head.roll": 16}, 0.95: REST}),
        Step("left_fore", 0.52, 0.86, REST, {"y": 0.32, "z": 0.2, "fold": 75, "pitch": 70}),
        Wave({"tail.wag": 95}, cycles=9, during=(0.02, 0.92)),
        Wave({"hips.yaw": -4, "spine.yaw": 7, "hips.roll": 2}, cycles=9, during=(0.05, 0.9)),
    ],
)

QUADRUPED_ACTIONS = {
    "idle": IDLE,
    "walk": WALK,
    "run": RUN,
    "sit": SIT,
    "jump": JUMP,
    "dig": DIG,
    "wag": WAG,
}
