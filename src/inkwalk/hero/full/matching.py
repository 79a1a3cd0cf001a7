"""Fits a hero's pose, limb lengths, scale, place and offsets to a supplied reference."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from inkwalk.arrays import Array, Transform
from inkwalk.errors import InkwalkError
from inkwalk.hero.bind.align import align
from inkwalk.hero.full.form import JOINT_COLUMNS, TURN, Form, Stance, Standing
from inkwalk.hero.full.proportions import FACING_WEIGHT
from inkwalk.hero.full.reference import Scan
from inkwalk.hero.full.settle import Pulls, moulded, settled, spreads
from inkwalk.rig.hero import Hero
from inkwalk.rig.skeleton import BIPED_ARMS
from inkwalk.rig.source import AS_DRAWN
from inkwalk.rig.triangles import area_vectors, vertex_normals
from inkwalk.splats import unit

ARMS_OUT = (0.7, 1.3)
"""Radians by which people's arms are raised in the two poses that models are made in."""
PLACINGS = 3
"""Of each stance's alignments, those that are tried. Head and tail are easily mistaken."""
TRIAL = (400, 3000, np.geomspace(0.006, 0.002, 6))
FULL = (1200, 12_000, np.geomspace(0.002, 0.0005, 14))
"""Points that seek a match, points that they seek among, and each step's noise."""
STIFFNESSES = np.geomspace(150, 2, 10)
MOULDING_POINTS = 12_000
FAR = 0.06
"""Of the span: a match further off than this, such as a hat's, counts half."""
COLOUR_COST = 0.02
"""In spans, for colours that are wholly unlike."""
UNLIKE, DOUBTFUL, OTHER_COLOURS = 0.72, 0.88, 0.2
"""A body this pliable gets near anything, but does not face as it does. A reference is refused if
the mean cosine between normals is under the first, or under the second while colours differ too."""


@dataclass(frozen=True)
class Match:
    standing: Standing
    home: Stance
    hero_from_reference: Transform
    scan: Scan
    """In the hero's space."""


@dataclass(frozen=True)
class _Misfit:
    distance: float
    """In spans."""
    colour: float
    facing: float

    @property
    def cost(self) -> float:
        return self.distance + COLOUR_COST * self.colour


def match_reference(hero: Hero, scan: Scan) -> Match:
    form = Form.of(hero.skeleton, hero.mesh)
    trials = [_posed(start, *TRIAL) for start in _starts(hero, form, scan)]
    match = _posed(min(trials, key=lambda each: _misfit(each).cost), *FULL)
    misfit = _misfit(match)
    if misfit.facing < (DOUBTFUL if misfit.colour > OTHER_COLOURS else UNLIKE):
        raise InkwalkError(
            "The reference does not have this hero's shape in any pose."
            " Choose a model of the same character, alone and without a base."
        )
    standing, free = match.standing, spreads(form, shape=1)
    for stiffness in STIFFNESSES:
        pulls = _pulls(standing, match.scan[:MOULDING_POINTS], MOULDING_POINTS)
        standing = moulded(standing, pulls, stiffness)
        pulls = _pulls(standing, match.scan[: FULL[1]], FULL[0])
        standing = settled(standing, pulls, match.home, free, FULL[2][-1])
    return replace(match, standing=standing)


def _starts(hero: Hero, form: Form, scan: Scan) -> Iterator[Match]:
    areas = np.linalg.norm(area_vectors(form.mesh.vertices[form.mesh.faces]), axis=1)
    even = np.random.default_rng(0).choice(form.mesh.faces, TRIAL[1], p=areas / areas.sum())[:, 0]
    some = scan[: TRIAL[1]]
    for stance in _stances(hero):
        standing = Standing(form, stance)
        colours = some.colours, form.mesh.colours[even]
        for found in align(some.points, standing.vertices[even], colours)[:PLACINGS]:
            placing = found.onto_from_points
            yield Match(standing, stance, placing, scan.transformed(placing))


def _stances(hero: Hero) -> Iterator[Stance]:
    """Standing; as in the picture, which a generator keeps; and sitting, or with arms out."""
    rest = Stance.at_rest(hero.skeleton)
    yield rest
    for name in (AS_DRAWN, "sit") if hero.body == "quadruped" else (AS_DRAWN,):
        if name in hero.clips:
            turns = Stance.of(hero.skeleton, hero.clips[name]).turns
            yield replace(rest, turns=np.concatenate([rest.turns[:1], turns[1:]]))
    for angle in ARMS_OUT if hero.body == "biped" else ():
        change = np.zeros((len(rest.sizes), JOINT_COLUMNS))
        for arm, way in zip(BIPED_ARMS.values(), (1, -1), strict=True):
            change[hero.skeleton.names.index(arm[0]), TURN] = 0, 0, way * angle
        yield rest.changed(change)


def _posed(match: Match, seekers: int, among: int, noises: Array) -> Match:
    standing, free = match.standing, spreads(match.standing.form, shape=1)
    for noise in noises:
        pulls = _pulls(standing, match.scan[:among], seekers)
        standing = settled(standing, pulls, match.home, free, noise)
    return replace(match, standing=standing)


def _pulls(standing: Standing, scan: Scan, seekers: int) -> Pulls:
    """Between the nearest points that face alike, both ways, so that no part is left out."""
    span = standing.form.proportions.span
    vertices, points = _pairs(standing, scan, seekers)
    gaps, normals = scan.points[points] - standing.vertices[vertices], scan.normals[points]
    # Points a spacing apart on one surface should slide, not meet.
    spacing = 1.5 * span / np.sqrt(len(scan.points))
    directions = unit(gaps + np.copysign(spacing, np.vecdot(gaps, normals))[:, None] * normals)
    slid = gaps - normals * np.vecdot(gaps, normals)[:, None]
    near = np.linalg.norm(slid, axis=1) < spacing
    directions[near] = normals[near]
    lengths = np.vecdot(gaps, directions)
    return Pulls(vertices, directions, lengths, 1 / (1 + (lengths / (FAR * span)) ** 2))


def _pairs(standing: Standing, scan: Scan, seekers: int) -> tuple[Array, Array]:
    """Vertices, and the point of the scan for each."""
    normals = vertex_normals(standing.vertices, standing.form.mesh.faces)
    facing = FACING_WEIGHT * standing.form.proportions.span
    ours = np.hstack([standing.vertices, facing * normals])
    theirs = np.hstack([scan.points, facing * scan.normals])
    vertices = np.random.default_rng(0).permutation(len(ours))[:seekers]
    points = np.arange(min(seekers, len(theirs)))
    there = KDTree(theirs, balanced_tree=False).query(ours[vertices], workers=-1)[1]
    back = KDTree(ours, balanced_tree=False).query(theirs[points], workers=-1)[1]
    return np.r_[vertices, back], np.r_[there, points]


def _misfit(match: Match) -> _Misfit:
    standing, scan = match.standing, match.scan[: FULL[1]]
    vertices, points = _pairs(standing, scan, FULL[0])
    gaps = np.linalg.norm(scan.points[points] - standing.vertices[vertices], axis=1)
    unlike = np.abs(scan.colours[points] - standing.form.mesh.colours[vertices]).mean()
    normals = vertex_normals(standing.vertices, standing.form.mesh.faces)
    facing = np.vecdot(normals[vertices], scan.normals[points]).mean()
    return _Misfit(gaps.mean() / standing.form.proportions.span, unlike, facing)
