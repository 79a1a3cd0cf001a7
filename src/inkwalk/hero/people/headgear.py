"""What lies on a skull: hair and a hat, shaped from their drawn outlines."""

import numpy as np
from jaxtyping import Float
from scipy import ndimage
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Mask
from inkwalk.hero.people.head_plan import HeadPlan, opened
from inkwalk.hero.people.head_view import PLAN, PLAN_STEP, HeadView, on_plan, plan_depth
from inkwalk.hero.people.skull import Skull
from inkwalk.hero.surfaces.maps import distance_inside
from inkwalk.hero.surfaces.surface import Ellipsoids
from inkwalk.ink.rasters import ramp

HAIRLINE = (
    (0.0, 0.7, 1.05, 1.25, 1.4, 1.55, 1.85, 2.1, np.pi),
    (0.42, 0.45, 0.3, -0.12, -0.12, 0.14, 0.14, -0.4, -0.62),
)
"""Of short hair: radians round from the nose, and its height there above the eyes."""
OVER_EARS = -0.4
"""Hair that falls this far below the eyes beside the face hides the ears."""
SWEEP = 0.9
"""How far back loose hair trails, for each radius that it streams out."""
SWALLOWED = 0.8
"""A disc adds nothing beside one whose radius is larger by this share of the step to it."""
THINNEST = 0.075


def hair_cover(
    points: Float[Array, "points 3"], skull: Skull, view: HeadView, plan: HeadPlan
) -> Float[Array, " points"]:
    """How far within the hairline points are: as drawn, else as mirrored, else as is usual."""
    if not plan.hair.any():
        return np.full(len(points), -1.0)
    around = np.abs(np.arctan2(points[:, 0], points[:, 2]))
    line = np.interp(around, *HAIRLINE)
    if _fall(plan, view) - skull.eye_level < OVER_EARS:
        line = np.minimum(line, np.interp(around, (0.8, 1.1, 1.5), (0.45, -0.3, -3)))
    cover = (points[:, 1] - skull.eye_level - line).clip(-0.3, 0.3)
    usual, reach = cover.copy(), np.linalg.norm(points, axis=1) + 1e-6
    cover += ramp(reach, 1.25, 1.5) * ramp(around, 0.9, 1.3)
    drawn = -plan_depth(plan.skin | ~plan.outline & (PLAN[..., 1] < skull.eye_level)).clip(
        -0.3, 0.3
    )
    for side in (-1, 1):
        upright = (points * np.array([side, 1, 1], np.float32)) @ view.upright_from_head.T
        cover += (on_plan(drawn, upright) - cover) * ramp(upright[:, 2] / reach, 0.1, 0.4)
    beside = (on_plan(plan_depth(plan.hair), upright) > -0.05) & (reach > 1.15)
    cover = np.where(beside & (on_plan(drawn, upright) > 0), np.maximum(cover, 0.1), cover)
    # A picture from behind cannot say that anything hangs before the face.
    before_face = (around < 1) & (not view.shows_face)
    return np.asarray(np.where(before_face, usual - ramp(reach, 1.3, 1.6), cover))


def mane(view: HeadView, plan: HeadPlan, skull: Skull) -> Ellipsoids:
    """Balls that fill the head's outline. `hair_cover` says which parts of them are hair."""
    x, y, radii = _inscribed(plan.outline & ~(plan.hat & (np.linalg.norm(PLAN, axis=2) > 0.85)))
    sin, cos = np.sin(view.yaw), np.cos(view.yaw)
    # What sticks out of a turned head, as a ponytail does, lies on its plane of symmetry.
    slope = ramp(abs(sin), 0.2, 0.4) * np.clip(cos / (sin + 1e-9), -0.9, 0.9)
    z = slope * x * ramp(np.abs(x) + radii, 1.1, 1.6)
    z -= 0.3 * cos * (1 - radii).clip(0) * ramp(y, 0, -0.5)  # Long hair hangs at the back.
    # Hair that streams out sideways is swept back too, or it would be a flat wing.
    streams = (np.abs(x) > 1) & (x * sin < 0.3 * np.abs(x))
    z = np.where(streams, np.minimum(z * np.sign(cos), SWEEP * (1 - np.abs(x))) * np.sign(cos), z)
    centres = np.column_stack([x, y, z]) @ view.upright_from_head
    sizes = np.tile(radii[:, None], 3)
    if abs(sin) < 0.7 and (fall := _fall(plan, view)) < skull.eye_level + OVER_EARS:
        levels = np.linspace(0, min(fall + 0.3, 0), 12)  # It falls behind the neck as well.
        centres = np.vstack([centres, np.column_stack([0 * levels, levels, -0.35 + 0.12 * levels])])
        sizes = np.vstack([sizes, np.tile([0.85, 0.35, 0.55], (len(levels), 1))])
    return _upright_ellipsoids(centres, sizes)


def bumps(view: HeadView, plan: HeadPlan, skull: Skull) -> Ellipsoids | None:
    """Skin that sticks out of the skull's outline: a large nose, an ear, a pair of goggles."""
    left, right = skull.outline(view.yaw)
    across = PLAN[..., 0]
    beyond = (across < left[:, None] - 0.05) | (across > right[:, None] + 0.05)
    beyond &= plan.skin & (PLAN[..., 1] > skull.chin + 0.1)
    x, y, radii = _inscribed(plan.skin)
    chosen = (on_plan(plan_depth(opened(beyond, 0.04)), np.column_stack([x, y])) > -0.6 * radii) & (
        radii < 0.45
    )
    if not view.legible or not chosen.any():
        return None
    x, y, radii = x[chosen], y[chosen], radii[chosen]
    sin, cos = np.sin(view.yaw), np.cos(view.yaw)
    # A nose lies on the midline, and anything else beside the head.
    by_nose = (np.hypot(x - view.noses[:, :1], y - view.noses[:, 1:]) < 0.45).any(axis=0)
    z = np.where(
        by_nose & (x * sin > 0.7 * np.abs(x)), x * cos / (sin + 1e-9), 0.3 * np.sign(x) * sin * cos
    )
    centres = np.column_stack([x, y, z.clip(-1, 1)]) @ view.upright_from_head
    return _upright_ellipsoids(centres, np.tile(radii[:, None], 3))


def hat_discs(view: HeadView, plan: HeadPlan) -> Ellipsoids:
    """Discs about the axis on which the hat is most nearly symmetric."""
    points = PLAN[plan.hat]
    right, up = points.mean(axis=0) - [0, -0.3]
    lean = np.arctan2(-right, up)

    def rows_at(tilt: float) -> tuple[Array, Array, Array]:
        """Each row's level, middle and half width."""
        across = points @ [np.cos(tilt), np.sin(tilt)]
        rows = np.rint(points @ [-np.sin(tilt), np.cos(tilt)] / PLAN_STEP).astype(int)
        levels, labels = np.unique(rows, return_inverse=True)
        first, last = (
            f(across, labels, np.arange(len(levels))) for f in (ndimage.minimum, ndimage.maximum)
        )
        return levels * PLAN_STEP, (first + last) / 2, (last - first + PLAN_STEP) / 2

    def lopsidedness(tilt: float) -> float:
        _, middles, radii = rows_at(tilt)
        return float(
            np.abs(middles - np.median(middles)).mean() / radii.mean() + 0.1 * abs(tilt - lean)
        )

    tilt = min(lean + np.linspace(-0.35, 0.35, 15), key=lopsidedness)
    levels, middles, radii = rows_at(tilt)
    middles, radii = ndimage.gaussian_filter1d(middles, 1.5), np.maximum(radii, THINNEST)
    frame = view.upright_from_head.T @ Rotation.from_euler("z", tilt).as_matrix()
    centres = np.column_stack([middles, levels, np.zeros(len(levels))]) @ frame.T
    shapes = np.column_stack([radii, np.full(len(levels), THINNEST), radii])
    return Ellipsoids(centres, np.tile(frame, (len(levels), 1, 1)), shapes)


def _fall(plan: HeadPlan, view: HeadView) -> float:
    """The height to which hair hangs beside the face. In a turned head, that is its far side."""
    across, sin = PLAN[..., 0], np.sin(view.yaw)
    sides = (-1, 1) if abs(sin) < 0.4 else (np.sign(sin),)
    middle = 0.85 if view.shows_face else 1.2  # From behind, even short hair runs down the nape.
    beside = (plan.hair & (np.abs(side * across - middle) < 0.3) for side in sides)
    return float(max(PLAN[..., 1][opened(side, 0.04)].min(initial=1) for side in beside))


def _inscribed(mask: Mask) -> tuple[Array, Array, Array]:
    """Across, up and radius of the largest discs that fit in a plan's mask."""
    radii, steps = distance_inside(mask), np.hypot(*np.ogrid[-1:2, -1:2])
    spine = (radii >= ndimage.grey_dilation(radii, structure=-SWALLOWED * steps)) & (radii > 1.2)
    x, y = PLAN[spine].T
    return x, y, np.maximum((radii[spine] - 0.2) * PLAN_STEP, THINNEST)


def _upright_ellipsoids(centres: Array, radii: Array) -> Ellipsoids:
    return Ellipsoids(centres, np.tile(np.eye(3), (len(centres), 1, 1)), radii)
