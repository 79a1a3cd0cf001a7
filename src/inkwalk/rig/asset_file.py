"""Opens any glTF as a plain one: a single buffer, with nothing compressed or kept elsewhere."""

import base64
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import DracoPy
import meshopt
import numpy as np
import pygltflib as gl

from inkwalk.splats.accessors import DTYPES, Packer, attribute_indices, read_view
from inkwalk.splats.gltf_json import GLB_MAGIC, open_glb, parse_document
from inkwalk.splats.unreadable import UnreadableError, is_plausible

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
AS_ONE_FILE = "export it as one GLB"


def open_gltf(content: bytes, folder: Path) -> gl.GLTF2:
    """A GLB, or a .gltf whose other files lie in `folder`. Raises one of `DAMAGE`."""
    if content.startswith(GLB_MAGIC):
        document = open_glb(content)
    elif content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        document = parse_document(content)
    else:
        raise UnreadableError("it is not a glTF file", AS_ONE_FILE)
    if not document.asset.version.startswith("2."):
        raise UnreadableError(f"it is glTF {document.asset.version}", "export it as glTF 2")
    packer = _gathered(document, folder)
    document.buffers = [gl.Buffer()]
    document.set_binary_blob(bytes(packer.blob))
    for mesh in document.meshes:
        for primitive in mesh.primitives:
            if DRACO in primitive.extensions:
                _decode_draco(packer, primitive)
    document.set_binary_blob(packer.blob)
    document.extensionsRequired = []
    return document


def read_uri(uri: str, folder: Path) -> bytes:
    """What a data URI holds, or a file within `folder`. Nothing else is ever opened."""
    if uri.startswith("data:"):
        return base64.b64decode(uri.partition(",")[2])
    path = (folder / unquote(uri).replace("\\", "/")).resolve()
    if urlsplit(uri).scheme or not path.is_relative_to(folder.resolve()):
        raise UnreadableError(f"it refers to {uri[:80]!r}, outside its own folder", AS_ONE_FILE)
    if not path.is_file():
        raise UnreadableError(f"it needs {uri[:80]!r}, which is not beside it", AS_ONE_FILE)
    return path.read_bytes()


def _gathered(document: gl.GLTF2, folder: Path) -> Packer:
    """Moves every buffer view into one new buffer, keeping its index."""
    files = {uri: read_uri(uri, folder) for uri in {b.uri for b in document.buffers} if uri}
    inner = document.binary_blob() or b""
    buffers = [memoryview(files.get(buffer.uri, inner)) for buffer in document.buffers]
    held = len(inner) + sum(map(len, files.values()))
    views, document.bufferViews = document.bufferViews, []
    packer = Packer(document)
    for view in views:
        packed = next((view.extensions[name] for name in MESHOPT if name in view.extensions), None)
        size = packed["count"] * packed["byteStride"] if packed else view.byteLength
        if not is_plausible(len(packer.blob) + size, held):
            raise UnreadableError("it claims far more data than it holds")
        data = _decode_meshopt(buffers, packed) if packed else _slice(buffers, vars(view))
        packer.view(data, stride=view.byteStride)
    return packer


def _slice(buffers: list[memoryview], view: dict[str, Any]) -> bytes:
    data = buffers[view["buffer"]][view.get("byteOffset", 0) :][: view["byteLength"]]
    if len(data) != view["byteLength"]:
        raise UnreadableError("a buffer view runs past the end of the file")
    return bytes(data)


def _decode_meshopt(buffers: list[memoryview], packed: dict[str, Any]) -> bytes:
    sizes, kind = (packed["count"], packed["byteStride"]), packed.get("filter", "NONE")
    try:
        rows = meshopt.decode_gltf_buffer(
            _slice(buffers, packed), *sizes, packed["mode"], None if kind == "NONE" else kind
        )
    except RuntimeError as error:
        raise UnreadableError("its meshopt data is damaged") from error
    return bytes(rows.tobytes())


def _decode_draco(packer: Packer, primitive: gl.Primitive) -> None:
    document, packed = packer.document, primitive.extensions.pop(DRACO)
    try:
        mesh = DracoPy.decode(bytes(read_view(document, packed["bufferView"])))
    except (DracoPy.FileTypeException, RuntimeError) as error:
        raise UnreadableError("its Draco data is damaged") from error
    indices = attribute_indices(primitive)
    for name, unique_id in packed["attributes"].items():
        accessor = document.accessors[indices[name]]
        values = mesh.get_attribute_by_unique_id(unique_id)["data"]
        accessor.bufferView = packer.view(values.astype(DTYPES[accessor.componentType]).tobytes())
        accessor.byteOffset, accessor.count = 0, len(values)
    primitive.indices, primitive.mode = packer.accessor(mesh.faces.ravel(), np.uint32), gl.TRIANGLES
