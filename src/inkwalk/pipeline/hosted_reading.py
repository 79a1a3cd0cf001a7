"""A page as Gemini reads it, with the outlines that our own models find in its boxes."""

from typing import Any

import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.comic.masks import box_overlap, corners_of_box
from inkwalk.comic.order import reading_order
from inkwalk.comic.panels import find_panels
from inkwalk.comic.roster import drop_absent
from inkwalk.comic.words import describe_page
from inkwalk.pipeline.choices import best_panel
from inkwalk.pipeline.progress import Reporter
from inkwalk.schema import Direction, PageReading
from inkwalk.services import Link

SAME_PANEL = 0.8
"""Overlap at which a frame that we find is the one that a box means."""


class HostedReader:
    """Reads `pages` pages, which are agreed to all at once."""

    def __init__(self, link: Link, pages: int) -> None:
        self._link, self._pages = link, pages

    def panels(self, page: Rgb, direction: Direction | None, reporter: Reporter) -> PageReading:
        """One request gives it all, so this reading has its figures and balloons as boxes."""
        with reporter.step("panels"):
            from inkwalk.services.gemini.pages import read_boxes

            reading = read_boxes(self._link, page, direction, max(self._pages, 1))
            self._pages -= 1
            drop_absent(reading)
            _take_frames(page, reading)
            if direction and direction != reading.direction:
                _reorder(reading, direction)
            reporter.reading = reading
        return reading

    def cast(self, page: Rgb, reading: PageReading, reporter: Reporter) -> PageReading:
        with reporter.step("characters"):
            from inkwalk.comic.outlining import trace_boxes  # PyTorch takes seconds to import.

            trace_boxes(page, reading)
            reading.alt_text, reading.best_panel = describe_page(reading), best_panel(reading)
        return reading


def _take_frames(page: Rgb, reading: PageReading) -> None:
    """A box is a few pixels out, and says nothing of a slanted gutter."""
    frames, _ = find_panels(page, reading.direction)
    corners = np.array([corners_of_box(frame.box) for frame in frames])
    for panel in reading.panels:
        overlaps = box_overlap(corners, corners_of_box(panel.box))
        if overlaps.max() >= SAME_PANEL:
            frame = frames[int(overlaps.argmax())]
            panel.box, panel.polygon = frame.box, frame.polygon


def _reorder(reading: PageReading, direction: Direction) -> None:
    """The direction that the reader or the file states overrules the model's."""
    order = reading_order([panel.box for panel in reading.panels], direction)
    reading.direction, reading.panels = direction, [reading.panels[index] for index in order]
    lists: list[list[Any]] = [reading.balloons, *(one.appearances for one in reading.characters)]
    for parts in lists:
        for part in parts:
            part.panel = order.index(part.panel)
        parts.sort(key=lambda part: part.panel)
