"""What building a world gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from inkwalk.schema import Place
from inkwalk.splats import Gaussians

if TYPE_CHECKING:
    from trimesh import Trimesh

MOST_SPLATS = 800_000


@dataclass(frozen=True)
class World:
    splats: Gaussians
    collider: "Trimesh"
    place: Place
