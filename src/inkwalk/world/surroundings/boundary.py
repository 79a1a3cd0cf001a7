"""Closes the yard with fences, hedges and houses, wherever the panel does not."""

from itertools import pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points, Tint
from inkwalk.world.painting.sketch import rectangle
from inkwalk.world.props import trees
from inkwalk.world.props.catalogue import Prop
from inkwalk.world.props.fences import EDGES, Edge
from inkwalk.world.props.houses import HOUSE_DEPTH, SHOP_HEIGHT, town_house
from inkwalk.world.surroundings.floor import Floor
from inkwalk.world.surroundings.locales import Outdoors
from inkwalk.world.surroundings.plot import Plot, turned
from inkwalk.world.survey.site import on_ground

SET_BACK = 0.2
SPAN = 1.7
HOUSE_WIDTH = 4.3
STEP = 0.15
WALLED = 1.1
"""A wing this near the yard is its edge."""


def open_stretch(plot: Plot, wings: float) -> tuple[float, float]:
    """Along the yard's edge: where the drawing and its `wings` end, and where they begin again."""
    site = plot.site
    along = np.arange(0, site.yard.length + site.drawn_length, STEP)
    spots = site.yard.at(along, SET_BACK)
    closed = np.any([site.view.sees(on_ground(spots, y), 0.25) for y in (0, 0.5, 1, 1.5)], axis=0)
    if wings:
        wall = site.walls.at(np.arange(0.5 - wings, site.drawn_length + wings - 0.5, STEP))
        closed |= np.linalg.norm(spots[:, None] - wall, axis=2).min(axis=1) < WALLED
    rear = int(spots[:, 1].argmax())
    before, after = np.flatnonzero(closed[:rear]), rear + np.flatnonzero(closed[rear:])
    start = along[before[-1]] if len(before) else 0.0
    return float(start), float(along[after[0]] if len(after) else start + site.yard.length)


def enclose(
    plot: Plot,
    locale: Outdoors,
    floor: Floor,
    stretch: tuple[float, float],
    walls: tuple[Tint, Tint],
) -> None:
    """Runs of each of the locale's edges in turn, with a gate wherever a path or road leaves."""
    rng = plot.model.rng
    cuts = np.linspace(*stretch, len(locale.edges) + 1)
    cuts[1:-1] += rng.uniform(-0.2, 0.2, len(cuts) - 2) * (cuts[1] - cuts[0])
    turn = 0 if "houses" in locale.edges else int(rng.integers(len(locale.edges)))
    kinds = (locale.edges[turn:] + locale.edges[:turn])[:: rng.choice((-1, 1))]
    for kind, (start, end) in zip(kinds, pairwise(cuts), strict=True):
        count = max(1, round((end - start) / (HOUSE_WIDTH if kind == "houses" else SPAN)))
        for span in pairwise(np.linspace(start, end, count + 1)):
            ends = plot.site.yard.at(np.array(span), SET_BACK)
            if kind != "houses":
                gated = floor.trodden(
                    plot.site.yard.at(np.linspace(*span, 4)[1:3])
                ).any() and kind not in ("wire", "railings")
                shore = floor.wet(
                    plot.site.yard.at(np.linspace(*span, 4), np.array([1.8, 0, 0, 1.8]))
                ).any()
                _span(plot, "rocks" if shore else "gate" if gated else kind, ends, locale.lush)
            elif not house_between(plot, ends, walls):
                for part in pairwise(plot.site.yard.at(np.linspace(*span, 4), SET_BACK)):
                    _span(plot, "railings", np.array(part), False)


def chord(ends: Points) -> tuple[Array, float, float]:
    """The middle, yaw and half length of what runs between two points and faces the yard."""
    dx, dz = ends[1] - ends[0]
    return ends.mean(axis=0), float(np.arctan2(-dz, dx)), float(np.hypot(dx, dz) / 2)


def house_between(plot: Plot, ends: Points, walls: tuple[Tint, Tint]) -> bool:
    middle, yaw, half = chord(ends)
    footprint = turned(rectangle(-half, -HOUSE_DEPTH, half, 0), middle, yaw)
    if half < 1.2 or plot.hides(footprint, 0, 3 * SHOP_HEIGHT):
        return False
    plot.stand(middle, yaw, least=1.25)
    door = town_house(plot.model, 2 * half, walls)
    [doorstep] = turned(np.array([[door, -0.3]]), middle, yaw)
    plot.name(Prop("shop", trees.bush, (0.6, 0.6), 2 * SHOP_HEIGHT), doorstep, footprint)
    front = turned(np.column_stack([np.linspace(-half, half, 6), np.full(6, -0.3)]), middle, yaw)
    plot.kept_clear = np.vstack([plot.kept_clear, front, footprint.mean(axis=0), footprint])
    plot.shadows.append((turned(rectangle(-half, -0.2, half, 0.2), middle, yaw), 0.7))
    return True


def _span(plot: Plot, kind: Edge, ends: Points, lush: bool) -> None:
    middle, yaw, half = chord(ends)
    rng, model = plot.model.rng, plot.model
    plot.stand(middle, yaw, least=1.1)
    EDGES[kind](model, half)
    if kind != "wire":
        plot.shadows.append((turned(rectangle(-half, -0.15, half, 0.2), middle, yaw), 0.6))
    if lush and kind not in ("railings", "gate") and rng.random() < 0.6:
        with model.moved((rng.uniform(-half, half), 0, 0.3)):
            (trees.flowers if rng.random() < 0.5 else trees.weed)(model)
