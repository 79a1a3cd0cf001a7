"""From a comic to a playable book. What the folder's book already has is reused."""

from collections.abc import Mapping
from contextlib import nullcontext
from os import PathLike
from pathlib import Path

from inkwalk.book.store import Draft
from inkwalk.comic.files import open_comic
from inkwalk.comic.load import check_point
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.company import BY, Company, Sources, assemble, choose_guest
from inkwalk.pipeline.in_between import frames_kept, with_way_in_painted
from inkwalk.pipeline.leaves import Leaves, Source
from inkwalk.pipeline.progress import Listener, Reporter
from inkwalk.pipeline.redraw import with_cast_drawn_in
from inkwalk.pipeline.reuse import GIVEN, endings_on, orphaned_work
from inkwalk.pipeline.telling import Brief, Setting, tell
from inkwalk.pipeline.unfinished import Unfinished
from inkwalk.pipeline.way_in import WayIn, ending_leaves, enter, read_leaf
from inkwalk.pipeline.worlds import check_sources
from inkwalk.rig.hero import Hero
from inkwalk.schema import Adventure, Book, Direction, PageReading, Point
from inkwalk.services import LOCAL, Services
from inkwalk.services.catalogue import BOOK_STEPS
from inkwalk.story.script import read_script
from inkwalk.world.types import World

COMPANION_NOTE = "No character was found on this page, so Inky, our own dog, comes along."
AUTHORS_WORLD_NOTE = "This panel keeps the world that its author gave it, so Marble was not asked."
REBUILT_NOTE = "This world was built here, in place of Marble's. Choose Marble again to keep that."

FilePath = str | PathLike[str]


def make(
    comic: FilePath | Source | None,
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
    services: Services = LOCAL,
    progress: Listener | None = None,
) -> Book:
    """Makes the folder `book` a playable book, with a way in at one `panel` of one `page`.

    Both count from 0, and whatever is left out is guessed. Where `book` already holds this comic,
    its choices, its other ways in and its endings stay, only what a new choice affects is made
    again, and `comic` may be None. docs/making.md describes each choice.
    """
    services.check(BOOK_STEPS)
    sources = _checked_sources(depth, world, collider, services)
    brief = Brief(None if story is None else Path(story), wish, names, trouble, plot)
    if brief.story:
        read_script(brief.story)
    hero, reporter = hero if isinstance(hero, Hero | None) else Path(hero), Reporter(progress)
    opening = open_comic(comic) if isinstance(comic, str | PathLike) else nullcontext(comic)
    with opening as opened, Unfinished(Path(book)) as draft:
        leaves = Leaves(opened, draft)
        leaf = leaves.open(leaves.usual_number if page is None else page)
        later = ending_leaves(leaves, leaf, ending_at)
        check_point((leaf.pixels.shape[1], leaf.pixels.shape[0]), hero_at, "page")
        guest = choose_guest(hero, drawn_hero, isinstance(world, World), leaves.former, draft)
        reading = read_leaf(
            leaf, reading, direction, leaves.direction, panel, reporter, draft, services
        )
        if hero_at is not None:
            from inkwalk.comic.characters import character_at

            reading.hero = character_at(leaf.pixels, reading, hero_at)
        way = enter(leaves, leaf, reading, panel)
        reporter.panel = way.panel
        company = assemble(way, guest, sources, draft, reporter, services)
        with reporter.step("story"):
            if way.earlier and ending_at is None:
                ending_pages = way.earlier.ending_pages
            else:
                ending_pages = list(map(leaves.skim, later))
            adventure = _told(way, company, ending_pages, brief, leaves, draft, services)
        with reporter.step("save"):
            notes = _notes(way, company, services)
            return _bound(way, adventure, title, notes, leaves, draft, services)


def _checked_sources(
    depth: FilePath | None,
    world: FilePath | World | None,
    collider: FilePath | None,
    services: Services,
) -> Sources:
    sources = Sources(
        depth if isinstance(depth, str | None) else Path(depth),
        world if isinstance(world, World | None) else Path(world),
        None if collider is None else Path(collider),
    )
    if sources != Sources() and services.chosen("world"):
        raise InkwalkError(
            "Marble makes the whole world; leave out --depth, --world and --collider."
        )
    check_sources(sources.depth, sources.world, sources.collider)
    return sources


def _told(
    way: WayIn,
    company: Company,
    ending_pages: list[int],
    brief: Brief,
    leaves: Leaves,
    draft: Draft,
    services: Services,
) -> Adventure:
    replaced = [leaves.pages[one].reading for one in ending_pages]
    place, figure = company.world.place, company.player.hero
    setting = Setting(way.reading, way.panel, place, figure, company.hero, company.extras, replaced)
    story, graph, premise = tell(setting, brief, draft, leaves.former, way.earlier, services)
    premise.kept = [*premise.kept, *orphaned_work(draft.folder, leaves.former, way.ways)]
    return Adventure(
        page=way.page,
        panel=way.panel,
        hero=company.hero,
        own_hero=company.own_hero,
        extras=company.extras,
        world=company.world,
        story=story,
        graph=graph,
        premise=premise,
        ending_pages=ending_pages,
        asked=way.earlier.asked if way.earlier else "",
    )


def _notes(way: WayIn, company: Company, services: Services) -> list[str]:
    world, earlier = company.world, way.earlier
    was_hosted = earlier and BY in earlier.world.made_from and "world" not in services.use
    notes = {
        COMPANION_NOTE: way.reading.hero is None and not company.player.made_from,
        AUTHORS_WORLD_NOTE: services.chosen("world") and world.made_from == GIVEN,
        REBUILT_NOTE: was_hosted and BY not in world.made_from and world.made_from != GIVEN,
    }
    return [note for note, holds in notes.items() if holds]


def _bound(
    way: WayIn,
    adventure: Adventure,
    title: str | None,
    notes: list[str],
    leaves: Leaves,
    draft: Draft,
    services: Services,
) -> Book:
    former, earlier = leaves.former, way.earlier
    adventure.between = frames_kept(earlier, adventure, draft)
    made = Book(
        title=title or (former.title if former else leaves.title),
        pages=leaves.pages,
        page_count=leaves.count,
        adventure=adventure,
        other_adventures=[other for other in way.ways if other is not earlier],
        endings=endings_on(leaves.pages, former) if former else [],
        notes=notes,
        credits=former.credits if former else "",
    )
    made = draft.commit(made)
    is_recast = not earlier or (earlier.hero, earlier.graph) != (adventure.hero, adventure.graph)
    made = with_cast_drawn_in(draft.folder, made, is_recast, services)
    return with_way_in_painted(draft.folder, made, services)
