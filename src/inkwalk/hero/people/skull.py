"""A bare head as a stack of rings.

It is symmetric, so whatever the picture shows of one half can stand for the other.
"""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.people.head_view import PLAN

LEVELS = PLAN[:, 0, 1]
HAIR_THICKNESS = 0.06
NOSE_LENGTH = 0.11


@dataclass(frozen=True)
class Skull:
    """In head space. Rings lie at `LEVELS`, and shrink towards chin and crown."""

    widths: Float[Array, " levels"]
    depths: Float[Array, " levels"]
    middles: Float[Array, " levels"]
    squareness: float
    """The exponent of the rings' front halves."""
    chin: float
    nose_level: float
    eye_level: float
    crown: float
    eye_gap: float
    """From the midline."""

    @property
    def face_length(self) -> float:
        return self.eye_level - self.chin

    def ring(self, levels: Array | float) -> tuple[Array, Array, Array]:
        """Half width, half depth and middle."""
        width, depth, middle = self._rings(np.asarray(levels))
        fullness = np.sqrt((1 - self._closing(np.asarray(levels)) ** 2).clip(1e-4))
        return width * fullness, depth * fullness, middle

    def on_face(self, across: Array | float, levels: Array | float) -> Float[Array, "*points 3"]:
        width, depth, middle = self.ring(levels)
        ahead = (1 - np.abs(across / width) ** self.squareness).clip(0) ** (1 / self.squareness)
        return np.stack(np.broadcast_arrays(across, levels, middle + depth * ahead), axis=-1)

    def distances(self, grid: Float[Array, "x y z 3"], voxel: float) -> Float[Array, "x y z"]:
        """Signed, and exact only near the surface."""
        x, y, z = grid[:, :1, :1, 0], grid[:1, :, :1, 1], grid[:1, :1, :, 2]
        width, depth, middle = (each.astype(np.float32) for each in self._rings(y))
        power = np.where(z > middle, self.squareness, 2).astype(np.float32)
        ring = (np.abs(x / width) ** power + np.abs((z - middle) / depth) ** power) ** (1 / power)
        level = np.hypot(ring, self._closing(y))
        slope = np.linalg.norm(np.gradient(level, voxel), axis=0)
        return np.asarray((level - 1) / np.maximum(slope, 0.5), np.float32)

    def outline(self, yaw: float) -> tuple[Array, Array]:
        """Each ring's left and right ends, seen at this yaw."""
        sin, cos = np.sin(yaw), np.cos(yaw)
        across, along = self.widths * abs(cos), self.depths * abs(sin)
        dual = self.squareness / (self.squareness - 1)
        ahead, behind = (across**dual + along**dual) ** (1 / dual), np.hypot(across, along)
        left, right = (behind, ahead) if sin > 0 else (ahead, behind)
        return self.middles * sin - left * self.fullness, self.middles * sin + right * self.fullness

    @property
    def fullness(self) -> Float[Array, " levels"]:
        return np.asarray(np.sqrt((1 - self._closing(LEVELS) ** 2).clip(0)))

    def _rings(self, levels: Array) -> list[Array]:
        rings = (self.widths, self.depths, self.middles)
        return [np.asarray(np.interp(levels, LEVELS, each)) for each in rings]

    def _closing(self, levels: Array) -> Array:
        """Zero at the eyes, and one at chin and crown."""
        down = ((self.eye_level - levels) / self.face_length).clip(0)
        up = ((levels - self.eye_level) / (self.crown - self.eye_level)).clip(0)
        return np.asarray(down**2.3 + up**1.35)
