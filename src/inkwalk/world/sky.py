"""The dome behind everything."""

import numpy as np

from inkwalk.ink.rasters import mix, ramp, sample
from inkwalk.splats import Gaussians, discs
from inkwalk.splats.gaussians import even_directions
from inkwalk.world.background import Background
from inkwalk.world.site import Site

RADIUS = 80.0
SPLATS = 5000


def dome(site: Site, background: Background) -> Gaussians:
    """The sky's colour above, row for row as drawn, and the ground's below."""
    view, style = site.view, site.style
    rays = even_directions(SPLATS)
    rise, level = rays[:, 1], np.linalg.norm(rays[:, ::2], axis=1)
    means = RADIUS * rays + [0, view.eye_height, 0]
    colours = np.broadcast_to(style.wall if site.setting == "room" else style.sky, means.shape)
    if background.sky.any():
        rows = view.horizon - view.focal * rise / np.maximum(level, 1e-3)
        by_row = background.sky_colours.mean(axis=1, keepdims=True)
        colours = sample(by_row, np.column_stack([np.zeros(SPLATS), rows]))
        near = ramp(view.inset(means), -0.6 * view.focal, 0)[:, None]
        colours = mix(colours, sample(background.sky_colours, view.project(means)), near)
    elif site.setting != "room":
        zenith = mix(style.sky, style.swatches[3], 0.4)
        colours = mix(colours, zenith, ramp(rise, 0.1, 0.95)[:, None])
    skyline = -0.06 + background.sky.any() * view.eye_height / view.wall_depth(0.0) * rays[
        :, 2
    ].clip(None, 0)
    colours = np.where((rise < skyline)[:, None], style.ground, colours)
    return discs(means, rays, 0.9 * RADIUS * np.sqrt(4 * np.pi / SPLATS), colours)
