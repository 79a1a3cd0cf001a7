"""The shelf's queue and its wastebasket."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from api_client import client_of, empty_the_wastebasket, encoded, settled, snapshot
from kept import BOOK, HERO_ID, contents, kept_shelf, whole
from PIL import Image

from inkwalk.app.jobs import MOST_DEATHS


def page(number):
    picture = Image.new("RGB", (300, 400), "white")
    picture.paste((30 * number, 90, 40), (30, 30, 270, 370))
    return encoded(picture)


@pytest.fixture
def shelf(tmp_path):
    return kept_shelf(tmp_path / "shelf")


@pytest.fixture
def client(shelf):
    return client_of(shelf)


def upload(client, number):
    return client.post(f"/api/books?name=page {number}.png", content=page(number)).json()["id"]


def hold_up(client):
    """Keeps the jobs' thread busy until the event is set."""
    busy, gate = threading.Event(), threading.Event()
    client.app.state.jobs.when_idle(lambda: (busy.set(), gate.wait(60)))
    busy.wait()
    return gate


def places(client):
    covers = client.get("/api/books").json()
    return {cover["id"]: cover["job"]["ahead"] for cover in covers if cover["state"] == "busy"}


def test_eight_uploads_queue_one_is_cancelled_and_a_later_server_takes_on_the_rest(client, shelf):
    gate = hold_up(client)
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda number: upload(client, number), range(8)))
    for book in ids:
        client.post(f"/api/books/{book}/make", json={"panel": 9})  # It fails before any model.
    assert places(client) == {book: place for place, book in enumerate(ids)}
    assert client.delete(f"/api/books/{(cancelled := ids.pop(2))}/job").status_code == 204
    assert places(client) == {book: place for place, book in enumerate(ids)}

    client.post("/api/books/book/endings", json=snapshot(whole(BOOK).adventure.graph.start))
    assert places(client) == {book: place for place, book in enumerate(["book", *ids])}
    assert client.get("/api/books/book?wait=true").json()["book"] is None

    second = client_of(shelf)
    assert places(second) == {}
    threading.Timer(0.3, gate.set).start()
    client.app.state.jobs.close()
    second.get("/api/books")
    assert all("no panel 10" in settled(second, book)["job"]["error"] for book in ids)
    assert len(settled(second, "book")["book"]["endings"]) == 2
    assert second.get(f"/api/books/{cancelled}").json()["job"] is None
    assert not list(shelf.glob(".*"))


DIES = """
import os, sys, time
from pathlib import Path
from inkwalk.app import jobs, shelf
jobs.Making.run = lambda *_: os._exit(9)
jobs.Jobs(shelf.Shelf(Path(sys.argv[1]), []))
time.sleep(60)
"""


def test_a_job_that_kills_the_server_is_given_up(client, shelf):
    gate, book = hold_up(client), upload(client, 1)
    client.post(f"/api/books/{book}/make", json={})
    threading.Timer(0.3, gate.set).start()
    client.app.state.jobs.close()
    for _ in range(MOST_DEATHS):
        assert subprocess.run([sys.executable, "-c", DIES, shelf]).returncode == 9
    assert "lack of memory" in settled(client_of(shelf), book)["job"]["error"]


def test_what_is_removed_is_put_back_as_it_was_even_after_a_restart(client, shelf):
    waiting = upload(client, 1)
    before = contents(shelf)
    for path in ["books/book", f"books/{waiting}", f"heroes/{HERO_ID}"]:
        assert client.delete(f"/api/{path}").status_code == 204
    client = client_of(shelf)
    assert client.get("/api/books").json() == client.get("/api/heroes").json() == []
    removed = client.get("/api/wastebasket").json()
    assert [(one["kind"], one["title"]) for one in removed] == [
        ("hero", "Pip"),
        ("comic", "Page 1"),
        ("book", "Pip and the Ball"),
    ]
    for one in removed:
        assert client.post(f"/api/wastebasket/{one['id']}/restore").status_code == 204
    assert contents(shelf) == before
    assert "no longer in" in client.post(f"/api/wastebasket/{removed[0]['id']}/restore").text


def test_putting_back_replaces_nothing_and_throwing_out_leaves_nothing(client, shelf, tmp_path):
    client.delete("/api/books/book")
    (kept_shelf(tmp_path / "again") / "book").rename(shelf / "book")
    client.post(f"/api/wastebasket/{client.get('/api/wastebasket').json()[0]['id']}/restore")
    assert whole(shelf / "book") == whole(shelf / "book-2")
    for path in ["books/book", "books/book-2", f"heroes/{HERO_ID}"]:
        client.delete(f"/api/{path}")
    empty_the_wastebasket(client)
    assert list(shelf.iterdir()) == []


def test_a_borrowed_book_is_only_ever_taken_off_the_shelf(tmp_path, shelf):
    client = client_of(tmp_path / "mine")
    book = client.app.state.shelf.borrow(shelf / "book")
    client.delete(f"/api/books/{book}")
    client.post(f"/api/wastebasket/{client.get('/api/wastebasket').json()[0]['id']}/restore")
    assert client.delete(f"/api/books/{book}").status_code == 204
    empty_the_wastebasket(client)
    assert whole(shelf / "book") == whole(BOOK)
