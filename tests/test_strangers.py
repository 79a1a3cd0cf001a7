"""A book from someone else, as one file or as a folder, is passed on whole and never trusted."""

import json
import os
import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from api_client import client_of
from foreign_files import edited_glb
from kept import BOOK, contents, whole
from ordeal import faults
from PIL import Image

import inkwalk
from inkwalk import InkwalkError
from inkwalk.book.packed import book_folder, pack_book
from inkwalk.pipeline.opened import OpenBook
from inkwalk.pipeline.redraw import draw_ending
from inkwalk.pipeline.story_files import Troupe
from inkwalk.story.playthrough import best_playthrough
from inkwalk.story.script import parse_story, read_script

KEPT = inkwalk.load_book(BOOK)
WAY = KEPT.adventure


@pytest.fixture
def book(tmp_path):
    return shutil.copytree(BOOK, tmp_path / "book")


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    pack_book(BOOK, file := tmp_path_factory.mktemp("packed") / "pip.inkwalk")
    return file


@pytest.fixture
def client(tmp_path):
    return client_of(tmp_path / "shelf")


def upload(client, content, name="pip.inkwalk"):
    return client.post("/api/books", params={"name": name}, content=content)


def rename(book, old, new):
    index = book / "book.json"
    index.write_text(index.read_text().replace(json.dumps(old), json.dumps(new)))


def test_a_book_goes_from_one_shelf_to_another_without_its_owners_notes(book, client, tmp_path):
    (book / "my notes.txt").write_text("private")
    response = client_of(tmp_path).get("/api/books/book/book.inkwalk")
    assert "Pip%20and%20the%20Ball.inkwalk" in response.headers["Content-Disposition"]
    volume = upload(client, response.content).json()
    copy = tmp_path / "shelf" / volume["id"]
    assert whole(copy) == KEPT
    assert {path.name for path in copy.iterdir()} == {"book.json", *KEPT.files}
    assert upload(client, response.content, "renamed.zip").json() == volume
    assert list((tmp_path / "shelf").iterdir()) == [copy]


def test_a_books_folder_is_dropped_file_by_file(client):
    parcel = client.post("/api/parcels", params={"name": "pip"}).json()["id"]
    for path in BOOK.iterdir():
        name = {"name": f"pip/{path.name}"}
        client.post(f"/api/parcels/{parcel}/files", params=name, content=path.read_bytes())
    assert client.post(f"/api/parcels/{parcel}/shelve").json()["book"]["title"] == KEPT.title


def test_a_packed_book_is_only_read_and_replaces_nothing_else(packed, tmp_path):
    with pytest.raises(InkwalkError, match="packed book, which is only read"):
        inkwalk.redraw(packed, KEPT.endings[0].snapshot)
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InkwalkError, match="not a packed book"):
        pack_book(BOOK, tmp_path / "thesis.txt")


@pytest.mark.parametrize(
    "name",
    [
        "../page.png",
        "/page.png",
        "..\\page.png",
        "C:page.png",
        "//localhost/page.png",
        "http://localhost/page.png",
        " //localhost/page.png",
        "%2e%2e%2fpage.png",
        "page.html",
        "page.svg",
        "page.php",
        "page.html#.png",
        "nul.png",
    ],
)
def test_no_name_leads_elsewhere_or_is_run_by_a_host(book, name):
    rename(book, KEPT.pages[0].file, name)
    with pytest.raises(InkwalkError, match=r"points outside|wrong kind of file"):
        inkwalk.load_book(book)


@pytest.mark.parametrize("name", ["book.json", WAY.story, WAY.hero.file])
def test_a_link_or_a_pipe_is_refused(book, name):
    (book / name).unlink()
    (book / name).symlink_to(BOOK / name)
    with pytest.raises(InkwalkError, match="points outside"):
        inkwalk.load_book(book)
    (book / name).unlink()
    os.mkfifo(book / name)
    with pytest.raises(InkwalkError):
        inkwalk.load_book(book)


def test_only_what_the_book_names_is_unpacked(packed, client, tmp_path):
    with zipfile.ZipFile(shutil.copy(packed, tmp_path), "a") as archive:
        for name in ["../../up.txt", str(tmp_path / "there.txt"), "sitecustomize.py"]:
            archive.writestr(name, "print('hello')")
    assert upload(client, (tmp_path / packed.name).read_bytes()).status_code == 200
    assert {path.name for path in contents(tmp_path)} == {packed.name, "book.json", *KEPT.files}


def test_a_bomb_is_refused_unopened(packed, client, tmp_path):
    with zipfile.ZipFile(shutil.copy(packed, tmp_path), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros", bytes(2**26), compresslevel=1)
    refusal = upload(client, (tmp_path / packed.name).read_bytes()).json()["detail"]
    assert refusal.startswith("pip.inkwalk would unpack to 65 MB")
    assert not contents(tmp_path / "shelf")


def test_a_mesh_that_links_elsewhere_is_not_passed_on(book, tmp_path):
    collider = book / WAY.world.collider
    linked = edited_glb(collider.read_bytes(), lambda d: d["buffers"][0].update(uri="//localhost/"))
    collider.write_bytes(linked)
    with pytest.raises(InkwalkError, match="links to a file elsewhere"):
        pack_book(book, tmp_path / "pip.inkwalk")


def test_a_page_of_another_size_is_never_decoded(book):
    Image.new("1", (9000, 9000)).save(book / KEPT.pages[0].file, "PNG")
    with pytest.raises(InkwalkError, match="not the page that was read"):
        inkwalk.load_book(book)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("pages 0 reading size", [90_000, 90_000]),
        ("pages 0 reading panels 1 box", [400, 0, 300, 300]),
        ("pages 0 reading hero", 9),
        ("adventure world place camera size", [9_000_000, 9_000_000]),
        ("adventure world place walk_map cell", 9e6),
        ("adventure world place walk_map origin_xz", [9e6, 0]),
        ("adventure hero scale", 1e30),
        ("adventure graph start", "nowhere"),
        ("adventure graph opening", "a" * 20_000),
        ("endings 0 page", 3),
    ],
    ids=lambda value: str(value)[:40],
)
def test_numbers_that_the_redraw_could_not_bear_are_refused(book, path, value):
    holder = index = json.loads((book / "book.json").read_bytes())
    *keys, last = (int(key) if key.isdigit() else key for key in path.split())
    for key in keys:
        holder = holder[key]
    holder[last] = value
    (book / "book.json").write_text(json.dumps(index))
    with pytest.raises(InkwalkError, match="damaged"):
        inkwalk.load_book(book)


def test_a_books_files_are_only_ever_data_and_the_page_asks_no_other_host(book, tmp_path):
    client = client_of(tmp_path)
    (book / "trap.html").write_text("<script>alert(1)</script>")
    headers = client.get("/api/books/book/files/trap.html").headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["Content-Security-Policy"] == "sandbox"
    assert "connect-src 'self' blob: data:;" in client.get("/").headers["Content-Security-Policy"]


def test_a_book_cannot_pose_as_a_comic_that_lies_elsewhere(book, tmp_path):
    entry = {"title": "Yours", "page_count": 2, "source": str(BOOK)}
    (book.rename(tmp_path / "yours.comic") / "comic.json").write_text(json.dumps(entry))
    assert client_of(tmp_path).get("/api/books/yours/pages/0").status_code == 404


def test_a_storys_words_are_no_template(book):
    words = "{{ 7 * 7 }} << 7 * 7 >>"
    made = inkwalk.make(None, book, trouble=words, names={"hero": '"Rex" << 7 * 7 >>'})
    assert "49" not in made.adventure.graph.opening
    assert "7 * 7" in (book / made.adventure.story).read_text()


def use(book):
    """All that is done with a book that has just arrived."""
    with book_folder(book) as folder, TemporaryDirectory() as scratch:
        opened = OpenBook(folder)
        way = opened.book.adventure
        draw_ending(opened, best_playthrough(way.graph))
        Troupe.of(opened.book, folder).compiled(parse_story(read_script(folder / way.story)))
        pack_book(folder, Path(scratch, "again.inkwalk"))


def test_a_damaged_index_gives_a_result_or_one_line():
    assert not faults(use, BOOK, range(40), files="book.json")


def test_a_damaged_file_gives_a_result_or_one_line():
    assert not faults(use, BOOK, range(12))


def test_a_damaged_packed_book_gives_a_result_or_one_line(packed):
    assert not faults(use, packed, range(12))
