"""Leaving the ground, and going round in circles."""

from inkwalk.motion.notation import (
    REST,
    Action,
    Flight,
    Glide,
    Hold,
    Keys,
    Layer,
    Wave,
    held,
    of,
    paces,
)
from inkwalk.motion.quadruped.poses import HAPPY, HIND_PAW_UP, PAW_UP

_FORE_TUCKED = of("fore", {"free": 1, "tuck": 0.42, "swing": 12, "fold": 90, "pitch": 15})
_FORE_REACHING = of("fore", {"free": 1, "tuck": 0.06, "swing": 55, "fold": 15, "pitch": 20})
_HIND_TUCKED = of("hind", {"free": 1, "tuck": 0.36, "swing": 10, "pitch": 40})
_HIND_TRAILING = of("hind", {"free": 1, "tuck": -0.02, "swing": -52, "pitch": 60})
_GATHERED = {"hips.y": -0.28, "body.z": -0.12, "neck.pitch": 18, "head.pitch": -6}
_SOARING = {"neck.pitch": -6, "head.pitch": -24, "jaw.pitch": 18, "spine.pitch": -14}
_LANDING = {"neck.pitch": 14, "head.pitch": 12, "tail.lift": 0.6, "spine.pitch": 14}

# The front paws leave first and land first, and for a while all four are in the air.
JUMPING: list[Layer] = [
    Flight({"chest.y": 0.8}, take_off=0.28, landing=0.64, give=0.28),
    Flight({"hips.y": 0.58}, take_off=0.39, landing=0.71, give=0.29),
    held(_FORE_TUCKED, 0.27, 0.41, 0.5, 0.65),
    held(_HIND_TUCKED, 0.36, 0.54, 0.56, 0.73),
    Keys({0.28: REST, 0.39: {"hind.pitch": 30}, 0.5: REST}),
]


def _circling(start: float, end: float, steps: int, degrees: float) -> list[Layer]:
    """Turns on the spot, trotting on diagonal pairs."""
    half = (end - start) / steps / 2
    return [
        Hold({"hind.under": 1, "fore.under": 1}),
        Glide({"body.yaw": degrees}, start + half / 2, end + half / 2, ramp=0.2),
        *paces("left_fore", start, end, steps, PAW_UP),
        *paces("right_hind", start, end, steps, HIND_PAW_UP),
        *paces("right_fore", start + half, end + half, steps, PAW_UP),
        *paces("left_hind", start + half, end + half, steps, HIND_PAW_UP),
    ]


_LEANING_IN = {"spine.yaw": 30, "head.yaw": 50, "hips.y": -0.1, "chest.y": -0.08, "body.roll": -5}
_AFTER_THE_TAIL = {
    "spine.yaw": -85,
    "neck.yaw": -22,
    "neck.pitch": 34,
    "head.yaw": -140,
    "head.pitch": 14,
    "hips.y": -0.14,
    "chest.y": -0.16,
    "tail.wag": 130,
    "tail.lift": 0.3,
    "jaw.pitch": 18,
}
_DIZZY = {"head.roll": 14, "body.x": 0.04}

ACTIONS = {
    "jump": Action(
        seconds=1.5,
        contact=0.48,
        layers=[
            *JUMPING,
            Keys({0.0: REST, 0.2: _GATHERED, 0.42: _SOARING, 0.72: _LANDING, 1: REST}),
        ],
    ),
    "leap": Action(
        seconds=1.4,
        contact=0.48,
        travels=True,
        layers=[
            Hold({"hind.under": 1, "fore.under": 1}),
            Glide({"body.z": 2.6}, 0.27, 0.76, ramp=0.25),
            Flight({"chest.y": 0.5}, take_off=0.25, landing=0.68, give=0.25),
            Flight({"hips.y": 0.46}, take_off=0.36, landing=0.75, give=0.24),
            Keys({0.24: REST, 0.36: _FORE_TUCKED, 0.5: _FORE_REACHING, 0.69: REST}),
            Keys({0.35: REST, 0.46: _HIND_TRAILING, 0.64: _HIND_TUCKED, 0.76: REST}),
            Keys({0.0: REST, 0.2: _GATHERED, 0.46: {"spine.pitch": -18}, 0.76: _LANDING, 1: REST}),
            held({"neck.pitch": 14, "ear.back": 35, "jaw.pitch": 14}, 0.2, 0.4, 0.6, 0.9),
        ],
    ),
    "backflip": Action(
        seconds=1.8,
        contact=0.52,
        layers=[
            Flight({"chest.y": 1.25, "hips.y": 1.25}, take_off=0.3, landing=0.76, give=0.17),
            Glide({"body.pitch": -360}, 0.26, 0.77, ramp=0.25),
            held(_FORE_TUCKED, 0.24, 0.38, 0.62, 0.77),
            held(_HIND_TUCKED, 0.29, 0.45, 0.56, 0.77),
            Keys(
                {0.0: REST, 0.18: _GATHERED, 0.38: _SOARING}
                | {0.56: {"spine.pitch": 36, "neck.pitch": 20}, 0.82: _LANDING, 1.0: REST}
            ),
        ],
    ),
    "spin": Action(
        seconds=2.2,
        contact=0.4,
        layers=[
            *_circling(0.1, 0.86, 6, 360),
            held(_LEANING_IN, 0.0, 0.22, 0.7, 0.94),
            held({**HAPPY, "tail.wag": 50}, 0.0, 0.2, 0.8, 1.0),
        ],
    ),
    "chase_tail": Action(
        seconds=3.6,
        contact=0.45,
        layers=[
            *_circling(0.1, 0.86, 10, -720),
            held({"head.yaw": -60, "tail.wag": 60, "ear.out": 12}, 0.0, 0.08, 0.1, 0.24),
            held(_AFTER_THE_TAIL, 0.1, 0.26, 0.72, 0.88),
            Wave({"jaw.pitch": 15, "tail.wag": 20}, cycles=8, during=(0.2, 0.8)),
            Wave(_DIZZY, cycles=5, peak=0.9, during=(0.78, 1.0)),
        ],
    ),
}
