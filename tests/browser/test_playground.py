"""The playground and its inspector, with real keys and mouse."""

import io
import json
from dataclasses import replace

import numpy as np
import pytest
from bead_figure import bead_figure
from browser.conftest import opened_page
from browser.losing import check_recovery
from browser.thumbs import LEFT, PHONE, RIGHT, Thumbs, middle
from browser.yard import companion
from PIL import Image
from playwright.sync_api import expect
from running_server import running_server
from sample_rig import RigFile, dog_bones

from inkwalk.motion.actions import with_actions
from inkwalk.rig.clip import clip_from_bones, move_points
from inkwalk.rig.gltf import load_hero, save_hero
from inkwalk.rig.skinning import blend_bones, bones_at, skin_mesh
from inkwalk.rig.source import AS_DRAWN, EVEN_LIGHT, Source
from inkwalk.splats import Camera

TOLERANCE_METRES = 1e-3
HILL = {"x": 2.5, "z": -4.6, "radius": 3}
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.querySelector(".view").dispatchEvent(drop);
}"""
WATCH = """seconds => JSON.stringify(Array.from({ length: 30 * seconds }, () => {
    playground.advance(1 / 30);
    const { joints, ...rest } = playground.hero();
    return rest;
}))"""


@pytest.fixture(scope="module")
def hero_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("playground") / "inky.glb"
    save_hero(companion(), path)
    return path


@pytest.fixture(scope="module")
def url(hero_file):
    with running_server(hero_file.parent / "shelf", hero_file) as url:
        yield url.replace("#", "?stepped#")


@pytest.fixture
def page(page, url):
    page.emulate_media(reduced_motion="no-preference")
    page.set_viewport_size({"width": 760, "height": 440})
    page.goto(url)
    button(page, "Reset view").or_(page.get_by_role("alert")).wait_for()
    assert page.get_by_role("alert").all_inner_texts() == []
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def watch(page, seconds):
    return json.loads(page.evaluate(WATCH, seconds))


def actions(states):
    return list(dict.fromkeys(state["action"] for state in states))


def on_gpu(page):
    page.evaluate("playground.draw()")
    return np.array(json.loads(page.evaluate("JSON.stringify(playground.heroSplats())")))


def on_screen(page):
    page.evaluate("playground.draw()")
    return np.array(Image.open(io.BytesIO(page.locator(".view").screenshot())).convert("RGB"), int)


def test_actions_interrupt_one_another_through_their_postures_without_a_jump(page):
    button(page, "lie down").click()
    watch(page, 3)
    button(page, "run").click()
    assert actions(watch(page, 3)) == ["rise_from_lie", "run"]

    options = {"around": HILL, "actions": ["idle", "trot", "jump", "beg", "roll_over", "spin"]}
    smooth = page.evaluate("options => playground.interruptions(options)", options)
    assert (smooth["pairs"], smooth["jumps"]) == (36, 0)
    assert max(smooth["drift"]["value"], smooth["depth"]["value"]) < 0.01
    assert smooth["stretch"]["value"] < 0.08
    options = {"around": HILL, "actions": ["trot", "sit"], "hardCut": True}
    assert page.evaluate("options => playground.interruptions(options)", options)["jumps"] == 4


def test_the_gaze_follows_the_cursor_through_a_change_of_action_and_then_lets_it_go(page):
    view = page.locator(".view").bounding_box()

    def look_at(across):
        page.mouse.move(view["x"] + across * view["width"], view["y"] + view["height"] / 2)
        return watch(page, 1)

    assert look_at(0.95)[-1]["facing"][0] > look_at(0.05)[-1]["facing"][0] + 0.5
    button(page, "sit").press("Enter")
    states = watch(page, 4)
    assert (states[0]["interest"], states[-1]["action"]) == ("cursor", "sit")
    assert states[-1]["interest"] != "cursor"
    facings = np.array([state["facing"] for state in states])
    assert np.linalg.norm(np.diff(facings, 2, axis=0), axis=1).max() < 0.1


def test_it_pauses_scrubs_slows_and_thins(page, hero_file):
    page.get_by_label("Speed").fill("0.5")
    button(page, "bark").click()
    assert watch(page, 1)[-1]["seconds"] == pytest.approx(0.5, abs=0.04)
    button(page, "Pause").click()
    first, *_, last = watch(page, 1)
    assert first == last

    button(page, "run").click()
    page.get_by_label("Time").fill("0.21")
    hero, rows = load_hero(hero_file), on_gpu(page)
    posed = move_points(blend_bones(bones_at(hero, "run", 0.21), hero.skin), hero.splats.means)
    sin, cos = np.sin(last["yaw"]), np.cos(last["yaw"])
    placed = posed @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]) + last["position"]
    assert np.linalg.norm(rows[:, :3] - placed, axis=1).max() < TOLERANCE_METRES

    page.get_by_label("Density").fill("0.25")
    shown = np.count_nonzero(on_gpu(page)[:, 3]) / np.count_nonzero(rows[:, 3])
    assert shown == pytest.approx(0.25, abs=0.01)
    expect(page.get_by_text(f"{int(len(posed) / 4 + 0.5):,} splats")).to_be_visible()
    button(page, "Play").click()
    assert watch(page, 1)[-1]["position"] != last["position"]


@pytest.mark.parametrize("toy", ["ball", "disc"])
def test_a_toy_is_fetched_to_the_mat_and_never_leaves_the_mouth_on_the_way(page, toy):
    button(page, f"Throw the {toy}").click()
    states = watch(page, 16)
    expect(page.get_by_text("What a catch" if toy == "disc" else "Good fetch")).to_be_visible()
    places = np.array([state["toy"]["position"] for state in states])
    held = [state["toy"]["state"] == "held" for state in states]
    assert np.abs(places - [state["grip"] for state in states])[held].max() < 0.01
    assert np.linalg.norm(np.diff(places, axis=0), axis=1).max() < 0.5
    assert np.linalg.norm(places, axis=1)[held].max() > 2.5
    assert np.linalg.norm(places[-1]) < 1.2


def test_on_a_phone_a_tap_pets_or_throws_a_pinch_does_neither_and_a_lost_context_heals(
    browser, url
):
    with opened_page(browser, **PHONE) as page:
        page.goto(url)
        expect(page.get_by_text("Tap the lawn")).to_be_visible()
        thumbs, (x, y) = Thumbs(page), middle(page.locator(".view"))
        button(page, "Play").tap()
        thumbs.tap_at(x, y + 20)
        assert "wag" in actions(watch(page, 2))

        thumbs.touch(LEFT, x - 120, y - 60)
        thumbs.touch(RIGHT, x + 120, y - 60)
        thumbs.lift(LEFT)
        thumbs.lift(RIGHT)
        assert watch(page, 0.1)[-1]["toy"] is None
        thumbs.tap_at(x - 120, y - 60)
        thrown = watch(page, 1)[-1]
        assert thrown["toy"]["kind"] == "ball"

        canvas = page.locator(".view > canvas")
        check_recovery(canvas, lambda: page.evaluate("playground.draw()"), comes_back=False)
        assert page.evaluate("playground.hero().toy") == thrown["toy"]


def test_rigs_are_dropped_in_and_switched_between_and_a_bad_file_changes_nothing(page, tmp_path):
    inky = page.evaluate("playground.hero()")
    page.evaluate(DROP, ["notes.glb", list(b"not a model")])
    expect(page.get_by_role("alert")).to_contain_text("notes.glb")
    assert page.evaluate("playground.hero()") == inky

    rig = RigFile(dog_bones()).save(tmp_path / "rex.glb")
    page.evaluate(DROP, ["rex.glb", list(rig.read_bytes())])
    expect(page.get_by_role("heading", level=1)).to_have_text("rex.glb")
    button(page, "sit").click()
    assert actions(watch(page, 1)) == ["sit"]
    assert page.evaluate("playground.hero()")["joints"].keys() != inky["joints"].keys()

    page.get_by_label("Hero", exact=True).select_option("inky.glb")
    expect(page.get_by_role("heading", level=1)).to_have_text("inky.glb")
    assert len(on_gpu(page)) == len(companion().splats)


def test_the_model_lines_up_with_its_picture_as_splats_as_mesh_and_as_bones(page, tmp_path):
    hero = with_actions(bead_figure("biped", points=20))
    world_from_camera = np.array([[0, 0, 1, 4], [0, 1, 0, 0.5], [-1, 0, 0, 0], [0, 0, 0, 1.0]])
    camera = Camera((100, 140), 480, (35, 70), world_from_camera)
    pixels, _ = camera.project(skin_mesh(hero.mesh, bones_at(hero, "idle", 0)))
    (left, top), (right, bottom) = np.rint([pixels.min(axis=0), pixels.max(axis=0)]).astype(int)
    cutout = np.zeros((140, 100, 4), np.uint8)
    cutout[top:bottom, left:right] = 255, 0, 0, 255
    drawn = clip_from_bones(hero.skeleton, bones_at(hero, "idle", 0)[None], 30, False)
    source = Source(camera, (100, 140), (0, 0, 100, 140), EVEN_LIGHT)
    clips = {**hero.clips, AS_DRAWN: drawn}
    save_hero(replace(hero, clips=clips, cutout=cutout, source=source), tmp_path / "pat.glb")
    page.get_by_label("Import an animated GLB").set_input_files(tmp_path / "pat.glb")
    button(page, "Picture").click()
    watch(page, 0.1)
    page.add_style_tag(content=".caption { display: none }")

    def box(half):
        inked = np.argwhere(np.abs(half - half[0, 0]).max(axis=2) > 40)
        return np.array([inked.min(axis=0), inked.max(axis=0)])

    seen = []
    for look in ["splats", "mesh"]:
        button(page, look).click()
        seen.append(on_screen(page))
        picture, model = np.array_split(seen[-1], 2, axis=1)
        assert box(model) == pytest.approx(box(picture), abs=2 if look == "mesh" else 14)
    assert np.abs(seen[0] - seen[1]).max() > 100
    button(page, "skeleton").click()
    page.evaluate("playground.draw()")
    expect(page.get_by_role("img", name="The bones")).to_be_visible()
