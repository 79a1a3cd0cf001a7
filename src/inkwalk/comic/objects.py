"""Figures and things in a panel: the layout head and DETR propose, SAM cuts, the best are kept."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import distance

from inkwalk.arrays import Array, Mask
from inkwalk.comic import masks
from inkwalk.comic.survey import Survey
from inkwalk.vision import sam
from inkwalk.vision.detr import Detection
from inkwalk.vision.layout import Layout, stretch
from inkwalk.vision.layout_head import LayoutClass

ObjectKind = Literal["person", "animal", "thing"]
Family = tuple[LayoutClass, ...]

FIGURES: Family = ("person", "animal")
THINGS: Family = ("thing",)
ANIMAL_NOUNS = {
    "bird",
    "cat",
    "dog",
    "horse",
    "sheep",
    "cow",
    "elephant",
    "bear",
    "zebra",
    "giraffe",
    "teddy bear",
}
PLAIN_NOUNS = {
    "dining table": "table",
    "potted plant": "plant",
    "tv": "television",
    "couch": "sofa",
    "sports ball": "ball",
    "cell phone": "phone",
    "wine glass": "glass",
    "fire hydrant": "hydrant",
}

LIKELY = 0.45
GROUPING_LEVELS = (0.45, 0.62, 0.78)  # Unlikeness at which patches still group: parts to wholes.
FEWEST_PATCHES = 3
MOST_GROUPS = 16
SAME_BOX = 0.85
SMALLEST = 0.002  # Share of the panel.
LEAST_PURITY = 0.4  # Mean chance, over a mask, that it is what it was proposed as.
LEAST_MERIT = 0.22
MOST_HIDDEN = 0.35  # Share of a mask that better ones may already hold.
DETR_BONUS = 0.3
SURE_NOUN = 0.9


@dataclass(frozen=True)
class Found:
    kind: ObjectKind
    mask: Mask
    merit: float
    """Higher for a crisp mask that is all one object and all of it."""
    label: str = ""


@dataclass(frozen=True)
class _Candidate:
    proposal: sam.Proposal
    reading: int
    family: Family
    merit: float
    detection: Detection | None


def find_objects(survey: Survey, families: tuple[Family, ...], free: Mask) -> list[Found]:
    """Solid masks within `free` that do not overlap, best first."""
    image, layout = survey.window.image, survey.layout
    candidates = []
    for family in families:
        detected = [one for one in survey.detections if _family_of(one.noun) == family]
        prompts = [sam.Prompt(one.box_xyxy) for one in detected] + _group_prompts(
            layout, family, image.shape
        )
        proposals = sam.segment(survey.embedding, prompts)
        candidates += _judged(proposals, layout, family, detected, free)
    found, free = [], free.copy()
    for candidate in sorted(candidates, key=lambda one: -one.merit):
        coarse = candidate.proposal.coarse_logits[candidate.reading] > 0
        if masks.share_in(coarse, masks.resized(free, coarse.shape)) < 1 - MOST_HIDDEN:
            continue
        mask = masks.solid(candidate.proposal.logits(candidate.reading), image) & free
        mask = masks.without_specks(mask & masks.grow(masks.shrink(mask, 1), 8))
        if mask.mean() >= SMALLEST:
            found.append(_named(mask, candidate, layout))
            free &= ~mask
    return found


def figure_kind(
    mask: Mask, layout: Layout, detection: Detection | None = None
) -> Literal["person", "animal"]:
    weights = stretch(mask, layout.nearness.shape)
    person, animal = ((layout.chance_of(name) * weights).sum() for name in FIGURES)
    lean = (animal - person) / (animal + person + 1e-6)
    if detection is not None and detection.score > SURE_NOUN:
        lean += 0.5 if detection.noun in ANIMAL_NOUNS else -0.5
    return "animal" if lean > 0 else "person"


def _family_of(noun: str) -> Family:
    return FIGURES if noun == "person" or noun in ANIMAL_NOUNS else THINGS


def _named(mask: Mask, candidate: _Candidate, layout: Layout) -> Found:
    detection = candidate.detection
    kind: ObjectKind = (
        "thing" if candidate.family == THINGS else figure_kind(mask, layout, detection)
    )
    noun = detection.noun if detection is not None and detection.score > SURE_NOUN else ""
    if kind != "thing" and not (kind == "animal" and noun in ANIMAL_NOUNS):
        noun = ""
    return Found(kind, mask, candidate.merit, PLAIN_NOUNS.get(noun, noun))


def _group_prompts(layout: Layout, family: Family, shape: tuple[int, ...]) -> list[sam.Prompt]:
    """A box and a point for each group of patches that agree on their tag and their box."""
    on = stretch(layout.chance_of(*family), layout.tags.shape) > LIKELY
    if on.sum() < FEWEST_PATCHES:
        return []
    boxes = layout.boxes_xyxy[on]
    same_box = distance.squareform(masks.box_overlap(boxes[:, None], boxes), checks=False)
    same_tag = np.exp(-distance.pdist(layout.tags[on], "sqeuclidean"))
    tree = hierarchy.linkage(1 - (same_box + same_tag) / 2, "average")
    groups = []
    for level in GROUPING_LEVELS:
        numbers = np.zeros(on.shape, int)
        numbers[on] = hierarchy.fcluster(tree, level, "distance")
        groups += [
            masks.without_specks(numbers == number, 0.3) for number in range(1, numbers.max() + 1)
        ]
    prompts: list[sam.Prompt] = []
    kept: list[masks.Corners] = []
    likely = stretch(layout.chance_of(*family), shape) > LIKELY
    for group in sorted(groups, key=lambda group: -group.sum()):
        if group.sum() < FEWEST_PATCHES or len(prompts) == MOST_GROUPS:
            break
        region = (stretch(group, shape) > 0.2) & likely
        box = masks.corners_of(masks.grow(region, 5))
        if region.any() and all(masks.box_overlap(box, other) < SAME_BOX for other in kept):
            kept.append(box)
            prompts.append(sam.Prompt(box, masks.inner_points(region, 1)))
    return prompts


def _judged(
    proposals: list[sam.Proposal],
    layout: Layout,
    family: Family,
    detections: list[Detection],
    free: Mask,
) -> list[_Candidate]:
    if not proposals:
        return []
    shape = proposals[0].coarse_logits.shape[1:]
    chance, tags = stretch(layout.chance_of(*family), shape), stretch(layout.tags, shape)
    chance *= masks.resized(free, shape)
    to_pixels = np.tile(np.divide(free.shape[::-1], shape[::-1]), 2)
    candidates = []
    for proposal in proposals:
        for reading, logits in enumerate(proposal.coarse_logits):
            mask = masks.without_specks(logits > 0)
            if mask.mean() < SMALLEST:
                continue
            detection, support = _best_detection(masks.corners_of(mask) * to_pixels, detections)
            if chance[mask].mean() + support * DETR_BONUS < LEAST_PURITY:
                continue
            crispness = ((logits > 1).sum() / (logits > -1).sum() + proposal.quality[reading]) / 2
            merit = (_agreement(mask, chance, tags) + DETR_BONUS * support) * crispness
            if merit > LEAST_MERIT:
                candidates.append(_Candidate(proposal, reading, family, float(merit), detection))
    return candidates


def _agreement(mask: Mask, chance: Array, tags: Array) -> float:
    """Soft intersection over union with all that the head takes for the same object."""
    centre = np.average(tags[mask], axis=0, weights=chance[mask] + 1e-6)
    same = chance * np.exp(-np.square(tags - centre).sum(axis=2))
    shared = same[mask].sum()
    return float(shared / (mask.sum() + same.sum() - shared))


def _best_detection(box: Array, detections: list[Detection]) -> tuple[Detection | None, float]:
    """The detection with this box, and its support from 0 to 1."""
    supports = [
        one.score**2 * float(np.clip((masks.box_overlap(box, one.box_xyxy) - 0.55) / 0.3, 0, 1))
        for one in detections
    ]
    if max(supports, default=0) == 0:
        return None, 0
    return detections[int(np.argmax(supports))], max(supports)
