"""A coarse sky behind everything, so that opaque pictures give opaque views.

Splats end where the training pictures do. A new view that sees a little further would show a hole.
"""

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree

from inkwalk.arrays import Array, Vector
from inkwalk.fit.seeds import viewing_distance
from inkwalk.fit.views import View
from inkwalk.splats import Gaussians, discs, unit
from inkwalk.splats.gaussians import even_directions

DOME_SPLATS = 200
SMALLEST_BUDGET = 5 * DOME_SPLATS
SPACING = (4 * np.pi / DOME_SPLATS) ** 0.5
"""Between the dome's splats, in radians."""
LEAST_RADIUS = 10
"""In viewing distances. A nearer dome would shift as the camera moves."""
CLEARANCE = 3
"""Times the distance of the farthest splat. Sorting is by depth, which is less off to the side."""
SAMPLES, BLENDED = 12, 16
"""Pixels taken each way in a picture, and how many of them colour one splat."""


def wants_dome(views: list[View], budget: int) -> bool:
    return budget >= SMALLEST_BUDGET and all(view.picture[..., 3].min() == 255 for view in views)


def dome_behind(splats: Gaussians, views: list[View], backdrop: Vector | None) -> Gaussians:
    """All round in a plain backdrop's colour, or else only near where the cameras looked."""
    centre = np.mean([view.camera.eye for view in views], axis=0)
    farthest = np.linalg.norm(splats.means - centre, axis=1).max()
    radius = max(LEAST_RADIUS * viewing_distance(views), CLEARANCE * farthest)
    directions = even_directions(DOME_SPLATS)
    directions, colours = (
        _as_seen(directions, views) if backdrop is None else (directions, backdrop)
    )
    return discs(centre + radius * directions, directions, radius * SPACING, colours)


def _as_seen(directions: Float[Array, "splats 3"], views: list[View]) -> tuple[Array, Array]:
    """The directions beside some pixel's, with the colours of the nearest pixels."""
    shares = np.indices((SAMPLES, SAMPLES)).reshape(2, -1).T / (SAMPLES - 1)
    rays, colours = [], []
    for view in views:
        camera = view.camera
        pixels = (shares * np.subtract(camera.size, 1)).astype(np.intp)
        rays.append(unit(camera.rays(pixels)))
        colours.append(view.picture[pixels[:, 1], pixels[:, 0], :3] / 255)
    gaps, nearest = KDTree(np.vstack(rays)).query(directions, BLENDED)
    beside = gaps[:, 0] < 2 * SPACING
    return directions[beside], np.vstack(colours)[nearest[beside]].mean(axis=1)
