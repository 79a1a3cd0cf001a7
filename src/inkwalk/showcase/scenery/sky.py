"""A stormy dusk, cut like paper: banks of cloud, mountains and far forest, one behind another."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.brush import around, blend, cells, dabs, paint, sheet
from inkwalk.ink.rasters import mix, ramp
from inkwalk.ink.shapes import Rng
from inkwalk.showcase.scenery.plan import SUNSET, YARD_MIDDLE, on_ground
from inkwalk.splats import Gaussians, concatenate

DOME = 900.0
GLOW = paint("#fff2b0", "#ffd07a", "#ff9f78", "#d9749a", "#7d62a8", "#474484")
DUSK = paint("#a08cc0", "#7f7ab8", "#6668a8", "#535898", "#444885", "#383a70")
"""Each runs from the horizon up to 40 degrees."""
BANKS = (
    (11.5, 3.5, 2.4, ("#ffe6a8", "#f29a8c", "#d07c9c"), ("#a8a2d4", "#7876b4", "#6868a8")),
    (17, 4.5, 3.8, ("#ffbe8e", "#b0689c", "#8c609e"), ("#9492ca", "#60629f", "#54578f")),
    (24, 5.5, 5.2, ("#ea8f92", "#6c5296", "#564c8c"), ("#8082ba", "#4c508c", "#42467f")),
    (34, 6.0, 7.2, ("#a86c9e", "#48427f", "#3c3a73"), ("#6c6fa8", "#3c4078", "#34386c")),
    (49, 6.0, 10, ("#73599a", "#34346a", "#2e2f60"), ("#585c96", "#303468", "#2a2c59")),
    (68, 4.0, 15, ("#524c8a", "#282a56", "#22244a"), ("#4a4e86", "#282a56", "#22244a")),
)
"""Degrees of height, of swell and of a billow's size; then the colours of underside, body and top,
towards the sunset and away from it."""
RIDGES = (
    (280, 4.4, 3.0, ("#a878ac", "#e39c9c")),
    (220, 3.0, 2.0, ("#6f64a4", "#b488ac")),
)
"""Metres away, degrees of height and of roughness, and the colours of crest and foot."""
TREE_LINES = ((120, 5.0, ("#414e88", "#8478ac")), (70, 4.2, ("#27466a", "#56689a")))


def sky(rng: Rng) -> Gaussians:
    banks = [_bank(rng, DOME * 0.85 ** (rank + 1), *bank) for rank, bank in enumerate(BANKS)]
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
    return np.asarray(ramp(np.cos(middles - SUNSET), 0.0, 1.0)[:, None] ** 1.5)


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
    """A lit underside that hangs in billows, and a dark body before it that hangs less."""
    bearings = _bearings(round(np.interp(billow, (2, 15), (560, 190))))
    level, parts = np.cos(np.radians(height)), []
    base = height + 0.55 * swell * _waves(rng, bearings, 3, 4 + round(7 * level**2))
    lit, dark, top = mix(paint(*cool)[:, None], paint(*warm)[:, None], _warmth(bearings))
    lift = billow * (0.42 + 0.2 * level * _waves(rng, bearings, 3, 4 + round(16 * level**3))).clip(
        0.05
    )
    for edge, size, nearer, colours, depths in (
        (base, 0.7 * billow, 1.0, (lit, mix(lit, dark, 0.6)), (0, 0.04, 0.12, 0.28, 0.6, 1.1, 1.7)),
        (base + lift, billow, 0.92, (dark, top), (0, 0.03, 0.09, 0.21, 0.45, 0.85, 1.5, 2.3, 3.2)),
    ):
        up = np.array(depths)[:, None]
        hang = _billows(rng, bearings, size / level) * level
        degrees = edge - hang * (1 - up / 1.6).clip(0) + size * up
        grid = _on_dome(bearings, degrees.clip(None, 89), nearer * radius)
        tones = mix(colours[0], colours[1], (up[1:] / up[-1])[..., None] ** 0.7)
        # Away from its edge, a cloud needs few splats.
        parts += [
            sheet(grid[:5], tones[:4], False),
            sheet(grid[4:, ::3], tones[4:, 1::3][:, : (len(bearings) - 1) // 3], False),
        ]
    return concatenate(parts)


def _ridge(
    rng: Rng, radius: float, height: float, rough: float, codes: tuple[str, ...]
) -> Gaussians:
    bearings = SUNSET + np.linspace(-0.9, 0.9, 220)
    peaks = 1 - np.abs(_waves(rng, bearings, 4, 9)) + 0.13 * _waves(rng, bearings, 20, 60)
    crest = (height + rough * peaks).clip(1.5)
    crest = np.maximum(crest, 2.1 * height - 42 * np.abs(bearings - SUNSET - 0.04) + 0.5 * peaks)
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


def _billows(rng: Rng, bearings: Array, size: float) -> Array:
    """How many degrees a row of overlapping arcs hangs at each bearing."""
    count = round(400 / size)
    middles = np.linspace(0, 2 * np.pi, count) + rng.normal(0, 1.2 / count, count)
    apart = np.degrees((bearings - middles[:, None] + np.pi) % (2 * np.pi) - np.pi)
    radii = size * rng.uniform(0.4, 1.0, (count, 1))
    return np.asarray(0.7 * np.sqrt((radii**2 - apart**2).clip(0)).max(axis=0))
