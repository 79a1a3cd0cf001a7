"""Finding a sheet of paper that lies on something, and telling that from a drawn frame."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float
from numpy.lib.stride_tricks import sliding_window_view

from inkwalk.arrays import Array, Rgb

SIDE = 400  # Pixels along the longer side of the picture that is searched.
MAX_ASPECT = 2.4  # No camera's pictures are longer.
SHEET_SHARE = (0.15, 0.97)  # Of the picture.
SAMPLES = 48  # Along each side.
SEARCH = 7  # Pixels either way in which an edge is looked for.
STEP = 14  # Levels between the sheet and the table.
STRAY = 2.0  # Pixels by which a curled edge leaves its line.
LEAST_SUPPORT = 0.75  # Of each side, that is an edge. A thumb may hide the rest.
TILT = np.sin(np.radians(0.7))
KEYSTONE = 0.04  # By which opposite sides differ in perspective. On a skewed scan they do not.
PALE = 0.72  # Of the sheet's palest colour, that its margin keeps in shadow.
MARGIN_SHARE = 0.72
BARE_RUN, BARE_GRAIN = 11, 0.04  # Over so many samples, bare paper varies by less than this share.
BLACK_TABLE = 22  # No table comes out so dark: it is a page's black margin.
UNEVEN = 1.1  # The margin's lighter parts over its darker ones, in a photograph.
BUSY_TABLE = 0.6  # Of the sheet's detail. More outside it, and both are one picture.
BLANK_TABLE = 235  # No table comes out so white: it is a page's own margin.

Corners = Float[Array, "4 2"]
"""Clockwise from the top left."""


@dataclass(frozen=True)
class FoundSheet:
    corners: Corners
    has_margin: bool


def find_sheet(picture: Rgb) -> FoundSheet | None:
    if max(picture.shape[:2]) > MAX_ASPECT * min(picture.shape[:2]):
        return None
    rim = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    if np.median(rim, axis=0).min() > BLANK_TABLE:
        return None
    scale = SIDE / max(picture.shape[:2])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    for rough in sorted(_candidates(small), key=cv2.contourArea, reverse=True):
        corners = _on_edges(small, rough)
        if corners is not None and (found := _judge(small, corners)):
            stretch = np.divide(picture.shape[1::-1], small.shape[1::-1])
            return FoundSheet(((corners + 0.5) * stretch).astype(np.float32), found.has_margin)
    return None


def _candidates(small: Rgb) -> Iterator[Corners]:
    """Quadrilaterals round what is pale, what is unlike the picture's rim, and what has edges."""
    smooth = cv2.GaussianBlur(small, (5, 5), 0)
    table = np.median(np.concatenate([smooth[0], smooth[-1], smooth[:, 0], smooth[:, -1]]), axis=0)
    unlike = cv2.cvtColor(cv2.absdiff(smooth, np.full_like(smooth, table)), cv2.COLOR_RGB2GRAY)
    pale = np.minimum(np.minimum(smooth[..., 0], smooth[..., 1]), smooth[..., 2])
    shapes = [cv2.threshold(plane, 0, 1, cv2.THRESH_OTSU)[1] for plane in (pale, unlike)]
    shapes += [cv2.dilate(cv2.Canny(smooth, low, 2 * low), np.ones((3, 3))) for low in (25, 70)]
    for shape in shapes:
        outlines, _ = cv2.findContours(shape, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        solid = cv2.drawContours(np.zeros_like(shape), outlines, -1, (1,), cv2.FILLED)
        # Opening takes off the table's grain, where that touches the sheet.
        for mask in (solid, cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((15, 15)))):
            outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            for hull in map(cv2.convexHull, outlines):
                share = cv2.contourArea(hull) / mask.size
                if len(hull) >= 4 and SHEET_SHARE[0] < share < SHEET_SHARE[1]:
                    yield _clockwise(cv2.approxPolyN(hull.astype(np.float32), 4).reshape(4, 2))


def _clockwise(corners: Corners) -> Corners:
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    sides = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -np.argmin(np.abs(np.arctan2(sides[:, 1], sides[:, 0]))), axis=0)


def _across(small: Rgb, corners: Corners, depths: Array) -> tuple[Array, Array]:
    """Points and their colours by side, place along it, and depth into the sheet."""
    sides = np.roll(corners, -1, axis=0) - corners
    inward = sides[:, ::-1] * (-1, 1) / (np.linalg.norm(sides, axis=1, keepdims=True) + 1e-6)
    along = corners[:, None] + np.linspace(0.04, 0.96, SAMPLES)[:, None] * sides[:, None]
    points = (along[:, :, None] + depths[:, None] * inward[:, None, None]).astype(np.float32)
    x, y = np.moveaxis(points.reshape(-1, len(depths), 2), 2, 0).copy()
    colours = cv2.remap(small, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return points, colours.reshape(4, SAMPLES, len(depths), 3).astype(np.float32)


def _on_edges(small: Rgb, rough: Corners) -> Corners | None:
    """The corners moved onto four straight edges, if there are such."""
    points, colours = _across(small, rough, np.arange(-SEARCH, SEARCH + 1, 0.5))
    steps = np.abs(colours[:, :, 4:] - colours[:, :, :-4]).max(axis=3)
    # The outermost clear step, since a frame may be printed just inside the sheet's edge.
    is_clear = steps >= np.maximum(STEP, 0.4 * steps.max(axis=2, keepdims=True))
    places = is_clear.argmax(axis=2)[..., None] + np.arange(4)
    places = places.clip(0, steps.shape[2] - 1)
    peaks = np.take_along_axis(steps, places, 2).argmax(axis=2) + places[..., 0] + 2
    lines = []
    for side in range(4):
        edge = points[side, np.arange(SAMPLES), peaks[side]][is_clear[side].any(axis=1)]
        if len(edge) < LEAST_SUPPORT * SAMPLES:
            return None
        dx, dy, x, y = cv2.fitLine(edge, cv2.DIST_WELSCH, 0, 0.01, 0.01).ravel()
        if (np.abs((edge - (x, y)) @ (-dy, dx)) < STRAY).sum() < LEAST_SUPPORT * SAMPLES:
            return None
        lines.append((-dy, dx, dy * x - dx * y))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(meetings[:, 2]).min() < 0.5:  # The sine of the angle at a corner.
        return None
    return np.asarray(meetings[:, :2] / meetings[:, 2:], np.float32)


def _judge(small: Rgb, corners: Corners) -> FoundSheet | None:
    """A panel on a page has four edges too, but it lies square, on paper or on more picture."""
    inside = cv2.fillConvexPoly(np.zeros(small.shape[:2], np.uint8), corners.astype(np.int32), (1,))
    outside = cv2.dilate(inside, np.ones((7, 7))) == 0
    if not outside.any():
        return None
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    paper = np.median(small[(inside > 0) & (grey >= np.percentile(grey[inside > 0], 90))], axis=0)
    colours = _across(small, corners, np.array([-4, 1.5, 2.5]))[1].reshape(-1, 3, 3)
    table, margin = np.median(colours[:, 0], axis=0), colours[:, 1:].mean(axis=2).max(axis=1)
    runs = sliding_window_view(np.pad(margin, BARE_RUN // 2, "wrap"), BARE_RUN)
    is_bare = np.abs(margin - np.median(runs, axis=1)) < BARE_GRAIN * margin
    is_margin = is_bare & (margin > colours[:, 0].mean(axis=1) + STEP)
    has_margin = bool(is_margin.mean() > MARGIN_SHARE and np.median(margin) > PALE * paper.mean())
    sides = np.abs(np.roll(corners, -1, axis=0) - corners)
    tilted = np.count_nonzero(sides.min(axis=1) > TILT * sides.max(axis=1))
    lengths = np.linalg.norm(sides, axis=1)
    keystone = np.abs(np.log(lengths[:2] / lengths[2:])).max()
    detail = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3)))
    busyness = detail[outside].mean() / max(detail[inside > 0].mean(), 1)
    if has_margin:
        dim, bright = np.percentile(margin, [15, 85])
        is_sheet = (tilted >= 2 and busyness < 2 * BUSY_TABLE) or (
            bright > UNEVEN * dim and busyness < BUSY_TABLE and table.max() > BLACK_TABLE
        )
    else:
        is_dark = table.mean() < PALE * paper.mean()
        is_askew = tilted >= 3 and (is_dark or keystone > KEYSTONE)
        is_sheet = is_askew and busyness < BUSY_TABLE and table.max() > BLACK_TABLE
    return FoundSheet(corners, has_margin) if is_sheet else None
