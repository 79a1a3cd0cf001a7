"""Lays loose splats on a standing rig, and finds the spot of its surface that each belongs to."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse
from scipy.spatial import KDTree

from inkwalk.arrays import Array
from inkwalk.hero.bind.align import align, settle
from inkwalk.hero.bind.clouds import Points, clumps, elbow_room, outer_shell, quick_tree, radius_of
from inkwalk.hero.bind.samples import sample_surface
from inkwalk.hero.bind.standing import Standing
from inkwalk.hero.bind.warp import warped
from inkwalk.rig.clip import Bones, move_points
from inkwalk.rig.skinning import blend_bones
from inkwalk.rig.triangles import area_vectors
from inkwalk.splats import Gaussians, unit

SAMPLES = 120_000
"""About a three-hundredth of the figure apart, so that a sample's weights serve all near it."""
FAINT = 0.25
"""Splats under this share of the usual opacity do not count towards the shape."""
SETTLERS = 2500
WORST_MISFIT = 0.075
"""In radii. A shape bent by 3% of its length comes to 0.05; another creature, to 0.09 or more."""
SNUG = 0.012
"""In radii. Splats that fit this well were made from the rig, which then needs no bending."""
STRAY = 5.0
"""A splat this many usual gaps off the surface is a floater, unless it has company."""
OTHER_POSE = 0.01
# These are shares of the figure's size.
ALOFT, ADRIFT, OVERSIZED = 0.015, 0.06, 0.15


class MismatchError(Exception):
    """The splats do not have the rig's shape."""


@dataclass(frozen=True)
class Surface:
    """The rig's, finely sampled."""

    points: Points
    normals: Points
    colours: Points
    weights: sparse.csr_array
    spacing: float
    pose: Bones | None

    @cached_property
    def tree(self) -> KDTree:
        return quick_tree(self.points)


@dataclass(frozen=True)
class Placed:
    splats: Gaussians
    """In the hero's space and the surface's pose, without floaters."""
    surface: Surface
    spots: Int[Array, " splats"]
    """The nearest sample of the surface."""
    gaps: Float[Array, " splats"]


def place(splats: Gaussians, standing: Standing, upright: bool) -> Placed:
    solid = np.flatnonzero(splats.opacities > FAINT * np.quantile(splats.opacities, 0.9))
    if len(solid) == 0:
        raise MismatchError
    shell = solid[outer_shell(splats.means[solid])]
    points, colours = splats.means[shell].astype(np.float64), splats.colours[shell].clip(0, 1)
    tries = [
        (align(points, surface.points, (colours, surface.colours), upright)[0], surface)
        for surface in _surfaces(standing)
    ]
    guess, surface = min(tries, key=lambda each: each[0].cost)
    if not guess.misfit <= WORST_MISFIT:
        raise MismatchError
    few = np.random.default_rng(0).permutation(points)[:SETTLERS]
    exact = settle(guess.onto_from_points, few, surface.tree, surface.normals)
    # Sliding along the surface is exact for a like shape, but lets an unlike one shrink.
    snug = _usual_gap(move_points(exact[:3], few), surface) < SNUG
    placing = exact if snug else guess.onto_from_points
    if not snug:
        bent = warped(surface.points, surface.weights, move_points(placing[:3], points))
        surface = replace(surface, points=bent)

    splats = splats.transformed(placing)
    gaps, spots = surface.tree.query(splats.means, distance_upper_bound=standing.size / 2)
    kept = _belonging(splats, gaps, surface, standing.size)
    if kept.mean() < 0.5:
        raise MismatchError
    return Placed(splats[kept], surface, spots[kept], gaps[kept])


def _surfaces(standing: Standing) -> list[Surface]:
    """At rest and, if viewers show it otherwise, so too: the splats may have either pose."""
    asset, rig = standing.asset, standing.rig
    shown = move_points(blend_bones(rig.shown, rig.skin), asset.vertices)
    poses: list[tuple[Array, Bones | None]] = [(asset.vertices, None)]
    if np.ptp(shown - asset.vertices, axis=0).max() > OTHER_POSE * standing.size:
        poses.append((shown, rig.shown))
    surfaces = []
    for vertices, pose in poses:
        samples = sample_surface(vertices, asset.faces, SAMPLES)
        surface = Surface(
            samples.of_vertices @ vertices,
            unit(area_vectors(vertices[asset.faces]))[samples.faces],
            asset.colours_at(samples.faces, samples.barycentrics),
            samples.of_vertices @ standing.weights,
            float(np.median(np.linalg.norm(samples.steps[:, 0], axis=1))),
            pose,
        )
        surfaces.append(surface)
    return surfaces


def _usual_gap(points: Points, surface: Surface) -> float:
    gaps = surface.tree.query(points)[0] / radius_of(surface.points)
    return float(np.quantile(gaps, 0.8))


def _belonging(
    splats: Gaussians, gaps: Float[Array, " splats"], surface: Surface, size: float
) -> Bool[Array, " splats"]:
    """All but specks in the air, clumps that touch nothing, and blots as large as a limb."""
    kept = np.isfinite(gaps) & (np.linalg.norm(splats.axes, axis=(1, 2)) < OVERSIZED * size)
    aloft = np.flatnonzero(kept & (gaps > min(ALOFT * size, STRAY * np.median(gaps))))
    spacing = surface.spacing * np.sqrt(SAMPLES / len(splats))
    reach = max(ALOFT * size, 3 * spacing)
    if len(aloft):
        points, everything = splats.means[aloft], quick_tree(splats.means)
        usual = np.median(elbow_room(splats.means[:: len(splats) // 1000 + 1], everything))
        embedded = elbow_room(points, everything) < 2 * usual
        kept[aloft] = embedded | (elbow_room(points, KDTree(points)) < reach)
        aloft = aloft[kept[aloft]]
    if len(aloft):
        labels = clumps(splats.means[aloft], reach)
        kept[aloft] = np.isin(labels, labels[gaps[aloft] < ADRIFT * size])
    return np.asarray(kept)
