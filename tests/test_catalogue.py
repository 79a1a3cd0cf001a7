import io
import os
import secrets
import shutil
import signal
import sys
import threading
import time
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sample_page import PANEL_BOXES, draw_sample_page

import inkwalk
from inkwalk.app.cli import main
from inkwalk.app.commands.many import Pages


def panel(index):
    x, y, width, height = PANEL_BOXES[index]
    return draw_sample_page().crop((x - 9, y - 9, x + width + 9, y + height + 9)).reduce(2)


def write_comic(path, *pages):
    with zipfile.ZipFile(path, "w") as archive:
        for number, page in enumerate(pages):
            page.save(file := io.BytesIO(), "png")
            archive.writestr(f"{number}.png", file.getvalue())
    return path


def states(outcomes):
    return {(one.comic.name, one.page): one.status for one in outcomes}


def assert_each_page_plays(folder, pages):
    """`pages` are the pictures, by number."""
    book = inkwalk.load_book(folder)
    assert [book.pages[way.page].number for way in book.adventures] == list(pages)
    assert {path.name for path in folder.iterdir()} >= {*book.files}
    for page in book.pages:
        np.testing.assert_array_equal(Image.open(folder / page.file), pages[page.number])


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["inkwalk", "make", *map(str, arguments)])
        with pytest.raises(SystemExit) as exited:
            main()
        return exited.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """Stopped after its first page, and run again."""
    root = tmp_path_factory.mktemp("library")
    blank = Image.new("RGB", (300, 300), "white")
    comic = write_comic(root / "tale.cbz", panel(1), blank, panel(2))
    (root / "torn.cbz").write_bytes(comic.read_bytes()[:500])
    comics = [root / "torn.cbz", root / "missing.pdf", comic, shutil.copy(comic, root / "copy.cbz")]

    def stop(outcome):
        if outcome.status == "made":
            raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        inkwalk.make_all(comics, root / "books", report=stop)
    assert_each_page_plays(root / "books" / "tale", {0: panel(1)})
    return root, inkwalk.make_all(comics, root / "books")


def test_a_run_resumes_and_a_bad_file_or_page_fails_alone(library):
    root, outcomes = library
    assert states(outcomes) == {
        ("torn.cbz", None): "failed",
        ("missing.pdf", None): "failed",
        ("tale.cbz", 0): "skipped",
        ("tale.cbz", 1): "failed",
        ("tale.cbz", 2): "made",
        ("copy.cbz", None): "skipped",
    }
    assert all("itself" not in one.reason for one in outcomes)
    assert sorted(path.name for path in (root / "books").glob("[!.]*")) == [
        "catalogue.json",
        "tale",
    ]
    assert_each_page_plays(root / "books" / "tale", {0: panel(1), 2: panel(2)})


def test_the_command_ends_with_a_summary(library, command):
    root, _ = library
    status, out, _ = command(root / "copy.cbz", root / "torn.cbz", "-o", root / "books")
    summary, *failures = out.splitlines()
    assert (status, summary.split(", in ")[0]) == (1, "0 made, 2 skipped as done, 2 failed")
    assert ["copy.cbz, page 2: " in failures[0], "torn.cbz: " in failures[1]] == [True, True]
    assert command(root / "tale.cbz", "-o", root / "books" / "tale", "--page", "1,3-")[0] == 0


def test_a_folder_of_comics_is_a_list_and_a_book_is_no_comic(library, command, tmp_path):
    root, _ = library
    books = shutil.copytree(root / "books", tmp_path / "books")
    (tmp_path / "scans/old").mkdir(parents=True)
    shutil.copy(root / "tale.cbz", tmp_path / "scans/old")
    status, out, _ = command(tmp_path / "scans", "-o", books, "--page", "1")
    assert (status, out.split(", in ")[0]) == (0, "0 made, 1 skipped as done, 0 failed")
    for book in (books / "tale", *inkwalk.export(books / "tale", tmp_path / "tale.inkwalk")):
        assert "a book already" in command(book, "-o", tmp_path / "new")[2]


def test_a_new_choice_reaches_pages_that_were_done(library, tmp_path):
    root, _ = library
    folder = shutil.copytree(root / "books" / "tale", tmp_path / "tale")
    worlds = {way.world.splats for way in inkwalk.load_book(folder).adventures}
    for status in ("made", "skipped"):
        done = inkwalk.make_all(root / "tale.cbz", folder, pages=[0, 2], names={"hero": "Pickle"})
        assert [one.status for one in done] == [status, status]
    ways = inkwalk.load_book(folder).adventures
    assert [way.premise.names["hero"] for way in ways] == ["Pickle", "Pickle"]
    assert {way.world.splats for way in ways} == worlds


def test_another_comic_of_the_same_name_replaces_nothing(library, tmp_path):
    root, _ = library
    books = shutil.copytree(root / "books", tmp_path / "books")
    other = write_comic(tmp_path / "Tale.cbz", panel(0))
    [outcome] = inkwalk.make_all([other], books, panel=7)
    assert (outcome.book, outcome.status) == (books / "Tale-2", "failed")
    [outcome] = inkwalk.make_all(other, books / "tale")
    assert "another comic" in outcome.reason
    assert_each_page_plays(books / "tale", {0: panel(1), 2: panel(2)})


@pytest.mark.parametrize(
    ("text", "numbers"), [("3", [2]), ("2-3, 6", [1, 2, 5]), ("6-", [5, 6]), (" All", range(7))]
)
def test_pages_as_people_type_them(text, numbers):
    assert [number for number in range(7) if number in Pages.parse(text)] == list(numbers)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--page 0", "counts from 1"),
        ("--page 5-2", "counts from 1"),
        ("--page some", "counts from 1"),
        ("--page all --hero-at 1,2", "--hero-at is for one page"),
        ("--page all --plot heist", "no plot"),
        ("--ray local", "HOST:PORT"),
    ],
)
def test_a_mistake_is_refused_before_any_work(command, sample_file, tmp_path, options, cause):
    status, _, error = command(sample_file, "-o", tmp_path / "book", *options.split())
    assert (status, cause in error, list(tmp_path.iterdir())) == (1, True, [])


@pytest.fixture
def two_nodes(monkeypatch):
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Loopback only.
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    from ray._private import ray_constants
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    monkeypatch.setattr(ray_constants, "ENABLE_RAY_CLUSTER", False)  # If it was imported before.
    # Even with statistics off, that server asks the network which cloud it is in.
    monkeypatch.setattr(Node, "start_api_server", lambda *_, **__: None)
    cluster = Cluster(shutdown_at_exit=False)
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, include_dashboard=False, include_log_monitor=False)
        assert cluster.address.startswith("127.0.0.1:")
        yield cluster
    finally:
        cluster.shutdown()


def working_children(parent):
    """The processes that are making a page. Ray names each after its task."""
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        try:
            name, status = (process / "cmdline").read_bytes(), (process / "status").read_text()
        except OSError:
            continue
        if name.startswith(b"ray::make_alone") and f"PPid:\t{parent}\n" in status:
            found.add(int(process.name))
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
def test_a_cluster_finishes_though_a_worker_is_killed(two_nodes, command, tmp_path):
    pages = {0: panel(1), 1: panel(2), 2: panel(1).rotate(0.1, fillcolor="white")}
    comic = write_comic(tmp_path / "tale.cbz", *pages.values())
    nodes = [node.all_processes["raylet"][0].process.pid for node in two_nodes.list_all_nodes()]
    workers, killed, finished = set(), [], threading.Event()

    def watch():
        while not finished.wait(0.2):
            workers.update((node, pid) for node in nodes for pid in working_children(node))
            if len(workers) == 2 and not killed:
                time.sleep(2)
                killed.append(max(workers)[1])
                os.kill(killed[0], signal.SIGKILL)

    (watcher := threading.Thread(target=watch)).start()
    try:
        status, out, error = command(comic, "-o", tmp_path / "book", "--ray", two_nodes.address)
    finally:
        finished.set()
        watcher.join()
    assert (status, out.split(", in ")[0]) == (0, "3 made, 0 skipped as done, 0 failed"), error
    assert_each_page_plays(tmp_path / "book", pages)
    # One process to a node, and one in place of the killed: models load once in each.
    assert sorted(Counter(node for node, _ in workers).values()) == [1, 2]
