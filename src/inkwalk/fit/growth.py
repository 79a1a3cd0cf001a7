"""Pruning, splitting and cloning, in whatever space the splats are trained in."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.fit.cloud import Cloud
from inkwalk.fit.recipe import Recipe

SPLIT_SPREAD, SPLIT_LENGTH, SPLIT_WIDTH = 0.8, 0.6, 0.9
"""Two halves this far out along the longest axis, and this long, have their parent's spread."""
CURVE_BITS = 10


def regrown(cloud: Cloud, count: int, recipe: Recipe, prune_unseen: bool) -> Cloud:
    """Without faint splats, and with those that are pulled hardest doubled, towards `count`."""
    pull, showings, _ = cloud.record.T
    alive = cloud.splats.opacities > recipe.faintest
    if prune_unseen:
        alive &= showings > 0
    kept = np.flatnonzero(alive)
    if not len(kept):
        return cloud
    need = pull[kept] / (showings[kept] + recipe.doubt)
    room = min(count - len(kept), int(recipe.most_doubled * np.count_nonzero(need)))
    doubled = np.zeros(len(cloud), bool)
    if room > 0:
        doubled[kept[np.argpartition(-need, room - 1)[:room]]] = True
    kept = kept[_along_curve(cloud.splats.means[kept])]
    copies = 1 + doubled[kept]
    grown = cloud.taken(np.repeat(kept, copies))
    _part_twins(grown, np.cumsum(copies)[doubled[kept]] - 2, recipe)
    grown.record[:, :2] = 0
    return grown


def _part_twins(cloud: Cloud, firsts: Array, recipe: Recipe) -> None:
    """Large splats are split along their longest axis. Small ones are cloned, a little apart."""
    splats, twins = cloud.splats, np.arange(len(firsts))
    axes = splats.axes[firsts]
    lengths = np.linalg.norm(axes, axis=1)
    longest = lengths.argmax(axis=1)
    large = lengths[twins, longest] > recipe.smallest_split * cloud.record[firsts, 2]
    offsets = axes[twins, :, longest] * np.where(large, SPLIT_SPREAD, SPLIT_SPREAD / 3)[:, None]
    shrinking = np.where(np.arange(3) == longest[:, None], SPLIT_LENGTH, SPLIT_WIDTH)
    axes[large] *= shrinking[large, None, :]
    opacities = splats.opacities[firsts]
    opacities = np.where(large, recipe.split_opacity * opacities, 1 - np.sqrt(1 - opacities))
    for twin, side in ((firsts, 1), (firsts + 1, -1)):
        splats.means[twin] += side * offsets
        splats.axes[twin], splats.opacities[twin] = axes, opacities
        cloud.moments[twin] = 0


def _along_curve(points: Array) -> Array:
    """Morton order, which keeps the splats of one tile close together in memory."""
    low, high = np.quantile(points[:: 1 + len(points) // 2000], [0.01, 0.99], axis=0)
    cells = (points - low) * ((1 << CURVE_BITS) / max((high - low).max(), 1e-9))
    x, y, z = cells.clip(0, (1 << CURVE_BITS) - 1).astype(np.intp).T
    bits = np.arange(CURVE_BITS)
    spaced = ((np.arange(1 << CURVE_BITS)[:, None] >> bits & 1) << 3 * bits).sum(axis=1)
    return np.argsort(spaced[x] | spaced[y] << 1 | spaced[z] << 2, kind="stable")
