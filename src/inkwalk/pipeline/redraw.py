"""From a playthrough to the comic's new ending, and from a story's shots to its page."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path

import cv2
import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.book.store import Draft, changing
from inkwalk.errors import InkwalkError
from inkwalk.ink.layout import PageLayout
from inkwalk.pipeline.new_panel import MOST_PIXELS, Drawn, Illustrator, Painter, inked
from inkwalk.pipeline.opened import OpenBook, encode_png, read_picture
from inkwalk.schema import Appearance, Book, Box, Character, Ending, PageReading, Snapshot
from inkwalk.schema.book import RedrawnPage
from inkwalk.services import LOCAL, Services
from inkwalk.story.beats import Telling, page_beats
from inkwalk.story.playthrough import best_playthrough

PREVIEW_SIDE = 640


def redraw(book: str | PathLike[str], snapshot: Snapshot, *, services: Services = LOCAL) -> Ending:
    """Draws the ending that a playthrough earned, and keeps it in the book."""
    with changing(Path(book)):
        opened = OpenBook(Path(book))
        pages, ending = draw_ending(opened, snapshot, services)
        draft = Draft(opened.folder)
        records: list[Ending | RedrawnPage] = [ending, *ending.more_pages]
        for record, page in zip(records, pages, strict=True):
            record.file = draft.add("ending", ".png", encode_png(page))
        opened.book.endings.append(ending)
        draft.commit(opened.book)
    return ending


def draw_ending(
    opened: OpenBook, snapshot: Snapshot, services: Services = LOCAL
) -> tuple[list[Rgb], Ending]:
    """The new pages, and their record, which names no files yet."""
    adventure, graph = opened.book.adventure, opened.book.adventure.graph
    telling = Telling(adventure, snapshot)
    tricks = {snapshot.hero_action, *(deed.name for deed in snapshot.deeds if deed.kind == "trick")}
    if unknown := tricks - opened.hero.clips.keys():
        raise InkwalkError(f"This hero has no action {unknown.pop()!r}; step into the panel again.")
    with ThreadPoolExecutor(1) as beside:
        laying_out = beside.submit(_layouts, opened)
        opened.read_splats()
    layouts = laying_out.result()
    beats = telling.beats(sum(len(layout.openings) for layout in layouts.values()))
    painter = _painter(opened, layouts.values(), services)
    illustrator, waiting = Illustrator(opened, painter=painter), iter(beats)
    for layout in layouts.values():
        illustrator.fill(layout, [next(waiting) for _ in layout.openings])
    first, *more = (
        RedrawnPage(
            file="",
            page=index,
            size=(layout.page.shape[1], layout.page.shape[0]),
            redrawn=[panel.box for panel in layout.panels],
        )
        for index, layout in layouts.items()
    )
    state = graph.states[snapshot.state]
    outcome = graph.endings.get(state.ending or "")
    return [layout.page for layout in layouts.values()], Ending(
        **first.model_dump(),
        panel=adventure.panel,
        captions=[beat.words for beat in beats],
        finished=state.marker is None,
        snapshot=snapshot,
        name=state.ending,
        title=outcome.title if outcome else "",
        more_pages=more,
        played_page=adventure.page if adventure.ending_pages else None,
    )


def preview_shot(book: str | PathLike[str], ending: str, index: int) -> Rgb:
    """One shot of an ending, as it would be drawn in the first new panel."""
    opened = OpenBook(Path(book))
    adventure = opened.book.adventure
    telling = Telling(adventure, best_playthrough(adventure.graph, ending))
    shots = adventure.graph.endings[ending].shots
    if not 0 <= index < len(shots):
        raise InkwalkError(f"That ending has no shot {index + 1}; save the story first.")
    layout = next(iter(_layouts(opened).values()))
    zoom = PREVIEW_SIDE / max(layout.panels[0].box[2:])
    return np.array(
        Illustrator(opened).draw(layout, 0, telling.of_shot(shots[index]), zoom).picture
    )


def draw_as_written(
    book: str | PathLike[str], most_pixels: int = MOST_PIXELS, services: Services = LOCAL
) -> tuple[Rgb, PageReading]:
    """The entered page, drawn in its own frames from the story's page shots; and its reading."""
    opened = OpenBook(Path(book))
    adventure, reading = opened.book.adventure, opened.reading
    beats = page_beats(adventure)
    if len(beats) != len(reading.panels):
        raise InkwalkError(
            f"The story has {len(beats)} page shots, and the page has {len(reading.panels)} panels;"
            " write one for each."
        )
    printed = read_picture(opened.folder, opened.book.pages[adventure.page].printed)
    layout = PageLayout(printed, reading, -1, adventure.world.place.palette)
    illustrator = Illustrator(opened, most_pixels, _painter(opened, [layout], services))
    drawings = illustrator.fill(layout, beats, entry=adventure.panel)
    appearances = [
        _appearance(index, reading.panels[index].box, drawn)
        for index, drawn in enumerate(drawings)
        if drawn and drawn.figures.any()
    ]
    hero = Character(body=opened.hero.body, appearances=appearances)
    alt_text = " ".join(beat.words for beat in beats if beat.words)
    changes = {"characters": [hero], "hero": 0, "balloons": [], "alt_text": alt_text}
    return layout.page, reading.model_copy(update=changes)


def with_cast_drawn_in(
    folder: Path, book: Book, is_recast: bool, services: Services = LOCAL
) -> Book:
    """Where a story can draw its own page, that page shows the guest for as long as one plays."""
    adventure = book.adventure
    page = book.pages[adventure.page]
    can_draw = len(adventure.graph.page) == len(page.reading.panels)
    draft, printed = Draft(folder), page.printed
    is_due = is_recast or page.original is None or "paint" in services.use
    if can_draw and adventure.hero.guest and is_due:
        drawn, _ = draw_as_written(folder, services=services)
        page.file, page.original = draft.add("page", ".png", encode_png(drawn)), printed
    elif page.original and not adventure.hero.guest:
        page.file, page.original = printed, None
    else:
        return book
    return draft.commit(book)


def _painter(opened: OpenBook, layouts: Iterable[PageLayout], services: Services) -> Painter:
    if (link := services.chosen("paint")) is None:
        return inked
    from inkwalk.pipeline.hosted_painting import hosted_painter

    count = sum(opening.has_picture for layout in layouts for opening in layout.openings)
    return hosted_painter(link, opened, count)


def _layouts(opened: OpenBook) -> dict[int, PageLayout]:
    """Of the pages that redraw, by their index in the book."""
    adventure, pages = opened.book.adventure, opened.book.pages
    played = -1 if adventure.ending_pages else adventure.panel
    return {
        index: PageLayout(
            read_picture(opened.folder, pages[index].file),
            pages[index].reading,
            played,
            adventure.world.place.palette,
        )
        for index in adventure.ending_pages or [adventure.page]
    }


def _appearance(panel: int, box: Box, drawn: Drawn) -> Appearance:
    shapes, _ = cv2.findContours(
        drawn.figures.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    largest = cv2.approxPolyDP(max(shapes, key=cv2.contourArea), 2, closed=True)[:, 0]
    outline = np.rint(largest * box[2] / drawn.picture.width + box[:2]).astype(np.int32)
    x, y, width, height = cv2.boundingRect(outline)
    is_cut = drawn.figures[[0, -1]].any() or drawn.figures[:, [0, -1]].any()
    return Appearance(
        panel=panel,
        box=(x, y, width, height),
        outline=outline.tolist(),
        wholeness=0.3 if is_cut else 1,
    )
