"""Where commands report progress and problems. File names in it stay plain text."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.status import Status

from inkwalk.errors import InkwalkError

if TYPE_CHECKING:
    from inkwalk.schema import Progress
    from inkwalk.schema.progress import HeroProgress

LOGGED_SHARE = 0.1
"""How much of a long step passes between lines, where there is no terminal to redraw in."""

stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_spinning: list[Status] = []


@contextmanager
def showing_steps(first: str) -> Iterator[Callable[["Progress | HeroProgress"], None]]:
    """A listener that names the running step, and prints how long each took."""
    began, logged = time.monotonic(), 0.0
    with spinning(first) as status:

        def show(progress: "Progress | HeroProgress") -> None:
            nonlocal began, logged
            share = getattr(progress, "share", None)
            line = progress.label if share is None else f"{progress.label}: {share:.0%}"
            status.update(line)
            if progress.done:
                stderr.print(f"{line} ({time.monotonic() - began:.1f} s)")
                began = time.monotonic()
            elif share and share >= logged + LOGGED_SHARE and not stderr.is_terminal:
                stderr.print(line)
                logged = share

        yield show


@contextmanager
def spinning(label: str) -> Iterator[Status]:
    with stderr.status(label) as status:
        _spinning.append(status)
        try:
            yield status
        finally:
            _spinning.remove(status)


@contextmanager
def held_still() -> Iterator[None]:
    """Stops the running step's line, which would draw over a question and its answer."""
    for status in _spinning:
        status.stop()
    yield
    for status in _spinning:
        status.start()


def parse_point(text: str | None, option: str) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise InkwalkError(
            f"{option} takes X,Y in pixels, such as 120,340, not {text!r}."
        ) from None
    return x, y
