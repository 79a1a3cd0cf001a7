"""A scene at a standard size and place, whatever its own unit and origin.

The rasteriser's near plane is fixed, and single precision is coarse far from the origin, where
surveyed captures lie.
"""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Array, Vector
from inkwalk.splats.camera import Camera
from inkwalk.splats.gaussians import Gaussians


@dataclass(frozen=True)
class Stage:
    origin: Vector
    scale: float

    @property
    def undone(self) -> "Stage":
        """Back to the scene's own unit and place."""
        return Stage(-self.origin * self.scale, 1 / self.scale)

    def points(self, points: Array) -> Array:
        return np.asarray((points - self.origin) * self.scale)

    def camera(self, camera: Camera) -> Camera:
        pose = camera.world_from_camera.astype(np.float64)
        pose[:3, 3] = self.points(pose[:3, 3])
        return replace(camera, world_from_camera=pose)

    def splats(self, splats: Gaussians) -> Gaussians:
        return replace(splats, means=self.points(splats.means), axes=splats.axes * self.scale)
