"""The four-legged template's joints, flesh and landmarks.

Fore and hind legs are of one length in any shape: where their bones differ, the shorter grows more.
A piece of flesh that spans two joints is two chains of one name.
"""

from inkwalk.hero.bodies.template import AT_JOINT, Chain, Joint, Landmark, Sized, Triple, ball

_TRUNK = ("girth*0.7 breadth", "girth", "length")
_BRISKET = ("", "girth chest*2.2", "length")
_RIBS = ("girth*0.8 breadth", "girth chest*0.6", "girth*0.6")
_WAIST = ("girth*0.8 breadth waist*0.6", "girth waist", "girth*0.6 waist*0.5")
_TUCK = ("", "girth waist*-3", "length")
_RUMP = ("girth*0.8 breadth waist*0.3", "girth waist*0.3", "girth*0.7")
_STANCE = ("girth*0.7 breadth leg_width*0.2", "", "length")
_THROAT = "neck_width*0.8 head*0.4 girth*0.4"
_SCRUFF = "neck_width*0.6 head*0.7"
_SKULL = "head skull"
_BROW = ("head", "head", "head muzzle_length*0.8")
_CHEEK = ("head skull cheek*0.7", "head skull cheek*0.6", "head skull cheek*0.3")
_MUZZLE = ("head muzzle_width", "head muzzle_length*-0.3", "head muzzle_length*0.5 skull*0.4")
_JAW = ("head", "head muzzle_width*1.2", "head muzzle_length*0.55 skull*0.4")
_SNOUT = "head muzzle_width"
_SNOUT_END = ("head muzzle_width muzzle_tip", "head muzzle_width muzzle_tip", "head muzzle_width")
_NOSE = ("head nose", "head nose", "head nose*0.3")
_EAR_ROOT = ("head skull ear_gap", "head skull ear_height", "head skull")
_EYE = ("head skull eye_gap", "head skull muzzle_length*0.5", "head skull*0.8 muzzle_length*0.12")
_HAUNCH = ("leg_width*0.4 thigh girth*0.4", "thigh*0.6 girth*0.6", "leg_width*0.3 thigh girth*0.5")
_STIFLE = "leg_width*0.7 thigh"
_LIMB = "leg_width"
_SHANK = "leg_width shank"
_CANNON = (_SHANK, "leg_width*0.5 cannon*0.4", _SHANK)
_PAW = "leg_width*0.8 paw"


def _ear(point: float) -> tuple[str, str, str]:
    return "head*0.7", "head*0.7 ear_length", f"head*0.7 ear_width ear_point*{point}"


_NECK_HALF = Sized((0, 0.15, 0.125), "neck_length")
_EAR_FOLD = Sized((0, 0.12, 0), _ear(0))
_SHOULDER = Sized((0.04, -0.2, 0.12), ("girth*0.7 breadth", "", "girth*0.5"))
_ELBOW = Sized((0.005, -0.26, -0.085), "leg*0.72")
_WRIST = Sized((-0.012, -0.36, 0.005), "leg*1.2 cannon*-0.3")
_FRONT_PAW = Sized((0, -0.14, 0.02), "leg*1.2 cannon")
_KNEE = Sized((0.02, -0.305, 0.095), "leg*0.4")
_HOCK = Sized((0, -0.335, -0.21), "leg*1.2 cannon*-0.35")
_HIND_PAW = Sized((0, -0.22, 0.005), "leg*1.2 cannon*0.7")
_TOES = Sized((0, -0.014, 0.036), (_PAW, _PAW, f"{_PAW} toes"))
_TAIL_LINKS = [Sized((0, 0, -z), "tail_length") for z in (0.12, 0.12, 0.115, 0.11, 0.1, 0.065)]
# At each joint of the tail and at its tip: the radius, and how much of a brush grows there.
_TAIL_GIRTHS = (
    (0.048, 0.1), (0.04, 0.6), (0.036, 0.9), (0.032, 1.1), (0.028, 1.15), (0.023, 1), (0.017, 0.6)
)  # fmt: skip
_RIGID: Triple = (0, 0, 0)

# fmt: off
JOINTS = (
    Joint("hips", None, AT_JOINT, (0.17, 0, 0.04)),
    Joint("spine", "hips", Sized((0, 0, 0.22), _TRUNK), (0.11, 0.09, 0)),
    Joint("spine_2", "spine", Sized((0, 0, 0.22), _TRUNK), (0.11, 0.09, 0.06)),
    Joint("chest", "spine_2", Sized((0, 0, 0.22), _TRUNK), (0.08, 0.06, 0)),
    Joint("neck", "chest", Sized((0, 0.05, 0.21), _TRUNK), (0.35, 0.2, 0.08), keeps=0.4),
    Joint("neck_2", "neck", _NECK_HALF, (0.2, 0.22, 0)),
    Joint("head", "neck_2", _NECK_HALF, (0.4, 0.55, 0.25)),
    Joint("jaw", "head", Sized((0, -0.05, 0.02), "head"), (0.33, 0, 0),
          pitch_range=(0, 0.75), hard_stop=True),
    Joint("nose", "head", Sized((0, -0.005, 0.31), _MUZZLE), _RIGID),
    Joint("chin", "jaw", Sized((0, -0.036, 0.23), _JAW), _RIGID),
    Joint("tail_1", "hips", Sized((0, 0.125, -0.115), _RUMP), (0.8, 0.25, 0), keeps=1.0),
    *(Joint(f"tail_{n + 2}", f"tail_{n + 1}", link, (0.38, 0.15 * (n % 2), 0), keeps=1.0)
      for n, link in enumerate(_TAIL_LINKS[:-1])),
    Joint("left_ear", "head", Sized((0.092, 0.1, -0.02), _EAR_ROOT), (0.25, 0.3, 0.35), keeps=1.0),
    Joint("left_ear_tip", "left_ear", _EAR_FOLD, (0, 0, 0.25), keeps=1.0),
    Joint("left_scapula", "chest", Sized((0.066, 0.13, 0.13), _STANCE), (0.15, 0, 0)),
    Joint("left_shoulder", "left_scapula", _SHOULDER, (0.3, 0.09, 0.09)),
    Joint("left_elbow", "left_shoulder", _ELBOW, (0.3, 0.05, 0.06), pitch_range=(-2.4, 0.45)),
    Joint("left_wrist", "left_elbow", _WRIST, (0.3, 0, 0), pitch_range=(-0.4, 2.6)),
    Joint("left_front_paw", "left_wrist", _FRONT_PAW, (0.25, 0.2, 0)),
    Joint("left_front_toes", "left_front_paw", _TOES, _RIGID),
    Joint("left_hip", "hips", Sized((0.092, 0.03, 0), _STANCE), (0.35, 0.11, 0.09)),
    Joint("left_knee", "left_hip", _KNEE, (0.3, 0, 0.05), pitch_range=(-0.7, 2.1)),
    Joint("left_hock", "left_knee", _HOCK, (0.3, 0, 0), pitch_range=(-2.3, 0.6)),
    Joint("left_hind_paw", "left_hock", _HIND_PAW, (0.25, 0.2, 0)),
    Joint("left_hind_toes", "left_hind_paw", _TOES, _RIGID),
)
# fmt: on


def _lump(name: str, part: str, joint: str, at: Sized, radii: Sized, blend: float) -> Chain:
    return Chain(name, part, joint, at, at, radii, radii, 1, blend)


def _paw(end: str, part: str) -> tuple[Chain, Chain]:
    name, pad = f"left_{end}_paw", Sized((0.046, 0.044, 0.046), _PAW)
    toes = Sized((0.052, 0.032, 0.05), (_PAW, _PAW, f"{_PAW} toes*0.3"))
    return (
        _lump(name, part, name, Sized((0, -0.002, 0.004), _PAW), pad, 0.012),
        _lump(name, part, f"left_{end}_toes", AT_JOINT, toes, 0.008),
    )


def _tail_link(index: int) -> Chain:
    start, end = (
        ball(radius, f"tail_width tail_bush*{brush}")
        for radius, brush in _TAIL_GIRTHS[index : index + 2]
    )
    name, blend = f"tail_{index + 1}", 0.002 if index else 0.03
    return Chain(name, "tail", name, AT_JOINT, _TAIL_LINKS[index], start, end, 3, blend)


# fmt: off
CHAINS = (
    Chain("chest", "torso", "chest",
          Sized((0, -0.055, 0.15), _BRISKET), Sized((0, -0.07, -0.02), _BRISKET),
          Sized((0.142, 0.255, 0.235), _RIBS), Sized((0.167, 0.275, 0.24), _RIBS), 2, 0.05),
    Chain("belly", "torso", "spine_2",
          Sized((0, -0.055, 0.1), _BRISKET), Sized((0, -0.02, -0.03), _TRUNK),
          Sized((0.168, 0.25, 0.22), _RIBS),
          Sized((0.156, 0.205, 0.19), ("girth*0.8 breadth waist*0.4", "girth waist*0.6", "girth")),
          2, 0.02),
    Chain("belly", "torso", "spine", Sized((0, 0.02, 0.09), _TUCK), Sized((0, 0.04, -0.02), _TUCK),
          Sized((0.14, 0.168, 0.17), _WAIST), Sized((0.128, 0.15, 0.16), _WAIST), 2, 0.02),
    Chain("rump", "torso", "hips", Sized((0, 0.045, 0.11), _TUCK), Sized((0, 0.025, 0), _TRUNK),
          Sized((0.128, 0.15, 0.16), _WAIST), Sized((0.128, 0.16, 0.165), _RUMP), 2, 0.025),
    Chain("neck", "torso", "neck", Sized((0, -0.04, 0), "neck_length"), _NECK_HALF,
          Sized((0.132, 0.19, 0.18), "neck_width girth*0.7"), Sized((0.118, 0.14, 0.14), _THROAT),
          3, 0.045),
    Chain("neck", "torso", "neck_2", AT_JOINT, Sized((0, 0.115, 0.085), "neck_length"),
          Sized((0.118, 0.14, 0.14), _THROAT), ball(0.108, _SCRUFF), 2, 0.004),
    Chain("skull", "head", "head", Sized((0, 0.015, 0.005), "head"), Sized((0, 0.03, 0.05), _BROW),
          Sized((0.122, 0.118, 0.13), _SKULL), Sized((0.104, 0.102, 0.108), _SKULL), 2, 0.025),
    _lump("left_cheek", "head", "head", Sized((0.052, -0.035, 0.04), _CHEEK),
          Sized((0.068, 0.07, 0.085), _CHEEK), 0.02),
    Chain("muzzle", "head", "head",
          Sized((0, -0.005, 0.14), _MUZZLE), Sized((0, -0.016, 0.262), _MUZZLE),
          Sized((0.058, 0.06, 0.07), _SNOUT), Sized((0.046, 0.044, 0.046), _SNOUT_END), 3, 0.018),
    Chain("left_lip", "head", "head",
          Sized((0.03, -0.04, 0.14), _MUZZLE), Sized((0.019, -0.03, 0.255), _MUZZLE),
          Sized((0.038, 0.042, 0.055), _SNOUT), Sized((0.034, 0.038, 0.045), _SNOUT_END), 2, 0.008),
    Chain("jaw", "head", "jaw", Sized((0, -0.028, 0.07), _JAW), Sized((0, -0.023, 0.225), _JAW),
          Sized((0.062, 0.04, 0.07), _SNOUT), Sized((0.034, 0.024, 0.04), _SNOUT_END), 3, 0.008),
    _lump("nose", "head", "head", Sized((0, -0.004, 0.296), _MUZZLE),
          Sized((0.032, 0.025, 0.025), _NOSE), 0.006),
    *(_tail_link(index) for index in range(len(_TAIL_LINKS))),
    Chain("left_ear_base", "ear", "left_ear", Sized((0, 0.01, 0), _ear(0)),
          Sized((0, 0.085, 0), _ear(0)), Sized((0.024, 0.042, 0.048), _ear(0.4)),
          Sized((0.02, 0.05, 0.062), _ear(-0.3)), 2, 0.012),
    Chain("left_ear_tip", "ear", "left_ear_tip",
          Sized((0, -0.012, 0), _ear(0)), Sized((0, 0.04, 0), _ear(0)),
          Sized((0.019, 0.045, 0.057), _ear(-0.5)), Sized((0.015, 0.03, 0.03), _ear(-0.9)),
          2, 0.002),
    Chain("left_scapula", "torso", "left_scapula", Sized((0, -0.03, 0.01)), _SHOULDER,
          Sized((0.055, 0.1, 0.1), _HAUNCH), Sized((0.06, 0.11, 0.105), _HAUNCH), 2, 0.02),
    Chain("left_shoulder", "foreleg", "left_shoulder", Sized((0, -0.04, -0.015)), _ELBOW,
          Sized((0.064, 0.125, 0.115), _HAUNCH), Sized((0.055, 0.072, 0.072), _LIMB), 3, 0.022),
    Chain("left_forearm", "foreleg", "left_elbow", AT_JOINT, _WRIST,
          Sized((0.052, 0.066, 0.066), _LIMB), Sized((0.038, 0.05, 0.038), _SHANK), 5, 0.005),
    Chain("left_pastern", "foreleg", "left_wrist", AT_JOINT, _FRONT_PAW,
          ball(0.043, "leg_width shank*0.6"), Sized((0.036, 0.042, 0.036), _CANNON), 3, 0.004),
    *_paw("front", "foreleg"),
    Chain("left_thigh", "hind_leg", "left_hip", Sized((-0.005, -0.05, 0)), _KNEE,
          Sized((0.076, 0.16, 0.155), _HAUNCH), Sized((0.06, 0.1, 0.105), _STIFLE), 4, 0.025),
    Chain("left_shin", "hind_leg", "left_knee", AT_JOINT, _HOCK,
          Sized((0.058, 0.095, 0.102), _STIFLE), Sized((0.034, 0.044, 0.044), _SHANK), 4, 0.006),
    Chain("left_cannon", "hind_leg", "left_hock", Sized((0, 0, -0.008)), _HIND_PAW,
          Sized((0.036, 0.052, 0.046), "leg_width shank*0.6"),
          Sized((0.035, 0.042, 0.035), _CANNON), 4, 0.004),
    *_paw("hind", "hind_leg"),
)
# fmt: on

LEGS = ("foreleg", "hind_leg")
_TOE_TIP = Sized((0, -0.01, 0.03))
LANDMARKS = (
    Landmark("nose", "head", Sized((0, -0.005, 0.31), _MUZZLE), 9.0),
    Landmark("chin", "jaw", Sized((0, -0.036, 0.23), _JAW), 3.5),
    Landmark("eye", "head", Sized((0.058, 0.055, 0.132), _EYE), 7.0),
    Landmark("ear_base", "left_ear", Sized((0, 0.01, 0))),
    Landmark("ear_tip", "left_ear_tip", Sized((0, 0.055, 0), _ear(0)), on=("ear",)),
    Landmark("tail_base", "tail_1"),
    Landmark("tail_tip", "tail_6", _TAIL_LINKS[-1], 0.7, on=("tail",)),
    Landmark("elbow", "left_elbow", weight=0.7),
    Landmark("wrist", "left_wrist", weight=0.7, on=LEGS),
    Landmark("front_paw", "left_front_paw", _TOE_TIP, 1.5, on=("foreleg",)),
    Landmark("knee", "left_hip", Sized((0.02, -0.31, 0.06), "leg*0.4"), 0.4),
    Landmark("hock", "left_hock", weight=0.7, on=LEGS),
    Landmark("hind_paw", "left_hind_paw", _TOE_TIP, 1.5, on=("hind_leg",)),
)
