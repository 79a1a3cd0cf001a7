"""Which panels show the same place."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import distance

from inkwalk.arrays import Array, Rgb
from inkwalk.comic.setting import BACKDROP, drawn_scenery
from inkwalk.comic.sightings import Likeness, likeness_of
from inkwalk.schema import Character, Panel
from inkwalk.vision.layout import Layout, stretch

TELLING_SCENERY = (
    0.12  # Share of a panel. With less drawn behind its figures, it could be anywhere.
)
# Typical distances between two different places by one artist.
UNLIKE_LOOKS = 0.5
UNLIKE_COLOURS = 0.45
# A comic stays where it is until it shows otherwise, and more so while its cast stays.
NEXT_PANEL = 0.2
SAME_CAST = 0.2
OTHER_SIDE_OF_THE_DOOR = 0.6
SAME_PLACE = 0.75
CAST_STEPS = 2.5  # A shared cast counts as much as being this many panels nearer.


@dataclass(frozen=True)
class Backdrop:
    likeness: Likeness
    scenery: float
    """The share of the panel in which a setting is drawn."""
    outdoors: float
    """From -1, surely a room, to 1."""


def backdrop_of(image: Rgb, layout: Layout) -> Backdrop:
    behind = stretch(layout.chance_of(*BACKDROP, "thing"), image.shape) > 0.5
    return Backdrop(
        likeness_of(behind, image, layout),
        drawn_scenery(image, layout) * (1 - layout.kinds["close_up"] / 2),
        layout.kinds["outdoors"] - layout.kinds["indoors"],
    )


def number_scenes(
    panels: list[Panel], backdrops: list[Backdrop], characters: list[Character]
) -> None:
    """Sets each panel's `scene`, counting from 0 in reading order."""
    shared = _shared_cast(len(panels), characters)
    placed = np.flatnonzero([one.scenery >= TELLING_SCENERY for one in backdrops])
    numbers = np.zeros(len(panels), int)
    if len(placed) > 1:
        closeness = SAME_CAST * shared[np.ix_(placed, placed)]
        closeness += NEXT_PANEL * (np.eye(len(placed), k=1) + np.eye(len(placed), k=-1))
        unlikeness = _unlikeness([backdrops[index] for index in placed])
        unlikeness -= distance.squareform(closeness, checks=False)
        tree = hierarchy.linkage(unlikeness.clip(0), "average")
        numbers[placed] = hierarchy.fcluster(tree, SAME_PLACE, "distance")
        for index in np.setdiff1d(np.arange(len(panels)), placed):
            # Of two that are as near, the earlier is the establishing shot.
            steps = np.abs(placed - index + 0.1) - CAST_STEPS * shared[index, placed]
            numbers[index] = numbers[placed[steps.argmin()]]
    order = list(dict.fromkeys(numbers.tolist()))
    for panel, number in zip(panels, numbers.tolist(), strict=True):
        panel.scene = order.index(number)


def _unlikeness(backdrops: list[Backdrop]) -> Array:
    looks = distance.pdist([one.likeness.looks for one in backdrops], "cosine")
    colours = distance.pdist([one.likeness.colours for one in backdrops], "cosine")
    outdoors = np.array([one.outdoors for one in backdrops])
    opposed = distance.squareform(np.outer(outdoors, -outdoors).clip(0), checks=False)
    return np.asarray(
        0.7 * looks / UNLIKE_LOOKS
        + 0.3 * colours / UNLIKE_COLOURS
        + OTHER_SIDE_OF_THE_DOOR * opposed
    )


def _shared_cast(panel_count: int, characters: list[Character]) -> Array:
    """For each pair of panels, the share of the smaller cast that is in both."""
    present = np.zeros((panel_count, len(characters)))
    for index, character in enumerate(characters):
        present[[one.panel for one in character.appearances], index] = 1
    counts = present.sum(axis=1).clip(1)
    return np.asarray(present @ present.T / np.minimum.outer(counts, counts))
