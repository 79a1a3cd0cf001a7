"""Storm Night as a published site, on a host that does nothing but send files."""

import shutil
import zipfile

import pytest
from browser.alone import step_in_again
from browser.driver import Driver
from browser.hosting import hosting
from playwright.sync_api import expect
from running_server import running_server

READABLE_BYTES, PLAYABLE_BYTES = 500_000, 6_000_000
BLOCK_STORAGE = """
    for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {
            get() { throw new DOMException("Access is denied.", "SecurityError"); },
        });
    }
"""
NO_WEBGL = """
    const get = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind === "webgl2" ? null : get.call(this, kind, ...rest);
    };
"""


@pytest.fixture
def host(storm_night_site):
    with hosting(storm_night_site) as host:
        yield host


def drawn_page(page):
    return page.get_by_role("img", name="The page as it was drawn. A storm was rolling in")


def assert_readable(page):
    assert drawn_page(page).evaluate("picture => picture.naturalWidth") > 1000
    expect(page.get_by_text("Drawn by <b>Inkwalk</b> & friends")).to_be_visible()


def test_it_is_readable_then_playable_then_fine_within_its_bytes(page, host):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    send_way, send_coarse, send_fine = map(host.withhold, ("/way-", "/coarse-", "/world-"))
    page.goto(f"{host.url}?stepped")
    assert_readable(page)
    page.evaluate("document.fonts.ready")
    assert page.title() == "Storm Night"
    assert host.bytes_sent <= READABLE_BYTES

    send_way()
    page.get_by_role("button", name="Step in").click()
    expect(page.get_by_text("Stepping in when it is here")).to_contain_text("%")
    page.wait_for_function("document.querySelector('progress').value > 0.5")
    send_coarse()
    driver = Driver(page)
    driver.enter(mouse=False)
    assert host.bytes_sent <= PLAYABLE_BYTES
    coarse = driver.scene["splats"]

    with page.expect_response("**/world-*") as response:
        send_fine()
    response.value.finished()
    for _ in range(100):
        driver.draw()
        if driver.scene["splats"] != coarse:
            break
    assert driver.scene["splats"] > 2 * coarse

    driver.leave()
    expect(page.get_by_role("img", name="The redrawn page. Then somebody came!")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Still Outside")
    assert not host.has_sent("missing")
    names = [name for name, _ in host.sent if not name.endswith(".webp")]
    assert len(names) == len(set(names))
    assert all(url.startswith((host.url, "blob:", "data:")) for url in urls)

    page.reload()
    expect(page.get_by_text("1 of 3 endings found")).to_be_visible()


def test_it_plays_in_another_origins_frame_without_storage_or_pointer_lock(
    page, storm_night_site, tmp_path
):
    page.add_init_script(BLOCK_STORAGE)
    with hosting(storm_night_site, calls_gzip_an_encoding=True) as host, hosting(tmp_path) as blog:
        host.missing.add("/world-")
        send_way = host.withhold("/way-")
        page.goto(host.url)
        page.get_by_role("button", name="Embed").click()
        code = page.get_by_label("Embed code").input_value()
        code = code.replace(f'{host.url}"', f'{host.url}?stepped"')
        code = code.replace("<iframe", '<iframe sandbox="allow-scripts allow-same-origin"')
        (tmp_path / "index.html").write_text(code)
        page.goto(blog.url)
        send_way()
        frame = page.wait_for_selector("iframe").content_frame()
        driver = step_in_again(frame)
        frame.keyboard = page.keyboard
        driver.enter(mouse=False)
        before = driver.state["reader"]["yaw"]
        page.mouse.click(480, 250)
        page.mouse.down()
        page.mouse.move(580, 250, steps=4)
        page.mouse.up()
        assert driver.state["reader"]["yaw"] < before - 0.05
        assert not frame.evaluate("Boolean(document.pointerLockElement)")
        driver.take_step("dig")
        driver.leave()
        expect(frame.get_by_role("status")).to_have_text("Still Outside")


def test_the_page_may_ask_no_other_origin_for_anything(page, host, tmp_path):
    host.withhold("/way-")
    with hosting(tmp_path) as other:
        page.goto(host.url)
        ask = "url => fetch(url, { mode: 'no-cors' }).then(() => 'sent', () => 'refused')"
        assert page.evaluate(ask, other.url) == "refused"
        assert not other.sent


def test_a_file_that_does_not_come_is_named_and_tried_again(page, host):
    host.missing.add("/collider-")
    page.goto(f"{host.url}?stepped")
    page.get_by_role("button", name="Step in").click()
    expect(page.get_by_role("alert")).to_contain_text("Could not load collider-")
    host.missing.clear()
    assert step_in_again(page).state["phase"] == "entering"


def test_on_a_phone_without_webgl_it_is_still_a_comic_to_read(page, host):
    page.add_init_script(NO_WEBGL)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(host.url)
    expect(page.get_by_role("alert")).to_contain_text("no WebGL2")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    drawn_page(page).click(position={"x": 60, "y": 240})
    expect(page.get_by_text("Panel 2 of 6")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Panel 3 of 6")).to_be_visible()
    page.get_by_role("button", name="Whole page").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not host.has_sent("engine")


def test_from_a_disk_it_is_readable_and_says_how_to_play(browser, storm_night_site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((storm_night_site / "index.html").as_uri())
        assert_readable(page)
        expect(page.get_by_role("alert")).to_contain_text("python3 -m http.server")


def test_the_share_dialog_lists_the_pages_and_saves_a_site_with_the_credits(
    page, sample_book, tmp_path
):
    shutil.copytree(sample_book, tmp_path / "mine")
    with running_server(tmp_path) as url:
        page.goto(f"{url.rstrip('/')}/#/book/mine")
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_role("list", name="Original pages")).to_have_text("Page 1")
        page.get_by_label("Credits").fill("By me")

        def saved(label):
            with page.expect_download() as download:
                page.get_by_role("button", name=label).click()
            return download.value

        site = saved("Save the site")
        assert site.suggested_filename.endswith(".zip")
        assert b">By me</p>" in zipfile.ZipFile(site.path()).read("index.html")
        book = saved("Save the book")
        assert book.suggested_filename.endswith(".inkwalk")
        assert b'"credits":"By me"' in zipfile.ZipFile(book.path()).read("book.json")
