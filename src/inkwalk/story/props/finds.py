"""Things that are lost and found, and what they are found under."""

import numpy as np

from inkwalk.ink.rasters import mix
from inkwalk.splats import Gaussians, concatenate, discs
from inkwalk.story.props.modelling import (
    BRASS,
    GLEAM,
    GOLDEN_ANGLE,
    GREEN,
    LINE,
    RED,
    SIGMA_PER_SPACING,
    SPACING,
    Builders,
    Paints,
    Profile,
    cel,
    circle,
    flake,
    lathe,
    near,
    placed,
)


def _ball(paints: Paints) -> Gaussians:
    radius, stripes = 0.12, (0.085, 0.155)
    surface = lathe(circle(radius, (0, radius)))
    height = surface[0][:, 1]
    striped = ((stripes[0] < height) & (height < stripes[1]))[:, None]
    ball = cel(
        surface,
        np.where(striped, paints.paper, paints.printed(RED)),
        paints,
        near(height, stripes),
    )
    return ball.transformed(placed((0, radius, 0), (0.3, 0, 0.45)) @ placed((0, -radius, 0)))


def _bell(paints: Paints) -> Gaussians:
    body = lathe(
        [(0.125, 0.02), (0.105, 0.05), (0.08, 0.11), (0.068, 0.17), (0.04, 0.208), (0, 0.218)]
    )
    brass = paints.printed(BRASS)
    loop = cel(lathe(circle(0.009, (0.028, 0), 2 * np.pi)), brass, paints, True)
    return concatenate(
        [
            cel(body, brass, paints, near(body[0][:, 1], (0.022, 0.052, 0.165))),
            loop.transformed(placed((0, 0.245, 0), (np.pi / 2, 0, 0))),
            cel(lathe(circle(0.024, (0, 0.024))), brass, paints, True),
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
    leaf = flake(0.12, 0.06, paints.printed(GREEN), paints, SPACING)
    return concatenate(
        [
            cel(lathe(outline), paints.printed(RED), paints),
            cel(lathe([(0.005, 0.185), (0.008, 0.26), (0, 0.262)]), paints.ink, paints, True),
            leaf.transformed(placed((0.058, 0.255, 0), (1.0, 0, 0.35))),
        ]
    )


def _key(paints: Paints) -> Gaussians:
    brass = paints.printed(BRASS)

    def rod(length: float) -> Gaussians:
        surface = lathe([(0, 0), (0.016, 0.004), (0.016, length - 0.004), (0, length)])
        return cel(surface, brass, paints, near(surface[0][:, 1], (0.004, 0.17, 0.19)))

    ring = lathe(circle(0.017, (0.056, 0), 2 * np.pi))
    bow = cel(ring, brass, paints, np.abs(ring[1][:, 1]) < 0.35)
    teeth = [rod(0.07).transformed(placed((0.07, y, 0), (0, 0, np.pi / 2))) for y in (0.025, 0.075)]
    key = concatenate([rod(0.22), bow.transformed(placed((0, 0.27, 0), (np.pi / 2, 0, 0))), *teeth])
    return key.transformed(placed((0.03, 0.005, 0), (0, 0, 0.3)))


def _note(paints: Paints) -> Gaussians:
    """A scribbled card on a stake."""
    half_width, half_height, stake = 0.17, 0.12, 0.42
    x, y = (
        axis.ravel()
        for axis in np.mgrid[-half_width:half_width:SPACING, -half_height:half_height:SPACING]
    )
    edge = np.minimum(half_width - np.abs(x), half_height - np.abs(y)) < 2 * LINE
    words = (np.abs(x) < 0.125) & (np.sin(52 * x + 40 * np.round(y / 0.055)) < 0.8)
    writing = words & near(y + 0.008 * np.sin(190 * x) * np.cos(47 * x), (-0.055, 0, 0.055))
    colours = np.where((edge | writing)[:, None], paints.ink, paints.printed((255, 250, 235)))
    card = discs(
        np.column_stack([x, y, 0 * x]), np.array([0, 0, 1.0]), SIGMA_PER_SPACING * SPACING, colours
    )
    post = cel(lathe([(0.012, 0), (0.012, stake)]), paints.printed((110, 78, 50)), paints)
    return concatenate(
        [post, card.transformed(placed((0, stake + half_height - 0.01, 0), (0, 0, 0.08)))]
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
        spin = placed((0, 0, 0), (0, rng.uniform(0, np.pi), 0))
        lie = placed(position, slope + rng.normal(0, 0.12, 3)) @ spin
        leaves.append(flake(0.2, 0.11, colour, paints).transformed(lie))
    return concatenate(leaves)


def _heap(paints: Paints) -> Gaussians:
    return _leaves(paints, 70, (0, 0.33), 0.22)


def _scatter(paints: Paints) -> Gaussians:
    return _leaves(paints, 26, (0.2, 0.6), 0.01)


def _earth(profile: Profile, paints: Paints) -> Gaussians:
    """Lumpy, turned soil, flecked with ink."""
    spacing = 0.008
    points, normals = lathe(profile, spacing)
    angle = np.arctan2(points[:, 2], points[:, 0])
    points *= (1 + 0.06 * np.sin(3 * angle) + 0.04 * np.sin(7 * angle + 1))[:, None]
    x, y, z = points.T
    flecks = (
        np.sin(47 * x + 3 * np.sin(31 * z)) * np.sin(90 * y + 41 * z + 2 * np.sin(23 * x)) > 0.8
    )
    soil = mix(paints.printed((140, 100, 62)), paints.ground, 0.2)
    # Shorter normals take shade but no gleam.
    return cel((points, normals * GLEAM), soil, paints, flecks | (y < 0.018), spacing)


def _mound(paints: Paints) -> Gaussians:
    return _earth([(0.36, 0.01), (0.26, 0.08), (0.13, 0.16), (0, 0.18)], paints)


def _hole(paints: Paints) -> Gaussians:
    return _earth([(0.42, 0.01), (0.33, 0.06), (0.27, 0.06), (0.2, 0.016), (0, 0.014)], paints)


PROPS: Builders = {
    "apple": _apple, "ball": _ball, "bell": _bell, "key": _key, "note": _note,
    "heap": _heap, "scatter": _scatter, "mound": _mound, "hole": _hole,
}  # fmt: skip
