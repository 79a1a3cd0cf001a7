"""Eyes, noses and mouths, for faces that the picture shows only from the side or not at all."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.body import Posed
from inkwalk.hero.drawing import darkened
from inkwalk.hero.mesh import mix, ramp
from inkwalk.hero.surface import BodySurface
from inkwalk.splats import unit

WHITE = np.array([0.97, 0.96, 0.93])
IRIS = np.array([0.45, 0.26, 0.1])
EYE_RADII = (0.2, 0.155)
"""An animal's eye, across and up, in skull radii."""


def animal_face(
    surface: BodySurface,
    built: Posed,
    colours: Float[Array, "fine 3"],
    eye: Vector,
    ink: Vector,
) -> Float[Array, "fine 3"]:
    """`colours` with a nose, a mouth, and an eye on the surface nearest `eye` and its mirror."""
    on_head = np.flatnonzero(surface.topology.refine(surface.share("head")) > 0.3)
    points = surface.fine_points[on_head].copy()
    normals = surface.fine_normals[on_head].copy()
    sides = np.sign(points[:, 0])
    points[:, 0] *= sides
    normals[:, 0] *= sides
    size = skull_radius(surface, built)
    head = _nose(surface, built, points, colours[on_head], size, ink)

    eye = np.array([abs(eye[0]), eye[1], eye[2]])
    centre = points[np.linalg.norm(points - eye, axis=1).argmin()]
    offsets = (points - centre) / size
    gaps = np.linalg.norm(offsets, axis=1)
    # Turned a little ahead, so that both eyes look at whoever stands in front.
    gaze = unit(unit(normals[gaps < 0.25].mean(axis=0)) * [1, 0.5, 1] + [0, 0, 0.5])
    outwards = unit(np.cross([0, 1, 0], gaze))
    x, y = offsets @ outwards, offsets @ np.cross(gaze, outwards)
    near = gaps < 0.5
    head[near] = _animal_eye(head[near], x[near], y[near], sides[near], ink)
    painted = colours.copy()
    painted[on_head] = head
    return painted


def skull_radius(surface: BodySurface, built: Posed) -> float:
    return float(built.radii[_beads(surface, built, "skull")].mean())


def plain_face(
    colours: Float[Array, "points 3"], across: Array, up: Array, ink: Vector
) -> Float[Array, "points 3"]:
    """A simple, friendly face. Coordinates are in head radii from between the eyes."""
    x = np.abs(across) - 0.34
    marks = np.maximum.reduce(
        [
            _oval(x, up, 0.075, 0.11),
            _stroke(up - 0.27 + 1.2 * x**2, 0.02) * ramp(np.abs(x), 0.16, 0.12),
            _stroke(up + 0.52 - 1.3 * across**2, 0.018) * ramp(np.abs(across), 0.22, 0.18),
            _stroke(up + 0.29 - 4 * across**2, 0.014) * ramp(np.abs(across), 0.08, 0.05),
        ]
    )
    glint = _oval(across - np.sign(across) * 0.34 - 0.022, up - 0.04, 0.028, 0.032)
    return mix(mix(colours, ink, marks), WHITE, glint)


def _beads(surface: BodySurface, built: Posed, chain: str) -> Array:
    return np.asarray(built.beads.chains == [c.name for c in surface.body.chains].index(chain))


def _nose(
    surface: BodySurface, built: Posed, points: Array, colours: Array, size: float, ink: Vector
) -> Float[Array, "points 3"]:
    frame = built.joint_rotations[surface.body.joint_names.index("head")]
    midline = points[points[:, 0] < surface.spacing / 2]
    tip = midline[(midline @ frame @ [0, 0.4, 1]).argmax()] * [0, 1, 1]
    x, y, z = ((points - tip) @ frame / size).T
    nose = ramp(
        np.sqrt((x / (0.27 + 0.45 * y).clip(0.05)) ** 2 + (y / 0.23) ** 2 + (z / 0.26) ** 2),
        1.1,
        0.9,
    )
    lip = -0.42 - 0.05 * np.sin(np.pi * np.minimum(x / 0.42, 1))
    cleft = _stroke(x, 0.018) * (y < 0) * (y > lip) * (z > -0.4)
    mouth = _stroke(y - lip, 0.02) * ramp(z, -0.55, -0.3)
    colours = mix(colours, ink, 0.8 * np.maximum(cleft, mouth))
    colours = mix(colours, darkened(ink, 0.13) + 0.02, nose)
    return mix(colours, WHITE, 0.35 * nose * ramp(np.hypot(x / 0.13, (y - 0.06) / 0.05), 1.3, 0.4))


def _animal_eye(colours: Array, x: Array, y: Array, sides: Array, ink: Vector) -> Array:
    across, up = EYE_RADII
    y = y - 0.12 * x  # The outer corner lifts.
    lid = darkened(ink, 0.1)
    for colour, cover in (
        (lid, _oval(x, y - 0.012, across, up)),
        (WHITE * 0.9, _oval(x, y + 0.008, 0.82 * across, 0.68 * up)),
        (IRIS, _oval(x + 0.025, y, 0.78 * up, 0.76 * up)),
        (lid * 0.5, _oval(x + 0.025, y - 0.015, 0.58 * up, 0.62 * up)),
        (WHITE, _oval((x + 0.025) * sides - 0.035, y - 0.045, 0.036, 0.036)),
    ):
        colours = mix(colours, colour, cover)
    return colours


def _oval(x: Array, y: Array, across: float, up: float) -> Array:
    softness = 0.014 / min(across, up)
    return ramp(np.hypot(x / across, y / up), 1 + softness, 1 - softness)


def _stroke(offsets: Array, half_width: float) -> Array:
    return ramp(np.abs(offsets), 1.6 * half_width, 0.6 * half_width)
