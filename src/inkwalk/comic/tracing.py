"""Tracing one known figure closely."""

import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.schema import Point
from inkwalk.vision import sam

LEAST_OVERLAP = 0.6  # Below this SAM has traced something else, and the rough mask stands.
QUALITY_WEIGHT = 0.15
BENEFIT_OF_DOUBT = 2  # Logits added deep inside the rough mask, where SAM was sure before.
SPILL_WEIGHT = 0.5  # A closer look often adds a tail or a hand; losing one is worse.


def retrace(image: Rgb, embedding: sam.Embedding, rough: Mask, others: Mask) -> Mask:
    """A solid, tight mask of the figure that `rough` covers, leaving out `others`."""
    if not rough.any():
        return rough
    box = masks.corners_of(masks.grow(rough, 3))
    inside = masks.inner_points(rough, 3)
    outside: list[Point] = masks.inner_points(others & masks.grow(rough, 40), 2)
    prompts = [sam.Prompt(box), sam.Prompt(box, inside, outside)]
    readings = [
        (proposal.logits(index), proposal.quality[index])
        for proposal in sam.segment(embedding, prompts)
        for index in range(len(proposal.quality))
    ]
    logits, _ = max(
        readings, key=lambda one: _fit(one[0] > 0, rough, others) + QUALITY_WEIGHT * one[1]
    )
    logits = logits + BENEFIT_OF_DOUBT * masks.shrink(rough, 4)
    mask = masks.with_loose_ink(masks.solid(logits, image), image)
    mask = masks.without_specks(mask & ~(others & ~rough))
    return mask if masks.overlap(mask, rough) > LEAST_OVERLAP else rough


def _fit(mask: Mask, rough: Mask, others: Mask) -> float:
    # An outline has no holes, so the mask is not blamed for its own.
    errors = (
        (rough & ~masks.filled(mask)).sum()
        + SPILL_WEIGHT * (mask & ~rough).sum()
        + (mask & others).sum()
    )
    return float(1 - errors / np.count_nonzero(rough))
