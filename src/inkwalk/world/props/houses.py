"""Buildings with corners and roofs. Each has its front on the plane z = 0."""

from itertools import pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Tint, mix
from inkwalk.world.modelling.materials import Paint
from inkwalk.world.modelling.model import Model
from inkwalk.world.props.fittings import door, glazing

SHOP_HEIGHT = 2.9
STOREY = 2.0
ROOFS: tuple[Paint, ...] = ("roof", "roof", "glass", "straw")
HOUSE_DEPTH = 4.5
HUT = (1.3, 2.0, 2.05)
"""Half its width, its depth, and the height of its eaves."""


def town_house(model: Model, width: float, colours: tuple[Tint, Tint]) -> float:
    """A shop with rooms over it, in the colours of the drawn street. Returns where its door is."""
    materials, rng, half = model.materials, model.rng, width / 2
    lower, upper = (mix(colour, materials.cloth(rng), rng.uniform(0, 0.25)) for colour in colours)
    storeys = int(rng.integers(1, 3))
    eaves = SHOP_HEIGHT + storeys * STOREY
    _walls(model, half, HOUSE_DEPTH, (0, SHOP_HEIGHT), lower)
    _walls(model, half, HOUSE_DEPTH, (SHOP_HEIGHT, eaves), upper)
    model.box((-half, SHOP_HEIGHT - 0.08, 0), (half, SHOP_HEIGHT + 0.06, 0.12), upper, ink=0.8)
    _roof(model, half, HOUSE_DEPTH, eaves, rng.uniform(1.2, 2.0), upper, rng.random() < 0.35)
    glass, bays = mix(materials.paint("glass"), lower, 0.25), max(2, round(width / 1.45))
    shutters = materials.cloth(rng) if rng.random() < 0.4 else None
    balcony = shutters is None and rng.random() < 0.6
    for storey, bay in np.ndindex(storeys, bays):
        x, sill = (bay + 0.5) * width / bays - half, SHOP_HEIGHT + storey * STOREY + 0.45
        glazing(model, (x - 0.3, sill, x + 0.3, sill + 1.15), 0, glass)
        if shutters is not None:
            for left in (x - 0.6, x + 0.37):
                model.panel((left, sill, left + 0.23, sill + 1.15), 0.04, shutters, 0.6)
        if balcony and model.coarse < 2.5:
            rails = np.linspace(x - 0.42, x + 0.42, 8)
            model.lines([[(at, sill, 0.2), (at, sill + 0.4, 0.2)] for at in rails], 0.5)
            model.line([(rails[0], sill + 0.4, 0.2), (rails[-1], sill + 0.4, 0.2)])
    side = float(rng.choice((-1, 1)))
    door(model, side * (half - 0.85), colour=materials.cloth(rng))
    start, end = sorted((side * (half - 1.75), -side * (half - 0.4)))
    if end - start > 0.5:
        glazing(model, (start, 0.75, end, 2.15), 0, glass, max(2, round((end - start) / 0.6)))
        if rng.random() < 0.55:
            _awning(model, start - 0.1, end + 0.1)
        else:
            model.box((start - 0.1, 2.32, 0), (end + 0.1, 2.7, 0.07), materials.cloth(rng))
    _bricks(model, half, eaves, upper)
    return side * (half - 0.85)


def cottage(model: Model) -> None:
    materials, rng = model.materials, model.rng
    half, plaster = rng.uniform(2.3, 3.0), materials.paint("plaster")
    _walls(model, half, 3.6, (0, 2.6), plaster)
    _roof(model, half, 3.6, 2.6, 1.9, plaster, False)
    door(model)
    for x in (-0.6 * half, 0.6 * half):
        glazing(model, (x - 0.4, 1.0, x + 0.4, 1.95), 0, materials.paint("glass"))
    _bricks(model, half, 2.6, plaster)


def barn(model: Model) -> None:
    materials = model.materials
    colour = materials.paint("roof" if model.rng.random() < 0.5 else "wood")
    _walls(model, 2.6, 6.0, (0, 3.2), colour)
    _roof(model, 2.6, 6.0, 3.2, 2.2, colour, True, chimney=False)
    model.lines([[(x, 0, 0.02), (x, 3.2, 0.02)] for x in np.arange(-2.2, 2.5, 0.45)], 0.4)
    for side in (-1, 1):
        model.panel(
            (min(0, 1.2 * side), 0, max(0, 1.2 * side), 2.4), 0.08, materials.paint("straw")
        )
        model.line([(0, 0, 0.12), (1.2 * side, 2.4, 0.12)], 0.7)
    model.panel((-0.4, 3.5, 0.4, 4.3), 0.08, materials.paint("iron"))


def hut(model: Model) -> None:
    """Open at the front, to shelter in: of planks, logs or stone, under a gable or a lean-to."""
    materials, rng, (half, depth, eaves) = model.materials, model.rng, HUT
    build = str(rng.choice(("planks", "logs", "stone")))
    colour = materials.paint("stone" if build == "stone" else "wood")
    for foot, yaw, length in (
        ((0, -depth), 0, half),
        ((half, -depth / 2), -np.pi / 2, depth / 2),
        ((-half, -depth / 2), np.pi / 2, depth / 2),
    ):
        with model.moved((foot[0], 0, foot[1]), yaw):
            model.box(
                (-length, 0, 0),
                (length, eaves, 0.1),
                colour,
                "stone" if build == "stone" else "wood",
            )
            for z in (-0.012, 0.112):
                model.lines(
                    np.insert(_joints(build, length, eaves, rng), 2, z, axis=2),
                    0.5,
                    mix(materials.ink, colour, 0.2),
                )
    if rng.random() < 0.5:
        _roof(model, half, depth, eaves, 0.8, colour, bool(rng.integers(2)), chimney=False)
        return
    x, back = half + 0.2, -depth - 0.2
    slope = np.array(
        [(-x, eaves + 0.4, 0.3), (x, eaves + 0.4, 0.3), (x, eaves, back), (-x, eaves, back)]
    )
    model.slab(slope, materials.paint("straw" if rng.random() < 0.5 else "roof"), 0.1)
    for side in (-1, 1):
        model.box((side * half, eaves, -0.1), (side * (half - 0.1), eaves + 0.32, 0), colour)


def _joints(build: str, half: float, top: float, rng: np.random.Generator) -> Array:
    """The ends of the lines between a wall's planks, logs or stones."""
    if build == "planks":
        return np.array([[(x, 0), (x, top)] for x in np.arange(0.3 - half, half - 0.1, 0.3)])
    courses = np.arange(0.25, top - 0.1, 0.25)
    if build == "logs":
        return np.array([[(-half, y), (half, y)] for y in courses])
    corners = np.column_stack([rng.uniform(-half, half - 0.45, 30), rng.choice(courses[:-1], 30)])
    stone = np.array([[(0, 0), (0.42, 0)], [(0, 0), (0, 0.24)], [(0.05, 0.25), (0.3, 0.25)]])
    return np.asarray(corners[:, None, None] + stone).reshape(-1, 2, 2)


def _walls(
    model: Model, half: float, depth: float, span: tuple[float, float], colour: Tint
) -> None:
    plan = [(-half, 0), (half, 0), (half, -depth), (-half, -depth)]
    for (x0, z0), (x1, z1) in zip(plan, [*plan[1:], plan[0]], strict=True):
        corners = [(x0, span[0], z0), (x1, span[0], z1), (x1, span[1], z1), (x0, span[1], z0)]
        with model.coarser(1.0 if z0 == z1 == 0 else 1.6):
            model.face(corners, colour, "wall", 1.1, 0.4)


def _roof(
    model: Model,
    half: float,
    depth: float,
    eaves: float,
    rise: float,
    gable: Tint,
    end_on: bool,
    chimney: bool = True,
) -> None:
    """`end_on` turns its gable to the front."""
    materials = model.materials
    colour = materials.paint(ROOFS[model.rng.integers(len(ROOFS))])
    length, span = (depth / 2, half) if end_on else (half, depth / 2)

    def placed(points: list[tuple[float, float, float]]) -> Array:
        turned = np.array(points)[:, ::-1] * [-1, 1, 1] if end_on else np.array(points)
        return np.asarray(np.add(turned, (0, eaves, -depth / 2)))

    for side in (-1, 1):
        end, hem, drop = side * (length + 0.2), side * (span + 0.25), -0.25 * rise / span
        slope = placed([(-end, drop, hem), (end, drop, hem), (end, rise, 0), (-end, rise, 0)])
        with model.coarser(1.5):
            model.slab(np.add(slope, (0, 0.04, 0)), colour, 0.14)
        for share in np.arange(0.12, 0.95, 0.13 * np.sqrt(model.coarse)):
            row = np.add(mix(slope[:2], slope[:1:-1], share), (0, 0.13, 0))
            cuts = np.sort(model.rng.random(6))[:, None]
            model.lines(mix(row[0], row[1], cuts), 0.5)
        x, z = side * length, side * span
        model.face(
            placed([(x, 0, z), (x, 0, -z), (x, rise, 0), (x, rise, 0)]), gable, "wall", 1, 0.1
        )
    if chimney:
        foot = placed([(model.rng.uniform(-0.7, 0.7) * length, rise - 0.3, 0)])[0]
        model.box(foot - (0.25, 0, 0.22), np.add(foot, (0.25, 1.1, 0.22)), gable, "wall")


def _awning(model: Model, start: float, end: float) -> None:
    materials = model.materials
    cuts = np.linspace(start, end, (round((end - start) / 0.24) | 1) + 1)
    cloth = materials.cloth(model.rng)
    for index, (left, right) in enumerate(pairwise(cuts)):
        colour = materials.paint("plaster") if index % 2 else cloth
        stripe = [(left, 2.25, 0.75), (right, 2.25, 0.75), (right, 2.72, 0), (left, 2.72, 0)]
        model.face(stripe, colour, ink=0.5, depth=0.005)
        model.panel((left, 2.1, right, 2.25), 0.75, colour, 0.5)


def _bricks(model: Model, half: float, top: float, colour: Tint) -> None:
    """A few patches, as an artist suggests them all."""
    count = round(half * top * 1.3 / model.coarse)
    patches = model.rng.uniform(
        (0.1 - half, 0.2, 0.008), (half - 0.6, top - 0.4, 0.008), (count, 3)
    )
    marks = [
        [(0, 0, 0), (0.5, 0, 0)],
        [(0.1, 0.11, 0), (0.42, 0.11, 0)],
        [(0.3, 0, 0), (0.3, 0.11, 0)],
    ]
    model.lines(
        patches[:, None, None] + np.array(marks), 0.45, mix(model.ink_on(colour), colour, 0.25)
    )
