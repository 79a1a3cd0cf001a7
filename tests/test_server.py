import io
import json
import shutil
import socket
import struct
import zlib

import httpx
import pytest
from api_client import client_of, empty_the_wastebasket, encoded, settled, snapshot
from browser.yard import companion, make_yard
from PIL import Image
from running_server import running_server
from sample_page import draw_sample_page

from inkwalk.app.guard import MAX_COMIC_BYTES, MAX_MEGABYTES
from inkwalk.app.server import play
from inkwalk.book.store import load_book
from inkwalk.errors import InkwalkError


def png_claiming(width, height):
    """A tiny file whose header states a huge size."""
    small = encoded(Image.new("L", (8, 8)))
    header = b"IHDR" + struct.pack(">II", width, height) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


PAGE = encoded(draw_sample_page())


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "yard"
    make_yard(folder, companion())
    return folder


@pytest.fixture
def shelf(tmp_path, yard):
    shutil.copytree(yard, tmp_path / "shelf" / "yard")
    return tmp_path / "shelf"


@pytest.fixture
def client(shelf):
    return client_of(shelf)


def upload(client, content=PAGE, name="pip_and_the-ball.png", **options):
    return client.post("/api/books", params={"name": name}, content=content, **options)


def states(client):
    covers = client.get("/api/books").json()
    return {cover["id"]: cover["state"] for cover in covers if not cover["shipped"]}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "comics.example:8765"},
        {"Host": "127.0.0.1:9"},
        {"Origin": "http://comics.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "null"},
    ],
)
def test_another_sites_requests_are_refused(client, headers):
    assert client.get("/api/books", headers=headers).status_code == 403
    assert upload(client, headers=headers).status_code == 403
    assert client.delete("/api/books/yard", headers=headers).status_code == 403
    assert states(client) == {"yard": "ready"}


@pytest.mark.parametrize("host", ["127.0.0.1:8765", "localhost:8765"])
def test_its_own_page_is_answered(client, host):
    response = client.get(
        "/api/books/yard/page", headers={"Host": host, "Origin": f"http://{host}"}
    )
    assert Image.open(io.BytesIO(response.content)).size == (400, 300)
    assert response.headers["Cross-Origin-Resource-Policy"] == "same-origin"


def test_nothing_outside_the_shelf_is_served(client, shelf, yard):
    diary = shelf.parent / "diary.txt"
    diary.write_text("private")
    (shelf / "yard" / "link.txt").symlink_to(diary)
    (shelf / "yard" / "up").symlink_to(shelf.parent)
    (shelf / "linked").symlink_to(yard)
    (shelf / "picture.waiting.png").symlink_to(diary)
    assert client.get("/api/books/yard/files/book.json").status_code == 200
    for path in [
        "yard/files/..%2F..%2Fdiary.txt",
        f"yard/files/{diary}",
        "yard/files/link.txt",
        "yard/files/up/diary.txt",
        "yard/files/%00",
        "%2E%2E/files/diary.txt",
        "linked/files/book.json",
        "picture/page",
    ]:
        assert client.get(f"/api/books/{path}").status_code == 404, path
    assert states(client) == {"yard": "ready"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"just some words", "is not an image"),
        (PAGE[: len(PAGE) // 2], "is truncated"),
        (encoded(Image.new("RGB", (300, 400), "ivory"), "JPEG"), "is a blank page"),
        (png_claiming(10_001, 10_000), "is past the limit of 100 megapixels"),
    ],
    ids=["empty", "text", "truncated", "blank", "huge"],
)
def test_a_bad_file_gets_one_line_and_leaves_nothing(client, shelf, content, cause):
    response = upload(client, content, "my page.png")
    assert response.status_code == 400
    assert response.json()["detail"].startswith(f"my page.png {cause}")
    assert [path.name for path in shelf.iterdir()] == ["yard"]


def test_uploads_are_bounded(client):
    too_long = {"Content-Length": str(MAX_MEGABYTES * 1_000_000 + 1)}
    assert upload(client, headers=too_long).status_code == 200
    assert client.post("/api/books/yard/make", content="{}", headers=too_long).status_code == 413
    assert upload(client, headers={"Content-Length": str(MAX_COMIC_BYTES + 1)}).status_code == 413
    assert upload(client, iter([PAGE])).status_code == 411


@pytest.mark.parametrize("name", ["../../up.png", "", "漫画" * 200 + ".png", "a\0b"])
def test_any_file_name_will_do(client, shelf, name):
    volume = upload(client, name=name).json()
    assert volume["title"]
    assert {path.name for path in shelf.iterdir()} == {"yard", f"{volume['id']}.waiting.png"}


def test_the_same_page_twice_is_one_book(client):
    first, again = upload(client).json(), upload(client, name="copy.png").json()
    assert first == again
    assert states(client) == {"yard": "ready", first["id"]: "unmade"}


def test_a_damaged_book_hides_no_other_and_can_be_removed(client, shelf):
    shutil.copytree(shelf / "yard", shelf / "torn")
    (shelf / "torn" / "book.json").write_text('{"format_version": 1, "tit')
    (shelf / "smudged.waiting.png").write_text("not a picture")
    assert states(client) == {"yard": "ready", "torn": "damaged", "smudged": "damaged"}
    assert "damaged" in client.get("/api/books/torn").json()["detail"]
    for name in ["torn", "smudged"]:
        assert client.delete(f"/api/books/{name}").status_code == 204
    empty_the_wastebasket(client)
    assert [path.name for path in shelf.iterdir()] == ["yard"]


def test_a_failed_job_says_why_and_the_next_one_runs(client, shelf):
    client.post("/api/books/yard/make", json={"panel": 4})
    assert "no panel 5" in settled(client, "yard")["job"]["error"]

    start = load_book(shelf / "yard").adventure.graph.start
    queued = client.post("/api/books/yard/endings", json=snapshot(start)).json()
    assert queued["job"]["state"] == "waiting"
    [ending] = settled(client, "yard")["book"]["endings"]
    picture = client.get(f"/api/books/yard/files/{ending['file']}").content
    assert list(Image.open(io.BytesIO(picture)).size) == ending["size"]


def test_a_wide_strips_cover_starts_at_its_first_panel(client):
    strip = Image.new("RGB", (1200, 300), "blue")
    strip.paste("red", (0, 0, 300, 300))
    book_id = upload(client, encoded(strip)).json()["id"]
    cover = Image.open(io.BytesIO(client.get(f"/api/books/{book_id}/cover").content))
    assert cover.getpixel((cover.width // 2, cover.height // 2)) == pytest.approx(
        (255, 0, 0), abs=5
    )


def test_a_malformed_request_names_its_field(client):
    response = client.post("/api/books/yard/make", json={"panel": -1})
    assert response.status_code == 422
    assert "panel" in response.json()["detail"]


def test_the_shelf_survives_a_restart_and_a_borrowed_book_stays_where_it_is(tmp_path, yard):
    with running_server(tmp_path, yard) as url:
        origin, _, borrowed = url.partition("/#/book/")
        with httpx.Client(base_url=origin, trust_env=False) as client:
            dropped = upload(client).json()["id"]
            assert states(client) == {borrowed: "ready", dropped: "unmade"}
            client.delete(f"/api/books/{borrowed}")
    assert json.loads((yard / "book.json").read_text())["title"] == "Yard"
    with running_server(tmp_path) as url, httpx.Client(base_url=url, trust_env=False) as client:
        assert states(client) == {dropped: "unmade"}
        assert "<title>Inkwalk</title>" in client.get("/").text


def test_a_port_in_use_is_one_clear_error(tmp_path, monkeypatch):
    monkeypatch.setenv("INKWALK_SHELF", str(tmp_path))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InkwalkError, match=f"Port {port} .*in use.*--port"):
            play(port=port, open_browser=False)


def test_an_edited_story_is_picked_up_and_a_broken_one_keeps_the_last_good(client, shelf):
    adventure = load_book(shelf / "yard").adventure
    story = shelf / "yard" / adventure.story
    first = story.read_text()

    def visit(text):
        story.write_text(text)
        volume = client.post("/api/books/yard/visit").json()
        return volume["book"]["adventure"]["graph"]["title"], volume["story_problem"]

    edited = first.replace(adventure.graph.title, "A Tale Retold")
    assert visit(edited) == ("A Tale Retold", None)
    title, problem = visit(f"\n\nthis is no TOML\n{edited}")
    assert title == "A Tale Retold"
    assert "line 3" in problem.lower()
    assert visit(first) == (adventure.graph.title, None)


def test_the_world_has_a_picture(client):
    picture = Image.open(io.BytesIO(client.get("/api/books/yard/glimpse").content))
    red, green, _ = picture.getpixel((picture.width // 2, picture.height - 5))
    assert green > red + 20  # The lawn.
