"""Who plays a book's hero: the drawn character, our own dog, or a guest from a hero file."""

from dataclasses import dataclass, replace
from pathlib import Path

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.choices import best_view, hero_box
from inkwalk.pipeline.hero_steps import placed
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import CastHero, PageReading, Place
from inkwalk.story.entrance import plan_entrance
from inkwalk.story.naming import checked_name


@dataclass(frozen=True)
class Player:
    hero: Hero
    file: str
    source_panel: int | None = None
    is_guest: bool = False


def stored_player(folder: Path, cast: CastHero) -> Player:
    return Player(load_hero(folder / cast.file), cast.file, cast.source_panel, cast.guest)


def guest_player(guest: Hero, draft: Draft) -> Player:
    """The book gets a copy of its own, with every action that the guest lacked."""
    from inkwalk.motion.actions import with_actions

    hero = with_actions(replace(guest, name=checked_name(guest.name)))
    return Player(hero, draft.add("hero", ".glb", encode_hero(hero)), is_guest=True)


def returning_guest(draft: Draft, cast: CastHero) -> Player:
    if not draft.has(cast.file):
        raise InkwalkError(
            f"{draft.folder} has lost its hero's file; give --hero again, or --drawn-hero."
        )
    return stored_player(draft.folder, cast)


def drawn_player(page: Rgb, reading: PageReading, panel: int, draft: Draft) -> Player:
    if reading.hero is None:
        from inkwalk.hero.animals.companion import make_companion

        hero, source_panel = make_companion(), None
    else:
        from inkwalk.hero.lift import lift_hero

        view = best_view(page, reading, reading.characters[reading.hero], panel)
        hero = placed(lift_hero(view.cutout, view.body), reading.size, view.box)
        source_panel = view.panel
    return Player(hero, draft.add("hero", ".glb", encode_hero(hero)), source_panel)


def on_stage(player: Player, reading: PageReading, panel: int, place: Place) -> CastHero:
    drawn = None if reading.hero is None else reading.characters[reading.hero].body
    # A dog that stands in for a man keeps a dog's size.
    own_size = player.is_guest and player.hero.body != drawn
    drawing = None if own_size else hero_box(reading, panel)
    entrance = plan_entrance(player.hero, place, drawing, player.source_panel == panel)
    return CastHero(
        file=player.file,
        body=player.hero.body,
        character=reading.hero,
        source_panel=player.source_panel,
        start=entrance.start,
        scale=entrance.scale,
        as_drawn=entrance.as_drawn,
        guest=player.is_guest,
        name=player.hero.name,
    )
