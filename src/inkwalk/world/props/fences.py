"""The visible edge of a yard, one span at a time. A span runs `half` metres each way along X."""

from collections.abc import Callable
from itertools import pairwise
from typing import Literal

import numpy as np

from inkwalk.ink.rasters import mix
from inkwalk.world.modelling.foliage import Leafage, crown
from inkwalk.world.modelling.model import BOX_CORNERS, Model
from inkwalk.world.painting.sketch import arc
from inkwalk.world.props.small import rock

Edge = Literal["rails", "pickets", "boards", "stones", "hedge", "railings", "rocks", "wire", "gate"]


def _post(model: Model, x: float, height: float, half: float = 0.055) -> None:
    corners = BOX_CORNERS * (2 * half, height, 2 * half) + (x - half, 0, -half)
    corners[:, 0] += model.rng.normal(0, 0.04) * model.materials.wobble * corners[:, 1]
    model.solid(corners, model.materials.paint("wood"), "wood", 0.85)


def _plank(model: Model, start: tuple[float, float], end: tuple[float, float]) -> None:
    corners = BOX_CORNERS * (end[0] - start[0], 0.1, 0.03) + (*start, 0.06)
    corners[:, 1] += (end[1] - start[1]) * BOX_CORNERS[:, 0]
    model.solid(corners, model.materials.paint("wood"), "wood", 0.65)


def rails(model: Model, half: float) -> None:
    _post(model, -half, model.rng.uniform(1.0, 1.12))
    for y in (0.35, 0.76):
        _plank(
            model,
            (-half - 0.05, model.rng.normal(y, 0.03)),
            (half + 0.05, model.rng.normal(y, 0.03)),
        )


def gate(model: Model, half: float) -> None:
    for x in (-half, half):
        _post(model, x, 1.35, 0.08)
    for y in (0.15, 0.42, 0.69, 0.96):
        _plank(model, (0.1 - half, y), (half - 0.1, y))
    model.line([(0.1 - half, 0.2, 0.11), (half - 0.1, 1.0, 0.11)], 3.5)


def pickets(model: Model, half: float) -> None:
    rng, colour = model.rng, model.materials.paint("plaster")
    for y in (0.22, 0.62):
        model.panel((-half, y, half, y + 0.07), -0.04, colour, 0.6)
    for x in np.linspace(-half, half, 2 * round(half / 0.1) + 1)[1::2]:
        top, lean = rng.uniform(0.82, 0.92), rng.normal(0, 0.015)
        stake = [
            (x - 0.05, 0, 0),
            (x + 0.05, 0, 0),
            (x + 0.05 + lean, top, 0),
            (x - 0.05 + lean, top, 0),
        ]
        point = (x + lean, top + 0.09, 0)
        model.face(stake, colour, "wood", 0, 0.012)
        model.face([stake[3], stake[2], point, point], colour, ink=0, depth=0.012)
        model.line(np.add([stake[1], stake[2], point, stake[3], stake[0]], (0, 0, 0.006)), 0.7)


def boards(model: Model, half: float) -> None:
    materials, rng = model.materials, model.rng
    for left, right in pairwise(np.linspace(-half, half, round(half / 0.13) + 1)):
        colour = materials.shaded(materials.paint("wood"), np.array(rng.uniform(0, 0.22)))
        tops = rng.uniform(1.35, 1.5) + rng.normal(0, 0.02, 2)
        board = [(left, 0, 0), (right, 0, 0), (right, tops[0], 0), (left, tops[1], 0)]
        model.face(board, colour, "wood", 0, 0.04)
        model.line(np.add([*board[1:], board[0]], (0, 0, 0.012)), 0.65)
        x, y = rng.uniform((left + 0.05, 0.1), (right - 0.05, 0.9))
        model.line([(x, y, 0.01), (x + 0.01, y + 0.4, 0.01)], 0.4)


def stones(model: Model, half: float) -> None:
    materials, rng = model.materials, model.rng
    stone = materials.paint("stone")
    model.box(
        (-half, 0, -0.32), (half, 0.66, -0.02), materials.shaded(stone, np.array(0.25)), "stone", 0
    )
    rounded = np.sign(arc((0, 0), 1)[::2]) * np.abs(arc((0, 0), 1)[::2]) ** 0.5
    for course in range(4):
        cuts = np.linspace(-half, half, round(half / (0.21 - 0.02 * course)) + 1)
        cuts[1:-1] += rng.uniform(-0.08, 0.08, len(cuts) - 2)
        for left, right in pairwise(cuts):
            colour = mix(stone, materials.cloth(rng), rng.uniform(0, 0.18))
            bottom = 0.22 * course
            if course == 3:
                top = bottom + rng.uniform(0.09, 0.17)
                model.box(
                    (left + 0.015, bottom, -0.34), (right - 0.015, top, 0.02), colour, "stone", 0.7
                )
                continue
            model.panel(
                (left + 0.02, bottom + 0.02, right - 0.02, bottom + 0.2), 0, colour, 0, "stone"
            )
            edge = rounded * ((right - left) / 2, 0.105) + ((left + right) / 2, bottom + 0.11)
            edge += rng.normal(0, 0.007, edge.shape)
            model.line(np.insert(np.vstack([edge, edge[:1]]), 2, 0.012, axis=1), 0.7)


def hedge(model: Model, half: float) -> None:
    count = max(2, round(half / 0.36))
    heights = model.rng.uniform(0.62, 0.95, count)
    along = np.linspace(-half, half, 2 * count + 1)[1::2]
    puffs = np.column_stack(
        [along, 0.6 * heights, np.full(count, -0.45), np.full(count, 0.52), heights]
    )
    crown(model, puffs, Leafage("lobed", 0.15, -0.2, 0.5, flecks=14))


def railings(model: Model, half: float) -> None:
    materials = model.materials
    model.box((-half, 0, -0.14), (half, 0.28, 0.1), materials.paint("stone"), "stone", 0.8)
    model.box(
        (-half - 0.13, 0, -0.16), (0.13 - half, 1.35, 0.12), materials.paint("stone"), "stone"
    )
    bars = np.linspace(-half, half, round(half / 0.085))[1:-1]
    model.lines([[(x, 0.28, 0), (x, 1.22, 0)] for x in bars], 0.9)
    model.lines([[(-half, y, 0), (half, y, 0)] for y in (0.42, 1.08)], 1.2)


def rocks(model: Model, half: float) -> None:
    for x in (-half / 2, half / 2):
        with model.moved((x, 0, -0.15)):
            rock(model, half * model.rng.uniform(0.45, 0.75), 12)


def wire(model: Model, half: float) -> None:
    """A post and two sagging lines: all that a sparse pen would draw."""
    model.line([(-half, 0, 0), (model.rng.normal(-half, 0.03), 1.0, 0)], 1.8)
    along = np.linspace(-half, half, 7)
    for y in (0.45, 0.85):
        model.line(np.column_stack([along, y + 0.07 * ((along / half) ** 2 - 1), 0 * along]), 0.6)


EDGES: dict[Edge, Callable[[Model, float], None]] = {
    "rails": rails,
    "pickets": pickets,
    "boards": boards,
    "stones": stones,
    "hedge": hedge,
    "railings": railings,
    "rocks": rocks,
    "wire": wire,
    "gate": gate,
}
