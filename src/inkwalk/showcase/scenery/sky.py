"""A stormy dusk, cut like paper: banks of cloud, mountains and far forest, one behind another."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import around, blend, cells, dabs, line, paint, sheet
from inkwalk.ink.rasters import mix, ramp
from inkwalk.ink.shapes import Rng
from inkwalk.showcase.scenery.plan import SUNSET, YARD_MIDDLE, on_ground
from inkwalk.splats import Gaussians, concatenate

DOME = 900.0
GLOW = paint("#fff2b0", "#ffd07a", "#ff9f78", "#d9749a", "#7d62a8", "#474484")
DUSK = paint("#a08cc0", "#7f7ab8", "#6668a8", "#535898", "#444885", "#383a70")
"""Each runs from the horizon up to 40 degrees."""
BANKS = (
    (13, 3.5, 2.6, ("#ffe0a0", "#f09a88", "#b872a0"), ("#9c98cc", "#7472ae", "#5e5e9c")),
    (19, 4.0, 4.0, ("#ffc590", "#c8749a", "#7c5c9e"), ("#9290c6", "#64649f", "#4c4f8b")),
    (26, 5.0, 5.5, ("#f7a48e", "#8f609c", "#554c8c"), ("#8585bb", "#52558f", "#3e4279")),
    (36, 6.0, 7.5, ("#cf88a0", "#5e5090", "#3c3a73"), ("#7678ad", "#454880", "#323567")),
    (51, 6.0, 10, ("#9478ab", "#46427d", "#2e2f60"), ("#696ca0", "#3b3e72", "#2a2c59")),
    (68, 4.0, 16, ("#71699f", "#383869", "#262850"), ("#5f6296", "#343766", "#262850")),
)
"""Degrees of height, of swell and of a billow's size; then the colours from the rim upwards,
towards the sunset and away from it."""
RIDGES = (
    (300, 5.0, 3.2, ("#a878ac", "#e39c9c")),
    (220, 3.0, 2.0, ("#6f64a4", "#b488ac")),
)
"""Metres away, degrees of height and of roughness, and the colours of crest and foot."""
TREE_LINES = ((120, 5.0, ("#414e88", "#8478ac")), (70, 4.2, ("#27466a", "#56689a")))


def sky(rng: Rng) -> Gaussians:
    banks = [_bank(rng, DOME * 0.86 ** (rank + 1), *bank) for rank, bank in enumerate(BANKS)]
    ridges = [_ridge(rng, *ridge) for ridge in RIDGES]
    return concatenate([_dome(), *banks, *ridges, *(_tree_line(rng, *far) for far in TREE_LINES)])


def _on_dome(bearings: Array, degrees: Array, radius: float) -> Array:
    rise = np.radians(degrees)
    way = around(bearings, np.tan(rise)) * np.cos(rise)[..., None]
    return np.asarray(radius * way + on_ground(YARD_MIDDLE))


def _bearings(count: int) -> Array:
    """All the way round, and closest together where the gap in the forest shows the most sky."""
    even = np.linspace(-np.pi, np.pi, count + 1)
    return np.asarray(SUNSET + even - 0.5 * np.sin(even))


def _warmth(bearings: Array) -> Array:
    middles = (bearings[1:] + bearings[:-1]) / 2
    return ramp(np.cos(middles - SUNSET), 0.0, 1.0)[:, None] ** 1.5


def _waves(rng: Rng, bearings: Array, lowest: int, highest: int) -> Array:
    counts = np.arange(lowest, highest)[:, None]
    waves = np.sin(counts * bearings + rng.uniform(0, 7, counts.shape)) * lowest / counts
    return np.asarray(waves.sum(axis=0) / waves.sum(axis=0).std())


def _dome() -> Gaussians:
    bearings, degrees = _bearings(64), np.append(np.linspace(-4, 40, 23), np.linspace(44, 89.9, 10))
    shares = degrees[1:] / 40
    colours = mix(blend(DUSK, shares)[:, None], blend(GLOW, shares)[:, None], _warmth(bearings))
    return sheet(_on_dome(bearings, degrees[:, None], DOME), colours, shade=False)


def _bank(
    rng: Rng,
    radius: float,
    height: float,
    swell: float,
    billow: float,
    warm: tuple[str, ...],
    cool: tuple[str, ...],
) -> Gaussians:
    """It hangs in round billows, lit from below."""
    bearings = _bearings(round(np.interp(billow, (2, 16), (560, 170))))
    base = height + 0.55 * swell * _waves(rng, bearings, 3, 11)
    level = np.cos(np.radians(height))
    count = round(520 * level / billow)
    middles = np.linspace(0, 2 * np.pi, count) + rng.normal(0, 1.4 / count, count)
    apart = np.degrees((bearings - middles[:, None] + np.pi) % (2 * np.pi) - np.pi) * level
    sizes = billow * rng.uniform(0.35, 0.95, (count, 1))
    hang = 0.62 * np.sqrt((sizes**2 - apart**2).clip(0)).max(axis=0)
    depths = np.array([0, 0.05, 0.13, 0.28, 0.5, 0.85, 1.35, 2.1, 3.2])[:, None]
    degrees = base - hang * (1 - depths / 2.6) + billow * depths
    grid = _on_dome(bearings, degrees.clip(None, 89), radius)
    shares = np.array([0, 0.1, 0.3, 0.48, 0.65, 0.8, 0.92, 1])
    tones = (blend(paint(*codes), shares)[:, None] for codes in (cool, warm))
    colours = mix(*tones, _warmth(bearings))
    body = sheet(grid, colours, shade=False, opacities=np.array([1] * 7 + [0.5])[:, None])
    rim = line(_on_dome(bearings, degrees[0], 0.96 * radius), radius * 0.0013, 1.08 * colours[0])
    return concatenate([body, rim])


def _ridge(
    rng: Rng, radius: float, height: float, rough: float, codes: tuple[str, ...]
) -> Gaussians:
    bearings = SUNSET + np.linspace(-0.9, 0.9, 220)
    peaks = 1 - np.abs(_waves(rng, bearings, 4, 9)) + 0.13 * _waves(rng, bearings, 20, 60)
    crest = (height + rough * peaks).clip(1.5)
    shares = np.array([0, 0.03, 0.08, 0.18, 0.35, 0.6, 0.9, 1.3])
    grid = _on_dome(bearings, crest * (1 - shares[:, None]), radius)
    return sheet(grid, blend(paint(*codes), shares[1:])[:, None], shade=False)


def _tree_line(rng: Rng, radius: float, height: float, codes: tuple[str, ...]) -> Gaussians:
    """Low in the gap, and high enough elsewhere to close the view between the trunks."""
    bearings = _bearings(330)
    crest = height * (1 + 0.12 * _waves(rng, bearings, 9, 40))
    crest *= 0.3 + 1.3 * ramp(np.abs(bearings - SUNSET), 0.1, 0.7)
    shares = np.array([0, 0.12, 0.35, 0.7, 1.3])
    grid = _on_dome(bearings, crest * (1 - shares[:, None]), radius)
    colours = paint(*codes)
    tops = cells(grid)[0][0] * (0.97, 1, 0.97) + rng.normal(0, 0.002 * radius, (330, 3))
    tall = radius * rng.uniform(0.01, 0.026, (330, 1, 1))
    steps = np.array([0.0, 0.35, 0.7, 1.0])[:, None]
    up = np.array([0, 1, 0])
    firs = dabs(
        tops[:, None] + tall * steps * up,
        0.22 * tall * up,
        tall[..., 0] * (0.24 - 0.2 * steps.T),
        colours[0],
    )
    return concatenate([sheet(grid, blend(colours, shares[:-1])[:, None], shade=False), firs])
