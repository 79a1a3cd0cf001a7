"""Pinhole cameras. Like glTF's, they look along -Z with +Y up."""

import math
from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array, Transform, Vector
from inkwalk.schema import PanelCamera, Stance
from inkwalk.splats.gaussians import unit


@dataclass(frozen=True)
class Camera:
    """Pixel coordinates run right and down from the corner, so pixel centres lie at halves."""

    size: tuple[int, int]
    """Width and height."""
    focal: float
    principal: tuple[float, float]
    world_from_camera: Transform

    @classmethod
    def looking_at(
        cls, eye: ArrayLike, target: ArrayLike, size: tuple[int, int], fov_y_degrees: float = 55.0
    ) -> "Camera":
        back = unit(np.subtract(eye, target, dtype=np.float64))
        looks_along_y = abs(back[1]) > 1 - 1e-9
        right = np.array([1.0, 0, 0]) if looks_along_y else unit(np.cross([0, 1, 0], back))
        world_from_camera = np.eye(4)
        world_from_camera[:3] = np.column_stack(
            [right, np.cross(back, right), back, np.asarray(eye)]
        )
        focal = size[1] / 2 / math.tan(math.radians(fov_y_degrees) / 2)
        return cls(size, focal, (size[0] / 2, size[1] / 2), world_from_camera)

    @classmethod
    def of_panel(cls, panel: PanelCamera) -> "Camera":
        world_from_camera = np.eye(4)
        world_from_camera[1, 3] = panel.eye_height
        return cls(panel.size, panel.focal, panel.principal, world_from_camera)

    @property
    def eye(self) -> Vector:
        return self.world_from_camera[:3, 3]

    @property
    def pixels_from_world(self) -> Float[Array, "3 4"]:
        """Takes a point to its depth times (x, y, 1)."""
        (x, y), focal = self.principal, self.focal
        lens = np.array([[focal, 0, -x], [0, -focal, -y], [0, 0, -1]])
        return np.asarray(lens @ np.linalg.inv(self.world_from_camera)[:3])

    def rays(self, pixels: Float[Array, "points 2"]) -> Float[Array, "points 3"]:
        """From the eye through each pixel, one unit deep."""
        slopes = (pixels - self.principal) * [1, -1] / self.focal
        local = np.column_stack([slopes, -np.ones(len(pixels))])
        return np.asarray(local @ self.world_from_camera[:3, :3].T)

    def scaled(self, factor: float) -> "Camera":
        """The same view with `factor` times as many pixels each way."""
        return replace(
            self,
            size=(round(self.size[0] * factor), round(self.size[1] * factor)),
            focal=self.focal * factor,
            principal=(self.principal[0] * factor, self.principal[1] * factor),
        )

    def project(
        self, points: Float[Array, "points 3"]
    ) -> tuple[Float[Array, "points 2"], Float[Array, " points"]]:
        """Pixel coordinates and depths. Points behind the camera have negative depth."""
        local = (points - self.eye) @ self.world_from_camera[:3, :3]
        depths = -local[:, 2]
        safe_depths = np.where(np.abs(depths) < 1e-9, 1e-9, depths)
        return local[:, :2] * [1, -1] * self.focal / safe_depths[:, None] + self.principal, depths


def world_from_stance(stance: Stance, scale: float = 1.0) -> Transform:
    """Places a figure that was modelled at the origin, facing +Z."""
    cos, sin = scale * math.cos(stance.yaw), scale * math.sin(stance.yaw)
    x, y, z = stance.position
    return np.array([[cos, 0, sin, x], [0, scale, 0, y], [-sin, 0, cos, z], [0, 0, 0, 1.0]])
