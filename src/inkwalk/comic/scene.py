"""Studies the panel that will become a world."""

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.leftovers import with_leftovers, without_stray_legs
from inkwalk.comic.objects import FIGURES, THINGS, find_objects
from inkwalk.comic.scene_types import Cutout, Scene
from inkwalk.comic.seats import with_seat
from inkwalk.comic.setting import scene_kind
from inkwalk.comic.survey import CLOSE, Survey, insets_on, survey_panel
from inkwalk.comic.tracing import retrace
from inkwalk.comic.window import Window, crop
from inkwalk.ink.rasters import grow, shrink
from inkwalk.schema import Character, PageReading, Panel
from inkwalk.vision.layout import stretch
from inkwalk.vision.layout_head import CLASSES

FRAME_REACH = 14  # How far in from the polygon a frame line may lie, in working pixels.
FRAME_MARGIN = 1.6
FRAME_STRETCHES = 6  # A scanned frame is askew, so each stretch of a side is measured alone.
FRAME_LINE = 2.5  # A line follows a gutter, even where the art is too dark for it to show.
FRAME_CONTRAST = 0.35
FRAME_GREY = 110
GUTTER_GREY = 235
FRAME_SHARE = 0.55  # How much of the paper that the art leaves a frame line must darken.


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
        others = without_stray_legs(with_seat(others, sitter.mask, survey), sitter)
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
    """The polygon with each side moved in past any dark line or blank gutter along it."""
    inside = window.mask_of(panel.polygon)
    polygon = inside.copy()
    core = shrink(np.pad(polygon, 1), 2 * FRAME_REACH)[1:-1, 1:-1]
    rows, columns = np.nonzero(polygon & ~core)
    grey = cv2.cvtColor(window.image, cv2.COLOR_RGB2GRAY)
    # Thickened, because a line drawn by hand wanders.
    dark, blank = grow(grey < FRAME_GREY, 1)[rows, columns], grey[rows, columns] > GUTTER_GREY
    corners = window.from_page(panel.polygon)
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        (dx, dy), length = end - start, max(float(np.linalg.norm(end - start)), 1e-6)
        x, y = columns + 0.5 - start[0], rows + 0.5 - start[1]
        along, depth = (x * dx + y * dy) / length**2, np.abs(x * dy - y * dx) / length
        near = np.flatnonzero((np.abs(along - 0.5) < 0.52) & (depth < FRAME_REACH + 1))
        line, gutter = (
            _frame_depth(along[near], depth[near], sign[near]) for sign in (dark, blank)
        )
        framing = near[depth[near] < np.maximum(line, gutter + FRAME_LINE * (gutter > 0))]
        inside[rows[framing], columns[framing]] = False
    return inside if inside.any() else polygon


def _frame_depth(along: Array, depth: Array, dark: Array) -> Array:
    """For pixels near one side, how deep its frame line reaches there: zero if it has none."""
    shape = (FRAME_STRETCHES, FRAME_REACH + 1)
    stretches = (along * FRAME_STRETCHES).astype(int).clip(0, FRAME_STRETCHES - 1)
    cells = stretches * shape[1] + depth.astype(int)
    counts, inked = (np.bincount(cells, weights, np.prod(shape)) for weights in (None, dark))
    darkness = (inked / np.maximum(counts, 1)).reshape(shape)
    art = np.quantile(darkness[:, FRAME_REACH // 2 :], 0.4, axis=1, keepdims=True)
    lines = (darkness > art + FRAME_SHARE * (1 - art)) & (darkness > art + FRAME_CONTRAST)
    found = np.flatnonzero(lines[:, : FRAME_REACH // 2].any(axis=1))
    if len(found) < FRAME_STRETCHES / 2:
        return np.zeros_like(depth)
    # Only the first line is the frame.
    ends = (lines & ~np.pad(lines[:, 1:], ((0, 0), (0, 1))))[found].argmax(axis=1)
    # A stretch that ends much deeper than the others has taken some of the art for its frame.
    ends = np.minimum(ends, np.median(ends) + 3)
    return np.asarray(np.interp(along * FRAME_STRETCHES, found + 0.5, ends) + FRAME_MARGIN)
