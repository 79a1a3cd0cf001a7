"""Four-legged animals and birds. All face their own +Z."""

import numpy as np

from inkwalk.arrays import Array
from training.layout.dice import BLACK, WHITE, Dice
from training.layout.figures import HAIR, SIDES
from training.layout.stage import Material, Stage, turn


def animal(stage: Stage, dice: Dice, x: float, z: float, scale: float) -> None:
    """Anything from a cat to a horse, mostly seen from the side."""
    yaw = (
        dice.pick(*SIDES) * np.pi / 2 + dice.normal(0.35)
        if dice.chance(0.65)
        else np.pi + dice.normal(0.8)
    )
    stage.begin("animal", x, z, yaw, scale)
    coat = dice.pick(
        dice.brown(), dice.brown(), WHITE, WHITE, BLACK * 3, dice.pale(), np.full(3, dice(0.3, 0.7))
    )
    fur = dice.pick(Material.MOTTLE, HAIR, HAIR, Material.PLAIN, Material.PIEBALD, Material.PIEBALD)
    withers, girth = dice(0.28, 0.65), dice(0.11, 0.21)
    seated = dice.chance(0.28)
    rump = np.array([0, girth, -0.08]) if seated else np.array([0, withers, -dice(0.22, 0.34)])
    chest = np.array([0, withers, 0.2 if seated else 0.25])
    stage.limb(rump, chest, girth, coat, fur, dice(0.9, 1.2))
    head = chest + np.array(
        [
            dice(-0.1, 0.1),
            dice(0.22, 0.35) if seated else dice(-0.12, 0.35),
            0.1 if seated else 0.25,
        ]
    )
    stage.limb(chest, head, girth * 0.75, coat, fur, 0.7, True)
    _animal_head(stage, dice, head, coat, fur)
    bend = rump + np.array([0, dice(-0.1, 0.2), -girth - 0.12])
    tip = bend + np.array([0, dice(-0.3, 0.3), -dice(0, 0.2)])
    brush = dice.pick(0.018, 0.03, 0.055)
    stage.limb(rump, bend, brush, coat, fur, 1, True)
    stage.limb(bend, tip, brush, coat, fur, 0.4, True)
    paws, shin = [], dice(0.024, 0.05)
    for side in SIDES:
        for top in (rump, chest):
            folded = seated and top is rump
            knee = np.array(
                [side * 0.11, 0.18, 0.1]
                if folded
                else [side * 0.09, top[1] * 0.42, top[2] + dice(-0.1, 0.08)]
            )
            paw = np.array([side * 0.1, 0.03, knee[2] + dice(-0.08, 0.1)])
            stage.limb(
                top + np.array([side * 0.07, 0, 0]),
                knee,
                shin + 0.045,
                coat,
                fur,
                0.5,
                dice.chance(0.6),
            )
            stage.limb(knee, paw, shin, coat, fur, joined=True)
            stage.ball(paw + np.array([0, 0, 0.02]), [shin, 0.028, shin + 0.02], coat, joined=True)
            paws.append(paw)
    stage.mark_figure(head, chest, rump, paws[0], paws[-1])


def _animal_head(stage: Stage, dice: Dice, head: Array, coat: Array, fur: Material) -> None:
    radius = dice(0.085, 0.15)
    gaze = turn(dice.normal(0.5), dice.normal(0.3)) * radius
    stage.ball(head, radius, coat, fur, joined=True)
    muzzle = head + gaze @ [0, -0.4, dice(0.7, 2)]
    stage.limb(head, muzzle, radius * 0.62, coat, fur, 0.65, True)
    stage.ball(muzzle + gaze @ [0, 0.1, 0.35], radius * 0.2, BLACK)
    pricked, ear, ear_colour = (
        dice.chance(0.55),
        dice(0.6, 1.2),
        dice.pick(coat * 0.8, dice.brown()),
    )
    for side in SIDES:
        stage.ball(head + gaze @ [side * 0.5, 0.3, 0.65], radius * 0.22, WHITE)
        stage.ball(head + gaze @ [side * 0.56, 0.32, 0.76], radius * 0.13, BLACK)
        root = head + gaze @ [side * 0.6, 0.6, -0.2]
        if pricked:
            stage.rod(
                root, root + gaze @ [side * 0.3, ear, 0], radius * 0.36, ear_colour, taper=0.1
            )
        else:
            stage.limb(
                root, root + gaze @ [side * 0.5, -ear, 0], radius * 0.3, ear_colour, HAIR, 1.1
            )


def bird(stage: Stage, dice: Dice, x: float, z: float) -> None:
    stage.begin("animal", x, z, dice(0, 2 * np.pi), dice(0.7, 1.2))
    plumage, horn = (
        dice.pick(WHITE, WHITE, dice.brown(), BLACK * 2),
        dice.colour((0.05, 0.14), (0.6, 0.9), (0.8, 1)),
    )
    body, head = np.array([0, 0.3, 0]), np.array([0, dice(0.5, 0.8), 0.22])
    stage.ball(body, [0.14, 0.14, 0.26], plumage, HAIR, turn(0, -0.3))
    stage.rod(body, [0, 0.4, -0.4], 0.1, plumage, HAIR, 0.1, True)
    stage.limb([0, 0.35, 0.15], head, 0.06, plumage, taper=0.6, joined=True)
    stage.ball(head, 0.058, plumage, joined=True)
    stage.rod(head, head + np.array([0, -0.02, 0.15]), 0.03, horn, taper=0.2)
    for side in SIDES:
        stage.ball(head + np.array([side * 0.045, 0.015, 0.02]), 0.012, BLACK)
        stage.ball([side * 0.11, 0.31, -0.04], [0.05, 0.09, 0.2], plumage * 0.92, HAIR)
        stage.rod([side * 0.05, 0.2, 0], [side * 0.06, 0, 0.02], 0.012, horn)
    stage.mark_figure(head, body, [0.06, 0.02, 0.02])
