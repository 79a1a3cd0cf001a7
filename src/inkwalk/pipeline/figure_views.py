"""Views of a capture, a model or a hero: all around it, and through its actions."""

from collections.abc import Iterator

import cv2
import numpy as np

from inkwalk.arrays import Array, Rgb
from inkwalk.pipeline.contact_sheet import Views, in_rows
from inkwalk.pipeline.figures import Figure, actions_of, posed
from inkwalk.pipeline.framing import bulk_of, draw_each, facing, unobstructed
from inkwalk.rig.hero import Hero
from inkwalk.rig.skinning import pose_hero
from inkwalk.splats import Camera, Frame, Gaussians

ORBIT = {
    "front": (0, 15),
    "three-quarter": (40, 25),
    "from +x": (90, 15),
    "above": (0, 80),
    "back": (180, 15),
    "three-quarter back": (220, 25),
    "from -x": (270, 15),
    "below": (0, -40),
}
"""Yaw and pitch, in degrees."""
PER_ROW = 4
SIDE = 470
"""Of each view, so that a row fills a contact sheet."""
OVERSAMPLING = 2
"""Splats trained at a finer pixel look swollen when drawn at this one."""
BACKDROP = (205, 212, 220)
"""Neither white nor black, so that holes and pale fringes both show."""
ACTION_YAWS, ACTION_PITCH = (35, 65, 10), 15
"""The first from which an action shows best is used."""
FRAMING_POSES = 12
FILM_FPS, MOST_FILM_FRAMES = 25, 150


def orbit_views(splats: Gaussians, count: int = len(ORBIT)) -> list[Views]:
    points, views = bulk_of(splats), []
    for name, angles in list(ORBIT.items())[:count]:
        camera = facing(points, *angles, SIDE * OVERSAMPLING)
        views.append((name, _picture(unobstructed(splats, points, camera), camera)))
    return in_rows(views, PER_ROW)


def action_views(figure: Figure) -> list[Views]:
    """A row through each action, or two rows for a lone one."""
    actions = actions_of(figure)
    count = PER_ROW * (2 if len(actions) == 1 else 1)
    views = []
    for action, seconds in actions.items():
        # Off the beat, since a wave is at rest at each half of its period.
        times = (np.arange(count) + 0.25) / count * seconds
        labels = [f"{action}, {time:.2f} s" for time in times]
        views += list(zip(labels, _frames(figure, action, times), strict=True))
    return in_rows(views, PER_ROW)


def film(figure: Figure, action: str) -> tuple[list[Rgb], float]:
    """Evenly spaced frames of an action, and the seconds that they last."""
    seconds = max(actions_of(figure)[action], 1 / FILM_FPS)
    count = min(round(seconds * FILM_FPS), MOST_FILM_FRAMES)
    return list(_frames(figure, action, np.arange(count) / count * seconds)), seconds


def _frames(figure: Figure, action: str, times: Array) -> Iterator[Rgb]:
    camera = _camera_for(figure, action, times[:: len(times) // FRAMING_POSES + 1])
    for time in times:
        splats = (
            pose_hero(figure, action, time, np.eye(4), camera.eye)
            if isinstance(figure, Hero)
            else posed(figure, action, time)
        )
        yield _picture(splats, camera)


def _camera_for(figure: Figure, action: str, times: Array) -> Camera:
    outlines, tracks = [], []
    for time in times:
        splats = posed(figure, action, time)
        outlines.append(bulk_of(splats))
        tracks.append(splats.means[:: len(splats) // 1000 + 1].copy())
    points = np.vstack(outlines)

    def movement(camera: Camera) -> float:
        return float(np.std([camera.project(track)[0] for track in tracks], axis=0).mean())

    cameras = [facing(points, yaw, ACTION_PITCH, SIDE * OVERSAMPLING) for yaw in ACTION_YAWS]
    return max(cameras, key=movement)


def _picture(splats: Gaussians, camera: Camera) -> Rgb:
    (frame,) = draw_each(splats, [camera])
    colour, alpha = (
        cv2.resize(plane, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        for plane in (frame.colour, frame.alpha)
    )
    return Frame(colour, alpha, np.zeros_like(alpha)).over(BACKDROP)
