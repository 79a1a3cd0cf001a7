"""One training example: a drawn panel's features beside the truth about it."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.vision.classes import CLASSES
from inkwalk.vision.dino import patch_features
from inkwalk.vision.layout_head import BOX_FLOOR, KINDS, SUBPATCHES
from training.layout import inking, lettering
from training.layout.buffers import OBJECTS, look
from training.layout.dice import BLACK, Dice
from training.layout.shots import EVERYDAY, TRICKY, Shot, compose
from training.layout.stage import Material

PATCHES = (20, 22, 22, 26)  # Several, as panels are read at more than one scale.
EVERYDAY_SCENES = 640
SCENES = 800  # The rest are tricky ones.
BALLOON = CLASSES.index("balloon")
STICK_WIDTH = 15  # A stick figure's lines are too thin to label a patch, so its label is wider.


@dataclass(frozen=True)
class Drawing:
    shot: Shot
    image: Rgb
    label: Array
    owner: Array
    """Each figure, thing and balloon has its own number; all else is 0."""
    depth: Array


def drawing(seed: int, subjects: tuple[str, ...] = ()) -> Drawing:
    dice = Dice(seed)
    shot = compose(dice, subjects or (EVERYDAY if seed < EVERYDAY_SCENES else TRICKY))
    seen = look(shot, dice)
    picture, paper = inking.draw(shot, seen, dice)
    label, owner = seen.label.copy(), seen.owner * np.isin(seen.label, OBJECTS)
    sticks = cv2.dilate(
        (owner * (seen.material == Material.STICK)).astype(np.uint16), np.ones((STICK_WIDTH,) * 2)
    )
    label[sticks > 0], owner[sticks > 0] = CLASSES.index("person"), sticks[sticks > 0]
    if dice.chance(0.35):
        surfaces = np.isin(label, [CLASSES.index("wall"), CLASSES.index("thing")]) & (
            seen.solid >= 0
        )
        lettering.paint_signs(picture, seen.part, surfaces, dice)
    for index, balloon in enumerate(lettering.letter(picture, paper, shot.doodle, dice)):
        label[balloon], owner[balloon] = BALLOON, shot.stage.owner + 1 + index
    return Drawing(shot, _scan(picture, paper, dice), label, owner, seen.depth)


def _scan(picture: Array, paper: Array, dice: Dice) -> Rgb:
    picture = picture.clip(0, 1) ** dice(0.6, 1.05)
    frame = dice.count(2, 6)
    if dice.chance(0.5):
        picture[:frame] = picture[-frame:] = picture[:, :frame] = picture[:, -frame:] = dice.pick(
            BLACK, BLACK, paper
        )
    picture = cv2.GaussianBlur(picture, (0, 0), dice(0.3, 1.1))
    picture += dice.noise(picture.shape, 1.5)[..., None] * dice(0, 0.03)
    return (picture.clip(0, 1) * 255).astype(np.uint8)


def example(seed: int) -> dict[str, Array]:
    truth = drawing(seed)
    view = truth.shot.view
    features = patch_features(truth.image, PATCHES[seed % len(PATCHES)])
    rows, columns = features.shape[:2]

    def shrink(values: Array) -> Array:
        size = (columns * SUBPATCHES, rows * SUBPATCHES)
        return cv2.resize(values.astype(np.float32), size, interpolation=cv2.INTER_AREA)

    solid = truth.label != BALLOON
    nearness = np.log(view.focal * view.eye[1] / truth.depth / view.height + 0.05)
    return {
        "features": features.astype(np.float16),
        "classes": np.dstack([shrink(truth.label == index) for index in range(len(CLASSES))]),
        "nearness": shrink(nearness * solid) / (shrink(solid) + 1e-4),
        "below_horizon": (
            (np.arange(rows)[:, None] + 0.5) / rows - view.horizon_y / view.height
        ).astype(np.float32),
        "kind": np.array(KINDS.index(truth.shot.kind)),
        **_object_targets(truth, rows, columns),
    }


def _object_targets(truth: Drawing, rows: int, columns: int) -> dict[str, Array]:
    """For each patch on an object: which it is, the way to its box, and how well it shows."""
    height, width = truth.owner.shape
    owners = cv2.resize(
        truth.owner.astype(np.int32), (columns, rows), interpolation=cv2.INTER_NEAREST_EXACT
    )
    reach, showing = (
        np.zeros((rows, columns, 4), np.float32),
        np.full((rows, columns, 2), -1, np.float32),
    )
    for owner in np.unique(owners[owners > 0]):
        left, top, across, down = cv2.boundingRect((truth.owner == owner).astype(np.uint8))
        on = owners == owner
        y, x = ((np.argwhere(on) + 0.5) * [height / rows, width / columns]).T
        distances = np.stack([x - left, y - top, left + across - x, top + down - y], axis=1)
        reach[on] = np.log(distances.clip(0) / np.sqrt(height * width) + BOX_FLOOR)
        if owner in truth.shot.stage.figures:
            showing[on] = _showing(truth, owner)
    return {"owners": owners, "reach": reach, "showing": showing}


def _showing(truth: Drawing, owner: int) -> tuple[float, float]:
    """The share of landmarks in sight, and how good the angle is for lifting the figure."""
    figure, view = truth.shot.stage.figures[owner], truth.shot.view
    columns, rows, _ = view.project(np.array(figure.landmarks))
    own = cv2.dilate((truth.owner == owner).astype(np.uint8), np.ones((7, 7)))
    in_sight = [
        0 <= y < view.height and 0 <= x < view.width and own[int(y), int(x)] > 0
        for x, y in zip(columns, rows, strict=True)
    ]
    to_eye = (view.eye - figure.landmarks[0]) * [1, 0, 1]
    facing = figure.forward @ to_eye / np.linalg.norm(to_eye)
    is_animal = CLASSES.index("animal") in truth.label[truth.owner == owner]
    return float(np.mean(in_sight)), float(
        np.sqrt(max(0, 1 - facing**2)) if is_animal else (1 + facing) / 2
    )
