"""Turns the layout head's coarse maps into prompts for SAM."""

import numpy as np
from jaxtyping import Float
from scipy.cluster import hierarchy
from scipy.spatial import distance

from inkwalk.arrays import Array, Mask
from inkwalk.comic import masks
from inkwalk.ink.rasters import grow
from inkwalk.vision.layout import Layout, stretch
from inkwalk.vision.sam import Prompt

LIKELY = 0.45
GROUPING_LEVELS = (0.35, 0.5, 0.65, 0.8)  # Unlikeness at which patches group: parts to wholes.
FEWEST_PATCHES = 3
MOST_GROUPS = 16
SAME_BOX = 0.8


def group_prompts(layout: Layout, chance: Float[Array, "height width"]) -> list[Prompt]:
    """A box and a point for each group of likely patches that agree on their tag and their box."""
    prompts: list[Prompt] = []
    kept: list[masks.Corners] = []
    for group in _groups(layout, stretch(chance, layout.tags.shape) > LIKELY):
        region = (stretch(group, chance.shape) > 0.2) & (chance > LIKELY)
        box = masks.corners_of(grow(region, 5))
        if region.any() and all(masks.box_overlap(box, other) < SAME_BOX for other in kept):
            kept.append(box)
            prompts.append(Prompt(box, masks.inner_points(region, 1)))
        if len(prompts) == MOST_GROUPS:
            break
    return prompts


def _groups(layout: Layout, likely: Mask) -> list[Mask]:
    """Largest first."""
    if likely.sum() < FEWEST_PATCHES:
        return []
    boxes = layout.boxes_xyxy[likely]
    same_box = distance.squareform(masks.box_overlap(boxes[:, None], boxes), checks=False)
    same_tag = np.exp(-distance.pdist(layout.tags[likely], "sqeuclidean"))
    tree = hierarchy.linkage(1 - (same_box + same_tag) / 2, "average")
    groups = []
    for level in GROUPING_LEVELS:
        numbers = np.zeros(likely.shape, int)
        numbers[likely] = hierarchy.fcluster(tree, level, "distance")
        groups += [
            masks.without_specks(numbers == number, 0.3) for number in range(1, numbers.max() + 1)
        ]
    return sorted(
        (group for group in groups if group.sum() >= FEWEST_PATCHES), key=lambda group: -group.sum()
    )
