"""Where a person's head is in the drawing, and which way it looks.

Head space is in head radii from the middle of the skull, with the face towards +Z.
"""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.complexion import (
    blank_colour,
    has_strange_face,
    head_mask,
    is_legible,
    rounded,
    skin_and_hair,
)
from inkwalk.hero.drawing import Drawing, sample
from inkwalk.ink.rasters import ramp

SURE_FACE = 0.35
"""The confidence of the surer eye, below which the face is hidden or turned away."""
SURE_SECOND_EYE = 0.55
"""Of the first eye's confidence. Less is often an ear."""
EYES_APART = (0.3, 1.15)
"""In head radii. Sightings further apart are an eye and an ear."""
PROFILE_NOSE = 0.95
"""A nose this far from the middle, with only one eye behind it, is a profile's."""
UNDONE_YAW = 0.85
MOST_UNDONE = 0.5
"""Artists draw a turned face flatter than it would be: turned right back, it would be distorted."""
CHEEK_ROOM = 0.17
"""The far side of a turned face is drawn in by this share, off the rim where it would smear."""


@dataclass(frozen=True)
class HeadView:
    """How a head lies in the drawing."""

    centre: Float[Array, "2"]
    radius: float
    roll: float
    yaw: float
    in_profile: bool
    eyes: Float[Array, "found 2"]
    mask: Mask
    skin: Vector
    hair: Vector
    shows_face: bool
    legible: bool
    """Whether the drawn face still reads as a face when it is life size."""

    @property
    def camera_from_head(self) -> Float[Array, "3 3"]:
        return np.asarray(Rotation.from_euler("yz", [self.yaw, self.roll]).as_matrix())

    @property
    def blank(self) -> bool:
        """Whether it is drawn as an empty circle."""
        return self.legible and not self.shows_face

    @property
    def eye_level(self) -> float:
        return float(self.upright(self.eyes)[:, 1].mean()) if len(self.eyes) else -0.1

    def places(self, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        """Column, row and nearness of points in head space."""
        in_camera = points @ self.camera_from_head.T * self.radius * [1, -1, 1]
        return np.asarray(in_camera + np.append(self.centre, 0), np.float32)

    def sources(self, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        """Like `places`, for taking colour."""
        across = np.array([np.cos(self.yaw), 0, np.sin(self.yaw)])
        far = np.maximum(points @ across * np.sign(self.yaw), 0) * np.sign(self.yaw)
        on_face = ramp(points[:, 1], 0.9, 0.4) * ramp(np.abs(far), 1.25, 1.0)
        room = CHEEK_ROOM * ramp(abs(self.yaw), 0.05, 0.35) * (self.legible and not self.in_profile)
        return self.places(points + (room * far * on_face)[:, None] * across)

    def upright(self, places: Float[Array, "*points 2"]) -> Float[Array, "*points 2"]:
        """Pixels as distances right and up from the centre, in head radii, with roll undone."""
        return np.asarray((places - self.centre) @ self._plan_axes.T / self.radius)

    def from_upright(self, points: Float[Array, "points 2"]) -> Float[Array, "points 2"]:
        return np.asarray(self.centre + self.radius * points @ self._plan_axes)

    def plan(self, image: Array, points: Float[Array, "*points 2"]) -> Float[Array, "*points"]:
        """An image's values at upright points."""
        return sample(image, self.from_upright(points.reshape(-1, 2))).reshape(points.shape[:-1])

    @property
    def _plan_axes(self) -> Float[Array, "2 2"]:
        cos, sin = np.cos(self.roll), np.sin(self.roll)
        return np.array([[cos, -sin], [-sin, -cos]])


def view_head(drawing: Drawing) -> HeadView:
    fit = drawing.fit
    centre, radius = drawing.to_map(fit.head_circle[:2]), max(fit.head_circle[2] * drawing.zoom, 4)
    noses, chins = (
        _within(drawing.landmarks(name), centre, 1.9 * radius) for name in ("nose", "chin")
    )
    eyes = _eyes(drawing, centre, radius, noses)
    roll, yaw = _fitted_turn(drawing)
    roll = _roll(drawing, centre, radius, eyes, roll)
    in_profile, jaw = False, []
    if len(eyes):
        right, down = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]])
        eyes_aside, noses_aside = ((marks - centre) @ right / radius for marks in (eyes, noses))
        yaw, in_profile = _yaw(eyes_aside, noses_aside)
        under_eyes = eyes.mean(axis=0) + radius * (0.75 * down - 0.4 * eyes_aside.mean() * right)
        jaw = [*chins, *(noses + 0.35 * radius * down), under_eyes]
    shows_face = len(eyes) > 0 or has_strange_face(drawing, centre, radius)
    if shows_face and not len(eyes):
        yaw = float(np.clip(yaw, -MOST_UNDONE, MOST_UNDONE))
    skin, hair = skin_and_hair(drawing, centre, radius, shows_face)
    legible = shows_face and is_legible(drawing, centre, radius, skin)
    if (blank := blank_colour(drawing, centre, radius)) is not None:
        skin, hair, legible, eyes, jaw, yaw = blank, blank, True, eyes[:0], [], 0.0
        in_profile = shows_face = False
    mask = head_mask(drawing, centre, radius, jaw, legible)
    if blank is not None or not legible:
        mask = rounded(mask, drawing, centre, radius)
    return HeadView(
        centre, radius, roll, yaw, in_profile, eyes, mask, skin, hair, shows_face, legible
    )


def _within(marks: Float[Array, "found 2"], centre: Array, reach: float) -> Float[Array, "near 2"]:
    return np.asarray(marks[np.linalg.norm(marks - centre, axis=1) < reach])


def _eyes(drawing: Drawing, centre: Array, radius: float, noses: Array) -> Float[Array, "found 2"]:
    surest = drawing.fit.landmarks.get("eye", np.empty((0, 3)))[:, 2].max(initial=0)
    if drawing.fit.from_behind or surest < SURE_FACE:
        return np.empty((0, 2))
    eyes = _within(drawing.landmarks("eye", SURE_SECOND_EYE * surest), centre, 1.4 * radius)
    if (
        len(eyes) == 2
        and not EYES_APART[0] < np.linalg.norm(eyes[0] - eyes[1]) / radius < EYES_APART[1]
    ):
        return eyes[[np.linalg.norm(eyes - noses[0], axis=1).argmin() if len(noses) else 0]]
    return eyes


def _fitted_turn(drawing: Drawing) -> tuple[float, float]:
    """Roll and yaw."""
    fit = drawing.fit
    turn = fit.posed().joint_rotations[fit.body.joint_names.index("head")]
    roll = float(np.arctan2(-turn[0, 1], turn[1, 1]))
    return roll, float(np.arctan2(turn[:2, 2] @ [np.cos(roll), np.sin(roll)], turn[2, 2]))


def _roll(drawing: Drawing, centre: Array, radius: float, eyes: Array, fitted: float) -> float:
    """Two eyes show which way is up, and so does a hat. Otherwise the fit is half believed."""
    rows, columns = np.indices(drawing.mask.shape)
    near = drawing.mask & (np.hypot(columns - centre[0], rows - centre[1]) < 2 * radius)
    hat, face = (near & (drawing.odds(part) > 0.5) for part in ("hat", "face"))
    roll, leeway = 0.5 * float(np.clip(fitted, -1, 1)), 0.5
    if min(hat.sum(), face.sum()) > 0.5 * radius**2:
        up, left = np.argwhere(face).mean(axis=0) - np.argwhere(hat).mean(axis=0)
        roll, leeway = float(np.clip(np.arctan2(left, up), -0.7, 0.7)), 0.2
    if len(eyes) < 2:
        return roll
    right, down = np.subtract(*eyes[np.argsort(-eyes[:, 0])])
    return roll + 0.75 * float(np.clip(np.arctan2(-down, right) - roll, -leeway, leeway))


def _yaw(eyes: Float[Array, " eyes"], noses: Float[Array, " noses"]) -> tuple[float, bool]:
    """The turn, and whether it is a profile, from how far aside the features are."""
    nose = noses[0] if len(noses) else eyes.mean()
    side = np.sign(nose)
    one_eye = len(eyes) == 1
    if one_eye and abs(nose) > PROFILE_NOSE and abs(nose) >= (eyes * side).max():
        return float(side * np.pi / 2), True
    middle = nose if one_eye else (eyes.mean() + nose) / 2
    yaw = UNDONE_YAW * np.arcsin(np.clip(middle, -1, 1))
    return float(np.clip(yaw, -MOST_UNDONE, MOST_UNDONE)), False
