"""Larger things that stand about out of doors."""

from itertools import pairwise

import numpy as np

from inkwalk.ink.brush import UP
from inkwalk.ink.rasters import mix
from inkwalk.world.modelling.model import Model
from inkwalk.world.props.small import meridians
from inkwalk.world.props.trees import level


def haystack(model: Model) -> None:
    profile = np.array([(0, 0.8), (0.4, 0.9), (0.9, 0.8), (1.35, 0.5), (1.6, 0.2), (1.7, 0.02)])
    model.turned((0, 0, 0), profile, model.materials.paint("straw"), "wood")
    count = round(300 / model.coarse**2)
    heights, ways = model.rng.uniform(0.1, 1.7, count), model.rng.uniform(0, 7, count)
    ends = [
        level(ways + turn) * (np.interp(y, *profile.T)[:, None] + out) + np.outer(y, UP)
        for y, turn, out in ((heights, 0, 0.01), ((heights - 0.17).clip(0), 0.03, 0.05))
    ]
    model.lines(
        np.hstack(ends), 0.5, mix(model.materials.ink, model.materials.paint("straw"), 0.25)
    )
    model.line([1.6 * UP, (0.05, 2.0, 0)], 2.0)


def well(model: Model) -> None:
    materials = model.materials
    model.turned((0, 0, 0), [(0, 0.55), (0.72, 0.55)], materials.paint("stone"), "stone")
    model.disc(0.72 * UP, UP, 0.55, materials.paint("stone"))
    model.disc(0.74 * UP, UP, 0.4, materials.paint("iron"))
    for course in range(4):
        foot = 0.56 * level((np.arange(9) + course / 2) * 2 * np.pi / 9) + 0.18 * course * UP
        model.lines(np.hstack([foot, foot + 0.18 * UP]), 0.6)
        model.hoop(0.18 * course * UP, 0.55, 0.6)
    for side in (-1, 1):
        model.box((side * 0.46, 0.72, -0.04), (side * 0.54, 1.85, 0.04), materials.paint("wood"))
        model.slab(
            [(-0.72, 1.7, side * 0.55), (0.72, 1.7, side * 0.55), (0.72, 2.1, 0), (-0.72, 2.1, 0)],
            materials.paint("roof"),
        )
    model.tube([(-0.46, 1.35, 0), (0.46, 1.35, 0)], 0.06, materials.paint("wood"))
    model.line([(0, 1.3, 0.06), (0, 0.74, 0.06)], 0.8)


def fountain(model: Model) -> None:
    materials = model.materials
    stone, basin = materials.paint("stone"), [(0.0, 0.85), (0.45, 0.9)]
    model.turned((0, 0, 0), basin, stone, "stone")
    meridians(model, basin, 14, 0.5)
    model.hoop(0.02 * UP, 0.85)
    model.disc(0.45 * UP, UP, 0.92, stone)
    model.disc(0.48 * UP, UP, 0.76, materials.paint("glass"))
    model.turned(0.48 * UP, [(0, 0.16), (0.2, 0.08), (0.6, 0.1), (0.78, 0.38)], stone, "stone")
    model.disc(1.26 * UP, UP, 0.38, stone)
    flight = np.linspace(0, 1, 8)[:, None]
    for way in level(np.arange(7) * 0.9):
        jet = 0.6 * flight * way + UP * (1.27 + 2.4 * flight - 3.15 * flight**2)
        model.line(jet, 0.55, None if materials.line_art else materials.style.paper)


def cart(model: Model) -> None:
    wood = model.materials.paint("wood")
    model.box((-0.9, 0.5, -0.42), (0.5, 0.56, 0.42), wood, "wood")
    model.box((-0.9, 0.56, -0.42), (-0.86, 0.95, 0.42), wood, "wood")
    ring = level(np.linspace(0, 2 * np.pi, 21))[:, [0, 2, 1]]
    for side in (-1, 1):
        for y in (0.58, 0.78):
            model.box((-0.86, y, side * 0.39), (0.5, y + 0.17, side * 0.43), wood, "wood", 0.7)
        model.tube([(0.4, 0.5, side * 0.33), (1.2, 0.03, side * 0.3)], 0.03, wood)
        hub = np.array([-0.25, 0.45, side * 0.5])
        model.line(hub + 0.44 * ring, 2.6)
        model.line(hub + 0.39 * ring, 0.8)
        model.lines([[hub, hub + 0.39 * spoke] for spoke in ring[:-1:2]], 1.2)


def boat(model: Model) -> None:
    materials = model.materials
    along = np.linspace(-1, 1, 8)
    beam = 0.55 * (1 - along.clip(0) ** 2.2 - 0.35 * along.clip(None, 0) ** 2)
    strakes = [
        np.column_stack(
            [along * (1.0 + 0.25 * rise), rise * (0.45 + 0.14 * along**2), beam * width]
        )
        for rise, width in ((0.05, 0.0), (0.05, 0.55), (0.5, 0.85), (1.0, 1.0))
    ]
    paints = materials.paint("bark"), materials.paint("wood"), materials.cloth(model.rng)
    for side in ([1, 1, 1], [1, 1, -1]):
        for low, high, colour in zip(strakes, strakes[1:], paints, strict=False):
            low, high = low * side, high * side
            for at in range(len(along) - 1):
                model.face([low[at], low[at + 1], high[at + 1], high[at]], colour, ink=0, depth=0)
            model.line(np.add(high, [0, 0.008, 0.008 * side[2]]), 1.1)
            model.line([low[0], high[0]])
            model.line([low[-1], high[-1]])
    low, high = strakes[1][0], strakes[3][0]
    model.face([low * [1, 1, -1], low, high, high * [1, 1, -1]], paints[1])
    for x in (-0.55, 0.25):
        model.box((x - 0.1, 0.3, -0.47), (x + 0.1, 0.34, 0.47), paints[1], "wood", 0.7)


def sailing_boat(model: Model) -> None:
    boat(model)
    model.line([(0.2, 0.3, 0), (0.2, 2.9, 0)], 1.6)
    for foot, clew, head in ((0.15, -1.1, 2.8), (0.28, 1.2, 2.4)):
        sail = [(foot, 0.75, 0), (clew, 0.8, 0.15), (0.2, head, 0), (0.2, head, 0)]
        model.face(sail, model.materials.style.paper, depth=0)


def windmill(model: Model) -> None:
    materials = model.materials
    model.frustum(0, (1.7, 1.1), 5.2, materials.paint("plaster"))
    model.frustum(5.2, (1.3, 0.1), 1.5, materials.paint("roof"))
    model.panel((-0.4, 0, 0.4, 1.8), 1.74, materials.paint("wood"))
    model.panel((-0.25, 2.8, 0.25, 3.5), 1.42, materials.paint("glass"))
    hub = np.array([0, 5.4, 1.8])
    ways = level(np.arange(5) * np.pi / 2 + model.rng.uniform(0.4, 1.1))[:, [0, 2, 1]]
    for way, aside in pairwise(ways):
        sail = hub + np.array(
            [0.7 * way, 3.3 * way, 3.3 * way + 0.8 * aside, 0.7 * way + 0.8 * aside]
        )
        model.face(sail, materials.style.paper, ink=0.7)
        model.line([hub, sail[1]], 1.4)
        spars = hub + np.outer([1.35, 2.0, 2.65], way) + [0, 0, 0.04]
        model.lines(np.hstack([spars, spars + 0.8 * aside]), 0.5)
