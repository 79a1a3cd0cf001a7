"""Where a shape's joints are in its picture."""

import numpy as np

from inkwalk.hero.inflate.parts import SHORT_TAIL, Chain, Parts, chains_of, is_leg, outward
from inkwalk.hero.inflate.silhouette import Branch, Point
from inkwalk.motion.roles import ancestry, required

WRIST = 0.78
"""The share of an arm that lies before its hand."""
ANKLE_RANGE = (0.55, 0.92)
FOOT_HEIGHT = 1.6
"""In radii of the foot: how far above the sole the ankle is."""
CLEAR_BEND = 0.07
"""A limb that strays from straight by this share of its length shows where its joint is."""
SPINE_SHARES = {"hips": 0.0, "spine": 0.25, "chest": 0.6, "neck": 1.0}
RIGID_SPINE_SHARES = {"hips": 0.0, "spine": 0.08, "chest": 0.2, "neck": 1.0}
"""A trunk that cannot bend rocks on its hips, so that it stays on its legs."""


def place_joints(parts: Parts) -> dict[str, Point]:
    """In map pixels, parents first. A limb that is not drawn has joints inside the trunk."""
    joints: dict[str, Point] = {}
    for chain, (branch, *_) in parts.limbs.items():
        joints |= zip(chain, _along(branch, chain, parts), strict=True)
    joints |= _back(parts, joints | dict(parts.pins))
    for chain in chains_of(parts.body):
        if chain not in parts.limbs:
            joints |= zip(chain, _stand_in(parts, chain, joints), strict=True)
    names = [*required(parts.body), *(SHORT_TAIL if SHORT_TAIL in parts.limbs else ())]
    return {name: parts.pins.get(name, joints[name]) for name in names}


def parents_of(parts: Parts, names: list[str]) -> list[int]:
    lines = ancestry(parts.body)
    return [max((names.index(up) for up in lines[n] if up in names), default=-1) for n in names]


def _along(branch: Branch, chain: Chain, parts: Parts) -> list[Point]:
    """A chain's joints on a branch."""
    end = _ankle(branch, parts) if is_leg(chain) else WRIST
    if len(chain) > 3:
        return [branch.at(share * end) for share in (0, 0.4, 0.75, 1)]
    return [branch.at(share) for share in (0, _bend(branch, end), end)]


def _ankle(leg: Branch, parts: Parts) -> float:
    if not leg.slender:
        return 1.0
    foot = leg.lengths > ANKLE_RANGE[0] * leg.length
    radii = parts.silhouette.radii(leg.path[foot])
    sole = (leg.path[foot, 1] + radii).max()
    reached = np.append(leg.path[foot, 1] >= sole - FOOT_HEIGHT * radii.max(), True).argmax()
    share = np.append(leg.lengths[foot], leg.length)[reached] / (leg.length + 1e-9)
    return float(np.clip(share, *ANKLE_RANGE))


def _bend(branch: Branch, end: float) -> float:
    shares = np.linspace(0.35, 0.65, 13) * end
    start, (across, down) = branch.at(0), branch.at(end) - branch.at(0)
    strays = np.abs([(branch.at(share) - start) @ [down, -across] for share in shares])
    bent = strays.max() > CLEAR_BEND * (across**2 + down**2)
    return float(shares[strays.argmax()]) if bent else end / 2


def _back(parts: Parts, limbs: dict[str, Point]) -> dict[str, Point]:
    """From the hips to the head."""
    hips, top = _girdles(parts, limbs)
    if parts.neck is None:
        head = top + (top - hips) * 0.5 if not parts.ahead else (top + _face(parts)) / 2
        shares = SPINE_SHARES if parts.ahead else RIGID_SPINE_SHARES
    else:
        nape = parts.spine[parts.neck]
        head, shares = nape + 0.3 * (parts.spine[0] - nape), SPINE_SHARES
    back = {name: hips + share * (top - hips) for name, share in shares.items()}
    if parts.ahead:
        back |= {"spine": (hips + top) / 2, "chest": top, "neck": (top + head) / 2}
    return back | {"head": head}


def _girdles(parts: Parts, limbs: dict[str, Point]) -> tuple[Point, Point]:
    """The ends of the trunk: between the tops of each pair of limbs, where it has both."""
    middle = parts.spine[-1] if parts.neck else parts.silhouette.deepest
    radius = max(float(parts.silhouette.radii(middle)[0]), 2.0)
    roots = [limbs.get(chain[0]) for chain in chains_of(parts.body)]
    lower, upper = ([at for at in pair if at is not None] for pair in (roots[:2], roots[2:]))
    if parts.ahead:
        rump, chest = (middle + way * np.array([0.7 * radius * parts.ahead, 0]) for way in (-1, 1))
        if lower and upper:
            rump[0], chest[0] = np.mean(lower, axis=0)[0], np.mean(upper, axis=0)[0]
        return rump, chest
    seat = np.array([middle[0], max(middle[1], parts.floor - 0.9 * radius)])
    hips = np.mean(lower, axis=0) - [0, 0.12 * radius] if len(lower) == 2 else seat
    if parts.neck:
        return hips, parts.spine[min(parts.neck + 2, len(parts.spine) - 1)]
    top = np.mean(upper, axis=0) if len(upper) == 2 else middle.copy()
    top[1] = min(top[1], hips[1] - 0.5 * radius)
    return hips, top


def _face(parts: Parts) -> Point:
    return np.asarray(parts.eyes.mean(axis=0) if len(parts.eyes) else parts.spine[0])


def _stand_in(parts: Parts, chain: Chain, joints: dict[str, Point]) -> list[Point]:
    lower = chain in chains_of(parts.body)[:2]
    side = 0.0 if parts.ahead else outward(chain)
    if is_leg(chain):
        top = joints["hips" if lower else "chest"]
        top = top + np.array([0.4 * side * parts.silhouette.radii(top)[0], 0])
        end = np.array([top[0], max(parts.floor - 2, top[1] + 4)])
    else:
        top = (joints["neck"] + joints["chest"]) / 2
        radius = max(float(parts.silhouette.radii(top)[0]), 4.0)
        top = top + np.array([0.7 * side * radius, 0])
        end = top + np.array([0, 0.6 * radius])
    top, end = parts.pins.get(chain[0], top), parts.pins.get(chain[-1], end)
    return list(np.linspace(top, end, len(chain)))
