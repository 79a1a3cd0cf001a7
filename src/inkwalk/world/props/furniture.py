"""What stands in a room. Each piece has its back towards -Z."""

from itertools import product

import numpy as np

from inkwalk.ink.brush import UP
from inkwalk.ink.rasters import Tint
from inkwalk.world.modelling.model import BOX_CORNERS, Model
from inkwalk.world.props.trees import weed


def table(model: Model) -> None:
    _top_on_legs(model, 0.7, 0.42, 0.74)
    _vase(model, (0.0, 0.74, 0.0))
    _books(model, 0.42, 0.74, 0.1)


def side_table(model: Model) -> None:
    _top_on_legs(model, 0.28, 0.24, 0.6)
    _lamp(model, 0.6, 0.28)


def desk(model: Model) -> None:
    wood = model.materials.paint("wood")
    model.box((-0.7, 0.71, -0.33), (0.7, 0.76, 0.33), wood, "wood")
    model.box((-0.67, 0, -0.3), (-0.62, 0.71, 0.3), wood, "wood")
    model.box((0.2, 0, -0.3), (0.67, 0.71, 0.3), wood, "wood")
    _drawers(model, 0.23, 0.64, 0.7, 0.3, 3)
    _books(model, 0.4, 0.76, -0.1)
    sheet = [(-0.35, 0.77, 0.22), (-0.1, 0.77, 0.25), (-0.06, 0.77, -0.08), (-0.31, 0.77, -0.11)]
    model.face(sheet, model.materials.style.paper, ink=0.6, depth=0.005)


def workbench(model: Model) -> None:
    """With flasks on it."""
    materials = model.materials
    model.box((-0.85, 0, -0.3), (0.85, 0.85, 0.28), materials.paint("stone"), "wood")
    model.box((-0.9, 0.85, -0.33), (0.9, 0.9, 0.33), materials.paint("wood"))
    for left in (-0.8, -0.26, 0.28):
        _drawers(model, left, left + 0.52, 0.83, 0.28, 2)
    for x in (-0.6, -0.25, 0.2, 0.6):
        size = model.rng.uniform(0.7, 1.4)
        flask = size * np.array([(0, 0.07), (0.07, 0.1), (0.16, 0.04), (0.3, 0.03)])
        model.turned((x, 0.9, model.rng.uniform(-0.15, 0.15)), flask, materials.cloth(model.rng))


def chair(model: Model) -> None:
    wood = model.materials.paint("wood")
    _top_on_legs(model, 0.22, 0.21, 0.46, 0.02)
    for x in (-0.19, 0.19):
        model.box((x - 0.02, 0.46, -0.21), (x + 0.02, 0.95, -0.17), wood, ink=0.7)
    for y in (0.64, 0.82):
        model.box((-0.17, y, -0.205), (0.17, y + 0.09, -0.18), wood, ink=0.7)


def sofa(model: Model, seats: int = 3) -> None:
    materials, half = model.materials, 0.28 * seats
    cloth = materials.cloth(model.rng)
    model.box((-half, 0.08, -0.3), (half, 0.3, 0.36), cloth)
    for left in np.arange(seats) * 0.56 - half:
        model.box(
            (left + 0.01, 0.3, -0.2),
            (left + 0.55, 0.45, 0.4),
            materials.style.pale(cloth, 0.15),
            ink=0.8,
        )
        back = BOX_CORNERS * (0.55, 0.55, 0.2) + (left, 0.4, -0.32)
        back[:, 2] -= 0.16 * (back[:, 1] - 0.4)
        model.solid(back, cloth, ink=0.8)
    for side in (-1, 1):
        model.box((side * half, 0.06, -0.38), (side * (half + 0.15), 0.56, 0.37), cloth)
        roll = side * (half + 0.08)
        model.tube([(roll, 0.58, -0.38), (roll, 0.58, 0.38)], 0.1, cloth)
        model.disc((roll, 0.58, 0.385), (0, 0, 1), 0.1, cloth)
        model.lines([[(roll, 0, z), (roll, 0.06, z)] for z in (-0.3, 0.3)], 4)


def armchair(model: Model) -> None:
    sofa(model, 1)


def bed(model: Model) -> None:
    """Lengthwise along its wall."""
    materials = model.materials
    wood, linen = materials.paint("wood"), materials.style.paper
    model.box((-1.03, 0, -0.5), (-0.97, 1.0, 0.5), wood, "wood")
    model.box((0.97, 0, -0.5), (1.03, 0.68, 0.5), wood, "wood")
    model.box((-0.97, 0.22, -0.45), (-0.4, 0.5, 0.45), linen)
    model.box((-0.4, 0.16, -0.48), (0.96, 0.54, 0.48), materials.cloth(model.rng))
    model.box((-0.42, 0.2, -0.49), (-0.2, 0.555, 0.495), linen, ink=0.7)
    model.ball((-0.74, 0.56, 0), (0.2, 0.09, 0.33), linen)
    model.lines([[(x, 0.18, 0.49), (x + 0.04, 0.42, 0.49)] for x in (0.05, 0.3, 0.38, 0.7)], 0.5)


def bookcase(model: Model) -> None:
    materials, rng = model.materials, model.rng
    wood = materials.paint("wood")
    model.box((-0.52, 0, -0.18), (0.52, 1.9, -0.13), materials.paint("bark"), ink=0)
    for side in (-1, 1):
        model.box((side * 0.52, 0, -0.18), (side * 0.57, 1.9, 0.18), wood, "wood")
    model.box((-0.6, 1.9, -0.18), (0.6, 1.96, 0.2), wood)
    for y in np.arange(0.06, 1.8, 0.46):
        model.box((-0.52, y, -0.13), (0.52, y + 0.04, 0.17), wood, ink=0.7)
        left, end = -0.51, rng.uniform(0.05, 0.42)
        while left < end:
            right, top = left + rng.uniform(0.06, 0.1), y + rng.uniform(0.26, 0.38)
            colour = materials.cloth(rng)
            model.panel((left, y + 0.04, right, top), 0.13, colour, 0.55)
            model.line([(left, top - 0.06, 0.14), (right, top - 0.06, 0.14)], 0.5)
            left = right
        cover = [
            (left, y + 0.04, 0.13),
            (left, y + 0.04, -0.1),
            (left, top, -0.1),
            (left, top, 0.13),
        ]
        model.face(cover, colour, ink=0.55)


def cupboard(model: Model) -> None:
    wood = model.materials.paint("wood")
    model.box((-0.55, 0, -0.26), (0.55, 1.9, 0.26), wood, "wood")
    model.box((-0.6, 1.9, -0.26), (0.6, 1.98, 0.3), wood)
    model.line([(0, 0.1, 0.27), (0, 1.88, 0.27)], 0.8)
    for side, (bottom, top) in product((-1, 1), ((0.16, 0.75), (0.87, 1.78))):
        model.outline((side * 0.1, bottom, side * 0.46, top), 0.27, 0.55)
        model.line([(side * 0.05, 0.95, 0.29), (side * 0.05, 1.05, 0.29)], 1.8)


def chest_of_drawers(model: Model) -> None:
    wood = model.materials.paint("wood")
    model.box((-0.5, 0, -0.23), (0.5, 0.85, 0.23), wood, "wood")
    model.box((-0.54, 0.85, -0.23), (0.54, 0.89, 0.26), wood)
    _drawers(model, -0.45, 0.45, 0.83, 0.23, 3)
    _vase(model, (-0.25, 0.89, 0.0))
    _books(model, 0.25, 0.89, 0.0)


def stove(model: Model) -> None:
    iron = model.materials.paint("iron")
    model.box((-0.4, 0, -0.3), (0.4, 0.85, 0.3), model.materials.paint("stone"))
    model.panel((-0.3, 0.15, 0.3, 0.6), 0.31, iron)
    model.line([(-0.25, 0.7, 0.33), (0.25, 0.7, 0.33)], 2)
    model.turned((0.2, 0.85, -0.17), [(0, 0.07), (2.2, 0.07)], iron)
    model.turned(
        (-0.15, 0.85, 0.05),
        [(0, 0.12), (0.15, 0.14), (0.2, 0.02)],
        model.materials.cloth(model.rng),
    )


def floor_lamp(model: Model) -> None:
    model.disc(0.02 * UP, UP, 0.17, model.materials.paint("iron"))
    _lamp(model, 0.02, 1.35)


def _lamp(model: Model, foot: float, stem: float) -> None:
    model.line([foot * UP, (foot + stem) * UP], 2.5)
    shade = model.materials.style.pale(model.materials.cloth(model.rng), 0.6)
    model.turned((foot + stem) * UP, [(0, 0.21), (0.28, 0.12)], shade)
    model.hoop((foot + stem) * UP, 0.21)
    model.hoop((foot + stem + 0.28) * UP, 0.12)


def _top_on_legs(model: Model, half: float, deep: float, top: float, leg: float = 0.03) -> None:
    wood = model.materials.paint("wood")
    model.box((-half, top - 0.05, -deep), (half, top, deep), wood, "wood")
    for x, z in product((2 * leg - half, half - 2 * leg), (2 * leg - deep, deep - 2 * leg)):
        model.box((x - leg, 0, z - leg), (x + leg, top - 0.05, z + leg), wood, ink=0.7)


def _drawers(model: Model, left: float, right: float, top: float, z: float, count: int) -> None:
    height, middle = (top - 0.06) / count, (left + right) / 2
    for bottom in 0.08 + height * np.arange(count):
        model.outline((left, bottom, right, bottom + height - 0.04), z + 0.01, 0.6)
        y = bottom + height / 2
        model.line([(middle - 0.05, y, z + 0.03), (middle + 0.05, y, z + 0.03)], 1.8)


def _books(model: Model, x: float, y: float, z: float) -> None:
    for place in range(2):
        low = np.array([x - 0.15 + 0.03 * place, y + 0.05 * place, z - 0.1])
        model.box(low, np.add(low, (0.27, 0.05, 0.2)), model.materials.cloth(model.rng), ink=0.6)


def _vase(model: Model, foot: tuple[float, float, float]) -> None:
    colour: Tint = model.materials.cloth(model.rng)
    model.turned(foot, [(0, 0.05), (0.08, 0.09), (0.19, 0.04), (0.23, 0.055)], colour)
    weed(model, np.add(foot, 0.2 * UP), 0.3)
