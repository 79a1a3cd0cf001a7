"""Lifts a panel's other characters, so that they can turn, walk, flee and follow."""

from dataclasses import replace

from inkwalk.book.store import Draft
from inkwalk.pipeline.casting import Player, stand, stored_player
from inkwalk.pipeline.leaves import Leaf
from inkwalk.pipeline.reuse import figure_digest
from inkwalk.rig.gltf import encode_hero
from inkwalk.schema import Appearance, CastHero, PageReading, Place

MOST_EXTRAS = 2
"""Each costs seconds to make and a share of every frame. The rest stand in the world as drawn."""
WHOLE_ENOUGH = 0.45
TALL_ENOUGH = 0.12
"""Of the panel's size. A smaller figure is part of the distance."""
CLEAR_ENOUGH = 0.1
"""As `rate_view` has it. Less makes a figure that looks worse than its drawing does."""


def lift_extras(
    leaf: Leaf, reading: PageReading, panel: int, draft: Draft, stored: list[CastHero]
) -> dict[int, Player]:
    """By character. One of `stored` that was lifted from the same drawing is used again."""
    extras: dict[int, Player] = {}
    for character, appearance in _most_prominent(reading, panel):
        made_from = figure_digest(leaf.file, reading.characters[character].body, appearance)
        kept = next((c for c in stored if c.made_from == made_from and draft.has(c.file)), None)
        if kept:
            extras[character] = replace(stored_player(draft.folder, kept), source_panel=panel)
        elif lifted := _lift(leaf, reading, character, appearance, draft):
            extras[character] = replace(lifted, made_from=made_from)
        if len(extras) == MOST_EXTRAS:
            break
    return extras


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


def _lift(
    leaf: Leaf, reading: PageReading, character: int, appearance: Appearance, draft: Draft
) -> Player | None:
    from inkwalk.comic.cutout import cut_out_roughly
    from inkwalk.hero.lift import lift_hero
    from inkwalk.hero.views import rate_view
    from inkwalk.pipeline.choices import view_of

    body = reading.characters[character].body
    if rate_view(cut_out_roughly(leaf.pixels, reading, appearance), body) < CLEAR_ENOUGH:
        return None
    view = view_of(leaf.pixels, reading, appearance, body)
    figure = lift_hero(view.cutout, view.body)
    return Player(figure, draft.add("extra", ".glb", encode_hero(figure)), appearance.panel)
