"""Random four-legged animals, photographed or drawn: every breed, and cartoons of them."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import Body, Pose, Shape, body_model
from inkwalk.hero.bodies.breeds import BREEDS, HANGING_EARS, PRICKED_EARS, SPREAD_EARS, TAIL_JOINTS
from training.parts.drawing import Example, Look, finish
from training.parts.pelts import paint_coat, paint_face
from training.parts.puppet import Dice, Puppet

TAIL = tuple(f"tail_{link + 1}" for link in range(TAIL_JOINTS))
EARS = {"hanging": HANGING_EARS, "pricked": PRICKED_EARS, "spread": SPREAD_EARS}


def draw_animal(dice: Dice, close_up: bool) -> Example:
    body = body_model("quadruped")
    species = dice.pick(dog=0.53, cat=0.2, hoofed=0.13, pig=0.08, heavy=0.06)
    kin = [name for name, breed in BREEDS.items() if breed.species == species]
    build, cross = dice.rng.choice(kin, 2)
    look = _look(dice, species, close_up)
    cartoon = bool(look.line_width) and dice.chance(0.3)
    folds = species in ("dog", "cat")
    posture = dice.pick(stand=0.5 if folds else 3, sit=0.28, lie=0.22)
    side = 1 if dice.chance(0.5) else -1
    yaw = side * (dice.near(1.4, 0.3) if dice.chance(0.45) else abs(dice.near(0, 1.15)))
    shape = _shape(dice, body, build, cross, cartoon, look)
    pose = _pose(dice, body, posture, build, yaw)
    tailless = TAIL if dice.chance(0.12) else ()
    puppet = Puppet(body, shape, pose, yaw, dice, tailless, 0.7 if dice.chance(0.3) else 0.25)
    if tailless:
        puppet.landmarks["tail_tip"] = np.empty((0, 3))
    _add_to_head(dice, puppet, species, gape=pose[body.joint_names.index("jaw"), 0])

    surface = puppet.photograph(*_window(dice, puppet, close_up))
    paint = paint_coat(dice, look, puppet, surface, species)
    paint_face(dice, look, puppet, surface, paint, species, cartoon)
    return finish(dice, look, puppet, surface, paint, posture, species)


def _look(dice: Dice, species: str, close_up: bool) -> Look:
    if dice.chance(0.45):
        shaggy = species not in ("pig", "hoofed") and dice.chance(0.6)
        return Look("colour", 0, "furry", (dice(2, 6) if shaggy else dice(0, 1)) * (1 + close_up))
    return Look(
        palette=dice.pick(colour=0.65, grey=0.13, line=0.22),
        line_width=dice(0.6, 1.4) * (1 + close_up),
        shading=dice.pick(flat=3, cel=2, hatched=2, smooth=3),
        roughness=dice(0.3, 2) * dice.chance(0.35),
    )


def _shape(dice: Dice, body: Body, build: str, cross: str, cartoon: bool, look: Look) -> Shape:
    own, other = (body.shape(**BREEDS[name].shape) for name in (build, cross))
    shape = own + dice(0, 0.4) * (other - own) + dice.rng.normal(0, 0.6 * body.shape_spread)
    if cartoon:
        plump = dice(0, 0.3)
        shape += body.shape(head=dice(0, 0.4), leg=-dice(0, 0.4), girth=plump, waist=plump / 2)
        shape += body.shape(muzzle_length=-dice(0, 0.5), leg_width=dice(-0.5, 0.2))
    if look.roughness > 3:
        fur = dice(0, 0.3)
        shape += body.shape(leg_width=fur, shank=fur, neck_width=fur / 2, cheek=fur, tail_bush=fur)
    return shape


def _pose(dice: Dice, body: Body, posture: str, build: str, yaw: float) -> Pose:
    at, species = body.joint_names.index, BREEDS[build].species
    pose = body.posture(posture, build) + dice.rng.normal(0, dice(0.3, 0.9) * body.freedom)
    if species == "dog" and dice.chance(0.35):
        ears = [index for index, name in enumerate(body.joint_names) if "_ear" in name]
        carried = body.angles(EARS[dice.pick(hanging=2, pricked=3, spread=2)])
        pose[ears] = (carried + dice.rng.normal(0, 0.6 * body.freedom))[ears]
    tail = [at(name) for name in TAIL]
    if posture != "stand" and dice.chance(0.7):
        pose[tail, 0] = 0
        pose[tail[0], 0] = 0.6 if posture == "sit" else -0.7
        pose[tail[1], 0] = 0.5
        pose[tail[1:], 1] = dice(-0.6, 0.6)
    else:
        pose[tail[0], 0] += dice(-1.0, 0.6)
    glance = -np.sign(yaw) * dice(0, min(abs(yaw), 1.5)) * dice.chance(0.55)
    pose[[at("neck_2"), at("head")], 1] = 0.25 * glance, 0.75 * glance + dice.near(0, 0.25)
    pose[at("jaw"), 0] = dice(0.25, 0.7) * dice.chance(0.42 if species == "dog" else 0.08)
    if posture != "sit" and dice.chance(0.3):
        lowered = dice(0.4, 1.1)
        pose[[at("neck"), at("head")], 0] += lowered, -0.7 * lowered
    if posture == "lie" and dice.chance(0.5):
        rolled = dice(-0.9, 0.9)
        pose[[at("hips"), at("spine_2")], 2] += rolled, -rolled
    return pose


def _window(dice: Dice, puppet: Puppet, close_up: bool) -> tuple[Array, Array]:
    head, radius = puppet.head_centre[:2], puppet.head_radius
    if close_up:
        reach = radius * dice(2.2, 3.2)
        return head - reach, head + reach
    low, high = head - 9, head + 9
    framing = dice.pick(whole=0.8, portrait=0.12, side=0.08)
    if framing == "portrait":
        low, high = head - radius * np.array([dice(2.5, 5), dice(2, 4.5)]), head + radius * 4
    if framing == "side":
        (low if head[0] > 0 else high)[0] = np.sign(head[0]) * dice(-0.15, 0.1)
    return low, high


def _add_to_head(dice: Dice, puppet: Puppet, species: str, gape: float) -> None:
    if species == "hoofed" and dice.chance(0.35):
        for x in (1, -1):
            horn = ((0.5 * x, 0.8, 0.2), 0.16), ((x, 1.3, 0.2), 0.12), ((0.9 * x, 1.9, 0.4), 0.04)
            puppet.add_to_head("horn", "head", *horn)
    if species == "heavy" and dice.chance(0.4):
        tip = (dice(-0.5, 0.5), -dice(2.5, 4), dice(1.6, 3))
        puppet.add_to_head("trunk", "head", ((0, 0, 1.4), 0.6), ((0, -1, 2.3), 0.42), (tip, 0.22))
    if gape:
        chin, nose = (puppet.in_head(puppet.landmarks[name][0]) for name in ("chin", "nose"))
        throat, lip = np.array([0, -0.5, 0.55]), 0.72 * chin + 0.22 * nose
        puppet.add_to_head("maw", "head", (throat, (0.68, 0.2, 0.4)), (0.8 * lip, (0.3, 0.15, 0.2)))
        if dice.chance(0.75):
            tip = lip + dice(0, 1) * np.array([0, -0.55, 0.35])
            knots = ((at, (0.25, 0.1, 0.15)) for at in (throat, lip, tip))
            puppet.add_to_head("tongue", "head", *knots)
