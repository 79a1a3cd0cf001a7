"""Which panels show the same place."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial import distance

from inkwalk.arrays import Array, Rgb
from inkwalk.comic.characters.sightings import Likeness, likeness_of
from inkwalk.comic.setting import BACKDROP, drawn_scenery, place_chances
from inkwalk.schema import Character, Panel
from inkwalk.vision import nouns
from inkwalk.vision.layout import Layout, stretch

TELLING_SCENERY = 0.1  # Share of a panel. With less drawn behind its figures, it is anywhere.
# Typical distances between two different places by one artist.
UNLIKE_LOOKS = 0.5
UNLIKE_COLOURS = 0.45
UNLIKE_NOUNS = 0.45
# A comic stays where it is until it shows otherwise, and more so while its cast stays.
NEXT_PANEL = 0.2
SAME_CAST = 0.2
OTHER_SIDE_OF_THE_DOOR = 0.6
SAME_PLACE = 0.75
SURE_PLACE = 0.25  # Kindred places, such as a park and a garden, share the rest.
CAST_STEPS = 2.5  # A shared cast counts as much as being this many panels nearer.


@dataclass(frozen=True)
class Backdrop:
    likeness: Likeness
    scenery: float
    """The share of the panel in which a setting is drawn."""
    places: Array
    """The chance of each of the nouns."""

    @property
    def outdoors(self) -> float:
        """From -1, surely a room, to 1."""
        return nouns.share(self.places, "outdoors") - nouns.share(self.places, "indoors")


def backdrop_of(image: Rgb, layout: Layout) -> Backdrop:
    behind = stretch(layout.chance_of(*BACKDROP, "thing"), image.shape) > 0.5
    places = place_chances(image, layout)
    drawn = drawn_scenery(image, layout) * (1 - nouns.share(places, "nowhere"))
    return Backdrop(
        likeness_of(behind, image, layout),
        drawn * (1 - layout.kinds["close_up"] / 2),
        places,
    )


def number_scenes(
    panels: list[Panel], backdrops: list[Backdrop], characters: list[Character]
) -> None:
    """Sets each panel's `scene`, counting from 0 in reading order, and its `setting`."""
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
    for panel, own, number in zip(panels, backdrops, numbers.tolist(), strict=True):
        panel.scene = order.index(number)
        panel.setting = _setting(own, [backdrops[i] for i in np.flatnonzero(numbers == number)])


def _setting(own: Backdrop, scene: list[Backdrop]) -> str:
    """The less a panel draws of its place, the more its scene's other panels have a say."""
    if nouns.share(own.places, "nowhere") > 0.5:
        return "blank"
    weights = [one.scenery + 1e-6 for one in scene]
    usual = np.average([one.places for one in scene], axis=0, weights=weights)
    say = own.scenery / (own.scenery + TELLING_SCENERY)
    noun, chance = nouns.likeliest(say * own.places + (1 - say) * usual)
    return noun if chance > SURE_PLACE else ""


def _unlikeness(backdrops: list[Backdrop]) -> Array:
    looks = distance.pdist([one.likeness.looks for one in backdrops], "cosine")
    colours = distance.pdist([one.likeness.colours for one in backdrops], "cosine")
    outdoors = np.array([one.outdoors for one in backdrops])
    opposed = distance.squareform(np.outer(outdoors, -outdoors).clip(0), checks=False)
    places = distance.pdist([np.sqrt(one.places) for one in backdrops], "cosine")
    return np.asarray(
        0.45 * looks / UNLIKE_LOOKS
        + 0.2 * colours / UNLIKE_COLOURS
        + 0.35 * places / UNLIKE_NOUNS
        + OTHER_SIDE_OF_THE_DOOR * opposed
    )


def _shared_cast(panel_count: int, characters: list[Character]) -> Array:
    """For each pair of panels, the share of the smaller cast that is in both."""
    present = np.zeros((panel_count, len(characters)))
    for index, character in enumerate(characters):
        present[[one.panel for one in character.appearances], index] = 1
    counts = present.sum(axis=1).clip(1)
    return np.asarray(present @ present.T / np.minimum.outer(counts, counts))
