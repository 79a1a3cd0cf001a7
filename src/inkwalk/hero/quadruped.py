"""The four-legged template: a dog, a metre at the shoulder, that stretches to cats and calves."""

import math

from inkwalk.hero.template import AT_JOINT, Chain, Joint, Landmark, Sized, Template, ball

_SHAPE_SPREAD = {
    "length": 0.09,
    "girth": 0.2,
    "waist": 0.2,
    "neck_length": 0.25,
    "neck_width": 0.15,
    "head": 0.3,
    "skull": 0.12,
    "muzzle_length": 0.3,
    "muzzle_width": 0.13,
    "ear_length": 0.35,
    "ear_width": 0.3,
    "ear_gap": 0.15,
    "ear_height": 0.15,
    "eye_gap": 0.12,
    "leg": 0.18,
    "leg_width": 0.3,
    "thigh": 0.15,
    "paw": 0.15,
    "tail_length": 0.4,
    "tail_width": 0.3,
    "tail_bush": 0.35,
}

_TRUNK = ("girth*0.7", "girth", "length")
_GIRTH = ("girth*0.7", "girth", "girth*0.6")
_WAIST = ("girth*0.7 waist*0.6", "girth waist", "girth*0.6 waist*0.5")
_STANCE = ("girth*0.7 leg_width*0.2", "", "length")
_MUZZLE = ("head", "head", "head muzzle_length*0.6")
_JAW = ("head", "head muzzle_width*0.7", "head muzzle_length*0.6")
_SNOUT = "head muzzle_width"
_EAR = ("head*0.7", "head*0.7 ear_length", "head*0.7 ear_width")
_EAR_ROOT = ("head skull ear_gap", "head skull ear_height", "head skull")
_EYE = ("head skull eye_gap", "head skull", "head skull*0.7")
_HAUNCH = "leg_width*0.4 thigh girth*0.4"
_STIFLE = "leg_width*0.7 thigh"
_SHANK = "leg_width"
_BUSH = "tail_width tail_bush"

_ELBOW = Sized((0.005, -0.29, -0.05), "leg")
_WRIST = Sized((-0.01, -0.37, 0.01), "leg")
_FRONT_PAW = Sized((0, -0.14, 0.02), "leg")
_KNEE = Sized((0.025, -0.33, 0.06), "leg")
_HOCK = Sized((0, -0.28, -0.18), "leg")
_HIND_PAW = Sized((0, -0.19, 0.01), "leg")
_TAIL_LINK = Sized((0, 0, -0.21), "tail_length")

_JOINTS = (
    Joint("hips", None, AT_JOINT, (0.17, 0.01, 0.04)),
    Joint("spine", "hips", Sized((0, 0, 0.36), _TRUNK), (0.15, 0.15, 0.06)),
    Joint("chest", "spine", Sized((0, 0, 0.3), _TRUNK), (0.08, 0.08, 0.04)),
    Joint("neck", "chest", Sized((0, 0.04, 0.23), _TRUNK), (0.4, 0.35, 0.1), keeps=0.4),
    Joint("head", "neck", Sized((0, 0.3, 0.25), "neck_length"), (0.4, 0.7, 0.25)),
    Joint("tail_1", "hips", Sized((0, 0.13, -0.12), _TRUNK), (0.9, 0.15, 0.02), keeps=1.0),
    Joint("tail_2", "tail_1", _TAIL_LINK, (0.6, 0.15, 0.02), keeps=1.0),
    Joint("tail_3", "tail_2", _TAIL_LINK, (0.6, 0.15, 0.02), keeps=1.0),
    Joint(
        "left_ear", "head", Sized((0.095, 0.105, -0.02), _EAR_ROOT), (0.25, 0.3, 0.35), keeps=1.0
    ),
    Joint("left_shoulder", "chest", Sized((0.125, -0.03, 0.24), _STANCE), (0.3, 0.08, 0.12)),
    Joint("left_elbow", "left_shoulder", _ELBOW, (0.3, 0.05, 0.05)),
    Joint("left_wrist", "left_elbow", _WRIST, (0.3, 0.05, 0.03)),
    Joint("left_front_paw", "left_wrist", _FRONT_PAW, (0.25, 0.15, 0.03)),
    Joint("left_hip", "hips", Sized((0.11, -0.03, 0), _STANCE), (0.35, 0.12, 0.12)),
    Joint("left_knee", "left_hip", _KNEE, (0.3, 0.04, 0.04)),
    Joint("left_hock", "left_knee", _HOCK, (0.3, 0.04, 0.04)),
    Joint("left_hind_paw", "left_hock", _HIND_PAW, (0.25, 0.15, 0.03)),
)


def _paw(name: str, part: str) -> Chain:
    along, across = "leg_width*0.6 paw", "leg_width*0.8 paw"
    return Chain(
        name,
        part,
        name,
        Sized((0, -0.005, 0.005), along),
        Sized((0, -0.012, 0.04), along),
        Sized((0.047, 0.042, 0.047), across),
        Sized((0.051, 0.035, 0.047), across),
        2,
        0.012,
    )


# fmt: off
_CHAINS = (
    Chain("chest", "torso", "chest",
          Sized((0, -0.06, 0.14), _TRUNK), Sized((0, -0.04, -0.1), _TRUNK),
          Sized((0.19, 0.27, 0.25), _GIRTH), Sized((0.195, 0.245, 0.24), _GIRTH), 3, 0.05),
    Chain("belly", "torso", "spine",
          Sized((0, -0.02, 0.08), _TRUNK), Sized((0, 0.05, -0.15), _TRUNK),
          Sized((0.18, 0.22, 0.2), _GIRTH), Sized((0.145, 0.15, 0.16), _WAIST), 3, 0.04),
    Chain("rump", "torso", "hips", Sized((0, 0.05, 0.14), _TRUNK), Sized((0, 0.03, 0), _TRUNK),
          Sized((0.145, 0.15, 0.16), _WAIST), Sized((0.15, 0.17, 0.17), _GIRTH), 2, 0.04),
    Chain("neck", "torso", "neck",
          Sized((0, -0.03, -0.02), "neck_length"), Sized((0, 0.27, 0.22), "neck_length"),
          Sized((0.16, 0.19, 0.19), "neck_width girth*0.6"),
          ball(0.115, "neck_width*0.6 head*0.7"), 4, 0.06),
    Chain("skull", "head", "head",
          Sized((0, 0.015, 0.01), "head"), Sized((0, 0.025, 0.05), "head"),
          Sized((0.125, 0.125, 0.135), "head skull"), Sized((0.115, 0.115, 0.125), "head skull"),
          2, 0.03),
    Chain("muzzle", "head", "head",
          Sized((0, -0.015, 0.14), _MUZZLE), Sized((0, -0.025, 0.265), _MUZZLE),
          Sized((0.072, 0.07, 0.075), _SNOUT), Sized((0.053, 0.05, 0.05), _SNOUT), 4, 0.035),
    Chain("jaw", "head", "head", Sized((0, -0.065, 0.08), _JAW), Sized((0, -0.078, 0.25), _JAW),
          Sized((0.07, 0.055, 0.07), _SNOUT), Sized((0.036, 0.028, 0.036), _SNOUT), 3, 0.015),
    Chain("nose", "head", "head",
          Sized((0, -0.003, 0.298), _MUZZLE), Sized((0, -0.003, 0.298), _MUZZLE),
          Sized((0.032, 0.025, 0.026), "head"), Sized((0.032, 0.025, 0.026), "head"), 1, 0.008),
    Chain("tail_1", "tail", "tail_1", AT_JOINT, _TAIL_LINK,
          ball(0.05, "tail_width*0.6"), ball(0.038, "tail_width tail_bush*0.8"), 4, 0.03),
    Chain("tail_2", "tail", "tail_2", AT_JOINT, _TAIL_LINK,
          ball(0.038, "tail_width tail_bush*0.8"), ball(0.03, _BUSH), 4, 0.004),
    Chain("tail_3", "tail", "tail_3", AT_JOINT, _TAIL_LINK,
          ball(0.03, _BUSH), ball(0.016, "tail_width tail_bush*0.6"), 4, 0.004),
    Chain("left_ear_base", "ear", "left_ear",
          Sized((0, 0.015, 0), _EAR), Sized((0, 0.08, 0), _EAR),
          Sized((0.024, 0.04, 0.045), _EAR), Sized((0.02, 0.055, 0.062), _EAR), 2, 0.015),
    Chain("left_ear_tip", "ear", "left_ear", Sized((0, 0.09, 0), _EAR), Sized((0, 0.16, 0), _EAR),
          Sized((0.02, 0.05, 0.06), _EAR), Sized((0.015, 0.03, 0.026), _EAR), 2, 0.004),
    Chain("left_shoulder", "foreleg", "left_shoulder", Sized((-0.01, 0, 0), "leg"), _ELBOW,
          Sized((0.075, 0.15, 0.13), _HAUNCH), Sized((0.06, 0.075, 0.075), _SHANK), 3, 0.05),
    Chain("left_forearm", "foreleg", "left_elbow", AT_JOINT, _WRIST,
          Sized((0.055, 0.066, 0.066), _SHANK), ball(0.042, _SHANK), 5, 0.012),
    Chain("left_pastern", "foreleg", "left_wrist", AT_JOINT, _FRONT_PAW,
          ball(0.044, _SHANK), ball(0.039, _SHANK), 3, 0.006),
    _paw("left_front_paw", "foreleg"),
    Chain("left_thigh", "hind_leg", "left_hip", Sized((0, 0.01, 0), "leg"), _KNEE,
          Sized((0.085, 0.16, 0.16), _HAUNCH), Sized((0.06, 0.09, 0.1), _STIFLE), 4, 0.045),
    Chain("left_shin", "hind_leg", "left_knee", AT_JOINT, _HOCK,
          Sized((0.056, 0.085, 0.088), _STIFLE), Sized((0.038, 0.046, 0.046), _SHANK), 4, 0.015),
    Chain("left_cannon", "hind_leg", "left_hock", AT_JOINT, _HIND_PAW,
          Sized((0.038, 0.046, 0.046), _SHANK), ball(0.037, _SHANK), 4, 0.006),
    _paw("left_hind_paw", "hind_leg"),
)
# fmt: on

_LEGS = ("foreleg", "hind_leg")
_LANDMARKS = (
    Landmark("nose", "head", Sized((0, -0.005, 0.31), _MUZZLE), 4.0),
    Landmark("chin", "head", Sized((0, -0.1, 0.24), _JAW), 1.5),
    Landmark("eye", "head", Sized((0.062, 0.055, 0.135), _EYE), 4.0),
    Landmark("ear_base", "left_ear", Sized((0, 0.01, 0))),
    Landmark("ear_tip", "left_ear", Sized((0, 0.175, 0), _EAR), on=("ear",)),
    Landmark("tail_base", "tail_1"),
    Landmark("tail_tip", "tail_3", _TAIL_LINK, 0.7, on=("tail",)),
    Landmark("elbow", "left_elbow", weight=0.7),
    Landmark("wrist", "left_wrist", weight=0.7, on=_LEGS),
    Landmark("front_paw", "left_front_paw", Sized((0, -0.01, 0.03)), 1.5, on=("foreleg",)),
    Landmark("knee", "left_hip", Sized((0, -0.26, 0.03), "leg"), 0.4),
    Landmark("hock", "left_hock", weight=0.7, on=_LEGS),
    Landmark("hind_paw", "left_hind_paw", Sized((0, -0.01, 0.03)), 1.5, on=("hind_leg",)),
)

_FOLDED_HIND_LEG = {
    "left_knee": (1.7, 0, 0),
    "left_hock": (-1.9, 0, 0),
    "left_hind_paw": (1.4, 0, 0),
}

QUADRUPED = Template(
    kind="quadruped",
    shape_spread=_SHAPE_SPREAD,
    joints=_JOINTS,
    chains=_CHAINS,
    landmarks=_LANDMARKS,
    parts=("torso", "head", "ear", "foreleg", "hind_leg", "tail"),
    head_parts=("head",),
    leg_parts=_LEGS,
    rest={"head": (0.1, 0, 0), "tail_1": (-0.3, 0, 0), "left_ear": (0, -0.25, -2.7)},
    postures={
        "stand": {},
        "sit": {
            "hips": (-1.0, 0, 0),
            "spine": (0.25, 0, 0),
            "neck": (0.35, 0, 0),
            "head": (0.4, 0, 0),
            "tail_1": (1.2, 0, 0),
            "left_shoulder": (0.7, 0, 0),
            "left_hip": (-0.35, 0, 0),
            **_FOLDED_HIND_LEG,
        },
        "lie": {
            "left_shoulder": (0.2, 0, 0),
            "left_elbow": (-1.65, 0, 0),
            "left_front_paw": (1.3, 0, 0),
            "left_hip": (-1.1, 0, 0),
            **_FOLDED_HIND_LEG,
        },
    },
    feet=("left_front_paw", "right_front_paw", "left_hind_paw", "right_hind_paw"),
    usual_yaw=math.pi / 2,
    lean=0.09,
    builds={
        "dog": {"head": 0.15, "ear_width": 0.1, "tail_bush": 0.2},
        "cat": {
            "head": 0.2,
            "skull": 0.1,
            "muzzle_length": -0.95,
            "ear_length": -0.35,
            "neck_length": -0.4,
            "leg": -0.2,
            "leg_width": 0.15,
            "tail_length": 0.25,
            "waist": 0.2,
        },
        "hoofed": {
            "head": 0.2,
            "muzzle_length": 0.15,
            "muzzle_width": 0.3,
            "girth": 0.2,
            "waist": 0.3,
            "tail_width": -0.4,
            "ear_length": -0.2,
        },
        "heavy": {
            "head": 0.55,
            "girth": 0.45,
            "waist": 0.35,
            "leg_width": 0.65,
            "leg": -0.1,
            "neck_length": -0.5,
            "tail_width": -0.4,
            "tail_length": -0.4,
            "ear_width": 0.4,
        },
        "cartoon": {"head": 0.75, "leg": -0.4, "leg_width": 0.2, "length": -0.2, "waist": 0.2},
    },
    shape_ranges={
        "head": (0.0, 1.3),
        "neck_length": (-1.0, 0.2),
        "tail_length": (-1.2, 0.35),
        "tail_width": (-0.5, 0.6),
        "ear_length": (-0.5, 0.9),
    },
    variants={"pricked_ears": {"left_ear": (0, 0.8, -0.45)}},
    stock={"tail_1": (0.45, 0, 0), "tail_2": (0.45, 0, 0), "tail_3": (0.45, 0, 0)},
)
