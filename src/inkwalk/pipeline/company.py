"""Who and what a way in is played with: its hero, its extras and its world."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from numba import get_num_threads

from inkwalk.book.store import Draft
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.casting import (
    Player,
    drawn_player,
    given_player,
    on_stage,
    own_hero_among,
    returning_guest,
)
from inkwalk.pipeline.extras import MOST_EXTRAS, Extra, choose_extras, extras_on_stage, lift_extra
from inkwalk.pipeline.progress import Reporter
from inkwalk.pipeline.reuse import GIVEN, figure_digests, world_digest
from inkwalk.pipeline.unfinished import Unfinished
from inkwalk.pipeline.way_in import WayIn
from inkwalk.pipeline.worlds import make_world
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import Adventure, Book, CastHero, World
from inkwalk.services import Link, Services

if TYPE_CHECKING:
    from inkwalk.world.types import World as Built

BY = " by "
"""In what a world is made from, it stands before the service that made it."""


@dataclass(frozen=True)
class Sources:
    """What an author gives in place of the world that Inkwalk would build."""

    depth: Path | str | None = None
    world: "Path | Built | None" = None
    collider: Path | None = None


@dataclass(frozen=True)
class Company:
    player: Player
    hero: CastHero
    own_hero: CastHero | None
    extras: list[CastHero]
    world: World


def choose_guest(
    hero: Path | Hero | None, drawn_hero: bool, is_authors: bool, former: Book | None, draft: Draft
) -> Player | None:
    if hero is None:
        stays = former and former.adventure.hero.guest and not drawn_hero
        return returning_guest(draft, former.adventure.hero) if former and stays else None
    if drawn_hero:
        raise InkwalkError("A book has one hero; leave out either --hero or --drawn-hero.")
    given = hero if isinstance(hero, Hero) else load_hero(hero)
    return given_player(given, draft, is_guest=not is_authors)


def assemble(
    way: WayIn,
    guest: Player | None,
    sources: Sources,
    draft: Unfinished,
    reporter: Reporter,
    services: Services,
) -> Company:
    leaf, reading, panel = way.leaf, way.reading, way.panel
    marble = services.chosen("world")
    kept = _kept(way, marble, services, draft) if sources == Sources() else None
    own = own_hero_among([*filter(None, [way.earlier]), *way.on_page], leaf, reading, draft)
    stored = [cast for other in way.on_page for cast in other.extras]
    with _helpers() as helpers:
        with reporter.step("hero"):
            lifting = helpers.submit(lambda: guest or _drawn(way, own, draft))
            chosen = (
                [] if kept or sources.world else choose_extras(leaf, reading, panel, draft, stored)
            )
            lifted = {extra.character for extra in chosen}
            build: Callable[[], World] = partial(_world, way, sources, lifted, marble, draft)
            if not (kept or marble):  # Marble asks and charges, so it waits for the rest.
                build = helpers.submit(build).result
            lifts = {one.character: helpers.submit(_extra, way, one, draft) for one in chosen}
            player = lifting.result()
            extras = {character: lift.result() for character, lift in lifts.items()}
        with reporter.step("world"):
            world = kept.world if kept else build()
    hero = on_stage(player, reading, panel, world.place)
    if kept and kept.hero.file == hero.file:
        # Worked out again from the stored file, it would differ by rounding.
        hero.start, hero.scale = kept.hero.start, kept.hero.scale
    others = kept.extras if kept else extras_on_stage(extras, reading, panel, world.place)
    return Company(player, hero, own if player.is_guest else None, others, world)


@contextmanager
def _helpers() -> Iterator[ThreadPoolExecutor]:
    """Figures and the world are made side by side, as each keeps only about one core busy."""
    helpers = ThreadPoolExecutor(min(2 + MOST_EXTRAS, get_num_threads()))
    try:
        yield helpers
    finally:
        helpers.shutdown(cancel_futures=True)


def _made_from(way: WayIn, marble: Link | None) -> str:
    digest = world_digest(way.leaf.file, way.reading, way.panel)
    return f"{digest}{BY}{marble.service.name} {marble.model('')}".strip() if marble else digest


def _kept(way: WayIn, marble: Link | None, services: Services, draft: Draft) -> Adventure | None:
    """The earlier way in, if its world still stands. Who built it counts only if that is chosen."""
    if (earlier := way.earlier) is None:
        return None
    world = earlier.world
    made_from = world.made_from if "world" in services.use else world.made_from.split(BY)[0]
    files = [world.splats, world.collider, world.lighter, *(cast.file for cast in earlier.extras)]
    stands = made_from in (_made_from(way, marble), GIVEN) and draft.has(*filter(None, files))
    return earlier if stands else None


def _drawn(way: WayIn, own: CastHero | None, draft: Unfinished) -> Player:
    reading, character = way.reading, way.reading.hero or 0
    drawings = (
        [] if reading.hero is None else figure_digests(way.leaf.file, reading.characters[character])
    )
    made_from = f"hero {reading.hero} {way.panel} {sorted(drawings)}"
    players = draft.figures(made_from) or {
        character: drawn_player(way.leaf, reading, way.panel, draft, own)
    }
    draft.note_figures(made_from, players)
    return players[character]


def _extra(way: WayIn, extra: Extra, draft: Unfinished) -> Player:
    made_from = f"extra {way.panel} {extra.character} {extra.made_from}"
    players = draft.figures(made_from) or {
        extra.character: lift_extra(extra, way.leaf, way.reading, draft)
    }
    draft.note_figures(made_from, players)
    return players[extra.character]


def _world(
    way: WayIn, sources: Sources, lifted: set[int], marble: Link | None, draft: Unfinished
) -> World:
    pixels, reading, panel = way.leaf.pixels, way.reading, way.panel
    made_from = GIVEN if sources.world is not None else _made_from(way, marble)
    is_plain = sources == Sources()
    if is_plain and (world := draft.world(made_from)):
        return world
    if marble:
        from inkwalk.pipeline.hosted_world import marble_world

        sources = replace(sources, world=marble_world(marble, pixels, reading, panel, lifted))
    world = make_world(pixels, reading, panel, draft, lifted=lifted, **vars(sources))
    world.made_from = made_from
    if is_plain:
        draft.note_world(made_from, world)
    return world
