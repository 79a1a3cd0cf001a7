"""The two-legged template: an adult of 1.6 metres that stretches to toddlers and stick figures."""

from inkwalk.hero.bodies.template import AT_JOINT, Chain, Joint, Landmark, Sized, Template, ball

_SHAPE_SPREAD = {
    "torso": 0.13,
    "girth": 0.22,
    "chest": 0.12,
    "waist": 0.15,
    "hips": 0.12,
    "neck_length": 0.45,
    "neck_width": 0.25,
    "head": 0.4,
    "eye_gap": 0.2,
    "limb_width": 0.3,
    "arm": 0.16,
    "arm_width": 0.12,
    "cuff": 0.15,
    "hand": 0.2,
    "leg": 0.2,
    "shin": 0.05,
    "leg_width": 0.15,
    "hem": 0.25,
    "foot": 0.25,
    "foot_length": 0.2,
    "skirt_length": 0.4,
    "skirt_width": 0.25,
}


def _trunk(width: str) -> tuple[str, str, str]:
    return (f"girth {width}", "torso*0.7 girth*0.3", f"girth*0.9 {width}*0.8")


_ARM = "arm leg*0.5"
_SLEEVE = "limb_width arm_width"
_HAND = "hand limb_width*0.4"
_KNEE_WIDTH = "limb_width leg_width hem*0.4"
_SOLE = ("", "foot*0.6", "foot foot_length")
_SHOE = ("foot*0.8", "foot*0.6", "foot")
_SKIRT = ("girth hips", "skirt_length leg*0.5", "")
_SKIRT_TOP = ("girth waist", "skirt_length", "girth waist")
_SKIRT_HEM = ("girth skirt_width", "skirt_length", "girth skirt_width")

_ELBOW = Sized((0, -0.27, 0), _ARM)
_KNEE = Sized((0, -0.39, 0), "leg")
_SKULL = Sized((0, 0.1, 0.01), "head")

_JOINTS = (
    Joint("hips", None, AT_JOINT, (0.12, 0.01, 0.08), pitch_range=(-0.5, 0.3)),
    Joint(
        "spine", "hips", Sized((0, 0.12, 0), "torso"), (0.16, 0.16, 0.1), pitch_range=(-0.3, 0.6)
    ),
    Joint("chest", "spine", Sized((0, 0.15, 0), "torso"), (0.1, 0.12, 0.06)),
    Joint(
        "neck", "chest", Sized((0, 0.22, 0), "torso"), (0.2, 0.01, 0.15), pitch_range=(-0.5, 0.4)
    ),
    Joint(
        "head",
        "neck",
        Sized((0, 0.08, 0), "neck_length"),
        (0.2, 0.6, 0.18),
        pitch_range=(-0.6, 0.3),
    ),
    Joint(
        "leftUpperArm",
        "chest",
        Sized((0.16, 0.16, 0), ("girth chest", "torso", "")),
        (0.5, 0.3, 0.8),
        roll_range=(-0.1, 3.0),
    ),
    Joint("leftLowerArm", "leftUpperArm", _ELBOW, (0.8, 0.9, 0.05), pitch_range=(-2.7, 0.0)),
    Joint("leftHand", "leftLowerArm", Sized((0, -0.23, 0), _ARM), (0.3, 0.05, 0.3)),
    Joint(
        "leftUpperLeg",
        "hips",
        Sized((0.08, -0.03, 0), ("girth hips", "", "")),
        (0.35, 0.3, 0.25),
        roll_range=(-0.2, 1.5),
    ),
    Joint("leftLowerLeg", "leftUpperLeg", _KNEE, (0.4, 0.25, 0.06), pitch_range=(0.0, 2.7)),
    Joint("leftFoot", "leftLowerLeg", Sized((0, -0.36, 0), "leg shin"), (0.3, 0.7, 0.1)),
)

# fmt: off
_CHAINS = (
    Chain("chest", "torso", "chest", Sized((0, 0.125, 0), "torso"), Sized((0, 0.02, 0), "torso"),
          Sized((0.17, 0.1, 0.095), _trunk("chest")),
          Sized((0.152, 0.13, 0.108), _trunk("chest")), 2, 0.02),
    Chain("belly", "torso", "spine", Sized((0, 0.1, 0), "torso"), AT_JOINT,
          Sized((0.145, 0.12, 0.105), _trunk("waist")),
          Sized((0.138, 0.12, 0.1), _trunk("waist")), 2, 0.02),
    Chain("pelvis", "torso", "hips", Sized((0, 0.07, 0), "torso"), Sized((0, 0, -0.005), "torso"),
          Sized((0.14, 0.11, 0.1), _trunk("waist")), Sized((0.155, 0.11, 0.108), _trunk("hips")),
          2, 0.02),
    Chain("neck", "torso", "neck",
          Sized((0, -0.03, 0), "neck_length"), Sized((0, 0.1, 0), "neck_length"),
          ball(0.045, "neck_width limb_width*0.5"), ball(0.042, "neck_width limb_width*0.5"), 3,
          0.012),
    Chain(
        "skull", "face", "head", _SKULL, _SKULL, ball(0.115, "head"), ball(0.115, "head"), 1, 0.01
    ),
    # Half a skirt hangs on each thigh, so that it follows the legs.
    Chain("left_skirt", "skirt", "leftUpperLeg",
          Sized((-0.055, 0.05, 0), ("girth hips", "", "")), Sized((-0.045, -0.24, 0), _SKIRT),
          Sized((0.13, 0.07, 0.112), _SKIRT_TOP), Sized((0.17, 0.04, 0.155), _SKIRT_HEM), 5, 0.02),
    Chain("left_upper_arm", "arm", "leftUpperArm", Sized((0, -0.03, 0), _ARM), _ELBOW,
          ball(0.052, _SLEEVE), ball(0.046, _SLEEVE), 5, 0.012),
    Chain("left_forearm", "arm", "leftLowerArm", AT_JOINT, Sized((0, -0.21, 0), _ARM),
          ball(0.046, _SLEEVE), ball(0.036, f"{_SLEEVE} cuff"), 5, 0.004),
    Chain("left_palm", "hand", "leftHand",
          Sized((0, -0.02, 0), "hand"), Sized((0, -0.065, 0), "hand"),
          Sized((0.024, 0.035, 0.028), _HAND), Sized((0.021, 0.042, 0.036), _HAND), 2, 0.004),
    Chain("left_thumb", "hand", "leftHand",
          Sized((0, -0.025, 0.015), "hand"), Sized((-0.008, -0.06, 0.048), "hand"),
          ball(0.018, _HAND), ball(0.013, _HAND), 2, 0.003),
    Chain("left_thigh", "leg", "leftUpperLeg", Sized((0, -0.02, 0), "leg"), _KNEE,
          ball(0.082, "limb_width*0.5 leg_width girth*0.5"), ball(0.058, _KNEE_WIDTH), 6, 0.012),
    Chain("left_shin", "leg", "leftLowerLeg", AT_JOINT, Sized((0, -0.33, 0), "leg shin"),
          ball(0.058, _KNEE_WIDTH), ball(0.042, "limb_width leg_width hem"), 6, 0.004),
    Chain("left_foot", "foot", "leftFoot",
          Sized((0, -0.02, 0), _SOLE), Sized((0, -0.036, 0.11), _SOLE),
          Sized((0.042, 0.05, 0.052), _SHOE), Sized((0.046, 0.032, 0.055), _SHOE), 3, 0.008),
)
# fmt: on

_FACE = ("face", "hair")
_LANDMARKS = (
    Landmark(
        "eye", "head", Sized((0.043, 0.095, 0.113), ("head eye_gap", "head", "head")), 2.0, on=_FACE
    ),
    Landmark("nose", "head", Sized((0, 0.066, 0.128), "head"), 1.5, on=_FACE),
    Landmark("chin", "head", Sized((0, -0.018, 0.073), "head"), 0.5),
    Landmark("neck", "neck"),
    Landmark("shoulder", "leftUpperArm", weight=1.2),
    Landmark("elbow", "leftLowerArm", weight=0.8, on=("arm",)),
    Landmark("hand", "leftHand", Sized((0, -0.055, 0), "hand"), 1.2, on=("hand",)),
    Landmark("hip", "leftUpperLeg", weight=0.8),
    Landmark("knee", "leftLowerLeg", weight=0.8, on=("leg", "skirt")),
    Landmark("ankle", "leftFoot", weight=1.5, on=("leg", "foot")),
    Landmark("toe", "leftFoot", Sized((0, -0.035, 0.13), _SOLE), 1.5, on=("foot",)),
)

_BENT_ARM = {"leftLowerArm": (-0.35, -0.3, 0)}

BIPED = Template(
    kind="biped",
    shape_spread=_SHAPE_SPREAD,
    joints=_JOINTS,
    chains=_CHAINS,
    landmarks=_LANDMARKS,
    parts=("face", "hair", "hat", "torso", "skirt", "arm", "hand", "leg", "foot", "prop"),
    head_parts=("face", "hair", "hat"),
    leg_parts=("leg", "foot"),
    rest={
        "leftUpperArm": (0, 0, 0.25),
        "leftLowerArm": (-0.1, 0, 0),
        "leftUpperLeg": (0, 0, 0.04),
        "leftFoot": (0, 0.1, -0.04),
    },
    postures={
        "stand": {
            "leftUpperLeg": (-0.05, 0, 0),
            "leftLowerLeg": (0.1, 0, 0),
            "leftFoot": (0, 0.2, 0),
            **_BENT_ARM,
        },
        "sit": {
            "leftUpperLeg": (-1.35, 0, 0),
            "leftLowerLeg": (1.4, 0, 0),
            "leftFoot": (0, 0.2, 0),
            "leftUpperArm": (-0.25, 0, -0.15),
            **_BENT_ARM,
        },
        "crouch": {
            "spine": (0.35, 0, 0),
            "neck": (-0.2, 0, 0),
            "leftUpperLeg": (-2.1, 0.15, 0),
            "leftLowerLeg": (2.4, 0, 0),
            "leftFoot": (-0.3, 0.1, 0),
            "leftUpperArm": (-0.7, 0, -0.15),
            **_BENT_ARM,
        },
    },
    feet=("leftFoot", "rightFoot"),
    usual_yaw=0.0,
    lean=0.22,
    builds={
        "adult": {"head": 0.1, "neck_length": -0.2},
        "child": {"head": 0.7, "neck_length": -0.5, "leg": -0.3, "torso": -0.15, "foot": 0.1},
        "stick": {"head": 0.5, "girth": -1.4, "limb_width": -1.1, "neck_width": -0.2},
    },
    build_odds={"adult": 1, "child": 0.3, "stick": 0.3},
    shape_ranges={
        "head": (-0.15, 1.5),
        "limb_width": (-1.6, 0.3),
        "arm_width": (-0.4, 0.1),
        "leg": (-0.9, 0.2),
        "foot": (-0.15, 0.6),
        "hand": (-0.1, 0.6),
        "girth": (-2.0, 0.35),
        "leg_width": (-0.5, 0.15),
        "skirt_width": (-0.3, 0.3),
    },
    bust_ranges={"girth": (-2.0, 0.1), "chest": (-0.5, 0.1), "torso": (-0.05, 0.4)},
    hidden_by_folding=("girth", "chest", "limb_width", "arm_width", "leg_width", "foot"),
    optional_parts={"skirt": 0.085},
    stand_ins={"arm": ("hand",), "leg": ("skirt", "foot"), "torso": ("skirt", "arm", "hair")},
    # Big heads belong to children and cartoons, whose legs are short.
    shape_links={"leg": {"head": -0.35}, "limb_width": {"girth": 0.5}},
    # Otherwise short legs pass for long ones that both point away from the viewer.
    balance={"hips": (1, 0, 0), "leftUpperLeg": (0.5, 0, 0), "leftLowerLeg": (0.25, 0, 0)},
    round_head=True,
)
