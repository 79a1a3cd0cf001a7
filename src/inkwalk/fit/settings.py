"""What a user asks of a fit, and what it reports."""

from dataclasses import dataclass
from typing import get_args

from inkwalk.errors import InkwalkError
from inkwalk.options import FIT_SECONDS
from inkwalk.options import Binding as Binding

FEWEST_SPLATS, MOST_SPLATS = 100, 10_000_000


@dataclass(frozen=True)
class Settings:
    """Training ends at `seconds` or at `steps`, whichever is given and comes first."""

    seconds: float | None = None
    steps: int | None = None
    max_splats: int | None = None
    binding: Binding = "free"

    def __post_init__(self) -> None:
        if self.seconds is None and self.steps is None:
            object.__setattr__(self, "seconds", FIT_SECONDS)
        for name, value in (("seconds", self.seconds), ("steps", self.steps)):
            if value is not None and not 0 < value < float("inf"):
                raise InkwalkError(f"The {name} must be a number above 0, not {value}.")
        if self.max_splats is not None and not FEWEST_SPLATS <= self.max_splats <= MOST_SPLATS:
            raise InkwalkError(f"The most splats must be from {FEWEST_SPLATS} to {MOST_SPLATS:,}.")
        if self.binding not in get_args(Binding):
            raise InkwalkError(f"The binding is free, shell or faces, not {self.binding!r}.")


@dataclass(frozen=True)
class FitProgress:
    share: float
    """From 0 to 1."""
    steps: int
    splats: int
    psnr: float
    """Of the last few training pictures, at their present size."""
