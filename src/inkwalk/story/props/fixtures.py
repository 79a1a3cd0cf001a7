"""What plots build, and what lies on the ground."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, between, dabs, leaves, line, rule, sheet
from inkwalk.ink.shapes import Rng, log, stone
from inkwalk.splats import Gaussians, concatenate
from inkwalk.story.props.gear import BLUE, CREAM, GOLD, LEAF, MUD, PEN, RED, TURN, WOOD

TENT_WIDTH, TENT_HEIGHT, TENT_DEPTH = 1.4, 1.1, 1.2


def _pole(start: Array | tuple[float, ...], end: Array | tuple[float, ...], rng: Rng) -> Gaussians:
    return log(start, end, 0.022, WOOD, rng, PEN, step=0.06)


def _poles(rng: Rng) -> Gaussians:
    ends = [((-0.5, 0.03, z), (0.5, 0.03 + 0.05 * (z == 0), -0.6 * z)) for z in (-0.1, 0, 0.09)]
    return concatenate([_pole(start, end, rng) for start, end in ends])


def _frame(rng: Rng) -> Gaussians:
    x, top, z = TENT_WIDTH / 2, TENT_HEIGHT, TENT_DEPTH / 2 + 0.05
    legs = [
        _pole((side * x, 0.01, end), (-side * 0.14 * x, 1.14 * top, end), rng)
        for side in (-1, 1)
        for end in (-z, z)
    ]
    return concatenate([*legs, _pole((0, top + 0.04, -z - 0.1), (0, top + 0.04, z + 0.1), rng)])


def _striped(grid: Array, every: int) -> Gaussians:
    """Cloth, with a hem of ink. Its stripes run down the rows."""
    stripes = (np.arange(grid.shape[1] - 1) // every % 2)[:, None]
    hems = [grid[0], grid[-1], grid[:, 0], grid[:, -1]]
    cloth = sheet(grid, np.where(stripes, CREAM, RED))
    return concatenate([cloth, *(line(hem + 0.008 * UP, 1.6 * PEN) for hem in hems)])


def _tent(rng: Rng) -> Gaussians:
    """Open towards +Z."""
    down, along = np.linspace(0, 1, 56)[:, None], np.linspace(-1, 1, 73)
    sag = 0.07 * np.sin(np.pi * down) * (1 - along**2)
    parts = [_frame(rng)]
    for side in (-1, 1):
        x, y = side * (TENT_WIDTH / 2 * down - sag), TENT_HEIGHT * (1 - down) - sag + 0.02
        grid = np.stack(np.broadcast_arrays(x, y, -side * along * TENT_DEPTH / 2), axis=-1)
        parts.append(_striped(grid, 8))
    x, y = TENT_WIDTH / 2 * 0.92 * down * along, TENT_HEIGHT * 0.97 * (1 - down)
    back = np.stack(np.broadcast_arrays(x, y, -TENT_DEPTH / 2), axis=-1)
    return concatenate([*parts, sheet(back[1:], 0.45 * RED, shade=False)])


def _blanket(rng: Rng) -> Gaussians:
    """Rolled up."""
    spiral = np.linspace(0, 5 * np.pi, 130)[:, None]
    radius, along = 0.025 + 0.075 * spiral / spiral[-1], np.linspace(-0.22, 0.22, 85)
    y, z = 0.1 + radius * np.sin(spiral), -radius * np.cos(spiral)
    return _striped(np.stack(np.broadcast_arrays(along, y, z), axis=-1), 12)


def _bunting(rng: Rng) -> Gaussians:
    def cord(shares: Array) -> Array:
        return np.column_stack([1.8 * shares - 0.9, 1.5 - shares * (1 - shares), 0 * shares])

    parts = [_pole((x, 0.01, 0), (x, 1.58, 0), rng) for x in (-0.9, 0.9)]
    parts.append(line(cord(np.linspace(0, 1, 60)), 1.5 * PEN))
    for index in range(7):
        top = cord((index + 0.5 + np.linspace(0.07, 0.93, 11)) / 8)
        flag = between(top, top[5] - 0.27 * UP, np.linspace(0, 0.99, 14))
        parts.append(sheet(flag, (RED, GOLD, BLUE)[index % 3], shade=False))
        parts.append(line(flag[[0, -1]] + (0, 0, 0.006), PEN))
    return concatenate(parts)


def _tangle(rng: Rng) -> Array:
    turn = np.linspace(0, 10 * np.pi, 900)
    radius = 0.34 + 0.1 * np.sin(2.3 * turn) + 0.05 * np.cos(5.7 * turn)
    height = 0.015 + 0.26 * np.sin(2.85 * turn + rng.uniform()) ** 2 * np.sin(0.7 * turn) ** 2
    return np.asarray(radius[:, None] * around(turn) + np.outer(height, UP))


def _cord(rng: Rng) -> Gaussians:
    return line(_tangle(rng), 0.004, RED)


def _brambles(rng: Rng) -> Gaussians:
    path = _tangle(rng)
    thorns = rule(path[::9], path[::9] + rng.uniform((-0.03, 0, -0.03), 0.03, path[::9].shape), PEN)
    stems = path[::14]
    tips = (
        stems
        + np.abs(rng.normal(0, 0.03, stems.shape))
        + 0.09 * around(rng.uniform(0, 7, len(stems)))
    )
    green = leaves(stems, tips, UP[None], 0.6, (0.7 * LEAF, LEAF), INK)
    return concatenate(
        [line(path, 0.005, 0.6 * MUD), thorns, green, dabs(path[40::67], 0, 0.012, RED)]
    )


def _mud(rng: Rng) -> Gaussians:
    pool = stone((1.1, 0.07, 0.95), MUD, rng, 1.0, PEN)
    ripples = [
        line(r * around(TURN[first : first + 14]) + 0.08 * UP, PEN)
        for r, first in ((0.3, 0), (0.38, 22))
    ]
    return concatenate([pool, *ripples])


def _tracks(rng: Rng) -> Gaussians:
    """Small footprints, which lead along -Z."""
    steps = np.arange(7)
    heels = np.column_stack([0.06 * (-1.0) ** steps, 0.025 + 0 * steps, 0.6 - 0.2 * steps])
    toes = heels[:, None] + 0.05 * around(np.pi + np.array([-0.7, 0, 0.7]))
    pads = [dabs(heels, 0, 0.017, INK), dabs(toes, 0, 0.009, INK)]
    return concatenate(pads).transformed(np.diag([1, 0.6, 1, 1.0]))


FIXTURES = {
    "poles": _poles,
    "frame": _frame,
    "tent": _tent,
    "blanket": _blanket,
    "bunting": _bunting,
    "cord": _cord,
    "brambles": _brambles,
    "mud": _mud,
    "tracks": _tracks,
}
