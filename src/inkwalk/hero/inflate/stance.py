"""Stands an inflated shape up: its legs under it and of one length, and its arms lowered."""

from collections.abc import Mapping

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Vector
from inkwalk.hero.inflate.parts import Chain, Parts, chains_of, is_leg, outward
from inkwalk.hero.inflate.silhouette import Branch, Point
from inkwalk.motion.turns import STILL, X, Y, Z, about, between, length
from inkwalk.rig.clip import Bones, move_points

ARM_SPREAD = np.radians(35)
TOES_OUT = np.radians(25)
"""Feet are drawn pointing sideways, but walk pointing nearly ahead."""
LONG_FOOT = 2.5
"""In the leg's radii: an end that reaches this far to one side is a foot."""
NARROWEST = 0.1
"""In its own lengths, from the midline to a limb. Nearer, a stick's limbs would merge into one."""
TRACK = 0.45
"""How far towards the flanks the legs of a figure in profile are."""
CROOK = 0.06
"""In radians. A leg that is quite straight would not know which way to fold."""
LEG_SCALES = (0.7, 1.4)


def in_space(point: Point) -> Vector:
    return np.array([point[0], -point[1], 0.0])


def body_from_camera(parts: Parts) -> Float[Array, "3 3"]:
    return about(Y, -parts.ahead * np.pi / 2)


def depth_of(parts: Parts, chain: Chain) -> float:
    """How far towards the viewer a limb is. In profile, legs are either side of the middle."""
    if not (parts.ahead and chain and is_leg(chain)):
        return 0.0
    return -parts.ahead * outward(chain) * TRACK * float(parts.silhouette.radii(parts.spine)[-1])


def socket_shift(parts: Parts, chain: Chain, joints: Mapping[str, Point]) -> float:
    """How far a limb is moved out from where it is drawn."""
    if parts.ahead or chain not in parts.limbs:
        return 0.0
    middle = joints["hips" if is_leg(chain) else "neck"]
    aside = outward(chain) * (joints[chain[0]][0] - middle[0])
    branch = parts.limbs[chain][0]
    # An arm's root is inside the trunk, where the arm would hang half buried.
    least = 0.0 if is_leg(chain) else 0.6 * branch.radius
    return float(max(NARROWEST * branch.length - max(aside, 0), least))


def stand(parts: Parts, joints: Mapping[str, Point], drawn: Float[Array, "joints 3"]) -> Bones:
    """Bones from the drawn figure, whose joints are at `drawn`, to the standing one."""
    names, turn = list(joints), body_from_camera(parts)
    if not parts.ahead:
        turn = _upright(parts, drawn[names.index("neck")] - drawn[0])
    bones = np.tile(np.column_stack([turn, -turn @ drawn[0]]), (len(names), 1, 1))
    if parts.ahead and parts.neck and len(parts.eyes) == 2:
        # An animal in profile is often drawn with its face turned to the viewer.
        centre = in_space(parts.spine[0])
        bones[names.index("head")] = _bone(STILL, centre, move_points(bones[0], centre))
    tops = move_points(bones[0], drawn)
    legs = [chain for chain in parts.limbs if is_leg(chain) and parts.limbs[chain][0].slender]
    soles = [tops[names.index(chain[0]), 1] - sum(_leg(parts, chain, joints)) for chain in legs]
    for chain in chains_of(parts.body):
        if chain not in parts.limbs or not (branch := parts.limbs[chain][0]).slender:
            continue
        own = [names.index(name) for name in chain]
        top = tops[own[0]] + X * outward(chain) * socket_shift(parts, chain, joints)
        if is_leg(chain):
            reach, foot = _leg(parts, chain, joints)
            scale = np.clip((top[1] - np.mean(soles) - foot) / reach, *LEG_SCALES)
            crooks = CROOK * (-1.0) ** np.arange(1, len(own)) * (-1 if "front" in chain[-1] else 1)
            ways = about(X, crooks) @ -Y
            end = turn if parts.ahead else _toes_ahead(branch, joints[chain[-1]], outward(chain))
        else:
            ways = np.tile(about(Z, outward(chain) * ARM_SPREAD) @ -Y, (len(own) - 1, 1))
            scale, end = 1.0, between(in_space(branch.path[-1]) - drawn[own[-1]], ways[-1])
        for joint, step, way in zip(own, np.diff(drawn[own], axis=0), ways, strict=False):
            bones[joint] = _bone(scale * between(turn @ step, way) @ turn, drawn[joint], top)
            top = top + scale * length(step) * way
        bones[own[-1]] = _bone(end, drawn[own[-1]], top)
    return bones


def _upright(parts: Parts, back: Vector) -> Float[Array, "3 3"]:
    """A figure on slender legs may be drawn leaning. Any other rests as it is drawn."""
    strides = any(is_leg(chain) and group[0].slender for chain, group in parts.limbs.items())
    return between(back, Y) if strides and parts.neck else STILL


def _leg(parts: Parts, chain: Chain, joints: Mapping[str, Point]) -> tuple[float, float]:
    """Its length down to the ankle, and the height of its foot."""
    places, branch = np.array([joints[name] for name in chain]), parts.limbs[chain][0]
    end = branch.path[np.linalg.norm(branch.path - places[-1], axis=1).argmin() :]
    sole = (end[:, 1] + parts.silhouette.radii(end)).max()
    return max(float(length(np.diff(places, axis=0)).sum()), 1.0), float(sole - places[-1, 1])


def _toes_ahead(leg: Branch, ankle: Point, side: float) -> Float[Array, "3 3"]:
    reach = leg.path[-1, 0] - ankle[0]
    if abs(reach) < LONG_FOOT * leg.radius:
        return STILL
    return about(Y, side * TOES_OUT - np.sign(reach) * np.pi / 2)


def _bone(linear: Float[Array, "3 3"], start: Vector, end: Vector) -> Float[Array, "3 4"]:
    return np.column_stack([linear, end - linear @ start])
