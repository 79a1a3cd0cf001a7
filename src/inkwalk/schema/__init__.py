"""What is stored or sent to the player. The player's types are generated from these."""

from inkwalk.schema.base import Box, Colour, Model, Point, Stance, Vec3
from inkwalk.schema.book import Adventure, Book, CastHero, Ending, Page, World
from inkwalk.schema.motion import ClipExtras, Grip, Posture
from inkwalk.schema.place import Palette, PanelCamera, Place, SceneKind, Thing, WalkMap
from inkwalk.schema.progress import Progress, Step
from inkwalk.schema.reading import (
    Appearance,
    Balloon,
    BodyKind,
    Character,
    Direction,
    PageReading,
    Panel,
    Reading,
)
from inkwalk.schema.story import Deed, Edge, Graph, Line, Prop, PropState, Snapshot, Spot, State

__all__ = [
    "Adventure",
    "Appearance",
    "Balloon",
    "BodyKind",
    "Book",
    "Box",
    "CastHero",
    "Character",
    "ClipExtras",
    "Colour",
    "Deed",
    "Direction",
    "Edge",
    "Ending",
    "Graph",
    "Grip",
    "Line",
    "Model",
    "Page",
    "PageReading",
    "Palette",
    "Panel",
    "PanelCamera",
    "Place",
    "Point",
    "Posture",
    "Progress",
    "Prop",
    "PropState",
    "Reading",
    "SceneKind",
    "Snapshot",
    "Spot",
    "Stance",
    "State",
    "Step",
    "Thing",
    "Vec3",
    "WalkMap",
    "World",
]
