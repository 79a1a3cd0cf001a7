"""Redrawn pages, on the book that ships."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import inkwalk
from inkwalk import InkwalkError
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.redraw import preview_shot
from inkwalk.pipeline.set_dressing import Dresser
from inkwalk.rig.gltf import load_hero
from inkwalk.schema import Deed, Stance
from inkwalk.showcase import shipped_books
from inkwalk.story.beats import Telling
from inkwalk.story.playthrough import best_playthrough
from inkwalk.story.stagecraft import sheltered


@pytest.fixture(scope="module")
def opened():
    return OpenBook(shipped_books()[0])


@pytest.fixture
def book(opened, tmp_path):
    return shutil.copytree(opened.folder, tmp_path / "book")


def told(adventure, ending, count, tricks=()):
    snapshot = best_playthrough(adventure.graph, ending)
    here = Stance(position=(0.5, 0, -3))
    snapshot.deeds[:0] = [Deed(kind="trick", name=name, reader=here, hero=here) for name in tricks]
    return Telling(adventure, snapshot).beats(count)


@pytest.mark.parametrize("count", [1, 2, 5, 30])
def test_every_ending_fills_any_number_of_panels_and_keeps_its_last_shot(opened, count):
    adventure = opened.book.adventure
    for name, outcome in adventure.graph.endings.items():
        beats = told(adventure, name, count)
        assert len(beats) == count
        assert beats[-1].caption == outcome.shots[-1].caption


def test_a_trick_is_shown_where_it_was_done(opened):
    beats = told(opened.book.adventure, "warm", 5, tricks=["backflip", "backflip"])
    assert [beat.hero_at for beat in beats if beat.action == "backflip"] == [(0.5, 0, -3)]


def test_a_step_that_was_not_done_is_not_shown(opened):
    adventure = opened.book.adventure.model_copy(deep=True)
    graph = adventure.graph
    digging = next(shot for shot in graph.endings["warm"].shots if shot.after == "dig")
    graph.endings["outside"].shots.insert(0, digging)
    idler = best_playthrough(graph).model_copy(update={"state": graph.start, "deeds": []})
    assert digging.caption not in [beat.caption for beat in Telling(adventure, idler).beats(9)]


def test_an_unframed_shot_holds_the_whole_hero_unhidden_and_on_its_side_of_the_wall(opened):
    stage, shelters = Dresser(opened).stage, opened.book.adventure.world.place.shelters
    for number, written in enumerate(told(opened.book.adventure, "warm", 12)):
        beat = replace(written, framing=None, stance=None, size="medium")
        tableau = stage.shoot(beat, (400, 300), (0, 40, 400, 260), number)
        pixels = tableau.camera.project(tableau.hero.body)[0]
        assert ((pixels >= (0, 40)) & (pixels <= (400, 300))).all()
        assert stage.sightlines.hidden_share(tableau.hero.head, tableau.camera.eye) < 0.3
        if beat.spot is None:
            places = np.array([beat.hero_at, tableau.hero.stance.position])
            assert np.ptp(sheltered(places, shelters)) < 0.5


def test_endings_differ_and_leave_the_first_panel_alone(book, opened):
    graph = opened.book.adventure.graph
    warm, outside = (inkwalk.redraw(book, best_playthrough(graph, e)) for e in ("warm", "outside"))
    assert [(e.name, e.finished) for e in (warm, outside)] == [("warm", True), ("outside", False)]
    assert inkwalk.load_book(book).endings == [warm, outside]
    pages = [np.array(Image.open(book / ending.file)).astype(int) for ending in (warm, outside)]
    x, y, width, height = opened.reading.panels[0].box
    assert np.array_equal(pages[0][: y + height], opened.page[: y + height])
    x, y, width, height = warm.redrawn[-1]
    red, blue = np.transpose(
        [page[y : y + height, x : x + width].mean(axis=(0, 1))[::2] for page in pages]
    )
    assert (red - blue)[0] > (red - blue)[1] + 20


def test_a_shot_is_previewed_and_an_unknown_one_refused(opened):
    assert preview_shot(opened.folder, "warm", 0).std() > 20
    with pytest.raises(InkwalkError, match="no ending 'hot'"):
        preview_shot(opened.folder, "hot", 0)


def test_a_guest_is_drawn_into_the_page_until_the_part_is_given_back(book, opened):
    own = opened.book.adventure.hero
    dog = load_hero(book / own.file)
    brown = replace(dog.splats, colours=dog.splats.colours * np.float32([0.5, 0.3, 0.1]))
    cast = inkwalk.make(None, book, hero=replace(dog, splats=brown, name="ポチ"))
    page = np.array(Image.open(book / cast.pages[0].file))
    for seen in opened.reading.characters[0].appearances:
        x, y, width, height = seen.box
        window = np.s_[y : y + height, x : x + width]
        assert page[window][..., 2].mean() < 0.8 * opened.page[window][..., 2].mean()
    assert "ポチ" in cast.adventure.graph.page[0].caption

    back = inkwalk.make(None, book, drawn_hero=True)
    assert (back.pages, back.adventure.hero) == (opened.book.pages, own)


def test_casting_and_redrawing_import_no_pytorch():
    script = "import sys, inkwalk; inkwalk.make, inkwalk.redraw; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
