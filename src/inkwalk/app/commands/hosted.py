"""The options by which a command is told to use a hosted model, and the question that it asks."""

import sys
from collections.abc import Collection
from typing import TYPE_CHECKING, Annotated

from typer import Option

from inkwalk.app.commands.terminal import held_still, stderr
from inkwalk.errors import InkwalkError

if TYPE_CHECKING:
    from inkwalk.schema.services import Quote
    from inkwalk.services import Services

HOSTED = "Hosted models (see `inkwalk doctor`)"


def _option(*names: str, help: str, metavar: str | None = None) -> object:
    return Option(*names, help=help, metavar=metavar, rich_help_panel=HOSTED)


Use = Annotated[list[str] | None, _option(metavar="STEP=SERVICE", help="Such as world=marble.")]
Address = Annotated[list[str] | None, _option(metavar="SERVICE=URL", help="Where it runs.")]
ModelName = Annotated[list[str] | None, _option(metavar="STEP=MODEL", help="Another model of it.")]
Cap = Annotated[float, _option(metavar="DOLLARS", help="The most to spend in a month, in all.")]
Yes = Annotated[bool, _option("--yes", help="Agree to each cost, up to the cap.")]
PayAgain = Annotated[bool, _option("--pay-again", help="Resend a job that may have been paid for.")]


def chosen_services(
    steps: Collection[str],
    use: list[str] | None,
    address: list[str] | None,
    model: list[str] | None,
    cap: float,
    yes: bool,
    pay_again: bool,
) -> "Services":
    """`steps` are those that the command has."""
    from inkwalk.services import Services

    services = Services(
        pairs(use, "--use", "STEP=SERVICE, such as world=marble"),
        agree=lambda quote: _agrees(quote, yes),
        cap=cap,
        addresses=addresses(address),
        models=pairs(model, "--model", "STEP=MODEL, such as world=marble-1.0-draft"),
        pay_again=pay_again,
    )
    for step in services.use:
        if step not in steps:
            raise InkwalkError(
                f"With these options there is no step {step}, only {', '.join(steps)}."
            )
    return services


def addresses(given: list[str] | None) -> dict[str, str]:
    return pairs(given, "--address", "SERVICE=URL, such as trellis=http://localhost:7860")


def pairs(given: list[str] | None, option: str, form: str) -> dict[str, str]:
    split = [text.partition("=") for text in given or []]
    if not all(equals for _, equals, _ in split):
        raise InkwalkError(f"{option} takes {form}.")
    return {name.strip().lower(): value.strip() for name, _, value in split}


def _agrees(quote: "Quote", yes: bool) -> bool:
    from inkwalk.services.link import money

    with held_still():
        stderr.print(f"{quote.title}, at {quote.host}, is to be sent:")
        stderr.print(*(f"  {item}" for item in quote.sends), sep="\n")
        if quote.again:
            stderr.print("It was sent this before, and may have charged for it then.")
        stderr.print(
            f"That costs about {money(quote.dollars)}."
            f" So far this month: {money(quote.spent)} of {money(quote.cap)}."
        )
        if yes or not sys.stdin.isatty():
            return yes
        stderr.print("Send it? [y/N] ", end="")
        return sys.stdin.readline().strip().lower() in ("y", "yes")
