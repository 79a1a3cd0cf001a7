"""The view in every direction from one point."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkwalk.splats.camera import Camera
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.rasterise import Frame, render

FACE_DEGREES = 92.0
"""A little over a cube's face, so that sampling never reaches past a picture's edge."""


def render_around(splats: Gaussians, eye: ArrayLike, width: int = 2048) -> Frame:
    """An equirectangular picture with -Z in the middle."""
    longitude, latitude = np.meshgrid(
        ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi,
        (0.5 - (np.arange(width // 2) + 0.5) / (width // 2)) * np.pi,
    )
    level = np.cos(latitude)
    rays = np.dstack([np.sin(longitude) * level, np.sin(latitude), -np.cos(longitude) * level])
    faces = np.concatenate([np.eye(3), -np.eye(3)])
    nearest_face = (rays @ faces.T).argmax(axis=2)

    planes = np.zeros((*level.shape, 4), np.float32)
    distance = np.zeros(level.shape, np.float32)
    for index, face in enumerate(faces):
        camera = Camera.looking_at(eye, np.add(eye, face), (width // 3, width // 3), FACE_DEGREES)
        frame, chosen = render(splats, camera), nearest_face == index
        pixels, cosines = camera.project(camera.eye + rays[chosen])
        lookup = np.zeros((*level.shape, 2), np.float32)
        lookup[chosen] = pixels - 0.5
        x, y = cv2.split(lookup)
        planes[chosen] = cv2.remap(np.dstack([frame.colour, frame.alpha]), x, y, cv2.INTER_LINEAR)[
            chosen
        ]
        distance[chosen] = cv2.remap(frame.depth, x, y, cv2.INTER_NEAREST)[chosen] / cosines
    return Frame(planes[..., :3], planes[..., 3], distance)
