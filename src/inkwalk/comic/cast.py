"""From figures to characters, the hero, and the best panel to step into."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import distance

from inkwalk.comic.masks import BLANK_GREY
from inkwalk.comic.sightings import Sighting
from inkwalk.comic.survey import Survey
from inkwalk.schema import Character
from inkwalk.vision.layout import stretch

COLOUR_WEIGHT = 0.5
SAME_CHARACTER = 0.4  # The mean unlikeness below which two groups of figures are one character.
NEVER = 1e6
LONE_ANIMAL_BONUS = 1.8  # A single picture with an animal in front is usually about the animal.


def group_sightings(sightings: list[Sighting]) -> list[list[Sighting]]:
    """One group for each character. Nobody appears twice in a panel."""
    if len(sightings) < 2:
        return [[one] for one in sightings]
    looks = distance.pdist([one.looks for one in sightings], "cosine")
    colours = distance.pdist([one.colours for one in sightings], "cosine")
    together = distance.pdist([[one.appearance.panel] for one in sightings]) == 0
    unlikeness = (1 - COLOUR_WEIGHT) * looks + COLOUR_WEIGHT * colours + NEVER * together
    numbers = hierarchy.fcluster(
        hierarchy.linkage(unlikeness, "average"), SAME_CHARACTER, "distance"
    )
    return [
        [sightings[index] for index in np.flatnonzero(numbers == number)]
        for number in np.unique(numbers)
    ]


def as_character(group: list[Sighting]) -> Character:
    return Character(
        body="quadruped" if _is_animal(group) else "biped",
        appearances=[one.appearance for one in group],
    )


def _is_animal(group: list[Sighting]) -> bool:
    return sum(one.prominence * (1 if one.is_animal else -1) for one in group) > 0


def star_quality(group: list[Sighting], panel_count: int) -> float:
    """Highest for the hero, who recurs, is prominent, and is shown whole at least once."""
    presence = sum(one.prominence**0.6 for one in group)
    best_view = max(one.appearance.wholeness for one in group)
    bonus = LONE_ANIMAL_BONUS if panel_count == 1 and _is_animal(group) else 1
    return float(presence * (0.25 + best_view) * bonus)


def setting_appeal(survey: Survey) -> float:
    """From 0 to 1: ground to stand on, a drawn setting, little lettering, a usable shape."""
    layout = survey.layout
    ground = min(1, layout.chance_of("ground").mean() / 0.2)
    scenery = min(1, _drawn_scenery(survey) / 0.3)
    width, height = survey.window.box[2:]
    shape = min(1, 2 * min(width, height) / max(width, height)) ** 1.5
    open_view = 1 - layout.chance_of("balloon").mean()
    wide_shot = 1 - 0.75 * layout.kinds["close_up"]
    return float((0.25 + 0.75 * ground) * (0.35 + 0.65 * scenery) * shape * open_view * wide_shot)


def _drawn_scenery(survey: Survey) -> float:
    """The share of the panel that is setting and is not bare paper."""
    setting = survey.layout.chance_of("ground", "wall", "sky", "ceiling", "plant", "thing")
    marked = stretch(survey.window.image.min(axis=2) < BLANK_GREY, setting.shape)
    return float((setting * (3 * marked).clip(max=1)).mean())


def panel_appeal(
    setting: float, size: float, figures: list[Sighting], hero: list[Sighting]
) -> float:
    """`size` is the panel's area over that of the page's largest; `hero` is the hero's sighting here."""
    company = max((one.appearance.wholeness for one in figures), default=0)
    star = max((0.6 + 0.4 * one.appearance.wholeness for one in hero), default=0)
    return round(float(setting * size**0.2 * (0.5 + 0.15 * company + 0.35 * star)), 3)
