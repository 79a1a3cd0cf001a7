"""Stock props of house and hearth. Each is in metres and rests on y = 0."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, between, blend, dabs, line, paint, rule, sheet
from inkwalk.ink.shapes import Rng, block, board, curve, limb, log, put, stone
from inkwalk.splats import Gaussians, concatenate

DOOR_WIDTH, DOOR_HEIGHT, DOOR_THICKNESS = 1.1, 2.05, 0.07
DOOR_PAINT, IRON, BRASS = paint("#2f9a98", "#3a3044", "#ffcb45")
BARK, SOIL, CREAM, RED = paint("#a8683c", "#86573a", "#fff0d0", "#dc4437")
FINE_PEN = 0.0022


def _door(rng: Rng) -> Gaussians:
    """Hinged at the origin, it runs along +X and faces +Z."""
    width, front, planks = DOOR_WIDTH, DOOR_THICKNESS / 2, 5
    parts = [
        block(
            ((index + 0.5) * width / planks, DOOR_HEIGHT / 2, 0),
            (width / planks, DOOR_HEIGHT, DOOR_THICKNESS),
            DOOR_PAINT * rng.uniform(0.9, 1.08),
            rng,
            "zZ" + "x" * (index == 0) + "X" * (index == planks - 1),
        )
        for index in range(planks)
    ]
    for height in (0.42, 1.72):
        strap = between(
            (0.02, height, front + 0.03), (0.62, height, front + 0.03), np.linspace(0, 1, 20)
        )
        parts.append(line(strap, np.linspace(0.024, 0.012, 19), IRON))
        parts.append(dabs(strap[2::4] + np.array([0, 0, 0.03]), 0, 0.006, CREAM * 0.7))
        brace = (width / 2, height, -front - 0.03)
        parts.append(block(brace, (width - 0.1, 0.13, 0.04), DOOR_PAINT * 0.85, rng, "zyY"))
    lock = np.array([width - 0.15, 1.0, front + 0.035])
    plate = lock - (0.05, 0.13, 0)
    parts.append(board(plate, (0.1, 0, 0), (0, 0.26, 0), BRASS, rng, 0, FINE_PEN))
    keyhole = lock + np.array([[0, -0.05, 0.02], [0, -0.08, 0.02]])
    parts.append(dabs(keyhole, np.outer([0, 0.018], UP), [0.011, 0.006], INK))
    knob = stone((0.085, 0.07, 0.085), BRASS * 1.1, rng, 1.0, FINE_PEN)
    parts.append(put(knob, lock + np.array([0, 0.055, 0.025]), (np.pi / 2, 0, 0)))
    parts.append(put(knob, lock * (1, 1, -1), (-np.pi / 2, 0, 0)))
    parts.append(put(heart(), (width / 2, 1.42, front + 0.045), scale=0.0068))
    return concatenate(parts)


def heart() -> Gaussians:
    """Painted and outlined, 32 units wide, facing +Z."""
    turn = np.linspace(0, 2 * np.pi, 41)
    height = 13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
    rim = np.column_stack([16 * np.sin(turn) ** 3, height, 0 * turn])
    grid = np.array([0, 0.35, 0.65, 0.85, 1])[:, None, None] * rim
    return concatenate([sheet(grid, CREAM, shade=False), line(rim + np.array([0, 0, 2]), 0.6)])


def _door_key(rng: Rng) -> Gaussians:
    """Upright, with its bit at the bottom and a red ribbon on its bow."""
    turn = np.linspace(0, 2 * np.pi, 33)
    bow = np.column_stack([0.034 * np.sin(turn), 0.168 - 0.03 * np.cos(turn), 0 * turn])
    rods = [
        between((0, 0, 0), (0, 0.14, 0), np.linspace(0, 1, 20)),
        between((-0.016, 0.122, 0), (0.016, 0.122, 0), np.linspace(0, 1, 7)),
        *(between((0, y, 0), (0.038, y, 0), np.linspace(0, 1, 8)) for y in (0.014, 0.042)),
    ]
    parts = [limb(rod, 0.0075, BRASS * 1.1, rng, 0.0008, 0.2) for rod in rods]
    parts += [limb(half, 0.007, BRASS * 1.1, rng, 0.0008, 0.2) for half in (bow[:17], bow[16:])]
    for side in (-1, 1):
        ribbon = curve([(0, 0.198, 0), (side * 0.03, 0.222, 0.01), (side * 0.062, 0.2, 0)], 12)
        parts.append(line(ribbon, 0.005, RED))
    return concatenate(parts)


def _firewood(rng: Rng) -> Gaussians:
    """An armful, tied with twine."""
    places = [(-0.1, 0.05), (0, 0.05), (0.1, 0.05), (-0.05, 0.135), (0.05, 0.135)]
    parts = []
    for z, y in places:
        shift = rng.uniform(-0.03, 0.03)
        colour = BARK * rng.uniform(0.85, 1.25)
        parts.append(
            log((shift - 0.23, y, z), (shift + 0.23, y, z), 0.05, colour, rng, 0.0012, step=0.03)
        )
    tie = [(0, 0, -0.15), (0, 0.07, -0.165), (0, 0.195, -0.07), (0, 0.195, 0.07), (0, 0.07, 0.165)]
    twine = curve([*tie, (0, 0, 0.15)], 30)
    return concatenate(
        [*parts, *(line(twine + np.array([x, 0, 0]), 0.003, CREAM) for x in (-0.1, 0.1))]
    )


def _laid_fire(rng: Rng) -> Gaussians:
    """Logs that lean together over kindling."""
    turns = np.linspace(0, 2 * np.pi, 6, endpoint=False) + 0.3
    parts = [
        log(
            0.26 * foot + 0.045 * UP, 0.05 * foot + 0.27 * UP, 0.043, BARK, rng, FINE_PEN, step=0.05
        )
        for foot in around(turns) * (1, 1, 0.7)
    ]
    ends = rng.normal(0, 0.09, (2, 14, 3)) * (1, 0.2, 0.7) + 0.05 * UP
    return concatenate([*parts, rule(ends[0], ends[1], 0.005, CREAM * 0.8)])


def _matches(rng: Rng) -> Gaussians:
    box = block((0, 0.02, 0), (0.13, 0.04, 0.085), RED, rng, grain=0, pen=0.0012)
    label = board((-0.04, 0.046, 0.026), (0.08, 0, 0), (0, 0, -0.052), CREAM, rng, 0, 0.001)
    heads = np.array([[0.1, 0.035, z] for z in (-0.02, 0, 0.022)])
    sticks = rule(heads - (0.04, 0.004, 0), heads, 0.0024, CREAM)
    return concatenate([box, label, sticks, dabs(heads, (0.006, 0, 0), 0.004, RED)])


def _earth(profile: list[tuple[float, float]], tones: Array, rng: Rng, clods: int) -> Gaussians:
    radii, heights = curve(profile, 17).T
    turn = np.linspace(0, -2 * np.pi, 49)
    lumps = 1 + 0.06 * np.sin(3 * turn) + 0.04 * np.sin(7 * turn + 1)
    grid = radii[:, None, None] * around(turn) * lumps[:, None] + heights[:, None, None] * UP
    colours = blend(tones, np.linspace(0, 1, 16))[:, None] * rng.uniform(0.9, 1.1, (16, 48, 1))
    parts = [sheet(grid, colours), line(grid[0] + 0.015 * UP, 0.004)]
    for spot in grid[rng.integers(0, 9, clods), rng.integers(0, 48, clods)]:
        size = rng.uniform(0.03, 0.07) * np.array([1, 0.55, 1])
        parts.append(
            put(stone(size, SOIL * rng.uniform(0.9, 1.4), rng, 1.0, FINE_PEN), spot + 0.01 * UP)
        )
    return concatenate(parts)


def _dig_patch(rng: Rng) -> Gaussians:
    """A mound that has been dug before."""
    profile = [(0.36, 0.02), (0.26, 0.08), (0.13, 0.14), (0, 0.155)]
    return _earth(profile, np.array([0.8 * SOIL, 1.2 * SOIL]), rng, 26)


def _dug_hole(rng: Rng) -> Gaussians:
    profile = [(0.46, 0.02), (0.36, 0.085), (0.28, 0.08), (0.2, 0.035), (0, 0.03)]
    tones = np.array([0.85 * SOIL, 1.2 * SOIL, 0.7 * SOIL, 0.3 * SOIL, 0.2 * SOIL])
    return _earth(profile, tones, rng, 40)


FURNISHINGS = {
    "door": _door,
    "door_key": _door_key,
    "firewood": _firewood,
    "matches": _matches,
    "laid_fire": _laid_fire,
    "dig_patch": _dig_patch,
    "dug_hole": _dug_hole,
}
