"""A balloon's tail, and whom it points at."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.ink.rasters import depth_inside, grow
from inkwalk.schema import Character, Point

SIDE = 160  # Pixels across which a balloon is studied.
BODY = 0.5  # Of the largest disc that fits the balloon: what is thinner is not its body.
LEAST_REACH = 0.27  # Of that disc's radius. A box's corner stands 0.21 out of the body.
RIVAL = 0.7  # Of the longest spike. A shout has many such, and none of them is a tail.
MOST_TAILS = 2
ASTRAY = 4.0  # How much farther a figure seems for lying square to the tail's aim.
LEAST_AIM = 0.4  # A cosine.
FIGURE_SIDE = 48


@dataclass(frozen=True)
class Tail:
    tip: Float[Array, "2"]
    aim: Float[Array, "2"]


def find_tail(outline: list[Point]) -> Tail | None:
    inside, origin, scale = _raster(outline, SIDE)
    depth = depth_inside(inside)
    radius = float(depth.max())
    reach = depth_inside(~grow(depth > BODY * radius, BODY * radius)) * inside
    count, spikes = cv2.connectedComponents((reach > 1.5).view(np.uint8))
    lengths = np.zeros(count)
    np.maximum.at(lengths, spikes, reach)
    if count < 2 or lengths[1:].max() < LEAST_REACH * radius:
        return None
    if np.count_nonzero(lengths > max(RIVAL * lengths.max(), LEAST_REACH * radius)) > MOST_TAILS:
        return None
    rows, columns = np.nonzero(spikes == lengths.argmax())
    points = np.c_[columns, rows]
    tip = points[reach[rows, columns].argmax()]
    aim = tip - points.mean(axis=0)
    return Tail(tip / scale + origin, aim / max(float(np.linalg.norm(aim)), 1e-6))


def speaker_of(tail: Tail, panel: int, characters: list[Character]) -> int | None:
    """The nearest figure that the tail is aimed at."""
    candidates = []
    for index, character in enumerate(characters):
        for appearance in (one for one in character.appearances if one.panel == panel):
            inside, origin, scale = _raster(appearance.outline, FIGURE_SIDE)
            offsets = np.argwhere(inside)[:, ::-1] / scale + origin - tail.tip
            distances = np.linalg.norm(offsets, axis=1) + 1e-6
            cosines = offsets @ tail.aim / distances
            costs = (distances * (1 + ASTRAY * (1 - cosines)))[cosines > LEAST_AIM]
            if len(costs):
                candidates.append((costs.min(), index))
    return min(candidates)[1] if candidates else None


def _raster(outline: list[Point], side: int) -> tuple[Array, Array, float]:
    """The filled outline with a margin, the page's point at its corner, and its scale."""
    points = np.array(outline, float)
    scale = side / max(float(np.ptp(points, axis=0).max()), 1)
    origin = points.min(axis=0) - 2 / scale
    corners = ((points - origin) * scale).round().astype(np.int32)
    inside = np.zeros(corners.max(axis=0)[::-1] + 3, np.uint8)
    return cv2.fillPoly(inside, [corners], (1,)) > 0, origin, scale
