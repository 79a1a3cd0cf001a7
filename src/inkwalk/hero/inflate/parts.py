"""Which parts of a silhouette are its head, its legs, its arms and its tail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array, Mask
from inkwalk.errors import InkwalkError
from inkwalk.hero.inflate.silhouette import Branch, Path, Point, Silhouette, lengths_along
from inkwalk.hero.surfaces.drawing import BORDER, MAP_SIDE, Drawing
from inkwalk.ink.rasters import blur
from inkwalk.motion.roles import LIMBS, OUTWARD, TAIL
from inkwalk.rig.skeleton import SIDES
from inkwalk.schema import BodyKind

Chain = tuple[str, ...]
"""A limb's joints, from the trunk outwards."""

SHORT_TAIL = TAIL[:3]
FOOTING = 0.2
"""The lowest share of a figure, in which whatever ends is a leg."""
NEAR_TIP = 0.08 * MAP_SIDE
"""How close to a branch a sighted or pinned hand or foot must be to name it."""
SURE_END = 0.4
"""The confidence from which such a sighting counts."""
WAIST = 0.8
"""A neck is narrower than this share of the head, and of what it leads to."""
THIN_TRUNK = 0.45
"""Below this share of the head, a trunk needs no neck to be told from it."""
CROWN = np.radians(50)
"""What leaves a face this near to straight up is an ear or a feeler, and not an arm."""
CENTRAL_FACE = 0.12
"""As a share of the width. A figure whose face is this near its middle looks at the viewer."""


@dataclass(frozen=True)
class Parts:
    """In the drawing's map pixels."""

    silhouette: Silhouette
    body: BodyKind
    ahead: float
    """1 or -1 for a figure that is drawn heading right or left, and 0 if it faces the viewer."""
    eyes: Float[Array, "found 2"]
    spine: Path
    """From the middle of the head to the middle of the trunk, or to where the legs part."""
    neck: int | None
    """The spine's first point outside the head. None if the face is on the trunk."""
    trunk: Mask
    limbs: Mapping[Chain, Sequence[Branch]]
    """The first branch of each holds its joints. Any others, as on a bug, move along with it."""
    trimmings: Sequence[Branch]
    """Feelers, horns and the like, which have no joints."""
    pins: Mapping[str, Point]

    @cached_property
    def floor(self) -> float:
        return float(np.flatnonzero(self.silhouette.mask.any(axis=1))[-1])

    @property
    def head_radius(self) -> float:
        return float(self.silhouette.radii(self.spine)[0])


def find_parts(drawing: Drawing) -> Parts:
    fit, eyes = drawing.fit, drawing.landmarks("eye")
    face = eyes.mean(axis=0) if len(eyes) else drawing.to_map(fit.head_circle[:2])
    if not drawing.mask.any():
        raise InkwalkError("The figure is too thin to be made solid. Draw it with bolder strokes.")
    # A small picture's pixels would stand up as lumps.
    smooth = blur(drawing.mask, min(0.6 * drawing.zoom, BORDER / 3)) > 0.45
    silhouette = Silhouette(smooth if smooth.any() else drawing.mask, face)
    pins = {name: drawing.to_map(np.array(xy)) for name, xy in fit.pins.items()}
    routes = silhouette.extremities()
    legs = _legs(routes, silhouette, drawing, pins)
    ahead = _heading(silhouette, face, len(eyes), len(legs)) if fit.body.kind != "biped" else 0.0
    body: BodyKind = "quadruped" if ahead else "biped"
    legs.sort(key=lambda index: (ahead or 1) * routes[index][-1, 0])

    spine = _spine(silhouette, [routes[index] for index in legs[:2]])
    neck = _neck(silhouette, spine)
    trunk = silhouette.bulk | silhouette.discs(spine)
    branches = [silhouette.branch(route, trunk) for route in routes]
    slender = [branches[index] for index in legs if branches[index].slender]
    # Beside real legs, a lobe is only a corner of the trunk.
    limbs = _share_legs(slender if len(slender) > 1 else [branches[i] for i in legs], body)
    spare = [
        branch
        for index, branch in enumerate(branches)
        if index not in legs and not _forks_from(branch, branches[:index])
    ]
    free = [branch for branch in spare if not _crowns(branch, silhouette, spine, neck)]
    limbs |= _tail(free, spine[-1], ahead) if ahead else _arms(free, spine[-1])
    limbs = _as_pinned(limbs, branches, pins, body)
    used = [id(branch) for group in limbs.values() for branch in group]
    trimmings = [branch for branch in spare if branch.slender and id(branch) not in used]
    return Parts(silhouette, body, ahead, eyes, spine, neck, trunk, limbs, trimmings, pins)


def chains_of(body: BodyKind) -> list[Chain]:
    return [pair[side] for pair in LIMBS[body].values() for side in SIDES]


def is_leg(chain: Chain) -> bool:
    return chain[-1].endswith(("Foot", "paw"))


def outward(chain: Chain) -> float:
    """Along X."""
    return OUTWARD["left" if chain[0].startswith("left") else "right"]


def _legs(
    routes: Sequence[Path], silhouette: Silhouette, drawing: Drawing, pins: Mapping[str, Point]
) -> list[int]:
    """A shape on a single stalk, such as a mushroom, has none."""
    top, bottom = np.flatnonzero(silhouette.mask.any(axis=1))[[0, -1]]

    def ends_at(route: Path, *names: str) -> bool:
        sighted = [xy for name in names for xy in drawing.landmarks(name, SURE_END)]
        pinned = [xy for joint, xy in pins.items() if joint.lower().endswith(names)]
        return any(np.linalg.norm(route[-1] - xy) < NEAR_TIP for xy in sighted + pinned)

    def stands(route: Path) -> bool:
        low = route[-1, 1] > bottom - FOOTING * (bottom - top)
        across, down = route[-1] - silhouette.deepest
        return bool(low and down > 0.25 * abs(across)) and not ends_at(route, "hand")

    legs = [i for i, way in enumerate(routes) if stands(way) or ends_at(way, "toe", "foot")]
    return legs if len(legs) > 1 else []


def _heading(silhouette: Silhouette, face: Point, eyes: int, legs: int) -> float:
    left, right = np.flatnonzero(silhouette.mask.any(axis=0))[[0, -1]]
    aside = (face[0] - (left + right) / 2) / (right - left + 1)
    looks_at_viewer = abs(aside) < CENTRAL_FACE and eyes != 1 and legs < 3
    return 0.0 if looks_at_viewer else float(np.copysign(1, aside))


def _spine(silhouette: Silhouette, legs: Sequence[Path]) -> Path:
    spine = silhouette.route(silhouette.deepest)
    if legs and lengths_along(spine)[-1] < silhouette.radii(spine)[0]:
        shared = min(map(len, legs))
        together = (legs[0][:shared] == legs[1][:shared]).all(axis=1)
        return legs[0][: together.sum()]
    return spine


def _neck(silhouette: Silhouette, spine: Path) -> int | None:
    radii = silhouette.radii(spine)
    onward = np.maximum.accumulate(radii[::-1])[::-1]
    left = lengths_along(spine)[-1] - lengths_along(spine)
    waists = radii < WAIST * np.minimum(radii[0], onward)
    stalks = (radii < THIN_TRUNK * radii[0]) & (left > radii[0])
    if not (narrow := np.flatnonzero(waists | stalks)).size:
        return None
    near = narrow[narrow <= narrow[0] + radii[0] / 2]
    return int(near[(radii[near] <= 1.1 * radii[near].min()).argmax()])


def _share_legs(legs: Sequence[Branch], body: BodyKind) -> dict[Chain, list[Branch]]:
    """They come from the figure's right to its left, or from its rump to its head."""
    if not legs:
        return {}
    first, second = list(legs[: len(legs) // 2]), list(legs[len(legs) // 2 :])
    if body == "biped":
        pair = LIMBS[body]["foot"]
        return {pair["right"]: _middle_first(first), pair["left"]: _middle_first(second)}
    # Of a pair in profile, one leg may hide the other: then that one is used twice.
    return {
        pair[side]: _middle_first(group[start::2] or group)
        for pair, group in zip(LIMBS[body].values(), (first, second), strict=True)
        for start, side in enumerate(SIDES)
    }


def _middle_first(group: list[Branch]) -> list[Branch]:
    middle = len(group) // 2
    return group[middle:] + group[:middle]


def _forks_from(branch: Branch, longer: Sequence[Branch]) -> bool:
    """Then it is a part of that limb, such as a thing in its hand."""
    return any(other.slender and other.gap(branch.at(0.2)) < 1 for other in longer)


def _crowns(branch: Branch, silhouette: Silhouette, spine: Path, neck: int | None) -> bool:
    """Whether a branch grows on the head, or on top of a trunk that is its own head."""
    across, down = branch.path[0] - spine[0]
    if neck is None:
        return bool(np.arctan2(abs(across), -down) < CROWN)
    return bool((branch.path[0] - spine[neck]) @ (spine[0] - spine[neck]) > branch.radius**2)


def _arms(free: Sequence[Branch], middle: Point) -> dict[Chain, list[Branch]]:
    pair = LIMBS["biped"]["arm"]
    arms = sorted(free, key=lambda arm: (arm.slender, arm.length))[-2:]
    arms.sort(key=lambda arm: -arm.path[:, 0].mean())
    sides = SIDES[1:] if len(arms) == 1 and arms[0].path[:, 0].mean() < middle[0] else SIDES
    return {pair[side]: [arm] for side, arm in zip(sides, arms, strict=False)}


def _tail(free: Sequence[Branch], middle: Point, ahead: float) -> dict[Chain, list[Branch]]:
    """All that is more behind the trunk than above it, as both lobes of a fish's tail are."""
    offsets = [branch.path[0] - middle for branch in free]
    behind = [b for b, (x, y) in zip(free, offsets, strict=True) if -ahead * x > 0.7 * abs(y)]
    return {SHORT_TAIL: behind} if behind else {}


def _as_pinned(
    limbs: dict[Chain, list[Branch]],
    branches: Sequence[Branch],
    pins: Mapping[str, Point],
    body: BodyKind,
) -> dict[Chain, list[Branch]]:
    """A hand or a foot that is pinned on a branch takes it, in exchange for its own."""
    for chain in (chain for chain in chains_of(body) if chain[-1] in pins and branches):
        gaps = [branch.gap(pins[chain[-1]]) for branch in branches]
        if min(gaps) < NEAR_TIP:
            chosen, own = branches[int(np.argmin(gaps))], limbs.get(chain, [])
            limbs = {
                other: [branch for branch in group if branch is not chosen] or own
                for other, group in limbs.items()
            } | {chain: [chosen]}
    return {chain: group for chain, group in limbs.items() if group}
