"""The scene at a standard size and place, whatever its own unit and origin."""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Array, Vector
from inkwalk.errors import InkwalkError
from inkwalk.fit.seeds import viewing_distance
from inkwalk.fit.views import View
from inkwalk.rig.shell import Shell
from inkwalk.splats import Gaussians

DISTANCE = 4.0
"""The scene is scaled to lie this far from the cameras, well clear of the near plane."""
COARSEST_ROUNDING = 1.0
"""In pixels: the gap between the positions that single precision can hold."""


@dataclass(frozen=True)
class Stage:
    origin: Vector
    scale: float

    @classmethod
    def of(cls, views: list[View]) -> "Stage":
        """Round the cameras, since small steps are lost in rounding far from the origin."""
        origin = np.mean([view.camera.eye for view in views], axis=0)
        distance, farthest = viewing_distance(views), np.abs(origin).max()
        if np.spacing(np.float32(farthest)) > COARSEST_ROUNDING * distance / views[0].camera.focal:
            raise InkwalkError(
                f"The cameras are {farthest:.3g} units from the origin, too far for a splat file"
                " to hold their detail. Subtract one offset from all the cameras and points."
            )
        return cls(origin, DISTANCE / distance)

    def points(self, points: Array) -> Array:
        return np.asarray((points - self.origin) * self.scale)

    def view(self, view: View) -> View:
        pose = view.camera.world_from_camera.copy()
        pose[:3, 3] = self.points(pose[:3, 3])
        return replace(view, camera=replace(view.camera, world_from_camera=pose))

    def splats(self, splats: Gaussians) -> Gaussians:
        return replace(splats, means=self.points(splats.means), axes=splats.axes * self.scale)

    def restored(self, result: Gaussians | Shell) -> Gaussians | Shell:
        """In the scene's own unit and place."""
        back = Stage(-self.origin * self.scale, 1 / self.scale)
        if isinstance(result, Gaussians):
            return back.splats(result)
        vertices = back.points(result.proxy.vertices).astype(np.float32)
        proxy = replace(result.proxy, vertices=vertices, height=result.proxy.height * back.scale)
        return replace(result, proxy=proxy)
