"""The artist's own strokes, lifted off a surface so that they can be laid on any other."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from jaxtyping import Float
from scipy.spatial.distance import cdist

from inkwalk.arrays import Array, Mask
from inkwalk.ink.inpaint import spread
from inkwalk.ink.rasters import (
    Picture,
    Points,
    blur,
    box_round,
    depth_inside,
    lightness,
    mix,
    resize,
    sample,
    strongest,
)
from inkwalk.world.painting.dabs import Dabs
from inkwalk.world.painting.penwork import lift_lines

STAMPS = 64
STAMP_RADII = (12.0, 64.0)
"""In pixels: as large as the surface has room for."""
TYPICAL = (0.2, 0.9)
"""Stamps outside these ranks of busyness hold bare patches or things, not texture."""
MOST_MARKS = 600
OVERLAP = 0.62
"""A stamp's radius over the spacing at which it is laid: a little more than covers the plane."""
TOUCH_CELL = 7
FAINTEST_TOUCH = 0.022
HUE_KEPT = 0.7
"""A stray hue from some small thing would scatter as confetti."""

# The columns of a mark. TONE multiplies the colour beneath; SOFT is 1 for paint and 0 for pen.
CENTRE, ALONG, ACROSS, TONE, SOFT = slice(0, 2), slice(2, 4), slice(4, 6), slice(6, 9), 9
Marks = Float[Array, "marks 10"]


@dataclass(frozen=True)
class Grain:
    """Round patches of marks, in metres with y up, each with bolder marks tending to be first."""

    stamps: Float[Array, "stamps marks 10"]
    """Padded with marks of no length."""
    spacing: float

    @cached_property
    def counts(self) -> Array:
        """How many marks each stamp holds."""
        return np.asarray(self.stamps[..., ALONG].any(axis=2).sum(axis=1))

    @property
    def density(self) -> float:
        """Marks to a square metre."""
        return float(self.counts.mean() / self.spacing**2)

    def upright(self) -> "Grain":
        """Turned so that most strokes run along y, as they do on bark and boards."""
        x, y = self.stamps[..., ALONG].reshape(-1, 2).T
        turn = np.pi / 2 - np.angle(np.sum(np.square(x + 1j * y))) / 2
        turning = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        stamps = self.stamps.copy()
        for part in (CENTRE, ALONG, ACROSS):
            stamps[..., part] = stamps[..., part] @ turning
        return replace(self, stamps=stamps)

    def softened(self, boldest: float) -> "Grain":
        """With no mark darker or lighter than the paint by more than this share."""
        stamps = self.stamps.copy()
        change = np.abs(stamps[..., TONE] - 1).max(axis=2, keepdims=True)
        stamps[..., TONE] = 1 + (stamps[..., TONE] - 1) * boldest / np.maximum(change, boldest)
        return replace(self, stamps=stamps)

    def stamped(self, densities: Array, rng: np.random.Generator) -> tuple[Array, Marks]:
        """A random stamp for each of `densities`, thinned to it, and whose each mark is."""
        chosen = rng.integers(len(self.stamps), size=len(densities))
        held = self.counts[chosen]
        wanted = densities * self.spacing**2 + rng.random(len(chosen))
        owners, places = runs(np.minimum(held, wanted).astype(np.intp))
        return owners, self.stamps[chosen[owners], places]

    def cover(
        self, sizes: Points, scales: Array, density: float, rng: np.random.Generator
    ) -> tuple[Array, Marks]:
        """Marks over rectangles, measured from their corners, and whose each mark is."""
        counts = np.ceil(sizes / (self.spacing * scales[:, None])).astype(np.intp).clip(1)
        sheets, places = runs(counts.prod(axis=1))
        cells = np.column_stack(np.divmod(places, counts[sheets, 1]))
        middles = (cells + rng.uniform(0.3, 0.7, cells.shape)) * self.spacing
        owners, marks = self.stamped(np.full(len(middles), density), rng)
        marks[:, CENTRE] += middles[owners]
        owners = sheets[owners]
        marks[:, : ACROSS.stop] *= scales[owners, None]
        reach = 1.3 * np.hypot(marks[:, ALONG], marks[:, ACROSS])
        within = ((marks[:, CENTRE] > reach) & (marks[:, CENTRE] < sizes[owners] - reach)).all(1)
        return owners[within], marks[within]


def runs(counts: Array) -> tuple[Array, Array]:
    """For `counts[i]` items of each i: whose each item is, and its place among them."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def ruled_grain(
    spacing: float, length: float, slant: float, pen: float, tone: float, count: int
) -> Grain:
    """Groups of parallel pen strokes, for hatching and for what the panel has no sample of."""
    rng = np.random.default_rng(0)
    stamps = np.zeros((16, count, 10), np.float32)
    angles = slant + rng.normal(0, 0.05, stamps.shape[:2])
    along = np.dstack([np.cos(angles), np.sin(angles)])
    across = along[..., ::-1] * [-1, 1]
    offsets = (rng.permutation(count) + 0.5) / count - 0.5
    stamps[..., CENTRE] = spacing * (
        across * offsets[:, None] + along * rng.normal(0, 0.1, (16, count, 1))
    )
    stamps[..., ALONG] = along * length * rng.uniform(0.2, 0.36, (16, count, 1))
    stamps[..., ACROSS], stamps[..., TONE] = 0.25 * pen * across, tone
    return Grain(stamps, spacing)


def find_grain(picture: Picture, mask: Mask, pixel: float, boldest_touch: float) -> Grain | None:
    """The texture within `mask`, at `pixel` metres to a pixel; none where there is too little."""
    room = depth_inside(np.pad(mask, 1))[1:-1, 1:-1]
    if np.count_nonzero(room > STAMP_RADII[0]) < 4 * STAMPS:
        return None
    radius = float(np.clip(np.quantile(room[room > STAMP_RADII[0]], 0.8), *STAMP_RADII))
    box = box_round(room > 2)
    room, rng = room[box], np.random.default_rng(0)
    marks, worth = _lift_marks(picture[box], room > 2, boldest_touch)
    # Partly shuffled, or a thinned stamp would keep only its harshest marks.
    order = np.argsort(-np.sqrt(worth) * rng.random(len(worth)))
    marks, worth = marks[order], worth[order]
    chosen = rng.choice(np.flatnonzero(room >= radius), STAMPS)
    middles = np.column_stack(np.unravel_index(chosen, room.shape)[::-1])
    distances = cdist(middles, marks[:, CENTRE])
    members = distances < radius * rng.uniform(0.88, 1.12, len(marks))
    ranked = np.argsort(members @ worth)[round(TYPICAL[0] * STAMPS) : round(TYPICAL[1] * STAMPS)]
    stamps = np.zeros((len(ranked), MOST_MARKS, 10), np.float32)
    for stamp, index in zip(stamps, ranked, strict=True):
        held = marks[members[index]][:MOST_MARKS]
        held[:, CENTRE] -= middles[index]
        stamp[: len(held)] = held
    stamps[..., : ACROSS.stop] *= np.tile([pixel, -pixel], 3)
    return Grain(stamps, pixel * radius / OVERLAP)


def _lift_marks(picture: Picture, mask: Mask, boldest_touch: float) -> tuple[Marks, Array]:
    """Dark lines, light lines and touches of colour, and how much each shows."""
    care, count = mask.astype(np.float32), int(mask.sum()) // 45
    dark, rest = lift_lines(picture, care, count)
    light, negative = lift_lines(1 - picture, care, count // 3)
    light = replace(light, colours=1 - light.colours)
    # Lifting pale lines from between dark ones would leave the paper no whiter than the hatching.
    paint = blur(cv2.addWeighted(rest, 0.75, negative, -0.25, 0.25), 2.0)
    small = (max(2, mask.shape[1] // 8), max(2, mask.shape[0] // 8))
    wash = blur(spread(resize(paint, small), resize(mask, small) > 0.5), 2.5)
    touches = _touches(paint, resize(wash, mask.shape[::-1]), mask, boldest_touch)
    tables = []
    for dabs in (dark, light, touches):
        beneath = sample(wash, dabs.centres * np.divide(small, mask.shape[::-1]))
        tones = ((dabs.colours + 0.04) / (beneath + 0.04)).clip(0.05, 1.8)
        tones = mix(lightness(tones)[:, None], tones, HUE_KEPT)
        soft = np.full(len(dabs), dabs is touches)
        tables.append(np.column_stack([dabs.centres, dabs.along, dabs.across, tones, soft]))
    marks = np.concatenate(tables).astype(np.float32)
    length = np.linalg.norm(marks[:, ALONG], axis=1)
    worth = np.abs(marks[:, TONE] - 1).max(axis=1) * length
    return marks, worth


def _touches(paint: Picture, wash: Picture, mask: Mask, boldest: float) -> Dabs:
    """Where the paint departs from its wash, drawn out the way that it runs."""
    change = strongest(paint - wash)
    peaks = change >= cv2.dilate(change, np.ones((TOUCH_CELL - 3, TOUCH_CELL - 3), np.uint8))
    peaks[::TOUCH_CELL, ::TOUCH_CELL] = True
    rows, columns = np.nonzero(peaks & mask & (change > FAINTEST_TOUCH) & (change < boldest))
    dy, dx = np.gradient(lightness(paint))
    lean, skew = (blur(part, 5)[rows, columns] for part in (dx * dx - dy * dy, 2 * dx * dy))
    energy = blur(dx * dx + dy * dy, 5)[rows, columns]
    heading = 0.5 * np.arctan2(skew, lean) + np.pi / 2
    stretch = (1.1 + np.hypot(lean, skew) / (energy + 1e-9))[:, None]
    along = 0.42 * TOUCH_CELL * np.column_stack([np.cos(heading), np.sin(heading)])
    centres = np.column_stack([columns, rows]) + 0.5
    across = along[:, ::-1] * [-1, 1] / stretch
    return Dabs(centres, along * stretch, across, paint[rows, columns], np.ones(len(rows)))
