"""What is carried in a plot, and the boxes that it is found in."""

import numpy as np
from numpy.typing import ArrayLike

from inkwalk.arrays import Array
from inkwalk.ink.brush import INK, UP, around, between, dabs, leaves, line, paint, rule, sheet
from inkwalk.ink.shapes import Rng, block, board, curve, limb, log, put, rings, stone, turned
from inkwalk.splats import Gaussians, concatenate

WOOD, STRAW, CARD, CREAM, RED = paint("#9a6238", "#e0b25c", "#d2a36a", "#fff0d0", "#d8463a")
BLUE, GOLD, IRON, LEAF, MUD = paint("#3f7fb5", "#ffcb45", "#5d6474", "#5c9440", "#6b4a32")
PEN = 0.0022
FINE = 4
"""What is held in the hand is drawn so many times larger and shrunk, to be crisp from near by."""
TURN = np.linspace(0, 2 * np.pi, 41)


def _block(
    middle: ArrayLike, size: ArrayLike, colour: Array, rng: Rng, faces: str = "xXYzZ"
) -> Gaussians:
    large = block(np.multiply(middle, FINE), np.multiply(size, FINE), colour, rng, faces, 0, 0.007)
    return put(large, scale=1 / FINE)


def _board(
    corner: ArrayLike, along: ArrayLike, across: ArrayLike, colour: Array, rng: Rng
) -> Gaussians:
    start, u, v = FINE * np.array([corner, along, across])
    return put(board(start, u, v, colour, rng, 0, 0.004), scale=1 / FINE)


def _handle(width: float, height: float, foot: float, rng: Rng, colour: Array) -> Gaussians:
    return limb(_arch(width, height, foot), 0.009, colour, rng, 0.0007)


def _arch(width: float, height: float, foot: float) -> Array:
    half = TURN[:21]
    return np.column_stack([width / 2 * np.cos(half), foot + height * np.sin(half), 0 * half])


def _lantern(rng: Rng) -> Gaussians:
    base = turned([(0.085, 0), (0.085, 0.035), (0.055, 0.06)], RED, (0, 5), 6, 28, PEN)
    glass = turned([(0.05, 0.06), (0.078, 0.13), (0.048, 0.22)], 1.15 * CREAM, (0,), 14, 28, PEN)
    cap = turned([(0.075, 0.215), (0.04, 0.26), (0.004, 0.28)], RED, (0,), 7, 28, PEN)
    rib = curve([(0.06, 0.06), (0.088, 0.13), (0.06, 0.22)], 12)
    ribs = rib[:, :1] * around(TURN[5::10])[:, None] + rib[:, 1:] * UP
    return concatenate(
        [base, glass, cap, line(ribs, PEN), line(_arch(0.13, 0.13, 0.24), 1.6 * PEN)]
    )


def _pot(rng: Rng) -> Gaussians:
    body = turned(
        [(0.11, 0), (0.16, 0.09), (0.135, 0.18), (0.15, 0.2)], IRON, (0, 11, 14), 14, 40, PEN
    )
    inside = turned([(0.13, 0.18), (0.004, 0.17)], 0.4 * IRON, (), 8, 30)
    spoon = log((-0.03, 0.17, 0), (0.14, 0.38, 0.03), 0.011, STRAW, rng, 0.001, step=0.03)
    return concatenate([body, inside, spoon, line(_arch(0.3, 0.13, 0.19), 2 * PEN)])


def _basket(rng: Rng) -> Gaussians:
    weave = 0.8 + 0.25 * ((np.arange(12)[:, None] // 2 + np.arange(48) // 3) % 2)[..., None]
    outline = [(0.13, 0), (0.175, 0.08), (0.19, 0.16)]
    parts = [turned(outline, STRAW * weave, (0, 4, 8, 12), 12, 48, PEN)]
    parts.append(turned([(0.18, 0.145), (0.004, 0.15)], CREAM, (), 10, 36))
    parts.append(_handle(0.37, 0.22, 0.16, rng, WOOD))
    parts.append(put(stone((0.25, 0.1, 0.12), 0.95 * CARD, rng, 0.9, 0.0012), (0, 0.15, -0.06)))
    parts += [
        put(stone((0.1, 0.085, 0.1), RED, rng, 1.0, 0.001), (x, 0.15, 0.07)) for x in (-0.06, 0.06)
    ]
    return concatenate(parts)


def _flowers(rng: Rng) -> Gaussians:
    heads = 0.1 * around(TURN[:40:8]) + np.outer(rng.uniform(0.27, 0.38, 5), UP)
    parts = [rule(0.2 * heads * (1, 0, 1), heads, 0.003, 0.7 * LEAF)]
    foot = np.tile(0.04 * UP, (5, 1))
    parts.append(leaves(foot, 0.17 * around(TURN[4::8], 1), UP[None], 0.35, (LEAF, LEAF), INK))
    for index, head in enumerate(heads):
        colour = (RED, CREAM, BLUE)[index % 3]
        petals = leaves(0 * foot, 0.065 * around(TURN[:40:8]), UP[None], 0.8, (colour, colour), INK)
        bloom = concatenate([petals, dabs(0.02 * UP[None], 0, 0.011, GOLD)])
        parts.append(put(bloom, head, (0.8, rng.uniform(-0.9, 0.9), 0)))
    return concatenate(parts)


def _hat(rng: Rng) -> Gaussians:
    band = np.where(np.arange(14)[:, None, None] < 4, RED, STRAW)
    return concatenate(
        [
            turned([(0.21, 0.02), (0.16, 0.008), (0.1, 0.015)], STRAW, (0,), 8, 56, PEN),
            turned([(0.105, 0.015), (0.095, 0.13)], band, (0, 4, 14), 14, 40, PEN),
            turned([(0.095, 0.13), (0.004, 0.14)], STRAW, (), 8, 36),
        ]
    )


def _bone(rng: Rng) -> Gaussians:
    shaft = limb(
        between((-0.13, 0.035, 0), (0.13, 0.035, 0), TURN / TURN[-1]), 0.026, CREAM, rng, 0.001, 0.2
    )
    knob = stone((0.085, 0.07, 0.08), CREAM, rng, 1.0, 0.0012)
    return concatenate(
        [shaft, *(put(knob, (x, 0, z)) for x in (-0.15, 0.15) for z in (-0.033, 0.033))]
    )


def _box(size: tuple[float, float, float], colour: Array, rng: Rng, band: Array) -> Gaussians:
    """With a band up its front and over its top."""
    width, height, depth = size
    box = _block((0, height / 2, 0), size, colour, rng)
    front, half = depth / 2 + 0.012, 0.08 * width
    up = _board((-half, 0, front), (2 * half, 0, 0), (0, height, 0), band, rng)
    over = _board((-half, height + 0.012, front), (2 * half, 0, 0), (0, 0, -depth), band, rng)
    return concatenate([box, up, over])


def _boxes(rng: Rng) -> Gaussians:
    return concatenate(
        [
            put(_box((0.42, 0.3, 0.34), CARD, rng, CREAM), (-0.17, 0, 0), (0, 0.2, 0)),
            put(_box((0.28, 0.22, 0.28), 0.9 * CARD, rng, CREAM), (0.24, 0, 0.06), (0, -0.3, 0)),
            put(_box((0.28, 0.2, 0.24), 1.08 * CARD, rng, CREAM), (-0.14, 0.32, 0), (0, -0.25, 0)),
        ]
    )


def _open_boxes(rng: Rng) -> Gaussians:
    tipped = _block((0, 0.14, 0), (0.3, 0.28, 0.32), CARD, rng, "xXyYz")
    paper = _board((-0.07, 0.02, 0.09), (0.14, 0, 0), (0, 0, -0.18), CREAM, rng)
    parts = [put(tipped, (side * 0.48, 0, -0.2), (0, -side * 0.7, 0)) for side in (-1, 1)]
    return concatenate(
        [*parts, *(put(paper, 0.36 * around(a), (0, 2 * a, 0)) for a in (-1, 0.3, 1.2))]
    )


def _chest(rng: Rng) -> Gaussians:
    lock = dabs(np.array([[0, 0.15, 0.17]]), (0, 0.014, 0), 0.008, INK)
    lid = rule((-0.2, 0.18, 0.15), (0.2, 0.18, 0.15), PEN)
    return concatenate([_box((0.4, 0.25, 0.27), WOOD, rng, GOLD), lid, lock])


def _parcel(rng: Rng) -> Gaussians:
    loops = [
        put(_handle(0.09, 0.05, 0, rng, GOLD), (x, 0.17, 0), (0, 0, 9 * x)) for x in (-0.04, 0.04)
    ]
    return concatenate([_box((0.22, 0.15, 0.2), BLUE, rng, GOLD), *loops])


def _book(rng: Rng) -> Gaussians:
    pages = _block((0, 0.03, 0), (0.2, 0.05, 0.27), CREAM, rng, "XzZ")
    cover = _block((-0.004, 0.033, 0), (0.22, 0.066, 0.29), RED, rng, "xY")
    label = _board((-0.06, 0.078, -0.02), (0.12, 0, 0), (0, 0, -0.07), CREAM, rng)
    return concatenate([pages, cover, label])


def _bag(rng: Rng, colour: Array = WOOD) -> Gaussians:
    body = _block((0, 0.1, 0), (0.3, 0.2, 0.13), colour, rng)
    return concatenate([body, _handle(0.13, 0.07, 0.2, rng, 0.6 * WOOD)])


def _medicine(rng: Rng) -> Gaussians:
    arm, side = 0.06, 0.036
    cross = [
        _board((-arm, 0.1 - side / 2, 0.075), (2 * arm, 0, 0), (0, side, 0), LEAF, rng),
        _board((-side / 2, 0.1 - arm, 0.08), (side, 0, 0), (0, 2 * arm, 0), LEAF, rng),
    ]
    return concatenate([_bag(rng, CREAM), *cross])


def _coil(path: Array, colour: Array, radius: float) -> Gaussians:
    twist = (np.arange(len(path) - 1)[:, None] + np.arange(8)) % 8 == 0
    return sheet(
        rings(path, np.full(len(path), radius), 8), np.where(twist[..., None], INK, colour)
    )


def _rope(rng: Rng) -> Gaussians:
    turn = np.linspace(0, 9 * np.pi, 1000)
    radius = 0.15 + 0.02 * np.sin(1.5 * turn)
    return _coil(radius[:, None] * around(turn) + np.outer(0.015 + 0.003 * turn, UP), STRAW, 0.012)


GEAR = {
    "lantern": _lantern,
    "pot": _pot,
    "basket": _basket,
    "flowers": _flowers,
    "hat": _hat,
    "bone": _bone,
    "boxes": _boxes,
    "open_boxes": _open_boxes,
    "chest": _chest,
    "parcel": _parcel,
    "book": _book,
    "bag": _bag,
    "medicine": _medicine,
    "rope": _rope,
}
