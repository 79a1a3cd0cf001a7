"""Furniture, vehicles and other things that stand about."""

import numpy as np

from inkwalk.arrays import Array
from training.layout.dice import BLACK, WHITE, Dice
from training.layout.figures import SIDES
from training.layout.stage import Material, Stage


def prop(stage: Stage, dice: Dice, x: float, z: float, yaw: float, indoors: bool) -> None:
    stage.begin("thing", x, z, yaw, dice(0.85, 1.2))
    if indoors:
        build = dice.pick(
            _table, _table, _seat, _sofa, _sofa, _shelf, _shelf, _crate, _barrel, _lamp
        )
    else:
        build = dice.pick(
            _seat, _seat, _crate, _barrel, _barrel, _rocks, _rocks, _lamp, _sign, _table
        )
    build(stage, dice, dice.pick(dice.brown(), dice.colour()))


def long_seat(stage: Stage, dice: Dice, x: float, z: float, yaw: float) -> None:
    """A sofa, or a bench of slats with the view showing between them."""
    stage.begin("thing", x, z, yaw)
    colour, width = dice.colour(), dice(0.75, 1.15)
    if dice.chance(0.3):
        _sofa(stage, dice, colour)
        return
    iron = dice.pick(colour, BLACK * 3, dice.colour())
    _legs(stage, width * 0.8, 0.2, 0.42, iron)
    for depth in (-0.13, 0.1):
        stage.box([0, 0.43, depth], [width, 0.025, 0.1], colour)
    for height in (0.82, 0.62)[: dice.count(1, 2)]:
        stage.box([0, height, 0.24], [width, 0.07, 0.02], colour)
    for side in SIDES:
        stage.box([side * width * 0.8, 0.65, 0.27], [0.025, 0.23, 0.025], iron)


def _legs(stage: Stage, width: float, depth: float, height: float, colour: Array) -> None:
    for x in SIDES:
        for z in SIDES:
            stage.box([x * width, height / 2, z * depth], [0.03, height / 2, 0.03], colour)


def _table(stage: Stage, dice: Dice, colour: Array) -> None:
    width = dice(0.4, 0.9)
    _legs(stage, width - 0.05, 0.35, 0.72, colour)
    stage.box([0, 0.74, 0], [width, dice.pick(0.03, 0.08), 0.42], colour)
    if dice.chance(0.3):
        stage.box([0, 1.05, 0], [0.36, 0.28, 0.25], dice.colour())
        stage.box([0, 1.05, 0], [0.29, 0.22, 0.26], dice.pale())
    for _ in range(dice.count(0, 4)):
        height = dice(0.03, 0.15)
        centre = [dice(-width, width) * 0.8, 0.77 + height, dice(-0.3, 0.3)]
        stage.add(
            dice.count(0, 2),
            centre,
            [dice(0.04, 0.12), height, 0.07],
            dice.colour(),
            taper=dice(0.4, 1),
        )


def _seat(stage: Stage, dice: Dice, colour: Array) -> None:
    width = dice.pick(0.23, dice(0.7, 1.2))
    _legs(stage, width - 0.03, 0.2, 0.45, colour)
    stage.box([0, 0.46, 0], [width, 0.025, 0.23], colour, Material.STRIPE)
    for height in (0.65, 0.85):
        stage.box([0, height, 0.22], [width, 0.06, 0.02], colour)
    for side in SIDES:
        stage.box([side * (width - 0.03), 0.7, 0.24], [0.025, 0.25, 0.025], colour)


def _sofa(stage: Stage, dice: Dice, colour: Array) -> None:
    width = dice(0.4, 1)
    stage.box([0, 0.25, 0], [width, 0.22, dice.pick(0.4, 0.4, 0.9)], colour, Material.CLOTH)
    stage.box([0, 0.6, 0.4], [width, 0.38, 0.1], colour, Material.CLOTH)
    stage.ball([0, 0.55, 0.2], [width * 0.8, 0.18, 0.2], dice.pale())
    for side in SIDES:
        stage.limb([side * width, 0.5, -0.35], [side * width, 0.52, 0.35], 0.14, colour, taper=1)


def _shelf(stage: Stage, dice: Dice, colour: Array) -> None:
    boards = dice.count(2, 5)
    stage.box([0, boards * 0.2, 0.1], [0.55, boards * 0.2 + 0.03, 0.15], colour)
    for board in range(boards):
        stage.box([0, board * 0.4 + 0.02, 0], [0.55, 0.02, 0.2], colour)
        for x in np.arange(-0.48, 0.5, 0.11):
            height = dice(0.08, 0.16)
            stage.box([x, board * 0.4 + 0.04 + height, -0.05], [0.045, height, 0.1], dice.colour())


def _crate(stage: Stage, dice: Dice, colour: Array) -> None:
    size = [dice(0.2, 0.6), dice(0.2, 0.5), dice(0.2, 0.4)]
    stage.box(
        [0, size[1], 0], size, colour, dice.pick(Material.PLAIN, Material.PLANK, Material.STRIPE)
    )
    stage.box([0, size[1] * 2, 0], [size[0] + 0.02, 0.03, size[2] + 0.02], colour * 0.8)


def _barrel(stage: Stage, dice: Dice, colour: Array) -> None:
    height, radius = dice(0.15, 0.5), dice(0.2, 0.4)
    stage.cone(
        [0, height, 0],
        [radius, height, radius],
        colour,
        dice.pick(Material.PLAIN, Material.PLANK, Material.BRICK),
    )
    for hoop in (0.4, 1.5, 1.95):
        stage.cone([0, height * hoop, 0], [radius + 0.015, 0.025, radius + 0.015], colour * 0.6)


def _rocks(stage: Stage, dice: Dice, colour: Array) -> None:
    stone = dice.pick(colour, dice.pale() * 0.8, dice.pale())
    for _ in range(dice.count(1, 3)):
        centre = [dice(-0.3, 0.3), 0.15, dice(-0.2, 0.2)]
        stage.ball(
            centre, dice.vector(0.15, 0.5), stone, dice.pick(Material.MOTTLE, Material.CLOTH)
        )


def _sign(stage: Stage, dice: Dice, colour: Array) -> None:
    stage.box([0, 0.6, 0], [0.04, 0.6, 0.04], colour)
    stage.box(
        [0, dice(0.6, 1.5), -0.05],
        [dice(0.3, 0.5), dice(0.25, 0.5), 0.02],
        dice.pale(),
        Material.STRIPE,
    )


def _lamp(stage: Stage, dice: Dice, colour: Array) -> None:
    height = dice.pick(1.4, dice(2, 3.5))
    stage.rod([0, 0, 0], [0, height, 0], 0.05, colour)
    stage.cone([0, height, 0], [0.22, 0.16, 0.22], dice.pale(), taper=0.5)
    stage.cone([0, 0.05, 0], [0.16, 0.05, 0.16], colour)


def scattered_fruit(stage: Stage, dice: Dice, x: float, z: float) -> None:
    colour = dice.colour()
    for _ in range(dice.count(3, 12)):
        stage.begin("thing", x + dice(-0.5, 0.5), z + dice(-0.5, 0.5))
        radius = dice(0.06, 0.13)
        stage.ball([0, radius, 0], radius, colour * dice(0.8, 1.05))


def vehicle(stage: Stage, dice: Dice, x: float, z: float, yaw: float) -> None:
    stage.begin("thing", x, z, yaw)
    dice.pick(_cart, _car, _car, _car)(stage, dice, dice.colour())


def _cart(stage: Stage, dice: Dice, colour: Array) -> None:
    stage.box([0, 1.05, 0], [1.4, 0.3, 0.7], dice.brown(), Material.STRIPE)
    stage.rod([1.4, 0.8, 0], [2.8, 0.4, 0], 0.04, colour)
    angles = np.linspace(0, 2 * np.pi, 13)
    rim = 0.55 * np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    for hub in ([x * 0.9, 0.55, z * 0.82] for x in SIDES for z in SIDES):
        for spoke in range(12):
            stage.rod(hub, hub + rim[spoke], 0.02, colour)
            stage.rod(hub + rim[spoke], hub + rim[spoke + 1], 0.04, colour, taper=1, joined=True)


def _car(stage: Stage, dice: Dice, colour: Array) -> None:
    stage.box([0, 0.62, 0], [2, 0.28, 0.8], colour)
    stage.ball([1.1, 0.8, 0], [1, 0.26, 0.85], colour, joined=True)
    length, height = dice.pick((1.6, 0.55), (1, 0.3), (0.6, 0.35))
    glass = dice.pick(dice.pale(), BLACK * 3)
    stage.box([-0.3, 0.9 + height, 0], [length, height, 0.76], colour)
    stage.box([-0.3, 0.95 + height, 0], [length + 0.01, height * 0.65, 0.66], glass)
    stage.box([2.1, 0.66, 0], [0.12, 0.12, 0.4], BLACK * 4, Material.STRIPE)
    for side in SIDES:
        stage.box(
            [-0.3 + side * length * 0.48, 0.95 + height, 0],
            [length * 0.42, height * 0.65, 0.77],
            glass,
        )
        stage.ball([2.02, 0.72, side * 0.58], 0.13, WHITE)
        stage.box([side * 2.1, 0.4, 0], [0.08, 0.06, 0.85], dice.pale())
        for x in (-1.25, 1.25):
            stage.rod([x, 0.34, side * 0.72], [x, 0.341, side * 0.92], 0.34, BLACK * 2, taper=1)
            stage.rod([x, 0.34, side * 0.71], [x, 0.341, side * 0.93], 0.19, dice.pale(), taper=1)
