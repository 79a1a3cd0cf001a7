"""An animal's face from the front, which a drawing in profile does not have."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.body import Posed
from inkwalk.hero.drawing import LUMA, Drawing, darkened
from inkwalk.hero.features import WHITE, oval, stroke
from inkwalk.hero.mesh import mix
from inkwalk.hero.sight import Sight
from inkwalk.hero.surface import BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

FRONTAL = 0.55
"""The cosine of the turn within which the drawn face serves from the front."""
SURE_EYE = 0.5
"""The confidence below which no face is drawn where the fit puts one."""
EYE_RADII = (0.2, 0.16)
"""Across and up, in skull radii."""
IRIS = np.array([0.45, 0.26, 0.1])
DARK_EYE = 0.45
"""A drawn eye darker than this is only a blot from close by, and is given an iris and a glint."""
VIVID_IRIS = 0.5
"""The spread between the channels of an eye that is drawn in a colour of its own."""
EYE_STRAY = 0.55
"""How far a sighted eye may be from the template's, in skull radii."""


def with_animal_face(
    surface: BodySurface,
    built: Posed,
    colours: Float[Array, "fine 3"],
    sight: Sight,
    drawing: Drawing,
) -> Float[Array, "fine 3"]:
    """`colours` with the eyes, nose and mouth that the drawing does not supply."""
    body = surface.body
    on_head = np.flatnonzero(surface.topology.refine(surface.share("head")) > 0.3)
    sides = np.sign(surface.fine_points[on_head, 0])
    fold = np.column_stack([sides, np.ones((len(sides), 2))])
    points, normals = surface.fine_points[on_head] * fold, surface.fine_normals[on_head] * fold
    skull = built.beads.chains == [chain.name for chain in body.chains].index("skull")
    size = float(built.radii[skull].mean())
    head = colours[on_head]

    towards_viewer = drawing.fit.posed().joint_rotations[body.joint_names.index("head"), 2, 2]
    frontal = towards_viewer > FRONTAL and len(drawing.landmarks("eye", SURE_EYE)) > 0
    if not frontal:
        head = _nose(surface, built, points, head, size, drawing.ink)
    eye = _eye_place(surface, built, sight, drawing, size, frontal)
    offsets = (points - eye) / size
    gaps = np.linalg.norm(offsets, axis=1)
    within = gaps <= max(EYE_RADII[1], gaps.min())
    if not frontal or _is_blot(head[within], head[gaps <= max(2 * EYE_RADII[1], gaps.min())]):
        # Turned a little ahead, so that both eyes look at whoever stands in front.
        gaze = unit(unit(normals[within].mean(axis=0)) * [1, 0.5, 1] + [0, 0, 0.5])
        outwards = unit(np.cross([0, 1, 0], gaze))
        x, y, near = offsets @ outwards, offsets @ np.cross(gaze, outwards), gaps < 0.5
        head[near] = _animal_eye(head[near], x[near], y[near], sides[near], drawing.ink)
    painted = colours.copy()
    painted[on_head] = head
    return painted


def _is_blot(eye: Float[Array, "points 3"], socket: Float[Array, "around 3"]) -> bool:
    has_iris = np.percentile(np.ptp(socket, axis=1), 98) > VIVID_IRIS
    return bool(np.median(eye @ LUMA) < DARK_EYE and not has_iris)


def _eye_place(
    surface: BodySurface, built: Posed, sight: Sight, drawing: Drawing, size: float, frontal: bool
) -> Vector:
    """The left eye: where the drawn one lies, if that is near where eyes belong."""
    usual = built.landmarks[[mark.name for mark in surface.body.landmarks].index("eye")]
    folded = np.column_stack([np.abs(surface.vertices[:, 0]), surface.vertices[:, 1:]])
    strays = np.linalg.norm(folded - usual, axis=1) / size
    looks_ahead = frontal | (surface.normals[:, 2] > 0.35)
    candidates = np.flatnonzero((strays < EYE_STRAY) & looks_ahead & (sight.front > 0.2))
    eyes = drawing.landmarks("eye")
    if not len(eyes) or not len(candidates):
        return np.asarray(folded[strays.argmin()])
    gaps = np.linalg.norm(sight.places[candidates, None, :2] - eyes, axis=2).min(axis=1)
    return np.asarray(folded[candidates[gaps.argmin()]])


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
    cleft = stroke(x, 0.018) * (y < 0) * (y > lip) * (z > -0.4)
    mouth = stroke(y - lip, 0.02) * ramp(z, -0.55, -0.3)
    colours = mix(colours, ink, 0.8 * np.maximum(cleft, mouth))
    colours = mix(colours, darkened(ink, 0.13) + 0.02, nose)
    return mix(colours, WHITE, 0.35 * nose * ramp(np.hypot(x / 0.13, (y - 0.06) / 0.05), 1.3, 0.4))


def _animal_eye(colours: Array, x: Array, y: Array, sides: Array, ink: Vector) -> Array:
    across, up = EYE_RADII
    y = y - 0.12 * x  # The outer corner lifts.
    lid = darkened(ink, 0.1)
    for colour, cover in (
        (lid, oval(x, y - 0.012, across, up)),
        (WHITE * 0.9, oval(x, y + 0.008, 0.82 * across, 0.68 * up)),
        (IRIS, oval(x + 0.025, y, 0.78 * up, 0.76 * up)),
        (lid * 0.5, oval(x + 0.025, y - 0.015, 0.58 * up, 0.62 * up)),
        (WHITE, oval((x + 0.025) * sides - 0.035, y - 0.045, 0.036, 0.036)),
    ):
        colours = mix(colours, colour, cover)
    return colours
