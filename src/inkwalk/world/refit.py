"""Adjusting colours until the panel's camera sees the printed panel."""

from dataclasses import replace

import cv2
import numpy as np
from numba import njit
from scipy import sparse

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import (
    Picture,
    as_picture,
    blur,
    lightness,
    likeness,
    resize,
    sample,
    shrink,
)
from inkwalk.splats import Camera, Gaussians, concatenate
from inkwalk.splats.drawing import project_in_order
from inkwalk.splats.projection import ACROSS, DOWN, OPACITY, SHEAR, X, Y, lens_of
from inkwalk.world.polish import polish
from inkwalk.world.tone import carried_on, specks

LIKENESS = 0.945
"""The structural similarity at which fitting stops: going on only prints the halftone back."""
PIXEL_ROUNDS = 8_000_000
"""The work allowed, as pixels times rounds."""
MOST_ROUNDS = 32
MOST_PIXELS = 1_500_000
DAMPING = 0.03
"""Splats that barely show change little, or they would print what hides them."""
FREE_LEEWAY = 0.05
"""Only splats whose colour may change this much may also be moved and reshaped."""
MOST_SHIFT = 1.8
SHIFT_BLUR = 2.5
"""In the page's pixels: enough that lines are moved, not bent."""
LEAST_WEIGHT = 0.006
"""A splat that gives a pixel less than this share of its colour is left out of the sums."""
MAIN_WEIGHT = 0.12
SAME_SURFACE = 0.03
"""Splats whose depths differ by less than this share belong to one surface."""
POSITION_STEP = 2.0**-12
"""What SPZ rounds to. Rounding first keeps the order of splats the same once they are saved."""


def refit(
    splats: Gaussians, camera: Camera, printed: Rgb, tone: Picture, judged: Mask, budget: int
) -> Gaussians:
    """Least squares on the colours of whatever shows in the `judged` pixels of `printed`.

    Up to `budget` specks are added for its `tone`. If that is not enough, splats are polished.
    """
    camera = camera.scaled(min(1.0, float(np.sqrt(MOST_PIXELS / judged.size))))
    target = resize(as_picture(printed), camera.size)
    judged = resize(judged, camera.size) > 0.5
    if not judged.any():
        return splats
    splats = _registered(splats, camera, target)
    if tone.any():
        seen, depths = _surfaces(splats, camera)
        tone = carried_on(resize(tone, camera.size), seen, judged)
        splats = concatenate([splats, specks(tone, seen, depths, camera, budget)])
    splats = _as_saved(splats)
    blend = _blend_matrix(splats, camera)
    cover = np.maximum(blend @ np.ones(len(splats), np.float32), 1e-3)[:, None]
    counted = judged.reshape(-1, 1).astype(np.float32)
    leeway = _leeway(splats, camera, judged, blend.T @ counted[:, 0])[:, None]
    low, high = (splats.colours - leeway).clip(0), (splats.colours + leeway).clip(None, 1)
    steps = 1 / (blend.T @ counted + DAMPING)
    core = shrink(judged, 3)
    colours = previous = splats.colours
    for turn in range(min(MOST_ROUNDS, PIXEL_ROUNDS // judged.size + 2)):
        seen = (blend @ colours / cover).reshape(target.shape)
        if likeness(seen, target, core) >= LIKENESS:
            return replace(splats, colours=colours)
        change = steps * (blend.T @ ((target - seen).reshape(-1, 3) * counted))
        momentum = min(0.8, turn / 3) * (colours - previous)
        colours, previous = (
            (colours + min(1.3, 0.7 + 0.3 * turn) * change + momentum).clip(low, high),
            colours,
        )
    free = leeway[:, 0] > FREE_LEEWAY
    return _as_saved(polish(replace(splats, colours=colours), camera, target, judged, free))


def _as_saved(splats: Gaussians) -> Gaussians:
    return replace(splats, means=np.rint(splats.means / POSITION_STEP) * POSITION_STEP)


def _surfaces(splats: Gaussians, camera: Camera) -> tuple[Picture, Array]:
    """The picture, and at each pixel the depth of the front of the surface that mostly shows."""
    blend, shape = _blend_matrix(splats, camera), camera.size[::-1]
    depths = camera.project(splats.means)[1].astype(np.float32)[blend.col]
    main, front = np.full((2, blend.shape[0]), np.inf, np.float32)
    strong = blend.data > MAIN_WEIGHT
    np.minimum.at(main, blend.row[strong], depths[strong])
    same = depths > (1 - SAME_SURFACE) * main[blend.row]
    np.minimum.at(front, blend.row[same], depths[same])
    return (blend @ splats.colours).reshape(*shape, 3), front.reshape(shape)


def _leeway(splats: Gaussians, camera: Camera, judged: Mask, showing: Array) -> Array:
    """How far each colour may change. `showing` is how many pixels' worth of each is seen.

    Large splats, and those mostly hidden, would show their change as a stain from elsewhere.
    """
    pixels, depths = camera.project(splats.means)
    centred = sample(np.pad(judged, 1).astype(np.float32), pixels + 1) > 0.1
    widths = np.abs(splats.axes[:, :2]).sum(axis=2).clip(1e-9).prod(axis=1)
    areas = widths * np.square(camera.focal / depths.clip(0.1))
    return np.asarray(
        centred * np.square(1.5 * showing / areas).clip(0, 1) / np.maximum(1, areas / 6)
    )


def _registered(splats: Gaussians, camera: Camera, target: Picture) -> Gaussians:
    """Nearer splats overlap further ones, which shifts a surface's picture. This shifts it back."""
    pixels, depths = camera.project(splats.means)
    pixels = pixels.astype(np.float32)
    blend = _blend_matrix(splats, camera)
    sums = blend @ np.column_stack([pixels, np.ones(len(splats), np.float32)])
    shown = (sums[:, :2] / np.maximum(sums[:, 2:], 1e-3)).reshape(*target.shape[:2], 2)
    rows, columns = np.indices(target.shape[:2], np.float32) + 0.5
    shifts = (np.dstack([columns, rows]) - shown).clip(-MOST_SHIFT, MOST_SHIFT)
    edges = np.abs(cv2.Laplacian(lightness(target), cv2.CV_32F))[..., None] + 1e-3
    shifts = blur(shifts * edges, SHIFT_BLUR) / blur(edges, SHIFT_BLUR)[..., None]
    inset = np.minimum(pixels, camera.size - pixels).min(axis=1)
    moved = np.flatnonzero((depths > 0) & (inset > -2))
    means = splats.means.copy()
    means[moved, :2] -= sample(shifts, pixels[moved]) * [1, -1] * depths[moved, None] / camera.focal
    return replace(splats, means=means)


def _blend_matrix(splats: Gaussians, camera: Camera) -> sparse.coo_array:
    """The share that each splat has in each pixel's colour."""
    width, height = camera.size
    projected, _, order = project_in_order(splats, lens_of(camera))
    # A pixel's weights sum to one, and few pixels have more than a dozen worth keeping.
    room = 20 * width * height
    pixels, owners = np.empty(room, np.int32), np.empty(room, np.int32)
    weights = np.empty(room, np.float32)
    count = _weigh(projected, order, np.ones((height, width), np.float32), pixels, owners, weights)
    entries = (weights[:count], (pixels[:count], owners[:count]))
    return sparse.coo_array(entries, shape=(width * height, len(splats)))


@njit(cache=True, fastmath=True)
def _weigh(
    projected: Array, order: Array, clear: Array, pixels: Array, owners: Array, weights: Array
) -> int:
    height, width = clear.shape
    limit = -np.log(LEAST_WEIGHT)
    count = 0
    for splat in order:
        x, y, opacity = projected[splat, X], projected[splat, Y], projected[splat, OPACITY]
        across, shear, down = (
            projected[splat, ACROSS],
            projected[splat, SHEAR],
            projected[splat, DOWN],
        )
        a, b, c = across**2, 2 * across * shear, shear**2 + down**2
        scale = limit / max(a * down**2, 1e-20)
        reach_x, reach_y = np.sqrt(c * scale), np.sqrt(a * scale)
        for row in range(max(0, int(y - reach_y + 1)), min(height, int(y + reach_y + 1))):
            for column in range(max(0, int(x - reach_x + 1)), min(width, int(x + reach_x + 1))):
                if clear[row, column] < LEAST_WEIGHT:
                    continue
                dx, dy = column - x, row - y
                weight = clear[row, column] * opacity * np.exp(-dx * (a * dx + b * dy) - c * dy**2)
                clear[row, column] -= weight
                if weight >= LEAST_WEIGHT and count < len(weights):
                    pixels[count], owners[count] = row * width + column, splat
                    weights[count] = weight
                    count += 1
    return count
