"""What a world or a figure depends on, so that a correction remakes only what it touches."""

import hashlib
from pathlib import Path

from inkwalk.book.store import authors_files
from inkwalk.schema import (
    Adventure,
    Appearance,
    BodyKind,
    Book,
    Box,
    Character,
    Ending,
    Page,
    PageReading,
)

GIVEN = "given"
"""In place of a digest, for what an author supplied: no correction makes that again."""
SAME_PANEL = 0.5
"""Of the smaller of two boxes, the share that they must have in common."""


def world_digest(page_file: str, reading: PageReading, panel: int) -> str:
    shown = [
        (index, index == reading.hero, character.body, appearance.outline)
        for index, character in enumerate(reading.characters)
        for appearance in character.appearances
        if appearance.panel == panel
    ]
    frame = reading.panels[panel]
    return digest_of(page_file, frame.polygon, frame.hints.model_dump(exclude_defaults=True), shown)


def figure_digest(page_file: str, body: BodyKind, appearance: Appearance) -> str:
    return digest_of(page_file, body, appearance.outline)


def figure_digests(page_file: str, character: Character) -> set[str]:
    """Those of a figure lifted from any of its drawings."""
    return {figure_digest(page_file, character.body, seen) for seen in character.appearances}


def ways_in(former: Book | None, pages: list[Page]) -> list[Adventure]:
    """A book's adventures, the last one first, on the panels that `pages` now have."""
    if former is None:
        return []
    ways: dict[tuple[int, int], Adventure] = {}
    for adventure in former.adventures:
        before, after = former.pages[adventure.page], pages[adventure.page]
        panel = _panel_now(adventure.panel, before.reading, after.reading)
        if panel is not None:
            moved = _with_digests(adventure, before).model_copy(update={"panel": panel})
            ways.setdefault((adventure.page, panel), moved)
    return list(ways.values())


def endings_on(pages: list[Page], book: Book) -> list[Ending]:
    """The book's endings, each with the number that its played panel has in `pages`."""

    def renumbered(ending: Ending) -> Ending:
        index = ending.page if ending.played_page is None else ending.played_page
        before, after = book.pages[index].reading, pages[index].reading
        panel = _panel_now(ending.panel, before, after)
        last = len(after.panels) - 1
        return ending.model_copy(
            update={"panel": min(ending.panel, last) if panel is None else panel}
        )

    return [renumbered(ending) for ending in book.endings]


def orphaned_work(folder: Path, former: Book | None, ways: list[Adventure]) -> list[str]:
    """An author's files, from ways in whose panels a correction has done away with."""
    staying = {way.story for way in ways}
    return [
        name
        for way in (former.adventures if former else [])
        if former and way.story not in staying
        for name in authors_files(folder, former, way)
    ]


def _with_digests(adventure: Adventure, page: Page) -> Adventure:
    """A book may have none; its parts were then made from the reading that it holds."""
    adventure, reading = adventure.model_copy(deep=True), page.reading
    if not adventure.world.made_from:
        adventure.world.made_from = world_digest(page.printed, reading, adventure.panel)
        cast = adventure.hero
        if cast.guest:
            cast.made_from = GIVEN
        elif character := _drawn(reading, cast.character):
            source = min(character.appearances, key=lambda seen: seen.panel != cast.source_panel)
            cast.made_from = figure_digest(page.printed, character.body, source)
    return adventure


def _drawn(reading: PageReading, index: int | None) -> Character | None:
    character = dict(enumerate(reading.characters)).get(-1 if index is None else index)
    return character if character and character.appearances else None


def _panel_now(panel: int, before: PageReading, after: PageReading) -> int | None:
    """The panel of a corrected reading that took the place of this one, if any did."""
    if before.panels == after.panels:
        return panel
    if panel >= len(before.panels):
        return None
    old = before.panels[panel].box

    def likeness(index: int) -> float:
        new = after.panels[index].box
        return _common(old, new) / (_area(old) + _area(new) - _common(old, new))

    best = max(range(len(after.panels)), key=likeness)
    new = after.panels[best].box
    return best if _common(old, new) >= SAME_PANEL * min(_area(old), _area(new)) else None


def _area(box: Box) -> int:
    return box[2] * box[3]


def _common(a: Box, b: Box) -> int:
    across, down = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
    return max(across, 0) * max(down, 0)


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
