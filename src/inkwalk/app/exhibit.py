"""The one model, hero or splat file that `inkwalk play` shows, and rigs that are dropped in.

It is read once, and served from memory in Inkwalk's own encoding. So no request names a path,
and nothing that a stranger's GLB links to is ever fetched.
"""

import json
import sys
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from jaxtyping import Int

from inkwalk.app.routes import BYTES
from inkwalk.app.tables import harmonic_planes, splat_planes
from inkwalk.app.uploads import uploaded
from inkwalk.arrays import Array
from inkwalk.book.packed import is_packed
from inkwalk.book.store import is_book
from inkwalk.comic.files import open_comic
from inkwalk.comic.files.pictures import BOOK_NAME, PICTURE_NAME
from inkwalk.errors import InkwalkError
from inkwalk.schema.api import Exhibit
from inkwalk.splats import Gaussians, sog
from inkwalk.splats.gltf_json import GLB_MAGIC, open_glb
from inkwalk.splats.khr import SPLATTING
from inkwalk.splats.unreadable import DAMAGE

if TYPE_CHECKING:
    from inkwalk.pipeline.figures import Figure

SPLAT_SUFFIXES = (".glb", ".gltf", ".json", ".ksplat", ".ply", ".sog", ".splat", ".spz")
WAYS_OUT = np.array([way for way in product(range(-2, 3), repeat=3) if any(way)], np.float32)
"""The furthest points in these directions are near enough a convex hull."""

router = APIRouter(prefix="/api/exhibit")


@dataclass(frozen=True)
class Shown:
    exhibit: Exhibit
    splats: Gaussians
    """In texture space where a rig moves them, and otherwise in the world."""
    corners: Int[Array, "splats 3"] | None = None
    """The vertices of each splat's home, where a rig moves them."""
    glb: bytes | None = None
    """A hero's or a model's."""


def open_exhibit(path: Path | None, axes: str | None) -> Shown | None:
    """None for what belongs on the shelf: a comic, a book, or nothing at all."""
    if path is None or _is_for_shelf(path):
        if axes is not None:
            raise InkwalkError("Only a splat file has axes to set. Leave out --axes.")
        return None
    notes: list[str] = []
    try:
        figure = _open(path, axes, notes)
    except InkwalkError as error:
        if path.is_file() and path.suffix.lower() not in SPLAT_SUFFIXES:
            raise InkwalkError(f"{error} Nor is it a picture, CBZ, CBR, PDF or EPUB.") from error
        raise
    for note in notes:
        print(note, file=sys.stderr)
    # A name that is not UTF-8 could not be sent as JSON.
    return _shown(figure, path.absolute().name.encode(errors="replace").decode())


def _open(path: Path, axes: str | None, notes: list[str]) -> "Figure":
    # The shelf starts sooner without the model formats.
    from inkwalk.pipeline.figures import open_figure

    if not _is_mesh(path):
        return open_figure(path, axes)
    if axes is not None:
        raise InkwalkError("A rig is stood upright by its skeleton. Leave out --axes.")
    from inkwalk.hero.bind import import_hero

    return import_hero(path, notes)


def _is_mesh(path: Path) -> bool:
    """Whether it is a glTF that has no splats, and so is not Inkwalk's either."""
    with suppress(*DAMAGE), path.open("rb") as file:
        if file.read(len(GLB_MAGIC)) == GLB_MAGIC:
            return SPLATTING not in (open_glb(path.read_bytes()).extensionsUsed or [])
    return path.suffix.lower() == ".gltf"


def _as_hero(path: Path, notes: list[str]) -> bytes:
    from inkwalk.rig.gltf import encode_hero
    from inkwalk.rig.hero import Hero

    try:
        figure = _open(path, None, notes)
    except InkwalkError as error:
        # Its owner knows the file by its name, and not by where the upload was put.
        raise InkwalkError(str(error).replace(str(path), path.name)) from error
    if not isinstance(figure, Hero):
        raise InkwalkError(
            f"{path.name} is splats, not a hero or a rigged mesh. See it with `inkwalk play`."
        )
    return encode_hero(figure)


def _is_for_shelf(path: Path) -> bool:
    if path.is_dir():
        return is_book(path) or not (path / sog.INDEX).is_file()
    if is_packed(path):
        return True
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if sog.INDEX in archive.namelist():  # Its textures would pass for pages.
            return False
    with suppress(InkwalkError), open_comic(path):
        return True
    # The shelf says what is wrong with a file that is named like a comic.
    return bool(PICTURE_NAME.search(path.name) or BOOK_NAME.search(path.name))


def _shown(figure: "Figure", name: str) -> Shown:
    from inkwalk.pipeline.figures import posed
    from inkwalk.pipeline.framing import bulk_of
    from inkwalk.rig.gltf import encode_hero
    from inkwalk.rig.hero import Hero
    from inkwalk.rig.model import Model
    from inkwalk.rig.model_file import encode_model

    at_rest = posed(figure, None, 0)
    bulk = bulk_of(at_rest)
    outline = np.array([bulk[(bulk @ way).argmax()] for way in WAYS_OUT], np.float64)
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    # Splats too small for their distance from the origin round to one point.
    radius = float(np.linalg.norm(outline - middle, axis=1).max()) or 1.0
    described = partial(
        Exhibit, name=name, middle=middle.tolist(), radius=radius, outline=outline.tolist()
    )
    if isinstance(figure, Hero):
        exhibit = described(kind="hero", splats=len(figure.splats))
        return Shown(exhibit, at_rest, glb=encode_hero(figure))
    if not isinstance(figure, Model):
        return Shown(described(kind="capture", splats=len(at_rest)), at_rest)
    exhibit, shell = described(kind="model", splats=len(at_rest)), figure.shell
    if figure.rig is None:
        return Shown(exhibit, at_rest, glb=encode_model(figure))
    return Shown(exhibit, shell.splats, shell.proxy.faces[shell.homes], encode_model(figure))


def _on_show(request: Request) -> Shown:
    shown: Shown | None = request.app.state.shown
    if shown is None:
        raise HTTPException(404, "No file is on show. Run `inkwalk play FILE` to see one.")
    return shown


OnShow = Annotated[Shown, Depends(_on_show)]


@router.get("")
def get_exhibit(shown: OnShow) -> Exhibit:
    return shown.exhibit


@router.post("/import")
async def import_rig(name: str, request: Request) -> Response:
    """The hero made of the GLB in the request's body. Nothing is kept."""
    notes: list[str] = []
    async with uploaded(request, name) as path:
        glb = await run_in_threadpool(_as_hero, path, notes)
    return Response(glb, media_type=BYTES, headers={"Inkwalk-Notes": json.dumps(notes)})


@router.get("/splats")
def get_splats(shown: OnShow) -> Response:
    return StreamingResponse(splat_planes(shown.splats, shown.corners), media_type=BYTES)


@router.get("/harmonics")
def get_harmonics(shown: OnShow) -> Response:
    return StreamingResponse(harmonic_planes(shown.splats), media_type=BYTES)


@router.get("/figure.glb")
def get_figure(shown: OnShow) -> Response:
    if shown.glb is None:
        raise HTTPException(404, "Plain splats have no mesh or rig.")
    return Response(shown.glb, media_type=BYTES)
