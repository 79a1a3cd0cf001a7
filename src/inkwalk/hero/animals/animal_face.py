"""The eyes and nose of an animal whose picture does not show them well from the front."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.animals.face_fit import EYE_RADIUS, Face, Marks
from inkwalk.hero.surfaces.colours import LUMA, darkened, mix
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.features import WHITE, oval, stroke
from inkwalk.hero.surfaces.sight import FIRST_PICTURE
from inkwalk.hero.surfaces.surface import BodySurface
from inkwalk.ink.rasters import ramp
from inkwalk.splats import unit

FRONTAL = 0.55
"""The cosine of the turn within which a pictured face serves from the front."""
SQUARE_ON = (0.84, 0.93)
"""Likewise for a photographed nose, which is lopsided sooner."""
SURE_EYE = 0.5
"""The confidence below which no face is drawn where the fit puts one."""
REPAINTED = 0.3
"""An eye whose colour changed by this much is no longer the picture's."""
FINEST_EYE = 14.0
"""In pixels. Splats cannot hold more."""
SHARP_EYE = (2.6, 4.2)
"""A photographed eye's radius in pixels, from a smudge to one with a pupil and a glint."""
DRAWN_EYE, REAL_EYE, CAT_EYE = (0.2, 0.16), (0.15, 0.115), (0.2, 0.165)
"""Across and up, in skull radii."""
BROWN_IRIS, CAT_IRIS = np.array([0.45, 0.26, 0.1]), np.array([0.66, 0.68, 0.25])
LEATHER, CAT_NOSE = np.array([0.11, 0.1, 0.1]), np.array([0.8, 0.5, 0.47])
DARK_EYE = 0.45
"""A drawn eye darker than this is only a blot from close by, and is given an iris and a glint."""
DARK_GLASSES = 0.6
"""Where four times an eye's area is this much darker than the head, something hides the eye."""
VIVID_IRIS = 0.5
"""The spread between the channels of an eye that is drawn in a colour of its own."""


def best_portrait(face: Face, drawings: Sequence[Drawing], marks: Sequence[Marks]) -> int:
    """The picture with the largest face that is nearest to frontal."""
    merits = [
        min(_eye_pixels(face, drawing), FINEST_EYE) * (its.towards[2] + 0.6)
        for drawing, its in zip(drawings, marks, strict=True)
    ]
    merits[0] *= FIRST_PICTURE
    return int(np.argmax(merits))


def with_animal_face(
    surface: BodySurface,
    face: Face,
    colours: Float[Array, "fine 3"],
    drawing: Drawing,
    marks: Marks,
) -> tuple[Float[Array, "fine 3"], Float[Array, " fine"]]:
    """`colours` with the eyes and nose that the picture lacks, and where the eyes are new."""
    upper = surface.share("head") - surface.share("jaw")
    on_head = np.flatnonzero(surface.topology.refine(upper) > 0.3)
    sides = np.where(surface.fine_points[on_head, 0] < 0, -1.0, 1.0)
    points = surface.fine_points[on_head] * np.column_stack([sides, np.ones((len(sides), 2))])
    eye, _, nose = face.points(surface)
    # Turned a little ahead, so that both eyes look at whoever stands in front.
    gaze = unit(surface.normals[face.eyes[0]] * [1, 0.5, 1] + 0.5 * face.axes[:, 2])
    outwards = unit(np.cross(face.axes[:, 1], gaze))
    at_eye = (points - eye) @ np.column_stack([outwards, np.cross(gaze, outwards), gaze])
    at_nose = (points - nose) @ face.axes / marks.nose_radius
    paint = _photographed if drawing.photo else _drawn
    painted = colours.copy()
    painted[on_head] = paint(
        colours[on_head], at_eye / face.size, at_nose, sides, face, drawing, marks
    )
    to_eye = np.linalg.norm(at_eye, axis=1) / face.size
    pupils = to_eye < EYE_RADIUS
    repainted = np.abs(painted - colours)[on_head[pupils]].max(initial=0) > REPAINTED
    borrowed = (marks.sureness[:2] < SURE_EYE)[(sides < 0).astype(int)]
    firm = np.zeros(len(colours))
    firm[on_head] = ramp(to_eye, 0.27, 0.2) * (repainted | borrowed)
    return painted, firm


def _photographed(
    head: Array,
    at_eye: Array,
    at_nose: Array,
    sides: Array,
    face: Face,
    drawing: Drawing,
    marks: Marks,
) -> Float[Array, "points 3"]:
    sharp = ramp(_eye_pixels(face, drawing), *SHARP_EYE)
    near_eye = int(marks.sureness[:2].argmax())
    size = face.size * drawing.pixels_per_unit
    leather = CAT_NOSE if face.feline else LEATHER
    if marks.sureness[2]:
        radius = 0.7 * marks.nose_radius * drawing.pixels_per_unit
        leather = _tones(drawing, marks.places[2], radius, 0.15, 0.55)
        leather[1:] = np.minimum(leather[1:], leather[0])  # Not the sky or grass that it mirrors.
    kept = ramp(_eye_pixels(face, drawing), 1.5, 2.5) * ramp(marks.towards[2], *SQUARE_ON)
    head = mix(head, _nose(head, at_nose, leather, 0.3), np.asarray(1 - kept))

    iris = CAT_IRIS if face.feline else 0.6 * BROWN_IRIS
    if marks.sureness[near_eye] > SURE_EYE:
        own = _tones(drawing, marks.places[near_eye], 0.8 * EYE_RADIUS * size, 0.4, 0.8)
        iris = mix(iris, own if face.feline else darkened(own, 0.25), np.asarray(0.3 + 0.5 * sharp))
    kept = sharp * ramp(marks.towards[2], FRONTAL - 0.1, FRONTAL + 0.1)
    radii = CAT_EYE if face.feline else REAL_EYE
    return mix(head, _real_eye(head, at_eye, sides, radii, iris), np.asarray(1 - kept))


def _drawn(
    head: Array,
    at_eye: Array,
    at_nose: Array,
    sides: Array,
    face: Face,
    drawing: Drawing,
    marks: Marks,
) -> Float[Array, "points 3"]:
    frontal = marks.towards[2] > FRONTAL and len(drawing.landmarks("eye", SURE_EYE)) > 0
    if not frontal:
        leather = CAT_NOSE if face.feline else darkened(drawing.ink, 0.13) + 0.02
        head = _nose(head, at_nose, leather, 0.8)
    gaps = np.linalg.norm(at_eye, axis=1)
    eye, socket = (head[gaps <= max(reach * DRAWN_EYE[1], gaps.min())] for reach in (1, 2))
    if _is_shaded(socket, head) or (frontal and not _is_blot(eye, socket)):
        return head
    across, up = DRAWN_EYE
    x, y, near = at_eye[:, 0], at_eye[:, 1] - 0.12 * at_eye[:, 0], gaps < 0.5
    lid, pupil = darkened(drawing.ink, 0.1), 0.25 if face.feline else 0.58
    for colour, cover in (
        (lid, oval(x, y - 0.012, across, up)),
        (WHITE * 0.9, oval(x, y + 0.008, 0.82 * across, 0.68 * up)),
        (CAT_IRIS if face.feline else BROWN_IRIS, oval(x + 0.025, y, 0.78 * up, 0.76 * up)),
        (lid * 0.5, oval(x + 0.025, y - 0.015, pupil * up, 0.62 * up)),
        (WHITE, oval((x + 0.025) * sides - 0.035, y - 0.045, 0.036, 0.036)),
    ):
        head = mix(head, colour, cover * near)
    return head


def _real_eye(
    colours: Array, at: Array, sides: Array, radii: tuple[float, float], iris: Vector
) -> Array:
    across, up = radii
    x, y, near = at[:, 0], at[:, 1] - 0.1 * at[:, 0], np.abs(at[:, 2]) < 0.35
    almond = y * (1 + 0.45 * (x / across) ** 2)
    lit_iris = iris * (0.55 + 0.75 * ramp(y, 0.5 * up, -0.7 * up))[:, None]
    for colour, cover in (
        (0.55 * colours, ramp(np.hypot((x + 0.02) / across, y / up), 1.8, 0.9)),
        (0.5 * LEATHER, oval(x, almond, across, up)),
        (lit_iris, oval(x + 0.008, y + 0.004, 0.72 * across, 0.78 * up)),
        (0.2 * LEATHER, oval(x + 0.015, y - 0.008, 0.056, 0.55 * up)),
        (WHITE, 0.8 * oval((x + 0.015) * sides - 0.028, y - 0.036, 0.024, 0.021)),
    ):
        colours = mix(colours, colour, cover * near)
    return colours


def _nose(colours: Array, at: Array, leather: Vector, cleft: float) -> Float[Array, "points 3"]:
    """`at` is in half-widths of the nose, from its tip."""
    x, y, z = at.T
    shape = np.sqrt((x / (1.08 + 0.35 * y).clip(0.1)) ** 2 + (y / 0.88) ** 2 + (z / 1.25) ** 2)
    nose, front = ramp(shape, 1.12, 0.92), ramp(z, -1.6, -1.0)
    colours = mix(colours, 0.5 * leather, cleft * stroke(x, 0.075) * (y < 0) * front)
    colours = mix(
        colours,
        leather + 0.14 * ramp(np.hypot(x / 0.7, (y - 0.45) / 0.35), 1.3, 0.2)[:, None],
        nose,
    )
    nostril = ramp(np.hypot((x - 0.47) / 0.3, (y + 0.1 - 0.2 * (x - 0.47)) / 0.24), 1.25, 0.7)
    return mix(colours, 0.2 * leather, nose * np.maximum(nostril, 0.5 * stroke(x, 0.05) * (y < 0)))


def _is_shaded(socket: Float[Array, "around 3"], head: Float[Array, "points 3"]) -> bool:
    return bool(np.median(head @ LUMA) - np.median(socket @ LUMA) > DARK_GLASSES)


def _is_blot(eye: Float[Array, "points 3"], socket: Float[Array, "around 3"]) -> bool:
    has_iris = np.percentile(np.ptp(socket, axis=1), 98) > VIVID_IRIS
    return bool(np.median(eye @ LUMA) < DARK_EYE and not has_iris)


def _eye_pixels(face: Face, drawing: Drawing) -> float:
    return EYE_RADIUS * face.size * drawing.fit.view.pixels_per_unit


def _tones(
    drawing: Drawing, centre: Array, radius: float, darkest: float, lightest: float
) -> Vector:
    """The mean of a disc's colours between two ranks of lightness."""
    steps = np.mgrid[-1:1:11j, -1:1:11j].reshape(2, -1).T
    colours = drawing.colour_at(centre + radius * steps[np.hypot(*steps.T) <= 1])
    ranked = colours[np.argsort(colours @ LUMA)]
    return np.asarray(ranked[int(darkest * len(ranked)) : int(lightest * len(ranked))].mean(axis=0))
