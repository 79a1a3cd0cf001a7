"""A newcomer's way from a phone photo to a hero in a book."""

import pytest
from browser.yard import served_yard
from playwright.sync_api import expect
from sample_page import DOG_BOXES, PANEL_BOXES
from test_figure import PHONE

import inkwalk
from inkwalk.rig.gltf import load_hero

SIZE = (490, 390)
NAME = "<i>Pip"


def take_of(page):
    """What the server has stored."""
    expect(page.get_by_role("main")).to_have_attribute("aria-busy", "false")
    hero = page.url.rpartition("/")[2]
    url = f"{page.url.partition('?')[0]}api/heroes/{hero}"
    return page.request.get(url).json()["project"]["take"]


def on_screen(page, x, y):
    photo = page.get_by_role("img", name="Your picture").bounding_box()
    return photo["x"] + x * photo["width"] / SIZE[0], photo["y"] + y * photo["height"] / SIZE[1]


def test_a_photo_is_corrected_named_kept_and_cast(page, tmp_path):
    with served_yard(tmp_path) as url:
        page.goto(f"{url.partition('#')[0]}?stepped")
        page.get_by_label("Choose a picture of your hero").set_input_files(PHONE)
        page.get_by_role("link", name="Download GLB").wait_for()
        expect(page.get_by_role("button", name="Four legs")).to_have_attribute(
            "aria-pressed", "true"
        )
        first = take_of(page)

        x, y, width, height = DOG_BOXES[1]
        left, top = x - PANEL_BOXES[1][0] - 10, y - PANEL_BOXES[1][1] - 10
        page.get_by_role("button", name="Take away").click()
        page.mouse.click(*on_screen(page, left + 0.8 * width, top + 0.25 * height))
        assert take_of(page)["pictures"][0]["cut"] != first["pictures"][0]["cut"]
        page.get_by_role("button", name="Undo").click()
        assert take_of(page) == first

        page.get_by_role("button", name="Point with the keys").press("Enter")
        page.keyboard.press("Shift+ArrowRight")
        with page.expect_response("**/edits"):
            page.keyboard.press("Enter")
        assert take_of(page) != first
        page.get_by_role("button", name="Undo").click()
        assert take_of(page) == first

        page.get_by_role("button", name="Joints").click()
        page.get_by_role("button", name="end of the tail").hover()
        page.mouse.down()
        page.mouse.move(*on_screen(page, left + 10, top + 30), steps=3)
        page.mouse.up()
        assert take_of(page)["pins"]["tail_6"] == pytest.approx((left + 10, top + 30), abs=2)
        with page.expect_response("**/edits"):
            page.get_by_role("button", name="nose").press("Shift+ArrowDown")
        page.get_by_label("Name").fill(NAME)
        page.keyboard.press("Enter")
        assert set(take_of(page)["pins"]) == {"tail_6", "nose"}

        page.reload()
        expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download GLB").click()
        assert load_hero(download.value.path()).name == NAME
        page.locator(".turntable.is-ready").wait_for()

        page.get_by_role("button", name="Star in a book").click()
        page.get_by_role("link", name="Yard").click()
        page.get_by_role("heading", name=f"Starring {NAME}").wait_for()
        page.get_by_role("link", name="Shelf").click()
        page.get_by_role("button", name=f"Remove {NAME}").click()
        expect(page.get_by_text("Your own heroes stand here")).to_be_visible()

    cast = inkwalk.load_book(tmp_path / "book").adventure.hero
    assert load_hero(tmp_path / "book" / cast.file).name == NAME
