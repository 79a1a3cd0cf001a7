"""Barking, howling and growling."""

from inkwalk.motion.notation import REST, Action, Keys, Step, Wave, held

_BREATH_IN = {"body.z": -0.06, "chest.y": -0.08, "neck.pitch": -4, "head.pitch": 8}
_WOOF = {"body.z": 0.08, "neck.pitch": 14, "head.pitch": -24, "jaw.pitch": 38, "ear.back": 14}
_TO_THE_MOON = {
    "head.pitch": -68,
    "neck.pitch": 4,
    "spine.pitch": -10,
    "hips.y": -0.2,
    "ear.back": 30,
    "tail.lift": -0.3,
}
_MENACING = {
    "chest.y": -0.26,
    "hips.y": -0.1,
    "body.z": 0.07,
    "neck.pitch": 44,
    "head.pitch": -2,
    "jaw.pitch": 13,
    "ear.back": 55,
    "tail.lift": 0.35,
}

ACTIONS = {
    "bark": Action(
        seconds=1.5,
        contact=0.3,
        layers=[
            Keys(
                {0.0: REST, 0.2: _BREATH_IN, 0.3: _WOOF}
                | {0.5: _BREATH_IN, 0.6: _WOOF, 0.76: {"body.z": 0.02}, 1.0: REST}
            ),
            held({"tail.lift": 0.7, "ear.out": 10}, 0.0, 0.2, 0.7, 1.0),
            Step("fore", 0.52, 0.68, REST, {"y": 0.06, "pitch": 15}),
            Keys({0.5: REST, 0.6: {"chest.y": 0.07}, 0.72: REST}),
        ],
    ),
    "howl": Action(
        seconds=3.0,
        contact=0.5,
        layers=[
            Keys({0.0: REST, 0.12: _BREATH_IN, 0.34: _TO_THE_MOON, 0.78: _TO_THE_MOON, 1.0: REST}),
            Keys({0.2: REST, 0.38: {"jaw.pitch": 30}, 0.72: {"jaw.pitch": 16}, 0.86: REST}),
            Wave({"head.roll": 4, "jaw.pitch": 3}, cycles=4, during=(0.3, 0.85)),
        ],
    ),
    "growl": Action(
        seconds=2.2,
        contact=0.5,
        layers=[
            held(_MENACING, 0.0, 0.28, 0.78, 1.0),
            Step(
                "left_fore", 0.1, 0.34, {"z": 0.2, "x": 0.06}, {"y": 0.1, "fold": 45, "pitch": 40}
            ),
            Step("left_fore", 0.78, 0.98, {"z": -0.2, "x": -0.06}, {"y": 0.08, "pitch": 30}),
            Wave({"jaw.pitch": 4}, cycles=11, during=(0.2, 0.85)),
        ],
    ),
}
