"""Inky's face, drawn stroke by stroke. Lengths are in skull radii from the skull's centre."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import Posed
from inkwalk.hero.surfaces.colours import mix
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

INK = np.array([0.08, 0.08, 0.16])
SPLASH = np.array([0.2, 0.3, 0.56])
WHITE = np.ones(3)
IRIS = np.array([0.62, 0.36, 0.16])
BLUSH = np.array([1.0, 0.72, 0.68])
MOUTH = np.array([0.42, 0.1, 0.16])
TONGUE = np.array([0.98, 0.48, 0.54])

EYE_DIRECTION = unit(np.array([0.44, 0.25, 0.86]))
SOFTNESS = 0.008

Colours = Float[Array, "points 3"]
Points = Float[Array, "points 3"]


def paint_face(surface: BodySurface, posed: Posed, coat: Colours) -> Colours:
    """The coat, at the surface's fine points, with a face on it."""
    skull = surface.body.skull
    on_head = surface.topology.refine(surface.share("head")) > 0.4
    offsets = surface.fine_points[on_head] - posed.centres[skull]
    points = offsets @ posed.rotations[skull] / posed.radii[skull].mean()
    painted = coat.copy()
    painted[on_head] = _muzzle(_eyes(coat[on_head], points), points)
    return painted


def _oval(x: Array, y: Array, across: float, up: float) -> Array:
    softness = SOFTNESS / min(across, up)
    return ramp(np.hypot(x / across, y / up), 1 + softness, 1 - softness)


def _inside(depth: Array) -> Array:
    return ramp(depth, -SOFTNESS, SOFTNESS)


def _eyes(colours: Colours, points: Points) -> Colours:
    sides = np.sign(points[:, 0])
    folded = np.column_stack([np.abs(points[:, 0]), points[:, 1:]])
    outwards = unit(np.cross([0, 1, 0], EYE_DIRECTION))
    x, y = folded @ outwards, folded @ np.cross(EYE_DIRECTION, outwards)
    in_front = folded @ EYE_DIRECTION > 0
    patched = sides > 0
    patch = _oval(x - 0.12, y - 0.08, 0.44, 0.52) * patched
    brow = _inside(0.026 * (1 - (x / 0.13) ** 2) - np.abs(y - 0.42 + 0.18 * x + 1.6 * x**2))
    gaze = x + 0.025
    lit = gaze * sides  # Both eyes catch the same lamp.
    for colour, cover in (
        (BLUSH, 0.7 * ramp(np.hypot((x - 0.27) / 0.24, (y + 0.48) / 0.15), 1.1, 0.4)),
        (SPLASH, patch),
        (INK, brow * ~patched),
        (WHITE, brow * patched),
        (INK, _oval(x, y - 0.012, 0.25, 0.285)),
        (WHITE, _oval(x, y, 0.225, 0.25)),
        (INK, _oval(gaze, y - 0.012, 0.203, 0.24)),
        (IRIS, _oval(gaze, y, 0.172, 0.2) * ramp(y, 0.05, -0.18)),
        (INK, _oval(gaze, y - 0.015, 0.13, 0.155)),
        (WHITE, _oval(lit + 0.055, y - 0.09, 0.062, 0.068)),
        (WHITE, _oval(lit - 0.07, y + 0.08, 0.028, 0.028)),
    ):
        colours = mix(colours, colour, cover * in_front)
    return colours


def _muzzle(colours: Colours, points: Points) -> Colours:
    tip = points[(points @ [0, 0.3, 1]).argmax()] * [0, 1, 1]
    x, y, z = (points - tip).T
    x = np.abs(x)
    nose = _oval(np.hypot(x / (1 + 1.5 * y).clip(0.2), 0.8 * z), y, 0.23, 0.17)
    # Measured round the muzzle, the smile rises towards the cheeks.
    around = np.arctan2(x, z + 0.75)
    lip = -0.29 - 0.06 * np.sin(np.pi * np.minimum(around / 0.75, 1)) + 0.1 * around**2
    smile = _inside(0.018 - np.abs(y - lip)) * ramp(around, 1.12, 1.08)
    cleft = _inside(0.015 - x) * (y < 0) * (y > lip)
    below_lip = _inside(lip - y)
    for colour, cover in (
        (INK, _oval(x, y + 0.3, 0.27, 0.27) * below_lip),
        (MOUTH, _oval(x, y + 0.3, 0.24, 0.245) * below_lip),
        (TONGUE, _oval(x, y + 0.3, 0.24, 0.245) * _oval(x, y + 0.52, 0.18, 0.14)),
        (INK, np.maximum.reduce([smile, cleft, nose])),
        (WHITE, 0.75 * _oval(x, y - 0.06, 0.085, 0.03) * nose),
    ):
        colours = mix(colours, colour, cover * (z > -0.8))
    return colours
