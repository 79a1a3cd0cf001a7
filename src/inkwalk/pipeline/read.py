"""From a comic's file to what is on its page."""

from os import PathLike
from pathlib import Path

from inkwalk.arrays import Rgb
from inkwalk.comic.load import load_page
from inkwalk.comic.panels import find_panels
from inkwalk.pipeline.progress import Listener, Reporter
from inkwalk.schema import Direction, PageReading, Reading


def read(
    comic: str | PathLike[str],
    *,
    direction: Direction | None = None,
    panels_only: bool = False,
    progress: Listener | None = None,
) -> Reading:
    """Finds a page's panels in order, its balloons, its characters and its hero.

    The direction is guessed unless given. `panels_only` needs no model.
    """
    page, reporter = load_page(Path(comic)), Reporter(progress)
    reading = read_panels(page, direction, reporter)
    return Reading(pages=[reading if panels_only else read_cast(page, reading, reporter)])


def read_panels(page: Rgb, direction: Direction | None, reporter: Reporter) -> PageReading:
    with reporter.step("panels"):
        panels, direction = find_panels(page, direction)
        reading = PageReading(
            size=(page.shape[1], page.shape[0]), direction=direction, panels=panels
        )
        reporter.reading = reading
    return reading


def read_cast(page: Rgb, reading: PageReading, reporter: Reporter) -> PageReading:
    with reporter.step("characters"):
        from inkwalk.comic.characters import find_cast  # PyTorch takes seconds to import.

        reading.balloons, reading.characters, reading.hero = find_cast(page, reading.panels)
    return reading
