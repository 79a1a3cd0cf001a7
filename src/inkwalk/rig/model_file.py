"""The model file: one GLB, laid out as in docs/formats.md."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pygltflib as gl
from pydantic import PositiveFloat

from inkwalk import schema
from inkwalk.arrays import Array
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.rig import glb_parts
from inkwalk.rig.bounds import Bounds, bounds_from, means_and_axes
from inkwalk.rig.clip_file import pack_clips, unpack_clips
from inkwalk.rig.colours import vertex_colours
from inkwalk.rig.model import PROXY_WEIGHT, Model, Rig
from inkwalk.rig.shell import Proxy, Shell
from inkwalk.rig.triangles import uv_areas
from inkwalk.splats import Gaussians
from inkwalk.splats.accessors import Packer, read_attributes
from inkwalk.splats.capture import SOURCE_KEY, checked_rotation
from inkwalk.splats.gltf_json import GLB_MAGIC, OWN_VERSION, description_of, own_extras
from inkwalk.splats.khr import pack_splats, unpack_splats
from inkwalk.splats.srgb import linear_from_srgb
from inkwalk.splats.unreadable import (
    UnreadableError,
    check_indices,
    check_sound,
    is_sound,
    reading,
)

HOME = "_HOME"
BOUNDS = ("_BOUND_PLUS", "_BOUND_MINUS", "_ANGLE_SCALES")
PROXY_MESH, SPLAT_MESH = 0, 1
PROXY_SCENE, SPLAT_SCENE = 0, 1
FARTHEST = 1e6
"""In widths of the UV layout. Even the sky behind a small subject is nearer."""


class ModelExtras(schema.Model):
    version: int = OWN_VERSION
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
    with reading(path, "is not a whole model. Copy or make it again."):
        with path.open("rb") as file:
            is_glb = file.read(len(GLB_MAGIC)) == GLB_MAGIC
        description = description_of(path)
        if not is_glb or (description and own_extras(description).get("kind") != "model"):
            raise InkwalkError(
                f"{path} is not a model. Make one with `inkwalk fit --binding shell`, "
                "or from splats with `inkwalk animate`."
            )
        document = glb_parts.open_own(path, description)
        return _unpack_model(document, ModelExtras.model_validate(document.extras["inkwalk"]))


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
    places, normals, uvs = (vertices[name] for name in ("POSITION", "NORMAL", "TEXCOORD_0"))
    faces = glb_parts.unpack_faces(document, triangles, len(places)).astype(np.int32)
    proxy = Proxy(places, normals, uvs, faces, extras.height)
    rig = None
    if document.skins:
        skeleton = glb_parts.unpack_skeleton(document)
        joints = len(skeleton.names)
        clips = unpack_clips(document, skeleton)
        rig = Rig(skeleton, glb_parts.unpack_skin(vertices, joints, PROXY_WEIGHT), clips)
    recorded = (document.asset.extras or {}).get(SOURCE_KEY)
    turn = None if recorded is None else checked_rotation(recorded)
    return Model(_unpack_shell(proxy, read_attributes(document, points)), rig, turn)


def _unpack_shell(proxy: Proxy, attributes: dict[str, Array]) -> Shell:
    bounds = Bounds(*(attributes[name] for name in BOUNDS))
    if (bounds.plus[:, 2] < bounds.minus[:, 2]).any():
        raise UnreadableError("a splat's bounding points are the wrong way round")
    means, axes = means_and_axes(bounds)
    splats = replace(unpack_splats(attributes), means=means, axes=axes)
    return checked_shell(proxy, attributes[HOME][:, 0], splats)


def checked_shell(proxy: Proxy, homes: Array, splats: Gaussians) -> Shell:
    """From a file's arrays. Raises one of `DAMAGE` unless the shell map may follow them."""
    count = len(proxy.vertices)
    shapes = proxy.vertices.shape, proxy.normals.shape, proxy.uvs.shape, proxy.faces.shape[1:]
    if shapes != ((count, 3), (count, 3), (count, 2), (3,)) or homes.shape != (len(splats),):
        raise UnreadableError("its proxy has parts of the wrong size")
    check_indices(proxy.faces, count, "a triangle's vertex")
    check_indices(homes, len(proxy.faces), "a splat's home triangle")
    if not uv_areas(proxy.uvs[proxy.faces]).all():
        raise UnreadableError("a triangle is flat in the UV layout")
    if not (len(splats) and is_sound(splats.means, FARTHEST) and is_sound(splats.axes, FARTHEST)):
        raise UnreadableError("it has no splats, or some lie far outside the UV layout")
    check_sound(proxy.prisms)
    return Shell(proxy, homes.astype(np.int32), splats)
