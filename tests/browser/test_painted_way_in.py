"""The book that the stand-in for Gemini made, played from the page to its new ending."""

import shutil

import numpy as np
from browser.yard import step_in
from playwright.sync_api import expect
from running_server import running_server

from inkwalk.book.store import load_book
from inkwalk.pipeline.opened import read_picture

PANEL_COLOUR = """() => {
    const { x, y, width, height } = inkwalk.scene().passage.panel;
    const pen = document.querySelector(".iw-page").getContext("2d");
    const { data } = pen.getImageData(x + 8, y + 8, width - 16, height - 16);
    const sums = [0, 0, 0, 0];
    data.forEach((value, index) => { sums[index % 4] += value; });
    return sums.slice(0, 3).map((sum) => (4 * sum) / data.length);
}"""


def test_the_frames_lead_in_and_the_quest_is_played_to_its_end(page, gemini_book, tmp_path):
    folder = shutil.copytree(gemini_book, tmp_path / "book")
    names = load_book(folder).adventure.between
    colours = [read_picture(folder, name).mean(axis=(0, 1)) for name in names]
    with running_server(tmp_path / "shelf", folder) as url:
        driver = step_in(page, url)
        driver.wait_until_loaded()
        for index in (0, 2):
            while driver.scene["passage"]["painted"] < (index + 0.95) / len(names):
                driver.advance(0.05)
            driver.draw()
            misses = np.abs(np.subtract(colours, page.evaluate(PANEL_COLOUR))).max(axis=1)
            assert misses.argmin() == index
            assert misses.min() < 8
        driver.enter()
        driver.finish_quest()
        driver.leave()
        expect(page.get_by_text("Many Happy Returns").first).to_be_visible(timeout=300_000)
    assert load_book(folder).endings[0].name == "party"
