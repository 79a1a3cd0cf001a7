"""What sort of solid a cutout is, by its name or else by its outline."""

from typing import Literal

import cv2

from inkwalk.comic.scene_types import Cutout
from inkwalk.ink.rasters import hull_corners

Form = Literal["figure", "round", "leafy", "thin", "seat", "box"]

_NOUNS: dict[Form, str] = {
    "seat": "bench, chair, armchair, sofa, couch",
    "box": """table, desk, bed, cupboard, bookshelf, television, computer, stove, fireplace, piano,
        box, crate, chest, suitcase, book, kennel, tent, car, van, truck, bus, cart, trolley, train,
        machine, woodpile, house, cabin, barn, shop, castle, church, stairs""",
    "thin": """fence, gate, sign, flag, sail, ladder, door, window, mirror, picture, curtain, paper,
        bicycle, sword, spade, key""",
    "round": """barrel, basket, bucket, bin, sack, bottle, jar, vase, pot, kettle, cup, ball, apple,
        apples, rock, log, tree stump, haystack, well, tower, boat, boots, pole, lamp post""",
}
FORMS = {noun.strip(): form for form, nouns in _NOUNS.items() for noun in nouns.split(",")}
BOX_CORNERS = 6
"""A box shows at most this many in its outline."""
BOX_FIT = 0.88
"""The overlap of an outline with its polygon at which it has corners. A disc's is about 0.82."""
SLIMMEST_BOX = 0.7
"""Width over height. Slimmer things with straight sides are mostly bins, posts and trunks."""


def form_of(cutout: Cutout) -> Form:
    if cutout.kind in ("person", "animal"):
        return "figure"
    if cutout.kind == "plant":
        return "leafy"
    return FORMS.get(cutout.label) or ("box" if _has_corners(cutout) else "round")


def _has_corners(cutout: Cutout) -> bool:
    hull = hull_corners(cutout.mask)
    _, _, width, height = cv2.boundingRect(hull)
    corners = cv2.approxPolyDP(hull, 0.03 * cv2.arcLength(hull, True), True)
    fit = min(cv2.contourArea(corners), cutout.mask.sum()) / max(cv2.contourArea(hull), 1)
    return bool(len(corners) <= BOX_CORNERS and fit > BOX_FIT and width > SLIMMEST_BOX * height)
