"""What two-legged heroes can do. docs/motion.md explains the controls."""

from inkwalk.motion.notation import REST, Action, Flight, Footfalls, Hold, Keys, Step, Wave, in_turn

_LOOK_LEFT = {"head.yaw": 16, "head.roll": -2, "spine.yaw": 4}
_LOOK_RIGHT = {"head.yaw": -12, "head.pitch": -3, "head.roll": 3, "spine.yaw": -3}
_ON_LEFT_LEG = {"body.x": 0.035, "hips.roll": 2.5, "spine.roll": -4.5, "hips.yaw": -3}
_ON_RIGHT_LEG = {control: -value for control, value in _ON_LEFT_LEG.items()}

IDLE = Action(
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
)

WALK = Action(
    seconds=1.0,
    loop=True,
    contact=0.02,
    layers=[
        Footfalls(
            {"left_foot": 0.0, "right_foot": 0.5},
            stride=1.35,
            duty=0.6,
            lift=0.045,
            through={
                0.0: {"pitch": -18},
                0.14: REST,
                0.3: REST,
                0.72: {"pitch": 55},
                1.0: {"pitch": -18},
            },
        ),
        Hold({"foot.x": -0.03, "foot.z": -0.085, "spine.pitch": 3, "arm.elbow": 8}),
        Wave({"hips.yaw": -6, "spine.yaw": 12}),
        Wave({"body.x": 0.02, "hips.roll": 3, "spine.roll": -4}, peak=0.24),
        Wave(in_turn("arm", {"swing": -22}), peak=0.02),
        Wave(in_turn("arm", {"elbow": -10}), peak=0.09),
        Wave({"head.pitch": 1.2, "spine.pitch": 1}, cycles=2, peak=0.12),
    ],
)

RUN = Action(
    seconds=0.68,
    loop=True,
    contact=0.4,
    layers=[
        Footfalls(
            {"left_foot": 0.0, "right_foot": 0.5},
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
            {"spine.pitch": 6, "head.pitch": 2, "arm.elbow": 70, "arm.spread": 4, "arm.twist": -14}
        ),
        Wave({"hips.y": 0.045}, cycles=2, peak=0.41),
        Wave({"hips.yaw": -7, "spine.yaw": 20}, peak=0.92),
        Wave({"body.x": 0.012, "hips.roll": 3, "spine.roll": -4}, peak=0.16),
        Wave(in_turn("arm", {"swing": -42}), peak=0.92),
        Wave(in_turn("arm", {"elbow": -14}), peak=0.98),
    ],
)

# The legs end stretched out and together, which suits a skirt as well as trousers.
_FOLDED = {"hips.pitch": 22, "spine.pitch": 30}
_ROCKED_BACK = {"hips.pitch": -24, "spine.pitch": 18}
_UPRIGHT = {"hips.pitch": -16, "spine.pitch": 28}
_BALANCING = {"arm.swing": 95, "arm.elbow": 15}
_HANDS_ON_KNEES = {"arm.swing": 25, "arm.knee": 0.85, "arm.twist": -30, "arm.wrist": 15}
SIT = Action(
    seconds=2.2,
    contact=1.0,
    layers=[
        Step("left_foot", 0.0, 0.16, {"z": 0.2}, {"y": 0.05}),
        Keys({0.07: REST, 0.42: _FOLDED, 0.7: _ROCKED_BACK, 1.0: _UPRIGHT}),
        Keys({0.07: REST, 0.64: {"hips.y": -1, "body.z": -0.4}}),
        Step("right_foot", 0.58, 0.84, {"z": 0.53, "pitch": -52}, {"y": 0.06}),
        Step("left_foot", 0.72, 0.94, {"z": 0.3, "pitch": -42}, {"y": 0.04}),
        Keys({0.08: REST, 0.42: _BALANCING, 0.54: _BALANCING, 0.96: _HANDS_ON_KNEES}),
        Keys({0.0: REST, 0.4: {"head.pitch": 24}, 0.95: {"head.pitch": -8, "head.roll": 4}}),
    ],
)

JUMP = Action(
    seconds=1.5,
    contact=0.48,
    layers=[
        Flight({"hips.y": 0.48}, take_off=0.33, landing=0.67, give=0.33),
        Keys(
            {
                0.0: REST,
                0.2: {"hips.y": -0.12, "body.z": -0.1, "hips.pitch": 24, "spine.pitch": 14},
                0.38: {"spine.pitch": -6},
                0.56: REST,
                0.76: {"hips.y": -0.06, "body.z": -0.08, "hips.pitch": 18, "spine.pitch": 12},
                1.0: REST,
            }
        ),
        Step("foot", 0.34, 0.66, REST, {"y": 0.62, "z": -0.12, "x": 0.04, "splay": 12}),
        Keys({0.24: REST, 0.37: {"foot.pitch": 42}, 0.6: {"foot.pitch": 30}, 0.73: REST}),
        Keys(
            {
                0.0: REST,
                0.19: {"arm.swing": -50},
                0.42: {"arm.swing": 145, "arm.spread": 48, "arm.elbow": 10},
                0.76: {"arm.swing": 35, "arm.spread": 18, "arm.elbow": 25},
                1.0: REST,
            }
        ),
        Keys(
            {
                0.0: REST,
                0.2: {"head.pitch": 10},
                0.42: {"head.pitch": -12},
                0.78: {"head.pitch": 12},
                1.0: REST,
            }
        ),
    ],
)

_STOOPED = {
    "hips.y": -0.42,
    "body.z": -0.16,
    "hips.pitch": 42,
    "spine.pitch": 30,
    "spine.yaw": 16,
    "foot.splay": 8,
}
_REACHING = {"right_arm.reach": 1, "right_arm.swing": 60, "left_arm.knee": 1, "left_arm.twist": -30}
_SHOWING = {"right_arm.swing": 42, "right_arm.elbow": 62, "right_arm.twist": -12}
PICK_UP = Action(
    seconds=2.4,
    contact=0.42,
    layers=[
        Hold({"right_arm.z": 0.42, "right_arm.x": -0.1}),
        Step("left_foot", 0.02, 0.2, {"z": 0.22}, {"y": 0.05, "pitch": -8}),
        Step("left_foot", 0.7, 0.9, {"z": -0.22}, {"y": 0.05, "pitch": 12}),
        Keys({0.06: REST, 0.39: _STOOPED, 0.45: _STOOPED, 0.74: REST}),
        Keys(
            {0.1: REST, 0.4: _REACHING, 0.45: _REACHING, 0.72: _SHOWING, 0.82: _SHOWING, 1.0: REST}
        ),
        Keys(
            {
                0.0: REST,
                0.3: {"head.pitch": 45},
                0.46: {"head.pitch": 45},
                0.74: {"head.pitch": 10, "head.yaw": -10},
                0.84: {"head.pitch": 10, "head.yaw": -10},
                1.0: REST,
            }
        ),
    ],
)

_WOUND_UP = {"arm.swing": 20, "arm.elbow": 105, "spine.pitch": 14, "head.pitch": 10}
_ARMS_UP = {
    "arm.spread": 122,
    "arm.swing": -14,
    "arm.twist": 80,
    "arm.elbow": 6,
    "spine.pitch": -9,
    "head.pitch": -14,
}
_HOP = {"y": 0.22, "z": -0.08, "pitch": 30}
CHEER = Action(
    seconds=2.2,
    contact=0.36,
    layers=[
        Keys({0.0: REST, 0.15: _WOUND_UP, 0.33: _ARMS_UP, 0.76: _ARMS_UP, 1.0: REST}),
        Wave({"arm.elbow": -20, "arm.spread": 12}, cycles=3.7, peak=0.36, during=(0.26, 0.82)),
        Wave({"spine.roll": 7, "head.roll": 7}, cycles=1.85, peak=0.36, during=(0.22, 0.85)),
        Flight({"hips.y": 0.2}, take_off=0.28, landing=0.43, give=0.2),
        Step("foot", 0.28, 0.43, REST, _HOP),
        Flight({"hips.y": 0.2}, take_off=0.55, landing=0.7, give=0.2),
        Step("foot", 0.55, 0.7, REST, _HOP),
    ],
)

BIPED_ACTIONS = {
    "idle": IDLE,
    "walk": WALK,
    "run": RUN,
    "sit": SIT,
    "jump": JUMP,
    "pick_up": PICK_UP,
    "cheer": CHEER,
}
