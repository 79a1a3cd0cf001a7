"""From a playthrough to the page's new ending."""

from os import PathLike
from pathlib import Path

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft, load_book
from inkwalk.errors import InkwalkError
from inkwalk.ink.layout import PageLayout
from inkwalk.pipeline.new_panel import draw_panel
from inkwalk.pipeline.opened import OpenBook, encode_png
from inkwalk.schema import Ending, Snapshot
from inkwalk.story.beats import plan_beats
from inkwalk.story.staging import Stage


def redraw(book: str | PathLike[str], snapshot: Snapshot) -> Ending:
    """Draws the ending that a playthrough earned, and keeps it in the book."""
    opened = OpenBook(Path(book))
    page, ending = draw_ending(opened, snapshot)
    draft = Draft(opened.folder)
    ending.file = draft.add("ending", ".png", encode_png(page))
    latest = load_book(opened.folder)
    latest.endings.append(ending)
    draft.commit(latest)
    return ending


def draw_ending(opened: OpenBook, snapshot: Snapshot) -> tuple[Rgb, Ending]:
    """The new page, and its record, which names no file yet."""
    adventure = opened.book.adventure
    place = adventure.world.place
    layout = PageLayout(opened.page, opened.reading, adventure.panel, place.palette)
    beats = plan_beats(adventure, snapshot, len(layout.panels))
    if unknown := {beat.action for beat in beats} - opened.hero.clips.keys():
        raise InkwalkError(f"This hero has no action {unknown.pop()!r}; step into the panel again.")
    stage = Stage(place, opened.hero, adventure.hero.scale)
    for index, beat in enumerate(beats):
        layout.set_panel(index, draw_panel(opened, stage, layout, index, beat))
    return layout.page, Ending(
        file="",
        page=adventure.page,
        panel=adventure.panel,
        size=(layout.page.shape[1], layout.page.shape[0]),
        redrawn=[panel.box for panel in layout.panels],
        captions=[beat.words for beat in beats],
        finished=not adventure.graph.states[snapshot.state].edges,
        snapshot=snapshot,
    )
