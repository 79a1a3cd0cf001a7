"""Sitting, lying and sleeping, and the ways between them."""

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
from inkwalk.motion.quadruped.poses import (
    FORE_LYING,
    FORE_SEATED,
    HIND_LYING,
    HIND_PAW_UP,
    HIND_SEATED,
    LIE,
    LYING,
    PAW_UP,
    PAWS_FOLDED,
    PAWS_IN_THE_AIR,
    SEATED,
    SIT,
)

_SITTING_DOWN: list[Layer] = [
    Keys({0.0: REST, 0.16: {"hips.y": -0.04, "body.z": 0.03}, 0.78: SEATED}),
    Keys({0.0: REST, 0.35: {"neck.pitch": 14, "head.pitch": 12}, 0.8: {"head.pitch": -5}, 1: REST}),
    Step("left_hind", 0.08, 0.32, HIND_SEATED, HIND_PAW_UP),
    Step("right_hind", 0.28, 0.52, HIND_SEATED, HIND_PAW_UP),
    Step("left_fore", 0.44, 0.66, FORE_SEATED, PAW_UP),
    Step("right_fore", 0.64, 0.86, FORE_SEATED, PAW_UP),
]

_ELBOWS_DOWN = {"chest.y": -0.7, "hips.y": -0.3, "body.z": -0.04, "fore.flat": 0.6}
_LYING_DOWN: list[Layer] = [
    Keys({0.04: REST, 0.52: _ELBOWS_DOWN, 0.9: LYING}),
    Keys({0.0: REST, 0.3: {"neck.pitch": 22, "head.pitch": 22}, 0.7: {"neck.pitch": 8}, 1: REST}),
    Step("left_fore", 0.06, 0.3, FORE_LYING, PAW_UP),
    Step("right_fore", 0.26, 0.48, FORE_LYING, PAW_UP),
    Step("left_hind", 0.42, 0.62, HIND_LYING, HIND_PAW_UP),
    Step("right_hind", 0.58, 0.78, HIND_LYING, HIND_PAW_UP),
]

_SLIDING_DOWN: list[Layer] = [
    Hold(SIT),
    Keys({0.08: REST, 0.88: change(SEATED, LYING)}),
    Keys({0.0: REST, 0.4: {"neck.pitch": 18, "head.pitch": 18}, 1.0: REST}),
    Step("left_fore", 0.06, 0.4, change(FORE_SEATED, FORE_LYING), PAW_UP),
    Step("right_fore", 0.36, 0.7, change(FORE_SEATED, FORE_LYING), PAW_UP),
    Step("left_hind", 0.5, 0.72, change(HIND_SEATED, HIND_LYING), {"y": 0.04}),
    Step("right_hind", 0.7, 0.92, change(HIND_SEATED, HIND_LYING), {"y": 0.04}),
]

_DOWN = {"hips.y": -1, "chest.y": -1}
_BUCKLING = {"hips.y": -0.4, "chest.y": -0.3, "body.roll": 14, "body.x": -0.12, "head.pitch": -20}
_ON_ITS_SIDE = {**_DOWN, "body.roll": 92, "body.x": -0.35, "neck.pitch": 15}
_ON_ITS_BACK = {
    **_DOWN,
    "body.roll": 160,
    "body.x": -0.5,
    "neck.pitch": 20,
    "head.roll": -60,
    "head.pitch": -20,
    "jaw.pitch": 24,
    "tail.lift": 0.3,
}
_STIFF = {
    **of("fore", {"free": 1, "tuck": 0.1, "fold": 55, "pitch": 20, "spread": 4}),
    **of("hind", {"free": 1, "tuck": 0.04, "pitch": 40, "spread": 6}),
}
_KEELING_OVER = [
    Keys({0.0: REST, 0.3: _BUCKLING, 0.62: _ON_ITS_SIDE, 1.0: _ON_ITS_BACK}),
    Keys({0.24: REST, 0.5: PAWS_FOLDED, 0.76: PAWS_IN_THE_AIR, 1.0: _STIFF}),
]

_STRUCK = {"body.z": -0.08, "head.pitch": -30, "neck.pitch": -14, "jaw.pitch": 25, "ear.out": 25}
_ASLEEP = {
    "spine.yaw": -30,
    "neck.pitch": 75,
    "head.pitch": 12,
    "head.yaw": -60,
    "head.roll": 18,
    "ear.back": 14,
}
_BOW = {"chest.y": -0.92, "body.z": -0.2, "spine.pitch": -22, "fore.flat": 1}
_YAWN = {"head.pitch": -32, "jaw.pitch": 38, "ear.back": 30, "tail.lift": 0.6}
_LEANING_OUT = {"body.z": 0.38, "hips.y": -0.3, "spine.pitch": -26, "head.pitch": -24}

ACTIONS = {
    "sit": Action(1.3, _SITTING_DOWN, contact=1.0, ends="sit"),
    "rise_from_sit": Action(0.8, [Within(1, 0, _SITTING_DOWN)], contact=0.5, starts="sit"),
    "lie_down": Action(1.6, _LYING_DOWN, contact=1.0, ends="lie"),
    "rise_from_lie": Action(1.0, [Within(1, 0, _LYING_DOWN)], contact=0.5, starts="lie"),
    "lie_from_sit": Action(1.1, _SLIDING_DOWN, contact=1.0, starts="sit", ends="lie"),
    "sit_from_lie": Action(1.0, [Within(1, 0, _SLIDING_DOWN)], 1.0, starts="lie", ends="sit"),
    "sleep": Action(
        seconds=3.6,
        loop=True,
        starts="lie",
        ends="lie",
        layers=[
            Hold(LIE),
            Hold({**_ASLEEP, "tail.wag": 70, "tail.curl": -30}),
            Wave({"chest.rise": 0.012, "spine.pitch": 3}),
            Keys({0.6: REST, 0.64: {"right_ear.out": 20}, 0.7: REST}),
        ],
    ),
    "play_dead": Action(
        seconds=2.2,
        contact=1.0,
        ends="back",
        layers=[
            Keys({0.0: REST, 0.08: _STRUCK, 0.3: REST}),
            Within(0.12, 0.8, _KEELING_OVER),
            Keys({0.84: REST, 0.89: {"left_hind.tuck": 0.14}, 0.96: REST}),  # A last twitch.
        ],
    ),
    "rise_from_back": Action(1.3, [Within(1, 0, _KEELING_OVER)], contact=0.5, starts="back"),
    # The forelegs with a yawn, and then the hind legs.
    "stretch": Action(
        seconds=3.8,
        contact=0.3,
        layers=[
            Step("left_fore", 0.01, 0.1, {"z": 0.44}, PAW_UP),
            Step("right_fore", 0.08, 0.17, {"z": 0.44}, PAW_UP),
            Keys(
                {0.03: REST, 0.26: _BOW, 0.4: _BOW, 0.66: _LEANING_OUT, 0.76: _LEANING_OUT}
                | {0.92: REST}
            ),
            held(_YAWN, 0.16, 0.3, 0.36, 0.46),
            held({"hind.pitch": 30, "hind.fold": 25, "tail.lift": -0.2}, 0.52, 0.66, 0.76, 0.86),
            Step("left_fore", 0.8, 0.9, {"z": -0.44}, PAW_UP),
            Step("right_fore", 0.88, 0.98, {"z": -0.44}, PAW_UP),
        ],
    ),
}
