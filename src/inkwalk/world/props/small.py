"""Things that stand about out of doors."""

import numpy as np
from scipy.spatial import ConvexHull, HalfspaceIntersection

from inkwalk.ink.brush import UP
from inkwalk.ink.rasters import mix
from inkwalk.splats import unit
from inkwalk.splats.gaussians import even_directions
from inkwalk.world.modelling.foliage import Leafage, crown
from inkwalk.world.modelling.model import Model
from inkwalk.world.modelling.surfaces import quad_normal
from inkwalk.world.props.trees import level

CREASE = 0.55
"""Radians. Faces of a rock that meet more gently than this have no line between them."""


def rock(model: Model, size: float = 0.55, facets: int = 15) -> None:
    """Cut by a few planes, so that whichever edge is its outline is inked."""
    rng, colour = model.rng, model.materials.paint("stone")
    rays = unit(even_directions(facets) + rng.normal(0, 0.16, (facets, 3)))
    cuts = np.column_stack([rays, -rng.uniform(0.72, 0.9, facets)])
    corners = HalfspaceIntersection(np.vstack([cuts, (0, -1, 0, -0.3)]), np.zeros(3)).intersections
    points = size * (corners + 0.3 * UP) * rng.uniform((0.9, 0.7, 0.7), (1.05, 1.05, 0.9))
    hull = ConvexHull(points)
    normals = hull.equations[:, :3]
    for triangle, normal in zip(points[hull.simplices], normals, strict=True):
        if normal[1] > -0.9:
            quad = triangle[[0, 1, 2, 2]]
            quad = quad if quad_normal(quad) @ normal > 0 else triangle[[0, 2, 1, 1]]
            model.face(quad, colour, "stone", 0, 0.3 * size)
    bends = np.arccos(np.einsum("fi,fni->fn", normals, normals[hull.neighbors]).clip(-1, 1))
    is_first = np.arange(len(normals))[:, None] < hull.neighbors
    faces, opposite = np.nonzero((bends > CREASE) & is_first)
    outwards = normals[faces] + normals[hull.neighbors[faces, opposite]]
    start, end = (
        points[hull.simplices[faces, (opposite + step) % 3]] + 0.5 * model.pen * unit(outwards)
        for step in (1, 2)
    )
    kink = (start + end) / 2 + rng.normal(0, 0.02 * size, start.shape) + 0.02 * size * outwards
    strength = np.interp(bends[faces, opposite], (CREASE, 1.1), (0.3, 1.0))
    ink = mix(colour, model.materials.ink, np.sqrt(strength)[:, None])
    for corner in (start, end):
        model.lines(np.hstack([corner, kink]), strength, ink)


def log(
    model: Model, y: float = 0.19, z: float = 0.0, radius: float = 0.2, half: float = 0.85
) -> None:
    materials = model.materials
    model.tube([(-half, y, z), (half, y, z)], radius, materials.paint("bark"), "wood")
    ring = level(np.linspace(0, 2 * np.pi, 13))[:, [1, 0, 2]]
    for side in (-1, 1):
        end = np.array([side * half, y, z])
        model.disc(end, (side, 0, 0), radius, materials.paint("straw"))
        for share in (0.3, 0.62):
            model.line(end + share * radius * ring + [0.01 * side, 0, 0], 0.5)
    starts = model.rng.uniform(-half, 0.5 * half, (12, 1)) * [1, 0, 0] + (0, y, z)
    starts += (radius + 0.7 * model.pen) * ring[:12]
    model.lines(np.hstack([starts, np.add(starts, [0.5 * half, 0, 0])]), 0.55)


def woodpile(model: Model) -> None:
    for row in range(3):
        for place in range(3 - row):
            log(
                model,
                0.12 + 0.21 * row,
                0.25 * (place + row / 2 - 1),
                0.12,
                model.rng.uniform(0.42, 0.52),
            )


def stump(model: Model) -> None:
    profile = [(0, 0.38), (0.08, 0.29), (0.2, 0.25), (0.42, 0.24)]
    model.turned((0, 0, 0), profile, model.materials.paint("bark"), "wood")
    model.disc((0, 0.42, 0), UP, 0.24, model.materials.paint("straw"))
    meridians(model, profile, 11, 0.55)
    for radius in (0.06, 0.14):
        model.hoop((0, 0.43, 0), radius, 0.5)


def barrel(model: Model) -> None:
    profile = [(0, 0.26), (0.2, 0.32), (0.42, 0.34), (0.64, 0.32), (0.84, 0.26)]
    wood = model.materials.paint("wood")
    model.turned((0, 0, 0), profile, wood, "wood")
    model.disc((0, 0.83, 0), UP, 0.26, wood)
    meridians(model, profile, 14, 0.5)
    for y, radius in ((0.03, 0.275), (0.22, 0.33), (0.62, 0.33), (0.8, 0.28)):
        model.hoop((0, y, 0), radius, 1.7)


def crate(model: Model) -> None:
    wood, half, top = model.materials.paint("wood"), 0.3, 0.56
    model.box((-half, 0, -half), (half, top, half), wood, "wood")
    ring = (half + 0.008) * np.array([[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [-1, 0, -1]])
    for y, rise in ((0.08, 0), (top - 0.08, 0), (0.08, top - 0.25), (0.17, top - 0.25)):
        model.lines(np.hstack([ring[:-1] + y * UP, ring[1:] + (y + rise) * UP]), 0.65)
    model.lines([[(x, top + 0.008, -half), (x, top + 0.008, half)] for x in (-0.15, 0, 0.15)], 0.55)


def bench(model: Model) -> None:
    materials = model.materials
    slats = materials.cloth(model.rng) if model.rng.random() < 0.5 else materials.paint("wood")
    for z in (-0.16, 0.02):
        model.box((-0.8, 0.42, z), (0.8, 0.46, z + 0.16), slats, "wood", 0.8)
    for y in (0.56, 0.74):
        model.box((-0.8, y, -0.23), (0.8, y + 0.12, -0.19), slats, "wood", 0.8)
    for x in (-0.66, 0.66):
        for z, top in ((0.12, 0.42), (-0.27, 0.86)):
            model.box((x - 0.03, 0, z), (x + 0.03, top, z + 0.04), materials.paint("bark"), ink=0.8)


def signpost(model: Model) -> None:
    wood = model.materials.paint("wood")
    model.box((-0.045, 0, -0.045), (0.045, 2.0, 0.045), wood, "wood")
    for y, side in ((1.7, 1), (1.42, -1)):
        model.box(
            (-side * 0.12, y, 0.05), (side * 0.6, y + 0.19, 0.08), model.materials.paint("plaster")
        )
        arrow = [(0.05, 0.095), (0.5, 0.095), (0.41, 0.15), (0.5, 0.095), (0.41, 0.04)]
        model.line([(side * x, y + rise, 0.09) for x, rise in arrow], 0.8)


def lamp_post(model: Model) -> None:
    iron = model.materials.paint("iron")
    profile = [(0, 0.12), (0.5, 0.1), (0.62, 0.05), (2.8, 0.035)]
    model.turned((0, 0, 0), profile, iron)
    model.frustum(2.8, (0.09, 0.17), 0.4, model.materials.style.paper)
    model.frustum(3.2, (0.21, 0.02), 0.2, iron)
    model.line([(-0.25, 2.62, 0), (0.25, 2.62, 0)], 2.0)


def litter_bin(model: Model) -> None:
    colour, profile = model.materials.cloth(model.rng), [(0, 0.2), (0.75, 0.25)]
    model.turned((0, 0, 0), profile, colour)
    model.disc(0.75 * UP, UP, 0.27, colour)
    meridians(model, [(0.1, 0.21), (0.62, 0.245)], 12, 0.55)
    model.hoop(0.69 * UP, 0.26)
    model.hoop(0.02 * UP, 0.2)
    model.line([(-0.06, 0.75, 0), (-0.05, 0.81, 0), (0.05, 0.81, 0), (0.06, 0.75, 0)], 1.3)


def potted_plant(model: Model) -> None:
    materials = model.materials
    model.turned((0, 0, 0), [(0, 0.14), (0.36, 0.21)], materials.paint("roof"))
    model.disc(0.35 * UP, UP, 0.21, materials.paint("bark"))
    model.hoop(0.29 * UP, 0.2, 0.7)
    model.hoop(0.01 * UP, 0.14)
    model.line([0.35 * UP, (0.02, 0.9, 0)], 2.0)
    puffs = [(0, 0.85, 0, 0.27, 0.24), (0.04, 1.2, 0, 0.18, 0.2)]
    crown(model, puffs, Leafage("pointed", 0.13, -0.3, 0.7, False))


def snowman(model: Model) -> None:
    paper = model.materials.style.paper
    for y, radius in ((0.34, 0.42), (0.9, 0.3), (1.32, 0.2)):
        model.ball(y * UP, radius, paper)
    model.turned(1.48 * UP, [(0, 0.22), (0.02, 0.13), (0.22, 0.14)], model.materials.paint("iron"))
    dots = np.array([(-0.07, 1.38, 0.2), (0.07, 1.38, 0.2), (0, 1.0, 0.31), (0, 0.85, 0.32)])
    model.lines(np.hstack([dots, dots + 0.025 * UP]), 3.0)
    model.line([(0, 1.3, 0.2), (0, 1.28, 0.36)], 3.0, model.materials.style.accent)
    model.lines([[(side * 0.28, 1.0, 0), (side * 0.75, 1.3, 0)] for side in (-1, 1)], 1.6)


def meridians(model: Model, profile: list[tuple[float, float]], count: int, weight: float) -> None:
    heights, radii = np.array(profile).T
    for way in level(np.arange(count) * 2 * np.pi / count):
        model.line(np.outer(radii + 0.7 * model.pen, way) + np.outer(heights, UP), weight)
