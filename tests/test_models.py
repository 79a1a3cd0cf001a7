import json
import struct
from dataclasses import replace

import numpy as np
import pytest
import trimesh
import typer
from PIL import Image
from sample_model import sample_model, sample_proxy, sample_splats
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

from inkwalk.app.commands.models import register
from inkwalk.errors import InkwalkError
from inkwalk.motion.waves import loop_seconds
from inkwalk.pipeline.animate import animate
from inkwalk.pipeline.figures import actions_of, open_figure, posed
from inkwalk.pipeline.paint import paint
from inkwalk.pipeline.swap import swap
from inkwalk.pipeline.unpack import unpack
from inkwalk.rig.attach import attach, rehome_strays
from inkwalk.rig.bounds import bounds_from, means_and_axes
from inkwalk.rig.chain import Chain, centre_chain, weigh_chain
from inkwalk.rig.clip import Clip
from inkwalk.rig.colours import face_on_colours
from inkwalk.rig.mesh_file import encode_obj
from inkwalk.rig.mince import mince
from inkwalk.rig.model import Model, Rig, pose_model
from inkwalk.rig.model_file import encode_model, load_model, save_model
from inkwalk.rig.swap import swap_proxy
from inkwalk.rig.triangles import barycentrics
from inkwalk.splats import Camera, load_splats, render, save_splats, unit
from inkwalk.splats.files import Capture
from inkwalk.splats.gltf_json import open_glb

CAMERA = Camera.looking_at((0.6, 0.9, 2.2), (0, 0, 0), (160, 120))
TURN = Rotation.from_rotvec([0.7, -1.9, 0.4])


@pytest.fixture(scope="module")
def model():
    return sample_model()


@pytest.fixture(scope="module")
def still(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "still.glb"
    save_model(replace(model, world_from_source=TURN.as_matrix()), path)
    return path


@pytest.fixture(scope="module")
def wiggling(still):
    animate(still, still.with_name("wiggling.glb"))
    return still.with_name("wiggling.glb")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.glb"


def covariances(axes):
    return axes.astype(np.float64) @ axes.mT


def difference(one, other, camera=CAMERA, other_camera=CAMERA):
    """The mean error in colour over what is drawn."""
    frame = render(one, camera)
    assert frame.alpha.mean() > 0.05
    return np.abs(frame.colour - render(other, other_camera).colour).sum() / 3 / frame.alpha.sum()


def moved_camera(new_from_old):
    return replace(CAMERA, world_from_camera=new_from_old @ CAMERA.world_from_camera)


def rigid(shift, scale=1.0):
    transform = np.eye(4)
    transform[:3] = np.column_stack([scale * TURN.as_matrix(), shift])
    return transform


@pytest.mark.parametrize(
    "scales", [(1, 1, 1), (1, 1e-5, 1e-5), (1, 1, 1e-6), (0, 1, 0.3), (0, 0, 0)]
)
def test_bounding_points_keep_balls_needles_and_discs(scales):
    rng = np.random.default_rng(1)
    turns = Rotation.random(500, rng).as_matrix()
    turns[:24] = Rotation.create_group("O").as_matrix()
    axes = (2e-3 * turns * scales @ Rotation.random(500, rng).as_matrix()).astype(np.float32)
    means = rng.random((500, 3), np.float32)
    new_means, new_axes = means_and_axes(bounds_from(means, axes))
    np.testing.assert_allclose(new_means, means, atol=2e-7)
    np.testing.assert_allclose(covariances(new_axes), covariances(axes), atol=2e-3**2 * 2e-4)


def test_attaching_leaves_splats_as_they_are_even_far_off_and_where_the_map_folds():
    splats, rng = sample_splats(), np.random.default_rng(2)
    spread = rng.choice([0.02, 0.3, 5], (len(splats), 1))
    splats = replace(splats, means=splats.means + spread * rng.normal(size=splats.means.shape))
    proxy = sample_proxy()
    proxy = replace(proxy, normals=unit(proxy.normals + 0.5 * np.sin(40 * proxy.vertices)))
    back = attach(splats, proxy).in_world()
    np.testing.assert_allclose(back.means, splats.means, atol=1e-3)
    np.testing.assert_allclose(covariances(back.axes), covariances(splats.axes), atol=1e-6)


def test_strays_find_new_homes_without_moving(model):
    splats = model.shell.splats
    astray = replace(
        model.shell, splats=replace(splats, means=splats.means + np.array([0.02, 0, 0]))
    )
    settled = rehome_strays(astray)
    before, after = (
        np.mean(barycentrics(s.proxy, s.homes, s.splats.means[:, :2]).min(axis=1) < -0.15)
        for s in (astray, settled)
    )
    assert after < before / 5
    assert difference(astray.in_world(), settled.in_world()) < 1e-4


def test_a_model_survives_its_file_and_shows_in_splat_viewers(model, still):
    loaded = open_figure(still)
    assert isinstance(loaded, Model)
    np.testing.assert_allclose(loaded.world_from_source, TURN.as_matrix(), atol=1e-6)
    assert difference(pose_model(loaded, None, 0), sample_splats()) < 1e-4
    assert difference(load_splats(still), sample_splats()) < 1e-4
    assert encode_model(model) == encode_model(model)


def test_ordinary_viewers_get_the_coloured_proxy_of_a_rigged_model(model, wiggling):
    (mesh,) = trimesh.load_scene(wiggling, process=False).dump()
    np.testing.assert_array_equal(mesh.faces, model.shell.proxy.faces)
    assert [each.name for each in open_glb(wiggling.read_bytes()).animations] == ["wiggle"]
    assert mesh.visual.vertex_attributes["color"].std(axis=0).min() > 0


def edited(change):
    def damage(content):
        length = struct.unpack_from("<I", content, 12)[0]
        document, blob = json.loads(content[20 : 20 + length]), bytearray(content[20 + length :])

        def put(accessor, code, value):
            view = document["bufferViews"][document["accessors"][accessor]["bufferView"]]
            struct.pack_into(code, blob, 8 + view["byteOffset"], value)

        change(document, *(mesh["primitives"][0] for mesh in document["meshes"]), put)
        text = json.dumps(document).encode()
        text += b" " * (-len(text) % 4)
        head = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(blob), len(text), b"JSON")
        return head + text + blob

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[: len(content) // 2], "cut short"),
        (lambda content: b"", "not a model"),
        (edited(lambda d, *_: d["extras"]["inkwalk"].update(version=2, more=1)), "newer Inkwalk"),
        (edited(lambda d, *_: d["extras"]["inkwalk"].update(height=-1)), "not a whole model"),
        (edited(lambda d, *_: d.pop("extras")), "not a model"),
        (edited(lambda d, *_: d["accessors"][0].update(count=10**12)), "more than it holds"),
        (edited(lambda d, p, s, put: put(s["attributes"]["_HOME"], "<f", 1e6)), "home triangle"),
        (edited(lambda d, p, s, put: put(s["attributes"]["_BOUND_PLUS"], "<f", np.nan)), "finite"),
        (edited(lambda d, p, s, put: put(p["indices"], "<H", 60000)), "vertex does not exist"),
        (edited(lambda d, p, s, put: put(p["attributes"]["JOINTS_0"], "B", 9)), "joint"),
    ],
)
def test_a_damaged_model_gets_one_clear_line(wiggling, out, damage, message):
    out.write_bytes(damage(wiggling.read_bytes()))
    with pytest.raises(InkwalkError, match=message) as caught:
        load_model(out)
    assert "\n" not in str(caught.value)


def test_a_rigid_motion_of_the_proxy_looks_like_the_opposite_motion_of_the_camera(model):
    chain = Chain(np.array([[0.0, 0, 0], [0.5, 0, 0], [1, 0, 0]]))
    shift = np.array([0.3, -0.2, 0.5])
    clip = Clip(1, np.array([[TURN.as_quat(), [0, 0, 0, 1]]]), shift[None], loop=False)
    rig = Rig(chain.skeleton, weigh_chain(chain, model.shell.proxy.vertices), {"move": clip})
    moved, rest = pose_model(replace(model, rig=rig), "move", 0), pose_model(model, None, 0)
    camera = moved_camera(rigid(shift))
    assert rest.harmonics.shape[1] == 15
    assert difference(rest, moved, CAMERA, camera) < 1e-4
    assert difference(rest, replace(moved, harmonics=rest.harmonics), CAMERA, camera) > 0.02


def test_bending_opens_no_cracks_and_raises_no_spikes(wiggling):
    model = load_model(wiggling)
    rest = pose_model(model, None, 0)
    pairs = KDTree(rest.means).query(rest.means, 6)[1][:, 1:]

    def gaps(splats):
        return np.linalg.norm(splats.means[pairs] - splats.means[:, None], axis=2)

    for seconds in (0, 0.5, 1.1):
        bent = pose_model(model, "wiggle", seconds)
        assert np.abs(bent.means - rest.means).max() > 0.1
        assert (gaps(bent) / gaps(rest)).max() < 1.5
        growth = np.linalg.norm(bent.axes, axis=1).max(1) / np.linalg.norm(rest.axes, axis=1).max(1)
        assert growth.max() < 1.5


def test_the_chain_follows_a_curved_body_and_weights_agree_across_seams():
    proxy = sample_proxy()
    bowed = proxy.vertices * [1, 0.3, 0.3] + np.outer(proxy.vertices[:, 0] ** 2, [0, 0, 0.4])
    chain = centre_chain(replace(proxy, vertices=bowed), bowed, 6)
    x, _, z = chain.points.T
    assert np.ptp(x) > 1.8
    np.testing.assert_allclose(z, 0.4 * x**2, atol=0.08)
    skin = weigh_chain(chain, bowed)
    _, first, places = np.unique(bowed, axis=0, return_index=True, return_inverse=True)
    assert len(first) < len(bowed)
    np.testing.assert_array_equal(skin.weights, skin.weights[first[places]])
    assert (skin.weights.sum(axis=1) == 65535).all()


def test_in_a_scene_the_chain_keeps_to_the_subject():
    proxy = sample_proxy()
    subject, backdrop = np.split(proxy.vertices, 2)
    scene = replace(proxy, vertices=np.vstack([subject, 30 * backdrop]))
    assert np.abs(centre_chain(scene, subject, 5).points).max() < 1.1


def test_each_bone_keeps_its_own_frequency_phase_amplitude_and_axis(still, out):
    frequency, phase, amplitude = np.array([[0.5, 0.75, 0], [0, 40, 90], [10, 20, 30]])
    joints = [(-1, 0, 0), (-0.3, 0, 0), (0.3, 0, 0), (1, 0, 0)]
    waves = {"frequency": frequency, "phase": phase, "amplitude": amplitude}
    animate(still, out, joints=joints, axis=["x", "Y", "z"], **waves)
    model = load_model(out)
    assert actions_of(model) == {"wiggle": pytest.approx(4)}
    np.testing.assert_allclose(model.rig.skeleton.rest_positions, joints[:3], atol=1e-6)
    clip = model.rig.clips["wiggle"]
    seconds = np.arange(len(clip.root_positions))[:, None] / clip.fps
    wanted = amplitude * np.sin(2 * np.pi * frequency * seconds + np.radians(phase))
    turns = Rotation.from_quat(clip.rotations_xyzw.reshape(-1, 4)).as_rotvec(degrees=True)
    np.testing.assert_allclose(turns.reshape(-1, 3, 3), wanted[..., None] * np.eye(3), atol=5e-3)


def test_awkward_frequencies_still_close_their_loop():
    assert loop_seconds(np.array([0.333, 1])) == pytest.approx(3, rel=0.01)
    frequencies = np.array([1, 2**0.5, np.pi])
    seconds = loop_seconds(frequencies)
    np.testing.assert_allclose(np.rint(frequencies * seconds) / seconds, frequencies, rtol=0.005)


def test_a_rigged_model_keeps_its_bones_and_actions(wiggling, out):
    animate(wiggling, out, action="nod", axis="z", frequency=1)
    assert actions_of(load_model(out)) == pytest.approx({"wiggle": 2, "nod": 1})
    with pytest.raises(InkwalkError, match="wiggle, nod"):
        posed(load_model(out), "walk", 0)


@pytest.mark.parametrize("bones", [1, 2, 40])
def test_any_number_of_bones_rests_as_the_model_does(still, out, bones):
    animate(still, out, bones=bones, amplitude=0)
    assert difference(posed(open_figure(out), "wiggle", 0.3), sample_splats()) < 1e-4


def test_plain_splats_get_a_proxy_and_move(tmp_path, out):
    in_millimetres = np.diag([1000.0, 1000, 1000, 1])
    save_splats(sample_splats().transformed(in_millimetres), tmp_path / "plain.ply")
    assert isinstance(open_figure(tmp_path / "plain.ply"), Capture)
    animate(tmp_path / "plain.ply", out)
    rest, bent = (
        posed(open_figure(out), action, 0.5).transformed(np.linalg.inv(in_millimetres))
        for action in (None, "wiggle")
    )
    assert difference(rest, sample_splats()) < 1e-3
    assert 0.1 < np.abs(bent.means - rest.means).max() < 1.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bones": 0}, "from 1 to 256"),
        ({"frequency": [1, 2]}, "each of the 5, not 2"),
        ({"frequency": -1}, "from 0 to 30"),
        ({"frequency": [1e-4, 1, 1, 1, 1]}, "frames to repeat"),
        ({"amplitude": np.nan}, "finite"),
        ({"axis": "w"}, "x, y or z"),
        ({"joints": [(0, 0, 0), (0, 0, 0)]}, "apart"),
        ({"joints": [(0, 0, 0), (1, 0, 0)], "bones": 3}, "make 1 bones"),
    ],
)
def test_bad_options_are_named(still, out, options, message):
    with pytest.raises(InkwalkError, match=message):
        animate(still, out, **options)
    assert not out.exists()


def test_a_file_that_inkwalk_did_not_make_is_kept(still, out):
    out.write_bytes(b"mine")
    with pytest.raises(InkwalkError, match="exists already"):
        animate(still, out)
    assert out.read_bytes() == b"mine"


def painted(still, out, picture, **options):
    Image.fromarray(np.uint8(picture)).save(out.with_name("paint.png"))
    paint(still, out.with_name("paint.png"), out, **options)
    return load_model(out).shell


def same_splats(old, new, where):
    """The splats of `old` that `where` picks, and those of `new` that lie just where they do."""
    gaps, nearest = KDTree(new.splats.means).query(old.splats.means[where])
    assert gaps.max() < 1e-6
    return old.splats[where], new.splats[nearest]


def test_paint_respects_alpha_and_covers_the_shine(model, still, out):
    thirds = [(255, 0, 0, 255), (0, 0, 255, 102), (0, 255, 0, 0)]
    shell = painted(still, out, np.tile(np.repeat(thirds, 30, axis=0), (90, 1, 1)))
    u = model.shell.splats.means[:, 0]
    for where, colour, cover in (
        (u < 0.25, (1, 0, 0), 1),
        (abs(u - 0.5) < 0.08, (0, 0, 1), 0.4),
        ((u > 0.77) & (u < 0.85), (0, 1, 0), 0),
    ):
        old, new = same_splats(model.shell, shell, where)
        wanted = old.colours * (1 - cover) + np.multiply(colour, cover)
        np.testing.assert_allclose(new.colours, wanted, atol=0.02)
        np.testing.assert_allclose(new.harmonics, old.harmonics * (1 - cover), atol=0.01)


def test_detail_finer_than_a_splat_is_averaged(still, out):
    checks = np.indices((1024, 1024)).sum(axis=0) % 2 * 255
    assert np.abs(painted(still, out, checks).splats.colours - 0.5).mean() < 0.05


def test_minced_splats_look_as_they_did():
    splats = sample_splats()[::3]
    minced = mince(splats, splats.axes[:, :2], 0.008, 10**6)
    assert len(minced) > 5 * len(splats)
    assert difference(splats, minced, *[CAMERA.scaled(4)] * 2) < 0.04
    assert len(mince(splats, splats.axes[:, :2], 0.008, 10_000)) < 13_000


def test_stripes_as_fine_as_the_splats_still_show(still, out):
    stripes = np.tile(np.arange(600) // 15 % 2 * 255, (200, 1))
    splats = painted(still, out, stripes, side="front").in_world()
    camera = Camera.looking_at((0, 0, 2), (0, 0, 0), (400, 4), 0.5)
    darkest, lightest = np.quantile(render(splats, camera).colour, [0.2, 0.8])
    assert lightest - darkest > 0.8


def test_only_what_was_painted_over_the_texture_changes(model, still, out, tmp_path):
    texture = np.array(Image.open(unpack(still, tmp_path / "parts")[0]))
    uvs = model.shell.splats.means[:, :2]
    columns, rows = (uvs * len(texture)).astype(int).T
    assert np.median(np.abs(texture[rows, columns, :3] / 255 - face_on_colours(model.shell))) < 0.04
    with pytest.raises(InkwalkError, match="No paint"):
        painted(still, out, texture)
    texture[:, : len(texture) // 3] = 255
    shell = painted(still, out, texture)
    _, new = same_splats(model.shell, shell, uvs[:, 0] < 0.25)
    np.testing.assert_allclose(new.colours, 1, atol=0.01)
    old, new = same_splats(model.shell, shell, uvs[:, 0] > 0.42)
    np.testing.assert_allclose(new.harmonics, old.harmonics, atol=1e-6)
    with pytest.raises(InkwalkError, match="exists already"):
        unpack(still, tmp_path / "parts")


@pytest.mark.parametrize(("side", "sign"), [("front", 1), ("back", -1)])
def test_a_decal_reads_the_right_way_round_and_stays_on_its_side(model, still, out, side, sign):
    picture = np.zeros((40, 120, 3))
    picture[:, :60, 0] = picture[:, 60:, 2] = 255
    shell = painted(still, out, picture, side=side, scale=2)
    x, _, z = sign * shell.in_world().means.T
    colours = shell.splats.colours
    np.testing.assert_allclose(colours[(z > 0.15) & (x < -0.1)] - [1, 0, 0], 0, atol=0.05)
    np.testing.assert_allclose(colours[(z > 0.15) & (x > 0.1)] - [0, 0, 1], 0, atol=0.05)
    old, new = same_splats(model.shell, shell, sign * model.shell.in_world().means[:, 2] < -0.15)
    np.testing.assert_allclose(new.colours, old.colours, atol=1e-5)


def test_the_unpacked_proxy_swaps_back_unchanged(still, out, tmp_path):
    obj = unpack(still, tmp_path)[2]
    obj.write_bytes(b"\xef\xbb\xbf" + obj.read_bytes().replace(b"\n", b"\r\n"))
    for mesh in (obj, still):
        assert difference(swap(still, mesh, out).shell.in_world(), sample_splats()) < 1e-3


def test_a_swap_carries_colours_and_rig_to_other_triangles_moved_and_scaled(wiggling, out):
    old = load_model(wiggling)
    proxy, transform = old.shell.proxy, rigid((1, 2, 3), scale=3)
    points, faces = trimesh.remesh.subdivide(np.hstack([proxy.vertices, proxy.uvs]), proxy.faces)
    order = np.random.default_rng(3).permutation(len(points))
    points, faces = points[order], np.argsort(order)[faces][::-1]
    visual = trimesh.visual.TextureVisuals(points[:, 3:] * [1, -1] + [0, 1])
    scene = trimesh.Scene()
    mesh = trimesh.Trimesh(points[:, :3], faces, visual=visual, process=False)
    scene.add_geometry(mesh, transform=transform)
    scene.export(out.with_name("finer.glb"))
    swap(wiggling, out.with_name("finer.glb"), out)
    new = load_model(out)
    assert len(new.shell.proxy.faces) == 4 * len(proxy.faces)
    for action in (None, "wiggle"):
        back = pose_model(new, action, 0.4).transformed(np.linalg.inv(transform))
        assert difference(pose_model(old, action, 0.4), back) < 0.01


def test_a_mirrored_mesh_mirrors_the_model(model):
    proxy = model.shell.proxy
    mirrored = swap_proxy(model, proxy.vertices * [-1, 1, 1], proxy.uvs, proxy.faces[:, ::-1])
    wanted = sample_splats().transformed(np.diag([-1.0, 1, 1, 1]))
    assert difference(mirrored.shell.in_world(), wanted) < 1e-3


@pytest.mark.parametrize(
    ("uvs", "message"),
    [(lambda uvs: uvs[:, ::-1], "overlap by only"), (lambda uvs: uvs * [1, -1] + [0, 1], "Flip")],
)
def test_another_layout_is_refused(model, still, out, uvs, message):
    proxy = model.shell.proxy
    out.with_name("other.obj").write_bytes(encode_obj(replace(proxy, uvs=uvs(proxy.uvs))))
    with pytest.raises(InkwalkError, match=message):
        swap(still, out.with_name("other.obj"), out)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "no UVs"),
        (b"\x89PNG\r\n", "no triangles"),
        (b"glTF\2\0\0\0", "not a whole"),
    ],
)
def test_a_bad_mesh_is_named(still, out, content, message):
    out.with_name("mesh.obj").write_bytes(content)
    with pytest.raises(InkwalkError, match=message):
        swap(still, out.with_name("mesh.obj"), out)


def test_the_command_takes_lists_as_people_type_them(still, out):
    app = typer.Typer()
    register(app)
    options = ["--joints", "-1,0,0; 0,0,0 (1, 0, 0)", "--phase", "-90, 45", "--axis", "y,Z"]
    result = CliRunner().invoke(app, ["animate", str(still), "-o", str(out), *options])
    assert "loops every 2 s" in result.output
    assert load_model(out).rig.skeleton.names == ("bone_1", "bone_2")
