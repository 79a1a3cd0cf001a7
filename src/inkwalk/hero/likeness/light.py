"""The light that makes a hero's own colours look like its photograph."""

from dataclasses import replace

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.colours import LUMA
from inkwalk.rig.source import EVEN_LIGHT, LIGHT_TERMS, light_terms
from inkwalk.splats import Camera, Gaussians, render, unit

EVENNESS = 0.002
"""How strongly the light is drawn to an even one, where no surface faces its way."""
STRAY = 0.1
"""A pixel this far off is a cast shadow or a marking, and counts half."""
SHADE_CELLS = 32
"""Along the cut-out's longer side: too coarse to hold an eye or a spot."""
SHADE_RANGE = (0.15, 1.5)


def fit_light(
    splats: Gaussians, normals: Float[Array, "splats 3"], camera: Camera, goal: Array
) -> Float[Array, "9 3"]:
    paint = render(splats, camera)
    facings = render(replace(splats, colours=(normals + 1) / 2), camera)
    both = (paint.alpha > 0.95) & (goal[..., 3] > 0.95)
    terms = light_terms(unit(2 * facings.colour[both][::5] - 1))
    light = EVEN_LIGHT.copy()
    for channel in range(3):
        rows, wanted = terms * paint.colour[both][::5, [channel]], goal[both][::5, channel]
        hold = EVENNESS * (len(rows) + 1) * np.eye(LIGHT_TERMS)
        for _ in range(2):
            weighted = rows.T / (1 + ((rows @ light[:, channel] - wanted) / STRAY) ** 2)
            light[:, channel] = np.linalg.solve(
                weighted @ rows + hold, weighted @ wanted + hold @ EVEN_LIGHT[:, channel]
            )
    return light


def fit_shade(lit: Gaussians, camera: Camera, goal: Array) -> Float[Array, "rows columns"]:
    """The shadows that light by direction leaves unexplained. They have no colour."""
    paint = render(lit, camera)
    grid = np.ceil(SHADE_CELLS * np.divide(camera.size, max(camera.size))).astype(int).tolist()
    ours, theirs = (
        cv2.resize(grey.astype(np.float32), grid, interpolation=cv2.INTER_AREA) + 0.01
        for grey in (
            paint.colour @ LUMA * goal[..., 3],
            goal[..., :3] @ LUMA * goal[..., 3] * paint.alpha,
        )
    )
    return np.asarray((theirs / ours).clip(*SHADE_RANGE).astype(float).round(2))
