"""What a hero would understand of a line, typed or spoken."""

import os
from contextlib import closing
from pathlib import Path

from inkwalk.errors import InkwalkError
from inkwalk.pipeline.hosted_orders import chosen_ear, chosen_interpreter
from inkwalk.schema import Adventure
from inkwalk.schema.orders import Nameable, Order, Request, Surroundings, Understanding
from inkwalk.schema.source import HERO
from inkwalk.services import LOCAL, Services
from inkwalk.voice.hearing import WhisperEar, expected_words
from inkwalk.voice.lexicon import Lexicon
from inkwalk.voice.seams import RATE
from inkwalk.voice.understand import Means, is_plain_order, understand

TOYS = ("ball", "stick", "disc")
BYTES_AT_ONCE = RATE // 2


def order(
    text: str | None = None,
    *,
    audio: str | os.PathLike[str] | None = None,
    book: str | os.PathLike[str] | None = None,
    hero: str | None = None,
    services: Services = LOCAL,
) -> Understanding:
    """Reads `text`, or listens to `audio`, as the hero of `book` would or else one called `hero`.

    `services` may take the steps "speech" and "orders".
    """
    if (text is None) == (audio is None):
        raise InkwalkError("Give an order in words, or a sound file with --audio, but not both.")
    surroundings = Surroundings()
    if book is not None:
        from inkwalk.book.packed import book_folder
        from inkwalk.book.store import load_book

        with book_folder(Path(book)) as folder:
            surroundings = _surroundings(folder, load_book(folder).adventure)
    if hero is not None:
        surroundings.hero = hero
    means = Means(is_spoken=audio is not None, interpreter=chosen_interpreter(services))
    if audio is not None:
        from inkwalk.voice.audio import read_sound, to_pcm

        pcm = to_pcm(read_sound(Path(audio)))
        with closing(
            (chosen_ear(services) or WhisperEar)(expected_words(surroundings))
        ) as listening:
            for start in range(0, len(pcm), BYTES_AT_ONCE):
                listening.feed(pcm[start : start + BYTES_AT_ONCE])
            text = listening.finish()
    return understand(text or "", surroundings, means)


def phrase_table(folder: Path, adventure: Adventure) -> bytes:
    """The JSON by which the player takes orders in this adventure with no Python."""
    from inkwalk.voice.table import compile_table

    surroundings, graph = _surroundings(folder, adventure), adventure.graph
    lexicon = Lexicon(surroundings)
    places = {key: spot.name for key, spot in graph.spots.items() if key != HERO}
    steps = {edge.prompt: edge for state in graph.states.values() for edge in state.edges}
    # A prompt such as "Dig!" is an order anywhere, and must not always lead to its own step.
    surroundings.requests = [
        Request(prompt=prompt, order=Order(action=step.action, target=places.get(step.spot)))
        for prompt, step in steps.items()
        if step.actor == HERO and not is_plain_order(prompt, lexicon)
    ]
    return compile_table(surroundings).model_dump_json().encode()


def hero_name(adventure: Adventure) -> str:
    return adventure.hero.name or adventure.premise.names.get(HERO, "")


def _surroundings(folder: Path, adventure: Adventure) -> Surroundings:
    """With no reader to be near to, a thing is known by its name alone."""
    from inkwalk.rig.gltf import load_hero

    graph, given = adventure.graph, adventure.premise.names
    portable = [*TOYS, *(prop.name for prop in graph.props.values())]
    fixed = [
        *(spot.name for key, spot in graph.spots.items() if key != HERO),
        *(name for key, name in given.items() if key != HERO),
        *(thing.label for thing in adventure.world.place.things if thing.label),
        *(thing.kind for thing in adventure.world.place.things if thing.kind != "thing"),
    ]
    things = [
        Nameable(key=name.removeprefix("the "), names=[name], portable=name in portable)
        for name in dict.fromkeys([*portable, *fixed])
    ]
    clips = list(load_hero(folder / adventure.hero.file).clips)
    return Surroundings(hero=hero_name(adventure), clips=clips, things=things)
