"""The size and place at which a scene is trained."""

from dataclasses import replace

import numpy as np

from inkwalk.errors import InkwalkError
from inkwalk.fit.seeds import viewing_distance
from inkwalk.fit.views import View
from inkwalk.rig.shell import Proxy
from inkwalk.splats.stage import Stage

DISTANCE = 4.0
"""The scene is scaled to lie this far from the cameras, well clear of the near plane."""
COARSEST_ROUNDING = 1.0
"""In pixels: the gap between the positions that single precision can hold."""


def stage_of(views: list[View]) -> Stage:
    """Round the cameras, since small steps are lost in rounding far from the origin."""
    origin = np.mean([view.camera.eye for view in views], axis=0)
    distance, farthest = viewing_distance(views), np.abs(origin).max()
    if np.spacing(np.float32(farthest)) > COARSEST_ROUNDING * distance / views[0].camera.focal:
        raise InkwalkError(
            f"The cameras are {farthest:.3g} units from the origin, too far for a splat file"
            " to hold their detail. Subtract one offset from all the cameras and points."
        )
    return Stage(origin, DISTANCE / distance)


def staged_views(stage: Stage, views: list[View]) -> list[View]:
    return [replace(view, camera=stage.camera(view.camera)) for view in views]


def staged_proxy(stage: Stage, proxy: Proxy) -> Proxy:
    vertices = stage.points(proxy.vertices).astype(np.float32)
    return replace(proxy, vertices=vertices, height=proxy.height * stage.scale)
