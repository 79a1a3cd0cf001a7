"""What a drawing can be called. `python -m training.nouns` embeds these after a change."""

from pathlib import Path
from typing import Literal

import numpy as np

from inkwalk.arrays import Array

Group = Literal[
    "person", "creature", "animal", "thing", "plant", "building", "water", "land",
    "indoors", "outdoors", "nowhere",
]  # fmt: skip

MEANINGS = Path(__file__).parent / "weights" / "nouns.safetensors"

# Commas part the nouns. After a colon comes what the model is asked, where that differs.
_LISTS: dict[Group, str] = {
    "person": """man, man: young man, woman, woman: young woman, boy,
        boy: little boy, girl, girl: little girl, old man, old woman, baby, doctor, nurse,
        scientist, pirate, king, princess, knight, soldier, policeman, cowboy, farmer, cook,
        witch, wizard, clown, astronaut, superhero, stick figure, rider: man on a horse""",
    "creature": "robot, alien, monster, ghost, snowman, teddy bear, skeleton, fairy",
    "animal": """dog, dog: puppy, cat, wolf, fox, lamb, sheep, goat, cow, calf, horse, donkey,
        pig, rabbit, mouse, squirrel, hedgehog, deer, bear, panda, lion, tiger, elephant,
        giraffe, zebra, camel, monkey, bird, crow, owl, hen, duck, goose, swan, penguin, frog,
        turtle, snake, crocodile, fish, dinosaur, dragon, unicorn, butterfly, bee""",
    "thing": """bench, chair, armchair, sofa, stool, table, desk, bed, bed: hospital bed,
        cupboard, bookshelf, lamp, clock, television, computer, telephone, stove, fireplace,
        piano, mirror, picture: framed picture, door, window, curtain, stairs, box,
        crate: wooden crate, chest: treasure chest, barrel, basket, bucket, bin: litter bin,
        bag, suitcase, sack, bottle, jar, vase, pot: cooking pot, kettle, cup, plate, book,
        paper: sheet of paper, boots: pair of boots, shoe, hat, umbrella, broom, spade, ladder,
        ball, toy, apple, apples: pile of apples, cake, bone, key, sword, flag, sign: signpost,
        lamp post, pole: telegraph pole, fence, gate: wooden gate, rock, log, woodpile,
        tree stump, haystack, well: water well, fountain, statue, campfire, tent, kennel,
        car, van, truck, bus, bicycle, cart, trolley, wheelbarrow, train, boat, ship, sail,
        aeroplane, rocket, machine, flask: laboratory flask, cannon""",
    "plant": """tree, tree: fir tree, tree: tree trunk, palm tree, bush, hedge, flowers, cactus,
        plant: potted plant, plant: leafy weed, mushroom, reeds""",
    "building": """house, cabin: log cabin, barn, shop: shop front, castle, tower, church,
        bridge, wall: stone wall, wall: brick wall""",
    "water": """stream, river, pond, lake, sea: sea with waves, puddle,
        stream: water with reflections""",
    "land": """grass: lawn of grass, road, path: dirt path, floor: wooden floor,
        floor: tiled floor, pavement, sand, snow, hill, sky: sky with clouds, shadow,
        paper: blank background, lettering: speech bubble with text""",
    "indoors": """room: scene inside a room, living room, bedroom, kitchen, corridor,
        hall: entrance hall of a home, office, classroom, laboratory, ward: hospital ward,
        shop: shop interior, restaurant: restaurant interior, library, cellar,
        barn: barn interior, palace: palace hall, cave: cave interior,
        spaceship: spaceship interior""",
    "outdoors": """street: city street, street: pavement in front of a shop, village, park,
        garden, yard: farmyard, meadow, countryside, forest, road: country road,
        mountains: mountain landscape, desert, beach, sea: scene at sea, riverbank,
        snow: snowy landscape, jungle""",
    "nowhere": "blank: person on a plain white background, blank: face in close-up",
}


def _entries() -> list[tuple[Group, str, str]]:
    entries = []
    for group, listed in _LISTS.items():
        for entry in listed.split(","):
            noun, _, phrase = (" ".join(part.split()) for part in entry.partition(":"))
            phrase = phrase or noun
            article = "" if phrase in _PLURALS else "a "
            article = "an " if article and phrase[0] in "aeiou" else article
            entries.append((group, noun, f"a drawing of {article}{phrase}"))
    return entries


_PLURALS = {"stairs", "flowers", "reeds"}
ENTRIES = _entries()
"""Each one's group, plain noun and prompt."""
GROUPS, NOUNS, PROMPTS = (np.array(column) for column in zip(*ENTRIES, strict=True))

FIGURES: tuple[Group, ...] = ("person", "creature", "animal")
OBJECTS: tuple[Group, ...] = (*FIGURES, "thing", "plant", "building", "water", "land")
PLACES: tuple[Group, ...] = ("indoors", "outdoors", "nowhere")


# The model is quick to see these in anything odd, so they must win by a margin of logits.
RARE = {
    "clown", "fairy", "ghost", "monster", "skeleton", "dragon", "dinosaur", "unicorn", "mirror",
    "haystack", "shadow", "spaceship", "cellar", "laboratory", "jungle", "cave", "riverbank",
}  # fmt: skip
RARITY = 1.5
_HANDICAPS = np.isin(NOUNS, list(RARE)) * np.float32(RARITY)


def of(*groups: Group) -> set[str]:
    return set(NOUNS[np.isin(GROUPS, groups)].tolist())


def chances(scores: Array, *groups: Group) -> Array:
    """Logits along the last axis as probabilities, given that it is one of these groups."""
    scores = np.where(np.isin(GROUPS, groups), scores - _HANDICAPS, -np.inf)
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def share(chances: Array, *groups: Group) -> float:
    return float(chances[np.isin(GROUPS, groups)].sum())


def likeliest(chances: Array) -> tuple[str, float]:
    """The noun and its chance, summed over the ways in which it was asked for."""
    names, numbers = np.unique(NOUNS, return_inverse=True)
    totals = np.bincount(numbers, chances)
    return str(names[totals.argmax()]), float(totals.max())
