"""Views of a world, for judging it by eye."""

import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.schema import Place
from inkwalk.splats import Camera, Gaussians, render
from inkwalk.world.walking import free_spots

VIEW_SIZE = (600, 400)


def world_views(splats: Gaussians, place: Place) -> list[tuple[str, Rgb]]:
    """Labelled pictures from where a reader might stand, and one from above."""
    eye = np.array([0, place.camera.eye_height, 0])
    hero = np.array(place.hero_position)
    chest = hero + np.array([0, 0.8, 0])
    step = 0.45 * hero
    above = np.array([2.5, 2.6 if place.kind == "indoors" else 6.0, 2.0])
    shots = [
        ("1.5 m right", eye + np.array([1.5, 0, 0]), chest),
        ("Forward", eye + step, chest + step),
        ("Turned 90°", eye, eye + np.array([1, -0.1, 0])),
        ("Turned 180°", eye, eye + np.array([0, -0.1, 1])),
        ("Looking down", eye + step, step + np.array([-0.6, 0, -0.8])),
        ("From above", above, hero),
    ]
    if place.things:
        thing = max(
            place.things, key=lambda t: (t.drawn, min(t.height, 1.5) / (2 + abs(t.position[2])))
        )
        middle = np.add(thing.position, [0, min(thing.height / 2, 1.2), 0])
        distance = min(3.0, thing.radius + 1.7)
        side = distance * np.array([-np.copysign(0.9, middle[0]), 0, 0.44])
        spots = free_spots(place.walk_map)
        x, z = spots[np.linalg.norm(spots - (middle + side)[::2], axis=1).argmin()]
        shots.append(("Round a thing", eye + np.array([x, 0, z]), middle))
    return [
        (label, render(splats, Camera.looking_at(at, target, VIEW_SIZE)).over(place.palette.paper))
        for label, at, target in shots
    ]
