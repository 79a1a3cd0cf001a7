"""Plants, buildings and walls."""

import numpy as np

from inkwalk.arrays import Array
from training.layout.dice import BLACK, WHITE, Dice
from training.layout.figures import SIDES
from training.layout.stage import BOX, ELLIPSOID, Material, Stage, turn

LEAF = Material.LEAF


def tree(stage: Stage, dice: Dice, x: float, z: float) -> None:
    stage.begin("plant", x, z, dice(0, 6), dice(0.7, 1.5))
    bark, leaves = dice.brown() * 0.7, dice.green() if dice.chance(0.8) else dice.colour()
    height, habit = dice(1.8, 3.2), dice.pick("fir", "bare", "leafy", "leafy", "leafy")
    stage.rod([0, 0, 0], [dice(-0.2, 0.2), height, 0], dice(0.1, 0.28), bark, Material.HAIR, 0.7)
    for bough in range(5):
        if habit == "fir":
            spread = 1.5 - bough * 0.28
            stage.cone([0, 2 + bough * 0.8, 0], [spread, 0.8, spread], leaves, LEAF, taper=0.05)
            continue
        fork = np.array([dice(-1.5, 1.5), height + dice(0.5, 2.2), dice(-1.5, 1.5)])
        stage.rod([0, height * dice(0.7, 1), 0], fork, 0.08, bark, taper=0.4, joined=True)
        for _ in range(3):
            if habit == "bare":
                stage.rod(fork, fork + dice.vector(-0.6, 1), 0.03, bark, taper=0.4, joined=True)
            else:
                clump = fork + dice.vector(-0.6, 0.6)
                stage.ball(
                    clump,
                    dice.vector(0.35, 0.95),
                    leaves * dice(0.85, 1.1),
                    LEAF,
                    joined=dice.chance(0.7),
                )


def bush(stage: Stage, dice: Dice, x: float, z: float, scale: float, leaves: Array) -> None:
    stage.begin("plant", x, z, 0, scale)
    for _ in range(9):
        centre = [dice(-0.7, 0.7), dice(0.1, 0.7), dice(-0.4, 0.4)]
        stage.ball(
            centre, dice.vector(0.2, 0.5), leaves * dice(0.85, 1.1), LEAF, joined=dice.chance(0.7)
        )


def weed(stage: Stage, dice: Dice, x: float, z: float, leaves: Array) -> None:
    """A low tuft counts as ground, a leafy stalk as a plant."""
    leafy = dice.chance(0.3)
    stage.begin("plant" if leafy else "ground", x, z, 0, dice(0.8, 1.5))
    for _ in range(dice.count(5, 10)):
        tip = np.array(
            [dice.normal(0.09), dice(0.2, 0.5) if leafy else dice(0.07, 0.22), dice.normal(0.06)]
        )
        stage.rod([tip[0] * 0.3, 0, 0], tip, 0.008, leaves * dice(0.7, 1.1), taper=0.2)
        for _ in range(2 * leafy):
            axes = turn(dice.normal(0.5), 0, dice(0, 3))
            stage.ball(
                tip * dice(0.4, 1),
                [dice(0.04, 0.09), 0.028, 0.006],
                leaves * dice(0.8, 1.2),
                axes=axes,
            )


def forest(stage: Stage, dice: Dice, near: float, spread: float) -> None:
    stage.begin("plant", 0, 0)
    leaves, bark = dice.green(), dice.pick(dice.brown() * 0.7, dice.pale())
    stage.box([0, 1, near + 16], [90, dice(2, 9), 0.1], leaves * dice(0.4, 1.2), LEAF)
    for _ in range(50):
        z = near + dice(0, 14)
        crown = np.array([dice(-1.1, 1.1) * z * spread, dice(3, 6), z])
        stage.rod([crown[0] + dice(-0.3, 0.3), 0, z], crown, dice(0.06, 0.2), bark * dice(0.7, 1.1))
        for _ in range(3):
            stage.ball(
                crown + dice.vector(-1, 2),
                dice.vector(0.6, 1.5),
                leaves * dice(0.7, 1.2),
                LEAF,
                joined=dice.chance(0.6),
            )


def window(
    stage: Stage,
    centre: tuple[float, float],
    size: tuple[float, float],
    frame: Array,
    glass: Array,
    panes: tuple[int, int],
) -> None:
    stage.box([*centre, 0], [size[0] + 0.07, size[1] + 0.07, 0.04], frame)
    pane = np.divide(size, panes)
    for cell in np.ndindex(*panes):
        middle = np.subtract(centre, size) + pane * (2 * np.array(cell) + 1)
        stage.box([*middle, 0], [*(pane - 0.025), 0.05], glass)


def house(stage: Stage, dice: Dice, x: float, z: float, yaw: float) -> None:
    stage.begin("wall", x, z, yaw)
    width, depth, storeys = dice(3, 4.2), dice(2.5, 4), dice.pick(1, 1, 2, 2, 3, 5)
    facing = dice.pick(
        Material.PLAIN, Material.PLAIN, Material.BRICK, Material.STRIPE, Material.MOTTLE
    )
    stage.box(
        [0, storeys * 1.45, depth],
        [width, storeys * 1.45, depth],
        dice.pick(dice.pale(), dice.brown(), dice.colour()),
        facing,
    )
    trim, glass = dice.pick(WHITE, dice.colour()), dice.pick(BLACK * 2, dice.pale(), dice.colour())
    bays, panes, shop = (
        int(width / dice(0.8, 1.3)),
        (dice.count(1, 2), dice.count(1, 3)),
        dice.chance(0.3),
    )
    tiles, window_width = dice.colour() * 0.7, dice(0.3, 0.55)
    for side in SIDES if storeys < 3 else ():
        ridge = [0, storeys * 2.9 + depth * 0.3, depth + side * depth * 0.55]
        stage.box(
            ridge, [width + 0.3, 0.06, depth * 0.66], tiles, Material.BRICK, turn(0, side * 0.55)
        )
    for floor in np.arange(storeys) * 2.9:
        stage.box([0, floor + 2.85, depth], [width + 0.1, 0.06, depth + 0.1], trim)
        for bay in range(bays):
            across = width * ((2 * bay + 1) / bays - 1)
            if floor == 0 and (shop or bay == bays // 2):
                size = (width / bays * 0.8 if shop else 0.5, 1.05)
                window(stage, (across, 1.1), size, trim, dice.pick(glass, dice.brown()), panes)
            else:
                window(stage, (across, floor + 1.6), (window_width, 0.65), trim, glass, panes)
        for side, along in ((side, along) for side in SIDES for along in (0.5, 1.5)):
            stage.box([side * width, floor + 1.6, depth * along], [0.04, 0.7, 0.5], trim)
            stage.box([side * width, floor + 1.6, depth * along], [0.05, 0.6, 0.4], glass)


def fence(stage: Stage, dice: Dice, z: float, yaw: float) -> None:
    stage.begin("wall", 0, z, yaw)
    colour = dice.pick(dice.brown(), dice.brown(), dice.pale())
    if dice.chance(0.7):
        height = dice(0.5, 1.6)
        material = dice.pick(
            Material.BRICK, Material.PLANK, Material.PLANK, Material.HAIR, Material.MOTTLE
        )
        stage.box([0, height, 0], [14, height, 0.12], colour, material)
        return
    for x in np.arange(-14, 14, dice.pick(0.25, 1.5)):
        stage.box([x, 0.6, 0], [0.05, dice(0.55, 0.65), 0.03], colour)
    for rail in (0.35, 0.7, 1):
        stage.box([0, rail, 0.04], [14, 0.04, 0.02], colour)


def stone_wall(stage: Stage, dice: Dice, z: float, yaw: float, reach: float) -> None:
    stage.begin("wall", 0, z, yaw)
    stone, course, courses = (
        dice.pick(dice.pale() * 0.85, dice.brown()),
        dice(0.07, 0.13),
        dice.count(5, 13),
    )
    stage.box([0, course * courses, 0.15], [14, course * courses, 0.1], stone * 0.6)
    for row in range(courses):
        x = -reach
        while x < reach:
            size = [dice(1, 2.8) * course, course * dice(0.85, 1.1), dice(0.08, 0.12)]
            centre, tilt = [x + size[0], course * (2 * row + 1), 0], turn(0, 0, dice(-0.08, 0.08))
            stage.add(
                dice.pick(BOX, BOX, ELLIPSOID),
                centre,
                size,
                stone * dice(0.85, 1.1),
                Material.MOTTLE,
                tilt,
            )
            x += 2.05 * size[0]


def hang_fittings(stage: Stage, dice: Dice, length: float, trim: Array) -> None:
    """Doors, windows and pictures along the room wall that was begun last."""
    for x in np.arange(-length + dice(), length, dice(1.3, 2.4)):
        fitting = dice.pick("door", "window", "picture", "nothing")
        if fitting == "door":
            window(
                stage,
                (x, 1),
                (0.42, 1),
                trim,
                dice.pick(dice.brown(), dice.pale(), BLACK * 2),
                (1, dice.count(1, 2)),
            )
            stage.ball([x + 0.33, 1, -0.07], 0.035, BLACK)
        elif fitting == "window":
            window(
                stage,
                (x, 1.6),
                (dice(0.4, 0.7), dice(0.4, 0.7)),
                trim,
                dice.pale(),
                (dice.count(1, 3), dice.count(1, 2)),
            )
            curtain = dice.colour()
            for side in SIDES if dice.chance(0.4) else ():
                stage.box([x + side * 0.7, 1.5, -0.07], [0.2, 0.9, 0.03], curtain, Material.HAIR)
        elif fitting == "picture":
            window(
                stage,
                (x, dice(1.4, 1.9)),
                (dice(0.15, 0.5), dice(0.15, 0.35)),
                dice.brown(),
                dice.colour(),
                (1, 1),
            )
