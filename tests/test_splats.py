from dataclasses import replace

import numpy as np
import pytest
from reference_rasteriser import reference_render
from scipy.spatial.transform import Rotation

from inkwalk.errors import InkwalkError
from inkwalk.splats import (
    Camera,
    Gaussians,
    concatenate,
    discs,
    load_splats,
    render,
    render_around,
    save_splats,
)
from inkwalk.splats.rotations import axes_from, scales_and_quats


def random_splats(seed, count=400, coefficients=0):
    rng = np.random.default_rng(seed)
    return Gaussians(
        rng.normal(size=(count, 3)),
        rng.normal(size=(count, 3, 3)) * np.exp(rng.uniform(-5, -1.5, (count, 1, 3))),
        rng.random((count, 3)),
        rng.random(count),
        rng.uniform(-0.2, 0.2, (count, coefficients, 3)),
    )


def covariances(axes):
    return axes @ axes.transpose(0, 2, 1)


def covariance_errors(a, b):
    return np.linalg.norm(covariances(a) - covariances(b), axis=(1, 2)) / np.linalg.norm(
        covariances(a), axis=(1, 2)
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_rasteriser_matches_the_reference(seed):
    rng = np.random.default_rng(seed)
    splats = random_splats(seed)
    size = tuple(int(length) for length in rng.integers(30, 90, 2))
    camera = Camera.looking_at(rng.normal(size=3) * 1.5, (0, 0, 0), size)
    camera = replace(camera, principal=tuple(rng.uniform(-0.2, 1.2, 2) * size))
    colour, alpha, depth = reference_render(splats, camera)
    frame = render(splats, camera)
    assert alpha.mean() > 0.1
    np.testing.assert_allclose(frame.colour, colour, atol=0.005)
    np.testing.assert_allclose(frame.alpha, alpha, atol=0.005)
    np.testing.assert_allclose(frame.depth * frame.alpha, depth, atol=0.03)


def test_a_splat_up_and_to_the_right_is_drawn_there():
    splat = discs(np.array([[1.0, 0.5, -4]]), np.array([0, 0, 1.0]), 0.02, np.array([1.0, 0, 0]))
    frame = render(splat, Camera((100, 60), 80.0, (50.5, 30.5), np.eye(4)))
    assert np.unravel_index(frame.alpha.argmax(), frame.alpha.shape) == (20, 70)
    assert frame.rgba()[20, 70].tolist() == [255, 0, 0, 255]
    assert frame.over((0, 0, 255))[0, 0].tolist() == [0, 0, 255]


def test_no_splats_draw_an_empty_picture():
    frame = render(random_splats(0)[:0], Camera.looking_at((0, 0, 3), (0, 0, 0), (9, 5)))
    assert frame.alpha.shape == (5, 9)
    assert not frame.alpha.any()


def test_turning_splats_and_camera_together_changes_nothing():
    splats = random_splats(1, coefficients=15)
    camera = Camera.looking_at((1, 1, 4), (0, 0, 0), (48, 48))
    turn = np.eye(4)
    turn[:3, :3] = Rotation.from_rotvec([0.5, -2, 1]).as_matrix()
    turned = render(
        splats.transformed(turn), replace(camera, world_from_camera=turn @ camera.world_from_camera)
    )
    np.testing.assert_allclose(turned.colour, render(splats, camera).colour, atol=0.005)
    plain = replace(splats, harmonics=splats.harmonics[:, :0])
    assert np.abs(render(plain, camera).colour - turned.colour).max() > 0.1
    assert concatenate([plain, splats]).harmonics.shape == (800, 15, 3)


def test_the_panorama_has_forward_in_the_middle_and_right_beside_it():
    places = np.array([[0, 0, -3.0], [3, 0, 0], [0, 3, 0]])
    picture = render_around(discs(places, places, 0.4, np.eye(3)), (0, 0, 0), 128).rgba()
    assert [picture[at][:3].argmax() for at in ((32, 64), (32, 96), (0, 5))] == [0, 1, 2]
    assert picture[32, 0, 3] == 0


def test_sheared_flat_and_thread_like_axes_keep_their_covariance():
    axes = random_splats(2).axes
    axes[:50, :, 1] = 0
    axes[25:75, :, 2] = 2 * axes[25:75, :, 0]
    assert covariance_errors(axes, axes_from(*scales_and_quats(axes))).max() < 1e-4


@pytest.mark.parametrize(
    ("name", "metres", "level", "shape"),
    [("a.ply", 1e-6, 1e-5, 1e-4), ("a.SPZ", 2e-4, 0.005, 0.08)],
)
@pytest.mark.parametrize("coefficients", [0, 8])
def test_files_keep_splats(tmp_path, name, metres, level, shape, coefficients):
    splats = random_splats(3, coefficients=coefficients)
    save_splats(splats, tmp_path / name)
    loaded = load_splats(tmp_path / name)
    np.testing.assert_allclose(loaded.means, splats.means, atol=metres)
    for part in ("colours", "opacities", "harmonics"):
        np.testing.assert_allclose(getattr(loaded, part), getattr(splats, part), atol=level)
    assert covariance_errors(splats.axes, loaded.axes).max() < shape


def test_spz_keeps_far_splats_in_place(tmp_path):
    splats = random_splats(4).transformed(np.diag([3000.0, 3000, 3000, 1]))
    save_splats(splats, tmp_path / "far.spz")
    np.testing.assert_allclose(load_splats(tmp_path / "far.spz").means, splats.means, atol=0.002)


# The writer of the first file did not turn the PLY's axes.
@pytest.mark.parametrize(("name", "up"), [("playbot_8k.v2.spz", -1), ("playbot_8k.v3.spz", 1)])
def test_one_capture_saved_by_other_programs_looks_the_same(shared_data, name, up):
    original = load_splats(shared_data / "splats" / "playbot_8k.ply")
    packed = load_splats(shared_data / "splats" / name).transformed(np.diag([1.0, up, up, 1]))
    middle = np.median(original.means, axis=0)
    camera = Camera.looking_at(middle + 4 * original.means.std(axis=0), middle, (96, 96))
    expected = render(original, camera)
    assert expected.alpha.mean() > 0.05
    assert np.abs(render(packed, camera).colour - expected.colour).mean() < 0.003


@pytest.mark.parametrize("name", ["a.ply", "a.spz"])
@pytest.mark.parametrize("kept", [0, 10, 600])
def test_a_truncated_file_is_a_clear_error(tmp_path, name, kept):
    save_splats(random_splats(5), tmp_path / name)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:kept])
    with pytest.raises(InkwalkError, match=name):
        load_splats(tmp_path / name)
