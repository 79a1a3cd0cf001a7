"""Bakes soft shadows into splats, from depth pictures that the rasteriser takes from the sky."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.ink.rasters import mix, ramp
from inkwalk.splats import Camera, Gaussians, render
from inkwalk.splats.gaussians import even_directions

SHADOW, OPEN = np.array([0.66, 0.63, 0.74]), np.array([1.08, 1.05, 0.98])
"""What colours are multiplied by where no sky is seen, and where all of it is."""
FAR = 8.0
"""The cameras stand this many radii away, so that their rays are nearly parallel."""
PIXELS = 448


def with_shadows(
    splats: Gaussians, middle: Vector, radius: float, lowest: float, enough: float
) -> Gaussians:
    """Lit by the sky above the sine `lowest`. A splat that sees `enough` of it is fully lit."""
    ways = even_directions(48)
    ways = ways[ways[:, 1] > lowest]
    seen = np.mean([_sees(splats, middle, radius, way) for way in ways], axis=0)
    light = mix(SHADOW, OPEN, np.minimum(seen / enough, 1)[:, None])
    return replace(splats, colours=(splats.colours * light).clip(0, 1))


def _sees(splats: Gaussians, middle: Vector, radius: float, way: Vector) -> Float[Array, " splats"]:
    fov = np.degrees(2 * np.arctan(1 / FAR))
    camera = Camera.looking_at(middle + FAR * radius * way, middle, (PIXELS, PIXELS), fov)
    frame = render(splats, camera)
    pixels, depths = camera.project(splats.means)
    columns, rows = pixels.astype(int).clip(0, PIXELS - 1).T
    behind = (depths - frame.depth[rows, columns]) / (2 * radius / PIXELS)
    outside = ((pixels < 0) | (pixels > PIXELS)).any(axis=1)
    return np.where(outside, 1, 1 - ramp(behind, 2.5, 8) * frame.alpha[rows, columns])
