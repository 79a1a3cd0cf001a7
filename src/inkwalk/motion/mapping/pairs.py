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
IDENTICAL, ALIKE = 0.08, 0.45
"""How unlike two chains may be, as a share of their length: in bones alone, and with place too."""
SIDE_BY_SIDE = 0.7
"""The cosine of the most by which hips and shoulders are twisted against each other."""
UNEVEN = 0.12
"""What a different number of joints adds to two chains' unlikeness."""


@dataclass(frozen=True)
class Mirror:
    normal: Vector
    point: Vector

    def offsets(self, points: Points) -> Vector:
        offsets: Vector = (points - self.point) @ self.normal
        return offsets

    def images(self, points: Points) -> Points:
        return np.asarray(points - 2 * self.offsets(points)[..., None] * self.normal)


@dataclass(frozen=True)
class Pair:
    fork: int
    chains: tuple[list[int], list[int]]
    """From below the fork to the end."""

    @property
    def joints(self) -> list[int]:
        return self.chains[0] + self.chains[1]


def find_pairs(tree: Tree) -> tuple[Mirror, list[Pair]] | None:
    """Pairs come longest first. Of the fingers or toes on a limb, one stands for all.

    Bones of equal lengths are twins in any pose. A generated rig has none, but stands square.
    """
    twins = _match(tree, None, IDENTICAL)[:2]
    mirror = _between(tree, twins) if len(twins) == 2 else _best_mirror(tree)
    pairs = [] if mirror is None else _match(tree, mirror, ALIKE)
    return (mirror, pairs) if mirror and pairs else None


def _match(tree: Tree, mirror: Mirror | None, limit: float) -> list[Pair]:
    lines = [tree.lineage(end) for end in tree.leaves()]
    tried = []
    for first, second in combinations(lines, 2):
        shared = sum(a == b for a, b in zip(first, second, strict=False))
        pair = Pair(first[shared - 1], (first[shared:], second[shared:]))
        spans = [tree.span([pair.fork, *chain]) for chain in pair.chains]
        if min(spans) > (1 - limit) * max(spans):
            cost = _unlikeness(tree, pair, mirror) / max(spans)
            # Of equal matches, the finger on the other hand is better than its neighbour.
            tried.append((cost + 0.02 * (1 - max(spans) / tree.size), max(spans), pair))
    matched: list[tuple[float, Pair]] = []
    taken: set[int] = set()
    for cost, span, pair in sorted(tried, key=lambda each: each[0]):
        tips = {chain[-1] for chain in pair.chains}
        if cost < limit and not tips & taken:
            matched.append((span, pair))
            taken |= tips
    kept: list[Pair] = []
    for _, pair in sorted(matched, key=lambda each: -each[0]):
        if not any({chain[0] for chain in pair.chains} <= set(other.joints) for other in kept):
            kept.append(pair)
    return kept


def _unlikeness(tree: Tree, pair: Pair, mirror: Mirror | None) -> float:
    first, second = (tree.points[[pair.fork, *chain]] for chain in pair.chains)
    bones, others = (length(np.diff(points, axis=0)) for points in (first, second))
    if len(bones) == len(others):
        cost = float(np.abs(bones - others).sum())
    else:
        cost = float(abs(bones.sum() - others.sum()) + UNEVEN * bones.sum())
    if mirror is None:
        return cost
    offsets = [mirror.offsets(points[1:]) for points in (first, second)]
    if (
        max(offsets[0].max() - offsets[1].min(), offsets[1].max() - offsets[0].min())
        < 2 * APART * tree.size
    ):
        return np.inf
    sides = [tree.sides[chain[-1]] for chain in pair.chains]
    named = sides[0] * sides[1] < 0
    apart = length(mirror.images(first[1:].mean(axis=0)) - second[1:].mean(axis=0))
    return cost + float(apart) * (0.3 if named else 1)


def _between(tree: Tree, twins: list[Pair]) -> Mirror | None:
    """From the tops of the limbs, which stay side by side whatever the rest does."""
    tops = []
    for pair in twins:
        first, second = (tree.points[chain] for chain in pair.chains)
        place = (length(first - second) > 2 * APART * tree.size).argmax()
        tops.append((first[place], second[place]))
    across, other = (unit(a - b) for a, b in tops)
    if abs(across @ other) < SIDE_BY_SIDE:
        return _best_mirror(tree)
    return Mirror(unit(across + np.sign(across @ other) * other), np.mean(tops, axis=(0, 1)))


def _best_mirror(tree: Tree) -> Mirror | None:
    """Tries each two ends as images of one another."""
    points = tree.points[tree.branch(0)]
    ends = tree.points[tree.leaves()]
    ends = ends[np.argsort(-length(ends - points.mean(axis=0)))[:OUTERMOST]]
    tried = [
        Mirror(unit(a - b), (a + b) / 2)
        for a, b in combinations(ends, 2)
        if length(a - b) > 2 * APART * tree.size
    ]
    nearest = KDTree(points)

    def misfit(mirror: Mirror) -> float:
        gaps, found = nearest.query(mirror.images(points))
        own = ON_THE_MIRROR * (found == np.arange(len(points)))
        return float(np.minimum(gaps / (UNMATCHED * tree.size) + own, 1).sum())

    return min(tried, key=misfit, default=None)
