"""Simple marks for faces that the picture does not show."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.mesh import mix, ramp

WHITE = np.array([0.97, 0.96, 0.93])


def plain_face(
    colours: Float[Array, "points 3"], across: Array, up: Array, ink: Vector
) -> Float[Array, "points 3"]:
    """A simple, friendly face. Coordinates are in head radii from between the eyes."""
    x = np.abs(across) - 0.34
    marks = np.maximum.reduce(
        [
            oval(x, up, 0.075, 0.11),
            stroke(up - 0.27 + 1.2 * x**2, 0.02) * ramp(np.abs(x), 0.16, 0.12),
            stroke(up + 0.52 - 1.3 * across**2, 0.018) * ramp(np.abs(across), 0.22, 0.18),
            stroke(up + 0.29 - 4 * across**2, 0.014) * ramp(np.abs(across), 0.08, 0.05),
        ]
    )
    glint = oval(across - np.sign(across) * 0.34 - 0.022, up - 0.04, 0.028, 0.032)
    return mix(mix(colours, ink, marks), WHITE, glint)


def oval(x: Array, y: Array, across: float, up: float) -> Array:
    softness = 0.014 / min(across, up)
    return ramp(np.hypot(x / across, y / up), 1 + softness, 1 - softness)


def stroke(offsets: Array, half_width: float) -> Array:
    return ramp(np.abs(offsets), 1.6 * half_width, 0.6 * half_width)
