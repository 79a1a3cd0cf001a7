"""A story compiled to a graph of states, and what the player hands back after playing it."""

from typing import Annotated, Literal

from pydantic import Field

from inkwalk.schema.base import Model, Stance, Vec3
from inkwalk.schema.stagecraft import Block, Cue, Effect, Mood, Share

ReaderAction = Literal[
    "talk", "take", "give", "put", "unlock", "open", "strike", "pet", "throw", "shoo", "go"
]
"""`go` needs no key: coming within reach does it."""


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
    character: int | None = None
    """The extra that this spot moves with, by its index in the page's characters."""


class Prop(Model):
    name: str
    file: str
    """SPZ splats in the book, in metres, resting on y = 0."""


class Line(Model):
    spot: str | None
    """Where the speaker is, or "hero", or "reader" (out of sight); null for the narrator."""
    text: str


class Edge(Model):
    """Something that can be done in a state."""

    step: str
    actor: Literal["reader", "hero"]
    """The reader acts with a key. The hero takes an order, goes to the spot and plays `action`."""
    action: str
    """One of the hero's clips, or for the reader a `ReaderAction`."""
    spot: str
    prompt: str
    """Such as "Pick up the bell" or "Dig here!"."""
    says: Line | None
    caption: str = ""
    """How the new page tells of it."""
    cue: Cue | None = None
    to: str


class Obstacle(Model):
    """Something that can be tried in a state, and does not work yet."""

    spot: str
    action: str
    prompt: str
    says: str
    """Such as "Locked. There must be a spare key somewhere"."""
    cue: Cue | None = None


class PropState(Model):
    prop: str
    position: Vec3 | None
    """Null while it is carried."""
    yaw: float = 0.0
    """About the prop's own origin, such as a door's hinge. The player eases a change."""
    carrier: Literal["reader", "hero"] = "reader"


class ExtraState(Model):
    """What another character does in a state. One that is not listed stays where it is."""

    character: int
    mode: Literal["stay", "go", "flee", "follow"]
    """It walks to `position`, runs there, or follows the reader."""
    position: Vec3
    """Where it is, or is bound; while it follows, where a redrawn panel may put it."""
    action: str = "idle"
    """The clip that it plays once there."""


class State(Model):
    goal: str
    marker: str | None
    """The spot to go to next; null once nothing more need be done."""
    props: list[PropState]
    """Those that can be seen."""
    edges: list[Edge]
    """The goal's step comes first. Optional ones may outlast the quest."""
    closing: str = ""
    """The new page's last caption, if the reader leaves now."""
    ending: str | None = None
    """The one that is earned by leaving now."""
    hints: list[str] = []
    """From the gentlest to the plainest."""
    obstacles: list[Obstacle] = []
    extras: list[ExtraState] = []
    barriers: list[Block] = []
    """What no one can pass for now, such as a shut door."""
    mood: Mood = Mood()


class Framing(Model):
    eye: Vec3
    target: Vec3
    width: float
    """Metres that the panel takes in at the target, along its shorter side."""


class Shot(Model):
    """One picture of an ending."""

    after: str | None = None
    """The step whose moment it shows; null for how things were left."""
    size: Literal["wide", "medium", "close"] = "medium"
    action: str = "idle"
    """The hero's clip."""
    spot: str | None = None
    """What is in the picture with the hero."""
    caption: str = ""
    says: Line | None = None
    sound: str = ""
    """A lettered sound, such as "KRAKOOM"."""
    framing: Framing | None = None
    """An author's own camera."""
    hero: Stance | None = None
    """Where an author stands the hero; else where it was in the playthrough."""
    seconds: float | None = None
    """How far into its clip the hero is; else at the clip's telling moment."""
    mood: Mood | None = None
    """In place of that moment's own."""
    flash: Share = 0.0
    """Of lightning."""
    effect: Effect | None = None
    """In place of the step's own."""


class Outcome(Model):
    """One way that a story can end."""

    title: str
    best: bool = False
    shots: list[Shot]
    """In order. Where a page has fewer panels, the last is always kept."""


class Graph(Model):
    title: str
    opening: str = ""
    """The new page's first caption."""
    start: str
    states: dict[str, State]
    spots: dict[str, Spot]
    props: dict[str, Prop]
    endings: dict[str, Outcome] = {}
    page: list[Shot] = []
    """The page as drawn, a shot to a panel, where it can be drawn again with another hero."""


class PlotOffer(Model):
    plot: str
    title: str
    summary: str


class Premise(Model):
    """What a story is written from. The page fills it in, and the reader may change it."""

    names: dict[str, str] = {}
    """For "hero", and for "thing-N" by index in the place's things."""
    trouble: str = ""
    """What goes wrong as drawn."""
    wish: str = ""
    plot: str | None = None
    """The plot that was written; null for an author's own story."""
    offers: list[PlotOffer] = []
    """The nearest plots, where none serves the wish."""
    given: list[str] = []
    """What the reader chose, which is not guessed again: keys of `names`, "trouble" and "plot"."""
    authored: bool = False
    """Whether the story came from an author's file, so that it is never written anew."""
    writer: str = ""
    """The service that wrote it, and any model that was chosen; empty for one of our plots."""
    kept: list[str] = []
    """An author's other files in the book: the splats of props, and stories set aside."""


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
    extras: dict[int, Stance] = {}
    """Where the other characters were left."""
    toy: Vec3 | None = None
    """Where the ball was left, if it was ever thrown."""
