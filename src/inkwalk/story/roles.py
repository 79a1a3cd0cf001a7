"""Who is on the page, what they are called, and whom a wish is about."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from inkwalk.schema import PageReading, Place, Thing
from inkwalk.schema.source import HERO
from inkwalk.story.footing import START, Footing, apart
from inkwalk.story.spots import WITHIN_EARSHOT
from inkwalk.vision.nouns import ENTRIES

BIRDS = {"bird", "crow", "owl", "hen", "duck", "goose", "swan", "chick", "duckling", "magpie"}
FURRY = {"cat", "kitten", "puppy", "mouse", "rat", "rabbit", "squirrel", "hedgehog"}
HUNTERS = {"wolf", "fox", "bear", "lion", "tiger", "crocodile", "snake", "dragon", "dinosaur"}
PREY = BIRDS | FURRY - {"cat"} | {"lamb", "sheep", "goat", "calf", "pig", "deer", "frog", "fish"}
MENACES = HUNTERS | {"monster", "ghost", "skeleton", "witch", "pirate", "bully", "robber"}
CHILDREN = {"boy", "girl", "baby", "child"}
PARTS = {"bully", "robber", "thief", "villain", "stranger", "patient", "friend"}
"""Words for a part that anyone may play."""
LOOKALIKES = (
    {"wolf", "fox", "dog", "puppy"},
    {"lamb", "sheep", "goat"},
    {"cow", "calf"},
    {"horse", "donkey"},
    {"cat", "kitten"},
    {"mouse", "rat"},
    BIRDS,
)
ANIMALS = {noun for group, noun, _ in ENTRIES if group == "animal"} | BIRDS | FURRY
PEOPLE = {noun for group, noun, _ in ENTRIES if group == "person"} | CHILDREN
NOUNS = ANIMALS | PEOPLE | PARTS | {noun for group, noun, _ in ENTRIES if group == "creature"}
PLURALS = {"wolves": "wolf", "geese": "goose", "mice": "mouse", "calves": "calf", "foxes": "fox"}
NOUN = re.compile(rf"\b({'|'.join(sorted([*NOUNS, *PLURALS], key=len, reverse=True))})s?\b")


@dataclass
class Figure:
    key: str
    """As in `Premise.names`."""
    noun: str
    name: str
    animal: bool
    height: float
    thing: Thing | None = None
    fixed: bool = False
    """Whether the reader named it."""

    def call(self, noun: str) -> None:
        if not self.fixed:
            self.noun, self.name = noun, f"the {noun}"


def nouns_in(text: str) -> list[str]:
    return list(dict.fromkeys(PLURALS.get(noun, noun) for noun in NOUN.findall(text.lower())))


def impersonal(text: str) -> str:
    """Such as "the enemy eats someone"."""
    return re.sub(
        rf"\b(?:the|an?|my|his|her|our) (?:\w+ )??{NOUN.pattern}",
        lambda found: "the enemy" if nouns_in(found[0])[-1] in MENACES else "someone",
        text.lower(),
    )


def eats(hunter: Figure, prey: Figure) -> bool:
    if hunter.noun == "cat":
        return prey.noun in BIRDS | {"mouse", "rat", "fish"} - {"goose", "swan"}
    return hunter.noun in HUNTERS and prey.noun in PREY | CHILDREN


def figures_of(reading: PageReading, place: Place, names: Mapping[str, str]) -> list[Figure]:
    """The hero, then whoever can be walked up to, the most prominent first."""
    drawn = None if reading.hero is None else reading.characters[reading.hero]
    noun = drawn.label if drawn else ""
    animal = not drawn or drawn.body == "quadruped" or noun in ANIMALS
    figures = [Figure(HERO, noun, noun and f"the {noun}", animal, place.hero_drawn_height or 0.6)]
    footing = Footing.of(place.walk_map)
    for index, thing in sorted(enumerate(place.things), key=lambda pair: _prominence(pair[1]))[
        ::-1
    ]:
        near = footing.distances(thing.position).min() < thing.radius + WITHIN_EARSHOT
        if near and thing.kind in ("person", "animal"):
            name = f"the {thing.label}" if thing.label else _nameless(thing)
            taken = [figure.name for figure in figures]
            name = name.replace("the ", "the other ", 1) if name in taken else name
            is_animal = thing.kind == "animal"
            figures.append(
                Figure(f"thing-{index}", thing.label, name, is_animal, thing.height, thing)
            )
    for figure in figures:
        if name := names.get(figure.key, ""):
            figure.name, figure.fixed = name, True
            figure.noun = next(iter(nouns_in(name)), figure.noun)
    return figures


def spoken_of(text: str, figures: list[Figure]) -> tuple[list[Figure], list[str]]:
    """The figures that `text` means, which take its words as their names, and who else it names."""
    nouns = nouns_in(text)
    meant = [one for one in figures if one.fixed and _has_word(text, one.name)]
    left = [noun for noun in nouns if noun not in [one.noun for one in meant]]
    for fits in (_is, _looks_like, _may_be):
        for noun in list(left):
            free = [one for one in [*figures[1:], figures[0]] if one not in meant]
            if fits is not _is and len(nouns) == 1 and (fits is _may_be or noun in MENACES):
                free = [one for one in free if one.key != HERO]
            if found := [one for one in free if fits(one, noun)]:
                pick = max if noun in HUNTERS else min if noun in PREY | CHILDREN else None
                figure = pick(found, key=lambda one: one.height) if pick else found[0]
                if fits is not _is and not (noun in PARTS and figure.noun):
                    figure.call(noun)
                meant.append(figure)
                left.remove(noun)
    return meant, left


def _has_word(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![a-z]){re.escape(name.lower())}(?![a-z])", text.lower()))


def _is(figure: Figure, noun: str) -> bool:
    return figure.noun == noun


def _looks_like(figure: Figure, noun: str) -> bool:
    kinds = (*LOOKALIKES, CHILDREN, PEOPLE - CHILDREN)
    return not figure.fixed and any({figure.noun, noun} <= kind for kind in kinds)


def _may_be(figure: Figure, noun: str) -> bool:
    if noun in PARTS:
        return figure.noun not in PREY or noun not in MENACES
    return not figure.noun and not figure.fixed and noun in (ANIMALS if figure.animal else PEOPLE)


def _prominence(thing: Thing) -> tuple[bool, bool, float]:
    size = min(thing.height, 2.0) / (2 + apart(thing.position, START))
    return thing.lifted, bool(thing.label), size


def _nameless(thing: Thing) -> str:
    if thing.kind == "person":
        return "the stranger"
    return "the little one" if thing.height < 0.8 else "the big one"
