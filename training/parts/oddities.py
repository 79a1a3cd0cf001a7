"""Random characters that are neither person nor animal: a ball, a drop or a box with a face."""

import numpy as np

from inkwalk.hero.bodies.body import body_model
from training.parts.drawing import INK, Example, Look, finish, flat_colour
from training.parts.people import draw_face, random_pose
from training.parts.puppet import Dice, Puppet

TRUNK = ("skull", "neck", "chest", "belly", "pelvis", "skirt")
ARMS = ("upper_arm", "forearm", "palm", "thumb")
LEGS = ("thigh", "shin", "foot")
LIMB_MARKS = {ARMS: ("shoulder", "elbow", "hand"), LEGS: ("hip", "knee", "ankle", "toe")}


def draw_oddity(dice: Dice, close_up: bool) -> Example:
    """Always whole: from close by it is a face like any other."""
    body = body_model("biped")
    girth, limbs = dice(0.2, 0.8), dice(-1.3, -0.2)
    shape = body.shape(girth=girth, limb_width=limbs, leg=dice(-1.1, -0.2), arm=dice(0, 0.3))
    shape += body.shape(foot=dice(0, 0.7), hand=dice(0.2, 0.9), torso=dice(-0.5, 0.1))
    missing = [limb for limb in LIMB_MARKS if dice.chance(0.3 if limb is ARMS else 0.12)]
    pose = random_pose(dice, body, "stand", stick=True)
    puppet = Puppet(body, shape, pose, dice.near(0, 0.4), dice, sum(missing, TRUNK))
    for name in sum((LIMB_MARKS[limb] for limb in missing), ("neck", "chin")):
        puppet.landmarks[name] = np.empty((0, 3))

    puppet.head_axes, puppet.head_radius = puppet.turn, 0.19 * np.exp(girth)
    puppet.head_centre = puppet.turn[:, 1] * (0.8 * puppet.head_radius - 0.05)
    top = (dice.near(0, 0.15), dice(0, 1.6), 0)
    puppet.add_to_head("face", "face", ((0, 0, 0), 1), (top, dice(0.2, 1)))
    if dice.chance(0.3):
        for x in (0.7, -0.7):
            puppet.add_to_head("face", "face", ((x, -0.6, 0.2), 0.4), ((x, top[1] + 0.6, 0.2), 0.4))
    eye = np.array([dice(0.25, 0.5), dice(-0.1, 0.4), 0.8])
    puppet.landmarks["eye"] = puppet.from_head([eye, eye * [-1, 1, 1]])
    puppet.landmarks["nose"] = np.empty((0, 3))

    surface = puppet.photograph((-9, -9), (9, 9))
    shading = dice.pick(flat=4, cel=1, hatched=2, smooth=2)
    look = Look(dice.pick(colour=0.7, line=0.3), dice(0.6, 1.5), shading)
    paint = np.tile(flat_colour(dice, look, 0.9), (len(surface.points), 1))
    height = puppet.in_head(surface.points)[:, 1]
    for band in dice.rng.uniform(0.3, 2.5, dice.rng.integers(3)):
        paint[height > band] = flat_colour(dice, look, 0.8)
    if dice.chance(0.5):
        paint[~surface.on("face")] = INK if dice.chance(0.5) else flat_colour(dice, look)
    draw_face(dice, puppet, surface, paint, eye, 0)
    return finish(dice, look, puppet, surface, paint, "stand")
