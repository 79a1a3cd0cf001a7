"""From a cutout to a posed body: many rough starts, of which ever fewer are refined."""

from itertools import product

import cv2
import numpy as np
from jaxtyping import Int

from inkwalk.arrays import Array, Rgba
from inkwalk.hero.body import MIRROR_ANGLES, Body, Pose, Shape, body_model
from inkwalk.hero.evidence import Evidence, gather_evidence, working_copy
from inkwalk.hero.fitted import Fit, View
from inkwalk.hero.guess import LOG_SCALE, ROLL, SHIFT_X, SHIFT_Y, Guesses, Rows, pack, unpack
from inkwalk.hero.solver import Candidates, Stage, improve
from inkwalk.hero.targets import Targets
from inkwalk.schema import BodyKind

STARTS = 27
START_YAWS = (0.0, -0.5, 0.5)
LIKELY_POSTURE = 0.12
USUAL_ELEVATION = 0.12
ROUGH = Stage(steps=12, points=56, outline_weight=8, tolerance=0.05)
RETRY = Stage(steps=9, points=84, outline_weight=16, tolerance=0.03)
FINE = Stage(steps=16, points=280, outline_weight=26, tolerance=0.025)
RETRY_ROUNDS = (4, 3, 2)  # How many of the best candidates each round starts from.
RETRIES = 20
FINALISTS = 3


def fit_body(cutout: Rgba, body: BodyKind) -> Fit:
    """The template of this kind that best explains the cutout, whose alpha is the figure."""
    model = body_model(body)
    evidence = gather_evidence(working_copy(cutout), model)
    targets = Targets(model, evidence)
    rng = np.random.default_rng(0)
    candidates = improve(_starts(targets, rng), targets, ROUGH, rng)
    for parents in RETRY_ROUNDS:
        candidates = improve(
            _with_limbs_moved(candidates, parents, model, rng), targets, RETRY, rng
        )
    best = improve(candidates[np.arange(FINALISTS)], targets, FINE, rng)[np.arange(1)]
    return _in_cutout(best, targets, cutout)


def _in_cutout(best: Candidates, targets: Targets, cutout: Rgba) -> Fit:
    """The fit in the pixels of the cutout, rather than of its working copy."""
    body, evidence = targets.body, targets.evidence
    guess = Guesses(body, best.rows)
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
        posture=list(body.template.postures)[best.postures[0]],
        view=View(guess.turn[0], guess.scale.item() * targets.unit * zoom, root_xy),
        part_odds=cv2.resize(evidence.part_odds, cutout.shape[1::-1]),
        landmarks={name: moved(found, 1) for name, found in evidence.landmarks.items()},
        seen=evidence.seen,
        head_circle=moved(evidence.head_circle, zoom),
    )


def _starts(targets: Targets, rng: np.random.Generator) -> Candidates:
    body, evidence = targets.body, targets.evidence
    names = list(body.template.postures)
    odds = [evidence.posture_odds[name] for name in names]
    likely = [i for i, chance in enumerate(odds) if chance > LIKELY_POSTURE * max(odds)]
    kinds = list(product(START_YAWS, likely if targets.has_legs else [0]))
    turns, postures = np.array([kinds[i % len(kinds)] for i in range(STARTS)]).T
    postures = postures.astype(int)
    view = np.zeros((STARTS, 6))
    view[:, 0], view[:, 1] = np.arctan2(*evidence.facing[0]) + turns, USUAL_ELEVATION
    poses = np.stack([_in_some_variant(body, body.posture(names[i]), rng) for i in postures])
    usual = pack(poses, np.stack([_some_build(body, rng) for _ in poses]), view)
    rows = usual.copy()
    unpack(body, rows)[0][len(kinds) :] += rng.normal(
        0, 0.6 * body.freedom, poses[len(kinds) :].shape
    )
    if body.template.round_head:
        rows[1::2, ROLL] = _lean(evidence)
    _place(rows, targets, by_head=rng.random(STARTS) < (0.3 if targets.has_legs else 0.8))
    return Candidates(rows, usual, postures)


def _lean(evidence: Evidence) -> float:
    """The roll that puts an upright body's head where it is drawn."""
    across, down = evidence.head_circle[:2] - np.argwhere(evidence.mask).mean(0)[::-1]
    return float(np.arctan2(-across, -down))


def _some_build(body: Body, rng: np.random.Generator) -> Shape:
    builds = list(body.template.builds.values())
    return body.shape(**builds[0 if rng.random() < 0.3 else rng.integers(len(builds))])


def _in_some_variant(body: Body, pose: Pose, rng: np.random.Generator) -> Pose:
    variants = list(body.template.variants.values())
    if not variants:
        return pose
    varied = body.angles(dict.fromkeys(variants[0], (1, 1, 1))) != 0
    choices = [body.rest_pose, *map(body.angles, variants)]
    return np.where(varied, choices[rng.integers(len(choices))], pose)


def _place(rows: Rows, targets: Targets, by_head: Array) -> None:
    """Scales and shifts each guess on to the whole figure, or on to its head."""
    body, evidence = targets.body, targets.evidence
    guesses = Guesses(body, rows)
    areas = np.prod(guesses.radii, axis=-1) ** 0.5 * targets.active
    shares = (areas / areas.sum(1, keepdims=True))[..., None]
    middles = (guesses.centres[..., :2] * shares).sum(1)
    spans = np.sqrt(((guesses.centres[..., :2] - middles[:, None]) ** 2 * shares).sum((1, 2)))
    pixels = targets.from_pixels(np.argwhere(evidence.mask)[:, ::-1])
    span = max(np.sqrt(pixels.var(0).sum()), 0.1)
    skull = body.skull
    head_scales = evidence.head_circle[2] / targets.unit / guesses.radii[:, skull, 0]
    scales = np.where(by_head, 0.8 * head_scales, span / (spans + 0.03))
    anchors = np.where(by_head[:, None], guesses.centres[:, skull, :2], middles)
    goals = np.where(
        by_head[:, None], targets.from_pixels(evidence.head_circle[:2]), pixels.mean(0)
    )
    rows[:, [SHIFT_X, SHIFT_Y]] = goals - scales[:, None] * anchors
    rows[:, LOG_SCALE] = np.log(scales)


def _with_limbs_moved(
    ranked: Candidates, parents: int, body: Body, rng: np.random.Generator
) -> Candidates:
    """The best few, and copies with limbs swapped or thrown elsewhere: small steps do neither."""
    children = ranked[np.arange(RETRIES) % parents]
    poses, usual = (unpack(body, rows)[0][parents:] for rows in (children.rows, children.usual))
    shapes, builds = (unpack(body, rows)[1] for rows in (children.rows, children.usual))
    for child in range(parents, RETRIES, 3):
        build = _some_build(body, rng)
        shapes[child] += (build - builds[child]) / 3
        builds[child] = build
    limbs = _limbs(body)
    for pose, expected in zip(poses, usual, strict=True):
        varied = _in_some_variant(body, expected, rng)
        pose[varied != expected] = varied[varied != expected]
        expected[:] = varied
        for limb in (limbs[i] for i in rng.choice(len(limbs), 2, replace=False)):
            twins = body.twins[limb]
            if body.template.usual_yaw and twins[0] != limb[0] and rng.random() < 0.6:
                pose[[*limb, *twins]] = pose[[*twins, *limb]] * MIRROR_ANGLES
            else:
                pose[limb] = expected[limb] + rng.normal(0, body.freedom[limb])
    return children


def _limbs(body: Body) -> list[Int[Array, " joints"]]:
    """Each run of joints that leaves the trunk, but for the neck."""
    trunk = body.joint_names.index("head") + 1
    runs: list[list[int]] = []
    for joint in range(trunk, len(body.joints)):
        if body.parents[joint] < trunk:
            runs.append([])
        runs[-1].append(joint)
    return [np.array(run) for run in runs if len(run) > 1]
