"""Telling a page's bare paper from what is printed on it."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float, UInt8

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic.panels import regions
from inkwalk.comic.panels.regions import Polygon

WORKING_UNIT = 900  # Pixels across a page at which the thinnest gutters still show.
MAX_ENLARGEMENT = 1.5
MAX_WORKING_PIXELS = 12e6  # Only very long strips reach this.
STRIP_UNIT = 1.25  # A strip's panels are sized by its short side, not by its length.
TALL_STRIP = 2.5  # Height over width; no printed page is so tall.

MIN_PANEL_SIDE = 0.075  # Of a unit.
MIN_PANEL_AREA = 0.018  # Of a square unit.
FRAME_DEPTH = 0.01  # Of a unit: how far inside its outline a hand-drawn frame may wander.

RIM = 0.025  # Of a unit: where margins are looked for, allowing for a scanner's dark edge.
MIN_RIM_SHARE = 0.2  # Of the rim, that a flat neutral colour must fill to be a margin.
ALL_ROUND = 0.45  # Of the rim, that any other colour must fill.
FLAT_RANGE = 14  # Levels that bare paper varies by from one pixel to the next few.
LIGHT = 170  # Old newsprint is still lighter than this, on Lab's scale of 255.
LIGHT_TOLERANCE = np.array([36, 6, 7])  # Lab. Thin gutters blur to grey, but not to a pale sky.
UNEVEN_TINT = np.array([0, 0.2, 0.4])  # The yellower paper is, the more it varies.
DYED_TOLERANCE = np.array([14, 8, 8])  # Lab. Black or coloured gutters are printed flat.
PRINT_GRAIN = 4  # A painted background, unlike a printed margin, varies by more than this.
NEUTRAL = 10  # Of Lab's a and b: white, cream, grey or black.
PEN_WIDTH = 5  # Pixels. On black paper, anything thinner is a drawn line and not a gutter.
WHITE = np.array([255, 128, 128])
GREY_SPREAD = 3  # Of Lab's a and b over a page printed in one ink.
SPECK = 0.06  # Of a unit: a lone mark smaller than this is dust or a page number.
WORD_GAP = 0.012  # Of a unit: marks this close belong together.


@dataclass(frozen=True)
class Sheet:
    """A page at working size."""

    lightness: UInt8[Array, "height width"]
    unit: float
    """About a page's width in pixels. Sizes are stated as shares of it."""
    is_grey: bool
    papers: list[Mask]
    """For each colour that gutters may have, where that colour is."""
    outside: Mask
    """Paper that can be reached from the page's edge without crossing ink."""
    content: Mask
    """Everything else, less specks."""

    def fits_panel(self, region: Polygon) -> bool:
        return (
            regions.thickness(region) >= MIN_PANEL_SIDE * self.unit
            and regions.area(region) >= MIN_PANEL_AREA * self.unit**2
        )

    def framing(self, region: Polygon) -> Float[Array, " corners"]:
        """How much of each side of a region has a frame, or a picture's edge, along it."""
        return regions.side_shares(self.content, region, round(FRAME_DEPTH * self.unit) + 1)

    def framed_share(self, region: Polygon) -> float:
        return float(np.average(self.framing(region), weights=regions.side_lengths(region)))

    @property
    def is_tall_strip(self) -> bool:
        height, width = self.content.shape
        return bool(height > TALL_STRIP * width)


def to_working_size(page: Rgb) -> Rgb:
    height, width = page.shape[:2]
    scale = min(
        WORKING_UNIT / unit_of(height, width),
        MAX_ENLARGEMENT,
        np.sqrt(MAX_WORKING_PIXELS / (height * width)),
    )
    size = max(1, round(width * scale)), max(1, round(height * scale))
    return cv2.resize(page, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def read_sheet(page: Rgb) -> Sheet:
    """Separate paper from print on a page that is at working size."""
    lab = cv2.cvtColor(page, cv2.COLOR_RGB2Lab)
    lightness = np.ascontiguousarray(lab[..., 0])
    unit = unit_of(*lightness.shape)
    depth = max(1, round(RIM * unit))
    rim = np.ones(lightness.shape, bool)
    rim[depth:-depth, depth:-depth] = False
    flat = cv2.morphologyEx(lightness, cv2.MORPH_GRADIENT, np.ones((3, 3))) < FLAT_RANGE
    colours = _paper_colours(lab[rim & flat][::7], rim.sum() / 7)
    papers = [_paper_of(lab, colour) for colour in colours]
    outside = np.logical_or.reduce([_reached_from_margin(paper, depth) for paper in papers])
    is_grey = bool(lab[::4, ::4, 1:].std(axis=(0, 1)).max() < GREY_SPREAD)
    return Sheet(lightness, unit, is_grey, papers, outside, _without_specks(~outside, unit))


def unit_of(height: float, width: float) -> float:
    return float(min(np.sqrt(height * width), STRIP_UNIT * min(height, width)))


def _paper_colours(rim: UInt8[Array, "pixels 3"], rim_size: float) -> list[Float[Array, "3"]]:
    """The margin's light colour (white, if the art bleeds), and its dark colour if it has one."""
    light = _margin_colour(rim[rim[:, 0] >= LIGHT], rim_size)
    dark = _margin_colour(rim[rim[:, 0] < LIGHT], rim_size)
    return [WHITE if light is None else light] + ([] if dark is None else [dark])


def _margin_colour(pixels: UInt8[Array, "pixels 3"], rim_size: float) -> Float[Array, "3"] | None:
    """Their typical colour, unless it is more likely the sky or grass of a picture that bleeds."""
    if len(pixels) < MIN_RIM_SHARE * rim_size:
        return None
    colour: Float[Array, "3"] = np.median(pixels, axis=0)
    goes_round = _near(pixels[None], colour).sum() >= ALL_ROUND * rim_size
    is_neutral = np.abs(colour - WHITE)[1:].max() <= NEUTRAL
    flat = np.count_nonzero(np.abs(pixels - colour).max(axis=1) <= PRINT_GRAIN)
    return colour if goes_round or (is_neutral and flat >= MIN_RIM_SHARE * rim_size) else None


def _paper_of(lab: UInt8[Array, "height width 3"], colour: Float[Array, "3"]) -> Mask:
    paper = _near(lab, colour)
    if colour[0] >= LIGHT:
        return paper
    stroke = np.ones((PEN_WIDTH, PEN_WIDTH))
    return cv2.morphologyEx(paper.view(np.uint8), cv2.MORPH_OPEN, stroke) > 0


def _near(lab: UInt8[Array, "height width 3"], colour: Float[Array, "3"]) -> Mask:
    if colour[0] < LIGHT:
        low, high = colour - DYED_TOLERANCE, colour + DYED_TOLERANCE
    else:  # Paper is palest away from its edges, so anything nearer to white is paper too.
        tolerance = LIGHT_TOLERANCE + UNEVEN_TINT * np.abs(colour - WHITE)[1:].max()
        low, high = np.minimum(colour, WHITE) - tolerance, np.maximum(colour, WHITE) + tolerance
    return cv2.inRange(lab, low.astype(float), high.astype(float)) > 0


def _reached_from_margin(paper: Mask, depth: int) -> Mask:
    labels: Array = cv2.connectedComponents(paper.view(np.uint8), connectivity=4)[1]
    reached = np.zeros(labels.max() + 1, bool)
    for side in (labels, labels[::-1], labels.T, labels.T[::-1]):
        margin_starts = ((side[:depth] > 0).mean(axis=1) > 0.5).argmax()
        reached[side[: margin_starts + 1]] = True
    reached[0] = False
    return reached.take(labels)


def _without_specks(marks: Mask, unit: float) -> Mask:
    gap = round(WORD_GAP * unit) | 1
    grouped = cv2.dilate(marks.view(np.uint8), np.ones((gap, gap)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(grouped)
    large = stats[:, 2:4].max(axis=1) > SPECK * unit
    kept: Mask = marks & large.take(labels)
    return kept
