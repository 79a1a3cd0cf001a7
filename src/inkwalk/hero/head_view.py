"""Where a person's head is in the drawing, and which way it looks.

Head space is in head radii from the middle of the skull, with the face towards +Z.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float
from scipy import ndimage
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Mask
from inkwalk.hero.drawing import Drawing, sample
from inkwalk.hero.mesh import ramp

FURTHEST_HAIR = 3.0
SURE_FACE = 0.35
"""The confidence of the surer eye, below which the face is hidden or turned away."""
PROFILE_NOSE = 0.8
"""A nose this far from the middle, with only one eye behind it, is a profile's."""
EYE_BEARING = 0.45
"""Radians from the nose to an eye."""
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

    @property
    def camera_from_head(self) -> Float[Array, "3 3"]:
        return np.asarray(Rotation.from_euler("yz", [self.yaw, self.roll]).as_matrix())

    @property
    def shows_face(self) -> bool:
        return len(self.eyes) > 0

    def places(self, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        """Column, row and nearness of points in head space."""
        in_camera = points @ self.camera_from_head.T * self.radius * [1, -1, 1]
        return np.asarray(in_camera + np.append(self.centre, 0), np.float32)

    def sources(self, points: Float[Array, "points 3"]) -> Float[Array, "points 3"]:
        """Like `places`, for taking colour."""
        across = np.array([np.cos(self.yaw), 0, np.sin(self.yaw)])
        far = np.maximum(points @ across * np.sign(self.yaw), 0) * np.sign(self.yaw)
        on_face = ramp(points[:, 1], 0.9, 0.4) * ramp(np.abs(far), 1.25, 1.0)
        room = CHEEK_ROOM * ramp(abs(self.yaw), 0.05, 0.35) * self.shows_face
        return self.places(points + (room * far * on_face)[:, None] * across)

    def upright(self, places: Float[Array, "*points 2"]) -> Float[Array, "*points 2"]:
        """Pixels as distances right and up from the centre, in head radii, with roll undone."""
        return np.asarray((places - self.centre) @ self._plan_axes.T / self.radius)

    def plan(self, image: Array, points: Float[Array, "*points 2"]) -> Float[Array, "*points"]:
        """An image's values at upright points."""
        places = self.centre + self.radius * points.reshape(-1, 2) @ self._plan_axes
        return sample(image, places).reshape(points.shape[:-1])

    @property
    def _plan_axes(self) -> Float[Array, "2 2"]:
        cos, sin = np.cos(self.roll), np.sin(self.roll)
        return np.array([[cos, -sin], [-sin, -cos]])


def view_head(drawing: Drawing) -> HeadView:
    fit = drawing.fit
    centre, radius = drawing.to_map(fit.head_circle[:2]), max(fit.head_circle[2] * drawing.zoom, 4)

    def on_head(name: str, reach: float) -> Array:
        found = drawing.landmarks(name)
        return np.asarray(found[np.linalg.norm(found - centre, axis=1) < reach * radius])

    hidden = fit.from_behind or not len(drawing.landmarks("eye", SURE_FACE))
    eyes = on_head("eye", 1.3)[: 0 if hidden else 2]
    turn = fit.posed().joint_rotations[fit.body.joint_names.index("head")]
    roll = float(np.arctan2(-turn[0, 1], turn[1, 1]))
    yaw = float(np.arctan2(turn[0, 2] * np.cos(roll) + turn[1, 2] * np.sin(roll), turn[2, 2]))
    if not len(eyes):
        return HeadView(centre, radius, roll, yaw, False, eyes, _mask(drawing, centre, radius, []))

    if len(eyes) == 2:
        right, down = np.subtract(*eyes[np.argsort(-eyes[:, 0])])
        if right > 0.35 * radius:
            roll = float(np.clip(np.arctan2(-down, right), roll - 0.4, roll + 0.4))
    noses = on_head("nose", 1.7)
    sideways = np.array([np.cos(roll), -np.sin(roll)]) / radius
    yaw, in_profile = _yaw((eyes - centre) @ sideways, (noses - centre) @ sideways)
    below_nose = noses + 0.4 * radius * np.array([np.sin(roll), np.cos(roll)])
    mask = _mask(drawing, centre, radius, [*on_head("chin", 1.8), *below_nose])
    return HeadView(centre, radius, roll, yaw, in_profile, eyes, mask)


def _yaw(eyes: Float[Array, " eyes"], noses: Float[Array, " noses"]) -> tuple[float, bool]:
    """The turn, and whether it is a profile, from how far aside the features are."""
    nose = noses[0] if len(noses) else eyes.mean()
    side = np.sign(nose)
    one_eye = len(eyes) == 1 or np.ptp(eyes) < 0.25
    if one_eye and abs(nose) > PROFILE_NOSE and abs(nose) >= (eyes * side).max():
        eye = np.clip((eyes * side).min() / (1 + CHEEK_ROOM), 0.55, 0.9)
        return float(side * (np.arcsin(eye) + EYE_BEARING)), True
    middle = nose if one_eye else (eyes.mean() + nose) / 2
    yaw = UNDONE_YAW * np.arcsin(np.clip(middle, -1, 1))
    return float(np.clip(yaw, -MOST_UNDONE, MOST_UNDONE)), False


def _mask(drawing: Drawing, centre: Array, radius: float, chins: list[Array]) -> Mask:
    """Face, hair and hat. A pale jaw is easily taken for collar, so it is drawn in to `chins`."""
    rows, columns = np.indices(drawing.mask.shape)
    gaps = np.hypot(columns - centre[0], rows - centre[1]) / radius
    core = np.column_stack([columns[gaps < 0.8], rows[gaps < 0.8]])
    tips = [chin + radius * np.array([side, -0.03]) for chin in chins for side in (-0.18, 0.18)]
    jaw = np.zeros(gaps.shape, np.uint8)
    hull = cv2.convexHull(np.vstack([core, centre, *tips]).round().astype(np.int32))
    cv2.fillConvexPoly(jaw, hull, (1,))
    headlike = (drawing.odds("face", "hair", "hat") > 0.5) & (gaps < FURTHEST_HAIR)
    pieces = ndimage.label(drawing.mask & (headlike | (jaw > 0)) | (gaps < 0.92))[0]
    return np.asarray(ndimage.binary_fill_holes(pieces == pieces.flat[gaps.argmin()]))
