"""Draws Gaussians on the CPU."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array, Rgb, Rgba
from inkwalk.splats.camera import Camera
from inkwalk.splats.gaussians import Gaussians


@dataclass(frozen=True)
class Frame:
    colour: Float[Array, "height width 3"]
    """sRGB from 0 to 1, premultiplied by alpha."""
    alpha: Float[Array, "height width"]
    depth: Float[Array, "height width"]
    """The mean depth of what is seen, along the camera's axis; 0 where nothing is."""

    def over(self, background: ArrayLike) -> Rgb:
        """Laid over a colour or a picture, whose values run to 255."""
        behind, clear = np.asarray(background, np.float32) / 255, 1 - self.alpha
        behind = np.broadcast_to(behind, self.colour.shape)
        return _to_bytes([self.colour[..., k] + clear * behind[..., k] for k in range(3)])

    def rgba(self) -> Rgba:
        alpha = np.maximum(self.alpha, 1e-6)
        return _to_bytes([*(self.colour[..., k] / alpha for k in range(3)), self.alpha])


def render(splats: Gaussians, camera: Camera) -> Frame:
    from inkwalk.splats.drawing import Drawing  # Numba is slow to import, and files need none.

    width, height = camera.size
    planes = Drawing(splats, camera).planes[:, :height, :width]
    alpha = 1 - planes[4]
    return Frame(cv2.merge(list(planes[:3])), alpha, planes[3] / np.maximum(alpha, 1e-6))


def _to_bytes(planes: list[Array]) -> Array:
    """Plane by plane, since NumPy is slow to broadcast along a short last axis."""
    picture = np.empty((*planes[0].shape, len(planes)), np.uint8)
    for channel, plane in enumerate(planes):
        picture[..., channel] = plane.clip(0, 1) * 255 + 0.5
    return picture
