"""Training examples: a synthetic page's cells beside the truth about them."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from inkwalk.arrays import Array, Rgb
from inkwalk.ink.rasters import shrink
from inkwalk.vision.borders import CELL, RIM_CELLS, describe_cells
from training.panels.art import draw_picture
from training.panels.layouts import mixed_style
from training.panels.pages import PrintedPage, print_page

PICTURES = 400
SIZE = (384, 544)
PRINTED_UNITS = (600, 760)  # Pages are printed larger than they are seen, for thin lines.


def examples(count: int) -> Iterator[Array]:
    """Each has the cells' description, then the two truths, along its last axis."""
    rng = np.random.default_rng(0)
    pictures = [draw_picture(rng) for _ in range(PICTURES)]
    in_grey = [picture for picture in pictures if np.ptp(picture[::16, ::16], axis=2).max() < 8]
    for seed in range(count):
        style = replace(mixed_style(rng), aspect=SIZE[1] / SIZE[0])
        # Panels are often alike in colour, and sometimes show parts of one picture.
        source = [in_grey, pictures][int(rng.random() < 0.6)]
        chosen = [source[index] for index in rng.integers(len(source), size=rng.choice([1, 3, 12]))]
        page = print_page(style, chosen, seed, int(rng.uniform(*PRINTED_UNITS)))
        pixels = _retouched(cv2.resize(page.pixels, SIZE, interpolation=cv2.INTER_AREA), rng)
        yield np.dstack([describe_cells(pixels), _truth(page)])


def _retouched(pixels: Rgb, rng: Generator) -> Rgb:
    saturation = rng.choice([0, 0.3, 0.6, 1, 1])
    mixing = saturation * np.eye(3) + (1 - saturation) / 3
    curve = 255 * np.linspace(0, 1, 256) ** rng.uniform(0.6, 1.2) * rng.uniform(0.92, 1.03)
    return cv2.LUT(cv2.transform(pixels, mixing), curve.clip(0, 255).astype(np.uint8))


def _truth(page: PrintedPage) -> Array:
    scale = SIZE[0] / page.pixels.shape[1]
    owners = np.zeros(SIZE[::-1], np.uint8)
    for index in page.printing_order:
        corners = ((page.panels[index] + 0.5) * scale - 0.5) * 16
        cv2.fillPoly(owners, [corners.astype(np.int32)], (index + 1,), shift=4)
    seams = cv2.morphologyEx(owners, cv2.MORPH_GRADIENT, np.ones((3, 3))) > 0
    cores = shrink(~seams, RIM_CELLS * CELL - 1) & (owners > 0)
    truth = np.dstack([cores, owners > 0]).astype(np.uint8) * 255
    return cv2.resize(truth, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
