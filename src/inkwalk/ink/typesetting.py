"""Breaks text into lines that fit, and writes them."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from PIL import Image

from inkwalk.ink.glyphs import Style, draw_line, line_width
from inkwalk.schema import Colour, Point

LEADING: dict[Style, float] = {"hand": 1.08, "shout": 1.0, "prose": 1.35}
SMALLEST = 5.0
SHRINK = 0.94
UNSPACED = "\u2e80-\u9fff\uf900-\ufaff"
"""Chinese and Japanese, which may break between any two characters but never before a stop."""
STOPS = "\u3001\u3002\u300d\u300f\u30fc\uff01\uff0c\uff1f"
WORD = re.compile(rf" ?(?:[{UNSPACED}][{STOPS}]*|[^ {UNSPACED}]+)")


@dataclass(frozen=True)
class Block:
    lines: list[str]
    style: Style
    size: float

    @property
    def width(self) -> float:
        return max(line_width(line, self.style, self.size) for line in self.lines)

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * LEADING[self.style]


def set_text(text: str, style: Style, size: float, width: float, height: float) -> Block:
    """The largest setting, up to `size`, that fits, with lines of even length."""
    words = WORD.findall(" ".join(text.split())) or [""]
    wanted = size
    while True:
        # A word is split only once smaller letters have failed to make room for it.
        pieces = words if size > 0.7 * wanted else _split_long(words, style, size, width)
        block = _wrap(pieces, style, size, width)
        if size <= SMALLEST or (block.height <= height and block.width <= width):
            break
        size *= SHRINK
    narrower = (_wrap(pieces, style, size, width * share) for share in np.arange(0.5, 1, 0.05))
    return next((other for other in narrower if len(other.lines) == len(block.lines)), block)


def write(picture: Image.Image, block: Block, middle: Point, colour: Colour) -> None:
    for row, line in enumerate(block.lines):
        offset = (row - (len(block.lines) - 1) / 2) * block.size * LEADING[block.style]
        coverage = draw_line(line, block.style, block.size)
        x, y = middle[0] - coverage.width / 2, middle[1] + offset - coverage.height / 2
        picture.paste(colour, (round(x), round(y)), coverage)


def _wrap(words: list[str], style: Style, size: float, width: float) -> Block:
    lines, used = words[:1], line_width(words[0], style, size)
    for word in words[1:]:
        used += line_width(word, style, size)
        if used <= width:
            lines[-1] += word
        else:
            lines.append(word.lstrip())
            used = line_width(lines[-1], style, size)
    return Block(lines, style, size)


def _split_long(words: list[str], style: Style, size: float, width: float) -> list[str]:
    """Into letters, each with its marks."""
    pieces: list[str] = []
    for word in words:
        if line_width(word, style, size) <= width:
            pieces.append(word)
            continue
        pieces.append(word[:2])
        for character in word[2:]:
            if unicodedata.category(character)[0] in "MC":
                pieces[-1] += character
            else:
                pieces.append(character)
    return pieces
