"""Plants that can be walked round, built leaf by leaf so that they are inked from every side."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Positions, mix, sample
from inkwalk.splats import Gaussians, concatenate, discs, patches, unit
from inkwalk.splats.gaussians import even_directions
from inkwalk.world import sprites
from inkwalk.world.props import LIGHT, Prop, block, card, drum, ink_path
from inkwalk.world.sketch import strokes
from inkwalk.world.style import Style, Tints

LEAF_PIECES = 4
LEAF_COVER = 2.1
"""Leaves on a crown, as a multiple of its surface over a leaf's length squared."""


def bush(style: Style, rng: np.random.Generator) -> Prop:
    mounds = [((0, 0.38, 0), 0.42), ((0.36, 0.2, 0.1), 0.3), ((-0.34, 0.18, 0.14), 0.28)]
    return Prop("plant", "bush", _crown(mounds, 0.19, style, rng), 0.62)


def tree(style: Style, rng: np.random.Generator) -> Prop:
    """A single card, so it belongs at the yard's edge where nobody gets behind it."""
    return Prop("plant", "tree", card(sprites.tree(style, 4.2, 0.015, rng)), 0.3, one_sided=True)


def potted_plant(style: Style, rng: np.random.Generator) -> Prop:
    pot = block(drum((0.15, 0.22), (0, 0.36)), style.pale(style.accent, 0.25), style)
    stem = ink_path(np.array([(0, 0.36, 0), (0.02, 0.8, 0)]), style.shade(style.wood, 0.7), 0.035)
    crown = _crown([((0, 0.95, 0), 0.27), ((0.03, 1.25, 0), 0.16)], 0.14, style, rng)
    return Prop("plant", "potted plant", concatenate([pot, stem, crown]), 0.35)


def _crown(
    mounds: list[tuple[tuple[float, float, float], float]],
    length: float,
    style: Style,
    rng: np.random.Generator,
) -> Gaussians:
    """Leaves over dark cores. `mounds` are the centres and radii of balls of foliage."""
    parts = []
    for centre, radius in mounds:
        outwards = even_directions(round(LEAF_COVER * 4 * np.pi * (radius / length) ** 2))
        roots = centre + radius * outwards * rng.uniform(0.85, 1.0, (len(outwards), 1))
        buried = [np.linalg.norm(roots - other, axis=1) < 0.8 * size for other, size in mounds]
        shown = ~np.any(buried, axis=0) & (roots[:, 1] > 0.08)
        roots, outwards = roots[shown], outwards[shown]
        sideways = unit(np.cross(outwards, rng.normal(size=outwards.shape) * [1, 0.4, 1]))
        heading = unit(sideways + 0.45 * outwards)
        light = 2.6 + 1.3 * outwards @ LIGHT + rng.normal(0, 0.5, len(roots))
        colours = sample(style.leaves[None], np.column_stack([light, np.zeros(len(light))]))
        across = unit(np.cross(heading, outwards))
        parts.append(_leaves(roots, heading * length, across * 0.27 * length, colours, style))
        core = even_directions(400)
        dark = style.shade(style.leaves[0], 0.15)[None]
        skin = discs(centre + 0.78 * radius * core, core, 0.1 * radius, dark)
        parts.append(skin[skin.means[:, 1] > 0])
    return concatenate(parts)


def _leaves(
    roots: Positions, along: Positions, across: Positions, colours: Tints, style: Style
) -> Gaussians:
    def edge(at: float, side: int) -> Array:
        return np.asarray(roots + (at - 0.3) * along + side * np.sin(np.pi * at**0.85) * across)

    pen = 0.034 * float(np.linalg.norm(along[0]))
    line = mix(style.ink, colours, 0.3)
    parts = []
    for piece in range(LEAF_PIECES):
        start, middle, end = (piece + np.array([0, 0.5, 1])) / LEAF_PIECES
        width = edge(middle, 1) - edge(middle, 0)
        parts += [
            patches(edge(middle, 0) + 0.4 * side * width, 0.17 * along, 0.45 * width, colours)
            for side in (-1, 1)
        ]
        parts += [strokes(edge(start, side), edge(end, side), pen, line) for side in (-1, 1)]
    return concatenate(parts)
