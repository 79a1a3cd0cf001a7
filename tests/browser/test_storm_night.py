"""The book that ships, played with real keys, mouse and fingers."""

from itertools import pairwise

import cv2
import numpy as np
import pytest
from browser.alone import serving, step_in_again, step_in_alone
from browser.conftest import opened_page
from browser.driver import ground_distance
from browser.hosting import hosting
from browser.thumbs import PHONE, SIDEWAYS, Thumbs
from browser.yard import step_in
from PIL import Image
from playwright.sync_api import expect
from running_server import running_server

from inkwalk.book.store import load_book
from inkwalk.schema import Block
from inkwalk.showcase import shipped_books
from inkwalk.story.stagecraft import sheltered

[FOLDER] = shipped_books()
NOTE_INPUT = """window.inputs = new Set();
for (const name of ["pointerdown", "keydown"]) {
    addEventListener(name, (event) => inputs.add(event.isTrusted && event.pointerType), true);
}"""
RECT = ("x", "y", "width", "height")
PATCHES = (8, 4)
SEARCH_SHARE = 0.04
LIKENESS = 0.6
"""A patch that correlates less than this with any place nearby is lettered or inked over."""


@pytest.fixture(scope="module")
def adventure():
    return load_book(FOLDER).adventure


def is_under(shelter: Block, stance):
    return sheltered(np.float32([stance["position"]]), [shelter])[0] == 1


def refusal(graph, driver, spot):
    """Walks up to a spot, tries what does not work there yet, and returns what is said to that."""
    [obstacle] = [one for one in graph.states[driver.state["state"]].obstacles if one.spot == spot]
    driver.walk_to(graph.spots[spot].stand)
    driver.face(graph.spots[spot].position)
    driver.advance(0.1)
    before = driver.state["state"]
    driver.press(obstacle.prompt)
    driver.advance(3.5)
    assert driver.state["state"] == before
    return driver.page.get_by_text(obstacle.says)


def test_the_sad_endings_are_earned_by_keyboard_and_nothing_works_too_soon(page, adventure):
    graph = adventure.graph
    room = max(adventure.world.place.shelters, key=lambda block: np.prod(block.size))

    def leave_with(ending):
        assert driver.leave()["ending"] == ending
        expect(page.get_by_role("status")).to_have_text(graph.endings[ending].title)

    with serving(FOLDER) as url:
        driver = step_in_alone(page, url)
        driver.enter(mouse=False)
        shut = driver.scene["props"]["door"]["yaw"]
        expect(refusal(graph, driver, "door")).to_be_visible()
        driver.face(graph.states["start"].barriers[0].middle)
        driver.hold("w", 3)
        assert driver.scene["props"]["door"]["yaw"] == shut
        assert not is_under(room, driver.state["reader"])
        assert not is_under(room, driver.state["hero"])
        leave_with("outside")

        step_in_again(page).enter(mouse=False)
        driver.take_step("dig")
        assert "earth" in driver.scene["flying"]
        for step in ("key", "unlock", "open", "enter"):
            driver.take_step(step)
        assert driver.scene["props"]["door"]["yaw"] != shut
        wet = driver.wait_until(lambda _: "droplets" in driver.scene["flying"])
        assert wet["hero_action"] == "shake_off"
        assert is_under(room, wet["hero"])
        expect(refusal(graph, driver, "hearth")).to_be_visible()
        assert "fire" not in driver.scene["burning"]
        leave_with("cold")
    assert set(graph.endings) == {"outside", "cold", "warm"}


def test_the_published_night_is_played_to_the_happy_ending_by_touch_alone(
    browser, storm_night_site, adventure
):
    with hosting(storm_night_site) as host, opened_page(browser, **PHONE) as page:
        page.add_init_script(NOTE_INPUT)
        page.goto(f"{host.url}?stepped")
        page.get_by_role("button", name="Step in").tap()
        thumbs = Thumbs(page)
        thumbs.enter()
        for step in ("dig", "key", "unlock", "open", "enter"):
            thumbs.take_step(step)
        page.set_viewport_size(SIDEWAYS)
        thumbs.take_step("wood")
        thumbs.advance(0.1)
        assert thumbs.scene["grip"] == "armful"
        thumbs.finish_quest()
        assert "fire" in thumbs.scene["burning"]
        thumbs.take_step("pet")
        state = thumbs.state
        assert "hearts" in thumbs.scene["flying"]
        assert ground_distance(state["hero"]["position"], state["reader"]["position"]) < 1.6
        assert thumbs.leave()["ending"] == "warm"
        expect(page.get_by_role("heading", name="You changed the ending!")).to_be_visible()
        expect(page.locator(".trophy")).to_have_text(adventure.graph.endings["warm"].title)
        assert page.evaluate("[...inputs]") == ["touch"]


def test_the_night_played_with_the_mouse_comes_back_as_the_happy_page(page, tmp_path):
    with running_server(tmp_path) as url:
        page.goto(url)
        page.get_by_role("link", name="Storm Night").first.click()
        page.get_by_role("button", name="Step in").wait_for()
        driver = step_in(page, page.url)
        driver.enter()
        driver.finish_quest()
        driver.leave()
        page.get_by_role("link", name="Save this page").wait_for()
    [index] = tmp_path.rglob("book.json")
    assert [ending.name for ending in load_book(index.parent).endings] == ["warm"]


def shift(drawn, live, left, top, right, bottom):
    """How many pixels away a patch of the drawing is found in the live frame, if it is."""
    reach = round(SEARCH_SHARE * drawn.shape[1])
    padded = cv2.copyMakeBorder(live, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    around = padded[top : bottom + 2 * reach, left : right + 2 * reach]
    scores = cv2.matchTemplate(around, drawn[top:bottom, left:right], cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    return np.hypot(x - reach, y - reach) if best > LIKENESS else np.nan


def test_the_first_live_frame_is_the_panel(page):
    with serving(FOLDER) as url:
        driver = step_in_alone(page, url)
        driver.wait_until(lambda _: driver.scene["passage"]["leapt"] is None)
        x, y, width, height = (driver.scene["passage"]["panel"][key] for key in RECT)
        page.add_style_tag(content=".iw-page { display: none }")
        live = np.asarray(driver.picture().crop((x, y, x + width, y + height)))
    book = load_book(FOLDER)
    [sheet], panel = book.pages, book.adventure.panel
    x, y, width, height = sheet.reading.panels[panel].box
    printed = np.asarray(Image.open(FOLDER / sheet.file).convert("RGB"))
    size = live.shape[1::-1]
    drawn = cv2.resize(printed[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)

    across, down = (
        np.linspace(0, side, count + 1).astype(int)
        for side, count in zip(size, PATCHES, strict=True)
    )
    found = np.array(
        [
            shift(drawn, live, left, top, right, bottom)
            for top, bottom in pairwise(down)
            for left, right in pairwise(across)
        ]
    )
    [hero] = [one.box for one in sheet.reading.characters[0].appearances if one.panel == panel]
    corner = np.subtract(hero[:2], (x, y))
    box = np.round(np.r_[corner, corner + hero[2:]] * size[0] / width).astype(int)
    hero_shift = shift(drawn, live, *box) / size[0]
    worst, tint = np.nanmax(found) / size[0], np.median(np.abs(np.int16(drawn) - live))
    print(f"{np.isfinite(found).sum()} of {len(found)} patches found, the worst {worst:.2%} out")
    print(f"The hero is {hero_shift:.2%} out, and the median colour {tint} of 255")
    assert np.isfinite(found).mean() >= 0.7
    assert worst <= 0.01
    assert hero_shift <= 0.01
    assert tint <= 12
