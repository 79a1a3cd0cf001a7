"""From a comic's file to what is on its pages."""

from os import PathLike

from inkwalk.arrays import Rgb
from inkwalk.comic.files import open_comic
from inkwalk.comic.panels import find_panels
from inkwalk.comic.words import describe_page, place_words
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.choices import best_panel
from inkwalk.pipeline.progress import Listener, Reporter
from inkwalk.schema import Direction, PageReading, Reading
from inkwalk.schema.reading import UnreadPage


def read(
    comic: str | PathLike[str],
    page: int | None = None,
    *,
    direction: Direction | None = None,
    panels_only: bool = False,
    progress: Listener | None = None,
) -> Reading:
    """Finds the panels in order, the balloons, the characters and the hero of every page, or one.

    Pages count from 0, and those that cannot be read are listed in `unread`. The direction is
    the one given, or else the one that the file states, or else guessed. `panels_only` needs no
    model.
    """
    with open_comic(comic) as book:
        result = Reading(pages=[], page_count=book.page_count, title=book.title)
        for number in range(book.page_count) if page is None else [page]:
            try:
                sheet = book.load(number)
            except InkwalkError as error:
                result.unread.append(UnreadPage(number=number, reason=str(error)))
                continue
            reporter = Reporter(progress)
            reading = read_panels(sheet.pixels, direction or book.direction, reporter)
            reading.number, reading.photo_corners = number, sheet.photo_corners
            result.pages.append(
                reading if panels_only else read_cast(sheet.pixels, reading, reporter)
            )
    if not result.pages:
        lead = "No page can be read. " if len(result.unread) > 1 else ""
        raise InkwalkError(lead + result.unread[0].reason)
    return result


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
        read_words(page, reading)
        reading.best_panel = best_panel(reading)
    return reading


def skim(page: Rgb, direction: Direction | None = None) -> PageReading:
    """The panels and the words, without PyTorch, and so without characters."""
    return read_words(page, read_panels(page, direction, Reporter(None)))


def read_words(page: Rgb, reading: PageReading) -> PageReading:
    """Sets the balloons' text, panel, kind, speaker and order, and the alt text, in place.

    Call it again after panels or characters change. Lettering outside the balloons joins them.
    """
    reading.balloons = place_words(page, reading)
    reading.alt_text = describe_page(reading)
    return reading
