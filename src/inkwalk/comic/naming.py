"""Plain nouns for figures and things, or none where the picture leaves it in doubt."""

import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.comic import masks
from inkwalk.comic.cutout import with_margin
from inkwalk.comic.window import window_on
from inkwalk.schema import Appearance, Panel
from inkwalk.vision import nouns, siglip

SURE = 0.4  # Near synonyms, such as lamb and sheep, share what is left.
SURE_OF_A_THING = 0.5
SURE_OF_A_PERSON = 0.62
SURE_OF_A_ROLE = 0.75  # A white coat makes anyone a nurse, and a top hat a clown.
MEN, WOMEN = ("man", "boy", "old man"), ("woman", "girl", "old woman")
PLAINLY_SEEN = 0.7  # With less than this for any noun, a figure is worth a closer look.
LIFELESS = 0.12  # The chance of being a figure at all, below which it is only a thing.
HEAD = 0.35  # Of a figure's height. A face tells more than a coat does.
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
    if is_animal and noun not in nouns.RARE:
        return noun if chance > SURE else ""
    if chance * figure_chance(scores) > SURE_OF_A_ROLE:
        return noun
    return _name_person(chances) if nouns.share(chances, "person") > 0.5 else ""


def _name_person(chances: Array) -> str:
    """A wrong age is forgiven sooner than a wrong sex."""
    plain = chances * np.isin(nouns.NOUNS, [*MEN, *WOMEN, "baby", "stick figure"])
    plain /= plain.sum()
    for kin in (MEN, WOMEN, ("baby",), ("stick figure",)):
        own = plain * np.isin(nouns.NOUNS, kin)
        if own.sum() > SURE_OF_A_PERSON:
            return nouns.likeliest(own)[0]
    return "child" if plain[np.isin(nouns.NOUNS, ("boy", "girl"))].sum() > SURE_OF_A_PERSON else ""


def name_thing(scores: Array) -> str:
    noun, chance = nouns.likeliest(nouns.chances(scores, *nouns.OBJECTS))
    is_thing = noun in nouns.of("thing", "plant", "building")
    return noun if is_thing and chance > SURE_OF_A_THING else ""


def look_closer(page: Rgb, panel: Panel, appearance: Appearance) -> Array:
    """Scores for a figure that has the whole picture to itself."""
    box = with_margin(appearance.box, panel.box)
    window = window_on(page, box, siglip.SIDE / max(box[2:]))
    down, across = (siglip.SIDE - side for side in window.image.shape[:2])
    border = ((down // 2, down - down // 2), (across // 2, across - across // 2))
    own = np.pad(window.mask_of(appearance.outline), border)
    picture = np.pad(window.image, (*border, (0, 0)), constant_values=255)
    picture[~own] += (NEIGHBOUR_FADE * (255 - picture[~own])).astype(np.uint8)
    gist, head = siglip.gist_of(picture), own.copy()
    _, top, _, height = masks.box_of(own)
    head[top + round(HEAD * height) + 1 :] = False
    scores = gist.of(own)
    is_person = figure_chance(scores) > 0.5 and animal_lean(scores) < 0
    return (scores + gist.of(head)) / 2 if is_person else scores
