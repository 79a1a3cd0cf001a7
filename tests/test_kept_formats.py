"""What format 1's first release saved opens whole; what a newer format saved is left alone."""

import json
import zipfile

import pytest
from api_client import client_of, snapshot
from kept import BOOK, HERO_ID, contents, kept_shelf, whole

import inkwalk
from inkwalk import InkwalkError
from inkwalk.book.packed import pack_book
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.story_files import retell
from inkwalk.rig.gltf import load_hero


def holds(now, then):
    """Whether all that was stored is still there. Fields may have been added."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def zipped(folder, file):
    with zipfile.ZipFile(file, "w") as archive:
        for path in sorted(folder.iterdir()):
            archive.write(path, path.name)
    return file


def test_the_kept_book_opens_whole_as_a_folder_and_as_one_file(tmp_path):
    book, opened = whole(BOOK), OpenBook(BOOK)
    assert holds(book.model_dump(mode="json"), json.loads((BOOK / "book.json").read_bytes()))
    assert inkwalk.load_book(zipped(BOOK, tmp_path / "pip.inkwalk")) == book
    assert opened.page.shape == (360, 440, 3)
    assert (len(opened.hero.splats), len(opened.hero.clips)) == (2500, 16)
    assert [len(one.splats) for one in opened.extras] == [900]
    assert len(opened.world) > 10_000
    assert all(map(len, opened.props.values()))


def test_the_kept_books_story_compiles_and_its_playthrough_is_drawn_again(tmp_path):
    folder = kept_shelf(tmp_path / "shelf") / "book"
    [ending] = retell(folder).endings
    again = inkwalk.redraw(folder, ending.snapshot)
    assert (again.name, again.finished, again.redrawn) == (ending.name, True, ending.redrawn)


def test_the_kept_hero_is_on_the_shelf_and_downloads(tmp_path):
    client = client_of(kept_shelf(tmp_path / "shelf"))
    [cover] = client.get("/api/heroes").json()
    assert (cover["state"], cover["name"]) == ("ready", "Pip")
    (tmp_path / "pip.glb").write_bytes(client.get(f"/api/heroes/{HERO_ID}/hero.glb").content)
    hero = load_hero(tmp_path / "pip.glb")
    assert (hero.name, hero.body, hero.cutout.shape) == ("Pip", "quadruped", (193, 242, 4))
    assert {"idle", "walk", "sit"} <= hero.clips.keys()


@pytest.fixture
def newer(tmp_path):
    shelf = kept_shelf(tmp_path / "shelf")
    for index in shelf.glob("*/*.json"):
        index.write_text(json.dumps({"holograms": 1e99, "format_version": 2}))
    zipped(shelf / "book", shelf / "book.inkwalk")
    before = contents(shelf)
    yield shelf
    assert contents(shelf) == before


def test_a_newer_book_is_refused_by_every_function(newer, tmp_path):
    book, file, played = newer / "book", newer / "book.inkwalk", whole(BOOK).endings[0].snapshot
    for use in [
        lambda: inkwalk.load_book(book),
        lambda: inkwalk.load_book(file),
        lambda: inkwalk.make(next(BOOK.glob("page-*")), book),
        lambda: inkwalk.redraw(book, played),
        lambda: inkwalk.render(book, tmp_path / "pictures"),
        lambda: inkwalk.render(file, tmp_path / "pictures"),
        lambda: pack_book(book, tmp_path / "copy.inkwalk"),
        lambda: pack_book(BOOK, file),
    ]:
        with pytest.raises(InkwalkError, match="newer Inkwalk; upgrade"):
            use()


def test_a_newer_book_or_hero_is_listed_and_nothing_on_the_shelf_touches_it(newer):
    client, hero = client_of(newer), f"/api/heroes/{HERO_ID}"
    covers = client.get("/api/books").json() + client.get("/api/heroes").json()
    assert [cover["state"] for cover in covers] == ["newer", "newer"]
    for response in [
        client.post("/api/books?name=a.inkwalk", content=(newer / "book.inkwalk").read_bytes()),
        client.post("/api/books/book/visit"),
        client.post("/api/books/book/make", json={}),
        client.post("/api/books/book/endings", json=snapshot("start")),
        client.delete("/api/books/book"),
        client.post(f"{hero}/make"),
        client.post(f"{hero}/edits", json={"kind": "name", "name": "Rex"}),
        client.delete(hero),
    ]:
        assert response.status_code == 400
        assert "newer Inkwalk; upgrade" in response.json()["detail"]
