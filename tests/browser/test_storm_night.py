"""The book that ships, played with real keys and mouse."""

import cv2
import numpy as np
import pytest
from browser.alone import serving, step_in_again, step_in_alone
from browser.driver import ground_distance
from browser.yard import step_in
from playwright.sync_api import expect
from running_server import running_server

from inkwalk.book.store import load_book
from inkwalk.schema import Block
from inkwalk.showcase import shipped_books
from inkwalk.story.stagecraft import sheltered

[FOLDER] = shipped_books()
RECT = ("x", "y", "width", "height")
PATCHES = (8, 4)
SEARCH_SHARE = 0.04
LIKENESS = 0.6
"""A patch that correlates less than this with any place nearby is under a balloon or caption."""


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


def test_each_ending_is_earned_by_keyboard_and_nothing_works_too_soon(page, adventure):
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

        step_in_again(page).enter(mouse=False)
        driver.take_step("wood")
        driver.advance(0.1)
        assert driver.scene["grip"] == "armful"
        driver.finish_quest()
        assert "fire" in driver.scene["burning"]
        driver.take_step("pet")
        state = driver.state
        assert "hearts" in driver.scene["flying"]
        assert ground_distance(state["hero"]["position"], state["reader"]["position"]) < 1.6
        leave_with("warm")
    assert set(graph.endings) == {"outside", "cold", "warm"}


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


def shifts(drawn, live):
    """For each patch of the drawing, how many pixels away it is found in the live frame."""
    height, width = drawn.shape
    reach = round(SEARCH_SHARE * width)
    across, down = (
        np.linspace(reach, side - reach, count + 1).astype(int)
        for side, count in zip((width, height), PATCHES, strict=True)
    )
    for top, bottom in zip(down, down[1:], strict=False):
        for left, right in zip(across, across[1:], strict=False):
            around = live[top - reach : bottom + reach, left - reach : right + reach]
            scores = cv2.matchTemplate(around, drawn[top:bottom, left:right], cv2.TM_CCOEFF_NORMED)
            _, best, _, (x, y) = cv2.minMaxLoc(scores)
            if best > LIKENESS:
                yield np.hypot(x - reach, y - reach)


def test_the_first_live_frame_is_the_panel(page):
    with serving(FOLDER) as url:
        driver = step_in_alone(page, url)
        driver.wait_until(lambda _: driver.scene["passage"]["leapt"] is None)
        x, y, width, height = (driver.scene["passage"]["panel"][key] for key in RECT)
        box = np.round([x, y, x + width, y + height]).astype(int).tolist()
        page.add_style_tag(content=".iw-page { display: none }")
        live = np.asarray(driver.picture().crop(box))
    book = load_book(FOLDER)
    left, top, width, height = book.pages[0].reading.panels[book.adventure.panel].box
    printed = cv2.imread(str(FOLDER / book.pages[0].file))[top : top + height, left : left + width]
    drawn = cv2.resize(printed, live.shape[1::-1], interpolation=cv2.INTER_AREA)[..., ::-1]

    found = np.array(list(shifts(*(np.float32(one).mean(axis=2) for one in (drawn, live)))))
    tint = np.median(np.abs(np.int16(drawn) - live))
    print(f"{len(found)} patches, the worst {found.max() / live.shape[1]:.2%} out; tint {tint}")
    assert len(found) >= 0.8 * np.prod(PATCHES)
    assert found.max() <= 0.01 * live.shape[1]
    assert tint <= 10
