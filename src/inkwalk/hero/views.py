"""Judging a picture of a character before any fitting: how good a view, and of what body."""

from typing import get_args

import numpy as np

from inkwalk.arrays import Rgba
from inkwalk.hero.body import body_model
from inkwalk.hero.evidence import working_copy
from inkwalk.schema import BodyKind
from inkwalk.vision.parts import read_anatomy

CLEAR_EYE = 0.5  # The heat of an eye that is plainly drawn.
WHOLE_LEGS_SHARE = 0.18  # Of the figure's area, even under a long coat.
SHARP_HEAD = 70  # Pixels across. A face any smaller blurs when it is seen from a metre away.
# What a view is still worth when it lacks one thing. Legs can be invented, but not a face.
WITHOUT_FACE = 0.15
WITHOUT_LEGS = 0.4
FOLDED = 0.7
FORESHORTENED = 0.7


def rate_view(cutout: Rgba, body: BodyKind) -> float:
    """From 0 to 1, how good a character would come of this picture, given at its own size."""
    template = body_model(body).template
    copy = working_copy(cutout)
    anatomy = read_anatomy(copy, body)
    mask = copy[..., 3] > 0
    shares = {part: float(odds[mask].mean()) for part, odds in anatomy.part_odds.items()}
    peaks = {name: float(heat[mask].max()) for name, heat in anatomy.landmark_heat.items()}

    towards_viewer = anatomy.facing[1, 1]
    face = min(1, peaks["eye"] / CLEAR_EYE) * np.clip(1 + 2 * towards_viewer, 0, 1)
    feet = max(peaks[mark.name] for mark in template.landmarks if mark.joint in template.feet)
    legs = min(1, sum(shares[part] for part in template.leg_parts) / WHOLE_LEGS_SHARE)
    head_area = sum(shares[part] for part in template.head_parts) * np.count_nonzero(cutout[..., 3])
    sharpness = min(1, np.sqrt(head_area) / SHARP_HEAD) ** 0.7
    usual_view = abs(np.cos(np.arctan2(*anatomy.facing[0]) - template.usual_yaw))
    virtues = (
        (face, WITHOUT_FACE),
        (legs * min(1, 0.5 + feet), WITHOUT_LEGS),
        (anatomy.posture_odds["stand"], FOLDED),
        (usual_view, FORESHORTENED),
    )
    worth = np.prod([floor + (1 - floor) * virtue for virtue, floor in virtues])
    return float(worth * sharpness * (1 - shares.get("prop", 0)))


def likeliest_body(cutout: Rgba) -> BodyKind:
    """Whether the figure goes on two legs or four."""
    copy = working_copy(cutout)
    kinds: tuple[BodyKind, ...] = get_args(BodyKind)
    return max(kinds, key=lambda kind: read_anatomy(copy, kind).kind_odds)
