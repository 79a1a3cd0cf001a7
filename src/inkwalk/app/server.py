"""The web app: the built player and its API, on this machine only."""

import contextlib
import os
import socket
import threading
import webbrowser
from pathlib import Path
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.requests import ClientDisconnect

from inkwalk.app import (
    exhibit,
    hero_routes,
    parcel_routes,
    picture_routes,
    publish_routes,
    routes,
    service_routes,
    story_routes,
    voice_routes,
    warming,
    wastebasket_routes,
)
from inkwalk.app.guard import HOST, guard, refusal
from inkwalk.app.hero_shelf import NotOnShelfError
from inkwalk.app.jobs import Jobs
from inkwalk.app.shelf import Shelf, default_folder
from inkwalk.book.store import is_book, load_book
from inkwalk.disk import NO_ROOM, explained
from inkwalk.errors import InkwalkError
from inkwalk.services import ServiceError
from inkwalk.showcase import shipped_books

USUAL_PORT = 8765
INTERRUPTED = 130  # The exit status that shells give to Ctrl-C.
CATALOGUE = "catalogue.json"
PLAYER = Path(__file__).parent / "static"
APIS = (
    routes,
    picture_routes,
    parcel_routes,
    story_routes,
    hero_routes,
    wastebasket_routes,
    publish_routes,
    service_routes,
    voice_routes,
    exhibit,
    warming,
)
SHELF_FIRST = 1.5  # Seconds in which the shelf loads, before the models start to.


def play(
    thing: str | os.PathLike[str] | None = None,
    *,
    port: int | None = None,
    open_browser: bool = True,
    axes: str | None = None,
) -> None:
    """Runs the app until interrupted, open at the shelf or at `thing`.

    That is a comic, a book, a catalogue's folder, or a model, hero or splat file to be shown.
    `axes` says which way up a splat file is, as for `convert`.
    """
    if not PLAYER.is_dir():
        raise InkwalkError("The web player has not been built. Run `make install`.")
    path = None if thing is None else Path(thing)
    shown = exhibit.open_exhibit(path, axes)
    with _listen(port) as listener:
        shelf = Shelf(default_folder(), shipped_books())
        url = f"http://{HOST}:{listener.getsockname()[1]}/"
        if shown is not None:
            url += "#/exhibit"
        elif path is not None:
            url += _shelved(path, shelf)
        jobs = Jobs(shelf)
        print(f"Inkwalk is at {url} (Ctrl-C stops it)", flush=True)
        if path is None:
            later = threading.Timer(SHELF_FIRST, warming.warm_up, ("models", jobs))
            later.daemon = True
            later.start()
        if open_browser:
            # Some browsers' launchers do not return until the browser is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        config = uvicorn.Config(create_app(shelf, jobs, shown), log_level="warning", ws="none")
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
    print("Stopping once the work in hand is put away. Ctrl-C again stops at once.", flush=True)
    try:
        jobs.close()
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)  # An orderly exit makes PyTorch abort in the middle of a step.


def create_app(shelf: Shelf, jobs: Jobs, shown: exhibit.Shown | None = None) -> FastAPI:
    app = FastAPI(title="Inkwalk", openapi_url=None)
    app.state.shelf, app.state.jobs, app.state.shown = shelf, jobs, shown
    app.middleware("http")(guard)
    for api in APIS:
        app.include_router(api.router)
    app.mount("/", StaticFiles(directory=PLAYER, html=True, check_dir=False))

    @app.exception_handler(InkwalkError)
    def explain(_: Request, error: InkwalkError) -> Response:
        return refusal(404 if isinstance(error, NotOnShelfError) else 400, str(error))

    @app.exception_handler(ServiceError)
    def explain_service(_: Request, error: ServiceError) -> Response:
        return refusal(502, f"{error.what}. The shelf's “Hosted models” can hand this step back.")

    @app.exception_handler(OSError)
    def explain_disk(_: Request, error: OSError) -> Response:
        return refusal(507 if error.errno in NO_ROOM else 500, explained(error))

    @app.exception_handler(ClientDisconnect)
    def drop_upload(_: Request, __: ClientDisconnect) -> Response:
        return refusal(400, "The upload was cancelled.")

    @app.exception_handler(RequestValidationError)
    def explain_request(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        return refusal(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")

    return app


def _shelved(path: Path, shelf: Shelf) -> str:
    """Puts it on the shelf, and returns the part of the address that opens it."""
    if is_book(path):
        load_book(path)
        return f"#/book/{quote(shelf.borrow(path))}"
    if not (path / CATALOGUE).is_file():
        return f"#/book/{quote(shelf.add(path))}"
    for folder in path.iterdir():
        if is_book(folder) and not folder.is_symlink() and not folder.name.startswith("."):
            shelf.borrow(folder)
    return ""


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        cause = os.strerror(error.errno or 0).lower()
        raise InkwalkError(
            f"Port {port} cannot be used ({cause}). Choose another with --port, or leave it out."
        ) from error
