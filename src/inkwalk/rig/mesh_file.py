"""Unwrapped meshes as other programs read and write them."""

import io
from pathlib import Path

import numpy as np
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.asset_file import open_gltf
from inkwalk.rig.asset_parts import placed, read_parts
from inkwalk.rig.shell import Proxy
from inkwalk.splats.gltf_json import GLB_MAGIC
from inkwalk.splats.unreadable import UnreadableError, is_sound, reading

OBJ_HEADER = "The proxy of an Inkwalk model"


def load_mesh(
    path: Path,
) -> tuple[Float[Array, "vertices 3"], Float[Array, "vertices 2"], Int[Array, "faces 3"]]:
    """The vertices, UVs and triangles of all the unwrapped meshes in an OBJ or a GLB."""
    with reading(path, "is not a whole OBJ or GLB file. Export it again."):
        content = path.read_bytes()
        meshes = _in_glb(content, path) if content.startswith(GLB_MAGIC) else obj_meshes(content)
    if not meshes:
        raise InkwalkError(f"{path} holds no triangles. Choose a mesh in an OBJ or GLB file.")
    unwrapped = [(points, uv, faces) for points, uv, faces in meshes if uv is not None]
    if not unwrapped:
        raise InkwalkError(f"{path} has no UVs. Export it with its texture coordinates.")
    firsts = np.cumsum([0, *(len(points) for points, _, _ in unwrapped)])
    vertices = np.vstack([points for points, _, _ in unwrapped])
    uvs = np.vstack([uv for _, uv, _ in unwrapped])
    if not (is_sound(vertices) and is_sound(uvs)):
        raise InkwalkError(f"{path} holds numbers that are not finite. Export it again.")
    return vertices, uvs, np.vstack([f + firsts[i] for i, (_, _, f) in enumerate(unwrapped)])


def encode_obj(proxy: Proxy) -> bytes:
    """Joined across seams, so that sculpting cannot pull them open."""
    vertices, places = np.unique(proxy.vertices, axis=0, return_inverse=True)
    corners = np.dstack([places[proxy.faces], proxy.faces]).reshape(-1, 6) + 1
    text = io.BytesIO()
    np.savetxt(text, vertices, "v %.9g %.9g %.9g", header=OBJ_HEADER)
    np.savetxt(text, _flip_v(proxy.uvs), "vt %.9f %.9f")
    np.savetxt(text, corners, "f %d/%d %d/%d %d/%d")
    return text.getvalue()


def _in_glb(content: bytes, path: Path) -> list[tuple[Array, Array | None, Array]]:
    document = open_gltf(content, path.parent)
    parts = placed(document, read_parts(document))
    return [(part.vertices, part.attributes.get("TEXCOORD_0"), part.faces) for part in parts]


def obj_meshes(content: bytes) -> list[tuple[Array, Array | None, Array]]:
    import trimesh  # Slow to import, and writing needs none.

    text = io.StringIO(content.decode("utf-8-sig", "replace"), newline=None)
    scene = trimesh.load_scene(text, "obj", process=False, skip_materials=True)
    meshes = [part for part in scene.dump() if isinstance(part, trimesh.Trimesh)]
    uvs = [getattr(mesh.visual, "uv", None) for mesh in meshes]
    if any(mesh.vertices.shape[1:] != (3,) or mesh.faces.shape[1:] != (3,) for mesh in meshes):
        raise UnreadableError("a vertex or a face has too few numbers")
    return [
        (mesh.vertices, None if uv is None else _flip_v(uv), mesh.faces)
        for mesh, uv in zip(meshes, uvs, strict=True)
    ]


def _flip_v(uvs: Float[Array, "vertices 2"]) -> Float[Array, "vertices 2"]:
    """OBJ counts v up the picture."""
    return np.asarray(uvs * [1, -1] + [0, 1])
