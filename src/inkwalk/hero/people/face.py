"""The features that a picture lacks, or draws too small to read. Lengths are in head radii."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.people.complexion import SMALL_FACE
from inkwalk.hero.people.head_view import HeadView
from inkwalk.hero.people.skull import Skull
from inkwalk.hero.people.skull_fit import PROFILE
from inkwalk.hero.surfaces.colours import darkened, mix
from inkwalk.hero.surfaces.features import WHITE, oval, stroke
from inkwalk.ink.rasters import ramp

CLOSEST_EYES = 0.31
DOT_EYE = (0.058, 0.082)
CHILDLIKE = (0.3, 0.9)
"""The shape parameter `head` of an adult, whose eyes are narrow, and of a wide-eyed child."""


def with_missing_features(
    colours: Float[Array, "fine 3"], points: Array, bare: Array, skull: Skull, view: HeadView
) -> tuple[Float[Array, "fine 3"], Float[Array, " fine"]]:
    """The colours with whatever the face lacks, and where that lies. `bare` is zero on a hat."""
    x, y, z = points.T
    front, up, line = (z > 0.1) * bare, y - skull.eye_level, darkened(view.drawing.ink, 0.1)
    firm = np.zeros(len(points), np.float32)
    if not view.legible:
        gap = max(skull.eye_gap, CLOSEST_EYES)
        firm = ramp(np.hypot(x / (gap + 0.3), (up + 0.15).clip(0) / 0.36), 1.03, 0.97) * front
        firm *= y > skull.chin
        cleared = mix(colours, view.skin, firm)
        return mix(cleared, _plain_face(cleared, x, up, gap, skull.face_length, view), front), firm
    if len(view.eyes) and abs(view.yaw) > PROFILE:
        strokes = _nose_and_mouth(x, up, skull.face_length) * front
        colours = mix(colours, line, strokes * (0.4 if view.drawing.photo else 1))
    dotted = view.drawn_radius < SMALL_FACE or abs(view.yaw) > PROFILE
    if len(view.eyes) and dotted and not view.drawing.photo:
        # A profile's eye may be drawn on its very edge, which is where the nose is.
        gap = max(skull.eye_gap, CLOSEST_EYES * (abs(view.yaw) > PROFILE))
        aside = np.abs(x) - gap
        firm = oval(np.maximum(aside, 0) if gap > skull.eye_gap else aside, up, 0.13, 0.14) * front
        colours = mix(
            colours, view.skin, firm * (view.drawn_radius < SMALL_FACE or gap > skull.eye_gap)
        )
        colours = mix(colours, line, oval(aside, up, *DOT_EYE) * front)
    return colours, firm


def ear_lines(forward: Array, up: Array) -> Array:
    """How much ink an ear puts at places measured from its middle."""
    rim = stroke(np.hypot(forward / 0.65, up) - 0.18, 0.02) * ramp(forward, 0.09, 0.04)
    fold = stroke(np.hypot(forward / 0.65, up - 0.02) - 0.085, 0.015) * ramp(forward - up, 0.03, 0)
    return np.asarray(np.maximum(rim, 0.7 * fold))


def _plain_face(
    colours: Array, across: Array, up: Array, gap: float, length: float, view: HeadView
) -> Float[Array, "points 3"]:
    """Calm and friendly. Places are measured from between the eyes, `length` above the chin."""
    fit = view.drawing.fit
    childlike = ramp(fit.shape[fit.body.shape_names.index("head")], *CHILDLIKE)
    wide = 0.85 + 0.65 * childlike
    x, y, line = (np.abs(across) - gap) / 1.05, up / wide, darkened(view.drawing.ink, 0.1)
    lid = y - 0.085 + 3.4 * (x - 0.01) ** 2
    opening = ramp(lid, 0.01, -0.01) * ramp(y + 0.085 - 3 * x**2, -0.01, 0.01)
    brow = stroke(up - 0.12 - 0.1 * wide + (x - 0.03) ** 2, 0.024 - 0.008 * childlike)
    iris = 0.075 + 0.025 * childlike
    for colour, cover in (
        (_eye_white(view.skin), opening),
        (darkened(view.hair, 0.35), oval(x + 0.01, y - 0.005, iris, 0.1) * opening),
        (line, oval(x + 0.01, y - 0.012, 0.62 * iris, 0.062) * opening),
        (WHITE, oval((x + 0.01) * np.sign(across) - 0.03, up - 0.035 * wide, 0.024, 0.024)),
        (line, stroke(lid, 0.024 / wide) * ramp(np.abs(x - 0.01), 0.19, 0.15)),
        (darkened(view.hair, 0.25), brow * ramp(np.abs(x - 0.01), 0.19, 0.13)),
        (line, _nose_and_mouth(across, up, length)),
    ):
        colours = mix(colours, colour, cover)
    return colours


def _eye_white(skin: Vector) -> Vector:
    """In a dim panel it is dim too."""
    return np.asarray(WHITE * min(1.0, 0.4 + skin.max()))


def _nose_and_mouth(across: Array, up: Array, length: float) -> Array:
    nose = stroke(up + 0.44 * length - 4 * across**2, 0.012) * ramp(np.abs(across), 0.07, 0.04)
    mouth = stroke(up + 0.66 * length - 1.2 * across**2, 0.015) * ramp(np.abs(across), 0.2, 0.15)
    return np.asarray(0.85 * np.maximum(nose, mouth))
