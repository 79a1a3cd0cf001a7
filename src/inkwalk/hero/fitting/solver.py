"""Improves many guesses at once by damped Gauss-Newton steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Bool, Float
from scipy.linalg.lapack import dposv

from inkwalk.arrays import Array
from inkwalk.hero.fitting import misfit
from inkwalk.hero.fitting.guess import Guesses, Probes, Rows, free_numbers, pack
from inkwalk.hero.fitting.prior import PRIOR_WEIGHT, Candidates, Prior
from inkwalk.hero.fitting.slopes import VIEW
from inkwalk.hero.fitting.targets import Points, Targets

FIRST_DAMPING = 3.0
LEAST_DAMPING = 0.15
VIEW_STEP = 0.15
HELD_STEP = 1e-9
GRACE, CULLING = 2, 3
"""Steps before any guess is given up, and then until only the finishers are left."""


@dataclass(frozen=True)
class Stage:
    steps: int
    points: int
    outline_weight: float
    tolerance: float
    holds_shape: bool = False
    finishers: int | None = None
    """How many guesses take every step. The others are given up by degrees, the worst first."""


def improve(
    candidates: Candidates, targets: Targets, stage: Stage, rng: np.random.Generator
) -> Candidates:
    """The candidates after `stage`, best first."""
    body, free = targets.body, free_numbers(targets.body)
    points = targets.sample(stage.points, rng)
    shape_step = body.shape_spread * (HELD_STEP if stage.holds_shape else 1)
    step_scale = pack(body.freedom, shape_step, np.full(VIEW, VIEW_STEP))[free] ** -2.0

    rows, count = candidates.rows.copy(), len(candidates.rows)
    costs, damping = np.full(count, np.inf), np.full(count, 3 * FIRST_DAMPING)
    gradients, curvatures = np.zeros((count, len(free))), np.zeros((count, len(free), len(free)))
    prior, live, trial = Prior(candidates, targets), np.arange(count), rows.copy()
    counts = np.interp(
        range(stage.steps), (GRACE, GRACE + CULLING), (count, stage.finishers or count)
    )
    for going_on in [*counts.astype(int), 0]:
        picture = PictureCost(trial, targets, points, stage)
        usual_costs, usual_gradients, limits = prior.cost(trial, live)
        tried = picture.costs + usual_costs
        better = tried < costs[live]
        rows[live[better]], costs[live[better]] = trial[better], tried[better]
        if not going_on:
            break
        eased = np.maximum(damping[live] / 3, LEAST_DAMPING)
        damping[live] = np.where(better, eased, damping[live] * 5)
        stays = np.argsort(np.argsort(costs[live])) < going_on
        for index, gradient, curvature in picture.quadratics(better & stays):
            g = live[index]
            gradients[g] = gradient + usual_gradients[index]
            np.add(curvature, prior.curvatures[g], out=curvatures[g])
            curvatures[g].flat[:: len(free) + 1] += limits[index]
        live = live[stays]
        trial = rows[live]
        trial[:, free] -= [
            _step(curvatures[g], gradients[g], damping[g] * step_scale) for g in live
        ]
    return replace(candidates, rows=rows)[np.argsort(costs)]


def _step(curvature: Array, gradient: Array, damping: Array) -> Float[Array, " free"]:
    damped = curvature.copy()
    damped.flat[:: len(damped) + 1] += damping
    return np.asarray(dposv(damped.T, gradient, lower=True, overwrite_a=True)[1])


class PictureCost:
    """How badly each guess misses the picture."""

    def __init__(self, rows: Rows, targets: Targets, points: Points, stage: Stage) -> None:
        self._guesses = guesses = Guesses(targets.body, rows)
        strictness = (stage.outline_weight, stage.tolerance)
        self._terms = [
            misfit.uncovered(guesses, points, *strictness),
            misfit.spilled(guesses, targets, *strictness),
            misfit.astray(guesses, targets, *strictness),
            misfit.off_facing(guesses, targets),
            *misfit.off_landmarks(guesses, targets, stage.tolerance),
            *misfit.off_pins(guesses, targets, stage.outline_weight),
            *misfit.off_head_circle(guesses, targets),
            *misfit.off_the_ground(guesses, PRIOR_WEIGHT),
        ]
        self.costs, self._scales = np.zeros(len(rows)), list[Array]()
        for term in self._terms:
            squares = np.square(term.errors if term.distances is None else term.distances)
            share = 1 if term.distances is None else 0.5
            self.costs += share * (term.weights * np.log1p(squares / term.tolerance**2)).sum(1)
            self._scales.append(np.sqrt(term.weights / (term.tolerance**2 + squares)))

    def quadratics(self, wanted: Bool[Array, " guesses"]) -> Iterator[tuple[int, Array, Array]]:
        """The number of each wanted guess, with half its gradient and half its curvature."""
        probed, given = [], []
        for term, scales in zip(self._terms, self._scales, strict=True):
            if isinstance(term.slopes, Probes):
                probed.append((*term.slopes, scales * wanted[:, None], scales * term.errors))
            else:
                given.append((scales[..., None] * term.slopes, scales * term.errors))
        *probes, scales, errors = (
            np.concatenate(each, axis=1) for each in zip(*probed, strict=True)
        )
        few_slopes, few_errors = (
            np.concatenate(each, axis=1, dtype=np.float32) for each in zip(*given, strict=True)
        )
        slopes = self._guesses.scaled_slopes(Probes(*probes), scales)
        errors = errors[scales != 0].astype(np.float32)
        starts = np.r_[0, np.count_nonzero(scales, axis=1).cumsum()]
        for g in np.flatnonzero(wanted).tolist():
            own = slice(starts[g], starts[g + 1])
            rows = np.concatenate([slopes[own], few_slopes[g]])
            yield g, np.concatenate([errors[own], few_errors[g]]) @ rows, rows.T @ rows
