"""A story compiled to a graph of states, and what the player hands back after playing it."""

from typing import Annotated, Literal

from pydantic import Field

from inkwalk.schema.base import Model, Stance, Vec3


class Spot(Model):
    """Somewhere that the story happens."""

    name: str
    position: Vec3
    """On the ground. It may lie inside a thing."""
    height: float
    """Of what is there; the marker and balloons float above it."""
    stand: Vec3
    """A free place, within reach, to act on it from. The hero goes here when ordered."""
    reach: float
    """How near to `position`, along the ground, the reader must be to act or give the order."""


class Prop(Model):
    name: str
    file: str
    """SPZ splats in the book, in metres, resting on y = 0."""


class Line(Model):
    spot: str | None
    """Where the speaker is; null for the narrator."""
    text: str


class Edge(Model):
    """Something that can be done in a state."""

    step: str
    actor: Literal["reader", "hero"]
    """The reader acts with a key. The hero takes an order, goes to the spot and plays `action`."""
    action: str
    """One of the hero's clips, or for the reader one of `talk`, `take` and `give`."""
    spot: str
    prompt: str
    """Such as "Pick up the bell" or "Dig here!"."""
    says: Line | None
    caption: str = ""
    """How the new page tells of it."""
    to: str


class PropState(Model):
    prop: str
    position: Vec3 | None
    """Null while the reader carries it."""


class State(Model):
    goal: str
    marker: str | None
    """The spot to go to next."""
    props: list[PropState]
    """Those that can be seen."""
    edges: list[Edge]
    """Empty once the quest is finished."""
    closing: str = ""
    """The new page's last caption, if the reader leaves now."""


class Graph(Model):
    title: str
    opening: str = ""
    """The new page's first caption."""
    start: str
    states: dict[str, State]
    spots: dict[str, Spot]
    props: dict[str, Prop]


class Deed(Model):
    """A step of the quest, or a trick that the hero did on an order."""

    kind: Literal["step", "trick"]
    name: str
    """The edge's step, or the trick's clip."""
    reader: Stance
    hero: Stance


MAX_DEEDS = 10_000


class Snapshot(Model):
    """A playthrough. The reader's position is that of their feet."""

    state: str
    reader: Stance
    hero: Stance
    hero_action: str
    deeds: Annotated[list[Deed], Field(max_length=MAX_DEEDS)]
