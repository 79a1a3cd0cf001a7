"""Lenses for each size of shot, and bringing subjects into a frame."""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.schema import Box
from inkwalk.splats import Camera
from inkwalk.story.actors import Points
from inkwalk.story.fillers import Size


@dataclass(frozen=True)
class Lens:
    fill: float
    """How much of the frame the subjects take."""
    pitch_degrees: float


LENSES: dict[Size, Lens] = {
    "wide": Lens(0.7, 9),
    "medium": Lens(0.9, 10),
    "low": Lens(0.78, 4),
    "close": Lens(0.8, 5),
    "detail": Lens(0.9, 16),
}
FOCAL_PER_DIAGONAL = 0.85


def in_front(body: Points, face: Points, eye: Vector) -> float:
    """1 if the body is on the line of sight to the face."""
    way = face.mean(axis=0) - eye
    along = (body - eye) @ way / (way @ way)
    aside = np.linalg.norm(body - eye - along[:, None] * way, axis=1)
    return float(((along > 0) & (along < 1) & (aside < 0.15)).any())


def fitted(camera: Camera, subjects: Points, clear: Box, fill: float) -> Camera:
    """Zooms and shifts until the subjects fill that share of `clear`, centred in it."""
    pixels = camera.project(subjects)[0]
    low, high = pixels.min(axis=0), pixels.max(axis=0)
    zoom = fill * float((clear[2:] / (high - low)).min())
    x, y = np.add(clear[:2], np.divide(clear[2:], 2)) - zoom * ((low + high) / 2 - camera.principal)
    return replace(camera, focal=camera.focal * zoom, principal=(x, y))


def holding(camera: Camera, points: Points) -> Camera:
    """Widened and shifted by the least that brings all the points into the picture."""
    pixels, depths = camera.project(points)
    if depths.min() < 0.1:
        return camera
    size = np.array(camera.size)
    zoom = min(1.0, float((0.9 * size / np.ptp(pixels, axis=0)).min()))
    pixels = camera.principal + zoom * (pixels - camera.principal)
    shift = np.clip(0, 0.05 * size - pixels.min(axis=0), 0.95 * size - pixels.max(axis=0))
    x, y = camera.principal + shift
    return replace(camera, focal=camera.focal * zoom, principal=(x, y))
