"""The hero file: one GLB, laid out as in docs/hero-file.md."""

import io
from pathlib import Path
from typing import Literal

import numpy as np
import pygltflib as gl
from PIL import Image
from pydantic import NonNegativeFloat

from inkwalk.arrays import Array
from inkwalk.errors import InkwalkError
from inkwalk.rig.hero import Clip, Hero, Mesh, Skin
from inkwalk.rig.skeleton import Skeleton
from inkwalk.schema import BodyKind, Model
from inkwalk.splats import unit
from inkwalk.splats.accessors import (
    DAMAGE,
    Packer,
    open_glb,
    read_accessor,
    read_attributes,
    read_view,
)
from inkwalk.splats.khr import SPLATTING, pack_splats, unpack_splats
from inkwalk.splats.srgb import linear_from_srgb, srgb_from_linear

OUTLINE_NORMAL = "_OUTLINE_NORMAL"
FIGURE_MESH, SPLAT_MESH = 0, 1


class HeroExtras(Model):
    version: Literal[1] = 1
    body: BodyKind


class ClipExtras(Model):
    loop: bool
    speed: float
    contact: NonNegativeFloat


def save_hero(hero: Hero, path: Path) -> None:
    path.write_bytes(encode_hero(hero))


def encode_hero(hero: Hero) -> bytes:
    """The hero as one GLB. The same hero always gives the same bytes."""
    joints = len(hero.skeleton.names)
    document = gl.GLTF2(
        asset=gl.Asset(generator="Inkwalk"),
        extensionsUsed=[SPLATTING],
        extras={"inkwalk": HeroExtras(body=hero.body).model_dump()},
        scene=0,
        scenes=[gl.Scene(nodes=[0, joints])],
        nodes=[
            *_joint_nodes(hero.skeleton),
            gl.Node(name="figure", mesh=FIGURE_MESH, skin=0),
            gl.Node(name="splats", mesh=SPLAT_MESH, skin=0),
        ],
        materials=[gl.Material(pbrMetallicRoughness=gl.PbrMetallicRoughness(metallicFactor=0))],
    )
    packer = Packer(document)
    document.skins = [_pack_skeleton(packer, hero.skeleton)]
    document.meshes = [_pack_mesh(packer, hero.mesh), _pack_splats(packer, hero)]
    document.animations = [_pack_clip(packer, name, clip) for name, clip in hero.clips.items()]
    if hero.cutout is not None:
        png = io.BytesIO()
        # Transparent pixels may still hold the page around the figure.
        Image.fromarray(hero.cutout * (hero.cutout[..., 3:] > 0)).save(png, "PNG")
        view = packer.view(png.getvalue())
        document.images = [gl.Image(name="cutout", mimeType="image/png", bufferView=view)]
    return packer.finish()


def load_hero(path: Path) -> Hero:
    """Reads what `save_hero` wrote."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InkwalkError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    try:
        document = open_glb(data)
        if "inkwalk" not in (document.extras or {}):
            raise InkwalkError(f"{path} is not an Inkwalk hero. Choose a GLB that Inkwalk made.")
        return _unpack_hero(document)
    except DAMAGE as error:
        raise InkwalkError(f"{path} is damaged or is not a hero GLB. Make it again.") from error


def _joint_nodes(skeleton: Skeleton) -> list[gl.Node]:
    rest, parents = skeleton.rest_positions, skeleton.parents
    offsets = np.vstack([rest[0], rest[1:] - rest[parents[1:]]])
    return [
        gl.Node(
            name=name,
            translation=offsets[joint].tolist(),
            children=np.flatnonzero(parents == joint).tolist(),
        )
        for joint, name in enumerate(skeleton.names)
    ]


def _pack_skeleton(packer: Packer, skeleton: Skeleton) -> gl.Skin:
    count = len(skeleton.names)
    column_major = np.tile(np.eye(4), (count, 1, 1))
    column_major[:, 3, :3] = -skeleton.rest_positions
    matrices = packer.accessor(column_major)
    return gl.Skin(joints=list(range(count)), skeleton=0, inverseBindMatrices=matrices)


def _pack_skin(packer: Packer, skin: Skin) -> dict[str, int]:
    return {
        "JOINTS_0": packer.attribute(np.where(skin.weights > 0, skin.joints, 0), np.uint8),
        "WEIGHTS_0": packer.attribute(skin.weights / 255, np.uint8),
    }


def _pack_mesh(packer: Packer, mesh: Mesh) -> gl.Mesh:
    attributes = gl.Attributes(
        POSITION=packer.attribute(mesh.vertices, bounds=True),
        NORMAL=packer.attribute(_vertex_normals(mesh)),
        COLOR_0=packer.attribute(linear_from_srgb(mesh.colours), np.uint16),
        **_pack_skin(packer, mesh.skin),
    )
    index_type = np.uint16 if len(mesh.vertices) <= np.iinfo(np.uint16).max else np.uint32
    indices = packer.accessor(mesh.faces.ravel(), index_type, gl.ELEMENT_ARRAY_BUFFER)
    primitive = gl.Primitive(attributes=attributes, indices=indices, material=0)
    return gl.Mesh(name="figure", primitives=[primitive])


def _pack_splats(packer: Packer, hero: Hero) -> gl.Mesh:
    primitive = pack_splats(packer, hero.splats, compact=True)
    vars(primitive.attributes).update(
        {OUTLINE_NORMAL: packer.attribute(hero.outline_normals, np.int8)},
        **_pack_skin(packer, hero.skin),
    )
    return gl.Mesh(name="splats", primitives=[primitive])


def _pack_clip(packer: Packer, name: str, clip: Clip) -> gl.Animation:
    frames, joints = clip.rotations_xyzw.shape[:2]
    times = packer.accessor(np.arange(frames) / clip.fps, bounds=True)
    tracks = [(0, "translation", clip.root_positions)]
    tracks += [(joint, "rotation", clip.rotations_xyzw[:, joint]) for joint in range(joints)]
    return gl.Animation(
        name=name,
        samplers=[
            gl.AnimationSampler(input=times, output=packer.accessor(values))
            for _, _, values in tracks
        ],
        channels=[
            gl.AnimationChannel(sampler=i, target=gl.AnimationChannelTarget(node=node, path=path))
            for i, (node, path, _) in enumerate(tracks)
        ],
        extras=ClipExtras(loop=clip.loop, speed=clip.speed, contact=clip.contact).model_dump(),
    )


def _unpack_hero(document: gl.GLTF2) -> Hero:
    body = HeroExtras.model_validate(document.extras["inkwalk"]).body
    skeleton = _unpack_skeleton(document)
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
        _unpack_skin(figure, joints),
    )
    splats = unpack_splats(points)
    clips = {each.name: _unpack_clip(document, each, joints) for each in document.animations}
    cutout = None
    if document.images:
        png = io.BytesIO(read_view(document, document.images[0].bufferView))
        cutout = np.array(Image.open(png, formats=["PNG"]).convert("RGBA"))
    skin = _unpack_skin(points, joints)
    return Hero(body, skeleton, splats, skin, points[OUTLINE_NORMAL], mesh, clips, cutout)


def _unpack_skeleton(document: gl.GLTF2) -> Skeleton:
    skin = document.skins[0]
    nodes = document.nodes[: len(skin.joints)]
    parent_of = {child: joint for joint, node in enumerate(nodes) for child in node.children or []}
    parents = np.array([-1, *(parent_of[joint] for joint in range(1, len(nodes)))])
    if (parents >= np.arange(len(nodes))).any():
        raise ValueError("a joint comes before its parent")
    column_major = read_accessor(document, skin.inverseBindMatrices).reshape(len(nodes), 4, 4)
    return Skeleton(tuple(node.name for node in nodes), parents, -column_major[:, 3, :3])


def _unpack_skin(attributes: dict[str, Array], joints: int) -> Skin:
    skin = Skin(attributes["JOINTS_0"], np.rint(attributes["WEIGHTS_0"] * 255).astype(np.uint8))
    if skin.joints.max() >= joints:
        raise ValueError("a point is bound to a joint that does not exist")
    return skin


def _unpack_clip(document: gl.GLTF2, animation: gl.Animation, joints: int) -> Clip:
    extras = ClipExtras.model_validate(animation.extras)
    outputs = {
        (channel.target.node, channel.target.path): animation.samplers[channel.sampler].output
        for channel in animation.channels
    }
    times = read_accessor(document, animation.samplers[0].input)[:, 0]
    rotations = [read_accessor(document, outputs[joint, "rotation"]) for joint in range(joints)]
    return Clip(
        # A still pose is the same at any rate.
        fps=(len(times) - 1) / float(times[-1]) if len(times) > 1 else 1.0,
        rotations_xyzw=np.stack(rotations, axis=1),
        root_positions=read_accessor(document, outputs[0, "translation"]),
        loop=extras.loop,
        speed=extras.speed,
        contact=extras.contact,
    )


def _vertex_normals(mesh: Mesh) -> Array:
    a, b, c = np.moveaxis(mesh.vertices[mesh.faces], 1, 0)
    sums = np.zeros(mesh.vertices.shape)
    np.add.at(sums, mesh.faces, np.cross(b - a, c - a)[:, None])
    # glTF wants unit normals even where there is no surface to take one from.
    sums[~sums.any(axis=1), 1] = 1
    return unit(sums)
