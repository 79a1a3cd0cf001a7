"""Stands the hero where, and as large as, the panel shows it."""

import math
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.optimize import least_squares

from inkwalk.arrays import Array
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import move_points, posed_vertices
from inkwalk.schema import Box, Place, Stance
from inkwalk.splats import Camera, world_from_stance

SCALES = {"quadruped": (0.45, 2.6), "biped": (0.5, 1.7)}
"""From kitten to horse, and toddler to giant. A drawing outside them is cropped or misread."""
THREE_QUARTERS = math.radians(35)
LEEWAY = 0.5
"""Metres that the hero may move, from the spot cleared for it, to cover its drawing."""


@dataclass(frozen=True)
class Entrance:
    start: Stance
    scale: float
    as_drawn: bool


def plan_entrance(hero: Hero, place: Place, lifted_from: Box | None) -> Entrance:
    """`lifted_from` is the hero's drawing, in the panel's pixels, if it was lifted from here."""
    x, _, z = place.hero_position
    facing_reader = math.atan2(-x, -z)
    smallest, largest = SCALES[hero.body]
    scale = 1.0
    if place.hero_drawn_height is not None:
        pose = posed_vertices(hero, "as_drawn" if lifted_from else "idle", 0)
        scale = place.hero_drawn_height / float(np.ptp(pose[:, 1]))
        if lifted_from and smallest <= scale <= largest:
            return _cover_drawing(pose, place, lifted_from, facing_reader, scale)
    start = Stance(position=(x, 0.0, z), yaw=facing_reader - math.copysign(THREE_QUARTERS, x))
    return Entrance(start, min(max(scale, smallest), largest), as_drawn=False)


def _cover_drawing(
    pose: Float[Array, "vertices 3"], place: Place, drawing: Box, yaw: float, scale: float
) -> Entrance:
    """Perspective enlarges a solid's near side, so its outline is matched in the picture."""
    camera = Camera.of_panel(place.camera)
    edges = np.array([drawing[:2], np.add(drawing[:2], drawing[2:])])
    guess = np.array([place.hero_position[0], place.hero_position[2], scale])

    def entrance(values: Array) -> Entrance:
        return Entrance(
            Stance(position=(values[0], 0.0, values[1]), yaw=yaw), float(values[2]), as_drawn=True
        )

    def misses(values: Array) -> Array:
        tried = entrance(values)
        pixels = camera.project(move_points(world_from_stance(tried.start, tried.scale)[:3], pose))[
            0
        ]
        # What the frame cuts off the drawing may be cut off the hero.
        shown = np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, camera.size)
        return np.append((shown - edges) / max(drawing[2:]), 0.02 * (values - guess))

    room = np.array([LEEWAY, LEEWAY, 0.2 * scale])
    return entrance(least_squares(misses, guess, bounds=(guess - room, guess + room)).x)
