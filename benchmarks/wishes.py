"""How many of 40 wishes get a fitting plot.

The wishes are model-labelled, and were written before the matching was. Tune on `DEVELOPMENT`.
"""

import sys
from collections.abc import Callable

from inkwalk.schema import Premise
from inkwalk.story.meanings import CATALOGUE, NONE, plot_of
from inkwalk.story.premise import choose_theme

WISHES: list[tuple[str, set[str]]] = [
    ("the wolf and the lamb become friends", {"friends"}),
    ("I want them to stop quarrelling and shake hands", {"friends"}),
    ("the cat and the dog learn to get along", {"friends"}),
    ("nobody sits with the new girl, let someone be nice to her", {"friends", "show"}),
    ("he says sorry and she forgives him", {"friends"}),
    ("que le loup et l'agneau fassent la paix", {"friends"}),
    ("get the poor thing out of the rain", {"shelter"}),
    ("they find somewhere warm to sleep tonight", {"shelter"}),
    ("a blizzard is coming and we build a den", {"shelter"}),
    ("let the stray have a roof over his head", {"shelter"}),
    ("camping under the stars with a cosy fire", {"shelter"}),
    ("que no se mojen con la tormenta", {"shelter"}),
    ("pull the boy out of the river before he drowns", {"rescue"}),
    ("the kitten is stuck and we get her down", {"rescue"}),
    ("free the calf from the trap", {"rescue"}),
    ("someone fell in a hole, help!", {"rescue"}),
    ("the doctor gets there in time and the patient lives", {"rescue"}),
    ("溺れている子を助けたい", {"rescue"}),
    ("she gets her missing necklace back", {"lost"}),
    ("dig up buried treasure", {"lost"}),
    ("where did grandpa leave his keys?", {"lost"}),
    ("follow the clues and solve the mystery", {"lost"}),
    ("the puppy sniffs out his old bone", {"lost"}),
    ("den verlorenen Ball wiederfinden", {"lost"}),
    ("scare the wolf off for good", {"threat"}),
    ("the lamb doesn't get eaten", {"threat", "rescue", "friends"}),
    ("stand up to the bully", {"threat"}),
    ("keep the fox away from the hens", {"threat"}),
    ("we beat the monster and it never comes back", {"threat"}),
    ("protect the village from the raiders", {"threat"}),
    ("catch the thief who ran off with the sausages", {"chase"}),
    ("his hat blows away and we run after it", {"chase"}),
    ("a game of tag all round the field", {"chase"}),
    ("round up the runaway pig", {"chase"}),
    ("a high speed pursuit", {"chase"}),
    ("make the sad old man laugh", {"show"}),
    ("everyone dances at a big party", {"show"}),
    ("he becomes a circus star", {"show"}),
    ("she's had a rotten day, cheer her up", {"show"}),
    ("do backflips until the crowd goes wild", {"show"}),
]

DEVELOPMENT: list[tuple[str, set[str]]] = [
    ("the dog and the geese like each other", {"friends"}),
    ("Jerry patches things up with the alien", {"friends"}),
    ("no more fighting", {"friends"}),
    ("they end up best buddies", {"friends"}),
    ("二人が仲直りする", {"friends"}),
    ("the bear invites the rabbit to tea", {"friends"}),
    ("the dog gets a kennel", {"shelter"}),
    ("nobody gets wet", {"shelter"}),
    ("it's freezing, warm the lamb up", {"shelter"}),
    ("hide from the hurricane", {"shelter"}),
    ("bring her indoors before nightfall", {"shelter"}),
    ("un abri pour la nuit", {"shelter"}),
    ("the duckling is caught in the weeds", {"rescue"}),
    ("untie the princess", {"rescue"}),
    ("fix his tummy ache", {"rescue"}),
    ("the horse is going under in the swamp", {"rescue"}),
    ("спасти котёнка", {"rescue"}),
    ("break him out of jail", {"rescue"}),
    ("the cat finds her toy", {"lost"}),
    ("who took the diary? let's find out", {"lost", "chase"}),
    ("X marks the spot", {"lost"}),
    ("she can't find her bag", {"lost"}),
    ("locate the wedding ring", {"lost"}),
    ("encontrar el sombrero perdido", {"lost"}),
    ("send the pirates packing", {"threat"}),
    ("the bear goes away and leaves us alone", {"threat"}),
    ("kick out the dragon", {"threat"}),
    ("shoo the crows", {"threat"}),
    ("the huntsmen must not hurt the calf", {"threat", "rescue"}),
    ("den Wolf vertreiben", {"threat"}),
    ("the cat goes after the mouse", {"chase"}),
    ("a bird steals my lunch", {"chase"}),
    ("race you to the tree", {"chase"}),
    ("don't let the crook escape", {"chase"}),
    ("the dog runs away with the shoe", {"chase"}),
    ("attraper le voleur", {"chase"}),
    ("the dog shows off his tricks", {"show"}),
    ("make daddy smile", {"show"}),
    ("a disco", {"show"}),
    ("entertain the children", {"show"}),
    ("the king is grumpy, amuse him", {"show"}),
    ("他们一起跳舞", {"show"}),
    ("they go to the moon", set()),
    ("she becomes president", set()),
    ("he does his taxes", set()),
    ("make it all purple", set()),
    ("asdf qwerty", set()),
    ("the dog learns mathematics", set()),
    ("bake bread", set()),
    ("buy a new car", set()),
]
"""An empty set is a wish that no plot serves."""


def chosen(wish: str) -> str | None:
    """With no page to lean on."""
    theme, offers = choose_theme(Premise(wish=wish), {t: 0.0 for t in CATALOGUE if t != NONE})
    return None if offers else plot_of(theme)


def by_shared_words(wish: str) -> str | None:
    """The baseline: the plot with an example that has most of its words in common."""
    words = set(wish.lower().split())

    def overlap(theme: str) -> float:
        examples = [set(example.split()) for example in CATALOGUE[theme]["asks"]]
        return max(len(words & example) / len(words | example) for example in examples)

    theme = max(CATALOGUE, key=overlap)
    return None if theme == NONE else plot_of(theme)


def misses(
    wishes: list[tuple[str, set[str]]], choose: Callable[[str], str | None] = chosen
) -> list[tuple[str, str | None]]:
    answers = [(wish, choose(wish), fitting or {None}) for wish, fitting in wishes]
    return [(wish, plot) for wish, plot, fitting in answers if plot not in fitting]


def main() -> None:
    wishes = DEVELOPMENT if "--development" in sys.argv else WISHES
    missed = misses(wishes)
    for wish, plot in missed:
        print(f"{plot or 'offers':>8}  {wish}")
    print(f"Inkwalk: {len(wishes) - len(missed)} of {len(wishes)}")
    print(f"Shared words: {len(wishes) - len(misses(wishes, by_shared_words))} of {len(wishes)}")


if __name__ == "__main__":
    main()
