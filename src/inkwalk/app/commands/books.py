"""The commands that read a comic and make a book of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

import inkwalk
from inkwalk.app.commands import hosted
from inkwalk.app.commands.many import Pages, make_many
from inkwalk.app.commands.terminal import parse_point, showing_steps, stderr
from inkwalk.errors import InkwalkError
from inkwalk.options import USUAL_CAP, Direction

if TYPE_CHECKING:
    from inkwalk.schema import Adventure, PageReading

COMIC = "A picture, a CBZ, CBR, PDF or EPUB, or a folder of pages."
ReadingOrder = Annotated[Direction | None, Option(help="The reading order; guessed unless given.")]
STORY, WORLD = "The story", "The world"


def register(app: typer.Typer) -> None:
    app.command()(read)
    app.command()(make)


def read(
    comic: Annotated[Path, Argument(metavar="COMIC", help=COMIC)],
    page: Annotated[int | None, Option(min=1, help="Only this page, from 1.")] = None,
    direction: ReadingOrder = None,
    panels_only: Annotated[bool, Option("--panels-only", help="Needs no model.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print all that was found.")] = False,
    use: hosted.Use = None,
    address: hosted.Address = None,
    model: hosted.ModelName = None,
    cap: hosted.Cap = USUAL_CAP,
    yes: hosted.Yes = False,
    pay_again: hosted.PayAgain = False,
) -> None:
    """Report each page's panels, words, characters and hero."""
    services = hosted.chosen_services(["read"], use, address, model, cap, yes, pay_again)
    with showing_steps("Opening the comic") as progress:
        reading = inkwalk.read(
            comic,
            _from_zero(page),
            direction=direction,
            panels_only=panels_only,
            progress=progress,
            services=services,
        )
    for unread in reading.unread:
        stderr.print(f"Page {unread.number + 1} was left out. {unread.reason}")
    if as_json:
        print(reading.model_dump_json())
        return
    for one in reading.pages:
        heading = f"Page {one.number + 1}: " if reading.page_count > 1 else ""
        print(heading + _describe(one, panels_only))


def make(
    comics: Annotated[list[Path], Argument(metavar="COMIC...", help=COMIC)],
    output: Annotated[
        Path,
        Option(
            "-o",
            "--output",
            metavar="BOOK",
            help="The book's folder. With several comics, it gets a book for each.",
        ),
    ],
    page: Annotated[
        str | None,
        Option(
            metavar="PAGES",
            help="Such as 3, 2-9,12 or all. Unless given: the first of one comic, all of several.",
        ),
    ] = None,
    panel: Annotated[int | None, Option(min=1, help="The panel to step into, from 1.")] = None,
    hero_at: Annotated[str | None, Option(metavar="X,Y", help="A pixel on the hero.")] = None,
    hero: Annotated[
        Path | None, Option(metavar="HERO.glb", help="Your own hero, to play the drawn one's part.")
    ] = None,
    drawn_hero: Annotated[bool, Option("--drawn-hero", help="Undo --hero.")] = False,
    direction: ReadingOrder = None,
    wish: Annotated[
        str | None, Option(metavar="TEXT", help="What should happen.", rich_help_panel=STORY)
    ] = None,
    trouble: Annotated[
        str | None, Option(metavar="TEXT", help="What goes wrong as drawn.", rich_help_panel=STORY)
    ] = None,
    name: Annotated[
        list[str] | None,
        Option(metavar="WHO=NAME", help="Such as hero=Biscuit.", rich_help_panel=STORY),
    ] = None,
    plot: Annotated[
        str | None, Option(metavar="NAME", help="One of the plots.", rich_help_panel=STORY)
    ] = None,
    story: Annotated[
        Path | None, Option(metavar="FILE", help="Your own story file.", rich_help_panel=STORY)
    ] = None,
    ending_at: Annotated[
        int | None,
        Option(
            min=1,
            metavar="PAGE",
            help="Where a picture book's ending starts.",
            rich_help_panel=STORY,
        ),
    ] = None,
    depth: Annotated[
        str | None,
        Option(metavar="FILE|MODEL", help="A depth map or a depth model.", rich_help_panel=WORLD),
    ] = None,
    world: Annotated[
        Path | None, Option(metavar="FILE", help="Splats made elsewhere.", rich_help_panel=WORLD)
    ] = None,
    collider: Annotated[
        Path | None, Option(metavar="FILE", help="Their collision mesh.", rich_help_panel=WORLD)
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Ray cluster to share the pages out over.")
    ] = None,
    use: hosted.Use = None,
    address: hosted.Address = None,
    model: hosted.ModelName = None,
    cap: hosted.Cap = USUAL_CAP,
    yes: hosted.Yes = False,
    pay_again: hosted.PayAgain = False,
) -> None:
    """Make a playable book from a comic, or add a way in to one.

    With several comics or pages it skips what is done, so the same command goes on after a stop.
    """
    from inkwalk.pipeline.catalogue.folder import comics_in, is_catalogue
    from inkwalk.services.catalogue import BOOK_STEPS

    pages = None if page is None else Pages.parse(page)
    for_any_page: dict[str, Any] = {
        "panel": _from_zero(panel),
        "direction": direction,
        "hero": hero,
        "drawn_hero": drawn_hero,
        "depth": depth,
        "wish": wish,
        "names": dict(map(_parse_name, name or [])) or None,
        "trouble": trouble,
        "plot": plot,
        "services": hosted.chosen_services(BOOK_STEPS, use, address, model, cap, yes, pay_again),
    }
    for_one_page: dict[str, Any] = {
        "hero_at": parse_point(hero_at, "--hero-at"),
        "world": world,
        "collider": collider,
        "story": story,
        "ending_at": _from_zero(ending_at),
    }
    is_many = len(comics) > 1 or comics_in(comics[0]) or is_catalogue(output)
    if is_many or ray or (pages and pages.only is None):
        for option in (key for key, value in for_one_page.items() if value is not None):
            raise InkwalkError(
                f"--{option.replace('_', '-')} is for one page; make that page by itself."
            )
        make_many(comics, output, pages, ray, for_any_page)
        return
    with showing_steps("Opening the comic") as progress:
        number, choices = pages.only if pages else None, for_any_page | for_one_page
        book = inkwalk.make(comics[0], output, page=number, progress=progress, **choices)
    if page is None and len(book.pages) < book.page_count:
        stderr.print(f"This comic has {book.page_count} pages; `--page all` makes every one.")
    for note in [*book.notes, *_premise_notes(book.adventure)]:
        stderr.print(note)
    where = f" of page {book.pages[book.adventure.page].number + 1}" if book.page_count > 1 else ""
    print(
        f"Made {output}: {book.adventure.graph.title}, in panel {book.adventure.panel + 1}{where}."
    )


def _from_zero(number: int | None) -> int | None:
    return None if number is None else number - 1


def _parse_name(text: str) -> tuple[str, str]:
    who, equals, name = text.partition("=")
    if not equals:
        raise InkwalkError(f"--name takes WHO=NAME, such as hero=Biscuit, not {text!r}.")
    return who.strip(), name


def _premise_notes(adventure: "Adventure") -> list[str]:
    premise, notes = adventure.premise, []
    if premise.names:
        notes.append("Names: " + ", ".join(f"{who}={name}" for who, name in premise.names.items()))
    if premise.trouble:
        notes.append(f"What goes wrong: {premise.trouble}")
    if premise.offers:
        notes.append("No plot serves that wish. The nearest are:")
        notes += [f"  --plot {offer.plot}: {offer.summary}" for offer in premise.offers]
    return notes


def _describe(page: "PageReading", panels_only: bool) -> str:
    order = "left to right" if page.direction == "ltr" else "right to left"
    lines = [f"{page.size[0]}x{page.size[1]} pixels, read {order}"]
    for index, panel in enumerate(page.panels):
        x, y, width, height = panel.box
        words = [balloon for balloon in page.balloons if balloon.panel == index]
        count = "" if panels_only else f"; balloons: {len(words)}"
        lines.append(f"Panel {index + 1}: {width}x{height} at {x},{y}{count}")
        lines += [f"  {one.kind.capitalize()}: {one.text}" for one in words if one.text]
    for index, character in enumerate(page.characters):
        panels = sorted({appearance.panel + 1 for appearance in character.appearances})
        traits = [character.label, character.body, "the hero" if index == page.hero else ""]
        kind = ", ".join(filter(None, traits))
        lines.append(f"Character {index + 1} ({kind}): panels {', '.join(map(str, panels))}")
    if not panels_only and not page.characters:
        lines.append("No characters")
    return "\n".join(lines)
