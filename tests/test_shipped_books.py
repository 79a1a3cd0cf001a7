"""Books that come with the package are played from it, and changed only in a copy."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from api_client import client_of, settled, snapshot
from kept import BOOK

from inkwalk.book.store import Draft, load_book

PLAY_AND_REDRAW = """
import sys
from pathlib import Path
from api_client import client_of, settled, snapshot
from inkwalk.showcase import shipped_books

client = client_of(Path(sys.argv[1]), shipped_books())
book = client.get("/api/books").json()[0]["id"]
graph = client.post(f"/api/books/{book}/visit").json()["book"]["adventure"]["graph"]
client.post("/api/warm-up/redraw")
client.post(f"/api/books/{book}/endings", json=snapshot(graph["start"]))
endings = settled(client, book)["book"]["endings"]
print(len(endings), sorted({"torch", "transformers", "huggingface_hub"} & sys.modules.keys()))
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A package with one book, and a shelf on which an ending of it has been drawn."""
    root = tmp_path_factory.mktemp("shipped")
    package = root / "package" / "pip"
    book = load_book(shutil.copytree(BOOK, package))
    start = Draft(package).commit(book.model_copy(update={"endings": []})).adventure.graph.start
    before = {path.name: path.read_bytes() for path in package.iterdir()}
    client = client_of(root / "shelf", [package])
    client.post("/api/books/pip/visit")
    assert list((root / "shelf").iterdir()) == []
    client.post("/api/books/pip/endings", json=snapshot(start))
    assert settled(client, "pip")["job"]["error"] is None
    assert {path.name: path.read_bytes() for path in package.iterdir()} == before
    return root


@pytest.fixture
def root(played, tmp_path):
    return Path(shutil.copytree(played, tmp_path / "root"))


def restart(root):
    return client_of(root / "shelf", [root / "package" / "pip"])


def ship_a_newer_edition(root):
    draft = Draft(root / "package" / "pip")
    book = load_book(draft.folder)
    collider = (draft.folder / book.adventure.world.collider).read_bytes()
    book.title, book.adventure.world.collider = "Pip II", draft.add("walls", ".glb", collider)
    draft.commit(book)


def test_removing_the_readers_copy_starts_the_book_afresh(root):
    client = restart(root)
    [cover] = client.get("/api/books").json()
    assert (cover["shipped"], cover["removable"], cover["endings"]) == (True, True, 1)
    for _ in range(2):
        client.delete("/api/books/pip")
        [cover] = client.get("/api/books").json()
        assert (cover["state"], cover["removable"], cover["endings"]) == ("ready", False, 0)


def test_a_newer_edition_keeps_the_readers_endings(root):
    old = load_book(root / "shelf" / "pip")
    ship_a_newer_edition(root)
    restart(root)
    new = load_book(root / "shelf" / "pip")
    assert (new.title, new.endings) == ("Pip II", old.endings)
    held = {path.name for path in (root / "shelf" / "pip").iterdir()}
    assert held == {*new.files, "book.json", "edition.txt"}
    assert old.endings[0].file in held
    assert old.adventure.world.collider not in held


def test_a_newer_edition_leaves_an_edited_copy_alone(root):
    old = load_book(root / "shelf" / "pip")
    with (root / "shelf" / "pip" / old.adventure.story).open("a") as story:
        story.write("# Mine now.\n")
    ship_a_newer_edition(root)
    restart(root)
    assert load_book(root / "shelf" / "pip") == old


def test_the_shipped_book_is_played_and_redrawn_without_a_model(tmp_path):
    command = [sys.executable, "-c", PLAY_AND_REDRAW, str(tmp_path)]
    done = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)
    assert done.stdout.strip() == "1 []", done.stderr
