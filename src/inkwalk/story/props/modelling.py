"""What props are modelled with: turned shapes, flat light and ink lines."""

from collections.abc import Callable, Sequence

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Transform
from inkwalk.ink.brush import LIGHT
from inkwalk.ink.rasters import mix
from inkwalk.schema import Palette
from inkwalk.splats import Gaussians, discs, unit

SPACING = 0.0035
SIGMA_PER_SPACING = 0.62
LINE = 0.0045
"""Half the width of an inked line, in metres."""
BRASS, RED, GREEN = (232, 178, 52), (205, 58, 44), (92, 146, 62)
GLEAM = 0.975
GOLDEN_ANGLE = 2.39996
TINT = 0.15
"""How far a prop's colour leans to the paper's, so that it looks printed with the page."""

Profile = Sequence[tuple[float, float]]
Colour = Float[Array, "3"]


class Paints:
    """A palette's colours, from 0 to 1."""

    def __init__(self, palette: Palette) -> None:
        self.ink, self.paper = np.array(palette.ink) / 255, np.array(palette.paper) / 255
        self.ground, self.accent = np.array(palette.ground) / 255, np.array(palette.accent) / 255
        self.monochrome = palette.monochrome

    def printed(self, colour: ArrayLike) -> Colour:
        wanted = np.asarray(colour) / 255
        if self.monochrome:
            return mix(self.ink, self.paper, wanted.mean(axis=-1, keepdims=True))
        return mix(wanted, self.paper, TINT)


Builders = dict[str, Callable[[Paints], Gaussians]]


def placed(position: ArrayLike, turn: ArrayLike = (0, 0, 0)) -> Transform:
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = Rotation.from_rotvec(turn).as_matrix(), position
    return transform


def lathe(profile: Profile, spacing: float = SPACING) -> tuple[Array, Array]:
    """Points and normals of a curve of (radius, height), listed upwards, spun about +Y."""
    knots = np.array(profile)
    lengths = np.append(0, np.linalg.norm(np.diff(knots, axis=0), axis=1).cumsum())
    curve = PchipInterpolator(lengths, knots)
    along = np.arange(spacing / 2, lengths[-1], spacing * 0.9)
    counts = np.ceil(2 * np.pi * curve(along)[:, 0] / spacing).astype(int).clip(1)
    (radius, height), (outward, upward) = (
        np.repeat(curve(along, order), counts, axis=0).T for order in (0, 1)
    )
    angle = np.concatenate([np.arange(count) / count for count in counts]) * 2 * np.pi
    cos, sin = np.cos(angle), np.sin(angle)
    points = np.column_stack([radius * cos, height, radius * sin])
    return points, unit(np.column_stack([upward * cos, -outward, upward * sin]))


def circle(radius: float, centre: tuple[float, float], sweep: float = np.pi) -> Profile:
    angles = np.linspace(0, sweep, 17)
    return [(centre[0] + radius * np.sin(a), centre[1] - radius * np.cos(a)) for a in angles]


def cel(
    surface: tuple[Array, Array],
    colours: Array,
    paints: Paints,
    inked: Array | bool = False,
    spacing: float = SPACING,
) -> Gaussians:
    """A surface in flat light and shade, with a gleam."""
    points, normals = surface
    lit = (normals @ LIGHT)[:, None]
    shaded = np.where(lit < 0.1, mix(colours, paints.ink, 0.3), colours)
    shaded = np.where(lit > GLEAM, mix(colours, paints.paper, 0.75), shaded)
    shaded = np.where(np.reshape(inked, (-1, 1)), paints.ink, shaded)
    return discs(points, normals, SIGMA_PER_SPACING * spacing, shaded)


def near(values: Array, marks: Sequence[float]) -> Array:
    close: Array = np.abs(values[:, None] - marks).min(axis=1) < LINE
    return close


def flake(
    length: float, width: float, colour: Colour, paints: Paints, spacing: float = 0.007
) -> Gaussians:
    """A flat, inked leaf along X."""
    lines = (
        np.linspace(-1, 1, round(length / spacing)),
        np.linspace(-1, 1, round(width / spacing) | 1),
    )
    along, across = (axis.ravel() for axis in np.meshgrid(*lines))
    points = np.column_stack([along * length, 0 * along, across * width * (1 - along**2)]) / 2
    inked = (np.abs(across) == 1) | ((np.abs(across) < 1e-6) & (along < 0.5))
    # Ink lies a little proud, so that it is drawn over the fill.
    points[inked, 1] += spacing / 2
    colours = np.where(inked[:, None], paints.ink, colour)
    return discs(points, np.array([0, 1.0, 0]), SIGMA_PER_SPACING * spacing, colours)
