"""Where a panel's frame line ends and its drawing begins."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask
from inkwalk.comic.window import Window
from inkwalk.ink.rasters import grow, shrink
from inkwalk.schema import Panel

FRAME_REACH = 14  # How far in from the polygon a frame line may lie, in working pixels.
FRAME_MARGIN = 1.6
FRAME_STRETCHES = 6  # A scanned frame is askew, so each stretch of a side is measured alone.
FRAME_LINE = 2.5  # A line follows a gutter, even where the art is too dark for it to show.
FRAME_CONTRAST = 0.35
FRAME_GREY = 110
GUTTER_GREY = 235
FRAME_SHARE = 0.55  # How much of the paper that the art leaves a frame line must darken.


def within_frame(window: Window, panel: Panel) -> Mask:
    """The polygon with each side moved in past any dark line or blank gutter along it."""
    inside = window.mask_of(panel.polygon)
    polygon = inside.copy()
    core = shrink(np.pad(polygon, 1), 2 * FRAME_REACH)[1:-1, 1:-1]
    rows, columns = np.nonzero(polygon & ~core)
    grey = cv2.cvtColor(window.image, cv2.COLOR_RGB2GRAY)
    # Thickened, because a line drawn by hand wanders.
    dark, blank = grow(grey < FRAME_GREY, 1)[rows, columns], grey[rows, columns] > GUTTER_GREY
    corners = window.from_page(panel.polygon)
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        (dx, dy), length = end - start, max(float(np.linalg.norm(end - start)), 1e-6)
        x, y = columns + 0.5 - start[0], rows + 0.5 - start[1]
        along, depth = (x * dx + y * dy) / length**2, np.abs(x * dy - y * dx) / length
        near = np.flatnonzero((np.abs(along - 0.5) < 0.52) & (depth < FRAME_REACH + 1))
        line, gutter = (
            _frame_depth(along[near], depth[near], sign[near]) for sign in (dark, blank)
        )
        framing = near[depth[near] < np.maximum(line, gutter + FRAME_LINE * (gutter > 0))]
        inside[rows[framing], columns[framing]] = False
    return inside if inside.any() else polygon


def _frame_depth(along: Array, depth: Array, dark: Array) -> Array:
    """For pixels near one side, how deep its frame line reaches there: zero if it has none."""
    shape = (FRAME_STRETCHES, FRAME_REACH + 1)
    stretches = (along * FRAME_STRETCHES).astype(int).clip(0, FRAME_STRETCHES - 1)
    cells = stretches * shape[1] + depth.astype(int)
    counts, inked = (np.bincount(cells, weights, np.prod(shape)) for weights in (None, dark))
    darkness = (inked / np.maximum(counts, 1)).reshape(shape)
    art = np.quantile(darkness[:, FRAME_REACH // 2 :], 0.4, axis=1, keepdims=True)
    lines = (darkness > art + FRAME_SHARE * (1 - art)) & (darkness > art + FRAME_CONTRAST)
    found = np.flatnonzero(lines[:, : FRAME_REACH // 2].any(axis=1))
    if len(found) < FRAME_STRETCHES / 2:
        return np.zeros_like(depth)
    # Only the first line is the frame.
    ends = (lines & ~np.pad(lines[:, 1:], ((0, 0), (0, 1))))[found].argmax(axis=1)
    # A stretch that ends much deeper than the others has taken some of the art for its frame.
    ends = np.minimum(ends, np.median(ends) + 3)
    return np.asarray(np.interp(along * FRAME_STRETCHES, found + 0.5, ends) + FRAME_MARGIN)
