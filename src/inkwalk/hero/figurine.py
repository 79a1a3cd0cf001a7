"""A painted, skinned figure before it is splats."""

from collections.abc import Sequence
from dataclasses import dataclass

from jaxtyping import Float

from inkwalk.arrays import Array, Rgba, Vector
from inkwalk.hero.fitting.fitted import View
from inkwalk.hero.surfaces.surface import Surface
from inkwalk.rig.clip import Bones
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind
from inkwalk.splats import Gaussians


@dataclass(frozen=True)
class Painted:
    surface: Surface
    colours: Float[Array, "fine 3"]
    """sRGB from 0 to 1, at the points of `surface.topology.refine`."""
    attention: Float[Array, " vertices"] | float = 1.0
    """How much detail matters here; a face has several times that of a coat."""
    firm: Float[Array, " fine"] | float = 0.0
    """One where the paint is better than the picture, as on the redrawn eyes of a tiny face."""


@dataclass(frozen=True)
class Tufts:
    """Loose splats, such as fur."""

    splats: Gaussians
    weights: Float[Array, "splats joints"]


@dataclass(frozen=True)
class Sitting:
    """How the figure sat for its picture."""

    cutout: Rgba
    view: View
    bones: Bones
    """From the standing figure to the view's camera space. Each turns, shifts and scales."""


@dataclass(frozen=True)
class Figurine:
    """Standing and facing +Z, in any unit and at any height."""

    body: BodyKind
    skeleton: Skeleton
    pieces: Sequence[Painted]
    height: float
    """In metres, to the top of the head."""
    ink: Vector | None
    """The colour of its outline. A photograph has none."""
    sitting: Sitting | None = None
    tufts: Tufts | None = None
