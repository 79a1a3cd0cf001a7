"""A square of house fronts, for a panel of walls and streets that cannot itself be repeated."""

import numpy as np

from inkwalk.ink.rasters import Tint, lightness, mix
from inkwalk.splats import Gaussians
from inkwalk.world.site import Site
from inkwalk.world.sketch import Sketch, arc, rectangle

HOUSE_WIDTHS = (2.6, 4.2)
SHOP_HEIGHT = 2.7
STOREY = 1.7
TALLEST = SHOP_HEIGHT + 2 * STOREY + 1.5
BUILT_UP = 0.15
"""The share of a panel that must be wall, and more wall than greenery, to make a town."""


def is_town(site: Site) -> bool:
    drawing = site.drawing
    wall = drawing.shown & (drawing.share("wall", "ceiling") > 0.5)
    if wall.mean() < max(BUILT_UP, 2 * float(drawing.classes["plant"].mean())):
        return False
    blank = drawing.image[wall].std(axis=0).max() < 25
    return not blank and not (site.style.grassy and site.view.shows_floor)


def house_fronts(site: Site, rng: np.random.Generator) -> Gaussians:
    """From one end of the drawn wall round to the other."""
    style = site.style
    gap = 0.3 if site.setting == "stage" else 0.02
    length = site.walls.length - site.drawn_length - 2 * gap
    pen = 0.013 * max(1.0, length / 36)
    sketch = Sketch((length, TALLEST), pen, style, 2.2 * pen)
    widths = rng.uniform(*HOUSE_WIDTHS, round(length / np.mean(HOUSE_WIDTHS)))
    edges = np.concatenate([[0], np.cumsum(widths)]) * length / widths.sum()
    for index in range(len(widths)):
        colour = mix(style.wall, style.swatches[1 + index * 2 % 5], rng.uniform(0.4, 0.9))
        _house(sketch, edges[index], edges[index + 1], colour, rng)
    start = np.array([site.drawn_length + gap, 0])
    fronts = sketch.splats(lambda points, behind: site.walls.upright(points + start, behind))
    return site.unseen(fronts)


def _house(
    sketch: Sketch, left: float, right: float, colour: Tint, rng: np.random.Generator
) -> None:
    style = sketch.style
    storeys = int(rng.integers(1, 3))
    eaves, middle = SHOP_HEIGHT + storeys * STOREY, (left + right) / 2
    roof = style.shade(style.wood, 0.35)
    stack = left + rng.uniform(0.2, 0.7) * (right - left)
    sketch.shape(rectangle(stack, eaves, stack + 0.35, eaves + 1.35), style.shade(colour, 0.15))
    sketch.shape(rectangle(left, 0, right, eaves), colour, 1.2)
    if rng.random() < 0.5:
        sketch.shape([(left, eaves), (middle, eaves + 1.3), (right, eaves)], colour, 2.0)
        sketch.shape(arc((middle, eaves + 0.5), 0.2), style.paper)
    else:
        ridge = [(left + 0.4, eaves + 0.9), (right - 0.4, eaves + 0.9)]
        sketch.shape([(left, eaves), *ridge, (right, eaves)], roof, 1.2)
        for rise in (0.3, 0.6):
            sketch.line([(left + rise / 2, eaves + rise), (right - rise / 2, eaves + rise)], 0.6)
    for x, y in rng.uniform((left + 0.1, 0.3), (right - 0.45, eaves - 0.3), (22, 2)):
        brick = [(x, y + 0.09), (x, y), (x + 0.32, y)]
        sketch.line(brick, 0.55, mix(style.line_on(colour), colour, 0.35))
    for level in (SHOP_HEIGHT, eaves):
        sketch.shape(rectangle(left, level - 0.12, right, level), style.pale(colour, 0.5), 0.8)
    bays = round((right - left) / 1.3)
    for storey, bay in np.ndindex(storeys, bays):
        at, sill = left + (bay + 0.5) * (right - left) / bays, SHOP_HEIGHT + storey * STOREY + 0.3
        _panes(sketch, (at - 0.3, sill, at + 0.3, sill + 1.05), 2)
    _street_level(sketch, left, right, rng)


def _panes(sketch: Sketch, box: tuple[float, float, float, float], across: int) -> None:
    style = sketch.style
    left, bottom, right, top = box
    glass = style.shade(style.sky, 0.3 if lightness(style.sky) > 0.5 else 0.0)
    sketch.shape(rectangle(left - 0.07, bottom - 0.1, right + 0.07, top + 0.07), style.paper, 0.9)
    sketch.shape(rectangle(*box), glass, 0.7)
    sketch.line([(left, 0.35 * bottom + 0.65 * top), (right, 0.35 * bottom + 0.65 * top)], 0.8)
    for x in np.linspace(left, right, across + 1)[1:-1]:
        sketch.line([(x, bottom), (x, top)], 0.8)
    for offset in (0.0, 0.08):
        start = np.array([left + 0.06, bottom + 0.15 + offset])
        sketch.line([start, start + 0.16], 0.7, style.paper)


def _street_level(sketch: Sketch, left: float, right: float, rng: np.random.Generator) -> None:
    """A door, and a shop window that may have a striped awning."""
    style = sketch.style
    door, start, end = left + 0.75, left + 1.5, right - 0.3
    if rng.random() < 0.5:
        door, start, end = right - 0.75, left + 0.3, right - 1.5
    leaf = np.vstack([[(door + 0.42, 0)], arc((door, 1.75), 0.42, 0, np.pi), [(door - 0.42, 0)]])
    sketch.shape(leaf, style.wood if rng.random() < 0.6 else style.accent, 1.3)
    for offset in (-0.21, 0.0, 0.21):
        sketch.line([(door + offset, 0.05), (door + offset, 2.05)], 0.5)
    sketch.shape(arc((door + 0.31, 1.0), 0.035), style.paper)
    _panes(sketch, (start, 0.85, end, 2.1), max(2, round((end - start) / 0.45)))
    if rng.random() < 0.6:
        count = round((end - start) / 0.2) | 1
        width = (end - start + 0.3) / count
        for index in range(count):
            x = start - 0.15 + index * width
            hem = arc((x + width / 2, 2.02), width / 2, np.pi, 2 * np.pi)[::3]
            stripe = np.vstack([[(x, 2.45)], hem, [(x + width, 2.02), (x + width, 2.45)]])
            sketch.shape(stripe, style.paper if index % 2 else style.accent, 0.6)
