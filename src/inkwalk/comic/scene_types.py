"""A panel as it is understood, ready to be built into a world."""

from dataclasses import dataclass, field
from typing import Literal

from jaxtyping import Float

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.schema import SceneKind
from inkwalk.vision.classes import LayoutClass as LayoutClass


@dataclass(frozen=True)
class Cutout:
    kind: Literal["person", "animal", "thing", "plant", "balloon"]
    mask: Mask
    label: str = ""
    """A plain noun such as "bench", or empty where unknown."""
    character: int | None = None
    """An index into the page's characters."""
    lifted: bool = False
    """Whether an extra plays it, so that it is painted out like the hero and not built."""
    shadow: Mask | None = None
    """A figure's shadow as drawn on the ground, which should go when the figure does."""


@dataclass(frozen=True)
class Scene:
    """Every map has the size of `image`, which is the panel's box cut from the page."""

    image: Rgb
    inside: Mask
    """The drawing itself: within the panel's polygon, less its frame line."""
    kind: SceneKind
    classes: dict[LayoutClass, Float[Array, "height width"]]
    """Probabilities, summing to one."""
    nearness: Float[Array, "height width"]
    """Larger is nearer. Good for order, not for distance."""
    horizon_y: float
    """A rough guess, in pixels from the top; it may lie outside the panel."""
    cutouts: list[Cutout]
    """They do not overlap, and the hero is not among them."""
    hero: Cutout | None
    water: Mask | None = None
    water_label: str = ""
    """Such as "stream", "pond" or "sea"."""
    setting: str = ""
    """The sort of place, such as "street" or "bedroom"; "blank" if none is drawn."""
    landmarks: tuple[Cutout, ...] = ()
    """Named parts of the backdrop, such as a door, a house or a tree. Their masks are rough."""
    horizon_is_given: bool = False
    """Whether the reader placed `horizon_y`, which then stands."""
    ground_y: float | None = None
    """Where the reader says that the ground ends, in pixels from the top."""
    borrowed: list["Scene"] = field(default_factory=list)
    """Other panels of the same place, less closely studied, the widest view first."""
