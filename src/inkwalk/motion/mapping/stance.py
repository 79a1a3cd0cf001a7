"""Which way is up, which limbs are stood on, and which way the figure faces."""

from collections.abc import Sequence

import numpy as np

from inkwalk.arrays import Vector
from inkwalk.motion.mapping.pairs import Mirror, Pair
from inkwalk.motion.mapping.tree import Tree
from inkwalk.motion.turns import STILL, Y
from inkwalk.splats import unit

AXES = np.vstack([STILL, -STILL])

GROUNDED = 0.5
"""Of the lowest limb's drop. One that ends within this of it is stood on, or would be at rest."""
USUALLY_UP = 1.5
"""In glTF, and in most captures, +Y is up. Another axis must fit this much better."""
SHORTEST_LEG = 0.3
"""Of the longest. Shorter pairs near the ground are paws' spare toes, or a coat's tails."""
STEEPEST_BACK = 0.8
"""The sine of its slope. A steeper back is a person's, however long the arms."""

BENT_KNEE = 0.2
"""In radians."""
SOLE, SHIN = 0.08, 0.22
"""Heights, as shares of a leg's, between which its foot turns forwards."""


def find_up(tree: Tree, mirror: Mirror, pairs: Sequence[Pair]) -> Vector:
    """The axis along which the limbs that end lowest hang the furthest."""

    def hanging(up: Vector) -> float:
        chains = [pair.chains[0] for pair in standing(tree, pairs, up)]
        limbs = [tree.points[chain[0]] - tree.flesh(chain[-1:]).mean(axis=0) for chain in chains]
        drops = [limb @ up * abs(unit(limb) @ up) for limb in limbs]
        return float(sum(drops)) * (USUALLY_UP if up @ Y > 0.5 else 1)

    up: Vector = max(AXES[np.abs(AXES @ mirror.normal) < 0.5], key=hanging, default=Y)
    return up


def standing(tree: Tree, pairs: Sequence[Pair], up: Vector) -> list[Pair]:
    """The one or two pairs that carry the figure."""
    lows = [(tree.flesh([chain[-1] for chain in pair.chains]) @ up).min() for pair in pairs]
    limit = min(lows) + GROUNDED * _drop(tree, pairs[lows.index(min(lows))], up)
    low = [pair for pair, height in zip(pairs, lows, strict=True) if height <= limit]
    low.sort(key=lambda pair: -_drop(tree, pair, up))
    legs = [p for p in low[:2] if _drop(tree, p, up) >= SHORTEST_LEG * _drop(tree, low[0], up)]
    if len(legs) == 2:
        first, second = (tree.points[[c[0] for c in leg.chains]].mean(axis=0) for leg in legs)
        if abs(slope := unit(second - first) @ up) > STEEPEST_BACK:
            return [legs[int(slope < 0)]]
    return legs


def find_ahead(tree: Tree, mirror: Mirror, legs: Sequence[Pair], up: Vector) -> Vector:
    """Each sign of a front has a vote, since any one of them is wrong for some body."""
    ahead = unit(np.cross(mirror.normal, up))
    joints = tree.branch(0)
    named_left = tree.sides[joints] @ mirror.offsets(tree.points[joints])
    votes = 2 * np.sign(named_left)
    votes += 1.5 * np.mean([_toes_ahead(tree, c, up, ahead) for leg in legs for c in leg.chains])
    if len(legs) == 1:
        votes += 2 * np.mean([_knee_ahead(tree, chain, up, ahead) for chain in legs[0].chains])
    else:
        back, front = sorted(legs, key=lambda leg: tree.points[leg.chains[0][-1]] @ ahead)
        ends = [tree.points[leg.chains[0][-1]] @ ahead for leg in (back, front)]
        along, heights = tree.vertices @ ahead, tree.vertices @ up
        # Skeletons start at the hips; a head has more detail than a tail, and is held higher.
        votes += np.sign(len(tree.lineage(front.fork)) - len(tree.lineage(back.fork)))
        votes += np.tanh(np.log((1 + (along > ends[1]).sum()) / (1 + (along < ends[0]).sum())))
        votes += 0.7 * np.sign(along[heights.argmax()] - np.mean(ends))
        for word, sense in (("head", 3), ("tail", -3)):
            if named := tree.called(joints, word):
                votes += sense * np.sign((tree.points[named] @ ahead).mean() - np.mean(ends))
    facing: Vector = ahead if votes >= 0 else -ahead
    return facing


def _drop(tree: Tree, pair: Pair, up: Vector) -> float:
    tops, ends = ([chain[place] for chain in pair.chains] for place in (0, -1))
    return float((tree.points[tops] @ up).max() - (tree.flesh(ends) @ up).min())


def _knee_ahead(tree: Tree, chain: list[int], up: Vector, ahead: Vector) -> float:
    joints = tree.points[chain]
    heights = joints @ up
    knee = int(np.abs(heights - (heights.min() + heights.max()) / 2).argmin())
    if not 0 < knee < len(chain) - 1:
        return 0.0
    bend = unit(joints[knee] - joints[knee - 1]) - unit(joints[knee + 1] - joints[knee])
    # A leg that is modelled straight may lean a little either way.
    return float(np.tanh(bend @ ahead / BENT_KNEE) ** 3)


def _toes_ahead(tree: Tree, chain: list[int], up: Vector, ahead: Vector) -> float:
    flesh, joints = tree.flesh(tree.branch(chain[0])), tree.points[chain]
    floor = (flesh @ up).min()
    height = max((joints @ up).max() - floor, 1e-9)
    sole = flesh[flesh @ up - floor < SOLE * height] @ ahead
    upwards = joints[np.argsort(joints @ up)]
    shin = np.interp(floor + SHIN * height, upwards @ up, upwards @ ahead)
    return float(np.tanh(((sole.min() + sole.max()) / 2 - shin) / (0.04 * height)))
