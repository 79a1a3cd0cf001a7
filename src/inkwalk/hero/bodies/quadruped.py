"""The four-legged template: a dog, a metre at the shoulder, that stretches to cats and calves."""

import math

from inkwalk.hero.bodies.breeds import BREED_ODDS, BREEDS, HANGING_EARS, PRICKED_EARS, RARE
from inkwalk.hero.bodies.quadruped_frame import CHAINS, JOINTS, LANDMARKS, LEGS
from inkwalk.hero.bodies.template import Template

# Within one breed. How the breeds of a species differ from each other is added to this.
_SHAPE_SPREAD = {
    "length": 0.06,
    "girth": 0.12,
    "breadth": 0.07,
    "chest": 0.07,
    "waist": 0.14,
    "neck_length": 0.16,
    "neck_width": 0.13,
    "head": 0.18,
    "skull": 0.09,
    "cheek": 0.12,
    "muzzle_length": 0.18,
    "muzzle_width": 0.08,
    "muzzle_tip": 0.07,
    "nose": 0.05,
    "ear_length": 0.3,
    "ear_width": 0.2,
    "ear_point": 0.2,
    "ear_gap": 0.13,
    "ear_height": 0.18,
    "eye_gap": 0.12,
    "leg": 0.12,
    "cannon": 0.08,
    "leg_width": 0.22,
    "shank": 0.12,
    "thigh": 0.12,
    "paw": 0.1,
    "toes": 0.08,
    "tail_length": 0.35,
    "tail_width": 0.25,
    "tail_bush": 0.35,
}

_FOLDED_HIND_LEG = {
    "left_knee": (1.7, 0, 0),
    "left_hock": (-1.9, 0, 0),
    "left_hind_paw": (1.4, 0, 0),
}

QUADRUPED = Template(
    kind="quadruped",
    shape_spread=_SHAPE_SPREAD,
    joints=JOINTS,
    chains=CHAINS,
    landmarks=LANDMARKS,
    parts=("torso", "head", "ear", "foreleg", "hind_leg", "tail"),
    head_parts=("head",),
    leg_parts=LEGS,
    rest={"head": (0.1, 0, 0), "tail_1": (-0.3, 0, 0), **HANGING_EARS},
    postures={
        "stand": {},
        "sit": {
            "hips": (-1.05, 0, 0),
            "spine": (0.15, 0, 0),
            "spine_2": (0.15, 0, 0),
            "neck": (0.3, 0, 0),
            "neck_2": (0.1, 0, 0),
            "head": (0.35, 0, 0),
            "tail_1": (1.2, 0, 0),
            "left_scapula": (0.25, 0, 0),
            "left_shoulder": (0.42, 0, 0),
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
    builds={name: breed.shape for name, breed in BREEDS.items()},
    build_odds={name: BREED_ODDS.get(name, RARE) for name in BREEDS},
    species={name: breed.species for name, breed in BREEDS.items()},
    carriages={name: breed.carriage for name, breed in BREEDS.items()},
    shape_ranges={
        "head": (-0.1, 1.3),
        "cheek": (-0.3, 0.4),
        "muzzle_width": (-0.4, 0.35),
        "ear_width": (-0.55, 0.6),
        "neck_length": (-1.0, 0.5),
        "tail_length": (-1.2, 0.45),
        "tail_width": (-0.6, 0.7),
        "ear_length": (-0.6, 0.9),
    },
    bust_ranges={"girth": (-0.1, 0.3), "neck_width": (-0.3, 0.3), "head": (0.1, 0.65)},
    # From the front a muzzle has no length, but the small dogs with large heads have short ones.
    shape_links={"muzzle_length": {"head": -0.7}, "ear_width": {"ear_length": 0.4}},
    hidden_by_folding=("waist", "shank", "thigh"),
    seen_from_above={"sit": 0.08, "lie": 0.28},
    elevations=(-0.08, 0.7),
    variants={"hanging_ears": HANGING_EARS, "pricked_ears": PRICKED_EARS},
)
