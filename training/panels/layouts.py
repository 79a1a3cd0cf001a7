"""How a page is divided: its style, and its panels' outlines in reading order."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from inkwalk.comic.panels import regions
from inkwalk.comic.panels.regions import Polygon

WHITE, BLACK, YELLOWED = (255, 255, 255), (8, 8, 8), (227, 207, 156)


@dataclass(frozen=True)
class Style:
    """Lengths are in thousandths of the page's unit; the rest are counts, or chances a panel."""

    aspect: float = 1.4
    rows: int = 3
    most_columns: int = 3
    paper: tuple[int, int, int] = WHITE
    margin: float = 45
    gutter: float = 15
    row_gutter: float | None = None
    frame: float = 2.5
    slanted: float = 0
    bleeding: float = 0
    borderless: float = 0
    overlapping: float = 0
    insets: int = 0
    crossed: float = 0
    """By a balloon or a figure."""
    worn: float = 0
    """From 0 to 1: grain, stains, and frames that wander and break."""
    skew_degrees: float = 0


STYLES = {
    "white gutters": Style(),
    "black gutters": Style(paper=BLACK, frame=0),
    "coloured gutters": Style(paper=(53, 80, 122)),
    "thin gutters": Style(gutter=5, frame=2),
    "no gutters": Style(gutter=0, frame=2),
    "no frames": Style(frame=0),
    "slanted": Style(slanted=0.7),
    "inset": Style(rows=2, most_columns=2, insets=1),
    "overlapping": Style(overlapping=0.3),
    "borderless": Style(borderless=0.25),
    "bleeding": Style(margin=90, gutter=6, row_gutter=18, bleeding=0.6),
    "full bleed": Style(margin=0, frame=0),
    "crossed": Style(crossed=0.5),
    "yellowed": Style(paper=YELLOWED, gutter=10, worn=0.7),
    "skewed": Style(skew_degrees=2, worn=0.3),
    "newspaper strip": Style(aspect=0.3, rows=1, most_columns=5, margin=12, gutter=4, worn=0.6),
    "tall strip": Style(aspect=6, rows=6, most_columns=1, margin=30, gutter=160, bleeding=0.3),
    "one picture": Style(rows=1, most_columns=1, aspect=1.15, margin=0, frame=0),
}


def mixed_style(rng: Generator) -> Style:
    """A page with any of the styles' traits together."""

    def maybe(chance: float, low: float, high: float) -> float:
        return rng.uniform(low, high) if rng.random() < chance else 0

    aged = np.array(YELLOWED) + (255 - np.array(YELLOWED)) * rng.uniform(-0.3, 0.9)
    papers = [WHITE, BLACK, aged + rng.normal(0, 4, 3), rng.uniform(0, 255, 3)]
    gutter = maybe(0.84, 1, 5) ** 2 + 0.0
    style = Style(
        rows=int(rng.choice([2, 3, 3, 3, 4, 4, 5])),
        most_columns=int(rng.choice([2, 3, 3, 4])),
        paper=tuple(np.clip(papers[rng.choice(4, p=[0.6, 0.1, 0.26, 0.04])], 0, 255).astype(int)),
        margin=maybe(0.92, 2, 10) ** 2,
        gutter=gutter,
        row_gutter=gutter + maybe(0.35, 5, 25),
        frame=maybe(0.85 if gutter > 3 else 0.95, 1.2, 4.5),
        slanted=maybe(0.2, 0.2, 0.8),
        bleeding=maybe(0.35, 0.2, 0.8),
        borderless=maybe(0.25, 0.1, 0.3),
        overlapping=maybe(0.25, 0.15, 0.5),
        insets=int(maybe(0.2, 1, 2.5)),
        crossed=maybe(0.55, 0.1, 0.7),
        worn=maybe(0.4, 0.1, 1),
        skew_degrees=maybe(0.25, -2, 2),
    )
    if rng.random() < 0.13:
        framing = {"margin": 0, "frame": 0, "skew_degrees": 0} if rng.random() < 0.6 else {}
        return replace(style, rows=1, most_columns=1, insets=0, borderless=0, **framing)
    return style


def lay_out(style: Style, size: tuple[int, int], unit: float, rng: Generator) -> list[Polygon]:
    thousandth = unit / 1000
    margin, gutter = style.margin * thousandth, style.gutter * thousandth
    row_gutter = gutter if style.row_gutter is None else style.row_gutter * thousandth
    block = regions.rectangle(margin, margin, size[0] - 2 * margin, size[1] - 2 * margin)
    panels = []
    for row in _divide(block, 1, style.rows, row_gutter, style, rng):
        least = max(1, style.most_columns - 2) if style.rows == 1 else 1
        columns = rng.integers(least, style.most_columns + 1)
        stacked = rng.integers(3 * columns)
        for index, cell in enumerate(_divide(row, 0, columns, gutter, style, rng)):
            is_stack = index == stacked and columns > 1 < style.rows
            count = 2 if is_stack and np.ptp(cell[:, 1]) > 0.33 * unit else 1
            panels += _divide(cell, 1, count, row_gutter, style, rng)
    return [_bled(panel, block, size, style, rng) for panel in panels]


def _divide(
    region: Polygon, axis: int, count: int, gutter: float, style: Style, rng: Generator
) -> list[Polygon]:
    low, span = region.min(axis=0), np.ptp(region, axis=0)
    shares = np.cumsum(rng.uniform(1, rng.choice([1, 1.5, 2.3]), count))
    parts = []
    for share in shares[:-1] / shares[-1]:
        point = low + span * np.where(np.arange(2) == axis, share, 0.5)
        steepest = min(0.25, 0.35 * span[axis] / count / span[1 - axis])
        normal = np.eye(2)[axis]
        if rng.random() < style.slanted:
            normal = normal + np.eye(2)[1 - axis] * rng.uniform(-steepest, steepest)
        parts.append(regions.clip(region, point - normal * gutter / 2, -normal))
        region = regions.clip(region, point + normal * gutter / 2, normal)
    return [*parts, region]


def _bled(
    panel: Polygon, block: Polygon, size: tuple[int, int], style: Style, rng: Generator
) -> Polygon:
    """Sides on the margin may run off the page."""
    panel = panel.copy()
    for axis in (0, 1):
        for margin, edge in ((block[0, axis], -9), (block[2, axis], size[axis] + 9)):
            ends = np.flatnonzero(np.abs(panel[:, axis] - margin) < 0.01)
            if len(ends) == 2 and rng.random() < style.bleeding:
                steps = [
                    panel[end]
                    - panel[end - 1 if (end + 1) % len(panel) in ends else (end + 1) % len(panel)]
                    for end in ends
                ]
                panel[ends] += [step * (edge - margin) / step[axis] for step in steps]
    return panel
