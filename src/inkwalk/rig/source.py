"""Where a hero's picture lay, and the camera and light that it was taken with."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import numpy as np
from jaxtyping import Float
from pydantic import Field, FiniteFloat, PositiveFloat
from scipy import ndimage

from inkwalk.arrays import Array
from inkwalk.schema import Box, Model
from inkwalk.splats import Camera

AS_DRAWN = "as_drawn"
"""The one-frame clip with the picture's pose."""
LIGHT_TERMS = 9
EVEN_LIGHT = np.outer(np.eye(LIGHT_TERMS)[0], np.ones(3))
LEAST_LIGHT = 0.2
DRAWN_SIDES = (400, 680)
"""The range of the longer side at which splats are compared with a cut-out, in pixels."""

_Side = Annotated[int, Field(ge=1, le=1 << 17)]
_Row = tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]


@dataclass(frozen=True)
class Source:
    camera: Camera
    """In the cut-out's pixels. It sees the clip `as_drawn`."""
    picture_size: tuple[int, int]
    box_xywh: Box
    """Where the cut-out lay in the picture."""
    light: Float[Array, "9 3"]
    """By `light_terms`, how much the picture brightens each channel of the hero's colours."""
    shade: Float[Array, "rows columns"] = field(default_factory=lambda: np.ones((1, 1)))
    """A coarse grid over the cut-out: how much of that light its shadows leave."""

    def placed(self, picture_size: tuple[int, int], box_xywh: Box) -> Self:
        return replace(self, picture_size=picture_size, box_xywh=box_xywh)

    def unlit(self) -> Self:
        return replace(self, light=EVEN_LIGHT, shade=np.ones((1, 1)))

    @property
    def drawing_camera(self) -> Camera:
        """A small drawing is enlarged, so that its splats still look right from close by."""
        side = max(self.camera.size)
        scaled = self.camera.scaled(float(np.clip(2 * side, *DRAWN_SIDES)) / side)
        return replace(scaled, size=(max(scaled.size[0], 1), max(scaled.size[1], 1)))

    def gains(
        self, points: Float[Array, "points 3"], normals: Float[Array, "points 3"]
    ) -> Float[Array, "points 3"]:
        """What the picture's light multiplies colours by, at these places of the drawn pose."""
        cells = (self.camera.project(points)[0] / self.camera.size)[:, ::-1] * self.shade.shape
        shade = ndimage.map_coordinates(self.shade, cells.T - 0.5, order=1, mode="nearest")
        light = np.maximum(light_terms(normals) @ self.light, LEAST_LIGHT)
        return np.asarray(light * shade[:, None], np.float32)


def light_terms(normals: Float[Array, "points 3"]) -> Float[Array, "points 9"]:
    """Polynomials to the second degree, which describe any distant light on a matt surface."""
    x, y, z = normals.T
    squares = (x * x - z * z, y * y - 1 / 3)
    return np.column_stack([np.ones(len(x)), x, y, z, x * y, y * z, z * x, *squares])


class SourceExtras(Model):
    """A `Source` in the hero file."""

    picture_size: tuple[_Side, _Side]
    box_xywh: tuple[int, int, _Side, _Side]
    size: tuple[_Side, _Side]
    focal: PositiveFloat
    principal: tuple[FiniteFloat, FiniteFloat]
    world_from_camera: tuple[_Row, _Row, _Row, _Row]
    light: Annotated[
        list[tuple[FiniteFloat, FiniteFloat, FiniteFloat]],
        Field(min_length=LIGHT_TERMS, max_length=LIGHT_TERMS),
    ]
    shade: list[list[PositiveFloat]] = [[1.0]]

    @classmethod
    def of(cls, source: Source) -> Self:
        values = {**vars(source), **vars(source.camera)}
        return cls(**{name: np.asarray(values[name]).tolist() for name in cls.model_fields})

    def source(self) -> Source:
        camera = Camera(self.size, self.focal, self.principal, np.array(self.world_from_camera))
        light, shade = np.array(self.light), np.array(self.shade)
        return Source(camera, self.picture_size, self.box_xywh, light, shade)
