"""Lifts a panel's other characters, so that they can turn, walk, flee and follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from inkwalk.book.store import Draft
from inkwalk.pipeline.casting import Player, stand, stored_player
from inkwalk.pipeline.choices import view_of
from inkwalk.pipeline.leaves import Leaf
from inkwalk.pipeline.reuse import figure_digest
from inkwalk.rig.gltf import encode_hero
from inkwalk.schema import Appearance, BodyKind, CastHero, PageReading, Place

MOST_EXTRAS = 2
"""Each costs seconds to make and a share of every frame. The rest stand in the world as drawn."""
WHOLE_ENOUGH = 0.45
TALL_ENOUGH = 0.12
"""Of the panel's size. A smaller figure is part of the distance."""
CLEAR_ENOUGH = 0.1
"""As `rate_view` has it. Less makes a figure that looks worse than its drawing does."""


@dataclass(frozen=True)
class Extra:
    """A character that is to be lifted."""

    character: int
    appearance: Appearance
    made_from: str
    kept: CastHero | None
    """What an earlier make lifted from the same drawing."""


def choose_extras(
    leaf: Leaf, reading: PageReading, panel: int, draft: Draft, stored: list[CastHero]
) -> list[Extra]:
    """The most prominent first. This is all that the world needs to know, and it is quick."""

    def clear_ones() -> Iterator[Extra]:
        for character, appearance in _most_prominent(reading, panel):
            body = reading.characters[character].body
            made_from = figure_digest(leaf.file, body, appearance)
            kept = next((c for c in stored if c.made_from == made_from and draft.has(c.file)), None)
            if kept or _is_clear(leaf, reading, appearance, body):
                yield Extra(character, appearance, made_from, kept)

    return list(islice(clear_ones(), MOST_EXTRAS))


def lift_extra(extra: Extra, leaf: Leaf, reading: PageReading, draft: Draft) -> Player:
    panel = extra.appearance.panel
    if extra.kept:
        return replace(stored_player(draft.folder, extra.kept), source_panel=panel)
    from inkwalk.hero.lift import lift_hero

    view = view_of(leaf.pixels, reading, extra.appearance, reading.characters[extra.character].body)
    figure = lift_hero(view.cutout, view.body)
    file = draft.add("extra", ".glb", encode_hero(figure))
    return Player(figure, file, panel, made_from=extra.made_from)


def extras_on_stage(
    extras: dict[int, Player], reading: PageReading, panel: int, place: Place
) -> list[CastHero]:
    """Those that the world has made room for."""
    return [
        stand(extras[t.character], t.character, reading, panel, place, t.position, t.height)
        for t in place.things
        if t.lifted and t.character is not None
    ]


def _most_prominent(reading: PageReading, panel: int) -> list[tuple[int, Appearance]]:
    """Characters that are drawn once in the panel, and whole."""
    least = TALL_ENOUGH * min(reading.panels[panel].box[2:])
    found = []
    for index, character in enumerate(reading.characters):
        here = [seen for seen in character.appearances if seen.panel == panel]
        if index != reading.hero and len(here) == 1:
            found.append((index, here[0]))
    fit = [(i, a) for i, a in found if a.wholeness >= WHOLE_ENOUGH and max(a.box[2:]) >= least]
    return sorted(fit, key=lambda pair: -pair[1].wholeness * pair[1].box[2] * pair[1].box[3])


def _is_clear(leaf: Leaf, reading: PageReading, appearance: Appearance, body: BodyKind) -> bool:
    from inkwalk.comic.cutout import cut_out_roughly
    from inkwalk.hero.views import rate_view

    return rate_view(cut_out_roughly(leaf.pixels, reading, appearance), body) >= CLEAR_ENOUGH
