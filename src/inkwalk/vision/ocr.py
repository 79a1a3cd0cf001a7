"""Lines of lettering, through RapidOCR. Its models come in its package and need no PyTorch."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array, Rgb
from inkwalk.schema import Box
from inkwalk.vision.memory import PictureCache, once

SEARCH_SIDE = 900  # Pixels across a page at which ordinary lettering is found.
STRIP_SIDE = 1.25  # A strip's lettering is sized by its short side, not by its length.
MAX_ENLARGEMENT = 2.0
FINE_PRINT = 15  # Pixels. Beside a line that is thinner in the search, others were missed.
CLOSER = 2.0
PATCH_CELL = 10  # Pixels of the search. Two of these are taken in round fine print.
STRIDE = 32  # The detector's sizes are multiples of this.
BAND, BAND_OVERLAP = 2048, 256  # Pixels. A long strip is searched in bands, to bound memory.
SAME = 0.7  # Of a line, that lies on another when both are one line found twice.
COLUMN_ASPECT = 1.5  # Height over width, from which RapidOCR reads a line downwards.
LINE_PIXELS = 48  # The height at which the recogniser reads.
MAX_LINES = 400  # To a band. A page of prose has a tenth of that.

Quads = Float[Array, "lines 4 2"]


@dataclass(frozen=True)
class Line:
    text: str
    score: float
    box: Box
    is_column: bool
    thickness: float
    letter_height: float


def read_lines(page: Rgb, balloons: Sequence[Box] = ()) -> list[Line]:
    """One search of the page, then a closer one of fine print and of balloons that seem empty."""
    side = min(np.sqrt(page.shape[0] * page.shape[1]), STRIP_SIDE * min(page.shape[:2]))
    scale = min(SEARCH_SIDE / side, MAX_ENLARGEMENT)
    quads = _find(page, scale)
    fine = quads[scale * _thicknesses(quads) < FINE_PRINT]
    empty = [box for box in balloons if not _within(quads, box).any()]
    for x, y, width, height in _patches(page.shape, scale, fine, empty):
        closer = _find(page[y : y + height, x : x + width], CLOSER * scale) + np.array(
            [x, y], np.float32
        )
        replaced = ((quads >= (x, y)) & (quads <= (x + width, y + height))).all(axis=(1, 2))
        quads = np.concatenate([quads[~replaced], closer])
    with ThreadPoolExecutor(cv2.getNumThreads()) as pool:
        lines = list(pool.map(partial(_recognise, page), _distinct(quads)))
    return [line for line in lines if line.text]


def _within(quads: Quads, box: Box) -> Bool[Array, " lines"]:
    offsets = quads.mean(axis=1) - box[:2]
    return np.asarray(((offsets >= 0) & (offsets < box[2:])).all(axis=1))


def _distinct(quads: Quads) -> list[Array]:
    """Without those that lie mostly on a larger one."""
    kept: list[Array] = []
    for quad in sorted(quads, key=cv2.contourArea, reverse=True):
        low, high = quad.min(axis=0), quad.max(axis=0)
        near = (one for one in kept if (one.max(0) > low).all() and (one.min(0) < high).all())
        if all(
            cv2.intersectConvexConvex(quad, one)[0] < SAME * cv2.contourArea(quad) for one in near
        ):
            kept.append(quad)
    return kept


def _patches(shape: tuple[int, ...], scale: float, quads: Quads, boxes: list[Box]) -> list[Box]:
    """Boxes that do not overlap, round all of these."""
    cell = PATCH_CELL / scale
    covered = np.zeros(np.ceil(np.divide(shape[:2], cell)).astype(int), np.uint8)
    spans = [(*(quad.min(axis=0) / cell - 2), *(quad.max(axis=0) / cell + 2)) for quad in quads]
    spans += [(x / cell, y / cell, (x + w) / cell, (y + h) / cell) for x, y, w, h in boxes]
    while True:
        for left, top, right, bottom in np.reshape(spans, (-1, 4)).clip(0).astype(int):
            covered[top : bottom + 1, left : right + 1] = 1
        stats = cv2.connectedComponentsWithStats(covered)[2][1:]
        if (stats[:, 2] * stats[:, 3] == stats[:, 4]).all():
            return [(x, y, w, h) for x, y, w, h in (stats[:, :4] * cell).astype(int).tolist()]
        spans = [(x, y, x + w - 1, y + h - 1) for x, y, w, h, _ in stats]


def _engine(search: bool, threads: int) -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_det": search,
            "Global.use_rec": not search,
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_side_len": 32,
            "Det.use_dilation": False,  # It would join the tight lines of comic lettering.
            "Det.box_thresh": 0.4,
            "Det.max_candidates": MAX_LINES,
            "Rec.rec_img_shape": [3, LINE_PIXELS, LINE_PIXELS],  # Short lines are not padded.
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )


_searcher = once(lambda: _engine(search=True, threads=cv2.getNumThreads()))
_speller = once(lambda: _engine(search=False, threads=1))  # Lines are read side by side.

# Both are kept by content, so that a correction to a page does not read it again.
_searches: PictureCache[Quads] = PictureCache(capacity=48)
_spellings: PictureCache[tuple[str, float]] = PictureCache(capacity=2 * MAX_LINES)


def load() -> None:
    """RapidOCR loads each model as it first runs."""
    blank = np.zeros((STRIDE, STRIDE, 3), np.uint8)
    _search(blank)
    _spell(blank)


def _search(picture: Rgb) -> Quads:
    found = getattr(_searcher()(picture[..., ::-1].copy()), "boxes", None)
    return np.reshape([] if found is None else found, (-1, 4, 2))


def _spell(strip: Rgb) -> tuple[str, float]:
    read = _speller()(strip[..., ::-1].copy())
    return (read.txts[0].strip(), float(read.scores[0])) if read.txts else ("", 0.0)


def _find(page: Rgb, scale: float) -> Quads:
    size = (np.array(page.shape[1::-1]) * scale / STRIDE).round().clip(1).astype(int) * STRIDE
    small = cv2.resize(page, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    axis = int(size.argmax())
    quads = []
    for start in range(0, size[axis], BAND):
        span = slice(max(0, start - BAND_OVERLAP), start + BAND + BAND_OVERLAP)
        band = small[span] if axis else small[:, span]
        found = _searches.get(band, None, partial(_search, band)) + span.start * np.eye(2)[axis]
        quads.append(found[found[..., axis].mean(axis=1) // BAND == start // BAND])
    return np.asarray(np.concatenate(quads) * page.shape[1::-1] / size, np.float32)


def _thicknesses(quads: Quads) -> Array:
    return np.asarray(np.linalg.norm(quads[:, 1:3] - quads[:, :2], axis=2).min(axis=1))


def _recognise(page: Rgb, quad: Float[Array, "4 2"]) -> Line:
    across, down = (float(np.linalg.norm(quad[corner] - quad[0])) for corner in (1, 3))
    is_column = down >= COLUMN_ASPECT * across
    length, thickness = (down, across) if is_column else (across, down)
    corners = np.roll(quad, -1, axis=0) if is_column else quad
    size = max(1, round(length)), max(1, round(thickness))
    upright = np.array([(0, 0), (size[0], 0), (0, size[1])], np.float32)
    strip = cv2.warpAffine(
        page,
        cv2.getAffineTransform(corners[[0, 1, 3]], upright),
        size,
        flags=cv2.INTER_CUBIC,
        borderMode=cv2.BORDER_REPLICATE,
    )
    text, score = _spellings.get(strip, None, partial(_spell, strip))
    last = np.array(page.shape[1::-1], np.float32) - 1
    x, y, width, height = cv2.boundingRect(quad.clip(0, last))
    letter_height = _letter_height(strip, is_column)
    return Line(text, score, (x, y, width, height), is_column, thickness, letter_height)


def _letter_height(strip: Rgb, is_column: bool) -> float:
    """That of the taller marks which cross the middle of the line, or a column's width."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1]
    ink = 1 - light if light.mean() > 0.5 else light
    _, tops, _, heights, _ = cv2.connectedComponentsWithStats(ink)[2][1:].T
    whole = (tops > 0) & (tops + heights < len(strip))
    if is_column and whole.any():  # Its characters are made of several marks.
        return float((tops + heights)[whole].max() - tops[whole].min())
    crossing = heights[(tops < len(strip) / 2) & (tops + heights > len(strip) / 2)]
    return float(np.percentile(crossing, 75)) if len(crossing) else len(strip) / 2
