"""A newcomer's way through a whole comic: choosing a page, correcting it, and making a wish."""

import pytest
from PIL import Image
from playwright.sync_api import expect
from running_server import running_server
from sample_page import PANEL_BOXES, draw_sample_page

NAME = "<b>Rex"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "pip's day").mkdir()
    page = draw_sample_page()
    page.transpose(Image.Transpose.ROTATE_180).save(tmp_path / "pip's day" / "1.png")
    (tmp_path / "pip's day" / "2.png").write_bytes(b"\x89PNG, cut short")
    page.save(tmp_path / "pip's day" / "10.png")
    return tmp_path / "pip's day"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def stored(page):
    """The book, once the last correction is in it."""
    url = page.url.replace("?stepped#/book/", "api/books/")
    while (volume := page.request.get(url).json())["job"]["state"] not in ("done", "failed"):
        page.wait_for_timeout(300)
    assert volume["job"]["error"] is None
    return volume["book"]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_folder_is_browsed_and_a_page_corrected_and_retold(page, folder, tmp_path):
    with running_server(tmp_path / "shelf") as url:
        page.goto(f"{url}?stepped")
        with page.expect_file_chooser() as choosing:
            button(page, "a folder").click()
        choosing.value.set_files(folder)
        expect(page.get_by_role("heading", level=1)).to_have_text("Pip's Day")
        expect(page.get_by_role("button", name="Page 2")).to_contain_text("damaged")
        press(page, "End", "Enter")

        button(page, "Fix the page").press("Enter")
        numbers = page.get_by_role("group", name="Panel to play in").get_by_role("button")
        count = len(PANEL_BOXES)
        button(page, f"Panel {count}").press("Enter")
        button(page, "Split").press("Enter")
        press(page, "Enter", "Shift+ArrowDown", "Enter")
        expect(numbers).to_have_count(count + 1)
        press(page, "Control+z")
        expect(numbers).to_have_count(count)

        button(page, "Right to left").click()
        expect(button(page, "Right to left")).to_have_attribute("aria-pressed", "true")
        button(page, "Scene").click()
        page.get_by_role("img", name="The world, from").wait_for()
        before = stored(page)
        [read] = before["pages"]
        assert read["number"] == 2
        assert read["reading"]["panels"][0]["box"] == pytest.approx(PANEL_BOXES[1], abs=6)

        line = button(page, "Horizon").bounding_box()
        page.mouse.move(line["x"] + 30, line["y"])
        page.mouse.down()
        page.mouse.move(line["x"] + 30, line["y"] + 40, steps=3)
        page.mouse.up()
        button(page, "Show the world as it was before").wait_for()
        old, new = (b["adventure"]["world"]["place"]["camera"] for b in (before, stored(page)))
        assert new["principal"][1] > old["principal"][1] + 10

        press(page, "Escape")
        expect(page.get_by_role("img", name="The page as it was drawn")).to_have_attribute(
            "alt", f"The page as it was drawn. {stored(page)['pages'][0]['reading']['alt_text']}"
        )
        page.get_by_label("The hero", exact=True).and_(page.locator("input")).fill(NAME)
        page.get_by_label("I wish that").fill("they find shelter from the rain")
        press(page, "Enter")
        page.locator(".iw-game").wait_for()
        premise = stored(page)["adventure"]["premise"]
        assert (premise["names"]["hero"], premise["plot"]) == (NAME, "shelter")
