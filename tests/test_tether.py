"""The ten-nearest-faces binding, and the mesh renderer."""

from dataclasses import replace

import numpy as np
import pytest
from bead_figure import bead_figure
from scipy.spatial.transform import Rotation

from inkwalk.errors import InkwalkError
from inkwalk.rig.clip import forward_kinematics, move_points
from inkwalk.rig.gltf import load_hero, save_hero
from inkwalk.rig.hero import Mesh
from inkwalk.rig.mesh_picture import cast_rays, draw_mesh
from inkwalk.rig.skinning import move_splats, quantise_skin, skin_mesh
from inkwalk.rig.tether import follow_faces, tie
from inkwalk.rig.triangles import interpolate
from inkwalk.splats import Camera


@pytest.fixture(scope="module")
def hero():
    figure = bead_figure("quadruped")
    return replace(figure, tether=tie(figure.splats.means, figure.mesh, figure.skin))


def bent(hero):
    turns = np.random.default_rng(0).normal(0, 0.5, (len(hero.skeleton.names), 3))
    return forward_kinematics(hero.skeleton, Rotation.from_rotvec(turns).as_matrix(), np.ones(3))


def frame(a, b, c):
    along = (b - a) / np.linalg.norm(b - a)
    across = c - a - along * (along @ (c - a))
    across /= np.linalg.norm(across)
    return np.column_stack([along, across, np.cross(along, across)])


def perimeters(corners):
    return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).sum(axis=1)


def test_splats_follow_their_faces_by_the_published_rule(hero):
    bones = bent(hero)
    moved, vertices = move_splats(hero, bones)[0], skin_mesh(hero.mesh, bones)
    for i in range(0, len(moved), 97):
        corners = hero.mesh.faces[hero.tether[i]]
        rest, posed = hero.mesh.vertices[corners], vertices[corners]
        offsets = hero.splats.means[i] - rest.mean(axis=1)
        weights = 1 / np.linalg.norm(offsets, axis=1)
        weights /= weights.sum()
        turns = Rotation.from_matrix(
            [frame(*b) @ frame(*a).T for a, b in zip(rest, posed, strict=True)]
        )
        quats = turns.as_quat()
        turn = Rotation.from_quat(weights * np.sign(quats @ quats[0]) @ quats).as_matrix()
        growth = weights @ np.sqrt(perimeters(posed) / perimeters(rest))
        centre = weights @ (posed.mean(axis=1) + turns.apply(offsets))
        assert moved.means[i] == pytest.approx(centre, abs=1e-5)
        assert moved.axes[i] == pytest.approx(growth * turn @ hero.splats.axes[i], abs=1e-6)


def test_a_hero_that_is_enlarged_keeps_its_proportions(hero):
    small, large = (move_splats(hero, size * bent(hero))[0] for size in (1, 3))
    assert large.means == pytest.approx(3 * small.means, abs=1e-5)
    assert large.axes == pytest.approx(3 * small.axes, abs=1e-6)


def test_a_face_with_no_area_only_translates():
    rest = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]])
    posed = np.array([[0.0, 0, 3], [0, 0, 4], [0, 0, 5]])
    point, tether = np.array([[0.2, 0.1, 0.5]]), np.zeros((1, 10), np.uint16)
    of_centres, of_axes = follow_faces(point, tether, np.array([[0, 1, 2]]), rest, posed)
    assert move_points(of_centres, point) == pytest.approx(point + (posed - rest).mean(axis=0))
    assert of_axes[0] == pytest.approx(np.eye(3))


def test_a_splat_is_not_tied_to_a_limb_that_only_touches_its_own():
    corners = np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]])
    places = [(x, 0, z) for z in (0, 0.1) for x in range(12)]
    vertices = np.concatenate([corners + place for place in places])
    skin = quantise_skin(np.repeat(np.eye(2), 36, axis=0))
    mesh = Mesh(vertices, np.arange(72).reshape(-1, 3), 0 * vertices, skin)
    tether = tie(np.array([[0.3, 0.3, 0.06], [0.3, 0.3, 0.06]]), mesh, quantise_skin(np.eye(2)))
    assert tether.tolist() == [list(range(10)), list(range(12, 22))]


def test_the_file_keeps_the_tether_and_refuses_a_broken_one(hero, tmp_path):
    save_hero(hero, tmp_path / "hero.glb")
    assert (load_hero(tmp_path / "hero.glb").tether == hero.tether).all()
    for broken in (hero.tether[1:], hero.tether + len(hero.mesh.faces)):
        save_hero(replace(hero, tether=broken), tmp_path / "hero.glb")
        with pytest.raises(InkwalkError, match=r"damaged|does not exist"):
            load_hero(tmp_path / "hero.glb")


def test_the_mesh_renderer_hides_what_is_behind_and_softens_edges():
    camera = Camera.looking_at((0, 0, 3), (0, 0, 0), (64, 48))
    near = np.array([[-0.6, -0.5, 1], [0.7, -0.3, 0.2], [0.1, 0.6, 0.6]])
    vertices = np.vstack([near, camera.eye + 1.5 * (near - camera.eye)])
    faces = np.array([[3, 4, 5], [0, 2, 1]])
    hits = cast_rays(vertices, faces, camera)
    places, depths = camera.project(interpolate(vertices, faces[hits.faces], hits.shares))
    assert places == pytest.approx(np.column_stack(np.divmod(hits.pixels, 64)[::-1]) + 0.5)
    assert depths == pytest.approx(hits.depths)

    picture = draw_mesh(vertices, faces, lambda faces, _: np.eye(3)[faces], camera)
    corners = camera.project(near)[0]
    area = abs(np.linalg.det(corners[1:] - corners[0])) / 2
    assert picture[..., 3].sum() / 255 == pytest.approx(area, rel=0.01)
    assert (picture[picture[..., 3] > 0, :3] == (0, 255, 0)).all()
    assert len(np.unique(picture[..., 3])) > 5
