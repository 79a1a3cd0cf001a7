"""Judging a picture of a character before any fitting: how good a view, and of what body."""

from typing import get_args

import numpy as np

from inkwalk.arrays import Rgba
from inkwalk.hero.body import body_model
from inkwalk.hero.evidence import working_copy
from inkwalk.schema import BodyKind
from inkwalk.vision.parts import read_anatomy

# Each of these is worth nothing at its first value and everything at its second.
EYE_HEAT = (0.3, 0.85)
FOOT_HEAT = (0.15, 0.7)
SURENESS_OF_PARTS = (0.5, 0.85)  # Low for tangled poses and for masks that hold other things.
SHARE_BELOW_HEAD = (0.35, 0.7)
SHARP_HEAD = 70  # Pixels across. A face any smaller blurs when it is seen from a metre away.
# What a view is still worth when it lacks one thing. Legs can be invented, but not a face.
WITHOUT_FACE = 0.15
WITHOUT_LEGS = 0.4
WITHOUT_TRUNK = 0.4
FOLDED = 0.75
ILLEGIBLE = 0.4
FORESHORTENED = 0.7


def rate_view(cutout: Rgba, body: BodyKind) -> float:
    """From 0 to 1, how good a character would come of this picture, given at its own size."""
    template = body_model(body).template
    copy = working_copy(cutout)
    anatomy = read_anatomy(copy, body)
    mask = copy[..., 3] > 0
    shares = {part: float(odds[mask].mean()) for part, odds in anatomy.part_odds.items()}
    peaks = {name: float(heat[mask].max()) for name, heat in anatomy.landmark_heat.items()}

    # A person should look at the viewer. An animal need only not look away.
    best_gaze = 0.7 * np.cos(template.usual_yaw)
    face = _ramp(peaks["eye"], EYE_HEAT) * _ramp(anatomy.facing[1, 1], (best_gaze - 0.9, best_gaze))
    feet = max(peaks[mark.name] for mark in template.landmarks if mark.joint in template.feet)
    sureness = np.max([odds[mask] for odds in anatomy.part_odds.values()], axis=0).mean()
    head_share = sum(shares[part] for part in template.head_parts)
    head_area = head_share * np.count_nonzero(cutout[..., 3])
    sharpness = min(1, np.sqrt(head_area) / SHARP_HEAD) ** 0.7
    usual_view = abs(np.cos(np.arctan2(*anatomy.facing[0]) - template.usual_yaw))
    virtues = (
        (face, WITHOUT_FACE),
        (_ramp(feet, FOOT_HEAT), WITHOUT_LEGS),
        (_ramp(sureness, SURENESS_OF_PARTS), ILLEGIBLE),
        (anatomy.posture_odds["stand"], FOLDED),
        (_ramp(1 - head_share, SHARE_BELOW_HEAD), WITHOUT_TRUNK),
        (usual_view, FORESHORTENED),
    )
    worth = np.prod([floor + (1 - floor) * virtue for virtue, floor in virtues])
    return float(worth * sharpness * (1 - shares.get("prop", 0)))


def likeliest_body(cutout: Rgba) -> BodyKind:
    """Whether the figure goes on two legs or four."""
    copy = working_copy(cutout)
    kinds: tuple[BodyKind, ...] = get_args(BodyKind)
    return max(kinds, key=lambda kind: read_anatomy(copy, kind).kind_odds)


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return float(np.interp(value, ends, (0, 1)))
