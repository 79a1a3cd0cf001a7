"""The least change to a hero's visible splats that makes them look like its picture."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float
from numba import njit

from inkwalk.arrays import Array
from inkwalk.fit.adam import Rates
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.nudge import nudge
from inkwalk.hero.likeness.errors import Errors, tints
from inkwalk.hero.likeness.sitter import Sitter, pixel_shares
from inkwalk.hero.surfaces.maps import sample
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.projection import D_COLOUR
from inkwalk.splats.triples import column_at, plus, triple_at

RATES = Rates(move=0.42, stretch=0.13, turn=0.18, colour=0, opacity=0, harmonics=0, fading=0)
OUTLINE_RATES = RATES._replace(move=0.3, stretch=0.1, turn=0.07)
"""Any faster, and the ink line would be ragged from every other side."""
RECOLOURING, MOMENTUM = 1.4, 0.5
"""Of a step of colour: the share of the error that it takes up, and of the step before it."""
FADING = 0.007
"""Taken off each change of colour at each step, so that a flat colour stays flat."""
OVERSHOOT = 0.03
"""By how much a splat may pass the colours of the picture around it."""
HALF_SEEN = 0.13
"""Pixels. A splat that shows in fewer than this is slow to take the picture's colour."""
LEAST_FACING = 0.35
"""A change in the picture is laid on the surface as if that were no steeper than this."""
SIZES = (0.5, 1.3)
"""How far a splat may shrink or grow, before it leaves a gap or shows as a blot."""
STEPS_BETWEEN_CHECKS, STEPS_BETWEEN_HOLDS = 2, 4


def polish(sitter: Sitter, camera: Camera, errors: Errors, steps: int, moves_coat: bool) -> Sitter:
    """`camera` looks along -Z. Splats move only where the picture is still missed."""
    first, splats = sitter.first, sitter.splats[np.arange(len(sitter.splats))]
    cloud = Cloud.fresh(splats)
    lengths = np.linalg.norm(first.axes, axis=1)
    places = camera.project(splats.means)[0] - 0.5
    # A splat may not outdo the picture to cancel a neighbour: other views would show both.
    darkest, lightest, tinted = (sample(each, places) for each in errors.extremes)
    darkest = np.minimum(darkest - OVERSHOOT, first.colours)
    lightest, leeway = np.maximum(lightest + OVERSHOOT, first.colours), sitter.leeway[:, None]
    darkest = np.maximum(darkest, first.colours - leeway).clip(0.002)
    lightest = np.minimum.reduce([lightest, first.colours + leeway, sitter.gains])
    strongest_tints = np.maximum(tinted + OVERSHOOT, tints(first.colours))
    in_outline = sitter.rims.any(axis=1)
    if not in_outline.any():
        # Green that the painter left out of a photograph is grass, seen between ear and cheek.
        strongest_tints[:, 1] = tints(first.colours)[:, 1]
    np.clip(splats.colours, darkest, lightest, out=splats.colours)
    limits = np.stack([first.colours, darkest, lightest], axis=1, dtype=np.float32)
    drift = np.zeros_like(splats.colours)
    for step in range(steps):
        drawing = Drawing(splats, camera)
        if step == 0:
            shares = pixel_shares(drawing, errors.weights, len(splats))
        slopes = errors.slopes(drawing.planes)
        if step % STEPS_BETWEEN_CHECKS == 0:
            movable = (sample(errors.excess(drawing.planes, slopes), places) > 0) & sitter.movable
        gradients = drawing.backward(slopes, with_depth=False)
        _recolour(splats.colours, drift, limits, gradients.shown, gradients.rows, shares)
        nudge(cloud, gradients, movable & in_outline, OUTLINE_RATES, step / steps, camera)
        if moves_coat:
            nudge(cloud, gradients, movable & ~in_outline, RATES, step / steps, camera)
        if (step + 1) % STEPS_BETWEEN_HOLDS == 0 or step + 1 == steps:
            splats.colours[:] -= (tints(splats.colours) - strongest_tints.clip(0)).clip(0)
            _hold_on_surface(splats, first, lengths, sitter.normals)
    return replace(sitter, splats=splats)


@njit(cache=True, fastmath=True, nogil=True)
def _recolour(
    colours: Array, drift: Array, limits: Array, shown: Array, rows: Array, shares: Array
) -> None:
    """Unlike Adam's, this step is as small as its reason, so it leaves no speckle.

    `limits` has each splat's first colour, its darkest and its lightest.
    """
    for row, i in enumerate(shown):
        change = plus(triple_at(colours, i, 0), triple_at(limits[i], 0, 0), -1.0)
        change = plus(change, triple_at(drift, i, 0), MOMENTUM)
        change = plus(
            change, triple_at(rows, row, D_COLOUR), -RECOLOURING / (shares[i] + HALF_SEEN)
        )
        largest = max(abs(change[0]), abs(change[1]), abs(change[2]))
        kept = max(1 - FADING / (largest + 1e-9), 0)
        for channel in range(3):
            first, darkest, lightest = column_at(limits, i, channel)
            colour = min(max(first + kept * change[channel], darkest), lightest)
            drift[i, channel], colours[i, channel] = colour - colours[i, channel], colour


def _hold_on_surface(
    splats: Gaussians, first: Gaussians, lengths: Array, normals: Float[Array, "splats 3"]
) -> None:
    """Slides each axis along the line of sight, which the picture cannot tell, and bounds it."""
    facing = normals[:, 2:]
    lifted = np.einsum("si,sij->sj", normals, splats.axes - first.axes)
    splats.axes[:, 2] -= lifted * facing / np.maximum(facing**2, LEAST_FACING**2)
    now = np.sqrt(np.einsum("sij,sij->sj", splats.axes, splats.axes)) + 1e-12
    splats.axes[:] *= (now.clip(SIZES[0] * lengths, SIZES[1] * lengths) / now)[:, None]
