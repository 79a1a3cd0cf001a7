"""A few steps of training against the print, for what recolouring alone cannot match."""

from copy import deepcopy
from dataclasses import replace

import numpy as np

from inkwalk.arrays import Mask
from inkwalk.fit.adam import Rates
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.loss import compare
from inkwalk.fit.nudge import nudge
from inkwalk.fit.views import View
from inkwalk.ink.rasters import Picture, likeness, shrink
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import Drawing

WORK = 8_000_000
"""Steps times the pixels and splats in view."""
MOST_STEPS = 16
FIRST_RATES = Rates(
    move=0.05, stretch=0.04, turn=0.02, colour=0.01, opacity=0, harmonics=0, fading=0
)
"""In all a splat moves about half a printed pixel at most, so lines stay whole from close by."""


def polish(
    splats: Gaussians, camera: Camera, target: Picture, judged: Mask, free: Mask, enough: float
) -> Gaussians:
    """Moves, reshapes and recolours the `free` splats, until their similarity is `enough`."""
    cloud = Cloud.fresh(deepcopy(splats))
    opaque = np.dstack([target, np.ones_like(judged)])
    view = View("panel", camera, (255 * opaque + 0.5).astype(np.uint8), ignored=~judged)
    core = shrink(judged, 3)
    steps = min(MOST_STEPS, WORK // (judged.size + len(cloud)))
    for step in range(steps):
        drawing = Drawing(cloud.splats, camera)
        seen = np.moveaxis(drawing.planes[:3, : camera.size[1], : camera.size[0]], 0, 2)
        if step > 1 and likeness(seen, target, core) >= enough:
            break
        slopes = drawing.backward(compare(drawing.planes, view, np.ones(3))[2], with_depth=False)
        nudge(cloud, slopes, free, FIRST_RATES, step / steps, camera)
    return replace(cloud.splats, colours=cloud.splats.colours.clip(0, 1))
