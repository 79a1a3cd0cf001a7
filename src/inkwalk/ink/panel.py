"""Turns a render into an inked drawing."""

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Rgb
from inkwalk.schema import Palette
from inkwalk.splats import Frame

SHARPENING = 0.8
"""Restores the bite that blending splats takes out of the artist's lines."""
DEPTH_STEP = (0.12, 0.25)
"""From no line to a full one, as the bend in inverse depth over the inverse depth itself."""
DARK = 110
BEHIND = 1.08
"""An actor is hidden where its depth is over this many times that of the whole picture."""


def ink_render(scene: Frame, actors: Frame, palette: Palette, line: float) -> Rgb:
    """Inks a render of the whole `scene`. Its `actors`, rendered alone too, get a bolder contour.

    `line` is the pen's width in pixels.
    """
    picture = scene.over(palette.sky).astype(np.float32)
    picture += SHARPENING * (picture - cv2.GaussianBlur(picture, (0, 0), line * 0.7))
    seen = actors.alpha * (actors.depth < scene.depth * BEHIND)
    picture += _halo(seen, picture, line)[..., None] * (
        np.array(palette.paper, np.float32) - picture
    )
    strokes = np.maximum(_contour(seen, line), 0.7 * _occluding_edges(scene, line))[..., None]
    picture += strokes * (np.array(palette.ink, np.float32) - picture)
    if palette.monochrome:
        ink, paper = np.array(palette.ink), np.array(palette.paper)
        tone = (picture.mean(axis=2, keepdims=True) - ink.mean()) / max(
            paper.mean() - ink.mean(), 1
        )
        picture = ink + tone.clip(0, 1) * (paper - ink)
    inked: Rgb = picture.clip(0, 255).astype(np.uint8)
    return inked


def _contour(coverage: Float[Array, "height width"], line: float) -> Float[Array, "height width"]:
    """A line round a shape, heavier underneath and on the right, as a brush leaves it."""
    inside = cv2.GaussianBlur(coverage.astype(np.float32), (0, 0), line * 0.5) > 0.5
    outside_by = cv2.distanceTransform(
        (~inside).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
    )
    shift = max(1, round(line * 0.4))
    shadowed = np.pad(outside_by, ((shift, 0), (shift, 0)), mode="edge")[:-shift, :-shift]
    stroke = (line * 0.6 + 0.5 - np.minimum(outside_by, shadowed)).clip(0, 1) * ~inside
    softened: Array = cv2.GaussianBlur(stroke.astype(np.float32), (0, 0), 0.6)
    return softened


def _halo(
    coverage: Float[Array, "height width"], picture: Float[Array, "height width 3"], line: float
) -> Float[Array, "height width"]:
    """The gap that an inker leaves where a dark figure would be lost against a dark ground."""
    dark = ((DARK - picture.mean(axis=2)) / 40).clip(0, 1)

    def darkness_within(region: Array) -> Array:
        share = cv2.GaussianBlur(
            np.dstack([dark * region, region]).astype(np.float32), (0, 0), 3 * line
        )
        darkness: Array = share[..., 0] / (share[..., 1] + 1e-3)
        return darkness

    lost = (4 * darkness_within(coverage) * darkness_within(1 - coverage) - 0.5).clip(0, 1)
    halo: Array = lost * _contour(coverage, 2.6 * line)
    return halo


def _occluding_edges(scene: Frame, line: float) -> Float[Array, "height width"]:
    """Inverse depth is linear across any plane, so it bends only where one thing hides another."""
    nearness = (scene.alpha / np.maximum(scene.depth, 0.1)).astype(np.float32)
    nearness = cv2.medianBlur(nearness, 5)
    bend = (nearness - cv2.GaussianBlur(nearness, (0, 0), line * 0.7)) / (nearness + 0.05)
    edges: Array = ((bend - DEPTH_STEP[0]) / (DEPTH_STEP[1] - DEPTH_STEP[0])).clip(0, 1)
    return edges
