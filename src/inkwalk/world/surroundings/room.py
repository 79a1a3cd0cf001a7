"""The rest of a room: its other walls, its ceiling, and what stands and hangs in it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, pairwise

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Picture, Points, Tint, mix
from inkwalk.world.modelling.materials import wall_colours
from inkwalk.world.modelling.model import Model
from inkwalk.world.painting.pictures import pictures_of
from inkwalk.world.painting.sketch import rectangle
from inkwalk.world.props import fittings
from inkwalk.world.props.catalogue import PROPS, Prop
from inkwalk.world.surroundings.boundary import chord
from inkwalk.world.surroundings.interiors import Indoors
from inkwalk.world.surroundings.landmarks import place_groups
from inkwalk.world.surroundings.plot import Plot, turned
from inkwalk.world.survey.site import Site, on_ground

LEAST_HEIGHT = 3.0
DADO = 0.92
POST = 0.13
FITTINGS: dict[str, tuple[Callable[[Model], None] | None, float]] = {
    "door": (partial(fittings.door, z=0.06), 0.6),
    "window": (fittings.window, 1.0),
    "blind": (partial(fittings.window, curtained=False), 0.75),
    "clock": (fittings.clock, 0.3),
    "notices": (fittings.notices, 0.65),
    "shelf": (fittings.shelf, 0.65),
    "picture": (None, 0.65),
    "": (None, 0.0),
}
"""How each is made, and half its width."""


def ceiling_height(site: Site) -> float:
    return site.view.ceiling or max(LEAST_HEIGHT, site.drawn_height + 0.25)


def furnish(plot: Plot, locale: Indoors) -> None:
    site, model = plot.site, plot.model
    colours = wall_colours(site, plot.background)
    corners = np.vstack([site.walls.corners, site.walls.corners[:1]])
    drawn = len(site.view.wall_foot) - 1
    pictures = cycle(pictures_of(site))
    turn = int(model.rng.integers(len(locale.bays)))
    bays = list(locale.bays[turn:] + locale.bays[:turn])[:: model.rng.choice((-1, 1))]
    finish = str(model.rng.choice(("boarded", "papered", "panelled"))) if locale.homely else "plain"
    finish = "plain" if model.materials.sparse else finish
    for index, ends in enumerate(pairwise(corners)):
        middle, yaw, half = chord(np.array(ends))
        model.stand(middle, yaw)
        if index < drawn:
            _over_the_drawing(plot, np.array(ends), half, colours[1])
        elif half > 0.01:
            _wall(model, half, ceiling_height(site), colours, finish)
            _line_with(plot, bays, middle, yaw, half, pictures)
    _jambs(plot, corners[[0, drawn]])
    _ceiling(plot, model.materials.style.pale(colours[1], 0.4), finish == "boarded")
    spots = place_groups(plot, locale.groups, insets=(1.0, 1.7))
    if locale.homely:
        _rug(plot, spots[0] if spots else np.array([0.0, 0.8]))


def _wall(model: Model, half: float, top: float, colours: tuple[Tint, Tint], finish: str) -> None:
    materials, (lower, upper) = model.materials, colours
    wooden = finish in ("boarded", "panelled")
    above = mix(lower, upper, 0.5)
    below = mix(above, materials.paint("wood"), 0.55 * wooden)
    for bottom, high, colour in ((0, DADO, below), (DADO, top, above)):
        corners = [(-half, bottom, 0), (half, bottom, 0), (half, high, 0), (-half, high, 0)]
        model.face(corners, colour, "wall", 0, 0.3)
    model.lines([[(x, 0, 0.02), (x, top, 0.02)] for x in (0.02 - half, half - 0.02)])
    rail = (2.55, 2.59) if finish == "papered" else (DADO - 0.03, DADO + 0.04)
    for bottom, high in ((0, 0.13), rail, (top - 0.12, top))[: 1 if materials.sparse else 3]:
        model.panel(
            (-half, bottom, half, high),
            0.025,
            materials.paint("plaster" if finish == "plain" else "wood"),
            0.6,
        )
    faint = mix(model.ink_on(below), below, 0.4)
    if finish == "boarded":
        model.lines(
            [[(x, 0.13, 0.01), (x, DADO, 0.01)] for x in np.arange(0.2 - half, half, 0.3)],
            0.45,
            faint,
        )
    elif finish == "panelled":
        for left, right in pairwise(np.linspace(-half, half, round(half / 0.4) + 1)):
            model.outline((left + 0.1, 0.25, right - 0.1, DADO - 0.14), 0.01, 0.45)
    elif finish == "papered":
        stripes = (np.arange(0.1 - half, half - 0.1, 0.34)[:, None] + [0, 0.05]).ravel()
        model.lines(
            [[(x, 0.13, 0.005), (x, min(top, rail[0]), 0.005)] for x in stripes],
            0.5,
            mix(faint, above, 0.65),
        )


def _over_the_drawing(plot: Plot, ends: Points, half: float, colour: Tint) -> None:
    """A lintel on the drawn wall's top edge, and plain wall from there to the ceiling."""
    site, model, view = plot.site, plot.model, plot.site.view
    left, right = view.eye_height + view.horizon * -ends[:, 1] / view.focal
    top = ceiling_height(site)
    if min(left, right) < top:
        left, right = min(left, top), min(right, top)
        for z, rise, paint in ((-0.03, top, colour), (0.0, POST, model.materials.paint("wood"))):
            highs = min(top, right + rise), min(top, left + rise)
            corners = [
                (-half, left, z),
                (half, right, z),
                (half, highs[0], z),
                (-half, highs[1], z),
            ]
            model.face(corners, paint, "wall", 0.8, 0.1)


def _jambs(plot: Plot, ends: Points) -> None:
    """Where the drawing ends at either side, so does a length of wall."""
    for side, spot in zip((-1, 1), ends, strict=True):
        plot.model.stand(spot)
        low, high = (side * 0.02, 0, -0.05), (side * (POST + 0.02), ceiling_height(plot.site), 0.05)
        plot.model.box(low, high, plot.model.materials.paint("wood"), "wood", 0.8)


def _line_with(
    plot: Plot, bays: list[str], middle: Array, yaw: float, half: float, pictures: Iterator[Picture]
) -> None:
    """As many of `bays` as the wall has room for. Each that is used goes to the back."""
    model, at = plot.model, 0.55 - half
    while True:
        for bay in bays[:4]:
            standing, _, hanging = bay.partition("/")
            prop, (fit, width) = PROPS.get(standing), FITTINGS[hanging]
            width = max(width, prop.half[0] if prop else 0)
            if at + 2 * width < half - 0.5:
                break
        else:
            return
        bays.append(bays.pop(bays.index(bay)))
        deep = prop.half[1] if prop else 0.0
        foot, spot = turned(np.array([[at + width, 0], [at + width, deep + 0.1]]), middle, yaw)
        at += 2 * width + model.rng.uniform(0.15, 0.55)
        if plot.hides(turned(rectangle(-width, 0, width, 0.2), foot, yaw), 0, 2.5):
            continue
        plot.stand(foot, yaw, min(1, ceiling_height(plot.site) / 2.75))
        if fit:
            fit(model)
        elif hanging:
            fittings.picture(model, next(pictures))
        if prop and plot.fits(prop, spot, yaw, -0.3):
            plot.put(prop, spot, yaw)
        elif fit and hanging in ("door", "window", "blind"):
            sill = turned(rectangle(-0.5, -0.05, 0.5, 0.05), foot, yaw)
            plot.name(Prop(hanging.replace("blind", "window"), fit, (0.5, 0.05), 2.1), foot, sill)


def _ceiling(plot: Plot, plaster: Tint, beamed: bool) -> None:
    site, model, top = plot.site, plot.model, ceiling_height(plot.site)
    (left, back), (right, front) = site.walls.corners.min(axis=0), site.walls.corners.max(axis=0)
    model.stand((0, 0), coarse=1.5)
    model.face(
        on_ground(rectangle(left - 0.3, back - 0.3, right + 0.3, front + 0.3), top + 0.03),
        plaster,
        ink=0,
        depth=0.4,
    )
    for z in np.arange(back + 0.9, front, 1.5):
        if plot.shows(on_ground(np.array([[0, z]]), top - 0.15)).any():
            continue
        if beamed:
            model.box(
                (left, top - 0.13, z),
                (right, top, z + 0.17),
                model.materials.paint("wood"),
                "wood",
                0.6,
            )
        else:
            model.line([(left, top, z), (right, top, z)], 0.4)
    for spot in ((-2.2, 1.4), (0.0, 2.4)):
        model.stand(spot)
        foot = min(top - 0.18, max(2.5, top - 1.2))
        model.line([(0, top, 0), (0, foot + 0.16, 0)])
        model.frustum(foot, (0.2, 0.07), 0.16, model.materials.style.paper)


def _rug(plot: Plot, spot: Array) -> None:
    model, half = plot.model, np.array([1.45, 1.05])
    if plot.hides(spot + rectangle(-1, -1, 1, 1) * half, 0, 0.02):
        return
    model.stand(spot)
    cloths = [model.materials.style.pale(model.materials.cloth(model.rng), 0.25) for _ in range(2)]
    for layer, inset in enumerate((0.0, 0.16, 0.3)):
        corners = on_ground(rectangle(-1, 1, 1, -1) * (half - inset), 0.018 + 0.008 * layer)
        model.face(corners, cloths[layer % 2], ink=0.7, depth=0.006)
    for size in (0.25, 0.5):
        model.line(on_ground(size * half * [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]], 0.045), 0.7)
    fringe = np.arange(-half[1], half[1], 0.06)
    model.lines(
        [
            [(side * half[0], 0.02, z), (side * (half[0] + 0.08), 0.02, z)]
            for z in fringe
            for side in (-1, 1)
        ],
        0.5,
    )
