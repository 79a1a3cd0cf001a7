"""Groups of things to walk up to, all round the yard and outside the panel's view."""

from itertools import cycle

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points
from inkwalk.world.props.catalogue import PROPS, Prop
from inkwalk.world.surroundings.plot import Plot, turned, yaw_towards

PASSAGE = 0.9
BEARINGS = (1.25, -2.5, -1.2, 2.45, -1.85, 1.85)
"""Radians to the right of straight ahead at which groups are wanted."""
STAPLES = 2
"""The first groups of a locale are always there; the others take their chance."""
ONE_OF_A_KIND = ("hut", "well", "fountain", "signpost", "cart", "snowman")
TRIES = 60
PANEL_SIDE = 0.8
WIDEST_GAP = 0.75
"""In radians. More groups are added while the reader can face this much empty yard."""
BESIDE = np.array([0.1, np.pi - 0.1, 0.7, 2.4, 1.3, -0.5, 3.6])
"""Where a companion may stand, in radians from the chief thing's right hand towards its front."""


def place_groups(
    plot: Plot,
    groups: tuple[str, ...],
    trees: tuple[str, ...] = (),
    insets: tuple[float, float] = (0.4, 2.2),
) -> list[Points]:
    """Returns where each stands. `insets` bound how far from the yard's edge that is."""
    rng, species = plot.model.rng, cycle(trees)
    waiting = [*groups[:STAPLES], *rng.permutation(groups[STAPLES:])]
    bearings = list(rng.permutation(BEARINGS) + rng.normal(0, 0.15, len(BEARINGS)))
    placed: list[Points] = []
    indoors = plot.site.setting == "room"
    for group in waiting + (waiting * 2 if indoors else waiting[STAPLES:]):
        bearing = bearings.pop() if bearings else _emptiest(plot)
        if bearing is None or (indoors and len(placed) == len(groups)):
            break
        props = [PROPS[next(species) if name == "tree" else name] for name in group.split(", ")]
        label = props[0].label
        if label not in ONE_OF_A_KIND or all(one.thing.label != label for one in plot.obstacles):
            placed += _place_group(plot, props, bearing, insets)
    return placed


def _emptiest(plot: Plot) -> float | None:
    """The middle of the widest stretch of the view that has nothing in it, if any is too wide."""
    spots = [np.array(one.thing.position[::2]) for one in plot.obstacles]
    within = [
        np.arctan2(x, -z) % (2 * np.pi)
        for x, z in spots
        if plot.site.yard.clearance(np.array([x, z])) > -1
    ]
    bearings = np.sort([PANEL_SIDE, 2 * np.pi - PANEL_SIDE, *within])
    widest = int(np.diff(bearings).argmax())
    start, end = bearings[widest : widest + 2]
    return float(start + end) / 2 if end - start > WIDEST_GAP else None


def _place_group(
    plot: Plot, group: list[Prop], bearing: float, insets: tuple[float, float]
) -> list[Points]:
    """Where it stands, if anywhere."""
    site, rng, (chief, *others) = plot.site, plot.model.rng, group
    along = rng.uniform(0, site.yard.length, 5 * TRIES)
    spots = site.yard.at(along, -max(chief.half) - rng.uniform(*insets, len(along)))
    # Something large would fill the view from close by.
    far = np.linalg.norm(spots, axis=1) * (0.06 if chief.half[0] > 1 else 0.0)
    strays = -far - np.cos(np.arctan2(spots[:, 0], -spots[:, 1]) - bearing)
    for spot in spots[np.argsort(strays)[:TRIES]]:
        yaw = yaw_towards(spot, site.middle / 3) + rng.normal(0, 0.3)
        if site.setting == "room":
            yaw = round(yaw / (np.pi / 2)) * np.pi / 2
        scale = rng.uniform(0.9, 1.15) if chief.kind == "plant" else 1.0
        if site.yard.clearance(spot) > max(chief.half) and plot.fits(
            chief, spot, yaw, PASSAGE, scale
        ):
            plot.put(chief, spot, yaw, scale)
            for other in others:
                _put_beside(plot, other, spot, yaw, max(chief.half))
            return [spot]
    return []


def _put_beside(plot: Plot, prop: Prop, chief: Array, yaw: float, radius: float) -> None:
    rng = plot.model.rng
    scale = rng.uniform(0.6, 1.0) if prop.label in ("rock", "bush") else 1.0
    reach = radius + 1.25 * scale * max(prop.half) + 0.1
    for way in BESIDE + rng.normal(0, 0.15):
        [spot] = turned(reach * np.array([[np.cos(way), np.sin(way)]]), chief, yaw)
        facing = yaw_towards(spot, chief) if prop.label == "chair" else yaw + rng.normal(0, 0.25)
        if plot.site.yard.clearance(spot) > 0.7 * scale * max(prop.half) and plot.fits(
            prop, spot, facing, -0.05, scale
        ):
            plot.put(prop, spot, facing, scale)
            return
