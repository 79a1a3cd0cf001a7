"""The least change to a hero's visible splats that makes them look like its picture."""

from dataclasses import replace

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.fit.adam import Rates, descend
from inkwalk.fit.cloud import Cloud
from inkwalk.hero.likeness.errors import Errors
from inkwalk.hero.likeness.sitter import Sitter
from inkwalk.hero.surfaces.drawing import disc, sample
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import Drawing, Gradients
from inkwalk.splats.projection import D_COLOUR, D_MEAN

RATES = Rates(move=0.15, stretch=0.04, turn=0.06, colour=0, opacity=0, harmonics=0, fading=0)
SLOWING = 0.8
RECOLOURING = 1.2
FADING = 0.008
"""Taken off each change of colour at each step, so that a flat colour stays flat."""
NEARBY, OVERSHOOT = 2, 0.03
"""Pixels within which the picture's colours bound a splat's, and by how much it may pass them."""
HALF_SEEN = 0.15
"""Pixels. A splat that shows in fewer than this is slow to take the picture's colour."""
LEAST_FACING = 0.35
"""A change in the picture is laid on the surface as if that were no steeper than this."""
SIZES = (0.5, 1.3)
"""How far a splat may shrink or grow, before it leaves a gap or shows as a blot."""
STEPS_BETWEEN_CHECKS = 4


def polish(sitter: Sitter, camera: Camera, errors: Errors, steps: int) -> Sitter:
    """`camera` looks along -Z. Splats move only where the picture is still missed."""
    first, splats = sitter.first, sitter.splats[np.arange(len(sitter.splats))]
    cloud = Cloud.fresh(splats)
    lengths = np.linalg.norm(first.axes, axis=1)
    places = camera.project(splats.means)[0] - 0.5
    picture, leeway = errors.goal[..., :3], sitter.leeway[:, None]
    darkest, lightest = _bounds(first.colours, picture, places)
    darkest = np.maximum(darkest, first.colours - leeway).clip(0.002)
    lightest = np.minimum.reduce([lightest, first.colours + leeway, sitter.gains])
    _, strongest_tints = _bounds(_tints(first.colours), _tints(picture), places)
    if not sitter.rims.any():
        # Green that the painter left out of a photograph is grass, seen between ear and cheek.
        strongest_tints[:, 1] = _tints(first.colours)[:, 1]
    for step in range(steps):
        drawing = Drawing(splats, camera)
        if step % STEPS_BETWEEN_CHECKS == 0:
            shares = _shares(drawing, errors, len(splats))
            movable = (sample(errors.excess(drawing.planes), places) > 0) & sitter.movable
        slopes = drawing.backward(errors.slopes(drawing.planes), with_depth=False)
        shown, rows = slopes.shown, slopes.rows
        # Unlike Adam's, this step is as small as its reason, so it leaves no speckle.
        change = rows[:, D_COLOUR : D_COLOUR + 3] / (shares[shown, None] + HALF_SEEN)
        change = splats.colours[shown] - first.colours[shown] - RECOLOURING * change
        change *= (1 - FADING / (np.abs(change).max(axis=1, keepdims=True) + 1e-9)).clip(0)
        splats.colours[shown] = first.colours[shown] + change
        np.clip(splats.colours, darkest, lightest, out=splats.colours)
        rows[:, D_MEAN + 2] = 0
        rates = Rates(*(rate * (1 - SLOWING * step / steps) for rate in RATES))
        moving = Gradients(shown[movable[shown]], rows[movable[shown]])
        descend(cloud, splats, moving, rates, camera, 1 / camera.focal)
        if (step + 1) % STEPS_BETWEEN_CHECKS == 0:
            splats.colours[:] -= (_tints(splats.colours) - strongest_tints.clip(0)).clip(0)
            _hold_on_surface(splats, first, lengths, sitter.normals)
    return replace(sitter, splats=splats)


def _bounds(own: Array, picture: Array, places: Array) -> tuple[Array, Array]:
    """A splat may not outdo the picture to cancel a neighbour: other views would show both."""
    low, high = (sample(f(picture, disc(NEARBY)), places) for f in (cv2.erode, cv2.dilate))
    return np.minimum(low - OVERSHOOT, own), np.maximum(high + OVERSHOOT, own)


def _tints(colours: Float[Array, "*points 3"]) -> Float[Array, "*points 3"]:
    """How far each channel stands above the other two."""
    others = np.maximum(colours[..., [1, 2, 0]], colours[..., [2, 0, 1]])
    return np.ascontiguousarray(colours - others)


def _shares(drawing: Drawing, errors: Errors, count: int) -> Float[Array, " splats"]:
    """How many of the judged pixels each splat colours."""
    ones = np.zeros_like(drawing.planes)
    ones[0, : errors.weights.shape[0], : errors.weights.shape[1]] = errors.weights
    seen, shares = drawing.backward(ones, with_depth=False), np.zeros(count, np.float32)
    shares[seen.shown] = seen.rows[:, D_COLOUR]
    return shares


def _hold_on_surface(
    splats: Gaussians, first: Gaussians, lengths: Array, normals: Float[Array, "splats 3"]
) -> None:
    """Slides each axis along the line of sight, which the picture cannot tell, and bounds it."""
    facing = normals[:, 2:]
    lifted = np.einsum("si,sij->sj", normals, splats.axes - first.axes)
    splats.axes[:, 2] -= lifted * facing / np.maximum(facing**2, LEAST_FACING**2)
    now = np.sqrt(np.einsum("sij,sij->sj", splats.axes, splats.axes)) + 1e-12
    splats.axes[:] *= (now.clip(SIZES[0] * lengths, SIZES[1] * lengths) / now)[:, None]
