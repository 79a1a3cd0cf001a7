"""One look into a book's world from beside the panel's camera, where its depth shows."""

from pathlib import Path

import numpy as np

from inkwalk.arrays import Rgb
from inkwalk.pipeline.book_pictures import peopled_world
from inkwalk.pipeline.opened import OpenBook
from inkwalk.splats import Camera, render

SIZE = (720, 480)
FIELD_DEGREES = 46
ASIDE = np.array([1.2, 0.3, 0.0])  # Metres. Even the smallest room has this much.


def glimpse(folder: Path) -> Rgb:
    opened = OpenBook(folder)
    place = opened.book.adventure.world.place
    eye = Camera.of_panel(place.camera).eye + ASIDE
    depth = max(-place.hero_position[2], 2.0)
    target = (place.hero_position[0] / 2, 0.6 * place.camera.eye_height, -depth)
    camera = Camera.looking_at(eye, target, SIZE, FIELD_DEGREES)
    return render(peopled_world(opened), camera).over(place.palette.paper)
