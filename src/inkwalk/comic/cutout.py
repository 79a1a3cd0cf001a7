"""One drawing of a character, cut from the page."""

from collections.abc import Sequence

import cv2
import numpy as np

from inkwalk.arrays import Mask, Rgb, Rgba
from inkwalk.comic import masks
from inkwalk.comic.tracing import retrace_tightly, single_out
from inkwalk.comic.window import Window, window_on
from inkwalk.schema import Appearance, Box, PageReading, Point
from inkwalk.vision import sam

TRACED_SIDE = 512
LARGEST_SIDE = 1000  # A hero's splats hold no more detail than this.
MARGIN = 0.1  # Of the figure's longer side.
SMALLEST_PIECE = 0.2  # A smaller piece apart from the body is usually someone else's.
SAM_SIDE = 640


def cut_out(
    page: Rgb, reading: PageReading, appearance: Appearance, faces: Sequence[Point] = ()
) -> Rgba:
    """The figure and a margin, in the page's own pixels. Alpha is the figure alone.

    If the appearance holds several `faces`, given as shares of the cut-out's width and height,
    only the first one's owner is kept.
    """
    window = _window_round(page, reading, appearance)
    embedding = sam.embed(window.image, SAM_SIDE)
    rough = outlined = window.mask_of(appearance.outline)
    if len(faces) > 1:
        height, width = rough.shape
        rough = single_out(embedding, outlined, [(x * width, y * height) for x, y in faces])
    others = (_neighbours(window, reading, appearance) | outlined) & ~rough
    mask = retrace_tightly(window.image, embedding, rough, others)
    return _at_own_size(page, window.box, masks.without_specks(mask, SMALLEST_PIECE))


def cut_out_roughly(page: Rgb, reading: PageReading, appearance: Appearance) -> Rgba:
    """Like `cut_out`, but along the reading's outline, which takes no model."""
    window = _window_round(page, reading, appearance)
    return _at_own_size(page, window.box, window.mask_of(appearance.outline))


def _window_round(page: Rgb, reading: PageReading, appearance: Appearance) -> Window:
    box = _with_margin(appearance.box, reading.panels[appearance.panel].box)
    return window_on(page, box, TRACED_SIDE / max(box[2:]))


def _at_own_size(page: Rgb, box: Box, mask: Mask) -> Rgba:
    picture = window_on(page, box, min(1, LARGEST_SIDE / max(box[2:]))).image
    alpha = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 1)
    alpha = cv2.resize(((alpha - 0.5) * 2.5 + 0.5).clip(0, 1), picture.shape[1::-1])
    return np.dstack([picture, (alpha * 255).astype(np.uint8)])


def _with_margin(box: Box, panel: Box) -> Box:
    margin = round(MARGIN * max(box[2:]))
    left, top = (max(box[axis] - margin, panel[axis]) for axis in (0, 1))
    right, bottom = (
        min(box[axis] + box[axis + 2] + margin, panel[axis] + panel[axis + 2]) for axis in (0, 1)
    )
    return left, top, right - left, bottom - top


def _neighbours(window: Window, reading: PageReading, appearance: Appearance) -> Mask:
    figures = [
        one
        for character in reading.characters
        for one in character.appearances
        if one != appearance
    ]
    others = ~window.mask_of(reading.panels[appearance.panel].polygon)
    for outline in [one.outline for one in figures] + [one.outline for one in reading.balloons]:
        others |= window.mask_of(outline)
    return others
