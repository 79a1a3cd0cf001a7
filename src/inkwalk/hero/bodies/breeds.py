"""Typical four-legged animals: their shapes, and how they carry neck, ears and tail."""

from collections.abc import Mapping
from dataclasses import dataclass

from inkwalk.hero.bodies.template import Angles

TAIL_JOINTS = 6
HANGING_EARS: Angles = {"left_ear": (0, -0.25, -2.6), "left_ear_tip": (0, 0, -0.3)}
PRICKED_EARS: Angles = {"left_ear": (-0.35, -0.9, -0.22), "left_ear_tip": (0, 0, 0)}
SPREAD_EARS: Angles = {"left_ear": (-1.2, -1.25, 0), "left_ear_tip": (0, 0, 0)}


@dataclass(frozen=True)
class Breed:
    species: str
    shape: Mapping[str, float]
    carriage: Angles
    """The angles that it has in place of the template's rest."""


def tail_curve(lift: float, curl: float) -> Angles:
    """A tail that leaves the rump `lift` above the level, and bends up by `curl` in all."""
    bends = {f"tail_{n + 1}": (curl / (TAIL_JOINTS - 1), 0, 0) for n in range(1, TAIL_JOINTS)}
    return {"tail_1": (lift, 0, 0), **bends}


def _breed(
    species: str, ears: Angles, stoop: float, gaze: float, tail: tuple[float, float], **shape: float
) -> Breed:
    """The neck is lowered by `stoop`, and the nose points `gaze` below the level."""
    neck = {"neck": (stoop, 0, 0), "head": (gaze - stoop, 0, 0)}
    return Breed(species, shape, {**ears, **neck, **tail_curve(*tail)})


# fmt: off
BREEDS = {
    "dog": _breed(
        "dog", HANGING_EARS, 0, 0.1, (-0.1, 1.2),
        head=0.17, girth=0.04, leg=-0.05, leg_width=0.15, neck_length=-0.1, ear_width=0.1,
        tail_bush=0.2),
    "retriever": _breed(
        "dog", HANGING_EARS, 0, 0.1, (-0.2, 0.9),
        head=0.25, girth=0.16, waist=0.15, leg=-0.13, leg_width=0.32, neck_length=-0.15,
        neck_width=0.12, muzzle_width=0.08, ear_width=0.15, tail_width=0.15, tail_bush=0.6),
    "greyhound": _breed(
        "dog", HANGING_EARS, -0.1, 0.15, (-1.1, 1.2),
        head=-0.03, skull=-0.12, muzzle_length=0.35, muzzle_width=-0.12, muzzle_tip=-0.12,
        girth=-0.1, breadth=-0.04, chest=0.2, waist=-0.28, leg=0.17, leg_width=-0.15, thigh=0.12,
        neck_length=0.25, neck_width=-0.2, ear_length=-0.4, ear_width=-0.3, tail_length=0.15,
        tail_width=-0.35),
    "dachshund": _breed(
        "dog", HANGING_EARS, -0.1, 0.12, (-0.1, 0.9),
        length=0.25, head=0.2, skull=-0.05, muzzle_length=0.2, muzzle_tip=-0.15, chest=0.08,
        waist=0.12, leg=-0.75, leg_width=0.25, ear_length=0.35, ear_width=0.4, tail_bush=-0.1),
    "terrier": _breed(
        "dog", HANGING_EARS, -0.1, 0.12, (0.8, 0.7),
        length=-0.1, head=0.33, muzzle_length=-0.2, muzzle_width=0.12, waist=0.12, leg=-0.15,
        leg_width=0.35, shank=0.12, neck_length=-0.1, ear_length=-0.2, tail_length=-0.45,
        tail_width=0.15),
    "puppy": _breed(
        "dog", HANGING_EARS, 0, 0.1, (0.4, 1.0),
        breadth=0.08, length=-0.15, head=0.5, skull=0.1, muzzle_length=-0.45, girth=0.06,
        waist=0.22, leg=-0.3, leg_width=0.45, shank=0.1, paw=0.08, neck_length=-0.25,
        tail_length=-0.35, tail_width=0.15),
    "lapdog": _breed(
        "dog", HANGING_EARS, -0.1, 0.08, (1.0, 2.4),
        length=-0.05, head=0.4, skull=0.1, muzzle_length=-0.55, muzzle_width=-0.05, waist=0.2,
        leg=-0.2, leg_width=0.3, shank=0.15, neck_length=-0.15, ear_length=0.1, tail_length=-0.15,
        tail_bush=0.4),
    "bulldog": _breed(
        "dog", HANGING_EARS, 0.1, 0.05, (0.2, 0.8),
        length=-0.12, head=0.42, skull=0.08, cheek=0.2, muzzle_length=-0.85, muzzle_width=0.22,
        muzzle_tip=0.15, girth=0.17, breadth=0.26, leg=-0.35, leg_width=0.45, neck_length=-0.35,
        neck_width=0.12, ear_length=-0.4, ear_width=-0.2, tail_length=-1.0),
    "collie": _breed(
        "dog", PRICKED_EARS, 0, 0.1, (-0.8, 1.3),
        head=0.2, cheek=0.12, muzzle_tip=-0.15, girth=0.1, waist=0.12, leg=-0.08, leg_width=0.15,
        neck_length=-0.1, neck_width=0.2, ear_length=-0.15, ear_point=0.7, tail_bush=0.8),
    "spitz": _breed(
        "dog", PRICKED_EARS, -0.1, 0.1, (1.0, 2.6),
        length=-0.1, head=0.32, cheek=0.25, muzzle_length=-0.3, muzzle_tip=-0.15, girth=0.14,
        waist=0.2, leg=-0.2, leg_width=0.3, neck_length=-0.2, neck_width=0.25, ear_length=-0.35,
        ear_point=0.8, tail_width=0.2, tail_bush=0.7),
    "corgi": _breed(
        "dog", PRICKED_EARS, -0.1, 0.1, (0.2, 0.9),
        length=0.1, head=0.38, cheek=0.2, muzzle_length=-0.15, muzzle_tip=-0.15, girth=0.14,
        waist=0.25, leg=-0.6, leg_width=0.38, neck_length=-0.15, neck_width=0.2, ear_width=0.1,
        ear_point=0.5, tail_length=-0.3, tail_bush=0.7),
    "fox": _breed(
        "dog", PRICKED_EARS, 0.25, 0.15, (-0.55, 0.5),
        head=0.17, cheek=0.28, muzzle_length=0.05, muzzle_width=-0.15, muzzle_tip=-0.35, nose=-0.3,
        girth=-0.12, breadth=-0.05, chest=-0.1, waist=0.22, leg=-0.22, leg_width=-0.05,
        neck_length=-0.25, neck_width=0.1, ear_length=0.08, ear_width=0.15, ear_point=0.9,
        tail_length=0.35, tail_width=0.2, tail_bush=1.0),
    "cat": _breed(
        "cat", PRICKED_EARS, 0.2, 0.08, (0.5, 1.2),
        length=0.03, head=0.24, skull=0.1, cheek=0.12, muzzle_length=-1.15, muzzle_width=-0.22,
        nose=-0.7, eye_gap=-0.05, girth=-0.03, chest=-0.2, waist=0.35, leg=-0.25, leg_width=0.25,
        cannon=-0.15, thigh=0.08, toes=-0.2, neck_length=-0.4, neck_width=-0.05, ear_length=-0.35,
        ear_width=-0.05, ear_point=1.0, ear_gap=-0.12, ear_height=-0.1, tail_length=0.33,
        tail_width=0.05, tail_bush=0.3),
    "kitten": _breed(
        "cat", PRICKED_EARS, 0.1, 0.08, (1.0, 0.6),
        length=-0.12, head=0.5, skull=0.12, cheek=0.15, muzzle_length=-1.25, muzzle_width=-0.28,
        nose=-0.8, girth=0.08, chest=-0.2, waist=0.35, leg=-0.35, leg_width=0.45, cannon=-0.15,
        toes=-0.2, neck_length=-0.45, ear_length=-0.3, ear_point=1.0, ear_gap=-0.12,
        ear_height=-0.1, tail_length=0.1, tail_width=0.15, tail_bush=0.4),
    "calf": _breed(
        "hoofed", SPREAD_EARS, 0.2, 0.55, (-1.0, -0.6),
        head=0.27, skull=-0.05, muzzle_length=0.1, muzzle_width=0.3, muzzle_tip=0.1, nose=0.55,
        eye_gap=0.35, girth=0.18, breadth=0.08, chest=-0.1, waist=0.35, leg=0.02, cannon=0.6,
        leg_width=0.38, shank=-0.15, thigh=-0.08, toes=-0.9, neck_length=-0.05, ear_length=0.05,
        ear_width=-0.15, ear_height=-0.3, tail_length=0.1, tail_width=-0.45),
    "horse": _breed(
        "hoofed", PRICKED_EARS, 0, 0.8, (-0.5, -1.1),
        length=0.05, head=0.22, skull=-0.2, cheek=0.15, muzzle_length=0.75, muzzle_width=0.3,
        nose=0.3, eye_gap=0.4, girth=0.2, breadth=0.08, chest=-0.1, waist=0.28, leg=0.17,
        cannon=0.6, leg_width=0.36, shank=-0.22, thigh=0.12, paw=0.1, toes=-0.9, neck_length=0.42,
        ear_length=-0.3, ear_width=-0.5, ear_point=0.5, ear_gap=-0.2, tail_length=0.3,
        tail_bush=0.8),
    "pig": _breed(
        "pig", {"left_ear": (-0.5, -0.9, -0.65)}, 0.6, 0.25, (0.3, 5.5),
        length=0.05, head=0.55, cheek=0.3, muzzle_length=-0.15, muzzle_width=0.1, nose=0.65,
        girth=0.42, breadth=0.22, chest=-0.25, waist=0.42, leg=-0.35, leg_width=0.45, shank=-0.12,
        paw=-0.15, toes=-0.8, neck_length=-0.4, neck_width=0.2, ear_length=-0.15, ear_width=0.1,
        ear_point=0.7, tail_length=-0.6, tail_width=-0.6),
    "bear": _breed(
        "heavy", PRICKED_EARS, 0.45, 0.25, (-0.8, 0),
        head=0.52, cheek=0.2, muzzle_length=-0.3, girth=0.42, breadth=0.12, chest=-0.15, waist=0.35,
        leg=-0.05, leg_width=0.75, shank=0.15, neck_length=-0.25, ear_length=-0.6, ear_width=-0.1,
        ear_point=-0.3, tail_length=-1.1),
    "cartoon": _breed(
        "dog", HANGING_EARS, -0.15, 0.1, (0.6, 1.0),
        head=0.75, leg=-0.4, leg_width=0.25, length=-0.2, waist=0.2, muzzle_length=-0.2,
        tail_length=-0.3),
}
# fmt: on

RARE = 0.05
"""A striking breed must show in the picture: otherwise its hidden half would be a wild guess."""
BREED_ODDS = {"retriever": 0.8, "collie": 0.7, "terrier": 0.5, "puppy": 0.4, "lapdog": 0.3}
BREED_ODDS |= {"corgi": 0.25, "kitten": 0.3, "horse": 0.5}
BREED_ODDS |= dict.fromkeys(("dog", "cat", "calf", "pig", "bear"), 1)
