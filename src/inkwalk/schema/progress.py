"""Reports from long work."""

from typing import Literal

from inkwalk.schema.base import Model
from inkwalk.schema.reading import PageReading

Step = Literal["panels", "characters", "hero", "world", "story", "save"]


class Progress(Model):
    """Sent when a step starts and again when it is done, in the order of `Step`."""

    step: Step
    done: bool
    label: str
    """Such as "Finding the panels"."""
    reading: PageReading | None = None
    """What is known of the page so far."""
    panel: int | None = None
    """The panel being made into a world, once it is chosen."""


HeroStep = Literal["figure", "complete", "fit", "lift", "generate", "refine"]


class HeroProgress(Model):
    """Sent when a step starts, when it is done, and all through `refine`."""

    step: HeroStep
    done: bool
    label: str
    share: float | None = None
    """How much of the step is done, where that is known."""
