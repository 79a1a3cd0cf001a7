"""Random four-legged animals: dogs, cats, hoofed beasts and cartoons of them."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.hero.body import Body, Pose, body_model
from inkwalk.hero.breeds import SPREAD_EARS
from training.parts.drawing import INK, PAPER, Example, Look, finish, flat_colour
from training.parts.puppet import Dice, Puppet, Surface

COATS = ((190, 150, 105), (225, 220, 205), (130, 85, 55), (55, 45, 40), (140, 135, 130))


def draw_animal(dice: Dice, close_up: bool) -> Example:
    body = body_model("quadruped")
    breed = dice.pick(dog=0.5, cat=0.17, calf=0.12, bear=0.08, cartoon=0.13)
    posture = dice.pick(stand=0.58, sit=0.26, lie=0.16)
    shape = body.shape(**body.template.builds[breed]) + dice.rng.normal(0, 0.6 * body.shape_spread)
    side = 1 if dice.chance(0.5) else -1
    yaw = side * (dice.near(1.4, 0.35) if dice.chance(0.55) else dice(0, 2.5))
    pose = _pose(dice, body, posture, breed, yaw)
    tailless = tuple(f"tail_{n}" for n in range(1, 7)) if dice.chance(0.12) else ()
    puppet = Puppet(body, shape, pose, yaw, dice, tailless)
    if tailless:
        puppet.landmarks["tail_tip"] = np.empty((0, 3))
    _add_horns_or_trunk(dice, puppet, breed)

    reach = puppet.head_radius * dice(2.2, 3.2) if close_up else 9
    centre = puppet.head_centre[:2]
    low = centre - reach
    if not close_up and dice.chance(0.08):
        low[1] = min(dice(-0.6, -0.25), centre[1] - 0.3)
    surface = puppet.photograph(low, centre + reach)
    inked = dice.chance(0.6)
    look = Look(
        palette=dice.pick(colour=0.7, grey=0.15, line=0.15) if inked else "colour",
        line_width=dice(0.6, 1.4) * (1 + close_up) * inked,
        shading=dice.pick(flat=2, cel=2, hatched=2, smooth=4) if inked else "smooth",
        roughness=dice(0.3, 2) * dice.chance(0.45),
    )
    paint = _coat(dice, look, puppet, surface)
    _draw_eyes(dice, puppet, surface, paint, breed)
    return finish(dice, look, puppet, surface, paint, posture)


def _pose(dice: Dice, body: Body, posture: str, breed: str, yaw: float) -> Pose:
    at = body.joint_names.index
    pose = body.posture(posture) + dice.rng.normal(0, dice(0.4, 0.9) * body.freedom)
    carriage = dice.pick(rest=0.45 * (breed != "cat"), pricked_ears=0.4, spread_ears=0.15)
    ears = [at("left_ear"), at("right_ear")]
    carriages = {"rest": body.template.rest, "spread_ears": SPREAD_EARS, **body.template.variants}
    carried = body.angles(carriages[carriage])
    pose[ears] = carried[ears] + dice.rng.normal(0, 0.15, (2, 3))
    pose[at("tail_1"), 0] += dice(-0.7, 1.0)
    pose[at("head"), 1] = -np.sign(yaw) * dice(0, min(abs(yaw), 1.3)) * dice.chance(0.55)
    if posture != "sit" and dice.chance(0.3):
        lowered = dice(0.4, 1.2)
        pose[[at("neck"), at("head")], 0] += lowered, -0.6 * lowered
    return pose


def _add_horns_or_trunk(dice: Dice, puppet: Puppet, breed: str) -> None:
    if breed == "calf" and dice.chance(0.4):
        for x in (1, -1):
            horn = ((0.5 * x, 0.8, 0.2), 0.16), ((x, 1.3, 0.2), 0.12), ((0.9 * x, 1.9, 0.4), 0.04)
            puppet.add_to_head("horn", "head", *horn)
    if breed == "bear" and dice.chance(0.5):
        tip = (dice(-0.5, 0.5), -dice(2.5, 4), dice(1.6, 3))
        puppet.add_to_head("trunk", "head", ((0, 0, 1.4), 0.6), ((0, -1, 2.3), 0.42), (tip, 0.22))


def _coat(dice: Dice, look: Look, puppet: Puppet, surface: Surface) -> Array:
    def fur() -> Array:
        if look.palette == "colour" and dice.chance(0.85):
            return dice.rng.choice(COATS) * dice(0.8, 1.15) + dice.rng.normal(0, 8, 3)
        return flat_colour(dice, look, 0.7)

    paint = np.tile(fur(), (len(surface.points), 1))
    if dice.chance(0.5):
        waves = dice.rng.normal(0, dice(4, 16), (3, 7))
        blotches = np.sin(surface.points @ waves + dice.rng.uniform(0, 6, 7)).sum(1)
        paint[blotches > dice(0, 2)] = fur()
    for names in (("ear_base", "ear_tip"), ("muzzle", "jaw"), ("front_paw", "hind_paw")):
        if dice.chance(0.25):
            paint[surface.on(*names)] = fur()
    if dice.chance(0.2):
        along = puppet.in_joint("neck", surface.points) @ [0, 0.75, 0.65]
        paint[surface.on("neck") & (np.abs(along - 0.17) < 0.025)] = flat_colour(dice, look)
    paint[surface.on("jaw")] *= dice(0.8, 1)
    paint[surface.on("nose")] = INK + dice(0, 50)
    return paint


def _draw_eyes(dice: Dice, puppet: Puppet, surface: Surface, paint: Array, breed: str) -> None:
    size = puppet.head_radius * (dice(0.2, 0.33) if breed == "cartoon" else dice(0.12, 0.2))
    whites = dice.chance(0.7 if breed == "cartoon" else 0.3)
    for eye in puppet.landmarks["eye"]:
        distance = np.linalg.norm(surface.points - eye, axis=1)
        nearest = distance.argmin()
        if distance[nearest] < 0.25 * puppet.head_radius:
            distance = np.linalg.norm(surface.points - surface.points[nearest], axis=1)
            paint[distance < size * (1.3 if whites else 1)] = PAPER if whites else INK
            paint[distance < size * 0.75] = INK
