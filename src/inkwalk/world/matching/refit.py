"""Adjusting colours until the panel's camera sees the printed panel."""

from dataclasses import replace

import cv2
import numpy as np

from inkwalk.arrays import Array, Mask, Rgb
from inkwalk.ink.rasters import (
    Picture,
    as_picture,
    blur,
    lightness,
    likeness,
    pixel_grid,
    resize,
    sample,
    shrink,
)
from inkwalk.splats import Camera, Gaussians, concatenate, render
from inkwalk.splats.drawing import project_in_order
from inkwalk.splats.projection import lens_of
from inkwalk.world.matching.blend import Blend
from inkwalk.world.matching.polish import polish
from inkwalk.world.matching.tone import carried_on, specks

LIKENESS = 0.965
"""The structural similarity at which fitting stops: going on only prints the halftone back."""
GOOD_ENOUGH = 0.958
"""Polishing is slow, so it is kept for worlds that recolouring leaves below this."""
MOST_ROUNDS = 32
MOST_PIXELS = 1_500_000
DAMPING = 0.03
"""Splats that barely show change little, or they would print what hides them."""
FREE_LEEWAY = 0.05
"""Only splats whose colour may change this much may also be moved and reshaped."""
MOST_SHIFT = 1.8
SHIFT_BLUR = 2.5
"""In the page's pixels: enough that lines are moved, not bent."""
STALLED = 0.0015
"""A round that gains less similarity than this is not worth its time."""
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
    in_view = np.zeros(len(splats), bool)
    in_view[project_in_order(splats, lens_of(camera))[2]] = True
    splats, others = _registered(splats[in_view], camera, target), splats[~in_view]
    if tone.any():
        blend = Blend.of(splats, camera)
        seen, depths = blend.picture(splats.colours), blend.fronts(-splats.means[:, 2])
        tone = carried_on(resize(tone, camera.size), seen, judged)
        splats = concatenate([splats, specks(tone, seen, depths, camera, budget)])
    splats, free, reached = _recoloured(_as_saved(splats), camera, target, judged)
    if reached < GOOD_ENOUGH:
        splats = _as_saved(polish(splats, camera, target, judged, free, LIKENESS))
    return concatenate([splats, others])


def _recoloured(
    splats: Gaussians, camera: Camera, target: Picture, judged: Mask
) -> tuple[Gaussians, Mask, float]:
    """With those that may also be moved, and the similarity reached."""
    blend = Blend.of(splats, camera)
    cover = np.maximum(blend.picture(np.ones_like(splats.colours)), 1e-3)
    counted = cv2.merge([judged.astype(np.float32)] * 3)
    showing = blend.shares(counted)
    leeway = _leeway(splats, camera, judged, showing[:, 0]).astype(np.float32)
    leeway = np.column_stack([leeway] * 3)
    low, high = (splats.colours - leeway).clip(0), (splats.colours + leeway).clip(None, 1)
    steps = 1 / (showing + DAMPING)
    core, reached = shrink(judged, 3), -1.0
    colours = previous = splats.colours
    for turn in range(MOST_ROUNDS):
        seen = blend.picture(colours) / cover
        if turn % 2 == 0:
            before, reached = reached, likeness(seen, target, core)
            if reached >= LIKENESS or reached - before < 2 * STALLED:
                break
        change = min(1.3, 0.7 + 0.3 * turn) * steps * blend.shares((target - seen) * counted)
        change += min(0.8, turn / 3) * (colours - previous)
        colours, previous = np.minimum(np.maximum(colours + change, low), high), colours
    return replace(splats, colours=colours), leeway[:, 0] > FREE_LEEWAY, reached


def _as_saved(splats: Gaussians) -> Gaussians:
    return replace(splats, means=np.rint(splats.means / POSITION_STEP) * POSITION_STEP)


def _leeway(splats: Gaussians, camera: Camera, judged: Mask, showing: Array) -> Array:
    """How far each colour may change. `showing` is how many pixels' worth of each is seen.

    Large splats, and those mostly hidden, would show their change as a stain from elsewhere.
    """
    pixels, depths = _in_picture(splats, camera)
    centred = sample(np.pad(judged, 1).astype(np.float32), pixels + 1) > 0.1
    across, up = (np.abs(splats.axes[:, axis].T).sum(axis=0).clip(1e-9) for axis in (0, 1))
    areas = across * up * np.square(camera.focal / depths.clip(0.1))
    return np.asarray(
        centred * np.square(1.5 * showing / areas).clip(0, 1) / np.maximum(1, areas / 6)
    )


def _registered(splats: Gaussians, camera: Camera, target: Picture) -> Gaussians:
    """Nearer splats overlap further ones, which shifts a surface's picture. This shifts it back."""
    pixels, depths = _in_picture(splats, camera)
    # Drawn with its place for a colour, each splat tells every pixel where its paint came from.
    places = np.zeros_like(splats.colours)
    for axis, side in enumerate(camera.size):
        places[:, axis] = (pixels[:, axis] / side + 1).clip(0, 3) / 3
    frame = render(replace(splats, colours=places), camera)
    edges = np.abs(cv2.Laplacian(lightness(target), cv2.CV_32F)) + 1e-3
    cover, all_edges = np.maximum(frame.alpha, 1e-3), blur(edges, SHIFT_BLUR)
    moved = ((pixels.T > -2) & (np.add(camera.size, 2)[:, None] > pixels.T)).all(0) & (depths > 0)
    means = splats.means.copy()
    for axis, centres in enumerate(pixel_grid(cover.shape)[::-1]):
        shown = (3 * frame.colour[..., axis] / cover - 1) * camera.size[axis]
        shifts = blur((centres + 0.5 - shown).clip(-MOST_SHIFT, MOST_SHIFT) * edges, SHIFT_BLUR)
        metres = sample(shifts / all_edges, pixels) * depths / camera.focal
        means[:, axis] -= moved * metres * (-1) ** axis
    return replace(splats, means=means)


def _in_picture(splats: Gaussians, camera: Camera) -> tuple[Array, Array]:
    """Pixels and depths, for a panel's camera, which looks along -Z."""
    x, y, z = (splats.means[:, axis] - float(camera.eye[axis]) for axis in range(3))
    zoom, (left, top) = float(camera.focal) / np.maximum(-z, 1e-6), map(float, camera.principal)
    return np.stack([left + x * zoom, top - y * zoom]).T, -z
