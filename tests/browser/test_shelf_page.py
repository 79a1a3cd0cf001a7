"""The shelf on a phone: a pile of comics, a book from a friend, and undoing a removal."""

import io
import socket
import threading

import pytest
import uvicorn
from kept import BOOK, kept_shelf
from PIL import Image
from playwright.sync_api import expect

from inkwalk.app.jobs import Jobs
from inkwalk.app.server import create_app
from inkwalk.app.shelf import Shelf
from inkwalk.book.packed import pack_book

PHONE = {"width": 390, "height": 780}


@pytest.fixture
def shelf(tmp_path, page):
    """Opens a real server's shelf. Its jobs wait for ever, so that no model runs."""
    shelf = Shelf(kept_shelf(tmp_path / "shelf"))
    jobs = Jobs(shelf)
    jobs.close()
    server = uvicorn.Server(uvicorn.Config(create_app(shelf, jobs), log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        page.set_viewport_size(PHONE)
        page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/?stepped")
        yield shelf
        page.close()
        server.should_exit = True
        thread.join()


def drop_pictures(page, names):
    files = []
    for number, name in enumerate(names):
        picture = Image.open(next(BOOK.glob("page-*"))).rotate(number)
        picture.save(encoded := io.BytesIO(), "JPEG")
        files.append({"name": f"{name}.jpg", "mimeType": "", "buffer": encoded.getvalue()})
    page.get_by_label("Choose a comic page").set_input_files(files)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_eight_comics_are_queued_in_order_and_one_is_cancelled(page, shelf):
    names = ["Ant", "Bee", "Cat", "Dog", "Eel", "Fox", "Gnu", "Hen"]
    drop_pictures(page, names)
    page.get_by_role("button", name="8 comics").click()
    rows = page.get_by_role("region", name="On the drawing board").get_by_role("listitem")
    expect(rows.last).to_contain_text("7 ahead")
    page.get_by_role("button", name="Cancel Cat").click()
    expect(rows.last).to_contain_text("6 ahead")
    page.reload()
    expect(rows.get_by_role("link")).to_have_text([name for name in names if name != "Cat"])
    expect(page.get_by_role("link", name="Cat")).to_contain_text("Unread")
    assert fits(page)

    rows.get_by_role("link", name="Hen").click()
    expect(page.get_by_role("status").filter(has_text="6 ahead")).to_be_visible()
    assert fits(page)
    page.get_by_role("button", name="Cancel").click()
    expect(rows.filter(has_text="Waiting")).to_have_count(4)
    expect(page.get_by_role("link", name="Hen").last).to_contain_text("Unread")


def test_several_pictures_can_still_be_one_comic(page, shelf):
    drop_pictures(page, ["Moon 1", "Moon 2"])
    expect(page.get_by_role("button", name="One comic")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1, name="Moon")).to_be_visible()
    expect(page.get_by_role("list", name="Pages").get_by_role("listitem")).to_have_count(2)


def test_a_removal_is_undone_at_once_or_later_and_a_friends_book_opens(page, shelf, tmp_path):
    cover = page.get_by_role("link", name="Pip and the Ball")
    remove = page.get_by_role("button", name="Remove Pip and the Ball")
    remove.click()
    expect(cover).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    remove.click()
    expect(cover).to_have_count(0)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.reload()
    page.get_by_text("Wastebasket (1)").click()
    page.get_by_role("button", name="Put back").click()
    expect(cover).to_be_visible()

    pack_book(BOOK, tmp_path / "gift.inkwalk")
    page.get_by_label("Choose a comic page").set_input_files(tmp_path / "gift.inkwalk")
    expect(page.get_by_role("button", name="Step in")).to_be_visible()
    assert len(shelf.ids()) == 2
