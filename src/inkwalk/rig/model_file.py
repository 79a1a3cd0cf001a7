"""The model file: one GLB, laid out as in docs/model-file.md."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pygltflib as gl
from pydantic import PositiveFloat, ValidationError

from inkwalk import schema
from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig import glb_parts
from inkwalk.rig.bounds import Bounds, bounds_from, means_and_axes
from inkwalk.rig.clip_file import pack_clips, unpack_clip
from inkwalk.rig.colours import vertex_colours
from inkwalk.rig.model import PROXY_WEIGHT, Model, Rig
from inkwalk.rig.shell import Proxy, Shell
from inkwalk.rig.triangles import uv_areas
from inkwalk.splats.accessors import (
    DAMAGE,
    GLB_MAGIC,
    Packer,
    open_glb,
    read_accessor,
    read_attributes,
)
from inkwalk.splats.capture import SOURCE_KEY, checked_rotation
from inkwalk.splats.files import write_whole
from inkwalk.splats.khr import pack_splats, unpack_splats
from inkwalk.splats.srgb import linear_from_srgb
from inkwalk.splats.stored import UnreadableError

VERSION = 1
HOME = "_HOME"
BOUNDS = ("_BOUND_PLUS", "_BOUND_MINUS", "_ANGLE_SCALES")
PROXY_MESH, SPLAT_MESH = 0, 1
PROXY_SCENE, SPLAT_SCENE = 0, 1


class ModelExtras(schema.Model):
    version: int = VERSION
    kind: Literal["model"] = "model"
    height: PositiveFloat


def save_model(model: Model, path: Path) -> None:
    write_whole(path, encode_model(model))


def encode_model(model: Model) -> bytes:
    """The model as one GLB. The same model always gives the same bytes."""
    shell, rig, turn = model.shell, model.rig, model.world_from_source
    if not len(shell.splats):
        raise InkwalkError("The model has no splats left. Fit it again, for longer.")
    joints = glb_parts.joint_nodes(rig.skeleton) if rig else []
    document = glb_parts.new_document(
        ModelExtras(height=float(shell.proxy.height)),
        [
            *joints,
            gl.Node(name="proxy", mesh=PROXY_MESH, skin=0 if rig else None),
            gl.Node(name="splats", mesh=SPLAT_MESH),
        ],
        [
            gl.Scene(name="proxy", nodes=[0, len(joints)] if rig else [0]),
            gl.Scene(name="splats", nodes=[len(joints) + 1]),
        ],
    )
    document.asset.extras = {} if turn is None else {SOURCE_KEY: turn.tolist()}
    document.scene = PROXY_SCENE if rig else SPLAT_SCENE
    packer = Packer(document)
    document.meshes = [_pack_proxy(packer, model), _pack_splats(packer, shell)]
    if rig:
        document.skins = [glb_parts.pack_skeleton(packer, rig.skeleton)]
        document.animations = pack_clips(packer, rig.skeleton, rig.clips, exact=True)
    return packer.finish()


def load_model(path: Path) -> Model:
    """Reads what `save_model` wrote."""
    content = glb_parts.read_file(path)
    not_a_model = InkwalkError(
        f"{path} is not a model. Make one with `inkwalk fit --binding shell`, "
        "or from splats with `inkwalk animate`."
    )
    if not content.startswith(GLB_MAGIC):
        raise not_a_model
    try:
        document = open_glb(content)
        extras = (document.extras or {}).get("inkwalk", {})
        if extras.get("kind") != "model":
            raise not_a_model
        if extras["version"] > VERSION:
            raise InkwalkError(f"{path} was made by a newer Inkwalk. Upgrade Inkwalk to open it.")
        return _unpack_model(document, ModelExtras.model_validate(extras))
    except UnreadableError as error:
        raise InkwalkError(f"Cannot read {path}: {error}.") from error
    except DAMAGE as error:
        worded = isinstance(error, ValueError) and not isinstance(error, ValidationError)
        cause = f": {error}" if worded else ""
        raise InkwalkError(f"{path} is not a whole model{cause}. Copy or make it again.") from error


def _pack_proxy(packer: Packer, model: Model) -> gl.Mesh:
    proxy = model.shell.proxy
    colours = linear_from_srgb(vertex_colours(model.shell))
    attributes = {
        "POSITION": packer.attribute(proxy.vertices, bounds=True),
        "NORMAL": packer.attribute(proxy.normals),
        "TEXCOORD_0": packer.attribute(proxy.uvs),
        "COLOR_0": packer.attribute(colours, np.uint16),
        **(glb_parts.pack_skin(packer, model.rig.skin) if model.rig else {}),
    }
    triangles = glb_parts.pack_triangles(packer, proxy.faces, attributes)
    return gl.Mesh(name="proxy", primitives=[triangles])


def _pack_splats(packer: Packer, shell: Shell) -> gl.Mesh:
    primitive = pack_splats(packer, shell.in_world())
    bounds = bounds_from(shell.splats.means, shell.splats.axes)
    for name, values in zip((HOME, *BOUNDS), (shell.homes, *bounds), strict=True):
        setattr(primitive.attributes, name, packer.attribute(values))
    return gl.Mesh(name="splats", primitives=[primitive])


def _unpack_model(document: gl.GLTF2, extras: ModelExtras) -> Model:
    triangles, points = (document.meshes[mesh].primitives[0] for mesh in (PROXY_MESH, SPLAT_MESH))
    vertices = read_attributes(document, triangles)
    proxy = _unpack_proxy(vertices, read_accessor(document, triangles.indices), extras.height)
    rig = None
    if document.skins:
        skeleton = glb_parts.unpack_skeleton(document)
        joints = len(skeleton.names)
        clips = {a.name: unpack_clip(document, a, skeleton) for a in document.animations}
        rig = Rig(skeleton, glb_parts.unpack_skin(vertices, joints, PROXY_WEIGHT), clips)
    recorded = (document.asset.extras or {}).get(SOURCE_KEY)
    turn = None if recorded is None else checked_rotation(recorded)
    return Model(_unpack_shell(proxy, read_attributes(document, points)), rig, turn)


def _unpack_proxy(attributes: dict[str, Array], indices: Array, height: float) -> Proxy:
    vertices, normals, uvs = (attributes[name] for name in ("POSITION", "NORMAL", "TEXCOORD_0"))
    if (vertices.shape[1], normals.shape[1], uvs.shape[1]) != (3, 3, 2):
        raise ValueError("an attribute of its proxy has the wrong type")
    faces = _indices(indices, len(vertices), "a triangle's vertex").reshape(-1, 3)
    if not uv_areas(uvs[faces]).all():
        raise ValueError("a triangle is flat in the UV layout")
    return Proxy(vertices, normals, uvs, faces, height)


def _unpack_shell(proxy: Proxy, attributes: dict[str, Array]) -> Shell:
    homes = _indices(attributes[HOME][:, 0], len(proxy.faces), "a splat's home triangle")
    bounds = Bounds(*(attributes[name] for name in BOUNDS))
    if (bounds.plus[:, 2] < bounds.minus[:, 2]).any():
        raise ValueError("a splat's bounding points are the wrong way round")
    means, axes = means_and_axes(bounds)
    return Shell(proxy, homes, replace(unpack_splats(attributes), means=means, axes=axes))


def _indices(values: Array, count: int, what: str) -> Array:
    if values.min() < 0 or values.max() >= count:
        raise ValueError(f"{what} does not exist")
    return values.astype(np.int32)
