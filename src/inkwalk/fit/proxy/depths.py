"""What each camera sees of a free fit, as depths that belong to one surface each."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.splats import Camera, Gaussians, render

MAX_VIEWS = 64
PIXELS = 200 * 200
"""In each depth map: a pixel is then a little smaller than a voxel."""

MIN_ALPHA = 0.4
"""A part thinner than a pixel is drawn faintly, and must still count."""

MIN_FRONT_SHARE = 0.6
"""Of a pixel's colour. With less, the nearer of its two layers is taken for haze."""

MIN_SPREAD = 0.02
"""Of the depth. Layers closer than this are one, and drown in rounding."""

MAX_SLOPE = 6.0
"""A step in depth of more pixels' widths than this is an outline."""

FAINT = 0.05
MIN_POINTS = 100


@dataclass(frozen=True)
class DepthMap:
    camera: Camera
    depths: Float[Array, "height width"]
    """Infinite where nothing is."""


def depth_maps(splats: Gaussians, cameras: list[Camera]) -> list[DepthMap]:
    chosen = np.linspace(0, len(cameras) - 1, min(len(cameras), MAX_VIEWS)).round().astype(int)
    box = _box(splats)
    framed = [_framed(cameras[i], box) for i in chosen]
    return [DepthMap(camera, _widened(_depths(splats, camera), camera.focal)) for camera in framed]


def seen_points(maps: list[DepthMap]) -> Float[Array, "points 3"]:
    """Behind every other pixel, each way."""
    parts = [np.empty((0, 3))]
    for view in maps:
        camera, depths = view.camera, view.depths[::2, ::2]
        rows, columns = np.nonzero(np.isfinite(depths))
        rays = camera.rays(2 * np.column_stack([columns, rows]) + 0.5)
        parts.append(camera.eye + rays * depths[rows, columns, None])
    points = np.concatenate(parts)
    if len(points) < MIN_POINTS:
        raise no_surface()
    return points


def misses(maps: list[DepthMap], points: Float[Array, "points 3"]) -> Float[Array, "views points"]:
    """How far each view's depth is from each point in its picture; infinite for the rest."""
    gaps = np.full((len(maps), len(points)), np.inf)
    for row, view in zip(gaps, maps, strict=True):
        pixels, depths = view.camera.project(points)
        inside = (depths > 0) & ((pixels >= 0) & (pixels < view.camera.size)).all(axis=1)
        columns, rows = pixels[inside].astype(np.intp).T
        row[inside] = np.abs(view.depths[rows, columns] - depths[inside])
    return gaps


def no_surface() -> InkwalkError:
    return InkwalkError(
        "The splats show no surface to lay a proxy on. Train for longer, and check that the "
        "cameras match the pictures."
    )


def _box(splats: Gaussians) -> Float[Array, "8 3"]:
    """Round all that is not faint."""
    solid = splats[splats.opacities > FAINT]
    if not len(solid):
        raise no_surface()
    reach = 3 * np.linalg.norm(solid.axes, axis=2)
    low, high = (solid.means - reach).min(axis=0), (solid.means + reach).max(axis=0)
    return np.array(list(itertools.product(*zip(low, high, strict=True))))


def _framed(camera: Camera, box: Float[Array, "8 3"]) -> Camera:
    """Cropped to the box, so that an object that is small in its pictures is not made coarse."""
    pixels, depths = camera.project(box)
    low, high = pixels.min(axis=0).clip(0), np.minimum(pixels.max(axis=0), camera.size)
    if depths.min() > 0 and (high - low).min() >= 1:
        size, principal = (high - low).astype(int).tolist(), (camera.principal - low).tolist()
        camera = replace(camera, size=tuple(size), principal=tuple(principal))
    return camera.scaled(math.sqrt(PIXELS / math.prod(camera.size)))


def _widened(depths: Float[Array, "height width"], focal: float) -> Float[Array, "height width"]:
    """Outlines grow by a pixel, which keeps thin parts from falling between voxels."""
    nearest = ndimage.minimum_filter(depths, 3)
    return np.where(depths > nearest * (1 + MAX_SLOPE / focal), nearest, depths)


def _depths(splats: Gaussians, camera: Camera) -> Float[Array, "height width"]:
    """The mean depth hangs in the air between an edge and what lies behind it.

    So splats are coloured with three powers of their nearness (in logarithms). The picture then
    holds three moments for each pixel, which fix two layers, and one of those is chosen.
    """
    forward = -camera.world_from_camera[:3, 2]
    distances = splats.means @ forward.astype(np.float32) - np.float32(camera.eye @ forward)
    ahead = distances[distances > 0]
    if not len(ahead):
        return np.full(camera.size[::-1], np.inf, np.float32)
    # Strays by the lens or far away are held back, or they would outweigh all the rest.
    closest, farthest = np.quantile(ahead[:: len(ahead) // 1000 + 1], [0.1, 0.99]) * [0.25, 4]
    span = math.log(farthest / closest)
    nearness = np.log(float(farthest) / distances.clip(float(closest), float(farthest))) / span
    powers = np.column_stack([nearness, nearness**2, nearness**3])
    frame = render(Gaussians(splats.means, splats.axes, powers, splats.opacities), camera)
    covered = frame.alpha > MIN_ALPHA
    depths = np.full(frame.alpha.shape, np.inf, np.float32)
    moments = frame.colour[covered].astype(np.float64) / frame.alpha[covered, None]
    depths[covered] = farthest * np.exp(-span * _main_layer(moments, MIN_SPREAD / span).clip(0, 1))
    return depths


def _main_layer(moments: Float[Array, "pixels 3"], least_spread: float) -> Array:
    mean, square, cube = moments.T
    variance = np.maximum(square - mean * mean, 1e-12)
    lean = (cube - mean * (3 * variance + mean * mean)) / (2 * variance)
    reach = np.sqrt(lean * lean + variance)
    front_share = (reach - lean) / (2 * reach)
    offset = lean + np.where(front_share > MIN_FRONT_SHARE, reach, -reach)
    return np.asarray(mean + np.where(variance > least_spread**2, offset, 0))
