import base64
import json
import struct

import DracoPy
import meshopt
import numpy as np
import pygltflib as gl
import pytest
import trimesh
from sample_rig import FUR, NOSE, RigFile, matrix

from benchmarks.plain_gltf import PlainGltf
from inkwalk.errors import InkwalkError
from inkwalk.rig.asset import load_asset
from inkwalk.rig.clip import clip_bones, move_points
from inkwalk.rig.skinning import blend_bones
from inkwalk.splats.accessors import read_accessor
from inkwalk.splats.gltf_json import open_glb


def assert_poses_as_a_viewer(path, tolerance=0.002):
    asset, viewer = load_asset(path), PlainGltf(path)
    rig, size = asset.rig, np.ptp(asset.vertices, axis=0).max()
    assert (rig.skeleton.parents < np.arange(len(rig.skeleton.names))).all()
    poses = [(rig.shown, viewer.vertices())]
    for index, clip in enumerate(rig.clips.values()):
        seconds = round(0.7 * (len(clip.root_positions) - 1)) / clip.fps
        poses.append((clip_bones(rig.skeleton, clip, seconds), viewer.vertices(index, seconds)))
    for bones, truth in poses:
        posed = move_points(blend_bones(bones, rig.skin), asset.vertices)
        assert np.abs(posed - truth).max() < tolerance * size
    return asset


def as_json(rig):
    """The description, and the bytes of its buffer."""
    content = rig.packer.finish()
    (length,) = struct.unpack_from("<I", content, 12)
    return json.loads(content[20 : 20 + length]), content[28 + length :]


def save_json(description, path):
    path.write_text(json.dumps(description))
    return path


@pytest.mark.parametrize("interpolation", ["LINEAR", "STEP", "CUBICSPLINE"])
def test_clips_pose_the_mesh_as_a_viewer_would(tmp_path, interpolation):
    rig = RigFile(placing=matrix((0.3, 1, 0), 100, (5, 6, 7)))
    nodes = rig.document.nodes
    nodes.append(gl.Node(children=[rig.armature]))
    rig.document.scenes[0].nodes[0] = above = len(nodes) - 1
    channels = rig.wriggles() | {
        (above, "translation"): [[0, 0, 0], [20, 5, 0], [0, 9, 30]],
        (above, "scale"): [[1] * 3, [1.3] * 3, [0.9] * 3],
        (3, "scale"): [[1] * 3, [1.5] * 3, [1] * 3],
        (4, "translation"): np.add(nodes[4].translation, [[0], [0.1], [0]]),
    }
    rig.animate("Armature|RollOver 2", channels, interpolation)
    rig.animate(None, rig.wriggles(), interpolation)
    clips = assert_poses_as_a_viewer(rig.save(tmp_path / "rig.glb")).rig.clips
    assert {name: clip.loop for name, clip in clips.items()} == {"roll_over_2": False, "clip": True}


def test_the_rest_pose_is_the_one_that_the_skin_was_bound_in(tmp_path):
    rig = RigFile()
    rig.animate("wriggle", rig.wriggles())
    for (node, _), keys in rig.wriggles(0.2).items():
        rig.document.nodes[node].rotation = keys[1].tolist()
    asset = assert_poses_as_a_viewer(rig.save(tmp_path / "rig.glb"))
    assert np.allclose(asset.vertices, rig.mesh.vertices, atol=1e-5)


def test_skins_roots_and_rigid_parts_become_one_skeleton(tmp_path):
    rig = RigFile()
    document, packer, box = rig.document, rig.packer, trimesh.creation.box([0.1] * 3)
    first = len(document.nodes)
    sets = {
        "JOINTS_0": packer.attribute(np.tile([0, 1, 0, 0], (8, 1)), np.uint8),
        "WEIGHTS_0": packer.attribute(np.tile([0.2, 0.2, 0, 0], (8, 1))),
        "JOINTS_1": packer.attribute(np.tile([2, 0, 0, 0], (8, 1)), np.uint8),
        "WEIGHTS_1": packer.attribute(np.tile([0.6, 0, 0, 0], (8, 1))),
    }
    document.meshes += [gl.Mesh(primitives=[rig.triangles(box, **each)]) for each in (sets, {})]
    document.nodes += [
        gl.Node(name="Head", translation=[1, 0, 0]),
        gl.Node(mesh=1, skin=1),
        gl.Node(mesh=2, translation=[0, 0.2, 0], scale=[-1, 2, 1]),
    ]
    document.nodes[4].children.append(first + 2)
    document.nodes[1].name = None
    document.scenes[0].nodes += [first, first + 1]
    inverses = np.linalg.inv([rig.world[2], rig.world[1], matrix(shift=(1, 0, 0))])
    document.skins.append(
        gl.Skin(joints=[2, 1, first], inverseBindMatrices=packer.accessor(inverses.mT))
    )
    rig.animate("a", rig.wriggles() | {(first, "translation"): [[1, 0, 0], [1, 1, 0], [1, 0, 0]]})
    asset = assert_poses_as_a_viewer(rig.save(tmp_path / "rig.glb"))
    names = asset.rig.skeleton.names
    assert len(set(names)) == len(names) == len(rig.names) + 2
    mirrored = trimesh.Trimesh(asset.vertices, asset.faces[:12], process=False)
    assert mirrored.volume == pytest.approx(0.002, rel=0.01)

    document.nodes.append(gl.Node(mesh=2, name="floor"))
    document.scenes[0].nodes.append(first + 3)
    assert len(load_asset(rig.save(tmp_path / "staged.glb")).faces) == len(asset.faces)


def test_colour_is_texture_times_factor_times_vertex_colour(tmp_path):
    rig = RigFile()
    rig.paint(np.array([[FUR, NOSE]], np.uint8), "WEBP")
    document, count = rig.document, len(rig.mesh.vertices)
    document.textures = [gl.Texture(extensions={"EXT_texture_webp": {"source": 0}})]
    base = document.materials[0].pbrMetallicRoughness
    base.baseColorFactor = [1, 1, 0, 1]
    moved = {"offset": [1.25, 0], "scale": [2, 1], "texCoord": 1}
    base.baseColorTexture.extensions = {"KHR_texture_transform": moved}
    attributes = rig.primitive.attributes
    attributes.TEXCOORD_1 = rig.packer.attribute(np.full((count, 2), 0.5), np.uint16)
    attributes.COLOR_0 = rig.packer.attribute(np.tile([0.0, 1, 1], (count, 1)), np.uint8)
    asset = load_asset(rig.save(tmp_path / "rig.glb"))
    colour = asset.colours_at(np.array([3]), np.array([[0.2, 0.3, 0.5]]))
    assert np.allclose(255 * colour, [0, FUR[1], 0], atol=0.5)


def test_a_sparse_accessor_changes_its_base(tmp_path):
    rig = RigFile()
    rig.document.accessors[rig.primitive.attributes.POSITION].sparse = gl.Sparse(
        count=1,
        indices=gl.AccessorSparseIndices(
            bufferView=rig.packer.view(bytes([5])), componentType=gl.UNSIGNED_BYTE
        ),
        values=gl.AccessorSparseValues(bufferView=rig.packer.view(np.ones(3, "f4").tobytes())),
    )
    expected = np.array(rig.mesh.vertices)
    expected[5] = 1
    assert np.allclose(load_asset(rig.save(tmp_path / "a.glb")).vertices, expected, atol=1e-5)


def test_compressed_files_give_the_same_figure(tmp_path):
    rig = RigFile()
    plain = load_asset(rig.save(tmp_path / "plain.glb"))
    description, data = as_json(rig)
    position = description["accessors"][rig.primitive.attributes.POSITION]
    packed = meshopt.encode_gltf_buffer(np.array(rig.mesh.vertices, "f4"), "ATTRIBUTES")
    description["buffers"] = [
        {"uri": "data:application/octet-stream;base64," + base64.b64encode(each).decode()}
        for each in (data, packed)
    ] + [{"byteLength": 12 * position["count"]}]
    stream = {"buffer": 1, "byteLength": len(packed), "byteStride": 12, "mode": "ATTRIBUTES"}
    description["bufferViews"][position["bufferView"]] |= {
        "buffer": 2,
        "extensions": {"EXT_meshopt_compression": stream | {"count": position["count"]}},
    }
    unpacked = load_asset(save_json(description, tmp_path / "meshopt.gltf"))
    assert np.array_equal(unpacked.vertices, plain.vertices)

    attributes = rig.primitive.attributes
    saved = open_glb((tmp_path / "plain.glb").read_bytes())
    joints, weights = (
        read_accessor(saved, index) for index in (attributes.JOINTS_0, attributes.WEIGHTS_0)
    )
    packed = DracoPy.encode(
        np.array(rig.mesh.vertices),
        np.array(rig.mesh.faces),
        quantization_bits=16,
        preserve_order=True,
        generic_attributes={5: joints, 6: weights},
    )
    ids = {"JOINTS_0": 5, "WEIGHTS_0": 6}
    ids["POSITION"] = DracoPy.decode(packed).get_attribute_by_type(0)["unique_id"]
    for name in ids:
        rig.document.accessors[getattr(attributes, name)].bufferView = None
    draco = {"bufferView": rig.packer.view(packed), "attributes": ids}
    rig.primitive.extensions = {"KHR_draco_mesh_compression": draco}
    unpacked = load_asset(rig.save(tmp_path / "draco.glb"))
    assert np.allclose(unpacked.vertices[unpacked.faces], plain.vertices[plain.faces], atol=1e-3)
    assert np.array_equal(unpacked.rig.skin.joints, plain.rig.skin.joints)


def test_a_gltf_reads_only_files_in_its_own_folder(tmp_path):
    description, data = as_json(RigFile())
    folder = tmp_path / "model"
    folder.mkdir()
    for place in (folder / "my data.bin", tmp_path / "outer.bin"):
        place.write_bytes(data)
    (folder / "link.bin").symlink_to(tmp_path / "outer.bin")

    def load(uri):
        description["buffers"][0]["uri"] = uri
        return load_asset(save_json(description, folder / "rig.gltf"))

    assert load("my%20data.bin").rig is not None
    outer = tmp_path / "outer.bin"
    for uri in ("../outer.bin", "%2e%2e/outer.bin", str(outer), outer.as_uri(), "link.bin"):
        with pytest.raises(InkwalkError, match="outside its own folder"):
            load(uri)
    with pytest.raises(InkwalkError, match=r"lost\.bin"):
        load("lost.bin")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rig: rig.document.nodes[5].children.append(0), "tree"),
        (lambda rig: setattr(rig.document.accessors[4], "count", 10**10), "claims"),
        (lambda rig: setattr(rig.primitive, "mode", gl.POINTS), "no triangles"),
        (lambda rig: setattr(rig.document.images[0], "bufferView", 0), "texture"),
        (lambda rig: rig.document.skins[0].joints.__delitem__(slice(3, None)), "damaged"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, spoil, message):
    rig = RigFile()
    spoil(rig)
    with pytest.raises(InkwalkError, match=message):
        load_asset(rig.save(tmp_path / "rig.glb"))


def test_real_rigs_pose_as_in_a_viewer(shared_data):
    for name in ("CesiumMan", "Fox.meshopt", "RedPandaAstronaut.draco"):
        assert_poses_as_a_viewer(shared_data / "rigs" / f"{name}.glb")
