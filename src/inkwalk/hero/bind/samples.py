"""Points on a regular lattice over any triangles, however large or thin those are."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse

from inkwalk.arrays import Array
from inkwalk.rig.triangles import area_vectors


@dataclass(frozen=True)
class Samples:
    faces: Int[Array, " samples"]
    barycentrics: Float[Array, "samples 3"]
    steps: Float[Array, "samples 2 3"]
    """From each to its neighbours in the lattice."""
    of_vertices: sparse.csr_array
    """Takes any values at the vertices to those at the samples."""


def sample_surface(
    vertices: Float[Array, "vertices 3"], faces: Int[Array, "faces 3"], count: int
) -> Samples:
    """About `count`. Each triangle is seen along its nearest axis through one shared grid."""
    areas = np.abs(area_vectors(vertices[faces]))
    spacing = np.sqrt(areas.max(axis=1).sum() / count)
    used = np.flatnonzero(areas.max(axis=1) > 1e-9 * spacing**2)
    corners = vertices[faces[used]]
    across = (areas[used].argmax(axis=1)[:, None] + [1, 2]) % 3
    # An odd offset keeps the grid off the edges of a mesh that was modelled on round numbers.
    flat = np.take_along_axis(corners, across[:, None], axis=2) / spacing + 0.3183
    shares_from_grid = np.linalg.inv(np.dstack([flat, np.ones((len(flat), 3))]))

    of_row, y = _whole_numbers(flat[..., 1].min(axis=1), flat[..., 1].max(axis=1))
    slopes = shares_from_grid[of_row, 0]
    starts = y[:, None] * shares_from_grid[of_row, 1] + shares_from_grid[of_row, 2]
    zeros = -starts / np.where(slopes == 0, 1, slopes)
    row, x = _whole_numbers(
        np.where(slopes > 0, zeros, -np.inf).max(axis=1),
        np.where(slopes < 0, zeros, np.inf).min(axis=1),
    )
    barycentrics = (starts[row] + x[:, None] * slopes[row]).astype(np.float32).clip(0, 1)
    of_sample = of_row[row]
    steps = (shares_from_grid[:, :2] @ corners).astype(np.float32)[of_sample]
    entries = barycentrics.ravel(), faces[used[of_sample]].ravel(), 3 * np.arange(len(row) + 1)
    of_vertices = sparse.csr_array(entries, (len(row), len(vertices)))
    return Samples(used[of_sample], barycentrics, steps, of_vertices)


def _whole_numbers(lows: Array, highs: Array) -> tuple[Int[Array, " all"], Float[Array, " all"]]:
    """Those in each range, each with the index of its range."""
    firsts = np.ceil(lows)
    counts = (np.ceil(highs) - firsts).clip(0).astype(np.intp)
    ranges = np.repeat(np.arange(len(counts)), counts)
    return ranges, firsts[ranges] + np.arange(len(ranges)) - (np.cumsum(counts) - counts)[ranges]
