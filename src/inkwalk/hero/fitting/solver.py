"""Improves many guesses at once by damped Gauss-Newton steps."""

from dataclasses import dataclass, replace

import numpy as np

from inkwalk.arrays import Array
from inkwalk.hero.fitting import misfit
from inkwalk.hero.fitting.guess import VIEW, Guesses, Rows, free_numbers, pack
from inkwalk.hero.fitting.prior import PRIOR_WEIGHT, Candidates, Prior, Quadratic
from inkwalk.hero.fitting.targets import Points, Targets

FIRST_DAMPING = 3.0
LEAST_DAMPING = 0.15
VIEW_STEP = 0.15
HELD_STEP = 1e-9


@dataclass(frozen=True)
class Stage:
    steps: int
    points: int
    outline_weight: float
    tolerance: float
    holds_shape: bool = False


def improve(
    candidates: Candidates, targets: Targets, stage: Stage, rng: np.random.Generator
) -> Candidates:
    """The candidates after `stage`, best first."""
    body, free = targets.body, free_numbers(targets.body)
    points = targets.sample(stage.points, rng)
    prior = Prior(candidates, targets)
    shape_step = body.shape_spread * (HELD_STEP if stage.holds_shape else 1)
    step_scale = pack(body.freedom, shape_step, np.full(VIEW, VIEW_STEP))[free] ** -2.0

    def assess(rows: Rows) -> list[Array]:
        terms = zip(picture_cost(rows, targets, points, stage), prior.cost(rows), strict=True)
        return [rows, *(first + second for first, second in terms)]

    state = assess(candidates.rows.copy())
    rows, costs, gradients, curvatures = state
    damping = np.full(len(rows), FIRST_DAMPING)
    for _ in range(stage.steps):
        damped, stepped = curvatures.copy(), rows.copy()
        np.einsum("gii->gi", damped)[:] += damping[:, None] * step_scale
        stepped[:, free] -= np.linalg.solve(damped, gradients[..., None])[..., 0]
        trial = assess(stepped)
        better = trial[1] < costs
        for kept, tried in zip(state, trial, strict=True):
            kept[better] = tried[better]
        damping = np.where(better, np.maximum(damping / 3, LEAST_DAMPING), damping * 5)
    return replace(candidates, rows=rows)[np.argsort(costs)]


def picture_cost(rows: Rows, targets: Targets, points: Points, stage: Stage) -> Quadratic:
    guesses = Guesses(targets.body, rows)
    strictness = (stage.outline_weight, stage.tolerance)
    terms = [
        misfit.uncovered(guesses, points, *strictness),
        misfit.spilled(guesses, targets, *strictness),
        misfit.astray(guesses, targets, *strictness),
        misfit.off_facing(guesses, targets),
        *misfit.off_landmarks(guesses, targets, stage.tolerance),
        *misfit.off_pins(guesses, targets, stage.outline_weight),
        *misfit.off_head_circle(guesses, targets),
        *misfit.off_the_ground(guesses, PRIOR_WEIGHT),
    ]
    costs = np.zeros(len(rows))
    scales = []
    for term in terms:
        squares = np.square(term.errors if term.distances is None else term.distances)
        share = 1 if term.distances is None else 0.5
        costs += share * (term.weights * np.log1p(squares / term.tolerance**2)).sum(1)
        scales.append(np.sqrt(term.weights / (term.tolerance**2 + squares)))
    scale = np.concatenate(scales, axis=1, dtype=np.float32)
    slopes = np.concatenate([term.slopes for term in terms], axis=1, dtype=np.float32)
    slopes *= scale[..., None]
    errors = np.concatenate([term.errors for term in terms], axis=1, dtype=np.float32) * scale
    return costs, (errors[:, None] @ slopes)[:, 0], slopes.swapaxes(1, 2) @ slopes
