"""Hair for the side of a head that no picture shows."""

import numpy as np
from jaxtyping import Float
from scipy import ndimage

from inkwalk.arrays import Array, Vector
from inkwalk.hero.people.head_study import HeadStudy
from inkwalk.hero.people.head_view import PLAN, PLAN_STEP, plan_depth
from inkwalk.hero.surfaces.coat import OTHER_COLOUR
from inkwalk.hero.surfaces.colours import LUMA, colour_gap, mix
from inkwalk.ink.rasters import ramp

GRAINS = ((150, 1.4, 1.0), (50, 0.9, 0.5))
"""Of the streaks: how many go round the head, how many along a radian, and their strength."""
GLOSS = (0.85, 0.3, 2.2)
"""Light streaks gather in a ring: its distance from the whorl, its width and its strength."""
WHORL = 0.25
"""How far behind the top of the head the hair parts."""
LOCKS = 26
LEAST_SAMPLE = 0.15
"""In square head radii. Less hair than this is mostly edge."""
PLAINER = 2
"""The main colour counts this many times more: glints are drawn on the side that is seen."""
CALM = 0.4
"""Soft shading is not strands, so tones near the main one are drawn towards it."""


def combed(
    points: Float[Array, "points 3"], study: HeadStudy, hair: Vector
) -> Float[Array, "points 3"]:
    """Locks that run out from the whorl, streaked with the drawn hair's tones."""
    turn, down = _from_whorl(points)
    tones = _tones(study, hair)
    streaks = _streaks(turn, down)
    ranks = np.searchsorted(np.sort(streaks[::16]), streaks) / len(streaks[::16])
    reach = np.hypot(points[:, 0], points[:, 2])
    colours = tones[np.rint(ranks * (len(tones) - 1)).astype(int)]
    # On a tail the streaks would spread wide.
    colours = mix(colours, tones[len(tones) // 2], ramp(reach, 1.1, 1.5))
    line = 0.55 * hair if hair @ LUMA > 0.24 else hair + 0.16
    return mix(
        colours, line, _partings(turn, down, reach) * (0.3 if study.view.drawing.photo else 1)
    )


def tips(points: Float[Array, "points 3"]) -> Float[Array, " points"]:
    """From -1 to 1: how far the hairline runs out to a lock's point."""
    along = _lock_numbers(*_from_whorl(points))
    return np.asarray(1 - 4 * np.abs(along % 1 - 0.5))


def _from_whorl(points: Array) -> tuple[Array, Array]:
    """Radians round from the back of the head, and the distance along a strand."""
    x, y, z = points.T
    ahead = z + WHORL * ramp(y, -0.3, 0.9)
    return np.arctan2(x, -ahead), np.arctan2(np.hypot(x, ahead), y.clip(0)) - y.clip(None, 0)


def _lock_numbers(turn: Array, down: Array) -> Array:
    waver = 0.3 * np.sin(5 * turn + 1) + 0.22 * np.sin(9 * turn + 1.3 * down)
    return np.asarray(LOCKS * turn / (2 * np.pi) + waver)


def _partings(turn: Array, down: Array, reach: Array) -> Array:
    """Tapering lines between the locks, each starting at its own distance from the whorl."""
    along = _lock_numbers(turn, down)
    number = np.rint(along) % LOCKS
    start = 0.15 + 1.3 * (0.618 * number % 1)
    width = 0.016 * ramp(down - start, 0, 0.5) * ramp(np.sin(2.2 * (down - start)), -0.9, -0.5)
    gaps = np.abs(along - np.rint(along)) * 2 * np.pi / LOCKS * reach
    return np.asarray(ramp(gaps - width, 0.007, -0.007) * ramp(width, 0, 0.006))


def _tones(study: HeadStudy, hair: Vector) -> Float[Array, "tones 3"]:
    """The drawn hair's colours from dark to light, the commoner ones repeated."""
    view, plan = study.view, study.plan
    inner = (plan_depth(plan.hair) > 0.1) & (view.plan(view.drawing.within_outline) > 0.5)
    colours = view.colour_at(view.from_upright(PLAN[inner]))
    colours = colours[_is_shade_of(colours, hair)]
    if len(colours) * PLAN_STEP**2 < LEAST_SAMPLE:
        return hair[None]
    colours = np.vstack(
        [colours, colours[colour_gap(colours, hair) < OTHER_COLOUR].repeat(PLAINER, 0)]
    )
    colours = colours[np.argsort(colours @ LUMA)]
    tones = np.array([np.median(part, axis=0) for part in np.array_split(colours, 24)])
    return np.asarray(
        tones + CALM * (hair - tones) * ramp(colour_gap(tones, hair), 0.3, 0.1)[:, None]
    )


def _is_shade_of(colours: Array, hair: Vector) -> Array:
    """Whether each lies between the hair's colour and black or white, as a bow's does not."""
    levels, ramps = (-1e-3, hair @ LUMA, 1.001), np.array([0 * hair, hair, 0 * hair + 1])
    shades = np.column_stack([np.interp(colours @ LUMA, levels, channel) for channel in ramps.T])
    return np.asarray(colour_gap(colours, shades) < OTHER_COLOUR)


def _streaks(turn: Array, down: Array) -> Array:
    rng = np.random.default_rng(0)
    middle, width, strength = GLOSS
    streaks = strength * np.exp(-(((down - middle) / width) ** 2))
    for around, along, weight in GRAINS:
        places = [turn / (2 * np.pi) * around, down * along]
        grain = ndimage.map_coordinates(
            rng.normal(size=(around, 8)), places, order=1, mode="grid-wrap"
        )
        streaks += weight * grain * ramp(down, 0, 25 / around)
    return np.asarray(streaks)
