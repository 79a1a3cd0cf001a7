"""Cameras that frame splats of any size, and drawing that works in any unit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.splats import Camera, Frame, Gaussians, render
from inkwalk.splats.stage import Stage

FOV_DEGREES = 30.0
MARGIN = 1.08
SAMPLE = 20_000
"""Splats enough to know a capture's shape."""
OUTLINE_POINTS = 256
"""The farthest splats in this many directions stand for all of them."""
STRAYS = 0.002
"""The share of an object's splats that may fall outside the picture."""
LONGEST_OBJECT = 6
"""In median distances from the middle. What lies farther is strays, or a scene's backdrop."""
USUAL_OBJECT = 2
"""In the same measure, what is framed when there are such splats."""
COARSE_BACKDROP = 3
"""In a scene, the outer splats are this many times the size of the inner; in an object, alike."""
EVEN_BODY = 1.6
"""Round a patch of fine splats, an object's far splats are at most this many times its near."""
HOLLOW = 0.65
"""The near parts of a room round a subject are at least this share as distant as its far."""
LEAST_BODY = 0.1
"""Of the splats. Fewer than this round a dense patch are strays."""
EMPTY_GAP = 8
"""A jump in distance by this factor, with nothing between, parts a subject from its sky."""
SUBJECT_SHARE = 0.75
"""Of a scene's finest splats. The rest are detail in its surroundings."""
VIEWING_DISTANCE = 5.0
"""Where the nearer splats are put, which leaves the near plane at a hundredth of the way."""


def bulk_of(splats: Gaussians) -> Float[Array, "points 3"]:
    """Points that outline the subject, without strays or a distant backdrop."""
    sample = splats[:: len(splats) // SAMPLE + 1]
    sample = sample[sample.opacities >= np.median(sample.opacities) / 2]
    sample = _subject(_within_gap(sample))
    directions = np.random.default_rng(0).standard_normal((OUTLINE_POINTS, 3), np.float32)
    outermost = sample.means[(directions @ (sample.means - sample.means[0]).T).argmax(axis=1)]
    # A few large splats reach well beyond their centres.
    spread = 2 * max(float(np.median(_sizes(sample))), 1e-12)
    steps = spread * np.vstack([np.eye(3), -np.eye(3)])
    points: Array = (outermost[:, None] + steps).reshape(-1, 3)
    return points


def facing(points: Array, yaw_degrees: float, pitch_degrees: float, side: int) -> Camera:
    """A square view that the points just fit in. Yaw 0 looks at the front, from +Z."""
    yaw, pitch = math.radians(yaw_degrees), math.radians(pitch_degrees)
    back = [math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)]
    camera = Camera.looking_at(back, (0, 0, 0), (side, side), FOV_DEGREES)
    axes = camera.world_from_camera[:3, :3]
    local = (points @ axes).T
    # Slide each of the four planes of the view's pyramid in until it touches a point.
    slope = math.tan(math.radians(FOV_DEGREES) / 2) / MARGIN
    high, low = (
        (local[:2] + slope * local[2]).max(axis=1),
        (local[:2] - slope * local[2]).min(axis=1),
    )
    world_from_camera = camera.world_from_camera.copy()
    world_from_camera[:3, 3] = axes @ [*(high + low) / 2, (high - low).max() / 2 / slope]
    return replace(camera, world_from_camera=world_from_camera)


def unobstructed(splats: Gaussians, points: Array, camera: Camera) -> Gaussians:
    """Without what lies between the camera and the points, such as the near wall of a room."""
    towards_eye = camera.world_from_camera[:3, 2].astype(np.float32)
    behind = splats.means @ towards_eye <= (points @ towards_eye).max()
    # An object loses only the odd stray, which is not worth a copy.
    return splats if behind.mean() > 1 - STRAYS else splats[behind]


def draw_each(splats: Gaussians, cameras: Sequence[Camera]) -> Iterator[Frame]:
    """The same pictures whatever the capture's unit, though the near plane is fixed."""
    sample = splats.means[:: len(splats) // SAMPLE + 1]
    eyes = [camera.eye for camera in cameras[:: len(cameras) // 8 + 1]]
    near = np.median([np.quantile(np.linalg.norm(sample - eye, axis=1), 0.1) for eye in eyes])
    stage = Stage(np.median(sample, axis=0), VIEWING_DISTANCE / float(near) if near > 0 else 1.0)
    staged = stage.splats(splats)
    for camera in cameras:
        yield render(staged, stage.camera(camera))


def _within_gap(splats: Gaussians) -> Gaussians:
    distances = _distances(splats)
    outer = np.sort(distances)[len(distances) * 3 // 4 :]
    gaps = np.flatnonzero((outer[1:] > EMPTY_GAP * outer[:-1]) & (outer[:-1] > 0))
    return splats[distances <= outer[gaps[0]]] if len(gaps) else splats


def _subject(splats: Gaussians) -> Gaussians:
    distances, sizes = _distances(splats), _sizes(splats)
    typical, outer, farthest = np.quantile(distances, [0.5, 0.9, 1 - STRAYS], method="higher")
    if farthest <= LONGEST_OBJECT * typical:
        return splats[distances <= farthest]
    around = (distances > USUAL_OBJECT * typical) & (distances <= farthest)
    if _is_body(distances[around], sizes[around], typical, len(splats)):
        return splats[distances <= farthest]
    inner_size = np.median(sizes[distances <= typical])
    if np.median(sizes[distances >= outer]) <= COARSE_BACKDROP * inner_size:
        return splats[distances <= USUAL_OBJECT * typical]
    # Training spends its finest splats on what the cameras looked at.
    finest = splats[sizes <= inner_size]
    distances = _distances(finest)
    return finest[distances <= np.quantile(distances, SUBJECT_SHARE)]


def _is_body(distances: Array, sizes: Array, typical: float, total: int) -> bool:
    """Whether what lies round a dense patch is the rest of an object, not strays or a scene."""
    if len(distances) < LEAST_BODY * total:
        return False
    near, middling, far = np.quantile(distances, [0.2, 0.8, 0.98])
    growth = np.median(sizes[distances >= middling]) / np.median(sizes[distances <= near])
    adjoins = near < HOLLOW * middling
    return bool(adjoins and growth <= EVEN_BODY and LONGEST_OBJECT * typical < far <= 2 * middling)


def _distances(splats: Gaussians) -> Float[Array, " splats"]:
    distances: Array = np.linalg.norm(splats.means - np.median(splats.means, axis=0), axis=1)
    return distances


def _sizes(splats: Gaussians) -> Float[Array, " splats"]:
    sizes: Array = np.linalg.norm(splats.axes, axis=(1, 2))
    return sizes
