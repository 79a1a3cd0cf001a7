"""What ellipsoids cannot give a person's clothes: a sharp hem, shoulders, and a pack."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask, Vector
from inkwalk.hero.bodies.body import Posed
from inkwalk.hero.figurine import Painted
from inkwalk.hero.fitting.fitted import Fit
from inkwalk.hero.surfaces.colours import commonest_colour, mix
from inkwalk.hero.surfaces.features import stroke
from inkwalk.hero.surfaces.mesh import contour
from inkwalk.hero.surfaces.surface import BodySurface, Surface, grid_points
from inkwalk.ink.rasters import ramp

HEM_ROUNDING = 0.2
"""The share of its height that a skirt's rounded underside keeps."""
SHOULDER_SLOPE = 0.2
PACK_LENGTHS = (0.55, 0.95)
"""As shares of the trunk's length."""
PACK_VOXEL = 0.02
STRAP = 0.016
"""Half its width."""


def with_sharp_hem(surface: BodySurface) -> BodySurface:
    """A skirt or coat that hangs straight to its edge, instead of curling under like a bulb."""
    skirt, (x, y, z) = surface.share("skirt"), surface.vertices.T
    curling = (skirt > 0.9) & (surface.normals[:, 1] < -0.25)
    if not curling.any():
        return surface
    lowest = np.percentile(y[skirt > 0.9], 1)
    curl = np.percentile(y[curling], 85) - lowest
    levels = lowest + np.array([0, 1, 3]) * min(max(curl, 1e-3), 0.08)
    drops = np.interp(y, levels, [0, (1 - HEM_ROUNDING) * (levels[1] - lowest), 0])
    return replace(surface, vertices=np.column_stack([x, y - skirt * drops, z]))


def with_sloping_shoulders(surface: BodySurface, standing: Posed) -> BodySurface:
    """Arms that were meshed held out leave square corners when they are let down."""
    wide, high, _ = standing.joint_positions[surface.body.joint_names.index("leftUpperArm")]
    x, y, z = surface.vertices.T
    corner = ramp(np.abs(x), 0.25 * wide, 1.25 * wide) * ramp(y, high - 0.14, high + 0.07)
    return replace(surface, vertices=np.column_stack([x, y - SHOULDER_SLOPE * wide * corner, z]))


def with_pack(
    figure: Painted, surface: BodySurface, built: Posed, fit: Fit, cloth: Mask, line: Vector
) -> list[Painted]:
    """The body with straps, and a rounded box behind it as long as the drawn `cloth`."""
    names = surface.body.joint_names
    trunk = built.joint_positions[names.index("neck"), 1]
    drawn = np.ptp(np.nonzero(cloth)[0]) / fit.view.pixels_per_unit
    length = np.clip(drawn, *np.multiply(PACK_LENGTHS, trunk))
    chest = surface.vertices[surface.share("chest") > 0.5]
    half = np.array([0.85 * chest[:, 0].max(), length / 2, 0.2 * length])
    centre = np.array([0, 0.9 * trunk - half[1], chest[:, 2].min() - 0.75 * half[2]])
    grid = grid_points(-half - PACK_VOXEL, half + PACK_VOXEL, PACK_VOXEL)
    level = ((grid / half) ** 4).sum(axis=-1) ** 0.25
    corners, topology = contour((level - 1) * half[2], grid[0, 0, 0], PACK_VOXEL)
    weights = np.tile(np.eye(len(names))[names.index("chest")], (topology.size, 1))
    box = Surface(topology.relax(corners) + centre, topology, weights)

    pixels = fit.cutout[cloth, :3] / 255
    colour = commonest_colour(pixels, np.ones(len(pixels)))
    stitched = mix(colour, line, _flap_and_pocket((box.fine_points - centre) / half))
    x, y, _ = surface.fine_points.T
    aside = np.abs(np.abs(x) - half[0] * np.interp(y / trunk, (0.3, 0.8), (1.05, 0.72)))
    on_trunk = (surface.topology.refine(surface.share("torso")) > 0.5) * (y > 0.3 * trunk)
    colours = mix(figure.colours, line, ramp(aside, STRAP + 0.005, STRAP + 0.003) * on_trunk)
    colours = mix(colours, colour, ramp(aside, STRAP, STRAP - 0.002) * on_trunk)
    return [replace(figure, colours=colours), Painted(box, stitched)]


def _flap_and_pocket(points: Float[Array, "points 3"]) -> Float[Array, " points"]:
    """Lines on a box that runs from -1 to 1."""
    x, y, z = points.T
    flap = stroke(y - 0.3 - 0.5 * x**4, 0.016)
    pocket = stroke(((x / 0.62) ** 6 + ((y + 0.42) / 0.32) ** 6) ** (1 / 6) - 1, 0.04)
    return np.asarray(0.85 * np.maximum(flap, pocket) * (z < 0))
