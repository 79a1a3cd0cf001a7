"""From a comic page to a playable book. What the folder's book already has is reused."""

from os import PathLike
from pathlib import Path

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft, book_to_replace, is_as_written, title_of
from inkwalk.comic.load import check_point, load_page
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.casting import (
    Player,
    drawn_player,
    guest_player,
    on_stage,
    returning_guest,
    stored_player,
)
from inkwalk.pipeline.choices import best_panel, check_panel, hero_box
from inkwalk.pipeline.opened import encode_png
from inkwalk.pipeline.progress import Listener, Reporter
from inkwalk.pipeline.read import read_cast, read_panels
from inkwalk.pipeline.telling import tell
from inkwalk.pipeline.worlds import make_world
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import (
    Adventure,
    Book,
    Direction,
    Page,
    PageReading,
    Point,
)

COMPANION_NOTE = "No character was found on this page, so Inky, our own dog, comes along."


def make(
    comic: str | PathLike[str],
    book: str | PathLike[str],
    *,
    panel: int | None = None,
    hero_at: Point | None = None,
    hero: str | PathLike[str] | Hero | None = None,
    drawn_hero: bool = False,
    direction: Direction | None = None,
    title: str | None = None,
    reading: PageReading | None = None,
    progress: Listener | None = None,
) -> Book:
    """Makes the folder `book` a playable book of one comic page.

    `panel`, counted from 0, is the panel to step into, and `hero_at` is a point on the hero in
    the page's pixels. Both are guessed unless given. Where `book` already holds this page, its
    earlier choices and its endings stay, and only what a new choice affects is made again.
    `hero`, a hero or its file, plays the drawn hero's part until `drawn_hero` gives it back.
    A `reading` of the page, from `read` or corrected, saves reading it again.
    """
    page, draft, reporter = load_page(Path(comic)), Draft(Path(book)), Reporter(progress)
    check_point((page.shape[1], page.shape[0]), hero_at, "page")
    page_file = draft.add("page", ".png", encode_png(page))
    former = _former_book(draft.folder, page_file)
    guest = _guest(hero, drawn_hero, former, draft)
    known = former.pages[0].reading if former else None
    if reading is None and known and direction in (None, known.direction):
        reading = known
    # Stored panels and characters are numbered by the stored reading.
    earlier = former.adventure if former and reading == known else None

    reading = _read(page, reading, direction, panel, reporter)
    if hero_at is not None:
        from inkwalk.comic.characters import character_at

        reading.hero = character_at(page, reading, hero_at)
    if earlier and earlier.hero.character != reading.hero:
        if panel is None and hero_box(reading, earlier.panel):
            panel = earlier.panel
        earlier = None
    if panel is None:
        panel = earlier.panel if earlier else best_panel(reading)
    reporter.panel = panel

    with reporter.step("hero"):
        player = guest or _lift(page, reading, panel, draft, earlier)
    if earlier and not (
        earlier.panel == panel and draft.has(earlier.world.splats, earlier.world.collider)
    ):
        earlier = None
    with reporter.step("world"):
        world = earlier.world if earlier else make_world(page, reading, panel, draft)
    with reporter.step("story"):
        story, graph = tell(world.place, player.hero, draft, former if earlier else None)
    with reporter.step("save"):
        cast = on_stage(player, reading, panel, world.place)
        # Read again, since an ending may have been drawn in the meantime.
        former = _former_book(draft.folder, page_file)
        return draft.commit(
            Book(
                title=title or (former.title if former else title_of(Path(comic))),
                pages=[Page(file=page_file, reading=reading)],
                adventure=Adventure(
                    page=0, panel=panel, hero=cast, world=world, story=story, graph=graph
                ),
                endings=former.endings if former else [],
                notes=[COMPANION_NOTE] if reading.hero is None and not guest else [],
            )
        )


def _guest(
    hero: str | PathLike[str] | Hero | None, drawn_hero: bool, former: Book | None, draft: Draft
) -> Player | None:
    if hero is None:
        stays = former and former.adventure.hero.guest and not drawn_hero
        return returning_guest(draft, former.adventure.hero) if former and stays else None
    if drawn_hero:
        raise InkwalkError("A book has one hero; leave out either --hero or --drawn-hero.")
    return guest_player(hero if isinstance(hero, Hero) else load_hero(Path(hero)), draft)


def _former_book(folder: Path, page_file: str) -> Book | None:
    """The folder's book, if it is of this page. One of another page may go unless it holds work."""
    former = book_to_replace(folder)
    if former is None or former.pages[0].file == page_file:
        return former
    story = former.adventure.story
    if former.endings or ((folder / story).exists() and not is_as_written(folder, former, story)):
        raise InkwalkError(
            f"{folder} holds another page's endings or edited story; choose a new folder."
        )
    return None


def _read(
    page: Rgb,
    known: PageReading | None,
    direction: Direction | None,
    panel: int | None,
    reporter: Reporter,
) -> PageReading:
    if known is None:
        reading = read_panels(page, direction, reporter)
    elif known.size == (page.shape[1], page.shape[0]):
        reading = reporter.reading = known.model_copy(deep=True)
    else:
        raise InkwalkError("That reading is of another page; read this one first.")
    if panel is not None:
        check_panel(reading, panel)
    if known is None:
        return read_cast(page, reading, reporter)
    reporter.skip("panels", "characters")
    return reading


# The steps import what they need as they run: the models take seconds to import, and a reused
# step needs none of them.


def _lift(
    page: Rgb, reading: PageReading, panel: int, draft: Draft, earlier: Adventure | None
) -> Player:
    if earlier and not earlier.hero.guest and draft.has(earlier.hero.file):
        return stored_player(draft.folder, earlier.hero)
    return drawn_player(page, reading, panel, draft)
