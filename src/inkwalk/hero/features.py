"""Simple marks for what the picture does not show of a face."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.drawing import darkened
from inkwalk.hero.mesh import mix
from inkwalk.ink.rasters import ramp

WHITE = np.array([0.97, 0.96, 0.93])


def plain_face(
    colours: Float[Array, "points 3"],
    across: Array,
    up: Array,
    eye_gap: float,
    depth: float,
    hair: Vector,
    ink: Vector,
) -> Float[Array, "points 3"]:
    """A calm face. Places are in head radii from between the eyes, `depth` above the chin."""
    x, line = np.abs(across) - eye_gap, darkened(ink, 0.12)
    lid = up - 0.085 + 3.4 * (x - 0.01) ** 2
    opening = ramp(lid, 0.01, -0.01) * ramp(up + 0.085 - 3 * x**2, -0.01, 0.01)
    brow = stroke(up - 0.24 + 1.1 * (x - 0.03) ** 2, 0.022) * ramp(np.abs(x - 0.01), 0.19, 0.13)
    for colour, cover in (
        (WHITE, opening),
        (darkened(hair, 0.3), oval(x + 0.01, up - 0.005, 0.082, 0.095) * opening),
        (line, oval(x + 0.01, up - 0.01, 0.05, 0.06)),
        (WHITE, oval((x + 0.01) * np.sign(across) - 0.03, up - 0.035, 0.024, 0.024)),
        (line, stroke(lid, 0.022) * ramp(np.abs(x - 0.01), 0.19, 0.15)),
        (darkened(hair, 0.25), brow),
        (line, nose_and_mouth_lines(across, up, depth)),
    ):
        colours = mix(colours, colour, cover)
    return colours


def nose_and_mouth_lines(across: Array, up: Array, depth: float) -> Array:
    nose = stroke(up + 0.38 * depth - 4 * across**2, 0.013) * ramp(np.abs(across), 0.08, 0.05)
    mouth = stroke(up + 0.62 * depth - 0.9 * across**2, 0.016) * ramp(np.abs(across), 0.21, 0.16)
    return np.asarray(0.85 * np.maximum(nose, mouth))


def ear_lines(forward: Array, up: Array) -> Array:
    """How much ink an ear puts at places in head radii from its middle."""
    rim = stroke(np.hypot(forward / 0.65, up) - 0.18, 0.02) * ramp(forward, 0.09, 0.04)
    fold = stroke(np.hypot(forward / 0.65, up - 0.02) - 0.085, 0.015) * ramp(forward - up, 0.03, 0)
    return np.asarray(np.maximum(rim, 0.7 * fold))


def oval(x: Array, y: Array, across: float, up: float) -> Array:
    softness = 0.014 / min(across, up)
    return ramp(np.hypot(x / across, y / up), 1 + softness, 1 - softness)


def stroke(offsets: Array, half_width: float) -> Array:
    return ramp(np.abs(offsets), 1.6 * half_width, 0.6 * half_width)
