from dataclasses import replace

import numpy as np
import pytest
import trimesh
from sample_rig import FUR, NOSE, RigFile, matrix, snake_bones
from scipy.spatial import KDTree
from typer.testing import CliRunner

import inkwalk
from benchmarks.plain_gltf import PlainGltf
from inkwalk.app.cli import app
from inkwalk.errors import InkwalkError
from inkwalk.hero.bind import heroes, import_hero
from inkwalk.hero.bind.align import align
from inkwalk.hero.bind.heroes import bind_splats
from inkwalk.hero.bind.merge import merge
from inkwalk.hero.bind.samples import sample_surface
from inkwalk.hero.bind.standing import stand_up
from inkwalk.rig.clip import move_points
from inkwalk.rig.gltf import encode_hero, load_hero
from inkwalk.rig.skinning import pose_body
from inkwalk.splats import Camera, concatenate, discs, render, save_splats

SCRAMBLE = matrix((2.0, -0.7, 1.1), 7.0, (30, -4, 9))
RED = (0.9, 0.05, 0.05)


def splats_on(mesh, count, colour=None):
    points, faces = trimesh.sample.sample_surface(mesh, count, seed=1)
    colours = np.where(points[:, 2:] > 0.5, NOSE, FUR) / 255 if colour is None else np.array(colour)
    return discs(points, mesh.face_normals[faces], np.sqrt(mesh.area / count), colours, 0.95)


def share_of(hero, chosen, *words):
    """For each chosen splat, the weight of the joints that have any of these in their names."""
    named = np.array([any(word in name for word in words) for name in hero.skeleton.names])
    return (hero.skin.shares * named[hero.skin.joints]).sum(axis=1)[chosen]


@pytest.fixture(scope="module")
def dog(tmp_path_factory):
    """In centimetres and facing +X, with one clip."""
    rig = RigFile(placing=matrix((0, np.pi / 2, 0), 100))
    rig.animate("Wriggle", rig.wriggles())
    rig.path = rig.save(tmp_path_factory.mktemp("rig") / "dog.glb")
    return rig


@pytest.fixture(scope="module")
def standing(dog):
    """As if it could not be mapped, which spares the baking of every action."""
    return replace(stand_up(dog.path), unmapped="")


def offset(dog, standing):
    return standing.asset.vertices[0] - dog.mesh.vertices[0]


def test_scrambled_splats_pose_as_the_rig_does(dog, standing, tmp_path):
    specks = np.random.default_rng(0).normal(size=(100, 3))
    cloud = concatenate([splats_on(dog.mesh, 12_000), discs(specks, specks, 0.01, np.ones(3))])
    save_splats(cloud.transformed(SCRAMBLE), tmp_path / "cloud.spz")
    files = [str(path) for path in (tmp_path / "cloud.spz", dog.path, tmp_path / "hero.glb")]
    result = CliRunner().invoke(app, ["bind", *files[:2], "-o", files[2], "--max-splats", "6000"])
    assert result.exit_code == 0, result.exception
    hero = load_hero(tmp_path / "hero.glb")
    assert (hero.body, len(hero.splats)) == ("quadruped", 6000)
    assert {"wriggle", "idle", "walk", "sit"} <= set(hero.clips)
    assert (hero.skin.weights.sum(axis=1) == 255).all()
    assert np.allclose(np.ptp(hero.mesh.vertices, axis=0), dog.mesh.extents, atol=0.01)
    assert hero.mesh.vertices[:, 1].min() == pytest.approx(0, abs=1e-3)
    assert np.allclose(hero.mesh.colours[hero.mesh.vertices[:, 2].argmax()] * 255, NOSE, atol=8)

    truth = PlainGltf(dog.path).vertices(0, 0.5) @ matrix((0, np.pi / 2, 0), 0.01)[:3, :3]
    surface = sample_surface(truth, dog.mesh.faces, 200_000).of_vertices @ truth
    gaps = KDTree(surface + offset(dog, standing)).query(pose_body(hero, "wriggle", 0.5).means)[0]
    assert np.quantile(gaps, 0.99) < 0.01 * standing.size


def test_close_legs_do_not_share_weights_though_the_shape_differs(dog, standing):
    cloud = splats_on(dog.mesh, 12_000)
    x, y, z = cloud.means.T
    # The front legs lean one way and the hind legs the other, by twice the gap between them.
    leaning = cloud.means + np.outer((0.45 - y).clip(0) * np.sign(z), [0.09, 0, 0])
    marked = replace(cloud, means=leaning, opacities=np.where(x > 0, 1.0, 0.9))
    hero = bind_splats(marked.transformed(SCRAMBLE), standing).hero
    low, left = hero.splats.means[:, 1] < 0.3, hero.splats.opacities == 1
    assert share_of(hero, low & left, "right", ".R").mean() < 0.01
    assert share_of(hero, low & ~left, "left", ".L").mean() < 0.01


def test_accessories_are_found_or_marked_and_then_rigid(dog, standing):
    hat = trimesh.creation.box([0.2, 0.1, 0.2]).apply_translation([0, 0.83, 0.42])
    cloud = concatenate([splats_on(dog.mesh, 15_000), splats_on(hat, 2000, RED)])
    tail = np.array([0, 0.55, -0.42]) + offset(dog, standing)
    pin = heroes.Pin.parse("hips:{},{},{},0.05".format(*tail))
    bound = bind_splats(cloud.transformed(SCRAMBLE), standing, 4000, [pin])
    hero = bound.hero
    assert [found.joint for found in bound.accessories] == ["head"]
    red = np.abs(hero.splats.colours - RED).max(axis=1) < 0.02
    head = hero.skeleton.names.index("head")
    assert np.mean((hero.skin.joints[red, 0] == head) & (hero.skin.weights[red, 0] == 255)) > 0.98
    assert red.mean() > 2000 / len(cloud)
    inside = np.linalg.norm(hero.splats.means - tail, axis=1) < 0.04
    assert share_of(hero, inside, "hips").min() == 1


def test_harmonics_turn_with_the_splats(dog, standing):
    cloud = splats_on(dog.mesh, 4000)
    harmonics = np.zeros((4000, 3, 3))
    harmonics[:, 1, 0] = 0.3
    bound = bind_splats(replace(cloud, harmonics=harmonics).transformed(SCRAMBLE), standing)
    assert np.allclose(bound.hero.splats.harmonics, harmonics[0], atol=0.01)
    assert bound.accessories == []


def test_colour_tells_front_from_back():
    points = splats_on(trimesh.creation.box([1, 2, 0.4]), 5000).means
    colours = (points > 0) * 1.0
    for turn in ((0, np.pi, 0), (np.pi, 0, 0), (1, 2, 3)):
        moved = move_points(matrix(turn, 3)[:3], points[1::2])
        best = align(moved, points[::2], (colours[1::2], colours[::2]))[0]
        assert np.abs(move_points(best.onto_from_points[:3], moved) - points[1::2]).max() < 0.1


def test_merging_opens_no_holes_and_favours_attention():
    cloud = splats_on(trimesh.creation.icosphere(3), 40_000, RED)
    attention, none = np.where(cloud.means[:, 1] > 0, 9.0, 1.0), np.zeros((len(cloud), 3))
    fewer, _ = merge(cloud, 3000, cloud.means, none, attention)
    assert len(fewer) == 3000
    assert 0.68 < np.mean(fewer.means[:, 1] > 0) < 0.82
    camera = Camera.looking_at((0, 0, 4), (0, 0, 0), (128, 128), 14)
    assert np.quantile(render(fewer[fewer.means[:, 2] > 0], camera).alpha, 0.01) > 0.85


def test_a_rig_that_cannot_be_mapped_keeps_its_clips_within_the_size_limit(tmp_path, monkeypatch):
    for name, value in (
        ("DEFAULT_SPLATS", 8000),
        ("FEWEST_FOR_SIZE", 1000),
        ("MOST_BYTES", 500_000),
    ):
        monkeypatch.setattr(heroes, name, value)
    snake, notes = RigFile(snake_bones()), []
    snake.animate("Slither", snake.wriggles())
    hero = import_hero(snake.save(tmp_path / "snake.glb"), notes)
    assert set(hero.clips) == {"idle", "slither"}
    assert "leg" in notes[0]
    assert 450_000 < len(encode_hero(hero)) <= 500_000


def test_mistakes_get_a_message_and_write_nothing(dog, tmp_path):
    save_splats(splats_on(trimesh.creation.box([1, 0.7, 2]), 3000), tmp_path / "box.ply")
    save_splats(splats_on(dog.mesh, 3000), tmp_path / "dog.ply")
    statue = RigFile()
    statue.document.nodes[-1].skin = None
    output = tmp_path / "hero.glb"
    for splats, rig, options, message in (
        ("box.ply", dog.path, {}, "do not have the shape"),
        ("dog.ply", statue.save(tmp_path / "statue.glb"), {}, "no skin"),
        ("dog.ply", dog.path, {"pins": ["head:1,2"]}, "JOINT:X,Y,Z,RADIUS"),
        ("dog.ply", dog.path, {"pins": ["hat:0,0,0,1"]}, "no joint 'hat'"),
        ("dog.ply", dog.path, {"pins": ["head:5,5,5,1"]}, "No splat lies within"),
        ("dog.ply", dog.path, {"max_splats": 0}, "at least"),
    ):
        with pytest.raises(InkwalkError, match=message):
            inkwalk.bind(tmp_path / splats, rig, output, **options)
    assert not output.exists()
    with pytest.raises(InkwalkError, match="exists already"):
        inkwalk.bind(tmp_path / "dog.ply", dog.path, tmp_path / "statue.glb")
