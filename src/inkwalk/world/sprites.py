"""Trees, bushes, clouds and the like, sketched in the panel's colours."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, Tint, mix
from inkwalk.world.sketch import Sketch, arc, rectangle
from inkwalk.world.style import Style


def scalloped(centre: Array, radii: Array, lobes: int, rng: np.random.Generator) -> Points:
    """An ellipse with a bumpy edge."""
    turns = np.linspace(0, 1, 8 * lobes, endpoint=False)
    uneven = turns + 0.3 / lobes * np.sin(2 * np.pi * (3 * turns + rng.random()))
    sizes = rng.uniform(0.5, 1.0, lobes)[np.floor(uneven * lobes).astype(int) % lobes]
    reach = 1 + min(0.24, 2.0 / lobes) * (sizes * np.abs(np.sin(np.pi * lobes * uneven)) - 1)
    angles = 2 * np.pi * turns
    return np.asarray(
        centre + np.column_stack([np.cos(angles), np.sin(angles)]) * radii * reach[:, None]
    )


def _clump(
    sketch: Sketch, centre: Array, radii: Array, tone: int, rng: np.random.Generator
) -> None:
    """A mass of leaves, lit from above, with ticks for single leaves."""
    style = sketch.style
    base = style.leaves[tone]
    lobes = int(np.clip(radii.sum() / (5 * sketch.pen), 9, 26))
    edge = scalloped(centre, radii, lobes, rng).clip([0, 0], None)
    sketch.fill(edge, base)
    lit = scalloped(centre + radii * [-0.1, 0.2], radii * [0.76, 0.66], lobes - 2, rng)
    sketch.fill(lit, mix(base, style.leaves[tone + 1], 0.8))
    sketch.line(np.vstack([edge, edge[:1]]), 0.9, mix(style.line_on(base), base, 0.15))
    for _ in range(int(np.clip(radii.prod() / sketch.pen**2 / 22, 6, 45))):
        angle, out = rng.uniform(0, 2 * np.pi), 0.8 * np.sqrt(rng.random())
        spot = centre + radii * out * np.array([np.cos(angle), np.sin(angle)])
        low = spot[1] < centre[1] + rng.normal(0, 0.3) * radii[1]
        colour = mix(style.line_on(base), base, 0.25) if low else style.shade(base, 0.35)
        start = rng.normal(3.4, 0.4)
        sketch.line(arc(spot, sketch.pen * rng.uniform(2, 4), start, start + 2.5)[::6], 0.6, colour)


def tree(style: Style, height: float, pen: float, rng: np.random.Generator) -> Sketch:
    width = height * rng.uniform(0.5, 0.85)
    sketch = Sketch((width, height), pen, style, 1.7 * pen)
    middle, girth = width / 2, 0.032 * height
    rise = np.linspace(0, 1, 10)
    spine = middle + 0.02 * height * np.sin(rise * rng.uniform(2, 5))
    half = girth * (0.75 + 0.9 * np.exp(-9 * rise) - 0.2 * rise)
    sides = [np.column_stack([spine + way * half, rise * 0.6 * height]) for way in (-1, 1)]
    for way in (-1, 1):
        fork, tip = [middle, 0.24 * height], [middle + way * 0.25 * width, 0.55 * height]
        sketch.shape([fork, tip, [middle, fork[1] + 3 * girth]], style.wood)
    sketch.shape(np.vstack([sides[0], sides[1][::-1]]), style.wood)
    for _ in range(7):
        start, across = int(rng.integers(0, 5)), rng.uniform(0.3, 0.9)
        sketch.line(mix(sides[0], sides[1], across)[start : start + 3], 0.5)
    clumps = [(0.5, 0.8, 0.3, 1), (0.27, 0.62, 0.26, 0), (0.73, 0.64, 0.26, 0), (0.5, 0.66, 0.3, 2)]
    for x, y, size, tone in [*clumps, (0.33, 0.5, 0.2, 1), (0.68, 0.49, 0.21, 1)]:
        centre = np.array([x * width, (y + rng.uniform(-0.03, 0)) * height])
        _clump(sketch, centre, size * np.array([width, 0.62 * height]), tone, rng)
    return sketch


def poplar(style: Style, height: float, pen: float, rng: np.random.Generator) -> Sketch:
    width = height * rng.uniform(0.26, 0.34)
    sketch = Sketch((width, height), pen, style, 1.7 * pen)
    sketch.shape(rectangle(0.44 * width, 0, 0.56 * width, 0.3 * height), style.wood)
    for y, size, tone in ((0.82, 0.27, 2), (0.62, 0.41, 1), (0.42, 0.48, 0), (0.27, 0.4, 1)):
        centre = np.array([width * rng.uniform(0.48, 0.52), y * height])
        _clump(sketch, centre, np.array([size * width, 0.17 * height]), tone, rng)
    return sketch


def fir(style: Style, height: float, pen: float, rng: np.random.Generator) -> Sketch:
    width = height * rng.uniform(0.42, 0.55)
    sketch = Sketch((width, height), pen, style, 1.7 * pen)
    sketch.shape(rectangle(0.45 * width, 0, 0.55 * width, 0.3 * height), style.wood)
    for tier, hem in enumerate(np.linspace(0.14, 0.78, 6) * height):
        across = np.linspace(-1, 1, 17 - 2 * tier)
        half, tip = (
            0.48 * width * (1 - 0.145 * tier),
            (width / 2, hem + (0.3 - 0.017 * tier) * height),
        )
        jags = (
            0.035
            * height
            * (np.arange(len(across)) % 2 + across**2 + 0.5 * rng.random(len(across)))
        )
        edge = np.column_stack([width / 2 + half * across, hem + jags - 0.035 * height])
        sketch.shape(np.vstack([edge, tip]), style.leaves[tier % 2 + tier // 4], 0.9)
        for notch in edge[1::2]:
            sketch.line([notch, mix(notch, np.array(tip), 0.25)], 0.55)
    return sketch


def bush(style: Style, height: float, pen: float, rng: np.random.Generator) -> Sketch:
    width = height * rng.uniform(1.3, 1.9)
    sketch = Sketch((width, height), pen, style, 1.7 * pen)
    for x, y, size, tone in ((0.52, 0.5, 0.5, 0), (0.27, 0.24, 0.4, 1), (0.72, 0.2, 0.4, 2)):
        centre = np.array([x * width, y * height])
        _clump(sketch, centre, size * np.array([0.66 * width, height]), tone, rng)
    if not style.monochrome and rng.random() < 0.4:
        for spot in rng.uniform((0.2, 0.12), (0.8, 0.55), (9, 2)) * (width, height):
            sketch.line([spot, spot + pen], 3.2, style.accent)
    return sketch


def leafy_plant(style: Style, height: float, pen: float, rng: np.random.Generator) -> Sketch:
    """Long pointed leaves from one root."""
    sketch = Sketch((1.5 * height, 1.05 * height), pen, style, 1.7 * pen)
    along = np.linspace(0, 1, 12)[:, None]
    for lean in (0.05, -0.4, 0.45, -0.8, 0.85, -1.15, 1.2):
        heading = (lean + rng.normal(0, 0.07)) * (0.45 + 0.8 * along)
        ahead = np.hstack([np.sin(heading), np.cos(heading)])
        spine = np.cumsum(ahead, 0) / 12 * height * (1 - 0.22 * abs(lean)) + [0.75 * height, 0]
        swell = ahead[:, ::-1] * [1, -1] * 0.085 * height * np.sin(np.pi * along**1.4)
        outline = np.vstack([spine + swell, (spine - swell)[::-1]])
        sketch.shape(outline, rng.choice(style.leaves), 0.8)
        sketch.line(spine[:-2], 0.45)
    return sketch


def cloud(style: Style, sky: Tint, width: float, pen: float, rng: np.random.Generator) -> Sketch:
    height = width * rng.uniform(0.26, 0.36)
    sketch = Sketch((width, height), pen, style, 1.7 * pen)
    fill = mix(style.pale(sky, 0.8), np.ones(3), 0.2)
    line = mix(style.ink, sky, 0.3 if style.monochrome else 0.62)
    for x, size in ((0.45, 0.3), (0.22, 0.2), (0.74, 0.23)):
        centre, radii = np.array([x * width, 0.2 * height]), size * np.array([width, 2.6 * height])
        edge = scalloped(centre, radii, 11, rng).clip([0, 0.08 * height], None)
        sketch.fill(edge, fill)
        sketch.line(edge[: len(edge) * 5 // 9], 0.8, line)
    sketch.line([[0.06 * width, 0.07 * height], [0.93 * width, 0.07 * height]], 0.6, line)
    return sketch
