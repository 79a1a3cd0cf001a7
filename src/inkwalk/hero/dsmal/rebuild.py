"""A figurine made again on D-SMAL's mesh, joints and skin weights, with the paint that it had."""

from dataclasses import replace

import numpy as np
import torch
from jaxtyping import Float
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from skimage.transform import SimilarityTransform

from inkwalk.arrays import Array, Transform
from inkwalk.hero.dsmal.dog import NAMES, Dog, squared_miss
from inkwalk.hero.dsmal.file import Dsmal
from inkwalk.hero.figurine import Figurine, Painted, Tufts
from inkwalk.hero.surfaces.mesh import Topology
from inkwalk.hero.surfaces.surface import Surface
from inkwalk.rig.clip import move_points
from inkwalk.rig.skeleton import Skeleton

STANDING, SUPPLE = 1e-4, 2e-6
"""How stiff the pose is against a standing figure, and against a fit in any pose."""
ROUNDS = 3
FACING_WEIGHT = 0.04
"""In body lengths: what a radian between two normals counts for in finding the nearest point."""
SMOOTHNESS = 0.5
"""Of per-vertex offsets, as a membrane's pull."""
TRUNK = 7
"""D-SMAL's first joints, which bend too little to hide which way a fit is turned."""


def rebuilt_on(model: Dsmal, figurine: Figurine) -> Figurine:
    """Without a BITE fit, D-SMAL takes the figurine's shape. With one, it takes only its stance."""
    (piece,), topology = figurine.pieces, Topology(model.faces, len(model.template))
    length = float(np.ptp(piece.surface.vertices, axis=0).max())
    ours = replace(piece.surface, vertices=piece.surface.vertices / length)
    dog = _laid_on(Dog(model), topology, ours, figurine.skeleton, length)
    fine, spread = topology.split
    weights = (spread @ model.weights).clip(0)
    weights /= weights.sum(axis=1, keepdims=True)

    def surface_of(dog: Dog) -> tuple[Surface, Array]:
        vertices, joints = (length * part.numpy().astype(float) for part in dog.posed())
        return Surface(fine.relax(spread @ vertices), fine, weights), joints

    matched, _ = surface_of(dog)
    surface, joints = surface_of(dog if model.bite is None else _bitten(model, model.bite, dog))
    old, lean = piece.surface, FACING_WEIGHT * length
    finder = KDTree(np.hstack([old.fine_points, lean * old.fine_normals]), balanced_tree=False)
    paints = finder.query(np.hstack([matched.fine_points, lean * matched.fine_normals]))[1]
    corners = paints[: fine.size]
    attention = old.topology.refine(np.broadcast_to(piece.attention, old.topology.size))[corners]
    firm = np.broadcast_to(piece.firm, len(piece.colours))[paints]

    sitting, tufts = figurine.sitting, figurine.tufts
    if sitting:
        drawn = old.moved(sitting.bones).fine_points[corners]
        bones = [_similarity(surface.vertices, drawn, shares)[:3] for shares in weights.T]
        sitting = replace(sitting, bones=np.stack(bones))
    if tufts:
        under = old.vertices[KDTree(old.vertices).query(tufts.splats.means)[1]]
        roots = KDTree(matched.vertices).query(under)[1]
        means = tufts.splats.means - under + surface.vertices[roots]
        tufts = Tufts(replace(tufts.splats, means=means), weights[roots])
    return replace(
        figurine,
        skeleton=Skeleton(NAMES, model.parents, joints),
        pieces=[Painted(surface, piece.colours[paints], attention, firm)],
        sitting=sitting,
        tufts=tufts,
    )


def _laid_on(dog: Dog, topology: Topology, ours: Surface, skeleton: Skeleton, length: float) -> Dog:
    """Joints meet first, then the two surfaces, and offsets close what gap is left."""
    shared = [joint for joint, name in enumerate(NAMES) if name in skeleton.names]
    wanted = skeleton.rest_positions[[skeleton.names.index(NAMES[j]) for j in shared]] / length
    joints = dog.posed()[1].numpy()[shared]
    scale = np.sqrt(wanted.var(axis=0).sum() / joints.var(axis=0).sum())
    dog.place = torch.tensor([*(wanted - scale * joints).mean(axis=0), np.log(scale)]).float()
    dog.fit(lambda _, joints: squared_miss(joints[shared], wanted), 10 * STANDING)

    target = np.hstack([ours.vertices, FACING_WEIGHT * ours.normals])
    finder, some = KDTree(target), target[:: len(target) // topology.size + 1]

    def pairs() -> tuple[Array, Array]:
        """Vertices and where they should be. Every part of either surface finds a partner."""
        vertices = dog.posed()[0].numpy()
        points = np.hstack([vertices, FACING_WEIGHT * topology.normals(vertices)])
        chosen = np.r_[np.arange(len(points)), KDTree(points).query(some)[1]]
        return chosen, np.vstack([target[finder.query(points)[1]], some])[:, :3]

    for _ in range(ROUNDS):
        chosen, places = pairs()
        dog.fit(lambda points, _: squared_miss(points[chosen], places), STANDING)  # noqa: B023
    for _ in range(ROUNDS):
        vertices, (chosen, places) = dog.posed()[0].numpy(), pairs()
        misses, votes = np.zeros((topology.size, 3)), np.bincount(chosen)
        np.add.at(misses, chosen, places - vertices[chosen])
        dog.offset_to(vertices + topology.membrane(misses / votes[:, None], SMOOTHNESS * votes))
    return dog


def _bitten(model: Dsmal, bite: Float[Array, "vertices 3"], standing: Dog) -> Dog:
    """BITE stores no parameters, so they are found again from its vertices."""
    vertices, joints = (part.numpy() for part in standing.posed())
    trunk = model.weights[:, :TRUNK].sum(axis=1)
    wanted = move_points(_similarity(bite, vertices, trunk)[:3], bite)
    dog = Dog(model)
    dog.place = standing.place.clone()
    for stiffness in (STANDING, SUPPLE, SUPPLE):
        dog.fit(lambda points, _: squared_miss(points, wanted), stiffness)
    dog.offset_to(wanted)
    dog.pose = standing.pose.clone()
    # Legs of other lengths would leave one end in the air.
    own = dog.posed()[1].numpy()
    paws = ["paw" in name for name in NAMES]
    slopes = [np.polyfit(each[paws, 2], each[paws, 1], 1)[0] for each in (own, joints)]
    level = Rotation.from_euler("x", np.arctan(slopes[0]) - np.arctan(slopes[1]))
    dog.pose[0] = torch.tensor((level * Rotation.from_rotvec(dog.pose[0].numpy())).as_rotvec())
    return dog


def _similarity(points: Array, wanted: Array, weights: Float[Array, " points"]) -> Transform:
    """The turn, scale and shift that best carry the weightiest of `points` to `wanted`."""
    chosen = np.argsort(-weights)[: max(np.count_nonzero(weights > weights.max() / 2), 30)]
    return np.asarray(SimilarityTransform.from_estimate(points[chosen], wanted[chosen]).params)
