"""The ways in which a guess can miss its picture, each with its slopes for Gauss-Newton."""

from collections.abc import Iterator
from dataclasses import dataclass

import numba
import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.fitting.guess import LOG_SCALE, VIEW, Guesses, Slopes, shape_of
from inkwalk.hero.fitting.targets import Points, Targets

RIM_DIRECTIONS = 12
SPILL_WEIGHT = 0.6
HOME_WEIGHT = 0.1
LANDMARK_TOLERANCE = 0.05
LANDMARK_WEIGHT = 1.3
PIN_WEIGHT = 1500.0
FACING_WEIGHT = 5.0  # An outline is the same from behind: only this tells the two apart.
FEET_TOLERANCE = 0.07
FEET_GAP = 0.1  # Left and right feet that are closer than this, sideways, have crossed.


@dataclass(frozen=True)
class Misfit:
    """Costs weight * log(1 + (error / tolerance)^2), so that a wrong label cannot drag the body."""

    errors: Float[Array, "guesses probes"]
    slopes: Slopes
    weights: Array | float
    tolerance: float
    distances: Float[Array, "guesses probes"] | None = None
    """For errors that come in pairs (x, y), the length of the pair."""


def uncovered(guesses: Guesses, points: Points, weight: float, tolerance: float) -> Misfit:
    """How far each point is from the nearest ellipse that may explain it."""
    beads, normals = _nearest(guesses.centres, guesses.spreads, points.xy, points.allowed)
    away = points.xy - guesses.centres[guesses.each, beads, :2]
    rims = guesses.rim(beads, normals)
    errors = np.einsum("gpi,gpi->gp", away - rims[..., :2], normals)
    counts = points.on_outline | (errors > 0)
    slopes = guesses.bead_slopes(beads, rims, _in_space(-normals * counts[..., None]))
    return Misfit(errors * counts, slopes, weight * points.weights, tolerance)


def spilled(guesses: Guesses, targets: Targets, weight: float, tolerance: float) -> Misfit:
    """How far each ellipse reaches out of the figure, at its worst and on the opposite side."""
    beads = np.flatnonzero(targets.confined)
    angles = np.arange(RIM_DIRECTIONS) * 2 * np.pi / RIM_DIRECTIONS
    normals = np.stack([np.cos(angles), np.sin(angles)])
    towards = (guesses.spreads[:, beads] @ normals).swapaxes(-1, -2)
    rims = towards / np.sqrt(np.einsum("gbdi,id->gbd", towards[..., :2], normals))[..., None]
    distances, gradients = targets.distance_outside(
        (guesses.centres[:, beads, None] + rims)[..., :2]
    )
    worst = distances.argmax(-1)
    sides = np.concatenate([worst, (worst + RIM_DIRECTIONS // 2) % RIM_DIRECTIONS], axis=1)
    chosen = (guesses.each, np.tile(np.arange(len(beads)), 2), sides)
    errors = np.maximum(distances[chosen], 0)
    directions = _in_space(gradients[chosen] * (errors > 0)[..., None])
    slopes = guesses.bead_slopes(np.tile(beads, 2), rims[chosen], directions)
    bulk = np.clip(guesses.body.beads.radii.base[beads].max(1) / 0.07, 0.8, 3.5)
    return Misfit(
        errors,
        slopes,
        weight * SPILL_WEIGHT * np.tile(bulk, 2) / targets.active.sum() / 2,
        tolerance,
    )


def astray(guesses: Guesses, targets: Targets, weight: float, tolerance: float) -> Misfit:
    """How far each ellipse's centre is from the pixels of its own part."""
    beads = np.flatnonzero(targets.active)
    parts = guesses.body.beads.parts[beads]
    distances, gradients = targets.distance_outside(guesses.centres[:, beads, :2], parts)
    directions = _in_space(gradients * (distances > 0)[..., None])
    slopes = guesses.bead_slopes(beads, np.zeros_like(directions), directions)
    weights = weight * HOME_WEIGHT / np.maximum(np.bincount(parts)[parts], 16)
    return Misfit(np.maximum(distances, 0), slopes, weights, tolerance)


def off_landmarks(guesses: Guesses, targets: Targets, tolerance: float) -> Iterator[Misfit]:
    """Sightings do not tell left from right, so each guess pairs them the cheaper way."""
    body, tolerance = guesses.body, max(LANDMARK_TOLERANCE, 2 * tolerance)
    pairings, places, weights = [], [], []
    for mark in body.template.landmarks:
        found = targets.evidence.landmarks[mark.name]
        twins = np.array([i for i, other in enumerate(body.landmarks) if other.name == mark.name])
        carriers = body.beads.joints == body.landmark_joints[twins[0]]
        if not len(found) or not targets.active[carriers].any():
            continue
        xy = targets.from_pixels(found[:, :2])
        ways = np.stack([twins, twins[::-1]])[:, : len(found)]
        gaps = np.square(guesses.landmarks[:, ways, :2] - xy).sum(-1)
        costs = np.log1p(gaps / tolerance**2) @ found[:, 2]
        if len(found) == 1 and mark.joint == "head":  # A lone eye is the nearer one.
            costs = -guesses.landmarks[:, ways[:, 0], 2]
        pairings.append(ways[costs.argmin(1)])
        places.append(xy)
        weights.append(LANDMARK_WEIGHT * mark.weight * found[:, 2])
    if pairings:
        marks = np.concatenate(pairings, axis=1)
        errors = guesses.landmarks[guesses.each, marks, :2] - np.concatenate(places)
        slopes = guesses.landmark_slopes(np.repeat(marks, 2, axis=1), _x_then_y(*marks.shape))
        yield _paired(errors, slopes, np.concatenate(weights), tolerance)


def off_pins(guesses: Guesses, targets: Targets, weight: float) -> Iterator[Misfit]:
    """The user is right, however far away: the tolerance is the whole figure."""
    if not targets.pins:
        return
    joints = np.array([guesses.body.joint_names.index(name) for name in targets.pins])
    errors = guesses.joints[:, joints, :2] - targets.from_pixels(np.array([*targets.pins.values()]))
    directions = _x_then_y(len(errors), len(joints))
    slopes = guesses.joint_slopes(np.repeat(joints, 2), 0 * directions, directions)
    yield _paired(errors, slopes, np.full(len(joints), PIN_WEIGHT * weight), 1.0)


def off_head_circle(guesses: Guesses, targets: Targets) -> Iterator[Misfit]:
    body, count = guesses.body, len(guesses.rows)
    if not body.template.round_head:
        return
    skull = body.skull
    circle = targets.evidence.head_circle
    errors = guesses.centres[:, [skull], :2] - targets.from_pixels(circle[:2])
    directions = _x_then_y(count, 1)
    slopes = guesses.bead_slopes(np.array([skull, skull]), 0 * directions, directions)
    yield _paired(errors, slopes, np.array([4.0]), 0.05)
    growth = np.zeros_like(slopes[:, :1])
    shape_of(body, growth)[:], growth[..., LOG_SCALE] = body.beads.radii.growth[skull, 0], 1
    yield Misfit(np.log(guesses.radii[:, [skull], 0] * targets.unit / circle[2]), growth, 25.0, 0.5)


def off_facing(guesses: Guesses, targets: Targets) -> Misfit:
    """How far the trunk and the head point from where they seem to."""
    joints = np.repeat([guesses.body.joint_names.index(name) for name in ("spine", "head")], 2)
    facing = targets.evidence.facing
    sureness = np.linalg.norm(facing, axis=1, keepdims=True) + 1e-6
    # The trunk's own heading is the view's yaw; a seated animal's spine points at the sky.
    forward = np.stack([guesses.turn[..., 2], guesses.joint_rotations[:, joints[-1], :, 2]], axis=1)
    directions = np.tile(np.eye(3)[::2], (len(forward), 2, 1))
    arms = np.repeat(forward, 2, axis=1)
    slopes = guesses.joint_slopes(joints, arms, directions)
    slopes -= guesses.joint_slopes(joints, 0 * arms, directions)
    slopes[:, :2, :-VIEW] = slopes[..., LOG_SCALE] = 0
    errors = forward[..., ::2] - facing / sureness
    return _paired(errors, slopes, FACING_WEIGHT * sureness[:, 0] ** 2, 0.6)


def off_the_ground(guesses: Guesses, weight: float) -> Iterator[Misfit]:
    """Feet are level with each other, and the left ones are on the left."""
    body = guesses.body
    feet = np.array([body.joint_names.index(name) for name in body.template.feet])
    points = guesses.joints[:, feet]

    def along(axis: int) -> tuple[Array, Slopes]:
        directions = np.broadcast_to(guesses.turn[:, None, :, axis], points.shape) / guesses.scale
        slopes = guesses.joint_slopes(feet, 0 * points, directions)
        slopes[..., -VIEW:] = 0
        return np.einsum("gpi,gpi->gp", points, directions), slopes

    heights, slopes = along(1)
    errors = heights - heights.mean(1, keepdims=True)
    yield Misfit(errors, slopes - slopes.mean(1, keepdims=True), weight, FEET_TOLERANCE)
    sideways, slopes = along(0)
    overlap = np.maximum(FEET_GAP - sideways[:, ::2] + sideways[:, 1::2], 0)
    crossing = (slopes[:, 1::2] - slopes[:, ::2]) * (overlap > 0)[..., None]
    yield Misfit(overlap, crossing, 20 * weight, 3 * FEET_GAP)


@numba.njit(cache=True, fastmath=True)
def _nearest(centres: Array, spreads: Array, points: Array, allowed: Array) -> tuple[Array, Array]:
    """For each guess and point, the nearest allowed ellipse, and its normal towards the point."""
    beads = np.zeros((len(centres), len(points)), np.int64)
    normals = np.zeros((len(centres), len(points), 2))
    for g in range(len(centres)):
        xx, yy, xy = spreads[g, :, 0, 0], spreads[g, :, 1, 1], spreads[g, :, 0, 1]
        area = np.maximum(xx * yy - xy * xy, 1e-14)
        a, b, c = yy / area, -xy / area, xx / area
        for p in range(len(points)):
            least = 1e9
            for e in range(len(a)):
                if not allowed[p, e]:
                    continue
                dx, dy = points[p, 0] - centres[g, e, 0], points[p, 1] - centres[g, e, 1]
                nx, ny = a[e] * dx + b[e] * dy, b[e] * dx + c[e] * dy
                gap = np.sqrt(dx * dx + dy * dy) * (1 - 1 / np.sqrt(nx * dx + ny * dy + 1e-12))
                if gap < least:
                    least, beads[g, p], normals[g, p, 0], normals[g, p, 1] = gap, e, nx, ny
    return beads, normals / (np.hypot(normals[..., :1], normals[..., 1:]) + 1e-12)


def _paired(errors: Array, slopes: Slopes, weights: Array, tolerance: float) -> Misfit:
    lengths = np.repeat(np.linalg.norm(errors, axis=-1), 2, axis=1)
    return Misfit(
        errors.reshape(len(errors), -1), slopes, np.repeat(weights, 2), tolerance, lengths
    )


def _x_then_y(guesses: int, points: int) -> Float[Array, "guesses probes 3"]:
    return np.tile(np.eye(3)[:2], (guesses, points, 1))


def _in_space(directions: Float[Array, "*probes 2"]) -> Float[Array, "*probes 3"]:
    return np.concatenate([directions, np.zeros_like(directions[..., :1])], axis=-1)
