"""From figures to characters, the hero, and the best panel to step into."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.optimize import linear_sum_assignment
from scipy.spatial import distance

from inkwalk.arrays import Array
from inkwalk.comic import naming
from inkwalk.comic.characters.sightings import Likeness, Sighting
from inkwalk.schema import Appearance, Character
from inkwalk.vision.siglip import scores_of

# Typical distances between two different characters. Colours part less on a page without hues.
UNLIKE_LOOKS = 0.55
UNLIKE_MEANINGS = 0.5
UNLIKE_COLOURS = (0.12, 0.5)
SAME_CHARACTER = 0.85  # The mean unlikeness below which two groups of figures are one character.
NEVER = 1e6
NOUN_VOTE = 0.15  # Less than one whole view: a rabbit in a waistcoat walks on two legs.
LONE_ANIMAL_BONUS = 1.8  # A single picture with an animal in front is usually about the animal.


def group_sightings(sightings: list[Sighting]) -> list[list[Sighting]]:
    """One group for each character. Nobody appears twice in a panel."""
    if len(sightings) < 2:
        return [[one] for one in sightings]
    together = distance.pdist([[one.appearance.panel] for one in sightings]) == 0
    unlikeness = _unlikeness([one.likeness for one in sightings]) + NEVER * together
    numbers = hierarchy.fcluster(
        hierarchy.linkage(unlikeness, "average"), SAME_CHARACTER, "distance"
    )
    return [
        [sightings[index] for index in np.flatnonzero(numbers == number)]
        for number in np.unique(numbers)
    ]


def _unlikeness(figures: list[Likeness]) -> Array:
    """For each pair, in SciPy's condensed order. Two strangers come to about 1."""
    looks = distance.pdist([one.looks for one in figures], "cosine")
    colours = distance.pdist([one.colours for one in figures], "cosine")
    colourfulness = np.mean([one.colourfulness for one in figures])
    unlike_colours = np.interp(colourfulness, (0, 1), UNLIKE_COLOURS)
    meanings = distance.pdist([one.meaning for one in figures], "cosine")
    return np.asarray(
        0.25 * looks / UNLIKE_LOOKS
        + 0.35 * meanings / UNLIKE_MEANINGS
        + 0.4 * colours / unlike_colours
    )


def recognise(figures: list[Likeness], known: list[list[Likeness]]) -> list[int | None]:
    """Which of the `known` characters each of one panel's figures is, if any."""
    everyone = figures + [one for views in known for one in views]
    if not figures or len(everyone) == len(figures):
        return [None] * len(figures)
    table = distance.squareform(_unlikeness(everyone))[: len(figures), len(figures) :]
    columns = np.split(table, np.cumsum([len(views) for views in known])[:-1], axis=1)
    means = np.column_stack([one.sum(axis=1) / max(one.shape[1], 1) for one in columns])
    costs = np.where([bool(views) for views in known], means, NEVER).clip(max=SAME_CHARACTER)
    pairs = dict(zip(*linear_sum_assignment(costs), strict=True))
    return [
        int(pairs[row]) if row in pairs and costs[row, pairs[row]] < SAME_CHARACTER else None
        for row in range(len(figures))
    ]


def noun_scores(group: list[Sighting]) -> Array:
    weights = [one.prominence * (0.2 + one.appearance.wholeness) + 1e-6 for one in group]
    return scores_of(np.average([one.likeness.meaning for one in group], axis=0, weights=weights))


def as_character(group: list[Sighting], scores: Array) -> Character:
    is_animal = _is_animal(group, scores)
    return Character(
        body="quadruped" if is_animal else "biped",
        appearances=[one.appearance for one in group],
        label=naming.name_figure(scores, is_animal),
    )


def _is_animal(group: list[Sighting], scores: Array) -> bool:
    """A fragment says little about its owner's body, so where only fragments show, nouns tell."""
    votes = (one.appearance.wholeness**2 * (1 if one.is_animal else -1) for one in group)
    return sum(votes) + NOUN_VOTE * naming.animal_lean(scores) > 0


def star_quality(group: list[Sighting], panel_count: int) -> float:
    """Highest for the hero, who recurs, is prominent, and is shown whole at least once."""
    presence = sum(one.prominence**0.6 for one in group)
    best_view = max(one.appearance.wholeness for one in group)
    is_lone_animal = panel_count == 1 and _is_animal(group, noun_scores(group))
    bonus = LONE_ANIMAL_BONUS if is_lone_animal else 1
    return float(presence * (0.25 + best_view) * bonus)


def panel_appeal(
    setting: float, size: float, figures: list[Appearance], hero: list[Appearance]
) -> float:
    """`size` is the panel's area over that of the largest; `hero` is empty if they are absent."""
    company = max((one.wholeness for one in figures), default=0)
    star = max((0.6 + 0.4 * one.wholeness for one in hero), default=0)
    return round(float(setting * size**0.2 * (0.5 + 0.15 * company + 0.35 * star)), 3)
