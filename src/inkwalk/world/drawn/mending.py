"""Filling the hole that a figure leaves in the ground or the wall, so that its lines run on."""

from functools import reduce

import cv2
import numpy as np
from scipy import ndimage

from inkwalk.arrays import Mask, Rgb
from inkwalk.ink.inpaint import inpaint, spread
from inkwalk.ink.rasters import (
    Plane,
    Tint,
    as_picture,
    blur,
    box_round,
    depth_inside,
    grow,
    lightness,
    overlaid,
    ramp,
    resize,
    row_ends,
    without_wisps,
)
from inkwalk.ink.ruled import ruled_fill

SCARCE = (1.8, 3.5)
"""Hole over source: where copying starts to repeat itself, and where it is hopeless."""
FLAT = 0.03
PLAIN = 0.6
BARE_PAPER = (0.07, 0.55)
"""On white, how near it a pixel must be to be bare, and the share of those in a line drawing."""
SAME_BAND = 0.05
LEAST_ROW = 0.03
ROW_AGREEMENT = 0.55
PLUMB = 0.3
"""Lines are upright where the picture changes this much less downwards than across."""
RULED = 0.016
"""Busier lines are grain or hatching, which would run down as a bar code."""
LONGEST_DROP = 0.3
LEAST_SOURCE = 0.1
"""With less of a layer than this to copy from, a less choosy source is tried."""
EDGE_REACH = 16
"""Pixels round a hole that bear on how it is mended."""


def _is_line_drawing(image: Rgb, source: Mask) -> bool:
    """Whether it is one plain fill with lines on it. Patches of those would be broken scraps."""
    colours = as_picture(image[::4, ::4][source[::4, ::4]])
    if len(colours) < 25:
        return False
    fill = np.median(colours, axis=0)
    tolerance, share = BARE_PAPER if fill.min() > 0.85 else (FLAT, PLAIN)
    return bool((np.abs(colours - fill).max(axis=1) < tolerance).mean() > share)


def painted_out(
    image: Rgb, layer: Mask, kept: Mask, sources: tuple[Mask, ...], colour: Tint, upright: bool
) -> Rgb:
    """`sources` run from the safest to copy to the most plentiful."""
    hole = grow(layer, 6) & ~kept
    if not hole.any():
        return image
    if _is_line_drawing(image, layer & sources[-2]):
        return ruled_fill(image, hole, layer & sources[-2])
    for source in sources[:-1]:
        if (layer & source).sum() > LEAST_SOURCE * layer.sum():
            filled = _calmed(inpaint(image, hole, layer & source), hole, layer & source)
            filled = _banded(filled, hole)
            return _plumbed(filled, hole, np.sqrt(hole.size)) if upright else filled
    known = layer & sources[-1]
    fill = spread(image, known) if known.any() else colour * 255
    return np.where(hole[..., None], fill.astype(np.uint8), image)


def _banded(filled: Rgb, hole: Mask) -> Rgb:
    """Bands of flat colour, such as roads and planks, run on through a hole that they cross."""
    rows = box_round(hole, EDGE_REACH)[0]
    band, hole, gaps = filled[rows], hole[rows], grow(hole[rows], 5)
    fills = cv2.medianBlur(band, 5)
    flat = (blur(_apart(band, fills), 2) < FLAT) & ~gaps
    before, after = (
        ends + hole.shape[1] * np.arange(len(hole))[:, None] for ends in row_ends(gaps)
    )
    left, right = (fills.reshape(-1, 3).take(ends, axis=0) for ends in (before, after))
    agree = (_apart(left, right) < SAME_BAND) & flat.take(before) & flat.take(after)
    sure = without_wisps(agree & hole, np.ones((5, 1)))
    wrong = ramp(blur(_apart(fills, left), 2), SAME_BAND, 2 * SAME_BAND) * sure
    mended = overlaid(band, cv2.addWeighted(left, 0.5, right, 0.5, 0), wrong)
    return np.vstack([filled[: rows.start], mended, filled[rows.stop :]])


def _apart(first: Rgb, second: Rgb) -> Plane:
    """From 0 to 1, in the channel where they differ most."""
    return as_picture(reduce(np.maximum, cv2.split(cv2.absdiff(first, second))))


def _plumbed(filled: Rgb, hole: Mask, span: float) -> Rgb:
    """Ruled upright lines, such as door frames and posts, run on down into a hole."""
    run = max(2, round(0.02 * span))
    columns = box_round(hole, run + EDGE_REACH)[1]
    band, hole = filled[:, columns], hole[:, columns]
    grey = blur(lightness(as_picture(band)), 0.8)
    across, down = (np.abs(np.gradient(grey, axis=axis)) for axis in (1, 0))
    rows = np.arange(len(hole), dtype=np.int32)[:, None]
    start = np.maximum.accumulate(rows * ~grow(hole, 3), axis=0)
    above = (start - run // 2 - 1).clip(0) * hole.shape[1] + np.arange(hole.shape[1])
    across, down = (
        cv2.blur(cv2.blur(change, (1, run)).take(above), (2 * run + 1, 1))
        for change in (across, down)
    )
    ruled = hole & (start > run) & (rows - start < LONGEST_DROP * span)
    ruled &= (down < PLUMB * across + 0.001) & (across < RULED)
    plumbed = filled.copy()
    plumbed[:, columns][ruled] = cv2.blur(band, (1, run // 3 + 1)).reshape(-1, 3)[above[ruled]]
    return plumbed


def along_rows(filled: Rgb, hole: Mask, known: Mask) -> Rgb:
    """Where a row is one flat colour, as a road is, that colour runs on through `hole`."""
    if not (hole.any() and known.any()):
        return filled
    fills = cv2.medianBlur(filled, 5)
    samples, counted = fills[:, ::3], known[:, ::3]
    counts = counted.sum(axis=1)
    ranked = np.sort(samples | np.uint8(255) * ~counted[..., None], axis=1, kind="stable")
    colours = ranked[np.arange(len(hole)), counts // 2][:, None]
    agreeing = (counted & (_apart(samples, colours.repeat(counted.shape[1], 1)) < FLAT)).sum(axis=1)
    told = counts > LEAST_ROW * counted.shape[1]
    level = ndimage.binary_opening(told & (agreeing > ROW_AGREEMENT * counts), np.ones(5))
    if not level.any():
        return filled
    gaps, (nearest,) = ndimage.distance_transform_edt(~level, return_indices=True)
    sure = (level | (~told & (gaps < 0.03 * hole.shape[1])) | (gaps < 4))[:, None] & hole
    paint = cv2.repeat(colours[nearest], 1, hole.shape[1])
    return overlaid(
        filled, paint, ramp(blur(_apart(fills, paint), 2), SAME_BAND, 2 * SAME_BAND) * sure
    )


def _calmed(filled: Rgb, hole: Mask, source: Mask) -> Rgb:
    """With little to copy from, a large hole fills with one motif. A plain wash looks better."""
    scarcity = float(ramp(np.array(hole.sum() / source.sum()), *SCARCE))
    if scarcity == 0:
        return filled
    span = np.sqrt(hole.size)
    # Flat colours with clean edges, as a colourist lays them, each from the scenery nearest it.
    nearest = ndimage.distance_transform_edt(hole[::8, ::8], return_indices=True)[1]
    fills = cv2.medianBlur(np.ascontiguousarray(filled[::8, ::8][tuple(nearest)]), 17)
    fills = cv2.resize(fills, None, fx=4, fy=4, interpolation=cv2.INTER_NEAREST)
    wash = resize(cv2.medianBlur(fills, 15), hole.shape[::-1])
    share = scarcity * ramp(depth_inside(hole), 0, 0.006 * span)
    return overlaid(filled, cv2.convertScaleAbs(wash), share)
