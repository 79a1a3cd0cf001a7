"""Measures how a page is drawn, so that new panels can be drawn likewise."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.schema import Balloon, Colour, PageReading, Palette

USUAL_WIDTH = 900
"""An ordinary page's, in whose pixels the next three are."""
LETTER_SIZES = (13.0, 15.5, 20.0)
"""The least, the usual and the greatest."""
PEN_WIDTHS = (1.2, 1.5, 3.0)
WIDEST_STROKE = 9
SMALLEST_LETTER = 9.0
"""In real pixels."""
CAPITAL_HEIGHT = 0.68
STROKE_CONTRAST = 60
CAPTION_YELLOW = (250, 228, 150)
MOST_GRAIN = 6.0
SAMPLE_SIDE = 700
TONE_RANKS = np.array([0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])


@dataclass(frozen=True)
class Hand:
    """Lengths are in the page's pixels."""

    palette: Palette
    unit: float
    """The size of one pixel of an ordinary page."""
    pen: float
    letter: float
    capitals: bool
    caption_fill: Colour
    balloon_fill: Colour
    grain: float
    """The spread, in grey levels, of the print where nothing is drawn."""
    tones: Array
    """The grey levels of its pictures at each of `TONE_RANKS`, from dark to light."""


def measure_hand(page: Rgb, reading: PageReading, palette: Palette) -> Hand:
    unit = min(page.shape[1], 2.5 * page.shape[0]) / USUAL_WIDTH
    x, y, width, height = max((panel.box for panel in reading.panels), key=lambda b: b[2] * b[3])
    across, down = (max(side // 16, (side - SAMPLE_SIDE) // 2) for side in (width, height))
    sample = page[y + down : y + height - down, x + across : x + width - across]
    grey = cv2.cvtColor(sample, cv2.COLOR_RGB2GRAY)

    heights = [one.letter_height / CAPITAL_HEIGHT for one in reading.balloons if one.letter_height]
    words = "".join(one.text for one in reading.balloons if one.kind != "prose")
    yellow = palette.paper if palette.monochrome else _blend(CAPTION_YELLOW, palette.paper)
    speech = [one for one in reading.balloons if one.kind == "speech" and one.text]
    captions = [one for one in reading.balloons if one.kind == "caption" and one.text]
    return Hand(
        palette,
        unit,
        pen=max(1.0, _typical(_stroke_widths(grey, unit), PEN_WIDTHS, unit)),
        letter=max(SMALLEST_LETTER, _typical(np.array(heights), LETTER_SIZES, unit)),
        capitals=sum(map(str.islower, words)) <= sum(map(str.isupper, words)),
        caption_fill=_fill(page, captions, palette) or yellow,
        balloon_fill=_fill(page, speech, palette) or _blend((255, 255, 255), palette.paper),
        grain=_grain(grey),
        tones=_tones(page, reading),
    )


def _typical(values: Array, sizes: tuple[float, float, float], unit: float) -> float:
    least, usual, most = (size * unit for size in sizes)
    return min(max(float(np.median(values)), least), most) if len(values) else usual


def _stroke_widths(grey: Array, unit: float) -> Array:
    """Of each dark line, as twice its area over its outline."""
    kernel = np.ones((2 * round(WIDEST_STROKE * unit / 2) + 3,) * 2, np.uint8)
    strokes = (cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, kernel) > STROKE_CONTRAST).view(np.uint8)
    count, labels = cv2.connectedComponents(strokes)
    areas = np.bincount(labels.ravel(), minlength=count)
    rims = sum(
        np.bincount(np.maximum(a, b)[a != b], minlength=count)
        for a, b in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1]))
    )
    long = (np.arange(count) > 0) & (areas > 20 * unit)
    # Counting along rows and columns makes an outline 4/π times too long.
    return np.asarray((8 / np.pi * areas / np.maximum(rims, 1))[long])


def _grain(grey: Array) -> float:
    noise = np.abs(grey.astype(np.float32) - cv2.medianBlur(grey, 5))
    return min(MOST_GRAIN, float(np.quantile(cv2.blur(noise, (9, 9))[::4, ::4], 0.15)))


def _tones(page: Rgb, reading: PageReading) -> Array:
    step = max(1, round(np.sqrt(page.size) / SAMPLE_SIDE))
    grey = cv2.cvtColor(page[::step, ::step], cv2.COLOR_RGB2GRAY)
    pictured = np.zeros(grey.shape, bool)
    for parts, is_picture in ((reading.panels, True), (reading.balloons, False)):
        for x, y, width, height in (np.floor_divide(part.box, step) for part in parts):
            pictured[y : y + height, x : x + width] = is_picture
    return np.asarray(np.quantile(grey[pictured] if pictured.any() else grey, TONE_RANKS))


def _fill(page: Rgb, balloons: list[Balloon], palette: Palette) -> Colour | None:
    """Their usual colour, if ink can be read on it."""
    boxes = (one.box for one in balloons)
    fills = [np.median(page[y : y + h, x : x + w], axis=(0, 1)) for x, y, w, h in boxes if w * h]
    if not fills:
        return None
    red, green, blue = sorted(fills, key=np.sum)[len(fills) // 2].astype(int).tolist()
    legible = red + green + blue > 0.5 * sum(palette.paper)
    return (red, green, blue) if legible else None


def _blend(a: Colour, b: Colour) -> Colour:
    return (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, (a[2] + b[2]) // 2
