"""Times how soon the shelf opens, beside a bare FastAPI server that serves the same web page.

    python benchmarks/shelf.py [BOOKS]

Each run starts the real command in a fresh process, and ends when the page, its script, the lists
of books and heroes, and the first book with its cover have arrived. The shelf holds the shipped
books and BOOKS copies of the first (10 unless given).
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from inkwalk.app.server import PLAYER
from inkwalk.showcase import shipped_books

RUNS = 5
BARE = f"""
import socket, uvicorn
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
app = FastAPI()
app.mount("/", StaticFiles(directory={str(PLAYER)!r}, html=True))
listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{{listener.getsockname()[1]}}/", flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
"""
COMMANDS = {"inkwalk": ["-m", "inkwalk", "--no-open", "--port", "0"], "bare FastAPI": ["-c", BARE]}


def open_shelf(name: str, shelf: str) -> tuple[float, float]:
    """Seconds on the clock, and of the server's CPU time."""
    command, environment = [sys.executable, *COMMANDS[name]], os.environ | {"INKWALK_SHELF": shelf}
    with httpx.Client(trust_env=False, timeout=60) as client:
        began = time.perf_counter()
        server = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        try:
            client.base_url = re.search(r"http://\S+", server.stdout.readline())[0]
            paths = re.findall(r'"\./(assets/[^"]+)"', client.get("/").text)
            if name == "inkwalk":
                first = client.get("api/books").json()[0]["id"]
                paths += ["api/heroes", f"api/books/{first}", f"api/books/{first}/cover"]
            for path in paths:
                client.get(path).raise_for_status()
            seconds = time.perf_counter() - began
        finally:
            server.kill()
    usage = os.wait4(server.pid, 0)[2]
    return seconds, usage.ru_utime + usage.ru_stime


def main(copies: int) -> None:
    with TemporaryDirectory() as shelf:
        for number in range(copies):
            shutil.copytree(shipped_books()[0], Path(shelf) / f"book-{number}")
        for name in COMMANDS:
            runs = [open_shelf(name, shelf) for _ in range(RUNS)]
            clock, cpu = map(statistics.median, zip(*runs, strict=True))
            print(f"{name}: {clock:.2f} s, {cpu:.2f} s of CPU time (median of {RUNS})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
