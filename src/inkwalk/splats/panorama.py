"""The view in every direction from one point."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkwalk.arrays import Array, Vector
from inkwalk.splats.camera import Camera
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.rasterise import Frame, render

FACE_DEGREES = 92.0
"""A little over a cube's face, so that sampling never reaches past a picture's edge."""


def render_around(splats: Gaussians, eye: ArrayLike, width: int = 2048) -> Frame:
    """An equirectangular picture with -Z in the middle."""
    longitude = ((np.arange(width, dtype=np.float32) + 0.5) / width - 0.5) * 2 * np.pi
    latitude = (0.5 - (np.arange(width // 2, dtype=np.float32) + 0.5) / (width // 2)) * np.pi
    level, rise = np.cos(latitude)[:, None], np.sin(latitude)[:, None]
    rays = np.broadcast_arrays(np.sin(longitude) * level, rise, -np.cos(longitude) * level)
    cosines = np.abs(rays).max(axis=0)

    def along(axis: Vector) -> Array:
        index = np.abs(axis).argmax()
        return np.asarray(rays[index] if axis[index] > 0 else -rays[index])

    # The six faces go one below another, and each ray looks up its place among them.
    side, frames = width // 3, []
    across, down, middles = np.zeros((3, *cosines.shape), np.float32)
    for index, face in enumerate(np.concatenate([np.eye(3), -np.eye(3)])):
        camera = Camera.looking_at(eye, np.add(eye, face), (side, side), FACE_DEGREES)
        frames.append(render(splats, camera))
        right, up, _ = camera.world_from_camera[:3, :3].T
        chosen = along(face) == cosines
        for plane, values in ((across, along(right)), (down, along(-up)), (middles, index * side)):
            np.copyto(plane, values, where=chosen)
    zoom, middle = camera.focal / cosines, side / 2 - 0.5
    x, y = across * zoom + middle, down * zoom + middle + middles
    return Frame(
        cv2.remap(np.vstack([frame.colour for frame in frames]), x, y, cv2.INTER_LINEAR),
        cv2.remap(np.vstack([frame.alpha for frame in frames]), x, y, cv2.INTER_LINEAR),
        cv2.remap(np.vstack([frame.depth for frame in frames]), x, y, cv2.INTER_NEAREST) / cosines,
    )
