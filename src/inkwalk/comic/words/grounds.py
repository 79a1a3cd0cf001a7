"""What a block of text is written on: a balloon, a box, bare paper or the picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic.masks import outline_of_box
from inkwalk.comic.words.blocks import Block
from inkwalk.ink.rasters import connected_to, grow, shrink
from inkwalk.schema import Point

LETTER_PIXELS = 16  # The page is reduced until its letters are no taller.
REACH = 6  # Letter heights round the text, within which its balloon closes.
FILL_TOLERANCE = 42  # Levels by which a fill may differ from its median colour.
NECK = 0.3  # Letter heights. A fill that escapes through twice this is still enclosed.
FRAME = 0.15  # Letter heights: the width of a balloon's line.
MAX_ROOM = 7  # Times its text's area. A larger fill is a wall or a sky.
SOLID = 0.8  # Of its convex hull, that a balloon fills, tail and all.
PLAIN = 0.75  # Of the band round a block, that is the fill's colour where nothing is drawn.
BOXY = 0.9  # Of the rectangle round it, that a caption fills. An oval fills 0.79.
CORNER = 0.55  # Letter heights by which a caption's corners may miss those of a rectangle.


@dataclass(frozen=True)
class Ground:
    outline: list[Point]
    """Of the enclosure, or else of the text."""
    is_enclosed: bool
    is_plain: bool


def ground_of(page: Rgb, block: Block) -> Ground:
    x, y, width, height = block.box
    reach = round(REACH * block.letter_height)
    origin = np.maximum((x - reach, y - reach), 0)
    scale = min(1.0, LETTER_PIXELS / block.letter_height)
    window = page[origin[1] : y + height + reach, origin[0] : x + width + reach]
    window = cv2.resize(window, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    letter = scale * block.letter_height
    written = np.zeros(window.shape[:2], np.uint8)
    for line in block.lines:
        corners = (np.array(outline_of_box(line.box)) - origin) * scale
        cv2.fillConvexPoly(written, corners.round().astype(np.int32), (1,))
    text = written > 0
    fill = np.abs(window - _fill_colour(window[text])).max(axis=2) < FILL_TOLERANCE
    band = grow(text, letter / 2) & ~text
    is_plain = not band.any() or bool(fill[band].mean() > PLAIN)
    cell = _enclosure(fill, text, letter)
    if cell is None:
        return Ground(outline_of_box(block.box), False, is_plain)
    outline = (cv2.approxPolyDP(cell, 1, closed=True)[:, 0] + 0.5) / scale + origin
    return Ground([(x, y) for x, y in outline.round(1).tolist()], True, is_plain)


def is_boxy(outline: list[Point], letter_height: float) -> bool:
    """Whether it has four square corners, one of which lettering may have blunted."""
    points = np.array(outline, np.float32)
    corners = cv2.boxPoints(cv2.minAreaRect(points)).tolist()
    misses = sorted(abs(cv2.pointPolygonTest(points, corner, True)) for corner in corners)
    is_full = cv2.contourArea(points) > BOXY * np.prod(cv2.minAreaRect(points)[1])
    return bool(is_full and max(misses[2], misses[3] / 2) < CORNER * letter_height)


def _fill_colour(pixels: Array) -> Array:
    """Letters cover less of a line than what they are written on, light or dark."""
    brightness = pixels.sum(axis=1)
    middle = np.median(brightness)
    ground = brightness >= middle if middle >= brightness.mean() else brightness <= middle
    return np.asarray(np.median(pixels[ground], axis=0))


def _enclosure(fill: Mask, text: Mask, letter: float) -> Array | None:
    """The contour of the fill round the text, if a line closes it."""
    core = shrink(text, NECK * letter)
    body = connected_to(shrink(fill | core, NECK * letter), core)
    if not body.any() or body.sum() > body[1:-1, 1:-1].sum():
        return None
    cell = connected_to(fill | core, core)
    if cell.sum() > cell[1:-1, 1:-1].sum():  # It leaks, or has a long tail.
        cell &= grow(body, 2 * NECK * letter)
    framed = grow(cell, max(1.0, FRAME * letter)) | text
    shapes, _ = cv2.findContours(framed.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    shape = max(shapes, key=cv2.contourArea)
    area = cv2.contourArea(shape)
    is_balloon = SOLID * cv2.contourArea(cv2.convexHull(shape)) < area < MAX_ROOM * text.sum()
    return shape if is_balloon else None
