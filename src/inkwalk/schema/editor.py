"""What the story editor and the server say to each other."""

from typing import Any

from inkwalk.schema.base import Model
from inkwalk.schema.source import Story
from inkwalk.schema.story import Spot


class Mistake(Model):
    cause: str
    line: int | None
    key: list[str | int]
    """Where in the story it is, such as ["steps", "dig", "needs"]."""


class Proof(Model):
    """What the compiler makes of a story's text."""

    text: str
    story: Story | None
    """Null where the text cannot even be read."""
    spots: dict[str, Spot] = {}
    states: int = 0
    mistake: Mistake | None = None


class Vocabulary(Model):
    """What a story may name."""

    props: list[str]
    moods: list[str]
    reader_actions: list[str]
    hero_actions: list[str]
    sounds: list[str]
    effects: list[str]


class Manuscript(Model):
    """A story as it is saved."""

    file: str
    version: str
    """A digest of the file, by which a change made elsewhere is noticed."""
    proof: Proof
    vocabulary: Vocabulary


class Revision(Model):
    text: str
    story: dict[str, Any] | None = None
    """A `Story` that `text` is to be changed into."""


class Submission(Model):
    text: str
    version: str
