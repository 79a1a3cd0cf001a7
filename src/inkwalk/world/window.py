"""The panel's frame line and gutter, as a small window that the reader steps through.

They are no part of the place drawn, so they hang just before the panel's camera, where they
frame its view exactly and are too small to notice from anywhere else.
"""

import numpy as np

from inkwalk.comic.scene_types import Scene
from inkwalk.schema import PanelCamera
from inkwalk.splats import Gaussians, discs
from inkwalk.world.rasters import as_picture, grow, resize
from inkwalk.world.refit import POSITION_STEP

DISTANCE = 0.2
MOST_SPLATS = 40_000
SIGMA = 0.3
"""In pixels. The renderers' own blur closes the gaps."""


def window_splats(scene: Scene, camera: PanelCamera) -> Gaussians:
    border = grow(~scene.inside, 1)
    step = max(1, int(np.ceil(np.sqrt(border.sum() / MOST_SPLATS))))
    size = (max(1, camera.size[0] // step), max(1, camera.size[1] // step))
    rows, columns = np.nonzero(resize(border, size) > 0.5)
    pixels = (np.column_stack([columns, rows]) + 0.5) * np.divide(camera.size, size)
    # A whole number of storage steps to a pixel, so that rounding moves them all alike.
    pitch = POSITION_STEP * max(1, round(DISTANCE * step / camera.focal / POSITION_STEP)) / step
    x, y = ((pixels - camera.principal) * pitch).T
    means = np.column_stack([x, camera.eye_height - y, np.full(len(x), -pitch * camera.focal)])
    sigma = pitch * (SIGMA if step == 1 else 0.6 * step)
    colours = resize(as_picture(scene.image), size)[rows, columns]
    return discs(means, np.array([[0.0, 0, 1]]), sigma, colours)
