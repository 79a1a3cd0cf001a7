"""Times a page from upload to playable through the real server, in passes.

    python -m benchmarks.upload PAGE...

Each page gets a fresh server and shelf, twice. "At once" uploads the moment that the server
answers; "after a look" first leaves the shelf open for as long as a person takes to find a file,
while the models load. Meanwhile the shelf is asked for twice a second, as a measure of how
responsive the page stays.
"""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from benchmarks.make import ONE_PASS

LOOK_PASSES = 3


@contextmanager
def fresh_server() -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "inkwalk", "--no-open", "--port", "0"]
    with tempfile.TemporaryDirectory() as home:
        places = {"INKWALK_SHELF": f"{home}/shelf", "INKWALK_SERVICES": f"{home}/services"}
        with subprocess.Popen(
            command, env=os.environ | places, stdout=subprocess.PIPE, text=True
        ) as server:
            try:
                url = re.search(r"http://\S+", server.stdout.readline())[0]
                with httpx.Client(base_url=f"{url}api/", timeout=600, trust_env=False) as client:
                    client.get("books")
                    yield client
            finally:
                server.kill()


def until_playable(client: httpx.Client, page: Path) -> None:
    """The requests that the web page makes, up to the files that stepping in needs."""
    uploaded = client.post("books", params={"name": page.name}, content=page.read_bytes())
    book = f"books/{uploaded.raise_for_status().json()['id']}"
    client.post(f"{book}/visit")
    volume = client.post(f"{book}/make", json={}).json()
    while volume["job"]["state"] in ("waiting", "running"):
        volume = client.get(book, params={"wait": True}).json()
    if volume["job"]["state"] == "failed":
        raise SystemExit(volume["job"]["error"])
    for name in volume["book"]["files"]:
        client.get(f"{book}/files/{name}").raise_for_status()


def time_upload(page: Path, look: float) -> tuple[float, list[float]]:
    """Seconds to playable, and the seconds that each request for the shelf took meanwhile."""
    waits, done = [], threading.Event()
    with fresh_server() as client:

        def watch() -> None:
            while not done.wait(0.5):
                waits.append(client.get("books").elapsed.total_seconds())

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            time.sleep(look)
            began = time.perf_counter()
            until_playable(client, page)
            return time.perf_counter() - began, waits
        finally:
            done.set()
            watcher.join()


def main(pages: list[Path]) -> None:
    one_pass = float(
        subprocess.check_output([sys.executable, "-c", ONE_PASS], stderr=subprocess.DEVNULL)
    )
    print(f"One pass: {one_pass:.2f} s. A look lasts {LOOK_PASSES} passes.\n")
    print("| page | upload | seconds | passes | shelf: median ms | worst ms |\n" + "|---" * 6 + "|")
    for page in pages:
        for when, look in {"at once": 0, "after a look": LOOK_PASSES * one_pass}.items():
            seconds, waits = time_upload(page, look)
            cells = [page.stem, when, f"{seconds:.1f}", f"{seconds / one_pass:.1f}"]
            cells += [f"{1000 * np.median(waits):.0f}", f"{1000 * max(waits):.0f}"]
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main([Path(page) for page in sys.argv[1:]])
