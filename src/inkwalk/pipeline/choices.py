"""The guesses that a person can overrule: which panel to enter, and which drawing is the hero."""

from dataclasses import dataclass

from inkwalk.arrays import Rgb, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.schema import Character, PageReading

HERO_PRESENT = 0.35
ENDING_FOLLOWS = 0.2
"""Added to a panel's appeal: the hero should leap from where it is, and have panels to change."""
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
    appearances = [] if reading.hero is None else reading.characters[reading.hero].appearances

    def merit(index: int) -> float:
        shown = max((0.5 + a.wholeness / 2 for a in appearances if a.panel == index), default=0)
        follows = index < len(reading.panels) - 1
        return reading.panels[index].appeal + HERO_PRESENT * shown + ENDING_FOLLOWS * follows

    return max(range(len(reading.panels)), key=merit)


def best_view(page: Rgb, reading: PageReading, character: Character) -> View:
    """The drawing that shows most of the character's face and body."""
    from inkwalk.comic.characters import cut_out
    from inkwalk.hero.views import rate_view

    wholest = sorted(character.appearances, key=lambda a: -a.wholeness)[:MOST_VIEWS_TRIED]
    views = [View(a.panel, cut_out(page, reading, a)) for a in wholest]
    return (
        views[0]
        if len(views) == 1
        else max(views, key=lambda v: rate_view(v.cutout, character.body))
    )
