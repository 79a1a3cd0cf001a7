"""Rings of trees round the clearing, mistier as they recede, with a gap for the sunset."""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.ink.brush import around, paint
from inkwalk.ink.rasters import mix, ramp
from inkwalk.ink.shapes import Rng, put
from inkwalk.showcase.scenery import plan
from inkwalk.showcase.scenery.trees import GOLD, GREEN, birch, fir
from inkwalk.splats import Gaussians, concatenate

MIST = paint("#3f5688")
RANKS = ((12.0, 25, 0.4), (15.5, 25, 0.7), (20.5, 30, 1.15))
"""Each ring: its radius, how many trees it has, and the size of the points on a fir."""
GAP = 0.27
"""Radians to each side of the sunset, as seen from the start, that stay free of tall trees."""


@dataclass(frozen=True)
class Tree:
    spot: Vector
    height: float
    rank: int
    kind: str


def plant() -> list[Tree]:
    rng, trees = np.random.default_rng(3), []
    for rank, (radius, count, _) in enumerate(RANKS):
        for index in range(count):
            bearing = 2 * np.pi * (index + 0.5 * rank + rng.uniform(-0.2, 0.2)) / count
            spot = plan.on_ground(plan.YARD_MIDDLE) + (radius + rng.uniform(-0.3, 0.9)) * around(
                bearing
            )
            from_sunset = abs(np.arctan2(spot[0], spot[2]) % (2 * np.pi) - plan.SUNSET)
            height = (rng.uniform(6.5, 9.5) + 2.2 * rank) * np.interp(
                from_sunset, (0.1, 0.5), (0.25, 1)
            )
            if plan.off_path(spot[None, ::2])[0] > 1.2 and (from_sunset > GAP or rank == 2):
                kind = "birch" if rank == 0 and index % 4 == 2 else "fir"
                trees.append(Tree(spot, float(height), rank, kind))
    return trees


def forest(rng: Rng) -> Gaussians:
    parts = []
    for tree in plant():
        if tree.kind == "birch":
            splats = birch(rng, 0.8 * tree.height, GOLD if tree.spot[0] < 6 else GREEN)
        else:
            towards_yard = plan.on_ground(plan.YARD_MIDDLE) - tree.spot
            splats = fir(rng, tree.height, RANKS[tree.rank][2], towards_yard)
        mist = 0.08 + tree.rank * (0.22 + 0.05 * ramp(splats.means[:, 1:2], 5, 0))
        parts.append(
            put(replace(splats, colours=mix(0.92 * splats.colours, MIST, mist)), tree.spot)
        )
    return concatenate(parts)
