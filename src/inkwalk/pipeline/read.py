"""From a comic's file to what is on its pages."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from typing import NamedTuple

from inkwalk.arrays import Rgb
from inkwalk.comic.files import open_comic
from inkwalk.comic.panels import find_panels
from inkwalk.errors import InkwalkError
from inkwalk.pipeline.choices import best_panel
from inkwalk.pipeline.progress import Listener, Reporter
from inkwalk.schema import Direction, PageReading, Reading
from inkwalk.schema.reading import UnreadPage
from inkwalk.services import LOCAL, ServiceError, Services
from inkwalk.services.failures import ENDED
from inkwalk.vision.ocr import read_lines


class Reader(NamedTuple):
    """The two halves of reading a page. The second completes what the first returns."""

    panels: Callable[[Rgb, Direction | None, Reporter], PageReading]
    cast: Callable[[Rgb, PageReading, Reporter], PageReading]


def chosen_reader(services: Services, pages: int = 1) -> Reader:
    if (link := services.chosen("read")) is None:
        return Reader(read_panels, read_cast)
    from inkwalk.pipeline.hosted_reading import HostedReader

    hosted = HostedReader(link, pages)
    return Reader(hosted.panels, hosted.cast)


def read(
    comic: str | PathLike[str],
    page: int | None = None,
    *,
    direction: Direction | None = None,
    panels_only: bool = False,
    progress: Listener | None = None,
    services: Services = LOCAL,
) -> Reading:
    """Finds the panels in order, the balloons, the characters and the hero of every page, or one.

    Pages count from 0, and those that cannot be read are listed in `unread`. The direction is
    the one given, or else the one that the file states, or else guessed. `panels_only` needs no
    model.
    """
    with open_comic(comic) as book:
        result = Reading(pages=[], page_count=book.page_count, title=book.title)
        numbers = range(book.page_count) if page is None else [page]
        reader = chosen_reader(services, len(numbers))
        for number in numbers:
            try:
                sheet = book.load(number)
            except InkwalkError as error:
                result.unread.append(UnreadPage(number=number, reason=str(error)))
                continue
            reporter = Reporter(progress)
            try:
                reading = reader.panels(sheet.pixels, direction or book.direction, reporter)
            except ServiceError as error:
                if error.cause not in ENDED or len(numbers) == 1:
                    raise
                result.unread.append(UnreadPage(number=number, reason=str(error)))
                continue
            reading.number, reading.photo_corners = number, sheet.photo_corners
            result.pages.append(
                reading if panels_only else reader.cast(sheet.pixels, reading, reporter)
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
    with reporter.step("characters"), ThreadPoolExecutor(1) as beside:
        beside.submit(read_lines, page)  # What it finds is kept for `read_words`.
        from inkwalk.comic.characters import find_cast  # PyTorch takes a second to import.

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
    from inkwalk.comic.words import describe_page, place_words  # SciPy is slow to import.

    reading.balloons = place_words(page, reading)
    reading.alt_text = describe_page(reading)
    return reading
