"""Invented things that stand on the ground: cut-out cards, and solids with inked edges."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import trimesh

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Positions, Tint
from inkwalk.splats import Gaussians, concatenate, discs, unit
from inkwalk.world.sketch import Sketch, resample, strokes
from inkwalk.world.style import Style

PEN = 0.011
GRAIN = 0.022
"""The spacing of the splats on a solid's faces."""
LIGHT = unit(np.array([-0.4, 0.85, 0.35]))


@dataclass(frozen=True)
class Prop:
    """Modelled at the origin."""

    kind: Literal["thing", "plant"]
    label: str
    splats: Gaussians
    radius: float
    one_sided: bool = False


def card(sketch: Sketch) -> Gaussians:
    """Upright on the origin, facing +Z."""
    middle = np.array([sketch.size[0] / 2, 0])
    return sketch.splats(lambda points, behind: np.column_stack([points - middle, -behind]))


def ink_path(path: Array, colour: Tint, pen: float = PEN) -> Gaussians:
    points = resample(np.asarray(path, float), 3 * pen)
    return strokes(points[:-1], points[1:], pen, colour[None])


def block(corners: Positions, colour: Tint, style: Style) -> Gaussians:
    """The convex solid on `corners`, flat shaded. Its creases are inked, so it has an outline."""
    hull = trimesh.convex.convex_hull(corners)
    parts = []
    for (a, b, c), normal in zip(hull.triangles, hull.face_normals, strict=True):
        if normal[1] < -0.9:
            continue
        along = unit(b - a)
        basis = np.array([along, np.cross(normal, along)])
        flat = (np.array([a, b, c])) @ basis.T
        low, high = flat.min(0), flat.max(0)
        grid = np.mgrid[low[0] : high[0] : GRAIN, low[1] : high[1] : GRAIN].reshape(2, -1).T
        grid += np.minimum(GRAIN, high - low) / 2
        weights = np.linalg.solve((flat[1:] - flat[0]).T, (grid - flat[0]).T)
        within = (weights > -0.02).all(0) & (weights.sum(0) < 1.02)
        points = grid[within] @ basis + normal * (a @ normal - GRAIN / 3)
        tone = style.shade(colour, 0.2 * float(1 - normal @ LIGHT))
        parts.append(discs(points, normal[None], 0.75 * GRAIN, tone[None]))
    creases = hull.face_adjacency_edges[hull.face_adjacency_angles > 0.15]
    proud = hull.vertices + 0.006 * unit(hull.vertices - hull.centroid)
    return concatenate(parts + [ink_path(edge, style.line_on(colour)) for edge in proud[creases]])


def drum(radii: tuple[float, float], heights: tuple[float, float], sides: int = 8) -> Positions:
    """The corners of a many-sided tube, from its bottom to its top."""
    angles = np.arange(sides) * 2 * np.pi / sides
    ring = np.column_stack([np.cos(angles), np.zeros(sides), np.sin(angles)])
    return np.vstack([radius * ring + [0, y, 0] for radius, y in zip(radii, heights, strict=True)])


def cuboid(low: tuple[float, float, float], high: tuple[float, float, float]) -> Positions:
    return np.asarray(trimesh.bounds.corners([low, high]))


def barrel(style: Style) -> Prop:
    bands = [((0.27, 0.33), (0, 0.22)), ((0.33, 0.33), (0.22, 0.56)), ((0.33, 0.27), (0.56, 0.78))]
    staves = block(np.vstack([drum(*band, sides=12) for band in bands]), style.wood, style)
    hoops = []
    for radius, y in ((0.315, 0.12), (0.345, 0.23), (0.345, 0.55), (0.315, 0.66)):
        ring = drum((radius, radius), (y, y), sides=12)[:13]
        hoops.append(ink_path(ring, style.shade(style.stone, 0.75), 2.2 * PEN))
    return Prop("thing", "barrel", concatenate([staves, *hoops]), 0.36)


def crate(style: Style) -> Prop:
    half, top = 0.3, 0.56
    parts = [block(cuboid((-half, 0, -half), (half, top, half)), style.wood, style)]
    ring = (half + 0.008) * np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [-1, 0, -1]])
    line = style.line_on(style.wood)
    parts += [ink_path(ring + np.array([0, y, 0]), line, 0.7 * PEN) for y in (0.09, top - 0.09)]
    for start, end in pairwise(ring):
        for rise in (0.09, 0.18):
            brace = [start + np.array([0, rise, 0]), end + np.array([0, top - 0.27 + rise, 0])]
            parts.append(ink_path(np.array(brace), line, 0.7 * PEN))
    lid = [[[x, top + 0.008, -half], [x, top + 0.008, half]] for x in (-0.15, 0, 0.15)]
    parts += [ink_path(np.array(plank), line, 0.6 * PEN) for plank in lid]
    return Prop("thing", "crate", concatenate(parts), 0.42)


def table(style: Style) -> Prop:
    parts = [block(cuboid((-0.45, 0.62, -0.3), (0.45, 0.68, 0.3)), style.wood, style)]
    for x, z in ((-0.38, -0.23), (0.38, -0.23), (-0.38, 0.23), (0.38, 0.23)):
        leg = cuboid((x - 0.035, 0, z - 0.035), (x + 0.035, 0.61, z + 0.035))
        parts.append(block(leg, style.wood, style))
    for level, colour in enumerate((style.accent, style.swatches[3])):
        book = cuboid((-0.3, 0.69, -0.12), (0.02, 0.745, 0.1)) + level * np.array(
            [0.03, 0.06, 0.02]
        )
        parts.append(block(book, colour, style))
    return Prop("thing", "table", concatenate(parts), 0.54)
