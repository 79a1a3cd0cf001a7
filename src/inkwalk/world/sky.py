"""The dome behind everything."""

import numpy as np

from inkwalk.splats import Gaussians, discs
from inkwalk.world.background import Background
from inkwalk.world.rasters import mix, ramp, sample
from inkwalk.world.site import Site

RADIUS = 80.0
SPLATS = 5000


def dome(site: Site, background: Background) -> Gaussians:
    """The sky's colour above, row for row as drawn, and the ground's below."""
    view, style = site.view, site.style
    rise = np.linspace(-1, 1, SPLATS)
    angles = np.arange(SPLATS) * np.pi * (3 - np.sqrt(5))
    level = np.sqrt(1 - rise**2)
    rays = np.column_stack([level * np.sin(angles), rise, -level * np.cos(angles)])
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
    colours = np.where(rise[:, None] < -0.06, style.ground, colours)
    return discs(means, rays, 0.9 * RADIUS * np.sqrt(4 * np.pi / SPLATS), colours)
