"""Which service takes which step, and on what terms."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from inkwalk.errors import InkwalkError
from inkwalk.schema.services import USUAL_CAP, HostedStep, Quote
from inkwalk.services.addresses import checked_address
from inkwalk.services.catalogue import SERVICES, STEPS, Service
from inkwalk.services.link import Link

HERE = "local"
"""In place of a service: this machine, even where a book has that step from a service."""


@dataclass(frozen=True)
class Services:
    """A step that `use` does not name runs on this machine, whatever keys there are."""

    use: Mapping[str, str] = field(default_factory=dict)
    """By step, the service that takes it: `{"world": "marble"}`."""
    agree: Callable[[Quote], bool] | None = None
    """Asked before each paid step. Without it, nothing is paid for."""
    cap: float = USUAL_CAP
    """US dollars in a calendar month, over all services and processes."""
    addresses: Mapping[str, str] = field(default_factory=dict)
    """By service."""
    models: Mapping[str, str] = field(default_factory=dict)
    """By step."""
    pay_again: bool = False
    """Whether a job may be sent anew when there is no telling if it was started before."""
    timeout: float = 120.0
    """Seconds of silence after which a request is given up."""
    wanted: Callable[[], bool] = lambda: True
    """Asked while a job is waited for. A job that is left resumes on the next run."""

    def __post_init__(self) -> None:
        for step in (*self.use, *self.models):
            if step not in STEPS:
                raise InkwalkError(f"No step is called {step!r}; choose from {', '.join(STEPS)}.")
        for step, name in self.use.items():
            if name != HERE and step not in named(name).steps:
                able = " or ".join(one.name for one in SERVICES.values() if step in one.steps)
                raise InkwalkError(f"{name} cannot take the step {step}; choose {able}.")
        for name, address in self.addresses.items():
            checked_address(named(name).title, address)
        if not 0 <= self.cap < math.inf:
            raise InkwalkError("The spending cap is a number of US dollars, 0 or more.")

    def chosen(self, step: HostedStep) -> Link | None:
        """None where the step is this machine's. Raises if its service is not set up."""
        name = self.use.get(step, HERE)
        return None if name == HERE else self.link(name, step)

    def check(self, steps: Iterable[HostedStep]) -> None:
        """Raises for any of these that could not start, before slower work is done in vain."""
        for step in steps:
            self.chosen(step)

    def link(self, name: str, step: HostedStep | None = None) -> Link:
        service = named(name)
        address = self.addresses.get(name, service.usual_address)
        link = Link(
            self, service, step or service.steps[0], checked_address(service.title, address)
        )
        if lack := service.lacks():
            raise link.error("unready", cure=lack)
        return link


def named(name: str) -> Service:
    for service in SERVICES.values():
        if service.name == name:
            return service
    raise InkwalkError(f"No service is called {name!r}; choose from {', '.join(SERVICES)}.")


LOCAL = Services()
