"""The hero file: one GLB, laid out as in docs/hero-file.md."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pygltflib as gl
from PIL import Image
from pydantic import NonNegativeInt

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.clip_file import pack_clips, unpack_clip
from inkwalk.rig.glb_parts import (
    joint_nodes,
    new_document,
    pack_skeleton,
    pack_skin,
    pack_triangles,
    read_file,
    unpack_skeleton,
    unpack_skin,
)
from inkwalk.rig.hero import Hero, Mesh, Tether
from inkwalk.rig.source import SourceExtras
from inkwalk.rig.tether import TIES
from inkwalk.rig.triangles import vertex_normals
from inkwalk.schema import BodyKind, Model
from inkwalk.splats.accessors import (
    DAMAGE,
    Packer,
    open_glb,
    read_accessor,
    read_attributes,
    read_view,
)
from inkwalk.splats.khr import pack_splats, unpack_splats
from inkwalk.splats.srgb import linear_from_srgb, srgb_from_linear

OUTLINE_NORMAL = "_OUTLINE_NORMAL"
FIGURE_MESH, SPLAT_MESH = 0, 1


class HeroExtras(Model):
    version: Literal[1] = 1
    body: BodyKind
    name: str | None = None
    source: SourceExtras | None = None
    tether: NonNegativeInt | None = None
    """The accessor of each splat's ten faces."""


def save_hero(hero: Hero, path: Path) -> None:
    path.write_bytes(encode_hero(hero))


def encode_hero(hero: Hero) -> bytes:
    """The hero as one GLB. The same hero always gives the same bytes."""
    joints = len(hero.skeleton.names)
    nodes = [
        *joint_nodes(hero.skeleton),
        gl.Node(name="figure", mesh=FIGURE_MESH, skin=0),
        gl.Node(name="splats", mesh=SPLAT_MESH, skin=0),
    ]
    source = SourceExtras.of(hero.source) if hero.source else None
    extras = HeroExtras(body=hero.body, name=hero.name, source=source)
    document = new_document(extras, nodes, [gl.Scene(nodes=[0, joints])])
    packer = Packer(document)
    document.skins = [pack_skeleton(packer, hero.skeleton)]
    document.meshes = [_pack_mesh(packer, hero.mesh), _pack_splats(packer, hero)]
    document.animations = pack_clips(packer, hero.skeleton, hero.clips)
    if hero.tether is not None:
        document.extras["inkwalk"]["tether"] = packer.accessor(hero.tether.ravel(), np.uint16)
    if hero.cutout is not None:
        png = io.BytesIO()
        # Transparent pixels may still hold the page around the figure.
        Image.fromarray(hero.cutout * (hero.cutout[..., 3:] > 0)).save(png, "PNG")
        view = packer.view(png.getvalue())
        document.images = [gl.Image(name="cutout", mimeType="image/png", bufferView=view)]
    return packer.finish()


def load_hero(path: Path) -> Hero:
    """Reads what `save_hero` wrote."""
    data = read_file(path)
    try:
        document = open_glb(data)
        if "inkwalk" not in (document.extras or {}):
            raise InkwalkError(f"{path} is not an Inkwalk hero. Choose a GLB that Inkwalk made.")
        return _unpack_hero(document)
    except DAMAGE as error:
        raise InkwalkError(f"{path} is damaged or is not a hero GLB. Make it again.") from error


def _pack_mesh(packer: Packer, mesh: Mesh) -> gl.Mesh:
    attributes = {
        "POSITION": packer.attribute(mesh.vertices, bounds=True),
        "NORMAL": packer.attribute(vertex_normals(mesh.vertices, mesh.faces)),
        "COLOR_0": packer.attribute(linear_from_srgb(mesh.colours), np.uint16),
        **pack_skin(packer, mesh.skin),
    }
    return gl.Mesh(name="figure", primitives=[pack_triangles(packer, mesh.faces, attributes)])


def _pack_splats(packer: Packer, hero: Hero) -> gl.Mesh:
    primitive = pack_splats(packer, hero.splats, compact=True)
    vars(primitive.attributes).update(
        {OUTLINE_NORMAL: packer.attribute(hero.outline_normals, np.int8)},
        **pack_skin(packer, hero.skin),
    )
    return gl.Mesh(name="splats", primitives=[primitive])


def _unpack_hero(document: gl.GLTF2) -> Hero:
    extras = HeroExtras.model_validate(document.extras["inkwalk"])
    skeleton = unpack_skeleton(document)
    joints = len(skeleton.names)
    figure, points = (
        read_attributes(document, document.meshes[mesh].primitives[0])
        for mesh in (FIGURE_MESH, SPLAT_MESH)
    )
    faces = read_accessor(document, document.meshes[FIGURE_MESH].primitives[0].indices)
    mesh = Mesh(
        figure["POSITION"],
        faces.reshape(-1, 3).astype(np.uint32),
        srgb_from_linear(figure["COLOR_0"]),
        unpack_skin(figure, joints),
    )
    splats = unpack_splats(points)
    clips = {each.name: unpack_clip(document, each, skeleton) for each in document.animations}
    cutout = None
    if document.images:
        png = io.BytesIO(read_view(document, document.images[0].bufferView))
        cutout = np.array(Image.open(png, formats=["PNG"]).convert("RGBA"))
    skin = unpack_skin(points, joints)
    source = extras.source.source() if extras.source else None
    normals = points[OUTLINE_NORMAL]
    hero = Hero(
        extras.body, skeleton, splats, skin, normals, mesh, clips, cutout, source, extras.name
    )
    if extras.tether is None:
        return hero
    return replace(hero, tether=_checked_tether(read_accessor(document, extras.tether), hero))


def _checked_tether(faces: Array, hero: Hero) -> Tether:
    if faces.dtype != np.uint16 or faces.max() >= len(hero.mesh.faces):
        raise ValueError("a splat is tied to a face that does not exist")
    return faces.reshape(len(hero.splats), TIES)
