"""What the server does with a model or a splat file, short of a browser."""

import os
import zipfile

import pytest
from browser.tube import tube_model
from fastapi.testclient import TestClient
from PIL import Image
from sample_rig import RigFile, dog_bones

from inkwalk.app.exhibit import open_exhibit
from inkwalk.app.jobs import Jobs
from inkwalk.app.server import create_app, play
from inkwalk.app.shelf import Shelf
from inkwalk.errors import InkwalkError
from inkwalk.splats import save_splats

PATHS = [f"/api/exhibit{part}" for part in ["", "/splats", "/harmonics"]]


@pytest.fixture
def capture(tmp_path):
    save_splats(tube_model(50).shell.in_world(), tmp_path / "tube.PLY")
    return tmp_path / "tube.PLY"


def client_showing(path, folder):
    shelf = Shelf(folder / "shelf")
    app = create_app(shelf, Jobs(shelf), open_exhibit(path, None))
    return TestClient(app, base_url="http://127.0.0.1:8765")


def test_only_its_own_page_gets_the_file_and_nothing_beside_it(capture, tmp_path):
    (tmp_path / "diary.txt").write_text("private")
    client = client_showing(capture, tmp_path)
    for path in PATHS:
        assert client.get(path).headers["Cross-Origin-Resource-Policy"] == "same-origin"
        assert client.get(path).status_code == 200
        assert client.get(path, headers={"Host": "comics.example:8765"}).status_code == 403
        assert client.get(path, headers={"Origin": "http://comics.example"}).status_code == 403
    for name in ["diary.txt", "..%2Fdiary.txt", "tube.PLY", "figure.glb"]:
        assert client.get(f"/api/exhibit/{name}").status_code == 404
    assert client.get("/api/books").json() == []


def test_a_server_with_nothing_on_show_says_so(tmp_path):
    client = client_showing(None, tmp_path)
    for path in PATHS:
        assert "No file is on show" in client.get(path).json()["detail"]


def test_splats_and_pages_are_told_apart_whatever_their_names(capture, tmp_path):
    Image.new("RGB", (64, 64)).save(tmp_path / "page", "PNG")
    assert open_exhibit(tmp_path / "page", None) is None
    with zipfile.ZipFile(tmp_path / "comic.bin", "w") as archive:
        archive.write(tmp_path / "page", "1.png")
    assert open_exhibit(tmp_path / "comic.bin", None) is None
    odd = capture.rename(tmp_path / os.fsdecode(b"caf\xe9"))
    assert client_showing(odd, tmp_path).get("/api/exhibit").json()["splats"] == 50


def test_a_rig_is_shown_as_a_hero_and_splats_are_not_imported(capture, tmp_path):
    client = client_showing(RigFile(dog_bones()).save(tmp_path / "rex.glb"), tmp_path)
    assert client.get("/api/exhibit").json()["kind"] == "hero"
    refusal = client.post("/api/exhibit/import?name=tube.ply", content=capture.read_bytes())
    assert refusal.status_code == 400
    assert refusal.json()["detail"].startswith("tube.ply is splats")


def test_axes_turn_the_capture(capture):
    x, y, z = open_exhibit(capture, None).exhibit.middle
    assert open_exhibit(capture, "y").exhibit.middle == pytest.approx((x, -y, -z))


@pytest.mark.parametrize(
    ("name", "keep", "axes", "cause"),
    [
        ("cut.ply", 4000, None, "cut.ply"),
        ("notes.txt", 2, None, "Nor is it a picture, CBZ"),
        ("page.png", 0, "y", "Leave out --axes"),
    ],
)
def test_a_bad_file_is_one_line_before_anything_starts(
    capture, tmp_path, monkeypatch, name, keep, axes, cause
):
    monkeypatch.setenv("INKWALK_SHELF", str(tmp_path / "shelf"))
    (tmp_path / name).write_bytes(capture.read_bytes()[:keep])
    with pytest.raises(InkwalkError, match=cause) as caught:
        play(tmp_path / name, port=0, open_browser=False, axes=axes)
    assert "\n" not in str(caught.value)
    assert not (tmp_path / "shelf").exists()
