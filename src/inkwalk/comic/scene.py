"""Studies the panel that will become a world."""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.boxed import with_boxed
from inkwalk.comic.frame_line import within_frame
from inkwalk.comic.leftovers import with_leftovers, without_stray_legs
from inkwalk.comic.objects import FIGURES, THINGS, find_objects
from inkwalk.comic.scene_types import Cutout, Scene
from inkwalk.comic.seats import with_seat
from inkwalk.comic.setting import drawn_scenery, scene_kind
from inkwalk.comic.survey import CLOSE, Survey, effort_for, insets_on, survey_panel
from inkwalk.comic.tracing import retrace
from inkwalk.comic.window import crop
from inkwalk.ink.rasters import union
from inkwalk.schema import Appearance, PageReading, SceneKind
from inkwalk.vision.layout import stretch
from inkwalk.vision.layout_head import CLASSES
from inkwalk.vision.models import PictureCache

TRUSTED_WHOLENESS = 0.2  # A fragment in the reading is sought again, with the closer look.
SAME_FIGURE = 0.6  # The share of a cutout that lies within an appearance's outline.
MOST_BORROWED = 2
LEAST_LENT_SCENERY = 0.08  # Share of a panel.


@dataclass(frozen=True)
class _Study:
    """At the size of the survey's window, and before the reader's hints."""

    survey: Survey
    kind: SceneKind
    cutouts: list[Cutout]


_studies: PictureCache[_Study] = PictureCache(capacity=8)


def study_panel(page: Rgb, reading: PageReading, panel_index: int, hero: int | None) -> Scene:
    """What the panel shows and where, as corrected by its hints. `hero` indexes the characters."""
    panel = reading.panels[panel_index]
    survey = survey_panel(page, reading.panels, panel_index, CLOSE)
    drawn = _drawn_in(reading, panel_index, hero)
    cast = repr([(index, reading.characters[index].body, one.outline) for index, one in drawn])
    setting = (np.packbits(survey.free).tobytes(), cast, hero)
    study = _studies.get(survey.window.image, setting, lambda: _study(survey, reading, drawn, hero))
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
    return replace(
        scene,
        kind=hints.kind or scene.kind,
        horizon_y=scene.horizon_y if hints.horizon_y is None else hints.horizon_y - top,
        horizon_is_given=hints.horizon_y is not None,
        ground_y=None if hints.ground_y is None else hints.ground_y - top,
        borrowed=_borrowed(page, reading, panel_index),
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


def _study(
    survey: Survey, reading: PageReading, drawn: list[tuple[int, Appearance]], hero: int | None
) -> _Study:
    outlines = {index: survey.window.mask_of(one.outline) for index, one in drawn}
    trusted = [index for index, one in drawn if index == hero or one.wholeness > TRUSTED_WHOLENESS]
    cutouts, free = [], survey.free
    for index in trusted:
        others = union([outlines[other] for other in trusted if other != index], ~free)
        mask = retrace(survey.window.image, survey.embedding, outlines[index], others)
        cutouts.append(_figure(reading, index, mask if index == hero else mask & free))
        free = free & ~mask
    found = find_objects(survey, (FIGURES, THINGS), free)
    cutouts = with_leftovers(cutouts + [Cutout(one.kind, one.mask) for one in found], survey)
    if hero in trusted:
        sitter, *rest = cutouts
        cutouts = [sitter, *without_stray_legs(with_seat(rest, sitter.mask, survey), sitter)]
    unclaimed = {index: mask for index, mask in outlines.items() if index not in trusted}
    return _Study(survey, scene_kind(survey), [_claimed(one, unclaimed) for one in cutouts])


def _figure(reading: PageReading, index: int, mask: Mask) -> Cutout:
    is_animal = reading.characters[index].body == "quadruped"
    return Cutout("animal" if is_animal else "person", mask, character=index)


def _claimed(cutout: Cutout, unclaimed: dict[int, Mask]) -> Cutout:
    """With the character in whose outline it lies, which is then taken out of `unclaimed`."""
    if cutout.kind in FIGURES and cutout.character is None:
        for index, outline in unclaimed.items():
            if masks.share_in(cutout.mask, outline) > SAME_FIGURE:
                del unclaimed[index]
                return replace(cutout, character=index)
    return cutout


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
            _figure(reading, character, survey.window.mask_of(one.outline))
            for character, one in _drawn_in(reading, index, None)
        ]
        study = _Study(survey, panels[index].hints.kind or scene_kind(survey), cutouts)
        scenery = drawn_scenery(survey.window.image, survey.layout)
        if scenery > LEAST_LENT_SCENERY:
            views.append((scenery, _scene(page, reading, index, study, None)))
    return [view for _, view in sorted(views, key=lambda pair: -pair[0])]


def _scene(page: Rgb, reading: PageReading, index: int, study: _Study, hero: int | None) -> Scene:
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
    )


def _at_size_of(cutouts: list[Cutout], shape: tuple[int, ...]) -> list[Cutout]:
    """Where two would overlap, the earlier keeps the pixels."""
    resized, taken = [], np.zeros(shape, bool)
    for cutout in cutouts:
        mask = masks.resized(cutout.mask, shape) & ~taken
        taken |= mask
        if mask.any():
            resized.append(replace(cutout, mask=mask))
    return resized
