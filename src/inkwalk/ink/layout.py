"""Makes room on a page for new panels, and sets them in its frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.frame import frame_line
from inkwalk.ink.hand import CAPITAL_HEIGHT, measure_hand
from inkwalk.ink.lettering import SUBPIXEL_BITS, Bounds
from inkwalk.ink.rasters import (
    blur,
    depth_inside,
    flat_colour,
    grow,
    overlaid,
    ramp,
    resize,
    shrink,
)
from inkwalk.ink.typesetting import set_text, write
from inkwalk.schema import Box, Colour, PageReading, Palette, Panel, Point

STRIP_PANELS = 3
STRIP_ASPECT = 1.15
"""Height over width of an added panel."""
FEW_PANELS = 2
"""Under so few, a strip would look tiny, so two rows of two are added."""
RECTANGULAR = 0.93
"""A panel that fills this much of its box is treated as the box."""
INSET = 0.6
"""A later panel with this much of itself inside a kept one is part of that one."""
ALL_WORDS = 0.55
"""A panel with this much of itself under prose has no picture."""
OVERSPILL = 45
"""How far art may stick out of its panel, in the pixels of an ordinary page."""
WIDEST_FRAME = 6
MARK_CONTRAST = 50
"""Levels from the gutter's colour; stains in the paper differ less."""
BARE_RIM = 0.7
"""Where this much of an unframed picture's rim is bare paper, it is a vignette."""
FADE = 0.11
"""Of a vignette's shorter side."""


@dataclass(frozen=True)
class Opening:
    """Where one beat of an ending goes."""

    panel: Panel
    prose: Box | None = None
    """Where its running text stood."""
    prose_size: float = 0.0
    has_picture: bool = True


class PageLayout:
    """A page whose panels after `played` are blank, or which has blank ones added below.

    With `played` at -1, they are all blank.
    """

    def __init__(self, page: Rgb, reading: PageReading, played: int, palette: Palette) -> None:
        self.hand, self.backwards = measure_hand(page, reading, palette), reading.direction == "rtl"
        self.kept = _mask(page, [_corners(panel) for panel in reading.panels[: played + 1]])
        later = [
            index
            for index in range(played + 1, len(reading.panels))
            if not self._is_kept(reading.panels[index])
        ]
        self.gutter = _gutter_colour(page, reading.panels, palette.paper)
        model = max(reading.panels, key=lambda panel: panel.box[2] * panel.box[3])
        self.frame = frame_line(page, model)
        self.fades = bool(later) and not self.frame and self._is_vignette(page, model)
        if later:
            self.openings = [self._opening(reading, index) for index in later]
            old = [opening.panel.polygon for opening in self.openings]
            old += [balloon.outline for balloon in reading.balloons if balloon.panel in later]
            old += [_box_corners(*opening.prose) for opening in self.openings if opening.prose]
            blank = self._with_overspill(page, _mask(page, old)).view(np.uint8)
            self.page = cv2.copyTo(flat_colour(self.gutter, page), blank, page.copy())
        else:
            panels, height = _added_panels(page, reading)
            self.openings, added = [Opening(panel) for panel in panels], height - len(page)
            self.page = np.vstack([page, np.full((added, page.shape[1], 3), self.gutter, np.uint8)])
            self.kept = np.pad(self.kept, ((0, added), (0, 0)))
            self.frame = self.frame or (self.hand.pen, palette.ink)

    @property
    def panels(self) -> list[Panel]:
        return [opening.panel for opening in self.openings]

    def visible_area(self, index: int) -> Bounds:
        """The largest upright rectangle that shows of a new panel, in its own pixels."""
        opening = self.openings[index]
        x, y, width, height = opening.panel.box
        covering = [panel.polygon for panel in self.panels[index + 1 :]]
        covering += [_box_corners(*other.prose) for other in self.openings if other.prose]
        kept = self.kept[y : y + height, x : x + width]
        visible = _mask(kept, [opening.panel.polygon], (x, y)) & ~_mask(kept, covering, (x, y))
        left, top, right, bottom = _largest_rectangle(visible & ~kept)
        margin = 0.5 * FADE * min(width, height) if self.fades else 0
        return left + margin, top + margin, right - margin, bottom - margin

    def set_panel(self, index: int, drawing: Image.Image) -> None:
        """Puts a drawing, of any size, in a new panel and rules its frame."""
        opening = self.openings[index]
        x, y, width, height = opening.panel.box
        picture = np.array(drawing.resize((width, height), Image.Resampling.LANCZOS))
        corners = np.array(opening.panel.polygon) - (x + 0.5, y + 0.5)
        outline = [np.rint(corners * 2**SUBPIXEL_BITS).astype(np.int32)]
        if self.frame:
            # Half of the line falls outside the panel, and is cut off.
            thickness = max(2, round(2 * min(self.frame[0], WIDEST_FRAME * self.hand.unit)) - 1)
            cv2.polylines(
                picture, outline, True, self.frame[1], thickness, cv2.LINE_AA, SUBPIXEL_BITS
            )
        cover = np.zeros((height, width), np.uint8)
        cv2.fillPoly(cover, outline, 255, cv2.LINE_AA, SUBPIXEL_BITS)
        window = np.s_[y : y + height, x : x + width]
        rng = np.random.default_rng(index)
        share = cover / np.float32(255) * ~self.kept[window]
        prose = [_box_corners(*other.prose) for other in self.openings if other.prose]
        share *= ~_mask(cover, prose, (x, y))
        if self.fades:
            share *= _fading(share > 0.5, rng)
        grain = 1.6 * self.hand.grain * blur(rng.standard_normal(cover.shape, np.float32), 0.5)
        printed = cv2.add(picture, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
        self.page[window] = overlaid(self.page[window], printed, share)

    def set_prose(self, index: int, text: str) -> None:
        opening = self.openings[index]
        if opening.prose:
            x, y, width, height = opening.prose
            block = set_text(text, "prose", opening.prose_size, width, height)
            sheet = Image.fromarray(self.page[y : y + height, x : x + width])
            ink, paper = self.hand.palette.ink, self.hand.palette.paper
            colour = max(ink, paper, key=lambda one: abs(sum(one) - sum(self.gutter)))
            write(sheet, block, (width / 2, height / 2), colour)
            self.page[y : y + height, x : x + width] = np.asarray(sheet)

    def _opening(self, reading: PageReading, index: int) -> Opening:
        panel = reading.panels[index]
        blocks = [one for one in reading.balloons if one.panel == index and one.kind == "prose"]
        if not blocks:
            return Opening(panel)
        largest = max(blocks, key=lambda block: block.box[2] * block.box[3])
        size = (largest.letter_height or 0) / CAPITAL_HEIGHT or self.hand.letter
        x, y, width, height = largest.box
        # A short line of prose must make room for a sentence or two.
        width = max(width, min(panel.box[2], round(26 * size)))
        extra = max(0, round(2.8 * size) - height)
        x = int(np.clip(x - (width - largest.box[2]) // 2, 0, max(0, reading.size[0] - width)))
        y = max(0, y - extra) if y > panel.box[1] else y
        prose = (x, y, min(width, reading.size[0] - x), min(height + extra, reading.size[1] - y))
        if self.kept[y : y + prose[3], x : x + prose[2]].any():
            return Opening(panel)
        words = _mask(self.kept, [_box_corners(*prose)])[_mask(self.kept, [panel.polygon])]
        return Opening(panel, prose, size, has_picture=bool(words.mean() < ALL_WORDS))

    def _marks(self, page: Rgb) -> Mask:
        low, high = (np.add(self.gutter, sign * MARK_CONTRAST).astype(float) for sign in (-1, 1))
        return np.asarray(cv2.inRange(page, low, high) == 0)

    def _is_vignette(self, page: Rgb, panel: Panel) -> bool:
        inside = np.pad(_mask(page, [panel.polygon]), 1)
        rim = (inside & ~shrink(inside, 8 * self.hand.unit))[1:-1, 1:-1]
        return bool(1 - self._marks(page)[rim].mean() > BARE_RIM)

    def _with_overspill(self, page: Rgb, old: Mask) -> Mask:
        """The old panels, and whatever sticks out of them: frames, balloons, feet."""
        from_old, from_kept = (depth_inside(~mask) / self.hand.unit for mask in (old, self.kept))
        theirs = (from_old < OVERSPILL) & (from_old < from_kept)
        marked = theirs & (old | self._marks(page))
        count, labels = cv2.connectedComponents(marked.view(np.uint8))
        joined = marked & (np.bincount(labels[old], minlength=count) > 0).take(
            labels.view(np.int32)
        )
        return np.asarray(theirs & grow(joined, 3 * self.hand.unit))

    def _is_kept(self, panel: Panel) -> bool:
        return bool(self.kept[_mask(self.kept, [panel.polygon])].mean() > INSET)


def _fading(inside: Mask, rng: np.random.Generator) -> Array:
    """Paint that thins out unevenly towards the paper."""
    height, width = inside.shape
    depth = depth_inside(np.pad(inside, 1))[1:-1, 1:-1] / (FADE * min(width, height))
    ragged = sum(
        resize(rng.random((cells, cells), np.float32), (width, height)) / cells**0.5
        for cells in (9, 40)
    )
    return ramp(blur(depth, FADE * min(width, height) / 3) - ragged, 0.1, 0.35)


def _box_corners(x: float, y: float, width: float, height: float) -> list[Point]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]


def _corners(panel: Panel) -> list[Point]:
    filled = cv2.contourArea(np.array(panel.polygon, np.float32)) / (panel.box[2] * panel.box[3])
    return _box_corners(*panel.box) if filled > RECTANGULAR else panel.polygon


def _mask(like: Array, polygons: Sequence[Sequence[Point]], origin: Point = (0, 0)) -> Mask:
    mask = np.zeros(like.shape[:2], np.uint8)
    for polygon in filter(len, polygons):
        cv2.fillPoly(mask, [np.rint(np.subtract(polygon, origin)).astype(np.int32)], 1)
    return mask > 0


def _gutter_colour(page: Rgb, panels: list[Panel], paper: Colour) -> Colour:
    gutters = ~_mask(page, [panel.polygon for panel in panels])
    if gutters.mean() < 0.02:
        return paper
    red, green, blue = (
        np.median(page.reshape(-1, 3)[np.flatnonzero(gutters)[::7]], axis=0).astype(int).tolist()
    )
    return red, green, blue


def _added_panels(page: Rgb, reading: PageReading) -> tuple[list[Panel], int]:
    """Panels under the page, in reading order, and the height of the page with them."""
    height, width = page.shape[:2]
    gap = max(3, round(width / 70))
    rows, count, aspect = 1, max(STRIP_PANELS, round(width / height)), STRIP_ASPECT
    if len(reading.panels) <= FEW_PANELS and width < 2 * height:
        rows, count, aspect = 2, 2, 0.8
    across = (width - (count + 1) * gap) // count
    down = round(across * aspect)
    boxes = [
        (gap + column * (across + gap), height + gap + row * (down + gap), across, down)
        for row in range(rows)
        for column in range(count)[:: 1 if reading.direction == "ltr" else -1]
    ]
    panels = [Panel(box=box, polygon=_box_corners(*box)) for box in boxes]
    return panels, height + rows * (down + gap) + gap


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
