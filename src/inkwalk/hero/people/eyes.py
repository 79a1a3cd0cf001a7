"""Eyes that are drawn as dots, which the network places loosely and often sees only one of."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.colours import LUMA
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import sample

STEP = 1 / 40
"""Every length here is in head radii."""
DOT = 0.07
"""The blur at which a dot of an eye stands out most."""
LOOSENESS = 0.16
STEEPEST = 0.45
"""The slope of the line between two eyes."""
FAINTEST, ALIKE = 0.035, 0.4
"""A dot's least strength: in itself, and as a share of its twin's."""


def dotted_eyes(
    drawing: Drawing,
    eyes: Float[Array, "found 2"],
    noses: Float[Array, "found 2"],
    axes: Float[Array, "2 2"],
    apart: tuple[float, float],
) -> Float[Array, "found 2"]:
    """The eyes moved on to their dots, with the twin of a lone one.

    `axes` are the head's right and up, each a head radius long.
    """
    steps = np.arange(-56, 57) * STEP
    across, up = np.meshgrid(steps, steps)
    places = eyes[0] + np.column_stack([across.ravel(), up.ravel()]) @ axes
    grey, face, depth = (
        sample(image, places)
        for image in (drawing.small @ LUMA, drawing.odds("face"), drawing.depth_inside)
    )
    radius = np.linalg.norm(axes[0])
    dots = _dots(grey.reshape(across.shape)).ravel() * (face > 0.4) * (depth > 0.1 * radius)
    near = [dots * (np.linalg.norm(places - eye, axis=1) < LOOSENESS * radius) for eye in eyes]
    found = [
        places[n.argmax()] if n.max() > FAINTEST else eye for n, eye in zip(near, eyes, strict=True)
    ]
    beside, above = ((places - found[0]) @ axes.T / radius**2).T
    aside, above = np.abs(beside), np.abs(above)
    twins = dots * ((aside > apart[0]) & (aside < 0.8 * apart[1]) & (above < STEEPEST * aside))
    for nose in (noses - found[0]) @ axes[0] / radius**2:  # It lies between the eyes.
        twins *= np.abs(nose - beside / 2) < aside / 2 + LOOSENESS / 2
    if len(eyes) == 1 and twins.max() > max(FAINTEST, ALIKE * near[0].max()):
        found.append(places[twins.argmax()])
    return np.array(found)


def _dots(grey: Array) -> Array:
    """How much each pixel is the middle of a dark spot: a line curves in only one direction."""
    sigma = DOT / STEP
    down, right = np.gradient(cv2.GaussianBlur(grey, (0, 0), sigma))
    (yy, xy), xx = np.gradient(down), np.gradient(right, axis=1)
    return np.asarray(sigma**2 * ((xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)))
