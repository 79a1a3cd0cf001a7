"""Where a fit starts, and the leaps by which it gets out of a wrong start."""

from functools import cache
from itertools import product

import numpy as np
from jaxtyping import Int

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import MIRROR_ANGLES, Body, Pose
from inkwalk.hero.fitting.ellipses import outside
from inkwalk.hero.fitting.evidence import Evidence
from inkwalk.hero.fitting.guess import Guesses, Rows, pack, unpack
from inkwalk.hero.fitting.prior import Candidates
from inkwalk.hero.fitting.slopes import LOG_SCALE, ROLL, SHIFT_X, SHIFT_Y
from inkwalk.hero.fitting.targets import Targets

STARTS = 36
START_YAWS = (0.0, -0.5, 0.5)
LIKELY_POSTURE = 0.12
USUAL_ELEVATION = 0.12
RETRIES = 24
OTHER_VARIANT = 0.4
TUCKS = 120
TUCK_EFFORT = 0.001  # Of two ways to hide a limb, the smaller turn wins.


def first_guesses(targets: Targets, rng: np.random.Generator) -> Candidates:
    body, evidence = targets.body, targets.evidence
    odds = [evidence.posture_odds[name] for name in body.posture_names]
    likely = [i for i, chance in enumerate(odds) if chance > LIKELY_POSTURE * max(odds)]
    if not targets.has_legs:  # Only a posture that tilts the trunk could show.
        likely = [0, *(i for i, its in enumerate(body.template.postures.values()) if "hips" in its)]
    kinds = list(product(START_YAWS, likely))
    turns, postures = np.array([kinds[i % len(kinds)] for i in range(STARTS)]).T
    postures, builds = postures.astype(int), _some_builds(targets, STARTS, rng)
    view = np.zeros((STARTS, 6))
    view[:, 0], view[:, 1] = np.arctan2(*evidence.facing[0]) + turns, USUAL_ELEVATION
    view[:, 1] += [body.template.seen_from_above.get(body.posture_names[i], 0) for i in postures]
    poses = np.stack([_usual_pose(body, *kind, rng) for kind in zip(postures, builds, strict=True)])
    usual = pack(poses, body.build_shapes[builds], view)
    rows = usual.copy()
    shaken = unpack(body, rows)[0][len(kinds) :]
    shaken += rng.normal(0, 0.5 * body.freedom, shaken.shape)
    if body.template.round_head:
        rows[1::2, ROLL] = _lean(evidence)
    _place(rows, targets, by_head=rng.random(STARTS) < (0.3 if targets.has_legs else 0.8))
    return Candidates(rows, usual, postures, builds)


def with_leaps(
    ranked: Candidates, parents: int, targets: Targets, rng: np.random.Generator
) -> Candidates:
    """The best few, and copies of another build or with limbs moved: small steps do neither."""
    body, children = targets.body, ranked[np.arange(RETRIES) % parents]
    (poses, shapes), (usual_poses, usual_shapes) = (
        unpack(body, rows) for rows in (children.rows, children.usual)
    )
    limbs = _limbs(body)
    for child, build in enumerate(_some_builds(targets, RETRIES - parents, rng), start=parents):
        pose, expected = poses[child], usual_poses[child]
        rebuilt = rng.random() < 0.4
        if rebuilt:
            children.builds[child] = build
            shapes[child] += (body.build_shapes[build] - usual_shapes[child]) / 3
            usual_shapes[child] = body.build_shapes[build]
        varied = _usual_pose(body, children.postures[child], children.builds[child], rng)
        changed = _varying(body) & (varied != expected)
        pose[changed], expected[:] = varied[changed], varied
        for limb in (limbs[i] for i in rng.choice(len(limbs), 0 if rebuilt else 2, replace=False)):
            twins = body.twins[limb]
            if body.template.usual_yaw and twins[0] != limb[0] and rng.random() < 0.6:
                pose[[*limb, *twins]] = pose[[*twins, *limb]] * MIRROR_ANGLES
            else:
                pose[limb] = expected[limb] + rng.normal(0, body.freedom[limb])
    return children


def tucked_away(best: Rows, targets: Targets) -> Rows:
    """One guess, with any tail or arm that the picture lacks turned out of sight."""
    body, rng = targets.body, np.random.default_rng(0)
    for limb in _limbs(body):
        beads = np.isin(body.beads.joints, limb)
        names = {body.joint_names[joint] for joint in limb}
        if targets.confined[beads].any() or not names.isdisjoint(targets.pins):
            continue
        tries = np.repeat(best, TUCKS, axis=0)
        turns = rng.normal(0, np.linspace(0, 1.3, TUCKS)[:, None, None], (TUCKS, 2, 3))
        unpack(body, tries)[0][:, limb[:2]] += turns
        guesses = Guesses(body, tries)
        centres, figure = guesses.centres.compress(beads, axis=1), np.full(beads.sum(), -1)
        out = outside(targets.fields, figure, centres)[0] + guesses.radii[:, beads].min(-1)
        ahead = centres[..., 2] - guesses.joints[:, limb[:1], 2]
        if out[0].max() < 0:
            continue
        showing = (np.maximum(out, 0) + 0.3 * np.maximum(ahead, 0)).mean(1)
        best = tries[[np.argmin(showing + TUCK_EFFORT * np.square(turns).sum((1, 2)))]]
    return best


def _lean(evidence: Evidence) -> float:
    """The roll that puts an upright body's head where it is drawn."""
    across, down = evidence.head_circle[:2] - np.argwhere(evidence.mask).mean(0)[::-1]
    return float(np.arctan2(-across, -down))


def _some_builds(targets: Targets, count: int, rng: np.random.Generator) -> Int[Array, " count"]:
    """The likelier ones more often, but rare ones too, in any order."""
    shares = np.cumsum(np.sqrt(targets.build_odds))
    shares /= shares[-1]
    return rng.permutation(np.searchsorted(shares, (np.arange(count) + rng.random()) / count))


def _usual_pose(body: Body, posture: int, build: int, rng: np.random.Generator) -> Pose:
    pose = body.posture(body.posture_names[posture], body.build_names[build])
    variants = list(body.template.variants.values())
    if not variants or rng.random() > OTHER_VARIANT:
        return pose
    return np.where(_varying(body), body.angles(variants[rng.integers(len(variants))]), pose)


@cache
def _varying(body: Body) -> Array:
    """The angles that the variants are about."""
    names = [name for variant in body.template.variants.values() for name in variant]
    varying: Array = body.angles(dict.fromkeys(names, (1, 1, 1))) != 0
    return varying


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


@cache
def _limbs(body: Body) -> list[Int[Array, " joints"]]:
    """The joints of each arm, leg and tail."""
    trunk = body.lineage[body.joint_names.index("head")]
    runs = [
        np.flatnonzero(body.lineage[:, root])
        for root in np.flatnonzero(~trunk & trunk[body.parents])
    ]
    return [run for run in runs if len(run) > 2]
