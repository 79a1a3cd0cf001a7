"""From a comic to a playable book. What the folder's book already has is reused."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from os import PathLike
from pathlib import Path

from inkwalk.book.store import Draft, book_to_replace
from inkwalk.comic.files import open_comic
from inkwalk.comic.load import check_point
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.casting import (
    Player,
    drawn_player,
    given_player,
    on_stage,
    own_hero_among,
    returning_guest,
)
from inkwalk.pipeline.choices import best_panel, character_box, check_panel
from inkwalk.pipeline.extras import extras_on_stage, lift_extras
from inkwalk.pipeline.leaves import Leaf, Leaves
from inkwalk.pipeline.progress import Listener, Reporter
from inkwalk.pipeline.read import read_cast, read_panels
from inkwalk.pipeline.redraw import with_cast_drawn_in
from inkwalk.pipeline.reuse import GIVEN, endings_on, orphaned_work, ways_in, world_digest
from inkwalk.pipeline.telling import Brief, Setting, tell
from inkwalk.pipeline.worlds import check_sources, make_world
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import Adventure, Book, Direction, PageReading, Point
from inkwalk.story.script import read_script
from inkwalk.world.types import World

COMPANION_NOTE = "No character was found on this page, so Inky, our own dog, comes along."
MOST_ENDING_PAGES = 6

FilePath = str | PathLike[str]


def make(
    comic: FilePath | None,
    book: FilePath,
    *,
    page: int | None = None,
    panel: int | None = None,
    direction: Direction | None = None,
    reading: PageReading | None = None,
    title: str | None = None,
    hero_at: Point | None = None,
    hero: FilePath | Hero | None = None,
    drawn_hero: bool = False,
    world: FilePath | World | None = None,
    collider: FilePath | None = None,
    depth: FilePath | None = None,
    story: FilePath | None = None,
    wish: str | None = None,
    names: Mapping[str, str] | None = None,
    trouble: str | None = None,
    plot: str | None = None,
    ending_at: int | None = None,
    progress: Listener | None = None,
) -> Book:
    """Makes the folder `book` a playable book, with a way in at one `panel` of one `page`.

    Both count from 0, and whatever is left out is guessed. Where `book` already holds this comic,
    its choices, its other ways in and its endings stay, only what a new choice affects is made
    again, and `comic` may be None. docs/books.md describes each choice.
    """
    draft, reporter = Draft(Path(book)), Reporter(progress)
    depth = depth if isinstance(depth, str | None) else Path(depth)
    world = world if isinstance(world, World | None) else Path(world)
    collider = None if collider is None else Path(collider)
    check_sources(depth, world, collider)
    brief = Brief(None if story is None else Path(story), wish, names, trouble, plot)
    if brief.story:
        read_script(brief.story)
    with nullcontext() if comic is None else open_comic(Path(comic)) as opened:
        leaves = Leaves(opened, draft)
        leaf = leaves.open(leaves.usual_number if page is None else page)
        later = _ending_leaves(leaves, leaf, ending_at)
    check_point((leaf.pixels.shape[1], leaf.pixels.shape[0]), hero_at, "page")
    former, index = leaves.former, leaves.index_of(leaf)
    guest = _guest(hero, drawn_hero, isinstance(world, World), former, draft)

    reading = _read(leaf, reading, direction, leaves.direction, panel, reporter)
    if hero_at is not None:
        from inkwalk.comic.characters import character_at

        reading.hero = character_at(leaf.pixels, reading, hero_at)
    leaves.keep(leaf, reading)
    ways = ways_in(former, leaves.pages)
    on_page = [way for way in ways if way.page == index]
    reporter.panel = panel = _panel(reading, on_page, leaf) if panel is None else panel
    earlier = next((way for way in on_page if way.panel == panel), None)
    made_from = GIVEN if world is not None else world_digest(leaf.file, reading, panel)
    kept = earlier if (world, collider, depth) == (None,) * 3 else None
    kept = kept if kept and _still_stands(kept, made_from, draft) else None

    with reporter.step("hero"):
        own = own_hero_among([*filter(None, [earlier]), *on_page], leaf, reading, draft)
        player = guest or drawn_player(leaf, reading, panel, draft, own)
        stored = [cast for way in on_page for cast in way.extras]
        extras = {} if kept or world else lift_extras(leaf, reading, panel, draft, stored)
    with reporter.step("world"):
        if kept:
            built = kept.world
        else:
            built = make_world(
                leaf.pixels,
                reading,
                panel,
                draft,
                lifted=extras.keys(),
                depth=depth,
                world=world,
                collider=collider,
            )
            built.made_from = made_from
    with reporter.step("story"):
        stays = earlier and ending_at is None
        ending_pages = earlier.ending_pages if earlier and stays else list(map(leaves.skim, later))
        cast = on_stage(player, reading, panel, built.place)
        if kept and kept.hero.file == cast.file:
            # Worked out again from the stored file, it would differ by rounding.
            cast.start, cast.scale = kept.hero.start, kept.hero.scale
        others = kept.extras if kept else extras_on_stage(extras, reading, panel, built.place)
        replaced = [leaves.pages[one].reading for one in ending_pages]
        setting = Setting(reading, panel, built.place, player.hero, cast, others, replaced)
        story_file, graph, premise = tell(setting, brief, draft, former, earlier)
        premise.kept = [*premise.kept, *orphaned_work(draft.folder, former, ways)]
    with reporter.step("save"):
        adventure = Adventure(
            page=index,
            panel=panel,
            hero=cast,
            own_hero=own if player.is_guest else None,
            extras=others,
            world=built,
            story=story_file,
            graph=graph,
            premise=premise,
            ending_pages=ending_pages,
        )
        made = Book(
            title=title or (former.title if former else leaves.title),
            pages=leaves.pages,
            page_count=leaves.count,
            adventure=adventure,
            other_adventures=[way for way in ways if way is not earlier],
            notes=[COMPANION_NOTE] if reading.hero is None and not player.made_from else [],
        )
        # Read again, since an ending may have been drawn in the meantime.
        latest = former and book_to_replace(draft.folder)
        made.endings = endings_on(leaves.pages, latest) if latest else []
        made = draft.commit(made)
        is_recast = not earlier or (earlier.hero, earlier.graph) != (cast, graph)
        return with_cast_drawn_in(draft.folder, made, is_recast)


def _ending_leaves(leaves: Leaves, played: Leaf, first: int | None) -> list[Leaf]:
    if first is None or first == played.number:
        return []
    if first < played.number:
        raise InkwalkError(
            f"The ending cannot start before page {played.number + 1}, which is stepped into."
        )
    pages = [leaves.open(first)]
    with suppress(InkwalkError):  # A blank or damaged page ends the run.
        for number in range(first + 1, min(first + MOST_ENDING_PAGES, leaves.count)):
            pages.append(leaves.open(number))  # noqa: PERF401
    return pages


def _guest(
    hero: FilePath | Hero | None,
    drawn_hero: bool,
    is_authors: bool,
    former: Book | None,
    draft: Draft,
) -> Player | None:
    if hero is None:
        stays = former and former.adventure.hero.guest and not drawn_hero
        return returning_guest(draft, former.adventure.hero) if former and stays else None
    if drawn_hero:
        raise InkwalkError("A book has one hero; leave out either --hero or --drawn-hero.")
    given = hero if isinstance(hero, Hero) else load_hero(Path(hero))
    return given_player(given, draft, is_guest=not is_authors)


def _read(
    leaf: Leaf,
    given: PageReading | None,
    direction: Direction | None,
    usual_direction: Direction | None,
    panel: int | None,
    reporter: Reporter,
) -> PageReading:
    known, stored = given, leaf.stored
    if not known and stored and not stored.skimmed:
        known = stored.reading if direction in (None, stored.reading.direction) else None
    if known is None:
        reading = read_panels(leaf.pixels, direction or usual_direction, reporter)
    elif known.size == leaf.pixels.shape[1::-1]:
        reading = reporter.reading = known.model_copy(deep=True)
    else:
        raise InkwalkError("That reading is of another page; read this one first.")
    if panel is not None:
        check_panel(reading, panel)
    if known is None:
        return read_cast(leaf.pixels, reading, reporter)
    reporter.skip("panels", "characters")
    return reading


def _panel(reading: PageReading, on_page: list[Adventure], leaf: Leaf) -> int:
    """The last that was entered, unless a new hero is not in it."""
    if on_page and leaf.stored:
        last, same_hero = on_page[0].panel, leaf.stored.reading.hero == reading.hero
        if same_hero or character_box(reading, reading.hero, last):
            return last
    return best_panel(reading)


def _still_stands(adventure: Adventure, made_from: str, draft: Draft) -> bool:
    world = adventure.world
    files = [world.splats, world.collider, world.lighter, *(cast.file for cast in adventure.extras)]
    return world.made_from in (made_from, GIVEN) and draft.has(*filter(None, files))
