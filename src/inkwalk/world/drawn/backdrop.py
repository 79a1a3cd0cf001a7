"""The drawn wall, standing where the ground ends, and the drawn sky far behind it."""

from dataclasses import replace
from itertools import product

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import (
    Points,
    Positions,
    as_picture,
    grow,
    overlaid,
    ramp,
    sample,
    shrink,
    strongest,
)
from inkwalk.splats import Gaussians, concatenate
from inkwalk.world.drawn.background import Background
from inkwalk.world.painting.dabs import paint, wash
from inkwalk.world.survey.relief import relief_depths
from inkwalk.world.survey.site import Site

SKY_DEPTH = 45.0
SKY_WEIGHT = 0.4
"""A pixel of sky needs this much of the splats that a pixel of wall does."""
BACKING_CELL = 10
FEATHER = 0.6
"""Of the panel's size: how far past the frame the grain of the drawn sky dies away."""
GRAIN = 0.16
"""What is further than this from the sky's smooth colour is a bird or a cloud, and stays."""
SCATTER = 20
MOST_FEATHERED = 60_000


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
        sky = overlaid(background.sky_colours, picture, background.sky)
        dabs = paint(sky, grow(background.sky, 24), for_sky, care=care)
        parts.append(dabs.lay(in_sky))
    return concatenate(parts)


def feathered_sky(
    site: Site, background: Background, fitted: Gaussians, budget: int, rng: np.random.Generator
) -> Gaussians:
    """The drawn sky's grain, thinning out past the frame, where it would end as a rectangle."""
    view = site.view
    if not background.sky.any():
        return fitted[:0]
    far = fitted[np.abs(fitted.means[:, 2] / -SKY_DEPTH - 1) < 0.03]
    pixels = view.project(far.means)
    grain = strongest(far.colours - sample(background.sky_colours, pixels))
    usable = (
        (view.inset(far.means) > BACKING_CELL)
        & (grain < GRAIN)
        & (sample(background.sky, pixels) > 0.5)
    )
    far, pixels, grain = far[usable], pixels[usable], grain[usable]
    copies, chances = [], []
    for side, up in list(product((0, -1, 1), (0, 1)))[1:]:
        flip = np.array([1 - 2 * abs(side), 1 - 2 * up])
        moved = pixels * flip + [2 * view.size[0] * (side > 0), 0]
        # Scattered, or the mirroring would show.
        moved += 1.5 * BACKING_CELL * np.array([-side, up]) + rng.normal(0, SCATTER, moved.shape)
        past = np.linalg.norm(np.maximum(-moved, moved - view.size).clip(0), axis=1)
        strength = ramp(past, np.minimum(FEATHER * site.drawing.span, min(view.size)), 0) ** 2
        strength *= past > 0
        means, axes = (
            view.unproject(moved, -far.means[:, 2]),
            far.axes * np.append(flip, 1)[:, None],
        )
        copies.append(replace(far, means=means, axes=axes, opacities=np.sqrt(strength)))
        chances.append(np.sqrt(strength) * (grain > 0.008) / rng.uniform(1e-3, 1, len(far)))
    odds = np.concatenate(chances)
    best = np.argsort(-odds)[: min(budget, MOST_FEATHERED, np.count_nonzero(odds > 1))]
    return concatenate(copies)[np.sort(best)]
