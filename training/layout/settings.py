"""Rooms, towns and open country, laid out over the ground that is in view."""

from dataclasses import dataclass

import numpy as np

from training.layout import figures, props, scenery
from training.layout.dice import WHITE, Dice
from training.layout.stage import Material, Stage, turn

PLAIN, MOTTLE = Material.PLAIN, Material.MOTTLE


@dataclass(frozen=True)
class Floor:
    """The ground in view: from `near` to `far`, `spread` metres to each side per metre ahead."""

    near: float
    far: float
    spread: float
    yaw: float

    def spot(
        self, dice: Dice, nearest: float, farthest: float, width: float = 1
    ) -> tuple[float, float]:
        z = dice(nearest, farthest)
        return dice(-width, width) * z * self.spread, z

    def turned(self, x: float, z: float) -> tuple[float, float]:
        x, _, z = turn(self.yaw) @ [x, 0, z]
        return x, z


def room(stage: Stage, dice: Dice, floor: Floor, eye_height: float) -> Floor:
    corridor = dice.chance(0.25)
    left, right = (dice(1, 1.8) if corridor else dice(1.5, 5) for _ in range(2))
    far = dice(10, 22) if corridor else floor.near + dice(1.5, 5)
    floor = Floor(floor.near, far, floor.spread, floor.yaw * (0.3 if corridor else 1))
    ceiling = max(eye_height + 0.4, dice(2.4, 3.3))
    stage.begin("ground", 0, 0, floor.yaw)
    boards = dice.pick(PLAIN, PLAIN, Material.PLANK, Material.TILE, MOTTLE)
    stage.box(
        [0, -0.5, 0], [30, 0.5, 30], dice.pick(dice.brown(), dice.pale(), dice.colour()), boards
    )
    stage.begin("ceiling", 0, 0, floor.yaw)
    stage.box([0, ceiling + 0.5, 0], [30, 0.5, 30], dice.pale(), dice.pick(PLAIN, Material.TILE))
    for z in np.arange(2, far, 2.5 if corridor else 5):
        stage.box([0, ceiling, z], [0.4, 0.04, 0.2], WHITE)
    paint, trim = dice.pick(dice.pale(), dice.pale(), dice.colour()), dice.pick(dice.brown(), WHITE)
    facing = dice.pick(*[PLAIN] * 4, Material.PLANK, Material.BRICK, MOTTLE, Material.TILE)
    skirting = dice.pick(0.07, 0.07, 0.5)
    for x, z, quarter, length in (
        (0, far, 0, 6),
        (-left, far / 2, -1, far / 2 + 1),
        (right, far / 2, 1, far / 2 + 1),
    ):
        stage.begin("wall", *floor.turned(x, z), floor.yaw + quarter * np.pi / 2)
        stage.box([0, 2, 0.1], [length, 4, 0.1], paint * dice(0.85, 1), facing)
        stage.box([0, skirting, 0], [length, skirting, 0.02], trim)
        scenery.hang_fittings(stage, dice, length, trim)
    for _ in range(dice.count(0, 2) if corridor else dice.count(2, 8)):
        z = dice.pick(far - 0.5, dice(max(2, floor.near * 0.8), far - 0.4))
        yaw = floor.yaw + dice.pick(0, 0, np.pi / 2, dice(0, 6))
        props.prop(stage, dice, *floor.turned(dice(0.4 - left, right - 0.4), z), yaw, indoors=True)
    return floor


def outdoors(stage: Stage, dice: Dice, floor: Floor) -> Floor:
    town = dice.chance(0.35)
    paving = (
        dice.pick(dice.pale() * 0.8, dice.brown()),
        dice.pick(PLAIN, PLAIN, Material.TILE, MOTTLE, Material.BRICK),
    )
    turf = (dice.pick(dice.green(), dice.green(), dice.brown()), Material.GRASS)
    stage.begin("ground", 0, 0, floor.yaw)
    stage.box(
        [0, -0.5, 0],
        [900, 0.5, 900],
        *(
            paving
            if town
            else dice.pick(turf, turf, turf, (dice.brown(), MOTTLE), (dice.pale(), PLAIN))
        ),
    )
    if dice.chance(0.45):
        stage.begin(
            "ground",
            dice(-2, 2),
            floor.near * 1.4,
            dice.pick(floor.yaw, floor.yaw + np.pi / 2, dice(0, 3)),
        )
        width = dice(0.5, 2.8)
        stage.box([0, 0, 0], [width + 0.15, 0.01, 200], dice.pale())
        stage.box(
            [0, 0, 0],
            [width, 0.02, 200],
            dice.pick(dice.pale() * 0.7, dice.brown()),
            dice.pick(PLAIN, MOTTLE),
        )
    (_town if town else _country)(stage, dice, floor)
    for _ in range(dice.pick(0, 1, 1, 2) if town else dice.pick(0, 0, 0, 1)):
        props.vehicle(
            stage,
            dice,
            *floor.spot(dice, floor.near + 2.5, floor.far + 3, 0.9),
            dice.pick(floor.yaw, dice(0, 6.3)),
        )
    for _ in range(dice.count(0, 3)):
        props.prop(
            stage,
            dice,
            *floor.spot(dice, max(2.5, floor.near), floor.far),
            dice.normal(0.6),
            indoors=False,
        )
    return floor


def _town(stage: Stage, dice: Dice, floor: Floor) -> None:
    if dice.chance(0.3):
        for side in figures.SIDES:
            kerb = dice(3, 6)
            for plot in range(4):
                x, z = floor.turned(side * kerb, floor.near + 3 + plot * 8)
                scenery.house(stage, dice, x, z, floor.yaw * 0.4 + side * np.pi / 2)
    else:
        front = floor.far + dice(0, 10)
        for plot in range(-2, 3):
            if dice.chance(0.8):
                scenery.house(stage, dice, *floor.turned(plot * 8, front + dice()), floor.yaw)
    for _ in range(dice.count(0, 2)):
        scenery.tree(stage, dice, *floor.spot(dice, floor.near + 2, floor.far + 4))


def _country(stage: Stage, dice: Dice, floor: Floor) -> None:
    edge, leaves = (
        dice.pick("forest", "stones", "fence", "fence", "hedge", "open", "open", "open"),
        dice.green(),
    )
    reach = floor.far * floor.spread * 1.2
    if edge == "forest":
        scenery.forest(stage, dice, floor.far + dice(2, 14), floor.spread)
    elif edge == "stones":
        scenery.stone_wall(stage, dice, floor.far * 0.85, floor.yaw * 0.6, reach)
    elif edge == "fence":
        scenery.fence(stage, dice, floor.far, floor.yaw * 0.6)
    elif edge == "hedge":
        for x in np.arange(-reach - 1, reach + 1, 1.3):
            scenery.bush(stage, dice, x, floor.far + 1 + x * floor.yaw * 0.3, dice(1, 2), leaves)
    for _ in range(dice.pick(0, 0, 0, 1, 2)):
        scenery.house(stage, dice, *floor.spot(dice, floor.far + 2, floor.far + 25), dice(-1, 1))
    for _ in range(dice.pick(0, 3, 5)):
        stage.begin(dice.pick("plant", "wall"), dice(-150, 150), dice(150, 250))
        stage.ball(
            [0, 0, 0],
            [dice(40, 110), dice(4, 30), 30],
            dice.pick(dice.green(), dice.pale()),
            dice.pick(PLAIN, MOTTLE),
        )
    for _ in range(dice.pick(0, 1, 3, 6, 12)):
        scenery.tree(
            stage, dice, *floor.spot(dice, floor.near + 2, floor.far + dice.pick(2, 12, 50), 1.1)
        )
    for _ in range(dice.pick(0, 1, 3)):
        scenery.bush(
            stage, dice, *floor.spot(dice, floor.near + 1, floor.far), dice(0.3, 1.1), dice.green()
        )
    for _ in range(dice.pick(0, 0, 6, 25)):
        scenery.weed(stage, dice, *floor.spot(dice, floor.near, floor.near * 2), leaves)
