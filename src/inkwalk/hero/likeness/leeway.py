"""How well a picture shows each splat, and so how far it may change that splat's colour.

`facing` is the cosine of a splat's angle to the camera, and `soft` is zero on firm paint.
"""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.surfaces.colours import LUMA
from inkwalk.hero.surfaces.maps import disc, distance_inside, sample
from inkwalk.ink.rasters import ramp
from inkwalk.splats import Camera, Frame, Gaussians, render

GRAZING, GRAZING_FUR = (0.25, 0.55), (0.1, 0.4)
"""Between these cosines the picture goes from smearing a surface to showing it."""
LEAST_ON_PAINT, LEAST_ON_FUR = 0.02, 0.07
"""A smear shows more on flat colour than on fur."""
INK_LEEWAY = 0.15
FUR_LEEWAY = 0.45
"""At any angle: a tuft or a lip may face the camera though the mesh under it does not."""
FRINGE = (1.0, 9.0)
"""Pixels from a photograph's edge, within which its background tints the fur."""
CHEEK = (45.0, 25.0)
"""Pixels from the edge, within which a face that turns away is its far side."""
DEPTH_STEP = 12.0
"""In pixels, from one limb to another behind it."""
WIDEST_OUTLINE = 0.025
"""As a share of the picture."""

TrustAndLeeway = tuple[Float[Array, " splats"], Float[Array, " splats"]]


def on_drawing(
    splats: Gaussians, camera: Camera, goal: Array, facing: Array, in_outline: Array, soft: Array
) -> TrustAndLeeway:
    clear = _clear_of_contours(goal, render(splats, camera), camera)
    trust = sample(clear, camera.project(splats.means)[0] - 0.5)
    trust *= ramp(facing, *GRAZING) * soft * ~in_outline
    return trust, np.where(in_outline, INK_LEEWAY, trust.clip(LEAST_ON_PAINT)).astype(np.float32)


def on_photo(
    splats: Gaussians,
    camera: Camera,
    goal: Array,
    facing: Array,
    on_face: Array,
    soft: Array,
    gains: Float[Array, "splats 3"],
) -> TrustAndLeeway:
    depths = sample(distance_inside(goal[..., 3] > 0.5), camera.project(splats.means)[0] - 0.5)
    clear, light = ramp(depths, *FRINGE) * soft, gains.max(axis=1)
    trust = clear * ramp(facing, *GRAZING_FUR) * (1 - on_face * ramp(facing, *GRAZING[::-1]))
    leeway = np.maximum(trust, FUR_LEEWAY * clear * (1 - on_face * ramp(depths, *CHEEK)))
    # Deep shadow says little about the colour under it.
    leeway *= light.clip(0, 1) ** 3
    return trust, np.maximum(leeway, LEAST_ON_FUR * light).astype(np.float32)


def _clear_of_contours(goal: Array, frame: Frame, camera: Camera) -> Float[Array, "height width"]:
    """Zero on the drawn outline and where one limb passes another: those lines are not paint."""
    depths = distance_inside(goal[..., 3] > 0.5)
    widest = round(WIDEST_OUTLINE * max(depths.shape))
    rings = np.minimum(depths, widest).astype(int).ravel()
    counts = np.bincount(rings, minlength=widest + 1)[1:widest]
    totals = np.bincount(rings, (goal[..., :3] @ LUMA).ravel(), widest + 1)[1:widest]
    light = totals / np.maximum(counts, 1)
    darkest = int(light.argmin())
    fades = light[darkest:] >= 0.25 * light[darkest] + 0.75 * light[darkest:].max()
    width = 1 + darkest + int(fades.argmax()) if fades.mean() < 1 else 2
    steps = (
        cv2.morphologyEx(frame.depth, cv2.MORPH_GRADIENT, disc(1)) * camera.focal / camera.eye[2]
    )
    passing = (steps > DEPTH_STEP) & (cv2.erode(frame.alpha, disc(2)) > 0.5)
    apart = np.minimum(depths, distance_inside(~passing) + width / 2)
    return np.asarray(ramp(apart, width + 1, width + 6) ** 2)
