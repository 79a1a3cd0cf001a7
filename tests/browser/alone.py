"""Plays a book's folder in the built player, from static files and without the app."""

import shutil
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from browser.driver import Driver
from playwright.sync_api import sync_playwright

import inkwalk
from inkwalk.book.store import load_book

PLAYER = Path(inkwalk.__file__).parent / "app" / "static"
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",  # Through software GL, even a plain page is slow to paint.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def launch_chromium(playwright, *flags):
    """The Chromium on PATH, or else Playwright's own."""
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    return playwright.chromium.launch(executable_path=executable, args=[*FLAGS, *flags])


@contextmanager
def browsing():
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


@contextmanager
def serving(folder, book=None, player=None):
    """Yields the address of `play.html`. `book` takes the place of the folder's own index."""
    index = (book or load_book(Path(folder))).model_dump_json().encode()

    class Files(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/book/book.json":
                self.send_response(200)
                self.end_headers()
                self.wfile.write(index)
                return
            self.directory = str(folder if self.path.startswith("/book/") else player or PLAYER)
            self.path = self.path.removeprefix("/book")
            super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/play.html"
        finally:
            server.shutdown()


def step_in_alone(page, url):
    """Returns the driver of a game that has loaded, and has not yet begun its way in."""
    page.goto(f"{url}?stepped")
    return step_in_again(page)


def step_in_again(page):
    page.get_by_role("button", name="Step in").click()
    driver = Driver(page)
    driver.wait_until_loaded()
    return driver
