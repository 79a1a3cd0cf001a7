"""An animal's flat colours: its coat, what it wears, and its face."""

import numpy as np

from inkwalk.arrays import Array
from training.parts.drawing import INK, PAPER, Look, flat_colour
from training.parts.puppet import Dice, Puppet, Surface

COATS = (
    (190, 150, 105), (230, 225, 212), (130, 80, 50), (45, 38, 35), (140, 135, 130), (205, 130, 65)
)  # fmt: skip
PINK = np.array([228.0, 160, 155])
TONGUE = np.array([205.0, 95, 115])
CAT_IRISES = ((150, 170, 70), (205, 165, 50), (120, 160, 205))
IRIS = np.array([80.0, 45, 20])
PAWS = ("front_paw", "hind_paw")


def paint_coat(dice: Dice, look: Look, puppet: Puppet, surface: Surface, species: str) -> Array:
    def fur() -> Array:
        if look.palette != "colour" or dice.chance(0.1 if look.line_width else 0):
            return flat_colour(dice, look, 0.7)
        base = PINK if species == "pig" and dice.chance(0.8) else dice.rng.choice(COATS)
        return base * dice(0.8, 1.1) + dice.rng.normal(0, 6, 3)

    def blotches(fineness: float) -> Array:
        waves = dice.rng.normal(0, fineness, (3, 7))
        return np.sin(surface.points @ waves + dice.rng.uniform(0, 6, 7)).sum(1)

    paint = np.tile(fur(), (len(surface.points), 1))
    x, y, z = puppet.in_head(surface.points).T
    if species == "cat" and dice.chance(0.55):
        along = np.where(surface.on("skull", "cheek"), 9 * np.arctan2(x, y + 0.3), 0)
        along += ~surface.on("skull", "cheek") * (surface.points @ dice.rng.normal(0, 35, 3))
        paint[(np.sin(along + blotches(14)) > 0.35) & ~surface.on("muzzle", "lip", "jaw")] *= 0.45
    elif dice.chance(0.5):
        paint[blotches(dice(3, 12)) > dice(0, 2)] = fur()
    for names in (("ear_base", "ear_tip"), ("muzzle", "lip", "jaw"), (*PAWS, "pastern", "cannon")):
        if dice.chance(0.25):
            paint[surface.on(*names)] = fur()
    if dice.chance(0.25):
        paint[(np.abs(x) < 0.12 + 0.4 * np.maximum(0.3 - y, 0)) & (z > -0.2) & (y > -4)] = (
            PAPER - 15
        )
    if species in ("hoofed", "pig"):
        paint[surface.on(*PAWS)] *= dice(0.2, 0.7)
    if species == "dog" and dice.chance(0.1):
        paint[surface.on("chest", "belly", "scapula")] = flat_colour(dice, look)
    if species in ("dog", "cat") and dice.chance(0.25):
        along = puppet.in_joint("neck_2", surface.points) @ [0, 0.75, 0.65]
        paint[surface.on("neck") & (np.abs(along) < 0.025)] = flat_colour(dice, look)
    return paint


def paint_face(
    dice: Dice,
    look: Look,
    puppet: Puppet,
    surface: Surface,
    paint: Array,
    species: str,
    cartoon: bool,
) -> None:
    def tinted(colour: Array) -> Array:
        return colour if look.palette == "colour" else np.full(3, 0.6 * colour.mean() + 100)

    x, y, z = (puppet.in_head(surface.points) - puppet.in_head(puppet.landmarks["nose"][0])).T
    paint[surface.on("jaw")] *= dice(0.7, 1)
    paint[surface.on("maw")] = INK + TONGUE / 8
    paint[surface.on("tongue")] = tinted(TONGUE * dice(0.8, 1.15))
    fleshy = dice.chance({"pig": 1, "cat": 0.6, "hoofed": 0.7}.get(species, 0.05))
    paint[surface.on("nose")] = tinted(PINK * dice(0.7, 1)) if fleshy else INK + dice(5, 50)
    if species != "cat":
        gap = 0.17 if species in ("pig", "hoofed") else 0.11
        paint[surface.on("nose") & (np.hypot(np.abs(x) - gap, y) < 0.45 * gap)] = INK / 2
    cleft = (np.abs(x) < 0.02) & (y < 0) & (z > -0.4)
    paint[surface.on("muzzle", "lip") & cleft] *= 0.4
    if species == "cat":
        fan = np.arctan2(y + 0.1, np.abs(x))
        whiskers = (np.abs(fan + 0.15) < 0.4) & (np.sin(28 * fan) > 0.8) & (np.abs(x) > 0.2)
        paint[surface.on("lip", "cheek") & whiskers & (z > -1)] = INK if look.line_width else PAPER
    for ear in ("left_ear", "right_ear"):
        out, up, along = puppet.in_joint(ear, surface.points).T / puppet.head_radius
        pricked = puppet.posed.joint_rotations[puppet.body.joint_names.index(ear), 1, 1] > 0.2
        hollow = (out * (1 if ear == "left_ear" else -1) > 0.05) & (np.abs(along) < 0.3 - 0.17 * up)
        inside = surface.on("ear_base", "ear_tip") & hollow & pricked
        paint[inside] = (paint[inside] + tinted(PINK)) * 0.38
    _paint_eyes(dice, look, puppet, surface, paint, species, cartoon)


def _paint_eyes(
    dice: Dice,
    look: Look,
    puppet: Puppet,
    surface: Surface,
    paint: Array,
    species: str,
    cartoon: bool,
) -> None:
    """Also moves the eyes' landmarks on to the skin, where they are painted."""
    feline = species == "cat"
    size = dice(0.1, 0.3) if cartoon else dice(0.2, 0.27) if feline else dice(0.12, 0.19)
    whites = bool(look.line_width) and dice.chance(0.6 if cartoon else 0.25)
    iris = dice.rng.choice(CAT_IRISES) if feline else IRIS * dice(0.3, 1.3)
    iris = PAPER if whites or (feline and look.palette != "colour") else iris
    squint, slit = dice(1, 1.45), dice(1, 3.5) if feline else 1
    head = puppet.in_head(surface.points)
    for eye in puppet.landmarks["eye"]:
        distance = np.linalg.norm(surface.points - eye, axis=1)
        if distance.min() > 0.3 * puppet.head_radius:
            continue
        eye[:] = surface.points[distance.argmin()]
        x, y, z = (head - head[distance.argmin()]).T / size
        oval = np.sqrt(x**2 + (squint * y) ** 2 + z**2)
        if not look.line_width:
            paint *= 1 - 0.5 * np.exp(-((oval / 1.7) ** 2))[:, None]
        paint[oval < 1.1] = INK
        paint[oval < 0.9] = iris
        paint[(np.hypot(slit * np.hypot(x, z), y) < 0.6) & (oval < 0.9)] = INK / 2
        paint[np.hypot(x - 0.25, y - 0.3) + (oval > 0.9) < 0.17] = PAPER
