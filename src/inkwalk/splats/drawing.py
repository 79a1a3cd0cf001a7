"""One pass of the CPU rasteriser, kept so that gradients can flow back through it."""

from dataclasses import dataclass

import numba
import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.splats.blending import PLANES, blend, sum_over_tiles
from inkwalk.splats.camera import Camera
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.projection import ELLIPSE, GRADIENT, TILE, lens_of, project, project_backward
from inkwalk.splats.tiling import bin_into_tiles, nearest_first

Planes = Float[Array, "5 rows columns"]
"""Premultiplied red, green, blue and depth, then transmittance; padded to whole tiles."""


@dataclass(frozen=True)
class Gradients:
    shown: Int[Array, " shown"]
    """The splats that gave anything to the picture. All others have no gradient."""
    rows: Float[Array, "shown 17"]
    """In the columns that `projection` names. Harmonics' gradients follow from the colour's."""


class Drawing:
    """Blends splats front to back by the depth of their centres, as the player does."""

    def __init__(self, splats: Gaussians, camera: Camera) -> None:
        self._splats, self._lens = splats, lens_of(camera)
        self._ellipses, tile_boxes, order = project_in_order(splats, self._lens)
        self.planes: Planes = np.empty(planes_shape(camera), np.float32)
        _, height, width = self.planes.shape
        starts, self._members = bin_into_tiles(order, tile_boxes, width // TILE, height // TILE)
        self._masks = np.empty(len(self._members), np.int64)
        fullest_first = np.argsort(starts[:-1] - starts[1:])
        threads = numba.get_num_threads()
        self._tiles = (threads, self._ellipses, starts, self._members, self._masks, fullest_first)
        blend(*self._tiles, np.zeros(1, np.int64), self.planes, None, None, None)

    def backward(self, d_planes: Planes, with_depth: bool = True) -> Gradients:
        """From the gradient of `planes`, which must be zero in the padding."""
        splats, tickets = self._splats, np.zeros(1, np.int64)
        by_tile = np.empty((len(self._members), ELLIPSE), np.float32)
        blend(*self._tiles, tickets, self.planes, d_planes, by_tile, with_depth or None)
        shown, sums = sum_over_tiles(self._members, self._masks, by_tile, len(splats))
        rows = np.empty((len(shown), GRADIENT), np.float32)
        shapes = splats.means, splats.axes, splats.harmonics
        project_backward(shown, *shapes, self._lens, self._ellipses, sums, rows)
        return Gradients(shown, rows)


def planes_shape(camera: Camera) -> tuple[int, int, int]:
    width, height = (-(-length // TILE) * TILE for length in camera.size)
    return PLANES, height, width


def project_in_order(splats: Gaussians, lens: Array) -> tuple[Array, Array, Array]:
    """Every splat's ellipse and box of tiles, and the splats in view, nearest first."""
    ellipses = np.empty((len(splats), ELLIPSE), np.float32)
    tile_boxes = np.empty((len(splats), 4), np.uint16)
    parts = splats.means, splats.axes, splats.colours, splats.opacities, splats.harmonics
    project(*parts, lens, ellipses, tile_boxes)
    return ellipses, tile_boxes, nearest_first(ellipses, tile_boxes)
