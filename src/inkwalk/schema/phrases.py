"""The phrase table, by which a published book takes orders with no Python."""

from typing import Literal

from inkwalk.schema.base import Model
from inkwalk.schema.orders import Order

Effect = Literal["none", "add", "amend", "hold", "forbid", "drop", "precede"]
"""What a phrase's meaning does: begins an order, changes the last, waits for the next, or is
forbidden. "drop" takes back the last order, and "precede" puts the next one before it."""


class Sense(Model):
    """Phrases that mean the same."""

    phrases: str
    """Parted by "|"."""
    roles: dict[str, dict[str, str | float]]
    """For each part that they can play in a line, the fields of an order that they give."""


class PhraseTable(Model):
    rewrites: list[tuple[str, str]]
    """JavaScript patterns and replacements that turn lower-case text into words and spaces."""
    slips: dict[str, str]
    """For a word, the ways to mistype it, parted by "|"."""
    padding: list[str]
    """Words that may stand inside a phrase."""
    senses: list[Sense]
    """The longest phrase is taken each time. A word that begins none has the role "unknown"."""
    states: dict[str, list[tuple[str, str, Effect]]]
    """Each edge's role, next state and effect. A line is the first way from "line" to an edge
    with the role "end"."""
    things: dict[str, list[str]]
    """For a target, the names of the things that it may mean."""
    rulings: dict[str, Order | str]
    """By action, or by action and target: what is done in its place, or why nothing is."""
    most_orders: int
    too_many: str
    unknown_word: str
    """The word takes the place of "{}"."""
    hint: str
