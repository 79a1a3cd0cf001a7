"""Comics of many pages on the shelf."""

import io
import zipfile

import pytest
from api_client import client_of, empty_the_wastebasket, encoded, settled
from PIL import Image, ImageDraw

from inkwalk.app.shelf import Shelf

COLOURS = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]


def page(colour):
    image = Image.new("RGB", (300, 400), "white")
    ImageDraw.Draw(image).rectangle((30, 30, 270, 370), colour, "black", 4)
    return encoded(image)


def colour_at(client, path):
    picture = Image.open(io.BytesIO(client.get(f"/api/books/{path}").content))
    return pytest.approx(picture.getpixel((picture.width // 2, picture.height // 2)), abs=6)


@pytest.fixture
def comic(tmp_path):
    with zipfile.ZipFile(tmp_path / "three_colours.cbz", "w") as archive:
        for name, colour in zip(["1", "2", "10"], COLOURS, strict=True):
            archive.writestr(f"{name}.png", page(colour))
        archive.writestr("3.png", page(COLOURS[0])[:200])
    return tmp_path / "three_colours.cbz"


@pytest.fixture
def client(tmp_path):
    return client_of(tmp_path / "shelf")


def send_folder(client, files):
    parcel = client.post("/api/parcels", params={"name": "my folder"}).json()["id"]
    for name, content in files.items():
        client.post(f"/api/parcels/{parcel}/files", params={"name": name}, content=content)
    return client.post(f"/api/parcels/{parcel}/shelve")


def test_a_comic_is_browsed_unread_and_a_bad_page_loses_no_other(client, comic, tmp_path):
    def upload(name):
        return client.post("/api/books", params={"name": name}, content=comic.read_bytes()).json()

    volume = upload(comic.name)
    book = volume["id"]
    assert (volume["title"], volume["page_count"]) == ("Three Colours", 4)
    assert volume["page"] is volume["job"] is None
    assert upload("renamed.zip") == volume
    assert "(3.png) is truncated" in client.get(f"/api/books/{book}/pages/2/thumbnail").text
    assert colour_at(client, f"{book}/pages/3/thumbnail") == COLOURS[2]
    assert colour_at(client, f"{book}/pages/1") == COLOURS[1]
    assert colour_at(client, f"{book}/cover") == COLOURS[0]
    assert "no page 5" in client.get(f"/api/books/{book}/pages/4").json()["detail"]

    client.post(f"/api/books/{book}/make", json={"page": 2})
    volume = settled(client, book)
    assert "truncated" in volume["job"]["error"]
    assert volume["page"] is None
    client.delete(f"/api/books/{book}")
    empty_the_wastebasket(client)
    assert list((tmp_path / "shelf").iterdir()) == []


def test_a_folder_arrives_file_by_file_and_stays_on_the_shelf(client, tmp_path):
    long = "長" * 70
    files = {f"b/{long} 10.png": page(COLOURS[2]), f"b/{long} 9.png": page(COLOURS[1])}
    files |= {"../../a/1.png": page(COLOURS[0]), "b/._1.png": b"junk", "notes.txt": b"words"}
    volume = send_folder(client, files).json()
    assert (volume["title"], volume["page_count"]) == ("My Folder", 3)
    assert [colour_at(client, f"{volume['id']}/pages/{n}") for n in (0, 1)] == COLOURS[1:]
    assert [path.name for path in tmp_path.iterdir()] == ["shelf"]
    assert [path.name for path in (tmp_path / "shelf").iterdir()] == [f"{volume['id']}.comic"]


def test_a_folder_without_pictures_says_so_and_leaves_nothing(client, tmp_path):
    assert "my folder has no pages" in send_folder(client, {"a.txt": b"a", "b.txt": b"b"}).text
    assert list((tmp_path / "shelf").iterdir()) == []


def test_a_comic_that_is_played_stays_where_it_is(client, comic, tmp_path):
    book = Shelf(tmp_path / "shelf").add(comic)
    assert colour_at(client, f"{book}/pages/1") == COLOURS[1]
    moved = comic.rename(tmp_path / "moved.cbz")
    assert "no longer at" in client.get(f"/api/books/{book}/pages/0").json()["detail"]
    assert Shelf(tmp_path / "shelf").add(moved) == book
    assert colour_at(client, f"{book}/pages/0") == COLOURS[0]
    client.delete(f"/api/books/{book}")
    assert moved.exists()
