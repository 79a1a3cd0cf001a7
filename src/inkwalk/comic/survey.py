"""Looking at one panel with all the models."""

from dataclasses import dataclass

import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.balloons import find_balloons
from inkwalk.comic.window import Window, panel_window
from inkwalk.schema import Panel
from inkwalk.vision import sam
from inkwalk.vision.detr import Detection, detect
from inkwalk.vision.layout import Layout, read_layout

LARGEST_INSET = 0.5  # Of the area of the panel under it.


@dataclass(frozen=True)
class Effort:
    layout_scales: tuple[int, ...]
    sam_side: int
    with_detr: bool


CLOSE = Effort((22, 32), 640, with_detr=True)
USUAL = Effort((22,), 448, with_detr=True)
QUICK = Effort((22,), 320, with_detr=False)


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


def survey_panel(page: Rgb, panels: list[Panel], index: int, effort: Effort) -> Survey:
    window = panel_window(page, panels[index])
    layout = read_layout(window.image, effort.layout_scales)
    embedding = sam.embed(window.image, effort.sam_side)
    within = window.mask_of(panels[index].polygon) & ~insets_on(window, panels, index)
    balloons = [
        mask & within
        for mask in find_balloons(window.image, layout, embedding)
        if masks.share_in(mask, within) > 0.1
    ]
    detections = detect(window.image) if effort.with_detr else []
    return Survey(
        window,
        layout,
        embedding,
        detections,
        balloons,
        np.all([within, *(~mask for mask in balloons)], axis=0),
    )


def insets_on(window: Window, panels: list[Panel], index: int) -> Mask:
    """Where much smaller panels lie on top of this one."""
    covered = np.zeros(window.image.shape[:2], bool)
    for other in panels:
        if np.prod(other.box[2:]) < LARGEST_INSET * np.prod(panels[index].box[2:]):
            covered |= window.mask_of(other.polygon)
    return covered
