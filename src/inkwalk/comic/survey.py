"""Looking at one panel with all the models."""

from dataclasses import dataclass

import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.balloons import find_balloons
from inkwalk.comic.window import Window, panel_window
from inkwalk.ink.rasters import union
from inkwalk.schema import Panel
from inkwalk.vision import sam
from inkwalk.vision.detr import Detection, detect
from inkwalk.vision.layout import Layout, read_layout
from inkwalk.vision.memory import PictureCache

LARGEST_INSET = 0.5  # Of the area of the panel under it.


@dataclass(frozen=True)
class Effort:
    layout_scales: tuple[int, ...]
    sam_side: int
    with_detr: bool


CLOSE = Effort((22, 32), 640, with_detr=True)
USUAL = Effort((22,), 448, with_detr=True)
QUICK = Effort((22,), 320, with_detr=False)


def effort_for(panel_count: int) -> Effort:
    """Less for each panel as panels grow many, so that a long page takes little longer."""
    return CLOSE if panel_count <= 2 else USUAL if panel_count <= 8 else QUICK


@dataclass(frozen=True)
class Survey:
    """Masks have the size of the window's image."""

    window: Window
    layout: Layout
    embedding: sam.Embedding
    detections: list[Detection]
    balloons: list[Mask]
    free: Mask
    """Within the panel's polygon and under no balloon or inset."""


_surveys: PictureCache[Survey] = PictureCache(capacity=16)


def survey_panel(page: Rgb, panels: list[Panel], index: int, effort: Effort) -> Survey:
    """The last few are kept, so nothing in a survey may be changed."""
    window = panel_window(page, panels[index])
    within = window.mask_of(panels[index].polygon) & ~insets_on(window, panels, index)
    setting = (window.box, np.packbits(within).tobytes(), effort)
    return _surveys.get(window.image, setting, lambda: _survey(window, within, effort))


def _survey(window: Window, within: Mask, effort: Effort) -> Survey:
    layout = read_layout(window.image, effort.layout_scales)
    embedding = sam.embed(window.image, effort.sam_side)
    balloons = [
        mask & within
        for mask in find_balloons(window.image, layout, embedding)
        if masks.share_in(mask, within) > 0.1
    ]
    detections = detect(window.image) if effort.with_detr else []
    free = ~union(balloons, ~within)
    return Survey(window, layout, embedding, detections, balloons, free)


def insets_on(window: Window, panels: list[Panel], index: int) -> Mask:
    """Where much smaller panels lie on top of this one."""
    covered = np.zeros(window.image.shape[:2], bool)
    for other in panels:
        if np.prod(other.box[2:]) < LARGEST_INSET * np.prod(panels[index].box[2:]):
            covered |= window.mask_of(other.polygon)
    return covered
