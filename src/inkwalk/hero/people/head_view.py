"""Where a person's head is in the drawing, and which way it looks.

Head space is in head radii from the middle of the skull, with the face towards +Z.
"""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.people.complexion import (
    FURTHEST_HAIR,
    SMALL_FACE,
    SURE_FACE,
    blank_colour,
    has_strange_face,
    head_mask,
    is_legible,
    is_turned_away,
    skin_and_hair,
)
from inkwalk.hero.people.eyes import dotted_eyes
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.ink.rasters import blur, ramp

SURE_SECOND_EYE, EARS_BEYOND = 0.55, 0.45
"""Of the first eye's confidence. Less is often an ear, if it is also this many radii aside."""
EYES_APART = (0.3, 1.2)
"""In head radii. Sightings further apart are an eye and an ear."""
BEYOND_EYES = 0.3
"""Even a long nose on a turned face reaches no further than this past the far eye."""
CHIN_AHEAD = 0.75
"""As a share of how far ahead the eyes are."""
SHORTEST_FACE, BOW = 0.42, 0.8
"""Eyes nearer the chin than this many head radii belong to a head that is bowed by this angle."""
TURNED_AWAY = 2.1
"""A head that shows no face is turned at least this far."""
BOLDNESS = ((16, 40), (0.25, 1))
"""By the head's radius in the picture's own pixels."""
PLAN_STEP = 1 / 24
PLAN_REACH = FURTHEST_HAIR + 0.125
_STEPS = np.arange(-PLAN_REACH, PLAN_REACH + PLAN_STEP / 2, PLAN_STEP)
PLAN = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1)
"""The upright points at which a head's outline is measured. Rows run upwards."""


@dataclass(frozen=True)
class HeadView:
    """How a head lies in its drawing. Features are upright points, and may be missing."""

    drawing: Drawing
    centre: Float[Array, "2"]
    radius: float
    roll: float
    yaw: float
    nod: float
    """About the picture's horizontal: positive when the head is seen from above."""
    eyes: Float[Array, "found 2"]
    noses: Float[Array, "found 2"]
    chins: Float[Array, "found 2"]
    mask: Mask
    skin: Vector
    hair: Vector
    shows_face: bool
    legible: bool
    """Whether the drawn face still reads as a face when it is life size."""

    @property
    def upright_from_head(self) -> Float[Array, "3 3"]:
        return np.asarray(Rotation.from_euler("yx", [self.yaw, self.nod]).as_matrix(), np.float32)

    @property
    def camera_from_head(self) -> Float[Array, "3 3"]:
        return np.asarray(Rotation.from_euler("z", self.roll).as_matrix() @ self.upright_from_head)

    @property
    def blank(self) -> bool:
        """Whether it is drawn as an empty circle."""
        return self.legible and not self.shows_face

    @property
    def drawn_radius(self) -> float:
        """In the picture's own pixels."""
        return float(self.radius / self.drawing.zoom)

    def places(self, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        """Column, row and nearness of points in head space."""
        to_map = self.camera_from_head.T * self.radius * [1, -1, 1]
        return np.asarray(points @ to_map + np.append(self.centre, 0), np.float32)

    def upright(self, places: Float[Array, "*points 2"]) -> Float[Array, "*points 2"]:
        """Pixels as distances right and up from the centre, in head radii, with roll undone."""
        return np.asarray((places - self.centre) @ _axes(self.roll).T / self.radius)

    def from_upright(self, points: Float[Array, "points 2"]) -> Float[Array, "points 2"]:
        return np.asarray(self.centre + self.radius * points @ _axes(self.roll))

    def colour_at(self, places: Float[Array, "points _"]) -> Float[Array, "points 3"]:
        """Strokes are made bolder only on a face large enough that they will not run together."""
        soft, bold = sample(self.drawing.small, places), self.drawing.colour_at(places)
        boldness = np.interp(self.drawn_radius, *BOLDNESS)
        return np.asarray(soft + boldness * (bold - soft), np.float32)

    def plan(self, image: Array) -> Array:
        """One of the drawing's maps at the points of `PLAN`."""
        values = sample(image, self.from_upright(PLAN.reshape(-1, 2)))
        return values.reshape(*PLAN.shape[:2], *image.shape[2:])


def on_plan(plan: Array, points: Float[Array, "points _"]) -> Array:
    """A plan's values at upright points."""
    return sample(plan, (points[:, :2] + PLAN_REACH) / PLAN_STEP)


def plan_depth(mask: Mask) -> Float[Array, "rows columns"]:
    """Distances in head radii to the edge of a plan's mask, negative outside it."""
    depth = np.where(mask, distance_inside(mask) - 0.5, 0.5 - distance_inside(~mask))
    return blur(np.clip(depth * PLAN_STEP, -2, 2), 0.8)


def view_head(drawing: Drawing) -> HeadView:
    fit = drawing.fit
    centre, radius = drawing.to_map(fit.head_circle[:2]), max(fit.head_circle[2] * drawing.zoom, 4)
    noses, chins = (
        _within(drawing.landmarks(name), centre, 1.9 * radius) for name in ("nose", "chin")
    )
    roll, yaw = _fitted_turn(drawing)
    eyes = _eyes(drawing, centre, radius, noses, roll / 2)
    shows_face = len(eyes) > 0 or has_strange_face(drawing, centre, radius)
    skin, hair = skin_and_hair(drawing, centre, radius, shows_face)
    legible = shows_face and is_legible(drawing, centre, radius, skin)
    if legible and len(eyes) and radius / drawing.zoom < SMALL_FACE:
        eyes = dotted_eyes(drawing, eyes, noses, radius * _axes(roll / 2), EYES_APART)
    roll = _roll(drawing, centre, radius, eyes[: 1 + legible], chins, roll)
    marks = [(found - centre) @ _axes(roll).T / radius for found in (eyes, noses, chins)]
    bowed = _is_bowed(marks[0], marks[2])
    if (blank := blank_colour(drawing, centre, radius)) is not None:
        skin, hair, yaw, legible, shows_face, bowed = blank, blank, 0.0, True, False, False
    elif not shows_face and is_turned_away(drawing.fit):
        yaw = float(np.copysign(max(abs(yaw), TURNED_AWAY), yaw))
    if not shows_face or not len(eyes):
        marks = [found[:0] for found in marks]
    jaw = np.vstack([marks[2], marks[1] - [0, 0.25]]) * radius @ _axes(roll) + centre
    mask = head_mask(drawing, centre, radius, list(jaw))
    if bowed:
        marks, yaw, legible = [found[:0] for found in marks], yaw / 2, False
    eyes, noses, chins = marks
    turn = (roll, yaw, BOW * bowed)
    return HeadView(
        drawing, centre, radius, *turn, eyes, noses, chins, mask, skin, hair, shows_face, legible
    )


def _axes(roll: float) -> Float[Array, "2 2"]:
    """The head's right and up, in the picture."""
    cos, sin = np.cos(roll), np.sin(roll)
    return np.array([[cos, -sin], [-sin, -cos]])


def _is_bowed(eyes: Array, chins: Array) -> bool:
    if not len(eyes) or eyes[:, 1].mean() > -0.55:
        return False
    return bool(eyes[:, 1].mean() - np.append(chins[:, 1], -1.05)[0] < SHORTEST_FACE)


def _within(marks: Float[Array, "found 2"], centre: Array, reach: float) -> Float[Array, "near 2"]:
    return np.asarray(marks[np.linalg.norm(marks - centre, axis=1) < reach])


def _eyes(
    drawing: Drawing, centre: Array, radius: float, noses: Array, roll: float
) -> Float[Array, "found 2"]:
    surest = drawing.fit.landmarks.get("eye", np.empty((0, 3)))[:, 2].max(initial=0)
    if drawing.fit.from_behind or surest < SURE_FACE:
        return np.empty((0, 2))
    eyes = _within(drawing.landmarks("eye"), centre, 1.4 * radius)
    if len(eyes) == 2 and abs(eyes[1, 0] - centre[0]) > EARS_BEYOND * radius:
        eyes = eyes[: len(drawing.landmarks("eye", SURE_SECOND_EYE * surest))]
    if len(eyes) == 2:
        across, up = np.abs(_axes(roll) @ (eyes[0] - eyes[1])) / radius
        nose_aside = np.abs((noses - eyes.mean(axis=0)) @ _axes(roll)[0]) / radius
        # A large eye is often sighted twice, both times on one side of the nose.
        if up > across or (nose_aside > across / 2 + BEYOND_EYES).any():
            eyes = eyes[:1]
        elif not EYES_APART[0] < np.hypot(across, up) < EYES_APART[1]:
            eyes = eyes[[np.linalg.norm(eyes - noses[0], axis=1).argmin() if len(noses) else 0]]
    return eyes


def _fitted_turn(drawing: Drawing) -> tuple[float, float]:
    """Roll and yaw."""
    fit = drawing.fit
    turn = fit.posed().joint_rotations[fit.body.joint_names.index("head")]
    roll = float(np.arctan2(-turn[0, 1], turn[1, 1]))
    return roll, float(np.arctan2(turn[:2, 2] @ [np.cos(roll), np.sin(roll)], turn[2, 2]))


def _roll(
    drawing: Drawing, centre: Array, radius: float, eyes: Array, chins: Array, fitted: float
) -> float:
    """Two eyes show which way is up, and so does a hat. Otherwise the fit is half believed."""
    rows, columns = np.indices(drawing.mask.shape)
    near = drawing.mask & (np.hypot(columns - centre[0], rows - centre[1]) < 2 * radius)
    hat, face = (near & (drawing.odds(part) > 0.5) for part in ("hat", "face"))
    roll, leeway = 0.5 * float(np.clip(fitted, -1, 1)), 0.5
    if min(hat.sum(), face.sum()) > 0.5 * radius**2:
        up, left = np.argwhere(face).mean(axis=0) - np.argwhere(hat).mean(axis=0)
        roll, leeway = 0.7 * float(np.clip(np.arctan2(left, up), -0.7, 0.7)), 0.2
    if len(eyes) < 2:
        return roll
    right, down = np.subtract(*eyes[np.argsort(-eyes[:, 0])])
    level = np.arctan2(-down, right)
    # The eyes of a turned head slant when it nods, but its chin stays under them.
    aside = (eyes.mean(axis=0) - centre) @ _axes(roll)[0]
    turned = ramp(abs(aside) / radius, 0.1, 0.4)
    between = eyes.mean(axis=0) + (CHIN_AHEAD - 1) * aside * _axes(roll)[0]
    plumb = np.arctan2(*(chins[0] - between)) if len(chins) else (roll + level) / 2
    return roll + float(
        np.clip(level + 0.5 * turned * np.clip(plumb - level, -0.3, 0.3) - roll, -leeway, leeway)
    )
