"""One drawing of a character, cut from the page."""

import cv2
import numpy as np

from inkwalk.arrays import Mask, Rgb, Rgba
from inkwalk.comic import masks
from inkwalk.comic.tracing import retrace
from inkwalk.comic.window import Window, window_on
from inkwalk.schema import Appearance, Box, PageReading
from inkwalk.vision import sam

CUTOUT_SIDE = 512
CUTOUT_MARGIN = 0.1  # Of the figure's longer side.
SMALLEST_PIECE = 0.2  # A smaller piece apart from the body is usually someone else's.
CUTOUT_SAM_SIDE = 640


def cut_out(page: Rgb, reading: PageReading, appearance: Appearance) -> Rgba:
    """The figure and a margin, about 512 pixels long. Alpha is the figure alone."""
    box = _with_margin(appearance.box, reading.panels[appearance.panel].box)
    window = window_on(page, box, CUTOUT_SIDE / max(box[2:]))
    rough = window.mask_of(appearance.outline)
    embedding = sam.embed(window.image, CUTOUT_SAM_SIDE)
    mask = retrace(
        window.image, embedding, rough, _neighbours(window, reading, appearance) & ~rough
    )
    mask = masks.without_specks(mask, SMALLEST_PIECE)
    alpha = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 1)
    return np.dstack(
        [window.image, (((alpha - 0.5) * 2.5 + 0.5).clip(0, 1) * 255).astype(np.uint8)]
    )


def _with_margin(box: Box, panel: Box) -> Box:
    margin = round(CUTOUT_MARGIN * max(box[2:]))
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
