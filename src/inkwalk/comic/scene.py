"""Studies the panel that will become a world."""

import cv2
import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.leftovers import with_leftovers
from inkwalk.comic.objects import FIGURES, THINGS, find_objects
from inkwalk.comic.scene_types import Cutout, Scene
from inkwalk.comic.seats import with_seat
from inkwalk.comic.setting import scene_kind
from inkwalk.comic.survey import CLOSE, Survey, insets_on, survey_panel
from inkwalk.comic.tracing import retrace
from inkwalk.comic.window import Window, crop
from inkwalk.schema import Character, PageReading, Panel
from inkwalk.vision.layout import stretch
from inkwalk.vision.layout_head import CLASSES

FRAME_REACH = 14  # How far in from the polygon a frame line may lie, in working pixels.
FRAME_MARGIN = 4
BARE_MARGIN = 2
FRAME_GREY = 110
FRAME_SHARE = 0.3  # A scanned frame is askew, so it darkens only part of any straight line.


def study_panel(page: Rgb, reading: PageReading, panel_index: int, hero: int | None) -> Scene:
    """What the panel shows and where. `hero` indexes the reading's characters."""
    panel = reading.panels[panel_index]
    survey = survey_panel(page, reading.panels, panel_index, CLOSE)
    image, layout = crop(page, panel.box).copy(), survey.layout
    heroes = [] if hero is None else _hero_cutouts(survey, reading.characters[hero], panel_index)
    free = np.all([survey.free, *(~cutout.mask for cutout in heroes)], axis=0)
    found = [
        Cutout(one.kind, one.mask, one.label)
        for one in find_objects(survey, (FIGURES, THINGS), free)
    ]
    cutouts = with_leftovers(heroes + found, survey)
    heroes, others = cutouts[: len(heroes)], cutouts[len(heroes) :]
    for sitter in heroes:
        others = with_seat(others, sitter.mask, survey)
    others += [Cutout("balloon", mask) for mask in survey.balloons]
    taken = np.zeros(image.shape[:2], bool)
    heroes, others = _at_size_of(heroes, taken), _at_size_of(others, taken)
    insets = insets_on(survey.window, reading.panels, panel_index)
    return Scene(
        image=image,
        inside=masks.resized(_within_frame(survey.window, panel) & ~insets, image.shape),
        kind=scene_kind(survey),
        classes={name: stretch(layout.chance_of(name), image.shape) for name in CLASSES},
        nearness=stretch(layout.nearness, image.shape),
        horizon_y=layout.horizon * image.shape[0],
        cutouts=others,
        hero=heroes[0] if heroes else None,
    )


def _hero_cutouts(survey: Survey, hero: Character, panel_index: int) -> list[Cutout]:
    """One cutout, or none if the hero is not in this panel."""
    outlines = [
        survey.window.mask_of(one.outline) for one in hero.appearances if one.panel == panel_index
    ]
    traced = [
        retrace(survey.window.image, survey.embedding, rough, ~survey.free)
        for rough in outlines[:1]
    ]
    return [Cutout("animal" if hero.body == "quadruped" else "person", mask) for mask in traced]


def _at_size_of(cutouts: list[Cutout], taken: Mask) -> list[Cutout]:
    """Resize the cutouts to `taken`, marking it so that none overlaps another."""
    resized = []
    for cutout in cutouts:
        mask = masks.resized(cutout.mask, taken.shape) & ~taken
        taken |= mask
        if mask.any():
            resized.append(Cutout(cutout.kind, mask, cutout.label))
    return resized


def _within_frame(window: Window, panel: Panel) -> Mask:
    """The polygon with each side moved in past the last dark line that runs along it."""
    polygon = window.mask_of(panel.polygon)
    inside = polygon.copy()
    dark = cv2.cvtColor(window.image, cv2.COLOR_RGB2GRAY) < FRAME_GREY
    corners = window.from_page(panel.polygon).round().astype(np.int32)
    for start, end in zip(corners.tolist(), np.roll(corners, -1, axis=0).tolist(), strict=True):
        off_side = np.full(polygon.shape, 255, np.uint8)
        cv2.line(off_side, start, end, (0,), 2)
        depth = cv2.distanceTransform(off_side, cv2.DIST_L2, 3).astype(int)
        near = polygon & (depth <= FRAME_REACH)
        counts = np.bincount(depth[near], minlength=FRAME_REACH + 1)
        darkness = np.bincount(depth[near], dark[near], FRAME_REACH + 1) / np.maximum(counts, 1)
        lines = np.flatnonzero(darkness > darkness[-1] + FRAME_SHARE * (1 - darkness[-1]))
        inside &= depth >= (lines.max() + FRAME_MARGIN if len(lines) else BARE_MARGIN)
    return inside if inside.any() else polygon
