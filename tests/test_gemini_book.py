"""A whole book, read, written and painted through the real SDK and a stand-in for Gemini."""

import shutil

import cv2
import numpy as np
import pytest
from sample_page import DOG_BOXES
from stand_ins.gemini import KEY, failure, pictures_in

import inkwalk
from inkwalk.book.store import load_book
from inkwalk.comic.window import crop
from inkwalk.pipeline.opened import read_picture
from inkwalk.pipeline.redraw import draw_as_written
from inkwalk.services import ServiceError, Services
from inkwalk.showcase import shipped_books
from inkwalk.story.playthrough import best_playthrough


@pytest.fixture
def folder(gemini_book, tmp_path):
    return shutil.copytree(gemini_book, tmp_path / "book")


def tinted(picture):
    """The share that has the stand-in's tint, where the page has hardly any."""
    return (picture[..., 1].astype(int) + 8 < picture[..., [0, 2]].min(axis=2)).mean()


def test_its_boxes_become_outlines_and_its_words_a_quest(gemini_book):
    book = load_book(gemini_book)
    reading, adventure = book.pages[0].reading, book.adventure
    for seen in reading.characters[reading.hero].appearances:
        assert seen.box == pytest.approx(DOG_BOXES[seen.panel], abs=12)
        assert 0.3 < cv2.contourArea(np.float32(seen.outline)) / np.prod(seen.box[2:]) < 0.75
    assert len(reading.balloons[0].outline) > 8
    assert "The boy says: “WHERE IS OUR BALL, PIP?”" in reading.alt_text
    assert (adventure.graph.title, adventure.premise.writer) == ("The Birthday Hat", "gemini")
    frames = [read_picture(gemini_book, name) for name in adventure.between]
    assert {frame.shape[1::-1] for frame in frames} == {reading.panels[1].box[2:]}
    assert tinted(frames[0]) < tinted(frames[1]) <= tinted(frames[2])
    assert not any(KEY.encode() in path.read_bytes() for path in gemini_book.iterdir())


def test_a_painted_ending_is_lettered_here_and_resumes_after_a_failure(google, folder):
    snapshot = best_playthrough(load_book(folder).adventure.graph)
    quotes, answer = [], google.answer
    limit = failure(429, "RESOURCE_EXHAUSTED", "Slow down.")
    google.answer = lambda request: limit if len(google.requests) == 2 else answer(request)
    services = google.taking("paint", agree=lambda quote: not quotes.append(quote))
    with pytest.raises(ServiceError, match="Gemini is over its rate limit"):
        inkwalk.redraw(folder, snapshot, services=services)
    assert load_book(folder).endings == []

    ending = inkwalk.redraw(folder, snapshot, services=services)
    assert len(google.requests) == len(ending.redrawn) + 1 == 3
    assert [quote.dollars for quote in quotes] == pytest.approx([0.1, 0.05])
    assert len(pictures_in(google.requests[0])) == 3
    page = read_picture(folder, ending.file)
    for box in ending.redrawn:
        panel = crop(page, box)
        assert tinted(panel) > 0.1
        # The tint leaves no green above 191, so this is a caption's own paper.
        assert (panel[10:-10, 10:-10, 1] > 215).mean() > 0.01


def test_a_guests_page_is_painted(google, tmp_path):
    folder = shutil.copytree(shipped_books()[0], tmp_path / "storm")
    page, reading = draw_as_written(folder, 100_000, google.taking("paint"))
    assert len(google.requests) == len(reading.panels)
    assert all(tinted(crop(page, panel.box)) > 0.3 for panel in reading.panels)


def test_what_was_paid_for_stays_until_this_machine_is_asked_for(google, folder):
    before = load_book(folder).adventure
    inkwalk.make(None, folder, services=google.taking("read", "story"))
    after = inkwalk.make(None, folder).adventure
    assert (after.story, after.between) == (before.story, before.between)

    key = next(key for key in after.premise.names if key != "hero")
    renamed = inkwalk.make(None, folder, names={key: "Old Tom"}).adventure
    assert renamed.graph.opening == "Nobody has remembered the birthday of Old Tom."
    assert not renamed.premise.authored
    assert not google.requests

    here = Services({"story": "local", "between": "local"})
    own = inkwalk.make(None, folder, plot="lost", services=here).adventure
    assert (own.premise.writer, own.between) == ("", [])
    assert not list(folder.glob("between-*"))


def test_a_failed_story_leaves_the_book_as_it_was(google, folder):
    before = (folder / "book.json").read_bytes()
    google.fail("generate", failure(500, "INTERNAL", "Oops."))
    with pytest.raises(ServiceError, match="Gemini had a fault"):
        inkwalk.make(None, folder, wish="a treasure hunt", services=google.taking("story"))
    assert (folder / "book.json").read_bytes() == before
