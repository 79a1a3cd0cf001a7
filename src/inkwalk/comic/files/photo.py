"""A photograph of a printed page: straightening the sheet and evening out its light."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgb
from inkwalk.comic.files.sheet_finder import Corners, find_sheet
from inkwalk.schema import Point

FOCAL_LENGTH = 0.7  # Of the picture's diagonal: a phone's main camera.
MAX_SIDE = 2600  # Pixels. A phone's lens resolves no more of a page.
TRIM = 0.005  # Of each side, so that a curled edge leaves no sliver of the table.
LIGHT_CELLS = 40  # Across the sheet, in each of which the palest colour is taken.
PAPER_SLACKS = (0.25, 0.15, 0.1, 0.07, 0.05)  # Log brightness by which paper may miss each fit.
RIM_WEIGHT = 4.0  # The margin is known to be paper.
PAPER_WHITE = 248
MAX_GAIN = 4.0

_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


def flatten_photo(picture: Rgb) -> tuple[Rgb, list[Point] | None]:
    """The page and its corners in the photograph. Anything else comes back as it is."""
    sheet = find_sheet(picture)
    if sheet is None:
        return picture, None
    page = _straightened(picture, sheet.corners)
    corners = [(x, y) for x, y in sheet.corners.astype(float).round(1).tolist()]
    return (_evenly_lit(page) if sheet.has_margin else _brightened(page)), corners


def _straightened(picture: Rgb, corners: Corners) -> Rgb:
    photo_from_sheet = cv2.getPerspectiveTransform(_UNIT_SQUARE, corners - 0.5)
    height, width = picture.shape[:2]
    focal = FOCAL_LENGTH * np.hypot(height, width)
    camera = np.array([(focal, 0, width / 2), (0, focal, height / 2), (0, 0, 1)])
    sides = np.linalg.norm(np.linalg.solve(camera, photo_from_sheet)[:, :2], axis=0)
    size = (sides * np.sqrt(cv2.contourArea(corners) / sides.prod())).round().astype(int)
    across, down = (1 - 2 * TRIM) / size
    sheet_from_page = np.array([(across, 0, TRIM), (0, down, TRIM), (0, 0, 1)])
    page = cv2.warpPerspective(
        picture,
        photo_from_sheet @ sheet_from_page,
        size.tolist(),
        flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    scale = min(1.0, MAX_SIDE / size.max())
    return cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def _brightened(page: Rgb) -> Rgb:
    """Without a margin, light cannot be told from paint, so all of the page is treated alike."""
    palest = max(float(np.percentile(page[::8, ::8].max(axis=2), 99.5)), 1.0)
    return cv2.convertScaleAbs(page, alpha=min(PAPER_WHITE / palest, MAX_GAIN))


def _evenly_lit(page: Rgb) -> Rgb:
    """Divides by a smooth surface that rests on the bare paper."""
    fine = cv2.resize(page, (8 * LIGHT_CELLS,) * 2, interpolation=cv2.INTER_AREA)
    palest = np.log(1.0 + fine.reshape(LIGHT_CELLS, 8, LIGHT_CELLS, 8, 3).max(axis=(1, 3)))
    terms = _cubic_terms()
    weights = np.pad(np.ones((LIGHT_CELLS - 2,) * 2), 1, constant_values=RIM_WEIGHT)
    is_paper = weights > 1
    for step, slack in enumerate(PAPER_SLACKS):
        used = terms if step else terms[..., :3]  # The margin alone cannot shape the middle.
        scaled = weights[is_paper, None]
        light = used @ np.linalg.lstsq(scaled * used[is_paper], scaled * palest[is_paper])[0]
        is_paper = (palest - light).min(axis=2) > -slack
    gain = np.minimum(PAPER_WHITE / np.exp(light), MAX_GAIN).astype(np.float32)
    return cv2.multiply(page, cv2.resize(gain, page.shape[1::-1]), dtype=cv2.CV_8U)


def _cubic_terms() -> Float[Array, "cells cells 10"]:
    y, x = np.meshgrid(*[np.linspace(-1, 1, LIGHT_CELLS)] * 2, indexing="ij")
    return np.dstack([x**i * y ** (order - i) for order in range(4) for i in range(order + 1)])
