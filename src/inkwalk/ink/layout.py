"""Makes room on a page for new panels, and sets them in its frames."""

from collections.abc import Sequence

import cv2
import numpy as np
from jaxtyping import Float
from PIL import Image

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.lettering import Bounds
from inkwalk.schema import Colour, PageReading, Palette, Panel, Point

STRIP_PANELS = 3
STRIP_ASPECT = 1.15
"""Height over width of an added panel."""
RECTANGULAR = 0.93
"""A panel that fills this much of its box is treated as the box."""
INSET = 0.6
"""A later panel with this much of itself inside a kept one is part of that one."""
OVERSPILL = 45
"""How far art may stick out of its panel, in the pixels of an ordinary page."""
MARK_CONTRAST = 50
"""Levels from the gutter's colour; stains in the paper differ less."""
SUBPIXEL_BITS = 4


class PageLayout:
    """A page whose panels after `played` are blank, or which has a blank strip added below."""

    def __init__(self, page: Rgb, reading: PageReading, played: int, palette: Palette) -> None:
        self.ink = palette.ink
        self.unit = min(page.shape[1], 2.5 * page.shape[0]) / 900
        """The size, in this page's pixels, of one pixel of an ordinary page."""
        self.kept = _mask(page, [_corners(panel) for panel in reading.panels[: played + 1]])
        later = [
            index
            for index in range(played + 1, len(reading.panels))
            if not self._is_kept(reading.panels[index])
        ]
        self.panels = [reading.panels[index] for index in later]
        gutter = _gutter_colour(page, reading.panels, palette.paper)
        if later:
            old = [p.polygon for p in self.panels]
            old += [balloon.outline for balloon in reading.balloons if balloon.panel in later]
            cleared = self._with_overspill(page, _mask(page, old), gutter)
            self.page = np.where(cleared[..., None], np.array(gutter, np.uint8), page)
        else:
            self.panels, height = _strip(page, reading)
            added = height - len(page)
            self.page = np.vstack([page, np.full((added, page.shape[1], 3), gutter, np.uint8)])
            self.kept = np.pad(self.kept, ((0, added), (0, 0)))

    def _with_overspill(self, page: Rgb, old: Mask, gutter: Colour) -> Mask:
        """The old panels, and whatever sticks out of them: frames, balloons, feet."""
        from_old, from_kept = (
            cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3) / self.unit
            for mask in (old, self.kept)
        )
        theirs = (from_old < OVERSPILL) & (from_old < from_kept)
        marked = theirs & (
            old | (np.abs(page - np.array(gutter, np.int16)).max(axis=2) > MARK_CONTRAST)
        )
        labels = cv2.connectedComponents(marked.astype(np.uint8))[1]
        joined = marked & np.isin(labels, np.unique(labels[old]))
        halo = np.ones((2 * round(3 * self.unit) + 1,) * 2, np.uint8)
        cleared: Mask = theirs & (cv2.dilate(joined.astype(np.uint8), halo) > 0)
        return cleared

    def _is_kept(self, panel: Panel) -> bool:
        return bool(self.kept[_mask(self.kept, [panel.polygon])].mean() > INSET)

    def visible_area(self, index: int) -> Bounds:
        """The largest upright rectangle that shows of a new panel, in its own pixels."""
        x, y, width, height = self.panels[index].box
        covering = [panel.polygon for panel in self.panels[index + 1 :]]
        visible = (
            _mask(self.page, [self.panels[index].polygon])
            & ~self.kept
            & ~_mask(self.page, covering)
        )
        return _largest_rectangle(visible[y : y + height, x : x + width])

    def set_panel(self, index: int, drawing: Image.Image) -> None:
        """Puts a drawing, of any size, in a new panel and rules its frame."""
        panel = self.panels[index]
        x, y, width, height = panel.box
        picture = np.array(drawing.resize((width, height), Image.Resampling.LANCZOS))
        outline = [
            np.rint((np.array(panel.polygon) - (x + 0.5, y + 0.5)) * 2**SUBPIXEL_BITS).astype(
                np.int32
            )
        ]
        cv2.polylines(
            picture,
            outline,
            True,
            self.ink,
            max(2, round(4 * self.unit)),
            cv2.LINE_AA,
            SUBPIXEL_BITS,
        )
        cover = np.zeros((height, width), np.uint8)
        cv2.fillPoly(cover, outline, 255, cv2.LINE_AA, SUBPIXEL_BITS)
        window = np.s_[y : y + height, x : x + width]
        share = (cover / 255 * ~self.kept[window])[..., None]
        self.page[window] = np.rint(self.page[window] * (1 - share) + picture * share)


def _box_corners(x: float, y: float, width: float, height: float) -> list[Point]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _corners(panel: Panel) -> list[Point]:
    filled = cv2.contourArea(np.array(panel.polygon, np.float32)) / (panel.box[2] * panel.box[3])
    return _box_corners(*panel.box) if filled > RECTANGULAR else panel.polygon


def _mask(like: Array, polygons: Sequence[Sequence[Point]]) -> Mask:
    mask = np.zeros(like.shape[:2], np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [np.rint(polygon).astype(np.int32)], 1)
    return mask > 0


def _gutter_colour(page: Rgb, panels: list[Panel], paper: Colour) -> Colour:
    gutters: Float[Array, "pixels 3"] = page[~_mask(page, [panel.polygon for panel in panels])]
    if len(gutters) < 0.02 * page.size / 3:
        return paper
    red, green, blue = np.median(gutters, axis=0).astype(int).tolist()
    return red, green, blue


def _strip(page: Rgb, reading: PageReading) -> tuple[list[Panel], int]:
    """A row of panels under the page, in reading order, and the height of the page with them."""
    height, width = page.shape[:2]
    gap = max(3, round(width / 70))
    count = max(STRIP_PANELS, round(width / height))
    across = (width - (count + 1) * gap) // count
    down = round(across * STRIP_ASPECT)
    boxes = [(gap + column * (across + gap), height + gap, across, down) for column in range(count)]
    panels = [Panel(box=box, polygon=_box_corners(*box)) for box in boxes]
    return panels[:: 1 if reading.direction == "ltr" else -1], height + down + 2 * gap


def _largest_rectangle(mask: Mask) -> Bounds:
    """Peels the emptiest side off until every side is full."""
    top, left, bottom, right = 0, 0, *mask.shape
    while bottom - top > len(mask) / 3 and right - left > mask.shape[1] / 3:
        inner = mask[top:bottom, left:right]
        sides = [inner[0].mean(), inner[:, 0].mean(), inner[-1].mean(), inner[:, -1].mean()]
        if min(sides) > 0.97:
            break
        side = int(np.argmin(sides))
        top, left, bottom, right = (
            top + (side == 0),
            left + (side == 1),
            bottom - (side == 2),
            right - (side == 3),
        )
    return left, top, right, bottom
