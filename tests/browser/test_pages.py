"""What the shelf and the desk say when things are not as they should be."""

import json

import pytest
from browser.yard import served_yard
from playwright.sync_api import expect

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PASTE = """([name, text]) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([text], name));
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("yard")


@pytest.fixture(scope="module")
def yard(folder):
    with served_yard(folder) as url:
        yield url


def shelf_of(url):
    return url.partition("#")[0]


def test_a_bad_file_dropped_pasted_or_chosen_gets_one_message(page, yard):
    page.goto(shelf_of(yard))
    page.evaluate(DROP, ["notes.png", "just some words"])
    expect(page.get_by_role("alert")).to_contain_text("notes.png is not an image")
    page.evaluate(PASTE, ["copied.png", "more words"])
    expect(page.get_by_role("alert")).to_contain_text("copied.png is not an image")
    empty = {"name": "nothing.jpg", "mimeType": "image/jpeg", "buffer": b""}
    page.get_by_label("Choose a comic page").set_input_files(empty)
    expect(page.get_by_role("alert")).to_contain_text("nothing.jpg is empty")


def test_a_book_that_is_gone_says_so_and_leads_back(page, yard):
    page.goto(f"{shelf_of(yard)}#/book/gone")
    expect(page.get_by_role("alert")).to_contain_text("not on the shelf")
    page.get_by_role("link", name="Shelf").press("Enter")
    expect(page.get_by_role("heading", name="Your shelf")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_books_words_stay_text(page, yard, folder):
    index = folder / "book" / "book.json"
    words = {"title": "<b>Bold</b> & co", "notes": ["<i>Inky</i> comes along."]}
    index.write_text(json.dumps(json.loads(index.read_text()) | words))
    page.goto(f"{shelf_of(yard)}?stepped")
    page.get_by_role("link", name=words["title"]).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(words["title"])
    expect(page.get_by_text(words["notes"][0])).to_be_visible()


def test_a_browser_without_webgl2_is_told_once(launch, yard):
    with launch("--disable-webgl2") as browser:
        page = browser.new_page()
        for url, landmark in [(shelf_of(yard), "Your shelf"), (yard, "Your quest")]:
            page.goto(url)
            expect(page.get_by_text(landmark)).to_be_visible()
            expect(page.get_by_role("alert")).to_contain_text("This browser has no WebGL2")
        expect(page.get_by_role("button", name="Step in")).to_have_count(0)
