"""Real lenses, and the pinhole camera that sees most of what one saw."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Transform
from inkwalk.errors import InkwalkError
from inkwalk.splats import Camera

UNNOTICED_SHIFT = 0.1
"""Pixels. Resampling would blur a picture by more than an error this small does."""

MAX_SLOPE = math.tan(math.radians(60))
"""A fisheye is cut this far off its axis, where a pinhole stretches pixels fourfold."""

RIM_SAMPLES = 33

MAX_SIDE = 32_767
"""The most that OpenCV resamples; no camera comes near it."""

FARTHEST_ZOOM = 1000
"""A focal length over the picture's size, or the reverse. Telescopes stay under it."""

WILDEST_TERM = 1e9
"""Of distortion. The high terms of a long lens reach thousands."""


@dataclass(frozen=True)
class Lens:
    """Pixel coordinates are as for `Camera`. Slopes are x/z and y/z, with y down."""

    size: tuple[int, int]
    focals: tuple[float, float]
    principal: tuple[float, float]
    radial: tuple[float, ...] = ()
    """Coefficients of r², r⁴ and so on."""
    tangential: tuple[float, float] = (0.0, 0.0)
    divisor: tuple[float, ...] = ()
    """Like `radial`, for the denominator of OpenCV's rational model."""
    prism: tuple[float, float] = (0.0, 0.0)
    fisheye: bool = False

    def check(self, owner: str) -> None:
        side = max(self.size)
        if not (
            0 < min(self.size) <= side <= MAX_SIDE
            and all(side / FARTHEST_ZOOM < focal < side * FARTHEST_ZOOM for focal in self.focals)
            and all(abs(centre) < side * FARTHEST_ZOOM for centre in self.principal)
            and all(abs(term) < WILDEST_TERM for term in self._distortion)
        ):
            raise InkwalkError(
                f"The camera of {owner} is singular: its size and focal length must be "
                "positive and in pixels, and its other numbers finite."
                " Correct it, or export the cameras again."
            )

    @property
    def _distortion(self) -> tuple[float, ...]:
        return (*self.radial, *self.tangential, *self.divisor, *self.prism)

    @property
    def is_pinhole(self) -> bool:
        unevenness = abs(self.focals[0] - self.focals[1]) / sum(self.focals)
        square = unevenness * max(self.size) / 2 < UNNOTICED_SHIFT
        return square and not self.fisheye and not any(self._distortion)

    def camera(self, world_from_camera: Transform) -> Camera:
        """With this size and principal point, and no distortion."""
        return Camera(self.size, sum(self.focals) / 2, self.principal, world_from_camera)

    def stretched(self, size: tuple[int, int]) -> "Lens":
        """For the whole picture, resized."""
        return self._zoomed(size, size[0] / self.size[0], size[1] / self.size[1])

    def reduced(self, factor: float) -> "Lens":
        """By one factor both ways, less the fraction of a pixel left at the right and bottom."""
        width, height = (max(1, int(side * factor + 1e-6)) for side in self.size)
        return self._zoomed((width, height), factor, factor)

    def _zoomed(self, size: tuple[int, int], across: float, down: float) -> "Lens":
        return replace(
            self,
            size=size,
            focals=(self.focals[0] * across, self.focals[1] * down),
            principal=(self.principal[0] * across, self.principal[1] * down),
        )

    def pixels(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Where rays with these slopes land."""
        if self.fisheye:
            slope = np.maximum(np.hypot(x, y), 1e-9)
            shrink = np.arctan(slope) / slope
            x, y = x * shrink, y * shrink
        r2 = x * x + y * y
        p1, p2 = self.tangential
        gain = _series(self.radial, r2) / _series(self.divisor, r2) + 2 * (p1 * y + p2 * x)
        return (
            (x * gain + (p2 + self.prism[0]) * r2) * self.focals[0] + self.principal[0],
            (y * gain + (p1 + self.prism[1]) * r2) * self.focals[1] + self.principal[1],
        )


def _series(coefficients: tuple[float, ...], r2: Array) -> Array | float:
    total: Array | float = 0.0
    for coefficient in reversed(coefficients):
        total = (total + coefficient) * r2
    return 1 + total


@lru_cache(maxsize=4096)
def pinhole_within(lens: Lens) -> Lens:
    """The widest pinhole with square pixels that all lie in the picture, as sharp at its centre."""
    if lens.is_pinhole:
        return lens
    left, top, right, bottom = _widest_field(lens).tolist()
    focal = max(lens.focals)
    width, height = (int(span * focal) + 1 for span in (right - left, bottom - top))
    principal = (width / 2 - focal * (left + right) / 2, height / 2 - focal * (top + bottom) / 2)
    return Lens((width, height), (focal, focal), principal)


def source_pixels(lens: Lens) -> tuple[Array, Array]:
    """For each pixel of `pinhole_within(lens)`, its column and row in the picture."""
    pinhole = pinhole_within(lens)
    x, y = (
        (np.arange(side, dtype=np.float32) + 0.5 - centre) / pinhole.focals[0]
        for side, centre in zip(pinhole.size, pinhole.principal, strict=True)
    )
    columns, rows = lens.pixels(*np.meshgrid(x, y))
    return columns - 0.5, rows - 0.5


def _widest_field(lens: Lens) -> Float[Array, "4"]:
    """Left, top, right and bottom slopes: all pushed out together, then each alone."""
    half = np.divide(lens.size, lens.focals) / 2
    field = np.tile(half - np.divide(lens.principal, lens.focals), 2)
    outwards = np.concatenate([-half, half]) / 8
    for steps in (outwards[None], np.diag(outwards)):
        field = _pushed(lens, field, steps)
    if (field[2:] - field[:2] < half / 2).any():
        raise InkwalkError(
            f"The lens distortion {lens.radial} leaves almost nothing of the picture. "
            "Check the camera model and its coefficients."
        )
    return field


def _pushed(lens: Lens, field: Float[Array, "4"], steps: Float[Array, "steps 4"]) -> Array:
    while np.abs(steps).max() * max(lens.focals) > UNNOTICED_SHIFT / 4:
        before = field
        for step in steps:
            if _sees(lens, field + step):
                field = field + step
        if field is before:
            steps = steps / 2
    return field


def _sees(lens: Lens, field: Float[Array, "4"]) -> bool:
    """Whether the field's rim is in the picture, and short of where the polynomial folds back."""
    if np.abs(field).max() > max(MAX_SLOPE, 0 if lens.fisheye else _pinhole_slope(lens)):
        return False
    along, ends = np.linspace(0, 1, RIM_SAMPLES), np.repeat([0.0, 1.0], RIM_SAMPLES)
    shares = np.array([np.concatenate([along, along, ends]), np.concatenate([ends, along, along])])
    rim = field[:2, None] + shares * (field[2:] - field[:2])[:, None]
    pixels, beyond = np.array(lens.pixels(*rim)), np.array(lens.pixels(*rim * 1.001))
    inside = (pixels >= 0.5) & (pixels <= np.array(lens.size)[:, None] - 0.5)
    return bool(inside.all() and (((beyond - pixels) * rim).sum(axis=0) >= 0).all())


def _pinhole_slope(lens: Lens) -> float:
    reach = np.maximum(lens.principal, np.subtract(lens.size, lens.principal))
    return float((reach / lens.focals).max())
