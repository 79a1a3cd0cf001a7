"""Finding the panels of a page."""

import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.comic.order import reading_order
from inkwalk.comic.panels import regions
from inkwalk.comic.panels.cuts import cut_into_panels
from inkwalk.comic.panels.direction import guess_direction
from inkwalk.comic.panels.gaps import split_into_grid
from inkwalk.comic.panels.insets import find_insets, without_captions
from inkwalk.comic.panels.paper import Sheet, read_sheet, to_working_size
from inkwalk.comic.panels.regions import Polygon
from inkwalk.comic.panels.rulings import Ruling, find_rulings
from inkwalk.comic.panels.seams import Seams
from inkwalk.schema import Direction, Panel

FRAMED = 0.8  # Of a framed panel's outline, that has ink or picture along it.
UNFRAMED = 0.6
ROW_FILL = 0.7  # Of a row's height, that a drawing takes when it is alone in its place.
MANY = 4  # So many pieces do not come of one picture by chance.
MIN_COVERAGE = 0.25  # Of the page: a lone square on white paper is a thing, not a panel.


def find_panels(page: Rgb, direction: Direction | None = None) -> tuple[list[Panel], Direction]:
    """A page's panels in reading order, and its direction, which is guessed if not given.

    There is always at least one: a picture without panels is one panel.
    """
    working = to_working_size(page)
    sheet = read_sheet(working)
    rulings, seams = find_rulings(sheet), Seams(working, sheet)
    pieces = seams.rejoin(_outlines(sheet, rulings, seams))
    outlines = [part for piece in pieces for part in without_captions(seams.split(piece), sheet)]
    outlines = _filling_rows(outlines, sheet)
    outlines += find_insets(outlines, rulings, sheet, seams)
    working_size = sheet.content.shape[:2]
    if direction is None:
        boxes = [_to_panel(outline, working_size, working_size).box for outline in outlines]
        direction = guess_direction(sheet, boxes)
    panels = [_to_panel(outline, working_size, page.shape[:2]) for outline in outlines]
    order = reading_order([panel.box for panel in panels], direction)
    return [panels[index] for index in order], direction


def _outlines(sheet: Sheet, rulings: list[Ruling], seams: Seams) -> list[Polygon]:
    pieces = cut_into_panels(sheet, rulings, seams)
    if pieces and (sheet.is_tall_strip or _look_like_panels(pieces, sheet)):
        return pieces
    height, width = sheet.content.shape
    return split_into_grid(sheet) or [regions.rectangle(0, 0, width, height)]


def _look_like_panels(pieces: list[Polygon], sheet: Sheet) -> bool:
    """A picture cut along its horizon, or trimmed to its figures, leaves unframed pieces."""
    framed = sum(sheet.framed_share(piece) >= FRAMED for piece in pieces)
    coverage = sum(map(regions.area, pieces)) / sheet.content.size
    needed = 2 if 1 < len(pieces) < MANY else 1
    return framed >= needed and coverage >= MIN_COVERAGE


def _filling_rows(outlines: list[Polygon], sheet: Sheet) -> list[Polygon]:
    """A drawing with no frame is as tall as the framed panel beside it."""
    shares = np.array([sheet.framed_share(outline) for outline in outlines])
    low, high = (np.array([end(one, axis=0) for one in outlines]) for end in (np.min, np.max))
    heights = high[:, 1] - low[:, 1]
    filled = list(outlines)
    for index in np.flatnonzero(shares < UNFRAMED):
        spans = (low[:, 1] <= low[index, 1] + 2) & (high[:, 1] >= high[index, 1] - 2)
        beside = np.flatnonzero((shares >= FRAMED) & spans & (ROW_FILL * heights < heights[index]))
        if len(beside):
            row = beside[heights[beside].argmin()]
            corners = np.array([(low[index, 0], low[row, 1]), (high[index, 0], high[row, 1])])
            filled[index] = regions.box_round(corners)
    return filled


def _to_panel(outline: Polygon, shape: tuple[int, ...], page_shape: tuple[int, ...]) -> Panel:
    page_size = np.array(page_shape[::-1])
    corners = ((outline + 0.5) * page_size / shape[::-1]).clip(0, page_size).round(1)
    x, y = corners.min(axis=0).round().astype(int).tolist()
    right, bottom = corners.max(axis=0).round().astype(int).tolist()
    return Panel(box=(x, y, right - x, bottom - y), polygon=corners.tolist())
