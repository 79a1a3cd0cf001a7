"""Rigged glTF files as other programs write them, built from capsules."""

import io

import numpy as np
import pygltflib as gl
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from inkwalk.splats.accessors import Packer

FUR, NOSE = (200, 120, 40), (20, 20, 60)


def dog_bones():
    """Name, parent, place in metres, and the radius of the limb that ends there."""
    bones = [
        ("Pelvis", None, (0, 0.5, -0.3), 0),
        ("Spine1", "Pelvis", (0, 0.5, 0), 0.1),
        ("Spine2", "Spine1", (0, 0.5, 0.25), 0.12),
        ("Neck", "Spine2", (0, 0.58, 0.35), 0.06),
        ("Head", "Neck", (0, 0.72, 0.45), 0.06),
        ("HeadEnd", "Head", (0, 0.72, 0.6), 0.07),
        ("Tail1", "Pelvis", (0, 0.55, -0.42), 0.02),
        ("Tail2", "Tail1", (0, 0.65, -0.55), 0.02),
    ]
    for side, x in (("L", 0.04), ("R", -0.04)):
        for end, parent, z, bend in (
            ("Front", "Spine2", 0.25, -0.03),
            ("Back", "Pelvis", -0.3, 0.05),
        ):
            places = [
                (0.43, z),
                (0.28, z + bend),
                (0.13, z - bend / 2),
                (0.03, z),
                (0.03, z + 0.05),
            ]
            for part, place in zip(("Upper", "Lower", "Ankle", "Foot", "Toe"), places, strict=True):
                bones.append((f"{end}Leg{part}.{side}", parent, (x, *place), 0.03))
                parent = bones[-1][0]
    return bones


def snake_bones():
    return [
        (f"b{i}", f"b{i - 1}" if i else None, (i * i / 40, 0.1, i / 4), 0.1 - i / 80)
        for i in range(6)
    ]


def matrix(turn=(0, 0, 0), scale=1.0, shift=(0, 0, 0)):
    transform = np.eye(4)
    transform[:3, :3] = Rotation.from_rotvec(turn).as_matrix() * scale
    transform[:3, 3] = shift
    return transform


def limbs(bones):
    """A capsule from each joint's parent to it, with the index of that parent."""
    names = [name for name, *_ in bones]
    for _, parent, place, radius in bones[1:]:
        start = np.array(bones[names.index(parent)][2], float)
        way = place - start
        capsule = trimesh.creation.capsule(np.linalg.norm(way), radius, count=(8, 8))
        capsule.apply_transform(trimesh.geometry.align_vectors([0, 0, 1], way))
        yield capsule.apply_translation(start + way / 2), names.index(parent)


class RigFile:
    """Its joints have rest rotations of their own, under an armature node that `placing` moves."""

    def __init__(self, bones=None, placing=None):
        bones = bones or dog_bones()
        self.random = np.random.default_rng(0)
        self.names = names = [name for name, *_ in bones]
        self.world = [matrix(self.random.normal(size=3), 1, place) for _, _, place, _ in bones]
        parents = [names.index(parent) if parent else -1 for _, parent, *_ in bones]
        nodes = [gl.Node(name=name) for name in names]
        for index, (node, parent) in enumerate(zip(nodes, parents, strict=True)):
            local = np.linalg.inv(self.world[parent] if index else np.eye(4)) @ self.world[index]
            node.rotation = Rotation.from_matrix(local[:3, :3]).as_quat().tolist()
            node.translation = local[:3, 3].tolist()
            node.children = [child for child, above in enumerate(parents) if above == index]
        self.armature = len(nodes)
        placing = np.eye(4) if placing is None else placing
        nodes += [gl.Node(children=[0], matrix=placing.T.ravel().tolist()), gl.Node(mesh=0, skin=0)]
        scenes = [gl.Scene(nodes=[self.armature, self.armature + 1])]
        self.document = gl.GLTF2(scene=0, scenes=scenes, nodes=nodes)
        self.packer = Packer(self.document)
        inverses = self.packer.accessor(np.linalg.inv(self.world).mT)
        self.document.skins = [
            gl.Skin(joints=list(range(len(bones))), inverseBindMatrices=inverses)
        ]
        capsules, owners = zip(*limbs(bones), strict=True)
        self.mesh = trimesh.util.concatenate(capsules)
        owners = np.repeat(owners, [len(capsule.vertices) for capsule in capsules])
        gaps = np.linalg.norm(self.mesh.vertices - np.array(self.world)[owners, :3, 3], axis=1)
        shared = np.where(owners > 0, (0.5 - 5 * gaps).clip(0), 0)
        joints = np.column_stack([owners, np.maximum(parents, 0)[owners], 0 * owners, 0 * owners])
        self.primitive = self.triangles(
            self.mesh,
            JOINTS_0=self.packer.attribute(joints, np.uint16),
            WEIGHTS_0=self.packer.attribute(
                np.column_stack([1 - shared, shared, 0 * gaps, 0 * gaps])
            ),
            TEXCOORD_0=self.packer.attribute(self.mesh.vertices[:, [2, 1]] * 0.7 + [0.4, 0.1]),
        )
        self.document.meshes = [gl.Mesh(primitives=[self.primitive])]
        self.paint(np.array([[FUR] * 48 + [NOSE] * 16], np.uint8))

    def triangles(self, mesh, **attributes):
        attributes["POSITION"] = self.packer.attribute(np.array(mesh.vertices), bounds=True)
        indices = self.packer.accessor(np.array(mesh.faces).ravel(), np.uint32)
        return gl.Primitive(attributes=gl.Attributes(**attributes), indices=indices)

    def paint(self, pixels, kind="PNG"):
        picture = io.BytesIO()
        Image.fromarray(pixels).save(picture, kind, lossless=True)
        view = self.packer.view(picture.getvalue())
        self.document.images = [gl.Image(bufferView=view, mimeType=f"image/{kind.lower()}")]
        self.document.textures = [gl.Texture(source=0)]
        base = gl.PbrMetallicRoughness(baseColorTexture=gl.TextureInfo(index=0))
        self.document.materials = [gl.Material(pbrMetallicRoughness=base)]
        self.primitive.material = 0

    def animate(self, name, channels, interpolation="LINEAR"):
        """`channels` has three keys, half a second apart, for each (node, path)."""
        clip = gl.Animation(name=name)
        times = self.packer.accessor(np.arange(3) / 2, bounds=True)
        for index, ((node, path), keys) in enumerate(channels.items()):
            keys = np.array(keys, float)
            if interpolation == "CUBICSPLINE":
                slopes = 0.2 * self.random.normal(size=(2, *keys.shape))
                slopes = slopes[..., :1] + 0 * keys if path == "scale" else slopes
                keys = np.stack([slopes[0], keys, slopes[1]], axis=1).reshape(9, -1)
            output = self.packer.accessor(keys)
            clip.samplers.append(
                gl.AnimationSampler(input=times, output=output, interpolation=interpolation)
            )
            target = gl.AnimationChannelTarget(node=node, path=path)
            clip.channels.append(gl.AnimationChannel(sampler=index, target=target))
        self.document.animations.append(clip)

    def wriggles(self, bend=0.3):
        """Channels that turn every joint, and end as they begin."""
        channels = {}
        for index, node in enumerate(self.document.nodes[: len(self.names)]):
            turns = Rotation.from_rotvec(bend * self.random.normal(size=3) * [[0], [1], [0]])
            channels[index, "rotation"] = (Rotation.from_quat(node.rotation) * turns).as_quat()
        return channels

    def save(self, path):
        path.write_bytes(self.packer.finish())
        return path
