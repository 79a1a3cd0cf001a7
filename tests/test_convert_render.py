"""`convert` and `render` on captures, models and heroes."""

import json
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from bead_figure import bead_figure
from foreign_files import edited_glb, ply_columns, ply_file
from PIL import Image
from random_splats import random_splats
from scipy.spatial.transform import Rotation

from inkwalk.errors import InkwalkError
from inkwalk.motion.actions import bake_actions
from inkwalk.pipeline.animate import animate
from inkwalk.pipeline.convert import convert
from inkwalk.pipeline.figure_views import orbit_views
from inkwalk.pipeline.framing import bulk_of, facing
from inkwalk.pipeline.render import render
from inkwalk.rig.gltf import save_hero
from inkwalk.rig.model import Model, pose_model
from inkwalk.rig.model_file import load_model, save_model
from inkwalk.rig.shell import Proxy, Shell
from inkwalk.splats import (
    Camera,
    Capture,
    concatenate,
    discs,
    load_splats,
    save_capture,
    save_splats,
    unit,
)
from inkwalk.splats import render as rasterise
from inkwalk.splats.glb import encode_glb

SPLATS = random_splats(0, coefficients=3)
CAMERA = Camera.looking_at((2, 1, 7), (0, 0, 0), (48, 40))


@pytest.fixture(scope="module")
def flag(tmp_path_factory):
    """A strip of splats that waves once in two seconds."""
    uvs = np.array([(u, v) for u in np.linspace(0, 1, 9) for v in (0, 0.25)])
    faces = np.array([(i, i + 2, i + 1) if i % 2 == 0 else (i, i + 1, i + 2) for i in range(16)])
    vertices = np.column_stack([uvs, np.zeros(18)])
    proxy = Proxy(vertices, np.tile([0.0, 0, 1], (18, 1)), uvs, faces, 1.0)
    beads = replace(SPLATS[:16], means=vertices[faces].mean(axis=1), axes=SPLATS.axes[:16] / 4)
    path = tmp_path_factory.mktemp("flag") / "flag.glb"
    save_model(Model(Shell(proxy, np.arange(16), beads)), path.with_stem("still"))
    animate(path.with_stem("still"), path, bones=3, frequency=0.5, action="wave")
    return path


def cameras_file(folder, names, unit=1.0):
    matrix = CAMERA.world_from_camera.copy()
    matrix[:3, 3] *= unit
    frames = [{"file_path": name, "transform_matrix": matrix.tolist()} for name in names]
    lens = {"fl_x": CAMERA.focal, "fl_y": CAMERA.focal, "cx": 24, "cy": 20, "w": 48, "h": 40}
    (folder / "transforms.json").write_text(json.dumps(lens | {"frames": frames}))
    return folder / "transforms.json"


def assert_shows_the_splats(path):
    picture, expected = np.array(Image.open(path)) / 255, rasterise(SPLATS, CAMERA)
    assert expected.alpha.mean() > 0.1
    np.testing.assert_allclose(picture[..., 3], expected.alpha, atol=0.02)
    premultiplied = np.minimum(expected.colour, expected.alpha[..., None])
    np.testing.assert_allclose(picture[..., :3] * picture[..., 3:], premultiplied, atol=0.02)


@pytest.mark.parametrize("unit", [1, 0.001, 1000])
@pytest.mark.parametrize("axes", [None, "z"])
def test_another_trainer_s_ply_lines_up_with_its_cameras(tmp_path, unit, axes):
    scaled = SPLATS.transformed(np.diag([unit, unit, unit, 1]))
    (tmp_path / "a.ply").write_bytes(ply_file({"vertex": ply_columns(scaled)}))
    cameras = cameras_file(tmp_path, ["./test/r_0"], unit)
    convert(tmp_path / "a.ply", tmp_path / "a.glb", axes=axes)
    for name, given in (("a.ply", axes), ("a.glb", None)):
        paths = render(tmp_path / name, tmp_path / "out", cameras=cameras, axes=given)
        assert [path.name for path in paths] == ["r_0.png", "sheet.png"]
        assert_shows_the_splats(paths[0])


def test_frames_keep_apart_and_stay_in_their_folder(tmp_path):
    turn = np.eye(4)
    turn[:3, :3] = Rotation.from_rotvec([1, 2, 0.5]).as_matrix()
    save_capture(Capture(SPLATS.transformed(turn), turn[:3, :3]), tmp_path / "a.ply")
    names = ["a/1.jpg", "b\\1.JPG", "../../up.png", "sheet", "a/1.jpg", "r_0.5"]
    paths = render(tmp_path / "a.ply", tmp_path / "out", cameras=cameras_file(tmp_path, names))
    assert sorted(paths) == sorted((tmp_path / "out").iterdir())
    assert len(paths) == len(names) + 1
    for path in paths[:-1]:
        assert_shows_the_splats(path)


def test_render_spares_the_pictures_of_a_data_set(tmp_path):
    save_splats(SPLATS, tmp_path / "a.spz")
    Image.new("RGB", (48, 40)).save(tmp_path / "r_1.png")
    with pytest.raises(InkwalkError, match=r"r_1\.png was not drawn"):
        render(tmp_path / "a.spz", tmp_path, cameras=cameras_file(tmp_path, ["r_0", "r_1"]))
    assert [path.name for path in tmp_path.glob("*.png")] == ["r_1.png"]


@pytest.mark.parametrize("angles", [(0, 15), (130, 80)])
def test_a_view_is_filled_by_the_subject_despite_a_stray(angles):
    splats = random_splats(1, 2000)
    splats.means[0] = 1e5
    pixels, _ = facing(bulk_of(splats), *angles, 100).project(splats.means[1:])
    assert ((pixels > 0) & (pixels < 100)).all(axis=1).mean() > 0.99
    assert np.ptp(pixels, axis=0).max() > 80


@pytest.mark.parametrize("has_sky", [False, True])
def test_an_object_is_framed_whole_despite_a_patch_of_fine_splats(has_sky):
    directions = unit(np.random.default_rng(0).normal(size=(6000, 3)))
    body = discs(directions[:2000] * [3, 1, 1], directions[:2000], 0.06, np.ones(3))
    patch = discs(directions * 0.1 + [1, 1, 0], directions, 0.005, np.ones(3))
    sky = discs(directions[:200] * 80, directions[:200], 20.0, np.ones(3))
    sides = np.ptp(bulk_of(concatenate([body, patch, *[sky] * has_sky])), axis=0)
    assert sides == pytest.approx([6, 2, 2], rel=0.15)


def test_a_scene_s_subject_is_seen_through_its_near_wall():
    directions = unit(np.random.default_rng(0).normal(size=(3000, 3)))
    subject = discs(directions, directions, 0.06, np.array([1.0, 0, 0]))
    walls = discs(8 * directions[:600], directions[:600], 1.5, np.array([0, 0, 1.0]))
    for _, picture in orbit_views(concatenate([subject, walls]))[0]:
        assert picture[235, 235].argmax() == 0
        assert (picture.argmax(axis=2) == 0).mean() > 0.3


def test_a_pose_and_a_sequence_export_as_plain_splats(flag, tmp_path):
    convert(flag, tmp_path / "pose.glb", action="wave", at=0.5)
    paths = convert(flag, tmp_path / "frames" / "wave.ply", action="wave", fps=4).paths
    assert [path.name for path in paths] == [f"wave_{index:04d}.ply" for index in range(8)]
    expected = pose_model(load_model(flag), "wave", 0.5).means
    for path in (tmp_path / "pose.glb", paths[2]):
        np.testing.assert_allclose(load_splats(path).means, expected, atol=1e-6)
    assert np.abs(load_splats(paths[6]).means - expected).max() > 0.05
    (note,) = convert(flag, tmp_path / "frames" / "wave.ply", action="wave", fps=1).notes
    assert "wave_0002.ply" in note


def test_the_proxy_exports_with_its_uvs(flag, tmp_path):
    convert(flag, tmp_path / "proxy.obj")
    mesh = trimesh.load_mesh(tmp_path / "proxy.obj")
    assert len(mesh.faces) == 16
    np.testing.assert_allclose(mesh.visual.uv * [1, -1] + [0, 1], mesh.vertices[:, :2], atol=1e-6)


def test_an_action_is_drawn_as_a_loop_of_its_own_length(flag, tmp_path):
    film, sheet = render(flag, tmp_path, action="wave")
    with Image.open(film) as gif:
        milliseconds = 0
        for index in range(gif.n_frames):
            gif.seek(index)
            milliseconds += gif.info["duration"]
        assert (film.name, milliseconds, gif.n_frames > 40) == ("wave.gif", 2000, True)
    (still,) = render(flag.with_stem("still"), tmp_path / "still")
    assert Image.open(sheet).height == 2 * Image.open(still).height


def test_a_hero_exports_and_is_filmed(tmp_path):
    hero = bead_figure("quadruped", 0.7, points=12)
    clips = bake_actions(hero.skeleton, hero.body, hero.mesh)
    save_hero(replace(hero, clips=clips), tmp_path / "dog.glb")
    convert(tmp_path / "dog.glb", tmp_path / "rest.ply")
    convert(tmp_path / "dog.glb", tmp_path / "sit.ply", action="sit", at=clips["sit"].contact)
    rest, sitting = (load_splats(tmp_path / name).means for name in ("rest.ply", "sit.ply"))
    assert sitting[:, 1].mean() < rest[:, 1].mean() - 0.02
    film, _ = render(tmp_path / "dog.glb", tmp_path, action="run")
    assert Image.open(film).n_frames > 4


@pytest.mark.parametrize(
    ("target", "options", "cause"),
    [
        ("a.sog", {}, "end its name"),
        ("a.compressed.ply", {}, "end its name"),
        ("a.ply", {"at": 1}, "--action"),
        ("a.ply", {"action": "wave"}, "--at SECONDS"),
        ("a.ply", {"action": "wave", "fps": 0}, "--fps"),
        ("a.ply", {"action": "wave", "fps": 1e9}, "lower --fps"),
        ("a.ply", {"action": "swim", "fps": 10}, "wave"),
    ],
)
def test_a_mistake_in_convert_writes_nothing(flag, tmp_path, target, options, cause):
    with pytest.raises(InkwalkError, match=cause):
        convert(flag, tmp_path / target, **options)
    assert not any(tmp_path.iterdir())


def test_convert_replaces_only_its_own_files_and_never_its_source(tmp_path):
    save_splats(SPLATS, tmp_path / "a.ply")
    for name in ("b.ply", "b.spz", "b.glb") * 2:
        convert(tmp_path / "a.ply", tmp_path / name)
    convert(tmp_path / "a.ply", tmp_path / "b.splat")
    (tmp_path / "b.ply").write_bytes(ply_file({"vertex": ply_columns(SPLATS)}))
    theirs = edited_glb(encode_glb(SPLATS), lambda document: document["asset"].pop("generator"))
    (tmp_path / "b.glb").write_bytes(theirs)
    for name in ("a.ply", "b.ply", "b.glb", "b.splat"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InkwalkError, match="exists already"):
            convert(tmp_path / "a.ply", tmp_path / name, axes="x")
        assert (tmp_path / name).read_bytes() == before


def test_convert_says_what_it_left_out(tmp_path):
    columns = ply_columns(SPLATS)
    columns["z"][3], columns["f_rest_0"][:5] = np.nan, 3
    (tmp_path / "a.ply").write_bytes(ply_file({"vertex": columns}))
    dropped, clamped = convert(tmp_path / "a.ply", tmp_path / "a.spz", drop_invalid=True).notes
    assert ("Left out 1 " in dropped, "of 4 splats were clamped" in clamped) == (True, True)
    assert len(load_splats(tmp_path / "a.spz")) == len(SPLATS) - 1
