"""The turn, scale and shift that lay one shape on another, with no first guess."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Float
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Transform
from inkwalk.hero.bind.clouds import Points, outer_shell, radius_of

ROUNDS = ((90, 600, 5, 16), (300, 2000, 8, 5), (1200, 8000, 8, 5))
"""Of the search: points that seek a match, points that they seek among, steps, and survivors."""
ALIKE = np.radians(25)
"""Starts that have come this near each other will end as one."""
FAR = 0.3
"""In radii: a point further than this from any match, such as a hat's, counts no more."""
COLOUR_WEIGHT = 0.5
"""The share of the misfit that wholly matching colours make up for."""
PLAIN = 0.02
"""Colours that vary less say nothing."""
SETTLING_STEPS = 10


@dataclass(frozen=True)
class Alignment:
    onto_from_points: Transform
    misfit: float
    """The mean distance between the shapes, both ways, over the radius of the one lain on."""
    likeness: float = 0.0
    """The correlation of their colours."""

    @property
    def cost(self) -> float:
        return self.misfit * (1 - COLOUR_WEIGHT * max(self.likeness, 0) ** 2)


def align(
    points: Points,
    onto: Points,
    colours: tuple[Points, Points] | None = None,
    upright: bool = False,
) -> list[Alignment]:
    """The few best, best first. `colours` are of both sets; `upright` ones need little turning."""
    shuffle = np.random.default_rng(0).permutation
    ours, theirs = shuffle(outer_shell(points)), shuffle(outer_shell(onto))
    (source, from_points), (target, from_onto) = _centred(points[ours]), _centred(onto[theirs])
    turns = np.eye(3)[None] if upright else _starts(source, target)
    maps = np.dstack([turns, np.zeros((len(turns), 3))])
    for seekers, among, steps, survivors in ROUNDS:
        matcher = _Matcher(source[:among], target[:among], seekers)
        for _ in range(steps):
            maps = matcher.step(maps)
        gaps, starts, ends = matcher.match(maps)
        misfits = np.minimum(gaps, FAR).mean(axis=1)
        best = _distinct(maps, np.argsort(misfits))[:survivors]
        maps = maps[best]
    found = [
        Alignment(
            np.linalg.inv(from_onto) @ np.vstack([placing, [0, 0, 0, 1]]) @ from_points,
            float(misfits[i]),
            _likeness(colours[0][ours[starts[i]]], colours[1][theirs[ends[i]]]) if colours else 0,
        )
        for i, placing in zip(best, maps, strict=True)
    ]
    return sorted(found, key=lambda each: each.cost)


def settle(guess: Transform, points: Points, surface: KDTree, normals: Points) -> Transform:
    """Refines an alignment by sliding the points along a finely sampled surface."""
    middle = surface.data.mean(axis=0)
    for _ in range(SETTLING_STEPS):
        moved = points @ guess[:3, :3].T + guess[:3, 3]
        gaps, nearest = surface.query(moved)
        ways, arms = normals[nearest], moved - middle
        heights = np.vecdot(moved - surface.data[nearest], ways)
        trust = 1 / (1 + (gaps / (3 * np.median(gaps) + 1e-12)) ** 2)
        slopes = np.column_stack([np.cross(arms, ways), np.vecdot(arms, ways), ways])
        step = np.linalg.lstsq(slopes * trust[:, None], -heights * trust, rcond=1e-3)[0]
        change = np.eye(4)
        change[:3, :3] = np.exp(step[3]) * Rotation.from_rotvec(step[:3]).as_matrix()
        change[:3, 3] = middle + step[4:] - change[:3, :3] @ middle
        guess = change @ guess
    return guess


class _Matcher:
    """Closest points both ways, so that neither shape can shrink into the other."""

    def __init__(self, source: Points, target: Points, seekers: int) -> None:
        self.source, self.target = KDTree(source), KDTree(target)
        self.seekers = min(seekers, len(source), len(target))

    def match(self, maps: Float[Array, "maps 3 4"]) -> tuple[Array, Array, Array]:
        """For each map: the length of every match, and its ends in the source and the target."""
        linear, shifts, count = maps[..., :3], maps[:, None, :, 3], self.seekers
        there, ends = self.target.query(self.source.data[:count] @ linear.mT + shifts)
        returned = (self.target.data[:count] - shifts) @ np.linalg.inv(linear).mT
        back, starts = self.source.query(returned)
        own = np.broadcast_to(np.arange(count), ends.shape)
        back *= np.cbrt(np.linalg.det(linear))[:, None]
        return np.hstack([there, back]), np.hstack([own, starts]), np.hstack([ends, own])

    def step(self, maps: Float[Array, "maps 3 4"]) -> Float[Array, "maps 3 4"]:
        gaps, starts, ends = self.match(maps)
        trust = 1 / (1 + (gaps / (3 * np.median(gaps, axis=1, keepdims=True) + 1e-9)) ** 2)
        trust = (trust / trust.sum(axis=1, keepdims=True))[..., None]
        a, b = self.source.data[starts], self.target.data[ends]
        middle_a, middle_b = (trust * a).sum(axis=1), (trust * b).sum(axis=1)
        a, b = a - middle_a[:, None], b - middle_b[:, None]
        left, _, right = np.linalg.svd((trust * b).mT @ a)
        left[..., 2] *= np.sign(np.linalg.det(left @ right))[:, None]
        spreads = [(trust * each**2).sum(axis=(1, 2)) + 1e-9 for each in (a, b)]
        linear = np.sqrt(spreads[1] / spreads[0])[:, None, None] * left @ right
        return np.dstack([linear, middle_b - np.matvec(linear, middle_a)])


def _centred(points: Points) -> tuple[Points, Transform]:
    """About the origin with a radius of one, and the map that takes them there."""
    middle, radius = points.mean(axis=0, dtype=np.float64), radius_of(points) or 1.0
    transform = np.diag([1 / radius] * 3 + [1])
    transform[:3, 3] = -middle / radius
    return (points - middle) / radius, transform


def _starts(source: Points, target: Points) -> Float[Array, "starts 3 3"]:
    """Every pairing of the files' axes, and of the shapes' own; and eighth turns between those."""
    cube = Rotation.create_group("O").as_matrix()
    frames = [np.linalg.eigh(np.cov(points.T, bias=True))[1] for points in (source, target)]
    ours, theirs = (frame * np.linalg.det(frame) for frame in frames)
    flips = cube[np.abs(cube[:, 2, 2]) > 0.5]
    rolled = Rotation.from_euler("z", np.pi / 4).as_matrix() @ flips
    spun = Rotation.from_euler("x", np.pi / 4).as_matrix() @ cube[np.abs(cube[:, 0, 0]) > 0.5]
    return np.vstack([cube, theirs @ np.vstack([cube, rolled, spun]) @ ours.T])


def _distinct(maps: Float[Array, "maps 3 4"], ranked: Array) -> list[int]:
    turns = maps[..., :3] / np.cbrt(np.linalg.det(maps[..., :3]))[:, None, None]
    alike = np.einsum("aij,bij->ab", turns, turns) > 1 + 2 * np.cos(ALIKE)
    kept: list[int] = []
    for index in ranked:
        if not alike[index, kept].any():
            kept.append(index)
    return kept


def _likeness(ours: Points, theirs: Points) -> float:
    if min(radius_of(ours), radius_of(theirs)) < PLAIN:
        return 0.0
    together = np.vecdot(ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)).mean()
    return float(together / radius_of(ours) / radius_of(theirs))
