"""The parts of a GLB that hero and model files share: joints, skins and triangles."""

from pathlib import Path
from typing import Any

import numpy as np
import pygltflib as gl

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.hero import Skin
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import Model
from inkwalk.splats.accessors import Packer, read_accessor
from inkwalk.splats.capture import MAKER
from inkwalk.splats.gltf_json import check_not_newer, open_glb
from inkwalk.splats.khr import SPLATTING
from inkwalk.splats.unreadable import UnreadableError, check_indices

MOST_JOINTS = 256
"""As many as a byte can number."""


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InkwalkError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def open_own(path: Path, description: dict[str, Any]) -> gl.GLTF2:
    """A hero or a model. Raises one of `DAMAGE` for a damaged one."""
    check_not_newer(description, path)
    return open_glb(path.read_bytes(), sealed=True)


def new_document(extras: Model, nodes: list[gl.Node], scenes: list[gl.Scene]) -> gl.GLTF2:
    return gl.GLTF2(
        asset=gl.Asset(generator=MAKER),
        extensionsUsed=[SPLATTING],
        extras={"inkwalk": extras.model_dump()},
        scene=0,
        scenes=scenes,
        nodes=nodes,
        materials=[gl.Material(pbrMetallicRoughness=gl.PbrMetallicRoughness(metallicFactor=0))],
    )


def joint_nodes(skeleton: Skeleton) -> list[gl.Node]:
    offsets, parents = skeleton.offsets, skeleton.parents
    return [
        gl.Node(
            name=name,
            translation=offsets[joint].tolist(),
            children=np.flatnonzero(parents == joint).tolist(),
        )
        for joint, name in enumerate(skeleton.names)
    ]


def pack_skeleton(packer: Packer, skeleton: Skeleton) -> gl.Skin:
    count = len(skeleton.names)
    column_major = np.tile(np.eye(4), (count, 1, 1))
    column_major[:, 3, :3] = -skeleton.rest_positions
    matrices = packer.accessor(column_major)
    return gl.Skin(joints=list(range(count)), skeleton=0, inverseBindMatrices=matrices)


def pack_skin(packer: Packer, skin: Skin) -> dict[str, int]:
    return {
        "JOINTS_0": packer.attribute(np.where(skin.weights > 0, skin.joints, 0), np.uint8),
        "WEIGHTS_0": packer.attribute(skin.shares, skin.weights.dtype),
    }


def pack_triangles(packer: Packer, faces: Array, attributes: dict[str, int]) -> gl.Primitive:
    index_type = np.uint16 if faces.max() < np.iinfo(np.uint16).max else np.uint32
    indices = packer.accessor(faces.ravel(), index_type, gl.ELEMENT_ARRAY_BUFFER)
    return gl.Primitive(attributes=gl.Attributes(**attributes), indices=indices, material=0)


def unpack_skeleton(document: gl.GLTF2) -> Skeleton:
    skin = document.skins[0]
    nodes = document.nodes[: len(skin.joints)]
    if len(nodes) > MOST_JOINTS or not all(node.name for node in nodes):
        raise UnreadableError("its joints are too many, or have no names")
    parent_of = {child: joint for joint, node in enumerate(nodes) for child in node.children or []}
    parents = np.array([-1, *(parent_of[joint] for joint in range(1, len(nodes)))])
    if (parents >= np.arange(len(nodes))).any():
        raise UnreadableError("a joint comes before its parent")
    column_major = read_accessor(document, skin.inverseBindMatrices).reshape(len(nodes), 4, 4)
    return Skeleton(tuple(node.name for node in nodes), parents, -column_major[:, 3, :3])


def unpack_skin(
    attributes: dict[str, Array], joints: int, dtype: type[np.uint8 | np.uint16] = np.uint8
) -> Skin:
    weights = np.rint(attributes["WEIGHTS_0"] * np.iinfo(dtype).max).astype(dtype)
    check_indices(attributes["JOINTS_0"], joints, "a point's joint")
    return Skin(attributes["JOINTS_0"].astype(np.uint8, copy=False), weights)


def unpack_faces(document: gl.GLTF2, primitive: gl.Primitive, vertices: int) -> Array:
    corners = read_accessor(document, primitive.indices)
    check_indices(corners, vertices, "a triangle's vertex")
    if not len(corners):
        raise UnreadableError("its mesh has no triangles")
    return corners.reshape(-1, 3)
