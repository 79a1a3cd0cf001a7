"""What is set in a wall or hung on it. The wall is the plane z = 0, and `x` is along it."""

from dataclasses import replace

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Picture, Points, Positions, Tint, mix
from inkwalk.splats import Gaussians
from inkwalk.world.modelling.model import Model
from inkwalk.world.painting.pictures import printed
from inkwalk.world.painting.sketch import Sketch, arc, rectangle

PICTURE_SPLATS = 9000


def door(model: Model, x: float = 0.0, z: float = 0.0, colour: Tint | None = None) -> None:
    materials = model.materials
    _surround(model, (x - 0.45, 0, x + 0.45, 2.05), z + 0.03, 0.1)
    leaf = materials.paint("wood") if colour is None else colour
    model.panel((x - 0.45, 0, x + 0.45, 2.05), z + 0.04, leaf, 1.0, "wood")
    for left in (x - 0.35, x + 0.05):
        for bottom, top in ((0.18, 0.85), (1.1, 1.9)):
            model.outline((left, bottom, left + 0.3, top), z + 0.055, 0.55)
    model.line([(x + 0.28, 0.98, z + 0.08), (x + 0.39, 0.98, z + 0.08)], 2.4)


def _surround(model: Model, box: tuple[float, float, float, float], z: float, width: float) -> None:
    left, bottom, right, top = box
    jambs = (left - width, bottom, left, top), (right, bottom, right + width, top)
    for strip in (*jambs, (left - width, top, right + width, top + width)):
        model.panel(strip, z, model.materials.paint("plaster"), 0)
    model.outline((left - width, bottom, right + width, top + width), z + 0.01, 0.75)


def glazing(
    model: Model, box: tuple[float, float, float, float], z: float, glass: Tint, panes: int = 2
) -> None:
    """A frame, bars and a sill."""
    left, bottom, right, top = box
    frame = model.materials.paint("plaster")
    if model.coarse < 2.5:
        model.box((left - 0.1, bottom - 0.08, z), (right + 0.1, bottom, z + 0.12), frame, ink=0.7)
        _surround(model, box, z + 0.03, 0.07)
    model.panel(box, z + 0.04, glass)
    transom, front = 0.35 * bottom + 0.65 * top, z + 0.09
    bars = [
        [(x, bottom, front), (x, top, front)] for x in np.linspace(left, right, panes + 1)[1:-1]
    ]
    model.lines([*bars, [(left, transom, front), (right, transom, front)]], 1.0)
    glints = [[(left + 0.07, top - y, front), (left + y, top - 0.07, front)] for y in (0.2, 0.29)]
    model.lines(glints, 0.6, None if model.materials.line_art else model.materials.style.paper)


def window(model: Model, curtained: bool = True) -> None:
    """Seen from indoors, with a view, and curtains or a blind."""
    materials, rng = model.materials, model.rng
    glazing(model, (-0.6, 1.0, 0.6, 2.3), 0.0, materials.style.pale(materials.style.sky, 0.4))
    model.add(_view(model))
    if not curtained:
        hem = rng.uniform(1.75, 2.1)
        model.panel((-0.66, hem, 0.66, 2.38), 0.12, materials.paint("plaster"))
        model.lines(
            [[(-0.66, y, 0.135), (0.66, y, 0.135)] for y in np.arange(hem, 2.38, 0.08)], 0.4
        )
        return
    cloth = materials.style.pale(materials.cloth(rng), 0.2)
    for side in (-1, 1):
        for fold in range(4):
            edges = np.sort(side * (0.88 - np.array([fold, fold + 1]) * [[0.075], [0.1]]), axis=1)
            z = (0.2, 0.16) if fold % 2 else (0.16, 0.2)
            (a, b), (d, c) = edges
            pleat = [(a, 0.8, z[0]), (b, 0.8, z[1]), (c, 2.48, z[1]), (d, 2.48, z[0])]
            model.face(pleat, materials.shaded(cloth, np.array(0.12 * (fold % 2))), ink=0.55)
    model.line([(-0.98, 2.5, 0.2), (0.98, 2.5, 0.2)], 2.4)


def _view(model: Model) -> Gaussians:
    """Hills and a tree, in the lower part of a window."""
    materials, rng = model.materials, model.rng
    sketch = Sketch(
        (1.16, 1.0), 0.7 * model.pen, replace(materials.style, ink=materials.ink), 0.016
    )
    across = np.linspace(0, 1.16, 16)
    for rise, haze in ((0.5, 0.65), (0.25, 0.3)):
        crest = np.column_stack([across, rise + 0.08 * np.sin(3.5 * across + rng.uniform(0, 6))])
        sketch.fill(
            [*crest, (1.16, 0), (0, 0)], mix(materials.foliage[36], materials.style.sky, haze)
        )
        sketch.line(crest, 0.7)
    x = rng.choice((0.28, 0.88))
    sketch.shape(rectangle(x - 0.02, 0.12, x + 0.02, 0.45), materials.paint("bark"), 0.7)
    for offset in ((0, 0.6), (-0.09, 0.48), (0.09, 0.46)):
        sketch.shape(
            arc(np.add(offset, (x, 0)), 0.115) + rng.normal(0, 0.005, (24, 2)),
            materials.foliage[28],
            0.7,
        )
    return sketch.splats(
        lambda points, behind: model.placed(
            np.column_stack([points - (0.58, -1.02), 0.06 - 0.3 * behind])
        )
    )


def picture(model: Model, art: Picture) -> None:
    """The artist's own, in a frame."""
    shape = np.sqrt(np.clip(art.shape[1] / art.shape[0], 0.7, 1.6))
    size = model.rng.uniform(0.7, 0.9) * np.array([shape, 1 / shape])
    (right, rise), middle = size / 2, 1.8
    low, high = (-right - 0.06, middle - rise - 0.06, 0), (right + 0.06, middle + rise + 0.06, 0.03)
    model.box(low, high, model.materials.paint("wood"))
    model.outline((-right, middle - rise, right, middle + rise), 0.075, 0.9)
    model.line([(-0.2, high[1], 0.02), (0, high[1] + 0.15, 0.02), (0.2, high[1], 0.02)], 0.5)

    def on_wall(points: Points, behind: Array) -> Positions:
        x, y = points.T
        return model.placed(np.column_stack([x - right, middle + rise - y, 0.068 - behind]))

    model.add(printed(art, size, PICTURE_SPLATS, on_wall))


def clock(model: Model) -> None:
    middle, turns = np.array([0, 2.1, 0.05]), np.arange(12) * np.pi / 6
    model.disc(middle - (0, 0, 0.025), (0, 0, 1), 0.24, model.materials.paint("wood"))
    model.disc(middle, (0, 0, 1), 0.19, model.materials.style.paper)
    ways = np.column_stack([np.sin(turns), np.cos(turns), 0 * turns])
    middle[2] += 0.015
    model.lines(np.hstack([middle + 0.14 * ways, middle + 0.165 * ways]), 0.6)
    model.line([middle + 0.09 * ways[10], middle, middle + 0.14 * ways[2]], 1.1)


def notices(model: Model) -> None:
    materials = model.materials
    model.box((-0.6, 1.2, 0), (0.6, 2.0, 0.03), materials.paint("straw"))
    for x in (-0.5, -0.14, 0.22):
        y = model.rng.uniform(1.28, 1.55)
        model.panel((x, y, x + 0.27, y + 0.37), 0.045, materials.style.paper, 0.55)
        rows = y + np.arange(0.07, 0.32, 0.06)
        model.lines(
            [
                [(x + 0.04, at, 0.055), (x + model.rng.uniform(0.14, 0.23), at, 0.055)]
                for at in rows
            ],
            0.4,
        )


def shelf(model: Model) -> None:
    materials = model.materials
    model.box((-0.6, 1.55, 0), (0.6, 1.59, 0.22), materials.paint("wood"))
    model.lines([[(x, 1.35, 0.01), (x, 1.55, 0.18)] for x in (-0.45, 0.45)], 1.5)
    for x in (-0.42, -0.15, 0.1, 0.4):
        jar = model.rng.uniform(0.7, 1.3) * np.array(
            [(0, 0.07), (0.15, 0.075), (0.2, 0.04), (0.24, 0.04)]
        )
        model.turned((x, 1.59, 0.11), jar, materials.cloth(model.rng))
