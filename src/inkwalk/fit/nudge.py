"""A step towards a single picture, for splats that are nearly right already."""

import numpy as np
from jaxtyping import Bool

from inkwalk.arrays import Array
from inkwalk.fit.adam import Rates, descend
from inkwalk.fit.cloud import Cloud
from inkwalk.splats import Camera
from inkwalk.splats.drawing import Gradients
from inkwalk.splats.projection import D_MEAN

SLOWING = 0.8
"""The share of its first rates that a run has lost by its end."""


def nudge(
    cloud: Cloud,
    gradients: Gradients,
    free: Bool[Array, " splats"],
    first_rates: Rates,
    done: float,
    camera: Camera,
) -> None:
    """Changes the `free` splats. `camera` looks along Z, and `done` is the run's share so far."""
    moving = np.flatnonzero(free[gradients.shown])
    allowed = Gradients(gradients.shown[moving], gradients.rows.take(moving, axis=0))
    # One picture cannot tell depth, and a change of it would shuffle the splats' order.
    allowed.rows[:, D_MEAN + 2] = 0
    rates = Rates(*(rate * (1 - SLOWING * done) for rate in first_rates))
    descend(cloud, cloud.splats, allowed, rates, camera, 1 / camera.focal)
