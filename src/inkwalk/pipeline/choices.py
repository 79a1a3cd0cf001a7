"""The guesses that a person can overrule: which panel to enter, and which drawing is the hero."""

from dataclasses import dataclass

from inkwalk.arrays import Rgb, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.schema import Appearance, Box, Character, PageReading

HERO_PRESENT = 0.35
ENDING_FOLLOWS = 0.2
"""Added to a panel's appeal: the hero should leap from where it is, and have panels to change."""
FULL_ENDING = 3
"""Panels enough for a beginning, a middle and an end."""
PLAYED_VIEW = 1.25
"""A hero lifted from the played panel can start in its drawn pose, which is worth this much."""
MOST_VIEWS_TRIED = 4


@dataclass(frozen=True)
class View:
    panel: int
    cutout: Rgba


def check_panel(reading: PageReading, panel: int) -> None:
    count = len(reading.panels)
    if not 0 <= panel < count:
        choices = f"choose from 1 to {count}" if count > 1 else "it has only one"
        raise InkwalkError(f"This page has no panel {panel + 1}; {choices}.")


def best_panel(reading: PageReading) -> int:
    appearances = _hero_appearances(reading)

    def merit(index: int) -> float:
        shown = max((0.5 + a.wholeness / 2 for a in appearances if a.panel == index), default=0)
        follows = min(1, (len(reading.panels) - 1 - index) / FULL_ENDING)
        return reading.panels[index].appeal + HERO_PRESENT * shown + ENDING_FOLLOWS * follows

    return max(range(len(reading.panels)), key=merit)


def hero_box(reading: PageReading, panel: int) -> Box | None:
    """Where a panel shows the hero, in that panel's own pixels."""
    left, top, _, _ = reading.panels[panel].box
    boxes = (
        appearance.box for appearance in _hero_appearances(reading) if appearance.panel == panel
    )
    return next(((x - left, y - top, width, height) for x, y, width, height in boxes), None)


def best_view(page: Rgb, reading: PageReading, character: Character, played: int) -> View:
    """The drawing that shows most of the character's face and body."""
    from inkwalk.comic.cutout import cut_out
    from inkwalk.hero.views import rate_view

    def favour(panel: int) -> float:
        return PLAYED_VIEW if panel == played else 1.0

    wholest = sorted(character.appearances, key=lambda a: -a.wholeness * favour(a.panel))
    views = [View(a.panel, cut_out(page, reading, a)) for a in wholest[:MOST_VIEWS_TRIED]]
    return max(views, key=lambda view: rate_view(view.cutout, character.body) * favour(view.panel))


def _hero_appearances(reading: PageReading) -> list[Appearance]:
    return [] if reading.hero is None else reading.characters[reading.hero].appearances
