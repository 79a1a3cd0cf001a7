"""The small things of a quest, as splats in a place's own colours."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Transform
from inkwalk.ink.rasters import mix
from inkwalk.schema import Palette
from inkwalk.splats import Gaussians, concatenate, discs, unit
from inkwalk.story.source import PropModel

SPACING = 0.0035
SIGMA_PER_SPACING = 0.62
LINE = 0.0045
"""Half the width of an inked line, in metres."""
LIGHT = unit(np.array([-0.45, 0.75, 0.5]))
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
            return mix(self.ink, self.paper, float(wanted.mean()))
        return mix(wanted, self.paper, TINT)


def build_prop(model: PropModel, palette: Palette) -> Gaussians:
    """In metres, resting on y = 0."""
    builders = {
        "apple": _apple, "ball": _ball, "bell": _bell, "key": _key, "note": _note,
        "heap": _heap, "scatter": _scatter, "mound": _mound, "hole": _hole,
    }  # fmt: skip
    return builders[model](Paints(palette))


def _placed(position: ArrayLike, turn: ArrayLike = (0, 0, 0)) -> Transform:
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = Rotation.from_rotvec(turn).as_matrix(), position
    return transform


def _lathe(profile: Profile, spacing: float = SPACING) -> tuple[Array, Array]:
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


def _circle(radius: float, centre: tuple[float, float], sweep: float = np.pi) -> Profile:
    angles = np.linspace(0, sweep, 17)
    return [(centre[0] + radius * np.sin(a), centre[1] - radius * np.cos(a)) for a in angles]


def _cel(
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


def _near(values: Array, marks: Sequence[float]) -> Array:
    near: Array = np.abs(values[:, None] - marks).min(axis=1) < LINE
    return near


def _flake(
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


def _ball(paints: Paints) -> Gaussians:
    radius, stripes = 0.12, (0.085, 0.155)
    surface = _lathe(_circle(radius, (0, radius)))
    height = surface[0][:, 1]
    striped = ((stripes[0] < height) & (height < stripes[1]))[:, None]
    ball = _cel(
        surface,
        np.where(striped, paints.paper, paints.printed(RED)),
        paints,
        _near(height, stripes),
    )
    return ball.transformed(_placed((0, radius, 0), (0.3, 0, 0.45)) @ _placed((0, -radius, 0)))


def _bell(paints: Paints) -> Gaussians:
    body = _lathe(
        [(0.125, 0.02), (0.105, 0.05), (0.08, 0.11), (0.068, 0.17), (0.04, 0.208), (0, 0.218)]
    )
    brass = paints.printed(BRASS)
    loop = _cel(_lathe(_circle(0.009, (0.028, 0), 2 * np.pi)), brass, paints, True)
    return concatenate(
        [
            _cel(body, brass, paints, _near(body[0][:, 1], (0.022, 0.052, 0.165))),
            loop.transformed(_placed((0, 0.245, 0), (np.pi / 2, 0, 0))),
            _cel(_lathe(_circle(0.024, (0, 0.024))), brass, paints, True),
        ]
    )


def _apple(paints: Paints) -> Gaussians:
    outline = [
        (0, 0.012),
        (0.045, 0),
        (0.095, 0.055),
        (0.115, 0.125),
        (0.095, 0.19),
        (0.05, 0.208),
        (0, 0.185),
    ]
    leaf = _flake(0.12, 0.06, paints.printed(GREEN), paints, SPACING)
    return concatenate(
        [
            _cel(_lathe(outline), paints.printed(RED), paints),
            _cel(_lathe([(0.005, 0.185), (0.008, 0.26), (0, 0.262)]), paints.ink, paints, True),
            leaf.transformed(_placed((0.058, 0.255, 0), (1.0, 0, 0.35))),
        ]
    )


def _key(paints: Paints) -> Gaussians:
    brass = paints.printed(BRASS)

    def rod(length: float) -> Gaussians:
        surface = _lathe([(0, 0), (0.016, 0.004), (0.016, length - 0.004), (0, length)])
        return _cel(surface, brass, paints, _near(surface[0][:, 1], (0.004, 0.17, 0.19)))

    ring = _lathe(_circle(0.017, (0.056, 0), 2 * np.pi))
    bow = _cel(ring, brass, paints, np.abs(ring[1][:, 1]) < 0.35)
    teeth = [
        rod(0.07).transformed(_placed((0.07, y, 0), (0, 0, np.pi / 2))) for y in (0.025, 0.075)
    ]
    key = concatenate(
        [rod(0.22), bow.transformed(_placed((0, 0.27, 0), (np.pi / 2, 0, 0))), *teeth]
    )
    return key.transformed(_placed((0.03, 0.005, 0), (0, 0, 0.3)))


def _note(paints: Paints) -> Gaussians:
    """A scribbled card on a stake."""
    half_width, half_height, stake = 0.17, 0.12, 0.42
    x, y = (
        axis.ravel()
        for axis in np.mgrid[-half_width:half_width:SPACING, -half_height:half_height:SPACING]
    )
    edge = np.minimum(half_width - np.abs(x), half_height - np.abs(y)) < 2 * LINE
    words = (np.abs(x) < 0.125) & (np.sin(52 * x + 40 * np.round(y / 0.055)) < 0.8)
    writing = words & _near(y + 0.008 * np.sin(190 * x) * np.cos(47 * x), (-0.055, 0, 0.055))
    colours = np.where((edge | writing)[:, None], paints.ink, paints.printed((255, 250, 235)))
    card = discs(
        np.column_stack([x, y, 0 * x]), np.array([0, 0, 1.0]), SIGMA_PER_SPACING * SPACING, colours
    )
    post = _cel(_lathe([(0.012, 0), (0.012, stake)]), paints.printed((110, 78, 50)), paints)
    return concatenate(
        [post, card.transformed(_placed((0, stake + half_height - 0.01, 0), (0, 0, 0.08)))]
    )


def _leaves(paints: Paints, count: int, radii: tuple[float, float], height: float) -> Gaussians:
    rng = np.random.default_rng(count)
    leaves = []
    for index in range(count):
        angle, out = index * GOLDEN_ANGLE + rng.normal(0, 0.2), np.sqrt((index + 0.5) / count)
        radius = radii[0] + (radii[1] - radii[0]) * out
        position = (radius * np.cos(angle), 0.03 + height * (1.15 - out**2), radius * np.sin(angle))
        slope = np.array([np.sin(angle), 0, -np.cos(angle)]) * out * min(1.0, 3.5 * height)
        colour = mix(paints.accent, paints.paper, rng.uniform(0.1, 0.8))
        spin = _placed((0, 0, 0), (0, rng.uniform(0, np.pi), 0))
        lie = _placed(position, slope + rng.normal(0, 0.12, 3)) @ spin
        leaves.append(_flake(0.2, 0.11, colour, paints).transformed(lie))
    return concatenate(leaves)


def _heap(paints: Paints) -> Gaussians:
    return _leaves(paints, 70, (0, 0.33), 0.22)


def _scatter(paints: Paints) -> Gaussians:
    return _leaves(paints, 26, (0.2, 0.6), 0.01)


def _earth(profile: Profile, paints: Paints) -> Gaussians:
    """Lumpy, turned soil, flecked with ink."""
    spacing = 0.008
    points, normals = _lathe(profile, spacing)
    angle = np.arctan2(points[:, 2], points[:, 0])
    points *= (1 + 0.06 * np.sin(3 * angle) + 0.04 * np.sin(7 * angle + 1))[:, None]
    x, y, z = points.T
    flecks = (
        np.sin(47 * x + 3 * np.sin(31 * z)) * np.sin(90 * y + 41 * z + 2 * np.sin(23 * x)) > 0.8
    )
    soil = mix(paints.printed((140, 100, 62)), paints.ground, 0.2)
    # Shorter normals take shade but no gleam.
    return _cel((points, normals * GLEAM), soil, paints, flecks | (y < 0.018), spacing)


def _mound(paints: Paints) -> Gaussians:
    return _earth([(0.36, 0.01), (0.26, 0.08), (0.13, 0.16), (0, 0.18)], paints)


def _hole(paints: Paints) -> Gaussians:
    return _earth([(0.42, 0.01), (0.33, 0.06), (0.27, 0.06), (0.2, 0.016), (0, 0.014)], paints)
