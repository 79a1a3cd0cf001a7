"""Stands a figure where, and as large as, the panel shows it."""

import math
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.optimize import least_squares

from inkwalk.arrays import Array
from inkwalk.rig.clip import move_points
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import posed_vertices
from inkwalk.schema import Box, PanelCamera, Stance, Vec3
from inkwalk.splats import Camera, world_from_stance

SCALES = {"quadruped": (0.45, 2.6), "biped": (0.5, 1.7)}
"""From kitten to horse, and toddler to giant. A drawing outside them is cropped or misread."""
THREE_QUARTERS = math.radians(35)
SPILL = 2.0
"""Hiding the artist's scenery is this much worse than leaving a little of the gap bare."""
NEAR_FRAME = 0.04
LEEWAY = 0.5
"""Metres that the hero may move, from the spot cleared for it, to cover its drawing."""


@dataclass(frozen=True)
class Entrance:
    start: Stance
    scale: float
    as_drawn: bool


def plan_entrance(
    hero: Hero,
    view: PanelCamera,
    position: Vec3,
    drawn_height: float | None,
    drawing: Box | None,
    lifted_here: bool,
) -> Entrance:
    """`drawing` is where the panel shows the hero, in its own pixels, if it does."""
    x, _, z = position
    facing_reader = math.atan2(-x, -z)
    turned = Stance(position=(x, 0.0, z), yaw=facing_reader - math.copysign(THREE_QUARTERS, x))
    if drawing is None or drawn_height is None:
        return Entrance(turned, 1.0, as_drawn=False)
    smallest, largest = SCALES[hero.body]
    if lifted_here:
        pose = posed_vertices(hero, "as_drawn", 0)
        scale = drawn_height / float(np.ptp(pose[:, 1]))
        if smallest <= scale <= largest:
            guess = Entrance(Stance(position=(x, 0.0, z), yaw=facing_reader), scale, as_drawn=True)
            return _cover_drawing(pose, view, drawing, guess)
    pose = posed_vertices(hero, "idle", 0)
    scale = min(max(drawn_height / float(np.ptp(pose[:, 1])), smallest), largest)
    return _cover_drawing(pose, view, drawing, Entrance(turned, scale, as_drawn=False))


def _cover_drawing(
    pose: Float[Array, "vertices 3"], view: PanelCamera, drawing: Box, guess: Entrance
) -> Entrance:
    """Perspective enlarges a solid's near side, so its outline is matched in the picture."""
    camera = Camera.of_panel(view)
    edges = np.array([drawing[:2], np.add(drawing[:2], drawing[2:])])
    is_cut = np.abs(edges - [(0, 0), camera.size]) < NEAR_FRAME * min(camera.size)
    first = np.array([guess.start.position[0], guess.start.position[2], guess.scale])

    def entrance(values: Array) -> Entrance:
        x, z, scale = values.tolist()
        return Entrance(Stance(position=(x, 0.0, z), yaw=guess.start.yaw), scale, guess.as_drawn)

    def misses(values: Array) -> Array:
        tried = entrance(values)
        placed = move_points(world_from_stance(tried.start, tried.scale)[:3], pose)
        pixels = camera.project(placed)[0]
        extent = np.array([pixels.min(axis=0), pixels.max(axis=0)])
        # What the frame cuts off the drawing may be cut off the hero.
        shown = np.where(is_cut, extent.clip(0, camera.size), extent)
        beyond = (shown - edges) * [[-1], [1]] / max(drawing[2:])
        return np.append(np.where(beyond > 0, SPILL * beyond, beyond), 0.02 * (values - first))

    # A crouching figure that is seen from above is much lower than it is drawn.
    shrinking = 0.6 if guess.as_drawn else 0.2
    # The spot is under the nearest paw, and the middle of a long body is further back.
    back = LEEWAY + guess.as_drawn * 0.5 * float(np.ptp(pose[:, 2]))
    lowest = first - (LEEWAY, back, shrinking * guess.scale)
    highest = first + np.array([LEEWAY, LEEWAY, 0.2 * guess.scale])
    return entrance(least_squares(misses, first, bounds=(lowest, highest)).x)
