"""The hero file: one GLB, laid out as in docs/formats.md."""

import io
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pygltflib as gl
from PIL import Image
from PIL.PngImagePlugin import PngImageFile
from pydantic import NonNegativeInt

from inkwalk.arrays import Array, Rgba
from inkwalk.disk import write_whole
from inkwalk.errors import InkwalkError
from inkwalk.rig.clip_file import pack_clips, unpack_clips
from inkwalk.rig.glb_parts import (
    joint_nodes,
    new_document,
    open_own,
    pack_skeleton,
    pack_skin,
    pack_triangles,
    unpack_faces,
    unpack_skeleton,
    unpack_skin,
)
from inkwalk.rig.hero import Hero, Mesh, Tether
from inkwalk.rig.source import Source, SourceExtras
from inkwalk.rig.tether import TIES
from inkwalk.rig.triangles import vertex_normals
from inkwalk.schema import BodyKind, Model
from inkwalk.splats.accessors import Packer, read_accessor, read_attributes, read_view
from inkwalk.splats.gltf_json import OWN_VERSION, description_of, own_extras
from inkwalk.splats.khr import pack_splats, unpack_splats
from inkwalk.splats.srgb import linear_from_srgb, srgb_from_linear
from inkwalk.splats.unreadable import (
    UnreadableError,
    check_indices,
    is_plausible,
    is_sound,
    reading,
)

OUTLINE_NORMAL = "_OUTLINE_NORMAL"
FIGURE_MESH, SPLAT_MESH = 0, 1
FARTHEST = 1e7
"""In metres, or in pixels. A hero's numbers are nowhere near it."""
MOST_PIXELS = 120_000_000
"""Of the source picture: a little over the most that a picture may have."""


class HeroExtras(Model):
    version: int = OWN_VERSION
    body: BodyKind
    name: str | None = None
    source: SourceExtras | None = None
    tether: NonNegativeInt | None = None
    """The accessor of each splat's ten faces."""


def save_hero(hero: Hero, path: Path) -> None:
    write_whole(path, encode_hero(hero))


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
    with reading(path, "is damaged or is not a hero GLB. Make it again."):
        description = description_of(path)
        if description and not own_extras(description):
            raise InkwalkError(f"{path} is not an Inkwalk hero. Choose a GLB that Inkwalk made.")
        return _unpack_hero(open_own(path, description))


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
    vertices = figure["POSITION"]
    faces = unpack_faces(document, document.meshes[FIGURE_MESH].primitives[0], len(vertices))
    colours = srgb_from_linear(figure["COLOR_0"][:, :3].clip(0, 1))
    mesh = Mesh(vertices, faces.astype(np.uint32), colours, unpack_skin(figure, joints))
    splats = unpack_splats(points)
    clips = unpack_clips(document, skeleton)
    cutout = _unpack_cutout(document) if document.images else None
    skin = unpack_skin(points, joints)
    source = _checked_source(extras.source.source()) if extras.source else None
    normals = points[OUTLINE_NORMAL].reshape(len(splats), 3)
    if not (len(splats) and is_sound(splats.means, FARTHEST) and is_sound(vertices, FARTHEST)):
        raise UnreadableError("its figure is empty, or lies far from the origin")
    hero = Hero(
        extras.body, skeleton, splats, skin, normals, mesh, clips, cutout, source, extras.name
    )
    if extras.tether is None:
        return hero
    return replace(hero, tether=_checked_tether(read_accessor(document, extras.tether), hero))


def _unpack_cutout(document: gl.GLTF2) -> Rgba:
    png = read_view(document, document.images[0].bufferView)
    picture = PngImageFile(io.BytesIO(png))
    if not is_plausible(4 * picture.width * picture.height, len(document.binary_blob())):
        raise UnreadableError("its cut-out is far too large")
    return np.array(picture.convert("RGBA"))


def _checked_source(source: Source) -> Source:
    camera, (left, top, width, height) = source.camera, source.box_xywh
    numbers = np.r_[camera.principal, left, top, camera.world_from_camera.flat, source.light.flat]
    pixels = max(math.prod(source.picture_size), width * height)
    if not (
        pixels <= MOST_PIXELS
        and is_sound(np.r_[numbers, source.shade.flat, camera.focal, 1 / camera.focal], FARTHEST)
        and source.shade.size
        and np.linalg.det(camera.world_from_camera[:3, :3]) > 1 / FARTHEST
    ):
        raise UnreadableError("its record of its picture is damaged")
    return source


def _checked_tether(faces: Array, hero: Hero) -> Tether:
    check_indices(faces, len(hero.mesh.faces), "a face that a splat is tied to")
    return faces.astype(np.uint16, copy=False).reshape(len(hero.splats), TIES)
