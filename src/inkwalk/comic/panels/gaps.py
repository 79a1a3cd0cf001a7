"""Parting panels that have clear paper between them but no straight border to cut along."""

from itertools import pairwise

import cv2
import numpy as np
from jaxtyping import Bool

from inkwalk.arrays import Array
from inkwalk.comic.panels import regions
from inkwalk.comic.panels.paper import Sheet
from inkwalk.comic.panels.regions import Polygon

BROKEN_FRAME = 0.75  # Of both sides of a region: a gap through such frames is a gutter.
STRIP_GAP = 0.03  # Of a unit: a webtoon's pictures are further apart than lines of text.
LONG_STRIP = 4.0  # Units.
SOLID = 0.92  # Of its convex hull, that a panel fills. Figures and trees fill less.
MIN_ISLANDS_SHARE = 0.85  # Of the content: islands have to be all that is there.
OUTLINE_TOLERANCE = 2.0  # Pixels.
GRID_COUNTS = (4, 3, 2)  # Never one: a single row of figures is as likely one picture.
GRID_SLACK = 0.06  # Of a cell.
MIN_CELL_FILL = 0.45  # Of a cell, that its drawing's box covers.


def split_at_gap(region: Polygon, sheet: Sheet) -> list[Polygon]:
    """Cut along the widest empty row or column that breaks a frame or crosses a tall strip."""
    window, start = regions.crop(sheet.content, region)
    framing, normals = sheet.framing(region), regions.inward_normals(region)
    lengths = regions.side_lengths(region)
    for axis in (1, 0):
        flanks = np.abs(normals[:, axis]) < 0.5
        if flanks.any() and np.average(framing[flanks], weights=lengths[flanks] + 1) > BROKEN_FRAME:
            narrowest = 2.0
        elif axis == 1 and sheet.is_tall_strip:
            narrowest = STRIP_GAP * sheet.unit
        else:
            continue
        filled = np.flatnonzero(window.any(axis=axis))
        widths = np.diff(filled) - 1
        normal = np.eye(2)[axis]
        for index in np.argsort(-widths)[: np.count_nonzero(widths >= narrowest)]:
            point = start + (filled[index] + 1) * normal
            halves = [regions.clip(region, point, side * normal) for side in (-1, 1)]
            halves = [regions.shrink_to(sheet.content, half) for half in halves]
            if all(map(sheet.fits_panel, halves)):
                return halves
    return []


def halve_long_strip(region: Polygon, sheet: Sheet) -> list[Polygon]:
    """Cut at the wide gap nearest the middle: taking off one panel at a time is quadratic."""
    if np.ptp(region[:, 1]) < LONG_STRIP * sheet.unit:
        return []
    window, start = regions.crop(sheet.content, region)
    filled = np.flatnonzero(window.any(axis=1))
    gaps = filled[:-1][np.diff(filled) > STRIP_GAP * sheet.unit] + 1
    if not len(gaps):
        return []
    point = start + np.array([0, gaps[np.abs(gaps - len(window) / 2).argmin()]])
    halves = (regions.clip(region, point, np.array([0, side])) for side in (-1, 1))
    return [regions.shrink_to(sheet.content, half) for half in halves]


def split_into_islands(region: Polygon, sheet: Sheet) -> list[Polygon]:
    """Separate solid shapes: round panels, curved gutters, layouts with no cut right across."""
    window, start = regions.crop(sheet.content, region)
    shapes, _ = cv2.findContours(window.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    islands, covered = [], 0.0
    for shape in shapes:
        hull = cv2.approxPolyDP(cv2.convexHull(shape), OUTLINE_TOLERANCE, closed=True)
        island = hull.reshape(-1, 2).astype(float) + start
        if sheet.fits_panel(island) and cv2.contourArea(shape) > SOLID * regions.area(island):
            islands.append(island)
            covered += cv2.contourArea(shape)
    is_all = covered > MIN_ISLANDS_SHARE * np.count_nonzero(window)
    return islands if len(islands) > 1 and is_all else []


def split_into_grid(sheet: Sheet) -> list[Polygon]:
    """The drawings of a page with no frames at all, if empty lanes part them into an even grid."""
    rows, columns = (_even_dividers(sheet.content.max(axis=axis)) for axis in (1, 0))
    cells = [
        regions.rectangle(left, top, right - left, bottom - top)
        for top, bottom in pairwise(rows)
        for left, right in pairwise(columns)
    ]
    drawings = [regions.shrink_to(sheet.content, cell) for cell in cells]
    is_full = all(
        sheet.fits_panel(drawing) and regions.area(drawing) > MIN_CELL_FILL * regions.area(cell)
        for drawing, cell in zip(drawings, cells, strict=True)
    )
    return drawings if is_full else []


def _even_dividers(filled: Bool[Array, " lines"]) -> list[int]:
    """The content's two ends and the empty lines that divide it evenly, or nothing."""
    marked, empty = np.flatnonzero(filled), np.flatnonzero(~filled)
    if not len(marked) or not len(empty):
        return []
    first, last = int(marked[0]), int(marked[-1]) + 1
    for count in GRID_COUNTS:
        wanted = np.linspace(first, last, count + 1)[1:-1]
        found = empty[np.abs(empty - wanted[:, None]).argmin(axis=1)]
        if np.abs(found - wanted).max() < GRID_SLACK * (last - first) / count:
            return [first, *found.tolist(), last]
    return []
