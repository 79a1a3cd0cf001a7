"""The dome behind everything, and the clouds or stars on it."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Positions, lightness, mix, ramp, sample
from inkwalk.splats import Gaussians, concatenate, discs, unit
from inkwalk.splats.gaussians import even_directions
from inkwalk.world.modelling.materials import Materials
from inkwalk.world.painting.sketch import Sketch, arc
from inkwalk.world.surroundings.floor import Floor

RADIUS = 80.0
SPLATS = 5000
CLOUD_RADIUS = 55.0
CLOUDS = 11
STARS = 500
NIGHT = 0.3
"""A sky darker than this has stars."""


def dome(floor: Floor) -> Gaussians:
    """The sky's colour above, row for row as drawn, and the ground's below."""
    site, background = floor.site, floor.background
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
    skyline = floor.height(means[:, ::2]) / RADIUS - 0.06
    colours = np.where((rise < skyline)[:, None], style.ground, colours)
    return discs(means, rays, 0.9 * RADIUS * np.sqrt(4 * np.pi / SPLATS), colours)


def in_the_sky(floor: Floor, rng: np.random.Generator) -> list[Gaussians]:
    site, materials = floor.site, floor.materials
    if lightness(site.style.sky) < NIGHT:
        rays = unit(
            np.abs(rng.normal(size=(STARS, 3))) * rng.choice((-1, 1), (STARS, 3)) ** [1, 2, 1]
        )
        stars = discs(
            0.9 * RADIUS * rays, rays, rng.uniform(0.05, 0.14, STARS), site.style.paper[None]
        )
        return [site.unseen(stars)]
    clouds = []
    for index in range(CLOUDS // (1 + 2 * materials.sparse)):
        around, up = 2.4 * index + 1, rng.uniform(0.17, 0.45) + 0.5 * (index % 4 == 3)
        ray = np.array([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)])
        cloud = _cloud(materials, ray, rng)
        if not (floor.background.sky.any() and site.view.sees(cloud.means, 1.0).any()):
            clouds.append(cloud)
    return [concatenate(clouds)] if clouds else []


def _cloud(materials: Materials, ray: Array, rng: np.random.Generator) -> Gaussians:
    """Billows on a level base, square on to `ray`."""
    style, width = materials.style, rng.uniform(12, 24)
    sketch = Sketch((width, 0.4 * width), 8 * materials.pen, style, 0.2)
    fill = mix(style.pale(style.sky, 0.6), np.ones(3), 0.15)
    line = mix(materials.ink, style.sky, 0.25 if materials.line_art else 0.68)
    places = rng.uniform(0.1, 0.9, 13)
    swells = np.sin(np.pi * places) ** 2 * rng.uniform(0.2, 1, 13)
    for place, swell in sorted(zip(places, swells, strict=True), key=lambda billow: -billow[1]):
        centre, radius = (
            width * np.array([place, 0.03 + 0.15 * swell]),
            width * (0.05 + 0.05 * swell),
        )
        edge = arc(centre, (1.3 * radius, radius), -0.3, np.pi + 0.3).clip([0, 0.02 * width])
        sketch.fill(
            np.vstack([edge, edge[[-1, 0]] * [1, 0] + [0, 0.02 * width]]),
            mix(fill, style.sky, 0.3 * (1 - swell)),
        )
        sketch.line(edge[rng.integers(1, 6) : -rng.integers(1, 6)], 0.8, line)
    for start in rng.uniform(0, 0.6, 3):
        sketch.line(
            width * np.array([[start, 0.015], [start + 0.3, 0.015]]) * [1, rng.uniform(0, 1.3)],
            0.6,
            line,
        )
    aside = unit(np.cross(ray, [0, 1, 0]))

    def on_sky(points: Array, behind: Array) -> Positions:
        flat = np.outer(points[:, 0] - width / 2, aside) + np.outer(
            points[:, 1], np.cross(aside, ray)
        )
        return np.asarray(flat + np.outer(CLOUD_RADIUS + behind, ray))

    return sketch.splats(on_sky)
