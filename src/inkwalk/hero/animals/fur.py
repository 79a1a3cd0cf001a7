"""The lie of an animal's fur, and strands that follow it."""

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.figurine import Tufts
from inkwalk.ink.rasters import ramp
from inkwalk.rig.skeleton import Skeleton
from inkwalk.splats import Gaussians, unit

MOST_TUFTS = 13_000
DOWN, BACK = np.array([0.0, -1.0, 0.0]), np.array([0.0, 0.0, -1.0])
LENGTHS = {
    "tail": 1.5, "ear": 0.6, "jaw": 0.25, "head": 0.6, "neck": 1.2, "paw": 0.2, "toes": 0.1,
    "wrist": 0.3, "hock": 0.35, "elbow": 0.55, "knee": 0.7,
}  # fmt: skip
"""Of fur on joints with these words in their names, beside that on the back."""
LONGEST = 0.085
"""A strand on the back of the fluffiest coat, as a share of the height of the hips."""
SHORTEST = 0.015
"""A shorter one would only thicken a leg."""
UNDERCOAT = 0.15
"""How far strands stand off the skin, as a share of their length."""
STRAND_WIDTH = 0.0036
LIFT = 0.33
"""The tangent of the angle at which a strand leaves the skin."""
UNRULY = 0.2
LOCK = 0.05
"""Strands this near each other lean and shine together."""
SHEEN = 0.05


def fur_flow(
    points: Float[Array, "points 3"],
    normals: Float[Array, "points 3"],
    weights: Float[Array, "points joints"],
    skeleton: Skeleton,
) -> Float[Array, "points 3"]:
    """Unit tangents on a standing animal: away from the nose, down the flanks, along the limbs."""
    joints, names = skeleton.rest_positions, skeleton.names
    outwards = unit(joints - joints[skeleton.parents] + 1e-9)
    for index, parent in enumerate(skeleton.parents[1:], start=1):
        if _has(names[parent], "tail", "ear") and not _has(names[index], "tail_1"):
            outwards[parent] = unit(joints[index] - joints[parent] + 1e-9)
    ways = np.tile(BACK + 0.55 * DOWN, (len(names), 1))
    for index, name in enumerate(names):
        if _has(name, "tail", "ear"):
            ways[index] = outwards[index] + 0.35 * DOWN
        elif _has(name, "neck", "scapula", "shoulder", "_hip"):
            ways[index] = DOWN + 0.5 * BACK
        elif _has(name, "left", "right"):
            ways[index] = DOWN + 0.1 * BACK
    face = _share(weights, skeleton, "head", "jaw")
    from_nose = unit(points - _nose(points, face) + 1e-6 * BACK) + 0.25 * DOWN
    flow = weights @ ways + face[:, None] * (from_nose - ways[names.index("head")])
    flow += ramp(normals[:, 2:], 0.3, 0.9) * (1 - face[:, None]) * DOWN  # A bib hangs straight.
    return unit(flow - normals * np.sum(flow * normals, axis=1, keepdims=True) + 1e-6)


def fur_lengths(
    points: Float[Array, "points 3"],
    normals: Float[Array, "points 3"],
    weights: Float[Array, "points joints"],
    skeleton: Skeleton,
) -> Float[Array, " points"]:
    """Beside the back's: longer on ruff, tail, belly and breeches, and none on the face."""
    of_joints = [
        next((length for word, length in LENGTHS.items() if word in name), 1.0)
        for name in skeleton.names
    ]
    face = _share(weights, skeleton, "head", "jaw")
    from_nose = np.linalg.norm(points - _nose(points, face), axis=1)
    head = np.percentile(from_nose[face >= face.max() / 2], 98)
    bare = face * ramp(from_nose / head, 0.75, 0.55)
    feathers = _share(weights, skeleton, "_hip", "knee", "elbow") * ramp(-normals[:, 2], 0.2, 0.8)
    fringe = _share(weights, skeleton, "chest", "spine") * ramp(-normals[:, 1], 0.3, 0.9)
    return np.asarray((weights @ of_joints + 0.5 * feathers + 0.3 * fringe) * (1 - bare).clip(0))


def grow_tufts(
    points: Float[Array, "points 3"],
    normals: Float[Array, "points 3"],
    colours: Float[Array, "points 3"],
    weights: Float[Array, "points joints"],
    skeleton: Skeleton,
    fluffiness: Float[Array, " points"] | float,
    curliness: float = 0.0,
) -> Tufts:
    """A strand at each point of a standing animal whose fur is long enough to show.

    `fluffiness` runs from zero, for a sleek coat or none, to one. Spread the points evenly.
    """
    rng = np.random.default_rng(0)
    size = _size(points, skeleton)
    lengths = fur_lengths(points, normals, weights, skeleton) * fluffiness * LONGEST * size
    lengths *= rng.uniform(0.65, 1.25, len(points)) * (1 - 0.55 * curliness)
    waves = rng.normal(size=(3, 4, 6)) * 2 / (LOCK * size)
    phases = np.einsum("pk,kcw->pcw", points * [1, 0.5, 0.6], waves) + rng.uniform(0, 7, (4, 6))
    whims = 0.8 * np.sin(phases).sum(axis=2) / np.sqrt(3) + 0.6 * rng.normal(size=(len(points), 4))

    flow = fur_flow(points, normals, weights, skeleton)
    sideways = np.cross(normals, flow)
    lift = LIFT * (1 + curliness) * np.exp(0.35 * whims[:, :1])
    along = unit(flow + lift * normals + (UNRULY + curliness) * whims[:, 1:2] * sideways)
    across = unit(np.cross(along, normals))
    width = STRAND_WIDTH * size * np.sqrt(lengths / (LONGEST * size)).clip(0.5, 1.1)[:, None]
    axes = [along * lengths[:, None] / 3.4, across * width, np.cross(along, across) * width]
    # Centred over its point, a strand leaves the markings where they are.
    means = points + normals * (0.45 * lift * lengths[:, None])
    shine = 1.01 + SHEEN * whims[:, 2:3].clip(-2, 2) * (1.5 - colours.max(axis=1, keepdims=True))
    splats = Gaussians(
        means, np.stack(axes, axis=2), (colours * shine).clip(0, 1), np.full(len(means), 0.85)
    )
    shows = (lengths > SHORTEST * (1 - 0.4 * curliness) * size) & (
        means[:, 1] - lengths / 2 > points[:, 1].min()
    )
    return Tufts(splats[shows], weights[shows])


def coat_depths(
    points: Float[Array, "points 3"],
    normals: Float[Array, "points 3"],
    weights: Float[Array, "points joints"],
    skeleton: Skeleton,
) -> Float[Array, " points"]:
    """How much the fluffiest coat's tufts add to the outline."""
    lengths = fur_lengths(points, normals, weights, skeleton)
    return np.asarray(UNDERCOAT * LONGEST * _size(points, skeleton) * lengths)


def _size(points: Array, skeleton: Skeleton) -> float:
    """The height of the hips, or what it would be on a dog of this length with ordinary legs."""
    joints = dict(zip(skeleton.names, skeleton.rest_positions, strict=True))
    length = float(np.linalg.norm(joints["neck"] - joints["hips"]))
    return float(joints["hips"][1] - points[:, 1].min() + length) / 2


def _nose(points: Array, face: Array) -> Array:
    on_face = points[face >= face.max() / 2]
    return np.asarray(on_face[on_face[:, 2].argmax()] * [0, 1, 1])


def _share(weights: Array, skeleton: Skeleton, *words: str) -> Float[Array, " points"]:
    return np.asarray(weights[:, [_has(name, *words) for name in skeleton.names]].sum(axis=1))


def _has(name: str, *words: str) -> bool:
    return any(word in name for word in words)
