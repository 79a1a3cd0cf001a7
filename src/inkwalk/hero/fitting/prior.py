"""What bodies are usually like, as a cost for each guess."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import MIRROR_ANGLES, Body
from inkwalk.hero.fitting.guess import Rows, free_numbers, pack, shape_of, unpack
from inkwalk.hero.fitting.slopes import ELEVATION, VIEW, YAW
from inkwalk.hero.fitting.targets import Targets

PRIOR_WEIGHT = 0.2
SHAPE_STIFFNESS = 1.3
# A folded body hides its proportions, so they should stay nearer its build's.
FOLDED_SHAPE_STIFFNESS = 3.0
BETWEEN_BUILDS = 0.25  # The share of a species' variety that a body has round its own build.
USUAL_VIEW_WEIGHT = 7.0
FOLDED_SLACK = 0.05
ELEVATION_SPREAD = 0.1
LIMIT_WEIGHT = 60.0
FIRM_LIMIT_WEIGHT = 600.0  # For the shape and the view; joints give more.
ODD_VARIANT_COST = 0.5
TWIN_SPREAD = 0.2  # The two ears, say, are carried alike.
BALANCE_SPREAD = 0.1
POSTURE_WEIGHT = 1.5


@dataclass(frozen=True)
class Candidates:
    rows: Rows
    usual: Rows
    """What each would be without any picture."""
    postures: Int[Array, " guesses"]
    builds: Int[Array, " guesses"]

    def __getitem__(self, which: Int[Array, " chosen"]) -> Self:
        return type(self)(*(column[which] for column in vars(self).values()))


class Prior:
    def __init__(self, candidates: Candidates, targets: Targets) -> None:
        body = targets.body
        self._free = free_numbers(body)
        self._usual, self._usual_yaw = candidates.usual[:, self._free], body.template.usual_yaw
        self._fixed_costs = _unlikelihood(candidates, targets)
        kinds = zip(candidates.builds, candidates.postures > 0, strict=True)
        self.curvatures = [_precision(body, build, folded) for build, folded in kinds]
        """Half of each guess's, but for the diagonal that `cost` gives."""
        self._lowest, self._highest = (ends[:, self._free] for ends in _limits(candidates, targets))
        giving = np.flatnonzero(np.repeat([not joint.hard_stop for joint in body.joints], 3))
        self._firmness = np.where(np.isin(self._free, giving), LIMIT_WEIGHT, FIRM_LIMIT_WEIGHT)

    def cost(self, rows: Rows, of: Int[Array, " guesses"]) -> tuple[Array, Array, Array]:
        """For rows `of` some candidates: cost, half its gradient, and more for the diagonal."""
        rows = rows[:, self._free]
        change = rows - self._usual[of]
        gradients = (
            np.array([self.curvatures[g] @ own for g, own in zip(of, change, strict=True)])
            / PRIOR_WEIGHT
        )
        excess = rows - np.clip(rows, self._lowest[of], self._highest[of])
        costs = (change * gradients + self._firmness * excess**2).sum(1)
        gradients += self._firmness * excess
        diagonal = self._firmness * (excess != 0)
        turned = rows[:, YAW] - self._usual_yaw
        costs += USUAL_VIEW_WEIGHT * np.sin(turned) ** 2
        gradients[:, YAW] += USUAL_VIEW_WEIGHT * np.sin(turned) * np.cos(turned)
        diagonal[:, YAW] += USUAL_VIEW_WEIGHT * np.cos(turned) ** 2
        return (
            PRIOR_WEIGHT * costs + self._fixed_costs[of],
            PRIOR_WEIGHT * gradients,
            PRIOR_WEIGHT * diagonal,
        )


def _unlikelihood(candidates: Candidates, targets: Targets) -> Float[Array, " guesses"]:
    """The cost of each one's choice of posture, build and variant."""
    body = targets.body
    odds = np.array([targets.evidence.posture_odds[name] for name in body.template.postures])
    kinds = zip(candidates.postures, candidates.builds, strict=True)
    typical = [body.posture(body.posture_names[p], body.build_names[b]) for p, b in kinds]
    varied = ~np.isclose(unpack(body, candidates.usual)[0], typical).all((1, 2))
    costs: Array = (
        -POSTURE_WEIGHT * np.log(odds[candidates.postures] + 1e-3)
        - np.log(targets.build_odds[candidates.builds] + 1e-12)
        + ODD_VARIANT_COST * varied
    )
    return costs


def _limits(candidates: Candidates, targets: Targets) -> tuple[Rows, Rows]:
    body, unbounded = targets.body, (-np.inf, np.inf)
    angles = np.array([(joint.pitch_range, unbounded, joint.roll_range) for joint in body.joints])
    shapes = np.array([body.template.shape_ranges.get(n, unbounded) for n in body.shape_names])
    lowest, highest = (
        pack(angles[..., end], shapes[:, end], np.full(VIEW, unbounded[end])) + 0 * candidates.rows
        for end in (0, 1)
    )
    widths = [body.shape_names.index(name) for name in body.template.hidden_by_folding]
    folded = np.flatnonzero(candidates.postures)[:, None]
    stoutest = shape_of(body, candidates.usual)[folded, widths].clip(0) + FOLDED_SLACK
    shape_of(body, highest)[folded, widths] = stoutest
    for name, ends in {} if targets.has_legs else body.template.bust_ranges.items():
        index = body.shape_names.index(name)
        shape_of(body, lowest)[:, index], shape_of(body, highest)[:, index] = ends
    lowest[:, ELEVATION], highest[:, ELEVATION] = body.template.elevations
    return lowest, highest


@cache
def _precision(body: Body, build: int, folded: bool) -> Float[Array, "free free"]:
    free = free_numbers(body)
    tilts_only = np.array([np.inf, ELEVATION_SPREAD, body.template.lean, np.inf, np.inf, np.inf])
    spreads = pack(body.freedom, np.full(len(body.shape_names), np.inf), tilts_only)
    angles = np.eye(body.rest_pose.size, len(spreads)).reshape(-1, 3, len(spreads))[..., free]
    kept = [index for index, joint in enumerate(body.joints) if joint.keeps]
    paired = [index for index in kept if body.twins[index] > index]
    unlike = (angles[paired] - MIRROR_ANGLES[:, None] * angles[body.twins[paired]]) / TWIN_SPREAD
    toppling = np.tensordot(body.angles(body.template.balance), angles, 2) / BALANCE_SPREAD
    surprise = np.vstack([np.diag(1 / spreads[free]), *unlike, toppling * (not folded)])
    precision: Array = surprise.T @ surprise
    shape = slice(-len(body.shape_names) - VIEW, -VIEW)
    stiffness = FOLDED_SHAPE_STIFFNESS if folded else SHAPE_STIFFNESS
    precision[shape, shape] = stiffness * np.linalg.inv(_shape_covariance(body, build))
    return np.asarray(PRIOR_WEIGHT * precision)


def _shape_covariance(body: Body, build: int) -> Float[Array, "shape shape"]:
    """Shapes vary together as the builds of their species do: long legs go with a long muzzle."""
    template = body.template
    links = np.array([body.shape(**template.shape_links.get(n, {})) for n in body.shape_names])
    spread = np.linalg.inv(np.eye(len(links)) - links) * body.shape_spread
    species = template.species.get(body.build_names[build])
    kin = [
        body.shape(**template.builds[n]) for n, its in template.species.items() if its == species
    ]
    variety = np.cov(kin, rowvar=False, bias=True) if kin else 0
    covariance: Array = spread @ spread.T + BETWEEN_BUILDS * variety
    return covariance
