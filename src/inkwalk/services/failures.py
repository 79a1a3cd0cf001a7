"""Whatever goes wrong with a service becomes one line that names it, the cause and the way on."""

from collections.abc import Iterator
from typing import Literal

from pydantic import ValidationError

from inkwalk.errors import InkwalkError
from inkwalk.schema.services import HostedStep
from inkwalk.services.catalogue import Service
from inkwalk.services.keys import without_keys

Cause = Literal[
    "unready",
    "declined",
    "cap",
    "doubt",
    "stopped",
    "unreachable",
    "key",
    "credit",
    "refused",
    "rate_limit",
    "timeout",
    "dropped",
    "fault",
    "blocked",
    "empty",
    "failed",
    "invalid",
]
SAYINGS: dict[Cause, str] = {
    "unready": "is not set up",
    "declined": "was not used, as its cost was not agreed to",
    "cap": "was not used, as it would pass the spending cap",
    "doubt": "was sent this job before, and may have charged for it",
    "stopped": "is no longer waited for",
    "unreachable": "could not be reached",
    "key": "did not accept the key",
    "credit": "says that the account is out of credit",
    "refused": "refused the request",
    "rate_limit": "is over its rate limit",
    "timeout": "timed out",
    "dropped": "dropped the connection",
    "fault": "had a fault of its own",
    "blocked": "blocked the request",
    "empty": "sent an empty reply",
    "failed": "could not finish the job",
    "invalid": "sent a reply that cannot be used",
}
NOT_STARTED: set[Cause] = {"unready", "unreachable", "key", "credit", "refused", "rate_limit"}
"""A request that ends so has cost nothing."""
ENDED: set[Cause] = {"blocked", "empty", "failed"}
"""A job that ends so has nothing more to give."""

BY_STATUS: dict[int, Cause] = {
    401: "key",
    402: "credit",
    403: "key",
    408: "timeout",
    429: "rate_limit",
    504: "timeout",
}
BY_CLASS_NAME: list[tuple[Cause, tuple[str, ...]]] = [
    ("unreachable", ("ConnectError", "ConnectTimeout", "ConnectionRefused", "gaierror")),
    ("timeout", ("Timeout",)),
    ("dropped", ("Connection", "NetworkError", "RemoteProtocol", "Cancelled", "EOFError")),
]
"""By name, since the SDKs stand on three HTTP and socket libraries with no class in common."""
LONGEST_DETAIL = 240


class ServiceError(InkwalkError):
    """`detail` may be a service's own words: it is shortened, and keys are struck out of it."""

    def __init__(
        self, service: Service, step: HostedStep, cause: Cause, detail: str = "", cure: str = ""
    ) -> None:
        self.service, self.step, self.cause = service.name, step, cause
        self.detail = _one_line(detail)
        self.cure = cure or (f"Check {service.key_variable}" if cause == "key" else "Try again")
        said = f" ({self.detail})" if self.detail else ""
        self.what = f"{service.title} {SAYINGS[cause]}{said}"
        super().__init__(
            f"{self.what}. Finished work is kept. {self.cure},"
            f" or leave out --use {step}={service.name} to do this step on this machine."
        )


def diagnose(error: BaseException) -> tuple[Cause, str]:
    """The cause of an SDK's exception, and what is worth quoting of it."""
    for one in _chain(error):
        response = getattr(one, "response", None)
        for status in (
            getattr(one, "status_code", None),
            getattr(response, "status_code", None),
            getattr(one, "code", None),
        ):
            if isinstance(status, int) and 300 <= status < 600:
                return cause_of_status(status), f"{status}: {getattr(one, 'message', None) or one}"
    if isinstance(error, ValidationError):
        first = error.errors(include_input=False)[0]
        return "invalid", f"{'.'.join(map(str, first['loc'])) or 'the whole'}: {first['msg']}"
    names = " ".join(kind.__name__ for one in _chain(error) for kind in type(one).__mro__)
    for cause, marks in BY_CLASS_NAME:
        if any(mark in names for mark in marks):
            return cause, ""
    return "invalid", str(error) or type(error).__name__


def cause_of_status(status: int) -> Cause:
    return BY_STATUS.get(status, "fault" if status >= 500 else "refused")


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _one_line(detail: str) -> str:
    clean = without_keys(detail[: 20 * LONGEST_DETAIL])
    words = " ".join("".join(c if c.isprintable() else " " for c in clean).split()).rstrip(".")
    return words if len(words) <= LONGEST_DETAIL else words[:LONGEST_DETAIL] + "…"
