"""People and stick figures. All face their own +Z."""

import numpy as np

from inkwalk.arrays import Array
from training.layout.dice import BLACK, WHITE, Dice
from training.layout.stage import Material, Stage, turn

SIDES = (-1, 1)
DOWN = np.array([0, -1.0, 0])
CLOTH, HAIR = Material.CLOTH, Material.HAIR


def person(
    stage: Stage,
    dice: Dice,
    x: float,
    z: float,
    upright: bool = False,
    yaw: float | None = None,
    seated: bool = False,
) -> tuple[Array, float]:
    """Returns the head's centre and radius, for close-ups to aim at."""
    if yaw is None:
        yaw = np.pi + dice.normal(0.8) if dice.chance(0.8) else dice(0, 2 * np.pi)
    stage.begin("person", x, z, yaw, 1 if upright or seated else dice(0.75, 1.1))
    upright = upright or seated
    seated = seated or (not upright and dice.chance(0.25))
    if not upright and dice.chance(0.15):
        stage.axes = stage.axes @ turn(0, dice(-0.5, 1.0), dice(-0.4, 0.4))
    skin = dice.colour((0.03, 0.1), (0.15, 0.5), (0.5, 1)) if dice.chance(0.85) else dice.colour()
    top, bottom = (dice.pick(dice.colour(), dice.colour(), BLACK * 2, WHITE) for _ in range(2))
    weave = dice.pick(CLOTH, CLOTH, CLOTH, CLOTH, Material.STRIPE, Material.TILE, Material.PLAIN)
    child = dice.chance(0.2)
    girth, lean = dice(0.85, 1.5), dice(-0.08, 0.15)
    hips = dice(0.45, 0.6) if seated or child else dice(0.7, 0.95)
    shoulders = np.array([0, hips + 0.52, lean])
    feet = [_leg(stage, dice, side, hips, girth, seated, bottom) for side in SIDES]
    for side in SIDES:
        _arm(
            stage,
            dice,
            side,
            shoulders + np.array([side * 0.19 * girth, -0.03, 0]),
            girth,
            top,
            weave,
            skin,
        )
    chest = [0, hips + 0.28, lean / 2]
    stage.ball(chest, [0.2 * girth, 0.34, 0.13 * girth], top, weave, turn(0, lean * 2))
    yoke = np.array([0.15 * girth, 0, 0])
    stage.limb(
        shoulders - yoke + DOWN * 0.03,
        shoulders + yoke + DOWN * 0.03,
        0.075 * girth,
        top,
        weave,
        1,
        True,
    )
    if dice.chance(0.45):
        hem = hips * (1 - dice(0.2, 0.75) * (0.3 if seated else 1))
        stage.rod(
            [0, hem, 0],
            [0, hips + 0.2, 0],
            dice(0.22, 0.32) * girth,
            dice.pick(top, bottom),
            CLOTH,
            0.55,
        )
    _trimmings(stage, dice, shoulders, girth, top)
    radius = dice(0.18, 0.27) if child else dice(0.105, 0.18)
    head = shoulders + np.array([0, 0.07 + radius, lean * 0.2])
    stage.limb(shoulders, head, 0.05, skin)
    _face(stage, dice, head, radius, skin)
    _hair(stage, dice, head, radius)
    stage.mark_figure(head, chest, [0, hips, 0], *feet)
    return stage.place(head), radius


def _leg(
    stage: Stage, dice: Dice, side: int, hips: float, girth: float, seated: bool, colour: Array
) -> Array:
    swing = dice(1.2, 1.6) if seated else dice.normal(0.3)
    hip = np.array([side * 0.09 * girth, hips, 0])
    knee = hip + (0.43 if seated else hips / 2) * np.array(
        [side * dice(0, 0.2), -np.cos(swing), np.sin(swing)]
    )
    ankle = np.array([knee[0], 0.07, knee[2] - dice(-0.05, 0.2)])
    stage.limb(hip, knee, 0.085 * girth, colour, CLOTH)
    stage.limb(knee, ankle, 0.062 * girth, colour, CLOTH, joined=True)
    stage.ball(
        ankle + np.array([0, -0.02, 0.06]), [0.055, 0.05, 0.14], dice.pick(BLACK, dice.brown())
    )
    return ankle


def _arm(
    stage: Stage,
    dice: Dice,
    side: int,
    shoulder: Array,
    girth: float,
    sleeve: Array,
    weave: Material,
    skin: Array,
) -> None:
    elbow = shoulder + 0.29 * turn(0, -dice(-0.5, 1.2), side * dice(0.1, 0.9)) @ DOWN
    hand = elbow + 0.27 * turn(0, -dice(0, 2.4), side * dice(-0.7, 0.6)) @ DOWN
    stage.limb(shoulder, elbow, 0.06 * girth, sleeve, weave)
    stage.limb(elbow, hand, 0.048 * girth, dice.pick(sleeve, sleeve, skin), weave, joined=True)
    stage.ball(hand, 0.045, skin)
    for _ in range(4):
        stage.rod(hand, hand + (hand - elbow) * 0.35 + dice.vector(-0.04, 0.04), 0.012, skin)


def _trimmings(stage: Stage, dice: Dice, shoulders: Array, girth: float, top: Array) -> None:
    front = np.array([0, 0, 0.13 * girth - shoulders[2] / 2])
    for button in range(dice.pick(0, 4)):
        stage.ball(shoulders + front + DOWN * (0.1 + button * 0.1), 0.014, BLACK)
    if dice.chance(0.25):
        stage.rod(
            shoulders + front + DOWN * 0.35,
            shoulders + front * 0.7,
            0.03,
            dice.pick(BLACK, dice.colour()),
            taper=0.5,
        )
    for side in SIDES:
        collar = shoulders + np.array([side * 0.05, 0.01, 0.08 * girth])
        stage.box(
            collar, [0.04, 0.025, 0.006], dice.pick(top, WHITE), axes=turn(0, -0.5, side * 0.7)
        )


def _face(stage: Stage, dice: Dice, head: Array, radius: float, skin: Array) -> None:
    def feature(offset: list[float], size: list[float], colour: Array, **options) -> None:
        stage.ball(head + np.multiply(offset, radius), np.multiply(size, radius), colour, **options)

    feature(
        [0, 0, 0], [0.88, 1.08, 1], skin, material=dice.pick(Material.PLAIN, Material.PLAIN, CLOTH)
    )
    feature([0, -0.5, 0.25], [0.6, 0.65, 0.65], skin, joined=True)
    feature([0, -0.2, 0.98], [0.13, 0.18, dice(0.1, 0.35)], skin * 0.95)
    eye, iris, frown = dice(0.08, 0.25), dice(0.06, 0.12), dice(-0.3, 0.3)
    for side in SIDES:
        feature([side * 0.36, 0.08, 0.84], [0.2, eye, 0.12], WHITE)
        feature([side * 0.36, 0.08, 0.93], [iris, eye * 0.75, 0.06], BLACK)
        feature(
            [side * 0.37, 0.2 + eye, 0.86], [0.23, 0.035, 0.1], BLACK, axes=turn(0, 0, side * frown)
        )
        feature([side * 0.88, -0.05, 0], [0.1, 0.24, 0.15], skin)
    feature([0, -0.6, 0.84], [dice(0.18, 0.35), dice.pick(0.03, 0.03, 0.14), 0.1], BLACK * 2)
    if dice.chance(0.12):
        feature(
            [0, -0.9, 0.5], [0.55, 0.45, 0.45], dice.pick(BLACK, WHITE, dice.brown()), material=HAIR
        )


def _hair(stage: Stage, dice: Dice, head: Array, radius: float) -> None:
    colour = dice.pick(BLACK, BLACK, dice.brown(), dice.colour(), WHITE)
    if dice.chance(0.88):
        stage.ball(
            head + np.array([0, 0.3, -0.17]) * radius,
            np.array([1, 0.95, 1.03]) * radius,
            colour,
            HAIR,
        )
        length = dice.pick(0.5, 0.7, 1, 2)
        for _ in range(dice.pick(0, 14, 26)):
            outward = turn(dice(0, 2 * np.pi))[:, 2]
            drop = dice(0.5, 1.1) * (0.5 if outward[2] > 0.5 else length)
            root, tip = outward * 0.6 - DOWN * 0.85, outward * dice(1, 1.35) + DOWN * (drop - 0.8)
            stage.rod(
                head + root * radius, head + tip * radius, radius * 0.3, colour, HAIR, 0.05, True
            )
    if dice.chance(0.28):
        felt = dice.pick(BLACK, dice.colour(), WHITE)
        stage.cone(head - DOWN * radius * 0.7, [radius * dice(1.2, 1.9), 0.01, radius * 1.6], felt)
        crown = np.array([0.9, dice(0.4, 0.8), 0.9]) * radius
        stage.cone(head - DOWN * radius * 1.1, crown, felt, taper=dice(0.3, 1))


def stick_figure(stage: Stage, dice: Dice, x: float, z: float) -> None:
    stage.begin("person", x, z, np.pi + dice.normal(0.3), dice(0.9, 1.1))
    hips, neck = np.array([0, dice(0.65, 0.8), 0]), np.array([dice.normal(0.04), 1.35, 0])

    def stroke(start: Array, end: Array) -> None:
        stage.rod(start, end, 0.008, BLACK, Material.STICK, 1, joined=True)

    stroke(hips, neck)
    feet = [np.array([side * dice(0.1, 0.3), 0, 0]) for side in SIDES]
    for side, foot in zip(SIDES, feet, strict=True):
        knee = (hips + foot) / 2 + np.array([dice.normal(0.04), 0, 0])
        elbow = neck + 0.33 * turn(0, 0, side * dice(0.2, 1)) @ DOWN
        stroke(hips, knee)
        stroke(knee, foot)
        stroke(neck, elbow)
        stroke(elbow, elbow + 0.3 * turn(0, 0, side * dice(-0.5, 2)) @ DOWN)
    radius = dice(0.15, 0.22)
    head = neck - DOWN * radius
    stage.ball(head, radius, WHITE)
    if dice.chance(0.3):
        _hair(stage, dice, head, radius)
    stage.mark_figure(head, neck, hips, *feet)
