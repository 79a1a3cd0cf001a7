"""Makes the set a small file: leaves out what no reader can see, and rounds off the rest."""

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array
from inkwalk.ink.brush import UP, around
from inkwalk.pipeline.sharing.slimming import on_steps
from inkwalk.showcase.scenery import plan
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.projection import D_COLOUR

VIEW = (640, 640)
"""In a smaller picture, pen lines swell and hide the paint between them."""
LEAST_SHOWN = 1.6
"""Pixels of its best view. Even the smallest splat covers about two where nothing hides it."""


def seen_from(splats: Gaussians, eyes: Float[Array, "eyes 3"]) -> Bool[Array, " splats"]:
    """Which splats show from at least one of these places."""
    most = np.zeros(len(splats), np.float32)
    for index, eye in enumerate(eyes):
        for way in around(index + np.pi / 2 * np.arange(4), 0.25):
            drawing = Drawing(splats, Camera.looking_at(eye, eye + way, VIEW, 110))
            # The gradient of the picture's sum by a splat's colour is how much of it shows.
            ones = np.zeros_like(drawing.planes)
            ones[0] = 1
            gradients = drawing.backward(ones, with_depth=False)
            most[gradients.shown] = np.maximum(most[gradients.shown], gradients.rows[:, D_COLOUR])
    return most > LEAST_SHOWN


def rounded(splats: Gaussians) -> Gaussians:
    """On coarser steps than SPZ has, so that it compresses better; coarser still far away."""
    beyond = (plan.from_middle(splats.means[:, ::2]) - plan.YARD_RADIUS).clip(0)
    distances = np.maximum(beyond, splats.means @ UP - plan.CEILING).clip(0)[:, None] + 1
    steps = 2.0 ** np.round(np.log2(distances) - 8)
    return on_steps(splats, steps, np.where(distances > 2, 16, 8), np.where(distances > 100, 1, 3))
