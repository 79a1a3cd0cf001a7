"""From a comic page to a playable book. What the folder's book already has is reused."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft, book_to_replace, is_as_written, title_of
from inkwalk.comic.load import load_page
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.choices import best_panel, best_view, check_panel, hero_box
from inkwalk.pipeline.opened import encode_png
from inkwalk.pipeline.progress import Listener, Reporter
from inkwalk.pipeline.read import read_cast, read_panels
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.rig.hero import Hero
from inkwalk.schema import (
    Adventure,
    Book,
    CastHero,
    Direction,
    Graph,
    Page,
    PageReading,
    Place,
    Point,
    World,
)
from inkwalk.splats.spz import encode_spz
from inkwalk.story.entrance import plan_entrance
from inkwalk.story.graph import compile_story
from inkwalk.story.props import build_prop
from inkwalk.story.quest import write_quest
from inkwalk.story.source import load_story, story_to_toml

COMPANION_NOTE = "No character was found on this page, so Inky, our own dog, comes along."


@dataclass(frozen=True)
class Lifted:
    hero: Hero
    file: str
    source_panel: int | None


def make(
    comic: str | PathLike[str],
    book: str | PathLike[str],
    *,
    panel: int | None = None,
    hero_at: Point | None = None,
    direction: Direction | None = None,
    title: str | None = None,
    reading: PageReading | None = None,
    progress: Listener | None = None,
) -> Book:
    """Makes the folder `book` a playable book of one comic page.

    `panel`, counted from 0, is the panel to step into, and `hero_at` is a point on the hero in
    the page's pixels. Both are guessed unless given. Where `book` already holds this page, its
    earlier choices and its endings stay, and only what a new choice affects is made again.
    A `reading` of the page, from `read` or corrected, saves reading it again.
    """
    page, draft, reporter = load_page(Path(comic)), Draft(Path(book)), Reporter(progress)
    _check_point(page, hero_at)
    page_file = draft.add("page", ".png", encode_png(page))
    former = _former_book(draft.folder, page_file)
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
        lifted = _lift(page, reading, panel, draft, earlier)
    if earlier and not (
        earlier.panel == panel and draft.has(earlier.world.splats, earlier.world.collider)
    ):
        earlier = None
    with reporter.step("world"):
        world = earlier.world if earlier else _build_world(page, reading, panel, draft)
    with reporter.step("story"):
        story, graph = _tell(world.place, lifted.hero, draft, earlier)
    with reporter.step("save"):
        drawing, lifted_here = hero_box(reading, panel), lifted.source_panel == panel
        entrance = plan_entrance(lifted.hero, world.place, drawing, lifted_here)
        hero = CastHero(
            file=lifted.file,
            body=lifted.hero.body,
            character=reading.hero,
            source_panel=lifted.source_panel,
            start=entrance.start,
            scale=entrance.scale,
            as_drawn=entrance.as_drawn,
        )
        # Read again, since an ending may have been drawn in the meantime.
        former = _former_book(draft.folder, page_file)
        return draft.commit(
            Book(
                title=title or (former.title if former else title_of(Path(comic))),
                pages=[Page(file=page_file, reading=reading)],
                adventure=Adventure(
                    page=0, panel=panel, hero=hero, world=world, story=story, graph=graph
                ),
                endings=former.endings if former else [],
                notes=[COMPANION_NOTE] if reading.hero is None else [],
            )
        )


def _check_point(page: Rgb, point: Point | None) -> None:
    height, width = page.shape[:2]
    if point is not None and not (0 <= point[0] < width and 0 <= point[1] < height):
        raise InkwalkError(
            f"The point {point[0]:g},{point[1]:g} is off the page, which is {width}x{height}."
        )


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
) -> Lifted:
    if earlier and draft.has(earlier.hero.file):
        return Lifted(
            load_hero(draft.folder / earlier.hero.file),
            earlier.hero.file,
            earlier.hero.source_panel,
        )
    if reading.hero is None:
        from inkwalk.hero.companion import make_companion

        hero, source_panel = make_companion(), None
    else:
        from inkwalk.hero.lift import lift_hero

        character = reading.characters[reading.hero]
        view = best_view(page, reading, character, panel)
        hero, source_panel = lift_hero(view.cutout, view.body), view.panel
    return Lifted(hero, draft.add("hero", ".glb", encode_hero(hero)), source_panel)


def _build_world(page: Rgb, reading: PageReading, panel: int, draft: Draft) -> World:
    from trimesh.exchange.gltf import export_glb

    from inkwalk.comic.scene import study_panel
    from inkwalk.world.build import build_world

    built = build_world(study_panel(page, reading, panel, reading.hero))
    return World(
        splats=draft.add("world", ".spz", encode_spz(built.splats)),
        collider=draft.add("collider", ".glb", export_glb(built.collider.scene())),
        place=built.place,
    )


def _tell(place: Place, hero: Hero, draft: Draft, earlier: Adventure | None) -> tuple[str, Graph]:
    """The story's file and its graph. A stored story is compiled with the author's edits."""
    if earlier and draft.has(earlier.story):
        file, story = earlier.story, load_story(draft.folder / earlier.story)
    else:
        story = write_quest(place, hero.body)
        file = draft.add("story", ".toml", story_to_toml(story))
    prop_files = {
        name: draft.add(prop.model, ".spz", encode_spz(build_prop(prop.model, place.palette)))
        for name, prop in story.props.items()
    }
    return file, compile_story(story, prop_files, hero.clips.keys())
