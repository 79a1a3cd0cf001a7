"""From figures to characters, the hero, and the best panel to step into."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import distance

from inkwalk.comic.sightings import Sighting
from inkwalk.schema import Character

# Typical distances between two different characters. Colours part less on a page without hues.
UNLIKE_LOOKS = 0.55
UNLIKE_COLOURS = (0.12, 0.5)
SAME_CHARACTER = 0.85  # The mean unlikeness below which two groups of figures are one character.
NEVER = 1e6
LONE_ANIMAL_BONUS = 1.8  # A single picture with an animal in front is usually about the animal.


def group_sightings(sightings: list[Sighting]) -> list[list[Sighting]]:
    """One group for each character. Nobody appears twice in a panel."""
    if len(sightings) < 2:
        return [[one] for one in sightings]
    looks = distance.pdist([one.looks for one in sightings], "cosine")
    colours = distance.pdist([one.colours for one in sightings], "cosine")
    unlike_colours = np.interp(
        np.mean([one.colourfulness for one in sightings]), (0, 1), UNLIKE_COLOURS
    )
    together = distance.pdist([[one.appearance.panel] for one in sightings]) == 0
    unlikeness = (looks / UNLIKE_LOOKS + colours / unlike_colours) / 2 + NEVER * together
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
    votes = (one.appearance.wholeness**2 * (1 if one.is_animal else -1) for one in group)
    return sum(votes) > 0  # A fragment says little about its owner's body.


def star_quality(group: list[Sighting], panel_count: int) -> float:
    """Highest for the hero, who recurs, is prominent, and is shown whole at least once."""
    presence = sum(one.prominence**0.6 for one in group)
    best_view = max(one.appearance.wholeness for one in group)
    bonus = LONE_ANIMAL_BONUS if panel_count == 1 and _is_animal(group) else 1
    return float(presence * (0.25 + best_view) * bonus)


def panel_appeal(
    setting: float, size: float, figures: list[Sighting], hero: list[Sighting]
) -> float:
    """`size` is the panel's area over that of the largest; `hero` is empty if they are absent."""
    company = max((one.appearance.wholeness for one in figures), default=0)
    star = max((0.6 + 0.4 * one.appearance.wholeness for one in hero), default=0)
    return round(float(setting * size**0.2 * (0.5 + 0.15 * company + 0.35 * star)), 3)
