"""A world on a phone, on a laptop that has a touch screen, and in another site's frame."""

import math
from itertools import combinations

import pytest
from browser.alone import serving, step_in_again
from browser.census import Census, visit
from browser.conftest import opened_page
from browser.driver import Driver, ground_distance
from browser.losing import check_recovery
from browser.thumbs import LEFT, PHONE, RIGHT, SIDEWAYS, UPRIGHT, Thumbs, middle
from browser.yard import companion, make_yard
from playwright.sync_api import expect

NOTCH = {"top": 47, "right": 47, "bottom": 34, "left": 47}
TARGETS = """() => [...document.querySelectorAll(".iw-game button, .iw-stick")]
    .filter((each) => each.checkVisibility())
    .map((each) => ({ name: each.textContent, ...each.getBoundingClientRect().toJSON() }))"""
REFUSE_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Access is denied", "SecurityError"); },
})"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phone") / "book"
    book = make_yard(folder, companion())
    book.adventure.graph.states["start"].hints = ["Press E to talk."]
    with serving(folder, book) as url:
        yield url


@pytest.fixture
def thumbs(browser, url):
    with opened_page(browser, **PHONE) as page:
        page.goto(f"{url}?stepped")
        page.get_by_role("button", name="Step in").tap()
        thumbs = Thumbs(page)
        thumbs.enter()
        yield thumbs


def hero_on_screen(page):
    return page.evaluate("inkwalk.pixelOf(Object.values(inkwalk.hero().joints)[0])")


def test_two_thumbs_walk_look_throw_pet_and_give_orders(thumbs):
    page = thumbs.page

    def speed(across, up):
        thumbs.push(across, up)
        thumbs.advance(0.4)
        before = thumbs.state["reader"]["position"]
        thumbs.advance(0.2)
        return 5 * ground_distance(before, thumbs.state["reader"]["position"])

    assert [speed(0, -20), speed(0, -45), speed(-80, 0)] == pytest.approx([0.9, 1.9, 3.8], abs=0.2)

    # The left thumb stays down while the right one looks round and throws.
    thumbs.push(0, 20)
    thumbs.look(yaw=2.5)
    thumbs.tap("throw")
    thumbs.advance(1.5)
    assert thumbs.state["reader"]["yaw"] == pytest.approx(2.5, abs=0.02)
    assert page.evaluate("inkwalk.hero().toy.kind") == "ball"
    assert speed(0, 20) > 0.5
    thumbs.lift(LEFT)
    thumbs.wait_until(lambda state: state["deeds"])

    thumbs.order("sit")
    thumbs.wait_until(lambda state: state["hero_action"] == "sit")
    expect(page.get_by_role("toolbar")).to_be_hidden()
    thumbs.face(thumbs.state["hero"]["position"])
    thumbs.tap_at(*hero_on_screen(page))
    thumbs.wait_until(lambda _: thumbs.scene["flying"] == ["hearts"])

    # A tap anywhere does what is in reach.
    thumbs.advance(4)
    thumbs.approach("learn")
    thumbs.tap_at(200, 250)
    thumbs.wait_until(lambda state: thumbs.has_done("learn", state))


def test_the_controls_suit_a_thumb_either_way_up_and_give_way_to_keys(thumbs):
    page = thumbs.page
    thumbs.tap("hint")
    expect(page.get_by_text("Tap the yellow button to talk.")).to_be_visible()
    assert page.locator("kbd:visible").count() == 0
    thumbs.approach("learn")

    for size, sides in ((SIDEWAYS, ("left", "right", "bottom")), (UPRIGHT, ("top", "bottom"))):
        safe = {side: NOTCH[side] * (side in sides) for side in NOTCH}
        thumbs.push(0, 20)
        thumbs.session.send("Emulation.setSafeAreaInsetsOverride", {"insets": safe})
        page.set_viewport_size(size)
        expect(page.locator(".iw-stick.iw-held")).to_have_count(0)
        thumbs.lift(LEFT)
        for _ in ("without the list of tricks", "with it"):
            targets = page.evaluate(TARGETS)
            assert len(targets) >= 9
            for box in targets:
                assert min(box["width"], box["height"]) >= 44, box
                assert safe["left"] <= box["left"] < box["right"] <= size["width"] - safe["right"]
                assert safe["top"] <= box["top"] < box["bottom"] <= size["height"] - safe["bottom"]
            for one, other in combinations(targets, 2):
                across = min(one["right"], other["right"]) - max(one["left"], other["left"])
                down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
                assert min(across, down) <= 0, (one["name"], other["name"])
            thumbs.tap("Tricks")

    for spread in (20, 60, 150):
        thumbs.touch(LEFT, 195, 300 - spread)
        thumbs.touch(RIGHT, 195, 300 + spread)
    thumbs.lift(LEFT)
    thumbs.lift(RIGHT)
    assert page.evaluate("[visualViewport.scale, scrollY]") == [1, 0]

    thumbs.tap("type")
    line = page.get_by_role("textbox")
    expect(line).to_be_focused()
    assert middle(line)[1] < 120
    page.keyboard.type("was")
    thumbs.tap_at(200, 400)
    expect(line).to_be_hidden()
    expect(page.locator(".iw-stick")).to_be_visible()

    page.keyboard.press("h")
    expect(page.get_by_text("Press E to talk.")).to_be_visible()
    expect(page.locator(".iw-stick")).to_be_hidden()
    thumbs.tap("mute")
    thumbs.advance(0.1)
    expect(page.get_by_role("button", name="sound on")).to_be_visible()
    expect(page.locator(".iw-stick")).to_be_visible()


def test_it_plays_in_a_frame_that_is_denied_the_mouse_and_storage(page, url):
    host = url.rpartition("/")[0] + "/host.html"
    frame = f'<iframe src="{url}?stepped" sandbox="allow-scripts allow-same-origin" '
    frame += 'width="640" height="420"></iframe>'
    page.route(host, lambda route: route.fulfill(body=frame, content_type="text/html"))
    page.add_init_script(REFUSE_STORAGE)
    page.goto(host)
    frame = page.frames[1]
    frame.get_by_role("button", name="Step in").click()
    driver = Driver(page, frame)
    driver.enter(mouse=False)
    page.mouse.move(400, 200)
    page.mouse.down()
    page.mouse.move(300, 200)
    page.mouse.up()
    assert driver.state["reader"]["yaw"] == pytest.approx(math.pi + 0.24)
    driver.wait_until(lambda _: frame.get_by_text("Drag", exact=True).is_visible())
    page.keyboard.press("m")
    driver.take_step()
    assert [deed["name"] for deed in driver.leave()["deeds"]] == ["learn"]


def test_a_world_outlasts_lost_contexts_and_a_visit_leaves_nothing_behind(page, url):
    census = Census(page)
    page.set_viewport_size({"width": 360, "height": 240})
    page.goto(f"{url}?stepped")
    driver = step_in_again(page)
    driver.enter(mouse=False)
    driver.take_step()
    driver.draw()
    before = driver.state
    check_recovery(page.locator(".iw-game canvas").first, driver.draw, comes_back=False)
    assert driver.state == before
    during = census.take()
    assert (during["live_contexts"], during["audio_contexts"]) == (1, 1)
    assert during["textures"] > 10
    visit(driver)
    first = census.take()

    visit(step_in_again(page))
    last = census.take()
    for name in ("live_contexts", "textures", "buffers", "audio_contexts"):
        assert last[name] == 0, name
    for name in ("listeners", "wasm_bytes"):
        assert last[name] <= first[name], name
    # Spark keeps the last material that it drew with, and a pool of four readers.
    assert last["contexts"] <= 1
    assert last["workers"] <= 4
    assert last["array_bytes"] < first["array_bytes"] + 1e6
