"""Fewer splats that look the same: neighbours are merged, least where there is most to see."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.bind.cells import divide
from inkwalk.splats import Camera, Gaussians, render, unit

TILING = 5.1
"""A square of side s has a variance of s²/12, and splats s apart close at (0.65 s)²."""
WIDENINGS = (TILING, 3.4, 2.0, 1.0)
"""A thin skin of splats needs the most to stay closed. A trained, layered one needs none."""
TOLERANCE = 1.6
"""The wider is chosen at up to this many times the error: gaps open in poses and from close by."""
PLAIN = 0.035
"""The change of colour across a splat that matters as much as its mere size."""
BEND, PARTING = 0.12, 0.05
"""What a change of normal, and a splat's width between two joints, count for as colour."""
CRISPNESS = 0.5
"""The weight of the slope of colour around a splat, against the colours within it."""
STUBBINESS = 0.06
"""The cost of a step along an edge, for that across it. With none, creases grow needles."""
NEIGHBOURS = 9
VIEWS, VIEW_SIDE = np.array([[2, 0.6, 1], [-1, 0.3, -1]]), 640
MOST_OPACITY = 0.995


def merge(
    splats: Gaussians,
    count: int,
    normals: Float[Array, "splats 3"],
    pivots: Float[Array, "splats 3"],
    attention: Float[Array, " splats"],
    widenings: Sequence[float] = WIDENINGS,
) -> tuple[Gaussians, sparse.csr_array]:
    """At most `count` splats, and the matrix that takes any values of the old ones to the new.

    `pivots` are the mean places of each splat's joints. They keep apart limbs that touch.
    """
    if len(splats) <= count:
        return splats, sparse.eye_array(len(splats), format="csr")
    covariances = splats.axes @ splats.axes.mT
    areas = _areas(covariances)
    masses = areas * splats.opacities + 1e-20
    looks = np.column_stack([splats.colours.clip(0, 1), BEND * normals])
    # A first, even division finds the scale of the splats, and where the edges run at that scale.
    even = divide(splats.means, masses, np.eye(3), looks[:, :0], count // 2 + 1)
    metrics, spacing = _metrics(_averaging(even, masses), splats.means, looks)
    traits = np.column_stack([looks, PARTING / spacing * pivots])
    cells = divide(splats.means, masses * attention, metrics[even], traits, count)
    averaging = _averaging(cells, masses)

    def mean(values: Array) -> Array:
        flat = averaging @ values.reshape(len(values), -1)
        return np.asarray(flat.reshape(len(flat), *values.shape[1:]))

    means, colours, harmonics = mean(splats.means), mean(splats.colours), mean(splats.harmonics)
    offsets, own = splats.means - means[cells], mean(covariances)
    spreads, ways = np.linalg.eigh(mean(offsets[:, :, None] * offsets[:, None]))
    depths = np.bincount(cells, -np.log1p(-splats.opacities.clip(0, MOST_OPACITY)) * areas)

    def widened(factor: float) -> Gaussians:
        """Along the surface only, so that the figure does not swell."""
        merged = own + ways * (spreads.clip(0) * [1, factor, factor])[:, None] @ ways.mT
        variances, frames = np.linalg.eigh(merged)
        axes = frames * np.sqrt(variances.clip(0))[:, None]
        return Gaussians(means, axes, colours, -np.expm1(-depths / _areas(merged)), harmonics)

    return _truest([widened(factor) for factor in widenings], splats), averaging


def _truest(choices: list[Gaussians], original: Gaussians) -> Gaussians:
    """The first that looks nearly as much like the original as any does."""
    if len(choices) == 1:
        return choices[0]
    centre = (original.means.min(axis=0) + original.means.max(axis=0)) / 2
    radius = np.linalg.norm(original.means - centre, axis=1).max()
    errors = np.zeros(len(choices))
    for way in VIEWS:
        camera = Camera.looking_at(centre + 4 * radius * unit(way), centre, (VIEW_SIDE,) * 2, 25)
        truth = render(original, camera)
        for index, frame in enumerate(render(choice, camera) for choice in choices):
            errors[index] += np.square(frame.colour - truth.colour).mean()
            errors[index] += np.square(frame.alpha - truth.alpha).mean()
    return choices[int(np.argmax(errors <= TOLERANCE * errors.min()))]


def _areas(covariances: Float[Array, "splats 3 3"]) -> Float[Array, " splats"]:
    """For a flat splat, the product of its two standard deviations."""
    (xx, xy, xz), (_, yy, yz), (_, _, zz) = covariances.transpose(1, 2, 0).astype(np.float64)
    squared = xx * yy + yy * zz + zz * xx - xy * xy - yz * yz - xz * xz
    return np.asarray(np.sqrt(squared.clip(1e-30)), np.float32)


def _averaging(cells: Int[Array, " splats"], masses: Array) -> sparse.csr_array:
    shares = (masses / np.bincount(cells, masses)[cells]).astype(np.float32)
    return sparse.csr_array((shares, (cells, np.arange(len(cells)))))


def _metrics(
    averaging: sparse.csr_array, points: Array, looks: Array
) -> tuple[Float[Array, "cells 3 3"], float]:
    """For each cell, what a step each way costs in squared colour; and the cells' spacing."""
    places, shades = averaging @ points, averaging @ looks
    mottling = (averaging @ looks**2 - shades**2).sum(axis=1).clip(0)
    gaps, near = KDTree(places).query(places, list(range(1, min(NEIGHBOURS, len(places)) + 1)))
    spacing = float(np.median(gaps[:, :5])) or 1.0
    steps, changes = places[near] - places[:, None], shades[near] - shades[:, None]
    slopes = 2 * steps.mT @ changes / (np.square(gaps).sum(axis=1) + spacing**2)[:, None, None]
    edges = slopes @ slopes.mT
    # A line that is thinner than a cell has no slope there, though it has on both sides.
    edges = (edges + edges[near].mean(axis=1)) / 2
    round_about = (PLAIN**2 + CRISPNESS * mottling) / spacing**2
    round_about += STUBBINESS * np.trace(edges, axis1=1, axis2=2)
    return (4 * CRISPNESS * edges + round_about[:, None, None] * np.eye(3)), spacing
