"""A glTF's skins as one skeleton whose rest rotations are all the identity."""

from dataclasses import dataclass

import numpy as np
import pygltflib as gl
from jaxtyping import Float, Int
from scipy.spatial.transform import Rotation

from inkwalk.arrays import Array, Transform
from inkwalk.rig.asset_motion import Animation, distinct, read_animations
from inkwalk.rig.asset_parts import Part
from inkwalk.rig.clip import Bones, Clip, clip_from_bones, move_points
from inkwalk.rig.glb_parts import MOST_JOINTS
from inkwalk.rig.hero import Skin
from inkwalk.rig.influences import strongest
from inkwalk.rig.skeleton import Skeleton
from inkwalk.splats.accessors import read_accessor
from inkwalk.splats.nodes import root_nodes, walk
from inkwalk.splats.unreadable import UnreadableError, check_sound

MOST_POSES = 20_000_000
"""Frames times nodes, over all clips: a few gigabytes while they are read."""
LIKE_LENGTHS = 0.1
"""A bind pose whose bones differ more from the nodes' is not a pose of the figure."""
CLOSED_LOOP = 0.02
"""How far a loop's ends may differ, in rotation matrices' entries and in the figure's size."""
WORLD = -1
"""Stands for the parent of all roots, and is the last row of every array over nodes."""


@dataclass(frozen=True)
class Rig:
    """Joint 0 is the root, whatever its name."""

    skeleton: Skeleton
    skin: Skin
    clips: dict[str, Clip]
    shown: Bones
    """The pose in which a viewer shows it while no clip plays. Usually that is the rest pose."""


def read_rig(document: gl.GLTF2, parts: list[Part]) -> tuple[list[Part], Rig]:
    """The parts that belong to the figure, at rest, and what moves them.

    The rest pose is the one in which the skin was bound, since only from there do four weights
    give exactly a viewer's poses.
    """
    tree, animations = _Tree(document), read_animations(document)
    if len(tree.order) * sum(len(each.seconds) for each in animations.values()) > MOST_POSES:
        raise UnreadableError("its clips are too many or too long", "export fewer")
    jointed = {node for p in parts if p.skin is not None for node in document.skins[p.skin].joints}
    moving = jointed | {node for each in animations.values() for node in each.tracks}
    parts = [p for p in parts if p.skin is not None or jointed.intersection(tree.lineage(p.node))]
    holds = [_hold(tree, part, moving) for part in parts]
    loads = np.zeros(len(tree.parents))
    for hold in holds:
        np.add.at(loads, hold.nodes[hold.joints], hold.weights)
    rest = _bind_pose(tree, sorted(holds, key=lambda hold: -len(hold.joints)), loads)
    parts = [hold.place(part, rest) for hold, part in zip(holds, parts, strict=True)]

    nodes = _joints(tree, jointed | set(np.flatnonzero(loads).tolist()), loads)
    joint_of = np.zeros(len(tree.parents), np.intp)
    numbers = {node: joint for joint, node in enumerate(nodes)}
    for node in tree.order:
        joint_of[node] = numbers.get(node, joint_of[tree.parents[node]])
    names = ["root" if n == WORLD else document.nodes[n].name or f"joint_{n}" for n in nodes]
    parents = np.array([-1, *joint_of[tree.parents[nodes[1:]]]])
    skeleton = Skeleton(tuple(distinct(names)), parents, rest[nodes, :3, 3])
    skins = [strongest(joint_of[hold.nodes[hold.joints]], hold.weights) for hold in holds]
    skin = Skin(np.vstack([s.joints for s in skins]), np.vstack([s.weights for s in skins]))

    check_sound(rest, tree.world)
    unrest = np.linalg.pinv(rest[nodes])
    clips = {}
    for name, animation in animations.items():
        bones = (tree.posed(animation)[:, nodes] @ unrest)[..., :3, :]
        check_sound(bones)
        loop = _closes(skeleton, bones, loads[nodes] > 0)
        clips[name] = clip_from_bones(skeleton, bones, animation.fps, loop)
    return parts, Rig(skeleton, skin, clips, (tree.world[nodes] @ unrest)[:, :3])


class _Tree:
    def __init__(self, document: gl.GLTF2) -> None:
        self.document, self.order = document, []
        self.parents = np.full(len(document.nodes) + 1, WORLD)
        self.world = np.tile(np.eye(4), (len(self.parents), 1, 1))
        for node, parent, world_from_node in walk(document, root_nodes(document)):
            self.order.append(node)
            self.parents[node], self.world[node] = parent, world_from_node
        if len(self.order) < len(document.nodes):
            raise UnreadableError("its nodes do not form a tree")

    def lineage(self, node: int) -> list[int]:
        """The node, its parent, and so on up to `WORLD`."""
        nodes = [node]
        while nodes[-1] != WORLD:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes

    def posed(self, animation: Animation) -> Float[Array, "frames nodes 4 4"]:
        world = np.tile(self.world, (len(animation.seconds), 1, 1, 1))
        for node in self.order:
            local = animation.parent_from_node(node, self.document.nodes[node])
            world[:, node] = world[:, self.parents[node]] @ local
        return world


@dataclass(frozen=True)
class _Hold:
    """How one part hangs on the nodes. A rigid part has a skin of one joint."""

    nodes: Int[Array, " joints"]
    node_from_mesh: Float[Array, "joints 4 4"]
    joints: Int[Array, "vertices some"]
    weights: Float[Array, "vertices some"]

    def place(self, part: Part, world: Float[Array, "nodes 4 4"]) -> Part:
        maps = world[self.nodes] @ self.node_from_mesh
        moved = [move_points(maps[joints, :3], part.vertices) for joints in self.joints.T]
        return part.at(np.einsum("vk,kvi->vi", self.weights, moved), maps[self.joints[0, 0]])


def _hold(tree: _Tree, part: Part, moving: set[int]) -> _Hold:
    if part.skin is None:
        node = next(node for node in tree.lineage(part.node) if node in moving)
        offset = np.linalg.pinv(tree.world[node]) @ tree.world[part.node]
        ones = np.ones((len(part.vertices), 1))
        return _Hold(np.array([node]), offset[None], np.zeros_like(ones, np.intp), ones)
    skin = tree.document.skins[part.skin]
    inverses = np.tile(np.eye(4), (len(skin.joints), 1, 1))
    if skin.inverseBindMatrices is not None:
        inverses[:] = (
            read_accessor(tree.document, skin.inverseBindMatrices)
            .reshape(-1, 4, 4)
            .mT[: len(inverses)]
        )
    return _Hold(np.array(skin.joints), inverses, *part.influences)


def _bind_pose(tree: _Tree, holds: list[_Hold], loads: Array) -> Float[Array, "nodes 4 4"]:
    """`world_from_node` as the skins were bound; failing that, as the nodes stand."""
    bound: dict[int, Transform] = {}
    rank = np.argsort(tree.order)
    for hold in (hold for hold in holds if len(hold.nodes) > 1):
        used = sorted(np.unique(hold.joints[hold.weights > 0]), key=lambda j: rank[hold.nodes[j]])
        nodes, inverses = hold.nodes[used].tolist(), hold.node_from_mesh[used]
        shared = (bound[n] @ each for n, each in zip(nodes, inverses, strict=True) if n in bound)
        world_from_mesh = next(shared, _squared_up(tree.world[nodes], inverses))
        bound = dict(zip(nodes, world_from_mesh @ np.linalg.pinv(inverses), strict=True)) | bound
    rest = tree.world.copy()
    for node, parent in zip(tree.order, tree.parents[tree.order], strict=True):
        carried = rest[parent] @ np.linalg.pinv(tree.world[parent]) @ tree.world[node]
        rest[node] = bound.get(node, carried)
    inner = [node for node in bound if loads[tree.parents[node]] > 0]
    ours, theirs = (
        np.linalg.norm(pose[inner, :3, 3] - pose[tree.parents[inner], :3, 3], axis=1)
        for pose in (rest, tree.world)
    )
    return rest if np.abs(ours - theirs).sum() <= LIKE_LENGTHS * theirs.sum() else tree.world


def _squared_up(world: Float[Array, "joints 4 4"], inverses: Array) -> Transform:
    """`world_from_mesh` by the first joint, less any lean that the nodes' pose gives it."""
    placings = world @ inverses
    placing: Transform = placings[0]
    if np.allclose(placings, placing, atol=1e-3 * np.abs(placing[:3]).max()):
        return placing
    size = np.cbrt(np.linalg.det(placing[:3, :3]))
    turns = size * Rotation.create_group("O").as_matrix()
    squared = np.eye(4)
    squared[:3, :3] = turns[(turns * placing[:3, :3]).sum(axis=(1, 2)).argmax()]
    squared[:3, 3] = world[0, :3, 3] - squared[:3, :3] @ np.linalg.pinv(inverses[0])[:3, 3]
    return squared


def _joints(tree: _Tree, wanted: set[int], loads: Array) -> list[int]:
    """Parents first, under one root. Of too many, the twigs that carry least are left out."""
    carried = loads.copy()
    for node in reversed(tree.order):
        carried[tree.parents[node]] += carried[node]
    nodes = [node for node in tree.order if node in wanted]
    kept = set(sorted(nodes, key=lambda node: -carried[node])[: MOST_JOINTS - 1])
    common = set.intersection(*(set(tree.lineage(node)) for node in kept))
    root = next(node for node in tree.lineage(nodes[0]) if node in common)
    return [root, *(node for node in nodes if node in kept and node != root)]


def _closes(skeleton: Skeleton, bones: Bones, loaded: Array) -> bool:
    """Whether the last frame repeats the first, wherever the figure has got to."""
    first, last = bones[0, loaded], bones[-1, loaded]
    rest = skeleton.rest_positions[loaded]
    travel = move_points(last, rest) - move_points(first, rest)
    strayed = np.abs(travel - travel.mean(axis=0)).max()
    turned = np.abs(last - first)[..., :3].max(axis=(1, 2)).mean()
    return bool(turned < CLOSED_LOOP and strayed <= CLOSED_LOOP * np.ptp(rest, axis=0).max())
