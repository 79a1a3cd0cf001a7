"""Who is on the page."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.comic import masks, naming
from inkwalk.comic.characters import cast
from inkwalk.comic.characters.places import Backdrop, backdrop_of, number_scenes
from inkwalk.comic.characters.sightings import Likeness, Sighting, likeness_of, sight
from inkwalk.comic.figures import clicked_figure, find_figures
from inkwalk.comic.objects import Found
from inkwalk.comic.roster import contains, drop_absent, figure_at
from inkwalk.comic.setting import setting_appeal
from inkwalk.comic.survey import CLOSE, Survey, effort_for, survey_panel
from inkwalk.comic.window import panel_window
from inkwalk.errors import InkwalkError
from inkwalk.schema import Balloon, Character, PageReading, Panel, Point
from inkwalk.vision.layout import read_layout
from inkwalk.vision.threads import side_by_side

MOST_CLOSER_LOOKS = 4  # For a page. Each costs as much as the look at a whole panel.
RECURRING = 3  # What is taken for a figure in this many panels is one, even if it is a teapot.


def find_cast(page: Rgb, panels: list[Panel]) -> tuple[list[Balloon], list[Character], int | None]:
    """The balloons, the characters (most important first) and the hero's index.

    Also sets each panel's `appeal`, `scene` and `setting`.
    """
    seen = side_by_side(partial(_see, page, panels), range(len(panels)))
    groups = cast.group_sightings([figure for one in seen for figure in one.figures])
    groups.sort(key=lambda group: -cast.star_quality(group, len(panels)))
    characters = _named_cast(page, panels, groups)
    hero = 0 if characters else None
    _rate(panels, dict(enumerate(seen)), characters, hero)
    number_scenes(panels, [one.backdrop for one in seen], characters)
    return [balloon for one in seen for balloon in one.balloons], characters, hero


def _named_cast(page: Rgb, panels: list[Panel], groups: list[list[Sighting]]) -> list[Character]:
    """A character for each group, but for those that prove to be boots or a telephone."""
    scores = [cast.noun_scores(group) for group in groups]
    doubtful = [index for index, one in enumerate(scores) if not naming.is_plainly_seen(one)]
    doubtful = doubtful[:MOST_CLOSER_LOOKS]

    def look_closer(index: int) -> Array:
        view = max((one.appearance for one in groups[index]), key=lambda one: one.wholeness)
        return naming.look_closer(page, panels[view.panel], view)

    for index, closer in zip(doubtful, side_by_side(look_closer, doubtful), strict=True):
        scores[index] = (scores[index] + closer) / 2
    return [
        cast.as_character(group, one)
        for rank, (group, one) in enumerate(zip(groups, scores, strict=True))
        if rank == 0 or len(group) >= RECURRING or naming.figure_chance(one) > naming.LIFELESS
    ]


def find_cast_again(page: Rgb, reading: PageReading, changed: Collection[int]) -> None:
    """Finds the balloons and figures of the `changed` panels anew, and keeps all the rest.

    Characters keep their order, though one who is left with no appearance goes.
    """
    panels, characters = reading.panels, list(reading.characters)
    seen = {index: _see(page, panels, index) for index in sorted(changed)}
    known, backdrops = _recall(page, reading)
    for character in characters:
        character.appearances = [one for one in character.appearances if one.panel not in seen]
    for view in seen.values():
        alive = [
            one
            for one in view.figures
            if naming.figure_chance(cast.noun_scores([one])) > naming.LIFELESS
        ]
        _enrol(alive, characters, known)
    balloons = [one for one in reading.balloons if one.panel not in seen]
    balloons += [balloon for one in seen.values() for balloon in one.balloons]
    reading.balloons = sorted(balloons, key=lambda one: one.panel)
    reading.characters = characters
    drop_absent(reading)
    _rate(panels, seen, reading.characters, reading.hero)
    number_scenes(panels, backdrops, reading.characters)


@dataclass(frozen=True)
class _Seen:
    balloons: list[Balloon]
    figures: list[Sighting]
    setting: float
    backdrop: Backdrop


def _see(page: Rgb, panels: list[Panel], index: int) -> _Seen:
    survey = survey_panel(page, panels, index, effort_for(len(panels)))
    places = map(survey.window.place_on_page, survey.balloons)
    figures = [
        one
        for one in find_figures(survey)
        if not survey.window.is_boxed(one.mask, panels[index].hints.not_characters)
    ]
    return _Seen(
        [Balloon(panel=index, box=box, outline=outline) for box, outline in places],
        [sight(one, survey, index) for one in figures],
        setting_appeal(survey),
        backdrop_of(survey.window.image, survey.layout),
    )


def _recall(page: Rgb, reading: PageReading) -> tuple[list[list[Likeness]], list[Backdrop]]:
    """What each character and each panel's backdrop looks like. It takes only the layout head."""
    known: list[list[Likeness]] = [[] for _ in reading.characters]
    backdrops = []
    for index, panel in enumerate(reading.panels):
        window = panel_window(page, panel)
        layout = read_layout(window.image, effort_for(len(reading.panels)).layout_scales)
        backdrops.append(backdrop_of(window.image, layout))
        for views, character in zip(known, reading.characters, strict=True):
            outlines = [one.outline for one in character.appearances if one.panel == index]
            drawn = filter(np.any, map(window.mask_of, outlines))
            views += [likeness_of(mask, window.image, layout) for mask in drawn]
    return known, backdrops


def _rate(
    panels: list[Panel], seen: dict[int, _Seen], characters: list[Character], hero: int | None
) -> None:
    areas = [panel.box[2] * panel.box[3] for panel in panels]
    starring = [] if hero is None else characters[hero].appearances
    for index, view in seen.items():
        panels[index].appeal = cast.panel_appeal(
            view.setting,
            areas[index] / max(areas),
            [one.appearance for one in view.figures],
            [one for one in starring if one.panel == index],
        )


def character_at(page: Rgb, reading: PageReading, xy: Point) -> int:
    """The index of the character under a click. A figure that was missed is added to the reading.

    It joins the character that it looks like, or goes last. The hero stays, if there is one.
    """
    if hit := figure_at(reading, xy):
        return hit[0]
    index = panel_at(reading, xy)
    if index is not None:
        survey = survey_panel(page, reading.panels, index, CLOSE)
        if found := clicked_figure(survey, xy):
            return _adopt(page, reading, found, survey, index)
    raise InkwalkError(
        f"No character is drawn at {xy[0]:.0f},{xy[1]:.0f}. Choose a point on a character's body."
    )


def panel_at(reading: PageReading, xy: Point) -> int | None:
    # An inset follows the panel it lies on, so the last panel under the click is the one on top.
    under = [index for index, panel in enumerate(reading.panels) if contains(panel.polygon, xy)]
    return max(under, default=None)


def _adopt(page: Rgb, reading: PageReading, found: Found, survey: Survey, panel_index: int) -> int:
    """Add the figure to the cast, unless the click only just missed a known one."""
    known, _ = _recall(page, reading)
    for index, character in enumerate(reading.characters):
        for appearance in (one for one in character.appearances if one.panel == panel_index):
            if masks.overlap(survey.window.mask_of(appearance.outline), found.mask) > 0.6:
                return index
            known[index] = []  # Nobody appears twice in a panel.
    panel = reading.panels[panel_index]
    refused = panel.hints.not_characters
    kept = [box for box in refused if not survey.window.is_boxed(found.mask, [box])]
    panel.hints = panel.hints.model_copy(update={"not_characters": kept})
    characters = list(reading.characters)
    [index] = _enrol([sight(found, survey, panel_index)], characters, known)
    reading.characters, reading.hero = characters, reading.hero or 0
    return index


def _enrol(
    figures: list[Sighting], characters: list[Character], known: list[list[Likeness]]
) -> list[int]:
    """Gives each figure of one panel to a character, old or new, and returns their indexes."""
    owners = []
    matches = cast.recognise([figure.likeness for figure in figures], known)
    for figure, owner in zip(figures, matches, strict=True):
        owners.append(len(characters) if owner is None else owner)
        if owner is None:
            characters.append(cast.as_character([figure], cast.noun_scores([figure])))
            known.append([figure.likeness])
        else:
            appearances = [*characters[owner].appearances, figure.appearance]
            characters[owner].appearances = sorted(appearances, key=lambda one: one.panel)
    return owners
