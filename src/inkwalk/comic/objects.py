"""Figures and things in a panel: the layout head and DETR propose, SAM cuts, the best are kept."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.comic import masks
from inkwalk.comic.halves import are_halves
from inkwalk.comic.prompts import group_prompts
from inkwalk.comic.survey import Survey
from inkwalk.ink.rasters import grow, shrink
from inkwalk.vision import sam
from inkwalk.vision.classes import LayoutClass
from inkwalk.vision.detr import Detection
from inkwalk.vision.grouping import regroup
from inkwalk.vision.layout import Layout, stretch

ObjectKind = Literal["person", "animal", "thing"]
Family = tuple[LayoutClass, ...]

FIGURES: Family = ("person", "animal")
THINGS: Family = ("thing",)
ANIMAL_NOUNS = {
    "bird", "cat", "dog", "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe",
    "teddy bear",
}  # fmt: skip
TRUSTED_ANIMALS = {"bird", "cat", "dog"}  # To DETR a drawn wolf is a sheep and a calf a horse.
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

# The head is shy of thin figures and quick to call a patch of wall a thing.
ODDS = {FIGURES: 1.5, THINGS: 0.6}
SMALLEST = 0.002  # Share of the panel.
LEAST_PURITY = {FIGURES: 0.4, THINGS: 0.53}  # Mean chance over a mask.
POSSIBLE = 0.4
POSSIBLE_IF_CRISP = 0.12  # The head overlooks thin far legs that SAM is certain of.
CRISP = 0.9
LEAST_MERIT = 0.25
CLEARLY_BETTER = 0.04
SURE_QUALITY = 0.75  # SAM's own estimate of a mask's overlap with the truth.
MOST_GROWTH = 1.2
MERE_PART = 0.4  # A second reading with less of the first is a head or a coat.
MOST_HIDDEN = 0.35  # Share of a mask that better ones may already hold.
SIZE_FAVOUR = 0.2  # Parts are crisper than wholes, so larger masks get a head start.
DETR_BONUS = 0.3
SURE_NOUN = 0.9
SAM_SAY = 0.6  # Left to itself, the grouping network drops hands and tails that SAM is sure of.


@dataclass(frozen=True)
class Found:
    kind: ObjectKind
    mask: Mask
    merit: float
    """Higher for a crisp mask that is all one object and all of it."""
    quality: float
    """SAM's own opinion of the mask."""
    label: str = ""


@dataclass(frozen=True)
class _Candidate:
    proposal: sam.Proposal
    reading: int
    family: Family
    merit: float
    share: float
    """Of the panel."""
    detection: Detection | None


def find_objects(survey: Survey, families: tuple[Family, ...], free: Mask) -> list[Found]:
    """Solid masks within `free` that do not overlap."""
    candidates = []
    for family in families:
        chance = chance_within(survey, family, free)
        prompts = [
            sam.Prompt(one.box_xyxy) for one in survey.detections if family_of(one.noun) == family
        ]
        candidates += _judged(prompts + group_prompts(survey.layout, chance), survey, family, free)
    free = free.copy()
    found = _claim([one for one in candidates if one.merit > LEAST_MERIT], survey, free)
    return _joined([_reconsidered(one, survey, free) for one in found], survey)


def chance_within(survey: Survey, family: Family, free: Mask) -> Array:
    """The head's chance of the family at each pixel; zero outside `free`."""
    chance = survey.layout.chance_of(*family)
    odds = chance * ODDS[family]
    return np.asarray(stretch(odds / (odds + 1 - chance), free.shape) * shrink(free, 3))


def _settled(logits: Array, survey: Survey, family: Family) -> Mask:
    """SAM's mask, less what has spilt over the backdrop or onto a neighbour."""
    image, chance = survey.window.image, chance_within(survey, family, survey.free)
    odds = regroup(logits, image, survey.layout, chance) + SAM_SAY * logits.clip(0)
    mask = masks.without_specks(odds > 0)
    within = masks.filled(shrink(grow(mask, 4), 4))
    return masks.without_pinholes(mask | (within & masks.solid(logits, image)))


def _reconsidered(found: Found, survey: Survey, free: Mask) -> Found:
    """Ask SAM again with no box to confine it. Pixels move between the mask and `free`."""
    family = THINGS if found.kind == "thing" else FIGURES
    chance = chance_within(survey, family, free)
    more_nearby = (grow(found.mask, 30) & shrink(chance > POSSIBLE, 3)).any()
    if not more_nearby and found.kind != "animal":
        return found
    proposal = sam.segment(
        survey.embedding, [sam.Prompt(inside=masks.inner_points(found.mask, 2))]
    )[0]
    sure = np.count_nonzero(proposal.quality > SURE_QUALITY)
    for reading in np.argsort(-proposal.quality)[:sure]:
        logits = proposal.logits(reading)
        if masks.share_in(found.mask, logits > 0) < MERE_PART:
            continue
        mask = _settled(logits, survey, family)
        if _completes(mask, found.mask, chance, proposal.quality[reading]):
            mask = masks.without_specks(found.mask | (mask & free))
        elif not _singles_out(mask, found, proposal.quality[reading]):
            continue
        mask &= free | found.mask
        free[:] = (free | found.mask) & ~mask
        return replace(found, mask=mask)
    return found


def _joined(found: list[Found], survey: Survey) -> list[Found]:
    """A figure that came in pieces takes the place and the name of its best."""
    figures = [index for index, one in enumerate(found) if one.kind != "thing"]
    for best, other in combinations(figures, 2):
        if are_halves(found[best].mask, found[other].mask, survey):
            whole = replace(found[best], mask=found[best].mask | found[other].mask)
            kept = [*found[:best], whole, *found[best + 1 : other], *found[other + 1 :]]
            return _joined(kept, survey)
    return found


def _completes(whole: Mask, part: Mask, chance: Array, quality: float) -> bool:
    extra = whole & ~part
    return bool(
        masks.share_in(part, whole) > 0.8
        and MOST_GROWTH > extra.sum() / part.sum() > 0.02
        and chance[extra].mean() > (POSSIBLE_IF_CRISP if quality > CRISP else POSSIBLE)
    )


def _singles_out(one: Mask, herd: Found, quality: float) -> bool:
    """Whether this is the front animal of several. In a person it would be only their coat."""
    return (
        herd.kind == "animal"
        and quality > herd.quality + CLEARLY_BETTER
        and masks.stands_before(one, herd.mask)
    )


def _claim(candidates: list[_Candidate], survey: Survey, free: Mask) -> list[Found]:
    """Let the candidates take their pixels out of `free`, best first."""
    found = []
    for candidate in sorted(candidates, key=lambda one: -one.merit * one.share**SIZE_FAVOUR):
        coarse = candidate.proposal.coarse_logits[candidate.reading] > 0
        if masks.share_in(coarse, masks.resized(free, coarse.shape)) < 1 - MOST_HIDDEN:
            continue
        mask = (
            _settled(candidate.proposal.logits(candidate.reading), survey, candidate.family) & free
        )
        mask = masks.without_specks(mask & grow(shrink(mask, 1), 12))
        if mask.mean() >= SMALLEST:
            found.append(
                _named(
                    masks.with_loose_ink(mask, survey.window.image) & free, candidate, survey.layout
                )
            )
            free &= ~found[-1].mask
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


def family_of(noun: str) -> Family:
    return FIGURES if noun == "person" or noun in ANIMAL_NOUNS else THINGS


def _named(mask: Mask, candidate: _Candidate, layout: Layout) -> Found:
    detection = candidate.detection
    kind: ObjectKind = (
        "thing" if candidate.family == THINGS else figure_kind(mask, layout, detection)
    )
    noun = detection.noun if detection is not None and detection.score > SURE_NOUN else ""
    if kind != "thing" and not (kind == "animal" and noun in TRUSTED_ANIMALS):
        noun = ""
    return Found(
        kind,
        mask,
        candidate.merit,
        float(candidate.proposal.quality[candidate.reading]),
        PLAIN_NOUNS.get(noun, noun),
    )


def _judged(
    prompts: list[sam.Prompt], survey: Survey, family: Family, free: Mask
) -> list[_Candidate]:
    """Each of SAM's answers that is mostly of this family, with its merit."""
    proposals, layout = sam.segment(survey.embedding, prompts), survey.layout
    detections = [one for one in survey.detections if family_of(one.noun) == family]
    if not proposals:
        return []
    shape = proposals[0].coarse_logits.shape[1:]
    size = np.tile(free.shape[::-1], 2)
    chance, free = stretch(chance_within(survey, family, free), shape), masks.resized(free, shape)
    tags, boxes = stretch(layout.tags, shape), stretch(layout.boxes_xyxy, shape)
    candidates = []
    for proposal in proposals:
        for reading, logits in enumerate(proposal.coarse_logits):
            mask = masks.without_specks((logits > 0) & free)
            if mask.mean() < SMALLEST:
                continue
            box = masks.corners_of(mask) / np.tile(shape[::-1], 2)
            detection, support = _best_detection(box * size, detections)
            purity = chance[mask].mean()
            if purity + support * DETR_BONUS < LEAST_PURITY[family]:
                continue
            expected_box = np.average(boxes[mask], axis=0, weights=chance[mask] + 1e-6)
            whole = (
                _agreement(mask, chance, tags) + purity * masks.box_overlap(box, expected_box)
            ) / 2
            crispness = ((logits > 1).sum() / (logits > -1).sum() + proposal.quality[reading]) / 2
            merit = (whole + DETR_BONUS * support) * crispness**1.5
            candidates.append(
                _Candidate(proposal, reading, family, float(merit), mask.mean(), detection)
            )
    return candidates


def _agreement(mask: Mask, chance: Array, tags: Array) -> float:
    """Soft intersection over union with all that the head takes for the same object."""
    centre = np.average(tags[mask], axis=0, weights=chance[mask] + 1e-6)
    likely = chance > 0.1
    same = chance[likely] * np.exp(-np.square(tags[likely] - centre).sum(axis=1))
    shared = same[mask[likely]].sum()
    missed = same[~grow(mask, 2)[likely]].sum()  # The head's maps are blurred.
    return float(shared / (mask.sum() + missed))


def _best_detection(box: Array, detections: list[Detection]) -> tuple[Detection | None, float]:
    """The detection with this box, and its support from 0 to 1."""
    supports = [
        one.score**2 * float(np.clip((masks.box_overlap(box, one.box_xyxy) - 0.55) / 0.3, 0, 1))
        for one in detections
    ]
    if max(supports, default=0) == 0:
        return None, 0
    return detections[int(np.argmax(supports))], max(supports)
