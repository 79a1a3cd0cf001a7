"""How far, in the picture, the parts of a posed hero lie from where they should."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask
from inkwalk.hero.surfaces.colours import LUMA
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.hero.surfaces.outline import Edge, paired_edges
from inkwalk.splats import Frame, unit

DIRECTION_WEIGHT = 0.6
"""What a radian between two edges' directions counts for, as a share of the reach."""
FLOW_SPACING = 5
CLEAR_EDGE = 0.03
"""A change of brightness a pixel that the flow can be sure of."""
FLOW_WEIGHT = 0.5
GOOD_MATCH = 0.12
"""The difference in brightness beyond which the flow has matched unlike things."""


@dataclass(frozen=True)
class Misses:
    """Each pixel of the hero should move `lengths` along `directions`, in any way across them."""

    pixels: Float[Array, "misses 2"]
    directions: Float[Array, "misses 2"]
    lengths: Float[Array, " misses"]
    weights: Float[Array, " misses"]


def edge_misses(drawn: Mask, wanted: Mask, reach: float) -> Misses:
    """Between edges that are within `reach` pixels of each other and face the same way."""
    edges = _edge(drawn), _edge(wanted)
    (ours, outwards), (theirs, their_outwards) = edges
    our, their = paired_edges(*edges, DIRECTION_WEIGHT * reach, reach)
    directions = unit(outwards[our] + their_outwards[their])
    lengths = ((theirs[their] - ours[our]) * directions).sum(axis=1)
    return Misses(ours[our], directions, lengths, 0.5 / (1 + (2 * lengths / reach) ** 2))


def marking_misses(frame: Frame, goal: Float[Array, "height width 4"]) -> Misses:
    """Between markings, by optical flow."""
    wanted = goal[..., :3] @ LUMA
    drawn = frame.colour @ LUMA + (1 - frame.alpha) * wanted
    # Light is not paint, so only the local changes of brightness are matched.
    wanted, drawn = (grey - cv2.GaussianBlur(grey, (0, 0), 8) for grey in (wanted, drawn))
    first, second = (
        np.pad((128 + 160 * grey).clip(0, 255).astype(np.uint8), 16, "edge")
        for grey in (drawn, wanted)
    )
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = finder.calc(first, second, np.empty(0))[16:-16, 16:-16]
    places = np.indices(drawn.shape, np.float32)[::-1].transpose(1, 2, 0)
    unlike = sample(wanted, (places + flow).reshape(-1, 2)).reshape(drawn.shape) - drawn
    unlike = np.sqrt(cv2.blur(unlike**2, (9, 9)).clip(0))
    slopes = np.dstack(np.gradient(cv2.GaussianBlur(np.pad(drawn, 1), (0, 0), 1))[::-1])[1:-1, 1:-1]
    sure = np.minimum(np.linalg.norm(slopes, axis=2) / CLEAR_EDGE, 1) ** 2
    sure *= np.exp(-((unlike / GOOD_MATCH) ** 2))
    sure *= distance_inside((frame.alpha > 0.5) & (goal[..., 3] > 0.5)) > 3
    chosen = np.zeros(drawn.shape, bool)
    chosen[::FLOW_SPACING, ::FLOW_SPACING] = sure[::FLOW_SPACING, ::FLOW_SPACING] > 0.1
    directions = unit(slopes[chosen])
    lengths = (flow[chosen] * directions).sum(axis=1)
    return Misses(places[chosen], directions, lengths, FLOW_WEIGHT * FLOW_SPACING * sure[chosen])


def joined(*groups: Misses) -> Misses:
    return Misses(*map(np.concatenate, zip(*(vars(each).values() for each in groups), strict=True)))


def _edge(mask: Mask) -> Edge:
    """Where it is not the picture's own."""
    mask = np.pad(mask, 4, "edge")
    depth = distance_inside(mask)
    smooth = cv2.GaussianBlur(depth.clip(0, 9) - distance_inside(~mask).clip(0, 9), (0, 0), 2.0)
    rows, columns = np.nonzero(((depth > 0) & (depth < 1.2))[4:-4, 4:-4])
    down, right = (slope[rows + 4, columns + 4] for slope in np.gradient(smooth))
    return np.column_stack([columns, rows]).astype(float), -unit(np.column_stack([right, down]))
