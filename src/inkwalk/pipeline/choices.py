"""The guesses that a person can overrule: which panel to enter, and which drawing is the hero."""

from dataclasses import dataclass

from inkwalk.arrays import Rgb, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.schema import Appearance, BodyKind, Box, Character, PageReading

HERO_PRESENT = 1.0
ENDING_FOLLOWS = 0.6
"""Shares added to a panel's appeal: the hero should be in it, and have panels to change."""
FULL_ENDING = 3
"""Panels enough for a beginning, a middle and an end."""
ADDED_STRIP = 0.6
"""A strip added after the last panel is a whole ending too, though it changes no old one."""
PLAYED_VIEW = 1.25
"""A hero lifted from the played panel can start in its drawn pose, which is worth this much."""
MOST_VIEWS_TRIED = 8


@dataclass(frozen=True)
class View:
    appearance: Appearance
    cutout: Rgba
    box: Box
    """Where the cut-out lies on the page."""
    body: BodyKind


def check_panel(reading: PageReading, panel: int) -> None:
    count = len(reading.panels)
    if not 0 <= panel < count:
        choices = f"choose from 1 to {count}" if count > 1 else "it has only one"
        raise InkwalkError(f"This page has no panel {panel + 1}; {choices}.")


def best_panel(reading: PageReading) -> int:
    appearances = _appearances(reading, reading.hero)

    def merit(index: int) -> float:
        shown = max((0.5 + a.wholeness / 2 for a in appearances if a.panel == index), default=0)
        follows = min(1, (len(reading.panels) - 1 - index) / FULL_ENDING) or ADDED_STRIP
        bonus = (1 + HERO_PRESENT * shown) * (1 + ENDING_FOLLOWS * follows)
        return reading.panels[index].appeal * bonus

    return max(range(len(reading.panels)), key=merit)


def character_box(reading: PageReading, character: int | None, panel: int) -> Box | None:
    """Where a panel shows a character, in that panel's own pixels."""
    left, top, _, _ = reading.panels[panel].box
    boxes = (seen.box for seen in _appearances(reading, character) if seen.panel == panel)
    return next(((x - left, y - top, width, height) for x, y, width, height in boxes), None)


def best_view(page: Rgb, reading: PageReading, character: Character, played: int | None) -> View:
    """The drawing that shows most of the character's face and body."""
    from inkwalk.comic.cutout import cut_out_roughly
    from inkwalk.hero.views import rate_view

    def favour(appearance: Appearance) -> float:
        return PLAYED_VIEW if appearance.panel == played else 1.0

    def merit(appearance: Appearance) -> float:
        rough = cut_out_roughly(page, reading, appearance)
        return rate_view(rough, character.body) * favour(appearance)

    wholest = sorted(character.appearances, key=lambda a: -a.wholeness * favour(a))
    return view_of(page, reading, max(wholest[:MOST_VIEWS_TRIED], key=merit), character.body)


def view_of(page: Rgb, reading: PageReading, appearance: Appearance, body: BodyKind) -> View:
    from inkwalk.comic.cutout import cut_out, cut_out_roughly
    from inkwalk.hero.views import find_faces, likeliest_body

    faces = find_faces(cut_out_roughly(page, reading, appearance), body)
    cutout = cut_out(page, reading, appearance, faces)
    return View(appearance, cutout.pixels, cutout.box, likeliest_body(cutout.pixels, body))


def _appearances(reading: PageReading, character: int | None) -> list[Appearance]:
    return [] if character is None else reading.characters[character].appearances
