"""A panel as it is understood, ready to be built into a world."""

from dataclasses import dataclass
from typing import Literal

from jaxtyping import Float

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.schema import SceneKind

LayoutClass = Literal[
    "ground", "wall", "sky", "ceiling", "plant", "thing", "person", "animal", "balloon"
]


@dataclass(frozen=True)
class Cutout:
    kind: Literal["person", "animal", "thing", "plant", "balloon"]
    mask: Mask
    label: str = ""
    """A plain noun such as "bench", or empty where unknown."""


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
