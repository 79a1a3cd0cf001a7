"""Blows a flat region up into a closed mesh."""

import numpy as np
from jaxtyping import Float
from skimage.morphology import skeletonize

from inkwalk.arrays import Array, Mask
from inkwalk.hero.surfaces.maps import distance_inside, sample
from inkwalk.hero.surfaces.mesh import Topology, contour
from inkwalk.hero.surfaces.surface import THINNEST
from inkwalk.ink.rasters import blur
from inkwalk.ink.swell import squared_heights

VERTICES_PER_CELL = 1.5
"""What marching cubes makes of a surface with the area of a voxel's side."""
SKIN_PER_PIXEL = 3.6
"""A round solid's area over its silhouette's: π for a tube, and 4 for a ball."""
FINEST_VOXEL = 1.6
VOXELS_PER_RADIUS = 2.0
"""Fewer would make a limb look square."""


def voxels_for(regions: list[Mask], vertices: int) -> list[float]:
    """One voxel for what is bulky and finer ones for what is thin, within so many vertices."""
    areas = VERTICES_PER_CELL * SKIN_PER_PIXEL * np.array([region.sum() for region in regions])
    radii = [np.percentile(distance_inside(region)[region], 90) * 1.2 for region in regions]
    voxels = np.minimum(np.sqrt(areas.sum() / vertices), np.divide(radii, VOXELS_PER_RADIUS))
    voxels = np.maximum(voxels, FINEST_VOXEL)
    return list(voxels * max(np.sqrt((areas / voxels**2).sum() / vertices), 1))


def inflate(
    region: Mask, voxel: float, plumpness: float | None = None
) -> tuple[Float[Array, "vertices 3"], Topology]:
    """In pixels, with X right, Y up from the first row, and Z towards the viewer.

    Strips become round tubes. With a `plumpness`, the greatest height is that share of the
    largest disc's radius, so that at 1 a disc becomes a sphere.
    """
    margin = int(2 * voxel) + 3
    region = np.pad(region, margin)
    depth = blur(distance_inside(region) - distance_inside(~region), max(voxel / 3, 0.8))
    depth = np.maximum(depth, THINNEST * voxel - distance_inside(~skeletonize(region)))
    rows, columns = np.nonzero(depth > 0)
    xs = np.arange(columns.min() - voxel, columns.max() + 2 * voxel, voxel)
    ys = np.arange(rows.max() + voxel, rows.min() - 2 * voxel, -voxel)
    cells = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1)
    squares = squared_heights(sample(depth, cells.reshape(-1, 2)).reshape(cells.shape[:2]) / voxel)
    if plumpness:
        squares *= (plumpness * depth.max() / voxel) ** 2 / squares.max()
    reach = np.ceil(np.sqrt(squares.max())) + 1
    levels = np.arange(-reach, reach + 1) ** 2 - squares[..., None]
    origin = np.array([xs[0] - margin, margin - ys[0], -reach * voxel])
    vertices, topology = contour(levels, origin, voxel)
    return topology.relax(vertices), topology
