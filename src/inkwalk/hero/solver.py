"""Improves many guesses at once by damped Gauss-Newton steps."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.hero import misfit
from inkwalk.hero.body import MIRROR_ANGLES, Body
from inkwalk.hero.guess import ELEVATION, VIEW, YAW, Guesses, Rows, pack, unpack
from inkwalk.hero.targets import Points, Targets

PRIOR_WEIGHT = 0.2
SHAPE_STIFFNESS = 1.3
# A folded body hides its proportions, so they should stay nearer the template's.
FOLDED_SHAPE_STIFFNESS = 3.0
USUAL_VIEW_WEIGHT = 7.0
ELEVATION_SPREAD = 0.15
ELEVATION_RANGE = (-0.25, 0.4)  # From higher up, any squat figure passes for a tall one.
LIMIT_WEIGHT = 60.0
FIRM_LIMIT_WEIGHT = 600.0  # For the shape and the view; joints give more.
UNCOMMON_BUILD_COST = 1.3  # Any less, and a terrier seen from the front becomes a cat.
TWIN_SPREAD = 0.2  # The two ears, say, are carried alike.
POSTURE_WEIGHT = 1.5
FIRST_DAMPING = 3.0
LEAST_DAMPING = 0.15


@dataclass(frozen=True)
class Stage:
    steps: int
    points: int
    outline_weight: float
    tolerance: float


@dataclass(frozen=True)
class Candidates:
    rows: Rows
    usual: Rows
    """What each would be without any picture."""
    postures: Int[Array, " guesses"]

    def __getitem__(self, which: Int[Array, " chosen"]) -> "Candidates":
        return Candidates(self.rows[which], self.usual[which], self.postures[which])


def improve(
    candidates: Candidates, targets: Targets, stage: Stage, rng: np.random.Generator
) -> Candidates:
    """The candidates after `stage`, best first."""
    body = targets.body
    points = targets.sample(stage.points, rng)
    prior = _Prior(candidates, targets)
    step_scale = np.diag(pack(body.freedom, body.shape_spread, np.full(VIEW, 0.15)) ** -2.0)

    def assess(rows: Rows) -> list[Array]:
        terms = zip(_picture_cost(rows, targets, points, stage), prior.cost(rows), strict=True)
        return [rows, *(first + second for first, second in terms)]

    state = assess(candidates.rows.copy())
    rows, costs, gradients, curvatures = state
    damping = np.full(len(rows), FIRST_DAMPING)
    for _ in range(stage.steps):
        damped = curvatures + damping[:, None, None] * step_scale
        trial = assess(rows - np.linalg.solve(damped, gradients[..., None])[..., 0])
        better = trial[1] < costs
        for kept, tried in zip(state, trial, strict=True):
            kept[better] = tried[better]
        damping = np.where(better, np.maximum(damping / 3, LEAST_DAMPING), damping * 5)
    return Candidates(rows, candidates.usual, candidates.postures)[np.argsort(costs)]


def _picture_cost(
    rows: Rows, targets: Targets, points: Points, stage: Stage
) -> tuple[Array, Array, Array]:
    """Each guess's cost, with half its gradient and half its curvature."""
    guesses = Guesses(targets.body, rows)
    strictness = (stage.outline_weight, stage.tolerance)
    terms = [
        misfit.uncovered(guesses, points, *strictness),
        misfit.spilled(guesses, targets, *strictness),
        misfit.astray(guesses, targets, *strictness),
        misfit.off_facing(guesses, targets),
        *misfit.off_landmarks(
            guesses, targets, max(misfit.LANDMARK_TOLERANCE, 2 * stage.tolerance)
        ),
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
    slopes = np.concatenate([term.slopes for term in terms], axis=1) * scale[..., None]
    errors = np.concatenate([term.errors for term in terms], axis=1, dtype=np.float32) * scale
    return costs, (errors[:, None] @ slopes)[:, 0], slopes.swapaxes(1, 2) @ slopes


class _Prior:
    """What bodies are usually like."""

    def __init__(self, candidates: Candidates, targets: Targets) -> None:
        body = targets.body
        self._usual, self._usual_yaw = candidates.usual, body.template.usual_yaw
        odds = np.array([targets.evidence.posture_odds[name] for name in body.template.postures])
        commonest = body.shape(**next(iter(body.template.builds.values())))
        uncommon = (unpack(body, candidates.usual)[1] != commonest).any(1)
        unlikely = -np.log(odds[candidates.postures] + 1e-3)
        self._fixed_costs = POSTURE_WEIGHT * unlikely + UNCOMMON_BUILD_COST * uncommon
        stiffness = np.where(candidates.postures > 0, FOLDED_SHAPE_STIFFNESS, SHAPE_STIFFNESS)
        self._precision = np.stack([_precision(body, value) for value in stiffness])
        ranges = np.array([(j.pitch_range, (-np.inf, np.inf), j.roll_range) for j in body.joints])
        unbounded = (-np.inf, np.inf)
        shapes = np.array([body.template.shape_ranges.get(n, unbounded) for n in body.shape_names])
        self._lowest, self._highest = (
            pack(ranges[..., end], shapes[:, end], np.full(VIEW, unbounded[end])) for end in (0, 1)
        )
        self._highest = np.tile(self._highest, (len(stiffness), 1))
        widths = [body.shape_names.index(name) for name in body.template.hidden_by_folding]
        unpack(body, self._highest)[1][np.flatnonzero(candidates.postures)[:, None], widths] = 0
        self._firmness = np.full(len(self._lowest), LIMIT_WEIGHT)
        self._firmness[body.rest_pose.size :] = FIRM_LIMIT_WEIGHT
        self._lowest[ELEVATION], self._highest[:, ELEVATION] = ELEVATION_RANGE

    def cost(self, rows: Rows) -> tuple[Array, Array, Array]:
        """As `_picture_cost`."""
        change = rows - self._usual
        gradients = (self._precision @ change[..., None])[..., 0]
        excess = rows - np.clip(rows, self._lowest, self._highest)
        costs = (change * gradients + self._firmness * excess**2).sum(1)
        gradients += self._firmness * excess
        diagonal = self._firmness * (excess != 0)
        turned = rows[:, YAW] - self._usual_yaw
        costs += USUAL_VIEW_WEIGHT * np.sin(turned) ** 2
        gradients[:, YAW] += USUAL_VIEW_WEIGHT * np.sin(turned) * np.cos(turned)
        diagonal[:, YAW] += USUAL_VIEW_WEIGHT * np.cos(turned) ** 2
        curvatures = self._precision + diagonal[..., None] * np.eye(rows.shape[1])
        return (
            PRIOR_WEIGHT * costs + self._fixed_costs,
            PRIOR_WEIGHT * gradients,
            PRIOR_WEIGHT * curvatures,
        )


@cache
def _precision(body: Body, shape_stiffness: float) -> Float[Array, "numbers numbers"]:
    tilts_only = np.array([np.inf, ELEVATION_SPREAD, body.template.lean, np.inf, np.inf, np.inf])
    spreads = pack(body.freedom, body.shape_spread / np.sqrt(shape_stiffness), tilts_only)
    surprise = np.eye(len(spreads))
    first = body.rest_pose.size
    for name, leaders in body.template.shape_links.items():
        surprise[first + body.shape_names.index(name), first:-VIEW] -= body.shape(**leaders)
    surprise /= spreads[:, None]
    angles = np.eye(first, len(spreads)).reshape(-1, 3, len(spreads))
    kept = [index for index, joint in enumerate(body.joints) if joint.keeps]
    paired = [index for index in kept if body.twins[index] > index]
    unlike = (angles[paired] - MIRROR_ANGLES[:, None] * angles[body.twins[paired]]) / TWIN_SPREAD
    surprise = np.concatenate([surprise, *unlike])
    return surprise.T @ surprise
