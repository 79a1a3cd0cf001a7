"""A glTF's nodes: their tree, and where each one is."""

from collections.abc import Iterator

import numpy as np
import pygltflib as gl
from jaxtyping import Float

from inkwalk.arrays import Array, Transform
from inkwalk.splats.rotations import axes_from
from inkwalk.splats.unreadable import UnreadableError


def root_nodes(document: gl.GLTF2) -> list[int]:
    children = {child for node in document.nodes for child in node.children}
    return [index for index in range(len(document.nodes)) if index not in children]


def scene_nodes(document: gl.GLTF2) -> list[int]:
    """The roots of the default scene, if there is one."""
    return list(document.scenes[document.scene or 0].nodes) if document.scenes else []


def walk(document: gl.GLTF2, roots: list[int]) -> Iterator[tuple[int, int, Transform]]:
    """Each node under `roots`, depth first, with its parent (or -1) and `world_from_node`."""
    waiting, seen = [(root, -1, np.eye(4)) for root in reversed(roots)], set()
    while waiting:
        index, parent, world_from_parent = waiting.pop()
        if index in seen:
            raise UnreadableError("its nodes do not form a tree")
        seen.add(index)
        node = document.nodes[index]
        world_from_node = world_from_parent @ parent_from_node(node)
        waiting += [(child, index, world_from_node) for child in reversed(node.children)]
        yield index, parent, world_from_node


def parent_from_node(node: gl.Node) -> Transform:
    if node.matrix:
        return np.array(node.matrix, np.float64).reshape(4, 4).T
    return np.asarray(composed(**placing(node))[0])


def placing(node: gl.Node) -> dict[str, Array]:
    """A node's own translation, rotation and scale, each as one frame."""
    return {
        "translation": np.array([node.translation or [0.0, 0, 0]]),
        "rotation": np.array([node.rotation or [0.0, 0, 0, 1]]),
        "scale": np.array([node.scale or [1.0, 1, 1]]),
    }


def composed(
    translation: Float[Array, "#frames 3"],
    rotation: Float[Array, "#frames 4"],
    scale: Float[Array, "#frames 3"],
) -> Float[Array, "frames 4 4"]:
    transforms = np.tile(np.eye(4), (max(map(len, (translation, rotation, scale))), 1, 1))
    transforms[:, :3, :3] = axes_from(scale, np.roll(rotation, 1, axis=1))
    transforms[:, :3, 3] = translation
    return transforms
