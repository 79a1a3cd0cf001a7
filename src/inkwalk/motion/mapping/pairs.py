"""What a skeleton has two of: its mirror, and the chains on either side."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from inkwalk.arrays import Vector
from inkwalk.motion.flesh import Points
from inkwalk.motion.mapping.tree import Tree
from inkwalk.motion.turns import length
from inkwalk.splats import unit

OUTERMOST = 40
"""So many ends are tried as each other's mirror image."""
UNMATCHED = 0.08
"""Of the figure's size. A joint further than this from a mirror image has none."""
ON_THE_MIRROR = 0.3
"""What a joint that is its own image costs, lest a flat skeleton be mirrored front to back."""
APART = 0.01
"""Of the figure's size. Joints nearer than this to the mirror are on the midline."""
ALIKE = 0.5
"""Of a limb's length: how far its end may be from its twin's image, as in a stride."""


@dataclass(frozen=True)
class Mirror:
    normal: Vector
    point: Vector

    def offsets(self, points: Points) -> Vector:
        offsets: Vector = (points - self.point) @ self.normal
        return offsets

    def images(self, points: Points) -> Points:
        return points - 2 * self.offsets(points)[..., None] * self.normal


@dataclass(frozen=True)
class Pair:
    fork: int
    chains: tuple[list[int], list[int]]
    """From below the fork to the end: on the side of the mirror's normal, and on the other."""

    @property
    def joints(self) -> list[int]:
        return self.chains[0] + self.chains[1]


def find_mirror(tree: Tree) -> Mirror | None:
    """By the names of the sides where there are any, and otherwise by trying each two ends."""
    joints = tree.branch(0)
    points, sides = tree.points[joints], tree.sides[joints]
    if min((sides > 0).sum(), (sides < 0).sum()) >= 4:
        twins = [(points[sides > 0].mean(axis=0), points[sides < 0].mean(axis=0))]
    else:
        twins = []
    ends = tree.points[tree.leaves()]
    ends = ends[np.argsort(-length(ends - points.mean(axis=0)))[:OUTERMOST]]
    tried = [
        Mirror(unit(a - b), (a + b) / 2)
        for a, b in [*twins, *combinations(ends, 2)]
        if length(a - b) > 2 * APART * tree.size
    ]
    if twins and tried:
        tried = [mirror for mirror in tried if abs(mirror.normal @ tried[0].normal) > 0.8]
    nearest = KDTree(points)

    def misfit(mirror: Mirror) -> float:
        gaps, found = nearest.query(mirror.images(points))
        own = ON_THE_MIRROR * (found == np.arange(len(points)))
        return float(np.minimum(gaps / (UNMATCHED * tree.size) + own, 1).sum())

    return min(tried, key=misfit, default=None)


def find_pairs(tree: Tree, mirror: Mirror) -> list[Pair]:
    """Longest first. Of the fingers or toes on a limb, one stands for all."""
    ends = np.array(tree.leaves())
    offsets = mirror.offsets(tree.points[ends]) / tree.size
    near, far = ends[offsets > APART], ends[offsets < -APART]
    if not len(near) or not len(far):
        return []
    gaps = length(mirror.images(tree.points[near])[:, None] - tree.points[far])
    # Where sides are named, an end's twin is called by the same words.
    stems = [words - {"left", "right", "l", "r"} for words in tree.words]
    gaps /= [[1 + 3 * bool(tree.sides[a] and stems[a] == stems[b]) for b in far] for a in near]
    pairs = []
    for row, column in enumerate(gaps.argmin(axis=1)):
        fork = tree.fork(near[row], far[column])
        first, second = (tree.path(fork, int(end)) for end in (near[row], far[column]))
        if gaps[:, column].argmin() == row and gaps[row, column] < ALIKE * tree.span(first):
            pairs.append(Pair(fork, (first[1:], second[1:])))
    kept: list[Pair] = []
    for pair in sorted(pairs, key=lambda pair: -tree.span(pair.chains[0])):
        if not any(
            pair.chains[0][0] in other.joints and pair.chains[1][0] in other.joints
            for other in kept
        ):
            kept.append(pair)
    return kept
