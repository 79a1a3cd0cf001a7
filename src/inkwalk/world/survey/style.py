"""The panel's colours, sorted by what they are for."""

from dataclasses import dataclass

import cv2
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask
from inkwalk.ink.rasters import Tint, lightness, mix
from inkwalk.schema import Colour, Palette
from inkwalk.world.survey.drawing import Drawing

Tints = Float[Array, "tints 3"]

SAMPLES = 6000
FOLIAGE_TINTS = 48
LEAF_CAST = np.array([0.86, 1.05, 0.72], np.float32)
LEAST_SHARE = 0.015
"""A class that covers less of the panel than this does not set a colour."""
NIGHT_SHARE = 0.12
COLOURFUL = 0.035
"""Spread of hue, beyond the tint of the paper, at which a panel counts as coloured."""
TOO_DARK = 0.22
"""Ink does not show on anything darker."""


@dataclass(frozen=True)
class Style:
    ink: Tint
    paper: Tint
    accent: Tint
    ground: Tint
    wall: Tint
    sky: Tint
    leaves: Tints
    """From dark to light."""
    swatches: Tints
    """Fills for invented things, from dark to light."""
    monochrome: bool
    grassy: bool

    def shade(self, fill: Tint, amount: Array | float) -> Tint:
        return mix(fill, mix(self.ink, fill * 0.45, 0.5), amount)

    def pale(self, fill: Tint, amount: Array | float) -> Tint:
        return mix(fill, self.paper, amount)

    def line_on(self, fill: Tint) -> Tint:
        return self.ink if lightness(fill) > TOO_DARK else self.pale(fill, 0.35)

    @property
    def wood(self) -> Tint:
        warmth = self.swatches @ np.array([1.0, -0.1, -0.9]) - abs(lightness(self.swatches) - 0.55)
        return self.pale(self.swatches[warmth.argmax()], 0.6 if self.monochrome else 0.15)

    def palette(self) -> Palette:
        return Palette(
            ink=_bytes(self.ink),
            paper=_bytes(self.paper),
            ground=_bytes(self.ground),
            sky=_bytes(self.sky),
            accent=_bytes(self.accent),
            monochrome=self.monochrome,
        )


def find_style(drawing: Drawing, ground_mask: Mask) -> Style:
    picture = drawing.picture
    printed = _by_lightness(picture, drawing.inside)
    ink, paper = _band(printed, 0, 0.01), _band(printed, 0.95, 1)
    art = drawing.shown | drawing.hero.mask if drawing.hero else drawing.shown
    everything = _by_lightness(picture, art) if art.any() else printed
    ink = ink * min(1.0, 0.2 / max(float(lightness(ink)), 1e-3))
    paper = mix(paper, np.array([1, 0.98, 0.93]), max(0.0, 0.8 - float(lightness(paper))))
    hues = everything - lightness(everything)[:, None]
    spread = np.linalg.norm(hues - np.median(hues, axis=0), axis=1)
    monochrome = bool(np.quantile(spread, 0.93) < COLOURFUL and np.abs(hues).mean() < 0.04)
    if monochrome:
        swatches = mix(ink, paper, np.linspace(0.55, 1, 6)[:, None])
        accent = swatches[0]
    else:
        swatches = clusters(everything, 6)
        accent = np.median(everything[np.argsort(np.ptp(everything, axis=1))[-60:]], axis=0)

    free = drawing.shown & ~drawing.covered()

    def fill(mask: Mask, otherwise: Tint) -> Tint:
        if (mask & free).mean() < LEAST_SHARE:
            return otherwise
        return commonest(_by_lightness(picture, mask & free))

    wall = fill(~ground_mask & (drawing.share("wall", "ceiling", "sky") > 0.5), paper)
    ground = fill(ground_mask, mix(swatches[3], paper, 0.55))
    daylight = mix(swatches[-1], paper, 0.7)
    sky = fill(drawing.classes["sky"] > 0.5, daylight)
    # A dark patch is night only if there is much of it; otherwise it is shade between things.
    if lightness(sky) < 0.55 and drawing.classes["sky"][free].sum() < NIGHT_SHARE * free.size:
        sky = daylight
    leaves = _leaves(picture, free & (drawing.classes["plant"] > 0.5), everything, swatches)
    # Old paper yellows grass to olive, which counts where plants grow on it.
    olive = ground[1] > max(0.93 * ground[0], ground[2] + 0.08)
    grassy = bool(_greenness(ground) > 0.02 or (olive and drawing.classes["plant"].mean() > 0.05))
    return Style(ink, paper, accent, ground, wall, sky, leaves, swatches, monochrome, grassy)


def commonest(colours: Tints) -> Tint:
    """The fill that lines are drawn over: the median, moved towards where colours crowd."""
    centre = np.median(colours, axis=0)
    for _ in range(4):
        weights = np.exp(-np.square(colours - centre).sum(1) / 0.04) + 1e-9
        centre = weights @ colours / weights.sum()
    return np.asarray(centre, np.float32)


def _by_lightness(picture: Array, mask: Mask) -> Tints:
    chosen = np.random.default_rng(0).choice(np.flatnonzero(mask), SAMPLES)
    colours = picture.reshape(-1, 3)[chosen]
    return np.asarray(colours[np.argsort(lightness(colours))])


def _band(ordered: Tints, start: float, end: float) -> Tint:
    first = int(start * len(ordered))
    return np.asarray(np.median(ordered[first : int(end * len(ordered)) + 1], axis=0))


def clusters(colours: Tints, count: int) -> Tints:
    """Fills from dark to light: clusters of the colours that are not ink."""
    ordered = colours[np.argsort(lightness(colours))]
    inks = np.count_nonzero(lightness(ordered) < TOO_DARK + 0.06)
    fills = ordered[min(inks, len(ordered) * 9 // 10, len(ordered) - count) :]
    fills = fills[:: max(1, len(fills) // SAMPLES)]
    # Hue counts double, or every cluster would be a shade of the main colour.
    stretched = (2 * fills - lightness(fills)[:, None]).astype(np.float32)
    start = (np.arange(len(fills)) * count // len(fills)).astype(np.int32)[:, None]
    until = (cv2.TERM_CRITERIA_MAX_ITER, 15, 0.0)
    _, _, centres = cv2.kmeans(stretched, count, start, until, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    centres = (centres + lightness(centres)[:, None]) / 2
    return np.asarray(centres[np.argsort(lightness(centres))])


def foliage_tints(drawn: Tints | None, style: Style) -> Tints:
    """Many colours of leaf from dark to light: those `drawn`, or else the style's few."""
    shares = np.linspace(0, 1, FOLIAGE_TINTS)
    if drawn is None:
        stops = np.linspace(0, 1, len(style.leaves))
        return np.column_stack([np.interp(shares, stops, channel) for channel in style.leaves.T])
    drawn = drawn[:: max(1, len(drawn) // SAMPLES)]
    ranks = (np.interp(shares, (0, 1), (0.3, 0.96)) * len(drawn)).astype(int)
    ordered = drawn[np.argsort(lightness(drawn))]
    # Flowers and fruit are flecks in the drawing, and would be whole sprigs here.
    usual = np.array([np.median(ordered[max(0, rank - 60) : rank + 60], axis=0) for rank in ranks])
    tints = mix(usual, ordered[ranks], 0.4)
    # Foliage needs light and shade even where the panel's is one flat colour.
    wanted = np.clip(lightness(tints).mean(), 0.42, 0.68) * np.interp(shares, (0, 1), (0.66, 1.28))
    hues, gains = tints - lightness(tints)[:, None], wanted / lightness(tints).clip(0.05)
    return np.asarray((wanted[:, None] + hues * gains.clip(None, 1.1)[:, None]).clip(0, 1))


def _greenness(colours: Array) -> Array:
    return np.asarray(colours[..., 1] - 0.75 * colours[..., 0] - 0.25 * colours[..., 2])


def _leaves(picture: Array, plants: Mask, everything: Tints, swatches: Tints) -> Tints:
    """The panel's greens; or else its plants, whatever their colour; or else its fills."""
    leafy = (_greenness(everything) > 0.025) & (everything[:, 1] > everything[:, 2] + 0.04)
    greens = everything[leafy & (lightness(everything) > TOO_DARK)]
    if len(greens) > 2 * LEAST_SHARE * SAMPLES:
        greens = greens[_greenness(greens) >= np.median(_greenness(greens))]
    elif plants.mean() > 4 * LEAST_SHARE and np.ptp(swatches, axis=1).max() > 0.1:
        greens = _by_lightness(picture, plants)
    else:
        # The page's prevailing hue: any other fill may be some small thing's, such as a blue bench.
        greens = np.vstack([everything[lightness(everything) > TOO_DARK], swatches + 0.01])
        greens = greens[np.argsort(lightness(greens))]
        hues = greens / lightness(greens)[:, None]
        gaps = np.linalg.norm(hues - np.median(hues, axis=0), axis=1)
        greens = greens[gaps <= np.quantile(gaps, 0.6)] * LEAF_CAST
    tones = np.array([_band(greens, start, start + 0.2) for start in (0.05, 0.3, 0.55, 0.8)])
    # Foliage needs light and shade even where the panel's green is one flat colour.
    middle = float(np.clip(lightness(tones).mean(), 0.4, 0.66))
    wanted = middle * np.array([0.7, 0.88, 1.06, 1.2])
    return np.asarray((tones * (wanted / lightness(tones).clip(0.05))[:, None]).clip(0, 1))


def _bytes(tint: Tint) -> Colour:
    red, green, blue = (round(float(value) * 255) for value in tint.clip(0, 1))
    return red, green, blue
