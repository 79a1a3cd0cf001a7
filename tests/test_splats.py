import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from random_splats import covariance_errors, random_splats
from reference_rasteriser import reference_render
from scipy.spatial.transform import Rotation

from inkwalk.splats import Camera, concatenate, discs, render, render_around
from inkwalk.splats.rotations import axes_from, scales_and_quats

TESTS = Path(__file__).parent


@pytest.mark.parametrize("seed", range(6))
def test_the_rasteriser_matches_the_reference(seed):
    rng = np.random.default_rng(seed)
    splats = random_splats(seed)
    size = tuple(int(length) for length in rng.integers(30, 90, 2))
    camera = Camera.looking_at(rng.normal(size=3) * 1.5, (0, 0, 0), size)
    camera = replace(camera, principal=tuple(rng.uniform(-0.2, 1.2, 2) * size))
    colour, alpha, depth = reference_render(splats, camera)
    frame = render(splats, camera)
    assert alpha.mean() > 0.05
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


def test_two_threads_may_draw_at_once_where_numba_has_no_safe_threading():
    """As on macOS, where Numba would end the process."""
    script = """
from concurrent.futures import ThreadPoolExecutor
from random_splats import random_splats
from inkwalk.splats import Camera, render

splats, camera = random_splats(0, 3000), Camera.looking_at((0, 0, 4), (0, 0, 0), (128, 128))
pictures = ThreadPoolExecutor(2).map(lambda _: render(splats, camera).colour.tobytes(), range(60))
assert len(set(pictures)) == 1
"""
    variables = os.environ | {"NUMBA_THREADING_LAYER": "workqueue", "NUMBA_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", script], check=True, env=variables, cwd=TESTS)


def test_every_parallel_kernel_takes_turns():
    sources = (TESTS.parent / "src").rglob("*.py")
    assert [path.name for path in sources if "parallel=True" in path.read_text()] == ["cores.py"]
