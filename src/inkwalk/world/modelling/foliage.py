"""Masses of leaves, built from sprigs that are each drawn and inked, and face every way."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, Positions, mix
from inkwalk.splats import discs, patches, unit
from inkwalk.splats.gaussians import even_directions
from inkwalk.world.modelling.model import Model
from inkwalk.world.modelling.surfaces import LIGHT, laid
from inkwalk.world.painting.grain import ACROSS, CENTRE
from inkwalk.world.painting.sketch import strokes
from inkwalk.world.survey.style import Tints

Shape = Literal["lobed", "pointed", "jagged", "narrow"]

CORE = 0.74
"""Within this share of a puff's radius it is solid shade."""
MARKS_ON_SPRIG = 4


@dataclass(frozen=True)
class Leafage:
    shape: Shape
    size: float
    """A sprig's radius, near to."""
    droop: float = 0.5
    cover: float = 0.56
    """Sprigs to a square of that radius."""
    solid: bool = True
    flecks: int = 0
    """Single leaves on each sprig, which keep it crisp from close by."""


def crown(model: Model, puffs: ArrayLike, leafage: Leafage, tints: Tints | None = None) -> None:
    """`puffs` hold the middle, the level radius and the upright radius of each mass."""
    table, rng = np.asarray(puffs, float), model.rng
    centres, radii = model.placed(table[:, :3]), model.scale * table[:, [3, 4, 3]]
    size = leafage.size * model.coarse**0.8 * model.thrift**0.7
    tints = model.materials.foliage if tints is None else tints
    roots, outwards = _shell(centres, radii, leafage.cover / size**2, 0.86, rng)
    seen = model.faces_an_eye(roots, outwards, 0.3)
    roots, outwards = roots[seen], outwards[seen]
    low, high = centres[:, 1].min() - radii[:, 1].mean(), (centres + radii)[:, 1].max()
    whole = unit(roots - centres.mean(axis=0)) @ LIGHT + (roots[:, 1] - low) / (high - low) - 0.5
    light = 0.54 + 0.36 * outwards @ LIGHT + 0.16 * whole + rng.uniform(-0.06, 0.06)
    facing = unit(outwards * [1, 0.6, 1] + rng.normal(0, 0.42, roots.shape))
    heading = outwards + rng.normal(0, 0.45, roots.shape) - [0, leafage.droop, 0]
    sprigs(model, roots, facing, heading, light, leafage.shape, size, tints)
    if flecks := round(leafage.flecks / model.coarse**1.5):
        each = np.arange(len(roots)).repeat(flecks)
        _single_leaves(model, roots[each], facing[each], light[each], size, tints)
    if leafage.solid:
        spacing = min(0.9 * size, 0.4 * float(radii.mean()))
        means, normals = _shell(centres, CORE * radii, spacing**-2, 0.75, rng)
        shade = _tinted(tints, 0.14 + 0.24 * normals @ LIGHT)
        model.add(discs(means, normals, 0.62 * spacing, model.hazed(shade)))


def sprigs(
    model: Model,
    roots: Positions,
    facing: Positions,
    heading: Positions,
    light: Array,
    shape: Shape,
    size: float,
    tints: Tints,
) -> None:
    """Flat sprigs, pointing as near to `heading` as they can. `light` runs from 0 to 1."""
    materials, rng, count = model.materials, model.rng, len(roots)
    x = unit(np.cross(heading, facing))
    y = np.cross(facing, x)
    frames = np.stack([x, y], axis=1) * size * rng.uniform(0.75, 1.25, (count, 1, 1))
    frames[:, 0] *= rng.choice((-1, 1), (count, 1))
    fills, lines = _sprig(shape)
    light = light + rng.normal(0, 0.07, count)
    colours = model.hazed(_tinted(tints, light))
    offsets, along, across = (np.einsum("fi,sij->sfj", fills[:, k], frames) for k in range(3))
    varied = _tinted(tints, (light[:, None] + rng.normal(0, 0.05, offsets.shape[:2])).ravel())
    means = (roots - 0.12 * size * facing)[:, None] + offsets
    painted = mix(colours.repeat(len(fills), axis=0), model.hazed(varied), 0.6)
    model.add(patches(means.reshape(-1, 3), along.reshape(-1, 3), across.reshape(-1, 3), painted))

    # The pen lifts where the light falls, as an illustrator's does.
    lifted = (0.55 if materials.line_art else 0.12) + 0.35 * (light - 0.5) + 0.3 * materials.sparse
    sprig, leaf = np.nonzero(rng.random((count, len(lines))) > lifted[:, None])
    points = roots[sprig, None] + np.einsum("spi,sij->spj", lines[leaf], frames[sprig])
    strength = 1.0 if materials.line_art else (1 - 0.4 * light[sprig, None]).clip(0.5, 1)
    inks = mix(colours[sprig], model.hazed(model.ink_on(tints[len(tints) // 2])), strength).repeat(
        lines.shape[1] - 1, 0
    )
    starts, ends = points[:, :-1].reshape(-1, 3), points[:, 1:].reshape(-1, 3)
    # Strokes reach past their ends, which would put a thorn on every corner.
    starts, ends = mix(starts, ends, 0.11), mix(ends, starts, 0.11)
    model.add(strokes(starts, ends, min(0.72 * model.pen, 0.09 * size), inks))

    if grain := materials.grain("leaf"):
        at, marks = grain.stamped(
            np.full(count, MARKS_ON_SPRIG / grain.spacing**2 / model.coarse), rng
        )
        spots = marks[:, CENTRE] / grain.spacing * 1.1 * size
        marks[:, CENTRE.stop : ACROSS.stop] *= model.coarse**0.8
        means = roots[at] + x[at] * spots[:, :1] + y[at] * spots[:, 1:]
        model.add(laid(marks, means, x[at], y[at], colours[at]))


def _single_leaves(
    model: Model, roots: Positions, facing: Positions, light: Array, size: float, tints: Tints
) -> None:
    """Each is one touch of the brush, or a tick of the pen where there is no paint."""
    materials, rng = model.materials, model.rng
    aside = unit(np.cross(facing, rng.normal(size=roots.shape)))
    means = roots + size * (aside * rng.uniform(0.1, 0.95, (len(roots), 1)) + 0.12 * facing)
    along = unit(aside + rng.normal(0, 0.5, roots.shape)) * 2.2 * model.pen
    inked = (rng.random(len(roots)) > 0.45 + 0.5 * light)[:, None]
    painted = _tinted(tints, light + rng.choice((-0.4, 0.3, 0.45), len(roots)))
    colours = np.where(inked, mix(painted, materials.ink, 0.7), painted)
    across = np.cross(along, facing) * np.where(inked, 0.15, 0.48)
    leaves = patches(means, along, across, model.hazed(colours))
    model.add(leaves[inked[:, 0]] if materials.line_art else leaves)


def _tinted(tints: Tints, light: Array) -> Tints:
    return np.asarray(tints[(light.clip(0, 0.999) * len(tints)).astype(np.intp)])


def _shell(
    centres: Positions, radii: Array, density: float, buried: float, rng: np.random.Generator
) -> tuple[Positions, Positions]:
    """Even points on the outside of ellipsoids and above the ground, and the way out at each."""
    areas = 4 * np.pi * radii[:, 0] * (radii[:, 0] + 2 * radii[:, 1]) / 3
    rays = [even_directions(max(7, round(area * density))) for area in areas]
    owners = np.repeat(np.arange(len(rays)), [len(some) for some in rays])
    directions = np.concatenate(rays)
    points = centres[owners] + radii[owners] * directions * rng.uniform(0.9, 1.02, (len(owners), 1))
    depths = np.linalg.norm((points[:, None] - centres) / radii, axis=2)
    shown = (depths.min(axis=1) > buried) & (points[:, 1] > 0.04)
    return points[shown], unit(directions / radii[owners])[shown]


@cache
def _sprig(shape: Shape) -> tuple[Float[Array, "fills 3 2"], Float[Array, "leaves points 2"]]:
    """Of unit radius, pointing along y: its dabs as centre and axes, and each leaf's outline."""

    def ray(angle: float) -> Points:
        return np.array([np.sin(angle), np.cos(angle)])

    fills, lines = [], []
    if shape == "lobed":
        fills.append([(0, 0), (0.4, 0), (0, 0.34)])
        for angle, radius in ((-1.35, 0.3), (-0.45, 0.38), (0.5, 0.33), (1.35, 0.29)):
            middle = 0.66 * ray(angle)
            fills.append([0.92 * middle, (0.62 * radius, 0), (0, 0.62 * radius)])
            lines.append([middle + radius * ray(angle + turn) for turn in (-1.45, -0.5, 0.5, 1.45)])
    elif shape == "jagged":
        fills.append([(0, -0.1), (0.36, 0), (0, 0.36)])
        for angle, length in ((-0.8, 0.95), (-0.27, 1.25), (0.25, 1.1), (0.78, 1.0)):
            ahead, aside = ray(angle), ray(angle + np.pi / 2)
            fills.append([0.55 * length * ahead, 0.26 * length * ahead, 0.1 * aside])
            lines.append([0.6 * ray(angle - 0.27), length * ahead, 0.6 * ray(angle + 0.27)])
    else:
        width, fan = (0.24, 1.05) if shape == "pointed" else (0.11, 0.33)
        for angle, length in ((-fan, 1.15), (0.05, 1.45), (fan, 1.05)):
            ahead, aside = length * ray(angle), width * length * ray(angle + np.pi / 2)
            root = 0.08 * ahead - [0, 0.45]
            fills += [[root + at * ahead, 0.17 * ahead, 0.55 * aside] for at in (0.36, 0.6)]
            outline = ((0, 0), (0.25, 0.9), (0.58, 0.85), (1, 0))
            lines += [
                [root + at * ahead + way * out * aside for at, out in outline] for way in (-1, 1)
            ]
    return np.array(fills, float), np.array(lines, float)
