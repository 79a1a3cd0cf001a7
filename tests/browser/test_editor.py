"""The story editor, from the desk to playing what was written."""

from browser.yard import served_yard
from playwright.sync_api import expect

import inkwalk


def test_an_author_places_a_thing_adds_a_step_frames_a_shot_and_plays(page, tmp_path):
    with served_yard(tmp_path) as url:
        folder = tmp_path / "book"
        file = folder / inkwalk.load_book(folder).adventure.story
        file.write_text("# My own note.\n" + file.read_text())
        page.goto(url.replace("#", "?stepped#", 1))
        page.get_by_role("button", name="Edit the story").click()
        editor = page.get_by_role("dialog", name="Story editor")
        verdict, card = editor.locator(".editor-verdict"), editor.locator("details[open]").last

        def press(name, role="button"):
            editor.get_by_role(role, name=name, exact=True).press("Enter")

        expect(editor.get_by_role("application")).to_be_visible()
        press("Add a place")
        page.evaluate("() => new Promise(requestAnimationFrame)")
        editor.locator("canvas").click(position={"x": 300, "y": 420})
        card.get_by_label("Name").fill("the <b>well</b>")
        expect(editor.locator(".iw-pin", has_text="the <b>well</b>")).to_be_visible()

        press("Steps", "tab")
        press("Add a step")
        card.get_by_label("Prompt").fill("Look down {plaec}")
        card.get_by_label("Where").select_option("place")

        press("Endings", "tab")
        press("Add an ending")
        expect(verdict).to_contain_text("{plaec} is no spot, prop or name; did you mean 'place'?")
        press("Play it")
        press("Show the line")
        text = editor.get_by_label("The story file")
        expect(text).to_be_focused()
        page.keyboard.insert_text('prompt = "Look down {place}"')
        expect(verdict).to_contain_text("Not saved yet. Every ending can be reached")
        assert "<b>" not in file.read_text()

        press("Endings", "tab")
        editor.locator("summary", has_text="A New Ending").press("Enter")
        editor.locator("summary", has_text="1. No words").press("Enter")
        card.get_by_label("Caption").fill("It was deep.")
        press("Use this view")
        press("Save and draw")
        expect(editor.get_by_role("img", name="Shot 1, as it is drawn")).to_be_visible()

        graph = inkwalk.load_book(folder).adventure.graph
        assert file.read_text().startswith("# My own note.\n")
        assert graph.states["start"].edges[-1].prompt == "Look down the <b>well</b>"
        assert graph.spots["place"].position[2] < -1
        assert graph.endings["ending"].shots[0].framing.eye[1] > 0.5
        page.keyboard.press("Control+Enter")
        expect(editor).to_have_count(0)
        expect(page.locator(".iw-game")).to_be_visible()
