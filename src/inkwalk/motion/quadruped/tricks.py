"""What an animal has been taught."""

from inkwalk.motion.notation import (
    REST,
    Action,
    Hold,
    Keys,
    Pose,
    Step,
    Wave,
    held,
    in_turn,
    of,
    paces,
)
from inkwalk.motion.quadruped.poses import (
    BEGGING_PAWS,
    HAPPY,
    HIND_PAW_UP,
    LIE,
    ON_HIND_LEGS,
    PAWS_FOLDED,
    PAWS_IN_THE_AIR,
    SIT,
)


def _offering(paw: Pose) -> Pose:
    """The right forepaw is raised, and the weight is over the left."""
    return {**of("right_fore", {"free": 1, **paw}), "body.x": 0.04, "spine.roll": -8}


_SITTING_UP = {"body.upright": 0.8, "fore.free": 1, "spine.pitch": 8, "head.pitch": -14}
_GATHERED = {"chest.y": -0.14, "neck.pitch": 12}
_PAW_OUT = _offering({"swing": 40, "tuck": 0.12, "fold": 22, "pitch": 5})
_PAW_DRAWN = _offering({"swing": 40, "tuck": 0.5, "fold": 70})
_PAW_HIGH = _offering({"swing": 72, "tuck": 0.06, "fold": -22, "pitch": -15, "spread": 12})
_REARED = {"body.upright": 0.45, "left_fore.free": 1, "left_fore.tuck": 0.3, "left_fore.fold": 70}
_PAW_WAVING = _offering({"swing": 84, "tuck": 0.12, "fold": 10, "spread": 34})

_ROLLING = {"hind.flat": -1, "fore.flat": -1, "hind.splay": -34, "neck.pitch": 42, "head.pitch": 35}

_REINS = of("fore", {"tuck": 0.22, "swing": 0, "spread": -14, "fold": 40})
_CROSSED = {**_REINS, "left_fore.swing": 12}
_LASSO = {
    **_REINS,
    **of("right_fore", {"swing": 80, "spread": 48, "tuck": 0.08, "fold": -10}),
}
_RIDING = {**ON_HIND_LEGS, "hips.y": -0.24, "hind.splay": 34, "jaw.pitch": 16}
# Right, left, right, right; left, right, left, left.
_HOOFBEATS = ("right", "left", "right", "right", "left", "right", "left", "left")
_BEAT = 0.085

ACTIONS = {
    "beg": Action(
        seconds=2.8,
        contact=0.5,
        starts="sit",
        ends="sit",
        layers=[
            Hold(SIT),
            Keys({0.0: REST, 0.1: _GATHERED, 0.22: REST, 0.84: REST, 0.92: _GATHERED, 1.0: REST}),
            held({**_SITTING_UP, **BEGGING_PAWS}, 0.1, 0.32, 0.72, 0.9),
            Wave(of("fore", {"swing": 12, "fold": -14}), cycles=6, during=(0.3, 0.76)),
            held({"head.roll": 14, "ear.back": 12}, 0.3, 0.45, 0.65, 0.8),
            Wave({"tail.wag": 30}, cycles=5, during=(0.1, 0.9)),
        ],
    ),
    "shake_hands": Action(
        seconds=2.2,
        contact=0.45,
        starts="sit",
        ends="sit",
        layers=[
            Hold(SIT),
            held(_PAW_OUT, 0.05, 0.3, 0.72, 0.95),
            Wave({"right_fore.swing": 10, "head.pitch": 2}, cycles=6, during=(0.28, 0.76)),
            held({"head.roll": -10, "head.pitch": -8, "jaw.pitch": 10}, 0.0, 0.25, 0.75, 1.0),
            Wave({"tail.wag": 30}, cycles=4, during=(0.1, 0.9)),
        ],
    ),
    "high_five": Action(
        seconds=1.8,
        contact=0.48,
        starts="sit",
        ends="sit",
        layers=[
            Hold(SIT),
            Keys({0.0: REST, 0.12: _GATHERED, 0.3: REST}),
            Keys({0.08: REST, 0.33: _PAW_DRAWN, 0.46: _PAW_HIGH, 0.6: _PAW_HIGH, 0.92: REST}),
            held({**_REARED, "left_fore.swing": -40}, 0.16, 0.42, 0.58, 0.82),
            held({**HAPPY, "head.pitch": -18, "head.yaw": 10}, 0.1, 0.42, 0.62, 0.98),
        ],
    ),
    "wave": Action(
        seconds=2.4,
        contact=0.5,
        starts="sit",
        ends="sit",
        layers=[
            Hold(SIT),
            held(_PAW_WAVING, 0.04, 0.26, 0.76, 0.96),
            held({"spine.roll": -14}, 0.04, 0.26, 0.76, 0.96),
            Wave(of("right_fore", {"spread": 20, "fold": -20}), 5, 0.5, during=(0.2, 0.82)),
            held({**HAPPY, "head.roll": -16, "head.yaw": 10}, 0.0, 0.25, 0.75, 1.0),
            Wave({"tail.wag": 30, "spine.roll": 2}, cycles=5, during=(0.1, 0.9)),
        ],
    ),
    "roll_over": Action(
        seconds=2.4,
        contact=0.5,
        starts="lie",
        ends="lie",
        layers=[
            Hold(LIE),
            Keys({0.0: REST, 0.14: {"body.roll": -10}, 0.88: {"body.roll": 360}}),
            Keys({0.0: REST, 0.18: {"head.yaw": 50, "head.roll": 25}, 0.6: REST}),
            Keys({0.1: REST, 0.2: {"body.x": 0.08}, 0.6: {"body.x": -0.3}, 0.88: REST}),
            held(_ROLLING, 0.22, 0.42, 0.6, 0.8),
            Keys(
                {0.14: REST, 0.32: PAWS_FOLDED, 0.5: PAWS_IN_THE_AIR, 0.68: PAWS_FOLDED, 0.88: REST}
            ),
            Keys({0.3: REST, 0.45: {"spine.yaw": 26}, 0.6: {"spine.yaw": -22}, 0.8: REST}),
            held({"jaw.pitch": 18}, 0.3, 0.5, 0.85, 1.0),
        ],
    ),
    # A pirouette on the hind legs.
    "dance": Action(
        seconds=3.6,
        contact=0.3,
        layers=[
            Keys({0.0: REST, 0.06: _GATHERED, 0.13: REST, 0.9: REST, 0.95: _GATHERED, 1.0: REST}),
            held({**ON_HIND_LEGS, **BEGGING_PAWS, "fore.swing": 8}, 0.06, 0.2, 0.82, 0.94),
            held({"jaw.pitch": 18, "head.pitch": -12}, 0.1, 0.2, 0.8, 0.95),
            Hold({"hind.under": 1, "fore.under": 1}),
            Keys({0.22: REST, 0.8: {"body.yaw": 360}}),
            *paces("left_hind", 0.24, 0.76, 5, HIND_PAW_UP),
            *paces("right_hind", 0.292, 0.812, 5, HIND_PAW_UP),
            Wave(in_turn("fore", {"swing": 34, "tuck": -0.12}), 5, 0.3, during=(0.14, 0.86)),
            Wave({"spine.yaw": 16, "head.roll": 12, "tail.wag": 40}, 5, 0.3, during=(0.14, 0.86)),
        ],
    ),
    # The horse-riding dance: forepaws crossed on the reins, then one swings the lasso.
    "gangnam": Action(
        seconds=4.3,
        contact=0.3,
        layers=[
            Keys({0.0: REST, 0.04: _GATHERED, 0.1: REST, 0.92: REST, 0.96: _GATHERED, 1.0: REST}),
            held(_RIDING, 0.04, 0.15, 0.85, 0.95),
            Keys(
                {0.04: REST, 0.15: _CROSSED, 0.47: _CROSSED, 0.54: _LASSO, 0.83: _LASSO, 0.95: REST}
            ),
            Step("left_hind", 0.02, 0.08, {"x": 0.16}, HIND_PAW_UP),
            Step("right_hind", 0.08, 0.14, {"x": 0.16}, HIND_PAW_UP),
            *(
                Step(f"{side}_hind", start, start + 0.8 * _BEAT, REST, {"y": 0.26, "x": 0.05})
                for beat, side in enumerate(_HOOFBEATS)
                for start in [0.165 + beat * _BEAT]
            ),
            Wave({"hips.rise": 0.06, "head.pitch": -6}, 1 / _BEAT, 0.2, during=(0.1, 0.9)),
            Wave({"fore.swing": 10, "fore.fold": -18}, 1 / _BEAT, 0.21, during=(0.1, 0.9)),
            Wave({"right_fore.spread": 20}, 1 / _BEAT, 0.19, during=(0.48, 0.88)),
            Wave({"spine.yaw": 8, "tail.wag": 35}, 0.5 / _BEAT, 0.2, during=(0.1, 0.9)),
            Step("left_hind", 0.86, 0.92, {"x": -0.16}, HIND_PAW_UP),
            Step("right_hind", 0.92, 0.98, {"x": -0.16}, HIND_PAW_UP),
        ],
    ),
}
