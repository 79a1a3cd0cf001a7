"""The long straight edges of a page, each with a record of what lies beside it."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Bool, Float, UInt8

from inkwalk.arrays import Array
from inkwalk.comic.panels.paper import Sheet
from inkwalk.comic.panels.regions import Polygon, Vector2, inward_normals, rectangle

MIN_SEGMENT = 0.03  # Of a unit: shorter segments are lettering and hatching.
MIN_RULING = 0.09  # Of a unit, summed over the segments in one line.
MAX_PER_SQUARE_UNIT = 160  # Bounds the work on a page full of speed lines.
IN_LINE = 2.0  # Pixels by which segments of one hand-drawn line stray from it.
REACH = 2.0  # Units either way that a line is followed: no gutter is longer.

SPAN = 12  # Pixels sampled on each side of a line.
WOBBLE = 3  # Pixels by which a border may wander from its line.
EDGE_CONTRAST = 14  # Levels of lightness over two pixels.
EDGE_RUN = 13  # Pixels along the line over which that contrast has to hold.
EDGE_PURITY = 2.5  # Times more change across the line than along it.
INK_CONTRAST = 30  # Levels by which an inked line is darker than both of its sides.
SOLID_INK = 70  # Lightness under which a line is ink even against a dark picture.

Plane = UInt8[Array, "height width"]
Trace = Bool[Array, " length"]
"""One answer for each pixel along a ruling."""


@dataclass(frozen=True)
class Ruling:
    """A straight edge, extended across the page. Its lane is the side its normal points to."""

    start: Vector2
    heading: Vector2
    normal: Vector2
    edge: Trace
    """The picture changes across the line here."""
    inked: Trace
    """A dark stroke runs along it."""
    clear: Trace
    """The lane is the colour of paper."""
    outside: Trace
    """The lane's paper is joined to the margin."""
    border: Trace
    """The lane's paper ends at the line."""


def find_rulings(sheet: Sheet) -> list[Ruling]:
    """Each straight edge once for each paper colour that it could be the border of."""
    flags = sheet.outside.astype(np.uint8)  # One plane, with a bit for each mask, samples sooner.
    for index, paper in enumerate(sheet.papers):
        flags |= paper.view(np.uint8) * (2 << index)
    return [
        ruling
        for centre, heading in _join(_segments(sheet), sheet)
        for ruling in _follow(centre, heading, sheet, flags)
    ]


def spans_within(rulings: list[Ruling], polygon: Polygon) -> Float[Array, "rulings 2"]:
    """How far along each ruling it enters and leaves a polygon."""
    starts = np.reshape([ruling.start for ruling in rulings], (-1, 2))
    return _spans(starts, np.reshape([ruling.heading for ruling in rulings], (-1, 2)), polygon)


def _spans(starts: Array, headings: Array, polygon: Polygon) -> Array:
    normals = inward_normals(polygon)
    rates = headings @ normals.T
    rates[np.abs(rates) < 1e-9] = 1e-9
    crossings = ((polygon * normals).sum(axis=1) - starts @ normals.T) / rates
    enter = np.where(rates > 0, crossings, -np.inf).max(axis=1)
    leave = np.where(rates < 0, crossings, np.inf).min(axis=1)
    return np.stack([enter, leave], axis=1)


def _segments(sheet: Sheet) -> Float[Array, "segments 2 2"]:
    """Longest first, and each directed so that its lighter side is on the same hand."""
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, 0.7).detect(sheet.lightness)[0]
    segments = np.reshape([] if found is None else found, (-1, 2, 2)).astype(float)
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    order = np.argsort(-lengths)
    return np.asarray(segments[order[lengths[order] > MIN_SEGMENT * sheet.unit]])


def _join(segments: Float[Array, "segments 2 2"], sheet: Sheet) -> list[tuple[Vector2, Vector2]]:
    """A centre and a heading for each run of segments that lie in one line."""
    steps = segments[:, 1] - segments[:, 0]
    lengths = np.linalg.norm(steps, axis=1)
    headings = steps / lengths[:, None]
    free = np.ones(len(segments), bool)
    lines = []
    for seed in range(len(segments)):
        if not free[seed]:
            continue
        centre, heading = segments[seed].mean(axis=0), headings[seed]
        alike = np.flatnonzero(free & (headings @ heading > 0.998))
        for _ in range(2):  # The refitted line reaches segments that the seed alone missed.
            offsets = segments[alike] - centre
            near = np.abs(offsets @ (-heading[1], heading[0])).max(axis=1) < IN_LINE
            near &= np.abs(offsets[:, 0] @ heading) < REACH * sheet.unit / 2
            members = alike[near | (alike == seed)]
            if len(members) == 1:
                break
            centre, heading = _fit(segments[members], lengths[members], heading)
        free[members] = False
        lines.append((lengths[members].sum(), centre, heading))
    lines.sort(key=lambda line: -line[0])
    limit = round(MAX_PER_SQUARE_UNIT * sheet.lightness.size / sheet.unit**2)
    return [line[1:] for line in lines[:limit] if line[0] > MIN_RULING * sheet.unit]


def _fit(
    segments: Float[Array, "segments 2 2"], lengths: Float[Array, " segments"], heading: Vector2
) -> tuple[Vector2, Vector2]:
    points, weights = segments.reshape(-1, 2), np.repeat(lengths, 2)
    centre = weights @ points / weights.sum()
    fitted = (weights * ((points - centre) @ heading)) @ (points - centre)
    return centre, fitted / np.linalg.norm(fitted)


def _follow(centre: Vector2, heading: Vector2, sheet: Sheet, flags: Plane) -> list[Ruling]:
    height, width = sheet.lightness.shape
    page = rectangle(-SPAN, -SPAN, width + 2 * SPAN, height + 2 * SPAN)
    reach = REACH * sheet.unit + SPAN
    enter, leave = _spans(centre[None], heading[None], page)[0].clip(-reach, reach).round()
    start = centre + enter * heading
    normal = np.array([heading[1], -heading[0]])  # Towards the lighter side.

    def sample(picture: Plane, span: int, method: int) -> Array:
        return cv2.warpAffine(
            picture,
            np.stack([heading, normal, start - span * normal], axis=1),
            (int(leave - enter), 2 * span + 1),
            flags=method | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    lightness = sample(sheet.lightness, SPAN, cv2.INTER_LINEAR)
    edge, inked = _edge_trace(lightness), _ink_trace(lightness)
    beside = sample(flags, WOBBLE, cv2.INTER_NEAREST)
    rulings = []
    # The first paper is light, so it lies on the lighter side; a second lies on the darker.
    for index, side in enumerate((1, -1)[: len(sheet.papers)]):
        paper, outside = (beside[::side] & bit > 0 for bit in (2 << index, 1))
        clear = paper[WOBBLE:].any(axis=0)
        joined = (paper & outside)[WOBBLE:].any(axis=0)
        border = edge & clear & ~paper[:-1].all(axis=0)
        rulings.append(Ruling(start, heading, side * normal, edge, inked, clear, joined, border))
    return rulings


def _edge_trace(strip: UInt8[Array, "across length"]) -> Trace:
    """Where an edge runs along the strip, as opposed to hatching or curves that cross it."""
    near = strip[SPAN - WOBBLE - 1 : SPAN + WOBBLE + 2].astype(np.float32)
    across = np.abs(cv2.blur(near[2:] - near[:-2], (EDGE_RUN, 1)))
    along = cv2.blur(np.abs(cv2.Sobel(near, -1, 1, 0, ksize=1)), (EDGE_RUN, 1))[1:-1]
    return _long_runs(((across > EDGE_CONTRAST) & (across > EDGE_PURITY * along)).max(axis=0))


def _ink_trace(strip: UInt8[Array, "across length"]) -> Trace:
    darkest = strip[SPAN - WOBBLE : SPAN + WOBBLE + 1].min(axis=0).astype(int)
    flanks = np.minimum(strip[:SPAN].max(axis=0), strip[SPAN:].max(axis=0))
    inked: Trace = (flanks - darkest > INK_CONTRAST) | (darkest < SOLID_INK)
    return inked


def _long_runs(trace: Trace) -> Trace:
    row = cv2.morphologyEx(trace.view(np.uint8)[None], cv2.MORPH_CLOSE, np.ones((1, 5)))
    return cv2.morphologyEx(row, cv2.MORPH_OPEN, np.ones((1, 2 * EDGE_RUN + 1))).ravel() > 0
