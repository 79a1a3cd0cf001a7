"""Outlines for a reading that has only boxes."""

import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.survey import effort_for
from inkwalk.comic.window import Window, panel_window
from inkwalk.schema import Appearance, Balloon, Box, PageReading
from inkwalk.vision import sam

SLACK = 0.06
"""Of a box's size, by which what it is meant to hold may reach past it."""
LEAST_FILL = 0.4
"""Overlap of a box with its mask's own. Under this, SAM has traced a part, and the box stays."""


def trace_boxes(page: Rgb, reading: PageReading) -> None:
    """Traces each figure and balloon within its box, in place."""
    figures = [seen for character in reading.characters for seen in character.appearances]
    # Running text has no edge to trace.
    balloons = [balloon for balloon in reading.balloons if balloon.kind != "prose"]
    boxed: list[Appearance | Balloon] = [*figures, *balloons]
    for index in sorted({one.panel for one in boxed}):
        window = panel_window(page, reading.panels[index])
        embedding = sam.embed(window.image, effort_for(len(reading.panels)).sam_side)
        for one in (one for one in boxed if one.panel == index):
            if (mask := _traced(window, embedding, one.box)) is not None:
                one.box, one.outline = window.place_on_page(mask)


def _traced(window: Window, embedding: sam.Embedding, box: Box) -> Mask | None:
    """Of SAM's readings, the surest that fills the box."""
    x, y, width, height = box
    corners = window.from_page([(x, y), (x + width, y + height)])
    left, top, right, bottom = corners.ravel().tolist()
    low, high = (corners + [[-SLACK], [SLACK]] * np.ptp(corners, axis=0)).clip(0).astype(int)
    near = np.zeros(window.image.shape[:2], bool)
    near[low[1] : high[1] + 1, low[0] : high[0] + 1] = True

    def fill(mask: Mask) -> float:
        return float(masks.box_overlap(masks.corners_of(mask), corners.ravel()))

    readings = sam.readings(embedding, [sam.Prompt((left, top, right, bottom))])
    logits, _ = max(readings, key=lambda one: fill(one[0] > 0) + one[1])
    mask = masks.solid(logits, window.image) & near
    return mask if fill(mask) > LEAST_FILL else None
