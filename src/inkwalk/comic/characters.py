"""Who is on the page."""

import cv2
import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.comic import cast, masks
from inkwalk.comic.objects import FIGURES, Found, figure_kind, find_objects
from inkwalk.comic.setting import setting_appeal
from inkwalk.comic.sightings import Sighting, sight
from inkwalk.comic.survey import CLOSE, QUICK, USUAL, Effort, Survey, survey_panel
from inkwalk.errors import InkwalkError
from inkwalk.schema import Balloon, Character, PageReading, Panel, Point
from inkwalk.vision import sam
from inkwalk.vision.layout import stretch

CLICKED_SHARES = (
    0.001,
    0.7,
)  # Of the panel. Outside these a click has hit a speck or the backdrop.
LEAST_CLICKED_CHANCE = 0.25


def find_cast(page: Rgb, panels: list[Panel]) -> tuple[list[Balloon], list[Character], int | None]:
    """The balloons, the characters (most important first) and the hero's index.

    Also sets each panel's `appeal`.
    """
    balloons, settings = [], []
    figures: list[list[Sighting]] = []
    for index in range(len(panels)):
        survey = survey_panel(page, panels, index, _effort_for(len(panels)))
        places = map(survey.window.place_on_page, survey.balloons)
        balloons += [Balloon(panel=index, box=box, outline=outline) for box, outline in places]
        found = find_objects(survey, (FIGURES,), survey.free)
        figures.append([sight(one, survey, index) for one in found])
        settings.append(setting_appeal(survey))
    groups = cast.group_sightings([one for in_panel in figures for one in in_panel])
    groups.sort(key=lambda group: -cast.star_quality(group, len(panels)))
    areas = [panel.box[2] * panel.box[3] for panel in panels]
    for index, panel in enumerate(panels):
        hero = [one for group in groups[:1] for one in group if one.appearance.panel == index]
        panel.appeal = cast.panel_appeal(
            settings[index], areas[index] / max(areas), figures[index], hero
        )
    return balloons, [cast.as_character(group) for group in groups], 0 if groups else None


def _effort_for(panel_count: int) -> Effort:
    """Less for each panel as panels grow many, so that a long page takes little longer."""
    return CLOSE if panel_count <= 2 else USUAL if panel_count <= 8 else QUICK


def character_at(page: Rgb, reading: PageReading, xy: Point) -> int:
    """The index of the character under a click. One that was missed is added to the reading."""
    hits = [
        (appearance.box[2] * appearance.box[3], index)
        for index, character in enumerate(reading.characters)
        for appearance in character.appearances
        if _contains(appearance.outline, xy)
    ]
    if hits:
        return min(hits)[1]
    index = panel_at(reading, xy)
    if index is not None:
        survey = survey_panel(page, reading.panels, index, CLOSE)
        if found := clicked_figure(survey, xy):
            return _adopt(reading, found, survey, index)
    raise InkwalkError(
        f"No character is drawn at {xy[0]:.0f},{xy[1]:.0f}. Choose a point on a character's body."
    )


def panel_at(reading: PageReading, xy: Point) -> int | None:
    # An inset follows the panel it lies on, so the last panel under the click is the one on top.
    under = [index for index, panel in enumerate(reading.panels) if _contains(panel.polygon, xy)]
    return max(under, default=None)


def _contains(polygon: list[Point], xy: Point) -> bool:
    return (
        cv2.pointPolygonTest(np.array(polygon, np.float32), (float(xy[0]), float(xy[1])), False)
        >= 0
    )


def clicked_figure(survey: Survey, xy: Point) -> Found | None:
    """The largest object at the click. Things count: a talking teapot may be a hero."""
    x, y = survey.window.from_page(xy)
    proposal = sam.segment(survey.embedding, [sam.Prompt(inside=[(x, y)])])[0]
    chance = stretch(survey.layout.chance_of(*FIGURES, "thing"), survey.free.shape)
    readings = [
        masks.solid(proposal.logits(index), survey.window.image)
        for index in range(len(proposal.quality))
    ]
    objects = [
        mask & survey.free
        for mask in readings
        if CLICKED_SHARES[0] < (mask & survey.free).mean() < CLICKED_SHARES[1]
        and chance[mask].mean() > LEAST_CLICKED_CHANCE
    ]
    if not objects:
        return None
    best = max(objects, key=lambda mask: (chance[mask] - LEAST_CLICKED_CHANCE).sum())
    return Found(figure_kind(best, survey.layout), best, merit=1, quality=1)


def _adopt(reading: PageReading, found: Found, survey: Survey, panel_index: int) -> int:
    """Add the figure as a character, unless the click only just missed a known one."""
    for index, character in enumerate(reading.characters):
        for appearance in character.appearances:
            if masks.overlap(survey.window.mask_of(appearance.outline), found.mask) > 0.6:
                return index
    reading.characters = [
        *reading.characters,
        cast.as_character([sight(found, survey, panel_index)]),
    ]
    return len(reading.characters) - 1
