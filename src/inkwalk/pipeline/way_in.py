"""Where a book is entered: the page as it is read, the panel, and the pages of its ending."""

from contextlib import suppress
from dataclasses import dataclass

from inkwalk.errors import InkwalkError
from inkwalk.pipeline.choices import best_panel, character_box, check_panel
from inkwalk.pipeline.leaves import Leaf, Leaves
from inkwalk.pipeline.progress import Reporter
from inkwalk.pipeline.read import chosen_reader
from inkwalk.pipeline.reuse import ways_in
from inkwalk.pipeline.unfinished import Unfinished
from inkwalk.schema import Adventure, Direction, PageReading
from inkwalk.services import Services

MOST_ENDING_PAGES = 6


@dataclass(frozen=True)
class WayIn:
    leaf: Leaf
    reading: PageReading
    page: int
    """An index into the book's pages."""
    panel: int
    ways: list[Adventure]
    """All that the book has so far."""

    @property
    def on_page(self) -> list[Adventure]:
        return [way for way in self.ways if way.page == self.page]

    @property
    def earlier(self) -> Adventure | None:
        return next((way for way in self.on_page if way.panel == self.panel), None)


def enter(leaves: Leaves, leaf: Leaf, reading: PageReading, panel: int | None) -> WayIn:
    index = leaves.keep(leaf, reading)
    ways = ways_in(leaves.former, leaves.pages)
    if panel is None:
        panel = _panel(reading, [way for way in ways if way.page == index], leaf)
    return WayIn(leaf, reading, index, panel, ways)


def ending_leaves(leaves: Leaves, played: Leaf, first: int | None) -> list[Leaf]:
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


def read_leaf(
    leaf: Leaf,
    given: PageReading | None,
    direction: Direction | None,
    usual_direction: Direction | None,
    panel: int | None,
    reporter: Reporter,
    draft: Unfinished,
    services: Services,
) -> PageReading:
    made_from = f"{leaf.file} {direction} {services.use.get('read')}"
    known, stored = given, leaf.stored
    if not known and stored and not stored.skimmed:
        known = stored.reading if direction in (None, stored.reading.direction) else None
    known = known or draft.reading(made_from)
    reader = chosen_reader(services)
    if known is None:
        reading = reader.panels(leaf.pixels, direction or usual_direction, reporter)
    elif known.size == leaf.pixels.shape[1::-1]:
        reading = reporter.reading = known.model_copy(deep=True)
    else:
        raise InkwalkError("That reading is of another page; read this one first.")
    if panel is not None:
        check_panel(reading, panel)
    if known is None:
        reading = reader.cast(leaf.pixels, reading, reporter)
        draft.note_reading(made_from, reading)
    else:
        reporter.skip("panels", "characters")
    return reading


def _panel(reading: PageReading, on_page: list[Adventure], leaf: Leaf) -> int:
    """The last that was entered, unless a new hero is not in it."""
    if on_page and leaf.stored:
        last, same_hero = on_page[0].panel, leaf.stored.reading.hero == reading.hero
        if same_hero or character_box(reading, reading.hero, last):
            return last
    return best_panel(reading)
