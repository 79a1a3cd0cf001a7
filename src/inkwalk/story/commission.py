"""What a language model is told, so that it can write a story for this very place."""

from collections.abc import Collection
from pathlib import Path

from inkwalk.schema import BodyKind, CastHero, Premise, Thing, Vec3
from inkwalk.story.acting import CLIPS
from inkwalk.story.casting import lay_out
from inkwalk.story.checks import READER_ACTIONS
from inkwalk.story.footing import START, Footing, apart
from inkwalk.story.meanings import PLOTS
from inkwalk.story.moods import STOCK_MOODS
from inkwalk.story.premise import Shown
from inkwalk.story.props import STOCK_PROPS
from inkwalk.story.roles import figures_of
from inkwalk.story.spots import WITHIN_EARSHOT
from inkwalk.story.writing import thing_names

INSTRUCTIONS = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
MOST_FIGURES, MOST_THINGS, MOST_PAGE_WORDS = 8, 16, 2400
"""The last is in characters. A small model's context has to hold all this and its answer."""
AT_THE_COSTAR = ("feet", "under")
"""A plot's spots that lie on another."""


def facts_for(
    shown: Shown, asked: Premise, body: BodyKind, clips: Collection[str], extras: list[CastHero]
) -> dict[str, object]:
    """All that is known of the page and the place, and all that a story there may use."""
    place, names = shown.place, thing_names(shown, asked)
    hero, *others = figures_of(shown.reading, place, asked.names)
    bodies = {extra.character: extra.body for extra in extras}
    figures = [
        _described(place.things.index(thing), one.name, thing)
        | {"can_move": thing.lifted}
        | ({"clips": sorted(CLIPS[bodies[thing.character]])} if thing.character in bodies else {})
        for one in others[:MOST_FIGURES]
        if (thing := one.thing)
    ]
    spots = lay_out(place, None, names).spots
    ground = [spot for name, spot in spots.items() if name not in AT_THE_COSTAR]
    said = [one.text for page in (shown.reading, *shown.later) for one in page.balloons if one.text]
    return {
        "wish": asked.wish,
        "what_goes_wrong": asked.trouble,
        "plot": PLOTS[asked.plot].summary if asked.plot else "",
        "page_words": " / ".join(said)[-MOST_PAGE_WORDS:],
        "setting": shown.setting or place.kind,
        "hero": {
            "name": hero.name,
            "body": body,
            "position": _on_ground(place.hero_position),
            "clips": sorted(set(clips) - {"as_drawn"}),
        },
        "figures": figures,
        "things": [_described(i, names[i], place.things[i]) for i in _landmarks(shown, names)],
        "open_ground": [
            {"position": _on_ground(spot.position or START), "beside": spot.name} for spot in ground
        ],
        "reader_actions": READER_ACTIONS,
        "stock_props": STOCK_PROPS,
        "stock_moods": list(STOCK_MOODS),
    }


def _landmarks(shown: Shown, names: dict[int, str]) -> list[int]:
    """Those that can be walked to, the artist's own and the nearest first."""
    things, footing = shown.place.things, Footing.of(shown.place.walk_map)
    near = [
        index
        for index in names
        if footing.distances(things[index].position).min() < things[index].radius + WITHIN_EARSHOT
    ]
    near.sort(key=lambda index: (not things[index].drawn, apart(things[index].position, START)))
    return near[:MOST_THINGS]


def _described(index: int, name: str, thing: Thing) -> dict[str, object]:
    return {"thing": index, "name": name, "position": _on_ground(thing.position)}


def _on_ground(position: Vec3) -> list[float]:
    return [round(position[0], 1), round(position[2], 1)]
