"""Moves a body so that its vertices go where they are wanted."""

from dataclasses import dataclass, replace

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.hero.full.form import JOINT_COLUMNS, SHIFT, SIZE, TURN, Form, Stance, Standing

TURN_SPREAD = 0.45
"""In radians: how far a joint is expected to be from where it starts."""
OTHER_SPREADS = {"spine": 0.15, "chest": 0.15, "scapula": 0.15, "toes": 0.1, "jaw": 0.1}
TWIST = 0.3
"""Of a limb's other turns. A round limb hardly shows its twist, which would wring its coat."""
LOOSE_SHIFT, LOOSE_SIZE = 0.01, 0.04
"""Of the span and of its own size, for a joint that may leave its socket to match a picture."""
DAMPING = 1.0
SOLE_SLACK = 3e-4
"""Of the span."""
PINNED = 900
UNPULLED = 0.02
"""How much a vertex that nothing pulls wants to stay, where one pull counts for one."""


@dataclass(frozen=True)
class Pulls:
    """Each asks a vertex to go some way along a direction, and not more."""

    vertices: Int[Array, " pulls"]
    directions: Float[Array, "pulls 3"]
    lengths: Float[Array, " pulls"]
    weights: Float[Array, " pulls"]


def spreads(
    form: Form, *, shape: float = 0.0, loose: bool = False, turns: float = 1.0
) -> Float[Array, " parameters"]:
    """How freely each parameter changes. Those with none are held."""
    proportions, rest = form.proportions, form.skeleton.rest_positions
    table = np.zeros((len(rest), JOINT_COLUMNS))
    for joint, name in enumerate(form.skeleton.names):
        known = [spread for part, spread in OTHER_SPREADS.items() if part in name.lower()]
        table[joint, TURN] = turns * min(known, default=TURN_SPREAD)
        if len(children := np.flatnonzero(form.skeleton.parents == joint)) == 1:
            table[joint, np.abs(rest[children[0]] - rest[joint]).argmax()] *= TWIST
    if loose:
        table[:, SHIFT], table[:, SIZE] = LOOSE_SHIFT * proportions.span, LOOSE_SIZE
    table[0, TURN], table[0, SHIFT], table[0, SIZE] = 1, proportions.span, 1
    return np.concatenate([table.ravel(), np.full(proportions.count, shape)])


def settled(
    standing: Standing,
    pulls: Pulls,
    home: Stance,
    spread: Float[Array, " parameters"],
    noise: float,
) -> Standing:
    """One Gauss-Newton step. A mean miss of `noise` spans costs as much as one spread."""
    form, free = standing.form, spread > 0
    weights = np.sqrt(pulls.weights / pulls.weights.sum()) / (noise * form.proportions.span)
    rows = standing.slopes(pulls.vertices, pulls.directions * weights[:, None])
    sole_rows, sole_misses = _soles(form, len(spread))
    rows = np.vstack([rows, sole_rows])[:, free] * spread[free]
    misses = np.concatenate([pulls.lengths * weights, sole_misses])
    system = rows.T @ rows + (1 + DAMPING) * np.eye(rows.shape[1])
    wanted = rows.T @ misses - standing.departure(home)[free] / spread[free]
    change = np.zeros(len(spread))
    change[free] = np.linalg.solve(system, wanted) * spread[free]
    return standing.changed(change)


def moulded(standing: Standing, pulls: Pulls, stiffness: float) -> Standing:
    """With smooth offsets that meet the pulls. One reaches about √`stiffness` edges."""
    form, proportions = standing.form, standing.form.proportions
    gaps = pulls.directions * pulls.lengths[:, None]
    at_rest = np.vecmat(gaps, standing.maps[pulls.vertices, :, :3]) / standing.stance.sizes[0] ** 2
    wanted = (form.offsets[pulls.vertices] + at_rest) * pulls.weights[:, None]
    count = len(form.offsets)
    votes = np.bincount(pulls.vertices, pulls.weights, count) + UNPULLED
    totals = np.column_stack([np.bincount(pulls.vertices, each, count) for each in wanted.T])
    totals += UNPULLED * form.offsets
    offsets = proportions.topology.membrane(totals / votes[:, None], votes / stiffness)
    return Standing(replace(form, offsets=offsets), standing.stance)


def pulled_to(standing: Standing, places: Array, ways: Array, weights: Array) -> Pulls:
    """Some of the vertices towards their `places`, along each row of `ways` with its weight."""
    vertices = np.random.default_rng(0).permutation(len(places))[:PINNED].repeat(len(ways))
    directions = np.resize(ways, (len(vertices), 3))
    lengths = np.vecdot((places - standing.vertices)[vertices], directions)
    return Pulls(vertices, directions, lengths, np.resize(weights, len(vertices)))


def grounded(standing: Standing) -> Standing:
    """Where it is, but with limbs that leave all its feet on the ground when it rests."""
    pulls = pulled_to(standing, standing.vertices, np.eye(3), np.ones(3))
    return settled(standing, pulls, standing.stance, spreads(standing.form, shape=1), SOLE_SLACK)


def _soles(form: Form, parameters: int) -> tuple[Float[Array, "feet parameters"], Array]:
    """Whatever its legs' lengths, the body at rest keeps each foot as high as it was."""
    proportions, heights = form.proportions, form.mesh.vertices[:, 1]
    soles = [foot[heights[foot].argmin()] for foot in proportions.feet]
    first = [proportions.mesh.vertices[foot, 1].min() for foot in proportions.feet]
    rows = np.pad(proportions.of_vertices[soles, 1], ((0, 0), (parameters - proportions.count, 0)))
    slack = SOLE_SLACK * proportions.span
    return rows / slack, (first - heights[soles]) / slack
