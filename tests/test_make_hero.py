"""`inkwalk hero`, and the API behind the page that guides it."""

import numpy as np
import pytest
from api_client import empty_the_wastebasket
from fastapi.testclient import TestClient
from PIL import Image
from sample_page import DOG_BOXES, PANEL_BOXES
from test_figure import PHONE

import inkwalk
from inkwalk import InkwalkError
from inkwalk.app.jobs import Jobs
from inkwalk.app.server import create_app
from inkwalk.app.shelf import Shelf
from inkwalk.comic import masks
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.source_picture import draw_source

TAGS = (b"SecretPlace", b"PhoneMaker", b"Exif", b"phone.heic")


def test_a_phone_photo_becomes_a_hero_that_lies_over_it_and_holds_none_of_its_tags(tmp_path):
    steps = []
    inkwalk.make_hero(PHONE, tmp_path / "pip.glb", name=" Pip  II", progress=steps.append)
    assert [step.step for step in steps if step.done] == ["figure", "fit", "lift"]
    hero = load_hero(tmp_path / "pip.glb")
    assert (hero.name, hero.body) == ("Pip II", "quadruped")
    corner = np.subtract(DOG_BOXES[1][:2], PANEL_BOXES[1][:2]) - 10
    shown = masks.corners_of(draw_source(hero, hero.source)[..., 3] > 127)
    assert masks.box_overlap(shown, (*corner, *(corner + DOG_BOXES[1][2:]))) > 0.85
    assert all(tag in PHONE.read_bytes() for tag in TAGS[:3])
    assert not any(tag in (tmp_path / "pip.glb").read_bytes() for tag in TAGS[:2] + TAGS[3:])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "theirs.glb"}, "exists already"),
        ({"output": "hero.ply"}, r"with \.glb"),
        ({"at": (900, 10)}, "off the picture, which is 490x390"),
        ({"name": "x" * 40}, "at most 32"),
        ({"body": "fish"}, "quadruped or biped"),
        ({"coat": False}, "add --quality full"),
        ({"quality": "full", "reference": "missing.ply"}, "missing.ply"),
        ({"pictures": []}, "1 to 6 pictures"),
        ({"pictures": [PHONE, "blank.png"]}, "blank.png is blank"),
    ],
)
def test_a_mistake_is_refused_before_any_work(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "theirs.glb").write_text("precious")
    Image.new("RGBA", (200, 200)).save("blank.png")
    with pytest.raises(InkwalkError, match=message):
        inkwalk.make_hero(**{"pictures": PHONE, "output": "a.glb", **options}, progress=pytest.fail)
    assert {path.name for path in tmp_path.iterdir()} == {"theirs.glb", "blank.png"}


def test_noise_shows_no_figure(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (200, 200, 3), np.uint8)
    Image.fromarray(noise).save(tmp_path / "noise.png")
    with pytest.raises(
        InkwalkError, match=r"No animal, person or character was found in noise\.png"
    ):
        inkwalk.make_hero(tmp_path / "noise.png", tmp_path / "hero.glb")


@pytest.fixture
def client(tmp_path):
    """Its jobs wait for ever: the browser's tests follow them."""
    shelf = Shelf(tmp_path)
    jobs = Jobs(shelf)
    jobs.close()
    return TestClient(create_app(shelf, jobs), base_url="http://127.0.0.1:8765")


def upload(client, url="/api/heroes"):
    return client.post(url, params={"name": PHONE.name}, content=PHONE.read_bytes())


def test_the_shelf_keeps_only_a_pictures_pixels_until_it_is_deleted(client, tmp_path):
    hero = upload(client).json()["id"]
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("*/*"))
    assert b"PNG" in stored
    assert not any(tag in stored for tag in TAGS)
    assert [cover["state"] for cover in client.get("/api/heroes").json()] == ["busy"]
    assert client.get("/api/books").json() == []
    assert client.delete(f"/api/heroes/{hero}").status_code == 204
    empty_the_wastebasket(client)
    assert list(tmp_path.iterdir()) == []


def test_edits_are_undone_in_order_and_a_refused_one_changes_nothing(client):
    url = f"/api/heroes/{upload(client).json()['id']}"

    def edit(**fields):
        return client.post(f"{url}/edits", json=fields)

    edit(kind="body", body="biped")
    edit(kind="name", name="<b>Pip</b>")
    before = upload(client, f"{url}/pictures").json()["project"]
    assert len(before["take"]["pictures"]) == 2
    assert edit(kind="pin", joint="wing", at=[5, 5]).status_code == 400
    assert edit(kind="choose", picture=0, at=[5000, 5]).status_code == 400
    assert edit(kind="discard", picture=7).status_code == 400
    assert edit(kind="shout").status_code == 422
    assert "not finished" in client.get(f"{url}/hero.glb").json()["detail"]
    assert client.get(f"{url}/files/hero.json").status_code == 404
    assert client.get(url).json()["project"] == before
    takes = [edit(kind="undo").json()["project"]["take"] for _ in range(3)]
    assert [(t["body"], len(t["pictures"])) for t in takes] == [("biped", 1), (None, 1), (None, 1)]
    assert client.get(url).json()["project"]["name"] == "<b>Pip</b>"


def test_a_damaged_hero_is_listed_and_can_be_deleted(client, tmp_path):
    hero = upload(client).json()["id"]
    (tmp_path / f"{hero}.hero" / "hero.json").write_text("{")
    assert [cover["state"] for cover in client.get("/api/heroes").json()] == ["damaged"]
    assert client.delete(f"/api/heroes/{hero}").status_code == 204
