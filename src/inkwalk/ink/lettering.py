"""Captions, balloons and sound effects, lettered onto a panel."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkwalk.errors import InkwalkError
from inkwalk.schema import Colour, Palette, Point

FONTS = Path(__file__).parent / "fonts"
HAND = "comic-neue-latin-700-italic.woff"
SHOUT = "bangers-latin-400-normal.woff"
LEADING = 1.08
MOST_OF_PANEL = 0.3
"""Lettering shrinks until one caption or balloon is no taller than this share of its panel."""
CAPTION_YELLOW = (250, 228, 150)

Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    if not (FONTS / name).is_file():
        raise InkwalkError("The lettering fonts have not been built; run `make install`.")
    return ImageFont.truetype(FONTS / name, size)


@dataclass(frozen=True)
class Block:
    """Text broken into lines."""

    lines: list[str]
    size: int

    @property
    def width(self) -> float:
        return max(font(HAND, self.size).getlength(line) for line in self.lines)

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING


def set_text(text: str, size: int, width: float, height: float) -> Block:
    """The largest setting, up to `size`, that fits, with lines of even length."""
    words = text.upper().split() or [""]
    while True:
        block = _wrap(words, size, width)
        if size <= 6 or (block.height <= height and block.width <= width):
            break
        size -= 1
    narrower = (_wrap(words, size, width * share) for share in np.arange(0.5, 1, 0.05))
    return next((b for b in narrower if len(b.lines) == len(block.lines)), block)


def _wrap(words: list[str], size: int, width: float) -> Block:
    lines = words[:1]
    for word in words[1:]:
        if font(HAND, size).getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return Block(lines, size)


class Letterer:
    """Letters one panel inside `area`, keeping each piece clear of the others."""

    def __init__(self, panel: Image.Image, area: Bounds, palette: Palette, size: int) -> None:
        self.panel, self.area, self.palette, self.size = panel, area, palette, size
        self.taken: list[Bounds] = []
        self.pen = ImageDraw.Draw(panel)
        self.line = max(1, round(size / 10))
        self.width, self.height = area[2] - area[0], area[3] - area[1]

    def keep_clear(self, *places: Bounds) -> None:
        self.taken += places

    def caption(self, text: str) -> None:
        """In the first corner that is free, reading from the top left."""
        pad = self.size * 0.45
        block = set_text(
            text, self.size, min(self.width - 3 * pad, 24 * self.size), self.height * MOST_OF_PANEL
        )
        width, height = block.width + 2 * pad, block.height + 1.3 * pad
        left, top, right, bottom = self.area
        corners = [
            (x, y, x + width, y + height)
            for y in (top, bottom - height)
            for x in (left, right - width)
        ]
        box = self._claim(corners)
        fill = (
            self.palette.paper
            if self.palette.monochrome
            else _blend(CAPTION_YELLOW, self.palette.paper)
        )
        self.pen.rectangle(box, fill=fill, outline=self.palette.ink, width=self.line)
        self._write(block, box)

    def balloon(self, text: str, mouth: Point) -> None:
        """Above the speaker where there is room, with its tail towards `mouth`."""
        block = set_text(
            text, self.size, min(self.width * 0.66, 12 * self.size), self.height * MOST_OF_PANEL
        )
        width, height = block.width * 1.22 + self.size, block.height * 1.22 + self.size
        left, top, right, bottom = self.area
        gap = self.size / 3
        places = [
            (x, y, x + width, y + height)
            for x in np.linspace(left + gap, right - width - gap, 9)
            for y in np.linspace(top + gap, bottom - height - gap, 13)
        ]
        ideal = (mouth[0], mouth[1] - height / 2 - 2.5 * self.size)
        box = self._claim(sorted(places, key=lambda place: math.dist(_middle(place), ideal)))
        turn = np.linspace(0, 2 * np.pi, 72)
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        centre, radii = np.array(_middle(box)), np.array([width, height]) / 2
        # Squarer than an ellipse, as letterers draw them.
        body = centre + radii * np.sign(circle) * np.abs(circle) ** 0.78
        distance = max(math.dist(mouth, centre), 1e-6)
        towards = (mouth - centre) / distance
        edge = 1 / np.linalg.norm(towards / radii)
        tip = centre + towards * np.clip(
            distance - self.size, edge + self.size, edge + 5 * self.size
        )
        root, side = centre + towards * edge * 0.7, towards[::-1] * (1, -1) * self.size * 0.65
        shapes = [
            shape.ravel().tolist() for shape in (body, np.array([root + side, tip, root - side]))
        ]
        for shape in shapes:
            self.pen.line(shape, fill=self.palette.ink, width=2 * self.line + 1, joint="curve")
        for shape in shapes:
            self.pen.polygon(shape, fill=_blend((255, 255, 255), self.palette.paper))
        self._write(block, box)

    def sound(self, text: str, source: Point) -> None:
        """Large, tilted letters near the noise's source; left out where there is no room."""
        size = max(6, round(min(self.size * 2.2, self.width * 1.1 / len(text))))
        face = font(SHOUT, size)
        word = Image.new(
            "RGBA", (round(face.getlength(text)) + size, 2 * size), (*self.palette.ink, 0)
        )
        ImageDraw.Draw(word).text(
            (word.width / 2, word.height / 2),
            text,
            font=face,
            anchor="mm",
            fill=self.palette.paper if self.palette.monochrome else CAPTION_YELLOW,
            stroke_width=max(1, size // 12),
            stroke_fill=self.palette.ink,
        )
        word = word.rotate(9, Image.Resampling.BICUBIC, expand=True)
        word = word.crop(word.getbbox())
        left, top, right, bottom = self.area
        places = [
            (x, y, x + word.width, y + word.height)
            for x in np.linspace(left + self.size, right - word.width - self.size, 9)
            for y in np.linspace(top + self.size, bottom - word.height - self.size, 13)
        ]
        if free := [place for place in places if self._crowding(place) == 0]:
            box = self._claim(sorted(free, key=lambda place: math.dist(_middle(place), source)))
            self.panel.paste(word, (round(box[0]), round(box[1])), word)

    def _claim(self, places: list[Bounds]) -> Bounds:
        """The first of the least crowded places."""
        self.taken.append(min(places, key=self._crowding))
        return self.taken[-1]

    def _crowding(self, place: Bounds) -> float:
        return sum(
            max(0, min(place[2], other[2]) - max(place[0], other[0]))
            * max(0, min(place[3], other[3]) - max(place[1], other[1]))
            for other in self.taken
        )

    def _write(self, block: Block, box: Bounds) -> None:
        x, y = _middle(box)
        for row, line in enumerate(block.lines):
            offset = (row - (len(block.lines) - 1) / 2) * block.size * LEADING
            self.pen.text((x, y + offset), line, self.palette.ink, font(HAND, block.size), "mm")


def _middle(box: Bounds) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _blend(a: Colour, b: Colour) -> Colour:
    return (a[0] + b[0]) // 2, (a[1] + b[1]) // 2, (a[2] + b[2]) // 2
