"""Measures how a panel's frame is ruled, and rules the same frame round another picture."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import Picture
from inkwalk.schema import Colour, Panel

REACH = 0.025
"""A frame lies within this share of the panel's size from its polygon."""
LEAST_REACH = 8
OUTSET = 2
"""Pixels outside the polygon at which the gutter is taken to be clean."""
BAND = 0.25
"""In pixels, so that a slanted line is smooth."""
LINE_CONTRAST = 35
"""Grey levels by which a ruled line is darker than the gutter or the drawing."""
UNBROKEN = 0.7
"""The share of a side that its line must run along. Drawn things seldom do."""
THIN_LINE = 2.0
"""The width in pixels of a line whose inner edge is lost in dark art."""
MARGIN_GREY = 235
PALEST_INK = 170
"""In its brightest channel. A paler or more vivid edge is the art's own."""
STRETCHES = 8
"""A scanned frame is askew and bowed, so each stretch of a side finds its own line."""
ALONG = (np.arange(24 * STRETCHES) + 0.5) / (24 * STRETCHES)
# In pixels, and least first, so that a tie leaves the line on its polygon.
SKEWS = np.array(sorted(np.arange(-8, 8.1, 0.5), key=abs))
BOWS = np.array(sorted(np.arange(-1.5, 1.6, 0.125), key=abs))


@dataclass(frozen=True)
class Side:
    """One cross-section of gutter and line, drawn all along a side."""

    depths: Float[Array, "height width"]
    """Each pixel's distance in from the gutter."""
    bands: Float[Array, "bands 3"]
    """The colour at every `BAND` of depth, through the gutter and the line. Empty if open."""

    @property
    def covered(self) -> Mask:
        return self.depths.clip(0) < BAND * len(self.bands)


@dataclass(frozen=True)
class _Section:
    start: Array
    end: Array
    normal: Array
    drifts: Array
    bands: Float[Array, "bands 3"]


def measure_frame(page: Rgb, panel: Panel) -> list[Side]:
    x, y, width, height = panel.box
    rows, columns = np.ogrid[y + 0.5 : y + height, x + 0.5 : x + width]
    sides = []
    for one in _sections(page, panel):
        way, across, down = one.end - one.start, columns - one.start[0], rows - one.start[1]
        drifts = np.interp((across * way[0] + down * way[1]) / (way @ way), ALONG, one.drifts)
        depths = across * one.normal[0] + down * one.normal[1] + OUTSET
        sides.append(Side(depths - drifts, one.bands))
    return sides


def frame_line(page: Rgb, panel: Panel) -> tuple[float, Colour] | None:
    """The width and colour of the line round a panel, if at least half its sides have one."""
    sections, lines = list(_sections(page, panel)), []
    for bands in (one.bands for one in sections if len(one.bands)):
        greys = bands.mean(axis=1)
        if bands[greys.argmin()].max() < PALEST_INK:
            width = BAND * (greys < (greys.min() + max(greys.max(), MARGIN_GREY)) / 2).sum()
            lines.append([width, *bands[greys.argmin()]])
    if not lines or len(lines) < len(sections) / 2:
        return None
    width, red, green, blue = np.median(lines, axis=0).tolist()
    return width, (round(red), round(green), round(blue))


def _sections(page: Rgb, panel: Panel) -> Iterator[_Section]:
    reach = max(LEAST_REACH, round(REACH * min(panel.box[2:])))
    corners = np.array(panel.polygon, float)
    stops = np.arange(BAND / 2, OUTSET + reach, BAND)
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        length = float(np.linalg.norm(end - start))
        if length < 3 * reach:
            continue  # A clipped corner, which its neighbours' lines run through.
        normal = (end - start)[::-1] * (-1, 1) / length
        normal *= np.sign(normal @ (corners.mean(axis=0) - start))
        origin = start - OUTSET * normal
        grid = origin + ALONG[:, None, None] * (end - start) + stops[:, None] * normal
        near, grid = _cut_out(page, grid)
        drifts = _drifts(near, grid, normal)
        strip = _straightened(near, grid, normal, drifts)
        yield _Section(start, end, normal, drifts, np.median(strip, axis=0)[: _frame_bands(strip)])


def rule_frame(picture: Rgb, frame: list[Side]) -> Rgb:
    """Bands of flat colour along each ruled side; nothing of the drawing is copied."""
    ruled, shallowest = picture.copy(), np.full(picture.shape[:2], np.inf)
    for side in frame:
        within = side.covered & (side.depths < shallowest)
        ruled[within] = side.bands[(side.depths[within] / BAND).clip(0).astype(int)]
        shallowest[within] = side.depths[within]
    return ruled


def _cut_out(page: Rgb, grid: Array) -> tuple[Picture, Array]:
    """As much of the page as a side can drift over, and `grid` as indices into that."""
    size, reach = np.array(page.shape[1::-1]), SKEWS.max()
    left, top = corner = (grid.min(axis=(0, 1)) - reach).clip(0, size - 1).astype(int)
    right, bottom = (grid.max(axis=(0, 1)) + reach).clip(corner + 1).astype(int)
    return page[top:bottom, left:right].astype(np.float32), (grid - corner - 0.5).astype(np.float32)


def _straightened(page: Array, grid: Array, normal: Array, drifts: Array) -> Array:
    """The page along a side, a cross-section to a row, each begun `drifts` further in."""
    x, y = (grid[..., axis] + np.float32(drifts[:, None] * normal[axis]) for axis in (0, 1))
    return cv2.remap(page, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _drifts(page: Picture, grid: Array, normal: Array) -> Array:
    """How much deeper than usual the line lies at each of `ALONG`."""
    grey = cv2.transform(page, np.full((1, 3), 1 / 3))

    def sharpness(drifts: Array) -> float:
        section = _straightened(grey, grid, normal, drifts).mean(axis=0)
        return float(np.square(np.diff(section)).sum())

    drifts: Array = max(SKEWS[:, None] * (ALONG - 0.5), key=sharpness)
    strip = _straightened(page, grid, normal, drifts)
    framing = grid[:, : max(1, _frame_bands(strip))]
    usual = np.median(strip, axis=0)[: framing.shape[1]]
    misfits = [
        np.abs(_straightened(page, framing, normal, drifts + bow) - usual).reshape(STRETCHES, -1)
        for bow in BOWS
    ]
    bows = BOWS[np.sum(misfits, axis=2).argmin(axis=0)]
    return np.asarray(drifts + np.interp(ALONG * STRETCHES, np.arange(STRETCHES) + 0.5, bows))


def _frame_bands(strip: Array) -> int:
    """How many bands reach through the first line, or else through a blank margin."""
    shares = [0.05, 1 - UNBROKEN, 0.5, UNBROKEN]
    darkest, darker, usual, lighter = np.quantile(strip.mean(axis=2), shares, axis=0)
    if (line := lighter < usual[-1] - LINE_CONTRAST).any():
        return int(line.argmax() + line[line.argmax() :].argmin())
    if (inked := lighter < np.maximum.accumulate(darker) - LINE_CONTRAST).any():
        return int(inked.argmax() + THIN_LINE / BAND)
    return int(np.logical_and.accumulate(darkest > MARGIN_GREY).sum())
