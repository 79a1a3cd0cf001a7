"""The triangles that a glTF shows, one primitive at a time and as they are stored."""

from dataclasses import dataclass, replace

import numpy as np
import pygltflib as gl
from jaxtyping import Float, Int

from inkwalk.arrays import Array, Transform
from inkwalk.rig.clip import move_points
from inkwalk.splats.accessors import attribute_indices, read_accessor, read_attributes
from inkwalk.splats.nodes import root_nodes, scene_nodes, walk
from inkwalk.splats.unreadable import UnreadableError, is_plausible

SURFACES = (gl.TRIANGLES, gl.TRIANGLE_STRIP, gl.TRIANGLE_FAN)
BYTES_PER_POINT = 64
"""About what a vertex or a corner takes once it is read."""


@dataclass(frozen=True)
class Part:
    node: int
    skin: int | None
    material: int | None
    faces: Int[Array, "faces 3"]
    attributes: dict[str, Array]

    @property
    def vertices(self) -> Float[Array, "vertices 3"]:
        return self.attributes["POSITION"]

    def at(self, vertices: Float[Array, "vertices 3"], placing: Transform) -> "Part":
        """Moved by something like `placing`, and not inside out if that is a mirror."""
        faces = self.faces[:, ::-1] if np.linalg.det(placing) < 0 else self.faces
        return replace(self, faces=faces, attributes={**self.attributes, "POSITION": vertices})

    @property
    def influences(self) -> tuple[Int[Array, "vertices some"], Float[Array, "vertices some"]]:
        """Indices into its skin's joints, and weights that sum to one."""
        sets = [name.removeprefix("JOINTS") for name in self.attributes if name[:7] == "JOINTS_"]
        joints = np.hstack([self.attributes[f"JOINTS{each}"] for each in sets]).astype(np.intp)
        weights = np.hstack([self.attributes[f"WEIGHTS{each}"] for each in sets]).clip(0) * 1.0
        # As in three.js, a vertex without weights follows its first joint.
        weights[~weights.any(axis=1), 0] = 1
        return np.where(weights > 0, joints, 0), weights / weights.sum(axis=1, keepdims=True)


def read_parts(document: gl.GLTF2) -> list[Part]:
    """Those of the default scene; if it has none, those of every node."""
    shown = _shown(document, scene_nodes(document)) or _shown(document, root_nodes(document))
    # Any number of nodes may show one mesh.
    used = [i for _, p in shown for i in (p.attributes.POSITION, p.indices) if i is not None]
    points = sum(document.accessors[index].count for index in used)
    if not is_plausible(BYTES_PER_POINT * points, len(document.binary_blob())):
        raise UnreadableError(f"it claims {points:,} points, more than it holds")
    parts = [_part(document, node, primitive) for node, primitive in shown]
    return [part for part in parts if len(part.faces)]


def placed(document: gl.GLTF2, parts: list[Part]) -> list[Part]:
    """Each part where its node puts it."""
    world = {node: place for node, _, place in walk(document, root_nodes(document))}
    return [p.at(move_points(world[p.node][:3], p.vertices), world[p.node]) for p in parts]


def _shown(document: gl.GLTF2, roots: list[int]) -> list[tuple[int, gl.Primitive]]:
    return [
        (index, primitive)
        for index, _, _ in walk(document, roots)
        if (mesh := document.nodes[index].mesh) is not None
        for primitive in document.meshes[mesh].primitives
        if primitive.mode in SURFACES and primitive.attributes.POSITION is not None
    ]


def _part(document: gl.GLTF2, index: int, primitive: gl.Primitive) -> Part:
    node, attributes = document.nodes[index], read_attributes(document, primitive)
    vertices = attributes["POSITION"].astype(np.float64)
    for target, weight in zip(primitive.targets, document.meshes[node.mesh].weights, strict=False):
        if weight and target.POSITION is not None:
            vertices += weight * read_accessor(document, target.POSITION)
    corners = np.arange(len(vertices))
    if primitive.indices is not None:
        corners = corners[read_accessor(document, primitive.indices)[:, 0]]
    skin = node.skin if "JOINTS_0" in attribute_indices(primitive) else None
    faces = _triangles(corners, primitive.mode)
    return Part(index, skin, primitive.material, faces, {**attributes, "POSITION": vertices})


def _triangles(corners: Int[Array, " corners"], mode: int) -> Int[Array, "faces 3"]:
    if mode == gl.TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    firsts = np.arange(len(corners) - 2)
    if mode == gl.TRIANGLE_FAN:
        return corners[np.column_stack([firsts + 1, firsts + 2, 0 * firsts])]
    return corners[np.column_stack([firsts, firsts + 1 + firsts % 2, firsts + 2 - firsts % 2])]
