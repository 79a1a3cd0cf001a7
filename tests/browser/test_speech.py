"""Talking to the hero, through Chromium's fake microphone and by the typed line."""

import wave
from itertools import groupby
from pathlib import Path

import pytest
from browser.driver import Driver, ground_distance
from browser.yard import step_in
from playwright.sync_api import expect
from running_server import running_server

from inkwalk.book.store import load_book
from inkwalk.showcase import shipped_books

CLIP = Path(__file__).parents[1] / "biscuit-sit.wav"
[FOLDER] = shipped_books()
WATCH = """([probe, seconds]) => Array.from({ length: 10 * seconds }, () => {
    window[probe].advance(0.1);
    const { action, seconds } = window[probe].hero();
    return [action, seconds];
})"""
TRICKS = ("sit", "spin", "lie_down", "jump", "dig", "head_tilt", "pick_up", "drop", "wag")


@pytest.fixture(scope="module")
def browser(launch):
    flags = (
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={CLIP}%noloop",
    )
    with launch(*flags) as browser:
        yield browser


def tell(page, line):
    page.keyboard.press("t")
    page.keyboard.type(line)
    page.keyboard.press("Enter")
    expect(page.locator(".iw-voice[data-activity=idle]")).to_contain_text(line)


def tricks(page, seconds, probe="inkwalk"):
    """Those that are begun in this time. One that starts over counts again."""
    watched = page.evaluate(WATCH, [probe, seconds])
    return [
        action
        for action, frames in groupby(watched, key=lambda frame: frame[0])
        for times in [[time for _, time in frames]]
        for _ in range(1 + sum(times[i + 1] < times[i] for i in range(len(times) - 1)))
        if action in TRICKS
    ]


def test_the_hero_hears_and_obeys_in_a_world(page, tmp_path):
    with running_server(tmp_path, FOLDER) as url:
        driver: Driver = step_in(page, url)
        driver.enter(mouse=False)

        page.keyboard.down("f")
        expect(page.get_by_text("The microphone was refused")).to_be_visible()
        page.keyboard.up("f")
        page.context.grant_permissions(["microphone"])
        page.keyboard.down("f")
        expect(page.get_by_text("Listening…")).to_be_visible()
        with wave.open(str(CLIP)) as clip:
            page.wait_for_timeout(1000 * (clip.getnframes() / clip.getframerate() + 1))
        page.keyboard.up("f")
        expect(page.locator(".iw-said")).to_contain_text("sit", ignore_case=True, timeout=900_000)
        assert tricks(page, 5) == ["sit"]

        before = driver.state["reader"]
        tell(page, "spin twice, then lie down")
        assert tricks(page, 12) == ["spin", "spin", "lie_down"]
        assert driver.state["reader"] == before
        tell(page, "it is a dark night")
        assert tricks(page, 4) == ["head_tilt"]
        tell(page, "jump ten times")
        assert "jump" in tricks(page, 3)
        tell(page, "stop")
        driver.advance(2)
        assert tricks(page, 3) == []

        tell(page, "dig by the tree, then come back")
        driver.wait_until(lambda state: driver.has_done("dig", state))
        driver.advance(8)
        state = driver.state
        assert ground_distance(state["hero"]["position"], state["reader"]["position"]) < 4


def test_the_hero_fetches_goes_and_repeats_in_the_playground(page, tmp_path):
    hero_file = FOLDER / load_book(FOLDER).adventure.hero.file
    with running_server(tmp_path, hero_file) as url:
        page.goto(url.replace("#", "?stepped#"))
        page.get_by_role("button", name="hold to speak").wait_for()
        tell(page, "bring me the stick, then jump")
        done = tricks(page, 25, "playground")
        assert [one for one in done if one != "wag"] == ["pick_up", "drop", "jump"]
        assert page.evaluate("playground.hero().toy.kind") == "stick"

        tell(page, "go over there")
        tricks(page, 8, "playground")
        assert ground_distance(page.evaluate("playground.hero().position"), (0, 0, 0)) > 2.5
        tell(page, "spin")
        assert tricks(page, 4, "playground") == ["spin"]
        tell(page, "again")
        assert tricks(page, 4, "playground") == ["spin"]
