"""Who plays a book's hero: the drawn character, our own dog, or a guest from a hero file."""

from dataclasses import dataclass, replace
from pathlib import Path

from inkwalk.book.store import Draft
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.choices import best_view, character_box
from inkwalk.pipeline.hero_steps import placed
from inkwalk.pipeline.leaves import Leaf
from inkwalk.pipeline.reuse import GIVEN, figure_digest, figure_digests
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import Adventure, CastHero, PageReading, Place, Stance, Vec3
from inkwalk.story.entrance import Entrance, plan_entrance
from inkwalk.story.naming import checked_name


@dataclass(frozen=True)
class Player:
    hero: Hero
    file: str
    source_panel: int | None = None
    is_guest: bool = False
    made_from: str = ""


def stored_player(folder: Path, cast: CastHero) -> Player:
    hero = load_hero(folder / cast.file)
    return Player(hero, cast.file, cast.source_panel, cast.guest, cast.made_from)


def given_player(given: Hero, draft: Draft, is_guest: bool) -> Player:
    """The book gets a copy of its own, with every action that the hero lacked."""
    from inkwalk.motion.actions import with_actions

    hero = with_actions(replace(given, name=checked_name(given.name)))
    return Player(hero, draft.add("hero", ".glb", encode_hero(hero)), None, is_guest, GIVEN)


def returning_guest(draft: Draft, cast: CastHero) -> Player:
    if not draft.has(cast.file):
        raise InkwalkError(
            f"{draft.folder} has lost its hero's file; give --hero again, or --drawn-hero."
        )
    return stored_player(draft.folder, cast)


def own_hero_among(
    adventures: list[Adventure], leaf: Leaf, reading: PageReading, draft: Draft
) -> CastHero | None:
    """The page's own hero, if one of the page's adventures already has it."""

    def plays_the_hero(cast: CastHero) -> bool:
        if reading.hero is None or cast.made_from == GIVEN:
            return cast.character == reading.hero
        return cast.made_from in figure_digests(leaf.file, reading.characters[reading.hero])

    casts = (adventure.own_hero or adventure.hero for adventure in adventures)
    return next((c for c in casts if not c.guest and plays_the_hero(c) and draft.has(c.file)), None)


def drawn_player(
    leaf: Leaf, reading: PageReading, panel: int, draft: Draft, kept: CastHero | None
) -> Player:
    if reading.hero is None:
        from inkwalk.hero.animals.companion import make_companion

        if kept:
            return stored_player(draft.folder, kept)
        companion = make_companion()
        return Player(companion, draft.add("hero", ".glb", encode_hero(companion)))
    character = reading.characters[reading.hero]
    if kept:
        # Panels may have been numbered anew since.
        sources = (
            seen.panel
            for seen in character.appearances
            if figure_digest(leaf.file, character.body, seen) == kept.made_from
        )
        return replace(stored_player(draft.folder, kept), source_panel=next(sources, None))
    from inkwalk.hero.lift import lift_hero

    view = best_view(leaf.pixels, reading, character, panel)
    hero = placed(lift_hero(view.cutout, view.body), reading.size, view.box)
    file = draft.add("hero", ".glb", encode_hero(hero))
    made_from = figure_digest(leaf.file, character.body, view.appearance)
    return Player(hero, file, view.appearance.panel, made_from=made_from)


def on_stage(player: Player, reading: PageReading, panel: int, place: Place) -> CastHero:
    if place.hero_yaw is not None:
        start = Stance(position=place.hero_position, yaw=place.hero_yaw)
        return _cast(player, reading.hero, Entrance(start, 1.0, as_drawn=False))
    drawn = None if reading.hero is None else reading.characters[reading.hero].body
    # A dog that stands in for a man keeps a dog's size.
    height = None if player.is_guest and player.hero.body != drawn else place.hero_drawn_height
    return stand(player, reading.hero, reading, panel, place, place.hero_position, height)


def stand(
    player: Player,
    character: int | None,
    reading: PageReading,
    panel: int,
    place: Place,
    position: Vec3,
    drawn_height: float | None,
) -> CastHero:
    """Where, and as large as, the panel shows the character."""
    drawing, lifted_here = character_box(reading, character, panel), player.source_panel == panel
    entrance = plan_entrance(
        player.hero, place.camera, position, drawn_height, drawing, lifted_here
    )
    return _cast(player, character, entrance)


def _cast(player: Player, character: int | None, entrance: Entrance) -> CastHero:
    return CastHero(
        file=player.file,
        body=player.hero.body,
        character=character,
        source_panel=player.source_panel,
        start=entrance.start,
        scale=entrance.scale,
        as_drawn=entrance.as_drawn,
        guest=player.is_guest,
        name=player.hero.name,
        made_from=player.made_from,
    )
