"""Unwrapped meshes as other programs read and write them."""

import io
from pathlib import Path

import numpy as np
import pygltflib as gl
import trimesh
from jaxtyping import Float, Int

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.glb_parts import read_file
from inkwalk.rig.shell import Proxy
from inkwalk.splats.accessors import DAMAGE, GLB_MAGIC, open_glb

OBJ_HEADER = "The proxy of an Inkwalk model"


def load_mesh(
    path: Path,
) -> tuple[Float[Array, "vertices 3"], Float[Array, "vertices 2"], Int[Array, "faces 3"]]:
    """The vertices, UVs and triangles of all the unwrapped meshes in an OBJ or a GLB."""
    content = read_file(path)
    try:
        if content.startswith(GLB_MAGIC):
            scene = trimesh.load_scene(_with_materials(content), "glb", process=False)
        else:
            text = io.StringIO(content.decode("utf-8-sig", "replace"))
            scene = trimesh.load_scene(text, "obj", process=False, skip_materials=True)
        meshes = [part for part in scene.dump() if isinstance(part, trimesh.Trimesh)]
    except DAMAGE as error:
        raise InkwalkError(f"{path} is not a whole OBJ or GLB file. Export it again.") from error
    if not meshes:
        raise InkwalkError(f"{path} holds no triangles. Choose a mesh in an OBJ or GLB file.")
    unwrapped = [(m, uv) for m in meshes if (uv := getattr(m.visual, "uv", None)) is not None]
    if not unwrapped:
        raise InkwalkError(f"{path} has no UVs. Export it with its texture coordinates.")
    firsts = np.cumsum([0, *(len(mesh.vertices) for mesh, _ in unwrapped)])
    vertices = np.vstack([mesh.vertices for mesh, _ in unwrapped])
    uvs = np.vstack([uv for _, uv in unwrapped])
    if not (np.isfinite(vertices).all() and np.isfinite(uvs).all()):
        raise InkwalkError(f"{path} holds numbers that are not finite. Export it again.")
    faces = np.vstack([mesh.faces + firsts[i] for i, (mesh, _) in enumerate(unwrapped)])
    return vertices, _flip_v(uvs), faces


def encode_obj(proxy: Proxy) -> bytes:
    """Joined across seams, so that sculpting cannot pull them open."""
    vertices, places = np.unique(proxy.vertices, axis=0, return_inverse=True)
    corners = np.dstack([places[proxy.faces], proxy.faces]).reshape(-1, 6) + 1
    text = io.BytesIO()
    np.savetxt(text, vertices, "v %.9g %.9g %.9g", header=OBJ_HEADER)
    np.savetxt(text, _flip_v(proxy.uvs), "vt %.9f %.9f")
    np.savetxt(text, corners, "f %d/%d %d/%d %d/%d")
    return text.getvalue()


def _with_materials(content: bytes) -> io.BytesIO:
    """trimesh drops the UVs of a primitive that has no material."""
    document = open_glb(content)
    document.materials = [gl.Material(name="plain")]
    for mesh in document.meshes:
        for primitive in mesh.primitives:
            primitive.material = 0
    if document.scenes and "inkwalk" in (document.extras or {}):
        document.scene = 0  # A model's proxy, where the default may be its splats.
    return io.BytesIO(b"".join(document.save_to_bytes()))


def _flip_v(uvs: Float[Array, "vertices 2"]) -> Float[Array, "vertices 2"]:
    """OBJ and trimesh count v up the picture."""
    return np.asarray(uvs * [1, -1] + [0, 1])
