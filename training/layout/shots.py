"""Composes a random panel: a setting, a cast and a camera."""

from dataclasses import dataclass

import numpy as np

from inkwalk.schema import SceneKind
from training.layout import animals, figures, props, scenery
from training.layout.dice import Dice
from training.layout.settings import Floor, outdoors, room
from training.layout.stage import Stage, View, turn

SIDE = 500  # Square root of a panel's area, in pixels.
EVERYDAY = (*["scene"] * 13, *["faces"] * 6, *["animal"] * 4, "doodle")
TRICKY = ("sitter", "sitter", "backs", "backs", "undergrowth")  # What everyday scenes seldom show.


@dataclass(frozen=True)
class Shot:
    stage: Stage
    view: View
    kind: SceneKind
    blank: bool
    """Nothing is drawn behind the figures."""
    doodle: bool
    """Stick figures, in plain line."""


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
        floor = room(stage, dice, floor, eye_height) if indoors else outdoors(stage, dice, floor)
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
        animals.animal(stage, dice, across * z * floor.spread, z, scale)
    for _ in range(dice.pick(0, 0, 0, 1, 2)):
        figures.person(stage, dice, *floor.spot(dice, floor.near * 1.6, floor.far))
    for _ in range(dice.pick(0, 0, 0, 0, 3)):
        animals.bird(stage, dice, *floor.spot(dice, floor.near * 1.3, floor.far))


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
    animals.animal(
        stage, dice, *floor.spot(dice, floor.near, floor.near * 1.2, 0.5), dice(0.7, 1.3)
    )


def _passers_by(stage: Stage, dice: Dice, floor: Floor) -> None:
    farthest = max(floor.near * 1.1, min(floor.far - 0.5, floor.near * 1.7))
    for _ in range(dice.pick(0, 1, 1, 2, 2, 3, 3, 5, 7)):
        x, z = floor.spot(dice, floor.near * dice.pick(0.7, 1, 1.05), farthest, 0.85)
        if dice.chance(0.8):
            figures.person(stage, dice, x, z)
        elif dice.chance(0.85):
            animals.animal(stage, dice, x, z, dice(0.6, 1.9))
        else:
            animals.bird(stage, dice, x, z)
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
