"""Tells a caller which step is running."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from inkwalk.schema import PageReading, Progress, Step

Listener = Callable[[Progress], None]
"""Raising from a listener stops the work, and leaves nothing behind."""

LABELS: dict[Step, str] = {
    "panels": "Finding the panels",
    "characters": "Meeting the characters",
    "hero": "Lifting the hero off the page",
    "world": "Building the world",
    "story": "Writing the quest",
    "save": "Binding the book",
}


@dataclass
class Reporter:
    listener: Listener | None
    reading: PageReading | None = None
    panel: int | None = None

    @contextmanager
    def step(self, step: Step) -> Iterator[None]:
        self._send(step, done=False)
        yield
        self._send(step, done=True)

    def skip(self, *steps: Step) -> None:
        for step in steps:
            self._send(step, done=False)
            self._send(step, done=True)

    def _send(self, step: Step, done: bool) -> None:
        if self.listener:
            reading = self.reading and self.reading.model_copy(deep=True)
            self.listener(
                Progress(
                    step=step, done=done, label=LABELS[step], reading=reading, panel=self.panel
                )
            )
