"""What the story and the player need to know of a world, besides its splats."""

from typing import Literal

from inkwalk.schema.base import Colour, Model, Point, Vec3
from inkwalk.schema.stagecraft import Block

SceneKind = Literal["outdoors", "indoors", "close_up"]


class PanelCamera(Model):
    """The view that the artist drew: level, at (0, eye_height, 0), looking along -Z."""

    size: tuple[int, int]
    """Width and height of the panel's box, in the page's pixels."""
    focal: float
    principal: Point
    """From the top left corner. It lies on the horizon, which may be outside the panel."""
    eye_height: float


class Thing(Model):
    """A figure, object or landmark that stands in the world."""

    kind: Literal["person", "animal", "thing", "plant", "water"]
    label: str = ""
    """A plain noun such as "bench", or empty where unknown."""
    position: Vec3
    """The middle of its footprint."""
    radius: float
    height: float
    drawn: bool = True
    """False for scenery that was added outside the panel."""
    character: int | None = None
    """An index into the page's characters."""
    lifted: bool = False
    """Whether an extra plays it. It is then in neither the splats, the collider nor the map."""


class WalkMap(Model):
    """Where one can stand. Row r, column c is the cell whose corner is origin + cell * (c, r)."""

    origin_xz: Point
    cell: float
    rows: list[str]
    """A "." is free and a "#" is blocked."""


class Palette(Model):
    ink: Colour
    paper: Colour
    ground: Colour
    sky: Colour
    accent: Colour
    """The panel's most vivid colour; a grey where it has no colour."""
    monochrome: bool


class Place(Model):
    """The reader starts under the panel's camera."""

    kind: SceneKind
    camera: PanelCamera
    hero_position: Vec3
    """Under the middle of the drawn hero; a free spot in view where the panel shows none."""
    hero_drawn_height: float | None
    """How tall the hero is as drawn there, in metres; null where the panel shows none."""
    hero_yaw: float | None = None
    """Given only by a world's author: the hero then starts just so, at its own size."""
    things: list[Thing]
    walk_map: WalkMap
    palette: Palette
    shelters: list[Block] = []
    """Spaces under a roof."""
