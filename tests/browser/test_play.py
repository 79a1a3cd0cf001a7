"""Playing in a small made-up world, with real keys and mouse."""

import io
import math
from urllib.parse import urlsplit

import numpy as np
import pytest
from bead_figure import bead_figure
from browser.alone import serving, step_in_alone
from browser.conftest import CLAIM_A_GPU
from browser.driver import ground_distance
from browser.losing import check_recovery
from browser.yard import CAMERA, WALL_X, WALL_Z, served_yard, step_in
from PIL import Image
from playwright.sync_api import expect
from running_server import running_server

from inkwalk.app.hero_shelf import HeroShelf
from inkwalk.book.store import load_book
from inkwalk.comic.load import Picture
from inkwalk.motion.actions import with_actions
from inkwalk.rig.gltf import encode_hero

HALF_VIEW_RADIANS = math.radians(28)
SLOW_PICTURES = """{
    const decode = createImageBitmap;
    const pause = () => new Promise((resume) => setTimeout(resume, 1000));
    window.createImageBitmap = (...parts) => pause().then(() => decode(...parts));
}"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served_yard(tmp_path_factory.mktemp("yard")) as url:
        yield url


def test_the_reader_stops_at_a_wall_and_slides_along_it(page, url):
    driver = step_in(page, url)
    driver.enter()

    page.keyboard.down("Shift")
    driver.hold("w", 4)
    x, y, z = driver.state["reader"]["position"]
    assert (x, y) == pytest.approx((0, 0), abs=0.02)
    assert WALL_Z[1] + 0.1 < z < WALL_Z[1] + 0.4

    driver.look(yaw=0.75 * math.pi)
    driver.hold("w", 2)
    x, _, z = driver.state["reader"]["position"]
    assert x > WALL_X[1]
    assert z < WALL_Z[0]


def test_steps_need_the_reader_near_and_the_hero_does_its_own(page, url):
    driver = step_in(page, url)
    driver.enter()
    page.keyboard.press("e")
    assert driver.state["deeds"] == []
    expect(page.get_by_text("Too far away")).to_be_visible()

    driver.order("jump")
    driver.finish_quest()
    deeds = driver.state["deeds"]
    assert [deed["name"] for deed in deeds] == ["jump", "learn", "find", "take", "return"]
    driver.advance(2)
    expect(page.get_by_role("button", name="See the new ending")).to_be_visible()


def test_fetch_and_the_inspectors_tricks_are_deeds_and_its_pause_stops_the_hero(page, url):
    driver = step_in(page, url)
    driver.enter()
    page.keyboard.press("r")
    driver.advance(0.1)
    driver.order("throw stick")
    driver.wait_until(lambda state: state["deeds"])
    toy = page.evaluate("inkwalk.hero().toy")
    assert (toy["kind"], toy["state"]) == ("stick", "loose")
    assert ground_distance(toy["position"], driver.state["reader"]["position"]) < 3.3

    page.keyboard.press("i")
    inspector = page.get_by_role("complementary", name="Inspector")
    inspector.get_by_role("button", name="howl").click()
    driver.wait_until(lambda state: state["hero_action"] == "howl")
    inspector.get_by_role("button", name="Pause").click()
    paused = page.evaluate("inkwalk.hero()")
    driver.advance(1)
    assert page.evaluate("inkwalk.hero()") == paused
    page.keyboard.press("i")
    driver.wait_until(lambda state: state["hero_action"] == "idle")
    assert [deed["name"] for deed in driver.state["deeds"]] == ["carry", "howl"]


def test_a_shelf_hero_takes_over_in_a_world_and_opens_in_the_playground(page, tmp_path):
    shelf, pup = HeroShelf(tmp_path / "shelf"), with_actions(bead_figure("quadruped", points=20))
    hero_id = shelf.add(Picture(np.full((8, 8, 4), 255, np.uint8), (8, 8), 1))
    with shelf.changing(hero_id) as project:
        project.name = "Pup"
        project.take.file = shelf.write(hero_id, "hero", ".glb", encode_hero(pup))

    with served_yard(tmp_path) as url:
        driver = step_in(page, url)
        driver.enter()
        page.keyboard.press("i")
        chooser = page.get_by_role("combobox", name="Hero")
        chooser.focus()
        first = page.evaluate("inkwalk.heroBones()")
        chooser.select_option("Pup")
        page.wait_for_function("was => `${inkwalk.heroBones()}` !== `${was}`", arg=first)
        # The list has the focus still, and the button was made for the last hero.
        page.keyboard.press("i")
        expect(chooser).to_have_count(0)
        driver.order("sit")
        driver.wait_until(lambda state: state["hero_action"] == "sit")
        page.get_by_role("toolbar").get_by_role("button", name="stay").click()
        driver.wait_until(lambda state: state["hero_action"] == "idle")
        driver.draw()
        assert page.evaluate("inkwalk.heroSplats().length") == len(pup.splats)

        page.goto("about:blank")
        page.goto(f"{url.partition('#')[0]}#/hero/{hero_id}")
        turntable = page.locator(".turntable.is-ready canvas")
        check_recovery(turntable, lambda: page.wait_for_timeout(100), comes_back=True)

        page.goto(f"{url.partition('#')[0]}?stepped#/hero/{hero_id}")
        page.get_by_role("link", name="Go and play!").click()
        page.get_by_role("button", name="howl").click()
        page.evaluate("playground.advance(1)")
        assert page.evaluate("playground.hero().action") == "howl"
        expect(page.get_by_role("heading", level=1)).to_have_text("Pup")
        expect(page.get_by_role("option")).to_contain_text(["Pup", "Hero of Yard"])


def brick_box(picture):
    """The left, top, right and bottom of the wall, the only large red thing."""
    red, green, _ = np.asarray(picture.convert("RGB"), int).transpose(2, 0, 1)
    brick = red > green + 80
    rows, columns = (np.flatnonzero(brick.sum(axis) > 40) for axis in (1, 0))
    return np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1])


@pytest.mark.parametrize("as_on_a_gpu", [False, True])
def test_the_live_view_lines_up_with_the_drawing(page, url, as_on_a_gpu):
    if as_on_a_gpu:
        page.add_init_script(CLAIM_A_GPU)
    driver = step_in(page, url)
    driver.wait_until_loaded()
    driver.advance(0.45)
    driver.draw()
    drawn = Image.open(io.BytesIO(page.screenshot()))
    # Reduced motion skips the leap, so the world is now behind the page.
    page.evaluate("document.querySelector('.iw-page').remove()")
    live = Image.open(io.BytesIO(page.screenshot()))

    assert np.abs(np.subtract(drawn, live, dtype=int)).mean() > 10
    assert brick_box(live) == pytest.approx(brick_box(drawn), abs=2)


def test_the_game_runs_by_itself_and_on_the_keyboard_alone(page, url):
    step_in(page, url, query="")
    expect(page.get_by_role("button", name="Back to the page")).to_be_visible()
    page.keyboard.down("ArrowLeft")
    expect(page.locator(".iw-marker.iw-away")).to_be_attached()
    page.keyboard.press("b")
    expect(page.locator(".iw-game")).to_have_count(0)


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_a_low_goal_stays_in_view_as_the_reader_walks_up_to_it(page, url, motion):
    page.emulate_media(reduced_motion=motion)
    driver = step_in(page, url)
    driver.enter()
    driver.take_step()
    driver.take_step()
    goal = driver.approach()["spot"]["position"]
    driver.look(driver.state["reader"]["yaw"], pitch=0)
    driver.advance(3)
    while ground_distance(driver.state["reader"]["position"], goal) > 1:
        driver.hold("w", 0.1)
    driver.advance(1)

    state = driver.state
    metres = ground_distance(state["reader"]["position"], goal)
    down_to_goal = math.atan2(goal[1] - CAMERA.eye_height, metres)
    assert abs(down_to_goal - state["pitch"]) < HALF_VIEW_RADIANS


def test_a_playthrough_outlasts_a_restart_and_a_failed_drawing(page, tmp_path):
    with served_yard(tmp_path) as url:
        driver = step_in(page, url)
        driver.enter()
        driver.take_step()
    driver.leave()
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    expect(page.get_by_role("button", name="Draw my ending")).to_be_visible()

    with running_server(tmp_path / "shelf", tmp_path / "book", "--port", urlsplit(url).port):
        page.reload()
        [world] = (tmp_path / "book").glob("world-*.spz")
        away = world.rename(tmp_path / "away")
        page.get_by_role("button", name="Draw my ending").click()
        expect(page.get_by_role("alert")).to_be_visible()
        away.rename(world)
        page.get_by_role("button", name="Draw my ending").click()
        page.get_by_role("link", name="Save this page").wait_for()
        page.reload()
        expect(page.get_by_text("Your quest")).to_be_visible()
    [ending] = load_book(tmp_path / "book").endings
    assert [deed.name for deed in ending.snapshot.deeds] == ["learn"]


@pytest.mark.parametrize("part", ["game-*.js", "spark-*.wasm", "rapier-*.wasm", "world-*.spz"])
def test_a_download_that_is_cut_off_is_told_and_a_reload_mends_it(page, url, part):
    page.route(f"**/{part}", lambda route: route.abort())
    driver = step_in(page, url)
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    expect(page.locator(".iw-game")).to_have_count(0)
    expect(page.get_by_role("button", name="Step in")).to_be_enabled()

    page.unroute_all()
    page.reload()
    page.get_by_role("button", name="Step in").click()
    driver.enter()
    assert driver.state["phase"] == "playing"


def test_the_game_cannot_be_stepped_until_its_world_has_replaced_the_caption(page, sample_book):
    page.add_init_script(SLOW_PICTURES)
    with serving(sample_book) as url:
        driver = step_in_alone(page, url)
        assert page.get_by_text("Meanwhile, inside the panel").count() == 0
        driver.enter()


def test_a_playthrough_outlasts_a_tab_closed_inside_the_panel(page, tmp_path):
    with served_yard(tmp_path) as url:
        driver = step_in(page, url)
        driver.enter()
        driver.take_step()
        again = page.context.new_page()
        page.close(run_before_unload=True)
        again.goto(url)
        expect(again.get_by_role("button", name="Draw my ending")).to_be_visible()
