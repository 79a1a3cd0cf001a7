"""The app's API, asked as its own page asks it."""

import io

from fastapi.testclient import TestClient

from inkwalk.app.jobs import Jobs
from inkwalk.app.server import create_app
from inkwalk.app.shelf import Shelf

OWN = "http://127.0.0.1:8765"


def client_of(folder, shipped=()):
    shelf = Shelf(folder, shipped)
    return TestClient(create_app(shelf, Jobs(shelf)), base_url=OWN)


def encoded(image, format="PNG"):
    file = io.BytesIO()
    image.save(file, format)
    return file.getvalue()


def settled(client, book_id):
    while True:
        volume = client.get(f"/api/books/{book_id}?wait=true").json()
        if volume["job"]["state"] in ("done", "failed"):
            return volume


def empty_the_wastebasket(client):
    for removed in client.get("/api/wastebasket").json():
        assert client.delete(f"/api/wastebasket/{removed['id']}").status_code == 204


def snapshot(state):
    stance = {"position": [0.5, 0, -2], "yaw": 0}
    return {"state": state, "reader": stance, "hero": stance, "hero_action": "idle", "deeds": []}
