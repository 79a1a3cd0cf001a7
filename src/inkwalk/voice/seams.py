"""Where another recogniser or interpreter can take the local one's place."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from inkwalk.schema.orders import Order

RATE = 16_000
"""Samples a second, of mono 16-bit little-endian PCM."""
MAX_SPOKEN_SECONDS = 30
"""Of one utterance: all that Whisper takes in at once."""


class Ear(Protocol):
    """Hears one utterance. Calls may block, and come from any thread, one at a time."""

    def feed(self, pcm: bytes) -> str:
        """Takes the next stretch of sound. Returns the words so far, if it knows any."""

    def finish(self) -> str:
        """All that was said; empty for silence and noise."""

    def close(self) -> None:
        """Lets go of the sound and of any connection, whether or not it was finished."""


EarMaker = Callable[[Sequence[str]], Ear]
"""Given the words to expect, the most particular first."""


@dataclass(frozen=True)
class Menu:
    """All that an order may be made of."""

    hero: str
    actions: Mapping[str, str]
    """Each with a few words on what it is."""
    targets: Mapping[str, str]


Interpreter = Callable[[str, Menu], Sequence[Order]]
"""Asked about a line that the parser cannot read. An answer that is off the menu is dropped."""
