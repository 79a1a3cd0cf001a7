"""`inkwalk order`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import inkwalk
from inkwalk.app.commands import hosted
from inkwalk.app.commands.terminal import stderr
from inkwalk.options import USUAL_CAP

if TYPE_CHECKING:
    from inkwalk.schema.orders import Order


def register(app: typer.Typer) -> None:
    app.command()(order)


def order(
    words: Annotated[list[str] | None, Argument(metavar="[TEXT]", help="What you say.")] = None,
    audio: Annotated[
        Path | None, Option(metavar="FILE", help="Listen to this WAV, FLAC, Ogg or MP3 instead.")
    ] = None,
    book: Annotated[
        Path | None, Option(metavar="BOOK", help="Speak to this book's hero, in its world.")
    ] = None,
    hero: Annotated[
        str | None, Option(metavar="NAME", help="The book's, or the shipped book's, unless given.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the orders as JSON.")] = False,
    use: hosted.Use = None,
    address: hosted.Address = None,
    model: hosted.ModelName = None,
    cap: hosted.Cap = USUAL_CAP,
    yes: hosted.Yes = False,
    pay_again: hosted.PayAgain = False,
) -> None:
    """Show what the hero would understand."""
    if book is None and hero is None:
        hero = _shipped_hero()
    steps = ("orders",) if audio is None else ("speech", "orders")
    services = hosted.chosen_services(steps, use, address, model, cap, yes, pay_again)
    text = " ".join(words) if words else None
    understood = inkwalk.order(text, audio=audio, book=book, hero=hero, services=services)
    if as_json:
        print(understood.model_dump_json(exclude_defaults=True))
        return
    if audio is not None:
        print(f"Heard: {understood.heard or 'no speech'}")
    lines = [*map(_described, understood.orders), *(f"not {one}" for one in understood.forbidden)]
    print(*lines or ["Not an order."], sep="\n")
    if understood.note:
        stderr.print(understood.note)


def _shipped_hero() -> str | None:
    from inkwalk.pipeline.orders import hero_name
    from inkwalk.showcase import shipped_books

    return next((hero_name(inkwalk.load_book(one).adventure) for one in shipped_books()), None)


def _described(one: "Order") -> str:
    details = (one.times > 1 and f"{one.times} times", one.seconds and f"{one.seconds:g} seconds")
    return ", ".join(str(part) for part in (one.action, one.target, *details, one.speed) if part)
