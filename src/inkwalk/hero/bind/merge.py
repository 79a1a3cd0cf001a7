"""Fewer splats that look the same: neighbours are merged, least where there is most to see."""

import numpy as np
from jaxtyping import Float, Int
from scipy import sparse
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.bind.cells import divide
from inkwalk.splats import Camera, Gaussians
from inkwalk.splats.drawing import Drawing
from inkwalk.splats.gaussians import even_directions
from inkwalk.splats.projection import D_COLOUR

WIDENING = 5.1
"""A square of side s has a variance of s²/12, and splats s apart close at (0.65 s)²."""
PLAIN = 0.035
"""The change of colour across a splat that matters as much as its mere size."""
BEND, PARTING = 0.12, 0.05
"""What a change of normal, and a splat's width between two joints, count for as colour."""
CRISPNESS = 0.5
"""The weight of the slope of colour around a splat, against the colours within it."""
STUBBINESS = 0.06
"""The cost of a step along an edge, for that across it. With none, creases grow needles."""
NEIGHBOURS = 9
VIEWS, VIEW_SIDE = 8, 256
UNSEEN = 0.02
"""The weight of a splat that no view shows, as a pose may yet uncover it."""
MOST_OPACITY = 0.995


def merge(
    splats: Gaussians,
    count: int,
    normals: Float[Array, "splats 3"],
    pivots: Float[Array, "splats 3"],
    attention: Float[Array, " splats"],
    seen: Float[Array, " splats"],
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
    even = divide(splats.means, masses * seen, np.eye(3), looks[:, :0], count // 2 + 1)
    metrics, spacing = _metrics(_averaging(even, masses * seen), splats.means, looks)
    traits = np.column_stack([looks, PARTING / spacing * pivots])
    cells = divide(splats.means, masses * seen * attention, metrics[even], traits, count)

    by_mass, by_sight = _averaging(cells, masses), _averaging(cells, masses * seen)
    means = by_sight @ splats.means
    offsets = splats.means - means[cells]
    spread = (by_mass @ (offsets[:, :, None] * offsets[:, None]).reshape(-1, 9)).reshape(-1, 3, 3)
    variances, ways = np.linalg.eigh(spread)
    # Widened along the surface only, so that the figure does not swell.
    spread = ways * (variances.clip(0) * [1, WIDENING, WIDENING])[:, None] @ ways.mT
    merged = spread + (by_mass @ covariances.reshape(-1, 9)).reshape(-1, 3, 3)
    variances, ways = np.linalg.eigh(merged)
    depths = np.bincount(cells, -np.log1p(-splats.opacities.clip(0, MOST_OPACITY)) * areas)
    harmonics = by_sight @ splats.harmonics.reshape(len(splats), -1)
    return Gaussians(
        means,
        ways * np.sqrt(variances.clip(0))[:, None],
        by_sight @ splats.colours,
        -np.expm1(-depths / _areas(merged)),
        harmonics.reshape(len(means), -1, 3),
    ), by_mass


def exposure(splats: Gaussians) -> Float[Array, " splats"]:
    """How much of each splat shows from outside, from about 1 down to `UNSEEN`."""
    low, high = splats.means.min(axis=0), splats.means.max(axis=0)
    centre = (low + high) / 2
    radius = np.linalg.norm(splats.means - centre, axis=1).max()
    plain = Gaussians(splats.means, splats.axes, np.ones_like(splats.colours), splats.opacities)
    given = np.zeros(len(splats), np.float32)
    for direction in even_directions(VIEWS):
        camera = Camera.looking_at(centre + 4 * radius * direction, centre, (VIEW_SIDE,) * 2, 29)
        drawing = Drawing(plain, camera)
        redder = np.zeros_like(drawing.planes)
        redder[0] = 1
        gradients = drawing.backward(redder, with_depth=False)
        given[gradients.shown] += gradients.rows[:, D_COLOUR]
    # The rasteriser blurs every splat by about half a pixel.
    blur = (radius / VIEW_SIDE) ** 2 * np.eye(3, dtype=np.float32)
    shares = given / (_areas(splats.axes @ splats.axes.mT + blur) * splats.opacities + 1e-20)
    return np.asarray((shares / (np.quantile(shares, 0.7) + 1e-20)).clip(UNSEEN, 1))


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
