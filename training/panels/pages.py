"""Printing a page of a given style, with whatever pictures are given."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from inkwalk.arrays import Array, Rgb
from inkwalk.comic.panels import regions
from inkwalk.comic.panels.paper import unit_of
from inkwalk.comic.panels.regions import Polygon
from inkwalk.schema import Box
from training.panels.art import blob
from training.panels.layouts import Style, lay_out

INK, WHITE = (15, 15, 15), (255, 255, 255)
LETTERS = [*"ABCDEHILMNORSTUWY    "]


@dataclass(frozen=True)
class PrintedPage:
    pixels: Rgb
    panels: list[Polygon]
    """In reading order, from left to right."""
    printing_order: list[int]

    @property
    def boxes(self) -> list[Box]:
        corners = [(panel + 0.5).clip(0, self.pixels.shape[1::-1]) for panel in self.panels]
        return [(*map(round, one.min(axis=0)), *map(round, np.ptp(one, axis=0))) for one in corners]


def print_page(style: Style, pictures: Sequence[Rgb], seed: int, unit: int = 900) -> PrintedPage:
    rng = np.random.default_rng(seed)
    width = unit / unit_of(style.aspect, 1)
    size = round(width), round(width * style.aspect)
    press = _Press(np.full((*size[::-1], 3), _stock(style), np.uint8), style, pictures, unit, rng)
    panels = lay_out(style, size, unit, rng)
    layers = [int(rng.random() < style.overlapping) for _ in panels]
    panels = [press.swollen(one) if top else one for one, top in zip(panels, layers, strict=True)]
    for _ in range(style.insets):
        host = int(np.argmax([regions.area(panel) for panel in panels]))
        if layers[host + 1 : host + 2] != [2] and regions.thickness(panels[host]) > 0.28 * unit:
            panels.insert(host + 1, press.inset_on(panels[host]))
            layers.insert(host + 1, 2)
    order = np.argsort(layers, kind="stable").tolist()
    for index in order:
        press.print_panel(panels[index], layers[index])
    for panel in panels:
        press.letter(panel)
    if style.margin > 35:
        press.write(np.array([rng.uniform(0.1, 0.9) * size[0], size[1] - 0.016 * unit]), 1, 3)
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), style.skew_degrees, 1)
    pixels = cv2.warpAffine(press.page, turn, size, borderMode=cv2.BORDER_REPLICATE)
    panels = [panel @ turn[:, :2].T + turn[:, 2] for panel in panels]
    return PrintedPage(_aged(pixels, style, rng), panels, order)


def _stock(style: Style) -> tuple[int, int, int]:
    """Light paper tints all that is printed on it, so it is laid over the page last."""
    return WHITE if min(style.paper) > 110 else style.paper


def _aged(page: Rgb, style: Style, rng: Generator) -> Rgb:
    if _stock(style) == WHITE:
        page = cv2.multiply(page, (*(np.array(style.paper) / 255).tolist(), 0))
    if not style.worn:
        return page
    size = page.shape[1::-1]
    stains = cv2.resize(rng.normal(1, 0.035 * style.worn, (7, 5)).astype(np.float32), size)
    stains += rng.standard_normal(page.shape[:2], np.float32) * (0.03 * style.worn)
    faded = cv2.convertScaleAbs(page, alpha=1 - 0.18 * style.worn, beta=40 * style.worn)
    faded = cv2.GaussianBlur(faded, (3, 3), 0.3 + 0.5 * style.worn)
    return cv2.multiply(faded, cv2.merge([stains] * 3), dtype=cv2.CV_8U)


@dataclass(frozen=True)
class _Press:
    page: Rgb
    style: Style
    pictures: Sequence[Rgb]
    unit: int
    rng: Generator

    def swollen(self, panel: Polygon) -> Polygon:
        """Grown until it touches its neighbours or lies on them."""
        centre, span = panel.mean(axis=0), np.ptp(panel, axis=0)
        growth = self.rng.uniform(0.2, 1, 2) * np.minimum(0.09 * self.unit, 0.2 * span)
        return centre + (panel - centre) * (1 + growth / span)

    def inset_on(self, host: Polygon) -> Polygon:
        low, span = host.min(axis=0), np.ptp(host, axis=0)
        size = np.maximum(span * self.rng.uniform(0.25, 0.6, 2), 0.15 * self.unit)
        place = self.rng.choice([0.06, 0.94, self.rng.random()], 2)
        return regions.rectangle(*(low + (span - size) * place), *size)

    def print_panel(self, panel: Polygon, layer: int) -> None:
        rng, style = self.rng, self.style
        if not layer and rng.random() < style.borderless:
            centre, span = (panel.min(axis=0) + panel.max(axis=0)) / 2, np.ptp(panel, axis=0)
            shape = blob(rng, np.zeros(2), np.ones(2), 0.18)
            shape = (shape - shape.min(axis=0)) / np.ptp(shape, axis=0) - 0.5
            self._paint(centre + shape * span * 0.98)
            return
        if layer and rng.random() < 0.5:
            self._stroke(panel, _stock(style), rng.uniform(10, 22))
        self._paint(panel)
        if frame := style.frame or (2.5 if layer == 2 else 0):
            self._frame(panel, frame)

    def letter(self, panel: Polygon) -> None:
        rng = self.rng
        low, span = panel.min(axis=0), np.ptp(panel, axis=0)
        crosses = rng.random() < self.style.crossed
        for index in range(rng.integers(3) + crosses):
            radii = np.minimum(self.unit * rng.uniform((0.04, 0.025), (0.13, 0.08)), 0.35 * span)
            centre = low + radii + (span - 2 * radii) * rng.beta(0.5, 0.5, 2)
            if crosses and not index:
                axis, side = rng.integers(2, size=2)
                reach = radii[axis] * rng.uniform(-0.7, 0.1) * (2 * side - 1)
                centre[axis] = low[axis] + side * span[axis] + reach
                if rng.random() < 0.3:
                    self._paint(figure := blob(rng, centre, radii, 0.25))
                    self._stroke(figure, INK, 2)
                    continue
            self._balloon(centre, radii)

    def write(self, centre: Array, rows: int, letters: int) -> None:
        pitch = 0.018 * self.unit
        for row in range(rows):
            start = centre + np.array([-0.3 * letters, row - rows / 2 + 0.8]) * pitch
            text = "".join(self.rng.choice(LETTERS, letters))
            cv2.putText(self.page, text, start.astype(int).tolist(), 0, pitch / 32, INK)

    def _balloon(self, centre: Array, radii: Array) -> None:
        rng = self.rng
        is_caption = rng.random() < 0.3
        radii = radii * (1.3, 0.6) if is_caption else radii
        box = regions.rectangle(*(centre - radii), *(2 * radii))
        shape = box if is_caption else blob(rng, centre, radii, 0.03)
        fill = (240, 210, 110) if is_caption and rng.random() < 0.5 else WHITE
        cv2.fillPoly(self.page, [shape.round().astype(np.int32)], fill)
        self._stroke(shape, INK, 2)
        letters, rows = radii / (0.018 * self.unit) * (3.2, 1.9) * (0.95 if is_caption else 0.7)
        self.write(centre, max(1, int(rows)), max(1, int(letters)))

    def _paint(self, outline: Polygon) -> None:
        corners = outline.round().astype(np.int32)
        (x, y), (right, bottom) = corners.min(axis=0).clip(0), corners.max(axis=0).clip(0) + 1
        window = self.page[y:bottom, x:right]
        if not window.size:
            return
        picture = self.pictures[self.rng.integers(len(self.pictures))]
        size, room = np.array(window.shape[1::-1]), np.array(picture.shape[1::-1])
        part = (size * min((room / size).min() * self.rng.uniform(0.7, 1), 1.6)).clip(1).astype(int)
        left, top = self.rng.integers(room - part + 1)
        art = cv2.resize(picture[top : top + part[1], left : left + part[0]], size.tolist())
        inside = cv2.fillPoly(np.zeros(window.shape[:2], np.uint8), [corners - (x, y)], (1,))
        window[:] = cv2.copyTo(art, inside, window.copy())

    def _frame(self, panel: Polygon, width: float) -> None:
        if not self.style.worn:
            self._stroke(panel, INK, width)
            return
        steps = np.linspace(0, 1, 8, endpoint=False)[:, None, None]
        points = (
            (panel + steps * (np.roll(panel, -1, axis=0) - panel)).swapaxes(0, 1).reshape(-1, 2)
        )
        points += self.rng.normal(0, self.style.worn * self.unit / 1200, points.shape)
        for start, end in zip(points, np.roll(points, -1, axis=0), strict=True):
            if self.rng.random() > 0.07 * self.style.worn:
                self._stroke(np.array([start, end]), INK, width)

    def _stroke(self, outline: Polygon, colour: tuple[int, int, int], width: float) -> None:
        points, pixels = (outline * 16).astype(np.int32), max(1, round(width * self.unit / 1000))
        cv2.polylines(self.page, [points], True, [int(c) for c in colour], pixels, cv2.LINE_AA, 4)
