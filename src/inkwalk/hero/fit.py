"""From a cutout to a posed body: many rough starts, of which ever fewer are refined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkwalk.arrays import Array, Rgba
from inkwalk.errors import InkwalkError
from inkwalk.hero.bodies.body import Body, Shape, body_model
from inkwalk.hero.fitting.evidence import Evidence, gather_evidence, working_copy
from inkwalk.hero.fitting.fitted import Fit, Pins, View
from inkwalk.hero.fitting.guess import Guesses, shape_of
from inkwalk.hero.fitting.misfit import uncovered
from inkwalk.hero.fitting.prior import Candidates, Prior
from inkwalk.hero.fitting.slopes import VIEW
from inkwalk.hero.fitting.solver import PictureCost, Stage, improve
from inkwalk.hero.fitting.starts import first_guesses, tucked_away, with_leaps
from inkwalk.hero.fitting.targets import Targets
from inkwalk.schema import BodyKind
from inkwalk.vision.memory import PictureCache

ROUGH = Stage(steps=12, points=56, outline_weight=8, tolerance=0.05, finishers=14)
RETRY = Stage(steps=9, points=84, outline_weight=16, tolerance=0.03, finishers=9)
FINE = Stage(steps=18, points=280, outline_weight=26, tolerance=0.025)
RETRY_ROUNDS = (8, 5, 3, 2)  # How many of the best candidates each round starts from.
FINALISTS = 3
NEAR_OUTLINE = 0.08  # In figure units: as far as a surface can be pushed.
FIRST_PICTURE_SAY = 2.0  # The hero is shown beside its first picture, and must match that best.


@dataclass(frozen=True)
class _Search:
    targets: Targets
    ranked: Candidates


_searches: PictureCache[_Search] = PictureCache(capacity=6)


def fit_body(cutout: Rgba, body: BodyKind, pins: Pins | None = None) -> Fit:
    """The template of this kind that best explains the cutout, whose alpha is the figure.

    The last few cutouts are remembered, so that a fit with other `pins` is quick.
    """
    return fit_together([cutout], body, pins)[0]


def fit_together(cutouts: Sequence[Rgba], body: BodyKind, pins: Pins | None = None) -> list[Fit]:
    """A fit for each picture of one character, all of one shape. `pins` are for the first."""
    model = body_model(body)
    _check(pins or {}, model)
    searches = [_search(cutout, model) for cutout in cutouts]
    if pins:
        searches[0] = _pinned(searches[0], pins, cutouts[0])
    if len(searches) > 1:
        searches = _of_one_shape(searches)
    first, *others = map(_in_cutout, searches, cutouts)
    return [replace(first, pins=dict(pins or {})), *others]


def _check(pins: Pins, body: Body) -> None:
    for name, xy in pins.items():
        if name not in body.joint_names:
            known = ", ".join(body.joint_names)
            raise InkwalkError(f"A {body.kind} has no joint {name!r}. Its joints are {known}.")
        if not np.isfinite(xy).all():
            raise InkwalkError(f"The joint {name} is pinned to no place. Give it an x and a y.")


def _search(cutout: Rgba, body: Body) -> _Search:
    copy = working_copy(cutout)
    return _searches.get(copy, body.kind, lambda: _first_search(gather_evidence(copy, body), body))


def _first_search(evidence: Evidence, body: Body) -> _Search:
    targets, rng = Targets(body, evidence), np.random.default_rng(0)
    ranked = improve(first_guesses(targets, rng), targets, ROUGH, rng)
    return _refined(ranked, targets, RETRY_ROUNDS, rng)


def _refined(
    ranked: Candidates, targets: Targets, rounds: Sequence[int], rng: np.random.Generator
) -> _Search:
    for parents in rounds:
        ranked = improve(with_leaps(ranked, parents, targets, rng), targets, RETRY, rng)
    return _Search(targets, improve(ranked[np.arange(FINALISTS)], targets, FINE, rng))


def _pinned(search: _Search, pins: Pins, cutout: Rgba) -> _Search:
    evidence = search.targets.evidence
    shrink = np.divide(evidence.mask.shape[::-1], cutout.shape[1::-1])
    places = {name: (np.add(xy, 0.5)) * shrink - 0.5 for name, xy in pins.items()}
    targets = Targets(search.targets.body, evidence, places)
    return _refined(search.ranked, targets, (1,), np.random.default_rng(0))


def _of_one_shape(searches: list[_Search]) -> list[_Search]:
    """Each picture has its say in a proportion as far as it shows it: a close-up, in the head's."""
    body, rng = searches[0].targets.body, np.random.default_rng(0)
    bests = [search.ranked[np.arange(1)] for search in searches]
    says = np.stack([_shape_curvature(search, rng) for search in searches])
    says[0] *= FIRST_PICTURE_SAY
    shapes = np.concatenate([shape_of(body, best.rows) for best in bests])
    shape: Shape = np.linalg.solve(says.sum(0), np.einsum("pij,pj->i", says, shapes))
    build = bests[int(np.argmax([search.targets.has_legs for search in searches]))].builds
    for best in bests:
        shape_of(body, best.rows)[:], best.builds[:] = shape, build
    stages = (replace(RETRY, holds_shape=True), replace(FINE, holds_shape=True))
    for stage in stages:
        bests = [improve(b, s.targets, stage, rng) for b, s in zip(bests, searches, strict=True)]
    for best in bests:
        shape_of(body, best.rows)[:] = shape
    return [_Search(search.targets, best) for search, best in zip(searches, bests, strict=True)]


def _shape_curvature(search: _Search, rng: np.random.Generator) -> Array:
    """How steeply the cost rises as the shape changes, with pose and view free to follow."""
    targets, best = search.targets, search.ranked[np.arange(1)]
    points = targets.sample(FINE.points, rng)
    prior, picture = Prior(best, targets), PictureCost(best.rows, targets, points, FINE)
    _, _, curvature = next(picture.quadratics(np.ones(1, bool)))
    curvature = (
        curvature + prior.curvatures[0] + np.diag(prior.cost(best.rows, np.arange(1))[2][0] + 1)
    )
    shape = slice(-len(targets.body.shape_names) - VIEW, -VIEW)
    return np.linalg.inv(np.linalg.inv(curvature)[shape, shape])


def _in_cutout(search: _Search, cutout: Rgba) -> Fit:
    """The best fit, in the pixels of the cutout rather than of its working copy."""
    targets, best = search.targets, search.ranked[np.arange(1)]
    body, evidence = targets.body, targets.evidence
    guess = Guesses(body, tucked_away(best.rows, targets))
    zoom = max(cutout.shape[:2]) / max(evidence.mask.shape)
    stretch = np.divide(cutout.shape[1::-1], evidence.mask.shape[::-1])

    def moved(rows: Array, rest: float) -> Array:
        return np.concatenate([(rows[..., :2] + 0.5) * stretch - 0.5, rows[..., 2:] * rest], -1)

    root_xy = moved(guess.shift[0, 0, :2] * [1, -1] * targets.unit, 1)
    return Fit(
        body=body,
        cutout=cutout,
        shape=guess.shape[0],
        pose=guess.pose[0],
        posture=body.posture_names[best.postures[0]],
        view=View(guess.turn[0], guess.scale.item() * targets.unit * zoom, root_xy),
        part_odds=cv2.resize(evidence.part_odds, cutout.shape[1::-1]),
        landmarks={name: moved(found, 1) for name, found in evidence.landmarks.items()},
        seen=evidence.seen,
        head_circle=moved(evidence.head_circle, zoom),
        build=body.build_names[best.builds[0]],
        explained=(1 - evidence.oddness) * _outline_met(guess, targets),
    )


def _outline_met(guess: Guesses, targets: Targets) -> float:
    points = targets.sample(FINE.points, np.random.default_rng(0))
    gaps = uncovered(guess, points, 1, 1).errors[0, points.on_outline]
    return float(np.mean(gaps < NEAR_OUTLINE)) if len(gaps) else 1.0
