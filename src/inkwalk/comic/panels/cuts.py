"""Cutting a page into panels, one cut at a time, surest cut first."""

from collections.abc import Iterator

import numpy as np

from inkwalk.comic.panels import regions
from inkwalk.comic.panels.crossings import Crossing, find_crossings
from inkwalk.comic.panels.gaps import halve_long_strip, split_at_gap, split_into_islands
from inkwalk.comic.panels.paper import Sheet
from inkwalk.comic.panels.regions import Polygon
from inkwalk.comic.panels.rulings import Ruling
from inkwalk.comic.panels.seams import Seams

# Shares of the length of a cut or of a side.
ALL = 0.96
NEARLY_ALL = 0.88
MOST = 0.7
HALF = 0.5
SOME = 0.35

MIN_TRIM = 0.006  # Of a region's area: less than this is not worth cutting off.
MIN_STEP = 0.03  # Of a region, or of a quarter page if more: bare paper beside touching panels.
BLUR = (0.5, 2.5)  # Pixels into the lane at which one half ends and the other starts.
SEAM = (-5.0, 5.0)  # The same for touching panels, so that neither keeps a sliver of the other.
MIN_SLANTED_AREA = 0.04  # Of a square unit: any stripe in a picture can cut off a small corner.
MIN_CELL = 0.14  # Of a unit: ruled strips narrower than this are planks, doors or captions.
EVEN_CELLS = 1.35  # Largest over smallest area, for panels that look measured out.


def cut_into_panels(sheet: Sheet, rulings: list[Ruling], seams: Seams) -> list[Polygon]:
    height, width = sheet.content.shape
    waiting = [regions.shrink_to(sheet.content, regions.rectangle(0, 0, width, height))]
    panels = []
    while waiting:
        region = waiting.pop()
        if sheet.fits_panel(region):
            if pieces := halve_long_strip(region, sheet) or _cut_once(
                region, rulings, sheet, seams
            ):
                waiting += pieces
            else:
                panels.append(region)
    is_alone = len(panels) == 1
    return [cell for panel in panels for cell in _ruled_cells(panel, rulings, sheet, is_alone)]


def _cut_once(region: Polygon, rulings: list[Ruling], sheet: Sheet, seams: Seams) -> list[Polygon]:
    crossings = find_crossings(rulings, region, sheet.unit)
    crossings.sort(key=lambda crossing: -(2 * crossing.clear + crossing.border))
    return (
        _split_at_gutter(crossings, region, sheet)
        or _split_at_lone_border(crossings, region, sheet)
        or _split_at_bridged_gutter(crossings, region, sheet)
        or split_at_gap(region, sheet)
        or split_into_islands(region, sheet)
        or _trim(crossings, region, sheet, seams, MOST)
        or _split_at_step(crossings, region, sheet)
        or _trim(crossings, region, sheet, seams, HALF)
    )


def _split_at_gutter(crossings: list[Crossing], region: Polygon, sheet: Sheet) -> list[Polygon]:
    """A clean lane of paper with a border on each side."""
    for side, other in _facing_pairs(crossings, sheet.unit):
        is_clean = side.clear >= ALL and min(side.open_ends, other.open_ends) == 2
        if is_clean and (halves := _split(side, region, sheet)):
            is_plain = min(side.border, other.border) >= MOST
            if is_plain or (side.is_upright and min(map(sheet.framed_share, halves)) >= HALF):
                return halves
    return []


def _split_at_bridged_gutter(
    crossings: list[Crossing], region: Polygon, sheet: Sheet
) -> list[Polygon]:
    """A gutter that balloons, limbs or an inset lie across."""
    for side, other in _facing_pairs(crossings, sheet.unit):
        open_ends = min(side.open_ends, other.open_ends)
        border = min(side.border, other.border)
        if open_ends + side.is_upright + (border >= HALF) < 3:  # Any one sign may be missing.
            continue
        if any(crossing.blocks(side, sheet.unit) for crossing in crossings):
            continue
        if halves := _split(side, region, sheet):
            worse, better = sorted(map(sheet.framed_share, halves))
            is_roomy = open_ends == 2 or min(map(regions.thickness, halves)) > MIN_CELL * sheet.unit
            if worse >= HALF and better >= NEARLY_ALL and is_roomy:
                return halves
    return []


def _facing_pairs(crossings: list[Crossing], unit: float) -> Iterator[tuple[Crossing, Crossing]]:
    sides = [c for c in crossings if c.border >= SOME and c.clear >= HALF]
    return ((side, other) for side in sides for other in sides if side.faces(other, unit))


def _split_at_lone_border(
    crossings: list[Crossing], region: Polygon, sheet: Sheet
) -> list[Polygon]:
    """A frame with open paper beside it, where the next panel has no frame or is far off."""
    for cut in crossings:
        least_lane, least_border = (NEARLY_ALL, HALF) if cut.is_upright else (ALL, NEARLY_ALL)
        least_framed = MOST
        if cut.is_upright and cut.outside == 1:  # Nothing crosses it: one frame in a row will do.
            least_border = least_framed = SOME
        if cut.open_ends == 2 and cut.outside >= least_lane and cut.border >= least_border:
            if cut.clear < 1 and any(crossing.blocks(cut, sheet.unit) for crossing in crossings):
                continue
            halves = _split(cut, region, sheet)
            if halves and sheet.framed_share(halves[0]) >= least_framed:
                return halves
    return []


def _split_at_step(crossings: list[Crossing], region: Polygon, sheet: Sheet) -> list[Polygon]:
    """The seam between two touching panels of unlike size, which leaves two whole frames."""
    if sheet.framing(region).min() >= NEARLY_ALL:
        return []
    least_freed = MIN_STEP * max(regions.area(region), sheet.unit**2 / 4)
    for cut in sorted(crossings, key=lambda crossing: -crossing.edge):
        if cut.is_upright and cut.edge >= HALF and (halves := _split(cut, region, sheet, SEAM)):
            freed = regions.area(region) - sum(map(regions.area, halves))
            freed -= np.ptp(SEAM) * np.linalg.norm(cut.ends[1] - cut.ends[0])
            if freed >= least_freed and min(map(sheet.framed_share, halves)) >= NEARLY_ALL:
                return halves
    return []


def _trim(
    crossings: list[Crossing], region: Polygon, sheet: Sheet, seams: Seams, least: float
) -> list[Polygon]:
    """Take off a margin that only a page number, a balloon or a limb reaches into."""
    for cut in crossings:
        if cut.outer_border >= (least if cut.is_upright else NEARLY_ALL):
            behind, beyond = _halves(cut, region)
            if (
                regions.area(beyond) > MIN_TRIM * regions.area(region)
                and sheet.fits_panel(behind)
                and not sheet.fits_panel(regions.shrink_to(sheet.content, beyond))
                and not (sheet.framed_share(beyond) >= ALL and seams.is_in_panel(beyond))
            ):
                return [regions.shrink_to(sheet.content, behind)]
    return []


def _ruled_cells(
    region: Polygon, rulings: list[Ruling], sheet: Sheet, is_alone: bool
) -> list[Polygon]:
    """Panels that share their borders, or else the region itself.

    A horizon or a door post can also run from frame to frame, so the cells must look laid out:
    evenly sized, or several of them on a page that has no gutters.
    """
    cells = _split_at_rules(region, rulings, sheet)
    areas = [regions.area(cell) for cell in cells]
    is_even = max(areas) < EVEN_CELLS * min(areas)
    width, height = np.ptp(region, axis=0)
    if len(cells) == 2:
        is_pair = is_even and width > EVEN_CELLS * height and np.ptp(cells[0][:, 0]) < MOST * width
        return cells if is_pair and is_alone else [region]
    return cells if is_even or is_alone else [region]


def _split_at_rules(region: Polygon, rulings: list[Ruling], sheet: Sheet) -> list[Polygon]:
    for cut in find_crossings(rulings, region, sheet.unit):
        if cut.is_upright and cut.inked >= ALL and cut.edge >= NEARLY_ALL:
            halves = _halves(cut, region)
            if min(map(regions.thickness, halves)) >= MIN_CELL * sheet.unit:
                return [cell for half in halves for cell in _split_at_rules(half, rulings, sheet)]
    return [region]


def _halves(cut: Crossing, region: Polygon, gap: tuple[float, float] = BLUR) -> list[Polygon]:
    """What lies behind a cut, and what lies in its lane and beyond."""
    behind = regions.clip(region, cut.ends[0] + gap[0] * cut.normal, -cut.normal)
    beyond = regions.clip(region, cut.ends[0] + gap[1] * cut.normal, cut.normal)
    return [behind, beyond]


def _split(
    cut: Crossing, region: Polygon, sheet: Sheet, gap: tuple[float, float] = BLUR
) -> list[Polygon]:
    """Both halves, shrunk to their content, or nothing if either is too small for a panel."""
    halves = _halves(cut, region, gap)
    if all(map(sheet.fits_panel, halves)):
        halves = [regions.shrink_to(sheet.content, half) for half in halves]
    if not cut.is_upright and min(map(regions.area, halves)) < MIN_SLANTED_AREA * sheet.unit**2:
        return []
    return halves if all(map(sheet.fits_panel, halves)) else []
