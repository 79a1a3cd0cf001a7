"""Makes the set a small file: leaves out what no reader can see, and rounds off the rest."""

from dataclasses import replace

import numpy as np
from jaxtyping import Bool, Float

from inkwalk.arrays import Array
from inkwalk.ink.brush import UP, around
from inkwalk.showcase.scenery import plan
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.projection import D_COLOUR
from inkwalk.splats.rotations import axes_from, scales_and_quats
from inkwalk.splats.spz import COLOUR_SCALE, COMPONENT_STEPS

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
    scales, quats_wxyz = scales_and_quats(splats.axes)
    beyond = (plan.from_middle(splats.means[:, ::2]) - plan.YARD_RADIUS).clip(0)
    distances = np.maximum(beyond, splats.means @ UP - plan.CEILING).clip(0)[:, None] + 1
    steps = 2.0 ** np.round(np.log2(distances) - 8)
    turn_steps = np.where(distances > 2, 16, 8) / COMPONENT_STEPS
    largest = np.abs(quats_wxyz).argmax(axis=1)[:, None] == np.arange(4)
    others = _to_steps(quats_wxyz, turn_steps) * ~largest
    rest = np.sign(quats_wxyz) * np.sqrt(1 - np.square(others).sum(axis=1, keepdims=True))
    sizes = np.exp(_to_steps(np.log(scales.clip(1e-4)), 1 / 8))
    return replace(
        splats,
        means=_to_steps(splats.means, steps),
        axes=axes_from(sizes, np.where(largest, rest, others)),
        colours=_to_steps(splats.colours, np.where(distances > 100, 1, 3) / 255 / COLOUR_SCALE),
    )


def _to_steps(values: Array, steps: Array | float) -> Array:
    return np.asarray(np.round(values / steps) * steps)
