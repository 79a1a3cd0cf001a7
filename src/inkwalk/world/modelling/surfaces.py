"""Flat faces, round tubes and pen lines as splats.

Renderers sort splats by their centres. So a broad splat lies behind its surface by about its own
size, where it cannot cover the lines and marks that are drawn on that surface.
"""

import math

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Positions, mix
from inkwalk.splats import Gaussians, patches, unit
from inkwalk.world.painting.grain import ACROSS, ALONG, SOFT, TONE, Marks, runs
from inkwalk.world.survey.style import Tints

Quads = Float[Array, "faces 4 3"]
"""Corners anticlockwise from the bottom left. A triangle repeats its last."""

GROWTH = 0.55
"""From an edge inwards, each cell is e to this power wider than the last: faster makes a halo."""
SIGMA = 0.72
"""Of a cell, for a surface that nothing shows through."""
EDGE_SIGMA = 0.52
LIGHT = unit(np.array([-0.5, 0.75, 0.42]))
WAVES = np.random.default_rng(1).normal(size=(3, 9)).astype(np.float32)


def on_quads(quads: Quads, shares: Array) -> tuple[Positions, Positions, Positions]:
    """The point at these shares across and up each quad, and the quad's extent each way there."""
    across, up = shares[:, :1], shares[:, 1:]
    bottom, top = mix(quads[:, 0], quads[:, 1], across), mix(quads[:, 3], quads[:, 2], across)
    sideways = mix(quads[:, 1] - quads[:, 0], quads[:, 2] - quads[:, 3], up)
    return mix(bottom, top, up), sideways, top - bottom


def quad_sizes(quads: Quads) -> Array:
    sides = np.linalg.norm(np.roll(quads, -1, axis=1) - quads, axis=2)
    return np.asarray(np.maximum(sides[:, :2], sides[:, 2:]).clip(1e-4))


def quad_normals(quads: Quads) -> Positions:
    return unit(np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]))


def quad_normal(quad: Float[Array, "4 3"]) -> Float[Array, "3"]:
    """For a single quad, on which `quad_normals` would take ten times as long."""
    (a, b, c), (x, y, z) = (quad[2:] - quad[:2]).tolist()
    normal = b * z - c * y, c * x - a * z, a * y - b * x
    return np.asarray(np.divide(normal, max(math.hypot(*normal), 1e-20)))


def filled(quads: Quads, colours: Tints, finest: Array, widest: Array, depths: Array) -> Gaussians:
    """Cells that grow from `finest` at the edges to `widest`, sunk by `depths` at most."""
    sizes = quad_sizes(quads)
    # A level eye sorts upright splats rightly however long they are, and a strip has no marks.
    rises = np.abs(quads[:, [1, 3], 1] - quads[:, :1, 1]) / sizes
    longer = 1 + 1.5 * np.maximum(rises * (depths < 0.2)[:, None], sizes[:, ::-1] < 0.16)
    (first_u, count_u, *cells_u), (first_v, count_v, *cells_v) = (
        graded(sizes[:, axis], finest, widest * longer[:, axis]) for axis in (0, 1)
    )
    faces, places = runs(count_u * count_v)
    u, v = np.divmod(places, count_v[faces])
    middles, widths, sigmas = (
        np.column_stack([one[first_u[faces] + u], other[first_v[faces] + v]])
        for one, other in zip(cells_u, cells_v, strict=True)
    )
    means, sideways, upwards = on_quads(quads[faces], middles)
    sunk = np.minimum(SIGMA * (widths.min(axis=1) - 0.5 * finest[faces]).clip(0), depths[faces])
    means -= quad_normals(quads)[faces] * sunk[:, None]
    return patches(means, sideways * sigmas[:, :1], upwards * sigmas[:, 1:], colours[faces])


def graded(lengths: Array, finest: Array, widest: Array) -> tuple[Array, ...]:
    """Each side's first cell and count; each cell's middle, metres and sigma (as shares)."""
    base = finest / np.expm1(GROWTH)
    knee = np.maximum(widest / GROWTH - base, 0)
    bend = np.log1p(knee / base) / GROWTH
    half = np.log1p(np.minimum(lengths / 2, knee) / base) / GROWTH
    half += (lengths / 2 - knee).clip(0) / widest
    counts = np.rint(2 * half).astype(np.intp).clip(1)
    sides, places = runs(counts)

    def share(place: Array) -> Array:
        steps = np.minimum(place, counts[sides] - place) * (2 * half / counts)[sides]
        inward = base[sides] * np.expm1(GROWTH * np.minimum(steps, bend[sides]))
        inward = (inward + (steps - bend[sides]).clip(0) * widest[sides]) / lengths[sides]
        return np.asarray(np.where(2 * place <= counts[sides], inward, 1 - inward))

    start, end = share(places), share(places + 1)
    outer = (places == 0) | (places == counts[sides] - 1)
    sigmas = (end - start) * np.where(outer, EDGE_SIGMA, SIGMA)
    widths = (end - start) * lengths[sides]
    return np.cumsum(counts) - counts, counts, (start + end) / 2, widths, sigmas


def laid(marks: Marks, means: Positions, x: Positions, y: Positions, beneath: Tints) -> Gaussians:
    """`marks` on a surface whose directions at `means` are `x` and `y`. Paint lies under pen."""
    along, across = (
        x * marks[:, part][:, :1] + y * marks[:, part][:, 1:] for part in (ALONG, ACROSS)
    )
    lift = np.linalg.norm(marks[:, ACROSS], axis=1) * (1 - 1.4 * marks[:, SOFT])
    colours = ((beneath + 0.04) * marks[:, TONE] - 0.04).clip(0, 1)
    return patches(means + np.cross(x, y) * lift[:, None], along, across, colours, 0.92)


def tube_points(path: Array, radii: Array, step: float, sides: int) -> Float[Array, "rows sides 3"]:
    """Rings round `path`, about `step` apart on the surface."""
    profile = np.column_stack([path, radii])
    marks = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1))])
    count = max(2, round(marks[-1] / step))
    shares = (np.arange(count) + 0.5) / count
    # Closer towards the ends, which would otherwise fade out.
    along = (shares - 0.11 * np.sin(2 * np.pi * shares)) * marks[-1]
    ahead = unit(np.gradient(path, axis=0))
    rows = np.column_stack([np.interp(along, marks, axis) for axis in (*profile.T, *ahead.T)])
    ahead = unit(rows[:, 4:])
    aside = unit(np.cross(ahead, np.eye(3)[np.abs(ahead).max(axis=0).argmin()]))
    angles = (np.arange(sides) + 0.5 * (np.arange(count) % 2)[:, None]) * 2 * np.pi / sides
    ring = np.cos(angles)[..., None] * aside[:, None]
    ring += np.sin(angles)[..., None] * np.cross(ahead, aside)[:, None]
    return np.asarray(rows[:, None, :3] + rows[:, None, 3:4] * ring)


def tube_frames(points: Array) -> tuple[Positions, Positions, Positions]:
    """From each point to the next round and the next along, and the way out."""
    around = (np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)) / 2
    # Every other ring is turned by half a side.
    straight = points.copy()
    straight[1::2] = (points[1::2] + np.roll(points[1::2], 1, axis=1)) / 2
    around, along = around.reshape(-1, 3), np.gradient(straight, axis=0).reshape(-1, 3)
    return around, along, unit(np.cross(around, along))


def buried_ink(
    means: Positions, around: Positions, along: Positions, pen: float, colour: Tints
) -> Gaussians:
    """An outline for a round thing, from any side: beads of ink just under its skin.

    Where the skin faces the eye it sorts in front of them. At the limb it is edge on: they show.
    """
    sigmas = np.sqrt(pen * np.linalg.norm(around, axis=1, keepdims=True))
    outwards = sigmas * unit(np.cross(around, along))
    axes = np.dstack([outwards, sigmas * unit(around), 0.7 * along])
    colours = np.broadcast_to(colour, means.shape)
    return Gaussians(means - 0.92 * outwards, axes, colours, np.ones(len(means)))


def sway(points: Positions, size: float) -> Positions:
    """A smooth field of offsets of about unit length, which change over about `size`."""
    waves = WAVES * (2.2 / size)
    swings = np.sin(points.astype(np.float32) @ waves + np.arange(9, dtype=np.float32))
    return np.asarray((swings[:, :3] + swings[:, 3:6] + swings[:, 6:]) / 2)
