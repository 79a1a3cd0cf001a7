"""Composes a random panel: a setting, a cast and a camera."""

from dataclasses import dataclass

import numpy as np

from inkwalk.schema import SceneKind
from training.layout import figures, props, scenery
from training.layout.dice import WHITE, Dice
from training.layout.stage import Material, Stage, View, turn

SIDE = 500  # Square root of a panel's area, in pixels.
EVERYDAY = (*["scene"] * 13, *["faces"] * 6, *["animal"] * 4, "doodle")
TRICKY = ("sitter", "sitter", "backs", "backs", "undergrowth")  # What everyday scenes seldom show.
PLAIN, MOTTLE = Material.PLAIN, Material.MOTTLE


@dataclass(frozen=True)
class Shot:
    stage: Stage
    view: View
    kind: SceneKind
    blank: bool
    """Nothing is drawn behind the figures."""
    doodle: bool
    """Stick figures, in plain line."""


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


def compose(dice: Dice, subjects: tuple[str, ...]) -> Shot:
    subject = dice.pick(*subjects)
    aspect = np.exp(dice(-0.55, 0.6) if dice.chance(0.85) else dice(-1.1, 1.2))
    width, height = int(SIDE * aspect**0.5), int(SIDE / aspect**0.5)
    indoors = dice.chance({"animal": 0.15, "faces": 0.55, "undergrowth": 0}.get(subject, 0.4))
    blank = dice.chance({"doodle": 1, "faces": 0.35}.get(subject, 0.1))
    focal, eye_height, horizon = _lens(dice, subject, indoors, height)
    near = float(
        np.clip(
            focal * eye_height / max(height - horizon, 0.12 * height),
            1.2 if subject == "animal" else 2.4,
            9,
        )
    )
    yaw = dice.pick(0, dice(-0.7, 0.7), dice(-0.7, 0.7))
    floor = Floor(near, max(near, 2) * dice(1.4, 3.2), width / focal / 2, yaw)
    stage = Stage()
    if not blank:
        floor = _room(stage, dice, floor, eye_height) if indoors else _outdoors(stage, dice, floor)
    elif subject != "faces":
        stage.begin("ground", 0, 0)
        stage.box([0, -0.5, 0], [300, 0.5, floor.far * 2], dice.pale())
    if subject == "faces":
        eye_height = _faces(stage, dice, floor, focal / height, horizon / height)
    else:
        CASTS[subject](stage, dice, floor)
    if subject in ("scene", "animal") and dice.chance(0.35):
        props.prop(stage, dice, *floor.spot(dice, near, near * 1.6), dice.normal(0.6), indoors)
    pitch = np.arctan((height / 2 - horizon) * dice.pick(0, 0.5, 1) / focal)
    axes = turn(0, pitch, dice.normal(dice.pick(0.01, 0.01, 0.01, 0.01, 0.12)))
    view = View(
        width,
        height,
        focal,
        horizon + focal * np.tan(pitch),
        horizon,
        np.array([0, eye_height, 0]),
        axes,
    )
    kind = "close_up" if subject == "faces" else "indoors" if indoors and not blank else "outdoors"
    return Shot(stage, view, kind, blank, subject == "doodle")


def _lens(dice: Dice, subject: str, indoors: bool, height: int) -> tuple[float, float, float]:
    """Focal length, eye height and horizon row."""
    focal = SIDE * dice(0.8, 1.6)
    if subject == "faces":
        return focal, 1.5, height * dice(0.35, 0.7)
    if subject in ("sitter", "backs"):
        return focal, dice(1, 1.9), height * dice(0.15, 0.55)
    if subject in ("animal", "undergrowth"):
        return focal, dice(0.5, 1.2), height * dice(0, 0.62)
    if subject == "doodle":
        return focal, dice(1.2, 1.7), height * dice(0.45, 0.7)
    eye_height = dice.pick(
        dice(0.7, 1.7), dice(1.2, 2), dice(1.2, 2), dice(1.2, 2) if indoors else dice(2, 5)
    )
    low = dice(0.55, 0.85) if indoors else dice(0.6, 1.1)
    horizon = dice.pick(
        dice(0.25, 0.6), dice(0.25, 0.6), dice(0.25, 0.6), dice(0, 0.35), dice(-0.3, 0.3), low
    )
    return focal, eye_height, height * horizon


def _faces(stage: Stage, dice: Dice, floor: Floor, zoom: float, horizon: float) -> float:
    """People from the waist up, down to a face that overflows. Returns the eye's height."""
    count = dice.pick(1, 1, 1, 2, 2, 3, 4)
    metres_shown = dice.pick(dice(0.36, 0.6), dice(0.5, 1.3), dice(0.5, 1.3)) * (0.85 + 0.2 * count)
    distance = max(zoom * metres_shown, 0.6)
    heads = []
    for index in range(count):
        z = distance * (dice(1, 1.6) if index else 1)
        across = (2 * index + 1) / count - 1 + dice(-0.3, 0.3)
        heads.append(figures.person(stage, dice, across * z * floor.spread * 0.85, z, upright=True))
    return heads[0][0][1] - (horizon - dice(0.3, 0.55)) * distance / zoom


def _animal_portrait(stage: Stage, dice: Dice, floor: Floor) -> None:
    count = dice.pick(1, 1, 2, 2, 3)
    for index in range(count):
        z = floor.near * dice(1.1, 1.4)
        across = (2 * index + 1) / count - 1 + dice(-0.25, 0.25)
        scale = min(z * floor.spread * dice(0.9, 1.6) / count**0.6, 1.8)
        figures.animal(stage, dice, across * z * floor.spread, z, scale)
    for _ in range(dice.pick(0, 0, 0, 1, 2)):
        figures.person(stage, dice, *floor.spot(dice, floor.near * 1.6, floor.far))
    for _ in range(dice.pick(0, 0, 0, 0, 3)):
        figures.bird(stage, dice, *floor.spot(dice, floor.near * 1.3, floor.far))


def _doodles(stage: Stage, dice: Dice, floor: Floor) -> None:
    count, z = dice.count(1, 3), floor.near * dice(1.1, 1.4)
    for index in range(count):
        figures.stick_figure(
            stage, dice, ((2 * index + 1) / count - 1) * z * floor.spread * dice(0.5, 0.9), z
        )


def _sitter(stage: Stage, dice: Dice, floor: Floor) -> None:
    x, z = floor.spot(dice, floor.near * 1.1, floor.near * 1.5, 0.4)
    yaw = dice.normal(0.45) + np.pi * dice.chance(0.2)
    props.long_seat(stage, dice, x, z, yaw)
    along = turn(yaw)[:, 0] * dice(-0.4, 0.4)
    figures.person(stage, dice, x + along[0], z + along[2], yaw=yaw + np.pi, seated=True)


def _backs(stage: Stage, dice: Dice, floor: Floor) -> None:
    """People seen from behind and from the front, side by side, so that only that differs."""
    count = dice.count(1, 3)
    for index in range(count):
        z = floor.near * dice(0.8, 1.5)
        x = ((2 * index + 1) / count - 1) * z * floor.spread * 0.8
        figures.person(stage, dice, x, z, yaw=dice.normal(0.45) + np.pi * dice.chance(0.35))


def _undergrowth(stage: Stage, dice: Dice, floor: Floor) -> None:
    leaves = dice.green()
    for _ in range(dice.count(30, 70)):
        scenery.weed(stage, dice, *floor.spot(dice, floor.near * 0.9, floor.near * 1.8), leaves)
    figures.animal(
        stage, dice, *floor.spot(dice, floor.near, floor.near * 1.2, 0.5), dice(0.7, 1.3)
    )


def _passers_by(stage: Stage, dice: Dice, floor: Floor) -> None:
    farthest = max(floor.near * 1.1, min(floor.far - 0.5, floor.near * 1.7))
    for _ in range(dice.pick(0, 1, 1, 2, 2, 3, 3, 5, 7)):
        x, z = floor.spot(dice, floor.near * dice.pick(0.7, 1, 1.05), farthest, 0.85)
        if dice.chance(0.8):
            figures.person(stage, dice, x, z)
        elif dice.chance(0.85):
            figures.animal(stage, dice, x, z, dice(0.6, 1.9))
        else:
            figures.bird(stage, dice, x, z)
    if dice.chance(0.12):
        props.scattered_fruit(stage, dice, *floor.spot(dice, floor.near, floor.near * 1.4))


CASTS = {
    "scene": _passers_by,
    "animal": _animal_portrait,
    "doodle": _doodles,
    "sitter": _sitter,
    "backs": _backs,
    "undergrowth": _undergrowth,
}


def _room(stage: Stage, dice: Dice, floor: Floor, eye_height: float) -> Floor:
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


def _outdoors(stage: Stage, dice: Dice, floor: Floor) -> Floor:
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
