"""Shapes and draws one line of text, in any script."""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np
import uharfbuzz as hb
from PIL import Image

from inkwalk.errors import InkwalkError

FONTS = Path(__file__).parent / "fonts"
UNITS = 1024
"""To the em, in every font."""
BASELINE = 0.34
"""Ems from the middle of a line of capitals down to its foot."""

Style = Literal["hand", "shout", "prose"]
Glyph = tuple[hb.Font, int, int, int]
"""Its font and number, and where it stands."""


def line_width(text: str, style: Style, size: float) -> float:
    return _shape(text, style)[1] * size / UNITS


def draw_line(text: str, style: Style, size: float) -> Image.Image:
    """Coverage, centred in a picture that leaves an em free on every side."""
    glyphs, width = _shape(text, style)
    scale, across, down = size / UNITS, round(width * size / UNITS + 2 * size), round(3 * size)
    pen = hb.RasterDraw()
    pen.extents = hb.RasterExtents(0, 0, across, down, 0)
    for font, glyph, x, y in glyphs:
        origin = (size + x * scale, down / 2 + BASELINE * size - y * scale)
        pen.transform = (scale, 0, 0, -scale, *origin)
        pen.draw_glyph(font, glyph)
    drawn = pen.render()
    return Image.fromarray(np.frombuffer(drawn.buffer, np.uint8).reshape(down, -1)[:, :across])


@lru_cache(maxsize=4096)
def _shape(text: str, style: Style) -> tuple[list[Glyph], int]:
    glyphs, x = [], 0
    for run, font, backwards in _runs(unicodedata.normalize("NFC", text), style):
        buffer = hb.Buffer()
        buffer.add_str(run)
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if backwards else "ltr"
        hb.shape(font, buffer)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append((font, info.codepoint, x + place.x_offset, place.y_offset))
            x += place.x_advance
    return glyphs, x


def _runs(text: str, style: Style) -> list[tuple[str, hb.Font, bool]]:
    """Stretches of one font and one direction, from left to right."""
    directions, line_is_backwards = _directions(text)
    marked = zip(text, _fonts_for(text, style), directions, strict=True)
    stretches = []
    for backwards, stretch in groupby(marked, key=lambda mark: mark[2]):
        runs = [
            ("".join(mark[0] for mark in run), _font(name), backwards)
            for name, run in groupby(stretch, key=lambda mark: mark[1])
        ]
        stretches.append(runs[:: -1 if backwards else 1])
    return [run for runs in stretches[:: -1 if line_is_backwards else 1] for run in runs]


def _directions(text: str) -> tuple[list[bool], bool]:
    """Whether each character runs right to left, and whether the line does.

    Spaces and stops go with the letters on both sides of them, or else with the line.
    """
    known = {"R": True, "AL": True, "L": False, "EN": False, "AN": False}
    kinds = [unicodedata.bidirectional(character) for character in text]
    line = next((known[kind] for kind in kinds if kind in ("R", "AL", "L")), False)
    directions: list[bool] = []
    for index, kind in enumerate(kinds):
        before = directions[-1] if directions else line
        after = next((known[later] for later in kinds[index:] if later in known), line)
        joined = before if kind == "NSM" or before == after else line
        directions.append(known.get(kind, joined))
    return directions, line


def _fonts_for(text: str, style: Style) -> list[str]:
    """A word keeps to one font where any has all of it."""
    names = [style, *_other_fonts()]
    chosen: list[str] = []
    for _, letters in groupby(text, key=lambda letter: unicodedata.category(letter)[0] in "LMC"):
        word = "".join(letters)
        whole = next((name for name in names[:-1] if all(_has(name, c) for c in word)), None)
        chosen += [whole or next((n for n in names[1:] if _has(n, c)), names[-1]) for c in word]
    return chosen


def _has(name: str, character: str) -> bool:
    is_joiner = unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
    return is_joiner or _font(name).get_nominal_glyph(ord(character)) is not None


@cache
def _other_fonts() -> list[str]:
    return sorted(path.stem for path in FONTS.glob("other-*.ttf"))


@cache
def _font(name: str) -> hb.Font:
    if not (path := FONTS / f"{name}.ttf").is_file():
        raise InkwalkError("The lettering fonts have not been built; run `make install`.")
    font = hb.Font(hb.Face(hb.Blob.from_file_path(path)))
    font.scale = (UNITS, UNITS)
    return font
