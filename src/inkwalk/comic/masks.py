"""Masks: their boxes and outlines, and making them solid."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import box_round, grow, hull_of, resize, shrink
from inkwalk.schema import Box, Point

Corners = tuple[float, float, float, float]
"""Left, top, right and bottom."""

# SAM doubts the white inside of line art. There, a cell between ink lines joins the mask when
# SAM has taken some of it and is not sure against the rest.
CELL_LOGIT = -2.5
CELL_TAKEN = 0.06
# A hole that SAM is surer of than this is a real gap, as between arm and waist.
HOLE_LOGIT_IN_LINE = -3.5
HOLE_LOGIT_IN_COLOUR = -1.5
GREY_CHROMA = 22  # Mean spread between channels below which a figure is line art.
SPECK = 0.04  # Pieces below this share of the largest are dropped.
PINHOLE = 0.004  # Holes below this share of the mask are always filled.
BLANK_GREY = 205
STROKE_PIXELS = 13  # Wider than any pen line.
STROKE_CONTRAST = 60
STROKE_REACH = 50
FRAME_FULLNESS = 0.97  # Of its convex hull, that a rounded rectangle or an oval fills.
BODY_THICKNESS = 0.42  # Of the front animal's. What is thinner is only its own far legs.
CLEAR_PAPER = 0.015  # Share of other ink round a stroke.
CROWDING_PIXELS = 31


def box_of(mask: Mask) -> Box:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return x, y, width, height


def corners_of(mask: Mask) -> Corners:
    return corners_of_box(box_of(mask))


def corners_of_box(box: Box) -> Corners:
    x, y, width, height = box
    return x, y, x + width, y + height


def box_overlap(first: Corners | Array, second: Corners | Array) -> Array:
    """Intersection over union of boxes given by their corners; broadcasts."""
    a, b = np.asarray(first, float), np.asarray(second, float)
    shared = (
        (np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(-1)
    )
    areas = (a[..., 2:] - a[..., :2]).prod(-1) + (b[..., 2:] - b[..., :2]).prod(-1)
    return np.asarray(shared / np.maximum(areas - shared, 1e-9))


def overlap(first: Mask, second: Mask) -> float:
    """Intersection over union."""
    return int(np.count_nonzero(first & second)) / max(int(np.count_nonzero(first | second)), 1)


def share_in(mask: Mask, other: Mask) -> float:
    return int(np.count_nonzero(mask & other)) / max(int(np.count_nonzero(mask)), 1)


def stands_before(one: Mask, herd: Mask) -> bool:
    """Whether `one` is most of `herd`, and the rest is thick enough to be another body."""
    return bool(
        share_in(one, herd) > 0.9
        and 0.5 < share_in(herd, one) < 0.85
        and depth(herd & ~one).max() > BODY_THICKNESS * depth(one).max()
    )


def resized(mask: Mask, shape: tuple[int, ...]) -> Mask:
    return resize(mask, (shape[1], shape[0])) > 0.5


def label(mask: Mask) -> tuple[Array, Array]:
    """Each connected piece numbered from 1, and the area of each number (0 for the outside)."""
    count, pieces = cv2.connectedComponents(mask.astype(np.uint8), connectivity=4)
    return pieces, np.bincount(pieces[mask], minlength=count)


def pieces_of(mask: Mask, least_share: float) -> list[Mask]:
    """The pieces that cover at least this share of the picture, the largest first."""
    pieces, areas = label(grow(mask, 1))
    order = np.argsort(-areas)[: np.count_nonzero(areas >= max(least_share * mask.size, 1))]
    return [mask & (pieces == number) for number in order]


def is_frame(mask: Mask) -> bool:
    """Whether this is the shape of a picture, such as a panel or a round portrait."""
    return share_in(hull_of(mask), mask) > FRAME_FULLNESS


def mean_by_piece(values: Array, pieces: Array, areas: Array) -> Array:
    """Zero for the outside."""
    within = pieces > 0
    totals = np.bincount(pieces[within], values[within], len(areas))
    return np.asarray(totals / np.maximum(areas, 1))


def filled(mask: Mask) -> Mask:
    flooded = np.pad(mask, 1).astype(np.uint8)
    cv2.floodFill(flooded, None, (0, 0), (2,))
    return np.asarray(flooded[1:-1, 1:-1] != 2)


def without_specks(mask: Mask, share: float = SPECK) -> Mask:
    kept = mask.copy()
    if mask.any():
        box = box_round(mask, 1)
        pieces, areas = label(grow(mask[box], 1))
        kept[box] &= (areas >= share * areas.max()).take(pieces)
    return kept


def without_pinholes(mask: Mask) -> Mask:
    return _with_holes_closed(mask, np.zeros(mask.shape, np.float32), np.inf)


def _with_holes_closed(mask: Mask, logits: Array, least: float) -> Mask:
    """Pinholes, and holes whose mean logit is above `least`."""
    closed, gaps = mask.copy(), filled(mask) & ~mask
    if gaps.any():
        box = box_round(gaps)
        holes, areas = label(gaps[box])
        is_pinhole = areas < PINHOLE * np.count_nonzero(mask)
        closes = is_pinhole | (mean_by_piece(logits[box], holes, areas) > least)
        closed[box] |= closes.take(holes) & gaps[box]
    return closed


def solid(logits: Float[Array, "height width"], image: Rgb) -> Mask:
    """SAM's mask with its doubts settled: no specks, no pinholes, no missing white faces."""
    mask = without_specks(logits > 0)
    channels = cv2.split(image)
    darkest, lightest = np.minimum.reduce(channels), np.maximum.reduce(channels)
    in_line = mask.any() and (lightest - darkest)[mask].mean() < GREY_CHROMA
    if in_line:
        cells, areas = label(darkest > BLANK_GREY)
        is_doubted = mean_by_piece(logits, cells, areas) > CELL_LOGIT
        is_begun = mean_by_piece(mask, cells, areas) > CELL_TAKEN
        mask |= (is_doubted & is_begun & (areas < mask.sum() / 2)).take(cells)
    least = HOLE_LOGIT_IN_LINE if in_line else HOLE_LOGIT_IN_COLOUR
    return _with_holes_closed(shrink(grow(mask, 2), 2), logits, least)


def with_loose_ink(mask: Mask, image: Rgb) -> Mask:
    """Add thin strokes that leave the mask and end in the open: a stick leg, a balloon's tail."""
    inked, box = mask.copy(), box_round(mask, STROKE_REACH + CROWDING_PIXELS)
    inked[box] |= _loose_ink(mask[box], image[box])
    return inked


def _loose_ink(mask: Mask, image: Rgb) -> Mask:
    grey, nib = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.ones((STROKE_PIXELS,) * 2, np.uint8)
    ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, nib) > STROKE_CONTRAST
    _, strokes, stats, _ = cv2.connectedComponentsWithStats((ink & ~mask).astype(np.uint8))
    count = len(stats)
    touching = np.bincount(strokes[grow(mask, 2)], minlength=count) > 0
    loose = touching & (np.bincount(strokes[~grow(mask, STROKE_REACH)], minlength=count) == 0)
    # In hatching or grass every stroke is loose, so only those on clear paper count.
    crowding = cv2.blur(
        (ink & ~loose.take(strokes) & ~mask).astype(np.float32), (CROWDING_PIXELS,) * 2
    )
    loose &= mean_by_piece(crowding, strokes, stats[:, cv2.CC_STAT_AREA]) < CLEAR_PAPER
    paper = cv2.dilate(np.minimum.reduce(cv2.split(image)), nib)
    loose &= mean_by_piece(paper, strokes, stats[:, cv2.CC_STAT_AREA]) > BLANK_GREY
    loose[0] = False
    return np.asarray(loose.take(strokes))


def depth(mask: Mask) -> Float[Array, "height width"]:
    """Each pixel's distance from the mask's edge or the picture's."""
    return cv2.distanceTransform(np.pad(mask, 1).astype(np.uint8), cv2.DIST_L2, 3)[
        1:-1, 1:-1
    ].copy()


def inner_points(mask: Mask, count: int) -> list[Point]:
    """Up to `count` points deep inside the mask and far from each other."""
    room = depth(mask)
    apart = int(np.sqrt(mask.sum() / count) * 0.9) + 1
    points: list[Point] = []
    while len(points) < count and room.any():
        y, x = divmod(int(room.argmax()), room.shape[1])
        points.append((float(x), float(y)))
        cv2.circle(room, (x, y), apart, (0,), -1)
    return points


def outline_of_box(box: Box) -> list[Point]:
    """A box as a polygon."""
    x, y, width, height = box
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def outline_of(mask: Mask) -> Float[Array, "points 2"]:
    """One polygon round a non-empty mask. Pieces that something in front has parted are bridged."""
    pieces = list(
        cv2.findContours(
            grow(mask, 1).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )[0]
    )
    polygons = [cv2.approxPolyDP(piece, 1, closed=True)[:, 0] for piece in pieces]
    polygon = polygons.pop()
    for other in polygons:
        gaps = np.linalg.norm(polygon[:, None] - other, axis=2)
        here, there = np.unravel_index(gaps.argmin(), gaps.shape)
        polygon = np.concatenate(
            [polygon[: here + 1], other[there:], other[: there + 1], polygon[here:]]
        )
    return polygon + 0.5
