"""`inkwalk doctor`."""

from typing import Annotated

import typer
from typer import Option

from inkwalk.app.commands.hosted import Address, addresses
from inkwalk.app.commands.terminal import stderr


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    test: Annotated[
        list[str] | None,
        Option(metavar="SERVICE", help="Contact this service and try its key. It costs nothing."),
    ] = None,
    address: Address = None,
) -> None:
    """Report which models, GPU and services are ready. Contacts nothing unless told to."""
    from inkwalk.app.readiness import contact, report
    from inkwalk.services import ServiceError, Services
    from inkwalk.services.choices import named

    services, failed = Services(addresses=addresses(address)), False
    for service in list(map(named, test or [])):
        try:
            print(contact(services, service))
        except ServiceError as error:
            stderr.print(f"inkwalk: {error.what}. {error.cure}.")
            failed = True
    if test:
        raise SystemExit(int(failed))
    with stderr.status("Looking around"):
        sections = report(services)
    for title, lines in sections.items():
        print(title, *(f"  {line}" for line in lines), sep="\n")
