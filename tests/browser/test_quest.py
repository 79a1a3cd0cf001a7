"""The whole product, as a person meets it: a page goes in, and a new ending comes out."""

import io

import numpy as np
import pytest
from browser.driver import Driver
from PIL import Image
from playwright.sync_api import expect
from sample_page import CHILD_BOXES, DOG_BOXES, PANEL_BOXES, draw_sample_page


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("upload") / "pip's ball.png"
    draw_sample_page().save(path)
    return path


def button(page, name):
    return page.get_by_role("button", name=name)


def wait_until_made(page):
    button(page, "Step in").or_(page.get_by_role("alert")).first.wait_for()
    assert page.get_by_role("alert").all_inner_texts() == []


def stored_book(page):
    return page.request.get(page.url.replace("?stepped#/book/", "api/books/")).json()["book"]


def middle(box):
    x, y, width, height = box
    return x + width / 2, y + height / 2


def click_on_page(page, point):
    sheet = page.locator(".sheet").bounding_box()
    zoom = sheet["width"] / draw_sample_page().width
    page.mouse.click(sheet["x"] + zoom * point[0], sheet["y"] + zoom * point[1])


def hero_is_in(book, boxes):
    reading = book["pages"][0]["reading"]
    first = reading["characters"][reading["hero"]]["appearances"][0]
    box = boxes.get(first["panel"])
    return box is not None and np.allclose(middle(first["box"]), middle(box), atol=30)


def changed_share(before, after, box):
    x, y, width, height = box
    difference = np.abs(np.int16(before) - np.int16(after))[y : y + height, x : x + width]
    return difference.any(axis=2).mean()


def test_a_dropped_page_is_played_and_comes_back_with_a_new_ending(page, server, sample):
    page.goto(f"{server}?stepped")
    page.get_by_label("Choose a comic page").set_input_files(sample)

    # The panels show while the rest is still being made, and a reload picks the work up again.
    panels = page.get_by_role("group", name="Panel to play in").get_by_role("button")
    panels.first.wait_for()
    page.reload()
    expect(panels).to_have_count(len(PANEL_BOXES))
    expect(page.get_by_text("Meanwhile, at the drawing board")).to_be_visible()

    button(page, "Panel 2").click()
    wait_until_made(page)
    book = stored_book(page)
    assert book["adventure"]["panel"] == 1
    assert hero_is_in(book, DOG_BOXES)

    button(page, "Step in").click()
    driver = Driver(page)
    driver.enter()
    driver.finish_quest()
    page.emulate_media(reduced_motion="no-preference")
    driver.leave()
    page.locator(".tool").first.wait_for(state="attached")
    page.get_by_role("heading", name="You changed the ending!").wait_for()
    page.emulate_media(reduced_motion="reduce")

    [ending] = stored_book(page)["endings"]
    assert sum(deed["kind"] == "step" for deed in ending["snapshot"]["deeds"]) >= 3
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save this page").click()
    assert saving.value.suggested_filename.lower() == "pip's ball, my ending.png"
    old = np.array(draw_sample_page())
    new = np.array(Image.open(io.BytesIO(saving.value.path().read_bytes())))
    shares = [changed_share(old, new, box) for box in PANEL_BOXES]
    assert shares[:2] == [0, 0]
    assert min(shares[2:]) > 0.5

    redrawn = page.get_by_role("img", name="The redrawn page")
    button(page, "Original").click()
    expect(page.get_by_role("img", name="The page as it was drawn")).to_be_visible()
    expect(redrawn).to_have_count(0)
    button(page, "Your ending").click()
    expect(redrawn).to_be_visible()

    # Another hero remakes the book, and the ending stays.
    button(page, "Pick another hero").click()
    page.get_by_role("img", name="The page as it was drawn").wait_for()
    click_on_page(page, middle(CHILD_BOXES[0]))
    page.get_by_text("Meanwhile, at the drawing board").wait_for()
    wait_until_made(page)
    book = stored_book(page)
    assert book["adventure"]["hero"]["body"] == "biped"
    assert hero_is_in(book, CHILD_BOXES)

    page.get_by_role("link", name="Shelf").click()
    expect(page.get_by_role("link", name="pip's ball")).to_contain_text("1ending")
