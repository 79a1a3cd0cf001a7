"""One closed, skinned surface round a body's ellipsoids."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from jaxtyping import Float, Int
from numba import njit
from scipy.spatial import KDTree

from inkwalk.arrays import Array, Vector
from inkwalk.hero.bodies.body import Body, Posed
from inkwalk.hero.surfaces.mesh import Lens, Topology, contour, joined
from inkwalk.ink.rasters import ramp
from inkwalk.rig.clip import Bones, move_points
from inkwalk.splats import unit
from inkwalk.splats.triples import column_at, dot, dots, triple_at

MIRROR = np.array([-1.0, 1.0, 1.0])
BEAD_DENSITY = 4
"""Pose a body this densely for meshing, or its limbs look like strings of beads."""
SURVEY_VOXEL = 0.04
"""A first, coarse mesh measures the area, and so the voxel that gives the vertices asked for."""
THINNEST = 0.95
"""In voxels: a thinner limb or ear would break up."""
CHAIN_BLEND = 0.005
"""The distance over which one chain's claim on the surface gives way to another's."""
JOINT_SOFTNESS = 0.3
"""Skin weights blend over this share of a limb's radius."""
FAR = 9.0
PLAIN = Lens(np.zeros(3))


@dataclass(frozen=True)
class Surface:
    vertices: Float[Array, "vertices 3"]
    topology: Topology
    weights: Float[Array, "vertices joints"]

    @cached_property
    def normals(self) -> Float[Array, "vertices 3"]:
        return unit(self.topology.blur(self.topology.normals(self.vertices), 1))

    @cached_property
    def fine_points(self) -> Float[Array, "fine 3"]:
        """The points that carry paint, four to an edge."""
        return self.topology.refine(self.vertices)

    @cached_property
    def fine_normals(self) -> Float[Array, "fine 3"]:
        return unit(self.topology.refine(self.normals))

    @cached_property
    def spacing(self) -> float:
        """The mean length of an edge."""
        starts, ends = self.vertices[self.topology.faces[:, :2].T]
        return float(np.linalg.norm(ends - starts, axis=1).mean())

    @cached_property
    def areas(self) -> Float[Array, " vertices"]:
        """Each vertex's share of the surface."""
        a, b, c = self.vertices[self.topology.faces.T]
        thirds = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 6
        return np.bincount(self.topology.faces.ravel(), thirds.repeat(3), self.topology.size)

    def moved(self, bones: Bones) -> Self:
        maps = (self.weights @ bones.reshape(-1, 12)).reshape(-1, 3, 4)
        return replace(self, vertices=move_points(maps, self.vertices))


@dataclass(frozen=True)
class BodySurface(Surface):
    body: Body
    chains: Float[Array, "vertices chains"]
    """How much of each vertex belongs to each of `body.chains`."""
    thickness: Float[Array, " vertices"]
    """The radius of the limb under each vertex."""
    twins: Int[Array, " vertices"]
    """Each vertex's mirror image."""

    def share(self, *names: str) -> Float[Array, " vertices"]:
        """How much of each vertex belongs to the chains or parts of these names."""
        chosen = [chain.name in names or chain.part in names for chain in self.body.chains]
        return np.asarray(self.chains[:, chosen].sum(axis=1))


@dataclass(frozen=True)
class Ellipsoids:
    centres: Float[Array, "ellipsoids 3"]
    rotations: Float[Array, "ellipsoids 3 3"]
    radii: Float[Array, "ellipsoids 3"]

    def bounds(self, margin: float) -> tuple[Vector, Vector]:
        reach = np.linalg.norm(self.rotations * self.radii[:, None], axis=2) + margin
        return (self.centres - reach).min(axis=0), (self.centres + reach).max(axis=0)

    def distances(self, points: Float[Array, "*points 3"]) -> Float[Array, "*points"]:
        """Signed distances to their union, exact only near it."""
        flat = np.ascontiguousarray(points.reshape(-1, 3), np.float32)
        to_unit_ball = np.ascontiguousarray(self.rotations / self.radii[:, None], np.float32)
        centres, radii = (np.ascontiguousarray(a, np.float32) for a in (self.centres, self.radii))
        return np.asarray(_distances(flat, centres, to_unit_ball, radii)).reshape(points.shape[:-1])


def body_surface(
    body: Body,
    posed: Posed,
    vertex_count: int = 16_000,
    without: Collection[str] = (),
    loose: Collection[str] = (),
    lens: Lens = PLAIN,
) -> BodySurface:
    """The smooth union of a symmetrically posed body's chains, less the parts in `without`.

    Pose the body at `BEAD_DENSITY`, with limbs apart so that they do not fuse. The chains named
    in `loose` are a closed surface of their own, which can part from the rest.
    """
    kept = [i for i, chain in enumerate(body.chains) if chain.part not in without]
    _, survey = _union(body, _chains(posed, kept, SURVEY_VOXEL, lens), SURVEY_VOXEL, lens)
    voxel = SURVEY_VOXEL * float(np.sqrt(survey.size / vertex_count))
    chains = _chains(posed, kept, voxel, lens)
    is_loose = np.array([chain.name in loose for chain in body.chains])
    groups = [{i: c for i, c in chains.items() if is_loose[i] == own} for own in (False, True)]
    meshes = [_union(body, group, voxel, lens) for group in groups if group]
    vertices, topology = joined(meshes)
    on_loose = np.arange(topology.size) >= meshes[0][1].size
    apart = vertices + FAR * on_loose[:, None] * [0, 1, 0]
    twins = KDTree(apart).query(apart * MIRROR)[1]

    distances = np.full((len(vertices), len(body.chains)), FAR)
    radii = np.zeros(len(body.chains))
    for index, chain in chains.items():
        distances[:, index] = np.where(on_loose == is_loose[index], chain.distances(vertices), FAR)
        skirted = body.chains[index].part == "skirt"
        radii[index] = chain.radii.max() if skirted else chain.radii.min(axis=1).mean()
    shares = _claims(distances)
    thickness = shares @ radii

    vertices = topology.relax(vertices)
    trunk = ramp(shares @ [c.part in ("torso", "skirt") for c in body.chains], 0.3, 0.9)
    for _ in range(12):  # Irons out the waists between the trunk's ellipsoids.
        vertices += trunk[:, None] * (topology.blur(vertices, 1) - vertices)
    vertices = (vertices + vertices[twins] * MIRROR) / 2

    # A skirt has no bones of its own: it moves with whatever is under it.
    distances[:, [chain.part == "skirt" for chain in body.chains]] = FAR
    joints = [body.joint_names.index(chain.joint) for chain in body.chains]
    rigid = _claims(distances) @ np.eye(len(body.joints))[joints]
    edges = voxel / lens.power_at(vertices)
    weights = topology.membrane(rigid, (edges / (JOINT_SOFTNESS * thickness)) ** 2).clip(0)
    weights /= weights.sum(axis=1, keepdims=True)
    return BodySurface(vertices, topology, weights, body, shares, thickness, twins)


def bones_between(start: Posed, end: Posed) -> Bones:
    """The bones that carry a surface made round `start` to `end`."""
    turns = end.joint_rotations @ start.joint_rotations.transpose(0, 2, 1)
    shifts = end.joint_positions - np.einsum("jab,jb->ja", turns, start.joint_positions)
    return np.concatenate([turns, shifts[..., None]], axis=2)


def grid_points(low: Vector, high: Vector, voxel: float) -> Float[Array, "x y z 3"]:
    """A grid that covers a box, with x = 0 halfway between two of its planes."""
    first, last = np.floor(low / voxel - 0.5), np.ceil(high / voxel - 0.5)
    axes = [(np.arange(a, b + 1) + 0.5) * voxel for a, b in zip(first, last, strict=True)]
    return np.stack(np.meshgrid(*axes, indexing="ij", copy=False), axis=-1, dtype=np.float32)


def _chains(posed: Posed, kept: list[int], voxel: float, lens: Lens) -> dict[int, Ellipsoids]:
    radii = np.maximum(posed.radii, THINNEST * voxel / lens.power_at(posed.centres)[:, None])
    members = {index: posed.beads.chains == index for index in kept}
    return {
        index: Ellipsoids(posed.centres[beads], posed.rotations[beads], radii[beads])
        for index, beads in members.items()
    }


def _union(
    body: Body, chains: dict[int, Ellipsoids], voxel: float, lens: Lens
) -> tuple[Array, Topology]:
    boxes = {}
    for index, chain in chains.items():
        sides = np.linspace(*chain.bounds(2 * body.chains[index].blend + 2 * voxel), 7).T
        lattice = lens.enlarged(np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 3))
        boxes[index] = lattice.min(axis=0), lattice.max(axis=0)
    corners = np.concatenate(list(boxes.values()))
    low, high = corners.min(axis=0), corners.max(axis=0)
    high[0] = max(high[0], -low[0])
    low[0] = 0.6 * voxel
    grid = grid_points(low, high, voxel)
    origin = grid[0, 0, 0]
    half = np.full(grid.shape[:3], FAR, np.float32)
    for index, chain in chains.items():
        if body.chains[index].name.startswith("right"):
            continue
        starts, stops = ((np.array(boxes[index]) - origin) / voxel).clip(0).astype(int)
        box = tuple(slice(start, stop + 2) for start, stop in zip(starts, stops, strict=True))
        near, fillet = chain.distances(lens.restored(grid[box])), 2 * body.chains[index].blend
        overlap = np.maximum(fillet - np.abs(half[box] - near), 0)
        half[box] = np.minimum(half[box], near) - overlap**2 / (4 * fillet)
    whole = np.concatenate([half[::-1], half]).clip(None, 2 * voxel)
    vertices, topology = contour(whole, np.array([-grid[-1, 0, 0, 0], *origin[1:]]), voxel)
    return lens.restored(vertices), topology


def _claims(distances: Float[Array, "vertices chains"]) -> Float[Array, "vertices chains"]:
    claims = np.exp((distances.min(axis=1, keepdims=True) - distances) / CHAIN_BLEND)
    return np.asarray(claims / claims.sum(axis=1, keepdims=True))


@njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _distances(points: Array, centres: Array, to_unit_ball: Array, radii: Array) -> Array:
    """In single precision and with the points innermost, so that several are measured at once."""
    nearest = np.full(len(points), FAR, np.float32)
    x, y, z = points[:, 0].copy(), points[:, 1].copy(), points[:, 2].copy()
    for e in range(len(centres)):
        axes = (
            column_at(to_unit_ball, e, 0),
            column_at(to_unit_ball, e, 1),
            column_at(to_unit_ball, e, 2),
        )
        (cx, cy, cz), (ra, rb, rc) = triple_at(centres, e, 0), triple_at(radii, e, 0)
        for i in range(len(nearest)):
            along = dots(axes, (x[i] - cx, y[i] - cy, z[i] - cz))
            slope, level = (along[0] / ra, along[1] / rb, along[2] / rc), dot(along, along)
            distance = (level - np.sqrt(level)) / np.sqrt(dot(slope, slope) + np.float32(1e-12))
            nearest[i] = min(nearest[i], distance - np.float32(1e-7))
    return nearest
