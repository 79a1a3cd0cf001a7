"""Draws Gaussians on the CPU."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array, Rgb, Rgba
from inkwalk.splats import kernels
from inkwalk.splats.camera import Camera
from inkwalk.splats.gaussians import Gaussians
from inkwalk.splats.harmonics import harmonic_basis

ROW_STRIDE = 16
"""Tile rows are dealt out this far apart, so that threads share the busy part of a picture."""


@dataclass(frozen=True)
class Frame:
    colour: Float[Array, "height width 3"]
    """sRGB from 0 to 1, premultiplied by alpha."""
    alpha: Float[Array, "height width"]
    depth: Float[Array, "height width"]
    """The mean depth of what is seen, along the camera's axis; 0 where nothing is."""

    def over(self, background: ArrayLike) -> Rgb:
        """Laid over a colour or a picture, whose values run to 255."""
        behind = np.asarray(background, np.float32) / 255
        return _to_bytes(self.colour + (1 - self.alpha[..., None]) * behind)

    def rgba(self) -> Rgba:
        straight = self.colour / np.maximum(self.alpha, 1e-6)[..., None]
        return _to_bytes(np.dstack([straight, self.alpha]))


def render(splats: Gaussians, camera: Camera) -> Frame:
    """Blends splats front to back by the depth of their centres, as the player does."""
    width, height = camera.size
    columns, rows = -(-width // kernels.TILE), -(-height // kernels.TILE)
    projected, tile_boxes, nearest_first = project_in_order(splats, camera)
    starts, members = kernels.bin_into_tiles(tile_boxes.take(nearest_first, axis=0), columns, rows)

    dealt_rows = np.argsort(np.arange(rows) % ROW_STRIDE, kind="stable")
    tiles = np.arange(rows * columns).reshape(rows, columns)[dealt_rows].ravel()
    picture = np.empty((rows * kernels.TILE, columns * kernels.TILE, 5), np.float32)
    kernels.blend(projected.take(nearest_first, axis=0), starts, members, tiles, picture)
    picture = picture[:height, :width]
    alpha = 1 - picture[..., 4]
    return Frame(picture[..., :3], alpha, picture[..., 3] / np.maximum(alpha, 1e-6))


def project_in_order(splats: Gaussians, camera: Camera) -> tuple[Array, Array, Array]:
    """The rows and tile boxes of `kernels.project`, and the splats in view, nearest first."""
    width, height = camera.size
    view = np.linalg.inv(camera.world_from_camera)[:3] * [[1], [-1], [-1]]
    lens = (
        float(width),
        float(height),
        float(camera.focal),
        float(camera.principal[0]),
        float(camera.principal[1]),
    )
    projected = np.empty((len(splats), kernels.DEPTH + 1), np.float32)
    tile_boxes = np.empty((len(splats), 4), np.int16)
    colours = _colours_seen(splats, camera)
    kernels.project(
        splats.means, splats.axes, colours, splats.opacities, view, lens, projected, tile_boxes
    )

    seen = np.flatnonzero(tile_boxes[:, 2])
    # Positive floats sort as their bits do.
    nearest_first = kernels.radix_sort(projected[seen, kernels.DEPTH].view(np.uint32), seen)
    return projected, tile_boxes, nearest_first


def _colours_seen(splats: Gaussians, camera: Camera) -> Float[Array, "splats 3"]:
    colours = splats.colours
    if count := splats.harmonics.shape[1]:
        basis = harmonic_basis(splats.means - camera.eye.astype(np.float32), count)
        colours = colours + np.einsum("sk,skc->sc", basis, splats.harmonics)
    return colours.clip(0)


def _to_bytes(values: Array) -> Array:
    levels: Array = values.clip(0, 1) * 255 + 0.5
    return levels.astype(np.uint8)
