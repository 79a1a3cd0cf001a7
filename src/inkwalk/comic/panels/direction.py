"""Guessing which way a page is read."""

import cv2
import numpy as np

from inkwalk.comic.panels.paper import Sheet
from inkwalk.schema import Box, Direction

INK = 150  # Lightness under which a pixel is part of a letter.
PAPER = 190  # Lightness over which a pixel may be the inside of a balloon.
WIDE_STRIP_UNIT = 2.0  # Of its height: a single row of panels is lettered as large as this page.
MAX_GLYPH = 0.055  # Of a unit.
LETTER_GAP = 0.008  # Of a unit: closes the gaps along a line of text, not those between lines.
LINE_THICKNESS = (0.009, 0.06)  # Of a unit.
LINE_ASPECT = 2.8  # A line of text is at least three letters long.
MIN_COLUMNS_LENGTH = 0.3  # Units of vertical text that make a page Japanese or Chinese.
MAX_BACKGROUND_INK = 0.08  # Around lettering the paper is bare, unlike around hatching.

MANGA_GUTTER_RATIO = 2.2  # Manga sets its rows much further apart than the panels in a row.
MIN_MANGA_ROW_GAP = 0.014  # Of a unit.


def guess_direction(sheet: Sheet, boxes: list[Box]) -> Direction:
    """Right to left for vertical lettering or, as translations keep them, manga's gutters."""
    height, width = sheet.lightness.shape
    unit = max(sheet.unit, min(width / 2, WIDE_STRIP_UNIT * height))
    rows, columns = _lettering_lengths(sheet, unit)
    if columns > max(rows, MIN_COLUMNS_LENGTH * unit):
        return "rtl"
    return "rtl" if sheet.is_grey and _has_manga_gutters(boxes, sheet.unit) else "ltr"


def _lettering_lengths(sheet: Sheet, unit: float) -> tuple[float, float]:
    """The total length of the horizontal lines of text, and of the vertical ones."""
    ink = (sheet.lightness < INK).view(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    is_glyph = stats[:, 2:4].max(axis=1) < MAX_GLYPH * unit
    glyphs = is_glyph.take(labels)
    drawing = (sheet.lightness < PAPER) & (cv2.dilate(glyphs.view(np.uint8), np.ones((3, 3))) == 0)
    gap = max(2, round(LETTER_GAP * unit))
    thinnest, thickest = (share * unit for share in LINE_THICKNESS)
    totals = []
    for marks, clutter in ((glyphs, drawing), (glyphs.T, drawing.T)):
        joined = cv2.dilate(np.ascontiguousarray(marks, np.uint8), np.ones((2, gap + 1)))
        lines = cv2.connectedComponentsWithStats(joined)[2][1:]
        totals.append(
            sum(
                width
                for x, y, width, height, area in lines.tolist()
                if thinnest < height < thickest
                and width > LINE_ASPECT * height
                and 2 * area > width * height
                and clutter[y : y + height, x : x + width].mean() < MAX_BACKGROUND_INK
            )
        )
    return totals[0], totals[1]


def _has_manga_gutters(boxes: list[Box], unit: float) -> bool:
    beside = _gaps(boxes)
    below = _gaps([(y, x, height, width) for x, y, width, height in boxes])
    if not beside or not below:
        return False
    row_gap, column_gap = np.median(below), np.median(beside)
    return bool(row_gap > max(MANGA_GUTTER_RATIO * column_gap, MIN_MANGA_ROW_GAP * unit))


def _gaps(boxes: list[Box]) -> list[int]:
    """From each box to the next one on its right, where a gutter parts them."""
    gaps = []
    for x, y, width, height in boxes:
        ahead = [
            other_x - x - width
            for other_x, other_y, _, other_height in boxes
            if other_x > x + width / 2
            and min(y + height, other_y + other_height) - max(y, other_y)
            > min(height, other_height) / 2
        ]
        if ahead and min(ahead) > 1:
            gaps.append(min(ahead))
    return gaps
