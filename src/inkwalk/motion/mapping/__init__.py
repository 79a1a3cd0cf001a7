"""Finds in any skeleton the joints that actions move, by their names or by its structure."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.errors import InkwalkError
from inkwalk.motion import roles
from inkwalk.motion.mapping import parts
from inkwalk.motion.mapping.pairs import Pair, find_pairs
from inkwalk.motion.mapping.stance import AXES, find_ahead, find_up, standing
from inkwalk.motion.mapping.tree import Tree
from inkwalk.rig.hero import Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind
from inkwalk.splats import unit

SQUARE = np.cos(np.radians(6))
"""A figure that faces nearer than this to an axis was meant to face along it."""

FOLDED = 0.48
"""A leg whose ends are nearer together than this share of its length bears no weight."""

Turn = Float[Array, "3 3"]


@dataclass(frozen=True)
class Identity:
    body: BodyKind
    turn: Turn
    """Stands the figure upright, facing +Z."""
    names: tuple[str, ...]
    """For each joint: ours if it plays a role, and otherwise one that no other joint has."""


def identify(skeleton: Skeleton, mesh: Mesh) -> Identity:
    """Raises, naming what is missing, for a skeleton that cannot take our actions."""
    tree = Tree(skeleton, mesh)
    body, turn, named = _by_name(tree) or _by_structure(tree)
    if missing := [name for name in roles.essential(body) if name not in named]:
        raise _lacking(f"joint for {', '.join(missing)}")
    ours = {joint: name for name, joint in named.items()}
    taken, names = set(roles.ancestry(body)), []
    for joint, name in enumerate(skeleton.names):
        while name in taken:
            name += "_extra"
        names.append(ours.get(joint, name))
        taken.add(name)
    return Identity(body, turn, tuple(names))


def is_off_its_legs(skeleton: Skeleton, mesh: Mesh) -> bool:
    """Whether the long limbs nearest to the root are folded, as in sitting or lying."""
    tree = Tree(skeleton, mesh)
    if (found := find_pairs(tree)) is None:
        return False
    chains = [pair.chains[0] for pair in found[1]]
    longest = max(map(tree.span, chains))
    limbs = [chain for chain in chains if tree.span(chain) > longest / 2]
    leg = min(limbs, key=lambda chain: len(tree.lineage(chain[0])), default=chains[0])
    return tree.span([leg[0], leg[-1]]) < FOLDED * tree.span(leg)


def _by_name(tree: Tree) -> tuple[BodyKind, Turn, parts.Roles] | None:
    """For our own names, which for people are VRM's, in any case and with any prefix."""
    joints = {_plain(name): joint for joint, name in enumerate(tree.names)}
    for body in get_args(BodyKind):
        named = {n: joints[_plain(n)] for n in roles.ancestry(body) if _plain(n) in joints}
        if named.keys() >= set(roles.required(body)):
            legs = next(iter(roles.LIMBS[body].values()))
            left, right = (tree.points[[named[name] for name in leg]] for leg in legs.values())
            up = AXES[(AXES @ (left[0] + right[0] - left[-1] - right[-1])).argmax()]
            return body, _turn(up, np.cross(left[0] - right[0], up)), named
    return None


def _by_structure(tree: Tree) -> tuple[BodyKind, Turn, parts.Roles]:
    if (found := find_pairs(tree)) is None:
        raise _lacking("left and right legs")
    mirror, pairs = found
    up = find_up(tree, mirror, pairs)
    if not (legs := standing(tree, pairs, up)):
        raise _lacking("legs to stand on")
    turn = _turn(up, find_ahead(tree, mirror, legs, up))
    tree.points, tree.vertices = tree.points @ turn.T, tree.vertices @ turn.T
    others = [pair for pair in pairs if pair not in legs]
    body: BodyKind = "quadruped" if len(legs) == 2 else "biped"
    if body == "quadruped":
        lower, upper = sorted(legs, key=lambda leg: tree.points[leg.chains[0][-1], 2])
    else:
        lower, upper = legs[0], _arms(tree, legs[0], others)
        others.remove(upper)

    named = parts.name_back(tree, body, lower.fork, upper.fork)
    for part, pair in zip(roles.LIMBS[body], (lower, upper), strict=True):
        named |= parts.name_limbs(tree, body, part, pair)
    named |= parts.name_head(tree, body, upper.fork, set(named.values()), others)
    named |= parts.name_tail(tree, lower.fork, set(named.values()))
    # Where limbs hang unevenly, one joint may have been taken for two things.
    first = {joint: name for name, joint in reversed(named.items())}
    return body, turn, {name: joint for joint, name in first.items()}


def _arms(tree: Tree, legs: Pair, pairs: list[Pair]) -> Pair:
    """The longest pair above the hips. Only names tell arms from wings."""
    hips = tree.points[legs.chains[0][0], 1]
    above = [p for p in pairs if tree.points[p.chains[0][0], 1] > hips and p.fork != legs.fork]
    if not above:
        raise _lacking("arms or forelegs on a chest")
    return next((pair for pair in above if tree.called(pair.joints, "arm", "hand")), above[0])


def _turn(up: Vector, ahead: Vector) -> Turn:
    ahead = unit(ahead - (ahead @ up) * up)
    if (AXES @ ahead).max() > SQUARE:
        ahead = AXES[(AXES @ ahead).argmax()]
    return np.array([np.cross(up, ahead), up, ahead])


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.rpartition(":")[2].lower()))


def _lacking(what: str) -> InkwalkError:
    return InkwalkError(
        f"The skeleton has no {what}. Actions need hips, a chest, a head, and four limbs"
        " with two bones or more in each."
    )
