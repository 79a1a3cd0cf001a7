"""A balloon's tail, and whom it points at."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgb
from inkwalk.ink.rasters import depth_inside, grow, shrink
from inkwalk.schema import Character, Point

SIDE = 200  # Pixels across which a balloon is studied.
BODY = 0.7  # Letter heights: the radius of a disc that fits the balloon but not its tail.
LEAST_REACH = 0.52  # Of that radius. A square corner stands 0.41 out of the body.
ON_FRAME = 0.6  # Letter heights. A point so near the frame is where the frame cuts the balloon.
STROKE_GAP = 1.2  # Letter heights between a balloon and the start of a tail that is one stroke.
STROKE_SPAN = (1.0, 3.5)  # Letter heights: its least length, and how far it is followed.
STROKE_ASPECT = 3.5
STROKE_AIM = 0.75  # A cosine: it points away from the balloon.
INK_CONTRAST = 50
BARE = 0.08  # Share of ink round a balloon, above which any stroke may be the picture's.
RIVAL = 0.7  # Of the longest spike. A shout has many such, and none of them is a tail.
MOST_TAILS = 2
ASTRAY = 4.0  # How much farther a figure seems for lying square to the tail's aim.
LEAST_AIM = 0.6  # A cosine.
FIGURE_SIDE = 48


@dataclass(frozen=True)
class Tail:
    tip: Float[Array, "2"]
    aim: Float[Array, "2"]


def pointed_tail(outline: list[Point], letter: float, frame: list[Point]) -> Tail | None:
    """The one spike of an outline. `letter` is the height of the letters in it."""
    inside, origin, scale = _raster(outline, SIDE)
    radius = BODY * letter * scale
    reach = depth_inside(~grow(shrink(inside, radius), radius)) * inside
    spikes = cv2.connectedComponents((reach > 0).view(np.uint8))[1]
    tails = []
    for spike in np.unique(spikes[reach > max(LEAST_REACH * radius, 2)]):
        rows, columns = np.nonzero(spikes == spike)
        points, lengths = np.c_[columns, rows] / scale + origin, reach[rows, columns]
        tip = points[lengths.argmax()]
        if cv2.pointPolygonTest(np.array(frame, np.float32), tip, True) > ON_FRAME * letter:
            tails.append((lengths.max(), Tail(tip, _unit(tip - points.mean(axis=0)))))
    longest, tail = max(tails, key=lambda found: found[0], default=(0, None))
    return tail if sum(length > RIVAL * longest for length, _ in tails) <= MOST_TAILS else None


def stroke_tail(page: Rgb, outline: list[Point], letter: float) -> Tail | None:
    """A lone line on bare paper that leads down from the lettering, as old strips have."""
    corners = np.array(outline, float)
    origin = (corners.min(axis=0) - STROKE_SPAN[1] * letter).clip(0).astype(int)
    end = (corners.max(axis=0) + STROKE_SPAN[1] * letter).astype(int)
    grey = cv2.cvtColor(page[origin[1] : end[1], origin[0] : end[0]], cv2.COLOR_RGB2GRAY)
    inside = cv2.fillPoly(np.zeros_like(grey), [(corners - origin).astype(np.int32)], (1,))
    away = depth_inside(inside == 0) / letter
    ink = (grey < np.median(grey) - INK_CONTRAST) & (away > 0.25) & (away < STROKE_SPAN[1])
    if ink.mean() > BARE:
        return None
    strokes = cv2.connectedComponents(ink.view(np.uint8))[1]
    tails = []
    for stroke in np.unique(strokes[ink & (away < STROKE_GAP)]):
        rows, columns = np.nonzero(strokes == stroke)
        points, distances = np.c_[columns, rows] + origin, away[rows, columns]
        width, length = sorted(cv2.minAreaRect(points.astype(np.float32))[1])
        tip = points[distances.argmax()]
        aim = _unit(tip - points[distances.argmin()])
        is_line = length > max(STROKE_ASPECT * width, STROKE_SPAN[0] * letter)
        if is_line and aim[1] > 0.5 and np.ptp(distances) * letter > STROKE_AIM * length:
            tails.append(Tail(tip.astype(float), aim))
    return tails[0] if len(tails) == 1 else None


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


def _unit(vector: Array) -> Float[Array, "2"]:
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-6))
