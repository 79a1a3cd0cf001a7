"""Fuses depth maps into a truncated signed distance field, and takes its surface."""

import math
from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float
from numba import prange
from scipy import ndimage
from skimage.measure import marching_cubes

from inkwalk.arrays import Array, Vector
from inkwalk.fit.proxy.depths import DepthMap, misses, no_surface
from inkwalk.fit.proxy.mesh import Mesh
from inkwalk.fit.proxy.space import CONTRACTED_HORIZON, Space
from inkwalk.splats.cores import parallel_kernel

TRUNCATION = 3.0
"""Voxels, for depths that agree well."""

AGREEMENT = 0.8
"""Voxels by which the better quarter of the views miss a point of a clean fit."""

MAX_DOUBT = 6.0
DOUBT_SAMPLES = 2000

MARGIN = 4
MAX_VOXELS = 3_000_000
TRIAL_VOXELS = 48**3
STRAY_SHARE = 1e-4
"""Of the points, on each side of the grid's box, which they would otherwise blow up."""

HIDDEN_WEIGHT = 0.03
"""A view's vote that what it cannot see is solid. Dozens outweigh one stray depth."""

BLUR = 0.7
"""Voxels. Closes the pinholes and tunnels that a coarse mesh could not keep well."""

SUPPORT = 2
"""Voxels from the nearest seen point, beyond which a surface is only the edge of a shadow."""

BLOCK = 3
"""Voxels each way that share one value, where no seen point is near."""

SMALL_SHARE = 0.01
"""Of the surface. Unseen patches smaller than this are kept, so that crevices leave no holes."""

CRUMB_FACES = 50
"""A piece with fewer is about two voxels wide."""

ROOM_SHARE = 0.1
"""Of the surface. A hollow this large is the room that the cameras stand in."""

ATTENTION_WIDTH = 9
"""Voxels over which pixels are counted: a few of the final triangles."""

ATTENTION_POWER = 0.25
"""At a half, every triangle would get as many pixels, and the mesh be too uneven to bend well."""

NEGLECT_RANGE = (0.6, 3.0)


@dataclass(frozen=True)
class Grid:
    """Of cubes in contracted space."""

    origin: Vector
    voxel: float
    shape: tuple[int, ...]

    @classmethod
    def over(cls, low: Vector, high: Vector, voxel: float) -> "Grid":
        shape = np.ceil((high - low) / voxel).astype(int) + 2 * MARGIN + 1
        return cls(low - MARGIN * voxel, voxel, tuple(shape.tolist()))

    def totals(self, points: Float[Array, "points 3"], weights: Array | None = None) -> Array:
        """In each voxel, the count or the weight of its points."""
        cells = self._cells(points)
        inside = ((cells >= 0) & (cells < self.shape)).all(axis=1)
        flat = np.ravel_multi_index(tuple(cells.T), self.shape, mode="clip")
        counted = inside if weights is None else inside * weights
        return np.bincount(flat, counted, math.prod(self.shape)).reshape(self.shape).astype("f4")

    def at(self, values: Array, points: Float[Array, "points 3"]) -> Array:
        cells = self._cells(points).clip(0, np.subtract(self.shape, 1))
        return np.asarray(values[tuple(cells.T)])

    def _cells(self, points: Float[Array, "points 3"]) -> Array:
        return np.asarray(np.rint((points - self.origin) / self.voxel), np.intp)


def fuse(
    maps: list[DepthMap], points: Float[Array, "points 3"], faces: int
) -> tuple[Mesh, Float[Array, " vertices"]]:
    """A smooth surface of roughly `faces` triangles, and how coarse it may be at each vertex."""
    space = Space.around(points, np.array([view.camera.eye for view in maps]))
    contracted = space.contract(points)
    grid = _grid_for(contracted, faces)
    sightings = grid.totals(contracted)
    doubt = _doubt(maps, points, space, grid)
    near = ndimage.maximum_filter(sightings > 0, 2 * SUPPORT + 1)
    field = _signed_distances(maps, space, grid, near, doubt)
    unwatched = np.isnan(field)
    near &= ~ndimage.maximum_filter(unwatched, 3)
    field = ndimage.gaussian_filter(np.where(unwatched, -1, field), BLUR * doubt**0.5, truncate=2.5)
    if not field.min() < 0 < field.max():
        raise no_surface()
    corners, triangles, _, _ = marching_cubes(field, 0)
    mesh = Mesh(grid.origin + corners.astype(np.float64) * grid.voxel, triangles.astype(np.int64))
    mesh = _without_crumbs(_without_shadows(mesh, grid.at(near, mesh.vertices))).smoothed()
    if not len(mesh.faces):
        raise no_surface()
    in_world = Mesh(space.expand(mesh.vertices), mesh.faces)
    radii = space.radii(in_world.vertices)
    areas = grid.totals(mesh.vertices, in_world.faces_at @ in_world.areas / radii**2)
    seen, area = (
        grid.at(ndimage.uniform_filter(totals, ATTENTION_WIDTH), mesh.vertices)
        for totals in (sightings, areas)
    )
    return in_world, radii * _neglect(seen.clip(0), area)


def _neglect(seen: Array, area: Array) -> Array:
    """Above one where pictures spend few pixels on the surface, and below where they spend many."""
    density = seen / area.clip(1e-6 * area.max())
    usual = np.average(density**ATTENTION_POWER, weights=seen + 1e-9)
    return np.asarray((usual / (density**ATTENTION_POWER + 1e-9 * usual)).clip(*NEGLECT_RANGE))


def _grid_for(points: Float[Array, "points 3"], faces: int) -> Grid:
    low, high = np.quantile(points, [STRAY_SHARE, 1 - STRAY_SHARE], axis=0)
    volume = float(np.prod((high - low).clip(0.1 * (high - low).max())))
    trial = Grid.over(low, high, math.cbrt(volume / TRIAL_VOXELS))
    # Noisy points fill about as many voxels as the surface through them has triangles.
    voxel = trial.voxel * math.sqrt(np.count_nonzero(trial.totals(points)) / faces)
    return Grid.over(low, high, max(voxel, math.cbrt(volume / MAX_VOXELS)))


def _doubt(maps: list[DepthMap], points: Array, space: Space, grid: Grid) -> float:
    """How many times worse than a clean fit's the depths agree. A hazy fit is averaged more.

    Most views have something else in front of a point, so only the better quarter are asked.
    """
    sample = points[:: len(points) // DOUBT_SAMPLES + 1]
    voxels = misses(maps, sample) / (grid.voxel * space.depth_per_unit(sample))
    usual = np.quantile(voxels[np.isfinite(voxels)], 0.25)
    return float(np.clip(usual / AGREEMENT, 1, MAX_DOUBT))


def _signed_distances(
    maps: list[DepthMap], space: Space, grid: Grid, near: Bool[Array, "x y z"], doubt: float
) -> Float[Array, "x y z"]:
    """From -1 in what is solid or hidden to 1 in the open. NaN outside every picture."""
    pixels_from_world = np.array([view.camera.pixels_from_world for view in maps])
    sizes = np.array([view.camera.size for view in maps])
    depths = np.empty((len(maps), *sizes.max(axis=0)[::-1]), np.float32)
    for layer, view, (width, height) in zip(depths, maps, sizes, strict=True):
        layer[:height, :width] = view.depths

    def voted(cells: Array) -> Array:
        contracted = grid.origin + cells * grid.voxel
        points, values = space.expand(contracted), np.empty(len(cells), np.float32)
        band = TRUNCATION * doubt * grid.voxel
        reach = band * space.depth_per_unit(points)
        _vote(points, reach, pixels_from_world, sizes, depths, values)
        to_horizon = (CONTRACTED_HORIZON - np.linalg.norm(contracted, axis=1)) / band
        return np.asarray(np.minimum(values, to_horizon.clip(-1)), np.float32)

    blocks = np.indices([-(-side // BLOCK) for side in grid.shape])
    rough = voted(blocks.reshape(3, -1).T * BLOCK + BLOCK // 2).reshape(blocks.shape[1:])
    field: Array = rough[np.ix_(*(np.arange(side) // BLOCK for side in grid.shape))]
    field[near] = voted(np.argwhere(near))
    return field


@parallel_kernel(fastmath={"contract", "arcp"})
def _vote(
    points: Array,
    reach: Array,
    pixels_from_world: Array,
    sizes: Array,
    depths: Array,
    field: Array,
) -> None:
    for i in prange(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        total, weight = -HIDDEN_WEIGHT, HIDDEN_WEIGHT
        for view in range(len(depths)):
            m = pixels_from_world
            depth = m[view, 2, 0] * x + m[view, 2, 1] * y + m[view, 2, 2] * z + m[view, 2, 3]
            u = m[view, 0, 0] * x + m[view, 0, 1] * y + m[view, 0, 2] * z + m[view, 0, 3]
            v = m[view, 1, 0] * x + m[view, 1, 1] * y + m[view, 1, 2] * z + m[view, 1, 3]
            if not (0 < u < (sizes[view, 0] - 1e-3) * depth):
                continue
            if not (0 < v < (sizes[view, 1] - 1e-3) * depth):
                continue
            gap = (depths[view, int(v / depth), int(u / depth)] - depth) / reach[i]
            say = max(HIDDEN_WEIGHT, min(1.0, 1.5 + gap))
            total += say * max(-1.0, min(1.0, gap))
            weight += say
        field[i] = total / weight if weight > HIDDEN_WEIGHT else np.nan


def _without_shadows(mesh: Mesh, supported: Bool[Array, " vertices"]) -> Mesh:
    unseen = ~supported[mesh.faces].all(axis=1)
    patches = Mesh(mesh.vertices, mesh.faces[unseen]).pieces()
    dropped = unseen.copy()
    dropped[unseen] = np.bincount(patches)[patches] > SMALL_SHARE * (~unseen).sum()
    return mesh.only(~dropped)


def _without_crumbs(mesh: Mesh) -> Mesh:
    """Nor bubbles: closed pieces that face inwards, where stray depths carved into a solid."""
    pieces, corners = mesh.pieces(), mesh.faces[:, 0]
    sizes, rims = np.bincount(pieces), np.bincount(pieces, mesh.on_rim[corners])
    volumes = np.bincount(pieces, (mesh.vertices[corners] * mesh.area_vectors).sum(axis=1))
    bubbles = (rims == 0) & (volumes < 0) & (sizes < ROOM_SHARE * len(pieces))
    return mesh.only(((sizes >= min(CRUMB_FACES, sizes.max(initial=0))) & ~bubbles)[pieces])
