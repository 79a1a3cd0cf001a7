"""What an animal does of its own accord."""

from inkwalk.motion.notation import REST, Action, Hold, Keys, Step, Wave, held, in_turn, of
from inkwalk.motion.quadruped.poses import HAPPY, PAW_UP, SIT

_NOSE_DOWN = {"neck.pitch": 24, "head.pitch": 38, "tail.lift": 0.7}
_BOWED = {"chest.y": -0.36, "hips.y": -0.03, "body.z": -0.06, "spine.pitch": 10}
_SCOOPING = of("fore", {"y": 0.15, "z": 0.06, "fold": 35, "pitch": 45, "curl": 20})
_SCOOPS, _SCOOP = 8, (0.16, 0.84)

_ELBOWS_DOWN = {"chest.y": -0.95, "body.z": -0.14, "spine.pitch": -18, "fore.flat": 1}
_INVITING = {"head.pitch": -12, "neck.pitch": -4, "jaw.pitch": 20, "tail.lift": 0.85}
_POUNCE = {"y": 0.16, "fold": 20, "pitch": 20}

_BRACED = {"hips.y": -0.08, "chest.y": -0.1, "neck.pitch": 24, "ear.out": 35, "tail.lift": 0.3}
_SHAKES = 9

_ITCHING = {
    "body.roll": -14,
    "spine.yaw": -34,
    "spine.pitch": 16,
    "neck.pitch": 22,
    "head.yaw": -24,
    "head.roll": 34,
    "head.pitch": -14,
    "jaw.pitch": 6,
    **of("right_hind", {"free": 1, "neck": 0.86, "flat": -1, "splay": 30, "pitch": 20}),
}

_HUDDLED = {
    "hips.y": -0.24,
    "chest.y": -0.14,
    "spine.pitch": 36,
    "neck.pitch": 30,
    "head.pitch": 14,
    "ear.back": 45,
    "tail.lift": -1,
    "tail.curl": -25,
}
_TILTED_LEFT = {"head.roll": -32, "head.yaw": 8, "neck.roll": -6, "right_ear.out": 18}
_TILTED_RIGHT = {"head.roll": 32, "head.yaw": -8, "neck.roll": 6, "left_ear.out": 18}

ACTIONS = {
    "dig": Action(
        seconds=2.6,
        contact=0.6,
        layers=[
            held(_NOSE_DOWN, 0.0, 0.14, 0.84, 0.97),
            held(_BOWED, 0.03, 0.2, 0.8, 0.96),
            held(_SCOOPING, 0.16, 0.28, 0.72, 0.84),
            Wave(in_turn("fore", {"z": 0.3, "fold": -20, "pitch": -30}), _SCOOPS, 0.6, _SCOOP),
            Wave(in_turn("fore", {"y": 0.12}), _SCOOPS, 0.6 - 0.2 / _SCOOPS, _SCOOP),
            Wave({"spine.roll": 7, "head.roll": 2}, _SCOOPS, 0.6, _SCOOP),
            Wave({"tail.wag": 45}, cycles=5, during=(0.05, 0.92)),
        ],
    ),
    # Follows a scent from side to side, and then tries the air.
    "sniff": Action(
        seconds=3.0,
        contact=0.3,
        layers=[
            held({"body.stoop": 0.95, "head.pitch": -8, "tail.lift": 0.6}, 0.0, 0.2, 0.62, 0.8),
            Wave({"head.yaw": 26, "neck.yaw": 12, "body.x": 0.03}, 2.2, 0.3, during=(0.1, 0.7)),
            Wave({"head.pitch": 3}, cycles=12, during=(0.15, 0.95)),
            held({"head.pitch": -26, "ear.out": 10}, 0.66, 0.82, 0.86, 1.0),
            Step("left_fore", 0.68, 0.96, REST, {**PAW_UP, "y": 0.22, "fold": 80}),
        ],
    ),
    "eat": Action(
        seconds=3.0,
        contact=0.3,
        layers=[
            held({"body.stoop": 1, "ear.back": 12}, 0.0, 0.2, 0.58, 0.8),
            held({"jaw.pitch": 14}, 0.12, 0.24, 0.86, 0.96),
            Wave({"jaw.pitch": 14, "head.pitch": -4}, cycles=9, peak=0.3, during=(0.12, 0.96)),
            Wave({"body.stoop": 0.05}, cycles=4.5, peak=0.3, during=(0.15, 0.65)),
            Keys({0.66: REST, 0.84: {"head.pitch": -14}, 1.0: REST}),
            Wave({"tail.wag": 35}, cycles=4, during=(0.1, 0.9)),
        ],
    ),
    "wag": Action(
        seconds=2.0,
        contact=0.5,
        layers=[
            held(
                {**HAPPY, "tail.lift": 0.6, "head.pitch": -14, "ear.back": 14}, 0, 0.16, 0.8, 0.98
            ),
            Wave({"tail.wag": 115}, cycles=7, peak=0.5, during=(0.02, 0.94)),
            Wave({"spine.yaw": -15, "hips.roll": 3}, cycles=7, peak=0.48, during=(0.08, 0.9)),
            Step("left_fore", 0.3, 0.48, REST, PAW_UP),
            Step("right_fore", 0.52, 0.7, REST, PAW_UP),
        ],
    ),
    "play_bow": Action(
        seconds=2.0,
        contact=0.5,
        layers=[
            Keys(
                {0.0: REST, 0.12: {"chest.y": 0.1, "hips.y": -0.1}, 0.3: _ELBOWS_DOWN}
                | {0.7: _ELBOWS_DOWN, 0.88: {"chest.y": 0.05, "hips.y": -0.06}, 1.0: REST}
            ),
            Step("fore", 0.04, 0.24, {"under": 1, "z": 0.1, "x": 0.12}, _POUNCE),
            Step("fore", 0.72, 0.93, {"under": -1, "z": -0.1, "x": -0.12}, _POUNCE),
            held(_INVITING, 0.05, 0.3, 0.72, 1.0),
            Wave({"tail.wag": 80, "hips.roll": 3}, cycles=6, during=(0.15, 0.9)),
        ],
    ),
    # The twist starts at the head and runs down to the tail.
    "shake_off": Action(
        seconds=1.9,
        contact=0.45,
        layers=[
            held(_BRACED, 0.0, 0.16, 0.74, 0.96),
            Wave({"head.roll": 60, "head.yaw": 14}, _SHAKES, 0.45, during=(0.08, 0.66)),
            Wave({"spine.roll": 30}, _SHAKES, 0.47, during=(0.18, 0.78)),
            Wave({"hips.roll": 13, "spine.roll": -13}, _SHAKES, 0.5, during=(0.34, 0.9)),
            Wave({"tail.wag": 80}, _SHAKES, 0.52, during=(0.44, 0.98)),
        ],
    ),
    "scratch": Action(
        seconds=2.4,
        contact=0.5,
        starts="sit",
        ends="sit",
        layers=[
            Hold(SIT),
            held(_ITCHING, 0.02, 0.26, 0.76, 0.97),
            Wave({"right_hind.neck": 0.14, "right_hind.fold": 14}, 11, 0.5, during=(0.22, 0.8)),
            Wave({"head.roll": 3}, 11, 0.52, during=(0.22, 0.8)),
        ],
    ),
    "shiver": Action(
        seconds=2.2,
        contact=0.5,
        layers=[
            held(_HUDDLED, 0.0, 0.2, 0.8, 1.0),
            Wave({"body.roll": 2.2, "head.yaw": 3}, cycles=16.5, during=(0.1, 0.9)),
            Step("right_fore", 0.3, 0.8, REST, {**PAW_UP, "y": 0.2, "fold": 80}),
        ],
    ),
    "head_tilt": Action(
        seconds=2.2,
        contact=0.3,
        layers=[
            held({"head.pitch": -8, "neck.pitch": -6, "ear.back": -14}, 0.0, 0.12, 0.85, 1.0),
            held({"body.z": 0.04, "tail.lift": 0.35}, 0.0, 0.25, 0.8, 1.0),
            Keys(
                {0.08: REST, 0.22: _TILTED_LEFT, 0.45: _TILTED_LEFT}
                | {0.6: _TILTED_RIGHT, 0.8: _TILTED_RIGHT, 0.96: REST}
            ),
        ],
    ),
}
