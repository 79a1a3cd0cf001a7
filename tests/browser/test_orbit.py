"""The orbit view. The shell map exists in Python and in a shader, and this holds them together."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from browser.conftest import CLAIM_A_GPU
from browser.losing import LOSE, check_recovery
from browser.tube import tube_model
from PIL import Image
from playwright.sync_api import expect
from running_server import running_server

from inkwalk.pipeline.animate import animate
from inkwalk.pipeline.framing import draw_each
from inkwalk.rig.model import pose_model
from inkwalk.rig.model_file import load_model, save_model
from inkwalk.splats import Camera, concatenate, load_splats, save_splats
from inkwalk.splats.harmonics import harmonic_basis

TOLERANCE_METRES = 1e-4
LEAST_DECIBELS = 45
PAPER = (255, 250, 238)
NAME = "<i>tube & co.glb"


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / NAME
    save_model(tube_model(), path)
    animate(path, path)
    animate(path, path, action="big_twist", amplitude=35, axis=list("zxyxz"))
    return path


@pytest.fixture(scope="module")
def model_url(model_file):
    with running_server(model_file.parent / "shelf", model_file) as url:
        yield url


def look_at(page, url, query="?stepped"):
    page.set_viewport_size({"width": 720, "height": 480})
    page.goto(url.replace("#", f"{query}#"))
    button(page, "Reset view").or_(page.get_by_role("alert")).wait_for()
    assert page.get_by_role("alert").all_inner_texts() == []
    page.add_style_tag(content=".frame .caption { display: none }")


def button(page, name):
    return page.get_by_role("button", name=name)


def draw(page):
    """Draws a frame, and returns its camera."""
    page.evaluate("orbit.draw()")
    state = page.evaluate("orbit.state()")
    width, height = state["size"]
    world_from_camera = np.reshape(state["worldFromCamera"], (4, 4)).T
    return Camera((width, height), state["focal"], (width / 2, height / 2), world_from_camera)


def on_gpu(page):
    return np.array(json.loads(page.evaluate("JSON.stringify(orbit.splats())")))


def on_screen(page):
    picture = Image.open(io.BytesIO(page.locator(".view").screenshot()))
    return np.array(picture.convert("RGB"), float)


def check_picture(page, splats):
    """Holds the screen to Python's picture from the same camera, and returns that one's alpha."""
    [frame] = draw_each(splats, [draw(page)])
    decibels = 10 * np.log10(255**2 / np.mean((on_screen(page) - frame.over(PAPER)) ** 2))
    print(f"The picture matches to {decibels:.1f} dB")
    assert frame.alpha.mean() > 0.05
    assert decibels > LEAST_DECIBELS
    return frame.alpha


def drag(page, across, down, **options):
    page.mouse.move(300, 220)
    page.mouse.down(**options)
    page.mouse.move(300 + across, 220 + down, steps=3)
    page.mouse.up(**options)


def check_pose(page, splats):
    eye, rows = draw(page).eye, on_gpu(page)
    covariances = splats.axes @ splats.axes.mT
    errors = rows[:, 7:][:, [[0, 3, 4], [3, 1, 5], [4, 5, 2]]] - covariances
    shape = (np.linalg.norm(errors, axis=(1, 2)) / np.linalg.norm(covariances, axis=(1, 2))).max()
    place = np.linalg.norm(rows[:, :3] - splats.means, axis=1).max()
    sheen = np.einsum("sk,skc->sc", harmonic_basis(splats.means - eye, 15), splats.harmonics)
    colour = np.abs(rows[:, 4:7] - (splats.colours + sheen).clip(0)).max()
    print(f"At worst: centre {place:.1e} m, covariance {shape:.2%}, colour {colour:.4f}")
    assert place < TOLERANCE_METRES
    assert shape < 0.02
    assert colour < 0.005


def test_the_gpu_poses_and_draws_a_model_as_python_does(page, model_file, model_url):
    model = load_model(model_file)
    rest = pose_model(model, None, 0)
    look_at(page, model_url)
    expect(page.get_by_role("heading")).to_have_text(NAME)
    expect(page.get_by_text("2,500 splats")).to_be_visible()

    button(page, "Play").click()
    page.evaluate("orbit.advance(2.71)")
    check_pose(page, pose_model(model, "wiggle", 2.71))

    page.get_by_label("Clip").select_option("big twist")
    page.get_by_label("Time").fill("0.63")
    page.evaluate("orbit.advance(1)")  # Scrubbing has paused it.
    twisted = pose_model(model, "big_twist", 0.63)
    assert np.linalg.norm(twisted.means - rest.means, axis=1).max() > 0.2
    assert np.abs(twisted.harmonics - rest.harmonics).max() > 0.05
    check_pose(page, twisted)
    check_picture(page, twisted)

    page.get_by_label("Clip").select_option("rest pose")
    check_pose(page, rest)


@pytest.mark.parametrize("script", ["", CLAIM_A_GPU], ids=["software", "gpu"])
def test_left_alone_it_plays_and_a_pause_ends_on_a_true_frame(page, model_url, script):
    look_at(page, model_url)
    page.get_by_label("Time").fill("0.5")
    draw(page)
    wanted = on_screen(page)

    page.add_init_script(script)
    page.emulate_media(reduced_motion="no-preference")
    look_at(page, model_url, query="")
    page.wait_for_function("document.querySelector('input').value > 1")
    page.get_by_label("Time").fill("0.5")
    expect(button(page, "Play")).to_be_visible()
    # Quads and triangles cut splats off differently, by 0.1 levels; a step of the slider makes 1.
    assert any(np.abs(on_screen(page) - wanted).mean() < 0.3 for _ in range(200))

    # The context goes while it is playing, and sorting.
    button(page, "Play").click()
    page.wait_for_function("document.querySelector('input').value > 0.7")
    page.locator("canvas").evaluate(LOSE, False)
    page.get_by_label("Time").fill("0.5")
    assert any(np.abs(on_screen(page) - wanted).mean() < 0.3 for _ in range(200))


def test_mouse_and_keys_turn_zoom_and_pan_and_a_button_resets(page, model_url):
    look_at(page, model_url)
    middle = np.array(page.evaluate("orbit.state().target"))

    def seen():
        """Where the middle of the model shows, how far away it is, and the eye."""
        camera = draw(page)
        [pixel], [depth] = camera.project(middle[None])
        return pixel - camera.principal, depth, camera.eye

    _, away, first_eye = seen()
    drag(page, 80, 20)
    pixel, depth, eye = seen()
    assert eye[0] < first_eye[0] - 1
    assert eye[1] > first_eye[1]
    assert (*pixel, depth) == pytest.approx((0, 0, away), abs=1e-3)

    page.mouse.wheel(0, -400)
    nearer = seen()[1]
    page.keyboard.press("+")
    assert seen()[1] < nearer < away

    drag(page, 50, -30, button="right")
    assert seen()[0] == pytest.approx((50, -30), abs=2)

    button(page, "Reset view").click()
    assert seen()[2] == pytest.approx(first_eye)


def test_the_mesh_and_the_bones_follow_the_pose(page, model_file, model_url):
    look_at(page, model_url)
    page.get_by_label("Clip").select_option("big twist")
    page.get_by_label("Time").fill("0.63")
    alpha = check_picture(page, pose_model(load_model(model_file), "big_twist", 0.63))
    plain = on_screen(page)
    for name in ["Mesh", "Bones"]:
        button(page, name).click()
        expect(button(page, name)).to_have_attribute("aria-pressed", "true")
        draw(page)
        inked = np.abs(on_screen(page) - plain).max(axis=2) > 20
        assert inked.sum() > 500
        assert np.mean(alpha[inked] > 0.1) > 0.9
        button(page, name).click()
    draw(page)
    assert np.array_equal(on_screen(page), plain)


def test_it_outlasts_a_lost_context_and_leaving_for_the_shelf_frees_the_gpu(page, model_url):
    look_at(page, model_url)
    page.get_by_label("Time").fill("0.5")
    drag(page, 80, 20)
    check_recovery(page.locator("canvas"), lambda: draw(page), comes_back=True)
    context = page.locator("canvas").evaluate_handle("canvas => canvas.getContext('webgl2')")
    page.evaluate("location.hash = '#/'")
    page.wait_for_function("gl => gl.isContextLost()", arg=context, polling=50)
    expect(page.get_by_label("Choose a comic page")).to_be_attached()
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize(("name", "unit", "degree"), [("a.ply", 1e-3, 15), ("b.splat", 500, 0)])
def test_plain_splats_are_framed_whatever_their_unit_or_strays(page, tmp_path, name, unit, degree):
    tube = tube_model().shell.in_world()
    strays = replace(tube[:3], means=np.diag([90.0, -200, 4000]))
    splats = concatenate([tube, strays])
    splats = replace(splats, means=(splats.means + 40) * unit, axes=splats.axes * unit)
    save_splats(splats, tmp_path / name)
    splats = load_splats(tmp_path / name)
    assert splats.harmonics.shape[1] == degree
    with running_server(tmp_path / "shelf", tmp_path / name) as url:
        look_at(page, url)
        alpha = check_picture(page, splats)
    assert alpha[[0, -1]].max() == alpha[:, [0, -1]].max() == 0
    assert page.get_by_role("button").all_text_contents() == ["Reset view"]
    assert not list((tmp_path / "shelf").iterdir())


def test_an_unrigged_model_has_a_mesh_and_no_clips(page, tmp_path):
    save_model(tube_model(), tmp_path / "tube.glb")
    with running_server(tmp_path / "shelf", tmp_path / "tube.glb") as url:
        look_at(page, url)
        check_picture(page, tube_model().shell.in_world())
    assert page.get_by_role("button").all_text_contents() == ["Mesh", "Reset view"]


def test_a_browser_without_webgl2_is_told_so(launch, model_url):
    with launch("--disable-webgl2") as browser:
        page = browser.new_page()
        page.goto(model_url)
        expect(page.get_by_role("alert")).to_contain_text("no WebGL2, so it cannot show splats")
        expect(page.get_by_role("heading")).to_have_text(NAME)
