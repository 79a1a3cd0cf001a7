"""Splats that move, turn and scale with their ten nearest faces, as in docs/formats.md.

`player/src/game/figure/tether.ts` is its twin.
"""

import numpy as np
from jaxtyping import Float, Int
from numba import njit, prange
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array
from inkwalk.rig.hero import Mesh, Skin, Tether
from inkwalk.splats import unit
from inkwalk.splats.cores import parallel_kernel
from inkwalk.splats.triples import Triple, cross, dot, plus, set_column, times, triple_at

TIES = 10
MOST_FACES = 1 << 16
CLOSEST = 1e-8
"""In metres. A splat on a face's very centre would have an infinite weight."""
FLATTEST = 1e-4
"""A face has no frame when twice its area is under this share of its perimeter squared."""
CANDIDATES = 64
LEAST_KINSHIP = 0.3
"""A face that shares less skin weight with a splat is on another limb, however near it lies."""

# The columns of a face's motion.
_REST, _POSED, _TURN, _GROWTH = 0, 3, 6, 10

Maps = tuple[Float[Array, "splats 3 4"], Float[Array, "splats 3 3"]]
"""From rest to posed: for each splat's centre, and for its axes."""


def tie(points: Float[Array, "splats 3"], mesh: Mesh, skin: Skin) -> Tether:
    """Each point's ten nearest faces, less those of a limb or lip that its skin does not follow."""
    # The least of its corners, so that a face that spans two limbs belongs to neither.
    centres, weights = mesh.vertices[mesh.faces].mean(axis=1), _corner_weights(mesh).min(axis=1)
    tree, shares = KDTree(centres), skin.shares

    def nearest(chosen: Array, count: int) -> tuple[Array, Array]:
        some = points[chosen]
        faces = tree.query(some, min(count, len(centres)), workers=-1)[1].reshape(len(some), -1)
        faces = np.pad(faces, ((0, 0), (0, count - faces.shape[1])), "edge")
        return faces, _strangers(weights, faces, skin.joints[chosen], shares[chosen])

    faces, strangers = nearest(np.arange(len(points)), TIES)
    if len(torn := np.flatnonzero(strangers.any(axis=1))):
        more, strangers = nearest(torn, CANDIDATES)
        order = np.argsort(strangers, axis=1, kind="stable")[:, :TIES]
        lead = np.take_along_axis(more, order[:, :1], axis=1)
        kin = np.where(strangers, lead, more)
        faces[torn] = np.take_along_axis(kin, order, axis=1)
    return faces.astype(np.uint16)


def face_weights(mesh: Mesh) -> Float[Array, "faces joints"]:
    """The mean skin weights of each face's corners, up to the last joint that has any."""
    return np.asarray(_corner_weights(mesh).mean(axis=1))


def _corner_weights(mesh: Mesh) -> Float[Array, "faces 3 joints"]:
    places = np.arange(len(mesh.vertices)).repeat(4), mesh.skin.joints.ravel()
    weights = sparse.coo_array((mesh.skin.shares.ravel().astype(np.float32), places))
    return np.asarray(weights.toarray()[mesh.faces])


def tie_shares(points: Float[Array, "splats 3"], tether: Tether, mesh: Mesh) -> sparse.csr_array:
    """A row for each point, with the weight that it gives each face."""
    centres = mesh.vertices[mesh.faces].mean(axis=1)
    shares = 1 / np.maximum(np.linalg.norm(centres[tether] - points[:, None], axis=2), CLOSEST)
    shares /= shares.sum(axis=1, keepdims=True)
    rows = shares.ravel(), tether.ravel(), np.arange(0, tether.size + 1, TIES)
    return sparse.csr_array(rows, shape=(len(points), len(centres)))


def follow_faces(
    points: Float[Array, "splats 3"],
    tether: Tether,
    faces: Int[Array, "faces 3"],
    rest: Float[Array, "vertices 3"],
    posed: Float[Array, "vertices 3"],
    size: float = 1.0,
) -> Maps:
    """`size` is the scale of the whole, which the published rule would only partly follow."""
    count = len(points)
    maps = np.empty((count, 3, 4), np.float32), np.empty((count, 3, 3), np.float32)
    motions = _motions(rest[faces].astype(np.float64), posed[faces].astype(np.float64), size)
    _follow(np.ascontiguousarray(points, np.float32), tether, motions, size, *maps)
    return maps


def face_frames(corners: Float[Array, "faces 3 3"]) -> Float[Array, "faces 3 3"]:
    """Columns along the first edge, across it, and out of the face."""
    along = unit(corners[:, 1] - corners[:, 0])
    out = unit(np.cross(along, corners[:, 2] - corners[:, 0]))
    return np.stack([along, np.cross(out, along), out], axis=2)


def _measured(corners: Float[Array, "faces 3 3"]) -> tuple[Array, Array]:
    """Each face's perimeter, and whether it has a frame."""
    sides = np.roll(corners, -1, axis=1) - corners
    perimeters = np.linalg.norm(sides, axis=2).sum(axis=1)
    spread = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    return perimeters, spread > FLATTEST * perimeters**2


def _motions(rest: Array, posed: Array, size: float) -> Float[Array, "faces 11"]:
    (before, was_sound), (after, is_sound) = _measured(rest), _measured(posed)
    sound = was_sound & is_sound
    turns = np.where(sound[:, None, None], face_frames(posed) @ face_frames(rest).mT, np.eye(3))
    growth = np.sqrt(size * np.divide(after, before, out=np.full(len(rest), size), where=sound))
    quats_xyzw = Rotation.from_matrix(turns, assume_valid=True).as_quat()
    return np.column_stack([rest.mean(axis=1), posed.mean(axis=1), quats_xyzw, growth])


@njit(cache=True)
def _strangers(weights: Array, faces: Array, joints: Array, shares: Array) -> Array:
    """Which of each point's faces do not move with it."""
    strangers = np.empty(faces.shape, np.bool_)
    for i in range(len(faces)):
        for k in range(faces.shape[1]):
            shared = 0.0
            for j in range(4):
                if joints[i, j] < weights.shape[1]:
                    shared += min(shares[i, j], weights[faces[i, k], joints[i, j]])
            strangers[i, k] = shared < LEAST_KINSHIP
    return strangers


@njit(cache=True, fastmath=True, forceinline=True)
def _turned(axis: Triple, w: float, vector: Triple) -> Triple:
    """By the unit quaternion (axis, w)."""
    return plus(vector, cross(axis, plus(cross(axis, vector), vector, w)), 2.0)


@parallel_kernel(fastmath=True)
def _follow(
    points: Array, tether: Array, motions: Array, size: float, of_centres: Array, of_axes: Array
) -> None:
    ex, ey, ez = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    for i in prange(len(points)):
        x = y = z = shift = blend = (0.0, 0.0, 0.0)
        blend_w = growth = total = 0.0
        lead, lead_w = triple_at(motions, tether[i, 0], _TURN), motions[tether[i, 0], _TURN + 3]
        for k in range(TIES):
            face = tether[i, k]
            rest = triple_at(motions, face, _REST)
            axis, w = triple_at(motions, face, _TURN), motions[face, _TURN + 3]
            offset = plus(rest, triple_at(points, i, 0), -1.0)
            weight = 1 / max(np.sqrt(dot(offset, offset)), CLOSEST)
            x, y = plus(x, _turned(axis, w, ex), weight), plus(y, _turned(axis, w, ey), weight)
            z = plus(z, _turned(axis, w, ez), weight)
            origin = plus(triple_at(motions, face, _POSED), _turned(axis, w, rest), -size)
            shift = plus(shift, origin, weight)
            signed = weight if dot(axis, lead) + w * lead_w >= 0 else -weight
            blend, blend_w = plus(blend, axis, signed), blend_w + w * signed
            growth, total = growth + weight * motions[face, _GROWTH], total + weight
        set_column(of_centres, i, 0, times(x, size / total))
        set_column(of_centres, i, 1, times(y, size / total))
        set_column(of_centres, i, 2, times(z, size / total))
        set_column(of_centres, i, 3, times(shift, 1 / total))
        length = np.sqrt(dot(blend, blend) + blend_w * blend_w)
        blend, blend_w = times(blend, 1 / length), blend_w / length
        set_column(of_axes, i, 0, times(_turned(blend, blend_w, ex), growth / total))
        set_column(of_axes, i, 1, times(_turned(blend, blend_w, ey), growth / total))
        set_column(of_axes, i, 2, times(_turned(blend, blend_w, ez), growth / total))
