"""Gives our names to the joints of a figure that stands upright and faces +Z."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.motion import roles
from inkwalk.motion.mapping.pairs import Pair
from inkwalk.motion.mapping.tree import Tree
from inkwalk.motion.turns import Y, Z, length
from inkwalk.rig.skeleton import SIDES
from inkwalk.schema import BodyKind

Roles = dict[str, int]

UNUSED, MISSING = 0.02, 0.03
"""What it costs, beside squared shares of a limb, to skip one of its joints or to lack one."""
LONG_FOR_A_BLADE = 0.01
"""Of two joints that suit the top of a limb alike, the upper is a shoulder blade or a pelvis."""

NAMED, ON_THE_MIDLINE = 0.03, 0.1
"""What a fitting name saves, and what it costs for a limb to start at the spine."""
INBOARD = 0.2
"""A joint this much nearer to the midline than the next is at the spine, as a collar bone is."""
WORDS = {
    "arm": (("upper", "upperarm"), ("fore", "forearm", "lower", "elbow"), ("hand", "wrist")),
    "foot": (("up", "upper", "thigh"), ("lower", "shin", "calf", "knee"), ("foot", "ankle")),
}
"""For people only: in animals, riggers use the same words for different joints."""

NECK_FIRST = 0.2
"""The first joint above the chest is the head only if it carries far more than any other."""

SHORTEST_EAR = 0.2
"""Of the head's size. Smaller pairs are eyes, brows and lips."""


def name_limbs(tree: Tree, body: BodyKind, part: str, pair: Pair) -> Roles:
    """Chooses the joints that lie along each limb as ours do."""
    named: Roles = {}
    middle = np.mean([tree.points[chain[0], 0] for chain in pair.chains])
    for side, chain in zip(SIDES, _left_first(tree, pair), strict=True):
        hints = _hints(tree, chain, part, middle)
        chosen = _best_fit(_remaining(tree, chain, part), roles.PROPORTIONS[part], hints)
        limb = {
            n: chain[i]
            for n, i in zip(roles.LIMBS[body][part][side], chosen, strict=False)
            if i >= 0
        }
        last = chain[max(chosen, default=0)]
        if part == "arm" and len(chosen) == 3 and len(tree.children[tree.parents[last]]) >= 3:
            # Fingers that start on the forearm: one of them is not the hand.
            limb = {n: j for n, j in limb.items() if j != last or not _is_finger(tree, last)}
        named |= limb
        if part in roles.BLADES and chosen and chosen[0] > 0:
            blade = chain[chosen[0] - 1]
            if len(tree.children[blade]) == 1:
                named[roles.BLADES[part].format(side)] = blade
        if part in roles.TOES and chosen and chosen[-1] >= 0 and len(tree.children[last]) == 1:
            toes = tree.children[last][0]
            if len(tree.flesh(tree.branch(toes))) > 2 * len(tree.branch(toes)):
                named[roles.TOES[part].format(side)] = toes
    return named


def name_back(tree: Tree, body: BodyKind, hips: int, chest: int) -> Roles:
    if hips == chest:
        return {"hips": hips}
    inner = tree.path(hips, chest)[1:-1]
    names = roles.BACK[body]
    if body == "biped" and len(inner) < 2:
        names = names[:2]
    return {"hips": hips, **_spread(names[:-1], inner), names[-1]: chest}


def name_head(
    tree: Tree, body: BodyKind, chest: int, taken: set[int], pairs: Sequence[Pair]
) -> Roles:
    """The head ends the chain that leaves the chest furthest up, and for an animal forwards."""
    onward = Y + Z if body == "quadruped" else Y
    sided = {joint for pair in pairs for joint in pair.joints}
    joints = [
        j for j in tree.branch(0) if j not in sided and not taken & set(tree.path(chest, j)[1:])
    ]
    end = max(joints, key=lambda joint: (tree.flesh([joint]) @ onward).max(), default=chest)
    chain = tree.path(chest, end)[1:]
    if not chain:
        return {}
    # A face takes more vertices than a neck. With no mesh, the last joint only marks the crown.
    sizes = {joint: len(tree.flesh([joint])) + bool(tree.children[joint]) / 2 for joint in chain}
    if len(chain) > 1:
        sizes[chain[0]] *= NECK_FIRST
    head = next(iter(tree.called(chain, "head")), max(chain[::-1], key=sizes.__getitem__))
    necks = chain[: chain.index(head)]
    named = {"head": head, **_spread(roles.NECK[: 2 if body == "quadruped" else 1], necks)}
    around = tree.branch(necks[-1] if necks else head)
    named |= _name_jaw(
        tree, head, [j for j in around if j not in sided and j not in (head, *necks)]
    )
    if body == "quadruped":
        named |= _name_ears(tree, head, [p for p in pairs if p.fork in around])
    return named


def name_tail(tree: Tree, hips: int, taken: set[int]) -> Roles:
    """The longest chain that leaves the hips backwards."""
    chains = [tree.path(hips, end)[1:] for end in tree.leaves()]
    chains = [
        [joint for joint in chain if hips not in tree.branch(joint)]
        for chain in chains
        if chain
        and not taken & set(chain)
        and tree.flesh(chain)[:, 2].mean() < tree.points[hips, 2]
    ]
    return _spread(roles.TAIL, max(chains, key=tree.span, default=[]))


def _spread(names: Sequence[str], joints: Sequence[int]) -> Roles:
    """The first names, on joints evenly chosen."""
    count = min(len(names), len(joints))
    return {names[place]: joints[place * len(joints) // count] for place in range(count)}


def _left_first(tree: Tree, pair: Pair) -> list[list[int]]:
    """By their upper joints, since feet may cross."""
    return sorted(pair.chains, key=lambda chain: -tree.points[chain[:2], 0].mean())


def _hints(tree: Tree, chain: list[int], part: str, middle: float) -> Float[Array, "roles joints"]:
    """What each joint costs in each role, for its name and for its place across the body."""
    hints = np.zeros((len(roles.PROPORTIONS[part]), len(chain)))
    for role, words in enumerate(WORDS.get(part, ())):
        hints[role] -= NAMED * np.isin(chain, tree.called(chain, *words))
    aside = np.abs(tree.points[chain, 0] - middle)
    hints[0, :-1] += ON_THE_MIDLINE * (aside[:-1] < INBOARD * aside[1:])
    hints[0, 0] += LONG_FOR_A_BLADE
    return hints


def _remaining(tree: Tree, chain: list[int], part: str) -> list[float]:
    """How much of the limb lies beyond each joint. A leg ends at the ground."""
    points, flesh = tree.points[chain], tree.flesh(chain[-1:])
    beyond = length(flesh - points[-1]).max()
    if part != "arm":
        points = points * [0, 1, 0.5]
        beyond = points[-1, 1] - flesh[:, 1].min()
    links = [*length(np.diff(points, axis=0)), beyond]
    return list(np.cumsum(links[::-1])[::-1] + 1e-9 * tree.size)


def _best_fit(remaining: list[float], shares: Sequence[float], hints: Array) -> tuple[int, ...]:
    """A place in the chain for each share, or -1. The top two are never left out."""
    options = []
    for count in range(2, len(shares) + 1):
        for filled in combinations(range(2, len(shares)), count - 2):
            for places in combinations(range(len(remaining)), count):
                chosen = dict(zip((0, 1, *filled), places, strict=True))
                cost = sum(
                    (remaining[p] / remaining[places[0]] - shares[i]) ** 2
                    for i, p in chosen.items()
                )
                cost += MISSING * (len(shares) - count) + UNUSED * (
                    places[-1] - places[0] + 1 - count
                )
                cost += sum(hints[role, place] for role, place in chosen.items())
                # A hand and its fingers have the proportions of an arm.
                cost += max(0.6 - remaining[places[0]] / remaining[0], 0)
                options.append((cost, tuple(chosen.get(i, -1) for i in range(len(shares)))))
    return min(options)[1] if options else (0,)


def _is_finger(tree: Tree, joint: int) -> bool:
    siblings = tree.children[tree.parents[joint]]
    return len(tree.branch(joint)) < sum(len(tree.branch(other)) for other in siblings) / 2


def _name_jaw(tree: Tree, head: int, joints: list[int]) -> Roles:
    """What carries the lowest flesh of the face, with more of the face above it."""
    if named := tree.called(joints, "jaw", "chin", "mandible"):
        return {"jaw": named[0]}
    face = tree.flesh([head, *joints])
    middles = {joint: tree.flesh(tree.branch(joint)).mean(axis=0) for joint in joints}
    low = [
        joint
        for joint, (_, height, forward) in middles.items()
        if forward > tree.points[head, 2]
        and height < np.quantile(face[face[:, 2] >= forward - 1e-9, 1], 0.4)
        and len(tree.flesh([joint])) > 0.02 * len(face) + 2
    ]
    return {"jaw": max(low, key=lambda joint: len(tree.branch(joint)))} if low else {}


def _name_ears(tree: Tree, head: int, pairs: Sequence[Pair]) -> Roles:
    def size(pair: Pair) -> float:
        return float(np.ptp(tree.flesh(tree.branch(pair.chains[0][0])), axis=0).max())

    least = SHORTEST_EAR * np.ptp(tree.flesh([head]), axis=0).max()
    likely = [p for p in pairs if size(p) > least and not tree.called(p.joints, "eye", "horn")]
    if not (likely := [pair for pair in pairs if tree.called(pair.joints, "ear")] or likely):
        return {}
    sided = zip(SIDES, _left_first(tree, max(likely, key=size)), strict=True)
    return {n: j for side, chain in sided for n, j in _spread(roles.EARS[side], chain).items()}
