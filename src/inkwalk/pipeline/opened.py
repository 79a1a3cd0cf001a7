"""A stored book's pictures and splats, each read when first needed."""

import io
from functools import cached_property
from pathlib import Path

from PIL import Image

from inkwalk.arrays import Rgb
from inkwalk.book.store import load_book
from inkwalk.comic.load import load_page
from inkwalk.errors import InkwalkError
from inkwalk.rig.gltf import load_hero
from inkwalk.rig.hero import Hero
from inkwalk.splats import Gaussians, load_splats


class OpenBook:
    def __init__(self, folder: Path) -> None:
        self.folder, self.book = folder, load_book(folder)
        self.reading = self.book.pages[self.book.adventure.page].reading

    @cached_property
    def page(self) -> Rgb:
        return load_page(self._path(self.book.pages[self.book.adventure.page].file))

    @cached_property
    def hero(self) -> Hero:
        return load_hero(self._path(self.book.adventure.hero.file))

    @cached_property
    def world(self) -> Gaussians:
        return load_splats(self._path(self.book.adventure.world.splats))

    @cached_property
    def props(self) -> dict[str, Gaussians]:
        return {
            name: load_splats(self._path(prop.file))
            for name, prop in self.book.adventure.graph.props.items()
        }

    def _path(self, name: str) -> Path:
        if not (self.folder / name).is_file():
            raise InkwalkError(f"{self.folder} has lost its file {name}; make the book again.")
        return self.folder / name


def encode_png(picture: Rgb) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG", compress_level=3)
    return buffer.getvalue()
