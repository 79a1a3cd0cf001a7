"""Studies the panel that will become a world."""

from dataclasses import replace

import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.comic import masks
from inkwalk.comic.scene.boxed import with_boxed
from inkwalk.comic.scene.frame_line import within_frame
from inkwalk.comic.scene.study import Study, as_figure, study_closely
from inkwalk.comic.scene_types import Cutout, Scene
from inkwalk.comic.setting import drawn_scenery, scene_kind
from inkwalk.comic.survey import CLOSE, effort_for, insets_on, survey_panel
from inkwalk.comic.window import crop
from inkwalk.schema import Appearance, PageReading
from inkwalk.vision.classes import CLASSES
from inkwalk.vision.layout import stretch
from inkwalk.vision.memory import PictureCache

MOST_BORROWED = 2
LEAST_LENT_SCENERY = 0.08  # Share of a panel.


_studies: PictureCache[Study] = PictureCache(capacity=8)


def study_panel(page: Rgb, reading: PageReading, panel_index: int, hero: int | None) -> Scene:
    """What the panel shows and where, as corrected by its hints. `hero` indexes the characters."""
    panel = reading.panels[panel_index]
    survey = survey_panel(page, reading.panels, panel_index, CLOSE)
    drawn = _drawn_in(reading, panel_index, hero)
    cast = repr([(index, reading.characters[index].body, one.outline) for index, one in drawn])
    setting = (np.packbits(survey.free).tobytes(), cast, hero)
    study = _studies.get(
        survey.window.image, setting, lambda: study_closely(survey, reading, drawn, hero)
    )
    cutouts = [
        Cutout("thing", one.mask)
        if one.character is None and survey.window.is_boxed(one.mask, panel.hints.not_characters)
        else one
        for one in study.cutouts
    ]
    study = replace(study, cutouts=cutouts)
    for box in panel.hints.things:
        study = replace(study, cutouts=with_boxed(study.cutouts, box, survey))
    scene, hints, top = _scene(page, reading, panel_index, study, hero), panel.hints, panel.box[1]
    borrowed = _borrowed(page, reading, panel_index)
    is_anywhere = panel.setting == "blank" and scene.kind != "close_up"
    return replace(
        scene,
        kind=hints.kind or (borrowed[0].kind if borrowed and is_anywhere else scene.kind),
        horizon_y=scene.horizon_y if hints.horizon_y is None else hints.horizon_y - top,
        horizon_is_given=hints.horizon_y is not None,
        ground_y=None if hints.ground_y is None else hints.ground_y - top,
        borrowed=borrowed,
    )


def _drawn_in(reading: PageReading, panel: int, hero: int | None) -> list[tuple[int, Appearance]]:
    """The panel's characters with their appearances: the hero, then the most whole."""
    drawn = {
        index: one
        for index, character in enumerate(reading.characters)
        for one in reversed(character.appearances)
        if one.panel == panel
    }
    return sorted(drawn.items(), key=lambda item: (item[0] != hero, -item[1].wholeness))


def _borrowed(page: Rgb, reading: PageReading, panel_index: int) -> list[Scene]:
    """The panels that show most of the same place, from the looks that read the page."""
    panels, scene = reading.panels, reading.panels[panel_index].scene
    lenders = [
        index
        for index in np.argsort([-panel.appeal for panel in panels]).tolist()
        if index != panel_index and scene is not None and panels[index].scene == scene
    ]
    views = []
    for index in lenders[:MOST_BORROWED]:
        survey = survey_panel(page, panels, index, effort_for(len(panels)))
        cutouts = [
            as_figure(reading, character, survey.window.mask_of(one.outline))
            for character, one in _drawn_in(reading, index, None)
        ]
        study = Study(survey, panels[index].hints.kind or scene_kind(survey), cutouts)
        scenery = drawn_scenery(survey.window.image, survey.layout)
        if scenery > LEAST_LENT_SCENERY:
            views.append((scenery, _scene(page, reading, index, study, None)))
    return [view for _, view in sorted(views, key=lambda pair: -pair[0])]


def _scene(page: Rgb, reading: PageReading, index: int, study: Study, hero: int | None) -> Scene:
    panel, survey = reading.panels[index], study.survey
    image, layout = crop(page, panel.box).copy(), survey.layout
    balloons = [Cutout("balloon", mask) for mask in survey.balloons]
    cutouts = [
        one
        if one.character is None
        else replace(one, label=reading.characters[one.character].label)
        for one in _at_size_of(study.cutouts + balloons, image.shape[:2])
    ]
    star = next((one for one in cutouts if hero is not None and one.character == hero), None)
    insets = insets_on(survey.window, reading.panels, index)
    return Scene(
        image=image,
        inside=masks.resized(within_frame(survey.window, panel) & ~insets, image.shape),
        kind=study.kind,
        classes={name: stretch(layout.chance_of(name), image.shape) for name in CLASSES},
        nearness=stretch(layout.nearness, image.shape),
        horizon_y=layout.horizon * image.shape[0],
        cutouts=[one for one in cutouts if one is not star],
        hero=star,
        water=None if study.water is None else masks.resized(study.water, image.shape),
        water_label=study.water_label,
        setting=panel.setting,
        landmarks=tuple(_at_size_of(list(reversed(study.landmarks)), image.shape[:2])),
    )


def _at_size_of(cutouts: list[Cutout], shape: tuple[int, ...]) -> list[Cutout]:
    """Where two would overlap, the earlier keeps the pixels."""
    resized, taken = [], np.zeros(shape, bool)
    for cutout in cutouts:
        mask = masks.resized(cutout.mask, shape) & ~taken
        taken |= mask
        if mask.any():
            shadow = None if cutout.shadow is None else masks.resized(cutout.shadow, shape)
            resized.append(replace(cutout, mask=mask, shadow=shadow))
    return resized
