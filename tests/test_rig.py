"""Skinning and the hero file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pygltflib
import pytest
import trimesh
from bead_figure import bead_figure

from inkwalk.errors import InkwalkError
from inkwalk.motion.actions import bake_actions, with_actions
from inkwalk.rig.clip import Clip
from inkwalk.rig.gltf import encode_hero, load_hero, save_hero
from inkwalk.rig.hero import Hero, Mesh
from inkwalk.rig.skeleton import Skeleton
from inkwalk.rig.skinning import pose_hero, posed_vertices, quantise_skin
from inkwalk.rig.stretch import cover_stretch
from inkwalk.schema import Stance
from inkwalk.splats import Camera, Gaussians, discs, render, world_from_stance

HERE = np.eye(4)
EYE = np.array([3.0, 0.5, 0.0])


@pytest.fixture(scope="module")
def dog():
    figure = bead_figure("quadruped", 0.7)
    cutout = np.random.default_rng(0).integers(0, 256, (12, 9, 4), dtype=np.uint8)
    cutout[:4, :, 3] = 0
    clips = bake_actions(figure.skeleton, figure.body, figure.mesh)
    return replace(figure, clips=clips, cutout=cutout)


def post(splats, weights, loop=False, faces=()):
    """Two joints, at heights 0 and 1. In a second the upper turns a quarter about Z."""
    turned = [[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]]
    rotations = np.array([[[0, 0, 0, 1]] * 2, turned])
    skin = quantise_skin(np.pad(weights, ((0, 0), (0, 2))))
    return Hero(
        "biped",
        Skeleton(("hips", "spine"), np.array([-1, 0]), np.array([[0.0, 0, 0], [0, 1, 0]])),
        splats,
        skin,
        np.zeros((len(splats), 3)),
        Mesh(splats.means, np.array(faces), splats.colours, skin),
        {"bend": Clip(1.0, rotations, np.array([[0.0, 0, 0], [0, 0, 2]]), loop, 2.0, 1.0)},
    )


def needle(loop=False, weights=(0.0, 1.0)):
    splat = Gaussians([[0, 2, 0]], [np.diag([0.01, 0.3, 0.01])], [[1, 0, 0]], [1])
    return post(splat, np.array([weights]), loop)


def covariances(splats):
    return splats.axes @ splats.axes.mT


def test_a_splat_turns_with_its_joint_and_stays_in_place():
    posed = pose_hero(needle(), "bend", 1.0, HERE, EYE)
    assert posed.means[0] == pytest.approx([-1, 1, 0], abs=1e-6)
    assert np.diag(covariances(posed)[0]) == pytest.approx([0.09, 1e-4, 1e-4], abs=1e-6)


def test_weights_blend_the_joints():
    posed = pose_hero(needle(weights=(0.8, 0.2)), "bend", 1.0, HERE, EYE)
    assert posed.means[0] == pytest.approx([-0.2, 1.8, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("loop", "seconds", "degrees"), [(False, 1 / 3, 30), (False, 9, 90), (True, 2 + 1 / 3, 30)]
)
def test_clips_slerp_hold_and_repeat(loop, seconds, degrees):
    angle = np.radians(degrees)
    posed = pose_hero(needle(loop), "bend", seconds, HERE, EYE)
    assert posed.means[0] == pytest.approx([-np.sin(angle), 1 + np.cos(angle), 0], abs=1e-6)


def test_the_outline_shows_only_just_behind_the_silhouette():
    angles = np.radians([0, 80, 100, 130, 170])
    normals = np.column_stack([np.sin(angles), np.zeros(5), np.cos(angles)])
    ring = discs(np.zeros((5, 3)), normals, 0.1, np.zeros(3), np.arange(1, 6) / 8)
    hero = replace(post(ring, np.tile([1.0, 0], (5, 1))), outline_normals=normals)
    facing_the_eye = world_from_stance(Stance(position=(1, 0.5, 0), yaw=np.pi / 2), scale=2)
    posed = pose_hero(hero, "bend", 0, facing_the_eye, EYE)
    assert (posed.opacities * 8).tolist() == [3, 4]
    assert posed.means[0] == pytest.approx([1, 0.5, 0])


def test_an_unknown_action_names_the_known_ones():
    with pytest.raises(InkwalkError, match="bend"):
        pose_hero(needle(), "fly", 0, HERE, EYE)


def test_quantised_weights_sum_to_255():
    weights = np.random.default_rng(0).random((500, 9)) ** 6
    skin = quantise_skin(weights)
    assert (skin.weights.sum(axis=1) == 255).all()
    assert (skin.joints[:, 0] == weights.argmax(axis=1)).all()


def test_a_stretched_surface_stays_opaque():
    x, y = np.meshgrid(np.linspace(0.4, 0.8, 21), np.linspace(0.8, 1.2, 21))
    points = np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])
    corner = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack([corner + np.array([0, 1, 21]), corner + np.array([1, 22, 21])])
    upper = np.clip((points[:, 1] - 0.85) / 0.3, 0, 1)
    sheet = discs(points, np.array([0, 0, 1.0]), 0.014, np.ones(3))
    hero = post(sheet, np.column_stack([1 - upper, upper]), faces=faces)
    camera = Camera.looking_at([0.3, 1.3, 2], [0.3, 1.3, 0], (96, 96), 4)

    def thinnest(figure):
        return render(pose_hero(figure, "bend", 1, HERE, camera.eye), camera).alpha.min()

    assert thinnest(hero) < 0.8 < 0.9 < thinnest(cover_stretch(hero))


def test_a_saved_hero_poses_the_same(dog, tmp_path):
    save_hero(dog, tmp_path / "dog.glb")
    loaded = load_hero(tmp_path / "dog.glb")
    assert (loaded.body, loaded.skeleton.names) == (dog.body, dog.skeleton.names)
    assert loaded.outline_normals == pytest.approx(dog.outline_normals, abs=0.005)
    assert loaded.mesh.colours == pytest.approx(dog.mesh.colours, abs=1e-3)
    assert (loaded.mesh.faces == dog.mesh.faces).all()
    whole = [replace(h, outline_normals=0 * h.outline_normals) for h in (dog, loaded)]
    for action, clip in dog.clips.items():
        kept = loaded.clips[action]
        assert (kept.loop, kept.speed, kept.contact) == (clip.loop, clip.speed, clip.contact)
    # The file keeps fewer keys than a clip has; test_motion.py holds what that may cost.
    whole[0] = replace(whole[0], clips=loaded.clips)
    for action in ("walk", "sit", "backflip"):
        before, after = (pose_hero(hero, action, 0.77, HERE, EYE) for hero in whole)
        assert np.abs(after.means - before.means).max() < 1e-5
        assert np.abs(covariances(after) - covariances(before)).max() < 2e-6
        assert np.abs(after.colours - before.colours).max() < 1e-6


def test_the_cutout_is_kept_without_the_page_around_it(dog, tmp_path):
    save_hero(dog, tmp_path / "dog.glb")
    cutout, figure = load_hero(tmp_path / "dog.glb").cutout, dog.cutout[..., 3] > 0
    assert (cutout[figure] == dog.cutout[figure]).all()
    assert not cutout[~figure].any()


def test_another_reader_finds_the_mesh_in_the_scene_and_not_the_splats(dog, tmp_path):
    save_hero(dog, tmp_path / "dog.glb")
    scene = trimesh.load_scene(tmp_path / "dog.glb")
    shown = [scene.geometry[scene.graph[node][1]] for node in scene.graph.nodes_geometry]
    assert [len(each.vertices) for each in shown] == [len(dog.mesh.vertices)]
    assert shown[0].bounds[:, 1] == pytest.approx([0, 0.7], abs=0.01)


def test_a_splat_takes_56_bytes_and_saving_repeats(dog):
    fewer = replace(
        dog,
        splats=dog.splats[1000:],
        skin=replace(dog.skin, joints=dog.skin.joints[1000:], weights=dog.skin.weights[1000:]),
        outline_normals=dog.outline_normals[1000:],
    )
    assert len(encode_hero(dog)) - len(encode_hero(fewer)) == pytest.approx(56_000, abs=500)
    assert encode_hero(dog) == encode_hero(dog)


@pytest.mark.parametrize("kept", [0, 10, 2000, -5000])
def test_a_truncated_file_is_refused(dog, tmp_path, kept):
    (tmp_path / "dog.glb").write_bytes(encode_hero(dog)[:kept])
    with pytest.raises(InkwalkError, match="damaged"):
        load_hero(tmp_path / "dog.glb")


def test_a_file_with_a_clip_for_a_joint_that_it_lacks_is_refused(dog, tmp_path):
    document = pygltflib.GLTF2.load_from_bytes(encode_hero(dog))
    document.animations[0].channels[-1].target.node = 200
    document.save_binary(tmp_path / "dog.glb")
    with pytest.raises(InkwalkError, match="damaged"):
        load_hero(tmp_path / "dog.glb")


def test_foreign_and_missing_files_are_refused(tmp_path):
    trimesh.creation.box().export(tmp_path / "box.glb")
    with pytest.raises(InkwalkError, match="not an Inkwalk hero"):
        load_hero(tmp_path / "box.glb")
    with pytest.raises(InkwalkError, match="Cannot read"):
        load_hero(tmp_path / "absent.glb")


def test_a_hero_of_the_first_release_opens_poses_the_same_and_gains_the_actions():
    hero = load_hero(Path(__file__).parent / "data" / "hero-26-joints.glb")
    assert (len(hero.skeleton.names), len(hero.splats), hero.source) == (26, 240, None)
    then = [[0.0071, 0.2786, 0.2124], [0.0653, 0.247, 0.2244], [-0.061, 0.0474, -0.0278]]
    now = posed_vertices(hero, "walk", 0.3)[[0, 200, -1]]
    assert now == pytest.approx(np.array(then), abs=2e-4)
    assert {"walk", "roll_over", "pick_up"} <= set(with_actions(hero).clips)
