"""The drawn wall, standing where the ground ends, and the drawn sky far behind it."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, Positions, as_picture, grow, sample, shrink
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.background import Background
from inkwalk.world.dabs import paint, wash
from inkwalk.world.relief import relief_depths
from inkwalk.world.site import Site

SKY_DEPTH = 45.0
SKY_WEIGHT = 0.4
"""A pixel of sky needs this much of the splats that a pixel of wall does."""
BACKING_CELL = 10


def backdrop_splats(site: Site, background: Background, budget: int, care: Array) -> Gaussians:
    view = site.view
    picture = as_picture(background.wall)
    wall = grow(~view.ground_mask(), 2) & ~background.sky
    relief = None if site.drawing.feet is None else relief_depths(site)

    def on_wall(points: Points, behind: Array) -> Positions:
        depths = view.backdrop_depth(points) if relief is None else sample(relief, points)
        return view.unproject(points, depths * (1 + behind / view.focal))

    def in_sky(points: Points, behind: Array) -> Positions:
        return view.unproject(points, SKY_DEPTH * (1 + behind / view.focal))

    in_sky_weight = SKY_WEIGHT * background.sky.sum()
    for_sky = int(budget * in_sky_weight / (in_sky_weight + wall.sum() + 1))
    parts = [
        paint(picture, wall, budget - for_sky, care=care).lay(on_wall),
        wash(picture, shrink(wall, BACKING_CELL), BACKING_CELL).lay(on_wall),
    ]
    if background.sky.any():
        sky = np.where(background.sky[..., None], picture, background.sky_colours)
        dabs = paint(sky, grow(background.sky, 24), for_sky, care=care)
        parts.append(dabs.lay(in_sky))
    return concatenate(parts)
