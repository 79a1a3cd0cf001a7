"""The cabin's one room, in the cabin's space. The hearth is on the +X wall."""

import numpy as np

from inkwalk.ink.brush import UP, line, paint, rule, sheet
from inkwalk.ink.rasters import mix
from inkwalk.ink.shapes import Rng, block, board, log, put, turned
from inkwalk.showcase.scenery import furniture
from inkwalk.showcase.scenery.building import TIMBER, TRIM, masonry, planking
from inkwalk.showcase.scenery.cabin import HEARTH_Z
from inkwalk.showcase.scenery.furniture import CLOTHS, FINE, WALNUT
from inkwalk.showcase.scenery.plan import CEILING, DEPTH, HALF_WIDTH
from inkwalk.showcase.scenery.trees import GOLD, GREEN, foliage
from inkwalk.splats import Gaussians, concatenate

SOOT = paint("#40282c")
BRICKS = paint("#603434", "#8c4a38")
BREAST_X, RUG_X = 1.85, 0.42
FURNITURE = {
    "hearth": ((2.2, HEARTH_Z), (0.7, 1.8), CEILING),
    "armchair": ((1.3, -3.85), (1.0, 1.0), 1.1),
    "bed": ((-1.85, -3.45), (1.15, 2.0), 0.6),
    "table": ((-1.9, -1.3), (0.9, 0.9), 0.78),
}
"""The x and z of each one's middle, its size along them, and its height."""


def room(rng: Rng) -> Gaussians:
    def at(name: str) -> tuple[float, float, float]:
        x, z = FURNITURE[name][0]
        return x, 0, z

    floor = planking(
        rng, (-HALF_WIDTH, -0.03, 0), (2 * HALF_WIDTH, 0, 0), (0, 0, -DEPTH), 0.7 * TIMBER, 0.14
    )
    x, z = floor.means[:, 0], floor.means[:, 2] - HEARTH_Z
    under_rug = np.hypot((x - RUG_X) / 0.92, z / 1.12) < 0.93
    under_hearth = (x > BREAST_X - 0.5) & (np.abs(z) < 0.98)
    return concatenate(
        [
            floor[~(under_rug | under_hearth)],
            board(
                (-HALF_WIDTH, -0.16, 0),
                (2 * HALF_WIDTH, 0, 0),
                (0, 0, -DEPTH),
                SOOT,
                rng,
                0,
                step=0.2,
            ),
            put(_hearth(rng), (BREAST_X, 0, HEARTH_Z), (0, -np.pi / 2, 0)),
            put(furniture.rug(rng), (RUG_X, -0.008, HEARTH_Z)),
            put(furniture.armchair(rng), at("armchair"), (0, -0.35, 0)),
            put(furniture.bed(rng), at("bed")),
            put(furniture.table(rng), at("table")),
            put(furniture.shelf(rng, 1.2), (1.35, 1.6, 0.27 - DEPTH)),
            put(furniture.shelf(rng, 1.3), (0.27 - HALF_WIDTH, 1.45, -3.4), (0, np.pi / 2, 0)),
            put(furniture.basket(rng), (1.85, 0, -0.8)),
        ]
    )


def ceiling(rng: Rng) -> Gaussians:
    """With its beams, and the bunting and herbs that hang from them."""
    corner = (-HALF_WIDTH, CEILING - 0.06, 0)
    parts = [planking(rng, corner, (0, 0, -DEPTH), (2 * HALF_WIDTH, 0, 0), 0.8 * TIMBER, 0.28)]
    for z in (-1.15, -3.45):
        parts.append(_bunting(z))

        parts.append(
            log((-HALF_WIDTH, 2.33, z), (HALF_WIDTH, 2.33, z), 0.09, WALNUT, rng, 0.006, (), 0.25)
        )
    for x, tones in ((-2.1, GREEN), (-1.8, GOLD)):
        parts.append(rule((x, 2.25, -1.15), (x, 2.05, -1.15), FINE))
        parts.append(foliage(rng, np.array([x, 2.0, -1.15]), 0.11, 0.06, tones))
    return concatenate(parts)


def _hearth(rng: Rng) -> Gaussians:
    """Facing +Z, with its opening at the origin."""
    half, jamb, arch, deep = 0.9, 0.4, 1.0, 0.62

    def stones(corner: tuple[float, ...], along: tuple[float, ...], height: float) -> Gaussians:
        return masonry(rng, corner, along, height * UP, 0.21, 0.0036)

    parts = [
        stones((-half, 0, 0), (jamb, 0, 0), arch),
        stones((half - jamb, 0, 0), (jamb, 0, 0), arch),
        stones((-half, arch, 0), (2 * half, 0, 0), 0.24),
        masonry(rng, (-half, 1.36, 0), (2 * half, 0, 0), (0, CEILING - 1.4, 0), 0.27, 0.005),
        masonry(rng, (-half, 0, -deep), (0, 0, deep), CEILING * UP, 0.27, 0.006),
        masonry(rng, (half, 0, 0), (0, 0, -deep), CEILING * UP, 0.27, 0.006),
        block((0, 1.3, 0.08), (2 * half + 0.25, 0.12, 0.34), WALNUT, rng, "xXyYZ"),
    ]
    inner, back = half - jamb, 0.1 - deep
    for corner, along in (
        ((-inner, 0, back), (2 * inner, 0, 0)),
        ((-inner, 0, -0.04), (0, 0, back + 0.04)),
        ((inner, 0, back), (0, 0, -back - 0.04)),
    ):
        parts.append(masonry(rng, corner, along, arch * UP, 0.15, 0.0036, BRICKS))
    for y, start, run in ((0, 0.06, back - 0.06), (arch, back, -back)):
        parts.append(board((-inner, y, start), (2 * inner, 0, 0), (0, 0, run), SOOT, rng, 2))
    parts.append(masonry(rng, (-1, -0.035, 0.46), (2, 0, 0), (0, 0, -0.46), 0.24, 0.004))
    for x, height in ((-0.8, 0.2), (-0.66, 0.13)):
        candle = turned(
            [(0.045, 0), (0.024, 0.02), (0.022, height), (0, height + 0.003)], TRIM, [0], 9, 8, FINE
        )
        parts.append(put(candle, (x, 1.37, 0.15)))
    parts.append(put(furniture.vase(rng), (0.72, 1.37, 0.15)))
    return concatenate([*parts, put(furniture.picture(rng), (0, 1.52, 0.14))])


def _bunting(z: float) -> Gaussians:
    """Flags on a string that sags under a beam."""
    x = np.linspace(-1.5, 2.3, 14 * 4 + 1)
    string = np.column_stack([x, 2.24 - 0.2 * np.abs(np.sin((x + 1.5) * np.pi / 1.9)), 0 * x + z])
    parts, down = [line(string, FINE)], np.linspace(0, 1, 6)[:, None, None]
    for index in range(14):
        top = np.linspace(string[4 * index], string[4 * index + 3], 6)
        flag = mix(top, top.mean(axis=0) - 0.21 * UP, down)
        parts += [
            sheet(flag, CLOTHS[index % 5], shade=False),
            line(flag[:, [0, -1]].swapaxes(0, 1), FINE),
        ]
    return concatenate(parts)
