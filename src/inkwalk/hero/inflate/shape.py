"""From a picture that no template explains to a painted, skinned figure."""

from dataclasses import replace

import numpy as np
from jaxtyping import Float

from inkwalk.arrays import Array
from inkwalk.hero.figurine import Figurine, Painted, Sitting
from inkwalk.hero.fitting.fitted import Fit, View
from inkwalk.hero.inflate.colours import FACE_REACH, is_inked, paint
from inkwalk.hero.inflate.joints import parents_of, place_joints
from inkwalk.hero.inflate.parts import Parts, chains_of, find_parts
from inkwalk.hero.inflate.pieces import Piece, cut_up
from inkwalk.hero.inflate.skin import Skinner
from inkwalk.hero.inflate.stance import body_from_camera, depth_of, in_space, socket_shift, stand
from inkwalk.hero.inflate.volume import inflate, voxels_for
from inkwalk.hero.surfaces.drawing import Drawing
from inkwalk.hero.surfaces.surface import Surface
from inkwalk.ink.rasters import ramp
from inkwalk.motion.turns import Z
from inkwalk.rig.clip import move_points
from inkwalk.rig.skeleton import Skeleton

EXPLAINED = 0.5
STROKE = 0.35
"""A trunk that is thinner than this share of the head is a line."""
SMALL_STICK = 200
"""In pixels. A smaller figure's strokes are half fringe, and the template draws them better."""
VERTICES = 11_000
PLUMPNESS = {"biped": 1.0, "quadruped": 0.85}
"""A body in profile is a little narrower than it is deep."""
SIZES = {"biped": 1.1, "quadruped": 0.9}
"""In metres: the longest side of a shape whose face is on its trunk, or which has four legs."""
PERSON_SIZE = 1.5
SOCKET_SLOPE = 3.0
"""A limb that is moved outwards gets there over this many times the distance."""
FACE_ATTENTION = 3.0


def is_other_shape(fit: Fit) -> bool:
    """Or a stick figure with every limb in the clear, which then keeps its own strokes."""
    if fit.explained >= EXPLAINED and fit.build == "stick" and max(fit.cutout.shape) >= SMALL_STICK:
        parts = find_parts(Drawing(fit))
        whole = [len(group) == 1 and group[0].slender for group in parts.limbs.values()]
        thin = np.median(parts.silhouette.radii(parts.spine[parts.neck :]))
        return sum(whole) == 4 and bool(parts.neck) and bool(thin < STROKE * parts.head_radius)
    return fit.explained < EXPLAINED


def shape_joints(fit: Fit) -> dict[str, tuple[int, tuple[float, float]]]:
    """For each joint that `sculpt_shape` gives, its parent's number and its cut-out pixel."""
    drawing = Drawing(fit)
    parts = find_parts(drawing)
    joints = place_joints(parts)
    places = _view(drawing, parts).pixels(_drawn_joints(parts, joints)).tolist()
    return {
        name: (parent, (x, y))
        for name, parent, (x, y, _) in zip(
            joints, parents_of(parts, [*joints]), places, strict=True
        )
    }


def sculpt_shape(fit: Fit) -> Figurine:
    drawing = Drawing(fit)
    parts = find_parts(drawing)
    joints, pieces = place_joints(parts), cut_up(parts)
    drawn, skinner = _drawn_joints(parts, joints), Skinner(parts, joints)
    to_standing = stand(parts, joints, drawn)
    painted = []
    for piece, voxel in zip(pieces, voxels_for([p.whole for p in pieces], VERTICES), strict=True):
        plumpness = None if piece.branch else 1.0 if piece.is_head else PLUMPNESS[parts.body]
        vertices, topology = inflate(piece.whole, voxel, plumpness)
        socket = SOCKET_SLOPE * socket_shift(parts, piece.chain, joints)
        weights = skinner.weights(piece, vertices[:, :2] * [1, -1], topology, socket)
        flat = Surface(vertices, topology, weights)
        placed = replace(flat, vertices=vertices + Z * depth_of(parts, piece.chain))
        colours = paint(drawing, parts, piece, flat)
        painted.append(Painted(placed.moved(to_standing), colours, _attention(parts, piece, flat)))

    names = list(joints)
    parents = np.array(parents_of(parts, names))
    skeleton = Skeleton(tuple(names), parents, move_points(to_standing, drawn))
    back = np.linalg.inv(to_standing[..., :3])
    bones = np.dstack([back, -np.matvec(back, to_standing[..., 3])])
    sitting = Sitting(fit.cutout, _view(drawing, parts), bones)
    ink = drawing.ink if is_inked(drawing, parts) else None
    return Figurine(parts.body, skeleton, painted, _height(parts, skeleton, painted), ink, sitting)


def _view(drawing: Drawing, parts: Parts) -> View:
    """The camera's space is in map pixels."""
    corner = -drawing.to_map(np.zeros(2)) / drawing.zoom
    return View(body_from_camera(parts).T, 1 / drawing.zoom, corner)


def _drawn_joints(parts: Parts, joints: dict[str, Array]) -> Float[Array, "joints 3"]:
    depths = {name: depth_of(parts, chain) for chain in chains_of(parts.body) for name in chain}
    return np.array([in_space(at) + Z * depths.get(name, 0) for name, at in joints.items()])


def _attention(parts: Parts, piece: Piece, flat: Surface) -> Float[Array, " vertices"] | float:
    if piece.branch or not len(parts.eyes):
        return 1.0
    gaps = np.linalg.norm(flat.vertices[:, :2] * [1, -1] - parts.eyes.mean(axis=0), axis=1)
    near = ramp(gaps / (FACE_REACH * parts.head_radius), 1.6, 1.0)
    return np.asarray(1 + FACE_ATTENTION * near * (flat.vertices[:, 2] > 0))


def _height(parts: Parts, skeleton: Skeleton, pieces: list[Painted]) -> float:
    """Of the top of the head, or of the head's joint if the face is on the trunk."""
    corners = np.concatenate([piece.surface.vertices for piece in pieces])
    owners = np.concatenate([piece.surface.weights.argmax(axis=1) for piece in pieces])
    head = skeleton.names.index("head")
    crown = corners[owners == head, 1].max(initial=skeleton.rest_positions[head, 1])
    size = PERSON_SIZE if parts.neck and not parts.ahead else SIZES[parts.body]
    return float(size * (crown - corners[:, 1].min()) / np.ptp(corners, axis=0).max())
