"""The ways in which a guess can miss its picture, each with its slopes for Gauss-Newton."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.fitting.ellipses import furthest_out, nearest, outside
from inkwalk.hero.fitting.guess import Guesses, Probes, Slopes, free_numbers, shape_of
from inkwalk.hero.fitting.slopes import LOG_SCALE, VIEW
from inkwalk.hero.fitting.targets import Points, Targets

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
    slopes: Slopes | Probes
    """Probes leave the slopes to be found later, only for the guesses that are kept."""
    weights: Array | float
    tolerance: float
    distances: Float[Array, "guesses probes"] | None = None
    """For errors that come in pairs (x, y), the length of the pair."""


def uncovered(guesses: Guesses, points: Points, weight: float, tolerance: float) -> Misfit:
    """How far each point is from the nearest ellipse that may explain it."""
    beads, errors, rims, normals = nearest(
        guesses.centres, guesses.spreads, points.xy, points.allowed
    )
    counts = points.on_outline | (errors > 0)
    probes = guesses.on_beads(beads, rims, -normals)
    return Misfit(errors, probes, weight * points.weights * counts, tolerance)


def spilled(guesses: Guesses, targets: Targets, weight: float, tolerance: float) -> Misfit:
    """How far each ellipse reaches out of the figure, at its worst and on the opposite side."""
    beads = np.flatnonzero(targets.confined)
    errors, rims, ways = furthest_out(targets.fields, guesses.centres, guesses.spreads, beads)
    bulk = np.clip(guesses.body.beads.radii.base[beads].max(1) / 0.07, 0.8, 3.5)
    weights = weight * SPILL_WEIGHT * np.tile(bulk, 2) / targets.active.sum() / 2
    probes = guesses.on_beads(np.tile(beads, 2), rims, ways)
    return Misfit(errors, probes, weights * (errors > 0), tolerance)


def astray(guesses: Guesses, targets: Targets, weight: float, tolerance: float) -> Misfit:
    """How far each ellipse's centre is from the pixels of its own part."""
    beads = np.flatnonzero(targets.active)
    parts = guesses.body.beads.parts[beads]
    errors, ways = outside(targets.fields, parts, guesses.centres.take(beads, axis=1))
    weights = weight * HOME_WEIGHT / np.maximum(np.bincount(parts)[parts], 16)
    probes = guesses.on_beads(beads, np.zeros_like(ways), ways)
    return Misfit(errors, probes, weights * (errors > 0), tolerance)


def off_landmarks(guesses: Guesses, targets: Targets, tolerance: float) -> Iterator[Misfit]:
    """Sightings do not tell left from right, so each guess pairs them the cheaper way."""
    tolerance, pairings = max(LANDMARK_TOLERANCE, 2 * tolerance), []
    for xy, sureness, _, ways, is_lone_eye in targets.sightings:
        gaps = np.square(guesses.landmarks[:, ways, :2] - xy).sum(-1)
        costs = np.log1p(gaps / tolerance**2) @ sureness
        if is_lone_eye:  # That is the nearer one.
            costs = -guesses.landmarks[:, ways[:, 0], 2]
        pairings.append(ways[costs.argmin(1)])
    if pairings:
        marks = np.concatenate(pairings, axis=1)
        places = np.concatenate([each.xy for each in targets.sightings])
        weights = np.concatenate([each.weight * each.sureness for each in targets.sightings])
        errors = guesses.landmarks[guesses.each, marks, :2] - places
        probes = guesses.on_landmarks(np.repeat(marks, 2, axis=1), _x_then_y(*marks.shape))
        yield _paired(errors, probes, LANDMARK_WEIGHT * weights, tolerance)


def off_pins(guesses: Guesses, targets: Targets, weight: float) -> Iterator[Misfit]:
    """The user is right, however far away: the tolerance is the whole figure."""
    if not targets.pins:
        return
    joints = np.array([guesses.body.joint_names.index(name) for name in targets.pins])
    errors = guesses.joints[:, joints, :2] - targets.from_pixels(np.array([*targets.pins.values()]))
    directions = _x_then_y(len(errors), len(joints))
    probes = guesses.on_joints(np.repeat(joints, 2), 0 * directions, directions)
    yield _paired(errors, probes, np.full(len(joints), PIN_WEIGHT * weight), 1.0)


def off_head_circle(guesses: Guesses, targets: Targets) -> Iterator[Misfit]:
    body, count = guesses.body, len(guesses.rows)
    if not body.template.round_head:
        return
    skull = body.skull
    circle = targets.evidence.head_circle
    errors = guesses.centres[:, [skull], :2] - targets.from_pixels(circle[:2])
    directions = _x_then_y(count, 1)
    probes = guesses.on_beads(np.array([skull, skull]), 0 * directions, directions)
    yield _paired(errors, probes, np.array([4.0]), 0.05)
    growth = np.zeros((count, 1, len(free_numbers(body))), np.float32)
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
    slopes = guesses.slopes(guesses.on_joints(joints, arms, directions))
    slopes -= guesses.slopes(guesses.on_joints(joints, 0 * arms, directions))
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
        slopes = guesses.slopes(guesses.on_joints(feet, 0 * points, directions))
        slopes[..., -VIEW:] = 0
        return np.einsum("gpi,gpi->gp", points, directions), slopes

    heights, slopes = along(1)
    errors = heights - heights.mean(1, keepdims=True)
    yield Misfit(errors, slopes - slopes.mean(1, keepdims=True), weight, FEET_TOLERANCE)
    sideways, slopes = along(0)
    overlap = np.maximum(FEET_GAP - sideways[:, ::2] + sideways[:, 1::2], 0)
    crossing = (slopes[:, 1::2] - slopes[:, ::2]) * (overlap > 0)[..., None]
    yield Misfit(overlap, crossing, 20 * weight, 3 * FEET_GAP)


def _paired(errors: Array, slopes: Slopes | Probes, weights: Array, tolerance: float) -> Misfit:
    lengths = np.repeat(np.linalg.norm(errors, axis=-1), 2, axis=1)
    return Misfit(
        errors.reshape(len(errors), -1), slopes, np.repeat(weights, 2), tolerance, lengths
    )


def _x_then_y(guesses: int, points: int) -> Float[Array, "guesses probes 3"]:
    return np.tile(np.eye(3)[:2], (guesses, points, 1))
