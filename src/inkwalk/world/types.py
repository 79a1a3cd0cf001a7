"""What building a world gives."""

from dataclasses import dataclass

import trimesh

from inkwalk.schema import Place
from inkwalk.splats import Gaussians

MOST_SPLATS = 800_000


@dataclass(frozen=True)
class World:
    splats: Gaussians
    collider: trimesh.Trimesh
    place: Place
