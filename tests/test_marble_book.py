"""A whole book whose world comes from Marble."""

import numpy as np
import pytest
from sample_page import DOG_BOXES, PANEL_BOXES
from stand_ins.marble import KEY, Marble
from stand_ins.serving import Reply

import inkwalk
from inkwalk import ServiceError, Services
from inkwalk.ink.rasters import resize
from inkwalk.pipeline import company
from inkwalk.pipeline.opened import OpenBook
from inkwalk.splats import Camera, render
from inkwalk.story.playthrough import best_playthrough


def test_a_book_is_made_through_marble_and_a_failure_loses_nothing(
    sample_book, sample_file, tmp_path, monkeypatch
):
    reading, folder = inkwalk.load_book(sample_book).pages[0].reading, tmp_path / "book"
    local = inkwalk.load_book(sample_book).adventure
    monkeypatch.setenv("WORLDLABS_API_KEY", KEY)

    def as_lifted_before(leaf, reading, panel, draft, _):
        file = draft.add("hero", ".glb", (sample_book / local.hero.file).read_bytes())
        return company.Player(OpenBook(sample_book).hero, file, panel, False, local.hero.made_from)

    monkeypatch.setattr(company, "drawn_player", as_lifted_before)
    monkeypatch.setattr(company, "choose_extras", lambda *_: [])
    with Marble() as server:
        services = Services(
            {"world": "marble"}, lambda _: True, addresses={"marble": server.address}
        )
        server.fail("operations", Reply({}, 404))
        with pytest.raises(ServiceError, match="Finished work is kept"):
            inkwalk.make(sample_file, folder, panel=0, reading=reading, services=services)
        assert not folder.exists()

        monkeypatch.setattr(company, "drawn_player", pytest.fail)
        book = inkwalk.make(sample_file, folder, panel=0, reading=reading, services=services)
        assert len(server.asked("generate")) == 1
        server.requests.clear()
        monkeypatch.undo()
        monkeypatch.setenv("INKWALK_SERVICES", str(tmp_path / "services"))
        monkeypatch.setenv("INKWALK_MARBLE_ADDRESS", server.address)
        monkeypatch.setenv("WORLDLABS_API_KEY", KEY)
        assert (
            inkwalk.make(None, folder, names={"hero": "Pip"}).adventure.world
            == book.adventure.world
        )
        assert not server.requests

    opened, place = OpenBook(folder), book.adventure.world.place
    x, y, width, height = PANEL_BOXES[0]
    panel = opened.page[y : y + height, x : x + width]
    seen = render(opened.world, Camera.of_panel(place.camera)).over((255,) * 3)
    [sent] = server.pictures
    small = [resize(one, (40, 30)).astype(int) for one in (seen, sent, panel)]
    assert np.abs(small[0] - small[1]).mean() < 10
    left, top, across, down = np.subtract(DOG_BOXES[0], (x, y, 0, 0)) * 40 // width
    dog = np.s_[top : top + down, left : left + across]
    assert np.abs(small[1][dog] - small[2][dog]).mean() > 15
    assert np.abs(np.median(opened.world.means[:, 1])) < 0.05
    assert any(thing.position[2] > 1 for thing in place.things)
    assert best_playthrough(book.adventure.graph)
    assert not any(KEY.encode() in path.read_bytes() for path in folder.iterdir())
