"""From lines of lettering to blocks of text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse.csgraph import connected_components

from inkwalk.comic.masks import outline_of_box
from inkwalk.schema import Box, Point
from inkwalk.vision.ocr import Line

LEAST_SCORE = 0.7  # Hatching and sound effects read as letters below this.
LEAST_SHORT_SCORE = 0.9  # Any two strokes look like some letter.
SHORT = 2
LEAST_CJK_SHARE = 0.3  # Of a page's letters. With less, they are marks misread on a Latin page.
LINE_GAP = 0.6  # Of a line's thickness, between the lines of a block.
WORD_GAP = 0.7  # The same, between the pieces of one line.
LIKE_SIZE = 2.2
RUBY = 0.62  # Of a block's thickest line: the thin kana that spell out the kanji beside them.
CAPITALS = 0.8  # Of a block's letters. With more, the few small ones are misread capitals.
CJK_WORD = 2  # Characters.

CJK = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
SLIPPED_WORD = re.compile(r"\b[A-Z][A-Z015]+\b|\b[015][A-Z]{3,}\b|(?<=')5\b|\b1S\b")
LOOK_ALIKES = str.maketrans("015", "OIS")
KANA = re.compile(r"[\u3040-\u30ff]+")


@dataclass(frozen=True)
class Block:
    lines: list[Line]
    """In reading order."""

    @property
    def box(self) -> Box:
        return box_round([line.box for line in self.lines])

    @property
    def is_columns(self) -> bool:
        return 2 * sum(line.is_column for line in self.lines) >= len(self.lines)

    @property
    def letter_height(self) -> float:
        return float(np.median([line.letter_height for line in self.lines]))

    @property
    def text(self) -> str:
        text = joined([line.text for line in self.lines])
        capitals, small = (sum(map(test, text)) for test in (str.isupper, str.islower))
        return _mended(text.upper()) if capitals > CAPITALS * (capitals + small) else text

    @property
    def word_count(self) -> int:
        text = self.text
        return len(re.findall(r"[^\W\d]{2,}", CJK.sub("", text))) + _cjk_count(text) // CJK_WORD


def legible(lines: Sequence[Line]) -> list[Line]:
    """Those that are likely lettering, and in the page's script."""
    sure = [
        line
        for line in lines
        if line.score >= (LEAST_SCORE if len(line.text) > SHORT else LEAST_SHORT_SCORE)
    ]
    written = "".join(line.text for line in sure)
    if _cjk_count(written) > LEAST_CJK_SHARE * sum(map(str.isalpha, written)):
        return [line for line in sure if CJK.search(line.text) or line.score >= LEAST_SHORT_SCORE]
    return [line for line in sure if not CJK.search(line.text) and not line.is_column]


def group_lines(lines: list[Line], balloons: list[int | None], panels: list[int]) -> list[Block]:
    """`balloons` and `panels` say where each line lies. A block stays within one balloon."""
    if not lines:
        return []
    linked = np.zeros((len(lines), len(lines)), bool)
    for a, b in zip(*np.nonzero(_neighbours(lines)), strict=True):
        if balloons[a] is None or balloons[b] is None:
            linked[a, b] = panels[a] == panels[b]
        else:
            linked[a, b] = balloons[a] == balloons[b]
    count, groups = connected_components(linked, directed=False)
    return [
        Block(_in_order(_without_ruby([lines[index] for index in np.flatnonzero(groups == group)])))
        for group in range(count)
    ]


def joined(pieces: list[str]) -> str:
    """With spaces, except after a hyphen and in scripts that have none."""
    text = ""
    for piece in pieces:
        runs_on = re.search(r"\w-$", text) or (CJK.search(text) and CJK.search(piece))
        text += piece if runs_on or not text else f" {piece}"
    return text


def box_round(boxes: list[Box]) -> Box:
    corners = np.array([corner for box in boxes for corner in outline_of_box(box)], np.int32)
    x, y, width, height = cv2.boundingRect(corners)
    return x, y, width - 1, height - 1


def centre_of(box: Box) -> Point:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def _mended(capitals: str) -> str:
    """Undoes the commonest slips in hand-drawn capitals: digits in words, and I for a last !."""
    text = SLIPPED_WORD.sub(lambda word: word[0].translate(LOOK_ALIKES), capitals)
    return re.sub(r"(?<=[A-Z]{3}) ?I$", "!", text)


def _cjk_count(text: str) -> int:
    return len(CJK.findall(text))


def _neighbours(lines: list[Line]) -> np.ndarray:
    boxes = np.array([line.box for line in lines], float)
    low, size = boxes[:, :2], boxes[:, 2:]
    high = low + size
    gaps = np.maximum(low[:, None], low) - np.minimum(high[:, None], high)
    shared = -gaps / np.minimum(size[:, None], size)
    thickness = np.array([line.thickness for line in lines])
    thinner = np.minimum(thickness[:, None], thickness)
    is_column = np.array([line.is_column for line in lines])
    downwards = (is_column[:, None] | is_column)[..., None]
    gaps, shared = (np.where(downwards, values[..., ::-1], values) for values in (gaps, shared))
    stacked = (shared[..., 0] > 0.4) & (gaps[..., 1] < LINE_GAP * thinner)
    in_line = (shared[..., 1] > 0.6) & (gaps[..., 0] < WORD_GAP * thinner)
    is_ruby = np.array([bool(KANA.fullmatch(line.text)) for line in lines])
    alike = np.maximum(thickness[:, None], thickness) < LIKE_SIZE * thinner
    return np.asarray((stacked | in_line) & (alike | is_ruby[:, None]))


def _without_ruby(lines: list[Line]) -> list[Line]:
    least = RUBY * max(line.thickness for line in lines)
    return [line for line in lines if line.thickness >= least or not KANA.fullmatch(line.text)]


def _in_order(lines: list[Line]) -> list[Line]:
    """Rows from the top, or columns from the right."""
    downwards = Block(lines).is_columns

    def place(line: Line) -> Point:
        x, y = centre_of(line.box)
        return (-x, y) if downwards else (y, x)

    rows: list[list[Line]] = []
    for line in sorted(lines, key=place):
        if not rows or place(line)[0] - place(rows[-1][0])[0] > line.letter_height / 2:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: place(line)[1])]
