"""Groups of things to walk up to, all round the yard and outside the panel's view."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.ink.rasters import Points
from inkwalk.world.catalogue import PROPS, Prop
from inkwalk.world.plot import Plot, turned, yaw_towards

PASSAGE = 0.9
BEARINGS = (1.25, -2.5, -1.2, 2.45, -1.85, 1.85, 3.1)
"""Radians to the right of straight ahead at which groups are wanted."""
STAPLES = 2
"""The first groups of a locale are always there; the others take their chance."""
TRIES = 60
BESIDE = np.array([0.1, np.pi - 0.1, 0.7, 2.4, 1.3, -0.5, 3.6])
"""Where a companion may stand, in radians from the chief thing's right hand towards its front."""


def place_groups(
    plot: Plot,
    groups: tuple[str, ...],
    trees: tuple[str, ...] = (),
    insets: tuple[float, float] = (0.4, 2.2),
) -> list[Points]:
    """Returns where each stands. `insets` bound how far from the yard's edge that is."""
    site, rng = plot.site, plot.model.rng
    hand, placed = rng.choice((-1, 1)), []
    species = iter(trees * len(groups))
    chosen = [*groups[:STAPLES], *rng.permutation(groups[STAPLES:])]
    bearings = rng.permutation(BEARINGS[:6]) + rng.normal(0, 0.15, 6)
    for group, bearing in zip(chosen, [*bearings, *BEARINGS[6:]], strict=False):
        chief, *others = (
            PROPS[next(species) if name == "tree" else name] for name in group.split(", ")
        )
        along = rng.uniform(0, site.yard.length, 4 * TRIES)
        spots = site.yard.at(along, -max(chief.half) - rng.uniform(*insets, len(along)))
        far = np.linalg.norm(spots, axis=1) * (0.06 if chief.half[0] > 1 else 0.0)
        strays = -far - np.cos(np.arctan2(spots[:, 0], -spots[:, 1]) - hand * bearing)
        for spot in spots[np.argsort(strays)[:TRIES]]:
            yaw = yaw_towards(spot, site.middle / 3) + rng.normal(0, 0.3)
            if site.setting == "room":
                yaw = round(yaw / (np.pi / 2)) * np.pi / 2
            scale = rng.uniform(0.9, 1.15) if chief.kind == "plant" else 1.0
            if site.yard.clearance(spot) > max(chief.half) and plot.fits(
                chief, spot, yaw, PASSAGE, scale
            ):
                plot.put(chief, spot, yaw, scale)
                placed.append(spot)
                for other in others:
                    _put_beside(plot, other, spot, yaw, max(chief.half))
                break
    return placed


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
