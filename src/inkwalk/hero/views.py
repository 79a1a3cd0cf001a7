"""Judging a picture of a character before any fitting: how good a view, and of what body."""

from typing import get_args

import numpy as np
from scipy import ndimage

from inkwalk.arrays import Mask, Rgba
from inkwalk.hero.bodies.body import body_model
from inkwalk.hero.fitting.evidence import working_copy
from inkwalk.schema import BodyKind, Point
from inkwalk.vision.parts import read_anatomy

# Each of these is worth nothing at its first value and everything at its second.
EYE_HEAT = (0.3, 0.95)
FOOT_HEAT = (0.15, 0.7)
SURENESS_OF_PARTS = (0.5, 0.85)  # Low for tangled poses and for masks that hold other things.
SHARE_BELOW_HEAD = (0.35, 0.7)
NOSE_HEAT = (0.2, 0.75)
SYMMETRY = (0.5, 0.85)  # Of a person's outline: low in a stride, a profile or with a load.
SHARP_FACE = 50  # Pixels across. A face any smaller blurs when it is seen from a metre away.
# What a view is still worth when it lacks one thing. Legs can be invented, but not a face.
WITHOUT_FACE = 0.15
WITHOUT_LEGS = 0.4
WITHOUT_TRUNK = 0.4
WITHOUT_NOSE = 0.6
LOPSIDED = 0.8
CROWDED = 0.7
FOLDED = 0.8
ILLEGIBLE = 0.4
FORESHORTENED = 0.7
SURE_FEATURE = 0.4  # The heat of an eye and a nose that make a patch of skin a face.
SURE_OF_BODY = 0.9  # Odds at which one close look outweighs the reading of the whole page.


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
    face_area = shares[template.head_parts[0]] * np.count_nonzero(cutout[..., 3])
    sharpness = min(1, np.sqrt(face_area) / SHARP_FACE) ** 0.7
    usual_view = abs(np.cos(np.arctan2(*anatomy.facing[0]) - template.usual_yaw))
    virtues = (
        (face, WITHOUT_FACE),
        (_ramp(peaks["nose"], NOSE_HEAT), WITHOUT_NOSE),
        (_ramp(_symmetry(mask), SYMMETRY) if body == "biped" else 1, LOPSIDED),
        (_ramp(feet, FOOT_HEAT), WITHOUT_LEGS),
        (_ramp(sureness, SURENESS_OF_PARTS), ILLEGIBLE),
        (anatomy.posture_odds["stand"], FOLDED),
        (_ramp(1 - head_share, SHARE_BELOW_HEAD), WITHOUT_TRUNK),
        (len(find_faces(cutout, body)) < 2, CROWDED),
        (usual_view, FORESHORTENED),
    )
    worth = np.prod([floor + (1 - floor) * virtue for virtue, floor in virtues])
    return float(worth * sharpness * (1 - shares.get("prop", 0)))


def find_faces(cutout: Rgba, body: BodyKind) -> list[Point]:
    """The middle of each face, the largest first, as shares of the cutout's width and height."""
    copy = working_copy(cutout)
    anatomy = read_anatomy(copy, body)
    odds = anatomy.part_odds[body_model(body).template.head_parts[0]]
    pieces, count = ndimage.label((odds > 0.5) & (copy[..., 3] > 0))
    faces = [
        np.argwhere(face)[:, ::-1]
        for face in (pieces == number + 1 for number in range(count))
        if all(anatomy.landmark_heat[mark][face].max() > SURE_FEATURE for mark in ("eye", "nose"))
    ]
    faces.sort(key=len, reverse=True)
    middles = [(face.mean(axis=0) / odds.shape[::-1]).tolist() for face in faces]
    return [(x, y) for x, y in middles]


def likeliest_body(cutout: Rgba, expected: BodyKind) -> BodyKind:
    """Whether the figure goes on two legs or four: as `expected`, unless it plainly does not."""
    copy = working_copy(cutout)
    kinds: tuple[BodyKind, ...] = get_args(BodyKind)
    sure = (kind for kind in kinds if read_anatomy(copy, kind).kind_odds > SURE_OF_BODY)
    return next(sure, expected)


def _symmetry(mask: Mask) -> float:
    """The share of the figure that its mirror image covers."""
    rows, columns = np.nonzero(mask)
    mirrored = round(2 * np.median(columns)) - columns
    within = (mirrored >= 0) & (mirrored < mask.shape[1])
    return float(mask[rows[within], mirrored[within]].sum() / len(rows))


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return float(np.interp(value, ends, (0, 1)))
