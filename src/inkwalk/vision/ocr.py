"""Lines of lettering, through RapidOCR. Its models come in its package and need no PyTorch."""

import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgb
from inkwalk.schema import Box

SEARCH_SIDE = 900  # Pixels across a page at which ordinary lettering is found.
STRIP_SIDE = 1.25  # A strip's lettering is sized by its short side, not by its length.
MAX_ENLARGEMENT = 2.0
FINE_PRINT = 11  # Pixels. Where lines are thinner in the search, many more were missed.
CLOSER = 1.6
BAND, BAND_OVERLAP = 2048, 256  # Pixels. A long strip is searched in bands, to bound memory.
COLUMN_ASPECT = 1.5  # Height over width, from which RapidOCR reads a line downwards.
LINE_PIXELS = 48  # The height at which the recogniser reads.
MAX_LINES = 400  # To a band. A page of prose has a tenth of that.

Quads = Float[Array, "lines 4 2"]

_running = threading.Lock()  # The engine keeps its options between calls.


@dataclass(frozen=True)
class Line:
    text: str
    score: float
    box: Box
    is_column: bool
    thickness: float
    letter_height: float


def read_lines(page: Rgb) -> tuple[Line, ...]:
    """The last pages' are kept, so that a correction does not read them again."""
    return _read_lines(page.tobytes(), page.shape)


@lru_cache(maxsize=2)
def _read_lines(pixels: bytes, shape: tuple[int, ...]) -> tuple[Line, ...]:
    page = np.frombuffer(pixels, np.uint8).reshape(shape)
    side = min(np.sqrt(shape[0] * shape[1]), STRIP_SIDE * min(shape[:2]))
    scale = min(SEARCH_SIDE / side, MAX_ENLARGEMENT)
    quads = _find(page, scale)
    if len(quads) and scale < 1 and scale * np.median(_thicknesses(quads)) < FINE_PRINT:
        quads = _find(page, CLOSER * scale)
    lines = (_recognise(page, quad) for quad in quads)
    return tuple(line for line in lines if line.text)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_side_len": 32,
            "Det.max_candidates": MAX_LINES,
            "Rec.rec_img_shape": [3, LINE_PIXELS, LINE_PIXELS],  # Short lines are not padded.
            "EngineConfig.onnxruntime.intra_op_num_threads": cv2.getNumThreads(),
        }
    )


def _run(picture: Rgb, find: bool) -> Any:
    with _running:
        return _engine()(np.ascontiguousarray(picture[..., ::-1]), use_det=find, use_rec=not find)


def _find(page: Rgb, scale: float) -> Quads:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    small = cv2.resize(page, None, fx=scale, fy=scale, interpolation=method)
    axis = int(small.shape[0] > small.shape[1])
    length = max(small.shape[:2])
    quads = []
    for start in range(0, length, BAND):
        first = max(0, start - BAND_OVERLAP)
        span = slice(first, start + BAND + BAND_OVERLAP)
        found = getattr(_run(small[span] if axis else small[:, span], find=True), "boxes", None)
        for quad in [] if found is None else found + first * np.eye(2)[axis]:
            if start <= quad[:, axis].mean() < start + BAND:
                quads.append(quad / scale)
    return np.reshape(quads, (-1, 4, 2)).astype(np.float32)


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
    read = _run(strip, find=False)
    text, score = (read.txts[0].strip(), float(read.scores[0])) if read.txts else ("", 0.0)
    last = np.array(page.shape[1::-1], np.float32) - 1
    x, y, width, height = cv2.boundingRect(quad.clip(0, last))
    return Line(text, score, (x, y, width, height), is_column, thickness, _letter_height(strip))


def _letter_height(strip: Rgb) -> float:
    """That of the taller marks which cross the middle of the line."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1]
    ink = 1 - light if light.mean() > 0.5 else light
    _, tops, _, heights, _ = cv2.connectedComponentsWithStats(ink)[2][1:].T
    crossing = heights[(tops < len(strip) / 2) & (tops + heights > len(strip) / 2)]
    return float(np.percentile(crossing, 75)) if len(crossing) else len(strip) / 2
