"""Poses that several actions share. Clips that meet in a posture meet in exactly these."""

from inkwalk.motion.notation import Pose, of

PAW_UP: Pose = {"y": 0.11, "fold": 45, "pitch": 40}
HIND_PAW_UP: Pose = {"y": 0.07, "pitch": 20}

SEATED: Pose = {
    "hips.y": -1,
    "chest.rise": 0.03,
    "spine.pitch": 12,
    "body.z": -0.03,
    "hind.flat": 1,
    "hind.splay": 24,
    "tail.lift": 0.3,
    "tail.wag": 50,
}
HIND_SEATED: Pose = {"under": 1, "x": 0.13}
FORE_SEATED: Pose = {"under": 1, "z": 0.08}
SIT: Pose = {**SEATED, **of("hind", HIND_SEATED), **of("fore", FORE_SEATED)}

LYING: Pose = {
    "hips.y": -1,
    "chest.y": -1,
    "hind.flat": 1,
    "hind.splay": 34,
    "fore.flat": 1,
    "fore.splay": -6,
    "neck.pitch": -6,
    "tail.lift": -0.7,
    "tail.curl": -25,
    "tail.wag": 50,
}
HIND_LYING: Pose = {"under": 1, "x": 0.2}
FORE_LYING: Pose = {"under": 1, "z": 0.05, "x": 0.03}
LIE: Pose = {**LYING, **of("hind", HIND_LYING), **of("fore", FORE_LYING)}

PAWS_IN_THE_AIR: Pose = {
    **of("fore", {"free": 1, "tuck": 0.36, "swing": 5, "fold": 85, "pitch": 20}),
    **of("hind", {"free": 1, "tuck": 0.3, "swing": 8, "spread": 10, "pitch": 35}),
}

# As they are when it lies, but going wherever the body rolls.
PAWS_FOLDED: Pose = {
    **of("fore", {"free": 1, "tuck": 0.3, "swing": 58, "fold": 10, "pitch": -40}),
    **of("hind", {"free": 1, "tuck": 0.5, "swing": 48, "spread": 8}),
}

ON_HIND_LEGS: Pose = {
    "body.upright": 0.86,
    "body.z": -0.14,
    "hips.y": -0.16,
    "hind.splay": 16,
    "neck.pitch": 14,
    "tail.lift": 0.6,
    "fore.free": 1,
}
BEGGING_PAWS: Pose = of("fore", {"tuck": 0.5, "swing": -22, "fold": 85, "pitch": 25})

HAPPY: Pose = {"jaw.pitch": 18, "ear.out": 8, "tail.lift": 0.4}
