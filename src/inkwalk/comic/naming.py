"""Plain nouns for figures and things, or none where the picture leaves it in doubt."""

import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.comic import masks
from inkwalk.comic.cutout import with_margin
from inkwalk.comic.window import crop, window_on
from inkwalk.schema import Appearance, Panel
from inkwalk.vision import nouns, siglip

SURE = 0.4  # Near synonyms, such as lamb and sheep, share what is left.
SURE_OF_A_ROLE = 0.75  # A white coat makes anyone a nurse, and a top hat a clown.
PLAIN_PEOPLE = {"man", "woman", "boy", "girl", "old man", "old woman", "baby", "stick figure"}
PLAINLY_SEEN = 0.7  # With less than this for any noun, a figure is worth a closer look.
LIFELESS = 0.12  # The chance of being a figure at all, below which it is only a thing.
NEIGHBOUR_FADE = 0.7  # A figure's surroundings, which lend it their names, are faded this much.


def figure_chance(scores: Array) -> float:
    return nouns.share(nouns.chances(scores, *nouns.OBJECTS), *nouns.FIGURES)


def animal_lean(scores: Array) -> float:
    """From -1, surely no animal, to 1."""
    return 2 * nouns.share(nouns.chances(scores, *nouns.FIGURES), "animal") - 1


def is_plainly_seen(scores: Array) -> bool:
    _, chance = nouns.likeliest(nouns.chances(scores, *nouns.FIGURES))
    return chance * figure_chance(scores) > PLAINLY_SEEN


def name_figure(scores: Array, is_animal: bool) -> str:
    """Animals may walk on two legs, but what walks on four is no person."""
    chances = nouns.chances(scores, *(("animal", "creature") if is_animal else nouns.FIGURES))
    noun, chance = nouns.likeliest(chances)
    if is_animal:
        return noun if chance > SURE else ""
    if chance > SURE_OF_A_ROLE:
        return noun
    plain = chances * np.isin(nouns.NOUNS, list(PLAIN_PEOPLE))
    noun, chance = nouns.likeliest(plain / plain.sum())
    return noun if chance > SURE and nouns.share(chances, "person") > 0.5 else ""


def name_thing(scores: Array) -> str:
    noun, chance = nouns.likeliest(nouns.chances(scores, *nouns.OBJECTS))
    return noun if chance > SURE and noun in nouns.of("thing", "plant", "building") else ""


def look_closer(page: Rgb, panel: Panel, appearance: Appearance) -> Array:
    """Scores for a figure that has the whole picture to itself."""
    window = window_on(page, with_margin(appearance.box, panel.box), 1)
    return scores_alone(window.image, window.mask_of(appearance.outline))


def scores_alone(image: Rgb, mask: Mask) -> Array:
    """The masked part on a square of its own, in its true proportions."""
    box = with_margin(masks.box_of(mask), (0, 0, mask.shape[1], mask.shape[0]))
    if not mask.any():
        return np.zeros(len(nouns.ENTRIES), np.float32)
    across, down = (max(box[2:]) - side for side in box[2:])
    border = ((down // 2, down - down // 2), (across // 2, across - across // 2))
    own = np.pad(crop(mask, box), border)
    picture = np.pad(crop(image, box), (*border, (0, 0)), constant_values=255)
    picture[~own] += (NEIGHBOUR_FADE * (255 - picture[~own])).astype(np.uint8)
    return siglip.gist_of(picture).of(own)
