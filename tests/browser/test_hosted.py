"""Choosing Marble in the page, agreeing to its cost, and playing in its world."""

import shutil

from browser.yard import step_in
from playwright.sync_api import expect
from running_server import running_server
from stand_ins.marble import KEY, Marble
from stand_ins.serving import Reply


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_marble_is_chosen_agreed_to_and_played_in(page, sample_book, tmp_path, monkeypatch):
    book, replies = shutil.copytree(sample_book, tmp_path / "book"), []
    page.on("response", lambda reply: "api/services" in reply.url and replies.append(reply))
    with Marble() as marble:
        monkeypatch.setenv("WORLDLABS_API_KEY", KEY)
        monkeypatch.setenv("INKWALK_MARBLE_ADDRESS", marble.address)
        with running_server(tmp_path / "shelf", book) as url:
            shelf, book_id = url.split("#/book/")
            page.goto(f"{shelf}?stepped")
            button(page, "Hosted models").click()
            button(page.get_by_role("group", name="Building the world"), "Marble").click()
            page.get_by_label("Never spend more than").fill("3")
            button(page, "Save").click()
            expect(page.locator(".seal")).to_contain_text("hosted")

            def remake():
                page.request.post(f"{shelf}api/books/{book_id}/make", data={})

            remake()
            quote = page.get_by_role("dialog", name="Send this to World Labs Marble?")
            quote.wait_for()
            expect(quote).to_contain_text("$0.00 of this month's $3.00")
            expect(quote.get_by_role("img", name="What would be sent")).to_be_visible()
            page.keyboard.press("Enter")
            assert not marble.requests

            marble.fail("operations", Reply({"detail": f"Revoked: {KEY}"}, 401))
            button(quote, "Send it for $1.26").click()
            setback = page.get_by_role("dialog", name="That did not work out")
            expect(setback).to_contain_text("World Labs Marble did not accept the key")
            assert not any(KEY in reply.text() for reply in replies[-8:])
            expect(button(setback, "Do it on this computer")).to_be_visible()
            button(setback, "Try again").click()

            volume = f"{shelf}api/books/{book_id}"
            while (job := page.request.get(volume).json()["job"])["state"] == "running":
                page.wait_for_timeout(300)
            assert (job["state"], len(marble.asked("generate"))) == ("done", 1)
            world = page.request.get(volume).json()["book"]["adventure"]["world"]
            assert world["made_from"].endswith("by marble")

            driver = step_in(page, url)
            driver.enter()
            driver.finish_quest()
            driver.advance(2)
            expect(page.get_by_role("button", name="See the new ending")).to_be_visible()
